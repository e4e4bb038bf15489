// Gives POV bits to the deparser's intrinsic inputs, on a chip whose containers have no valid bits.
//
// A field that counts only once it is set has a bit of its own, which is written wherever the field is. For
// the other fields zero means "do nothing", so they share a bit that is always set, and no action spends an
// ALU on it.
#include "../parde.h"
#include "deparser.h"
#include "pipefit/chip.h"

static void flag_parser_writes(const Parde *parde, const Field *field) {
    const NodeList nodes = all_nodes(parde);
    FOR_EACH (Node *, node, nodes)
        if (node_writes(node, field))
            PUSH(node->writes, stmt_assign(node->pos, expr_field(field->flag), expr_number(1, 1)));
}

static void give_flag(Parde *parde, Field *field) {
    DeparserInput input;
    if (field->flag || !deparser_input(parde->chip, field, &input))
        return;
    if (!input.can_be_unset) {
        field->flag = constant_flag(parde);
        return;
    }
    field->flag = add_field(parde, FIELD_VALID, text_format("%s.$valid", field->name), 1, field->pos);
    if (input.starts_invalid)
        flag_parser_writes(parde, field);
    else
        PUSH(parde->initial, stmt_assign(parde->thread->pos, expr_field(field->flag), expr_number(1, 1)));
}

void add_input_flags(Parde *parde) {
    if (parde->chip->phv->has_valid_bits)
        return;
    FOR_EACH (Field *, field, parde->thread->deparser->intrinsics)
        give_flag(parde, field);
    FOR_EACH (const FieldSet *, set, parde->thread->deparser->sets)
        give_flag(parde, set->selector);
}

typedef struct {
    const Chip *chip;
    const Deparser *deparser; // NULL in the ghost thread
} PovWriter;

// Whether the write gives a selector a value that has no list. Its POV bit must then be cleared, or the chip
// would use a list that was never set up.
static bool selects_nothing(const Deparser *deparser, const Stmt *write) {
    const Field *field = write->target->field;
    if (write->value->op != OP_CONST || write->target->width < field->width)
        return false;
    bool is_selector = false;
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        if (set->selector == field && expr_is_number(write->value, set->number))
            return false;
        is_selector |= set->selector == field;
    }
    return is_selector;
}

static void add_pov_write(const PovWriter *writer, StmtList *out, const Stmt *stmt, const Expr *target) {
    DeparserInput input;
    if (target->op != OP_FIELD || !target->field->flag ||
        !deparser_input(writer->chip, target->field, &input) || !input.can_be_unset)
        return;
    const bool clears = stmt->kind == STMT_INVALIDATE ||
                        (stmt->kind == STMT_ASSIGN && selects_nothing(writer->deparser, stmt));
    PUSH(*out, stmt_assign(stmt->pos, expr_field(target->field->flag), expr_number(1, !clears)));
}

static StmtList add_pov_writes(StmtList stmts, void *writer) {
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_INVALIDATE)
            PUSH(out, stmt_assign(stmt->pos, stmt->target, expr_number(stmt->target->width, 0)));
        else
            PUSH(out, stmt);
        const ExprList targets = stmt_targets(stmt);
        FOR_EACH (const Expr *, target, targets)
            add_pov_write(writer, &out, stmt, target);
    }
    return out;
}

void write_input_flags(const Module *module, Pipe *pipe) {
    const Chip *chip = module_chip(module);
    if (chip->phv->has_valid_bits)
        return;
    FOR_EACH (Thread *, thread, pipe->threads)
        edit_control(pipe, thread, add_pov_writes, &(PovWriter){chip, thread->deparser});
}
