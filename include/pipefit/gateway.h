// What a gateway can decide.
#ifndef PIPEFIT_GATEWAY_H
#define PIPEFIT_GATEWAY_H

#include "pipefit/ir.h"

enum {
    GATEWAY_ROWS = 4,
    GATEWAY_BYTES = 4,      // from the crossbar; each may be XORed with another
    GATEWAY_HASH_BITS = 12, // the only ones that can be tested against a range
};

// A gateway's condition is a formula of not, and, or, xor, mux and one-bit equal over tests. With a and b
// for OP_FIELDs, or concatenations of those and constants, and k for a constant, a test is one of
//   a (of one bit)    a == k    (a & k) == k    a == b    a < k    k < a    (signed or not)
// mau-alloc cuts a formula that is too large for one gateway into a chain of them within a stage, so any
// such formula is allowed. For a == b, phv-alloc gives both sides one bit position within their bytes.
bool gateway_can_test(const Expr *condition);
// About how many gateways a condition takes, if its fields start at byte boundaries.
uint32_t gateway_count(const Expr *condition);

#endif
