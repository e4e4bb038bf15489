// What a P4 expression comes to while the program is lowered: a tree with the IR's bits at its nodes.
#ifndef P4_PARSE_VALUE_H
#define P4_PARSE_VALUE_H

#include "../check/type.h"
#include "pipefit/expr.h"

typedef struct Instance Instance;
typedef struct Value Value;
typedef LIST_OF(const Value *) ValueList;

// Immutable. It can be assigned to if its bits are fields.
struct Value {
    const P4Type *type; // without type variables
    Expr *bits;         // of a scalar or a varbit; of a header, its validity
    ValueList parts;    // fields or elements; of a varbit, its length
    Integer number;     // of an `int`
    const char *text;
    Instance *instance;
    Header *header;   // if this is exactly that header
    StackList stacks; // if this is exactly that stack; of unions, one for each member, with one next index
    Stack *next_of;   // if this is that stack's `next`
    const Value *in_union; // the union of which this header is a member
};

enum { P4_INDEX_BITS = 32 }; // of a varbit's length and of a stack's next index

// types.c
bool type_is_scalar(const P4Type *type);
uint32_t scalar_width(const P4Type *type);
// `.name` or `[index]`.
const char *part_suffix(const P4Type *type, uint32_t index);
// The type's entry in the module's pool. NULL if it is not data.
Type *lower_type(const P4Type *type);

// value.c
const Value *value_scalar(const P4Type *type, Expr *bits);
const Value *value_bool(Expr *bit);
const Value *value_of_number(const P4Type *type, Integer number);
// NULL unless the value is one constant.
Integer value_number(const Value *value);
// Gives an `int` the width of the type, if that has one.
const Value *value_as(const Value *value, const P4Type *type);
// Zeros, and invalid headers.
const Value *value_default(const P4Type *type);
// Valid headers, and from `make` the bits of each scalar in turn.
typedef Expr *BitsMaker(const P4Type *type, const char *name, void *context);
const Value *value_build(const P4Type *type, const char *name, BitsMaker *make, void *context);
// Replaces all bits, validity and lengths included. What does not change is shared.
const Value *value_map(const Value *value, ExprRewriter replace, void *context);
// The bits that value_map sees, in its order.
ExprList value_bits(const Value *value);
// The data alone, field by field.
ExprList value_data(const Value *value);
Expr *values_equal(const Value *a, const Value *b);
const Value *value_choose(Expr *condition, const Value *if_true, const Value *if_false);

// These fold where one operand is constant.
Expr *bit_and(Expr *a, Expr *b);
Expr *bit_or(Expr *a, Expr *b);
Expr *bit_not(Expr *a);

#endif
