// Finds the bytes of each Emit that are, in every packet that has it, just as the parser met them.
#include "plan.h"

// A byte that tables read needs its container anyway, but only until the last of them.
enum { WORTH_UNREAD = 4, WORTH_READ = 1, NO_START = INT32_MIN };

// False unless each packet that has the flag set has passed exactly one of the states, once.
static bool find_issues(const Plan *plan, Stretch *stretch) {
    const Field *flag = stretch->emit->when;
    FOR_EACH (Writer, writer, plan->writers[flag->id]) {
        if (writer.state && (!writer.value || writer.value->op != OP_CONST))
            return false;
        if (writer.state)
            PUSH(stretch->issues, (Issue){writer.state, NO_START});
    }
    FOR_EACH (Issue, first, stretch->issues)
        FOR_EACH (Issue, second, stretch->issues)
            if (set_has(plan->routes[first.state->id].later, second.state->id))
                return false;
    return stretch->issues.len && !is_set_by_tables(plan, flag);
}

static Issue *issue_in(const Stretch *stretch, const State *state) {
    for (Issue *issue = stretch->issues.at; issue < stretch->issues.at + stretch->issues.len; issue++)
        if (issue->state == state)
            return issue;
    return NULL;
}

// Whether those states, and nothing else, write the bit, each from its place in the packet. The first bit
// that a state extracts settles where the Emit starts.
static bool is_as_parsed(const Plan *plan, const Stretch *stretch, EmitBit bit, uint32_t place) {
    uint32_t count = 0;
    FOR_EACH (Writer, writer, plan->writers[bit.field->id]) {
        if (!writes_bit(writer, bit.bit))
            continue;
        Issue *issue = issue_in(stretch, writer.state);
        if (!issue || !writer.value || writer.value->op != OP_LOOKAHEAD)
            return false;
        const int32_t start =
            (int32_t)(writer.value->lo + writer.target->lo + writer.target->width - 1 - bit.bit - place);
        if (start % 8 || (issue->start != NO_START && issue->start != start / 8))
            return false;
        issue->start = start / 8;
        count++;
    }
    return count == stretch->issues.len;
}

static const BitUse *use_of(const Plan *plan, EmitBit bit) {
    static const BitUse NONE = {0};
    return bit.field ? &plan->uses[bit.field->id][bit.bit] : &NONE;
}

static uint32_t byte_worth(const Plan *plan, const Stretch *stretch, const EmitBit *bits, uint32_t byte) {
    uint32_t worth = WORTH_UNREAD;
    for (uint32_t place = 8 * byte; place < 8 * byte + 8; place++) {
        const EmitBit bit = bits[place];
        if (bit.part->op != OP_ANY &&
            (!bit.field || use_of(plan, bit)->is_pinned || !is_as_parsed(plan, stretch, bit, place)))
            return 0;
        worth = use_of(plan, bit)->is_read ? WORTH_READ : worth;
    }
    return worth;
}

static bool is_within_reach(const Plan *plan, const Stretch *stretch, uint32_t byte) {
    const uint32_t prefix = parser_prefix_bytes(plan->chip, plan->thread->gress);
    FOR_EACH (Issue, issue, stretch->issues) {
        const Route *route = &plan->routes[issue.state->id];
        const int64_t offset = (int64_t)issue.start + byte;
        if (offset < 0 || offset >= route->extent || route->least + offset < prefix ||
            route->most + offset >= prefix + plan->chip->clots->depth)
            return false;
    }
    return true;
}

// The CLOTs share the parser's last checksum unit, so a state sums only one, and the program must leave it.
static bool can_be_summed(const Plan *plan, const Stretch *stretch, Set summing) {
    const Header *header = stretch->emit->when->header;
    FOR_EACH (Issue, issue, stretch->issues)
        if (set_has(summing, issue.state->id))
            return false;
    return header && header->gates_sums && stretch->bytes.len <= plan->chip->clots->bytes &&
           plan->parser_checksums.len < plan->chip->parser->checksum_units;
}

static void note_sum(const Plan *plan, Stretch *stretch, const EmitBit *bits, EmitByte *byte, bool can_sum) {
    const BitUse *top = use_of(plan, bits[0]);
    bool is_whole = top->place % 8 == 0 && can_sum && (!stretch->sum || stretch->sum == top->sum);
    for (uint32_t i = 0; i < 8; i++) {
        const BitUse *use = use_of(plan, bits[i]);
        byte->is_summed |= use->sum != NULL;
        is_whole &= use->sum == top->sum && use->place == top->place + i && bits[i].field &&
                    bits[i].field->header == stretch->emit->when->header;
    }
    byte->place = top->place;
    if (byte->is_summed && !is_whole)
        byte->worth = 0;
    else if (byte->is_summed && byte->worth)
        stretch->sum = top->sum;
}

static bool is_touched(const Plan *plan, EmitBit bit) {
    FOR_EACH (Writer, writer, plan->writers[bit.field->id])
        if (!writer.state && writes_bit(writer, bit.bit))
            return true;
    return use_of(plan, bit)->is_read;
}

// A cut inside a field would spread to all that it is copied to or from.
static bool can_cut(const Plan *plan, EmitBit before, EmitBit after) {
    return !before.field || before.field != after.field || before.bit % WIDEST_CONTAINER_BITS == 0 ||
           !is_touched(plan, before) || !is_touched(plan, after);
}

// Bytes with no cut between them go out the same way.
static void spread_worthlessness(const Stretch *stretch) {
    EmitByte *bytes = stretch->bytes.at;
    for (uint32_t i = 1; i < stretch->bytes.len; i++)
        bytes[i].worth *= bytes[i].can_start || bytes[i - 1].worth;
    for (uint32_t i = stretch->bytes.len; i-- > 1;)
        bytes[i - 1].worth *= bytes[i].can_start || bytes[i].worth;
}

static void weigh_bytes(const Plan *plan, Stretch *stretch, Set summing) {
    uint32_t count;
    const EmitBit *bits = emit_bits(stretch->emit, &count);
    for (size_t i = 0; i < count; i++)
        PUSH(stretch->bytes, (EmitByte){.worth = byte_worth(plan, stretch, bits, (uint32_t)i),
                                        .can_start = !i || can_cut(plan, bits[8 * i - 1], bits[8 * i])});
    const bool can_sum = can_be_summed(plan, stretch, summing);
    for (size_t i = 0; i < count; i++) {
        stretch->bytes.at[i].worth *= is_within_reach(plan, stretch, (uint32_t)i);
        note_sum(plan, stretch, bits + 8 * i, &stretch->bytes.at[i], can_sum);
    }
    spread_worthlessness(stretch);
    for (uint32_t i = 0; stretch->sum && i < stretch->issues.len; i++)
        set_add(summing, stretch->issues.at[i].state->id);
}

Clot clot_tidied(Clot clot) {
    const EmitByte *bytes = clot.stretch->bytes.at;
    while (clot.first < clot.end && !(bytes[clot.first].worth && bytes[clot.first].can_start))
        clot.first++;
    while (clot.first < clot.end &&
           !(bytes[clot.end - 1].worth && (clot.end == clot.stretch->bytes.len || bytes[clot.end].can_start)))
        clot.end--;
    return clot;
}

uint32_t clot_worth(Clot clot) {
    uint32_t worth = 0;
    for (uint32_t i = clot.first; i < clot.end; i++)
        worth += clot.stretch->bytes.at[i].worth;
    return worth;
}

static void add_candidates(const Plan *plan, const Stretch *stretch, ClotList *candidates) {
    Clot rest = clot_tidied((Clot){stretch, 0, stretch->bytes.len});
    while (rest.first < rest.end) {
        const Clot next =
            clot_tidied((Clot){stretch, rest.first, MIN(rest.end, rest.first + plan->chip->clots->bytes)});
        if (next.first < next.end)
            PUSH(*candidates, next);
        rest = clot_tidied((Clot){stretch, MAX(next.end, rest.first + 1), rest.end});
    }
}

ClotList find_candidates(const Plan *plan) {
    ClotList candidates = {0};
    const Set summing = set_new(plan->pipe->states.len);
    FOR_EACH (Emit *, emit, plan->thread->deparser->emits) {
        Stretch *stretch = MAKE(Stretch, .emit = emit, .order = emit_index);
        if (!find_issues(plan, stretch))
            continue;
        weigh_bytes(plan, stretch, summing);
        add_candidates(plan, stretch, &candidates);
    }
    return candidates;
}
