// Generates the constraints of slicing. The operands of an instruction must be in one MAU group and be cut
// alike, and those of arithmetic must each lie in one piece.
//
// Constraints are added greedily in rounds, the most binding first: those of single fields, then arithmetic,
// bitwise operations, the parser's cuts, moves, and last mere preferences. A constraint that contradicts the
// earlier ones is undone, and a copy is requested in its place.
#include "pipefit/expr.h"
#include "slicer.h"

bool is_arithmetic(const Expr *value) {
    return op_class(value->op) == OPCLASS_ARITHMETIC || value->op == OP_SHR || comparison_in(value);
}

Expr *unextended(Expr *operand) {
    return operand->op == OP_CONCAT ? LAST(operand->args) : operand;
}

Repair separating_repair(const Clause *clause, Stmt *stmt, Expr *operand, const char *why) {
    Repair repair = {REPAIR_OPERAND, clause, stmt, operand, .why = why};
    if (is_repair_temporary(operand->field) && !is_repair_temporary(stmt->target->field))
        repair.kind = REPAIR_TARGET;
    return repair;
}

Operands operands_of(const Stmt *stmt) {
    Operands operands = {0};
    if (stmt->kind != STMT_ASSIGN || stmt->value->op == OP_HASH || stmt->value->op == OP_MUX)
        return operands;
    ExprList args = stmt->value->args;
    if (comparison_in(stmt->value))
        args = comparison_in(stmt->value)->args;
    else if (!args.len)
        args = (ExprList){(Expr **)&stmt->value, 1, 1};
    FOR_EACH (Expr *, arg, args) {
        Expr *bits = unextended(arg);
        if (bits->op == OP_FIELD && operands.len < COUNT_OF(operands.at))
            operands.at[operands.len++] = bits;
    }
    return operands;
}

// Keeps these bits in one container.
static bool join_range(Slicer *slicer, uint32_t first, uint32_t width) {
    for (uint32_t bit = first; bit + 1 < first + width; bit++)
        if (slicer->above[bit] != bit + 1 || !set_boundary(slicer, bit, BOUNDARY_JOINED))
            return false;
    return true;
}

static void request_repair(Slicer *slicer, RepairKind kind, const Clause *clause, Stmt *stmt, Expr *bits,
                           const char *why) {
    PUSH(*slicer->repairs, (Repair){kind, clause, stmt, bits, .why = why});
}

// Asks that the deparser read a duplicate of the field wherever it reads the field.
static void free_from_wire(Slicer *slicer, const FieldInfo *info, const char *why) {
    const Deparser *deparser = pipe_thread(slicer->analysis->pipe, info->field->gress)->deparser;
    LIST_OF(ExprList) lists = {0};
    FOR_EACH (const Emit *, emit, deparser->emits) {
        PUSH(lists, emit->parts);
        FOR_EACH (const Expr *, part, emit->parts)
            PUSH(lists, part->args);
    }
    FOR_EACH (const FieldSet *, set, deparser->sets)
        PUSH(lists, set->parts);
    FOR_EACH (ExprList, parts, lists)
        FOR_EACH (Expr *, part, parts)
            if (part->field == info->field)
                PUSH(*slicer->repairs,
                     (Repair){REPAIR_DEPARSED, .bits = part, .place = &parts.at[part_index], .why = why});
}

// No container may reach beyond the packet bytes that the state has.
static uint32_t parsed_sizes(const FieldInfo *info) {
    uint32_t sizes = info->sizes;
    FOR_EACH (Extraction, extraction, info->extractions)
        sizes &= (2U << (bit_length(extraction.extent) - 1)) - 1;
    return sizes;
}

static bool shares_a_byte(const Slicer *slicer, const FieldInfo *info) {
    for (uint32_t bit = info->first_bit; bit < info->first_bit + info->field->width; bit++)
        for (uint32_t i = 0; slicer->byte_of[bit] && i < 8; i++)
            if (slicer->byte_of[bit]->bits[i] != NO_BIT &&
                slicer->owner[slicer->byte_of[bit]->bits[i]] != info)
                return true;
    return false;
}

static void constrain_field(Slicer *slicer, const FieldInfo *info) {
    const uint32_t mark = slicer->trail.len, width = info->field->width, sizes = parsed_sizes(info);
    bool holds = !(info->is_alone && shares_a_byte(slicer, info)) &&
                 join_range(slicer, info->first_bit, info->whole_bits);
    for (uint32_t bit = info->first_bit; sizes != ALL_CONTAINER_WIDTHS && bit < info->first_bit + width;
         bit++)
        holds = holds && limit_sizes(slicer, bit, sizes);
    if (keep_if(slicer, holds, mark))
        return;
    if (info->is_checksum_result)
        request_repair(slicer, REPAIR_PARSED, NULL, NULL, expr_field(info->field),
                       "a checksum unit cannot write the container that the wire asks for");
    else if (slicer->byte_of[info->first_bit])
        free_from_wire(slicer, info, "the chip takes it from one container, which the wire does not allow");
    else
        request_repair(slicer, REPAIR_PARSED, NULL, NULL, expr_field(info->field),
                       "its container would reach beyond the header");
}

static bool share_groups(Slicer *slicer, uint32_t target, uint32_t source, uint32_t width) {
    for (uint32_t i = 0; i < width; i++)
        if (!share_group(slicer, target + i, source + i, false))
            return false;
    return true;
}

// Whether shifts have tied boundaries of the run to their near neighbours. One that no container can hold
// whole would then be cut to crumbs.
static bool crumbles(const Slicer *slicer, uint32_t first, uint32_t width) {
    for (uint32_t distance = 1; distance < 8; distance++)
        if (width + distance > WIDEST_CONTAINER_BITS &&
            find_root(&slicer->boundaries, first) == find_root(&slicer->boundaries, first + distance))
            return true;
    return false;
}

// Has two runs of bits cut at the same places, with each pair of pieces in one MAU group.
static bool slice_alike(Slicer *slicer, uint32_t target, uint32_t source, uint32_t width) {
    for (uint32_t i = 0; i + 1 < width; i++)
        if (!equate_boundaries(slicer, target + i, source + i))
            return false;
    return !crumbles(slicer, target, width) && share_groups(slicer, target, source, width);
}

// Likewise for a move, whose source may stay in one piece where its target is cut: each of the target's
// containers can rotate that piece in its own way.
static bool slice_no_finer(Slicer *slicer, uint32_t target, uint32_t source, uint32_t width) {
    for (uint32_t i = 0; i + 1 < width; i++)
        if (boundary_above(slicer, target + i) != BOUNDARY_CUT &&
            !equate_boundaries(slicer, target + i, source + i))
            return false;
    return !crumbles(slicer, target, width) && share_groups(slicer, target, source, width);
}

static void add_roles(Slicer *slicer, uint32_t first, uint32_t width, uint32_t roles) {
    for (uint32_t i = 0; i < width; i++)
        slicer->roles[first + i] |= roles & ~AT_THE_TOP & ~AT_THE_BOTTOM;
    slicer->roles[first] |= roles & AT_THE_BOTTOM;
    slicer->roles[first + width - 1] |= roles & AT_THE_TOP;
}

// A carry passes only from the top of a 32-bit container to the bottom of the next.
static bool constrain_sum(Slicer *slicer, const Expr *target) {
    const uint32_t first = bit_number(slicer->analysis, target, 0);
    if (target->width <= WIDEST_CONTAINER_BITS)
        return join_range(slicer, first, target->width);
    return join_range(slicer, first, WIDEST_CONTAINER_BITS) &&
           set_boundary(slicer, first + WIDEST_CONTAINER_BITS - 1, BOUNDARY_CUT) &&
           join_range(slicer, first + WIDEST_CONTAINER_BITS, target->width - WIDEST_CONTAINER_BITS) &&
           limit_sizes(slicer, first, WIDEST_CONTAINER_BITS) &&
           share_group(slicer, first, first + WIDEST_CONTAINER_BITS, false);
}

static uint32_t operand_roles(const Stmt *stmt, const Expr *bits, uint32_t operand_count) {
    const Expr *value = stmt->value;
    const bool carries = op_carries(value->op), is_ordering = value->op == OP_MIN || value->op == OP_MAX;
    const bool at_top = value->is_signed || value->op == OP_SAT_ADD;
    const bool is_last = bits == operands_of(stmt).at[operand_count - 1];
    const bool needs_zeros_below = !is_ordering && value->op != OP_SHR && is_last &&
                                   (operand_count > 1 || !op_is_commutative(value->op));
    uint32_t roles = ROLE_ARITHMETIC;
    if (needs_zeros_below)
        roles |= ROLE_ZEROS_BELOW;
    if (bits->width < value->width || (!carries && !at_top))
        roles |= ROLE_ZEROS_ABOVE;
    else if (at_top)
        roles |= ROLE_AT_TOP;
    return roles;
}

static uint32_t result_roles(const Expr *value, bool is_in_place) {
    uint32_t roles = ROLE_ARITHMETIC;
    if (!is_in_place || !op_carries(value->op))
        roles |= ROLE_RESULT;
    if (value->is_signed || value->op == OP_SAT_ADD)
        return roles | ROLE_AT_TOP;
    return roles | ROLE_CARRIES;
}

// Whether the bits above this operand can be kept zero. They cannot if the wire, the parser, the rest of its
// field or other arithmetic has a use for them.
static bool can_be_extended(const Slicer *slicer, const Expr *bits) {
    const uint32_t top = bit_number(slicer->analysis, bits, bits->width - 1);
    return !slicer->byte_of[top] && !slicer->owner[top]->extractions.len && slicer->above[top] == NO_BIT &&
           !(slicer->roles[top] & (ROLE_CARRIES | ROLE_AT_TOP));
}

// Each operand fills a container, and the result has one of that size to itself.
static void constrain_comparison(Slicer *slicer, const Clause *clause, Stmt *stmt) {
    const uint32_t result = bit_number(slicer->analysis, stmt->target, 0),
                   size = comparison_in(stmt->value)->args.at[0]->width;
    const uint32_t mark = slicer->trail.len;
    if (!keep_if(slicer, !slicer->byte_of[result] && limit_sizes(slicer, result, size), mark)) {
        request_repair(slicer, REPAIR_TARGET, clause, stmt, NULL,
                       "the result of a comparison needs a container of its own");
        return;
    }
    const Operands operands = operands_of(stmt);
    FOR_EACH (Expr *, operand, operands) {
        const uint32_t first = bit_number(slicer->analysis, operand, 0), before = slicer->trail.len;
        if (keep_if(slicer, join_range(slicer, first, size) && share_group(slicer, result, first, false),
                    before))
            continue;
        PUSH(*slicer->repairs,
             separating_repair(clause, stmt, operand, "an operand of a comparison must fill a container"));
        return;
    }
    add_roles(slicer, result, 1, ROLE_ARITHMETIC | ROLE_CARRIES | ROLE_RESULT);
}

static void constrain_arithmetic(Slicer *slicer, const Clause *clause, Stmt *stmt) {
    const Expr *target = stmt->target, *value = stmt->value;
    const uint32_t first = bit_number(slicer->analysis, target, 0), mark = slicer->trail.len;
    if (!keep_if(slicer, constrain_sum(slicer, target), mark)) {
        request_repair(slicer, REPAIR_TARGET, clause, stmt, NULL, "its result cannot lie in one container");
        return;
    }
    const Operands operands = operands_of(stmt);
    bool is_in_place = false;
    FOR_EACH (Expr *, operand, operands) {
        const uint32_t source = bit_number(slicer->analysis, operand, 0), before = slicer->trail.len;
        const bool holds = (operand->width == value->width || can_be_extended(slicer, operand)) &&
                           slice_alike(slicer, first, source, operand->width);
        is_in_place |= source == first;
        if (!keep_if(slicer, holds, before)) {
            PUSH(*slicer->repairs, separating_repair(clause, stmt, operand,
                                                     "its operands cannot lie in containers of one size"));
            return;
        }
        add_roles(slicer, source, operand->width, operand_roles(stmt, operand, operands.len));
    }
    add_roles(slicer, first, target->width, result_roles(value, is_in_place));
    if (target->width > WIDEST_CONTAINER_BITS)
        PUSH(slicer->long_sums, target);
}

// Keeps whole each word of `size` bits, counted from `origin`.
static bool join_words(Slicer *slicer, const Expr *bits, uint32_t origin, uint32_t size) {
    for (uint32_t bit = 0; bit + 1 < bits->width; bit++)
        if ((bits->lo + bit + 1 - origin) % size &&
            !join_range(slicer, bit_number(slicer->analysis, bits, bit), 2))
            return false;
    return true;
}

// A funnel shift fills a word from two others, so the two sides of a move need not be cut alike.
static bool constrain_funnel_shift(Slicer *slicer, const Expr *target, const Expr *source, uint32_t size) {
    const uint32_t first = bit_number(slicer->analysis, target, 0), mark = slicer->trail.len;
    const uint32_t origin = target->width < size ? target->lo : 0;
    bool holds = join_words(slicer, target, origin, size) && join_words(slicer, source, 0, size);
    for (uint32_t bit = 0; bit < target->width; bit++)
        holds = holds && share_group(slicer, first + bit, bit_number(slicer->analysis, source, bit), false) &&
                limit_sizes(slicer, first + bit, size);
    return keep_if(slicer, holds, mark);
}

// Whether the target takes this field's bits at several distances. Cutting both alike would then cut
// everywhere.
static bool is_shifting(const Slicer *slicer, const Stmt *move) {
    const Expr *source = move->value;
    if (source->field->width <= WIDEST_CONTAINER_BITS && move->target->field->width <= WIDEST_CONTAINER_BITS)
        return false;
    FOR_EACH (const Clause *, clause, field_info(slicer->analysis, move->target->field)->writers)
        FOR_EACH (const Stmt *, other, clause->action->body)
            if (other->kind == STMT_ASSIGN && other->value->op == OP_FIELD &&
                other->value->field == source->field && expr_overlaps(other->target, move->target) &&
                (other->value->lo - other->target->lo - source->lo + move->target->lo) %
                    WIDEST_CONTAINER_BITS)
                return true;
    return source->field == move->target->field && (source->lo - move->target->lo) % 8;
}

static void constrain_bitwise(Slicer *slicer, const Clause *clause, Stmt *stmt) {
    const Operands operands = operands_of(stmt);
    const uint32_t first = bit_number(slicer->analysis, stmt->target, 0);
    const bool is_move = stmt->value->op == OP_FIELD;
    // An extern's result arrives in one slot of the action bus.
    if (expr_contains_op(stmt->value, OP_RESULT)) {
        const uint32_t mark = slicer->trail.len;
        keep_if(slicer, join_range(slicer, first, stmt->target->width), mark);
    }
    FOR_EACH (Expr *, operand, operands) {
        const uint32_t source = bit_number(slicer->analysis, operand, 0), mark = slicer->trail.len;
        if (!(is_move && is_shifting(slicer, stmt)) &&
            keep_if(slicer, slice_alike(slicer, first, source, operand->width), mark))
            continue;
        if (is_move && constrain_funnel_shift(slicer, stmt->target, operand, WIDEST_CONTAINER_BITS))
            continue;
        if (is_move && !is_shifting(slicer, stmt) &&
            keep_if(slicer, slice_no_finer(slicer, first, source, operand->width), mark))
            continue;
        if (is_move && operand->width % 16 == 0 && constrain_funnel_shift(slicer, stmt->target, operand, 16))
            continue;
        request_repair(slicer, REPAIR_OPERAND, clause, stmt, operand,
                       "its source and its target cannot be cut alike");
        return;
    }
}

static uint32_t top_bit(const Slicer *slicer, const Expr *bits) {
    return bit_number(slicer->analysis, bits, bits->width - 1);
}

static void cut_operands_alike(Slicer *slicer, const Stmt *low, const Stmt *high) {
    const Operands lower = operands_of(low), higher = operands_of(high);
    FOR_EACH (const Expr *, below, lower) {
        FOR_EACH (const Expr *, above, higher) {
            const uint32_t mark = slicer->trail.len;
            if (bit_number(slicer->analysis, above, 0) == slicer->above[top_bit(slicer, below)])
                keep_if(slicer,
                        equate_boundaries(slicer, top_bit(slicer, low->target), top_bit(slicer, below)),
                        mark);
        }
    }
}

// A preference: where neighbouring targets are computed by one operation from neighbouring operands, both
// pairs are cut alike, so that one instruction can serve both.
static void cut_neighbours_alike(Slicer *slicer, const Clause *clause) {
    const StmtList body = clause->action->body;
    FOR_EACH (const Stmt *, low, body) {
        if (low->kind != STMT_ASSIGN || is_arithmetic(low->value) || !operands_of(low).len)
            continue;
        const uint32_t next = slicer->above[top_bit(slicer, low->target)];
        for (uint32_t i = 0; next != NO_BIT && i < body.len; i++)
            if (body.at[i]->kind == STMT_ASSIGN && body.at[i]->value->op == low->value->op &&
                bit_number(slicer->analysis, body.at[i]->target, 0) == next)
                cut_operands_alike(slicer, low, body.at[i]);
    }
}

// A preference: arithmetic spoils the bits around its result, so that takes the smallest container that it
// can.
static void prefer_smallest(Slicer *slicer, const Stmt *stmt) {
    const uint32_t first = bit_number(slicer->analysis, stmt->target, 0), sizes = sizes_of(slicer, first);
    const uint32_t mark = slicer->trail.len;
    keep_if(slicer, limit_sizes(slicer, first, sizes & -sizes), mark);
}

static void apply_size_preference(Slicer *slicer, const FieldInfo *info) {
    const uint32_t mark = slicer->trail.len;
    bool holds = true;
    for (uint32_t bit = 0; info->preferred_sizes && bit < info->field->width; bit++)
        holds = holds && limit_sizes(slicer, info->first_bit + bit, info->preferred_sizes);
    keep_if(slicer, holds, mark);
}

// An extraction brings its neighbours in the packet along. This cuts the field below bit `edge`, where one
// starts or ends, if that saves bits which matter. A field that cannot be cut there will need a copy.
static void cut_at_edge(Slicer *slicer, const FieldInfo *info, uint32_t edge) {
    const Analysis *analysis = slicer->analysis;
    const uint32_t above = info->first_bit + edge, mark = slicer->trail.len;
    const bool writes_bytes = analysis->chip->parser->cell_bits && !info->field->is_replaced;
    if (!edge || edge == info->field->width || slicer->byte_of[above] ||
        (writes_bytes && (slicer->alignments[info->field->id] + edge) % 8 == 0))
        return;
    if (set_has(analysis->start_bits, above) && set_has(analysis->start_bits, above - 1))
        keep_if(slicer, set_boundary(slicer, above - 1, BOUNDARY_CUT), mark);
}

static void cut_at_extractions(Slicer *slicer, const FieldInfo *info) {
    FOR_EACH (Extraction, extraction, info->extractions) {
        cut_at_edge(slicer, info, extraction.lo);
        cut_at_edge(slicer, info, extraction.lo + extraction.width);
    }
}

typedef enum { ROUND_ARITHMETIC, ROUND_LOGIC, ROUND_MOVES, ROUND_PREFERENCES } Round;

static Round round_of(const Expr *value) {
    if (is_arithmetic(value))
        return ROUND_ARITHMETIC;
    return value->op == OP_FIELD ? ROUND_MOVES : ROUND_LOGIC;
}

static void constrain_assignment(Slicer *slicer, const Clause *clause, Stmt *stmt) {
    if (comparison_in(stmt->value))
        constrain_comparison(slicer, clause, stmt);
    else if (is_arithmetic(stmt->value))
        constrain_arithmetic(slicer, clause, stmt);
    else
        constrain_bitwise(slicer, clause, stmt);
}

static void constrain_clause(Slicer *slicer, const Clause *clause, Round round) {
    FOR_EACH (Stmt *, stmt, clause->action->body) {
        if (stmt->kind != STMT_ASSIGN)
            continue;
        if (round == round_of(stmt->value))
            constrain_assignment(slicer, clause, stmt);
        else if (round == ROUND_PREFERENCES && is_arithmetic(stmt->value))
            prefer_smallest(slicer, stmt);
    }
    if (round == ROUND_PREFERENCES)
        cut_neighbours_alike(slicer, clause);
}

void add_operand_constraints(Slicer *slicer) {
    const Analysis *analysis = slicer->analysis;
    for (uint32_t id = 0; id < analysis->pipe->fields.len; id++)
        constrain_field(slicer, &analysis->fields[id]);
    for (Round round = ROUND_ARITHMETIC; round <= ROUND_PREFERENCES; round++) {
        for (uint32_t id = 0; round == ROUND_MOVES && id < analysis->pipe->fields.len; id++)
            cut_at_extractions(slicer, &analysis->fields[id]);
        for (uint32_t id = 0; round == ROUND_PREFERENCES && id < analysis->pipe->fields.len; id++)
            apply_size_preference(slicer, &analysis->fields[id]);
        for (uint32_t i = 1; i < analysis->clauses.len; i++)
            constrain_clause(slicer, analysis->clauses.at[i], round);
    }
}

// The ways to take an operand out of its class, from worst to best. Copying a copy would change nothing.
typedef enum { SPLIT_NOTHING, SPLIT_TARGET, SPLIT_OPERAND, SPLIT_MOVE } SplitKind;

static SplitKind split_kind_of(const Stmt *stmt, const Expr *operand) {
    if (expr_equal(operand, stmt->target))
        return SPLIT_NOTHING;
    if (stmt->value->op == OP_FIELD)
        return SPLIT_MOVE;
    if (!is_repair_temporary(operand->field))
        return SPLIT_OPERAND;
    return is_repair_temporary(stmt->target->field) ? SPLIT_NOTHING : SPLIT_TARGET;
}

void split_class(Slicer *slicer, uint32_t bit) {
    const Analysis *analysis = slicer->analysis;
    const uint32_t root = find_root(&slicer->classes, bit);
    Repair best = {0};
    SplitKind best_rank = SPLIT_NOTHING;
    for (uint32_t i = 1; i < analysis->clauses.len; i++) {
        FOR_EACH (Stmt *, stmt, analysis->clauses.at[i]->action->body) {
            const Operands operands = operands_of(stmt);
            FOR_EACH (Expr *, operand, operands) {
                bool is_inside = false;
                for (uint32_t n = 0; n < operand->width; n++)
                    is_inside |= find_root(&slicer->classes, bit_number(analysis, operand, n)) == root;
                if (!is_inside)
                    continue;
                const SplitKind rank = split_kind_of(stmt, operand);
                if (rank <= best_rank && rank != SPLIT_MOVE)
                    continue;
                best_rank = rank;
                const RepairKind kind = rank == SPLIT_TARGET ? REPAIR_TARGET : REPAIR_OPERAND;
                best = (Repair){kind, analysis->clauses.at[i], stmt, operand,
                                .why = "the fields that it ties together cannot be cut alike"};
            }
        }
    }
    if (best.stmt)
        PUSH(*slicer->repairs, best);
}
