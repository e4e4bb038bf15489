// P4's types, and arithmetic on constants of them.
#ifndef P4_PARSE_TYPE_H
#define P4_PARSE_TYPE_H

#include "../syntax/ast.h"

// Immutable. A typedef is the type that it names.
struct P4Type {
    P4TypeKind kind;
    bool is_signed;
    bool is_generic, has_dont_care; // anywhere inside
    uint32_t size;                  // a width, or a stack's length
    uint32_t depth;
    uint64_t parts;
    Decl *decl;
    const P4Type *element; // of a stack, list or set; what a new type or a serializable enum is based on
    P4TypeList arguments;
    P4TypeList fields;      // also a tuple's elements
    const AstExpr *literal; // the braces whose own type this is
};

const P4Type *type_new(P4Type description);
const P4Type *type_simple(P4TypeKind kind);
const P4Type *type_bits(uint32_t width, bool is_signed);
bool type_is_record(const P4Type *type); // a struct, header or union
bool type_is_object(const P4Type *type); // an extern, parser, control or package
// Looks through new types and serializable enums.
const P4Type *type_base(const P4Type *type);
// The fields or elements of a record, tuple or stack.
uint32_t type_part_count(const P4Type *type);
const P4Type *type_part(const P4Type *type, uint32_t index);
// `_` and the unknown type equal anything.
bool types_match(const P4Type *a, const P4Type *b);
// Also true of a parser or control that has the signature wanted.
bool type_fits(const P4Type *wanted, const P4Type *actual);
// False if the type has no form in a packet, or depends on a type variable.
bool type_size_in_bits(const P4Type *type, bool is_max, uint64_t *size);
const char *type_text(const P4Type *type);

// generics.c
Substitution substitution_new(DeclList variables);
const P4Type *substitute(const P4Type *type, const Substitution *substitution);
// The type of a parameter or result of a member of `object`.
const P4Type *type_within(const P4Type *type, const P4Type *object);
// Fills in variables that make `wanted` like `actual`. Conflicts are left for the conversion to find.
void infer(const P4Type *wanted, const P4Type *actual, Substitution *substitution);

// fold.c. These report an error and give zero if the result is undefined or too wide.
Integer fold_cast(Integer value, const P4Type *type);
Integer fold_unary(TokenKind op, Integer a, const P4Type *type);
Integer fold_integers(TokenKind op, Integer a, Integer b, const P4Type *right_type, const P4Type *type,
                      Pos pos);
Integer fold_slice(Integer a, uint32_t low, uint32_t width);
// As a signed or as an unsigned number.
bool integer_fits(Integer value, uint32_t width);
// False if the value is negative or above `max`.
bool integer_within(Integer value, uint32_t max, uint32_t *small);

#endif
