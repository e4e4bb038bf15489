// Converts a deparser's checksum to the bytes that a checksum unit sums.
//
// A unit sums whole bytes of containers, each once, so other data is copied to new fields and constants are
// added up beforehand. Unless the chip has conditional checksums, it sums the bytes of invalid headers too,
// so the control zeroes them when it invalidates their header.
#include "deparser.h"

typedef struct {
    Parde *parde;
    Pos pos;
    ExprList parts;
    ExprList used;     // OP_FIELDs
    uint32_t constant; // the sum of the constant bytes
    Expr *copied;      // the bytes just before, which need a field of their own
} Sum;

// Whether the byte is one in a container too: a byte of an emitted header, or of metadata.
static bool is_container_byte(const Sum *sum, ExprList parts) {
    uint32_t next = 0;
    for (uint32_t i = parts.len; i--;) {
        const Expr *part = parts.at[i];
        if (part->op != OP_FIELD || part->field->kind == FIELD_VALID)
            return false;
        FOR_EACH (const Expr *, other, sum->used)
            if (expr_overlaps(part, other))
                return false;
        if (part->field->header != LAST(parts)->field->header)
            return false;
        uint32_t place = part->lo;
        if (part->field->header)
            place += bits_below_in_header(part->field);
        const bool is_lowest = i == parts.len - 1;
        if (is_lowest && place % 8)
            return false;
        if (!is_lowest && (place != next || !part->field->header))
            return false;
        next = place + part->width;
    }
    return true;
}

static void flush_copied(Sum *sum) {
    if (sum->copied)
        PUSH(sum->parts, value_in_new_field(sum->parde, sum->copied, sum->pos));
    sum->copied = NULL;
}

static void add_byte(Sum *sum, Expr *byte, bool is_high) {
    const ExprList parts = expr_parts(byte);
    if (byte->op != OP_CONST && !is_container_byte(sum, parts)) {
        sum->copied = sum->copied ? expr_concat2(sum->copied, byte) : byte;
        return;
    }
    flush_copied(sum);
    if (byte->op == OP_CONST) {
        sum->constant += (uint32_t)bits_low(byte->value) << (is_high * BYTE_BITS);
        PUSH(sum->parts, MAKE(Expr, .op = OP_ANY, .width = 8));
        return;
    }
    APPEND(sum->parts, parts);
    APPEND(sum->used, parts);
}

static Expr *zero_if_unset(Expr *expr, void *context) {
    const Parde *parde = context;
    const bool is_zero = expr->op == OP_FIELD && expr->field->header && !expr->field->is_intrinsic &&
                         !is_marked(&parde->is_set, expr->field->header->valid) &&
                         !is_marked(&parde->is_set, expr->field);
    return is_zero ? expr_number(expr->width, 0) : fold_node(expr);
}

static bool is_assignment_to(const Stmt *stmt, const Field *field) {
    return stmt->kind == STMT_ASSIGN && stmt->target->field == field;
}

// The zeros follow the run of assignments, since programs often read a header just after dropping it.
static StmtList zero_when_invalidated(StmtList stmts, void *context) {
    Field *field = context;
    StmtList out = {0};
    const Stmt *dropped = NULL;
    FOR_EACH (Stmt *, stmt, stmts) {
        if (is_assignment_to(stmt, field->header->valid))
            dropped = expr_is_number(stmt->value, 0) ? stmt : NULL;
        PUSH(out, stmt);
        if (dropped && (stmt_index + 1 == stmts.len || stmts.at[stmt_index + 1]->kind != STMT_ASSIGN)) {
            PUSH(out, stmt_assign(dropped->pos, expr_field(field), expr_number(field->width, 0)));
            dropped = NULL;
        }
    }
    return out;
}

static void zero_absent_inputs(Parde *parde, ExprList used, const Header *home) {
    FieldList fields = {0};
    FOR_EACH (const Expr *, bits, used)
        if (bits->field->header && bits->field->header != home && !bits->field->header->gates_sums)
            PUSH_UNIQUE(fields, bits->field);
    FOR_EACH (Field *, field, fields)
        edit_control(parde->pipe, parde->thread, zero_when_invalidated, field);
}

static bool is_emitted_when_valid(const Parde *parde, const Header *header) {
    FOR_EACH (const Emit *, emit, parde->thread->deparser->emits)
        if (emit->when == header->valid)
            return true;
    return false;
}

// Has the header's POV bit gate its bytes in the sums, if every sum has room for that. A unit sees four bytes
// of the POV. One holds the bit under which the checksum is emitted, and each gate may need another.
static void try_gate(const Parde *parde, Header *header) {
    enum { MOST_GATES = 3 };
    if (!header || header->gates_sums || !is_emitted_when_valid(parde, header))
        return;
    header->gates_sums = true;
    FOR_EACH (ChecksumInputs, sum, parde->sums) {
        HeaderList gates = {0};
        FOR_EACH (const Expr *, bits, sum.inputs)
            if (bits->field->header && bits->field->header->gates_sums)
                PUSH_UNIQUE(gates, bits->field->header);
        header->gates_sums &= gates.len <= MOST_GATES;
    }
}

void exclude_absent_inputs(Parde *parde) {
    if (parde->chip->deparser->has_conditional_checksums)
        FOR_EACH (ChecksumInputs, sum, parde->sums)
            FOR_EACH (const Expr *, bits, sum.inputs)
                try_gate(parde, bits->field->header);
    FOR_EACH (ChecksumInputs, sum, parde->sums)
        zero_absent_inputs(parde, sum.inputs, sum.home);
}

static bool reads_residual(const Sum *sum) {
    const NodeList nodes = all_nodes(sum->parde);
    FOR_EACH (const Node *, node, nodes)
        FOR_EACH (const Stmt *, write, node->writes)
            FOR_EACH (const Expr *, bits, sum->used)
                if (expr_is_call(write->value, METHOD_GET) && expr_overlaps(write->target, bits))
                    return true;
    return false;
}

// A residual lacks the payload that the parser took in as filler.
static void add_fillers(Sum *sum) {
    for (FillerKind kind = FILLER_IN_RESIDUAL; kind < FILLER_KINDS; kind++) {
        Field *filler = sum->parde->fillers[kind].data;
        if (!filler || !reads_residual(sum))
            continue;
        const bool is_odd = exprs_width(sum->parts) % CHECKSUM_BITS != 0;
        if (is_odd != (kind == FILLER_IN_RESIDUAL_ODD))
            PUSH(sum->parts, MAKE(Expr, .op = OP_ANY, .width = 8));
        PUSH(sum->parts, expr_field(filler));
    }
}

Expr *convert_checksum(Parde *parde, const Expr *update, const Header *home, Pos pos) {
    ExprList args = {0};
    APPEND(args, update->args);
    PUSH(args, expr_number(CHECKSUM_BITS - exprs_width(args) % CHECKSUM_BITS, 0));
    Expr *data = expr_rewrite(expr_concat(args), zero_if_unset, parde);
    Sum sum = {.parde = parde, .pos = pos};
    for (uint32_t end = data->width; end; end -= 8)
        add_byte(&sum, expr_slice(data, end - 8, 8), end % CHECKSUM_BITS == 0);
    flush_copied(&sum);
    while (sum.constant >> CHECKSUM_BITS)
        sum.constant = (sum.constant & UINT16_MAX) + (sum.constant >> CHECKSUM_BITS);
    if (sum.constant)
        PUSH(sum.parts, value_in_new_field(parde, expr_number(CHECKSUM_BITS, sum.constant), pos));
    add_fillers(&sum);
    PUSH(parde->sums, (ChecksumInputs){sum.used, home});
    return expr_with_args(update, expr_parts(expr_concat(sum.parts)));
}
