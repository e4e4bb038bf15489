// Where within a byte each field starts. The wire fixes that for some; operations tie the others to those.
#include "pipefit/expr.h"
#include "slicer.h"

// A forest of fields, each so many bits ahead of its parent. The root numbered like no field is phase 0.
typedef struct {
    Slicer *slicer;
    uint32_t *parent, *ahead;
    uint32_t ground;
} Phases;

static uint32_t root_of(const Phases *phases, uint32_t node, uint32_t *ahead) {
    for (; phases->parent[node] != node; node = phases->parent[node])
        *ahead += phases->ahead[node];
    return node;
}

// Has bit `a_bit` of node a lie where bit `b_bit` of node b does. False if it cannot.
static bool align(const Phases *phases, uint32_t a, uint32_t a_bit, uint32_t b, uint32_t b_bit) {
    a = root_of(phases, a, &a_bit);
    b = root_of(phases, b, &b_bit);
    if (a == b)
        return (a_bit - b_bit) % 8 == 0;
    phases->parent[MIN(a, b)] = MAX(a, b);
    phases->ahead[MIN(a, b)] = (a < b ? b_bit - a_bit : a_bit - b_bit) % 8;
    return true;
}

static bool fix(const Phases *phases, const Field *field, uint32_t bit, uint32_t position) {
    return align(phases, field->id, bit, phases->ground, position);
}

static void ask(const Phases *phases, Repair repair) {
    PUSH(*phases->slicer->repairs, repair);
}

// The inputs of a checksum among the parts are left for a call of their own.
static void fix_parts(const Phases *phases, ExprList parts) {
    uint32_t end = 0;
    FOR_EACH (Expr *, part, parts) {
        end += part->width;
        if (part->op == OP_CALL)
            continue;
        const bool is_at_bottom =
            part->op == OP_FIELD && !need_of(phases->slicer->survey, part->field)->last_offset;
        if (part->op == OP_FIELD &&
            ((is_at_bottom && (end + part->lo) % 8) || !fix(phases, part->field, part->lo, -end)))
            ask(phases, (Repair){REPAIR_DEPARSED, .bits = part, .place = &parts.at[part_index],
                                 .why = "the deparser reads it at two places within a byte"});
    }
}

static void fix_deparser(const Phases *phases, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits)
        fix_parts(phases, emit->parts);
    FOR_EACH (const FieldSet *, set, deparser->sets)
        if (set->unit->spec->kind != EXTERN_DIGEST)
            fix_parts(phases, set->parts);
    FOR_EACH (const Emit *, emit, deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            fix_parts(phases, part->args);
}

static void fix_field(const Phases *phases, const Need *need) {
    if (!need->last_offset)
        fix(phases, need->field, 0, 0);
    FOR_EACH (Extraction, extraction, need->extractions)
        if (!fix(phases, need->field, extraction.lo, -extraction.end))
            ask(phases, (Repair){REPAIR_PARSED, .bits = expr_field(need->field),
                                 .why = "the parser finds it at another place within a byte"});
}

static bool needs_top(const Expr *value) {
    return !comparison_in(value) && (value->is_signed || value->op == OP_SAT_ADD);
}

// An extern's result starts a byte of the bus, and only a move can rotate it.
static bool align_with_result(const Phases *phases, const Stmt *stmt) {
    FOR_EACH (const Expr *, arg, stmt->value->args) {
        const Expr *data = arg->op == OP_CONCAT ? LAST(arg->args) : arg;
        if (data->op == OP_RESULT)
            return fix(phases, stmt->target->field, stmt->target->lo, data->lo);
    }
    return true;
}

static void align_operands(const Phases *phases, const Clause *clause, Stmt *stmt) {
    const Expr *target = stmt->target;
    if (stmt->value->op == OP_FIELD || stmt->value->op == OP_MUX)
        return;
    // A copy that took its operand's place within a byte could overrun its word.
    const uint32_t slack = is_repair_temporary(target->field) && !needs_top(stmt->value) ? 7 : 1;
    const bool fills_word = is_arithmetic(stmt->value) && target->width + slack > WIDEST_CONTAINER_BITS;
    if ((needs_top(stmt->value) && !fix(phases, target->field, target->lo + target->width, 0)) ||
        (fills_word && !fix(phases, target->field, target->lo, 0)) || !align_with_result(phases, stmt)) {
        ask(phases,
            (Repair){REPAIR_TARGET, clause, stmt, .why = "its result cannot fill the bytes that it needs"});
        return;
    }
    const Operands operands = operands_of(stmt);
    FOR_EACH (Expr *, operand, operands) {
        if (align(phases, target->field->id, target->lo, operand->field->id, operand->lo))
            continue;
        // A copy that was made to suit one operation is not copied again.
        const bool is_copy = is_repair_temporary(operand->field) && !is_repair_temporary(target->field);
        ask(phases, (Repair){is_copy ? REPAIR_TARGET : REPAIR_OPERAND, clause, stmt, operand,
                             .why = "its operands lie at different places within a byte"});
        return;
    }
}

static void align_compared(const Phases *phases, Table *gateway, const Expr *condition) {
    Expr *const *args = condition->args.at;
    FOR_EACH (const Expr *, arg, condition->args)
        align_compared(phases, gateway, arg);
    if (condition->op == OP_EQUAL && args[0]->width > 1 && args[0]->op == OP_FIELD &&
        args[1]->op == OP_FIELD &&
        !align(phases, args[0]->field->id, args[0]->lo, args[1]->field->id, args[1]->lo))
        ask(phases,
            (Repair){REPAIR_CONDITION, .bits = args[is_repair_temporary(args[0]->field)], .table = gateway,
                     .why = "the fields that it compares lie at different places within a byte"});
}

static void align_statements(const Phases *phases, bool of_arithmetic) {
    const ClauseList clauses = phases->slicer->survey->clauses;
    for (uint32_t i = 1; i < clauses.len; i++)
        FOR_EACH (Stmt *, stmt, clauses.at[i]->action->body)
            if (stmt->kind == STMT_ASSIGN && is_arithmetic(stmt->value) == of_arithmetic)
                align_operands(phases, clauses.at[i], stmt);
}

// What is tied but still free starts a byte: arithmetic first, then the inputs of stateful ALUs, then the
// rest.
static void settle_free(const Phases *phases) {
    const Survey *survey = phases->slicer->survey;
    bool *is_tied = NEW_ARRAY(bool, phases->ground + 1);
    for (uint32_t i = 1; i < survey->clauses.len; i++)
        FOR_EACH (const Stmt *, stmt, survey->clauses.at[i]->action->body)
            if (stmt->kind == STMT_ASSIGN && is_arithmetic(stmt->value))
                fix(phases, stmt->target->field, stmt->target->lo, 0);
    for (uint32_t id = 0; id < phases->ground; id++) {
        const Need *need = &survey->needs[id];
        if (need->alu_input)
            fix(phases, need->field, need->alu_input->lo, 0);
        if (need->aligned_with)
            align(phases, id, 0, need->aligned_with->id, 0);
    }
    for (uint32_t id = 0; id < phases->ground; id++)
        if (phases->parent[id] != id)
            is_tied[id] = is_tied[phases->parent[id]] = true;
    for (uint32_t id = 0; id < phases->ground; id++) {
        uint32_t ahead = 0;
        if (is_tied[id])
            fix(phases, survey->needs[id].field, 0, 0);
        phases->slicer->phases[id] = root_of(phases, id, &ahead) == phases->ground ? ahead % 8 : NO_PHASE;
    }
}

void find_phases(Slicer *slicer) {
    const Pipe *pipe = slicer->survey->pipe;
    const uint32_t ground = pipe->fields.len;
    const Phases phases = {slicer, NEW_ARRAY(uint32_t, ground + 1), NEW_ARRAY(uint32_t, ground + 1), ground};
    for (uint32_t node = 0; node <= ground; node++)
        phases.parent[node] = node;
    FOR_EACH (const Thread *, thread, pipe->threads)
        if (thread->deparser)
            fix_deparser(&phases, thread->deparser);
    for (uint32_t id = 0; id < ground; id++)
        fix_field(&phases, &slicer->survey->needs[id]);
    align_statements(&phases, true);
    align_statements(&phases, false);
    FOR_EACH (Table *, table, slicer->survey->graph->flow->order)
        if (table->condition)
            align_compared(&phases, table, table->condition);
    settle_free(&phases);
}
