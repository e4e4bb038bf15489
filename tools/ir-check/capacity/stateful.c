// Counts what each register's programs take of its stateful ALU.
#include "capacity.h"

#include "pipefit/stateful.h"

// Constants in this range lie in an instruction. Any other takes a place in the ALU's file of constants.
typedef struct {
    int32_t least, greatest;
} InlineRange;

static void add_constant(Distinct *constants, uint32_t value) {
    add_distinct(constants, &value, sizeof value);
}

static void add_operand(Distinct *constants, const StatefulOperand *operand, InlineRange range) {
    if (operand->source == STATEFUL_CONSTANT &&
        (operand->value < range.least || operand->value > range.greatest))
        add_constant(constants, (uint32_t)operand->value);
}

static void add_constants(const ChipStateful *chip, const StatefulProgram *program, Distinct *constants) {
    const InlineRange compared = {chip->least_comparator_constant, chip->greatest_comparator_constant};
    const InlineRange computed = {UPDATE_CONSTANT_LEAST, UPDATE_CONSTANT_GREATEST};
    FOR_EACH (const StatefulComparator *, comparator, program->comparators) {
        FOR_EACH (const StatefulOperand *, term, comparator->terms)
            add_operand(constants, term, compared);
        if (comparator->mask && comparator->relation != STATEFUL_MATCHES)
            add_constant(constants, (uint32_t)comparator->mask);
    }
    FOR_EACH (const StatefulUpdate *, update, program->updates) {
        add_operand(constants, update->a, computed);
        add_operand(constants, update->b, computed);
    }
}

static void check_register(Checker *checker, const Extern *memory) {
    const Subject user = {checker, memory->name, memory->pos};
    const StatefulProgramList programs = stateful_programs(checker->pipe, memory);
    Distinct constants = {0};
    FOR_EACH (const StatefulProgram *, program, programs) {
        if (!program)
            continue;
        NEED(&user, program->slot + 1, stateful, programs);
        NEED(&user, program->comparators.len, stateful, comparators);
        NEED(&user, program->outputs.len, stateful, outputs);
        add_constants(checker->chip->stateful, program, &constants);
    }
    NEED(&user, constants.count + memory->setup->parameters.len, stateful, constants);
}

void check_stateful_capacity(Checker *checker) {
    FOR_EACH (const Extern *, unit, checker->pipe->externs)
        if (unit->setup)
            check_register(checker, unit);
}
