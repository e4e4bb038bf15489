// What the control plane sees besides tables.
#include "lower.h"

void publish_extern(Extern *unit, const char *name) {
    unit->api = MAKE(ApiExtern, .name = name, .pipe = lowering.pipe->name, .gress = unit->gress,
                     .spec = unit->spec, .annotations = unit->annotations, .pos = unit->pos);
    if (unit->spec->kind != EXTERN_HASH)
        claim_api_name(text_format("%s %s", ExternKind_name(unit->spec->kind), name), name, unit->pos);
    FOR_EACH (const Extern *, used, unit->uses)
        if (used->api)
            PUSH(unit->api->uses, used->api);
    ADD_TO_POOL(lowering.module->api->externs, unit->api);
}

void adopt_extern(const Instance *instance) {
    if (instance->unit && instance->unit->api)
        instance->unit->api->scope = lowering.scope;
    FOR_EACH (const Value *, argument, instance->arguments)
        if (argument && argument->instance)
            adopt_extern(argument->instance);
}

void publish_called_action(const Decl *decl) {
    const char *name = control_plane_name(decl);
    if (map_get(&lowering.called_actions, name) || find_annotation(decl->annotations, "hidden"))
        return;
    map_put(&lowering.called_actions, name, (void *)decl);
    FOR_EACH (const Decl *, parameter, decl->parameters)
        if (!type_is_scalar(concrete(parameter->type)) && parameter->direction == PASS_NONE)
            return;
    const Action *action =
        action_new(decl, (ValueList){NEW_ARRAY(const Value *, decl->parameters.len), 0, 0});
    PUSH(lowering.module->api->called_actions,
         MAKE(ApiAction, .name = name, .parameters = action->parameters, .annotations = action->annotations));
}

void publish_control(const Instance *control) {
    ApiControl *api = MAKE(ApiControl, .name = control->name, .gress = lowering.gress);
    FOR_EACH (const Decl *, parameter, control->type->decl->parameters) {
        Type *type = lower_type(concrete(parameter->type));
        if (type)
            PUSH(api->parameters,
                 MAKE(Parameter, .name = parameter->name->text, .width = type->width, .type = type));
    }
    PUSH(LAST(lowering.module->api->pipes)->controls, api);
}

// Every ingress parser has the table, with no type if the parser does not unpack it.
void publish_port_metadata(const Parser *parser, const Decl *decl) {
    Extern *unit = parser->port_metadata;
    if (!unit)
        unit = MAKE(Extern, .pos = decl->pos, .spec = MAKE(ExternSpec, .kind = EXTERN_PORT_METADATA));
    publish_extern(unit, text_format("%s.$PORT_METADATA", parser->name));
    unit->api->scope = lowering.scope;
    const char *root = "phase0_data";
    FOR_EACH (const Decl *, parameter, decl->parameters)
        if (parameter->type->decl && name_is(parameter->type->decl->name, "ingress_intrinsic_metadata_t"))
            root = parameter->name->text;
    PUSH(unit->api->inputs, MAKE(ApiKey, .name = text_format("%s.ingress_port", root), .width = PORT_BITS));
}

// The control plane can change only a hash that has one call.
void finish_pipe_api(void) {
    FOR_EACH (Extern *, unit, lowering.pipe->externs) {
        if (unit->api && unit->spec->kind == EXTERN_DIGEST && unit->api->calls > 1)
            diag_error(unit->pos, "the digest '%s' is packed in %u places; declare one for each",
                       unit->api->name, unit->api->calls);
        if (unit->api && unit->spec->kind == EXTERN_HASH && unit->api->calls != 1)
            unit->api = NULL;
    }
}

void finish_api(void) {
    Api *api = lowering.module->api;
    api->annotations = lower_annotations(lowering.ast->main->annotations);
    FOR_EACH (const Decl *, decl, lowering.ast->declarations)
        if (decl->kind == DECL_HEADER && !decl->type_parameters.len &&
            find_annotation(decl->annotations, "controller_header"))
            PUSH(api->controller_headers, lower_type(decl->type));
}
