// Lowers the externs that have memory. convert_externs lists the steps in their order.
//
// Each register gets its programs (program.h). Each input of an ALU is then connected to a field or to the
// hash: directly if all actions want the same value there, and otherwise through a temporary that is written
// before each call.
#include "stateful.h"

#include "../symbolic/edit.h"
#include "calls.h"
#include "fuse.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/hash.h"

static StmtList note_calls(StmtList stmts, void *context) {
    const Converter *converter = context;
    FOR_EACH (Stmt *, stmt, stmts)
        if (is_memory_call(stmt))
            PUSH(converter->usages[stmt->unit->id].calls, stmt);
    return stmts;
}

// NULL if the program does not read that input.
static Expr *input_of(Selected selected, uint32_t number) {
    return number < selected.inputs.len ? selected.inputs.at[number] : NULL;
}

// A field reaches the ALU as it is, and any other value through the hash.
static Expr *direct_input(Expr *value) {
    return value->op == OP_FIELD ? value : through_hash_path(value);
}

static bool needs_hash(const Expr *input) {
    return input && (input->op != OP_FIELD || input->width % 8);
}

// The value that every action gives an input, or NULL if they differ.
static Expr *common_input(SelectedList programs, uint32_t number, uint32_t *width) {
    Expr *common = NULL;
    bool agree = true;
    FOR_EACH (Selected, selected, programs) {
        Expr *value = input_of(selected, number);
        if (!value)
            continue;
        agree &= !common || expr_equal(common, value);
        common = value;
        *width = MAX(*width, value->width);
    }
    return agree ? common : NULL;
}

// An action that gives the input a value. One field will hold all those, and it belongs to one thread.
static const Extern *input_provider(SelectedList programs, uint32_t number, const Extern *memory) {
    const Extern *provider = NULL;
    FOR_EACH (Selected, selected, programs) {
        if (!input_of(selected, number))
            continue;
        if (provider && provider->gress != selected.effect->unit->gress)
            diag_fatal(
                EXIT_PROGRAM, selected.effect->unit->pos,
                "two threads give %s values through one input of its ALU; have only one of them read fields",
                memory->name);
        provider = selected.effect->unit;
    }
    return provider ? provider : memory;
}

// Whether the value would lie beyond the bits that the hash can give the ALU. Two narrow inputs may change
// places.
static bool overfills_hash(const Alu *alu, uint32_t number, const Expr *value, uint32_t width) {
    if (!needs_hash(value))
        return false;
    if (has_upper_words(alu) || alu->memory->setup->has_fixed_inputs)
        return number * alu->half_bits + width > STATEFUL_HASH_BITS;
    if (!number)
        return false;
    const Expr *first = alu->memory->inputs.at[0];
    return needs_hash(first) && alu->width + MIN(first->width, width) > STATEFUL_HASH_BITS;
}

static void connect_inputs(const Converter *converter, const Alu *alu, SelectedList programs) {
    Extern *memory = alu->memory;
    for (uint32_t number = 0, width = 0; number < STATEFUL_INPUTS; number++, width = 0) {
        Expr *value = common_input(programs, number, &width);
        if (!width)
            break;
        const uint32_t held = width == 1 && !has_upper_words(alu) ? 1 : round_up(width, alu->width);
        const bool is_direct = value && hash_can_take(value) && !overfills_hash(alu, number, value, width);
        if (is_direct)
            PUSH(memory->inputs, direct_input(value));
        else
            PUSH(memory->inputs, temporary(converter, input_provider(programs, number, memory), held));
        Expr *input = LAST(memory->inputs);
        FOR_EACH (Selected, selected, programs) {
            Extern *action = selected.effect->unit;
            if (!input_of(selected, number))
                action->unused_inputs |= 1U << number;
            else if (!is_direct)
                PUSH(converter->usages[action->id].before,
                     stmt_assign(effect_position(selected.effect, selected.inputs.at[number]), input,
                                 expr_resize(selected.inputs.at[number], input->width, false)));
        }
    }
}

static uint32_t outputs_taken(const Converter *converter, const Extern *action) {
    uint32_t count = 0;
    FOR_EACH (const Stmt *, call, converter->usages[action->id].calls) {
        if (call->results.len > converter->chip->stateful->outputs)
            diag_fatal(EXIT_PROGRAM, call->pos,
                       "a stateful ALU of %s gives out %u value of up to 32 bits, and this call takes %u; "
                       "use a RegisterAction that gives one half",
                       converter->chip->name, converter->chip->stateful->outputs, call->results.len);
        count = MAX(count, call->results.len);
    }
    return MIN(count, action->outputs.len);
}

static bool has_role(const Chip *chip, Method method, Role role) {
    if (role == ROLE_APPLY || !chip->stateful->has_queues)
        return role == ROLE_APPLY;
    if (role == ROLE_OVERFLOW)
        return method == METHOD_ENQUEUE || method == METHOD_PUSH || method == METHOD_EXECUTE_LOG;
    return method == METHOD_DEQUEUE || method == METHOD_POP;
}

// A search comes first, since it has no choice of inputs.
static void add_effects(const Converter *converter, const Alu *alu, Extern *action, EffectList *effects) {
    static const Role ROLES[] = {ROLE_APPLY, ROLE_OVERFLOW, ROLE_UNDERFLOW};
    for (size_t i = 0; i < COUNT_OF(ROLES); i++) {
        const Role role = ROLES[i];
        bool may_run = false;
        FOR_EACH (const Stmt *, call, converter->usages[action->id].calls)
            may_run |= has_role(converter->chip, call->method, role);
        const uint32_t place = stateful_sees_word(action) ? 0 : effects->len;
        if (may_run)
            INSERT(*effects, place, effect_of(alu, action, role, outputs_taken(converter, action)));
    }
}

static void check_sweep(const Converter *converter, Selected selected) {
    FOR_EACH (const Stmt *, call, converter->usages[selected.effect->unit->id].calls)
        if (call->method == METHOD_SWEEP && selected.inputs.len)
            diag_fatal(EXIT_PROGRAM, call->pos, "a sweep goes on without a packet, so %s cannot read fields",
                       call->unit->name);
}

// Each ALU has its own copy of a parameter, and the driver writes only that of one register.
static void check_parameters(const Pipe *pipe, const Extern *memory) {
    FOR_EACH (const Extern *, parameter, memory->setup->parameters)
        FOR_EACH (const Extern *, other, pipe->externs)
            if (other != memory && other->setup && CONTAINS(other->setup->parameters, parameter))
                diag_fatal(EXIT_PROGRAM, parameter->pos,
                           "%s and %s both read %s, but the driver would change it for only one; declare a "
                           "RegisterParam for each",
                           other->name, memory->name, parameter->name);
}

static void convert_register(const Converter *converter, Extern *memory) {
    const Alu alu = alu_of(converter->chip, memory);
    EffectList effects = {0};
    StmtList calls = {0};
    FOR_EACH (Extern *, action, converter->pipe->externs) {
        if (stateful_memory(action) != memory)
            continue;
        APPEND(calls, converter->usages[action->id].calls);
        if (action != memory)
            add_effects(converter, &alu, action, &effects);
    }
    if (!effects.len && memory->spec->kind != EXTERN_REGISTER)
        return;
    const SelectedList programs = select_programs(converter->pipe, &alu, effects, calls);
    check_parameters(converter->pipe, memory);
    connect_inputs(converter, &alu, programs);
    FOR_EACH (Selected, selected, programs) {
        check_sweep(converter, selected);
        ExternUsage *usage = &converter->usages[selected.effect->unit->id];
        usage->selected = &programs.at[selected_index];
        usage->raw_output = alu.raw_output;
    }
}

static void connect_filter(const Converter *converter, Extern *filter) {
    const StmtList calls = converter->usages[filter->id].calls;
    if (!calls.len)
        return;
    Expr *value = without_zeros(calls.at[0]->args.at[0]);
    bool is_direct = hash_can_take(value);
    FOR_EACH (const Stmt *, call, calls) {
        if (without_zeros(call->args.at[0])->width > FILTER_BITS)
            diag_fatal(EXIT_PROGRAM, call->pos, "a filter takes at most %d bits; pass it a slice",
                       FILTER_BITS);
        is_direct &= expr_equal(without_zeros(call->args.at[0]), value);
    }
    if (is_direct)
        PUSH(filter->inputs, direct_input(value));
    else
        PUSH(filter->inputs, temporary(converter, filter, FILTER_BITS));
}

// The chip has one adjustment of the byte count for each counter or meter, so the calls must agree on it.
static void record_byte_adjustment(const Converter *converter, Extern *unit) {
    const StmtList calls = converter->usages[unit->id].calls;
    FOR_EACH (const Stmt *, call, calls)
        if (unit->spec->counts_bytes && call->count != calls.at[0]->count)
            diag_fatal(EXIT_PROGRAM, call->pos,
                       "all calls to %s must adjust the byte count alike, and the one on line %u gives %d",
                       unit->name, calls.at[0]->pos.line, (int32_t)calls.at[0]->count);
    if (!calls.len || !calls.at[0]->count)
        return;
    PUSH(unit->annotations, MAKE(Annotation, .name = "adjust_byte_count", .pos = calls.at[0]->pos));
    PUSH(LAST(unit->annotations)->args, text_format("%u", calls.at[0]->count));
}

static bool is_property(const Pipe *pipe, const Extern *memory) {
    FOR_EACH (const Table *, table, pipe->tables)
        if (CONTAINS(table->externs, memory))
            return true;
    return false;
}

static void make_indirect(Extern *unit) {
    unit->spec = CLONE(ExternSpec, unit->spec);
    unit->spec->is_direct = false;
    unit->spec->size = 1;
    unit->api = NULL;
}

// A direct register that no table names has one entry.
static void make_unattached_register_indirect(const Converter *converter, Extern *memory) {
    if (memory->spec->kind != EXTERN_REGISTER || !memory->spec->is_direct ||
        is_property(converter->pipe, memory))
        return;
    FOR_EACH (Extern *, unit, converter->pipe->externs) {
        if (stateful_memory(unit) != memory)
            continue;
        make_indirect(unit);
        FOR_EACH (Stmt *, call, converter->usages[unit->id].calls)
            call->index = expr_number(1, 0);
    }
}

static void convert_extern(const Converter *converter, Extern *unit) {
    make_unattached_register_indirect(converter, unit);
    switch (unit->spec->kind) {
    case EXTERN_REGISTER:
    case EXTERN_ACTION_SELECTOR: convert_register(converter, unit); break;
    case EXTERN_LPF:
    case EXTERN_WRED: connect_filter(converter, unit); break;
    case EXTERN_COUNTER:
    case EXTERN_METER: record_byte_adjustment(converter, unit); break;
    default: break;
    }
}

void convert_externs(Module *module, Pipe *pipe) {
    enforce_single_access(module, pipe);
    specialise_register_actions(module_chip(module), pipe);
    Converter converter = {module_chip(module), pipe, NEW_ARRAY(ExternUsage, pipe->externs.len),
                           pipe->externs.len};
    edit_controls(pipe, note_calls, &converter);
    FOR_EACH (Extern *, unit, pipe->externs)
        convert_extern(&converter, unit);
    edit_controls(pipe, convert_calls, &converter);
    split_large_registers(&converter);
    FOR_EACH (Extern *, unit, pipe->externs) {
        unit->memory = unit->outputs = (FieldList){0};
        unit->body = unit->overflow = unit->underflow = (StmtList){0};
    }
}
