// mutate SEED IR MUTANT: writes the IR with one member changed, and prints the name of that member.
#include "../fuzz/mutate.h"

#include <stdlib.h>

#include "pipefit/codec.h"
#include "pipefit/number.h"

int main(int argc, char **argv) {
    if (argc != 4)
        diag_usage("usage: mutate SEED IR MUTANT");
    const Blob original = file_read(argv[2]);
    // A change may put back the value that was there, and then another is tried.
    for (uint64_t state = strtoul(argv[1], NULL, 10);;) {
        Blob bytes = original;
        Module *module = codec_decode(SHAPE_Module, &bytes);
        const char *change = mutate_module(module, (unsigned)(random_step(&state) >> 32));
        const Blob mutant = codec_encode(SHAPE_Module, module);
        if (mutant.size != original.size || memcmp(mutant.data, original.data, mutant.size) != 0) {
            file_write(argv[3], mutant);
            puts(change);
            return 0;
        }
    }
}
