// api-emit: prints the files through which a control plane knows the program.
#include "files.h"
#include "pipefit/filter.h"

typedef struct {
    const char *kind;
    const char *name; // under --all, or NULL if that leaves it out
    Blob (*print)(const Request *request);
    bool is_for_pipe;
} File;

static const File FILES[] = {
    {"bfrt", "bfrt.json", bfrt_file, false},
    {"conf", ".conf", conf_file, false},
    {"manifest", "manifest.json", manifest_file, false},
    {"p4info", NULL, p4info_file, false},
    {"dynhash", ".dynhash.json", dynhash_file, true},
    {"primitives", ".prim.json", primitives_file, true},
};

static Request request;
static const char *all_folder, *pipe_name, *output;

static const Option OPTIONS[] = {
    {"all", 0, "DIR", "write every file into this folder", .text = &all_folder},
    {"output", 'o', "FILE", "write here, not to standard output", .text = &output},
    {"list-log", 0, "NAME", "list this log of each pipe in the manifest; may repeat", .texts = &request.logs},
    {"list-graphs", 0, NULL, "list each pipe's graphs there", .flag = &request.lists_graphs},
    {"no-binary", 0, NULL, "list no binary there, since bfas will not be run", .flag = &request.lacks_binary},
    {"installed-in", 0, "DIR", "where the .conf is to say that the files are", .text = &request.folder},
    {"format", 0, "NAME", "of P4Info: text (the default), json or binary", .text = &request.format},
    {"pipe", 0, "NAME", "the pipe to describe, if there are several", .text = &pipe_name},
    {"p4runtime-force-std-externs", 0, NULL, "in P4Info, use P4Runtime's own externs",
     .flag = &request.standard_externs},
    {0},
};

static const ToolMode MODES[] = {
    {.takes = "linked", .gives = "api"}, {.takes = "midend", .gives = "api"}, {0}};

static const Tool TOOL = {"api-emit",
                          "KIND [FILE] | --all DIR [FILE]",
                          "Print a control-plane file: bfrt, conf, manifest, p4info, dynhash or primitives.",
                          0,
                          2,
                          OPTIONS,
                          MODES};

static const File *file_of_kind(TextList operands) {
    TextList kinds = {0};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        if (operands.len && text_equal(FILES[i].kind, operands.at[0]))
            return &FILES[i];
        PUSH(kinds, FILES[i].kind);
    }
    diag_usage("name the file to print, one of %s; or give --all DIR", text_join(kinds, ", "));
}

static const Pipe *chosen_pipe(const Module *module) {
    if (module->level != LEVEL_LINKED)
        diag_usage(
            "this file tells where things were placed, so it needs the level `linked`; run ir-link first");
    return filter_pipe(module, pipe_name);
}

static const char *plain_name(const char *name) {
    if (strchr(name, '/') || text_equal(name, ".."))
        diag_usage("`%s` cannot be the name of a file or a folder", name);
    return name;
}

// A name that starts with a dot follows the program's.
static void write_into(const char *folder, const File *file) {
    folder_make(folder);
    const char *stem = *file->name == '.' ? plain_name(program_name(request.catalog)) : "";
    file_write(text_format("%s/%s%s", folder, stem, file->name), file->print(&request));
}

static void write_all(const Module *module) {
    for (const File *file = FILES; file < FILES + COUNT_OF(FILES); file++) {
        if (!file->is_for_pipe && file->name)
            write_into(all_folder, file);
        for (uint32_t i = 0; file->is_for_pipe && module->level == LEVEL_LINKED && i < module->pipes.len;
             i++) {
            request.pipe = module->pipes.at[i];
            write_into(text_format("%s/%s", all_folder, plain_name(request.pipe->name)), file);
        }
    }
}

int main(int argc, char **argv) {
    TextList operands = options_parse(&TOOL, argc, argv);
    const File *file = all_folder ? NULL : file_of_kind(operands);
    if (file)
        REMOVE_AT(operands, 0);
    if (operands.len > 1)
        diag_usage("--all takes one input file, and no kind");
    const Module *module = filter_read(&TOOL, operands);
    json_use_arena();
    request.catalog = catalog_of(module);
    if (!request.folder)
        request.folder = text_format("%s.tofino", program_name(request.catalog));
    if (request.folder[text_valid_length(request.folder, strlen(request.folder))])
        diag_usage("the folder's name must be UTF-8, since the .conf is JSON");
    request.pipe = file && file->is_for_pipe ? chosen_pipe(module) : NULL;
    if (file)
        file_write(output, file->print(&request));
    else
        write_all(module);
    return 0;
}
