// The reader of chip descriptions.
#include "pipefit/chip.h"
#include "fuzz.h"

void fuzz_prepare(void) {
}

void fuzz_run(Blob input) {
    chip_load(fuzz_path(0, input));
}
