#include "declared.h"

typedef struct Declarations {
    Map rivals;  // by "gress name", the TextList of what it is declared never to meet
    Map no_init; // by "gress name"
    Map added;   // the Fields that tables set to something other than zero
    bool zeroes_all;
} Declarations;

static const char *key_of(const char *gress, const char *name) {
    return text_format("%s %s", gress, name);
}

static void note_rival(Declarations *all, const char *key, const char *rival) {
    TextList *rivals = map_get(&all->rivals, key);
    rivals = rivals ? rivals : NEW(TextList);
    PUSH(*rivals, rival);
    map_put(&all->rivals, key, rivals);
}

static void note_annotation(Declarations *all, const Annotation *annotation) {
    const TextList args = annotation->args;
    const char *name = annotation->name;
    all->zeroes_all |=
        text_equal(name, "pa_auto_init_metadata") ||
        (text_equal(name, "command_line") && args.len && text_equal(args.at[0], "--auto-init-metadata"));
    if (text_equal(name, "pa_no_init") && args.len > 1)
        map_put(&all->no_init, key_of(args.at[0], args.at[1]), all);
    if ((text_equal(name, "pa_mutually_exclusive") || text_equal(name, "pa_alias")) && args.len > 2) {
        note_rival(all, key_of(args.at[0], args.at[1]), args.at[2]);
        note_rival(all, key_of(args.at[0], args.at[2]), args.at[1]);
    }
}

static void note_added_headers(Declarations *all, const Table *table) {
    FOR_EACH (const Action *, action, table->actions)
        FOR_EACH (const Stmt *, stmt, action->body)
            if (stmt->kind == STMT_ASSIGN && stmt->target->field->kind == FIELD_VALID &&
                !(stmt->value->op == OP_CONST && bits_is_zero(stmt->value->value)))
                map_put_by_address(&all->added, stmt->target->field, all);
}

static const Declarations *declarations(Checker *checker) {
    if (!checker->declarations) {
        checker->declarations = NEW(Declarations);
        FOR_EACH (const Annotation *, annotation, checker->pipe->annotations)
            note_annotation(checker->declarations, annotation);
        FOR_EACH (const Table *, table, checker->pipe->tables)
            note_added_headers(checker->declarations, table);
    }
    return checker->declarations;
}

// The field's own name, and those of the headers and structs around it.
static TextList names_of(const Field *field) {
    TextList names = {0};
    for (const char *end = field->name; *end; end++)
        if (*end == '.' || *end == '[')
            PUSH(names, text_copy(field->name, (size_t)(end - field->name)));
    PUSH(names, field->name);
    return names;
}

static bool is_no_init(Checker *checker, const Field *field) {
    const TextList names = names_of(field);
    FOR_EACH (const char *, name, names)
        if (map_get(&declarations(checker)->no_init, key_of(Gress_name(field->gress), name)))
            return true;
    return annotation_find(field->annotations, "pa_no_init");
}

bool must_start_zero(Checker *checker, const Field *field) {
    if (field->kind != FIELD_VALID && field->kind != FIELD_METADATA)
        return false;
    return (field->kind == FIELD_VALID || field->is_intrinsic || declarations(checker)->zeroes_all) &&
           !is_no_init(checker, field);
}

static bool lies_under(const Field *field, const char *name) {
    return text_starts_with(field->name, name) && strchr(".[", field->name[strlen(name)]);
}

bool declared_apart(Checker *checker, const Field *a, const Field *b) {
    const Map *all = &declarations(checker)->rivals;
    const TextList names = all->entries ? names_of(a) : (TextList){0};
    FOR_EACH (const char *, name, names) {
        const TextList *rivals = map_get(all, key_of(Gress_name(a->gress), name));
        for (uint32_t i = 0; rivals && i < rivals->len; i++)
            if (lies_under(b, rivals->at[i]))
                return true;
    }
    return false;
}

bool write_can_spoil(Checker *checker, const Field *written, const Field *other) {
    if (written == other)
        return true;
    if (declared_apart(checker, written, other))
        return false;
    if (written->kind != FIELD_HEADER || !written->header || written->header == other->header ||
        map_get_by_address(&declarations(checker)->added, written->header->valid))
        return true;
    return other->kind != FIELD_HEADER && !is_no_init(checker, other);
}

static bool ignores(const Table *table, const Table *other) {
    const char *name = text_format(".%s", other->api ? other->api->name : other->name);
    FOR_EACH (const Annotation *, annotation, table->annotations) {
        if (!text_equal(annotation->name, "ignore_table_dependency") || !annotation->args.len)
            continue;
        const char *named = text_format(".%s", annotation->args.at[0]);
        if (text_ends_with(name, named) || text_ends_with(named, name))
            return true;
    }
    return false;
}

bool declared_independent(const Table *a, const Table *b) {
    return ignores(a, b) || ignores(b, a);
}
