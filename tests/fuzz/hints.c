// The reader of hint files.
#include "pipefit/hints.h"
#include "fuzz.h"

void fuzz_prepare(void) {
}

void fuzz_run(Blob input) {
    const char *path = fuzz_path(0, input);
    hints_load((TextList){&path, 1, 1}, NULL);
}
