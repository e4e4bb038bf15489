// The reader of packet tests, and ir-run on what that accepts. Only the test changes, and not its program.
#include "fuzz.h"

Main ir_run_main;

void fuzz_prepare(void) {
}

void fuzz_run(Blob input) {
    Module *module;
    Blob encoded, script;
    if (fuzz_split(input, &module, &encoded, &script))
        fuzz_filter(ir_run_main, text_format("%s %s %s", script.size % 2 ? "--trace" : "--record",
                                             fuzz_path(1, script), fuzz_path(0, encoded)));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed) {
    (void)seed;
    const ArenaMark mark = arena_mark();
    Module *module;
    Blob encoded, script;
    const bool has_room =
        fuzz_split((Blob){(const char *)data, size}, &module, &encoded, &script) && size < limit;
    arena_release(mark);
    return has_room ? encoded.size + LLVMFuzzerMutate(data + encoded.size, script.size, limit - encoded.size)
                    : size;
}
