// The table of operators, and the properties of methods and of kinds of externs. Code asks these, and never
// compares the numbers of two operators: those are fixed by the file format, and mean nothing.
#include "pipefit/ops.h"

// Short names, so that each row of the table fits a line.
enum {
    N = ANY_ARITY,
    PURE = OPFLAG_PURE,
    COMM = OPFLAG_COMMUTATIVE,
    ASSOC = OPFLAG_ASSOCIATIVE,
    SIGN = OPFLAG_HEEDS_SIGN,
    LOGICAL = OPFLAG_BOOLEAN,
    CARRIES = OPFLAG_CARRIES,
    HAS_LO = OPFLAG_SLICES,
    FIELD = OPFLAG_HAS_FIELD,
    UNIT = OPFLAG_HAS_UNIT,
};

// The rank of an operator is the place of its row. `n` is the number of its operands.
#define ROW(op, infix, n, width, class, levels, flags)                                                       \
    [op] = {__LINE__, infix, n, WIDTH_##width, OPCLASS_##class, levels, flags}

// clang-format off
const OpInfo OP_INFO[Op_count] = {
    //  operator        infix  n  width     class       levels          flags
    ROW(OP_CONST,       NULL,  0, GIVEN,    MOVE,       AT_ANY_LEVEL,   PURE),
    ROW(OP_FIELD,       NULL,  0, GIVEN,    MOVE,       AT_ANY_LEVEL,   HAS_LO | FIELD),
    ROW(OP_PARAM,       NULL,  0, GIVEN,    MOVE,       AT_ANY_LEVEL,   HAS_LO),
    ROW(OP_SLICE,       NULL,  1, GIVEN,    MOVE,       AT_ANY_LEVEL,   PURE | HAS_LO),
    ROW(OP_CONCAT,      "++",  N, TOTAL,    MOVE,       AT_ANY_LEVEL,   PURE | ASSOC),
    ROW(OP_SIGN_EXTEND, NULL,  1, GIVEN,    MOVE,       AT_ANY_LEVEL,   PURE),
    ROW(OP_NOT,         NULL,  1, SAME,     LOGIC,      AT_ANY_LEVEL,   PURE | LOGICAL),
    ROW(OP_NEG,         NULL,  1, SAME,     ARITHMETIC, AT_ANY_LEVEL,   PURE),
    ROW(OP_AND,         "&",   2, SAME,     LOGIC,      AT_ANY_LEVEL,   PURE | COMM | ASSOC | LOGICAL),
    ROW(OP_OR,          "|",   2, SAME,     LOGIC,      AT_ANY_LEVEL,   PURE | COMM | ASSOC | LOGICAL),
    ROW(OP_XOR,         "^",   2, SAME,     LOGIC,      AT_ANY_LEVEL,   PURE | COMM | ASSOC | LOGICAL),
    ROW(OP_ADD,         "+",   2, SAME,     ARITHMETIC, AT_ANY_LEVEL,   PURE | COMM | ASSOC | CARRIES),
    ROW(OP_MUL,         "*",   2, SAME,     ARITHMETIC, AT_ANY_LEVEL,   PURE | COMM | ASSOC),
    ROW(OP_DIV,         "/",   2, SAME,     ARITHMETIC, AT_ANY_LEVEL,   PURE),
    ROW(OP_MOD,         "%",   2, SAME,     ARITHMETIC, AT_ANY_LEVEL,   PURE),
    ROW(OP_SHL,         "<<",  2, OF_FIRST, SHIFT,      AT_ANY_LEVEL,   PURE),
    ROW(OP_SHR,         ">>",  2, OF_FIRST, SHIFT,      AT_ANY_LEVEL,   PURE | SIGN),
    ROW(OP_SAT_ADD,     "|+|", 2, SAME,     ARITHMETIC, AT_ANY_LEVEL,   PURE | SIGN | COMM),
    ROW(OP_SAT_SUB,     "|-|", 2, SAME,     ARITHMETIC, AT_ANY_LEVEL,   PURE | SIGN),
    ROW(OP_MIN,         NULL,  2, SAME,     ARITHMETIC, AT_ANY_LEVEL,   PURE | SIGN | COMM | ASSOC),
    ROW(OP_MAX,         NULL,  2, SAME,     ARITHMETIC, AT_ANY_LEVEL,   PURE | SIGN | COMM | ASSOC),
    ROW(OP_LESS,        "<",   2, ONE_BIT,  COMPARISON, AT_ANY_LEVEL,   PURE | SIGN),
    ROW(OP_EQUAL,       "==",  2, ONE_BIT,  COMPARISON, AT_ANY_LEVEL,   PURE | COMM),
    ROW(OP_MUX,         NULL,  3, OF_ARMS,  OTHER,      AT_ANY_LEVEL,   PURE),
    ROW(OP_HASH,        NULL,  N, GIVEN,    OTHER,      AT_ANY_LEVEL,   HAS_LO | UNIT),
    ROW(OP_CALL,        NULL,  N, GIVEN,    OTHER,      AT_ANY_LEVEL,   UNIT),
    ROW(OP_IS_SET,      NULL,  1, ONE_BIT,  OTHER,      AT_ANY_LEVEL,   0),
    ROW(OP_LOOKAHEAD,   NULL,  0, GIVEN,    OTHER,      AT_ANY_LEVEL,   0),
    ROW(OP_ELEMENT,     NULL,  1, GIVEN,    OTHER,      AT_MIDEND_ONLY, HAS_LO),
    ROW(OP_ANY,         NULL,  0, GIVEN,    OTHER,      AT_ANY_LEVEL,   0),
    ROW(OP_SIZE,        NULL,  0, GIVEN,    OTHER,      AT_MIDEND_ONLY, FIELD),
    ROW(OP_RESULT,      NULL,  0, GIVEN,    OTHER,      FROM_PIPE_ON,   HAS_LO | UNIT),
    ROW(OP_SUB,         "-",   2, SAME,     ARITHMETIC, FROM_PIPE_ON,   PURE | CARRIES),
    ROW(OP_LOGIC,       NULL,  2, SAME,     LOGIC,      FROM_PIPE_ON,   PURE),
    ROW(OP_FUNNEL,      NULL,  2, SAME,     SHIFT,      FROM_PIPE_ON,   PURE),
};
// clang-format on

bool op_exists_at(Op op, Level level) {
    const OpLevels excluded = level == LEVEL_MIDEND ? FROM_PIPE_ON : AT_MIDEND_ONLY;
    return OP_INFO[op].levels != excluded;
}

uint32_t op_result_width(Op op, uint32_t operand_width) {
    return OP_INFO[op].width == WIDTH_ONE_BIT ? 1 : operand_width;
}

static bool all_have_width(ExprList operands, uint32_t width) {
    FOR_EACH (const Expr *, operand, operands)
        if (operand->width != width)
            return false;
    return true;
}

uint32_t exprs_width(ExprList parts) {
    uint64_t width = 0;
    FOR_EACH (const Expr *, part, parts)
        width += part->width;
    return width < UINT32_MAX ? (uint32_t)width : UINT32_MAX;
}

bool op_fits_operands(const Expr *expr) {
    const OpInfo *info = &OP_INFO[expr->op];
    if (info->arity != ANY_ARITY && expr->args.len != (uint32_t)info->arity)
        return false;
    Expr *const *args = expr->args.at;
    switch (info->width) {
    case WIDTH_GIVEN: return true;
    case WIDTH_SAME: return all_have_width(expr->args, expr->width);
    case WIDTH_OF_FIRST: return args[0]->width == expr->width;
    case WIDTH_ONE_BIT: return expr->width == 1 && all_have_width(expr->args, args[0]->width);
    case WIDTH_OF_ARMS:
        return args[0]->width == 1 && args[1]->width == expr->width && args[2]->width == expr->width;
    case WIDTH_TOTAL: return exprs_width(expr->args) == expr->width;
    }
    return false;
}

bool method_is_expression(Method method) {
    static const bool IS_EXPRESSION[Method_count] = {
        [METHOD_VERIFY] = true,    [METHOD_GET] = true,         [METHOD_UPDATE] = true,
        [METHOD_IS_ZERO] = true,   [METHOD_IS_NEGATIVE] = true, [METHOD_READ] = true,
        [METHOD_CALCULATE] = true, [METHOD_PREDICATE] = true,   [METHOD_ADDRESS] = true,
        [METHOD_MIN] = true,       [METHOD_MAX] = true,
    };
    return IS_EXPRESSION[method];
}

bool extern_kind_takes_field_list(ExternKind kind) {
    return kind == EXTERN_MIRROR || kind == EXTERN_RESUBMIT || kind == EXTERN_DIGEST || kind == EXTERN_PKTGEN;
}

bool extern_kind_is_array(ExternKind kind) {
    return kind == EXTERN_COUNTER || kind == EXTERN_METER || kind == EXTERN_LPF || kind == EXTERN_WRED ||
           kind == EXTERN_REGISTER;
}
