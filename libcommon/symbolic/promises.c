// What the user has promised, as premises of the proof. A premise is made only where the translation may have
// relied on it, and an obligation falls back on the premises only if it cannot do without.
#include "world.h"

void note_need(Run *run, const Field *field, Lit when) {
    if (run->needs)
        run->needs[field->id] = lit_or(run->needs[field->id], lit_and(run->guard, when));
}

void promises_begin(Run *run) {
    const Pipe *pipe = run->program->pipe;
    const bool may_overlay =
        run->translation ? run->translation->layout != NULL : world_makes_tests(run->world);
    if (may_overlay && annotation_find(pipe->annotations, "pa_mutually_exclusive"))
        run->needs = NEW_ARRAY(Lit, pipe->fields.len);
    run->acts = NEW_ARRAY(Lit, pipe->tables.len);
}

static bool share_bits(const Run *translation, const Field *a, const Field *b) {
    const Pipe *pipe = translation->program->pipe;
    const Field *first = pipe_find_field(pipe, a->gress, a->name),
                *second = pipe_find_field(pipe, b->gress, b->name);
    if (!first || !second)
        return false;
    const SliceList own = layout_field(translation->layout, first),
                    other = layout_field(translation->layout, second);
    FOR_EACH (const Slice *, slice, own)
        FOR_EACH (const Slice *, rival, other)
            if (slice->container == rival->container)
                return true;
    return false;
}

static Lit is_needed(const Run *run, const Field *field) {
    return lit_or(run->needs[field->id], field->header ? run->needs[field->header->valid->id] : LIT_FALSE);
}

// No packet needs both fields.
static void assume_exclusion(const Run *run, const Annotation *annotation) {
    const Pipe *pipe = run->program->pipe;
    const FieldList firsts = annotated_fields(pipe, annotation, 0),
                    seconds = annotated_fields(pipe, annotation, 1);
    FOR_EACH (const Field *, first, firsts)
        FOR_EACH (const Field *, second, seconds)
            if (first->gress == run->thread->gress && first != second && first->kind != FIELD_VALID &&
                second->kind != FIELD_VALID && share_bits(run->translation, first, second))
                world_assume(run->world, lit_not(lit_and(is_needed(run, first), is_needed(run, second))));
}

static Lit needs_any(const Run *run, FieldList fields) {
    Lit needs = LIT_FALSE;
    FOR_EACH (const Field *, field, fields)
        if (field->gress == run->thread->gress && field->kind != FIELD_VALID)
            needs = lit_or(needs, is_needed(run, field));
    return needs;
}

// A test that is made from the source alone cannot know which fields will share bits.
static void note_broken_exclusions(Run *run) {
    const Pipe *pipe = run->program->pipe;
    FOR_EACH (const Annotation *, annotation, pipe->annotations)
        if (text_equal(annotation->name, "pa_mutually_exclusive"))
            note_undefined_test(run, lit_and(needs_any(run, annotated_fields(pipe, annotation, 0)),
                                             needs_any(run, annotated_fields(pipe, annotation, 1))));
}

static bool is_named(const Table *table, const char *name) {
    return text_equal(table->name, name) || text_ends_with(table->name, text_format(".%s", name));
}

// The order of two tables does not matter, since no packet has both do something.
static void assume_independence(const Run *run, const Table *table, const Annotation *annotation) {
    FOR_EACH (const Table *, other, run->program->pipe->tables)
        if (other != table && annotation->args.len && is_named(other, annotation->args.at[0]))
            world_assume(run->world, lit_not(lit_and(run->acts[table->id], run->acts[other->id])));
}

static void assume_single_calls(const Run *translation) {
    Map earlier = {0};
    FOR_EACH (Use, use, translation->behaviour->uses) {
        if (!use.is_call)
            continue;
        Lit *has_called = map_get(&earlier, use.name);
        if (!has_called)
            map_put(&earlier, use.name, has_called = NEW(Lit));
        world_assume(translation->world, lit_not(lit_and(*has_called, use.when)));
        *has_called = lit_or(*has_called, use.when);
    }
}

void promises_end(Run *run) {
    const Pipe *pipe = run->program->pipe;
    if (!run->translation && run->needs)
        note_broken_exclusions(run);
    if (!run->translation)
        return;
    FOR_EACH (const Annotation *, annotation, pipe->annotations)
        if (run->needs && text_equal(annotation->name, "pa_mutually_exclusive"))
            assume_exclusion(run, annotation);
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Annotation *, annotation, table->annotations)
            if (run->translation->device->module->level != LEVEL_MIDEND &&
                text_equal(annotation->name, "ignore_table_dependency"))
                assume_independence(run, table, annotation);
    if (world_may_assume(run->world, "shared-extern"))
        assume_single_calls(run->translation);
}
