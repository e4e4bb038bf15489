// The invariants of externs, and of the calls to them.
#include "pipefit/stateful.h"
#include "verify.h"

#define METHOD(name) ((uint64_t)1 << METHOD_##name)

static const struct {
    ExternKind kind;
    uint64_t methods;
    uint32_t places;
    uint32_t least_arguments; // at `midend`; later, the extern may hold them
} CALLS[] = {
    {EXTERN_RANDOM, METHOD(DRAW), IN_MAU, 0},
    {EXTERN_COUNTER, METHOD(COUNT), IN_MAU, 0},
    {EXTERN_METER, METHOD(EXECUTE), IN_MAU, 0},
    {EXTERN_LPF, METHOD(EXECUTE), IN_MAU, 1},
    {EXTERN_WRED, METHOD(EXECUTE), IN_MAU, 1},
    {EXTERN_REGISTER, METHOD(CLEAR), IN_MAU, 1},
    {EXTERN_REGISTER_ACTION,
     METHOD(EXECUTE) | METHOD(EXECUTE_LOG) | METHOD(ENQUEUE) | METHOD(DEQUEUE) | METHOD(PUSH) | METHOD(POP) |
         METHOD(SWEEP),
     IN_MAU, 0},
    {EXTERN_REGISTER_ACTION, METHOD(PREDICATE) | METHOD(ADDRESS), IN_REGISTER_ACTION, 0},
    {EXTERN_REGISTER_ACTION, METHOD(MIN) | METHOD(MAX), IN_REGISTER_ACTION, 2},
    {EXTERN_REGISTER_PARAM, METHOD(READ), IN_REGISTER_ACTION, 0},
    {EXTERN_MATH_UNIT, METHOD(CALCULATE), IN_REGISTER_ACTION, 1},
    {EXTERN_CHECKSUM, METHOD(ADD) | METHOD(SUBTRACT) | METHOD(DEPOSIT) | METHOD(VERIFY) | METHOD(GET),
     IN_PARSER, 0},
    {EXTERN_CHECKSUM, METHOD(UPDATE), IN_DEPARSER, 0},
    {EXTERN_PARSER_COUNTER, METHOD(SET) | METHOD(PUSH) | METHOD(INCREMENT) | METHOD(DECREMENT), IN_PARSER, 1},
    {EXTERN_PARSER_COUNTER, METHOD(POP) | METHOD(IS_ZERO) | METHOD(IS_NEGATIVE), IN_PARSER, 0},
    {EXTERN_PARSER_PRIORITY, METHOD(SET), IN_PARSER, 1},
    {EXTERN_MIRROR, METHOD(EMIT), IN_DEPARSER, 0},
    {EXTERN_RESUBMIT, METHOD(EMIT), IN_DEPARSER, 0},
    {EXTERN_DIGEST, METHOD(EMIT), IN_DEPARSER, 0},
    {EXTERN_PKTGEN, METHOD(EMIT), IN_DEPARSER, 0},
};

bool is_well_formed_call(const Verifier *verifier, const Extern *unit, Method method, uint32_t arguments) {
    const bool may_be_held = may_have_reached(verifier, LEVEL_PIPE) && verifier->place & IN_MAU;
    for (size_t i = 0; i < COUNT_OF(CALLS); i++)
        if (CALLS[i].kind == unit->spec->kind && CALLS[i].methods >> method & 1)
            return CALLS[i].places & verifier->place &&
                   (may_be_held || arguments >= CALLS[i].least_arguments);
    return false;
}

bool is_well_formed_spec(const ExternSpec *spec) {
    const bool needs_width =
        spec->algorithm && (spec->algorithm->kind == HASH_XOR || spec->algorithm->kind == HASH_CRC);
    return (spec->kind == EXTERN_HASH) == (spec->algorithm != NULL) &&
           (!needs_width || spec->algorithm->width) &&
           (spec->type || (spec->kind != EXTERN_REGISTER && spec->kind != EXTERN_REGISTER_PARAM));
}

static bool is_well_formed_operand(const StatefulOperand *operand, const StatefulSetup *setup) {
    switch (operand->source) {
    case STATEFUL_PARAMETER: return operand->index < setup->parameters.len;
    case STATEFUL_MATH_OF_MEMORY:
    case STATEFUL_MATH_OF_INPUT: return setup->math && operand->index < STATEFUL_HALVES;
    default: return operand->index < STATEFUL_HALVES;
    }
}

static bool is_well_formed_update(const StatefulUpdate *update, const StatefulSetup *setup) {
    const uint64_t operators = OP(ADD) | OP(SUB) | OP(SAT_ADD) | OP(SAT_SUB) | OP(MIN) | OP(MAX) | OP(LOGIC);
    return operators >> update->op & 1 && !update->a->is_negated && !update->b->is_negated &&
           is_well_formed_operand(update->a, setup) && is_well_formed_operand(update->b, setup);
}

static bool is_well_formed_program(const StatefulProgram *program, const StatefulSetup *setup) {
    if (!program)
        return true;
    bool is_well_formed =
        program->comparators.len <= STATEFUL_MAX_COMPARATORS &&
        program->outputs.len <= STATEFUL_MAX_OUTPUTS &&
        (!program->search || program->search->width == 8 || program->search->width == 16) &&
        (!program->division || (is_well_formed_operand(program->division->dividend, setup) &&
                                is_well_formed_operand(program->division->divisor, setup)));
    FOR_EACH (const StatefulComparator *, comparator, program->comparators)
        FOR_EACH (const StatefulOperand *, term, comparator->terms)
            is_well_formed &= is_well_formed_operand(term, setup);
    FOR_EACH (const StatefulUpdate *, update, program->updates)
        is_well_formed &= is_well_formed_update(update, setup);
    FOR_EACH (const StatefulOutput *, output, program->outputs)
        is_well_formed &= is_well_formed_operand(output->value, setup) && !output->value->is_negated;
    return is_well_formed;
}

static bool is_well_formed_math(const StatefulMath *math) {
    enum { SANE_SCALE = 128 };
    return math->entries.len == MATH_ENTRIES && math->shift >= -1 && math->shift <= 1 &&
           math->scale >= -SANE_SCALE && math->scale <= SANE_SCALE;
}

static bool is_well_formed_setup(const StatefulSetup *setup) {
    FOR_EACH (const Extern *, parameter, setup->parameters)
        if (parameter->spec->kind != EXTERN_REGISTER_PARAM)
            return false;
    const uint32_t width = setup->width;
    return (width == 1 || width == 8 || width == 16 || width == 32 || width == 64) &&
           setup->parameters.len <= STATEFUL_MAX_PARAMETERS &&
           (!setup->math || is_well_formed_math(setup->math)) &&
           is_well_formed_program(setup->overflow, setup) && is_well_formed_program(setup->underflow, setup);
}

static bool holds_state(const Extern *unit) {
    return unit->spec->kind == EXTERN_REGISTER || unit->spec->kind == EXTERN_ACTION_SELECTOR;
}

static void verify_register_action(Verifier *verifier, const Extern *action) {
    const Extern *memory = stateful_memory(action);
    if (!require(verifier, memory && holds_state(memory), "there is no register"))
        return;
    require(verifier, action->gress == memory->gress || action->gress == GRESS_GHOST,
            "its register belongs to another thread");
    if (from_level(verifier, LEVEL_PIPE) || (verifier->is_between_levels && action->program))
        require(verifier,
                action->program && memory->setup && is_well_formed_program(action->program, memory->setup),
                "the program is absent or malformed");
    else if (!verifier->is_between_levels) // where one that is never called has neither
        require(verifier, action->memory.len && !action->program,
                "the entry is absent, or a program is there");
    verify_stmts(verifier, action->body);
    verify_stmts(verifier, action->overflow);
    verify_stmts(verifier, action->underflow);
}

void verify_extern(Verifier *verifier, const Extern *unit) {
    verifier_enter(verifier, unit->name, unit->gress, IN_REGISTER_ACTION);
    require(verifier, is_well_formed_spec(unit->spec), "the type or the algorithm is absent");
    require(verifier, !unit->api || unit->api->spec->kind == unit->spec->kind,
            "the API has it as another kind");
    require(verifier,
            !unit->setup || (may_have_reached(verifier, LEVEL_PIPE) && holds_state(unit) &&
                             is_well_formed_setup(unit->setup)),
            "the setup is malformed or out of place");
    require(verifier, unit->inputs.len <= (may_have_reached(verifier, LEVEL_PIPE) ? STATEFUL_INPUTS : 0),
            "there are too many inputs");
    FOR_EACH (const Expr *, input, unit->inputs)
        verify_expr_of(verifier, input, OP(FIELD) | OP(HASH), "an input");
    require(verifier,
            unit->spec->kind != EXTERN_ACTION_SELECTOR || extern_of_kind(unit->uses, EXTERN_ACTION_PROFILE),
            "the selector has no action profile");
    if (unit->spec->kind == EXTERN_REGISTER_ACTION)
        verify_register_action(verifier, unit);
    else
        require(verifier, !unit->body.len && !unit->overflow.len && !unit->underflow.len && !unit->program,
                "only a register action has code");
}
