// Prints a table's `actions` and its action data table. Each action has its instructions, and tells the
// driver where its parameters and constants go among the immediates and in the action data.
#include <inttypes.h>

#include "../attached/attached.h"
#include "../match/match.h"
#include "pipefit/map.h"
#include "pipefit/number.h"
#include "text.h"

enum { ACTION_DEPTH = TABLE_DEPTH + 1 };

static const ApiAction *listed_action(const Table *table, uint32_t action) {
    return table->api && action < table->api->actions.len ? table->api->actions.at[action] : NULL;
}

// Two actions of a table that the control plane does not know may have one name.
static const char *asm_action_name(const Table *table, uint32_t action) {
    const ApiAction *listed = listed_action(table, action);
    const Action *own = table->actions.at[action];
    if (listed)
        return asm_public_word(listed->name, own->pos);
    for (uint32_t other = 0; other < action; other++)
        if (text_equal(table->actions.at[other]->name, own->name))
            return asm_word(text_format("%s$%u", own->name, action));
    return asm_word(own->name);
}

const char *asm_parameter_name(const Table *table, uint32_t action, uint32_t parameter) {
    const ApiAction *listed = listed_action(table, action);
    const Action *own = table->actions.at[action];
    if (listed && parameter < listed->parameters.len)
        return asm_public_word(listed->parameters.at[parameter]->name, own->pos);
    return asm_word(own->parameters.at[parameter]->name);
}

static void emit_parameters(const Emitter *emitter, const Table *table, uint32_t action) {
    TextList items = {0};
    FOR_EACH (const Parameter *, parameter, table->actions.at[action]->parameters)
        PUSH(items,
             text_format("%s: %u", asm_parameter_name(table, action, parameter_index), parameter->width));
    if (items.len)
        emit_line(emitter, ACTION_DEPTH, "- p4_param_order: { %s }", text_join(items, ", "));
}

static const char *why_not_default(const Table *table, uint32_t action) {
    if (table->has_const_default)
        return "has_const_default";
    return table->actions.at[action]->is_table_only ? "user_indicated_table_only" : "uses_hash_dist";
}

static const char *default_key(const ActionCode *code) {
    return code->runs_on_hit ? "default_action" : "default_only_action";
}

// An action that can never run is listed all the same, and the assembler wants it allowed somewhere.
static void emit_permissions(const Emitter *emitter, const LogicalTable *logical, uint32_t action) {
    const ActionCode *code = logical->actions->codes.at[action];
    const Table *table = logical->table;
    const bool is_default = action == table->default_action;
    const bool is_allowed = is_default || code->runs_on_miss || !code->runs_on_hit;
    const char *on_hit = code->runs_on_hit ? "true" : "false, reason: user_indicated_default_only";
    emit_line(emitter, ACTION_DEPTH, "- hit_allowed: { allowed: %s }", on_hit);
    const char *allowed = "true";
    if (!is_allowed)
        allowed = text_format("false, reason: %s", why_not_default(table, action));
    else if (is_default && table->has_const_default)
        allowed = "true, is_constant: true";
    emit_line(emitter, ACTION_DEPTH, "- %s: { allowed: %s }", default_key(code), allowed);
}

// The names that one action gives to the bits of its immediates, or of its entry in the action table.
typedef struct {
    const Table *table;
    uint32_t action;
    bool is_entry;
    TextList items;
} Aliases;

static const char *place_of(const Aliases *aliases, uint32_t lo, uint32_t width) {
    if (aliases->is_entry)
        return entry_bits_text(lo, width);
    return text_format("immediate(%u..%u)", lo, lo + width - 1);
}

static void alias_parameter(Aliases *aliases, uint32_t lo, const Expr *bits) {
    PUSH(aliases->items,
         text_format("%s.%u-%u: %s", asm_parameter_name(aliases->table, aliases->action, bits->index),
                     bits->lo, bits->lo + bits->width - 1, place_of(aliases, lo, bits->width)));
}

// A conditional constant needs a workaround. The driver ignores a condition on a constant among the
// immediates, and it writes zero for a parameter that is used only as a condition. So each 1 bit of such a
// constant is declared as a copy of the condition. In an action data entry only the lowest bit is, since the
// driver takes at most 255 fields there.
static void alias_constant(Aliases *aliases, const DataField *field) {
    const uint64_t value = bits_low(field->value->value);
    const uint32_t width = field->value->width, number = aliases->items.len;
    uint32_t copied = 0;
    if (field->condition)
        copied = aliases->is_entry ? 1 : width;
    FOR_EACH_BIT (bit, value & low_mask(copied))
        alias_parameter(aliases, field->lo + (uint32_t)bit, field->condition);
    if (copied < width)
        PUSH(aliases->items,
             text_format("$constant%u: %s, $constant%u: %" PRIu64, number,
                         place_of(aliases, field->lo + copied, width - copied), number, value >> copied));
}

static void add_aliases(Aliases *aliases, DataFieldList fields, bool is_entry) {
    aliases->is_entry = is_entry;
    FOR_EACH (const DataField *, field, fields)
        if (field->value->op == OP_CONST)
            alias_constant(aliases, field);
        else
            alias_parameter(aliases, field->lo, field->value);
}

static void add_conditional(DataFieldList fields, uint32_t parameter, const char *path, TextList *items) {
    FOR_EACH (const DataField *, field, fields)
        if (field->condition && field->condition->index == parameter)
            PUSH(*items, text_format("%s(%u..%u)", path, field->lo, field->lo + field->value->width - 1));
}

static void emit_data(const Emitter *emitter, const LogicalTable *logical, uint32_t action) {
    const ActionCode *code = logical->actions->codes.at[action];
    const Table *table = logical->table;
    Aliases aliases = {.table = table, .action = action};
    TextList conditions = {0};
    add_aliases(&aliases, code->immediates, false);
    add_aliases(&aliases, code->entry, true);
    if (aliases.items.len)
        emit_line(emitter, ACTION_DEPTH, "- { %s }", text_join(aliases.items, ", "));
    for (uint32_t parameter = 0; parameter < table->actions.at[action]->parameters.len; parameter++) {
        TextList places = {0};
        add_conditional(code->immediates, parameter, "immediate", &places);
        add_conditional(code->entry, parameter, "action_data_table", &places);
        if (places.len)
            PUSH(conditions, text_format("%s: [%s]", asm_parameter_name(table, action, parameter),
                                         text_join(places, ", ")));
    }
    if (conditions.len)
        emit_line(emitter, ACTION_DEPTH, "- mod_cond_value: { %s }", text_join(conditions, ", "));
}

static void emit_action(const Emitter *emitter, const LogicalTable *logical, uint32_t action) {
    const ActionCode *code = logical->actions->codes.at[action];
    const int hit_code = code->runs_on_hit ? (int)code->code : -1;
    emit_line(emitter, ACTION_DEPTH, "%s(%d, %u):", asm_action_name(logical->table, action), hit_code,
              code->address);
    emit_parameters(emitter, logical->table, action);
    emit_permissions(emitter, logical, action);
    emit_line(emitter, ACTION_DEPTH, "- handle: 0x%x", code->handle);
    const char *notes = user_annotations_text(logical->table->actions.at[action]->annotations);
    if (notes)
        emit_line(emitter, ACTION_DEPTH, "- context_json: { %s }", notes);
    emit_action_successors(emitter, ACTION_DEPTH, logical, action);
    emit_data(emitter, logical, action);
    const PayloadReader reader = payload_reader(logical);
    FOR_EACH (const Operation *, operation, code->operations)
        emit_line(emitter, ACTION_DEPTH, "- %s", operation_text(operation, reader));
    if (code->runs_on_hit || code->runs_on_miss)
        emit_attached_instructions(emitter, ACTION_DEPTH, logical, logical->table->actions.at[action]);
}

static void emit_default(const Emitter *emitter, const LogicalTable *logical) {
    const Table *table = logical->table;
    TextList arguments = {0};
    emit_line(emitter, TABLE_DEPTH, "%s: %s", default_key(logical->actions->codes.at[table->default_action]),
              asm_action_name(table, table->default_action));
    FOR_EACH (Bits, value, table->default_args)
        PUSH(arguments,
             text_format("%s: \"%s\"", asm_parameter_name(table, table->default_action, value_index),
                         bits_text(value)));
    if (arguments.len)
        emit_line(emitter, TABLE_DEPTH, "default_action_parameters: { %s }", text_join(arguments, ", "));
}

static const char *action_table_word(const LogicalTable *logical) {
    const Extern *profile = logical->actions->table->profile;
    if (profile)
        return asm_word(text_format("%s$data$%u", profile->name, logical->stage));
    return asm_word(text_format("%s$data", logical->name));
}

static const char *address_text(const LogicalTable *logical) {
    const HashUnit *unit = hash_unit_for(logical, HASH_TO_ACTION_ADDRESS);
    if (unit)
        return text_format("hash_dist %u", unit->number);
    return logical->actions->table->profile ? "action_addr" : "$DIRECT";
}

void emit_actions(const Emitter *emitter, const LogicalTable *logical, const char *owner) {
    emit_action_bus(emitter, logical, false);
    if (logical->actions->table)
        emit_line(emitter, TABLE_DEPTH, "action: %s(%s, $DEFAULT)", action_table_word(logical),
                  address_text(logical));
    const char *code_field = logical->actions->code_bits ? "action" : "$DEFAULT";
    emit_line(emitter, TABLE_DEPTH, "instruction: %s(%s, $DEFAULT)", owner, code_field);
    emit_line(emitter, TABLE_DEPTH, "actions:");
    for (uint32_t action = 0; action < logical->table->actions.len; action++)
        emit_action(emitter, logical, action);
    emit_default(emitter, logical);
}

// Each action needs a format of its own, to which the assembler adds its padding.
static void emit_formats(const Emitter *emitter, const LogicalTable *logical, Map *printed) {
    const uint32_t entry_bits = logical->actions->table->entry_bits;
    TextList words = {0};
    for (uint32_t lo = 0; lo < entry_bits; lo += SRAM_WORD_BITS)
        PUSH(words, text_format("$word%u: %u..%u", lo / SRAM_WORD_BITS, lo,
                                MIN(lo + SRAM_WORD_BITS, entry_bits) - 1));
    for (uint32_t action = 0; action < logical->table->actions.len; action++) {
        const char *name = asm_action_name(logical->table, action);
        if (!map_get(printed, name))
            emit_line(emitter, TABLE_DEPTH, "format %s: { %s }", name, text_join(words, ", "));
        map_put(printed, name, printed);
    }
}

void emit_action_table(const Emitter *emitter, const LogicalTable *logical) {
    const ActionTable *table = logical->actions->table;
    Map printed = {0};
    if (!table || table->is_borrowed)
        return;
    emit_line(emitter, 1, "action %s:", action_table_word(logical));
    if (table->profile)
        emit_line(emitter, TABLE_DEPTH, "p4: { name: %s, size: %u }",
                  asm_string(extern_public_name(table->profile)), table->profile->spec->size);
    else
        emit_line(emitter, TABLE_DEPTH, "p4: { name: %s, how_referenced: direct }",
                  asm_string(text_format("%s$action", table_public_name(logical->table))));
    emit_action_memory(emitter, TABLE_DEPTH, table->memory);
    FOR_EACH (const LogicalTable *, user, emitter->pipe->placement->tables)
        if (user == logical || (table->profile && user->stage == logical->stage && user->actions &&
                                user->actions->table && user->actions->table->profile == table->profile))
            emit_formats(emitter, user, &printed);
    emit_action_bus(emitter, logical, true);
}

void emit_entry_action(const Emitter *emitter, uint32_t depth, const LogicalTable *logical,
                       const Entry *entry) {
    TextList arguments = {0};
    FOR_EACH (Bits, value, entry->args)
        PUSH(arguments,
             text_format("{ parameter_name: %s, value: \"%s\" }",
                         asm_string(asm_parameter_name(logical->table, entry->action, value_index)),
                         bits_text(value)));
    emit_line(emitter, depth, "action_handle: 0x%x", logical->actions->codes.at[entry->action]->handle);
    emit_line(emitter, depth, "action_parameters_values: [%s]", text_join(arguments, ", "));
}
