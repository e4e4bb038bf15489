// Runs a filter's code many times in one process. The linker sends every call of exit and of options_parse
// here.
#include <getopt.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../libcommon/rules/match.h"
#include "fuzz.h"
#include "pipefit/chip.h"
#include "pipefit/codec.h"
#include "pipefit/options.h"

static jmp_buf *way_out;
static int exit_status;

// NOLINTBEGIN(bugprone-reserved-identifier)
noreturn void __real_exit(int status);
noreturn void __wrap_exit(int status);
TextList __real_options_parse(const Tool *tool, int argc, char **argv);
TextList __wrap_options_parse(const Tool *tool, int argc, char **argv);
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void __wrap_exit(int status) {
    if (!way_out)
        __real_exit(status);
    exit_status = status;
    longjmp(*way_out, 1);
}

// Options must not linger from the run before.
TextList __wrap_options_parse(const Tool *tool, int argc, char **argv) {
    for (const Option *option = tool->options; option && option->help; option++)
        if (option->flag)
            *option->flag = false;
        else if (option->text)
            *option->text = NULL;
        else if (option->texts)
            *option->texts = (TextList){0};
        else
            *option->number = 0;
    optind = 0;
    return __real_options_parse(tool, argc, argv);
}
// NOLINTEND(bugprone-reserved-identifier)

int fuzz_attempt(void (*function)(void *), void *context) {
    jmp_buf here, *const outer = way_out;
    way_out = &here;
    if (setjmp(here) == 0) {
        function(context);
        exit_status = -1;
    }
    way_out = outer;
    arena_use(LASTING_POOL);
    diag_forget_errors();
    return exit_status;
}

static void run_without_fault(void (*function)(void *), void *context) {
    const ArenaMark mark = arena_mark();
    if (fuzz_attempt(function, context) == EXIT_FAULT)
        abort();
    arena_release(mark);
}

const char *fuzz_path(uint32_t file, Blob contents) {
    static int files[2];
    if (!files[file])
        files[file] = memfd_create("input", 0);
    if (ftruncate(files[file], 0) != 0 ||
        pwrite(files[file], contents.data, contents.size, 0) != (ssize_t)contents.size)
        abort();
    return text_format("/proc/self/fd/%d", files[file]);
}

typedef struct {
    Main *filter;
    LIST_OF(char *) words;
} Call;

static void call_filter(void *context) {
    const Call *call = context;
    call->filter((int)call->words.len - 1, call->words.at);
}

void fuzz_filter(Main *filter, const char *words) {
    Call call = {.filter = filter};
    for (char *rest = text_format("filter %s", words); rest;)
        PUSH(call.words, strsep(&rest, " "));
    PUSH(call.words, NULL);
    run_without_fault(call_filter, &call);
}

typedef struct {
    Blob rest;
    Module *module;
} Split;

static void take_module(void *context) {
    Split *split = context;
    split->module = codec_decode(SHAPE_Module, &split->rest);
}

bool fuzz_split(Blob input, Module **module, Blob *encoded, Blob *script) {
    Split split = {.rest = input};
    if (fuzz_attempt(take_module, &split) == EXIT_FAULT)
        abort();
    *module = split.module;
    *encoded = (Blob){input.data, input.size - split.rest.size};
    *script = split.rest;
    return split.module;
}

// The built-in chips and the rules are read on first use and then kept, so that must not happen during an
// input.
int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
    (void)argc, (void)argv;
    chip_find("tofino");
    chip_find("tofino2");
    chip_find("tofino2m");
    Expr *any = MAKE(Expr, .op = OP_ANY, .width = 1), *operands[] = {any, any, any};
    for (uint32_t op = 0; op < Op_count; op++)
        for (uint32_t set = 0; set < RULE_SET_COUNT; set++)
            apply_rules((RuleSet)set, MAKE(Expr, .op = op, .width = 1, .args = {operands, 3, 3}));
    fuzz_prepare();
    return 0;
}

static void run_target(void *input) {
    const Blob *bytes = input;
    fuzz_run((Blob){text_copy(bytes->data, bytes->size), bytes->size});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    run_without_fault(run_target, &(Blob){(const char *)data, size});
    return 0;
}
