// The properties of each operator. The table is libcommon/ir/ops.c; the names that files hold are in the
// schema, and the values that pure operators give are in libcommon/ir/evaluate.c.
#ifndef PIPEFIT_OPS_H
#define PIPEFIT_OPS_H

#include "pipefit/ir.h"

// The sort of work that an operator does.
typedef enum {
    OPCLASS_MOVE, // its bits are those of a constant, a field, a parameter or its operands
    OPCLASS_LOGIC,
    OPCLASS_ARITHMETIC,
    OPCLASS_SHIFT,
    OPCLASS_COMPARISON,
    OPCLASS_OTHER,
} OpClass;

// How the width of a node follows from those of its operands.
typedef enum {
    WIDTH_GIVEN,    // it does not: whoever makes the node says
    WIDTH_SAME,     // the node and all its operands have one width
    WIDTH_OF_FIRST, // that of the first operand; the second has any
    WIDTH_ONE_BIT,  // one bit, from operands of one width
    WIDTH_OF_ARMS,  // that of the second and third operands; the first has one bit
    WIDTH_TOTAL,    // the sum of the operands'
} WidthRule;

// The levels of the IR that may hold an operator.
typedef enum { AT_ANY_LEVEL, AT_MIDEND_ONLY, FROM_PIPE_ON } OpLevels;

typedef enum {
    OPFLAG_PURE = 1 << 0, // its value follows from those of its operands alone
    OPFLAG_COMMUTATIVE = 1 << 1,
    OPFLAG_ASSOCIATIVE = 1 << 2,
    OPFLAG_HEEDS_SIGN = 1 << 3, // `is_signed` changes its value
    OPFLAG_BOOLEAN = 1 << 4,    // not, and, or, xor: on one bit, the connectives of conditions
    OPFLAG_CARRIES = 1 << 5,    // an ALU can pass its carry to that of the next container
    OPFLAG_SLICES = 1 << 6,     // it gives bits from `lo` up, so a slice of it needs no further node
    OPFLAG_HAS_FIELD = 1 << 7,  // it may have a `field`
    OPFLAG_HAS_UNIT = 1 << 8,   // it may have a `unit`
} OpFlag;

enum { ANY_ARITY = -1, MAX_FIXED_ARITY = 3 };

typedef struct {
    uint32_t rank;     // the canonical form sorts operands by this
    const char *infix; // as P4 spells it between its operands, or NULL
    int32_t arity;
    WidthRule width;
    OpClass class;
    OpLevels levels;
    uint32_t flags;
} OpInfo;

extern const OpInfo OP_INFO[Op_count];

static inline bool op_has(Op op, OpFlag flag) {
    return OP_INFO[op].flags & flag;
}

static inline OpClass op_class(Op op) {
    return OP_INFO[op].class;
}

static inline bool op_is_pure(Op op) {
    return op_has(op, OPFLAG_PURE);
}

static inline bool op_is_commutative(Op op) {
    return op_has(op, OPFLAG_COMMUTATIVE);
}

static inline bool op_heeds_sign(Op op) {
    return op_has(op, OPFLAG_HEEDS_SIGN);
}

static inline bool op_is_boolean(Op op) {
    return op_has(op, OPFLAG_BOOLEAN);
}

static inline bool op_carries(Op op) {
    return op_has(op, OPFLAG_CARRIES);
}

static inline bool op_is_comparison(Op op) {
    return op_class(op) == OPCLASS_COMPARISON;
}

bool op_exists_at(Op op, Level level);
// The width of a unary or binary node whose first operand has this width.
uint32_t op_result_width(Op op, uint32_t operand_width);
// The sum of the widths, or UINT32_MAX if it is larger.
uint32_t exprs_width(ExprList parts);
// Whether the number and the widths of the node's operands are those that its operator takes.
bool op_fits_operands(const Expr *expr);

// Whether a call of the method is an expression, which changes nothing. Any other is a statement.
bool method_is_expression(Method method);
// Mirror, Resubmit, Digest and Pktgen: a deparser gives them a list of fields.
bool extern_kind_takes_field_list(ExternKind kind);
// Counters, meters, filters and registers: arrays that are either direct or called with an index.
bool extern_kind_is_array(ExternKind kind);

#endif
