// The invariants of each level: what a tool may take for granted. The chip's rules are ir-check's.
#include "verify.h"

#include "pipefit/chip.h"
#include "pipefit/container.h"
#include "pipefit/filter.h"
#include "pipefit/stateful.h"

static void verify_field(Verifier *verifier, const Field *field) {
    verifier_enter(verifier, field->name, field->gress, 0);
    require(verifier, field->width && field->width <= BITS_MAX_WIDTH, "the width is out of range");
    require(verifier,
            (!field->length || field->length->gress == field->gress) &&
                (!field->flag || (field->flag->gress == field->gress && field->flag->width == 1)) &&
                (!field->header || field->header->gress == field->gress),
            "its header, its length or its flag does not suit it");
    FOR_EACH (const Expr *, part, field->carries)
        verify_expr_of(verifier, part, OP(FIELD) | OP(ANY), "what it carries");
}

static void verify_header(Verifier *verifier, const Header *header) {
    verifier_enter(verifier, header->name, header->gress, 0);
    require(verifier,
            header->valid->width == 1 && header->valid->gress == header->gress &&
                field_takes_container(header->valid),
            "validity is not one bit of its thread");
    FOR_EACH (const Field *, field, header->fields) {
        require(verifier, field->gress == header->gress, "a field belongs to another thread");
        require(verifier, field_takes_container(field), "a field is of a kind that no header has");
    }
}

// A header lists its fields, and each of those names it; the tools go both ways.
static void verify_membership(Verifier *verifier, const Pipe *pipe) {
    const Header **listed_by = NEW_ARRAY(const Header *, pipe->fields.len);
    FOR_EACH (const Header *, header, pipe->headers) {
        verifier_enter(verifier, header->name, header->gress, 0);
        require(verifier, header->valid->header == header, "its validity does not name it as its header");
        listed_by[header->valid->id] = header;
        FOR_EACH (const Field *, field, header->fields) {
            require(verifier, !listed_by[field->id], "a field is listed twice");
            listed_by[field->id] = header;
        }
    }
    FOR_EACH (const Field *, field, pipe->fields) {
        verifier_enter(verifier, field->name, field->gress, 0);
        require(verifier, field->header == listed_by[field->id] || field->kind == FIELD_CLOT,
                "its `header` is not the header that lists it");
    }
}

static bool headers_are_alike(const Header *a, const Header *b) {
    for (uint32_t i = 0; i < a->fields.len && i < b->fields.len; i++)
        if (a->fields.at[i]->width != b->fields.at[i]->width)
            return false;
    return a->fields.len == b->fields.len;
}

static void verify_stack(Verifier *verifier, const Stack *stack) {
    verifier_enter(verifier, stack->name, stack->next_index->gress, 0);
    require(verifier,
            stack->elements.len && stack->next_index->width == 32 && !from_level(verifier, LEVEL_PIPE),
            "the stack is malformed or out of place");
    FOR_EACH (const Header *, element, stack->elements)
        require(verifier,
                element->gress == verifier->gress && headers_are_alike(element, stack->elements.at[0]),
                "the elements differ");
}

static bool pattern_suits(const Pattern *pattern, const Expr *key) {
    return pattern->value.width == key->width &&
           (pattern->is_range ? pattern->high : pattern->mask).width == key->width;
}

static bool args_suit(const Table *table, uint32_t action, BitsList args) {
    if (action >= table->actions.len || args.len != table->actions.at[action]->parameters.len)
        return false;
    FOR_EACH (const Parameter *, parameter, table->actions.at[action]->parameters)
        if (args.at[parameter_index].width != parameter->width)
            return false;
    return true;
}

static void verify_entry(Verifier *verifier, const Table *table, const Entry *entry) {
    uint32_t count = 0;
    bool suits = args_suit(table, entry->action, entry->args);
    FOR_EACH (const Key *, key, table->keys)
        if (key->match != MATCH_SELECTOR)
            suits = suits && count < entry->patterns.len &&
                    pattern_suits(entry->patterns.at[count++], key->value);
    require(verifier, suits && count == entry->patterns.len, "an entry does not suit the keys or its action");
}

static bool suits_api(const Table *table) {
    const ApiTable *api = table->api;
    if (!api)
        return true;
    uint32_t count = 0;
    FOR_EACH (const ApiKey *, key, api->keys)
        count += key->match != MATCH_DLEFT_HASH;
    if (count > table->keys.len || api->actions.len > table->actions.len)
        return false;
    FOR_EACH (const ApiAction *, action, api->actions)
        if (action->parameters.len > table->actions.at[action_index]->parameters.len)
            return false;
    return true;
}

static void verify_key(Verifier *verifier, const Key *key) {
    verify_expr_of(verifier, key->value, from_level(verifier, LEVEL_PIPE) ? OP(FIELD) : UINT64_MAX, "a key");
    require(verifier,
            (!key->mask.width || key->mask.width == key->value->width) &&
                key->skipped_bits <= key->value->width,
            "a key's mask or its skipped bits do not suit it");
}

static void verify_table(Verifier *verifier, const Table *table) {
    verifier_enter(verifier, table->name, table->gress, IN_ACTION);
    if (table->condition) {
        verify_expr(verifier, table->condition);
        require(verifier,
                may_have_reached(verifier, LEVEL_PIPE) && table->condition->width == 1 && !table->keys.len &&
                    !table->actions.len && !table->api && !table->entries.len && !table->externs.len,
                "the gateway is malformed");
        return;
    }
    FOR_EACH (const Key *, key, table->keys)
        verify_key(verifier, key);
    FOR_EACH (const Extern *, unit, table->externs)
        require(verifier,
                !stateful_memory(unit) || unit->spec->is_direct || unit->spec->kind == EXTERN_ACTION_SELECTOR,
                "the table owns an extern that needs an index");
    require(verifier, args_suit(table, table->default_action, table->default_args),
            "the default action is absent, or its arguments do not suit it");
    require(verifier, suits_api(table), "a key, an action or a parameter of the API is absent");
    require(verifier, !table->proxy_hash || table->proxy_hash->spec->kind == EXTERN_HASH,
            "the proxy hash is none");
    FOR_EACH (const Entry *, entry, table->entries)
        verify_entry(verifier, table, entry);
    FOR_EACH (const Action *, action, table->actions) {
        verifier->action = action;
        verify_parameters(verifier, action->parameters);
        verify_stmts(verifier, action->body);
        require(verifier, action->is_clause || !from_level(verifier, LEVEL_ALLOCATED),
                "an action is not a clause");
    }
}

static void verify_state(Verifier *verifier, const State *state, Gress gress) {
    verifier_enter(verifier, state->name, gress, IN_PARSER);
    verify_stmts(verifier, state->body);
    verify_exprs(verifier, state->keys);
    FOR_EACH (const Transition *, transition, state->transitions) {
        bool suits = !transition->patterns.len || transition->patterns.len == state->keys.len;
        for (uint32_t i = 0; suits && i < transition->patterns.len; i++)
            suits = pattern_suits(transition->patterns.at[i], state->keys.at[i]);
        require(verifier, suits, "a transition does not suit the keys");
        require(verifier, !transition->value_set || transition->value_set->spec->kind == EXTERN_VALUE_SET,
                "a transition's value set is none");
    }
}

static void verify_parser(Verifier *verifier, const Pipe *pipe, const Parser *parser, Gress gress) {
    bool *is_listed = NEW_ARRAY(bool, pipe->states.len);
    FOR_EACH (const State *, state, parser->states)
        is_listed[state->id] = true;
    FOR_EACH (const State *, state, parser->states) {
        verify_state(verifier, state, gress);
        FOR_EACH (const Transition *, transition, state->transitions)
            require(verifier, !transition->next || is_listed[transition->next->id],
                    "a next state is not the parser's");
    }
    verifier_enter(verifier, parser->name, gress, IN_PARSER);
    require(verifier, is_listed[parser->start->id], "the start state is not the parser's");
    require(verifier, !parser->port_metadata || parser->port_metadata->spec->kind == EXTERN_PORT_METADATA,
            "its port metadata is none");
}

static void verify_emit(Verifier *verifier, const Emit *emit) {
    require(verifier, emit->when->gress == verifier->gress, "an emit's flag belongs to another thread");
    FOR_EACH (const Expr *, part, emit->parts)
        verify_expr_of(verifier, part, OP(FIELD) | OP(ANY) | OP(CALL) | OP(CONST), "a part of an emit");
}

static void verify_field_set(Verifier *verifier, const FieldSet *set) {
    require(verifier,
            is_well_formed_call(verifier, set->unit, METHOD_EMIT, 0) &&
                set->selector->gress == verifier->gress,
            "a field set's extern or selector does not suit it");
    verify_expr_of(verifier, set->session, OP(FIELD), "a session");
    FOR_EACH (const Expr *, part, set->parts)
        verify_expr_of(verifier, part, OP(FIELD) | OP(ANY), "a part of a field set");
}

static void verify_deparser(Verifier *verifier, const Thread *thread) {
    verifier_enter(verifier, "the deparser", thread->gress, IN_DEPARSER);
    verify_stmts(verifier, thread->deparser_body);
    const bool is_ghost = thread->gress == GRESS_GHOST;
    const bool suits_level = thread->deparser ? !is_ghost && may_have_reached(verifier, LEVEL_PIPE)
                                              : is_ghost || !from_level(verifier, LEVEL_PIPE);
    if (!require(verifier, suits_level, "its form is not that of the level") || !thread->deparser)
        return;
    FOR_EACH (const Emit *, emit, thread->deparser->emits)
        verify_emit(verifier, emit);
    FOR_EACH (const FieldSet *, set, thread->deparser->sets)
        verify_field_set(verifier, set);
}

static void verify_thread(Verifier *verifier, const Pipe *pipe, const Thread *thread) {
    static const char *const OWNERS[] = {"the ingress control", "the egress control", "the ghost control"};
    verifier_enter(verifier, OWNERS[thread->gress], thread->gress, IN_CONTROL);
    require(verifier, (thread->gress == GRESS_GHOST) == !thread->parsers.len,
            "the thread has the wrong parsers");
    verify_stmts(verifier, thread->control);
    FOR_EACH (const Parser *, parser, thread->parsers)
        verify_parser(verifier, pipe, parser, thread->gress);
    verify_deparser(verifier, thread);
}

void verify_container(Verifier *verifier, Container container) {
    const ChipContainers *pool =
        chip_containers(verifier->chip, container_kind(container), container_width(container));
    require(verifier,
            pool && (container_number(container) < pool->count ||
                     module_has_feature(verifier->module, FEATURE_VIRTUAL_PHV)),
            "there is a container that the chip lacks");
}

static void verify_allocation(Verifier *verifier, const Allocation *allocation) {
    FOR_EACH (const Slice *, slice, allocation->slices) {
        verifier_enter(verifier, slice->field->name, slice->field->gress, 0);
        const uint32_t width = container_width(slice->container);
        verify_container(verifier, slice->container);
        require(verifier,
                slice->width && (uint64_t)slice->lo + slice->width <= slice->field->width &&
                    (uint64_t)slice->offset + slice->width <= width,
                "a slice overruns its field or its container");
    }
}

static void verify_sections(Verifier *verifier, const Pipe *pipe) {
    verifier_enter(verifier, pipe->name, GRESS_INGRESS, 0);
    const bool is_partial =
        verifier->is_between_levels || module_has_feature(verifier->module, FEATURE_PARTIAL);
    require(verifier,
            is_partial || (from_level(verifier, LEVEL_ALLOCATED) == (pipe->allocation != NULL) &&
                           from_level(verifier, LEVEL_BUNDLED) == (pipe->bundle != NULL) &&
                           (from_level(verifier, LEVEL_PLACED) ? pipe->placement != NULL
                                                               : !pipe->placement || pipe->allocation)),
            "the sections are not those of the level");
    bool in_order = pipe->threads.len >= 2;
    FOR_EACH (const Thread *, thread, pipe->threads)
        in_order &= thread->gress == thread_index;
    require(verifier, in_order, "the threads are not ingress, egress and perhaps ghost");
    if (pipe->allocation)
        verify_allocation(verifier, pipe->allocation);
    // These take the other invariants for granted.
    if (pipe->placement && !verifier->breaches.len)
        verify_placement(verifier, pipe->placement);
    if (pipe->bundle && !verifier->breaches.len)
        verify_bundle(verifier, pipe);
}

static void verify_pipe(Verifier *verifier, const Pipe *pipe) {
    FOR_EACH (const Field *, field, pipe->fields)
        verify_field(verifier, field);
    FOR_EACH (const Header *, header, pipe->headers)
        verify_header(verifier, header);
    verify_membership(verifier, pipe);
    FOR_EACH (const Stack *, stack, pipe->stacks)
        verify_stack(verifier, stack);
    FOR_EACH (const Table *, table, pipe->tables)
        verify_table(verifier, table);
    FOR_EACH (const Extern *, unit, pipe->externs)
        verify_extern(verifier, unit);
    FOR_EACH (const Thread *, thread, pipe->threads)
        verify_thread(verifier, pipe, thread);
    verify_sections(verifier, pipe);
}

static TextList verify_module(const Module *module, bool is_between_levels) {
    const Chip *chip = module_chip(module);
    Verifier verifier = {
        .module = module, .chip = chip, .is_between_levels = is_between_levels, .owner = "the module"};
    const char *flaw = NULL;
    if (!chip)
        flaw = "the target is unknown";
    else if (module->variant)
        flaw = chip_flaw(chip);
    if (!require(&verifier, !flaw, flaw))
        return verifier.breaches;
    const bool has_all_pipes = module->level == LEVEL_MIDEND || may_have_reached(&verifier, LEVEL_LINKED);
    require(&verifier, module->pipes.len == 1 || (has_all_pipes && module->pipes.len),
            "the number of pipes is wrong");
    verify_api(&verifier);
    FOR_EACH (const Pipe *, pipe, module->pipes)
        verify_pipe(&verifier, pipe);
    return verifier.breaches;
}

TextList ir_verify(const Module *module) {
    return verify_module(module, false);
}

TextList ir_verify_between_levels(const Module *module) {
    return verify_module(module, true);
}
