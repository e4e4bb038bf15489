// Forward substitution at the level of bits: a read may overlap a write only in part.
#include "pipefit/substitute.h"

#include "pipefit/number.h"
#include "pipefit/rules.h"

Expr *bits_written(const Expr *read, const Expr *target, Expr *value) {
    const uint32_t from = MAX(read->lo, target->lo);
    const uint32_t to = MIN(read->lo + read->width, target->lo + target->width);
    return simple_slice(value, from - target->lo, to - from);
}

Expr *read_after_write(Expr *read, const Expr *target, Expr *value, ExprRewriter rest, void *context) {
    Expr *result = bits_written(read, target, value);
    const uint32_t read_end = read->lo + read->width, target_end = target->lo + target->width;
    if (target_end < read_end) {
        Expr *above = expr_field_slice(read->field, target_end, read_end - target_end);
        result = expr_concat2(rest(above, context), result);
    }
    if (target->lo > read->lo) {
        Expr *below = expr_slice(read, 0, target->lo - read->lo);
        result = expr_concat2(result, rest(below, context));
    }
    return result;
}
