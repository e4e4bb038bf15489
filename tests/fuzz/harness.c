// Runs a filter's code many times in one process. The linker sends every call of exit here.
#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "pipefit/chip.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
noreturn void __real_exit(int status);
noreturn void __wrap_exit(int status);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static jmp_buf refusal;
static bool is_running;

void __wrap_exit(int status) {
    if (!is_running)
        __real_exit(status);
    if (status != EXIT_PROGRAM && status != EXIT_USAGE)
        abort();
    longjmp(refusal, 1);
}
// NOLINTEND(bugprone-reserved-identifier)

const char *fuzz_path(Blob input) {
    static int file;
    if (!file)
        file = memfd_create("input", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, input.data, input.size, 0) != (ssize_t)input.size)
        abort();
    return text_format("/proc/self/fd/%d", file);
}

// The built-in chips are decoded on first use and then kept, so that must not happen during an input.
static void prepare_once(void) {
    static bool is_prepared;
    if (is_prepared)
        return;
    is_prepared = true;
    chip_find("tofino");
    chip_find("tofino2");
    chip_find("tofino2m");
    fuzz_prepare();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    prepare_once();
    static ArenaMark mark;
    mark = arena_mark();
    is_running = true;
    if (setjmp(refusal) == 0)
        fuzz_run((Blob){text_copy((const char *)data, size), size});
    is_running = false;
    diag_forget_errors();
    arena_release(mark);
    return 0;
}
