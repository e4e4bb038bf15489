// The names of a pipe's graphs, which ir-dump writes and the manifest lists.
#include <ctype.h>

#include "pipefit/describe.h"
#include "pipefit/map.h"

enum { LONGEST_STEM = 200 };

const char *control_name(const Thread *thread) {
    return thread->control_name ? thread->control_name : Gress_name(thread->gress);
}

// A file name that no other graph has. `name` comes from the program, so it may hold any character, and need
// not be unique.
static const char *unique_file(Map *taken, const char *name) {
    char *stem = text_format("%.*s", LONGEST_STEM, name);
    for (char *at = stem; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    name = stem;
    for (uint32_t number = 2; map_get(taken, name); number++)
        name = text_format("%s_%u", stem, number);
    map_put(taken, name, taken);
    return text_format("%s.dot", name);
}

GraphFileList graph_files(const Module *module, const Pipe *pipe) {
    GraphFileList files = {0};
    Map taken = {0};
    if (module->level >= LEVEL_PIPE) {
        PUSH(files, (GraphFile){"dep.json", GRAPH_DEPENDENCY_DATA, pipe->threads.at[0], 0});
        PUSH(files, (GraphFile){unique_file(&taken, "dep"), GRAPH_DEPENDENCIES, pipe->threads.at[0], 0});
    }
    FOR_EACH (const Thread *, thread, pipe->threads) {
        PUSH(files, (GraphFile){unique_file(&taken, control_name(thread)), GRAPH_CONTROL, thread, 0});
        FOR_EACH (const Parser *, parser, thread->parsers)
            PUSH(files, (GraphFile){unique_file(&taken, parser->name), GRAPH_PARSER, thread, parser_index});
    }
    return files;
}
