// From `main` to pipes and their threads, whose blocks share one set of fields.
#include "lower.h"

// An argument of a package. Packages are read from the tree, since each block belongs to its thread.
typedef struct {
    const AstExpr *call;
    const Decl *decl; // NULL if it is constructed in place
    const char *parameter;
} Part;

static const struct {
    const char *type, *name;
    Gress gress;
} INTRINSICS[] = {
    {"ingress_intrinsic_metadata_t", "ig_intr_md", GRESS_INGRESS},
    {"ingress_intrinsic_metadata_from_parser_t", "ig_intr_md_from_prsr", GRESS_INGRESS},
    {"ingress_intrinsic_metadata_for_deparser_t", "ig_intr_md_for_dprsr", GRESS_INGRESS},
    {"ingress_intrinsic_metadata_for_tm_t", "ig_intr_md_for_tm", GRESS_INGRESS},
    {"egress_intrinsic_metadata_t", "eg_intr_md", GRESS_EGRESS},
    {"egress_intrinsic_metadata_from_parser_t", "eg_intr_md_from_prsr", GRESS_EGRESS},
    {"egress_intrinsic_metadata_for_deparser_t", "eg_intr_md_for_dprsr", GRESS_EGRESS},
    {"egress_intrinsic_metadata_for_output_port_t", "eg_intr_md_for_oport", GRESS_EGRESS},
    {"ghost_intrinsic_metadata_t", "gh_intr_md", GRESS_GHOST},
};

// A thread's storage, under the names that its fields start with.
typedef struct {
    const char *name;
    const Value *value;
} Root;

typedef struct {
    Root headers, metadata;
    Root intrinsics[COUNT_OF(INTRINSICS)];
} Roots;

static Part part_at(const AstExpr *package, uint32_t slot) {
    FOR_EACH (const AstItem *, item, package->items) {
        const AstExpr *value = item->value;
        if (item->slot != slot)
            continue;
        const char *parameter = package->decl->constructor_parameters.at[slot]->name->text;
        if (value->kind == AST_NAME && value->decl->kind == DECL_INSTANCE)
            return (Part){value->decl->value, value->decl, parameter};
        if (value->kind != AST_CALL || value->builtin != BUILTIN_CONSTRUCT)
            refuse(value->pos, "a package takes instances, such as Ingress()");
        return (Part){value, NULL, parameter};
    }
    return (Part){0};
}

static bool is_package(Part part, const char *name) {
    return part.call && part.call->type->kind == P4_PACKAGE && name_is(part.call->type->decl->name, name);
}

// Counts the constructions of the same block that stand before `call`. Returns whether it came to that.
static bool count_specialisations(const AstExpr *expr, const AstExpr *call, uint32_t *count) {
    if (expr == call)
        return true;
    if (expr->kind != AST_CALL)
        return false;
    FOR_EACH (const AstItem *, item, expr->items)
        if (count_specialisations(item->value, call, count))
            return true;
    *count += expr->decl == call->decl;
    return false;
}

// As under bf-p4c, each construction of a block that has parameters gets a number: Ingress_0, Ingress_1.
static const char *top_block_name(const AstExpr *call) {
    const Decl *block = call->decl;
    const char *name = control_plane_name(block);
    if (find_annotation(block->annotations, "name") ||
        !(block->constructor_parameters.len || block->type_parameters.len))
        return name;
    uint32_t count = 0;
    FOR_EACH (const Decl *, decl, lowering.ast->declarations)
        if (decl->kind == DECL_INSTANCE && count_specialisations(decl->value, call, &count))
            break;
    return text_format("%s_%u", name, count);
}

static Instance *top_block(Part part, DeclKind kind, Pos pos) {
    if (!part.call || part.call->decl->kind != kind)
        refuse(pos, "this pipeline does not have the blocks that tna.p4 gives one");
    here.frame = lowering.globals;
    lowering.pos = part.call->pos;
    return instantiate(part.call, NULL, top_block_name(part.call))->instance;
}

static Root *intrinsic_root(Roots *roots, const Decl *type, Pos pos) {
    for (size_t i = 0; type && i < COUNT_OF(INTRINSICS); i++) {
        Root *root = &roots->intrinsics[i];
        if (!name_is(type->name, INTRINSICS[i].type))
            continue;
        if (!root->value)
            *root = (Root){INTRINSICS[i].name, new_intrinsic(type->type, INTRINSICS[i].name, pos)};
        return root;
    }
    return NULL;
}

// All of a thread's intrinsic fields exist, whether or not its blocks ask for them.
static void declare_intrinsics(Roots *roots, Pos pos) {
    FOR_EACH (const Decl *, decl, lowering.ast->declarations)
        for (size_t i = 0; decl->annotations.len && i < COUNT_OF(INTRINSICS); i++)
            if (INTRINSICS[i].gress == lowering.gress && name_is(decl->name, INTRINSICS[i].type))
                intrinsic_root(roots, decl, pos);
}

static Root new_root(const Decl *parameter) {
    const char *name = parameter->name->text;
    if (map_get(&lowering.thread_names, name))
        name = text_format("%s$own", name);
    return (Root){name, new_variable(concrete(parameter->type), name, parameter->pos)};
}

// After the packet come the headers and the metadata; the intrinsic metadata is known by its type.
static void bind_top_parameters(Instance *block, Roots *roots) {
    here.frame = block->frame;
    uint32_t place = 0;
    FOR_EACH (const Decl *, parameter, block->type->decl->parameters) {
        const P4Type *type = concrete(parameter->type);
        if (type->kind == P4_EXTERN) {
            bind(parameter, MAKE(Value, .type = type, .instance = MAKE(Instance, .type = type)));
            continue;
        }
        Root *root;
        if (place < 2 && lowering.gress != GRESS_GHOST)
            root = place++ == 0 ? &roots->headers : &roots->metadata;
        else
            root = intrinsic_root(roots, type->decl, parameter->pos);
        if (!root && !parameter->value)
            refuse(parameter->pos, "the architecture has nothing to give the parameter '%s'",
                   parameter->name->text);
        if (root && !root->value)
            *root = new_root(parameter);
        if (root && !types_match(root->value->type, type))
            refuse(parameter->pos, "the thread's other blocks have %s here", type_text(root->value->type));
        bind(parameter, root ? root->value : value_as(evaluate_ast(parameter->value), type));
        if (root && !map_get(&lowering.roots[lowering.gress], parameter->name->text))
            map_put(&lowering.roots[lowering.gress], parameter->name->text, (void *)root->name);
    }
}

static void lower_control(Instance *block, StmtList *out, BlockKind place) {
    here = (Cursor){.frame = block->frame, .out = out, .place = place};
    enter_block(block);
    lower_body(block->type->decl->body, type_simple(P4_VOID));
}

// One of several goes by its place in the package, as ig_prsr.prsr0.
static Parser *add_parser(Thread *thread, Part part, Roots *roots, const char *place) {
    Instance *block = top_block(part, DECL_PARSER, thread->pos);
    if (place)
        block->name = text_format("%s.%s", place, block->name);
    bind_top_parameters(block, roots);
    here.place = WITHIN_PARSER;
    Parser *parser = lower_parser(block, place ? place : block->name);
    PUSH(thread->parsers, parser);
    if (thread->gress == GRESS_INGRESS)
        publish_port_metadata(parser, block->type->decl);
    return parser;
}

static void add_parsers(Thread *thread, Part part, Roots *roots, const char *pipe_parameter) {
    if (!part.call || part.call->type->kind != P4_PACKAGE) {
        add_parser(thread, part, roots, NULL);
        return;
    }
    const char *group = thread->gress == GRESS_INGRESS ? "ig_prsr" : "eg_prsr";
    if (part.decl)
        group = own_name(part.decl);
    ApiParserGroup *api =
        MAKE(ApiParserGroup, .name = group, .pipe = lowering.pipe->name, .gress = thread->gress);
    PUSH(lowering.module->api->parser_groups, api);
    lowering.scope = pipe_parameter;
    FOR_EACH (const Decl *, parameter, part.call->decl->constructor_parameters) {
        const Part one = part_at(part.call, parameter_index);
        if (!one.call)
            continue;
        Parser *parser = add_parser(thread, one, roots, text_format("%s.%s", group, parameter->name->text));
        PUSH(parser->slots, parameter_index);
        const char *instance_name = one.decl ? own_name(one.decl) : NULL;
        PUSH(api->parsers, MAKE(ApiParser, .place = parameter->name->text,
                                .type_name = one.call->decl->name->text, .own_name = instance_name));
    }
    map_ports(thread->parsers, part.decl);
    lowering.scope = lowering.pipe->name;
}

static void lower_thread(Part pipeline, Gress gress) {
    enum { PARSER, CONTROL, DEPARSER, BLOCKS_PER_THREAD };
    const uint32_t first = gress * BLOCKS_PER_THREAD;
    StmtList unused = {0};
    Roots roots = {0};
    lowering.gress = gress;
    lowering.globals = frame_new(NULL, NULL);
    lowering.thread_names = lowering.roots[gress] = (Map){0};
    here = (Cursor){.out = &unused, .place = WITHIN_CONTROL};
    const uint32_t control_index = gress == GRESS_GHOST ? first : first + CONTROL;
    Instance *control = top_block(part_at(pipeline.call, control_index), DECL_CONTROL, pipeline.call->pos);
    Thread *thread =
        MAKE(Thread, .gress = gress, .control_name = control->name, .pos = control->type->decl->pos);
    PUSH(lowering.pipe->threads, thread);
    declare_intrinsics(&roots, thread->pos);
    bind_top_parameters(control, &roots);
    if (gress != GRESS_GHOST)
        publish_control(control);
    if (gress != GRESS_GHOST)
        add_parsers(thread, part_at(pipeline.call, first + PARSER), &roots, pipeline.parameter);
    lower_control(control, &thread->control, WITHIN_CONTROL);
    if (gress == GRESS_GHOST)
        return;
    Instance *deparser =
        top_block(part_at(pipeline.call, first + DEPARSER), DECL_CONTROL, pipeline.call->pos);
    thread->deparser_name = deparser->name;
    bind_top_parameters(deparser, &roots);
    lower_control(deparser, &thread->deparser_body, WITHIN_DEPARSER);
}

static void lower_pipe(Part pipeline, const char *name) {
    enum { GHOST_SLOT = 6 };
    lowering.pipe = MAKE(Pipe, .name = name, .index = lowering.module->pipes.len);
    lowering.shared_globals = lowering.pipe_names = lowering.api_names = lowering.action_names = (Map){0};
    PUSH(lowering.module->pipes, lowering.pipe);
    lowering.scope = name;
    lower_thread(pipeline, GRESS_INGRESS);
    lower_thread(pipeline, GRESS_EGRESS);
    if (part_at(pipeline.call, GHOST_SLOT).call)
        lower_thread(pipeline, GRESS_GHOST);
    here.frame = lowering.globals;
    lowering.pipe->annotations = pipe_annotations();
    join_aliases(lowering.pipe);
    finish_pipe_api();
    drop_discarded_fields();
}

static const char *architecture_phrase(const char *package) {
    if (text_equal(package, "V1Switch"))
        return " of v1model";
    if (text_equal(package, "PSA_Switch"))
        return " of PSA";
    return "";
}

static Part find_switch(const Ast *ast) {
    if (!ast->main || ast->main->kind != DECL_INSTANCE)
        refuse(ast->end, "the program has no 'main'; end it with: Switch(pipe) main;");
    const Part main = {ast->main->value, ast->main, NULL};
    const char *package = main.call->type->decl->name->text;
    if (!is_package(main, "Switch") && !is_package(main, "MultiParserSwitch"))
        refuse(ast->main->pos, "'main' is a %s%s, and Pipefit compiles only the Switch of tna.p4 and t2na.p4",
               package, architecture_phrase(package));
    return main;
}

void lower_program(const Ast *ast, Module *module) {
    lowering = (Lowering){.ast = ast, .module = module};
    const Part main = find_switch(ast);
    warn_of_unknown_annotations();
    Map pipe_of = {0}, names = {0};
    FOR_EACH (const Decl *, parameter, main.call->decl->constructor_parameters) {
        const Part pipeline = part_at(main.call, parameter_index);
        if (!pipeline.call)
            continue;
        if (!is_package(pipeline, "Pipeline") && !is_package(pipeline, "MultiParserPipeline"))
            refuse(pipeline.call->pos, "a Switch takes the Pipeline of tna.p4 or t2na.p4");
        ApiPipe *api = map_get_by_address(&pipe_of, pipeline.call);
        if (!api) {
            const char *name = pipeline.decl ? own_name(pipeline.decl) : parameter->name->text;
            if (strchr(name, '/') || *name == '.')
                refuse(pipeline.decl->pos,
                       "a pipe's name becomes a folder's, so it cannot start with a dot or hold a slash");
            PUSH(module->api->pipes, api = MAKE(ApiPipe, .name = unique_name(&names, name)));
            map_put_by_address(&pipe_of, pipeline.call, api);
            lower_pipe(pipeline, api->name);
        }
        PUSH(api->slots, parameter_index);
    }
    warn_of_unknown_fields();
    warn_of_unknown_tables();
    finish_api();
}
