// Prints a stateful ALU: its setup, which all its programs share, and each program's comparators, updates and
// outputs.
#include <inttypes.h>

#include "pipefit/number.h"
#include "pipefit/stateful.h"
#include "text.h"

enum {
    HIDDEN_COMPARATORS_SHIFT = 28, // moves them out of the predicate's word
    TRUTH_TABLES = 16,
};

typedef struct {
    const Emitter *emitter;
    uint32_t depth;
    const AttachedMemory *memory;
} Printer;

// By truth table, whose bit 2a + b is the result.
static const struct {
    const char *name;
    bool reads_a, reads_b;
} logic_operations[TRUTH_TABLES] = {
    {"setz", false, false}, {"nor", true, true},   {"andca", true, true},  {"nota", true, false},
    {"andcb", true, true},  {"notb", false, true}, {"xor", true, true},    {"nand", true, true},
    {"and", true, true},    {"xnor", true, true},  {"alu_b", false, true}, {"orca", true, true},
    {"alu_a", true, false}, {"orcb", true, true},  {"or", true, true},     {"sethi", false, false},
};

const char *program_word(uint32_t slot) {
    return text_format("program_%u", slot);
}

static const char *half_name(uint32_t half) {
    return half ? "hi" : "lo";
}

static const char *operand_text(const Printer *printer, const StatefulOperand *operand) {
    const char *sign = operand->is_negated ? "-" : "";
    const char *input = half_name(operand->index ^ printer->memory->swaps_inputs);
    switch (operand->source) {
    case STATEFUL_MEMORY: return text_format("%s%s", sign, half_name(operand->index));
    case STATEFUL_INPUT: return text_format("%sphv_%s", sign, input);
    case STATEFUL_PARAMETER: return text_format("register_param(%u)", operand->index);
    case STATEFUL_MATH_OF_MEMORY: return text_format("math_table(%s)", half_name(operand->index));
    case STATEFUL_MATH_OF_INPUT: return text_format("math_table(phv_%s)", input);
    case STATEFUL_UPDATED: return text_format("alu_%s", half_name(operand->index));
    case STATEFUL_PREDICATE: return "predicate";
    case STATEFUL_EXTREME: return "minmax";
    case STATEFUL_WINNER: return "minmax_index";
    case STATEFUL_ADDRESS: return "address";
    case STATEFUL_QUOTIENT: return "div";
    case STATEFUL_REMAINDER: return "mod";
    default: return text_format("%d", operand->value);
    }
}

// As a sum of products, followed by a comma; or nothing if it always holds.
static const char *guard_text(const StatefulProgram *program, uint32_t guard) {
    const uint32_t outcomes = 1U << program->comparators.len;
    if ((guard & low_mask(outcomes)) == low_mask(outcomes))
        return "";
    TextList products = {0};
    FOR_EACH_BIT (outcome, guard & low_mask(outcomes)) {
        TextList factors = {0};
        for (uint32_t i = 0; i < program->comparators.len; i++) {
            const char *negation = outcome >> i & 1 ? "" : "!";
            PUSH(factors, text_format("%scmp%u", negation, i));
        }
        const char *product = text_join(factors, " & ");
        if (factors.len > 1)
            product = text_format("(%s)", product);
        PUSH(products, product);
    }
    const char *sum = text_join(products, " | ");
    if (products.len > 1)
        return text_format("(%s), ", sum);
    return text_format("%s, ", sum);
}

static void emit_comparator(const Printer *printer, const StatefulComparator *comparator, uint32_t number) {
    static const char *const relations[StatefulRelation_count][2] = {[STATEFUL_EQUAL] = {"equ", "neq"},
                                                                     [STATEFUL_LESS] = {"lss", "geq"},
                                                                     [STATEFUL_GREATER] = {"grt", "leq"}};
    static const char *const sums[StatefulSum_count] = {
        [STATEFUL_UNSIGNED] = ".u", [STATEFUL_SIGNED] = ".s", [STATEFUL_WRAPPED] = ".uus"};
    TextList operands = {0};
    PUSH(operands, text_format("cmp%u", number));
    const bool is_match = comparator->relation == STATEFUL_MATCHES;
    FOR_EACH (const StatefulOperand *, term, comparator->terms) {
        const char *text = operand_text(printer, term);
        if (comparator->mask && !is_match && term->source == STATEFUL_MEMORY)
            text = text_format("(%s & 0x%" PRIx64 ")", text, comparator->mask);
        PUSH(operands, text);
    }
    if (is_match) {
        emit_line(printer->emitter, printer->depth, "- tmatch %s, 0x%" PRIx64, text_join(operands, ", "),
                  comparator->mask);
        return;
    }
    const char *sum = comparator->relation == STATEFUL_EQUAL ? "" : sums[comparator->sum];
    emit_line(printer->emitter, printer->depth, "- %s%s %s",
              relations[comparator->relation][comparator->is_inverted], sum, text_join(operands, ", "));
}

static const char *arithmetic_name(const StatefulUpdate *update) {
    const char *sign = update->is_signed ? "s" : "u";
    const char *reversed = update->is_reversed ? "r" : "";
    switch (update->op) {
    case OP_ADD: return "add";
    case OP_SUB: return text_format("sub%s", reversed);
    case OP_SAT_ADD: return text_format("sadd%s", sign);
    case OP_SAT_SUB: return text_format("ssub%s%s", reversed, sign);
    case OP_MIN: return text_format("min%s", sign);
    default: return text_format("max%s", sign);
    }
}

static void emit_update(const Printer *printer, const StatefulProgram *program,
                        const StatefulUpdate *update) {
    const bool is_logic = update->op == OP_LOGIC;
    const uint32_t truth = update->truth % TRUTH_TABLES;
    TextList operands = {0};
    PUSH(operands, half_name(update->half));
    if (!is_logic || logic_operations[truth].reads_a)
        PUSH(operands, operand_text(printer, update->a));
    if (!is_logic || logic_operations[truth].reads_b)
        PUSH(operands, operand_text(printer, update->b));
    const char *mnemonic = is_logic ? logic_operations[truth].name : arithmetic_name(update);
    emit_line(printer->emitter, printer->depth, "- %s %s%s", mnemonic, guard_text(program, update->guard),
              text_join(operands, ", "));
}

static void emit_output(const Printer *printer, const StatefulProgram *program, uint32_t number) {
    const StatefulOutput *output = program->outputs.at[number];
    if (!output->guard)
        return;
    const char *word = number ? text_format("word%u, ", number) : "";
    const char *prefix = output->value->source == STATEFUL_MEMORY ? "mem_" : "";
    const char *suffix = output->second_half ? text_format(", lmatch(%u)", output->second_half) : "";
    emit_line(printer->emitter, printer->depth, "- output %s%s%s%s%s", guard_text(program, output->guard),
              word, prefix, operand_text(printer, output->value), suffix);
}

// The assembler wants a step from the inputs named as the second one, though it follows the lanes directly.
static void emit_search(const Printer *printer, const StatefulSearch *search) {
    const char *lanes = "phv_lo", *step = "phv_hi";
    if (!search->reads_inputs) {
        lanes = text_format("%u", search->lanes);
        step = text_format("%u", search->step);
    }
    const char *operands = lanes;
    const char *sign = search->subtracts ? "-" : "";
    if (search->has_step)
        operands = text_format("%s, %s%s", lanes, sign, step);
    const char *mnemonic = search->finds_greatest ? "max" : "min";
    emit_line(printer->emitter, printer->depth, "- %s%u mem, %s", mnemonic, search->width, operands);
}

// The forms that end in _at also keep the count of members that a selector's word has in its top byte.
static const char *bit_operation(StatefulBit bit, bool inverts, bool keeps_total) {
    static const char *const VERBS[StatefulBit_count] = {
        [STATEFUL_KEEP_BIT] = "read", [STATEFUL_SET_BIT] = "set", [STATEFUL_CLEAR_BIT] = "clr"};
    const char *suffix = keeps_total && bit != STATEFUL_KEEP_BIT ? "_at" : "";
    const char *complement = inverts ? "c" : "";
    return text_format("%s_bit%s%s", VERBS[bit], complement, suffix);
}

static void emit_program(const Printer *printer, const StatefulProgram *program) {
    const Extern *unit = printer->memory->unit;
    if (unit->setup->width == 1) {
        const bool keeps_total =
            unit->spec->kind == EXTERN_ACTION_SELECTOR && !stateful_selector_shape(unit).is_resilient;
        emit_line(printer->emitter, printer->depth, "- %s",
                  bit_operation(program->bit, program->inverts_bit, keeps_total));
    } else if (!program->updates.len && !program->outputs.len && !program->search) {
        emit_line(printer->emitter, printer->depth, "- alu_a lo, lo");
    }
    if (program->search)
        emit_search(printer, program->search);
    if (program->division)
        emit_line(printer->emitter, printer->depth, "- divmod %s, %s",
                  operand_text(printer, program->division->dividend),
                  operand_text(printer, program->division->divisor));
    FOR_EACH (const StatefulComparator *, comparator, program->comparators)
        emit_comparator(printer, comparator, comparator_index);
    FOR_EACH (const StatefulUpdate *, update, program->updates)
        emit_update(printer, program, update);
    for (uint32_t number = 0; number < program->outputs.len; number++)
        emit_output(printer, program, number);
}

// The driver writes an entry of one bit by running a program, so those that it needs fill the free slots.
static void emit_driver_programs(const Printer *printer, StatefulProgramList programs) {
    const Extern *unit = printer->memory->unit;
    const bool is_selector = unit->spec->kind == EXTERN_ACTION_SELECTOR;
    const bool is_fair = is_selector && !stateful_selector_shape(unit).is_resilient;
    for (uint32_t keeps_total = is_fair; keeps_total <= is_selector; keeps_total++)
        for (uint32_t clears = 0; clears < 2; clears++) {
            const StatefulBit bit = clears ? STATEFUL_CLEAR_BIT : STATEFUL_SET_BIT;
            bool is_present = false;
            FOR_EACH (const StatefulProgram *, program, programs)
                is_present |= program && program->bit == bit && keeps_total == is_fair;
            if (!is_present) {
                const char *operation = bit_operation(bit, false, keeps_total);
                emit_line(printer->emitter, printer->depth, "driver_%s:", operation);
                emit_line(printer->emitter, printer->depth, "- %s", operation);
            }
        }
}

// The driver sign-extends any parameter of whole bytes when it writes one, so the initial value is extended
// in the same way.
static void emit_parameters(const Emitter *emitter, uint32_t depth, const StatefulSetup *setup) {
    TextList rows = {0};
    FOR_EACH (const Extern *, parameter, setup->parameters) {
        const uint64_t value = setting_value(parameter->spec, "initial_value", 0);
        const Type *type = parameter->spec->type;
        const Bits bits =
            bits_resize(bits_of(type->width, value), 64, type->kind == TYPE_SIGNED || type->width % 8 == 0);
        PUSH(rows, text_format("%u: { %s: %" PRId64 " }", parameter_index,
                               asm_string(extern_public_name(parameter)), (int64_t)bits_low(bits)));
    }
    if (rows.len)
        emit_line(emitter, depth, "register_params: { %s }", text_join(rows, ", "));
}

// A word is cleared at once, so the value is repeated for each of its entries.
static Bits cleared_word(const StatefulSetup *setup) {
    Bits word = bits_of(setup->width, setup->cleared_lo);
    if (setup->is_pair)
        word = bits_concat(bits_of(setup->width, setup->cleared_hi), word);
    while (word.width < SRAM_WORD_BITS)
        word = bits_concat(word, word);
    return word;
}

static void emit_mode(const Emitter *emitter, uint32_t depth, const StatefulSetup *setup) {
    if (setup->overflow)
        emit_line(emitter, depth, "overflow: %s", program_word(setup->overflow->slot));
    if (setup->underflow)
        emit_line(emitter, depth, "underflow: %s", program_word(setup->underflow->slot));
    if (setup->cleared_lo || setup->cleared_hi)
        emit_line(emitter, depth, "clear_value: %s", bits_text(cleared_word(setup)));
    if (setup->busy)
        emit_line(emitter, depth, "busy_value: %u", setup->busy);
    // This takes the place of the bits that say which program runs.
    if (setup->gives_address)
        emit_line(emitter, depth, "stage_alu_id: 0");
}

static void emit_setup(const Emitter *emitter, uint32_t depth, const StatefulSetup *setup) {
    const char *upper_half = setup->is_pair ? text_format(", hi: %u", setup->width) : "";
    emit_line(emitter, depth, "format: { lo: %u%s }", setup->width, upper_half);
    if (setup->initial_lo || setup->initial_hi)
        emit_line(emitter, depth, "initial_value: { lo: %" PRIu64 ", hi: %" PRIu64 " }", setup->initial_lo,
                  setup->initial_hi);
    emit_parameters(emitter, depth, setup);
    emit_mode(emitter, depth, setup);
    if (setup->math) {
        emit_line(emitter, depth, "math_table: { invert: %s, shift: %d, scale: %d, data: %s }",
                  asm_bool(setup->math->inverts), setup->math->shift, setup->math->scale,
                  number_list(setup->math->entries));
    }
    const int predicate_shift = setup->shows_comparators ? 0 : HIDDEN_COMPARATORS_SHIFT;
    if (setup->width > 1)
        emit_line(emitter, depth, "pred_shift: %d", predicate_shift);
}

void emit_stateful_programs(const Emitter *emitter, uint32_t depth, const AttachedMemory *memory) {
    static const StatefulSetup members = {.width = 1};
    const StatefulSetup *setup = memory->unit->setup ? memory->unit->setup : &members;
    emit_setup(emitter, depth, setup);
    const StatefulProgramList programs = stateful_programs(emitter->pipe, memory->unit);
    emit_line(emitter, depth, "actions:");
    const Printer printer = {emitter, depth + 1, memory};
    FOR_EACH (const StatefulProgram *, program, programs)
        if (program) {
            emit_line(emitter, depth + 1, "%s:", program_word(program_index));
            emit_program(&printer, program);
        }
    if (setup->width == 1) {
        emit_driver_programs(&printer, programs);
    } else if (!programs.at[0]) {
        emit_line(emitter, depth + 1, "%s:", program_word(0));
        emit_program(&printer, &(StatefulProgram){0});
    }
}
