// Expressions as the control plane spells them, in the names of keys and of a hash's inputs. These are
// bf-p4c's spellings, since control planes depend on them.
#include "lower.h"

typedef struct {
    const AstExpr *argument;
    const Frame *frame;
} Origin;

// A folded constant keeps the base of its first literal.
static char base_of(const AstExpr *expr) {
    for (uint32_t steps = 0; expr && expr->kind != AST_NUMBER && steps < MAX_NESTING; steps++) {
        if (expr->decl && (expr->decl->kind == DECL_CONSTANT || expr->decl->kind == DECL_MEMBER))
            expr = expr->decl->value;
        else
            expr = expr->kind == AST_MEMBER || expr->kind == AST_INDEX ? expr->c : expr->a;
    }
    return expr ? expr->base : 0;
}

static const char *number_text(Integer number, char base) {
    int radix = 10;
    switch (base) {
    case 'x': radix = 16; break;
    case 'o': radix = 8; break;
    case 'b': radix = 2; break;
    }
    const char *digits = mpz_get_str(NEW_ARRAY(char, mpz_sizeinbase(number, radix) + 2), radix, number);
    if (radix == 10)
        return digits;
    if (*digits == '-')
        return text_format("-0%c%s", base, digits + 1);
    return text_format("0%c%s", base, digits);
}

static const char *member_name(const AstExpr *member) {
    const char *name = member->decl ? own_name(member->decl) : member->name->text;
    if (*name == '.')
        return name + 1;
    return text_format("%s.%s", key_name(member->a), name);
}

const char *key_name(const AstExpr *key) {
    if (key->number && key->type->kind != P4_BOOL)
        return number_text(key->number, base_of(key));
    switch (key->kind) {
    case AST_CAST: return key_name(key->a);
    case AST_MEMBER: return member_name(key);
    case AST_INDEX: return text_format("%s[%s]", key_name(key->a), key_name(key->b));
    case AST_SLICE:
        return text_format("%s[%s%s%s]", key_name(key->a), key_name(key->b), token_spelling(key->op),
                           key_name(key->c));
    default: break;
    }
    if (key->kind == AST_BINARY && key->op == T_AND)
        return text_format("%s & %s", key_name(key->a), key_name(key->b));
    if (key->builtin == BUILTIN_IS_VALID)
        return text_format("%s.$valid", key_name(key->a->a));
    return ast_text(key);
}

void note_origins(Frame *callee, const AstExpr *call) {
    FOR_EACH (const AstItem *, item, call->items)
        map_put_by_address(&callee->origins, call->decl->parameters.at[item->slot],
                           MAKE(Origin, item->value, here.frame));
}

// A control's parameter goes by its argument.
static const char *inlined_text(const AstExpr *expr, const Frame *frame) {
    if (expr->number)
        return number_text(expr->number, base_of(expr));
    switch (expr->kind) {
    case AST_NAME:
        for (; frame; frame = frame->outer) {
            const Origin *origin = map_get_by_address(&frame->origins, expr->decl);
            if (origin)
                return inlined_text(origin->argument, origin->frame);
        }
        return expr->name->text;
    case AST_MEMBER: return text_format("%s.%s", inlined_text(expr->a, frame), expr->name->text);
    case AST_INDEX: return text_format("%s[%s]", inlined_text(expr->a, frame), inlined_text(expr->b, frame));
    case AST_SLICE:
        return text_format("%s[%s%s%s]", inlined_text(expr->a, frame), key_name(expr->b),
                           token_spelling(expr->op), key_name(expr->c));
    case AST_CAST:
        if (!expr->written || types_match(expr->type, expr->a->type))
            return inlined_text(expr->a, frame);
        return text_format("(%s)%s", type_text(expr->type), inlined_text(expr->a, frame));
    default: return ast_text(expr);
    }
}

static void add_input(ApiKeyList *inputs, const Value *value, const AstExpr *written, const char *name) {
    if (!type_is_scalar(value->type) && value->type->kind != P4_VARBIT) {
        FOR_EACH (const Value *, part, value->parts)
            add_input(inputs, part, NULL, text_format("%s%s", name, part_suffix(value->type, part_index)));
        return;
    }
    const uint32_t width = value->bits->width;
    if (written && !written->number && written->kind == AST_BINARY && written->op == T_CONCAT) {
        const uint32_t low = written->b->type->size;
        if (width > low)
            add_input(inputs, value_scalar(written->a->type, expr_slice(value->bits, low, width - low)),
                      written->a, inlined_text(written->a, here.frame));
        if (low)
            add_input(inputs, value_scalar(written->b->type, expr_slice(value->bits, 0, low)), written->b,
                      inlined_text(written->b, here.frame));
        return;
    }
    const Integer constant = value_number(value);
    if (constant) {
        const char sign = type_base(value->type)->is_signed ? 's' : 'w';
        name = text_format("%u%c%s", width, sign, number_text(constant, base_of(written)));
    }
    if (width)
        PUSH(*inputs, MAKE(ApiKey, .name = name, .width = width, .type = lower_type(value->type),
                           .is_constant = constant));
}

ApiKeyList hash_inputs(const AstExpr *written, const Value *value) {
    ApiKeyList inputs = {0};
    while (written->kind == AST_CAST)
        written = written->a;
    for (uint32_t i = 0; written->kind == AST_BRACES && i < written->items.len; i++) {
        const AstItem *item = written->items.at[i];
        add_input(&inputs, value->parts.at[item->slot], item->value, inlined_text(item->value, here.frame));
    }
    return inputs;
}
