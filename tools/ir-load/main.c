// ir-load: from the YAML that `ir-dump --yaml` prints, back to IR.
#include "pipefit/codec.h"
#include "pipefit/filter.h"

static const ToolMode MODES[] = {
    {.takes = "yaml", .gives = "midend"},
    {.takes = "yaml", .gives = "pipe"},
    {.takes = "yaml", .gives = "allocated"},
    {.takes = "yaml", .gives = "placed"},
    {.takes = "yaml", .gives = "bundled"},
    {.takes = "yaml", .gives = "linked"},
    {0},
};

int main(int argc, char **argv) {
    const Tool tool = {"ir-load", "[FILE]", "Turn the YAML form of IR back into CBOR.", 0, 1, NULL, MODES};
    const TextList operands = options_parse(&tool, argc, argv);
    filter_refuse_terminal();
    const Blob text = filter_input(operands);
    if (!text.size)
        diag_usage("the input is empty");
    const char *file = operands.len ? operands.at[0] : "standard input";
    Module *module = yaml_read(SHAPE_Module, yaml_parse(file, text), NULL);
    const TextList breaches = ir_verify(module);
    if (breaches.len)
        diag_usage("%s is not valid at level `%s`: %s", file, Level_name(module->level), breaches.at[0]);
    filter_write(module, NULL);
    return 0;
}
