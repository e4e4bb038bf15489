// The IR's decoder and verifier, and every tool on whatever those accept.
#include "fuzz.h"
#include "mutate.h"
#include "pipefit/codec.h"
#include "pipefit/filter.h"
#include "pipefit/json.h"

Main api_emit_main, asm_emit_main, clause_form_main, ir_check_main, ir_convert_main, ir_dump_main,
    ir_link_main, ir_load_main, ir_opt_main, ir_report_main, ir_run_main, mau_alloc_main, phv_alloc_main;

// Each tool refuses the levels that it does not take; these bounds only save time.
static const struct {
    Level first, last;
    Main *filter;
    const char *words;
    bool takes_pipe;
} RUNS[] = {
    {LEVEL_MIDEND, LEVEL_LINKED, ir_check_main, "--quiet", false},
    {LEVEL_MIDEND, LEVEL_LINKED, ir_dump_main, "--", false},
    {LEVEL_MIDEND, LEVEL_LINKED, ir_dump_main, "--graphs graphs", true},
    {LEVEL_MIDEND, LEVEL_PIPE, ir_opt_main, "--", false},
    {LEVEL_MIDEND, LEVEL_MIDEND, ir_convert_main, "--Wdisable", true},
    {LEVEL_MIDEND, LEVEL_MIDEND, ir_run_main, "--invent 3", false},
    {LEVEL_MIDEND, LEVEL_MIDEND, api_emit_main, "bfrt", false},
    {LEVEL_MIDEND, LEVEL_MIDEND, api_emit_main, "p4info --p4runtime-force-std-externs", false},
    {LEVEL_PIPE, LEVEL_PIPE, clause_form_main, "--xnack", false},
    {LEVEL_PIPE, LEVEL_PLACED, clause_form_main, "--", false},
    {LEVEL_PIPE, LEVEL_PLACED, phv_alloc_main, "--", false},
    {LEVEL_ALLOCATED, LEVEL_ALLOCATED, mau_alloc_main, "--", false},
    {LEVEL_PIPE, LEVEL_LINKED, ir_report_main, "--logs logs", true},
    {LEVEL_PIPE, LEVEL_LINKED, ir_report_main, "--score", false},
    {LEVEL_BUNDLED, LEVEL_BUNDLED, ir_link_main, "--", false},
    {LEVEL_BUNDLED, LEVEL_LINKED, asm_emit_main, "--Wdisable", true},
    {LEVEL_LINKED, LEVEL_LINKED, api_emit_main, "bfrt", false},
    {LEVEL_LINKED, LEVEL_LINKED, api_emit_main, "conf", false},
    {LEVEL_LINKED, LEVEL_LINKED, api_emit_main, "manifest", false},
    {LEVEL_LINKED, LEVEL_LINKED, api_emit_main, "p4info --format binary", false},
    {LEVEL_LINKED, LEVEL_LINKED, api_emit_main, "dynhash", true},
    {LEVEL_LINKED, LEVEL_LINKED, api_emit_main, "primitives", true},
};

void fuzz_prepare(void) {
    json_use_arena();
}

void fuzz_run(Blob input) {
    Module *module;
    Blob encoded, script;
    if (!fuzz_split(input, &module, &encoded, &script) || ir_verify(module).len)
        return;
    const char *path = fuzz_path(0, encoded), *pipe = text_format(" --pipe=%s", LAST(module->pipes)->name);
    for (size_t i = 0; i < COUNT_OF(RUNS); i++)
        if (module->level >= RUNS[i].first && module->level <= RUNS[i].last)
            fuzz_filter(RUNS[i].filter,
                        text_format("%s%s %s", RUNS[i].words, RUNS[i].takes_pipe ? pipe : "", path));
    fuzz_filter(ir_run_main, text_format("--trace %s %s", fuzz_path(1, script), path));
    // The text form is slow, and the same code serves every member.
    if (input.size % 16 == 0)
        fuzz_filter(ir_load_main, fuzz_path(0, yaml_write(SHAPE_Module, module)));
}

typedef struct {
    Module *module;
    unsigned seed;
    Blob encoded;
} Mutant;

// This exits if the result cannot be encoded.
static void mutate_and_encode(void *context) {
    Mutant *mutant = context;
    mutate_module(mutant->module, mutant->seed);
    mutant->encoded = codec_encode(SHAPE_Module, mutant->module);
}

// Few changes of bytes get past the decoder, so most are made to the records.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed) {
    const ArenaMark mark = arena_mark();
    Mutant mutant = {.seed = seed};
    Blob original, script = {0};
    if (seed % 4 && fuzz_split((Blob){arena_copy(data, size), size}, &mutant.module, &original, &script))
        fuzz_attempt(mutate_and_encode, &mutant);
    const Blob encoded = mutant.encoded;
    if (encoded.size && encoded.size + script.size <= limit) {
        memcpy(mempcpy(data, encoded.data, encoded.size), script.data, script.size);
        size = encoded.size + script.size;
    } else {
        size = LLVMFuzzerMutate(data, size, size);
    }
    arena_release(mark);
    return size;
}
