// @pa_alias(gress, a, b): two names for one field. Programs rely on it to save a copy.
#include "passing.h"
#include "pipefit/number.h"

static bool is_plain_metadata(const Field *field) {
    return field->kind == FIELD_METADATA && !field->is_intrinsic && !field->length;
}

// The field that a name stands for by now, or NULL. `fields` goes by gress::name.
static Field *field_named(const Map *fields, const char *gress, const char *name) {
    Field *field = map_get(fields, text_format("%s::%s", gress, name));
    while (field && usage_of(field)->alias)
        field = usage_of(field)->alias->field;
    return field;
}

// NULL if the pipe has no such field, as when the annotation is meant for another.
static Field *subject_of(const Annotation *alias, uint32_t subject, const Map *fields) {
    const FieldList named = annotated_fields(lowering.pipe, alias, subject);
    if (named.len > 1)
        refuse(alias->pos,
               "@pa_alias joins single fields, and not headers, structs or varbits; give one for each "
               "pair of fields");
    return named.len ? field_named(fields, Gress_name(named.at[0]->gress), named.at[0]->name) : NULL;
}

// Metadata gives way to a header's or an intrinsic field, and the narrower to the wider.
static void join(const Annotation *alias, const Map *fields, Map *twins) {
    Field *kept = subject_of(alias, 0, fields), *dropped = subject_of(alias, 1, fields);
    if (!kept || !dropped)
        return;
    if (!is_plain_metadata(dropped) || (is_plain_metadata(kept) && kept->width < dropped->width)) {
        Field *other = kept;
        kept = dropped;
        dropped = other;
    }
    if (kept == dropped)
        return;
    if (!is_plain_metadata(dropped) || (dropped->width > kept->width && !kept->is_intrinsic) ||
        kept->length || map_get_by_address(twins, kept) || map_get_by_address(twins, dropped)) {
        refuse(alias->pos,
               "@pa_alias needs one of the two to be the program's own metadata, and no wider than a "
               "header's field; copy the one to the other instead");
    } else if (dropped->width > kept->width) {
        map_put_by_address(twins, kept, dropped);
        map_put_by_address(twins, dropped, kept);
    } else {
        usage_of(dropped)->alias = expr_field(kept);
    }
}

// An intrinsic field cannot stand for wider metadata. The two stay apart, and a write to either goes to both.
static void write_twin(StmtList *stmts, const Stmt *stmt, Expr *target, const Map *twins) {
    Field *twin = target && target->op == OP_FIELD ? map_get_by_address(twins, target->field) : NULL;
    if (!twin || target->lo >= twin->width || stmt->kind == STMT_INVALIDATE)
        return;
    const uint32_t width = MIN(target->width, twin->width - target->lo);
    Expr *written =
        stmt->kind == STMT_ASSIGN && !expr_contains_op(stmt->value, OP_FIELD) ? stmt->value : target;
    PUSH(*stmts,
         stmt_assign(stmt->pos, expr_field_slice(twin, target->lo, width), expr_slice(written, 0, width)));
}

// A copy from one name to the other goes, since it would count as a write of an intrinsic field.
static void mend_writes(StmtList *stmts, const Map *twins) {
    StmtList kept = {0};
    FOR_EACH (Stmt *, stmt, *stmts) {
        mend_writes(&stmt->body, twins);
        mend_writes(&stmt->otherwise, twins);
        FOR_EACH (Branch *, branch, stmt->branches)
            mend_writes(&branch->body, twins);
        if (stmt->kind == STMT_ASSIGN && expr_equal(stmt->target, stmt->value))
            continue;
        PUSH(kept, stmt);
        write_twin(&kept, stmt, stmt->target, twins);
        FOR_EACH (Expr *, result, stmt->results)
            write_twin(&kept, stmt, result, twins);
    }
    *stmts = kept;
}

static void rewrite(StmtList *stmts, const Map *twins) {
    apply_aliases(*stmts);
    mend_writes(stmts, twins);
}

static void rewrite_pipe(const Pipe *pipe, const Map *twins) {
    FOR_EACH (Thread *, thread, pipe->threads) {
        rewrite(&thread->control, twins);
        rewrite(&thread->deparser_body, twins);
    }
    FOR_EACH (Table *, table, pipe->tables) {
        apply_aliases((StmtList){(Stmt *[]){stmt_apply(table->pos, table)}, 1, 1});
        FOR_EACH (Action *, action, table->actions)
            mend_writes(&action->body, twins);
    }
    FOR_EACH (Extern *, unit, pipe->externs)
        apply_aliases((StmtList){(Stmt *[]){&(Stmt){.unit = unit}}, 1, 1});
    FOR_EACH (State *, state, pipe->states) {
        rewrite(&state->body, twins);
        apply_aliases((StmtList){(Stmt *[]){&(Stmt){.args = state->keys}}, 1, 1});
    }
}

static void rename_in_annotations(const Pipe *pipe, const Map *fields) {
    FOR_EACH (Annotation *, annotation, pipe->annotations) {
        const TextList args = annotation->args;
        const uint32_t gress = args.len && text_equal(args.at[0], pipe->name);
        for (uint32_t i = gress + 1; i < args.len; i++) {
            const Field *field = field_named(fields, args.at[gress], args.at[i]);
            args.at[i] = field ? field->name : args.at[i];
        }
    }
}

void join_aliases(Pipe *pipe) {
    if (!annotation_find(pipe->annotations, "pa_alias"))
        return;
    Map fields = {0}, twins = {0};
    FOR_EACH (Field *, field, pipe->fields)
        if (field->width && !text_ends_with(field->name, ".$next") &&
            !text_ends_with(field->name, ".$length"))
            map_put(&fields, field_full_name(field), field);
    forget_usage();
    FOR_EACH (Annotation *, annotation, pipe->annotations)
        if (text_equal(annotation->name, "pa_alias"))
            join(annotation, &fields, &twins);
    FOR_EACH (Field *, field, pipe->fields)
        if (usage_of(field)->alias) {
            usage_of(field)->alias = expr_field(field_named(&fields, Gress_name(field->gress), field->name));
            field->width = 0;
        }
    rewrite_pipe(pipe, &twins);
    rename_in_annotations(pipe, &fields);
}
