// What the program demands of each field's containers.
#include "pipe.h"
#include "pipefit/expr.h"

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

static void constrain(LiveRange *range, Constraint constraint, Pos cause) {
    if (!(range->constraints >> constraint & 1))
        range->causes[constraint] = cause;
    range->constraints |= 1U << constraint;
}

static void constrain_by_uses(LiveRange *range) {
    FOR_EACH (FieldUse, use, range->uses) {
        if (text_equal(use.path, "ibuf"))
            constrain(range, CONSTRAINT_PARSED, use.pos);
        else if (text_equal(use.path, "pkt"))
            constrain(range, CONSTRAINT_DEPARSED, use.pos);
        else if (text_equal(use.path, "imeta"))
            constrain(range, CONSTRAINT_INTRINSIC, use.pos);
    }
}

static bool is_arithmetic(Op op) {
    return op_class(op) == OPCLASS_ARITHMETIC || op_class(op) == OPCLASS_SHIFT || op == OP_LESS;
}

static void constrain_by_access(LiveRange *live_ranges, Access access) {
    const Stmt *stmt = access.stmt;
    if (access.kind == ACCESS_MATCH || !stmt || stmt->kind != STMT_ASSIGN || stmt->target->op != OP_FIELD)
        return;
    LiveRange *range = &live_ranges[access.bits->field->id], *target = &live_ranges[stmt->target->field->id];
    if (is_arithmetic(stmt->value->op))
        constrain(range, CONSTRAINT_ARITHMETIC, stmt->pos);
    if (stmt->clobbers.len)
        constrain(target, CONSTRAINT_EARLY_CLOBBER, stmt->pos);
    if (range != target) {
        constrain(range, CONSTRAINT_SAME_GROUP, stmt->pos);
        constrain(target, CONSTRAINT_SAME_GROUP, stmt->pos);
    }
}

static void constrain_by_annotation(const Pipe *pipe, LiveRange *live_ranges, const Annotation *annotation) {
    for (Constraint constraint = CONSTRAINT_SOLITARY; constraint < CONSTRAINT_COUNT; constraint++) {
        if (!text_equal(annotation->name, constraint_name(constraint)))
            continue;
        FieldList fields = annotated_fields(pipe, annotation, 0);
        if (constraint == CONSTRAINT_NO_PACK)
            APPEND(fields, annotated_fields(pipe, annotation, 1));
        FOR_EACH (const Field *, field, fields)
            constrain(&live_ranges[field->id], constraint, annotation->pos);
    }
}

void find_constraints(const PipeFacts *facts, LiveRange *live_ranges) {
    FOR_EACH (const Field *, field, facts->pipe->fields)
        constrain_by_uses(&live_ranges[field->id]);
    FOR_EACH (const Table *, table, facts->graph->flow->order)
        FOR_EACH (Access, access, facts->graph->links[table->id].accesses)
            constrain_by_access(live_ranges, access);
    FOR_EACH (const Annotation *, annotation, facts->pipe->annotations)
        constrain_by_annotation(facts->pipe, live_ranges, annotation);
}
