#include "guide.h"

#include "../driver/driver.h"
#include "../program/program.h"
#include "pipefit/clause.h"
#include "pipefit/stateful.h"
#include "pipefit/stmt.h"

enum { SMALL_VALUES = 4, FIELD_CHANGE_SHARE = 4 };

uint32_t guide_draw(uint64_t *random, uint32_t limit) {
    *random = mix_bits(*random, 0);
    return (uint32_t)(*random % limit);
}

static void note_constant(Map *constants, Bits value) {
    BitsList *values = find_numbered(constants, value.width);
    values = values ? values : NEW(BitsList);
    PUSH(*values, value);
    put_numbered(constants, value.width, values);
}

static Expr *note_tested(Expr *expr, void *constants) {
    FOR_EACH (const Expr *, arg, expr->args)
        if (arg->op == OP_CONST && (expr->op == OP_EQUAL || expr->op == OP_LESS))
            note_constant(constants, arg->value);
    return expr;
}

static void note_stmt(Stmt *stmt, void *constants) {
    stmt_rewrite_reads(stmt, note_tested, constants);
}

Map program_constants(Module *module) {
    Map constants = {0};
    FOR_EACH (const Pipe *, pipe, module->pipes) {
        FOR_EACH (const Thread *, thread, pipe->threads)
            stmts_visit(thread->control, note_stmt, &constants);
        FOR_EACH (const Table *, table, pipe->tables) {
            const EntryList entries = table_entries(module, table);
            FOR_EACH (const Entry *, entry, entries)
                FOR_EACH (const Pattern *, pattern, entry->patterns)
                    note_constant(&constants, pattern->value);
        }
    }
    return constants;
}

// Small numbers are ports, groups and sessions that exist.
static Bits draw_value(const Guide *guide, uint64_t *random, uint32_t width) {
    const BitsList *tested = find_numbered(guide->constants, width);
    const uint32_t kind = guide_draw(random, 3);
    if (kind == 0 && tested)
        return tested->at[guide_draw(random, tested->len)];
    return kind == 1 ? mixed_bits(*random, width) : bits_of(width, guide_draw(random, SMALL_VALUES));
}

static void write_input(Bytes input, uint64_t first_bit, Bits value) {
    for (uint32_t i = 0; i < value.width && (first_bit + i) / 8 < input.len; i++) {
        uint8_t *byte = &input.at[(first_bit + i) / 8];
        const uint8_t bit = (uint8_t)(0x80 >> (first_bit + i) % 8);
        *byte = bits_test(value, value.width - 1 - i) ? *byte | bit : *byte & (uint8_t)~bit;
    }
}

// Changes the packet, and the fields that came from it, so that the expression has this value, if it can.
static void bend(Pass *pass, const Expr *expr, Bits value) {
    const FieldState *state = expr->op == OP_FIELD ? &pass->phv->fields.at[expr->field->id] : NULL;
    if (expr->op == OP_LOOKAHEAD) {
        write_input(pass->input, pass->cursor + expr->lo, value);
    } else if (state && state->end && !expr->field->is_intrinsic) {
        const uint64_t end = state->end;
        write_input(pass->input, end - expr->lo - expr->width, value);
        assign(pass, expr, value);
        pass->phv->fields.at[expr->field->id].end = end;
    } else if (expr->op == OP_CONCAT) {
        uint32_t top = value.width;
        FOR_EACH (const Expr *, part, expr->args)
            bend(pass, part, bits_slice(value, top -= part->width, part->width));
    } else if (expr->op == OP_ELEMENT &&
               evaluate_number(pass, expr->args.at[0]) < expr->stack->elements.len) {
        const FieldList fields = expr->stack->elements.at[evaluate_number(pass, expr->args.at[0])]->fields;
        if (expr->index < fields.len)
            bend(pass, expr_field_slice(fields.at[expr->index], expr->lo, expr->width), value);
    }
}

static void bend_fields(Pass *pass, Guide *guide, const State *state) {
    FOR_EACH (const Stmt *, stmt, state->body)
        for (uint32_t i = 0; stmt->kind == STMT_EXTRACT && stmt->header && i < stmt->header->fields.len;
             i++) {
            Field *field = stmt->header->fields.at[i];
            if (!field->length &&
                guide_draw(&guide->random, 100 * FIELD_CHANGE_SHARE) < guide->change_percent)
                bend(pass, expr_field(field), draw_value(guide, &guide->random, field->width));
        }
}

void guide_parser(Pass *pass, const State *state) {
    Guide *guide = pass->device->guide;
    guide->is_undefined |= (pass->parser_error & PARSER_PARTIAL_HEADER) != 0;
    if (!guide->input.at)
        guide->input = pass->input;
    if (!guide->choices || guide->input.at != pass->input.at || pass->has_stopped)
        return;
    bend_fields(pass, guide, state);
    if (!state->transitions.len || guide_draw(&guide->random, 100) >= guide->change_percent)
        return;
    const Transition *wanted = state->transitions.at[guide_draw(&guide->random, state->transitions.len)];
    FOR_EACH (const Pattern *, pattern, wanted->patterns) {
        const Expr *key = state->keys.at[pattern_index];
        const Bits kept = pattern->is_range ? bits_of(key->width, 0)
                                            : bits_and(evaluate(pass, key), bits_not(pattern->mask));
        bend(pass, key, bits_or(kept, pattern->value));
    }
}

// An index stays within its extern, as the driver demands.
static const char *call_text(const Guide *guide, const Table *table, Choice choice, BitsList *args) {
    const ApiAction *action = table->api->actions.at[choice.action];
    TextList texts = {0};
    FOR_EACH (const Parameter *, parameter, action->parameters) {
        const Bits value = draw_value(guide, &choice.seed, parameter->width);
        const uint64_t limit = parameter_limit(table->actions.at[choice.action], parameter_index);
        PUSH(*args, limit == UINT64_MAX ? value : bits_of(value.width, bits_low(value) % limit));
        PUSH(texts, text_format("%s:%s", parameter->name, bits_text(LAST(*args))));
    }
    return text_format("\"%s\"(%s)", action->name, text_join(texts, ", "));
}

// A key that nothing has written is left free if it can be, since it may read an invalid header.
static const char *keys_text(Pass *pass, const Table *table, PatternList *patterns) {
    TextList texts = {0};
    FOR_EACH (const ApiKey *, key, table->api->keys) {
        if (key->match == MATCH_SELECTOR)
            continue;
        const Expr *source = table->keys.at[key_index]->value;
        const bool is_written = source->op != OP_FIELD || phv_is_set(pass->phv, source->field);
        const bool is_named = is_written || key->match == MATCH_EXACT || key->match == MATCH_PARTITION;
        const Bits value =
            is_named ? bits_resize(evaluate(pass, source), key->width, false) : bits_of(key->width, 0);
        PUSH(*patterns, MAKE(Pattern, .value = value, .mask = is_named ? bits_ones(key->width) : value));
        if (is_named)
            PUSH(texts, text_format(" \"%s\":%s", key->name, bits_text(value)));
    }
    return text_join(texts, "");
}

static void find_hash(Stmt *stmt, void *found) {
    *(bool *)found |= needs_hit_path(stmt) || (stmt->index && expr_contains_op(stmt->index, OP_FIELD)) ||
                      (stmt->kind == STMT_CALL && stmt->args.len) ||
                      annotation_find(stmt->annotations, "in_hash");
}

// The driver lets no action that hashes become the default, unless the table has no key.
static bool may_become_default(const Table *table, uint32_t action) {
    bool hashes = false;
    if (table->keys.len && action != table->default_action)
        stmts_visit(table->actions.at[action]->body, find_hash, &hashes);
    return !hashes && !table->has_const_default && !table->actions.at[action]->is_table_only;
}

// Half the entries of a table with a selector go through a group of one member. Returns what the entry names.
static const char *binding_text(Guide *guide, const Table *table, Choice choice, const char *call) {
    const Extern *selector = extern_of_kind(table->externs, EXTERN_ACTION_SELECTOR);
    if (!selector || !selector->api || choice.seed % 2)
        return call;
    const ApiExtern *profile = profile_of(table->api);
    const uint32_t number = table->api->id + 1;
    PUSH(guide->commands, text_format("member \"%s.%s\" %u %s", profile->pipe, profile->name, number, call));
    PUSH(guide->commands,
         text_format("group \"%s.%s\" %u %u", selector->api->pipe, selector->api->name, number, number));
    return text_format("group %u", number);
}

void guide_table(Pass *pass, const Table *table) {
    Guide *guide = pass->device->guide;
    const ApiTable *api = table->api;
    if (!api || !guide->choices || CONTAINS(guide->tables, api))
        return;
    PUSH(guide->tables, (ApiTable *)api);
    const Choice choice = guide->choices[api->id];
    if (!choice.hits || choice.action >= api->actions.len)
        return;
    Binding binding = {.kind = BIND_ACTION, .number = choice.action};
    const char *call = call_text(guide, table, choice, &binding.args),
               *name = text_format("\"%s.%s\"", api->pipe, api->name);
    Entries *entries = device_entries(pass->device, table);
    if (table->keys.len && !api->has_const_entries && !api->entry_count &&
        !api->actions.at[choice.action]->is_default_only) {
        PatternList patterns = {0};
        const char *keys = keys_text(pass, table, &patterns),
                   *named = binding_text(guide, table, choice, call);
        PUSH(guide->commands, text_format("add %s%s %s", name, keys, named));
        entries_add(entries, patterns, 0, binding);
    } else if (may_become_default(table, choice.action)) {
        PUSH(guide->commands, text_format("setdefault %s %s", name, call));
        entries->fallback = CLONE(Binding, &binding);
    }
}

// A real switch is slow to clear whole registers between cases, so each case sets the entries that it uses.
void guide_register(Pass *pass, const Extern *owner, const Memory *memory, uint64_t place) {
    const ExternSpec *spec = owner->spec;
    if (!owner->api || spec->kind != EXTERN_REGISTER || spec->is_direct || place >= spec->size)
        return;
    const TypeMemberList leaves = type_leaves(spec->type);
    const uint64_t *halves = memory->initial.halves;
    const Bits both = bits_concat(bits_of(64, halves[1]), bits_of(64, halves[0]));
    const char *command =
        text_format("set_register \"%s.%s\"(%u)", owner->api->pipe, owner->api->name, (uint32_t)place);
    FOR_EACH (const TypeMember *, leaf, leaves)
        command = text_format("%s %s:%s", command, leaf_index ? "hi" : "lo",
                              bits_text(bits_slice(both, 64 * leaf_index, leaf->type->width)));
    if (!pass->device->options.junk && leaves.len <= STATEFUL_HALVES)
        text_add_unique(&pass->device->guide->commands, command);
}
