// ir-dump: IR of any level, as text.
#include "dump.h"
#include "pipefit/codec.h"
#include "pipefit/filter.h"

static const ToolMode MODES[] = {
    {.takes = "midend", .gives = "text"},
    {.takes = "pipe", .gives = "text"},
    {.takes = "allocated", .gives = "text"},
    {.takes = "placed", .gives = "text"},
    {.takes = "bundled", .gives = "text"},
    {.takes = "linked", .gives = "text"},
    {0},
};

static bool as_yaml, as_json, shows_parser, shows_flow, shows_dependencies;
static const char *pipe_name, *gress_name, *graph_folder;

static const Option OPTIONS[] = {
    {"yaml", .help = "print all of the IR as YAML, which ir-load reads", .flag = &as_yaml},
    {"json", .help = "print all of the IR, or the dependencies, as JSON", .flag = &as_json},
    {"parser", .help = "print each parse graph as dot", .flag = &shows_parser},
    {"table-flow", .help = "print each control's tables and tests as dot", .flag = &shows_flow},
    {"dependencies", .help = "print the dependency graph as dot", .flag = &shows_dependencies},
    {"graphs", .argument = "DIR", .help = "write every graph into this folder", .text = &graph_folder},
    {"pipe", .argument = "NAME", .help = "show this pipe only", .text = &pipe_name},
    {"gress", .argument = "NAME", .help = "draw the parser or the flow of this thread only",
     .text = &gress_name},
    {0},
};

static const Tool TOOL = {"ir-dump", "[FILE]", "Print IR of any level as text.", 0, 1, OPTIONS, MODES};

static void print_module(FILE *out, Module *module) {
    const Pipe *chosen = pipe_name ? filter_pipe(module, pipe_name) : NULL;
    dump_line(out, 0, "// level %s, for %s%s", Level_name(module->level), module->target,
              text_prefixed(", with ", text_join(module->features, ", ")));
    FOR_EACH (const Pipe *, pipe, module->pipes)
        if (!chosen || pipe == chosen)
            dump_pipe(out, module, pipe);
}

static void draw_threads(FILE *out, const Module *module, const Pipe *pipe) {
    uint32_t count = 0;
    FOR_EACH (const Thread *, thread, pipe->threads) {
        if (gress_name && !text_equal(gress_name, Gress_name(thread->gress)))
            continue;
        count++;
        if (shows_flow)
            draw_flow(out, module, pipe, thread);
        for (uint32_t place = 0; shows_parser && place < thread->parsers.len; place++)
            draw_parser(out, pipe, thread, place);
    }
    if (!count)
        diag_usage("pipe %s has no thread `%s`; use ingress or egress", pipe->name, gress_name);
}

static void print_dependencies(FILE *out, const Module *module, const Pipe *pipe) {
    if (module->level < LEVEL_PIPE)
        diag_usage("dependencies are known from the level `pipe` on; run ir-convert first");
    if (as_json)
        fputs(json_text(dependencies_json(module, pipe)).data, out);
    else
        draw_dependencies(out, module, pipe);
}

static Blob view_of(Module *module) {
    if (as_yaml)
        return yaml_write(SHAPE_Module, module);
    if (as_json && !shows_dependencies)
        return json_write(SHAPE_Module, module);
    TextStream stream;
    FILE *out = text_open(&stream);
    if (shows_dependencies)
        print_dependencies(out, module, filter_pipe(module, pipe_name));
    else if (shows_parser || shows_flow)
        draw_threads(out, module, filter_pipe(module, pipe_name));
    else
        print_module(out, module);
    return text_close(&stream);
}

int main(int argc, char **argv) {
    const TextList operands = options_parse(&TOOL, argc, argv);
    if (as_yaml + (as_json || shows_dependencies) + shows_parser + shows_flow + (graph_folder != NULL) > 1)
        diag_usage("choose one of --yaml, --json, --parser, --table-flow, --dependencies and --graphs");
    if (gress_name && !shows_parser && !shows_flow)
        diag_usage("--gress goes with --parser or --table-flow");
    if (pipe_name && (as_yaml || (as_json && !shows_dependencies)))
        diag_usage("--yaml and --json print all of the IR, so they take no --pipe");
    Module *module = filter_read(&TOOL, operands);
    json_use_arena();
    if (graph_folder)
        write_graphs(graph_folder, module, filter_pipe(module, pipe_name));
    else
        file_write(NULL, view_of(module));
    return 0;
}
