// Selects the program of a MinMaxAction, which searches the lanes of a whole SRAM word for the least or the
// greatest. The action's effect must be one such search, perhaps with a step that is added to the winning
// lane.
#include "pipefit/expr.h"
#include "program.h"

enum { STEP_BITS = 8 };

static noreturn void refuse(const Effect *effect, const Expr *culprit, const char *problem) {
    diag_fatal(EXIT_PROGRAM, effect_position(effect, culprit), "in %s, %s", effect->unit->name, problem);
}

static bool is_search(const Effect *effect, const Expr *call) {
    return call->op == OP_CALL && (call->method == METHOD_MIN || call->method == METHOD_MAX) &&
           call->args.len >= 2 && expr_equal(call->args.at[0], effect->word);
}

static void note_search(const Effect *effect, const Expr *call, const Expr **search) {
    if (*search && ((*search)->method != call->method || (*search)->args.len != call->args.len ||
                    !expr_equal(expr_concat((*search)->args), expr_concat(call->args))))
        refuse(effect, call, "there are two searches, and a stateful ALU makes one");
    *search = call;
}

static StatefulOutput *output_of(const Effect *effect, Expr *value, const Expr **search) {
    if (expr_is_number(value, 0))
        return MAKE(StatefulOutput, .value = NEW(StatefulOperand));
    const Expr *call = without_zeros(value);
    if (!is_search(effect, call) || call->index == STATEFUL_FINDS_WORD)
        refuse(effect, call,
               "an output must be the least or the greatest lane of the whole word, or its index; compute "
               "the rest after the call");
    note_search(effect, call, search);
    const StatefulSource source = call->index == STATEFUL_FINDS_VALUE ? STATEFUL_EXTREME : STATEFUL_WINNER;
    return MAKE(StatefulOutput, .guard = UINT16_MAX, .value = MAKE(StatefulOperand, .source = source));
}

// Whether it adds or subtracts is part of the program. This gives the amount.
static Expr *step_of(const Effect *effect, const Expr *call, StatefulSearch *search) {
    Expr *step = call->args.at[2];
    search->has_step = true;
    search->subtracts = step->op == OP_CONST && bits_test(step->value, step->width - 1);
    if (search->subtracts)
        step = expr_unary(OP_NEG, step);
    if (step->op == OP_CONST)
        step = expr_concat2(expr_number(1, 0), step);
    const uint32_t length = significant_bits(step);
    if (length >= step->width || length > STEP_BITS)
        refuse(effect, call, "'postmod' must be a constant from -255 to 255, or a narrower unsigned field");
    if (search->subtracts && call->args.at[1]->op != OP_CONST)
        refuse(effect, call, "the assembler can subtract a 'postmod' only under a constant mask");
    return expr_resize(step, STEP_BITS, false);
}

// The lanes and the step lie at the start of the inputs, however long the entries make each of those.
static bool take_inputs(Selection *selection, const Expr *call, Expr *bits) {
    const uint32_t width = selection->alu->width;
    if (!is_external(bits))
        refuse(selection->selected->effect, call, "the mask and 'postmod' cannot depend on the word");
    if (bits->width > STATEFUL_INPUTS * width)
        refuse(selection->selected->effect, call,
               "with entries of 8 bits, a mask and a 'postmod' must both be constants");
    selection->setup.has_fixed_inputs = true;
    for (uint32_t number = 0; number * width < bits->width; number++) {
        Expr *part =
            without_zeros(expr_slice(bits, number * width, MIN(width, bits->width - number * width)));
        if (number < selection->inputs.len && !expr_equal(selection->inputs.at[number], part))
            return fail(selection, call, "another action has the input that this mask needs");
        if (number == selection->inputs.len)
            PUSH(selection->inputs, part);
        selection->care_mask[number] = low_mask(width);
        PUSH(selection->selected->inputs, part);
    }
    return true;
}

static bool add_search(Selection *selection, const Expr *call) {
    const Effect *effect = selection->selected->effect;
    Expr *mask = call->args.at[1];
    StatefulSearch *search = selection->selected->program->search = MAKE(
        StatefulSearch, .finds_greatest = call->method == METHOD_MAX, .width = SRAM_WORD_BITS / mask->width);
    if (!selection->alu->chip->stateful->has_min_max)
        refuse(effect, call, "there is a search, which the chip cannot make");
    if (selection->alu->halves[1] || search->width > selection->alu->width)
        refuse(effect, call,
               "each entry of the register must be one value, as wide as a lane and of at most 32 bits");
    Expr *bits = mask;
    if (call->args.len > 2)
        bits = expr_concat2(step_of(effect, call, search), mask);
    search->reads_inputs = bits->op != OP_CONST;
    if (search->reads_inputs)
        return take_inputs(selection, call, bits);
    search->lanes = (uint32_t)bits_low(mask->value);
    search->step = (uint32_t)(bits_low(bits->value) >> mask->width);
    return true;
}

bool select_search(Selection *selection, Selected *selected) {
    const Effect *effect = selected->effect;
    const Expr *search = NULL, *word = effect->halves[0];
    selection->selected = selected;
    if (is_search(effect, word))
        note_search(effect, word, &search);
    else if (!expr_equal(word, effect->word))
        refuse(effect, word,
               "only a 'postmod' can change the word, and under no condition; use a RegisterAction for that");
    FOR_EACH (Expr *, value, effect->outputs) {
        PUSH(selected->program->outputs, output_of(effect, value, &search));
        PUSH(selected->fixups, NULL);
    }
    return !search || add_search(selection, search);
}
