// The program of a MinMaxAction.
#include "pipefit/expr.h"
#include "program.h"

static _Noreturn void refuse(const Effect *effect, const Expr *culprit, const char *problem) {
    diag_fatal(EXIT_PROGRAM, effect_position(effect, culprit), "in %s, %s", effect->unit->name, problem);
}

static StatefulSearch search_of(const Effect *effect, const Expr *call) {
    if (call->op != OP_CALL || (call->method != METHOD_MIN && call->method != METHOD_MAX) ||
        call->args.len < 2 || !expr_equal(call->args.at[0], effect->word))
        refuse(effect, call,
               "an output must be the least or the greatest lane of the whole word, or its index; compute "
               "the rest after the call");
    if (call->args.at[1]->op != OP_CONST)
        refuse(effect, call, "the mask must be a constant");
    const Bits mask = call->args.at[1]->value;
    return (StatefulSearch){call->method == METHOD_MAX, STATEFUL_WORD_BITS / mask.width,
                            (uint32_t)bits_low(mask)};
}

static StatefulOutput *output_of(const Effect *effect, StatefulProgram *program, Expr *value) {
    if (value->op == OP_CONST && bits_is_zero(value->value))
        return MAKE(StatefulOutput, .value = NEW(StatefulOperand));
    const Expr *call = without_zeros(value);
    const StatefulSearch search = search_of(effect, call), *known = program->search;
    if (known && (known->finds_greatest != search.finds_greatest || known->width != search.width ||
                  known->lanes != search.lanes))
        refuse(effect, call, "there are two searches, and a stateful ALU makes one");
    program->search = CLONE(StatefulSearch, &search);
    return MAKE(StatefulOutput, UINT16_MAX,
                MAKE(StatefulOperand, .source = call->index ? STATEFUL_WINNER : STATEFUL_EXTREME));
}

StatefulProgram *select_search(const Effect *effect) {
    StatefulProgram *program = NEW(StatefulProgram);
    if (!expr_equal(effect->halves[0], effect->word))
        refuse(effect, effect->halves[0], "the word cannot be written; use a RegisterAction for that");
    FOR_EACH (Expr *, value, effect->outputs)
        PUSH(program->outputs, output_of(effect, program, value));
    if (!program->search)
        program->outputs.len = 0;
    return program;
}
