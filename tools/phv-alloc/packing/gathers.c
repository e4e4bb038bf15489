// Finds the gathers that cost stages. An instruction has two sources, so the fields that one clause moves
// into one container must lie in at most two. If many tables write those fields, they then take a stage each.
// The hash path collects bits from any containers, so sending the moves through it lets the fields part.
#include "packer.h"

// A hash takes a unit of its stage, which may hold a table up. So it has to save more than one stage.
enum { LEAST_GAIN = 2 };

// Whether a table that writes the move's source is on the critical path, and has been held up that much.
static bool is_held_up(const Packer *packer, const Stmt *move) {
    const Timetable *timetable = packer->timetable;
    FOR_EACH (const Table *, table, field_info(packer->analysis, move->value->field)->writing_tables)
        if (!timetable_slack(timetable, table) &&
            timetable->heads.stages[table->id] >=
                packer->analysis->stage_ranges[table->id].latest + LEAST_GAIN)
            return true;
    return false;
}

// How many of the moves have sources whose writers conflict with those of an earlier one.
static uint32_t count_conflicts(const Analysis *analysis, StmtList moves) {
    TableList writers = {0};
    uint32_t count = 0;
    FOR_EACH (const Stmt *, move, moves) {
        const TableList own = field_info(analysis, move->value->field)->writing_tables;
        count += worst_conflict(analysis, own, writers) > 0;
        APPEND(writers, own);
    }
    return count;
}

// The assignments to the container, from its highest bits down.
static StmtList writers_of(const Layout *layout, const Clause *clause, Container target) {
    Stmt *at_offset[WIDEST_CONTAINER_BITS] = {0};
    FOR_EACH (Stmt *, stmt, clause->action->body) {
        const PieceList pieces =
            stmt->kind == STMT_ASSIGN ? layout_pieces(layout, stmt->target) : (PieceList){0};
        FOR_EACH (Piece, piece, pieces)
            if (piece.container == target)
                at_offset[piece.offset] = stmt;
    }
    StmtList writers = {0};
    for (uint32_t offset = WIDEST_CONTAINER_BITS; offset--;)
        if (at_offset[offset])
            PUSH_UNIQUE(writers, at_offset[offset]);
    return writers;
}

// Asks for a repair, and returns true, if the gather into this container needs one.
static bool check_gather(const Packer *packer, const Clause *clause, Container target, RepairList *repairs) {
    const StmtList writers = writers_of(packer->layout, clause, target);
    StmtList moves = {0};
    bool holds_up = false;
    FOR_EACH (Stmt *, stmt, writers) {
        if (stmt->value->op != OP_FIELD)
            continue;
        PUSH(moves, stmt);
        holds_up |= is_held_up(packer, stmt);
    }
    if (!holds_up || count_conflicts(packer->analysis, moves) < LEAST_GAIN ||
        !can_gather(packer->analysis->chip, clause, writers))
        return false;
    PUSH(*repairs, (Repair){REPAIR_GATHER, clause, moves.at[0], .writers = writers,
                            .why = "the tables that write its sources would take a stage each"});
    return true;
}

// One repair may do for all, so a round asks for no more.
void check_gathers(const Packer *packer, RepairList *repairs) {
    const Analysis *analysis = packer->analysis;
    if (packer->timetable->length < analysis->horizon + LEAST_GAIN)
        return;
    for (uint32_t i = 1; i < analysis->clauses.len; i++) {
        const ContainerList targets = clause_targets(packer->layout, analysis->clauses.at[i]->action->body);
        FOR_EACH (Container, target, targets)
            if (check_gather(packer, analysis->clauses.at[i], target, repairs))
                return;
    }
}
