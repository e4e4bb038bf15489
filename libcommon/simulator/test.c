// Runs a packet test from start to end.
#include "stf/script.h"

struct PacketTest {
    const char *path;
    LineList lines;
};

PacketTest *packet_test_parse(const char *path, Blob text) {
    return MAKE(PacketTest, path, read_lines(path, text));
}

static void print_coverage(const Module *module, const Map *seen) {
    uint32_t reached = 0, total = 0;
    FOR_EACH (const ApiTable *, table, module->api->tables)
        FOR_EACH (const ApiAction *, action, table->actions) {
            total++;
            if (map_get_by_address(seen, action))
                reached++;
            else
                printf("# not reached: %s.%s %s\n", table->pipe, table->name, action->name);
        }
    printf("# %u of %u actions reached\n", reached, total);
}

void packet_test_run(const PacketTest *test, Module *module, const TestOptions *options) {
    Script *script = MAKE(Script, .device = device_new(module, options->device), .path = test->path,
                          .records = options->records);
    FOR_EACH (const char *, argument, options->captures)
        PUSH(script->captures, capture_new(argument));
    script_run(script, test->lines);
    FOR_EACH (const Capture *, capture, script->captures)
        capture_write(capture);
    if (options->shows_coverage)
        print_coverage(module, &script->device->reached);
    diag_stop_on_errors();
    if (!options->records)
        printf("%s: passed at level %s: %u packets in, %u out, %u checks\n", script->path,
               Level_name(module->level), script->sent, script->received, script->checks);
}
