// The hash algorithms other than the identity, in the linear form that both values and matrices come from.
#ifndef HASH_ALGORITHM_H
#define HASH_ALGORITHM_H

#include "pipefit/hash.h"

// A result that is wider than `width` repeats.
typedef struct {
    uint32_t width;
    uint64_t *flips;   // for each input bit, lowest first
    uint64_t of_zeros; // the result when all of those are zero
    bool repeats_of_zeros;
} LinearHash;

// Whether the OP_HASH gives its operands as they are.
bool hash_is_identity(const Expr *hash);
uint32_t hash_input_width(const Expr *hash);
LinearHash linear_hash(const Expr *hash);
// Bit `bit` of the result when all input bits are zero.
bool linear_hash_seed(const LinearHash *linear, uint32_t bit);

#endif
