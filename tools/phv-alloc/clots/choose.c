// Chooses CLOTs from the candidates, greedily. Two CLOTs of one packet must keep the chip's gap between them,
// so each pair that comes too near is trimmed where that loses least. If there are then too many for one
// packet, for the tags or for the deparser's dictionary, the least useful candidate is dropped and the
// trimming starts again.
#include "context.h"

// A byte left over beside a CLOT takes an 8-bit container, and those are the scarcest.
enum { COST_ODD_REMAINDER = 5, MAX_TRIM = 8 };

// A CLOT, by its index, that some state issues.
typedef struct {
    uint32_t clot;
    int32_t start; // of its Emit
} ClotSite;

typedef LIST_OF(ClotSite) ClotSiteList;

typedef struct {
    const ClotContext *context;
    ClotList clots;
    ClotSiteList *clots_in; // by state
} Chooser;

// In some packet, `state` issues the first CLOT and `next` the second.
typedef struct {
    Clot *first, *second;
    const State *state;
    Neighbour next;
    int32_t distance; // from the first's Emit to the second's
} Pair;

static bool is_empty(Clot clot) {
    return clot.first >= clot.end;
}

// Whether some action clears `flag` but not `other`. Actions never set the flags of candidates.
static bool is_cleared_without(const ClotContext *context, const Field *flag, const Field *other) {
    FOR_EACH (Writer, writer, context->writers[flag->id])
        if (!writer.state && !body_writes(*writer.body, other))
            return true;
    return false;
}

static bool leads_to(const ClotContext *context, const State *from, const State *to) {
    return from == to || set_has(context->positions[from->id].later, to->id);
}

static bool is_on_path(const ClotContext *context, const Pair *pair, const State *state) {
    FOR_EACH (Neighbour, near, context->positions[pair->state->id].neighbours)
        if (near.state == state &&
            near.distance + context->positions[state->id].advance <= pair->next.distance &&
            leads_to(context, state, pair->next.state))
            return true;
    return leads_to(context, state, pair->state) || leads_to(context, pair->next.state, state);
}

static bool may_come_between(const ClotContext *context, const Pair *pair, const Emit *emit) {
    FOR_EACH (Writer, writer, context->writers[emit->when->id])
        if (writer.state && is_on_path(context, pair, writer.state))
            return true;
    return is_set_by_tables(context, emit->when);
}

// Two may touch if the second never goes out but directly after the first.
static bool may_touch(const ClotContext *context, const Pair *pair) {
    const ParsedEmit *first = pair->first->parsed, *second = pair->second->parsed;
    if (first == second)
        return true;
    if (first->order > second->order || pair->first->end < first->bytes.len || pair->second->first ||
        is_cleared_without(context, first->emit->when, second->emit->when))
        return false;
    for (uint32_t i = first->order + 1; i < second->order; i++)
        if (may_come_between(context, pair, context->thread->deparser->emits.at[i]))
            return false;
    return true;
}

static int32_t gap_between(const Pair *pair, Clot first, Clot second) {
    return pair->distance + (int32_t)second.first - (int32_t)first.end;
}

static bool is_too_near(const ClotContext *context, const Pair *pair) {
    const int32_t gap = gap_between(pair, *pair->first, *pair->second),
                  min_gap = (int32_t)context->chip->clots->gap;
    const int32_t reverse_gap = (int32_t)pair->first->first - pair->distance - (int32_t)pair->second->end;
    // Within one state, the pair comes by the other way round too.
    const bool is_reversed = pair->state == pair->next.state && reverse_gap >= 0;
    return gap < min_gap && !is_reversed && (gap || !may_touch(context, pair));
}

static Clot trimmed(Clot clot, uint32_t head, uint32_t tail) {
    const uint32_t first = MIN(clot.first + head, clot.end);
    return clot_normalised((Clot){clot.parsed, first, clot.end - MIN(tail, clot.end - first)});
}

static int32_t net_benefit(Clot clot) {
    const uint32_t length = clot.parsed->bytes.len;
    const uint32_t odd_remainders = is_empty(clot) ? length % 2 : clot.first % 2 + (length - clot.end) % 2;
    return (int32_t)clot_benefit(clot) - (int32_t)(COST_ODD_REMAINDER * odd_remainders);
}

// A trim of MAX_TRIM stands for dropping the whole CLOT.
static uint32_t trim_length(Clot clot, uint32_t trim) {
    return trim == MAX_TRIM ? clot.end : trim;
}

// Trims the end of the first CLOT and the start of the second, so that they keep the gap at the least loss.
static void separate_pair(const ClotContext *context, const Pair *pair) {
    const Clot first = *pair->first, second = *pair->second;
    int32_t best = INT32_MIN;
    for (uint32_t tail = 0; tail <= MAX_TRIM; tail++)
        for (uint32_t head = 0; head <= MAX_TRIM; head++) {
            const Clot a = trimmed(first, 0, trim_length(first, tail));
            const Clot b = trimmed(second, trim_length(second, head), 0);
            const bool is_apart =
                is_empty(a) || is_empty(b) || gap_between(pair, a, b) >= (int32_t)context->chip->clots->gap;
            if (is_apart && net_benefit(a) + net_benefit(b) > best) {
                best = net_benefit(a) + net_benefit(b);
                *pair->first = a;
                *pair->second = b;
            }
        }
}

// Returns whether any has shrunk.
static bool separate_from_neighbours(const Chooser *chooser, Clot *clot, ExtractSite site) {
    bool has_shrunk = false;
    FOR_EACH (Neighbour, near, chooser->context->positions[site.state->id].neighbours)
        FOR_EACH (ClotSite, other, chooser->clots_in[near.state->id]) {
            const Pair pair = {clot, &chooser->clots.at[other.clot], site.state, near,
                               (int32_t)near.distance + other.start - site.start};
            if (pair.second == clot || is_empty(*clot) || is_empty(*pair.second) ||
                !is_too_near(chooser->context, &pair))
                continue;
            separate_pair(chooser->context, &pair);
            has_shrunk = true;
        }
    return has_shrunk;
}

static void keep_gaps(const Chooser *chooser) {
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (Clot *clot = chooser->clots.at; clot < chooser->clots.at + chooser->clots.len; clot++)
            FOR_EACH (ExtractSite, site, clot->parsed->sites)
                has_shrunk |= separate_from_neighbours(chooser, clot, site);
    }
}

// How many CLOTs a set has, and which of them has the least benefit.
typedef struct {
    uint32_t total;
    const Clot *least_useful;
} ClotCount;

static ClotCount count_with(ClotCount count, const Clot *clot) {
    if (is_empty(*clot))
        return count;
    if (!count.least_useful || clot_benefit(*clot) <= clot_benefit(*count.least_useful))
        count.least_useful = clot;
    count.total++;
    return count;
}

// The CLOTs on the parser's path that has the most. No state in a loop issues any, so the iteration ends.
static ClotCount busiest_path(const Chooser *chooser, const Parser *parser) {
    ClotCount *before = NEW_ARRAY(ClotCount, chooser->context->pipe->states.len), worst = {0};
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const State *, state, parser->states) {
            ClotCount count = before[state->id];
            FOR_EACH (ClotSite, site, chooser->clots_in[state->id])
                count = count_with(count, &chooser->clots.at[site.clot]);
            if (count.total > worst.total)
                worst = count;
            FOR_EACH (const Transition *, transition, state->transitions)
                if (transition->next && count.total > before[transition->next->id].total) {
                    before[transition->next->id] = count;
                    changed = true;
                }
        }
    }
    return worst;
}

// Estimates the entries that the deparser's dictionary needs. No container lies across two entries, so two
// bytes of each are taken to stay empty.
static uint32_t dictionary_size(const Chooser *chooser) {
    const Chip *chip = chooser->context->chip;
    const uint32_t filled = chip->deparser->entry_bytes - 2;
    EntryCount count = {0};
    FOR_EACH (const Emit *, emit, chooser->context->thread->deparser->emits) {
        uint32_t done = 0, width = 0;
        FOR_EACH (Clot, clot, chooser->clots)
            if (clot.parsed->emit == emit && !is_empty(clot)) {
                count.entries += div_up(clot.first - done, filled);
                count_clot_entries(chip, &count, clot.end - clot.first);
                done = clot.end;
            }
        FOR_EACH (const Expr *, part, emit->parts)
            width += part->width;
        count.entries += div_up(width / 8 - done, filled);
    }
    return count.entries;
}

// NULL if the chip can have them all.
static const Clot *clot_to_drop(const Chooser *chooser) {
    const Chip *chip = chooser->context->chip;
    FOR_EACH (const Parser *, parser, chooser->context->thread->parsers) {
        const ClotCount path = busiest_path(chooser, parser);
        if (path.total > chip->clots->per_packet)
            return path.least_useful;
    }
    ClotCount all = {0};
    for (uint32_t i = 0; i < chooser->clots.len; i++)
        all = count_with(all, &chooser->clots.at[i]);
    if (all.total > chip->clots->tags || dictionary_size(chooser) > chip->deparser->dictionary_entries)
        return all.least_useful;
    return NULL;
}

ClotList choose_clots(const ClotContext *context, ClotList candidates) {
    Chooser chooser = {context, .clots_in = NEW_ARRAY(ClotSiteList, context->pipe->states.len)};
    FOR_EACH (Clot, clot, candidates)
        FOR_EACH (ExtractSite, site, clot.parsed->sites)
            PUSH(chooser.clots_in[site.state->id], (ClotSite){clot_index, site.start});
    for (;;) {
        chooser.clots.len = 0;
        APPEND(chooser.clots, candidates);
        keep_gaps(&chooser);
        const Clot *dropped = clot_to_drop(&chooser);
        if (!dropped)
            break;
        candidates.at[dropped - chooser.clots.at].end = 0;
        candidates.at[dropped - chooser.clots.at].first = 0;
    }
    ClotList chosen = {0};
    FOR_EACH (Clot, clot, chooser.clots)
        if (!is_empty(clot))
            PUSH(chosen, clot);
    return chosen;
}
