// Turns what instructions and the deparser demand into constraints, the most binding first. A demand that
// contradicts the earlier ones is met by a repair instead.
#include "pipefit/expr.h"
#include "slicer.h"

bool is_arithmetic(const Expr *value) {
    return value->op == OP_ADD || value->op == OP_SUB || (value->op >= OP_SHR && value->op <= OP_MAX) ||
           comparison_in(value);
}

Operands operands_of(const Stmt *stmt) {
    Operands operands = {0};
    if (stmt->kind != STMT_ASSIGN || stmt->value->op == OP_HASH || stmt->value->op == OP_MUX)
        return operands;
    const ExprList args = comparison_in(stmt->value) ? comparison_in(stmt->value)->args
                          : stmt->value->args.len    ? stmt->value->args
                                                     : (ExprList){(Expr **)&stmt->value, 1, 1};
    FOR_EACH (Expr *, arg, args) {
        Expr *bits = arg->op == OP_CONCAT ? LAST(arg->args) : arg;
        if (bits->op == OP_FIELD && operands.len < COUNT_OF(operands.at))
            operands.at[operands.len++] = bits;
    }
    return operands;
}

static bool join_range(Slicer *slicer, uint32_t first, uint32_t width) {
    for (uint32_t bit = first; bit + 1 < first + width; bit++)
        if (slicer->above[bit] != bit + 1 || !set_joint(slicer, bit, JOINT_JOINED))
            return false;
    return true;
}

static void ask(Slicer *slicer, RepairKind kind, const Clause *clause, Stmt *stmt, Expr *bits,
                const char *why) {
    PUSH(*slicer->repairs, (Repair){kind, clause, stmt, bits, .why = why});
}

static void free_from_wire(Slicer *slicer, const Need *need, const char *why) {
    const Deparser *deparser = pipe_thread(slicer->survey->pipe, need->field->gress)->deparser;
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
            if (part->field == need->field)
                PUSH(*slicer->repairs,
                     (Repair){REPAIR_DEPARSED, .bits = part, .place = &parts.at[part_index], .why = why});
}

// No container may reach beyond the packet bytes that the state has.
static uint32_t parsed_sizes(const Need *need) {
    uint32_t sizes = need->sizes;
    FOR_EACH (Extraction, extraction, need->extractions)
        sizes &= (2U << (bit_length(extraction.extent) - 1)) - 1;
    return sizes;
}

static bool shares_a_byte(const Slicer *slicer, const Need *need) {
    for (uint32_t bit = need->first_bit; bit < need->first_bit + need->field->width; bit++)
        for (uint32_t i = 0; slicer->cell_of[bit] && i < 8; i++)
            if (slicer->cell_of[bit]->bits[i] != NO_BIT &&
                slicer->owner[slicer->cell_of[bit]->bits[i]] != need)
                return true;
    return false;
}

static void constrain_field(Slicer *slicer, const Need *need) {
    const uint32_t mark = slicer->trail.len, width = need->field->width, sizes = parsed_sizes(need);
    bool holds = !(need->is_alone && shares_a_byte(slicer, need)) &&
                 (!need->is_whole || join_range(slicer, need->first_bit, width));
    for (uint32_t bit = need->first_bit; sizes != (8 | 16 | 32) && bit < need->first_bit + width; bit++)
        holds = holds && limit_sizes(slicer, bit, sizes);
    if (keep_if(slicer, holds, mark))
        return;
    if (need->is_verdict)
        ask(slicer, REPAIR_PARSED, NULL, NULL, expr_field(need->field),
            "a checksum unit cannot write the container that the wire asks for");
    else if (slicer->cell_of[need->first_bit])
        free_from_wire(slicer, need, "the chip takes it from one container, which the wire does not allow");
    else
        ask(slicer, REPAIR_PARSED, NULL, NULL, expr_field(need->field),
            "its container would reach beyond the header");
}

static bool tie_bits(Slicer *slicer, uint32_t target, uint32_t source, uint32_t width) {
    for (uint32_t i = 0; i + 1 < width; i++)
        if (!tie_joints(slicer, target + i, source + i))
            return false;
    for (uint32_t i = 0; i < width; i++)
        if (!share_group(slicer, target + i, source + i, false))
            return false;
    return true;
}

static void add_roles(Slicer *slicer, uint32_t first, uint32_t width, uint32_t roles) {
    for (uint32_t i = 0; i < width; i++)
        slicer->roles[first + i] |= roles & ~(i + 1 < width ? AT_THE_TOP : 0) & ~(i ? AT_THE_BOTTOM : 0);
}

// A carry passes only from the top of a 32-bit container to the bottom of the next.
static bool hold_sum(Slicer *slicer, const Expr *target) {
    const uint32_t first = bit_number(slicer->survey, target, 0);
    if (target->width <= WIDEST_CONTAINER_BITS)
        return join_range(slicer, first, target->width);
    return join_range(slicer, first, WIDEST_CONTAINER_BITS) &&
           set_joint(slicer, first + WIDEST_CONTAINER_BITS - 1, JOINT_CUT) &&
           join_range(slicer, first + WIDEST_CONTAINER_BITS, target->width - WIDEST_CONTAINER_BITS) &&
           limit_sizes(slicer, first, WIDEST_CONTAINER_BITS) &&
           share_group(slicer, first, first + WIDEST_CONTAINER_BITS, false);
}

static uint32_t operand_roles(const Stmt *stmt, const Expr *bits, uint32_t operand_count) {
    const Expr *value = stmt->value;
    const bool carries = value->op == OP_ADD || value->op == OP_SUB,
               is_ordering = value->op == OP_MIN || value->op == OP_MAX;
    const bool at_top = value->is_signed || value->op == OP_SAT_ADD;
    const bool is_last = bits == operands_of(stmt).at[operand_count - 1];
    const bool needs_zeros_below = !is_ordering && value->op != OP_SHR && is_last &&
                                   (operand_count > 1 || !op_is_commutative(value->op));
    return ROLE_ARITHMETIC | (needs_zeros_below ? ROLE_ZEROS_BELOW : 0) |
           (bits->width < value->width || (!carries && !at_top) ? ROLE_ZEROS_ABOVE
            : at_top                                            ? ROLE_AT_TOP
                                                                : 0);
}

// Only a field that nothing else has a say in can keep zeros above it.
static bool can_be_extended(const Slicer *slicer, const Expr *bits) {
    const uint32_t top = bit_number(slicer->survey, bits, bits->width - 1);
    return !slicer->cell_of[top] && !slicer->owner[top]->extractions.len && slicer->above[top] == NO_BIT &&
           !(slicer->roles[top] & (ROLE_CARRIES | ROLE_AT_TOP));
}

// Each operand fills a container, and the result has one of that size to itself.
static void tie_comparison(Slicer *slicer, const Clause *clause, Stmt *stmt) {
    const uint32_t result = bit_number(slicer->survey, stmt->target, 0),
                   size = comparison_in(stmt->value)->args.at[0]->width;
    const uint32_t mark = slicer->trail.len;
    if (!keep_if(slicer, !slicer->cell_of[result] && limit_sizes(slicer, result, size), mark)) {
        ask(slicer, REPAIR_TARGET, clause, stmt, NULL,
            "the result of a comparison needs a container of its own");
        return;
    }
    const Operands operands = operands_of(stmt);
    FOR_EACH (Expr *, operand, operands) {
        const uint32_t first = bit_number(slicer->survey, operand, 0), before = slicer->trail.len;
        if (keep_if(slicer, join_range(slicer, first, size) && share_group(slicer, result, first, false),
                    before))
            continue;
        const bool is_copy = is_repair_temporary(operand->field) && !is_repair_temporary(stmt->target->field);
        ask(slicer, is_copy ? REPAIR_TARGET : REPAIR_OPERAND, clause, stmt, operand,
            "an operand of a comparison must fill a container");
        return;
    }
    add_roles(slicer, result, 1, ROLE_ARITHMETIC | ROLE_CARRIES | ROLE_RESULT);
}

static void tie_arithmetic(Slicer *slicer, const Clause *clause, Stmt *stmt) {
    const Expr *target = stmt->target, *value = stmt->value;
    const uint32_t first = bit_number(slicer->survey, target, 0), mark = slicer->trail.len;
    if (!keep_if(slicer, hold_sum(slicer, target), mark)) {
        ask(slicer, REPAIR_TARGET, clause, stmt, NULL, "its result cannot lie in one container");
        return;
    }
    const Operands operands = operands_of(stmt);
    bool is_in_place = false;
    FOR_EACH (Expr *, operand, operands) {
        const uint32_t source = bit_number(slicer->survey, operand, 0), before = slicer->trail.len;
        const bool holds = (operand->width == value->width || can_be_extended(slicer, operand)) &&
                           tie_bits(slicer, first, source, operand->width);
        is_in_place |= source == first;
        if (!keep_if(slicer, holds, before)) {
            const bool is_copy = is_repair_temporary(operand->field) && !is_repair_temporary(target->field);
            ask(slicer, is_copy ? REPAIR_TARGET : REPAIR_OPERAND, clause, stmt, operand,
                "its operands cannot lie in containers of one size");
            return;
        }
        add_roles(slicer, source, operand->width, operand_roles(stmt, operand, operands.len));
    }
    const bool carries = value->op == OP_ADD || value->op == OP_SUB;
    add_roles(slicer, first, target->width,
              ROLE_ARITHMETIC | (is_in_place && carries ? 0 : ROLE_RESULT) |
                  (value->is_signed || value->op == OP_SAT_ADD ? ROLE_AT_TOP : ROLE_CARRIES));
    if (target->width > WIDEST_CONTAINER_BITS)
        PUSH(slicer->long_sums, target);
}

// Keeps whole each word of the bits, counted from `origin`.
static bool join_words(Slicer *slicer, const Expr *bits, uint32_t origin) {
    for (uint32_t bit = 0; bit + 1 < bits->width; bit++)
        if ((bits->lo + bit + 1 - origin) % WIDEST_CONTAINER_BITS &&
            !join_range(slicer, bit_number(slicer->survey, bits, bit), 2))
            return false;
    return true;
}

// A funnel shift fills a word from two others, so the two sides of a move need not be cut alike.
static bool tie_words(Slicer *slicer, const Expr *target, const Expr *source) {
    const uint32_t first = bit_number(slicer->survey, target, 0);
    bool holds = join_words(slicer, target, target->width < WIDEST_CONTAINER_BITS ? target->lo : 0) &&
                 join_words(slicer, source, 0);
    for (uint32_t bit = 0; bit < target->width; bit++)
        holds = holds && share_group(slicer, first + bit, bit_number(slicer->survey, source, bit), false) &&
                limit_sizes(slicer, first + bit, WIDEST_CONTAINER_BITS);
    return holds;
}

// Whether the target takes this field's bits at several distances. Cutting both alike would then cut
// everywhere.
static bool is_shifting(const Slicer *slicer, const Stmt *move) {
    const Expr *source = move->value;
    if (source->field->width <= WIDEST_CONTAINER_BITS && move->target->field->width <= WIDEST_CONTAINER_BITS)
        return false;
    FOR_EACH (const Clause *, clause, need_of(slicer->survey, move->target->field)->writers)
        FOR_EACH (const Stmt *, other, clause->action->body)
            if (other->kind == STMT_ASSIGN && other->value->op == OP_FIELD &&
                other->value->field == source->field && expr_overlaps(other->target, move->target) &&
                (other->value->lo - other->target->lo - source->lo + move->target->lo) %
                    WIDEST_CONTAINER_BITS)
                return true;
    return source->field == move->target->field && (source->lo - move->target->lo) % 8;
}

static void tie_operands(Slicer *slicer, const Clause *clause, Stmt *stmt) {
    const Operands operands = operands_of(stmt);
    const uint32_t first = bit_number(slicer->survey, stmt->target, 0);
    const bool is_move = stmt->value->op == OP_FIELD;
    // An extern's result arrives in one slot of the action bus.
    if (expr_contains_op(stmt->value, OP_RESULT)) {
        const uint32_t mark = slicer->trail.len;
        keep_if(slicer, join_range(slicer, first, stmt->target->width), mark);
    }
    FOR_EACH (Expr *, operand, operands) {
        const uint32_t source = bit_number(slicer->survey, operand, 0), mark = slicer->trail.len;
        if (!(is_move && is_shifting(slicer, stmt)) &&
            keep_if(slicer, tie_bits(slicer, first, source, operand->width), mark))
            continue;
        if (is_move && keep_if(slicer, tie_words(slicer, stmt->target, operand), mark))
            continue;
        ask(slicer, REPAIR_OPERAND, clause, stmt, operand, "its source and its target cannot be cut alike");
        return;
    }
}

static uint32_t top_bit(const Slicer *slicer, const Expr *bits) {
    return bit_number(slicer->survey, bits, bits->width - 1);
}

static void tie_neighbouring_operands(Slicer *slicer, const Stmt *low, const Stmt *high) {
    const Operands lower = operands_of(low), higher = operands_of(high);
    FOR_EACH (const Expr *, below, lower) {
        FOR_EACH (const Expr *, above, higher) {
            const uint32_t mark = slicer->trail.len;
            if (bit_number(slicer->survey, above, 0) == slicer->above[top_bit(slicer, below)])
                keep_if(slicer, tie_joints(slicer, top_bit(slicer, low->target), top_bit(slicer, below)),
                        mark);
        }
    }
}

// Neighbours that are computed alike from neighbours had better share containers alike.
static void tie_neighbours(Slicer *slicer, const Clause *clause) {
    const StmtList body = clause->action->body;
    FOR_EACH (const Stmt *, low, body) {
        if (low->kind != STMT_ASSIGN || is_arithmetic(low->value) || !operands_of(low).len)
            continue;
        const uint32_t next = slicer->above[top_bit(slicer, low->target)];
        for (uint32_t i = 0; next != NO_BIT && i < body.len; i++)
            if (body.at[i]->kind == STMT_ASSIGN && body.at[i]->value->op == low->value->op &&
                bit_number(slicer->survey, body.at[i]->target, 0) == next)
                tie_neighbouring_operands(slicer, low, body.at[i]);
    }
}

// An operation on the wire has the fewest neighbours to spoil in the smallest container.
static void wish_tight(Slicer *slicer, const Stmt *stmt) {
    const uint32_t first = bit_number(slicer->survey, stmt->target, 0), sizes = sizes_of(slicer, first);
    const uint32_t mark = slicer->trail.len;
    keep_if(slicer, limit_sizes(slicer, first, sizes & -sizes), mark);
}

static void grant_wishes(Slicer *slicer, const Need *need) {
    const uint32_t mark = slicer->trail.len;
    bool holds = true;
    for (uint32_t bit = 0; need->wished_sizes && bit < need->field->width; bit++)
        holds = holds && limit_sizes(slicer, need->first_bit + bit, need->wished_sizes);
    keep_if(slicer, holds, mark);
}

typedef enum { TIE_ARITHMETIC, TIE_LOGIC, TIE_MOVES, TIE_WISHES } Round;

static void tie_clause(Slicer *slicer, const Clause *clause, Round round) {
    FOR_EACH (Stmt *, stmt, clause->action->body) {
        if (stmt->kind != STMT_ASSIGN)
            continue;
        const Round own = is_arithmetic(stmt->value)    ? TIE_ARITHMETIC
                          : stmt->value->op == OP_FIELD ? TIE_MOVES
                                                        : TIE_LOGIC;
        if (round == own && comparison_in(stmt->value))
            tie_comparison(slicer, clause, stmt);
        else if (round == own)
            (own == TIE_ARITHMETIC ? tie_arithmetic : tie_operands)(slicer, clause, stmt);
        else if (round == TIE_WISHES && own == TIE_ARITHMETIC)
            wish_tight(slicer, stmt);
    }
    if (round == TIE_WISHES)
        tie_neighbours(slicer, clause);
}

void add_ties(Slicer *slicer) {
    const Survey *survey = slicer->survey;
    for (uint32_t id = 0; id < survey->pipe->fields.len; id++)
        constrain_field(slicer, &survey->needs[id]);
    for (Round round = TIE_ARITHMETIC; round <= TIE_WISHES; round++) {
        for (uint32_t id = 0; round == TIE_WISHES && id < survey->pipe->fields.len; id++)
            grant_wishes(slicer, &survey->needs[id]);
        for (uint32_t i = 1; i < survey->clauses.len; i++)
            tie_clause(slicer, survey->clauses.at[i], round);
    }
}

// The best way comes last. Another copy of what is a copy already would change nothing.
typedef enum { LOOSEN_NOTHING, LOOSEN_TARGET, LOOSEN_OPERAND, LOOSEN_MOVE } Loosening;

static Loosening loosening_of(const Stmt *stmt, const Expr *operand) {
    if (expr_equal(operand, stmt->target))
        return LOOSEN_NOTHING;
    if (stmt->value->op == OP_FIELD)
        return LOOSEN_MOVE;
    if (!is_repair_temporary(operand->field))
        return LOOSEN_OPERAND;
    return is_repair_temporary(stmt->target->field) ? LOOSEN_NOTHING : LOOSEN_TARGET;
}

void loosen_class(Slicer *slicer, uint32_t bit) {
    const Survey *survey = slicer->survey;
    const uint32_t root = forest_root(&slicer->classes, bit);
    Repair best = {0};
    Loosening best_rank = LOOSEN_NOTHING;
    for (uint32_t i = 1; i < survey->clauses.len; i++) {
        FOR_EACH (Stmt *, stmt, survey->clauses.at[i]->action->body) {
            const Operands operands = operands_of(stmt);
            FOR_EACH (Expr *, operand, operands) {
                bool is_inside = false;
                for (uint32_t n = 0; n < operand->width; n++)
                    is_inside |= forest_root(&slicer->classes, bit_number(survey, operand, n)) == root;
                const Loosening rank = is_inside ? loosening_of(stmt, operand) : LOOSEN_NOTHING;
                if (rank <= best_rank && rank != LOOSEN_MOVE)
                    continue;
                best_rank = rank;
                best = (Repair){rank == LOOSEN_TARGET ? REPAIR_TARGET : REPAIR_OPERAND, survey->clauses.at[i],
                                stmt, operand, .why = "the fields that it ties together cannot be cut alike"};
            }
        }
    }
    if (best.stmt)
        PUSH(*slicer->repairs, best);
}
