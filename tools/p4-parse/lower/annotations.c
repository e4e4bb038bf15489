// Annotations as the IR has them.
#include "lower.h"
#include "pipefit/parde.h"

static bool is_known_here(const AstExpr *expr) {
    if (!expr || expr->number)
        return true;
    if (!expr->is_static || !expr->type || expr->type->kind == P4_UNKNOWN)
        return false;
    if (expr->kind == AST_NAME && expr->decl->owner)
        return bound_value(expr->decl) != NULL;
    if (expr->kind == AST_NAME)
        return expr->decl->kind == DECL_CONSTANT;
    return (expr->kind == AST_UNARY || expr->kind == AST_BINARY || expr->kind == AST_CAST) &&
           is_known_here(expr->a) && is_known_here(expr->b);
}

static const char *argument_text(const AstExpr *expr) {
    if (expr->text)
        return expr->text;
    if (!is_known_here(expr))
        return ast_text(expr);
    const Value *value = evaluate_ast(expr);
    const Integer number = value_number(value);
    if (number && value->type->kind == P4_BOOL)
        return mpz_sgn(number) ? "true" : "false";
    if (number)
        return integer_text(number);
    return value->text ? value->text : ast_text(expr);
}

static const char *valid_text(const char *start, size_t size) {
    return text_copy(start, text_valid_length(start, size));
}

// In a body that is no list of expressions, blanks or commas part the arguments: pa_atomic ingress hdr.a.b
static TextList words_of(const AstAnnotation *annotation) {
    TextList words = {0};
    const Token *end = annotation->body + annotation->body_size;
    for (const Token *first = annotation->body, *last; first < end; first = last + 1) {
        for (last = first; first->kind != T_COMMA && last + 1 < end && last[1].kind != T_COMMA &&
                           last[1].start == last->start + last->size;)
            last++;
        const bool is_quoted = first == last && first->kind == T_TEXT;
        if (first->kind != T_COMMA)
            PUSH(words, valid_text(first->start + is_quoted,
                                   (size_t)(last->start + last->size - first->start) - 2 * is_quoted));
    }
    return words;
}

static const char *source_of(const AstAnnotation *annotation) {
    TextList tokens = {0};
    for (uint32_t i = 0; i < annotation->body_size; i++) {
        const Token *token = &annotation->body[i];
        if (i && token->start != token[-1].start + token[-1].size)
            PUSH(tokens, " ");
        PUSH(tokens, valid_text(token->start, token->size));
    }
    return tokens.len ? text_join(tokens, "") : NULL;
}

// `hdr.ip.src` under the name that the thread's fields have, whichever top block's parameter it starts with.
static const char *with_field_root(const char *path, Gress gress) {
    const size_t size = strcspn(path, ".[");
    const char *root = map_find(&lowering.roots[gress], path, size);
    return root ? text_format("%s%s", root, path + size) : path;
}

// @symmetric spells its fields as the block that declares the hash does.
static const char *field_at_path(const char *path) {
    const Frame *frame = here.frame;
    while (frame && !(frame->block && frame->block->type))
        frame = frame->outer;
    const size_t size = strcspn(path, ".[");
    for (uint32_t i = 0; frame && i < frame->block->type->decl->parameters.len; i++) {
        const Decl *parameter = frame->block->type->decl->parameters.at[i];
        const Value *value = name_is(parameter->name, text_copy(path, size)) ? bound_value(parameter) : NULL;
        for (const char *rest = path + size; value && *rest;) {
            const char *step = text_copy(rest, strcspn(rest + 1, ".[") + 1);
            uint32_t part = 0;
            while (part < value->parts.len && !text_equal(part_suffix(value->type, part), step))
                part++;
            value = part < value->parts.len ? value->parts.at[part] : NULL;
            rest += strlen(step);
        }
        if (value && value->bits && value->bits->op == OP_FIELD)
            return value->bits->field->name;
    }
    return path;
}

static Annotation *lower_annotation(const AstAnnotation *written) {
    Annotation *annotation =
        MAKE(Annotation, .name = written->name->text, .pos = written->pos, .source = source_of(written));
    annotation->is_structured = written->is_structured;
    for (uint32_t i = 0; i < written->items.len && written->items.at[0]->name; i++)
        PUSH(annotation->keys, written->items.at[i]->name ? written->items.at[i]->name->text : "");
    if (!written->has_items)
        annotation->args = words_of(written);
    FOR_EACH (const AstItem *, item, written->items)
        PUSH(annotation->args, argument_text(item->value));
    for (uint32_t i = 0; text_equal(annotation->name, "symmetric") && i < annotation->args.len; i++)
        annotation->args.at[i] = field_at_path(annotation->args.at[i]);
    if (text_equal(annotation->name, "stage") && !annotation->args.len)
        refuse(written->pos, "@stage needs the number of a stage");
    return annotation;
}

static bool holds_for_pipe(const AstAnnotation *annotation) {
    static const char *const NAMES[] = {"command_line", NO_DROP_MIRROR,
                                        "disable_egress_mirror_io_select_initialization", "do_not_use_clot"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (name_is(annotation->name, NAMES[i]))
            return true;
    return text_starts_with(annotation->name->text, "pa_");
}

AnnotationList lower_annotations(AstAnnotationList annotations) {
    AnnotationList lowered = {0};
    FOR_EACH (const AstAnnotation *, annotation, annotations)
        if (!holds_for_pipe(annotation) && !text_starts_with(annotation->name->text, "__"))
            PUSH(lowered, lower_annotation(annotation));
    return lowered;
}

static bool find_gress(const char *name, Gress *gress) {
    for (*gress = 0; *gress < (Gress)Gress_count; ++*gress)
        if (text_equal(name, Gress_name(*gress)))
            return true;
    return false;
}

// ([pipe,] gress, field, ...). False if it is for another pipe.
static bool fit_to_pipe(Annotation *annotation) {
    TextList *args = &annotation->args;
    Gress gress;
    if (args->len > 1 && !find_gress(args->at[0], &gress) && find_gress(args->at[1], &gress)) {
        if (!text_equal(args->at[0], lowering.pipe->name))
            return false;
        REMOVE_AT(*args, 0);
    }
    if (args->len && find_gress(args->at[0], &gress))
        for (uint32_t i = 1; i < args->len; i++)
            args->at[i] = with_field_root(args->at[i], gress);
    return true;
}

AnnotationList pipe_annotations(void) {
    AnnotationList lowered = {0};
    FOR_EACH (const AstAnnotation *, written, lowering.ast->annotations) {
        if (!holds_for_pipe(written))
            continue;
        Annotation *annotation = lower_annotation(written);
        if (fit_to_pipe(annotation))
            PUSH(lowered, annotation);
    }
    heed_drop_annotation(lowering.pipe, lowered);
    return lowered;
}
