// Splits a register that is too large for one ALU into several, in as many stages. Each call becomes one call
// for each part, under a test of the index's top bits. The driver numbers the parts' entries in the order of
// their stages.
#include "../symbolic/edit.h"
#include "calls.h"
#include "pipefit/number.h"

typedef struct {
    const Converter *converter;
    uint32_t part_bits; // of an index
    ExternList parts;
    ExternList *actions; // by the ID of an action: it, and its copies for the later parts
    StmtList calls;
    Expr *indexes[Gress_count]; // temporaries
} RegisterSplit;

static StmtList calls_of(const Converter *converter, const Extern *memory) {
    StmtList calls = {0};
    for (uint32_t id = 0; id < converter->usage_count; id++)
        if (stateful_memory(converter->pipe->externs.at[id]) == memory)
            APPEND(calls, converter->usages[id].calls);
    return calls;
}

static bool is_only_indexed(const Pipe *pipe, const Extern *memory, StmtList calls) {
    FOR_EACH (const Extern *, unit, pipe->externs)
        if (unit->spec->kind == EXTERN_ACTION_SELECTOR && CONTAINS(unit->uses, memory))
            return false;
    FOR_EACH (const Stmt *, call, calls)
        if (call->method != METHOD_EXECUTE)
            return false;
    return !memory->spec->is_direct && !memory->setup->gives_address;
}

static Extern *copy_of(Pipe *pipe, const Extern *unit, uint32_t number) {
    Extern *copy = CLONE(Extern, unit);
    copy->name = text_format("%s$part%u", unit->name, number);
    copy->uses = (ExternList){0};
    copy->inputs = (ExprList){0};
    APPEND(copy->uses, unit->uses);
    APPEND(copy->inputs, unit->inputs);
    ADD_TO_POOL(pipe->externs, copy);
    return copy;
}

static void make_parts(RegisterSplit *split, Extern *memory) {
    const ExternSpec *whole = memory->spec;
    const uint32_t size = 1U << split->part_bits;
    for (uint32_t number = 0; number < div_up(whole->size, size); number++) {
        Extern *part = number ? copy_of(split->converter->pipe, memory, number) : memory;
        part->first_entry = number * size;
        part->spec = CLONE(ExternSpec, whole);
        part->spec->size = MIN(size, whole->size - part->first_entry);
        PUSH(split->parts, part);
    }
}

static void copy_action(RegisterSplit *split, Extern *action) {
    FOR_EACH (Extern *, part, split->parts) {
        Extern *copy = part_index ? copy_of(split->converter->pipe, action, part_index) : action;
        copy->uses.at[INDEX_OF(copy->uses, split->parts.at[0])] = part;
        PUSH(split->actions[action->id], copy);
    }
}

// Whether every call takes its index from the same field, and leaves that as it is.
static bool has_steady_index(StmtList calls) {
    FOR_EACH (const Stmt *, call, calls) {
        if (call->index->op != OP_FIELD || !expr_equal(call->index, calls.at[0]->index))
            return false;
        FOR_EACH (const Expr *, result, call->results)
            if (expr_overlaps(result, call->index))
                return false;
    }
    return true;
}

// All the calls of a part lie in one stage, where one field for their indexes takes just one hash unit.
static Expr *index_for(RegisterSplit *split, const Stmt *call, uint32_t width, StmtList *out) {
    if (call->index->width == width && has_steady_index(split->calls))
        return call->index;
    Expr **index = &split->indexes[call->unit->gress];
    if (!*index)
        *index = temporary(split->converter, call->unit, width);
    PUSH(*out, stmt_assign(call->pos, *index, expr_resize(call->index, width, false)));
    return *index;
}

// The tests follow each other, with no `else`, so that each part's table can follow that of the one before.
static void call_parts(RegisterSplit *split, Stmt *call, StmtList *out) {
    const uint32_t low_bits = split->part_bits, high_bits = log2_up(split->parts.len);
    Expr *index = index_for(split, call, low_bits + high_bits, out);
    FOR_EACH (Extern *, action, split->actions[call->unit->id]) {
        const StmtList own = stmts_clone(stmts_of(call));
        own.at[0]->unit = action;
        own.at[0]->index = expr_slice(index, 0, stateful_index_bits(split->parts.at[action_index]));
        Expr *is_chosen = expr_binary(OP_EQUAL, expr_slice(index, low_bits, high_bits),
                                      expr_number(high_bits, action_index));
        PUSH(*out, stmt_if(call->pos, is_chosen, own, (StmtList){0}));
    }
}

static StmtList spread_calls(StmtList stmts, void *context) {
    RegisterSplit *split = context;
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts)
        if (is_memory_call(stmt) && stateful_memory(stmt->unit) == split->parts.at[0])
            call_parts(split, stmt, &out);
        else
            PUSH(out, stmt);
    return out;
}

static void split_register(const Converter *converter, Extern *memory) {
    const uint64_t most = stateful_alu_capacity(converter->chip, memory);
    if (memory->spec->size <= most || !most)
        return;
    RegisterSplit split = {converter, bit_length(most) - 1,
                           .actions = NEW_ARRAY(ExternList, converter->usage_count),
                           calls_of(converter, memory)};
    if (div_up(memory->spec->size, 1U << split.part_bits) > converter->chip->stages ||
        !is_only_indexed(converter->pipe, memory, split.calls))
        return;
    make_parts(&split, memory);
    for (uint32_t id = 0; id < converter->usage_count; id++) {
        Extern *action = converter->pipe->externs.at[id];
        if (action != memory && stateful_memory(action) == memory)
            copy_action(&split, action);
    }
    edit_controls(converter->pipe, spread_calls, &split);
}

void split_large_registers(const Converter *converter) {
    for (uint32_t id = 0; id < converter->usage_count; id++) {
        Extern *unit = converter->pipe->externs.at[id];
        if (unit->spec->kind == EXTERN_REGISTER && unit->setup)
            split_register(converter, unit);
    }
}
