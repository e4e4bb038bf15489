// The annotations by which a program for bf-p4c changes what its parsers do.
#include <stdlib.h>

#include "lower.h"
#include "pipefit/chip.h"
#include "pipefit/number.h"
#include "pipefit/parde.h"

// The one so named whose first argument is this thread, or NULL.
static const Annotation *for_this_thread(const State *state, const char *name, uint32_t argument_count) {
    const Annotation *found = NULL;
    FOR_EACH (const Annotation *, annotation, state->annotations) {
        if (!text_equal(annotation->name, name))
            continue;
        const TextList args = annotation->args;
        if (args.len != argument_count ||
            (!text_equal(args.at[0], "ingress") && !text_equal(args.at[0], "egress")))
            refuse(annotation->pos, "@%s takes \"ingress\" or \"egress\"%s", name,
                   argument_count > 1 ? ", and a number of bits" : "");
        if (text_equal(args.at[0], Gress_name(lowering.gress)))
            found = annotation;
    }
    return found;
}

bool terminates_parsing(const State *state) {
    return for_this_thread(state, "terminate_parsing", 1);
}

void bound_loop(const State *state) {
    const Annotation *annotation = annotation_find(state->annotations, "max_loop_depth");
    if (!annotation)
        return;
    const uint32_t depth = annotation_number(annotation, 0);
    if (!depth)
        refuse(annotation->pos, "@max_loop_depth must be at least 1");
    const char *name = text_format("%s$visits", state->name);
    Expr *visits = new_variable(type_bits(bit_length(depth), false), name, annotation->pos)->bits;
    Expr *is_last = expr_binary(OP_EQUAL, visits, expr_number(visits->width, depth));
    emit(MAKE(Stmt, .kind = STMT_VERIFY, .pos = annotation->pos, .value = expr_unary(OP_NOT, is_last)));
    assign_bits(visits, expr_binary(OP_ADD, visits, expr_number(visits->width, 1)));
}

// In bits, or UINT64_MAX if it varies.
static uint64_t bits_consumed(StmtList body) {
    uint64_t bits = 0;
    FOR_EACH (const Stmt *, stmt, body) {
        if (stmt->kind == STMT_EXTRACT && !stmt->value)
            bits += header_size(stmt->header ? stmt->header : stmt->stack->elements.at[0]);
        else if (stmt->kind == STMT_ADVANCE && stmt->value->op == OP_CONST)
            bits += bits_clamped(stmt->value->value);
        else if (stmt->kind == STMT_EXTRACT || stmt->kind == STMT_ADVANCE || stmt->kind == STMT_IF ||
                 stmt->kind == STMT_APPLY)
            return UINT64_MAX;
    }
    return bits;
}

static bool looks_ahead(ExprList keys) {
    FOR_EACH (const Expr *, key, keys)
        if (expr_contains_op(key, OP_LOOKAHEAD))
            return true;
    return false;
}

void force_shift(const State *state, ExprList keys) {
    const Annotation *annotation = for_this_thread(state, "force_shift", 2);
    if (!annotation)
        return;
    const uint64_t wanted = annotation_number(annotation, 1), consumed = bits_consumed(*here.out);
    if (consumed > wanted || (consumed < wanted && looks_ahead(keys)))
        refuse(annotation->pos,
               "@force_shift can only lengthen a state of fixed length whose select does not "
               "look ahead; use lookahead and advance");
    if (consumed < wanted)
        emit(MAKE(Stmt, .kind = STMT_ADVANCE, .pos = annotation->pos,
                  .value = expr_number(P4_INDEX_BITS, wanted - consumed)));
}

// The numbers in `3` or `{3, 4}`.
static TextList unit_numbers(const char *text, Pos pos) {
    const uint32_t count = module_chip(lowering.module)->parser->count;
    TextList numbers = {0};
    while (*(text += strspn(text, "{}, "))) {
        char *end;
        const unsigned long number = strtoul(text, &end, 0);
        if (end == text || number >= count)
            refuse(pos, "@%s takes, for each parser, a list of numbers below %u", PORT_MAP, count);
        PUSH(numbers, text_format("%lu", number));
        text = end;
    }
    return numbers;
}

void map_ports(ParserList parsers, const Decl *group) {
    const Annotation *map = group ? annotation_find(lower_annotations(group->annotations), PORT_MAP) : NULL;
    if (map && map->args.len > parsers.len)
        refuse(map->pos, "@%s has more lists than there are parsers", PORT_MAP);
    TextList taken = {0};
    for (uint32_t i = 0; map && i < map->args.len; i++) {
        const TextList numbers = unit_numbers(map->args.at[i], map->pos);
        FOR_EACH (const char *, number, numbers)
            if (!text_add_unique(&taken, number))
                refuse(map->pos, "@%s lists %s twice", PORT_MAP, number);
        PUSH(parsers.at[i]->annotations,
             MAKE(Annotation, .name = PORT_MAP, .args = numbers, .pos = map->pos));
    }
}
