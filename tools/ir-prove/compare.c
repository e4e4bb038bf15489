// The obligations of one thread: all that must be the same for the two programs to be.

#include "pipefit/hardware.h"
#include "pipefit/number.h"
#include "prove.h"

enum { MAX_DOUBTS = 4 };

bool has_doubts_enough(const Comparison *comparison) {
    return comparison->doubts.len >= MAX_DOUBTS;
}

static bool is_excluded(Comparison *comparison, Doubt doubt) {
    doubt.when = lit_and(doubt.when, world_premise(comparison->world));
    const Answer answer = logic_ask(doubt.when);
    doubt.is_possible = answer == ANSWER_POSSIBLE;
    if (answer != ANSWER_NEVER)
        PUSH(comparison->doubts, doubt);
    return answer == ANSWER_NEVER;
}

// Most obligations hold without the premise, whose gates are better kept from the solver.
bool require_never(Comparison *comparison, Doubt doubt) {
    return has_doubts_enough(comparison) || logic_never(doubt.when) || is_excluded(comparison, doubt);
}

// What is too hard as a whole goes bit by bit, and each bit then helps with the next.
bool require_agreement(Comparison *comparison, Doubt doubt, Vector source, Vector translation) {
    const uint32_t width = MAX(source.width, translation.width);
    const Lit guard = doubt.when;
    source = vector_slice(source, 0, width);
    translation = vector_slice(translation, 0, width);
    if (has_doubts_enough(comparison) || vector_agrees(guard, source, translation))
        return true;
    const Lit premise = world_premise(comparison->world);
    if (premise != LIT_TRUE && vector_agrees(lit_and(guard, premise), source, translation))
        return true;
    for (uint32_t bit = 0; bit < width; bit++) {
        doubt.when =
            lit_and(guard, vector_differs(vector_slice(source, bit, 1), vector_slice(translation, bit, 1)));
        if (!is_excluded(comparison, doubt)) {
            LAST(comparison->doubts).when = lit_and(guard, vector_differs(source, translation));
            return false;
        }
    }
    return true;
}

static Lit is_defined(const Comparison *comparison) {
    return lit_not(comparison->source->is_undefined);
}

static void require_equal(Comparison *comparison, const char *what, Pos pos, Lit guard, Lit a, Lit b) {
    require_never(comparison, (Doubt){what, pos, .when = lit_and(guard, lit_xor(a, b))});
}

// The uses of one name, by the source and by the translation.
typedef struct {
    LIST_OF(const Use *) uses[2];
} Namesakes;

typedef LIST_OF(Namesakes *) NamesakesList;

static NamesakesList by_name(const Comparison *comparison) {
    const Behaviour *const sides[] = {comparison->source, comparison->translation};
    NamesakesList all = {0};
    Map known = {0};
    for (uint32_t side = 0; side < COUNT_OF(sides); side++)
        for (const Use *use = sides[side]->uses.at; use < sides[side]->uses.at + sides[side]->uses.len;
             use++) {
            Namesakes *namesakes = map_get(&known, use->name);
            if (!namesakes) {
                map_put(&known, use->name, namesakes = NEW(Namesakes));
                PUSH(all, namesakes);
            }
            PUSH(namesakes->uses[side], use);
        }
    return all;
}

static void compare_pair(Comparison *comparison, const Use *a, const Use *b, Lit guard) {
    if (vector_is_same(a->value, b->value) || lit_decided(a->when, b->when) == LIT_FALSE)
        return;
    const Lit both = lit_and(lit_and(a->when, b->when), guard);
    require_agreement(comparison, (Doubt){a->name, a->pos, both, .table = a->table}, a->value, b->value);
}

// Returns when any of one side's uses takes place.
static Lit compare_own(Comparison *comparison, const Namesakes *namesakes, uint32_t side, Lit goes_on) {
    Lit any = LIT_FALSE;
    FOR_EACH (const Use *, use, namesakes->uses[side]) {
        const Lit again = lit_and(lit_and(use->when, lit_decided(use->when, any)), goes_on);
        if (use->is_effect)
            require_never(comparison, (Doubt){text_format("%s, twice for one packet", use->name), use->pos,
                                              .when = again});
        else if (!use->is_part && !logic_never(again))
            for (uint32_t i = 0; i < use_index; i++)
                compare_pair(comparison, namesakes->uses[side].at[i], use, goes_on);
        any = lit_or(any, use->when);
    }
    return lit_and(any, goes_on);
}

static void compare_uses(Comparison *comparison) {
    const Lit source_goes_on = lit_and(is_defined(comparison), lit_not(comparison->source->is_lost));
    const Lit translation_goes_on =
        lit_and(is_defined(comparison), lit_not(comparison->translation->is_lost));
    const NamesakesList all = by_name(comparison);
    FOR_EACH (const Namesakes *, namesakes, all) {
        const Use *first = namesakes->uses[!namesakes->uses[0].len].at[0];
        const Lit in_source = compare_own(comparison, namesakes, 0, source_goes_on);
        const Lit in_translation = compare_own(comparison, namesakes, 1, translation_goes_on);
        if (first->is_effect)
            require_equal(comparison, text_format("whether %s takes place", first->name), first->pos,
                          LIT_TRUE, in_source, in_translation);
        FOR_EACH (const Use *, own, namesakes->uses[0])
            FOR_EACH (const Use *, theirs, namesakes->uses[1])
                compare_pair(comparison, own, theirs, source_goes_on);
    }
}

static void compare_faults(Comparison *comparison, const Behaviour *behaviour) {
    FOR_EACH (Fault, fault, behaviour->faults)
        require_never(
            comparison,
            (Doubt){fault.what, fault.pos,
                    lit_and(fault.when, lit_or(is_defined(comparison),
                                               lit_and(fault.is_in_parser, comparison->source->is_cut))),
                    .shortfall = fault.shortfall});
}

static void compare_registers(Comparison *comparison) {
    FOR_EACH (Result, own, comparison->source->registers) {
        const Doubt doubt = {text_format("the new value of register %s", own.name), own.pos,
                             .when = is_defined(comparison)};
        require_agreement(comparison, doubt, own.value,
                          comparison->translation->registers.at[own_index].value);
    }
}

// When the field counts: it is for the mirror, for the packet generator, or for the packet itself.
static Lit signal_counts(const Comparison *comparison, const char *name, Lit is_sent) {
    if (text_ends_with(name, ".drop_ctl") || text_ends_with(name, MIRROR_SIDE))
        return LIT_FALSE;
    if (strstr(name, ".mirror_"))
        return behaviour_mirrors(comparison->source);
    if (strstr(name, ".pktgen") || text_ends_with(name, ".adv_flow_ctl"))
        return lit_not(comparison->source->is_lost);
    return is_sent;
}

static void compare_signals(Comparison *comparison, Lit is_sent) {
    ResultList signals = {0};
    APPEND(signals, comparison->source->signals);
    APPEND(signals, comparison->translation->signals);
    TextList done = {0};
    FOR_EACH (Result, signal, signals) {
        if (!text_add_unique(&done, signal.name))
            continue;
        const Result own = behaviour_signal(comparison->source, signal.name, signal.value.width);
        const Result theirs = behaviour_signal(comparison->translation, signal.name, signal.value.width);
        const Doubt doubt = {
            signal.name, signal.pos,
            .when = lit_and(is_defined(comparison), signal_counts(comparison, signal.name, is_sent))};
        require_agreement(comparison, doubt, vector_concat(vector_repeat(1, own.is_set), own.value),
                          vector_concat(vector_repeat(1, theirs.is_set), theirs.value));
    }
}

// Returns when the source does it.
static Lit compare_fate(Comparison *comparison, const char *what, Pos pos, Lit (*fate)(const Behaviour *)) {
    const Lit own = fate(comparison->source);
    require_equal(comparison, what, pos, is_defined(comparison), own, fate(comparison->translation));
    return lit_and(own, is_defined(comparison));
}

static Lit generates(const Behaviour *behaviour) {
    return lit_and(behaviour->generated.when, lit_not(behaviour->is_lost));
}

static void compare_copies(Comparison *comparison, Lit mirrors) {
    const Behaviour *source = comparison->source, *translation = comparison->translation;
    const Pos pos = source->mirror.pos;
    require_agreement(comparison, (Doubt){"the mirror's session", pos, .when = mirrors},
                      source->mirror.session, translation->mirror.session);
    require_equal(comparison, "which packet is mirrored", pos, mirrors, source->mirrors_output,
                  translation->mirrors_output);
    require_same_bytes(comparison, (Doubt){"the mirror's data", .when = mirrors}, source->mirror.data,
                       translation->mirror.data);
    const Lit resubmits = compare_fate(comparison, "whether the packet is resubmitted", source->resubmit.pos,
                                       behaviour_resubmits);
    require_same_bytes(comparison, (Doubt){"the resubmitted data", .when = resubmits}, source->resubmit.data,
                       translation->resubmit.data);
    const Lit triggers =
        compare_fate(comparison, "whether the packet generator starts", source->generated.pos, generates);
    require_same_bytes(comparison, (Doubt){"the packet generator's data", .when = triggers},
                       source->generated.data, translation->generated.data);
}

DoubtList compare_behaviours(World *world, const Behaviour *source, const Behaviour *translation) {
    Comparison comparison = {world, source, .translation = translation};
    compare_faults(&comparison, source);
    compare_faults(&comparison, translation);
    compare_uses(&comparison);
    compare_registers(&comparison);
    const Lit forwards =
        compare_fate(&comparison, "whether the packet is dropped", (Pos){0}, behaviour_forwards);
    const Lit copies = compare_fate(&comparison, "whether the packet is copied to the CPU", (Pos){0},
                                    behaviour_copies_to_cpu);
    const Lit mirrors =
        compare_fate(&comparison, "whether the packet is mirrored", source->mirror.pos, behaviour_mirrors);
    const Lit is_sent = lit_or(forwards, copies);
    compare_copies(&comparison, mirrors);
    compare_signals(&comparison, is_sent);
    const Lit is_seen = lit_or(is_sent, lit_and(mirrors, source->mirrors_output));
    require_same_bytes(&comparison, (Doubt){"the packet's bytes", .when = is_seen}, source->packet,
                       translation->packet);
    // Premises that no packet meets would prove anything.
    if (logic_never(world_premise(world)))
        PUSH(comparison.doubts, (Doubt){.what = "all, since no packet keeps the program's promises"});
    return comparison.doubts;
}
