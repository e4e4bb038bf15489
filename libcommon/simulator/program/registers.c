// Runs a register action on one entry of its register, and gives its outputs. At `midend` it runs the
// action's statements, and after that the stateful ALU's program. A register that serves as a log, a queue or
// a stack is a ring buffer, whose head and count choose the entry.
#include "../guide.h"
#include "pipefit/stateful.h"
#include "program.h"

static uint64_t parameter_value(Pass *pass, const Extern *parameter) {
    const Bits value = device_extern(pass->device, parameter)->value;
    return value.width ? bits_low(value) : setting_value(parameter->spec, "initial_value", 0);
}

// The driver sign-extends a parameter whose width is whole bytes, even if its type is unsigned.
static uint64_t as_driver_writes(const Extern *parameter, uint64_t value) {
    const Type *type = parameter->spec->type;
    if (!type || type->width % 8)
        return value;
    return bits_low(bits_resize(bits_of(type->width, value), STATEFUL_WIDE_BITS, true));
}

static StatefulState state_of(Pass *pass, const Extern *memory) {
    const StatefulSetup *setup = memory->setup;
    if (!setup || memory->inputs.len > STATEFUL_INPUTS || setup->parameters.len > STATEFUL_MAX_PARAMETERS)
        diag_usage("the IR is not valid: the stateful ALU of %s is not set up", memory->name);
    StatefulState state = {.address = pass->address};
    FOR_EACH (const Expr *, input, memory->inputs)
        state.inputs[input_index] = bits_low(evaluate(pass, input));
    FOR_EACH (const Extern *, parameter, setup->parameters)
        state.parameters[parameter_index] = as_driver_writes(parameter, parameter_value(pass, parameter));
    return state;
}

// From the ALU's two halves to a Cell, which holds the entry's members, or its one value, as the program sees
// them.
static Cell cell_of_halves(const Extern *memory, uint64_t lo, uint64_t hi) {
    if (stateful_swaps_words(memory->spec))
        return (Cell){.halves = {lo << STATEFUL_ALU_BITS | hi}};
    return (Cell){.halves = {lo, hi}};
}

static BitsList run_program(Pass *pass, const StatefulProgram *program, const Extern *memory, Cell *cell) {
    StatefulState state = state_of(pass, memory);
    const uint64_t mask = low_mask(memory->setup->width);
    if (stateful_swaps_words(memory->spec)) {
        state.memory[0] = cell->halves[0] >> STATEFUL_ALU_BITS & mask;
        state.memory[1] = cell->halves[0] & mask;
    } else {
        state.memory[0] = cell->halves[0] & mask;
        state.memory[1] = cell->halves[1] & mask;
    }
    stateful_run(memory->setup, program, &state);
    *cell = cell_of_halves(memory, state.memory[0], state.memory[1]);
    BitsList results = {0};
    for (uint32_t i = 0; i < STATEFUL_MAX_OUTPUTS; i++)
        PUSH(results, bits_of(STATEFUL_WIDE_BITS, state.outputs[i]));
    return results;
}

static Bits bits_of_cell(Cell cell) {
    return bits_concat(bits_of(STATEFUL_WIDE_BITS, cell.halves[1]),
                       bits_of(STATEFUL_WIDE_BITS, cell.halves[0]));
}

static Cell cell_of_bits(Bits word) {
    return (Cell){.halves = {bits_word(word, 0), bits_word(word, 1)}};
}

// A value wider than a half lies in both.
static void load_entry(Phv *phv, FieldList fields, const Cell *cell) {
    const Bits both = bits_of_cell(*cell);
    FOR_EACH (const Field *, field, fields)
        phv_write(phv, field, 0, bits_slice(both, field_index * STATEFUL_WIDE_BITS, field->width));
}

static void store_entry(const Phv *phv, FieldList fields, Cell *cell) {
    for (uint32_t half = 0; half < STATEFUL_HALVES && fields.len; half++) {
        if (half < fields.len)
            cell->halves[half] = bits_low(phv_field(phv, fields.at[half]));
        else
            cell->halves[half] = bits_word(phv_field(phv, fields.at[0]), half);
    }
}

static BitsList run_method(Pass *pass, const Extern *action, StmtList body, Cell *cell) {
    load_entry(pass->phv, action->memory, cell);
    FOR_EACH (const Field *, output, action->outputs)
        phv_set_number(pass->phv, output, 0);
    run_stmts(pass, body);
    store_entry(pass->phv, action->memory, cell);
    BitsList results = {0};
    FOR_EACH (const Field *, output, action->outputs)
        PUSH(results, phv_field(pass->phv, output));
    return results;
}

static uint64_t search_output(const StatefulOutput *output, const StatefulFind *found, uint64_t address) {
    if (!output->guard)
        return 0;
    if (output->value->source == STATEFUL_WINNER)
        return found->lane;
    if (output->value->source == STATEFUL_ADDRESS)
        return address;
    return found->value;
}

static BitsList run_search(Pass *pass, const Extern *action, Cell *word) {
    const Extern *memory = stateful_memory(action);
    const StatefulProgram *program = action->program;
    const StatefulState state = state_of(pass, memory);
    const StatefulFind found =
        stateful_search(program->search, bits_of_cell(*word),
                        state.inputs[0] | state.inputs[1] << memory->setup->width % STATEFUL_WIDE_BITS);
    *word = cell_of_bits(found.word);
    BitsList results = {0};
    FOR_EACH (const StatefulOutput *, output, program->outputs)
        PUSH(results, bits_of(STATEFUL_WIDE_BITS, search_output(output, &found, state.address)));
    while (results.len < STATEFUL_MAX_OUTPUTS)
        PUSH(results, bits_of(STATEFUL_WIDE_BITS, 0));
    return results;
}

// Runs an action that sees the whole SRAM word around its entry. The entry of lowest index is in the word's
// lowest bits.
static BitsList run_on_word(Pass *pass, const Extern *action, Memory *memory, uint64_t index) {
    const uint32_t width = stateful_entry_bits(memory->spec), count = SRAM_WORD_BITS / width;
    const uint64_t first = index / count * count;
    Bits bits = bits_of(SRAM_WORD_BITS, 0);
    for (uint32_t i = 0; i < count; i++)
        bits = bits_deposit(bits, i * width,
                            bits_slice(bits_of_cell(*memory_entry(memory, first + i)), 0, width));
    Cell word = cell_of_bits(bits);
    const BitsList results =
        action->program ? run_search(pass, action, &word) : run_method(pass, action, action->body, &word);
    for (uint32_t i = 0; i < count; i++)
        *memory_entry(memory, first + i) = cell_of_bits(bits_slice(bits_of_cell(word), i * width, width));
    return results;
}

static Cell *select_entry(Pass *pass, Memory *memory, uint64_t place) {
    pass->entry_bits = stateful_entry_bits(memory->spec);
    pass->address = place * pass->entry_bits;
    return memory_entry(memory, place);
}

static BitsList run_at(Pass *pass, const Extern *action, Memory *memory, uint64_t place) {
    guide_cell(pass, stateful_memory(action), memory, place);
    Cell *cell = select_entry(pass, memory, place);
    const bool sees_word = action->program ? action->program->search != NULL : stateful_sees_word(action);
    if (sees_word)
        return run_on_word(pass, action, memory, place);
    if (action->program)
        return run_program(pass, action->program, stateful_memory(action), cell);
    return run_method(pass, action, action->body, cell);
}

// When the register is full or empty, its overflow or underflow method runs on the oldest entry, in place of
// the action.
static BitsList run_overflow_or_underflow(Pass *pass, const Extern *action, Memory *memory, bool is_full) {
    Cell *cell = select_entry(pass, memory, memory->head);
    const Extern *owner = stateful_memory(action);
    const StmtList body = is_full ? action->overflow : action->underflow;
    if (!owner->setup)
        return run_method(pass, action, body, cell);
    const StatefulProgram *program = is_full ? owner->setup->overflow : owner->setup->underflow;
    if (!program)
        return run_program(pass, &(StatefulProgram){0}, owner, cell);
    return run_program(pass, program, owner, cell);
}

// The source's register is full at its size, and the chip's only at the end of an SRAM.
static uint64_t capacity_for(const Extern *action, const Memory *memory) {
    return stateful_memory(action)->setup ? stateful_capacity(memory->spec) : memory->spec->size;
}

static BitsList push_entry(Pass *pass, const Extern *action, Memory *memory) {
    const uint64_t capacity = capacity_for(action, memory);
    if (memory->count != capacity)
        return run_at(pass, action, memory, (memory->head + memory->count++) % capacity);
    if (pass->device->chip->stateful->has_queues)
        return run_overflow_or_underflow(pass, action, memory, true);
    return run_at(pass, action, memory, capacity - 1);
}

static BitsList pop_entry(Pass *pass, const Extern *action, Memory *memory, bool is_queue) {
    const uint64_t capacity = capacity_for(action, memory), head = memory->head;
    if (!memory->count)
        return run_overflow_or_underflow(pass, action, memory, false);
    memory->count--;
    memory->head = (head + is_queue) % capacity;
    const uint64_t place = is_queue ? head : (head + memory->count) % capacity;
    return run_at(pass, action, memory, place);
}

static Cell cleared_entry(Pass *pass, const Stmt *call) {
    const StatefulSetup *setup = call->unit->setup;
    const bool has_members = stateful_member_widths(call->unit->spec).len > 1;
    if (setup)
        return cell_of_halves(call->unit, setup->cleared_lo, setup->cleared_hi);
    const BitsList values = evaluate_all(pass, call->args);
    if (values.len <= has_members)
        diag_usage("the IR is not valid: `clear` lacks its value");
    if (has_members)
        return (Cell){.halves = {bits_low(values.at[0]), bits_low(values.at[1])}};
    return cell_of_bits(values.at[0]);
}

BitsList call_register_action(Pass *pass, const Stmt *call) {
    const Extern *action = call->unit, *owner = stateful_memory(action);
    const ExternSpec *spec = owner->api ? owner->api->spec : owner->spec;
    Memory *memory = extern_memory(device_extern(pass->device, owner), spec, pass->pipe);
    switch (call->method) {
    case METHOD_EXECUTE_LOG:
    case METHOD_ENQUEUE:
    case METHOD_PUSH: return push_entry(pass, action, memory);
    case METHOD_DEQUEUE:
    case METHOD_POP: return pop_entry(pass, action, memory, call->method == METHOD_DEQUEUE);
    case METHOD_CLEAR: memory_fill(memory, cleared_entry(pass, call)); return (BitsList){0};
    case METHOD_SWEEP:
        for (uint32_t index = 0; index < owner->spec->size; index++)
            run_at(pass, action, memory, index);
        return (BitsList){0};
    default:
        return run_at(pass, action, memory,
                      owner->first_entry + memory_place(owner->spec, call_index(pass, call)));
    }
}

// The arguments are a row of lanes, a mask with a bit for each lane that takes part, and perhaps a step.
static Bits min_or_max(const Expr *call, BitsList args) {
    if (args.len < 2)
        diag_usage("the IR is not valid: `%s` lacks its mask", Method_name(call->method));
    const int64_t step =
        args.len > 2 ? (int64_t)bits_low(bits_resize(args.at[2], STATEFUL_WIDE_BITS, true)) : 0;
    const uint64_t magnitude = step < 0 ? -(uint64_t)step : (uint64_t)step;
    const StatefulSearch search = {.finds_greatest = call->method == METHOD_MAX,
                                   .width = SRAM_WORD_BITS / args.at[1].width,
                                   .lanes = (uint32_t)bits_low(args.at[1]),
                                   .step = (uint32_t)magnitude,
                                   .has_step = true,
                                   .subtracts = step < 0};
    const StatefulFind found = stateful_search(&search, bits_resize(args.at[0], SRAM_WORD_BITS, false), 0);
    if (call->index == STATEFUL_FINDS_WORD)
        return bits_resize(found.word, call->width, false);
    if (call->index == STATEFUL_FINDS_LANE)
        return bits_of(call->width, found.lane);
    return bits_of(call->width, found.value);
}

static uint64_t one_hot(BitsList conditions) {
    uint32_t outcome = 0;
    for (uint32_t i = 0; i < conditions.len && i < STATEFUL_MAX_COMPARATORS; i++)
        outcome |= (uint32_t)!bits_is_zero(conditions.at[i]) << i;
    return (uint64_t)1 << outcome;
}

static uint64_t calculate(const Extern *unit, BitsList args) {
    const StatefulMath *math = stateful_math_table(unit);
    if (!math || !args.len)
        diag_fatal(EXIT_PROGRAM, unit->pos, "the arguments of '%s' are out of a math unit's range",
                   unit->name);
    return stateful_math(math, (uint32_t)bits_low(args.at[0]));
}

Bits evaluate_in_register_action(Pass *pass, const Expr *call) {
    const BitsList args = evaluate_all(pass, call->args);
    switch (call->method) {
    case METHOD_READ: return bits_of(call->width, parameter_value(pass, call->unit));
    case METHOD_CALCULATE: return bits_of(call->width, calculate(call->unit, args));
    case METHOD_PREDICATE: return bits_of(call->width, one_hot(args));
    case METHOD_ADDRESS: {
        const uint64_t half = args.len ? bits_low(args.at[0]) : 0;
        return bits_of(call->width, pass->address + half * pass->entry_bits / 2);
    }
    case METHOD_MIN:
    case METHOD_MAX: return min_or_max(call, args);
    default:
        diag_usage("the IR is not valid: %s has no method `%s`", call->unit->name, Method_name(call->method));
    }
}
