// What the program demands of each field's containers.
#include "pipefit/expr.h"
#include "study.h"

static const struct {
    const char *name, *meaning;
} CONSTRAINTS[CONSTRAINT_COUNT] = {
    [CONSTRAINT_PARSED] = {"parsed", "the parser fills whole containers, in the packet's order"},
    [CONSTRAINT_DEPARSED] = {"deparsed", "the deparser sends whole containers, in the packet's order"},
    [CONSTRAINT_INTRINSIC] = {"intrinsic", "the chip reads it from one container"},
    [CONSTRAINT_ARITHMETIC] = {"arithmetic", "carries and shifts run through the whole container"},
    [CONSTRAINT_SAME_GROUP] = {"same-group", "an ALU reads only the containers of its own MAU group"},
    [CONSTRAINT_EARLY_CLOBBER] = {"early-clobber", "it is written while its action still needs a source"},
    [CONSTRAINT_SOLITARY] = {"pa_solitary", "no other field is live in its container"},
    [CONSTRAINT_NO_OVERLAY] = {"pa_no_overlay", "no other field takes its bits"},
    [CONSTRAINT_NO_PACK] = {"pa_no_pack", "it shares no container with the other field named"},
};

const char *constraint_name(Constraint constraint) {
    return CONSTRAINTS[constraint].name;
}

const char *constraint_meaning(Constraint constraint) {
    return CONSTRAINTS[constraint].meaning;
}

static void constrain(Life *life, Constraint constraint, Pos cause) {
    if (!(life->constraints >> constraint & 1))
        life->causes[constraint] = cause;
    life->constraints |= 1U << constraint;
}

static void constrain_by_touches(Life *life) {
    FOR_EACH (Touch, touch, life->touches) {
        if (text_equal(touch.path, "ibuf"))
            constrain(life, CONSTRAINT_PARSED, touch.pos);
        else if (text_equal(touch.path, "pkt"))
            constrain(life, CONSTRAINT_DEPARSED, touch.pos);
        else if (text_equal(touch.path, "imeta"))
            constrain(life, CONSTRAINT_INTRINSIC, touch.pos);
    }
}

static bool is_arithmetic(Op op) {
    return op_class(op) == OPCLASS_ARITHMETIC || op_class(op) == OPCLASS_SHIFT || op == OP_LESS;
}

static void constrain_by_access(Life *lives, Access access) {
    const Stmt *stmt = access.stmt;
    if (access.kind == ACCESS_MATCH || !stmt || stmt->kind != STMT_ASSIGN || stmt->target->op != OP_FIELD)
        return;
    Life *life = &lives[access.bits->field->id], *target = &lives[stmt->target->field->id];
    if (is_arithmetic(stmt->value->op))
        constrain(life, CONSTRAINT_ARITHMETIC, stmt->pos);
    if (stmt->clobbers.len)
        constrain(target, CONSTRAINT_EARLY_CLOBBER, stmt->pos);
    if (life != target) {
        constrain(life, CONSTRAINT_SAME_GROUP, stmt->pos);
        constrain(target, CONSTRAINT_SAME_GROUP, stmt->pos);
    }
}

static void constrain_by_annotation(const Pipe *pipe, Life *lives, const Annotation *annotation) {
    for (Constraint constraint = CONSTRAINT_SOLITARY; constraint < CONSTRAINT_COUNT; constraint++) {
        if (!text_equal(annotation->name, constraint_name(constraint)))
            continue;
        FieldList fields = annotated_fields(pipe, annotation, 0);
        if (constraint == CONSTRAINT_NO_PACK)
            APPEND(fields, annotated_fields(pipe, annotation, 1));
        FOR_EACH (const Field *, field, fields)
            constrain(&lives[field->id], constraint, annotation->pos);
    }
}

void find_constraints(const Study *study, Life *lives) {
    FOR_EACH (const Field *, field, study->pipe->fields)
        constrain_by_touches(&lives[field->id]);
    FOR_EACH (const Table *, table, study->graph->flow->order)
        FOR_EACH (Access, access, study->graph->links[table->id].accesses)
            constrain_by_access(lives, access);
    FOR_EACH (const Annotation *, annotation, study->pipe->annotations)
        constrain_by_annotation(study->pipe, lives, annotation);
}
