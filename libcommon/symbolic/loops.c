// Loops in parsers, by induction.
//
// When the parsers come back to where they have stood, all that the round has changed is replaced by
// unknowns. Bits that were equal, in either parser, share one; that is the invariant. If the next round ends
// with the same bits equal and no others changed, it stands for all later rounds too, and those packets need
// not be followed. If not, more bits become unknowns, and the invariant grows weaker until it holds.
#include "parser.h"
#include "world.h"

// The parsers' state when they stood at one pair of points.
typedef struct Visit {
    const Leg *leg; // that starts there
    uint32_t round; // how many visits have come before
    // From the second on: the values of the storages that parsers have written, and then of the window.
    VectorList values, window;
    Map unknowns; // the literals among them that stand for any value
} Visit;

typedef LIST_OF(Visit *) VisitList;

static VisitList *visits_of(Loops *loops, const Walker *walker) {
    void **visits = map_slot(&loops->visits, walker->positions, sizeof walker->positions);
    return *visits ? *visits : (*visits = NEW(VisitList));
}

static bool is_unknown(const Visit *visit, Lit bit) {
    return map_find(&visit->unknowns, &bit, sizeof bit);
}

// With constants for the bits that a choice has just tested, so that it stays made.
static Vector decided(const Walker *walker, Vector value) {
    Lit *bits = NEW_ARRAY(Lit, value.width);
    for (uint32_t i = 0; i < value.width; i++)
        bits[i] = lit_decided(walker->leg->path->guard, value.bits[i]);
    return (Vector){value.width, bits, value.undefined};
}

static Vector value_at(const Walker *walker, WrittenStorage written) {
    walk_enter(written.run, (Walker *)walker);
    return decided(walker, storage_read(written.run, written.storage, 0, written.storage->value.width));
}

static Vector earlier_value(const Visit *visit, uint32_t number, const Storage *storage) {
    return number < visit->values.len ? visit->values.at[number] : storage->initial;
}

static Vector byte_of(VectorList window, uint32_t offset) {
    return offset < window.len ? window.at[offset] : (Vector){0};
}

// Checks the state at the end of a round against that at its start.
typedef struct {
    const Visit *visit;
    Map first_values; // by unknown, one more than the new literal of the first bit that had it
    LitList breaches;
} Induction;

static void check_bits(Induction *induction, Vector before, Vector after) {
    for (uint32_t i = 0; i < before.width; i++) {
        Lit wanted = before.bits[i];
        if (is_unknown(induction->visit, wanted)) {
            void **first = map_slot(&induction->first_values, &wanted, sizeof wanted);
            if (!*first)
                *first = arena_copy(&after.bits[i], sizeof(Lit));
            wanted = *(Lit *)*first;
        }
        PUSH(induction->breaches, lit_xor(wanted, after.bits[i]));
        // What the source leaves undefined at the end must have been so at the start, or be chosen freely.
        PUSH(induction->breaches,
             lit_and(vector_undefined_at(before, i), lit_not(vector_undefined_at(after, i))));
    }
}

// Whether a checksum has taken data since the visit, other than a residual that takes all.
static bool has_summed_since(const Loops *loops, const Visit *visit, const Leg *leg) {
    FOR_EACH (const Leg *, summing, loops->summing_legs)
        if (leg_may_follow(summing, visit->leg) && leg_may_follow(leg, summing))
            return true;
    return false;
}

// Whether the residuals that run have all come to one byte.
static bool are_residuals_level(const Walker *walker) {
    uint32_t from = 0;
    for (uint32_t side = 0; side < MAX_SIDES; side++)
        for (uint32_t i = 0; i < MAX_RESIDUALS; i++) {
            const uint32_t own = walker->positions[side].residual_from[i];
            if (own && from && own != from)
                return false;
            from = own ? own : from;
        }
    return true;
}

static bool is_covered_by(Loops *loops, const Visit *visit, const Walker *walker) {
    const Lit guard = lit_and(walker->leg->path->guard, visit->leg->path->guard);
    if (has_summed_since(loops, visit, walker->leg) || !are_residuals_level(walker))
        return false;
    Induction induction = {.visit = visit};
    FOR_EACH (WrittenStorage, written, loops->storages)
        check_bits(&induction, earlier_value(visit, written_index, written.storage),
                   value_at(walker, written));
    for (uint32_t offset = 0; offset < MAX(visit->window.len, walker->window.len); offset++) {
        const Vector before = byte_of(visit->window, offset), after = byte_of(walker->window, offset);
        if (before.width != after.width)
            return false;
        check_bits(&induction, before, after);
    }
    return logic_never(lit_and(guard, lit_any(induction.breaches)));
}

static const Visit *last_visit(Loops *loops, const Walker *walker) {
    const VisitList visits = *visits_of(loops, walker);
    for (uint32_t i = visits.len; i--;)
        if (leg_may_follow(walker->leg, visits.at[i]->leg))
            return visits.at[i];
    return NULL;
}

Lit loop_covers(Loops *loops, World *world, const Walker *walker) {
    const VisitList visits = *visits_of(loops, walker);
    const Lit guard = walker->leg->path->guard;
    Lit is_covered = LIT_FALSE;
    for (uint32_t i = visits.len; i-- && is_covered != LIT_TRUE;) {
        const Visit *visit = visits.at[i];
        if (!leg_may_follow(walker->leg, visit->leg))
            continue;
        const bool covers = world_makes_tests(world)
                                ? visit->round >= world->route.loop_rounds
                                : visit->round > 1 && is_covered_by(loops, visit, walker);
        if (covers)
            is_covered = lit_or(is_covered, lit_decided(guard, visit->leg->path->guard));
    }
    return is_covered;
}

typedef struct {
    const Visit *last;
    Visit *visit;
    Map classes; // by a bit's literals at the last visit and now, its unknown
} Widening;

// A bit that has once become an unknown stays one.
static Vector widened(Widening *widening, Vector before, Vector now) {
    Lit *bits = arena_copy(now.bits, now.width * sizeof *bits);
    Lit *undefined = now.undefined ? arena_copy(now.undefined, now.width * sizeof *bits) : NULL;
    for (uint32_t i = 0; i < now.width; i++) {
        const Lit pair[] = {i < before.width ? before.bits[i] : UINT32_MAX, bits[i]};
        if (undefined && i < before.width && undefined[i] != vector_undefined_at(before, i))
            undefined[i] = LIT_FALSE;
        if (pair[0] == pair[1] && !is_unknown(widening->last, pair[0]))
            continue;
        void **unknown = map_slot(&widening->classes, pair, sizeof pair);
        if (!*unknown) {
            *unknown = arena_copy((Lit[]){lit_input()}, sizeof(Lit));
            *map_slot(&widening->visit->unknowns, *unknown, sizeof(Lit)) = *unknown;
        }
        bits[i] = *(Lit *)*unknown;
    }
    return (Vector){now.width, bits, undefined};
}

// The rounds that are skipped have consumed whole words, whose sum is one more unknown.
static void widen_residuals(Run **runs, uint32_t count, Walker *walker) {
    const Vector sum = vector_inputs(CHECKSUM_BITS);
    for (uint32_t side = 0; side < count && are_residuals_level(walker); side++) {
        const Position *position = &walker->positions[side];
        walk_enter(runs[side], walker);
        FOR_EACH (Residual *, residual, runs[side]->parser->residuals)
            if (position->residual_from[residual_index])
                feed_residual(runs[side], residual, sum, position->odd_residuals >> residual_index & 1);
    }
}

void loop_visit(Loops *loops, Run **runs, uint32_t count, Walker *walker) {
    const Visit *last = last_visit(loops, walker);
    Visit *visit = MAKE(Visit, walker->leg, .round = last ? last->round + 1 : 0);
    VisitList *visits = visits_of(loops, walker);
    PUSH(*visits, visit);
    if (!last || world_makes_tests(runs[0]->world))
        return;
    Widening widening = {last, visit, .classes = {0}};
    FOR_EACH (WrittenStorage, written, loops->storages) {
        Vector value = value_at(walker, written);
        const Vector wider =
            last->round ? widened(&widening, earlier_value(last, written_index, written.storage), value)
                        : value;
        if (!vector_is_same(wider, value) || (last->round && value.undefined))
            storage_write(written.run, written.storage, 0, wider);
        PUSH(visit->values, wider);
    }
    FOR_EACH (Vector, byte, walker->window)
        PUSH(visit->window, last->round
                                ? widened(&widening, byte_of(last->window, byte_index), decided(walker, byte))
                                : decided(walker, byte));
    walker->window = (VectorList){0};
    APPEND(walker->window, visit->window);
    if (last->round) {
        widen_residuals(runs, count, walker);
        walker->greatest_depth = UINT32_MAX / 2;
    }
}
