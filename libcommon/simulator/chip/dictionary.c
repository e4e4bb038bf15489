// Runs a deparser as the chip has it. It takes the containers and CLOTs after the last stage. It emits each
// entry of the field dictionary whose POV bit is set, computes checksums, and hands on the intrinsic fields
// and the selected mirror, resubmit and digest lists.
#include "../program/program.h"
#include "chip.h"

static Bits container_value(const Pass *pass, Container container) {
    return bits_of(container_width(container), phv_container(pass->phv, container)->value);
}

static bool holds(const Pass *pass, const ContainerBits *when) {
    return !when || phv_container_bits(pass->phv, when);
}

// NULL if the parser issued no CLOT with this tag. The deparser then emits nothing for it.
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
    FOR_EACH (const ChecksumInput *, input, unit->inputs) {
        if (!holds(pass, unit->when) || !holds(pass, input->when))
            continue;
        FOR_EACH_BIT (byte, input->bytes) {
            const uint64_t value = bits_low(bits_slice(container_value(pass, input->container), 8 * byte, 8));
            const bool is_high = (byte ^ input->swaps >> byte / 2) & 1;
            const uint32_t shift = is_high ? 8 : 0;
            checksum_add_word(&checksum, (uint32_t)value << shift);
        }
    }
    FOR_EACH (const ChecksumClot *, input, unit->clots) {
        const IssuedClot *clot = find_clot(pass, input->tag);
        if (clot && holds(pass, input->when))
            checksum_add_word(&checksum, clot->sum);
    }
    return bits_of(CHECKSUM_BITS, checksum_complement(&checksum, unit->zeros_as_ones));
}

const ChecksumUnit *dictionary_checksum(const Dictionary *dictionary, const DictionaryEntry *entry) {
    FOR_EACH (const ChecksumUnit *, unit, dictionary->checksums)
        if (unit->number == entry->checksum_unit)
            return unit;
    diag_usage("the IR is not valid: the dictionary names a checksum unit that is not set up");
}

static Bits entry_value(const Pass *pass, const Dictionary *dictionary, const DictionaryEntry *entry) {
    if (entry->container)
        return container_value(pass, entry->container);
    if (entry->clot)
        return clot_value(pass, entry->clot);
    if (entry->is_constant)
        return bits_of(8, entry->constant);
    return unit_checksum(pass, dictionary_checksum(dictionary, entry));
}

static SignalValue input_signal(const Pass *pass, const IntrinsicInput *input) {
    bool is_present;
    if (input->when)
        is_present = phv_container_bits(pass->phv, input->when);
    else
        is_present = phv_container(pass->phv, input->bits->container)->is_valid;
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

Bits kept_mask(const ContainerSet *set, uint32_t place) {
    const ContainerBits *kept = place < set->kept.len ? set->kept.at[place] : NULL;
    const uint64_t mask = kept ? low_mask(kept->width) << kept->lo : UINT32_MAX;
    return bits_of(container_width(set->containers.at[place]), mask);
}

bool set_is_delivered(const ContainerSets *sets, const ContainerSet *set) {
    FOR_EACH (const ContainerSet *, first, sets->sets)
        if (sets->kind == EXTERN_DIGEST && first->unit == set->unit)
            return first == set;
    return true;
}

static void run_set(Pass *pass, const ContainerSet *set) {
    const uint32_t session = set->session ? phv_container(pass->phv, set->session)->value : 0;
    BitsList parts = {0};
    FOR_EACH (Container, container, set->containers)
        PUSH(parts, bits_and(container_value(pass, container), kept_mask(set, container_index)));
    if (set->unit->spec->kind == EXTERN_DIGEST)
        parts = digest_members(set, parts);
    deparser_take_set(pass, set->unit, session & low_mask(pass->device->chip->deparser->session_bits), parts);
}

// Without valid bits, a mirror list that was never set up is an empty one, with its session in W0.
const ContainerSet *unlisted_set(const Chip *chip, const ContainerSets *sets) {
    if (sets->kind != EXTERN_MIRROR || !sets->sets.len || chip->phv->has_valid_bits)
        return NULL;
    return MAKE(ContainerSet, .unit = sets->sets.at[0]->unit, .session = container_parse("W0"));
}

static void run_selected_set(Pass *pass, const ContainerSets *sets, uint32_t number) {
    FOR_EACH (const ContainerSet *, set, sets->sets)
        if (set->number == number) {
            if (set_is_delivered(sets, set))
                run_set(pass, set);
            return;
        }
    const ContainerSet *unlisted = unlisted_set(pass->device->chip, sets);
    if (unlisted)
        run_set(pass, unlisted);
}

// Emits the headers. Returns the offset in them at which each of the chip's dictionary entries starts. Such
// an entry holds up to `entry_bytes` bytes, all under one POV bit.
static NumberList emit_headers(Pass *pass, const Dictionary *dictionary) {
    const uint32_t entry_bytes = pass->device->chip->deparser->entry_bytes;
    Bytes *headers = &pass->deparsed.headers;
    NumberList starts = {0};
    const ContainerBits *last = NULL;
    uint32_t next = 0; // where the next entry starts if the POV bit stays the same
    FOR_EACH (const DictionaryEntry *, entry, dictionary->entries) {
        if (!last || last->container != entry->when->container || last->lo != entry->when->lo)
            next = headers->len;
        last = entry->when;
        if (phv_container_bits(pass->phv, entry->when))
            bytes_put(headers, entry_value(pass, dictionary, entry));
        for (; next < headers->len; next += MAX(entry_bytes, 1))
            PUSH(starts, next);
    }
    return starts;
}

// The deparser emits `pass_bytes` at a time, in words. For each word it looks only a limited number of
// dictionary entries ahead, so too many short entries make it fail. chip.def gives the formula.
static bool are_in_reach(const ChipDeparser *chip, NumberList starts) {
    const uint32_t word = MAX(chip->word_bytes, 1);
    uint32_t first = 0, pass_end = chip->pass_bytes;
    for (uint32_t i = 0; chip->pass_bytes && i < starts.len; i++) {
        if (starts.at[i] >= pass_end) {
            first = starts.at[i] == pass_end ? i : i - 1;
            pass_end += chip->pass_bytes;
        }
        const uint32_t word_start = (starts.at[i] - starts.at[first]) / word * word;
        if (i - first >= chip->reach + word_start / MAX(chip->entry_bytes, 1))
            return false;
    }
    return true;
}

static void run_entries(Pass *pass, const Dictionary *dictionary) {
    const ChipDeparser *chip = pass->device->chip->deparser;
    const NumberList starts = emit_headers(pass, dictionary);
    if ((chip->header_bytes && pass->deparsed.headers.len > chip->header_bytes) ||
        !are_in_reach(chip, starts)) {
        pass_trace(pass, "the deparser cannot emit %u bytes from %u entries", pass->deparsed.headers.len,
                   starts.len);
        pass->deparsed.has_failed = true;
        return;
    }
    FOR_EACH (const IntrinsicInput *, input, dictionary->intrinsics)
        deparser_signal(pass, input->field, input_signal(pass, input));
    FOR_EACH (const ContainerSets *, sets, dictionary->sets) {
        const SignalValue selector = input_signal(pass, sets->selector);
        if (selector.is_present)
            run_selected_set(pass, sets, selector.value);
    }
}

void run_dictionary(Pass *pass, const Bundle *bundle) {
    FOR_EACH (const Dictionary *, dictionary, bundle->deparsers)
        if (dictionary->gress == pass->thread->gress)
            run_entries(pass, dictionary);
}
