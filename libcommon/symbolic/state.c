// What a thread knows of a packet: its fields or, once they are allocated, only the containers.
#include "parser.h"

Storage *storage_sized(Storage *storage, uint32_t width) {
    if (!storage->value.width)
        storage->value = storage->initial = vector_number(width, 0);
    return storage;
}

Storage *parser_storage(Storage *storage, uint32_t width) {
    storage->is_parsers_own = true;
    return storage_sized(storage, width);
}

Vector storage_before_leg(Storage *storage, const Leg *leg) {
    Vector value = leg->parents.len ? storage_on_leg(storage, leg->parents.at[0]) : storage->initial;
    for (uint32_t i = 1; i < leg->parents.len; i++)
        value =
            vector_mux(leg->parents.at[i]->path->guard, storage_on_leg(storage, leg->parents.at[i]), value);
    return value;
}

static bool may_be_written(const Storage *storage, const Leg *leg) {
    for (uint32_t i = storage->writers.len; i--;)
        if (leg_may_follow(leg, storage->writers.at[i]))
            return true;
    return false;
}

// A parser's reads follow its graph backwards, as in the making of SSA form, and so see no write that lies on
// another way.
Vector storage_on_leg(Storage *storage, const Leg *leg) {
    if (!may_be_written(storage, leg))
        return storage->initial;
    const Vector *known;
    while (!(known = map_get_by_address(&storage->values, leg)) && leg->parents.len == 1)
        leg = leg->parents.at[0];
    if (known)
        return *known;
    const Vector value = storage_before_leg(storage, leg);
    map_put_by_address(&storage->values, leg, CLONE(Vector, &value));
    return value;
}

static void write_on_leg(Run *run, Storage *storage, uint32_t lo, Vector value) {
    const Leg *leg = run->walker->leg;
    const Vector old = storage_on_leg(storage, leg);
    if (run->guard != leg->path->guard)
        value = vector_mux(run->guard, value, vector_slice(old, lo, value.width));
    value = vector_deposit(old, lo, value);
    map_put_by_address(&storage->values, leg, CLONE(Vector, &value));
    if (!storage->writers.len)
        PUSH(run->parser->loops->storages, (WrittenStorage){run, storage});
    if (!storage->writers.len || LAST(storage->writers) != leg)
        PUSH(storage->writers, leg);
}

void storage_leave_parser(Storage *storage, const Leg *last) {
    if (!storage->is_parsers_own)
        storage->value = storage->parsed = storage_on_leg(storage, last);
}

Vector storage_read(Run *run, Storage *storage, uint32_t lo, uint32_t width) {
    if (run->walker)
        return vector_slice(storage_on_leg(storage, run->walker->leg), lo, width);
    return vector_under(run->reading_guard ? run->reading_guard : run->guard,
                        vector_slice(storage->value, lo, width));
}

void storage_write(Run *run, Storage *storage, uint32_t lo, Vector value) {
    if (run->walker) {
        write_on_leg(run, storage, lo, value);
        return;
    }
    // A bit that is written back as it was read has not changed.
    const Vector old = vector_slice(storage->value, lo, value.width);
    const Vector seen = vector_under(run->guard, old);
    Lit *bits = arena_copy(value.bits, value.width * sizeof *bits);
    for (uint32_t i = 0; i < value.width; i++)
        if (bits[i] == seen.bits[i])
            bits[i] = old.bits[i];
    value.bits = bits;
    storage->value = vector_deposit(storage->value, lo, vector_mux(run->guard, value, old));
}

static bool is_in_containers(const Run *run, const Field *field) {
    return run->layout && field_takes_container(field);
}

// In the source an undefined value may be whatever suits the proof. In a translation that has the source's
// form, it may be anything at all.
static Vector undefined_value(const Run *run, Vector old, Lit when) {
    if (world_is_survey(run->world) && when != LIT_FALSE)
        old = vector_mux(when, vector_inputs(old.width), old);
    if (run->is_source)
        return vector_undefine(old, when);
    if (run->device->module->level != LEVEL_MIDEND || world_makes_tests(run->world))
        return old;
    return vector_mux(when, vector_inputs(old.width), old);
}

static Storage *field_storage(Run *run, const Field *field) {
    return storage_sized(&run->fields[field->id], field->width);
}

void state_begin(Run *run) {
    const uint32_t fields = run->program->pipe->fields.len, containers = run->program->phv->containers.len;
    run->fields = NEW_ARRAY(Storage, fields);
    run->field_flags = NEW_ARRAY(Storage, fields);
    run->containers = NEW_ARRAY(Storage, containers);
    run->container_flags = NEW_ARRAY(Storage, containers);
    FOR_EACH (const Field *, field, run->program->undefined) {
        if (field->gress != run->thread->gress || is_in_containers(run, field))
            continue;
        Storage *storage = field_storage(run, field);
        storage->value = storage->initial = undefined_value(run, storage->value, LIT_TRUE);
    }
}

void header_forget(Run *run, const Header *header, Lit when) {
    FOR_EACH (const Field *, field, header->fields) {
        if (when == LIT_FALSE || is_in_containers(run, field))
            continue;
        const Vector value = undefined_value(run, field_whole(run, field), when);
        storage_write(run, field_storage(run, field), 0, value);
    }
}

Storage *container_storage(Run *run, Container container) {
    phv_container(run->program->phv, container); // which refuses one that the chip lacks
    return storage_sized(&run->containers[container], container_width(container));
}

Storage *container_flag(Run *run, Container container) {
    phv_container(run->program->phv, container);
    return storage_sized(&run->container_flags[container], 1);
}

Vector container_read(Run *run, Container container) {
    return storage_read(run, container_storage(run, container), 0, container_width(container));
}

static PieceList pieces_of(const Run *run, const Field *field, uint32_t lo, uint32_t width) {
    return layout_pieces(run->layout,
                         &(Expr){.op = OP_FIELD, .field = (Field *)field, .lo = lo, .width = width});
}

Vector field_read(Run *run, const Field *field, uint32_t lo, uint32_t width) {
    if (!is_in_containers(run, field))
        return storage_read(run, field_storage(run, field), lo, width);
    Vector value = vector_number(width, 0);
    const PieceList pieces = pieces_of(run, field, lo, width);
    FOR_EACH (Piece, piece, pieces) {
        const Vector part =
            storage_read(run, container_storage(run, piece.container), piece.offset, piece.width);
        value = vector_deposit(value, piece.lo - lo, part);
    }
    return value;
}

Vector field_whole(Run *run, const Field *field) {
    return field_read(run, field, 0, field->width);
}

static Storage *field_flag(Run *run, const Field *field) {
    return storage_sized(&run->field_flags[field->id], 1);
}

void field_write(Run *run, const Field *field, uint32_t lo, Vector value) {
    // Metadata starts as zero in any case.
    Bits constant;
    if (field->kind == FIELD_VALID)
        note_need(run, field, value.bits[0]);
    else if (run->needs && !(run->walker && vector_is_const(value, &constant) && bits_is_zero(constant)))
        note_need(run, field, LIT_TRUE);
    if (!is_in_containers(run, field)) {
        storage_write(run, field_storage(run, field), lo, value);
        if (field->is_intrinsic)
            storage_write(run, field_flag(run, field), 0, vector_number(1, 1));
        return;
    }
    const PieceList pieces = pieces_of(run, field, lo, value.width);
    FOR_EACH (Piece, piece, pieces) {
        storage_write(run, container_storage(run, piece.container), piece.offset,
                      vector_slice(value, piece.lo - lo, piece.width));
        storage_write(run, container_flag(run, piece.container), 0, vector_number(1, 1));
    }
}

Lit field_is_set(Run *run, const Field *field) {
    if (!is_in_containers(run, field))
        return storage_read(run, field_flag(run, field), 0, 1).bits[0];
    const SliceList slices = layout_field(run->layout, field);
    return slices.len ? storage_read(run, container_flag(run, slices.at[0]->container), 0, 1).bits[0]
                      : LIT_FALSE;
}

void field_invalidate(Run *run, const Field *field) {
    storage_write(run, field_storage(run, field), 0, vector_number(field->width, 0));
    storage_write(run, field_flag(run, field), 0, vector_number(1, 0));
}

bool guards_exclude(Lit a, Lit b) {
    return lit_decided(a, b) == LIT_FALSE || logic_never(lit_and(a, b));
}

void note_handover(Run *run, Use use) {
    if (use.when != LIT_FALSE)
        PUSH(run->behaviour->uses, use);
}

void note_fault(Run *run, Lit when, Pos pos, const char *format, ...) {
    if (when == LIT_FALSE)
        return;
    FORMAT_ARGUMENTS(what, format);
    PUSH(run->behaviour->faults, (Fault){what, when, pos, .is_in_parser = run->walker});
}

static bool notes_way(const Run *run) {
    return run->is_source && (world_makes_tests(run->world) || world_is_survey(run->world));
}

// A packet is known to be lost or cut only once the parser has ended.
void note_reach(Run *run, const void *subject) {
    if (!notes_way(run))
        return;
    Behaviour *behaviour = run->behaviour;
    const Lit has_stopped = lit_or(behaviour->is_lost, behaviour->is_cut);
    PUSH(behaviour->reaches, (Reach){subject, lit_and(run->guard, lit_not(has_stopped)),
                                     lit_or(behaviour->is_undefined, behaviour->tests_undefined)});
}

void note_undefined_test(Run *run, Lit when) {
    when = notes_way(run) ? lit_and(run->guard, when) : LIT_FALSE;
    if (when == LIT_FALSE)
        return;
    PUSH(run->behaviour->undefined_tests, when);
    run->behaviour->tests_undefined = lit_or(run->behaviour->tests_undefined, when);
}

void note_test_of(Run *run, Vector value) {
    if (notes_way(run))
        note_undefined_test(run, vector_is_undefined(value));
}
