// What a gateway can decide.
#ifndef PIPEFIT_GATEWAY_H
#define PIPEFIT_GATEWAY_H

#include "pipefit/ir.h"

// A gateway's condition is a formula of not, and, or, xor, mux and one-bit equal over tests. With a and b
// for OP_FIELDs, c for one or a concatenation of those and constants, and k for a constant, a test is one of
//   k    a (of one bit)    a == k    (a & k) == k    a == b    c < k    k < c    (signed or not)
// For a == b, phv-alloc gives both sides one bit position within their bytes.
bool gateway_is_formula(const Expr *condition);
// Whether it is a formula that one stage has room for. mau-alloc cuts it into a chain of gateways there.
bool gateway_can_test(const Chip *chip, const Expr *condition);
// How much of a stage a formula takes, in bits that are tested for equality.
uint32_t gateway_weight(const Expr *formula);
// Each run of equal bits in the bound of c < k takes a row. With too many, nibbles are tested as ranges.
bool gateway_bound_is_uneven(Bits bound);
// Whether the node joins tests, rather than being one.
bool gateway_is_connective(const Expr *condition);

#endif
