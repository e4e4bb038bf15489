// Lists the reads and writes of a lookup or an action, with those of the externs that it calls.
#include "uses.h"

static void add_uses(UseList *uses, const Expr *expr, Use use) {
    if (!expr)
        return;
    use.bits = expr;
    if (expr->op == OP_FIELD && field_takes_container(expr->field))
        PUSH(*uses, use);
    if (expr->op == OP_HASH)
        use.kind = USE_CROSSBAR;
    FOR_EACH (const Expr *, arg, expr->args)
        add_uses(uses, arg, use);
}

static uint32_t input_mask(const StatefulOperand *operand) {
    const bool is_input = operand->source == STATEFUL_INPUT || operand->source == STATEFUL_MATH_OF_INPUT;
    return is_input ? 1U << operand->index : 0;
}

// Which of its register's inputs a program reads, a bit for each.
static uint32_t inputs_read(const StatefulProgram *program) {
    if (!program)
        return 0;
    uint32_t mask = program->search && program->search->reads_inputs ? UINT32_MAX : 0;
    FOR_EACH (const StatefulComparator *, comparator, program->comparators)
        FOR_EACH (const StatefulOperand *, term, comparator->terms)
            mask |= input_mask(term);
    FOR_EACH (const StatefulUpdate *, update, program->updates)
        mask |= input_mask(update->b);
    FOR_EACH (const StatefulOutput *, output, program->outputs)
        mask |= input_mask(output->value);
    if (program->division)
        mask |= input_mask(program->division->dividend) | input_mask(program->division->divisor);
    return mask;
}

static void add_extern_inputs(UseList *uses, const Extern *unit, Use use) {
    FOR_EACH (const Expr *, input, unit->inputs)
        add_uses(uses, input, use);
    if (unit->spec->kind != EXTERN_REGISTER_ACTION)
        return;
    const Extern *memory = unit->uses.at[0];
    uint32_t mask = inputs_read(unit->program);
    FOR_EACH (const Expr *, input, memory->inputs) {
        if (mask & 1)
            add_uses(uses, input, use);
        mask >>= 1;
    }
}

static void add_statement(UseList *uses, const Stmt *stmt) {
    const Use crossbar = {USE_CROSSBAR, .stmt = stmt, .pos = stmt->pos},
              operand = {USE_OPERAND, .stmt = stmt, .pos = stmt->pos},
              write = {USE_WRITE, .stmt = stmt, .pos = stmt->pos};
    add_uses(uses, stmt->value, operand);
    add_uses(uses, stmt->index, crossbar);
    FOR_EACH (const Expr *, arg, stmt->args)
        add_uses(uses, arg, crossbar);
    if (stmt->kind == STMT_CALL)
        add_extern_inputs(uses, stmt->unit, crossbar);
    add_uses(uses, stmt->target, write);
}

UseList uses_of(const Table *table, const Action *action) {
    UseList uses = {0};
    if (action) {
        FOR_EACH (const Stmt *, stmt, action->body)
            add_statement(&uses, stmt);
        return uses;
    }
    add_uses(&uses, table->condition, (Use){USE_CROSSBAR, .pos = table->pos});
    FOR_EACH (const Key *, key, table->keys)
        add_uses(&uses, key->value, (Use){USE_CROSSBAR, .pos = key->pos});
    return uses;
}

const Expr *constant_assigned(const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN)
        return NULL;
    const Expr *value = stmt->value;
    if (value->op == OP_HASH && !value->unit && !value->lo && value->args.at[0]->width == value->width)
        value = value->args.at[0];
    return value->op == OP_CONST ? value : NULL;
}
