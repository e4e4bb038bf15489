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
    if (named.len)
        return field_named(fields, Gress_name(named.at[0]->gress), named.at[0]->name);
    return NULL;
}

// Metadata gives way to a header's or an intrinsic field, and the narrower to the wider.
static void join(const Annotation *alias, const Map *fields, Map *duplicates) {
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
        kept->length || map_get_by_address(duplicates, kept) || map_get_by_address(duplicates, dropped)) {
        refuse(alias->pos,
               "@pa_alias needs one of the two to be the program's own metadata, and no wider than a "
               "header's field; copy the one to the other instead");
    } else if (dropped->width > kept->width) {
        map_put_by_address(duplicates, kept, dropped);
        map_put_by_address(duplicates, dropped, kept);
    } else {
        usage_of(dropped)->alias = expr_field(kept);
    }
}

// An intrinsic field cannot stand for wider metadata. The two stay apart, and a write to either goes to both.
static void write_duplicate(StmtList *stmts, const Stmt *stmt, Expr *target, const Map *duplicates) {
    Field *duplicate =
        target && target->op == OP_FIELD ? map_get_by_address(duplicates, target->field) : NULL;
    if (!duplicate || target->lo >= duplicate->width || stmt->kind == STMT_INVALIDATE)
        return;
    const uint32_t width = MIN(target->width, duplicate->width - target->lo);
    Expr *written =
        stmt->kind == STMT_ASSIGN && !expr_contains_op(stmt->value, OP_FIELD) ? stmt->value : target;
    PUSH(*stmts, stmt_assign(stmt->pos, expr_field_slice(duplicate, target->lo, width),
                             expr_slice(written, 0, width)));
}

// A copy from one name to the other goes, since it would count as a write of an intrinsic field.
static void rewrite_writes(StmtList *stmts, const Map *duplicates) {
    StmtList kept = {0};
    FOR_EACH (Stmt *, stmt, *stmts) {
        rewrite_writes(&stmt->body, duplicates);
        rewrite_writes(&stmt->otherwise, duplicates);
        FOR_EACH (Branch *, branch, stmt->branches)
            rewrite_writes(&branch->body, duplicates);
        if (stmt->kind == STMT_ASSIGN && expr_equal(stmt->target, stmt->value))
            continue;
        PUSH(kept, stmt);
        write_duplicate(&kept, stmt, stmt->target, duplicates);
        FOR_EACH (Expr *, result, stmt->results)
            write_duplicate(&kept, stmt, result, duplicates);
    }
    *stmts = kept;
}

static void rewrite(StmtList *stmts, const Map *duplicates) {
    apply_aliases(*stmts);
    rewrite_writes(stmts, duplicates);
}

static void rewrite_pipe(const Pipe *pipe, const Map *duplicates) {
    FOR_EACH (Thread *, thread, pipe->threads) {
        rewrite(&thread->control, duplicates);
        rewrite(&thread->deparser_body, duplicates);
    }
    FOR_EACH (Table *, table, pipe->tables) {
        apply_aliases((StmtList){(Stmt *[]){stmt_apply(table->pos, table)}, 1, 1});
        FOR_EACH (Action *, action, table->actions)
            rewrite_writes(&action->body, duplicates);
    }
    FOR_EACH (Extern *, unit, pipe->externs)
        apply_aliases((StmtList){(Stmt *[]){&(Stmt){.unit = unit}}, 1, 1});
    FOR_EACH (State *, state, pipe->states) {
        rewrite(&state->body, duplicates);
        apply_aliases((StmtList){(Stmt *[]){&(Stmt){.args = state->keys}}, 1, 1});
    }
}

static void rename_in_annotations(const Pipe *pipe, const Map *fields) {
    FOR_EACH (Annotation *, annotation, pipe->annotations) {
        const TextList args = annotation->args;
        const uint32_t gress = args.len && text_equal(args.at[0], pipe->name);
        for (uint32_t i = gress + 1; i < args.len; i++) {
            const Field *field = field_named(fields, args.at[gress], args.at[i]);
            if (field)
                args.at[i] = field->name;
        }
    }
}

void join_aliases(Pipe *pipe) {
    if (!annotation_find(pipe->annotations, "pa_alias"))
        return;
    Map fields = {0}, duplicates = {0};
    FOR_EACH (Field *, field, pipe->fields)
        if (field->width && !text_ends_with(field->name, ".$next") &&
            !text_ends_with(field->name, ".$length"))
            map_put(&fields, field_full_name(field), field);
    forget_usage();
    FOR_EACH (Annotation *, annotation, pipe->annotations)
        if (text_equal(annotation->name, "pa_alias"))
            join(annotation, &fields, &duplicates);
    FOR_EACH (Field *, field, pipe->fields)
        if (usage_of(field)->alias) {
            usage_of(field)->alias = expr_field(field_named(&fields, Gress_name(field->gress), field->name));
            field->width = 0;
        }
    rewrite_pipe(pipe, &duplicates);
    rename_in_annotations(pipe, &fields);
}
