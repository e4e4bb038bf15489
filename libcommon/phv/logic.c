// Selects a bitwise instruction, by trying each truth table in turn. One table must serve every bit of the
// container, the kept ones too. If the first source is data, its free bits are chosen so that it does: an OR
// with zeros keeps a field, for example.
#include "selection.h"

typedef struct {
    Selection *selection;
    Container first, second; // no first, if that is data
    uint32_t first_zeros, second_zeros;
    uint32_t truth;
    Data data;
} Logic;

static uint32_t term_value(const Logic *logic, const Term *term, uint32_t a, uint32_t b) {
    if (term->kind == TERM_CONSTANT)
        return term->value;
    return term->kind == TERM_CONTAINER && term->container == logic->second ? b : a;
}

// The bits of the run that come out wrong, for some second source, if the first source is `a`.
static uint32_t wrong_bits(const Logic *logic, const Run *run, uint32_t a) {
    uint32_t wrong = 0;
    const uint32_t seconds[] = {0, ~logic->second_zeros};
    for (uint32_t i = 0; i < COUNT_OF(seconds); i++) {
        const uint32_t b = seconds[i];
        wrong |= apply_truth(logic->truth, a, b) ^
                 apply_truth(run->truth, term_value(logic, &run->a, a, b), term_value(logic, &run->b, a, b));
    }
    return wrong;
}

// Whether the truth table gives the run's value in these bits. Adds to the data what that takes.
static bool serves(Logic *logic, const Run *run, uint32_t mask) {
    if (run->a.kind == TERM_UNPLACED || run->b.kind == TERM_UNPLACED)
        return true;
    const uint32_t with_zeros = wrong_bits(logic, run, 0) & mask;
    const uint32_t with_ones = wrong_bits(logic, run, ~logic->first_zeros) & mask;
    const Term *data = NULL;
    if (run->a.kind == TERM_DATA)
        data = &run->a;
    else if (run->b.kind == TERM_DATA)
        data = &run->b;
    if (logic->first)
        return !data && !with_zeros && !with_ones;
    if (data) {
        data_add_term(&logic->data, run, data);
        return !with_zeros && !with_ones;
    }
    data_add_constant(&logic->data, with_zeros | with_ones, with_zeros);
    return !(with_zeros & with_ones);
}

static Instruction *try_truth(Logic logic) {
    Selection *selection = logic.selection;
    const bool reads_target = selection->target == logic.first || selection->target == logic.second;
    const Run keep = {.truth = TRUTH_A,
                      .a = {TERM_CONTAINER, .container = selection->target},
                      .b = {.kind = TERM_CONSTANT}};
    const Run clear = {.a = {.kind = TERM_CONSTANT}, .b = {.kind = TERM_CONSTANT}};
    for (const Run *run = selection->runs; run < selection->runs + selection->run_count; run++)
        if (!serves(&logic, run, run_mask(run)))
            return NULL;
    if (!serves(&logic, &clear, selection->cleared) ||
        (selection->kept != selection->cleared &&
         (!reads_target || !serves(&logic, &keep, selection->kept & ~selection->cleared))))
        return NULL;
    Source *first =
        logic.first ? container_source(logic.first, 0) : data_as_source(selection, &logic.data, 0);
    if (!first)
        return NULL;
    return MAKE(Instruction, .opcode = OPCODE_LOGIC, .first = first,
                .second = container_source(logic.second, 0), .truth = logic.truth);
}

static bool add_source(Logic *logic, Container container, uint32_t zeros) {
    if (!logic->second || logic->second == container) {
        logic->second = container;
        logic->second_zeros |= zeros;
    } else if (!logic->first || logic->first == container) {
        logic->first = container;
        logic->first_zeros |= zeros;
    } else {
        return false;
    }
    return true;
}

// What is wrong with the sources, or NULL.
static const char *find_sources(Logic *logic) {
    const Selection *selection = logic->selection;
    if (selection->kept != selection->cleared)
        add_source(logic, selection->target, 0);
    for (const Run *run = selection->runs; run < selection->runs + selection->run_count; run++) {
        if (run->condition || (run->a.kind == TERM_DATA && run->b.kind == TERM_DATA))
            return "it needs two operands from action data";
        const Term *const terms[] = {&run->a, &run->b};
        for (uint32_t i = 0; i < COUNT_OF(terms); i++) {
            const Term *term = terms[i];
            if (term->kind != TERM_CONTAINER)
                continue;
            if (term->rotation)
                return "an operand of a bitwise operation is not aligned with its destination";
            if (!add_source(logic, term->container, term->zeros))
                return "it has more than two sources";
        }
    }
    if (!logic->second)
        add_source(logic, selection->target, 0);
    return NULL;
}

Instruction *select_logic(Selection *selection) {
    // Or and and-with-complement come first: they want zeros around their data, which cost least.
    static const uint8_t truths[] = {0xe, 0x2, 0x6, 0x8, 0x4, 0x1, 0x7, 0x9, 0xb, 0xd, 0x5, 0x3, 0xa, 0xc};
    Logic logic = {.selection = selection};
    const char *why = find_sources(&logic);
    if (why)
        return selection_fail(selection, why);
    selection->why = "no one bitwise operation gives all of its fields their values";
    Instruction *best = NULL;
    for (uint32_t i = 0; i < COUNT_OF(truths); i++) {
        logic.truth = truths[i];
        Instruction *found = try_truth(logic);
        if (found && found->first->kind != SOURCE_DATA)
            return found;
        if (!best)
            best = found;
    }
    return best;
}
