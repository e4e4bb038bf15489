// A deparser as the chip has it: a dictionary of containers, checksum units, and lists of containers.
#include "../program/program.h"
#include "chip.h"

enum { CHECKSUM_BITS = 16 };

static Bits container_value(const Pass *pass, Container container) {
    return bits_of(container_width(container), phv_container(pass->phv, container)->value);
}

static bool holds(const Pass *pass, const ContainerBits *when) {
    return !when || phv_container_bits(pass->phv, when);
}

// NULL if the parser issued none, and then nothing goes out.
static const IssuedClot *find_clot(const Pass *pass, uint32_t tag) {
    for (const IssuedClot *clot = pass->clots.at; clot < pass->clots.at + pass->clots.len; clot++)
        if (clot->tag == tag && !clot->awaits_sum)
            return clot;
    return NULL;
}

static Bits clot_value(const Pass *pass, const ClotBytes *bytes) {
    const IssuedClot *clot = find_clot(pass, bytes->tag);
    if (!clot || bytes->first >= clot->bytes)
        return (Bits){0};
    const uint32_t count =
        MIN(MIN(bytes->count, clot->bytes - bytes->first), pass->device->chip->clots->bytes);
    return bytes_read(pass->input, 8 * ((uint64_t)clot->start + bytes->first), 8 * count);
}

static Bits unit_checksum(const Pass *pass, const ChecksumUnit *unit) {
    Checksum checksum = {0};
    FOR_EACH (const ChecksumInput *, input, unit->inputs)
        FOR_EACH_BIT (byte, holds(pass, unit->when) && holds(pass, input->when) ? input->bytes : 0) {
            const uint64_t value = bits_low(bits_slice(container_value(pass, input->container), 8 * byte, 8));
            const bool is_high = (byte ^ input->swaps >> byte / 2) & 1;
            checksum_add_word(&checksum, (uint32_t)value << (is_high ? 8 : 0));
        }
    FOR_EACH (const ChecksumClot *, input, unit->clots) {
        const IssuedClot *clot = find_clot(pass, input->tag);
        checksum_add_word(&checksum, clot && holds(pass, input->when) ? clot->sum : 0);
    }
    return bits_of(CHECKSUM_BITS, checksum_complement(&checksum, unit->zeros_as_ones));
}

static Bits entry_value(const Pass *pass, const Dictionary *dictionary, const DictionaryEntry *entry) {
    if (entry->container)
        return container_value(pass, entry->container);
    if (entry->clot)
        return clot_value(pass, entry->clot);
    if (entry->is_constant)
        return bits_of(8, entry->constant);
    FOR_EACH (const ChecksumUnit *, unit, dictionary->checksums)
        if (unit->number == entry->checksum_unit)
            return unit_checksum(pass, unit);
    diag_usage("the IR is not valid: the dictionary names a checksum unit that is not set up");
}

static SignalValue input_signal(const Pass *pass, const IntrinsicInput *input) {
    const bool is_present = input->when ? phv_container_bits(pass->phv, input->when)
                                        : phv_container(pass->phv, input->bits->container)->is_valid;
    return (SignalValue){is_present, phv_container_bits(pass->phv, input->bits)};
}

// Reads the members out of the containers, as the driver does.
static BitsList digest_members(const ContainerSet *set, BitsList containers) {
    Bytes bytes = {0};
    FOR_EACH (Bits, container, containers)
        bytes_put(&bytes, container);
    BitsList members = {0};
    const TypeMemberList leaves = type_leaves(set->unit->spec->type);
    FOR_EACH (const TypeMember *, leaf, leaves)
        PUSH(members, bits_of(leaf->type->width, 0));
    FOR_EACH (const DigestPiece *, piece, set->pieces) {
        if (piece->member >= members.len ||
            (uint64_t)piece->lo + piece->width > members.at[piece->member].width)
            diag_usage("the IR is not valid: a piece of digest %s lies outside its members", set->unit->name);
        const Bits part = bytes_read(bytes, 8 * (uint64_t)piece->byte + 7 - piece->bit % 8, piece->width);
        members.at[piece->member] = bits_deposit(members.at[piece->member], piece->lo, part);
    }
    return members;
}

static void run_set(Pass *pass, const ContainerSet *set) {
    const uint32_t session = set->session ? phv_container(pass->phv, set->session)->value : 0;
    BitsList parts = {0};
    FOR_EACH (Container, container, set->containers)
        PUSH(parts, container_value(pass, container));
    deparser_take_set(pass, set->unit, session & low_mask(pass->device->chip->deparser->session_bits),
                      set->unit->spec->kind == EXTERN_DIGEST ? digest_members(set, parts) : parts);
}

static void run_entries(Pass *pass, const Dictionary *dictionary) {
    FOR_EACH (const DictionaryEntry *, entry, dictionary->entries)
        if (phv_container_bits(pass->phv, entry->when))
            bytes_put(&pass->deparsed.headers, entry_value(pass, dictionary, entry));
    FOR_EACH (const IntrinsicInput *, input, dictionary->intrinsics)
        deparser_signal(pass, input->field, input_signal(pass, input));
    FOR_EACH (const ContainerSets *, sets, dictionary->sets) {
        const SignalValue selector = input_signal(pass, sets->selector);
        FOR_EACH (const ContainerSet *, set, sets->sets)
            if (selector.is_present && selector.value == set->number)
                run_set(pass, set);
    }
}

void run_dictionary(Pass *pass, const Bundle *bundle) {
    FOR_EACH (const Dictionary *, dictionary, bundle->deparsers)
        if (dictionary->gress == pass->thread->gress)
            run_entries(pass, dictionary);
}
