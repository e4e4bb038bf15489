// Instruction selection for the parser. It takes a state whose statements are in the form of the level
// `pipe`, and an allocation, and gives the operations of rows: extractions and constants for containers,
// loads of match registers, and work for the checksum units and the counter. row.c then packs them.
#include "pipefit/expr.h"
#include "rows.h"

// The bytes of a container that come from the packet, in which its top byte would lie at `start`.
typedef struct {
    Container container;
    int32_t start;
    uint32_t bytes; // a mask, from the lowest
} Extraction;

typedef LIST_OF(Extraction) ExtractionList;

typedef struct {
    const Bundler *bundler;
    RowOpList ops, constants;
    ExtractionList extractions;
    uint64_t started;
    uint32_t
        claimed[MAX_CHECKSUMS]; // by checksum unit: one more than the place of the Checksum whose calls count
} OpSelector;

static void merge_extraction(ExtractionList *extractions, Extraction extraction) {
    for (Extraction *other = extractions->at; other < extractions->at + extractions->len; other++)
        if (other->container == extraction.container && other->start == extraction.start) {
            other->bytes |= extraction.bytes;
            return;
        }
    PUSH(*extractions, extraction);
}

// The top bit of `target` is at bit `start`. A chip with cells writes only the bytes that hold some of it.
static void note_extractions(const Bundler *bundler, ExtractionList *extractions, const Expr *target,
                             uint32_t start, Pos pos) {
    const PieceList pieces = layout_pieces(bundler->layout, target);
    FOR_EACH (Piece, piece, pieces) {
        const uint32_t width = container_width(piece.container);
        const int64_t bit = (int64_t)start + target->lo + target->width - piece.lo + piece.offset - width;
        uint32_t bytes = bit_run(0, width / 8);
        if (bundler->chip->parser->cell_bits)
            bytes = bit_run(piece.offset / 8, div_up(piece.offset % 8 + piece.width, 8));
        if (bit + width < 8 * (int64_t)bit_length(bytes) || bit % 8)
            diag_fatal(EXIT_NO_FIT, pos,
                       "the parser cannot extract %s to bit %u of %s, where it was allocated",
                       field_full_name(piece.field), piece.offset, container_name(piece.container));
        merge_extraction(extractions, (Extraction){piece.container, (int32_t)(bit / 8), bytes});
    }
}

// One operation for each run of bytes.
static void add_extractions(RowOpList *ops, ExtractionList extractions, RowOpKind kind) {
    FOR_EACH (Extraction, extraction, extractions)
        while (extraction.bytes) {
            const uint32_t skip = lowest_bit(extraction.bytes),
                           width = lowest_bit(~(extraction.bytes >> skip));
            const uint32_t offset =
                (uint32_t)extraction.start + container_width(extraction.container) / 8 - skip - width;
            RowOp op = {kind, offset, width, extraction.container, .skip = skip, .width = width};
            if (kind == ROW_OP_CHIP_DATA) {
                op.value = offset;
                op.offset = op.bytes = 0;
            }
            PUSH(*ops, op);
            extraction.bytes &= ~bit_run(skip, width);
        }
}

static void add_constants(OpSelector *selector, const Expr *target, Bits value) {
    const PieceList pieces = layout_pieces(selector->bundler->layout, target);
    FOR_EACH (Piece, piece, pieces) {
        uint32_t place = 0;
        while (place < selector->constants.len && selector->constants.at[place].container != piece.container)
            place++;
        if (place == selector->constants.len)
            PUSH(selector->constants, (RowOp){ROW_OP_CONSTANT, .container = piece.container});
        selector->constants.at[place].value |=
            (uint32_t)bits_low(bits_slice(value, piece.lo - target->lo, piece.width)) << piece.offset;
    }
}

// What one extractor cannot write, several OR together.
static void split_constant(OpSelector *selector, RowOp constant) {
    const uint32_t width = container_width(constant.container);
    for (uint32_t rest = constant.value; rest; rest &= ~constant.value) {
        constant.value = rest;
        for (uint32_t top = width; !parser_constant_fits(selector->bundler->chip, width, constant.value);
             top--)
            constant.value &= (uint32_t)low_mask(top - 1);
        PUSH(selector->ops, constant);
    }
}

static void add_sum_data(OpSelector *selector, const Stmt *call, RowOp op) {
    const ExprList parts = expr_parts(expr_concat(call->args));
    uint32_t start = 0;
    FOR_EACH (Expr *, arg, parts) {
        if (arg->op == OP_LOOKAHEAD && (start % 8 || arg->lo % 8 || arg->width % 8))
            diag_fatal(
                EXIT_PROGRAM, call->pos,
                "a parser's checksum takes whole bytes of the packet; list all the fields of each byte, "
                "in their order");
        for (uint32_t i = 0; arg->op == OP_LOOKAHEAD && i < arg->width / 8; i++)
            PUSH(selector->ops, (RowOp){ROW_OP_SUM_BYTE, arg->lo / 8 + i, 1, .unit = op.unit,
                                        .value = (start / 8 + i) % 2 == 0, .is_residual = op.is_residual});
        for (uint32_t i = 0; arg->op == OP_CONST && i < arg->width; i++)
            op.value += (uint32_t)bits_test(arg->value, arg->width - 1 - i)
                        << (CHECKSUM_BITS - 1 - (start + i) % CHECKSUM_BITS);
        start += arg->width;
    }
    op.kind = ROW_OP_SUM_CONSTANT;
    if (op.value)
        PUSH(selector->ops, op);
}

static Piece result_piece(PieceList pieces, const Stmt *stmt, bool is_residual) {
    const Piece piece = pieces.at[0];
    const uint32_t width = container_width(piece.container);
    // A residual fills a container of 16 bits. The bit of a verification goes to one of 8 or 16.
    bool suits = width <= CHECKSUM_BITS;
    if (is_residual)
        suits = width == CHECKSUM_BITS && piece.width == CHECKSUM_BITS;
    if (pieces.len > 1 || !suits)
        diag_fatal(EXIT_NO_FIT, stmt->pos, "a checksum unit cannot write %s in %s, where it was allocated",
                   field_full_name(piece.field), container_name(piece.container));
    return piece;
}

static void add_sum_result(OpSelector *selector, const Stmt *stmt, RowOp op) {
    const Expr *target = op.is_residual ? stmt->results.at[0] : stmt->target;
    const PieceList pieces = layout_pieces(selector->bundler->layout, target);
    if (!pieces.len)
        return;
    const Piece piece = result_piece(pieces, stmt, op.is_residual);
    op.kind = ROW_OP_VERIFY;
    op.container = piece.container;
    op.value = piece.offset;
    if (op.is_residual) {
        if (!stmt->count)
            diag_fatal(EXIT_PROGRAM, stmt->pos,
                       "take a residual checksum in a state that has just extracted a header");
        op.kind = ROW_OP_RESIDUAL;
        op.bytes = 1;
        op.offset = stmt->count - 1;
    }
    PUSH(selector->ops, op);
}

// Checksums that share a unit make the same calls, so those of the first stand for all.
static void add_checksum(OpSelector *selector, const State *state, const Stmt *stmt) {
    const ChecksumPlan *plan = &selector->bundler->sums;
    const int32_t index = INDEX_OF(plan->checksums, checksum_of(stmt));
    if (!(plan->live[state->id] >> index & 1))
        return;
    const RowOp op = {ROW_OP_SUM_START, .unit = plan->units.at[index],
                      .is_residual = plan->residuals >> index & 1};
    uint32_t *owner = &selector->claimed[op.unit];
    if (!*owner && !(selector->started >> index & 1))
        PUSH(selector->ops, op);
    if (*owner && *owner != (uint32_t)index + 1)
        return;
    *owner = (uint32_t)index + 1;
    if (stmt->kind == STMT_ASSIGN || stmt->method == METHOD_DEPOSIT)
        add_sum_result(selector, stmt, op);
    else
        add_sum_data(selector, stmt, op);
}

static uint32_t argument(const Stmt *call, uint32_t index) {
    if (index >= call->args.len || call->args.at[index]->op != OP_CONST)
        diag_usage("the call to %s on line %u is not in the form of a pipe", call->unit->name,
                   call->pos.line);
    return (uint32_t)bits_low(call->args.at[index]->value);
}

static RowCounter *counter_operation(const Stmt *call) {
    const bool pushes = call->method == METHOD_PUSH;
    if (call->method == METHOD_POP)
        return MAKE(RowCounter, .operation = COUNTER_POP);
    if (call->args.len && call->args.at[0]->op == OP_FIELD)
        return MAKE(RowCounter, .operation = COUNTER_LOAD,
                    .match_register = match_register_number(call->args.at[0]->field),
                    .byte = call->args.at[0]->lo / 8, .max = argument(call, 1), .rotate = argument(call, 2),
                    .mask = argument(call, 3), .value = (int8_t)argument(call, 4), .pushes = pushes,
                    .updates_with_top = call->count);
    uint32_t amount = argument(call, 0);
    if (call->method == METHOD_DECREMENT)
        amount = -amount;
    RowCounter *counter = MAKE(RowCounter, .operation = COUNTER_ADD, .pushes = pushes,
                               .updates_with_top = call->count, .value = (int8_t)amount);
    if (call->method == METHOD_SET || pushes)
        counter->operation = COUNTER_SET;
    return counter;
}

static void add_clot_sum_bytes(OpSelector *selector, const Expr *update, const Field *clot, RowOp op) {
    uint32_t start = 0;
    FOR_EACH (const Expr *, arg, update->args) {
        for (uint32_t i = 0; arg->field == clot && i < arg->width / 8; i++)
            PUSH(selector->ops,
                 (RowOp){ROW_OP_SUM_BYTE, op.offset + (clot->width - arg->lo - arg->width) / 8 + i, 1,
                         .unit = op.unit, .value = (start / 8 + i) % 2 == 0, .is_for_clot = true});
        start += arg->width;
    }
}

// NULL if none of the deparser's checksums takes bytes of the CLOT.
static const Expr *update_over(const Bundler *bundler, const Expr *clot) {
    FOR_EACH (const Emit *, emit, pipe_thread(bundler->pipe, bundler->gress)->deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (part->op == OP_CALL && expr_reads(part, clot))
                return part;
    return NULL;
}

// The last checksum unit sums all CLOTs.
static void add_clot(OpSelector *selector, const Expr *target, const Expr *bytes) {
    const Field *clot = target->field;
    const Expr *update = update_over(selector->bundler, target);
    const RowOp op = {ROW_OP_CLOT,
                      bytes->lo / 8,
                      1,
                      .unit = selector->bundler->chip->parser->checksum_units - 1,
                      .value = clot->tag,
                      .width = clot->width / 8,
                      .is_for_clot = update != NULL};
    PUSH(selector->ops, op);
    if (!update)
        return;
    PUSH(selector->ops, (RowOp){ROW_OP_SUM_START, .unit = op.unit, .is_for_clot = true});
    add_clot_sum_bytes(selector, update, clot, op);
    PUSH(selector->ops, (RowOp){ROW_OP_CLOT_SUM, .unit = op.unit, .value = clot->tag, .is_for_clot = true});
}

static void add_load(OpSelector *selector, const Field *target, const Expr *value) {
    const uint32_t count = selector->bundler->chip->parser->match_register_bytes.len;
    const uint32_t number = match_register_number(target);
    // The numbers after those of the match registers stand for their scratch bytes.
    if (number >= count) {
        for (RowOp *load = selector->ops.at; load < selector->ops.at + selector->ops.len; load++)
            load->saves |= load->kind == ROW_OP_LOAD && load->unit == number - count;
        return;
    }
    RowOp op = {ROW_OP_LOAD, value->lo / 8, value->width / 8, .unit = number};
    if (value->op == OP_FIELD) {
        op.bytes = 0;
        op.value = match_register_number(value->field) - count;
    }
    PUSH(selector->ops, op);
}

static void add_assignment(OpSelector *selector, const Stmt *stmt) {
    const Expr *value = stmt->value;
    // The parser ORs every write into its container, so `x = x | v` is a write of v.
    if (value->op == OP_OR)
        value = value->args.at[expr_equal(value->args.at[0], stmt->target)];
    if (stmt->target->field->kind == FIELD_MATCH && (value->op == OP_LOOKAHEAD || value->op == OP_FIELD))
        add_load(selector, stmt->target->field, value);
    else if (stmt->target->field->kind == FIELD_CLOT && value->op == OP_LOOKAHEAD)
        add_clot(selector, stmt->target, value);
    else if (value->op == OP_LOOKAHEAD)
        note_extractions(selector->bundler, &selector->extractions, stmt->target, value->lo, stmt->pos);
    else if (value->op == OP_CONST)
        add_constants(selector, stmt->target, value->value);
    else
        diag_usage("the parser's write on line %u is not in the form of a pipe", stmt->pos.line);
}

RowOpList state_operations(const Bundler *bundler, const State *state, uint64_t started, uint32_t *advance) {
    OpSelector selector = {.bundler = bundler, .started = started};
    FOR_EACH (const Stmt *, stmt, state->body) {
        if (checksum_of(stmt))
            add_checksum(&selector, state, stmt);
        else if (stmt->kind == STMT_ASSIGN)
            add_assignment(&selector, stmt);
        else if (stmt->kind == STMT_ADVANCE)
            *advance += (uint32_t)bits_low(stmt->value->value) / 8;
        else if (stmt->unit->spec->kind == EXTERN_PARSER_PRIORITY)
            PUSH(selector.ops, (RowOp){ROW_OP_PRIORITY, .value = argument(stmt, 0)});
        else
            PUSH(selector.ops, (RowOp){ROW_OP_COUNTER, .counter = counter_operation(stmt)});
    }
    add_extractions(&selector.ops, selector.extractions, ROW_OP_EXTRACT);
    FOR_EACH (RowOp, constant, selector.constants)
        split_constant(&selector, constant);
    return selector.ops;
}

RowOpList chip_data_operations(const Bundler *bundler) {
    const ChipParser *chip = bundler->chip->parser;
    RowOpList ops = {0};
    ExtractionList extractions = {0};
    FOR_EACH (Field *, field, bundler->pipe->fields) {
        if (field->gress != bundler->gress)
            continue;
        const ParserOutput output = parser_output(field);
        if (output == PARSER_OUTPUT_TIMESTAMP)
            note_extractions(bundler, &extractions, expr_field(field), chip->timestamp_offset * 8,
                             field->pos);
        else if (output == PARSER_OUTPUT_VERSION)
            note_extractions(bundler, &extractions, expr_field(field), chip->version_offset * 8, field->pos);
    }
    add_extractions(&ops, extractions, ROW_OP_CHIP_DATA);
    return ops;
}
