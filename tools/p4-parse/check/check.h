// The type checker: one walk over the tree in declaration order. It gives every expression a type, makes
// implicit casts explicit, and folds constants. An expression with an error gets the unknown type, which fits
// everywhere, so that one mistake gives one message.
#ifndef P4_PARSE_CHECK_H
#define P4_PARSE_CHECK_H

#include "type.h"

// Reports every error that it finds, and returns.
void check_program(Ast *ast);

// Where the checker stands.
typedef struct {
    const Ast *ast;
    Decl *block;    // the parser or control
    Decl *routine;  // the action, function or state
    Decl *instance; // whose abstract methods these are
    Decl *table;
    uint32_t loops;
    bool is_quiet; // in an annotation, which may hold anything
} CheckPlace;

extern CheckPlace checking;

// Reports an error, and gives the unknown type.
const P4Type *type_error(Pos pos, const char *format, ...) PRINTF_LIKE(2, 3);

// resolve.c
const P4Type *resolve_type(const AstType *written);
// Lets a generic type go without its arguments, which are then `_`.
const P4Type *resolve_constructed_type(const AstType *written);
// Reports a type that cannot exist, such as a header with a header in it. Then it gives the unknown type.
const P4Type *require_well_formed(const P4Type *type, Pos pos);
void check_field_type(P4TypeKind container, const P4Type *type, Pos pos);
// Something that a variable can hold.
bool type_is_data(const P4Type *type);
// Checks a constant from 0 to `max`. `what` is a phrase such as "a width".
bool check_small_constant(AstExpr *expr, const char *what, uint32_t max, uint32_t *value);

// convert.c
// Makes the expression of that type, or reports that `what` needs it.
bool convert(AstExpr **expr, const P4Type *type, const char *what);
bool check_as(AstExpr **expr, const P4Type *type, const char *what);
// Turns a serializable enum into the number that it is.
void convert_enum_to_base(AstExpr **expr);
// Converts one operand to the other's type. NULL if neither can be.
const P4Type *convert_to_common_type(AstExpr **a, AstExpr **b);
const P4Type *check_cast(AstExpr *cast);

// expressions.c
const P4Type *check_expr(AstExpr *expr);
// Also takes a type's name, for `Type.member`.
const P4Type *check_base(AstExpr *expr);
// NULL if the expression can be written to.
const char *why_read_only(const AstExpr *expr);
void note_use(const Decl *decl, Pos pos);

// operators.c
bool is_comparison(TokenKind op);
const P4Type *check_unary(AstExpr *expr);
const P4Type *check_binary(AstExpr *expr);
const P4Type *check_choice(AstExpr *expr);
const P4Type *check_slice(AstExpr *expr);

// calls.c
const P4Type *check_call(AstExpr *call);
// What minSizeInBits() and its kin give. NULL if the type has no size.
Integer builtin_size(Builtin builtin, const P4Type *type);
// In a table's list of actions, the control plane gives the parameters that have no direction.
void check_action_call(AstExpr *call, bool is_listed);

// core.c. These take a call whose arguments fit.
void check_known_function(AstExpr *call);
void check_packet_method(const AstExpr *call, const P4Type *object);

// arguments.c
// The overload that takes these arguments, or NULL after an error.
Decl *choose_overload(Decl *last, const AstExpr *call);
// Binds, infers and converts. `object` is what a method belongs to, or NULL.
bool check_arguments(AstExpr *call, DeclList parameters, const P4Type *object, Substitution *generics);

// statements.c
void check_statement(AstStmt *statement);
bool always_returns(const AstStmt *statement);

// keys.c
bool is_set_operation(const AstExpr *expr); // a mask or a range
bool can_match_on(const P4Type *type);
// False if there is not one set for each key. `owner` is "table" or "select".
bool check_key_sets(AstCase *branch, P4TypeList types, const char *owner);
void check_transition(AstTransition *transition);

// tables.c
void check_table(Decl *table);

// annotations.c
void check_annotations(AstAnnotationList annotations);

// declarations.c
void check_declaration(Decl *decl);

// routines.c
void check_parameters(Decl *owner);
void check_routine(Decl *routine);
void check_extern(Decl *object);
void check_instance(Decl *instance);

#endif
