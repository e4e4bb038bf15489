// The files that say where the others are: the driver's .conf, and the manifest.
#include "files.h"
#include "pipefit/describe.h"
#include "pipefit/filter.h"
#include "pipefit/version.h"

// The pipes of the chip in which this pipe of the program runs. Each argument of the Switch gets an equal
// share.
static json_t *pipe_scope(const Catalog *catalog, const ApiPipe *pipe) {
    uint32_t arguments = 0;
    FOR_EACH (const ApiPipe *, other, catalog->module->api->pipes)
        arguments += other->slots.len;
    json_t *scope = json_array();
    const uint32_t share = arguments ? catalog->chip->pipes / arguments : 0;
    for (uint32_t number = 0; number < share * arguments; number++)
        FOR_EACH (uint32_t, slot, pipe->slots)
            if (slot == chip_pipe_argument(catalog->chip, arguments, number))
                json_array_append_new(scope, json_integer(number));
    return scope;
}

static const char *binary_path(const Catalog *catalog, const ApiPipe *pipe) {
    return text_format("%s/%s.bin", pipe->name, catalog->chip->family);
}

static json_t *pipelines(const Request *request) {
    const Catalog *catalog = request->catalog;
    json_t *list = json_array();
    FOR_EACH (const ApiPipe *, pipe, catalog->module->api->pipes)
        json_array_append_new(
            list, json_pack("{ss ss ss so ss}", "p4_pipeline_name", pipe->name, "context",
                            text_format("%s/%s/context.json", request->folder, pipe->name), "config",
                            text_format("%s/%s", request->folder, binary_path(catalog, pipe)), "pipe_scope",
                            pipe_scope(catalog, pipe), "path", request->folder));
    return list;
}

Blob conf_file(const Request *request) {
    const Catalog *catalog = request->catalog;
    json_t *chip = json_pack("{ss si ss ss}", "chip_family", catalog->chip->family, "instance", 0,
                             "pcie_sysfs_prefix", "/sys/devices/pci0000:00/0000:00:03.0/0000:05:00.0",
                             "sds_fw_path", "share/tofino_sds_fw/avago/firmware");
    json_t *program =
        json_pack("{ss ss so}", "program-name", program_name(catalog), "bfrt-config",
                  text_format("%s/bfrt.json", request->folder), "p4_pipelines", pipelines(request));
    return json_text(json_pack("{s[o] s[{si s[o] ss}]}", "chip_list", chip, "p4_devices", "device-id", 0,
                               "p4_programs", program, "agent0", "lib/libpltfm_mgr.so"));
}

static json_t *thread_entry(const ApiPipe *pipe, Gress gress) {
    const char *name = gress < pipe->controls.len ? pipe->controls.at[gress]->name : "";
    return json_pack("{ss s[]}", "pipeName", name, "nextControl");
}

static void add_listed(json_t *files, const char *list, json_t *entry) {
    if (!json_object_get(files, list))
        json_object_set_new(files, list, json_array());
    json_array_append_new(json_object_get(files, list), entry);
}

static const char *log_type(const char *name) {
    static const char *const TYPES[] = {"power", "phv", "mau"};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (strstr(name, TYPES[i]))
            return TYPES[i];
    return "text";
}

static void list_log(json_t *files, const char *pipe, const char *name) {
    const char *path = text_format("%s/logs/%s", pipe, name);
    if (text_equal(name, "metrics.json"))
        json_object_set_new(files, "metrics", json_pack("{ss}", "path", path));
    else if (text_equal(name, "resources.json"))
        add_listed(files, "resources", json_pack("{ss ss}", "path", path, "type", "resources"));
    else
        add_listed(files, "logs", json_pack("{ss ss}", "path", path, "log_type", log_type(name)));
}

static void list_graphs(json_t *files, const Module *module, const Pipe *pipe) {
    const GraphFileList graphs = graph_files(module, pipe);
    FOR_EACH (GraphFile, graph, graphs) {
        const char *type = "table";
        if (graph.kind == GRAPH_PARSER)
            type = "parser";
        else if (graph.kind == GRAPH_CONTROL)
            type = "control";
        add_listed(files, "graphs",
                   json_pack("{ss ss ss ss}", "path", text_format("%s/graphs/%s", pipe->name, graph.name),
                             "gress", Gress_name(graph.thread->gress), "graph_type", type, "graph_format",
                             strrchr(graph.name, '.')));
    }
}

static json_t *pipe_files(const Request *request, const ApiPipe *pipe) {
    const Module *module = request->catalog->module;
    // The schema requires a context, whether or not bfas has written it yet.
    json_t *files = json_pack("{s{ss}}", "context", "path", text_format("%s/context.json", pipe->name));
    if (!request->lacks_binary)
        json_object_set_new(files, "binary", json_pack("{ss}", "path", binary_path(request->catalog, pipe)));
    FOR_EACH (const char *, name, request->logs)
        list_log(files, pipe->name, name);
    if (request->lists_graphs)
        list_graphs(files, module, filter_pipe(module, pipe->name));
    return files;
}

// Two builds give the same bytes, so the date, the time and the run's ID are fixed.
Blob manifest_file(const Request *request) {
    const Catalog *catalog = request->catalog;
    const Api *api = catalog->module->api;
    json_t *outputs = json_array(), *layout = json_array();
    FOR_EACH (const ApiPipe *, pipe, api->pipes) {
        json_array_append_new(outputs,
                              json_pack("{si ss so sb}", "pipe_id", (int)pipe_index, "pipe_name", pipe->name,
                                        "files", pipe_files(request, pipe), "compilation_succeeded", true));
        const json_t *scope = pipe_scope(catalog, pipe);
        for (size_t i = 0; i < json_array_size(scope); i++)
            json_array_append_new(layout, json_pack("{sO so so}", "pipe", json_array_get(scope, i), "ingress",
                                                    thread_entry(pipe, GRESS_INGRESS), "egress",
                                                    thread_entry(pipe, GRESS_EGRESS)));
    }
    json_t *target = json_pack("{ss s{ss so} ss}", "architecture", architecture_name(catalog),
                               "architectureConfig", "name", catalog->chip->name, "pipes", layout,
                               "conf_file", text_format("%s.conf", program_name(catalog)));
    json_t *program = json_pack("{ss ss s{ss} so}", "program_name", program_name(catalog), "p4_version",
                                "p4-16", "source_files", "src_root", ".", "pipes", outputs);
    return json_text(json_pack("{ss ss ss ss sb ss ss so s[o]}", "schema_version", "3.0.1", "target",
                               catalog->chip->assembler, "build_date", JSON_BUILD_DATE, "compiler_version",
                               COMPILER_VERSION, "compilation_succeeded", true, "compilation_time", "0",
                               "run_id", "0", "target_data", target, "programs", program));
}
