// Selects a comparison instruction, which compares two whole containers and fills a third with 1 or 0.
#include "pipefit/expr.h"
#include "selection.h"

// NULL, with `why` set, if the operand cannot be had whole.
static Source *operand_source(Selection *selection, const Expr *operand, const Term *term) {
    if (term->kind == TERM_UNPLACED)
        return container_source(selection->target, 0);
    if (term->kind == TERM_CONTAINER) {
        const Slice *slice = layout_find(selection->layout, operand->field, operand->lo);
        if (slice->lo == operand->lo && slice->width == selection->width)
            return container_source(term->container, 0);
        selection->why = "an operand of a comparison does not fill its container";
        return NULL;
    }
    Data data = {0};
    data_add_term(&data, &(Run){.width = selection->width}, term);
    return data_as_source(selection, &data, 0);
}

static uint32_t truth_of(const Expr *value, bool swaps) {
    const Expr *test = comparison_in(value);
    uint32_t truth = swaps ? IF_GREATER : IF_LESS;
    if (test->op == OP_EQUAL)
        truth = IF_EQUAL;
    if (test != value) // it is negated
        truth ^= IF_LESS | IF_EQUAL | IF_GREATER;
    if (test->is_signed)
        truth |= AS_SIGNED;
    return truth;
}

Instruction *select_comparison(Selection *selection) {
    const Expr *value = selection->arithmetic->value, *test = comparison_in(value);
    const Run *run = selection->runs;
    if (selection->run_count > 1 || run->offset || (selection->kept & ~selection->cleared) ||
        test->args.at[0]->width != selection->width)
        return selection_fail(
            selection, "the result of a comparison needs a container of its own, as wide as the operands");
    Source *a = operand_source(selection, test->args.at[0], &run->a),
           *b = operand_source(selection, test->args.at[1], &run->b);
    if (!a || !b)
        return NULL;
    if (b->kind == SOURCE_CONTAINER)
        return MAKE(Instruction, .opcode = OPCODE_COMPARE, .first = a, .second = b,
                    .truth = truth_of(value, false));
    if (a->kind == SOURCE_CONTAINER)
        return MAKE(Instruction, .opcode = OPCODE_COMPARE, .first = b, .second = a,
                    .truth = truth_of(value, true));
    return selection_fail(selection, "the second operand is not in a container");
}
