// Every graph of a pipe, each in a file of its own.
#include "dump.h"
#include "pipefit/describe.h"

void write_graphs(const char *path, const Module *module, const Pipe *pipe) {
    folder_make(path);
    const GraphFileList files = graph_files(module, pipe);
    FOR_EACH (GraphFile, file, files) {
        TextStream stream;
        FILE *out = text_open(&stream);
        switch (file.kind) {
        case GRAPH_DEPENDENCY_DATA: fputs(json_text(dependencies_json(module, pipe)).data, out); break;
        case GRAPH_DEPENDENCIES: draw_dependencies(out, module, pipe); break;
        case GRAPH_CONTROL: draw_flow(out, module, pipe, file.thread); break;
        case GRAPH_PARSER: draw_parser(out, pipe, file.thread, file.parser);
        }
        file_write(text_format("%s/%s", path, file.name), text_close(&stream));
    }
}
