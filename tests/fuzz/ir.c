// The IR's decoder and verifier, and api-emit on whatever those accept.
#include "../../tools/api-emit/files.h"
#include "fuzz.h"
#include "pipefit/codec.h"
#include "pipefit/filter.h"

void fuzz_prepare(void) {
    json_use_arena();
}

void fuzz_run(Blob input) {
    const Module *module = codec_decode(SHAPE_Module, &input);
    if (ir_verify(module).len)
        return;
    Request request = {.catalog = catalog_of(module), .folder = "out", .format = "json"};
    bfrt_file(&request);
    manifest_file(&request);
    p4info_file(&request);
    request.standard_externs = true;
    p4info_file(&request);
    for (uint32_t i = 0; module->level == LEVEL_LINKED && i < module->pipes.len; i++) {
        request.pipe = module->pipes.at[i];
        dynhash_file(&request);
        primitives_file(&request);
    }
}
