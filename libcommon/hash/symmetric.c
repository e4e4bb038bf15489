// Hashes that give the same result for both directions of a flow.
#include "pipefit/hash.h"
#include "pipefit/number.h"

// -1, after an error, if the operands do not hold the whole field.
static int32_t find_operand(ExprList args, const Annotation *pair, const char *name) {
    FOR_EACH (const Expr *, arg, args)
        if (arg->op == OP_FIELD && arg->width == arg->field->width && text_equal(arg->field->name, name))
            return (int32_t)arg_index;
    diag_error(pair->pos, "@symmetric names %s, which is not among the hash's fields or is in another pair",
               name);
    return -1;
}

// As under bf-p4c, both fields take the later one's place in the message, and zeros take the other's.
static void fold_pair(ExprList args, const Annotation *pair) {
    if (pair->args.len != 2 || text_equal(pair->args.at[0], pair->args.at[1])) {
        diag_error(pair->pos, "@symmetric takes the names of two different fields, each in quotes");
        return;
    }
    const int32_t a = find_operand(args, pair, pair->args.at[0]),
                  b = find_operand(args, pair, pair->args.at[1]);
    if (a < 0 || b < 0)
        return;
    Expr **earlier = &args.at[MIN(a, b)], **later = &args.at[MAX(a, b)];
    if ((*earlier)->width != (*later)->width) {
        diag_error(pair->pos, "@symmetric needs two fields of one width, but these have %u and %u bits",
                   args.at[a]->width, args.at[b]->width);
        return;
    }
    *later = expr_binary(OP_XOR, *earlier, *later);
    *earlier = expr_number((*earlier)->width, 0);
}

Expr *hash_of(Extern *unit, ExprList args, uint32_t width) {
    Expr *hash = MAKE(Expr, .op = OP_HASH, .width = width, .unit = unit);
    APPEND(hash->args, args);
    FOR_EACH (const Annotation *, annotation, unit->annotations)
        if (text_equal(annotation->name, "symmetric"))
            fold_pair(hash->args, annotation);
    return hash;
}
