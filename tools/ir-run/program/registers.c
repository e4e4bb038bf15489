// Register actions: their statements or, once they have one, the stateful ALU's program.
#include "pipefit/stateful.h"
#include "program.h"

enum { HALF_BITS = 64 };

static uint64_t parameter_value(Pass *pass, const Extern *parameter) {
    const Bits value = device_extern(pass->device, parameter)->value;
    return value.width ? bits_low(value) : setting_value(parameter->spec, "initial_value", 0);
}

static BitsList run_program(Pass *pass, const StatefulProgram *program, const Extern *memory, Cell *cell) {
    const StatefulSetup *setup = memory->setup;
    if (!setup || memory->inputs.len > STATEFUL_INPUTS || setup->parameters.len > STATEFUL_MAX_PARAMETERS)
        diag_usage("the IR is not valid: the stateful ALU of %s is not set up", memory->name);
    StatefulState state = {
        .memory = {cell->halves[0] & low_mask(setup->width), cell->halves[1] & low_mask(setup->width)}};
    FOR_EACH (const Expr *, input, memory->inputs)
        state.inputs[input_index] = bits_low(evaluate(pass, input));
    FOR_EACH (const Extern *, parameter, setup->parameters)
        state.parameters[parameter_index] = parameter_value(pass, parameter);
    stateful_run(setup, program, &state);
    memcpy(cell->halves, state.memory, sizeof cell->halves);
    BitsList results = {0};
    for (uint32_t i = 0; i < STATEFUL_MAX_OUTPUTS; i++)
        PUSH(results, bits_of(HALF_BITS, state.outputs[i]));
    return results;
}

// A value wider than a half lies in both.
static void load_entry(Phv *phv, FieldList fields, const Cell *cell) {
    const Bits both = bits_concat(bits_of(HALF_BITS, cell->halves[1]), bits_of(HALF_BITS, cell->halves[0]));
    FOR_EACH (const Field *, field, fields)
        phv_write(phv, field, 0, bits_slice(both, field_index * HALF_BITS, field->width));
}

static void store_entry(const Phv *phv, FieldList fields, Cell *cell) {
    for (uint32_t half = 0; half < STATEFUL_HALVES && fields.len; half++)
        cell->halves[half] = half < fields.len ? bits_low(phv_field(phv, fields.at[half]))
                                               : bits_word(phv_field(phv, fields.at[0]), half);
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

// The word that holds the entry, with the lowest index in the lowest bits.
static Cell word_around(Memory *memory, uint64_t index) {
    const TypeMemberList leaves = type_leaves(memory->spec->type);
    if (!leaves.len || leaves.at[0]->type->width > HALF_BITS)
        return *memory_cell(memory, index);
    const uint32_t width = MAX(8, 1U << log2_up(MAX(leaves.at[0]->type->width, LAST(leaves)->type->width))),
                   halves = MIN(leaves.len, STATEFUL_HALVES);
    const uint32_t count = MAX(1, STATEFUL_WORD_BITS / (width * halves));
    Cell word = {0};
    for (uint32_t lane = 0; lane < count * halves; lane++)
        word.halves[lane * width / HALF_BITS % STATEFUL_HALVES] |=
            (memory_cell(memory, index / count * count + lane / halves)->halves[lane % halves] &
             low_mask(width))
            << lane * width % HALF_BITS;
    return word;
}

static BitsList run_search(const StatefulProgram *program, Cell word) {
    const Bits both = bits_concat(bits_of(HALF_BITS, word.halves[1]), bits_of(HALF_BITS, word.halves[0]));
    BitsList results = {0};
    for (uint32_t i = 0; i < STATEFUL_MAX_OUTPUTS; i++) {
        const StatefulOutput *output = i < program->outputs.len ? program->outputs.at[i] : NULL;
        PUSH(results, bits_of(HALF_BITS, output && output->guard
                                             ? stateful_search(program->search, both,
                                                               output->value->source == STATEFUL_WINNER)
                                             : 0));
    }
    return results;
}

static BitsList run_at(Pass *pass, const Extern *action, Memory *memory, uint64_t index) {
    pass->address = index;
    if (stateful_sees_word(action) || (action->program && action->program->search)) {
        Cell word = word_around(memory, index);
        return action->program && action->program->search ? run_search(action->program, word)
                                                          : run_method(pass, action, action->body, &word);
    }
    Cell *cell = memory_cell(memory, index);
    return action->program ? run_program(pass, action->program, stateful_memory(action), cell)
                           : run_method(pass, action, action->body, cell);
}

static BitsList put(Pass *pass, const Extern *action, Memory *memory) {
    const uint32_t size = MAX(memory->spec->size, 1), place = (memory->head + memory->count) % size;
    if (memory->count == size)
        return run_method(pass, action, action->overflow, memory_cell(memory, place));
    memory->count++;
    return run_at(pass, action, memory, place);
}

static BitsList take(Pass *pass, const Extern *action, Memory *memory, bool is_queue) {
    const uint32_t size = MAX(memory->spec->size, 1), head = memory->head;
    if (!memory->count)
        return run_method(pass, action, action->underflow, memory_cell(memory, head));
    memory->count--;
    memory->head = (head + is_queue) % size;
    return run_at(pass, action, memory, is_queue ? head : (head + memory->count) % size);
}

static void clear(Pass *pass, const Stmt *call, Memory *memory) {
    const BitsList values = evaluate_all(pass, call->args);
    Cell cell = {0};
    for (uint32_t half = 0;
         half < values.len && half < type_leaves(memory->spec->type).len && half < STATEFUL_HALVES; half++)
        cell.halves[half] = bits_low(values.at[half]);
    memory_fill(memory, cell);
}

BitsList call_register_action(Pass *pass, const Stmt *call) {
    const Extern *action = call->unit, *owner = stateful_memory(action);
    Memory *memory = extern_memory(device_extern(pass->device, owner), owner->spec, pass->pipe);
    switch (call->method) {
    case METHOD_EXECUTE_LOG: return run_at(pass, action, memory, memory->head++ % MAX(owner->spec->size, 1));
    case METHOD_ENQUEUE:
    case METHOD_PUSH: return put(pass, action, memory);
    case METHOD_DEQUEUE:
    case METHOD_POP: return take(pass, action, memory, call->method == METHOD_DEQUEUE);
    case METHOD_CLEAR: clear(pass, call, memory); return (BitsList){0};
    case METHOD_SWEEP:
        for (uint32_t index = 0; index < owner->spec->size; index++)
            run_at(pass, action, memory, index);
        return (BitsList){0};
    default: return run_at(pass, action, memory, call_index(pass, call));
    }
}

// The arguments are a row of lanes, and a mask with a bit for each lane that takes part.
static uint64_t extreme(const Expr *call, BitsList args) {
    if (args.len < 2)
        diag_usage("the IR is not valid: `%s` lacks its mask", Method_name(call->method));
    const StatefulSearch search = {call->method == METHOD_MAX, STATEFUL_WORD_BITS / args.at[1].width,
                                   (uint32_t)bits_low(args.at[1])};
    return stateful_search(&search, bits_resize(args.at[0], STATEFUL_WORD_BITS, false), call->index);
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
    case METHOD_ADDRESS: return bits_of(call->width, pass->address);
    case METHOD_MIN:
    case METHOD_MAX: return bits_of(call->width, extreme(call, args));
    default:
        diag_usage("the IR is not valid: %s has no method `%s`", call->unit->name, Method_name(call->method));
    }
}
