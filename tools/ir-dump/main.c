// ir-dump: IR of any level, as text.
#include "dump.h"
#include "pipefit/codec.h"
#include "pipefit/filter.h"

static const Passage PASSAGES[] = {
    {.takes = "midend", .gives = "text"},
    {.takes = "pipe", .gives = "text"},
    {.takes = "allocated", .gives = "text"},
    {.takes = "placed", .gives = "text"},
    {.takes = "bundled", .gives = "text"},
    {.takes = "linked", .gives = "text"},
    {0},
};

static Blob readable_text(Module *module) {
    TextStream stream;
    FILE *out = text_open(&stream);
    dump_line(out, 0, "// level %s, for %s%s%s", Level_name(module->level), module->target,
              module->features.len ? ", with " : "", text_join(module->features, ", "));
    FOR_EACH (const Pipe *, pipe, module->pipes) {
        dump_line(out, 0, "\npipe %s", pipe->name);
        dump_program(out, module, pipe);
        if (pipe->allocation)
            dump_allocation(out, module, pipe);
        if (pipe->placement)
            dump_placement(out, pipe->placement);
    }
    return text_close(&stream);
}

int main(int argc, char **argv) {
    bool as_yaml = false, as_json = false;
    const Option options[] = {
        {"yaml", .help = "print all of the IR as YAML, which ir-load reads", .flag = &as_yaml},
        {"json", .help = "print all of the IR as JSON", .flag = &as_json},
        {0},
    };
    const Tool tool = {"ir-dump", "[FILE]", "Print IR of any level as text.", 0, 1, options, PASSAGES};
    const TextList operands = options_parse(&tool, argc, argv);
    if (as_yaml && as_json)
        diag_usage("choose one of --yaml and --json");
    Module *module = filter_read(&tool, operands);
    file_write(NULL, as_yaml   ? yaml_write(SHAPE_Module, module)
                     : as_json ? json_write(SHAPE_Module, module)
                               : readable_text(module));
    return 0;
}
