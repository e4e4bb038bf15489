// @pa_alias(gress, a, b): two names for one field. Programs rely on it to save a copy.
#include "passing.h"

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

// Metadata gives way to a header's or an intrinsic field, and the narrower to the wider.
static void join(const Annotation *alias, const Map *fields) {
    Field *kept = alias->args.len == 3 ? field_named(fields, alias->args.at[0], alias->args.at[1]) : NULL;
    Field *dropped = kept ? field_named(fields, alias->args.at[0], alias->args.at[2]) : NULL;
    if (!dropped) {
        if (lowering.ast->main->value->items.len == 1)
            diag_warning(alias->pos, "alias",
                         "@pa_alias needs a gress and two of its fields, so this one is ignored");
        return;
    }
    if (!is_plain_metadata(dropped) || (is_plain_metadata(kept) && kept->width < dropped->width)) {
        Field *other = kept;
        kept = dropped;
        dropped = other;
    }
    if (!is_plain_metadata(dropped) || dropped->width > kept->width)
        diag_warning(alias->pos, "alias",
                     "this @pa_alias is ignored: one of the fields must be the program's own metadata, and "
                     "no wider than the other");
    else if (kept != dropped)
        usage_of(dropped)->alias = expr_field(kept);
}

// A copy from one name to the other would count as a write of an intrinsic field.
static void drop_self_copies(StmtList *stmts) {
    StmtList kept = {0};
    FOR_EACH (Stmt *, stmt, *stmts) {
        drop_self_copies(&stmt->body);
        drop_self_copies(&stmt->otherwise);
        FOR_EACH (Branch *, branch, stmt->branches)
            drop_self_copies(&branch->body);
        if (stmt->kind != STMT_ASSIGN || !expr_equal(stmt->target, stmt->value))
            PUSH(kept, stmt);
    }
    *stmts = kept;
}

static void rewrite(StmtList *stmts) {
    apply_aliases(*stmts);
    drop_self_copies(stmts);
}

static void rewrite_pipe(const Pipe *pipe) {
    FOR_EACH (Thread *, thread, pipe->threads) {
        rewrite(&thread->control);
        rewrite(&thread->deparser_body);
    }
    FOR_EACH (Table *, table, pipe->tables) {
        apply_aliases((StmtList){(Stmt *[]){stmt_apply(table->pos, table)}, 1, 1});
        FOR_EACH (Action *, action, table->actions)
            drop_self_copies(&action->body);
    }
    FOR_EACH (Extern *, unit, pipe->externs)
        apply_aliases((StmtList){(Stmt *[]){&(Stmt){.unit = unit}}, 1, 1});
    FOR_EACH (State *, state, pipe->states) {
        rewrite(&state->body);
        apply_aliases((StmtList){(Stmt *[]){&(Stmt){.args = state->keys}}, 1, 1});
    }
}

static void rename_in_annotations(const Pipe *pipe, const Map *fields) {
    FOR_EACH (Annotation *, annotation, pipe->annotations)
        for (uint32_t i = 1; i < annotation->args.len; i++) {
            const Field *field = field_named(fields, annotation->args.at[0], annotation->args.at[i]);
            annotation->args.at[i] = field ? field->name : annotation->args.at[i];
        }
}

void join_aliases(Pipe *pipe) {
    if (!annotation_find(pipe->annotations, "pa_alias"))
        return;
    Map fields = {0};
    FOR_EACH (Field *, field, pipe->fields)
        if (field->width && !text_ends_with(field->name, ".$next") &&
            !text_ends_with(field->name, ".$length"))
            map_put(&fields, field_full_name(field), field);
    forget_usage();
    AnnotationList others = {0};
    FOR_EACH (Annotation *, annotation, pipe->annotations) {
        if (text_equal(annotation->name, "pa_alias"))
            join(annotation, &fields);
        else
            PUSH(others, annotation);
    }
    pipe->annotations = others;
    FOR_EACH (Field *, field, pipe->fields)
        if (usage_of(field)->alias) {
            usage_of(field)->alias = expr_field(field_named(&fields, Gress_name(field->gress), field->name));
            field->width = 0;
        }
    rewrite_pipe(pipe);
    rename_in_annotations(pipe, &fields);
}
