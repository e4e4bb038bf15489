// Chooses a register's mode. Calls without an index take their address from a counter in the register, which
// can serve as one of a log, a queue, a stack, a clear or a sweep.
#include <inttypes.h>

#include "program.h"

static StatefulMode mode_of(Method method) {
    switch (method) {
    case METHOD_EXECUTE_LOG: return STATEFUL_LOG;
    case METHOD_ENQUEUE:
    case METHOD_DEQUEUE: return STATEFUL_QUEUE;
    case METHOD_PUSH:
    case METHOD_POP: return STATEFUL_STACK;
    case METHOD_CLEAR: return STATEFUL_CLEARED;
    default: return STATEFUL_SWEPT;
    }
}

// Whether one call starts a walk through all the entries, which goes on without packets.
static bool walks_all_entries(StatefulMode mode) {
    return mode == STATEFUL_CLEARED || mode == STATEFUL_SWEPT;
}

static void check_call(const Alu *alu, const Stmt *call, const Stmt *first) {
    const Extern *memory = alu->memory;
    const StatefulMode mode = mode_of(call->method);
    const char *method = Method_name(call->method);
    if (mode != STATEFUL_LOG && !alu->chip->stateful->has_queues)
        diag_fatal(EXIT_PROGRAM, call->pos, "the registers of %s have no '%s'", alu->chip->name, method);
    if (memory->spec->is_direct)
        diag_fatal(EXIT_PROGRAM, call->pos,
                   "%s is direct, and its table's one address cannot also serve '%s'; use a Register",
                   memory->name, method);
    if (mode != mode_of(first->method))
        diag_fatal(EXIT_PROGRAM, call->pos,
                   "%s has one counter, which cannot serve both '%s' and the '%s' on line %u", memory->name,
                   method, Method_name(first->method), first->pos.line);
    if (mode == STATEFUL_SWEPT && stateful_entry_bits(memory->spec) != SRAM_WORD_BITS)
        diag_fatal(EXIT_PROGRAM, call->pos,
                   "a sweep visits one entry in each word, so those of %s must have %d bits", memory->name,
                   SRAM_WORD_BITS);
    if (mode != STATEFUL_CLEARED && alu->width == 1)
        diag_fatal(EXIT_PROGRAM, call->pos, "'%s' needs entries of at least 8 bits", method);
    if (!walks_all_entries(mode))
        return;
    FOR_EACH (const Expr *, arg, call->args)
        if (arg->op != OP_CONST)
            diag_fatal(EXIT_PROGRAM, call->pos, "the arguments of '%s' must be constants", method);
    if (call->unit != first->unit || call->args.len != first->args.len ||
        (call->args.len && !expr_equal(expr_concat(call->args), expr_concat(first->args))))
        diag_fatal(EXIT_PROGRAM, call->pos, "%s can have one '%s', and that on line %u differs", memory->name,
                   method, first->pos.line);
}

// The arguments are the value of a clear, and then perhaps what calls give in the meantime.
static void take_arguments(const Alu *alu, const Stmt *call, StatefulSetup *setup) {
    BitsList values = {0};
    FOR_EACH (const Expr *, arg, call->args)
        PUSH(values, arg->value);
    uint32_t members = 0;
    if (setup->mode == STATEFUL_CLEARED)
        members = stateful_member_widths(alu->memory->spec).len;
    if (values.len > members && setup->mode == STATEFUL_SWEPT)
        diag_fatal(EXIT_PROGRAM, call->pos,
                   "a sweep has no 'busy' value: calls give what its action does in the meantime");
    if (values.len > members)
        setup->busy = (uint32_t)bits_low(values.at[members]);
    values.len = MIN(values.len, members);
    split_entry(alu, values, &setup->cleared_lo, &setup->cleared_hi);
}

// The counter runs through whole SRAMs. That shows, unless a full log would do nothing at all.
static void check_capacity(const Alu *alu, StmtList calls, StatefulMode mode) {
    const Extern *memory = alu->memory;
    const uint64_t capacity = stateful_capacity(memory->spec);
    FOR_EACH (const Stmt *, call, calls)
        if (capacity != memory->spec->size && stateful_is_counted(call) &&
            (mode != STATEFUL_LOG || !alu->chip->stateful->has_queues || call->results.len ||
             call->unit->overflow.len))
            diag_fatal(EXIT_PROGRAM, call->pos,
                       "a %s fills whole SRAMs, so %s would be full at %" PRIu64
                       " entries, and not at %u; declare it with that size",
                       StatefulMode_name(mode), memory->name, capacity, memory->spec->size);
}

void choose_mode(const Alu *alu, StmtList calls, StatefulSetup *setup) {
    const Stmt *first = NULL;
    FOR_EACH (const Stmt *, call, calls) {
        if (!stateful_is_counted(call))
            continue;
        if (!first)
            first = call;
        check_call(alu, call, first);
    }
    if (!first)
        return;
    setup->mode = mode_of(first->method);
    if (walks_all_entries(setup->mode))
        take_arguments(alu, first, setup);
    else
        check_capacity(alu, calls, setup->mode);
}
