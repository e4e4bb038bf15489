// A deparser as the chip has it: a dictionary of containers, checksum units, and lists of containers.
#include "../simulator/chip/chip.h"
#include "parser.h"

static Vector container_bits(Run *run, const ContainerBits *bits) {
    return vector_slice(container_read(run, bits->container), bits->lo, bits->width);
}

static Lit holds(Run *run, const ContainerBits *when) {
    if (when && when->width != 1)
        diag_usage("the IR is not valid: a condition of the deparser's is not one bit");
    return when ? container_bits(run, when).bits[0] : LIT_TRUE;
}

static Lit is_complete(Run *run, Clot *clot) {
    return clot ? lit_not(storage_read(run, &clot->awaits_sum, 0, 1).bits[0]) : LIT_FALSE;
}

// Where the parser has issued none, nothing goes out.
static void emit_clot(Run *run, const ClotBytes *bytes) {
    Clot *clot = find_clot(run, bytes->tag);
    const Lit when = lit_and(run->guard, is_complete(run, clot));
    const uint32_t room = run->chip->clots->bytes;
    for (uint32_t i = bytes->first; clot && i < MIN(bytes->first + bytes->count, room); i++)
        emit_bytes(run, lit_and(when, storage_read(run, &clot->has_byte, i, 1).bits[0]),
                   storage_read(run, &clot->bytes, BYTE_BITS * (room - 1 - i), BYTE_BITS));
}

static Vector unit_checksum(Run *run, const ChecksumUnit *unit) {
    SumTerms terms = {0};
    run->reading_guard = LIT_TRUE;
    FOR_EACH (const ChecksumInput *, input, unit->inputs) {
        const Lit counts = lit_and(holds(run, unit->when), holds(run, input->when));
        const Vector value = container_read(run, input->container);
        FOR_EACH_BIT (byte, input->bytes) {
            const bool is_high = (byte ^ input->swaps >> byte / 2) & 1;
            terms_add(&terms, counts, vector_slice(value, BYTE_BITS * (uint32_t)byte, BYTE_BITS),
                      is_high ? 0 : BYTE_BITS);
        }
    }
    FOR_EACH (const ChecksumClot *, input, unit->clots)
        if (find_clot(run, input->tag))
            APPEND(terms, terms_of(find_clot(run, input->tag)->summands, holds(run, input->when)));
    run->reading_guard = LIT_FALSE;
    return checksum_of_sum(match_sum(run, terms, run->guard, LIT_FALSE), unit->zeros_as_ones);
}

static void emit_entry(Run *run, const Dictionary *dictionary, const DictionaryEntry *entry) {
    run->guard = LIT_TRUE;
    run->guard = holds(run, entry->when);
    if (run->guard == LIT_FALSE)
        return;
    if (entry->container)
        emit_bytes(run, run->guard, container_read(run, entry->container));
    else if (entry->clot)
        emit_clot(run, entry->clot);
    else if (entry->is_constant)
        emit_bytes(run, run->guard, vector_number(BYTE_BITS, entry->constant));
    else
        emit_bytes(run, run->guard, unit_checksum(run, dictionary_checksum(dictionary, entry)));
}

static Lit is_given(Run *run, const IntrinsicInput *input) {
    if (input->when)
        return holds(run, input->when);
    return storage_read(run, container_flag(run, input->bits->container), 0, 1).bits[0];
}

// Reads the members out of the containers, as the driver does.
static Vector digest_members(const ContainerSet *set, Vector bytes) {
    VectorList members = {0};
    const TypeMemberList leaves = type_leaves(set->unit->spec->type);
    FOR_EACH (const TypeMember *, leaf, leaves)
        PUSH(members, vector_number(leaf->type->width, 0));
    FOR_EACH (const DigestPiece *, piece, set->pieces) {
        const uint64_t end =
            (uint64_t)BYTE_BITS * piece->byte + BYTE_BITS - 1 - piece->bit % BYTE_BITS + piece->width;
        if (piece->member >= members.len || end > bytes.width)
            diag_usage("the IR is not valid: a piece of digest %s lies outside its members", set->unit->name);
        const Vector part = vector_slice(bytes, bytes.width - (uint32_t)end, piece->width);
        members.at[piece->member] = vector_deposit(members.at[piece->member], piece->lo, part);
    }
    return vector_join(members);
}

static void take_set(Run *run, const ContainerSet *set) {
    VectorList parts = {0};
    FOR_EACH (Container, container, set->containers)
        PUSH(parts,
             vector_and(container_read(run, container), vector_const(kept_mask(set, container_index))));
    const Vector bytes = vector_join(parts);
    run->pos = set->unit->pos;
    take_field_set(run, set->unit, set->session ? container_read(run, set->session) : (Vector){0},
                   set->unit->spec->kind == EXTERN_DIGEST ? digest_members(set, bytes) : bytes);
}

static void take_sets(Run *run, const ContainerSets *sets) {
    run->guard = LIT_TRUE;
    const Vector number = container_bits(run, sets->selector->bits);
    Lit none = is_given(run, sets->selector);
    FOR_EACH (const ContainerSet *, set, sets->sets) {
        const Lit is_selected = vector_equals_number(number, set->number);
        run->guard = lit_and(none, is_selected);
        none = lit_and(none, lit_not(is_selected));
        if (set_is_delivered(sets, set))
            take_set(run, set);
    }
    run->guard = none;
    const ContainerSet *unlisted = unlisted_set(run->chip, sets);
    if (unlisted)
        take_set(run, unlisted);
}

// `given` has the fields of the inputs before it.
static void give_input(Run *run, const IntrinsicInput *input, FieldList *given) {
    const Field *field = input->field;
    const bool is_wrong = input->bits->width > field->width || CONTAINS(*given, field) ||
                          field->gress != run->thread->gress ||
                          (!input->when && !run->chip->phv->has_valid_bits);
    note_fault(run, is_wrong, field->pos, "the deparser's input %s", field->name);
    PUSH(*given, input->field);
    give_signal(run, field, is_given(run, input), container_bits(run, input->bits));
}

static void sample_summed_fields(Run *run) {
    FOR_EACH (const Emit *, emit, run->thread->deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (part->op == OP_CALL)
                sample_reads(run, part);
}

void execute_dictionary(Run *run) {
    FieldList given = {0};
    sample_summed_fields(run);
    FOR_EACH (const Dictionary *, dictionary, run->program->pipe->bundle->deparsers) {
        if (dictionary->gress != run->thread->gress)
            continue;
        FOR_EACH (const DictionaryEntry *, entry, dictionary->entries)
            emit_entry(run, dictionary, entry);
        FOR_EACH (const ContainerSets *, sets, dictionary->sets)
            take_sets(run, sets);
        run->guard = LIT_TRUE;
        FOR_EACH (const IntrinsicInput *, input, dictionary->intrinsics)
            give_input(run, input, &given);
    }
}
