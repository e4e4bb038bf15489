// How control passes between logical tables, and what their gateways are given.
#include "stages.h"

static uint64_t table_id(const LogicalTable *logical) {
    return (uint64_t)logical->stage << 32 | logical->number;
}

static void check_next(Checker *checker, const LogicalTable *logical, const LogicalTable *next) {
    if (table_id(next) <= table_id(logical) || next->gress != logical->gress || next->always_runs)
        breach(checker, logical_pos(logical), "control-order",
               "control cannot pass from %s, table %u of stage %u, to %s, table %u of stage %u",
               logical->name, logical->number, logical->stage, next->name, next->number, next->stage);
}

// `origins` has, for each table, the first that leads to it.
static void check_long_branch(Checker *checker, const LogicalTable *logical, const LogicalTable **origins) {
    const uint32_t tags = checker->chip->stage->long_branch_tags;
    if (logical->long_branch > tags || (logical->always_runs && !tags))
        breach(checker, logical_pos(logical), "long-branch", "the chip has no such way to start %s",
               logical->name);
    FOR_EACH (const LogicalTable *, other, checker->pipe->placement->tables)
        if (logical->long_branch && other->id < logical->id && other->long_branch == logical->long_branch &&
            origins[logical->id] && origins[logical->id]->stage <= other->stage)
            breach(checker, logical_pos(logical), "long-branch",
                   "the tag that starts %s is still in use for %s", logical->name, other->name);
}

// What would follow a hit counts only if the action can have one.
static LogicalTableList named_successors(const LogicalTable *logical) {
    LogicalTable named = *logical;
    named.successors = (SuccessorList){0};
    FOR_EACH (const Successor *, successor, logical->successors) {
        const bool can_hit = logical->table && logical->table->keys.len && logical->actions &&
                             successor_index < logical->actions->codes.len &&
                             logical->actions->codes.at[successor_index]->runs_on_hit;
        PUSH(named.successors, MAKE(Successor, can_hit ? successor->on_hit : NULL, successor->on_miss));
    }
    return tables_after(&named);
}

// On a chip with long branches, the assembler runs a table that nothing leads to for every packet.
static void check_origins(Checker *checker) {
    bool has_started[Gress_count] = {0}, *is_named = NEW_ARRAY(bool, checker->pipe->placement->tables.len);
    FOR_EACH (const LogicalTable *, logical, checker->pipe->placement->tables) {
        if (has_started[logical->gress] && !is_named[logical->id] && !logical->always_runs)
            breach(checker, logical_pos(logical), "no-predecessor",
                   "nothing leads to %s, so it would run for every packet", logical->name);
        has_started[logical->gress] = true;
        const LogicalTableList successors = named_successors(logical);
        FOR_EACH (const LogicalTable *, next, successors)
            is_named[next->id] = true;
    }
}

// `powered` has the numbers of the tables that are powered on the way by which control entered the stage.
static void check_powered(Checker *checker, const LogicalTable *logical, uint32_t powered, bool *is_seen) {
    if (is_seen[logical->id] || logical->is_bare)
        return;
    is_seen[logical->id] = true;
    if (!logical->is_always_powered && !(powered >> logical->number & 1))
        breach(checker, logical_pos(logical), "unpowered", "control can reach %s while nothing powers it",
               logical->name);
    const LogicalTableList successors = tables_after(logical);
    FOR_EACH (const LogicalTable *, next, successors)
        if (next->stage == logical->stage)
            check_powered(checker, next, powered, is_seen);
}

static void check_power_gating(Checker *checker, const LogicalTable **origins) {
    const Placement *placement = checker->pipe->placement;
    FOR_EACH (const LogicalTable *, logical, placement->tables) {
        const LogicalTable *origin = origins[logical->id];
        if (origin && origin->stage >= logical->stage)
            continue;
        const uint32_t powered = origin && waits_for_match(placement, logical) ? logical->powers : 0;
        check_powered(checker, logical, powered, NEW_ARRAY(bool, placement->tables.len));
    }
}

// Without long branches, a thread that has no table in stage 0 runs none.
static void check_starts(Checker *checker) {
    bool has_started[Gress_count] = {0};
    FOR_EACH (const LogicalTable *, logical, checker->pipe->placement->tables) {
        if (!has_started[logical->gress] && logical->stage)
            breach(checker, logical_pos(logical), "thread-start",
                   "%s has no table in stage 0 that leads to %s", Gress_name(logical->gress), logical->name);
        has_started[logical->gress] = true;
    }
}

void check_control_flow(Checker *checker) {
    const LogicalTableList tables = checker->pipe->placement->tables;
    const LogicalTable **origins = NEW_ARRAY(const LogicalTable *, tables.len);
    FOR_EACH (const LogicalTable *, logical, tables) {
        if (logical_index && table_id(tables.at[logical_index - 1]) >= table_id(logical))
            breach(checker, logical_pos(logical), "logical-id",
                   "%s does not have a higher stage or number than %s, which is listed before it",
                   logical->name, tables.at[logical_index - 1]->name);
        check_long_branch(checker, logical, origins);
        const LogicalTableList successors = tables_after(logical);
        FOR_EACH (const LogicalTable *, next, successors) {
            check_next(checker, logical, next);
            if (!origins[next->id])
                origins[next->id] = logical;
        }
    }
    if (checker->chip->stage->long_branch_tags) {
        check_origins(checker);
        check_power_gating(checker, origins);
    } else {
        check_starts(checker);
    }
}

static void check_gateway_input(Checker *checker, const LogicalTable *logical, uint32_t position,
                                const Expr *bits) {
    const PieceList pieces =
        bits->op == OP_FIELD ? layout_byte_pieces(checker->layout, bits) : (PieceList){0};
    const bool is_direct = position < GATEWAY_CROSSBAR_BITS;
    const uint32_t end = is_direct ? GATEWAY_CROSSBAR_BITS : GATEWAY_BITS;
    bool fits = pieces.len == 1 && (uint64_t)position + bits->width <= end;
    FOR_EACH (Piece, piece, pieces)
        fits &= !is_direct || piece.offset % 8 == (position + piece.lo - bits->lo) % 8;
    if (!fits)
        breach(checker, logical_pos(logical), "gateway-input", "%s cannot reach bit %u of gateway %s",
               expr_text(bits, NULL), position, logical->name);
}

static void check_gateway(Checker *checker, const LogicalTable *logical) {
    if (logical->gateway->rows.len > GATEWAY_ROWS)
        breach(checker, logical_pos(logical), "gateway-rows", "gateway %s has %u rows", logical->name,
               logical->gateway->rows.len);
    FOR_EACH (const GatewayInput *, input, logical->gateway->inputs) {
        check_gateway_input(checker, logical, input->position, input->value);
        if (input->other)
            check_gateway_input(checker, logical, input->position, input->other);
    }
}

void check_gateways(Checker *checker) {
    FOR_EACH (const LogicalTable *, logical, checker->pipe->placement->tables)
        if (logical->gateway)
            check_gateway(checker, logical);
}
