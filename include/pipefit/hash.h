// Hashes, as the chip computes them. Each is linear: a result bit is a constant XORed with some input bits.
#ifndef PIPEFIT_HASH_H
#define PIPEFIT_HASH_H

#include "pipefit/expr.h"

// The OP_HASH for `unit.get(args)`, with the unit's @symmetric pairs folded into its operands. Reports an
// error if a pair is wrong. Call it while the operands are still the fields that the program names.
Expr *hash_of(Extern *unit, ExprList args, uint32_t width);

// The value of an OP_HASH, given those of its operands.
Bits hash_value(const Expr *hash, const Bits *args);

// Whether the hash path can take this as an operand: fields, constants, hashes, and all that only moves,
// masks, inverts or XORs their bits.
bool hash_can_take(const Expr *operand);

typedef struct {
    Field *field;
    uint32_t bit;
    uint64_t results; // those that this bit of the field flips
} HashTerm;

typedef struct {
    // By field and bit. Only a hash that the control plane can change has terms that flip nothing.
    LIST_OF(HashTerm) terms;
    uint64_t seed; // the result when all fields are zero
} HashMatrix;

// Of an OP_HASH of up to 64 bits whose operands the hash path can take.
HashMatrix hash_matrix(const Expr *hash);

#endif
