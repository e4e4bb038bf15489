// Register actions: their statements or, once they have one, the stateful ALU's program.
//
// A packet visits one entry of a register, so one entry is all that the world has of it. Every call must be
// shown to name that same entry, and both programs to leave the same value in it.
#include "stateful_alu.h"
#include "world.h"

enum { METHOD_BITS = 8, ENTRY_NUMBER_BITS = 32 };

// A run's view of the entry. Where an action searches, this is the whole word of SRAM that holds it.
typedef struct {
    Storage storage;
    LitList visits;
} OwnEntry;

// A sum or a difference, and when the chip's comparator would see another value than P4 does.
typedef struct {
    Vector value;
    Lit wraps;
} Wrap;

typedef struct RegisterCall {
    const Extern *action, *memory;
    Vector place;
    LIST_OF(Wrap) wraps;
} RegisterCall;

static bool is_searched(const Pipe *pipe, const Extern *memory) {
    FOR_EACH (const Extern *, action, pipe->externs)
        if (stateful_memory(action) == memory && stateful_sees_word(action))
            return true;
    return false;
}

// The control plane leaves the bits above a member's width zero.
static KnownRegister *known_register(World *world, const Pipe *pipe, const Extern *memory) {
    const char *name = memory_name(memory);
    KnownRegister *known = map_get(&world->registers, name);
    if (known)
        return known;
    const Extern *source = world_source_memory(world, name);
    known =
        MAKE(KnownRegister, .memory = source ? source : memory, .value = vector_number(SRAM_WORD_BITS, 0));
    known->is_word = is_searched(source ? world->source_pipe : pipe, known->memory);
    const NumberList widths = stateful_member_widths(known->memory->spec);
    FOR_EACH (uint32_t, width, widths)
        known->value = vector_deposit(known->value, width_index * STATEFUL_WIDE_BITS, vector_inputs(width));
    if (known->is_word)
        known->value = vector_inputs(SRAM_WORD_BITS);
    map_put(&world->registers, name, known);
    PUSH(world->known_registers, known);
    return known;
}

static OwnEntry *own_entry(Run *run, const KnownRegister *known) {
    OwnEntry *entry = map_get_by_address(&run->memories, known);
    if (!entry) {
        entry = MAKE(OwnEntry, .storage = {.value = known->value});
        map_put_by_address(&run->memories, known, entry);
    }
    return entry;
}

static Vector half_of(Vector cell, uint32_t half) {
    return vector_slice(cell, half * STATEFUL_WIDE_BITS, STATEFUL_WIDE_BITS);
}

static Vector wide(Vector a) {
    return vector_slice(a, 0, STATEFUL_WIDE_BITS);
}

static Vector parameter_value(Run *run, const Extern *parameter) {
    const Type *type = parameter->spec->type;
    const Vector value = parameter_unknown(run->world, parameter, type ? type->width : STATEFUL_WIDE_BITS);
    if (world_may_assume(run->world, "register-param"))
        world_assume(run->world, lit_not(value.bits[value.width - 1]));
    return value;
}

// The driver extends the sign of the last byte, whatever the type.
static AluState alu_state(Run *run, const Extern *memory) {
    const StatefulSetup *setup = memory->setup;
    if (!setup || memory->inputs.len > STATEFUL_INPUTS || setup->parameters.len > STATEFUL_MAX_PARAMETERS)
        diag_usage("the IR is not valid: the stateful ALU of %s is not set up", memory->name);
    AluState state = {.address = run->register_call->place};
    for (uint32_t i = 0; i < STATEFUL_INPUTS; i++)
        state.inputs[i] =
            wide(i < memory->inputs.len ? evaluate_operand(run, memory->inputs.at[i]) : (Vector){0});
    for (uint32_t i = 0; i < STATEFUL_MAX_PARAMETERS; i++) {
        const Vector value =
            i < setup->parameters.len ? parameter_value(run, setup->parameters.at[i]) : (Vector){0};
        state.parameters[i] = vector_resize(value, STATEFUL_WIDE_BITS, value.width % BYTE_BITS == 0);
    }
    return state;
}

static Vector cell_of_halves(const Extern *memory, Vector lo, Vector hi) {
    if (!stateful_swaps_words(memory->spec))
        return vector_concat(hi, lo);
    const Vector both =
        vector_concat(vector_slice(lo, 0, STATEFUL_ALU_BITS), vector_slice(hi, 0, STATEFUL_ALU_BITS));
    return vector_slice(both, 0, SRAM_WORD_BITS);
}

static VectorList run_program(Run *run, const StatefulProgram *program, Vector *cell) {
    const Extern *memory = run->register_call->memory;
    AluState state = alu_state(run, memory);
    const bool is_swapped = stateful_swaps_words(memory->spec);
    state.memory[0] = wide(vector_slice(*cell, is_swapped ? STATEFUL_ALU_BITS : 0, memory->setup->width));
    state.memory[1] = wide(vector_slice(half_of(*cell, !is_swapped), 0, memory->setup->width));
    alu_run(memory->setup, program, &state);
    *cell = cell_of_halves(memory, state.memory[0], state.memory[1]);
    return (VectorList){arena_copy(state.outputs, sizeof state.outputs), STATEFUL_MAX_OUTPUTS, 0};
}

static VectorList run_search(Run *run, const StatefulProgram *program, Vector *word) {
    const Extern *memory = run->register_call->memory;
    const AluState state = alu_state(run, memory);
    const Vector second =
        vector_concat(state.inputs[1], vector_number(memory->setup->width % STATEFUL_WIDE_BITS, 0));
    const AluFind found = alu_run_search(program->search, *word, vector_or(state.inputs[0], wide(second)));
    *word = found.word;
    VectorList results = {0};
    FOR_EACH (const StatefulOutput *, output, program->outputs) {
        Vector value = found.value;
        if (output->value->source == STATEFUL_WINNER)
            value = found.lane;
        else if (output->value->source == STATEFUL_ADDRESS)
            value = state.address;
        PUSH(results, vector_if(output->guard != 0, wide(value)));
    }
    return results;
}

// A value wider than a half lies in both.
static VectorList run_method(Run *run, StmtList body, Vector *cell) {
    const Extern *action = run->register_call->action;
    const Pos pos = run->pos;
    // Nothing else reads these fields, so they need no guard.
    FOR_EACH (const Field *, field, action->memory)
        run->fields[field->id].value = vector_slice(*cell, field_index * STATEFUL_WIDE_BITS, field->width);
    FOR_EACH (const Field *, output, action->outputs)
        run->fields[output->id].value = vector_number(output->width, 0);
    execute(run, body);
    run->pos = pos;
    if (action->memory.len)
        *cell = vector_number(SRAM_WORD_BITS, 0);
    FOR_EACH (const Field *, field, action->memory)
        *cell = vector_deposit(*cell, field_index * STATEFUL_WIDE_BITS, field_whole(run, field));
    VectorList results = {0};
    FOR_EACH (const Field *, output, action->outputs)
        PUSH(results, field_whole(run, output));
    return results;
}

// A call names only a slot of the ALU, and runs whichever program has taken that.
static const StatefulProgram *program_in_slot(const Run *run, const StatefulProgram *meant) {
    const StatefulProgramList slots = stateful_programs(run->program->pipe, run->register_call->memory);
    return slots.at[meant->slot % slots.len];
}

static VectorList run_action(Run *run, Vector *cell) {
    const Extern *action = run->register_call->action;
    if (!action->program)
        return run_method(run, action->body, cell);
    const StatefulProgram *program = program_in_slot(run, action->program);
    return program->search ? run_search(run, program, cell) : run_program(run, program, cell);
}

// An action that sees one entry of a word that others search. The lowest index has the lowest bits.
static VectorList run_within_word(Run *run, Vector number, Vector *word) {
    const uint32_t width = stateful_entry_bits(run->register_call->memory->spec),
                   count = SRAM_WORD_BITS / width;
    const Vector place = vector_slice(number, 0, log2_up(count));
    Vector cell = vector_slice(*word, 0, width);
    for (uint32_t i = 1; i < count; i++)
        cell = vector_mux(vector_equals_number(place, i), vector_slice(*word, i * width, width), cell);
    cell = vector_slice(cell, 0, SRAM_WORD_BITS);
    const VectorList results = run_action(run, &cell);
    for (uint32_t i = 0; i < count; i++) {
        const Vector kept = vector_slice(*word, i * width, width);
        *word = vector_deposit(
            *word, i * width, vector_mux(vector_equals_number(place, i), vector_slice(cell, 0, width), kept));
    }
    return results;
}

static VectorList run_exception(Run *run, bool is_full, Vector *cell) {
    const Extern *action = run->register_call->action;
    const StatefulSetup *setup = run->register_call->memory->setup;
    if (!setup)
        return run_method(run, is_full ? action->overflow : action->underflow, cell);
    const StatefulProgram *program = is_full ? setup->overflow : setup->underflow;
    return run_program(run, program ? program_in_slot(run, program) : &(StatefulProgram){0}, cell);
}

// Whether a queue or a stack is full, or empty, is the world's to say. In a test it starts empty.
static VectorList run_counted(Run *run, bool puts, Vector *cell) {
    const char *name = text_format("limit %s %d", memory_name(run->register_call->memory), puts);
    const Lit is_at_limit =
        world_makes_tests(run->world) ? !puts : world_unknown(run->world, name, 1).bits[0];
    Vector exceptional = *cell;
    VectorList results = run_action(run, cell);
    if (puts && !run->chip->stateful->has_queues)
        return results;
    const VectorList others = run_exception(run, puts, &exceptional);
    *cell = vector_mux(is_at_limit, exceptional, *cell);
    VectorList chosen = {0};
    FOR_EACH (Vector, result, results)
        PUSH(chosen, vector_mux(is_at_limit, others.at[result_index], result));
    return chosen;
}

static Vector cleared_entry(Run *run, const Stmt *call) {
    const StatefulSetup *setup = call->unit->setup;
    if (setup)
        return cell_of_halves(call->unit, vector_number(STATEFUL_WIDE_BITS, setup->cleared_lo),
                              vector_number(STATEFUL_WIDE_BITS, setup->cleared_hi));
    const bool has_members = stateful_member_widths(call->unit->spec).len > 1;
    const VectorList values = evaluate_each(run, call->args);
    if (values.len <= has_members)
        diag_usage("the IR is not valid: `clear` lacks its value");
    return has_members ? vector_concat(wide(values.at[1]), wide(values.at[0]))
                       : vector_slice(values.at[0], 0, SRAM_WORD_BITS);
}

static VectorList run_call(Run *run, const Stmt *call, const KnownRegister *known, Vector number,
                           Vector *cell) {
    switch (call->method) {
    case METHOD_EXECUTE_LOG:
    case METHOD_ENQUEUE:
    case METHOD_PUSH: return run_counted(run, true, cell);
    case METHOD_DEQUEUE:
    case METHOD_POP: return run_counted(run, false, cell);
    case METHOD_CLEAR: *cell = cleared_entry(run, call); return (VectorList){0};
    case METHOD_SWEEP: run_action(run, cell); return (VectorList){0};
    default:
        if (known->is_word && !stateful_sees_word(call->unit))
            return run_within_word(run, number, cell);
        return run_action(run, cell);
    }
}

// The entry as this call finds it. From `pipe` on, the chip would OR the addresses of two calls.
static Vector visit(Run *run, const Stmt *call, const KnownRegister *known) {
    OwnEntry *entry = own_entry(run, known);
    Lit has_visited = LIT_FALSE;
    FOR_EACH (Lit, earlier, entry->visits)
        if (!guards_exclude(run->guard, earlier))
            has_visited = lit_or(has_visited, earlier);
    PUSH(entry->visits, run->guard);
    if (run->device->module->level == LEVEL_MIDEND)
        return has_visited == LIT_FALSE ? known->value : vector_under(run->guard, entry->storage.value);
    if (!run->is_source && !world_may_assume(run->world, "shared-extern"))
        note_fault(run, lit_and(run->guard, has_visited), call->pos, "a second call to %s",
                   memory_name(known->memory));
    return known->value;
}

VectorList call_register_symbolic(Run *run, const Stmt *call, Vector index) {
    const Extern *memory = stateful_memory(call->unit);
    const KnownRegister *known = known_register(run->world, run->program->pipe, memory);
    const bool is_counted = stateful_is_counted(call);
    const char *name = memory_name(memory);
    const Vector number = is_counted
                              ? world_unknown(run->world, text_format("position %s", name), ENTRY_NUMBER_BITS)
                              : entry_number(run, memory, index);
    note_handover(run, (Use){text_format("the entry of register %s", name), run->guard, number,
                             .pos = call->pos, .memory = memory->api, .is_call = true});
    if (is_counted)
        note_handover(run,
                      (Use){text_format("the counter of register %s", name), run->guard,
                            vector_number(METHOD_BITS, call->method), .is_effect = true, .pos = call->pos});
    const Vector entry_bits = vector_number(STATEFUL_WIDE_BITS, stateful_entry_bits(memory->spec));
    RegisterCall details = {call->unit, memory, .place = vector_mul(wide(number), entry_bits)};
    run->register_call = &details;
    const Lit guard = run->guard;
    Vector cell = visit(run, call, known);
    const VectorList results = run_call(run, call, known, number, &cell);
    run->guard = guard;
    run->register_call = NULL;
    storage_write(run, &own_entry(run, known)->storage, 0, cell);
    return results;
}

void finish_registers(Run *run) {
    FOR_EACH (const KnownRegister *, known, run->world->known_registers)
        PUSH(run->behaviour->registers,
             (Result){memory_name(known->memory),
                      vector_mux(run->behaviour->is_lost, known->value, own_entry(run, known)->storage.value),
                      LIT_TRUE, known->memory->pos});
}

static bool is_subtrahend(const Expr *operand) {
    return operand->op == OP_NEG ||
           (operand->op == OP_CONST && bits_test(operand->value, operand->width - 1));
}

// A sum overflows; or a difference is negative, or reaches half the range.
static Lit sum_wraps(const Expr *sum, const Vector *args, Vector result, bool is_signed) {
    const uint32_t top = result.width - 1;
    if (is_signed)
        return lit_and(lit_not(lit_xor(args[0].bits[top], args[1].bits[top])),
                       lit_xor(args[0].bits[top], result.bits[top]));
    for (uint32_t i = 0; i < 2; i++)
        if (is_subtrahend(sum->args.at[i]))
            return lit_or(result.bits[top], vector_less(args[!i], result, false));
    return vector_less(result, args[0], false);
}

Vector with_small_division(Vector a, Vector b, bool gives_remainder, Vector general) {
    const uint32_t width = STATEFUL_DIVIDER_BITS - 1;
    const Vector high_bits = vector_concat(vector_slice(a, width, a.width), vector_slice(b, width, b.width));
    const Lit is_small = lit_and(vector_is_zero(high_bits), lit_not(vector_is_zero(b)));
    const Vector small = vector_divide(vector_slice(a, 0, width), vector_slice(b, 0, width), gives_remainder);
    return vector_mux(is_small, vector_slice(small, 0, general.width), general);
}

void note_register_operator(Run *run, const Expr *expr, const Vector *args, Vector result) {
    RegisterCall *call = run->register_call;
    const Lit is_idle = lit_not(run->guard);
    if (!run->is_source)
        return;
    if ((expr->op == OP_DIV || expr->op == OP_MOD) && world_may_assume(run->world, "register-divide")) {
        const uint32_t top = MIN(stateful_entry_bits(call->memory->spec), STATEFUL_DIVIDER_BITS) - 1;
        for (uint32_t i = 0; i < 2; i++)
            world_assume(run->world,
                         lit_or(is_idle, vector_is_zero(vector_slice(args[i], top, expr->width))));
    }
    if (!world_may_assume(run->world, "register-wrap"))
        return;
    if (expr->op == OP_ADD) {
        const Type *type = call->memory->spec->type;
        PUSH(call->wraps, (Wrap){result, sum_wraps(expr, args, result, type && type->kind == TYPE_SIGNED)});
    }
    for (uint32_t i = 0; op_is_comparison(expr->op) && i < 2; i++)
        FOR_EACH (Wrap, wrap, call->wraps)
            if (vector_is_same(wrap.value, args[i]))
                world_assume(run->world, lit_or(is_idle, lit_not(wrap.wraps)));
}

// The arguments are a row of lanes, a mask with a bit for each lane that takes part, and perhaps a step.
static Vector extreme(const Expr *call, VectorList args) {
    if (args.len < 2)
        diag_usage("the IR is not valid: `%s` lacks its mask", Method_name(call->method));
    const Vector step = vector_resize(args.len > 2 ? args.at[2] : (Vector){0}, STATEFUL_WIDE_BITS, true);
    const Lit subtracts = step.bits[step.width - 1];
    const Vector size = vector_mux(subtracts, vector_sub(vector_number(step.width, 0), step), step);
    const AluFind found = alu_search(call->method == METHOD_MAX, vector_slice(args.at[0], 0, SRAM_WORD_BITS),
                                     args.at[1], size, subtracts);
    if (call->index == STATEFUL_FINDS_WORD)
        return found.word;
    return call->index == STATEFUL_FINDS_LANE ? found.lane : found.value;
}

static Vector one_hot(VectorList conditions) {
    Vector outcome = {0};
    for (uint32_t i = 0; i < MIN(conditions.len, STATEFUL_MAX_COMPARATORS); i++)
        outcome = vector_concat(vector_repeat(1, lit_not(vector_is_zero(conditions.at[i]))), outcome);
    return vector_shift_left(vector_number(1U << STATEFUL_MAX_COMPARATORS, 1), outcome);
}

static Vector calculate(const Extern *unit, VectorList args) {
    const StatefulMath *math = stateful_math_table(unit);
    if (!math || !args.len)
        diag_fatal(EXIT_USAGE, unit->pos, "the arguments of '%s' are out of a math unit's range", unit->name);
    return alu_math(math, args.at[0]);
}

static Vector address(const RegisterCall *call, VectorList args) {
    if (!args.len)
        return call->place;
    const Vector half_bits = vector_number(STATEFUL_WIDE_BITS, stateful_entry_bits(call->memory->spec) / 2);
    return vector_add(call->place, vector_mul(wide(args.at[0]), half_bits));
}

static Vector method_value(Run *run, const Expr *call) {
    VectorList args = {0};
    FOR_EACH (const Expr *, arg, call->args)
        PUSH(args, evaluate_operand(run, arg));
    if (call->method == METHOD_READ)
        return parameter_value(run, call->unit);
    switch (run->register_call ? call->method : METHOD_NONE) {
    case METHOD_CALCULATE: return calculate(call->unit, args);
    case METHOD_PREDICATE: return one_hot(args);
    case METHOD_ADDRESS: return address(run->register_call, args);
    case METHOD_MIN:
    case METHOD_MAX: return extreme(call, args);
    default:
        diag_usage("the IR is not valid: %s has no method `%s`", call->unit->name, Method_name(call->method));
    }
}

Vector evaluate_register_method(Run *run, const Expr *call) {
    return vector_slice(method_value(run, call), 0, call->width);
}
