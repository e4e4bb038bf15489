// The lines by which a table and its actions call their externs.
#include <inttypes.h>

#include "../action/action.h"
#include "pipefit/stateful.h"
#include "text.h"

static const AttachedMemory *memory_of(const LogicalTable *logical, const Extern *unit) {
    const Extern *source = stateful_memory(unit);
    if (logical->attached)
        FOR_EACH (const AttachedMemory *, memory, logical->attached->memories)
            if (memory->unit == source)
                return memory;
    return NULL;
}

const char *selector_register_word(const AttachedMemory *selector) {
    return asm_word(text_format("%s$salu", selector->name));
}

const char *attached_word(const LogicalTable *logical, const Extern *unit) {
    const AttachedMemory *memory = memory_of(logical, unit);
    if (!memory)
        diag_usage("table '%s' calls '%s', which was not placed with it", logical->name, unit->name);
    if (unit->program && memory->unit->spec->kind == EXTERN_ACTION_SELECTOR)
        return selector_register_word(memory);
    return asm_word(memory->name);
}

static const char *counter_text(Method method) {
    switch (method) {
    case METHOD_EXECUTE_LOG: return "counter";
    case METHOD_ENQUEUE: return "fifo push";
    case METHOD_DEQUEUE: return "fifo pop";
    case METHOD_PUSH: return "stack push";
    case METHOD_POP: return "stack pop";
    default: return "clear";
    }
}

// An argument of a call: the field of the entry's format, if the format has it.
static const char *field_or_default(bool has_field, const char *field) {
    return has_field ? field : "$DEFAULT";
}

// The index and the enable bit.
static const char *address_text(const LogicalTable *logical, const AttachedAddress *address, const char *stem,
                                HashOutput output) {
    const char *enable = field_or_default(address->has_enable, text_format("%s_pfe", stem));
    if (address->kind == ADDRESS_COUNTED)
        return text_format("%s, %s", counter_text(address->method), enable);
    if (address->kind == ADDRESS_DIRECT)
        return text_format("$DIRECT, %s", enable);
    if (address->kind == ADDRESS_STORED)
        return text_format("%s_addr, %s", stem, enable);
    const HashUnit *unit = hash_unit_for(logical, output);
    if (!unit)
        diag_usage("table '%s' has no hash unit for its %s address", logical->name, stem);
    return text_format("hash_dist %u, %s", unit->number, enable);
}

static void emit_meter_alu_call(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                                const AttachedMemory *memory) {
    const AttachedAddress *address = logical->attached->meter_address;
    const ExternKind kind = memory->unit->spec->kind;
    const char *name = asm_word(memory->name);
    const char *arguments =
        text_format("%s, %s", address_text(logical, address, "meter", HASH_TO_METER_ADDRESS),
                    field_or_default(address->has_type, "meter_type"));
    if (kind == EXTERN_ACTION_SELECTOR && CONTAINS(logical->table->externs, memory->unit)) {
        const SelectorShape shape = stateful_selector_shape(memory->unit);
        emit_line(emitter, depth, "selector: %s(%s)", name, arguments);
        emit_line(emitter, depth, "selector_length: %s(%s, %s)", name,
                  field_or_default(shape.modulus_bits, "sel_len_mod"),
                  field_or_default(shape.shift_bits, "sel_len_shift"));
    } else if (kind == EXTERN_ACTION_SELECTOR) {
        emit_line(emitter, depth, "stateful: %s(%s)", selector_register_word(memory), arguments);
    } else {
        const char *keyword = kind == EXTERN_REGISTER ? "stateful" : "meter";
        emit_line(emitter, depth, "%s: %s(%s)", keyword, name, arguments);
    }
    if (kind == EXTERN_METER)
        emit_line(emitter, depth, "meter_color: %s(%s)", name,
                  address_text(logical, address, "meter", HASH_TO_STATS_ADDRESS));
}

void emit_attached_calls(const Emitter *emitter, uint32_t depth, const LogicalTable *logical) {
    if (!logical->attached)
        return;
    FOR_EACH (const AttachedMemory *, memory, logical->attached->memories)
        if (memory->unit->spec->kind == EXTERN_COUNTER)
            emit_line(
                emitter, depth, "stats: %s(%s)", asm_word(memory->name),
                address_text(logical, logical->attached->counter_address, "counter", HASH_TO_STATS_ADDRESS));
        else
            emit_meter_alu_call(emitter, depth, logical, memory);
}

static const char *index_text(const Table *table, uint32_t action, const Stmt *call) {
    const Expr *index = call->index;
    if (!index)
        return stateful_is_counted(call) ? "$stful_counter" : "$DIRECT";
    if (index->op == OP_PARAM)
        return asm_parameter_name(table, action, index->index);
    if (index->op == OP_CONST)
        return text_format("%" PRIu64, bits_low(index->value));
    return "$hash_dist";
}

// What the ALU is to do, which stands before the index.
static const char *type_text(const Stmt *call) {
    if (call->unit->spec->kind == EXTERN_COUNTER)
        return "";
    if (call->unit->program)
        return text_format("%s, ", program_word(call->unit->program->slot));
    return text_format("%u, ", stateful_call_type(call));
}

void emit_attached_instructions(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                                const Action *action) {
    const uint32_t number = (uint32_t)INDEX_OF(logical->table->actions, action);
    FOR_EACH (const Stmt *, call, action->body)
        if (call->kind == STMT_CALL && stateful_memory(call->unit))
            emit_line(emitter, depth, "- %s(%s%s)", attached_word(logical, call->unit), type_text(call),
                      index_text(logical->table, number, call));
}
