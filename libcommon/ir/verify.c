// The invariants of each level: what a tool may take for granted. The chip's rules are ir-check's.
#include "verify.h"

#include "pipefit/chip.h"
#include "pipefit/container.h"
#include "pipefit/filter.h"

static void enter(Verifier *verifier, const char *owner, Gress gress, Place place) {
    *verifier = (Verifier){verifier->module, verifier->breaches, owner, gress, place, NULL};
}

static bool from_level(const Verifier *verifier, Level level) {
    return verifier->module->level >= level;
}

static void verify_exprs(Verifier *verifier, ExprList exprs) {
    FOR_EACH (const Expr *, expr, exprs)
        verify_expr(verifier, expr);
}

static void verify_storage(Verifier *verifier, const Pipe *pipe) {
    FOR_EACH (const Field *, field, pipe->fields) {
        enter(verifier, field->name, field->gress, 0);
        require(verifier, field->width && field->width <= BITS_MAX_WIDTH, "the width is out of range");
    }
    FOR_EACH (const Header *, header, pipe->headers) {
        enter(verifier, header->name, header->gress, 0);
        require(verifier, header->valid->width == 1, "validity is not one bit");
    }
    FOR_EACH (const Stack *, stack, pipe->stacks) {
        enter(verifier, stack->name, stack->next_index->gress, 0);
        FOR_EACH (const Header *, element, stack->elements)
            require(verifier, element->fields.len == stack->elements.at[0]->fields.len,
                    "the elements differ");
    }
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

static void verify_table(Verifier *verifier, const Table *table) {
    enter(verifier, table->name, table->gress, IN_ACTION);
    if (table->condition) {
        verify_expr(verifier, table->condition);
        require(verifier,
                from_level(verifier, LEVEL_PIPE) && table->condition->width == 1 && !table->keys.len &&
                    !table->actions.len,
                "the gateway is malformed");
        return;
    }
    FOR_EACH (const Key *, key, table->keys) {
        verify_expr(verifier, key->value);
        require(verifier, !from_level(verifier, LEVEL_PIPE) || key->value->op == OP_FIELD,
                "a key is not a field");
    }
    require(verifier, args_suit(table, table->default_action, table->default_args),
            "the default action is absent, or its arguments do not suit it");
    require(verifier, !table->api || table->api->actions.len <= table->actions.len,
            "an action of the API is absent");
    FOR_EACH (const Entry *, entry, table->entries)
        verify_entry(verifier, table, entry);
    FOR_EACH (const Action *, action, table->actions) {
        verifier->action = action;
        verify_stmts(verifier, action->body);
        require(verifier, action->is_clause || !from_level(verifier, LEVEL_ALLOCATED),
                "an action is not a clause");
    }
}

static void verify_extern(Verifier *verifier, const Extern *unit) {
    enter(verifier, unit->name, unit->gress, IN_REGISTER_ACTION);
    verify_stmts(verifier, unit->body);
    verify_stmts(verifier, unit->overflow);
    verify_stmts(verifier, unit->underflow);
    verify_exprs(verifier, unit->inputs);
    require(verifier, unit->spec->kind != EXTERN_REGISTER_ACTION || unit->uses.len, "there is no register");
}

static void verify_state(Verifier *verifier, const State *state, Gress gress) {
    enter(verifier, state->name, gress, IN_PARSER);
    verify_stmts(verifier, state->body);
    verify_exprs(verifier, state->keys);
    FOR_EACH (const Transition *, transition, state->transitions) {
        bool suits = !transition->patterns.len || transition->patterns.len == state->keys.len;
        for (uint32_t i = 0; suits && i < transition->patterns.len; i++)
            suits = pattern_suits(transition->patterns.at[i], state->keys.at[i]);
        require(verifier, suits, "a transition does not suit the keys");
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
    enter(verifier, parser->name, gress, IN_PARSER);
    require(verifier, is_listed[parser->start->id], "the start state is not the parser's");
}

static void verify_deparser(Verifier *verifier, const Thread *thread) {
    enter(verifier, "the deparser", thread->gress, IN_DEPARSER);
    verify_stmts(verifier, thread->deparser_body);
    const bool is_due = from_level(verifier, LEVEL_PIPE) && thread->gress != GRESS_GHOST;
    if (!require(verifier, is_due == (thread->deparser != NULL), "its form is not that of the level") ||
        !is_due)
        return;
    FOR_EACH (const Emit *, emit, thread->deparser->emits)
        verify_exprs(verifier, emit->parts);
    FOR_EACH (const FieldSet *, set, thread->deparser->sets) {
        verify_expr(verifier, set->session);
        verify_exprs(verifier, set->parts);
    }
}

static void verify_thread(Verifier *verifier, const Pipe *pipe, const Thread *thread) {
    enter(verifier, text_format("the %s control", Gress_name(thread->gress)), thread->gress, IN_CONTROL);
    require(verifier, (thread->gress == GRESS_GHOST) == !thread->parsers.len,
            "the thread has the wrong parsers");
    verify_stmts(verifier, thread->control);
    FOR_EACH (const Parser *, parser, thread->parsers)
        verify_parser(verifier, pipe, parser, thread->gress);
    verify_deparser(verifier, thread);
}

static void verify_allocation(Verifier *verifier, const Allocation *allocation) {
    const Chip *chip = module_chip(verifier->module);
    const bool is_virtual = module_has_feature(verifier->module, FEATURE_VIRTUAL_PHV);
    FOR_EACH (const Slice *, slice, allocation->slices) {
        enter(verifier, slice->field->name, slice->field->gress, 0);
        const uint32_t width = container_width(slice->container);
        const ChipContainers *pool = chip_containers(chip, container_kind(slice->container), width);
        require(verifier, pool && (is_virtual || container_number(slice->container) < pool->count),
                "a slice is in a container that the chip lacks");
        require(verifier,
                slice->width && (uint64_t)slice->lo + slice->width <= slice->field->width &&
                    (uint64_t)slice->offset + slice->width <= width,
                "a slice overruns its field or its container");
    }
}

static void verify_placement(Verifier *verifier, const Placement *placement) {
    const Chip *chip = module_chip(verifier->module);
    const bool is_partial = module_has_feature(verifier->module, FEATURE_PARTIAL);
    FOR_EACH (const LogicalTable *, logical, placement->tables) {
        enter(verifier, logical->name, logical->gress, 0);
        require(verifier,
                (is_partial || logical->stage < chip->stages) &&
                    logical->number < chip->stage->logical_tables,
                "the stage or the number is out of range");
        require(verifier, logical->table || logical->gateway, "there is neither a table nor a gateway");
        require(verifier,
                is_partial || logical->successors.len == (logical->table ? logical->table->actions.len : 0),
                "the successors are not one for each action");
        for (uint32_t i = 0; logical->gateway && i < logical->gateway->inputs.len; i++) {
            verify_expr(verifier, logical->gateway->inputs.at[i]->value);
            verify_expr(verifier, logical->gateway->inputs.at[i]->other);
        }
    }
}

static void verify_sections(Verifier *verifier, const Pipe *pipe) {
    enter(verifier, pipe->name, GRESS_INGRESS, 0);
    const bool is_partial = module_has_feature(verifier->module, FEATURE_PARTIAL);
    require(verifier,
            is_partial || (from_level(verifier, LEVEL_ALLOCATED) == (pipe->allocation != NULL) &&
                           from_level(verifier, LEVEL_BUNDLED) == (pipe->bundle != NULL) &&
                           (!from_level(verifier, LEVEL_PLACED) || pipe->placement)),
            "the sections are not those of the level");
    bool in_order = pipe->threads.len >= 2;
    FOR_EACH (const Thread *, thread, pipe->threads)
        in_order &= thread->gress == thread_index;
    require(verifier, in_order, "the threads are not ingress, egress and perhaps ghost");
    if (pipe->allocation)
        verify_allocation(verifier, pipe->allocation);
    if (pipe->placement)
        verify_placement(verifier, pipe->placement);
}

static void verify_pipe(Verifier *verifier, const Pipe *pipe) {
    verify_storage(verifier, pipe);
    FOR_EACH (const Table *, table, pipe->tables)
        verify_table(verifier, table);
    FOR_EACH (const Extern *, unit, pipe->externs)
        verify_extern(verifier, unit);
    FOR_EACH (const Thread *, thread, pipe->threads)
        verify_thread(verifier, pipe, thread);
    verify_sections(verifier, pipe);
}

static void verify_types(Verifier *verifier, TypeList types) {
    FOR_EACH (const Type *, type, types)
        FOR_EACH (const TypeMember *, member, type->members)
            require(verifier, member->type ? member->type->id < type->id : type->kind == TYPE_ENUM,
                    "a type's member has no type, or one that stands later in the pool");
}

TextList ir_verify(const Module *module) {
    Verifier verifier = {.module = module, .owner = "the module"};
    const Chip *chip = module_chip(module);
    const char *flaw = !chip ? "the target is unknown" : module->variant ? chip_flaw(chip) : NULL;
    if (!require(&verifier, !flaw, flaw))
        return verifier.breaches;
    const bool has_all_pipes = module->level == LEVEL_MIDEND || module->level == LEVEL_LINKED;
    require(&verifier, module->pipes.len == 1 || (has_all_pipes && module->pipes.len),
            "the number of pipes is wrong");
    verify_types(&verifier, module->types);
    FOR_EACH (const Pipe *, pipe, module->pipes)
        verify_pipe(&verifier, pipe);
    return verifier.breaches;
}
