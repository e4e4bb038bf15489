// Finds the smallest single-entry region of a control that holds a set of tables. It starts from the thread's
// block, and descends while one branch of one apply holds them all. Initialisations and spill code go at the
// region's edges.
#include "regions.h"
#include "pipefit/clause.h"
#include "pipefit/stmt.h"

Set tables_using(const Analysis *analysis, const FieldInfo *info) {
    const Set tables = set_new(analysis->table_count);
    FOR_EACH (TableUse, use, info->uses)
        set_add(tables, use.table->id);
    return tables;
}

uint32_t first_stage_of(const Analysis *analysis, Set tables) {
    uint32_t first = UINT32_MAX;
    FOR_EACH_MEMBER (id, tables)
        first = MIN(first, analysis->stage_ranges[id].first);
    return first;
}

static bool is_among(const Analysis *analysis, const Table *table, Set tables) {
    return table->id < analysis->table_count && set_has(tables, table->id);
}

static Region region_in(const Analysis *analysis, StmtList *block, Set tables);

static bool holds_any(const Analysis *analysis, const Stmt *apply, Set tables) {
    FOR_EACH (Branch *, branch, apply->branches)
        if (region_in(analysis, &branch->body, tables).end)
            return true;
    return is_among(analysis, apply->table, tables);
}

// Its `end` is 0 if the block holds none of them.
static Region region_in(const Analysis *analysis, StmtList *block, Set tables) {
    Region found = {block, 0, 0};
    FOR_EACH (const Stmt *, apply, *block)
        if (holds_any(analysis, apply, tables)) {
            if (!found.end)
                found.first = apply_index;
            found.end = apply_index + 1;
        }
    return found;
}

// The same tables must follow each apply of one table, so nothing is added beside those.
static bool repeats_a_table(const Analysis *analysis, StmtList block) {
    FOR_EACH (const Stmt *, apply, block)
        if (apply->table->id < analysis->table_count &&
            analysis->graph->flow->tables[apply->table->id].apply_count > 1)
            return true;
    return false;
}

// Its `end` is 0 unless one branch of the apply holds them all.
static Region region_under(const Analysis *analysis, const Stmt *apply, Set tables) {
    Region only = {0};
    FOR_EACH (Branch *, branch, apply->branches) {
        const Region found = region_in(analysis, &branch->body, tables);
        if (found.end && (only.end || repeats_a_table(analysis, branch->body)))
            return (Region){0};
        if (found.end)
            only = found;
    }
    return only;
}

Region region_around(const Analysis *analysis, Gress gress, Set tables, bool is_outermost) {
    const uint32_t stage = first_stage_of(analysis, tables);
    Region region = region_in(analysis, &pipe_thread(analysis->pipe, gress)->control, tables);
    while (!is_outermost && region.first + 1 == region.end) {
        const Stmt *apply = region.block->at[region.first];
        const Region inner = region_under(analysis, apply, tables);
        if (!inner.end || is_among(analysis, apply->table, tables) ||
            analysis->stage_ranges[apply->table->id].last >= stage)
            break;
        region = inner;
    }
    return region;
}

static void add_table(Stmt *apply, void *tables) {
    set_add(*(Set *)tables, apply->table->id);
}

Set tables_in(const Analysis *analysis, Region region) {
    Set tables = set_new(analysis->pipe->tables.len);
    stmts_visit((StmtList){region.block->at + region.first, region.end - region.first, 0}, add_table,
                &tables);
    return tables;
}

Stmt *housekeeping_for(const Analysis *analysis, const Stmt *neighbour, StmtList clause) {
    Stmt *apply = apply_of_clause(analysis->pipe, neighbour->table->gress, clause, neighbour->table->pos);
    apply->table->is_housekeeping = true;
    return apply;
}
