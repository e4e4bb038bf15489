// A fuzz target defines these two. harness.c calls them, and takes exits 1 and 2 for the refusals that they
// are.
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "pipefit/text.h"

// What this allocates outlives every input.
void fuzz_prepare(void);
void fuzz_run(Blob input);

// For a reader that takes a path: one that holds the input.
const char *fuzz_path(Blob input);

#endif
