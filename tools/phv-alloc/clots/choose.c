// Makes the candidates keep their distance in every packet, and drops the least useful while there are too
// many.
#include "plan.h"

// A byte left over beside a CLOT takes an 8-bit container, and those are the scarcest.
enum { COST_ODD_REST = 5, MOST_TRIMMED = 8 };

typedef struct {
    uint32_t clot;
    int32_t start; // of its Emit
} Issued;

typedef LIST_OF(Issued) IssuedList;

typedef struct {
    const Plan *plan;
    ClotList clots;
    IssuedList *issued; // by state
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

// Actions only ever clear these flags.
static bool is_cleared_without(const Plan *plan, const Field *flag, const Field *other) {
    FOR_EACH (Writer, writer, plan->writers[flag->id])
        if (!writer.state && !body_writes(*writer.body, other))
            return true;
    return false;
}

static bool leads_to(const Plan *plan, const State *from, const State *to) {
    return from == to || set_has(plan->routes[from->id].later, to->id);
}

static bool is_on_path(const Plan *plan, const Pair *pair, const State *state) {
    FOR_EACH (Neighbour, near, plan->routes[pair->state->id].neighbours)
        if (near.state == state && near.distance + plan->routes[state->id].advance <= pair->next.distance &&
            leads_to(plan, state, pair->next.state))
            return true;
    return leads_to(plan, state, pair->state) || leads_to(plan, pair->next.state, state);
}

static bool may_come_between(const Plan *plan, const Pair *pair, const Emit *emit) {
    FOR_EACH (Writer, writer, plan->writers[emit->when->id])
        if (writer.state && is_on_path(plan, pair, writer.state))
            return true;
    return is_set_by_tables(plan, emit->when);
}

// Two may touch if the second never goes out but directly after the first.
static bool may_touch(const Plan *plan, const Pair *pair) {
    const Stretch *first = pair->first->stretch, *second = pair->second->stretch;
    if (first == second)
        return true;
    if (first->order > second->order || pair->first->end < first->bytes.len || pair->second->first ||
        is_cleared_without(plan, first->emit->when, second->emit->when))
        return false;
    for (uint32_t i = first->order + 1; i < second->order; i++)
        if (may_come_between(plan, pair, plan->thread->deparser->emits.at[i]))
            return false;
    return true;
}

static int32_t gap_between(const Pair *pair, Clot first, Clot second) {
    return pair->distance + (int32_t)second.first - (int32_t)first.end;
}

static bool is_too_near(const Plan *plan, const Pair *pair) {
    const int32_t gap = gap_between(pair, *pair->first, *pair->second),
                  least = (int32_t)plan->chip->clots->gap;
    const int32_t reverse_gap = (int32_t)pair->first->first - pair->distance - (int32_t)pair->second->end;
    // Within one state, the pair comes by the other way round too.
    const bool is_reversed = pair->state == pair->next.state && reverse_gap >= 0;
    return gap < least && !is_reversed && (gap || !may_touch(plan, pair));
}

static Clot trimmed(Clot clot, uint32_t head, uint32_t tail) {
    const uint32_t first = MIN(clot.first + head, clot.end);
    return clot_tidied((Clot){clot.stretch, first, clot.end - MIN(tail, clot.end - first)});
}

static int32_t merit(Clot clot) {
    const uint32_t length = clot.stretch->bytes.len;
    const uint32_t odd_rests = is_empty(clot) ? length % 2 : clot.first % 2 + (length - clot.end) % 2;
    return (int32_t)clot_worth(clot) - (int32_t)(COST_ODD_REST * odd_rests);
}

static void part_pair(const Plan *plan, const Pair *pair) {
    const Clot first = *pair->first, second = *pair->second;
    int32_t best = INT32_MIN;
    for (uint32_t tail = 0; tail <= MOST_TRIMMED; tail++)
        for (uint32_t head = 0; head <= MOST_TRIMMED; head++) {
            const Clot a = trimmed(first, 0, tail == MOST_TRIMMED ? first.end : tail);
            const Clot b = trimmed(second, head == MOST_TRIMMED ? second.end : head, 0);
            const bool is_apart =
                is_empty(a) || is_empty(b) || gap_between(pair, a, b) >= (int32_t)plan->chip->clots->gap;
            if (is_apart && merit(a) + merit(b) > best) {
                best = merit(a) + merit(b);
                *pair->first = a;
                *pair->second = b;
            }
        }
}

// Returns whether any has shrunk.
static bool part_from_neighbours(const Chooser *chooser, Clot *clot, Issue issue) {
    bool has_shrunk = false;
    FOR_EACH (Neighbour, near, chooser->plan->routes[issue.state->id].neighbours)
        FOR_EACH (Issued, other, chooser->issued[near.state->id]) {
            const Pair pair = {clot, &chooser->clots.at[other.clot], issue.state, near,
                               (int32_t)near.distance + other.start - issue.start};
            if (pair.second == clot || is_empty(*clot) || is_empty(*pair.second) ||
                !is_too_near(chooser->plan, &pair))
                continue;
            part_pair(chooser->plan, &pair);
            has_shrunk = true;
        }
    return has_shrunk;
}

static void keep_gaps(const Chooser *chooser) {
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (Clot *clot = chooser->clots.at; clot < chooser->clots.at + chooser->clots.len; clot++)
            FOR_EACH (Issue, issue, clot->stretch->issues)
                has_shrunk |= part_from_neighbours(chooser, clot, issue);
    }
}

// Of some CLOTs, how many there are and which is worth least.
typedef struct {
    uint32_t count;
    const Clot *weakest;
} Tally;

static Tally tally_with(Tally tally, const Clot *clot) {
    if (is_empty(*clot))
        return tally;
    return (Tally){tally.count + 1,
                   tally.weakest && clot_worth(*tally.weakest) < clot_worth(*clot) ? tally.weakest : clot};
}

// No state in a loop issues any, so this ends.
static Tally busiest_path(const Chooser *chooser, const Parser *parser) {
    Tally *before = NEW_ARRAY(Tally, chooser->plan->pipe->states.len), worst = {0};
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const State *, state, parser->states) {
            Tally tally = before[state->id];
            FOR_EACH (Issued, issued, chooser->issued[state->id])
                tally = tally_with(tally, &chooser->clots.at[issued.clot]);
            worst = tally.count > worst.count ? tally : worst;
            FOR_EACH (const Transition *, transition, state->transitions)
                if (transition->next && tally.count > before[transition->next->id].count) {
                    before[transition->next->id] = tally;
                    changed = true;
                }
        }
    }
    return worst;
}

// An estimate, since no container lies across two entries: two bytes of each are taken to stay empty.
static uint32_t dictionary_size(const Chooser *chooser) {
    const Chip *chip = chooser->plan->chip;
    const uint32_t filled = chip->deparser->entry_bytes - 2;
    EntryCount count = {0};
    FOR_EACH (const Emit *, emit, chooser->plan->thread->deparser->emits) {
        uint32_t done = 0, width = 0;
        FOR_EACH (Clot, clot, chooser->clots)
            if (clot.stretch->emit == emit && !is_empty(clot)) {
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
static const Clot *one_too_many(const Chooser *chooser) {
    const Chip *chip = chooser->plan->chip;
    FOR_EACH (const Parser *, parser, chooser->plan->thread->parsers) {
        const Tally path = busiest_path(chooser, parser);
        if (path.count > chip->clots->per_packet)
            return path.weakest;
    }
    Tally all = {0};
    for (uint32_t i = 0; i < chooser->clots.len; i++)
        all = tally_with(all, &chooser->clots.at[i]);
    return all.count > chip->clots->tags || dictionary_size(chooser) > chip->deparser->dictionary_entries
               ? all.weakest
               : NULL;
}

ClotList choose_clots(const Plan *plan, ClotList candidates) {
    Chooser chooser = {plan, .issued = NEW_ARRAY(IssuedList, plan->pipe->states.len)};
    FOR_EACH (Clot, clot, candidates)
        FOR_EACH (Issue, issue, clot.stretch->issues)
            PUSH(chooser.issued[issue.state->id], (Issued){clot_index, issue.start});
    for (;;) {
        chooser.clots.len = 0;
        APPEND(chooser.clots, candidates);
        keep_gaps(&chooser);
        const Clot *dropped = one_too_many(&chooser);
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
