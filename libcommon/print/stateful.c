// The programs of stateful ALUs, as text.
#include <inttypes.h>

#include "pipefit/expr.h"
#include "pipefit/number.h"
#include "pipefit/print.h"
#include "pipefit/stateful.h"

static const char *operand_text(const StatefulOperand *operand) {
    const char *half = operand->index ? "hi" : "lo";
    switch (operand->source) {
    case STATEFUL_MEMORY: return half;
    case STATEFUL_UPDATED: return text_format("new %s", half);
    case STATEFUL_CONSTANT: return text_format("%d", operand->value);
    case STATEFUL_MATH_OF_MEMORY: return text_format("math(%s)", half);
    case STATEFUL_MATH_OF_INPUT: return text_format("math(input%u)", operand->index);
    case STATEFUL_INPUT:
    case STATEFUL_PARAMETER: return text_format("%s%u", StatefulSource_name(operand->source), operand->index);
    default: return StatefulSource_name(operand->source);
    }
}

// Lists the comparators' outcomes under which a guard holds. An outcome has one digit for each comparator, in
// their order.
static const char *guard_text(const StatefulProgram *program, uint32_t guard) {
    const uint32_t tests = MIN(program->comparators.len, STATEFUL_MAX_COMPARATORS);
    TextList outcomes = {0};
    FOR_EACH_BIT (outcome, guard & low_mask(1U << tests)) {
        TextList digits = {0};
        for (uint32_t test = 0; test < tests; test++)
            PUSH(digits, outcome >> test & 1 ? "1" : "0");
        PUSH(outcomes, text_join(digits, ""));
    }
    return outcomes.len == 1U << tests ? "" : text_format(" if tests in {%s}", text_join(outcomes, ", "));
}

static const char *comparator_text(const StatefulComparator *comparator) {
    TextList terms = {0};
    FOR_EACH (const StatefulOperand *, term, comparator->terms) {
        const char *sign = term->is_negated ? "-" : "";
        PUSH(terms, text_format("%s%s", sign, operand_text(term)));
    }
    const char *mask = comparator->mask ? text_format(" under 0x%" PRIx64, comparator->mask) : "";
    if (comparator->relation == STATEFUL_MATCHES)
        return text_format("%s%s", text_join(terms, " == "), mask);
    const char *relation = ">";
    if (comparator->relation == STATEFUL_EQUAL)
        relation = "==";
    else if (comparator->relation == STATEFUL_LESS)
        relation = "<";
    const char *negation = comparator->is_inverted ? "not " : "";
    return text_format("%s%s(%s) %s 0%s", negation, StatefulSum_name(comparator->sum),
                       text_join(terms, " + "), relation, mask);
}

static const char *update_text(const StatefulUpdate *update) {
    const StatefulOperand *first = update->is_reversed ? update->b : update->a;
    const StatefulOperand *second = update->is_reversed ? update->a : update->b;
    const char *a = operand_text(first), *b = operand_text(second);
    const char *sign = update->is_signed ? "signed " : "";
    if (update->op != OP_LOGIC)
        return text_format("%s%s(%s, %s)", sign, Op_name(update->op), a, b);
    if (update->truth == TRUTH_A)
        return a;
    if (update->truth == TRUTH_B)
        return b;
    return text_format("logic 0x%x(%s, %s)", update->truth, a, b);
}

static void print_search(FILE *out, const StatefulSearch *search) {
    const char *step = search->reads_inputs ? "inputs" : text_format("%u", search->step);
    const char *lanes = search->reads_inputs ? "from inputs" : text_format("0x%x", search->lanes);
    const char sign = search->subtracts ? '-' : '+';
    const char *then = search->has_step ? text_format(", then %c %s", sign, step) : "";
    const char *name = search->finds_greatest ? "max" : "min";
    dump_line(out, 2, "%s%u of lanes %s%s;", name, search->width, lanes, then);
}

static void print_program(FILE *out, const StatefulSetup *setup, const StatefulProgram *program) {
    dump_line(out, 1, "program %u {", program->slot);
    const char *inversion = program->inverts_bit ? ", and invert the output" : "";
    if (setup->width == 1)
        dump_line(out, 2, "%s the bit%s;", StatefulBit_name(program->bit), inversion);
    if (program->search)
        print_search(out, program->search);
    if (program->division)
        dump_line(out, 2, "divide %s by %s;", operand_text(program->division->dividend),
                  operand_text(program->division->divisor));
    FOR_EACH (const StatefulComparator *, comparator, program->comparators)
        dump_line(out, 2, "test %s;", comparator_text(comparator));
    FOR_EACH (const StatefulUpdate *, update, program->updates) {
        const char *half = update->half ? "hi" : "lo";
        dump_line(out, 2, "%s = %s%s;", half, update_text(update), guard_text(program, update->guard));
    }
    FOR_EACH (const StatefulOutput *, output, program->outputs) {
        if (!output->guard)
            continue;
        const char *second_half = "";
        if (output->second_half)
            second_half = text_format(", of hi%s", guard_text(program, output->second_half));
        dump_line(out, 2, "output%u = %s%s%s;", output_index, operand_text(output->value),
                  guard_text(program, output->guard), second_half);
    }
    dump_line(out, 1, "}");
}

void dump_stateful_alu(FILE *out, const Pipe *pipe, const Extern *memory) {
    const StatefulSetup *setup = memory->setup;
    const char *pair = setup->is_pair ? "2 x " : "";
    dump_line(out, 1, "%s, %s%u bits;", StatefulMode_name(setup->mode), pair, setup->width);
    FOR_EACH (const Expr *, input, memory->inputs)
        dump_line(out, 1, "input%u = %s;", input_index, expr_text(input, NULL));
    FOR_EACH (const Extern *, parameter, setup->parameters)
        dump_line(out, 1, "parameter%u = %s;", parameter_index, parameter->name);
    if (setup->mode == STATEFUL_CLEARED)
        dump_line(out, 1, "clear to lo 0x%" PRIx64 ", hi 0x%" PRIx64 ", and meanwhile give 0x%x;",
                  setup->cleared_lo, setup->cleared_hi, setup->busy);
    if (setup->overflow)
        dump_line(out, 1, "when full, run program %u;", setup->overflow->slot);
    if (setup->underflow)
        dump_line(out, 1, "when empty, run program %u;", setup->underflow->slot);
    const StatefulProgramList programs = stateful_programs(pipe, memory);
    FOR_EACH (const StatefulProgram *, program, programs)
        if (program)
            print_program(out, setup, program);
}
