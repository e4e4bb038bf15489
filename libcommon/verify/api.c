// The invariants of the types, and of what the control plane sees.
#include "verify.h"

static void verify_type(Verifier *verifier, const Type *type) {
    const bool is_aggregate = type->kind == TYPE_HEADER || type->kind == TYPE_STRUCT;
    uint32_t width = 0;
    FOR_EACH (const TypeMember *, member, type->members) {
        const bool is_in_order =
            member->type ? is_aggregate && member->type->id < type->id : type->kind == TYPE_ENUM;
        require(verifier, is_in_order, "a type's member has no type, or one that stands later in the pool");
        width += member->type ? member->type->width : 0;
    }
    const bool has_right_width = is_aggregate ? type->width == width : type->width <= BITS_MAX_WIDTH;
    require(verifier, has_right_width, "a type's width is out of range, or not that of its members");
}

void verify_parameters(Verifier *verifier, ParameterList parameters) {
    FOR_EACH (const Parameter *, parameter, parameters)
        require(verifier, parameter->width <= BITS_MAX_WIDTH, "a parameter is too wide");
}

static void verify_table(Verifier *verifier, const ApiTable *table) {
    verifier_enter(verifier, table->name, table->gress, 0);
    uint32_t parameter_count = 0;
    if (table->default_action < table->actions.len)
        parameter_count = table->actions.at[table->default_action]->parameters.len;
    require(verifier, table->default_args.len == parameter_count,
            "the API's default action does not suit its arguments");
    FOR_EACH (const ApiAction *, action, table->actions)
        verify_parameters(verifier, action->parameters);
}

void verify_api(Verifier *verifier) {
    const Module *module = verifier->module;
    FOR_EACH (const Type *, type, module->types)
        verify_type(verifier, type);
    FOR_EACH (const ApiTable *, table, module->api->tables)
        verify_table(verifier, table);
    FOR_EACH (const ApiExtern *, unit, module->api->externs) {
        verifier_enter(verifier, unit->name, unit->gress, 0);
        require(verifier, is_well_formed_spec(unit->spec),
                "the API's extern lacks its type or its algorithm");
    }
}
