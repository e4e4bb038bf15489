// Finds each field's alignment: the bit of a byte at which it starts. The parser and the deparser move whole
// bytes, which fixes the alignment of the fields on the wire. ALU operations other than moves, and the
// comparisons of gateways, need their operands aligned alike.
//
// These are equations modulo 8, which a union-find with offsets solves. They are added from the least
// negotiable to the most, and one that contradicts the earlier ones becomes a request for a copy.
#include "pipefit/expr.h"
#include "slicer.h"

// The union-find. Its nodes are the fields, and `origin`, which stands for bit 0 of a byte. A node starts
// `ahead` bits above its parent.
typedef struct {
    Slicer *slicer;
    uint32_t *parent, *ahead;
    uint32_t origin;
} Aligner;

static uint32_t root_of(const Aligner *aligner, uint32_t node, uint32_t *ahead) {
    for (; aligner->parent[node] != node; node = aligner->parent[node])
        *ahead += aligner->ahead[node];
    return node;
}

// Has bit `a_bit` of node a lie where bit `b_bit` of node b does. False if it cannot.
static bool align(const Aligner *aligner, uint32_t a, uint32_t a_bit, uint32_t b, uint32_t b_bit) {
    a = root_of(aligner, a, &a_bit);
    b = root_of(aligner, b, &b_bit);
    if (a == b)
        return (a_bit - b_bit) % 8 == 0;
    if (a > b) // the origin has the highest number, and so stays a root
        return align(aligner, b, b_bit, a, a_bit);
    aligner->parent[a] = b;
    aligner->ahead[a] = (b_bit - a_bit) % 8;
    return true;
}

// Puts a bit of the field at this position within a byte. False if it is already elsewhere.
static bool fix(const Aligner *aligner, const Field *field, uint32_t bit, uint32_t position) {
    return align(aligner, field->id, bit, aligner->origin, position);
}

static void request_repair(const Aligner *aligner, Repair repair) {
    PUSH(*aligner->slicer->repairs, repair);
}

// Aligns the fields that the deparser sends one after the other. The inputs of a checksum among them are left
// for another call.
static void fix_parts(const Aligner *aligner, ExprList parts) {
    uint32_t end = 0;
    FOR_EACH (Expr *, part, parts) {
        end += part->width;
        if (part->op == OP_CALL)
            continue;
        const bool is_at_bottom =
            part->op == OP_FIELD && !field_info(aligner->slicer->analysis, part->field)->max_offset;
        if (part->op == OP_FIELD &&
            ((is_at_bottom && (end + part->lo) % 8) || !fix(aligner, part->field, part->lo, -end)))
            request_repair(aligner, (Repair){REPAIR_DEPARSED, .bits = part, .place = &parts.at[part_index],
                                             .why = "the deparser reads it at two places within a byte"});
    }
}

static void fix_deparser(const Aligner *aligner, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits)
        fix_parts(aligner, emit->parts);
    FOR_EACH (const FieldSet *, set, deparser->sets)
        if (set->unit->spec->kind != EXTERN_DIGEST)
            fix_parts(aligner, set->parts);
    FOR_EACH (const Emit *, emit, deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            fix_parts(aligner, part->args);
}

static void fix_field(const Aligner *aligner, const FieldInfo *info) {
    if (!info->max_offset)
        fix(aligner, info->field, 0, 0);
    FOR_EACH (Extraction, extraction, info->extractions)
        if (!fix(aligner, info->field, extraction.lo, -extraction.end))
            request_repair(aligner, (Repair){REPAIR_PARSED, .bits = expr_field(info->field),
                                             .why = "the parser finds it at another place within a byte"});
}

// Whether the operation works only at the top of a container, where the sign and the saturation are.
static bool needs_top(const Expr *value) {
    return !comparison_in(value) && (value->is_signed || value->op == OP_SAT_ADD);
}

// An extern's result starts a byte of the bus, and only a move can rotate it.
static bool align_with_result(const Aligner *aligner, const Stmt *stmt) {
    FOR_EACH (Expr *, arg, stmt->value->args) {
        const Expr *data = unextended(arg);
        if (data->op == OP_RESULT)
            return fix(aligner, stmt->target->field, stmt->target->lo, data->lo);
    }
    return true;
}

static void align_operands(const Aligner *aligner, const Clause *clause, Stmt *stmt) {
    const Expr *target = stmt->target;
    if (stmt->value->op == OP_FIELD || stmt->value->op == OP_MUX)
        return;
    // A copy that took its operand's place within a byte could overrun its word.
    const uint32_t slack = is_repair_temporary(target->field) && !needs_top(stmt->value) ? 7 : 1;
    const bool fills_word = is_arithmetic(stmt->value) && target->width + slack > WIDEST_CONTAINER_BITS;
    if ((needs_top(stmt->value) && !fix(aligner, target->field, target->lo + target->width, 0)) ||
        (fills_word && !fix(aligner, target->field, target->lo, 0)) || !align_with_result(aligner, stmt)) {
        request_repair(aligner, (Repair){REPAIR_TARGET, clause, stmt,
                                         .why = "its result cannot fill the bytes that it needs"});
        return;
    }
    const Operands operands = operands_of(stmt);
    FOR_EACH (Expr *, operand, operands) {
        if (align(aligner, target->field->id, target->lo, operand->field->id, operand->lo))
            continue;
        request_repair(aligner, separating_repair(clause, stmt, operand,
                                                  "its operands lie at different places within a byte"));
        return;
    }
}

static void align_compared(const Aligner *aligner, Table *gateway, const Expr *condition) {
    Expr *const *args = condition->args.at;
    FOR_EACH (const Expr *, arg, condition->args)
        align_compared(aligner, gateway, arg);
    if (condition->op == OP_EQUAL && args[0]->width > 1 && args[0]->op == OP_FIELD &&
        args[1]->op == OP_FIELD &&
        !align(aligner, args[0]->field->id, args[0]->lo, args[1]->field->id, args[1]->lo))
        request_repair(aligner,
                       (Repair){REPAIR_CONDITION, .bits = args[is_repair_temporary(args[0]->field)],
                                .table = gateway,
                                .why = "the fields that it compares lie at different places within a byte"});
}

static void align_statements(const Aligner *aligner, bool of_arithmetic) {
    const ClauseList clauses = aligner->slicer->analysis->clauses;
    for (uint32_t i = 1; i < clauses.len; i++)
        FOR_EACH (Stmt *, stmt, clauses.at[i]->action->body)
            if (stmt->kind == STMT_ASSIGN && is_arithmetic(stmt->value) == of_arithmetic)
                align_operands(aligner, clauses.at[i], stmt);
}

// Fields that are related to each other but not yet to the origin are made to start a byte: results of
// arithmetic first, then the inputs of stateful ALUs, then the rest. Unrelated fields keep ANY_ALIGNMENT.
static void settle_free(const Aligner *aligner) {
    const Analysis *analysis = aligner->slicer->analysis;
    bool *is_related = NEW_ARRAY(bool, aligner->origin + 1);
    for (uint32_t i = 1; i < analysis->clauses.len; i++)
        FOR_EACH (const Stmt *, stmt, analysis->clauses.at[i]->action->body)
            if (stmt->kind == STMT_ASSIGN && is_arithmetic(stmt->value))
                fix(aligner, stmt->target->field, stmt->target->lo, 0);
    for (uint32_t id = 0; id < aligner->origin; id++) {
        const FieldInfo *info = &analysis->fields[id];
        if (info->alu_input)
            fix(aligner, info->field, info->alu_input->lo, 0);
        if (info->aligned_with)
            align(aligner, id, 0, info->aligned_with->id, 0);
    }
    for (uint32_t id = 0; id < aligner->origin; id++)
        if (aligner->parent[id] != id)
            is_related[id] = is_related[aligner->parent[id]] = true;
    for (uint32_t id = 0; id < aligner->origin; id++) {
        uint32_t ahead = 0;
        if (is_related[id])
            fix(aligner, analysis->fields[id].field, 0, 0);
        const bool is_fixed = root_of(aligner, id, &ahead) == aligner->origin;
        aligner->slicer->alignments[id] = is_fixed ? ahead % 8 : ANY_ALIGNMENT;
    }
}

void find_alignments(Slicer *slicer) {
    const Pipe *pipe = slicer->analysis->pipe;
    const uint32_t origin = pipe->fields.len;
    const Aligner aligner = {slicer, NEW_ARRAY(uint32_t, origin + 1), NEW_ARRAY(uint32_t, origin + 1),
                             origin};
    for (uint32_t node = 0; node <= origin; node++)
        aligner.parent[node] = node;
    FOR_EACH (const Thread *, thread, pipe->threads)
        if (thread->deparser)
            fix_deparser(&aligner, thread->deparser);
    for (uint32_t id = 0; id < origin; id++)
        fix_field(&aligner, &slicer->analysis->fields[id]);
    align_statements(&aligner, true);
    align_statements(&aligner, false);
    FOR_EACH (Table *, table, slicer->analysis->graph->flow->order)
        if (table->condition)
            align_compared(&aligner, table, table->condition);
    settle_free(&aligner);
}
