// Finds the candidate CLOTs. A byte of an Emit qualifies if, in every packet that has it, the parser extracts
// it once, within the depth that CLOTs reach, and no action writes it. Each such byte gets a benefit, and
// each Emit is covered from its first such byte to its last with the longest CLOTs that the chip allows.
// Bytes in between that do not qualify are overwritten from containers.
#include "context.h"

// A byte that tables read gains less from a CLOT: it still needs a container, but only until its last reader.
enum { BENEFIT_UNREAD = 4, BENEFIT_READ = 1, NO_START = INT32_MIN };

// Finds the states that make the Emit's header valid. False unless each packet that has the header has passed
// exactly one of them, once.
static bool find_sites(const ClotContext *context, ParsedEmit *parsed) {
    const Field *flag = parsed->emit->when;
    FOR_EACH (Writer, writer, context->writers[flag->id]) {
        if (writer.state && (!writer.value || writer.value->op != OP_CONST))
            return false;
        if (writer.state)
            PUSH(parsed->sites, (ExtractSite){writer.state, NO_START});
    }
    FOR_EACH (ExtractSite, first, parsed->sites)
        FOR_EACH (ExtractSite, second, parsed->sites)
            if (set_has(context->positions[first.state->id].later, second.state->id))
                return false;
    return parsed->sites.len && !is_set_by_tables(context, flag);
}

static ExtractSite *site_in(const ParsedEmit *parsed, const State *state) {
    for (ExtractSite *site = parsed->sites.at; site < parsed->sites.at + parsed->sites.len; site++)
        if (site->state == state)
            return site;
    return NULL;
}

// Whether those states, and nothing else, write the bit, each from its place in the packet. The first bit
// that a state extracts settles where the Emit starts.
static bool is_as_parsed(const ClotContext *context, const ParsedEmit *parsed, EmitBit bit, uint32_t place) {
    uint32_t count = 0;
    FOR_EACH (Writer, writer, context->writers[bit.field->id]) {
        if (!writes_bit(writer, bit.bit))
            continue;
        ExtractSite *site = site_in(parsed, writer.state);
        if (!site || !writer.value || writer.value->op != OP_LOOKAHEAD)
            return false;
        const int32_t start =
            (int32_t)(writer.value->lo + writer.target->lo + writer.target->width - 1 - bit.bit - place);
        if (start % 8 || (site->start != NO_START && site->start != start / 8))
            return false;
        site->start = start / 8;
        count++;
    }
    return count == parsed->sites.len;
}

static const BitUse *use_of(const ClotContext *context, EmitBit bit) {
    static const BitUse NONE = {0};
    return bit.field ? &context->uses[bit.field->id][bit.bit] : &NONE;
}

static uint32_t byte_benefit(const ClotContext *context, const ParsedEmit *parsed, const EmitBit *bits,
                             uint32_t byte) {
    uint32_t benefit = BENEFIT_UNREAD;
    for (uint32_t place = 8 * byte; place < 8 * byte + 8; place++) {
        const EmitBit bit = bits[place];
        if (bit.part->op != OP_ANY &&
            (!bit.field || use_of(context, bit)->is_pinned || !is_as_parsed(context, parsed, bit, place)))
            return 0;
        if (use_of(context, bit)->is_read)
            benefit = BENEFIT_READ;
    }
    return benefit;
}

static bool is_within_reach(const ClotContext *context, const ParsedEmit *parsed, uint32_t byte) {
    const uint32_t prefix = parser_prefix_bytes(context->chip, context->thread->gress);
    FOR_EACH (ExtractSite, site, parsed->sites) {
        const StatePosition *position = &context->positions[site.state->id];
        const int64_t offset = (int64_t)site.start + byte;
        if (offset < 0 || offset >= position->extent || position->min_depth + offset < prefix ||
            position->max_depth + offset >= prefix + context->chip->clots->depth)
            return false;
    }
    return true;
}

// Whether the parser can sum the Emit's bytes for a deparser's checksum. CLOTs use the parser's last checksum
// unit, so the program must leave that free, and a state can sum only one. `summing` has the states that do
// already.
static bool can_be_summed(const ClotContext *context, const ParsedEmit *parsed, Set summing) {
    const Header *header = parsed->emit->when->header;
    FOR_EACH (ExtractSite, site, parsed->sites)
        if (set_has(summing, site.state->id))
            return false;
    return header && header->gates_sums && parsed->bytes.len <= context->chip->clots->bytes &&
           context->parser_checksums.len < context->chip->parser->checksum_units;
}

// A byte that a checksum takes can be in a CLOT only if the parser can sum it, and as a whole byte.
static void note_sum(const ClotContext *context, ParsedEmit *parsed, const EmitBit *bits, EmitByte *byte,
                     bool can_sum) {
    const BitUse *top = use_of(context, bits[0]);
    bool is_whole = top->place % 8 == 0 && can_sum && (!parsed->sum || parsed->sum == top->sum);
    for (uint32_t i = 0; i < 8; i++) {
        const BitUse *use = use_of(context, bits[i]);
        byte->is_summed |= use->sum != NULL;
        is_whole &= use->sum == top->sum && use->place == top->place + i && bits[i].field &&
                    bits[i].field->header == parsed->emit->when->header;
    }
    byte->place = top->place;
    if (byte->is_summed && !is_whole)
        byte->benefit = 0;
    else if (byte->is_summed && byte->benefit)
        parsed->sum = top->sum;
}

static bool is_touched(const ClotContext *context, EmitBit bit) {
    FOR_EACH (Writer, writer, context->writers[bit.field->id])
        if (!writer.state && writes_bit(writer, bit.bit))
            return true;
    return use_of(context, bit)->is_read;
}

// A cut inside a field would spread to all that it is copied to or from.
static bool can_cut(const ClotContext *context, EmitBit before, EmitBit after) {
    return !before.field || before.field != after.field || before.bit % WIDEST_CONTAINER_BITS == 0 ||
           !is_touched(context, before) || !is_touched(context, after);
}

// Bytes with no cut between them go out the same way, so if one needs a container, all do.
static void exclude_uncuttable_neighbours(const ParsedEmit *parsed) {
    EmitByte *bytes = parsed->bytes.at;
    for (uint32_t i = 1; i < parsed->bytes.len; i++)
        if (!bytes[i].can_start && !bytes[i - 1].benefit)
            bytes[i].benefit = 0;
    for (uint32_t i = parsed->bytes.len; i-- > 1;)
        if (!bytes[i].can_start && !bytes[i].benefit)
            bytes[i - 1].benefit = 0;
}

static void weigh_bytes(const ClotContext *context, ParsedEmit *parsed, Set summing) {
    uint32_t count;
    const EmitBit *bits = emit_bits(parsed->emit, &count);
    for (size_t i = 0; i < count; i++)
        PUSH(parsed->bytes, (EmitByte){.benefit = byte_benefit(context, parsed, bits, (uint32_t)i),
                                       .can_start = !i || can_cut(context, bits[8 * i - 1], bits[8 * i])});
    const bool can_sum = can_be_summed(context, parsed, summing);
    for (size_t i = 0; i < count; i++) {
        if (!is_within_reach(context, parsed, (uint32_t)i))
            parsed->bytes.at[i].benefit = 0;
        note_sum(context, parsed, bits + 8 * i, &parsed->bytes.at[i], can_sum);
    }
    exclude_uncuttable_neighbours(parsed);
    for (uint32_t i = 0; parsed->sum && i < parsed->sites.len; i++)
        set_add(summing, parsed->sites.at[i].state->id);
}

Clot clot_normalised(Clot clot) {
    const EmitByte *bytes = clot.parsed->bytes.at;
    while (clot.first < clot.end && !(bytes[clot.first].benefit && bytes[clot.first].can_start))
        clot.first++;
    while (clot.first < clot.end && !(bytes[clot.end - 1].benefit &&
                                      (clot.end == clot.parsed->bytes.len || bytes[clot.end].can_start)))
        clot.end--;
    return clot;
}

uint32_t clot_benefit(Clot clot) {
    uint32_t benefit = 0;
    for (uint32_t i = clot.first; i < clot.end; i++)
        benefit += clot.parsed->bytes.at[i].benefit;
    return benefit;
}

static void add_candidates(const ClotContext *context, const ParsedEmit *parsed, ClotList *candidates) {
    Clot rest = clot_normalised((Clot){parsed, 0, parsed->bytes.len});
    while (rest.first < rest.end) {
        const Clot next = clot_normalised(
            (Clot){parsed, rest.first, MIN(rest.end, rest.first + context->chip->clots->bytes)});
        if (next.first < next.end)
            PUSH(*candidates, next);
        rest = clot_normalised((Clot){parsed, MAX(next.end, rest.first + 1), rest.end});
    }
}

ClotList find_candidates(const ClotContext *context) {
    ClotList candidates = {0};
    const Set summing = set_new(context->pipe->states.len);
    FOR_EACH (Emit *, emit, context->thread->deparser->emits) {
        ParsedEmit *parsed = MAKE(ParsedEmit, .emit = emit, .order = emit_index);
        if (!find_sites(context, parsed))
            continue;
        weigh_bytes(context, parsed, summing);
        add_candidates(context, parsed, &candidates);
    }
    return candidates;
}
