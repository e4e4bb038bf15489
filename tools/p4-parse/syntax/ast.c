// Small questions about the syntax tree, and expressions as text.
#include "ast.h"

Integer integer_copy(mpz_srcptr value) {
    const size_t size = mpz_size(value);
    mp_limb_t *limbs = NEW_ARRAY(mp_limb_t, size + 1);
    memcpy(limbs, mpz_limbs_read(value), size * sizeof *limbs);
    return mpz_roinit_n(NEW(__mpz_struct), limbs, (mp_size_t)size * mpz_sgn(value));
}

Integer integer_of(uint64_t value) {
    mp_limb_t *limb = NEW(mp_limb_t);
    *limb = value;
    return mpz_roinit_n(NEW(__mpz_struct), limb, 1);
}

Decl *decl_member(const Decl *decl, const Name *name) {
    return map_get(&decl->member_index, name->text);
}

Decl *decl_member_called(const Decl *decl, const char *name) {
    return map_get(&decl->member_index, name);
}

bool decl_is_type(const Decl *decl) {
    if (!decl)
        return false;
    switch (decl->kind) {
    case DECL_TYPE_VARIABLE:
    case DECL_TYPEDEF:
    case DECL_NEW_TYPE:
    case DECL_ENUM:
    case DECL_STRUCT:
    case DECL_HEADER:
    case DECL_UNION:
    case DECL_EXTERN:
    case DECL_PARSER:
    case DECL_CONTROL:
    case DECL_PACKAGE: return true;
    default: return false;
    }
}

bool name_is(const Name *name, const char *text) {
    return name && strcmp(name->text, text) == 0;
}

AstAnnotation *find_annotation(AstAnnotationList annotations, const char *name) {
    FOR_EACH (AstAnnotation *, annotation, annotations)
        if (name_is(annotation->name, name))
            return annotation;
    return NULL;
}

static const char *items_text(AstItemList items) {
    TextList parts = {0};
    FOR_EACH (const AstItem *, item, items)
        PUSH(parts, ast_text(item->value));
    return text_join(parts, ", ");
}

static const char *operand_text(const AstExpr *expr) {
    const bool is_loose = expr->kind == AST_BINARY || expr->kind == AST_CHOICE;
    if (is_loose)
        return text_format("(%s)", ast_text(expr));
    return ast_text(expr);
}

const char *integer_text(Integer number) {
    return mpz_get_str(NEW_ARRAY(char, mpz_sizeinbase(number, 10) + 2), 10, number);
}

// Indices and bounds go by their values, as in the names of table keys.
static const char *bound_text(const AstExpr *expr) {
    if (expr->number)
        return integer_text(expr->number);
    return ast_text(expr);
}

const char *ast_text(const AstExpr *expr) {
    switch (expr->kind) {
    case AST_NUMBER: return expr->op == T_NUMBER ? integer_text(expr->number) : token_spelling(expr->op);
    case AST_TEXT: return text_format("\"%s\"", expr->text);
    case AST_NAME: return expr->name->text;
    case AST_THIS: return "this";
    case AST_TYPE: return expr->written->name ? expr->written->name->text : "error";
    case AST_DONT_CARE: return "_";
    case AST_DOTS: return "...";
    case AST_INVALID: return "{#}";
    case AST_BRACES: return text_format("{%s}", items_text(expr->items));
    case AST_MEMBER: return text_format("%s.%s", operand_text(expr->a), expr->name->text);
    case AST_INDEX: return text_format("%s[%s]", operand_text(expr->a), bound_text(expr->b));
    case AST_SLICE:
        return text_format("%s[%s%s%s]", operand_text(expr->a), bound_text(expr->b), token_spelling(expr->op),
                           bound_text(expr->c));
    case AST_UNARY: return text_format("%s%s", token_spelling(expr->op), operand_text(expr->a));
    case AST_BINARY:
        return text_format("%s %s %s", operand_text(expr->a), token_spelling(expr->op),
                           operand_text(expr->b));
    case AST_CHOICE:
        return text_format("%s ? %s : %s", operand_text(expr->a), operand_text(expr->b),
                           operand_text(expr->c));
    case AST_CAST: return ast_text(expr->a);
    case AST_CALL: return text_format("%s(%s)", ast_text(expr->a), items_text(expr->items));
    }
    return "";
}
