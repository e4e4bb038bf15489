// A fuzz target defines the first two. harness.c calls them, and takes every exit but a fault for the refusal
// that it is.
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "pipefit/ir.h"

// What this allocates outlives every input.
void fuzz_prepare(void);
void fuzz_run(Blob input);

// For a reader that takes a path: that of file 0 or 1, which then holds these bytes.
const char *fuzz_path(uint32_t file, Blob contents);

typedef int Main(int argc, char **argv);
// Runs a filter with these words, which blanks part, and returns even if it exits.
void fuzz_filter(Main *filter, const char *words);

// An input of the targets `ir` and `stf` is a module, and then its packet test. False if there is no module.
bool fuzz_split(Blob input, Module **module, Blob *encoded, Blob *script);

// Runs the function, and returns the status with which it exits, or -1 if it returns.
int fuzz_attempt(void (*function)(void *), void *context);

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed);

#endif
