// Reads the annotations that lift a rule: @pa_no_init, @pa_mutually_exclusive and @ignore_table_dependency.
#include "declared.h"

typedef struct Declarations {
    Map excluded;      // by "gress name", the TextList of what it is declared never to meet
    Map no_init;       // by "gress name"
    bool *starts_zero; // by field
} Declarations;

static const char *key_of(const char *gress, const char *name) {
    return text_format("%s %s", gress, name);
}

static void note_exclusion(Declarations *all, const char *key, const char *other) {
    TextList *excluded = map_get(&all->excluded, key);
    if (!excluded)
        excluded = NEW(TextList);
    PUSH(*excluded, other);
    map_put(&all->excluded, key, excluded);
}

static void note_annotation(Declarations *all, const Pipe *pipe, const Annotation *annotation) {
    const char *name = annotation->name;
    TextList args = annotation->args;
    if (args.len > 2 && text_equal(args.at[0], pipe->name))
        args = (TextList){args.at + 1, args.len - 1, 0};
    if (text_equal(name, "pa_no_init") && args.len > 1)
        map_put(&all->no_init, key_of(args.at[0], args.at[1]), all);
    if (text_equal(name, "pa_mutually_exclusive") && args.len > 2) {
        note_exclusion(all, key_of(args.at[0], args.at[1]), args.at[2]);
        note_exclusion(all, key_of(args.at[0], args.at[2]), args.at[1]);
    }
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

static bool is_no_init(const Declarations *all, const Field *field) {
    const TextList names = all->no_init.entries ? names_of(field) : (TextList){0};
    FOR_EACH (const char *, name, names)
        if (map_get(&all->no_init, key_of(Gress_name(field->gress), name)))
            return true;
    return false;
}

static const Declarations *declarations(Checker *checker) {
    if (checker->declarations)
        return checker->declarations;
    const Pipe *pipe = checker->pipe;
    Declarations *all = MAKE(Declarations, .starts_zero = NEW_ARRAY(bool, pipe->fields.len));
    FOR_EACH (const Annotation *, annotation, pipe->annotations)
        note_annotation(all, pipe, annotation);
    FOR_EACH (const Field *, field, pipe->fields)
        all->starts_zero[field->id] =
            field->kind == FIELD_VALID ||
            (field->kind == FIELD_METADATA && (field->is_intrinsic || !is_no_init(all, field)));
    return checker->declarations = all;
}

bool must_start_zero(Checker *checker, const Field *field) {
    return declarations(checker)->starts_zero[field->id];
}

static bool lies_under(const Field *field, const char *name) {
    return text_starts_with(field->name, name) && strchr(".[", field->name[strlen(name)]);
}

bool declared_apart(Checker *checker, const Field *a, const Field *b) {
    const Map *all = &declarations(checker)->excluded;
    const TextList names = all->entries ? names_of(a) : (TextList){0};
    FOR_EACH (const char *, name, names) {
        const TextList *excluded = map_get(all, key_of(Gress_name(a->gress), name));
        for (uint32_t i = 0; excluded && i < excluded->len; i++)
            if (lies_under(b, excluded->at[i]))
                return true;
    }
    return false;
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
