// Loads, checks, merges and saves hint files, and finds the fields that a hint names.
#include "pipefit/hints.h"

#include "pipefit/codec.h"

const char *hint_tool(HintKind kind) {
    switch (kind) {
    case HINT_REPACK: return "ir-convert";
    case HINT_SPLIT_ACTION:
    case HINT_PRESSURE:
    case HINT_LIVE_PRESSURE:
    case HINT_DETACH_EXTERN: return "clause-form";
    case HINT_UNFOLD:
    case HINT_SHORTEN:
    case HINT_PREDICATE: return "ir-opt";
    default: return "phv-alloc";
    }
}

static bool asks_the_same(const Hint *a, const Hint *b) {
    if (a->kind != b->kind || a->number != b->number || a->fields.len != b->fields.len)
        return false;
    for (uint32_t i = 0; i < a->fields.len; i++)
        if (!text_equal(a->fields.at[i], b->fields.at[i]))
            return false;
    return text_equal(a->pipe, b->pipe) && text_equal(a->table, b->table) &&
           text_equal(a->action, b->action) && text_equal(a->unit, b->unit) &&
           text_equal(a->header, b->header);
}

void hints_add(HintList *hints, Hint hint) {
    FOR_EACH (Hint *, known, *hints) {
        if (asks_the_same(known, &hint)) {
            known->hard |= hint.hard;
            return;
        }
    }
    hint.rerun = hint_tool(hint.kind);
    PUSH(*hints, CLONE(Hint, &hint));
}

// The key that a hint of this kind cannot do without, if it lacks it.
static const char *missing_key(const Hint *hint) {
    switch (hint->kind) {
    case HINT_NONE: return "kind";
    case HINT_PRESSURE:
    case HINT_LIVE_PRESSURE: return hint->number ? NULL : "number";
    case HINT_DETACH_EXTERN:
        if (!hint->table)
            return "table";
        return hint->unit ? NULL : "unit";
    case HINT_SPLIT_ACTION:
        if (!hint->table)
            return "table";
        return hint->fields.len ? NULL : "fields";
    case HINT_UNFOLD:
    case HINT_SHORTEN:
    case HINT_PREDICATE: return hint->table ? NULL : "table";
    case HINT_REPACK: return hint->header ? NULL : "header";
    case HINT_CONTAINER_SIZE:
        if (!hint->number)
            return "number";
        return hint->fields.len ? NULL : "fields";
    default: return hint->fields.len ? NULL : "fields";
    }
}

HintList hints_load(TextList paths, const char *pipe) {
    HintList hints = {0};
    FOR_EACH (const char *, path, paths) {
        const HintFile *file = yaml_read(SHAPE_HintFile, yaml_parse(path, file_read(path)), NULL);
        FOR_EACH (const Hint *, hint, file->hints) {
            if (missing_key(hint))
                diag_usage("%s: hint %u lacks its `%s`", path, hint_index + 1, missing_key(hint));
            if (hint->kind == HINT_CONTAINER_SIZE && hint->number != 8 && hint->number != 16 &&
                hint->number != 32)
                diag_usage("%s: hint %u asks for containers of %u bits, but they have 8, 16 or 32", path,
                           hint_index + 1, hint->number);
            if (!pipe || !hint->pipe || text_equal(hint->pipe, pipe))
                hints_add(&hints, *hint);
        }
    }
    return hints;
}

void hints_save(const char *path, HintList hints) {
    if (path)
        file_write(path, yaml_write(SHAPE_HintFile, &(HintFile){hints}));
}

// A name without a thread means the field in every thread.
static bool is_named(const Field *field, const char *name) {
    const char *mark = strstr(name, "::");
    if (!mark)
        return text_equal(name, field->name);
    return text_equal(mark + 2, field->name) && text_equal(field_full_name(field), name);
}

FieldList hint_fields(const Hint *hint, const Pipe *pipe) {
    FieldList fields = {0};
    FOR_EACH (const char *, name, hint->fields) {
        const uint32_t before = fields.len;
        FOR_EACH (Field *, field, pipe->fields)
            if (is_named(field, name))
                PUSH(fields, field);
        if (fields.len == before)
            diag_warning((Pos){0}, "unknown-hint", "a %s hint names %s, but pipe %s has no such field",
                         HintKind_name(hint->kind), name, pipe->name);
    }
    return fields;
}

void hints_check_tables(HintList hints, const Pipe *pipe) {
    FOR_EACH (const Hint *, hint, hints) {
        bool is_known = !hint->table;
        for (uint32_t i = 0; !is_known && i < pipe->tables.len; i++)
            is_known = text_equal(pipe->tables.at[i]->name, hint->table);
        if (!is_known)
            diag_warning((Pos){0}, "unknown-hint", "a %s hint names %s, but pipe %s has no such table",
                         HintKind_name(hint->kind), hint->table, pipe->name);
    }
}
