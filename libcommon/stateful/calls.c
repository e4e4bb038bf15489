// Which memory a call uses, which calls can share a table, and what their inputs ask of an allocation.
#include "pipefit/expr.h"
#include "pipefit/stateful.h"

// The types of calls, as the top bits of a meter address give them. An odd one runs a stateful program.
enum { COLOR_BLIND = 2, COLOR_AWARE = 6, CLEARS = 6 };

Extern *stateful_memory(const Extern *unit) {
    switch (unit->spec->kind) {
    case EXTERN_REGISTER_ACTION: return unit->uses.len ? unit->uses.at[0] : NULL;
    case EXTERN_COUNTER:
    case EXTERN_METER:
    case EXTERN_LPF:
    case EXTERN_WRED:
    case EXTERN_REGISTER:
    case EXTERN_ACTION_SELECTOR: return (Extern *)unit;
    default: return NULL;
    }
}

const Stmt *stateful_call_to(const Action *clause, const Extern *memory) {
    FOR_EACH (const Stmt *, stmt, clause->body)
        if (stmt->kind == STMT_CALL && stateful_memory(stmt->unit) == memory)
            return stmt;
    return NULL;
}

static bool is_hashed(const Stmt *call) {
    return call->index && call->index->op == OP_HASH;
}

bool stateful_is_counted(const Stmt *call) {
    const Extern *memory = stateful_memory(call->unit);
    return memory && memory->spec->kind == EXTERN_REGISTER && call->method != METHOD_EXECUTE &&
           call->method != METHOD_NONE;
}

StatefulProgramList stateful_programs(const Pipe *pipe, const Extern *memory) {
    StatefulProgramList all = {0}, by_slot = {NEW_ARRAY(StatefulProgram *, STATEFUL_MAX_PROGRAMS),
                                              STATEFUL_MAX_PROGRAMS, STATEFUL_MAX_PROGRAMS};
    FOR_EACH (const Extern *, action, pipe->externs)
        if (stateful_memory(action) == memory)
            PUSH(all, action->program);
    if (memory->setup) {
        PUSH(all, memory->setup->overflow);
        PUSH(all, memory->setup->underflow);
    }
    FOR_EACH (StatefulProgram *, program, all)
        if (program)
            by_slot.at[program->slot % STATEFUL_MAX_PROGRAMS] = program;
    return by_slot;
}

bool stateful_calls_agree(const Stmt *a, const Stmt *b, bool in_one_action) {
    const Extern *first = stateful_memory(a->unit), *second = stateful_memory(b->unit);
    if (!first || !second)
        return true;
    if ((first->spec->kind == EXTERN_COUNTER) != (second->spec->kind == EXTERN_COUNTER)) {
        // A hashed meter's colours are addressed by the counters' bus.
        const Stmt *other = first->spec->kind == EXTERN_COUNTER ? b : a;
        return other->unit->spec->kind != EXTERN_METER || !is_hashed(other);
    }
    if (in_one_action || first != second)
        return false;
    if (stateful_is_counted(a) || stateful_is_counted(b))
        return a->method == b->method;
    if (a->args.len && b->args.len && !expr_equal(a->args.at[0], b->args.at[0]))
        return false;
    return (!is_hashed(a) && !is_hashed(b)) || expr_equal(a->index, b->index);
}

bool stateful_can_copy(const Extern *memory) {
    switch (memory->spec->kind) {
    case EXTERN_COUNTER:
    case EXTERN_ACTION_PROFILE: return true;
    case EXTERN_ACTION_SELECTOR: return !memory->setup;
    default: return memory->spec->is_direct;
    }
}

static bool calls_unlisted_register(const Stmt *stmt) {
    const Extern *memory = stmt->kind == STMT_CALL ? stateful_memory(stmt->unit) : NULL;
    if (!memory || !memory->setup || memory->spec->is_direct)
        return false;
    if (memory->spec->kind == EXTERN_REGISTER)
        return !memory->api;
    return !extern_of_kind(memory->uses, EXTERN_REGISTER);
}

bool stateful_gateway_takes_name(const Table *table) {
    if (table->api || table->keys.len)
        return false;
    FOR_EACH (const Action *, action, table->actions)
        FOR_EACH (const Stmt *, stmt, action->body)
            if (calls_unlisted_register(stmt))
                return true;
    return false;
}

uint32_t stateful_call_type(const Stmt *call) {
    if (call->unit->program)
        return call->unit->program->slot << 1 | 1;
    if (call->method == METHOD_CLEAR)
        return CLEARS;
    return call->args.len ? COLOR_AWARE : COLOR_BLIND;
}

uint32_t stateful_result_bit(const Expr *result) {
    return stateful_output_position(result->index) + result->lo;
}

AlignedInputList stateful_aligned_inputs(const Pipe *pipe) {
    AlignedInputList aligned = {0};
    FOR_EACH (const Extern *, unit, pipe->externs)
        FOR_EACH (const Expr *, input, unit->inputs) {
            const uint32_t start = unit->setup ? input_index * unit->setup->width : 0;
            if (input->op == OP_FIELD && input->width % BYTE_BITS == 0)
                PUSH(aligned, (AlignedInput){unit, input, start + input->width > STATEFUL_HASH_BITS});
        }
    return aligned;
}

// The output ALUs fill the words of the result in the order 0, 2, 1, 3.
uint32_t stateful_output_position(uint32_t number) {
    return ((number >> 1 & 1) | (number & 1) << 1) * STATEFUL_ALU_BITS;
}
