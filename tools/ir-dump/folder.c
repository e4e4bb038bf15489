// Every graph of a pipe, each in a file of its own.
#include <ctype.h>

#include "dump.h"
#include "pipefit/map.h"

enum { LONGEST_STEM = 200 };

typedef struct {
    const char *path;
    Map names;
    TextStream stream;
} Folder;

// The name comes from the program, so it may hold anything, or be another graph's too.
static const char *free_name(Folder *folder, const char *name) {
    char *stem = text_format("%.*s", LONGEST_STEM, name);
    for (char *at = stem; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    name = stem;
    for (uint32_t number = 2; map_get(&folder->names, name); number++)
        name = text_format("%s_%u", stem, number);
    map_put(&folder->names, name, folder);
    return name;
}

static void save_graph(Folder *folder, const char *name) {
    file_write(text_format("%s/%s.dot", folder->path, free_name(folder, name)), text_close(&folder->stream));
}

void write_graphs(const char *path, const Module *module, const Pipe *pipe) {
    Folder folder = {.path = path};
    folder_make(path);
    if (module->level >= LEVEL_PIPE) {
        file_write(text_format("%s/dep.json", path), json_text(dependencies_json(module, pipe)));
        draw_dependencies(text_open(&folder.stream), module, pipe);
        save_graph(&folder, "dep");
    }
    FOR_EACH (const Thread *, thread, pipe->threads) {
        draw_flow(text_open(&folder.stream), module, pipe, thread);
        save_graph(&folder, control_name(thread));
        FOR_EACH (const Parser *, parser, thread->parsers) {
            draw_parser(text_open(&folder.stream), pipe, thread, parser_index);
            save_graph(&folder, parser->name);
        }
    }
}
