#include "places.h"
#include "pipefit/clause.h"
#include "pipefit/stmt.h"

Set tables_touching(const Survey *survey, const Need *need) {
    const Set tables = set_new(survey->table_count);
    FOR_EACH (Touch, touch, need->touches)
        set_add(tables, touch.table->id);
    return tables;
}

uint32_t first_stage_of(const Survey *survey, Set tables) {
    uint32_t first = UINT32_MAX;
    FOR_EACH_MEMBER (id, tables)
        first = MIN(first, survey->windows[id].first);
    return first;
}

static bool is_among(const Survey *survey, const Table *table, Set tables) {
    return table->id < survey->table_count && set_has(tables, table->id);
}

static Place span_in(const Survey *survey, StmtList *block, Set tables);

static bool holds_any(const Survey *survey, const Stmt *apply, Set tables) {
    FOR_EACH (Branch *, branch, apply->branches)
        if (span_in(survey, &branch->body, tables).end)
            return true;
    return is_among(survey, apply->table, tables);
}

// Its `end` is 0 if the block holds none of them.
static Place span_in(const Survey *survey, StmtList *block, Set tables) {
    Place span = {block, 0, 0};
    FOR_EACH (const Stmt *, apply, *block)
        if (holds_any(survey, apply, tables))
            span = (Place){block, span.end ? span.first : apply_index, apply_index + 1};
    return span;
}

// The same tables must follow each apply of one table, so nothing is added beside those.
static bool repeats_a_table(const Survey *survey, StmtList block) {
    FOR_EACH (const Stmt *, apply, block)
        if (apply->table->id < survey->table_count &&
            survey->graph->flow->tables[apply->table->id].apply_count > 1)
            return true;
    return false;
}

// Its `end` is 0 unless one branch of the apply holds them all.
static Place span_under(const Survey *survey, const Stmt *apply, Set tables) {
    Place only = {0};
    FOR_EACH (Branch *, branch, apply->branches) {
        const Place span = span_in(survey, &branch->body, tables);
        if (span.end && (only.end || repeats_a_table(survey, branch->body)))
            return (Place){0};
        only = span.end ? span : only;
    }
    return only;
}

Place place_around(const Survey *survey, Gress gress, Set tables, bool is_outermost) {
    const uint32_t stage = first_stage_of(survey, tables);
    Place place = span_in(survey, &pipe_thread(survey->pipe, gress)->control, tables);
    while (!is_outermost && place.first + 1 == place.end) {
        const Stmt *apply = place.block->at[place.first];
        const Place inner = span_under(survey, apply, tables);
        if (!inner.end || is_among(survey, apply->table, tables) ||
            survey->windows[apply->table->id].last >= stage)
            break;
        place = inner;
    }
    return place;
}

static void add_table(Stmt *apply, void *tables) {
    set_add(*(Set *)tables, apply->table->id);
}

Set tables_in(const Survey *survey, Place place) {
    Set tables = set_new(survey->pipe->tables.len);
    stmts_visit((StmtList){place.block->at + place.first, place.end - place.first, 0}, add_table, &tables);
    return tables;
}

Stmt *housekeeping_for(const Survey *survey, const Stmt *neighbour, StmtList clause) {
    Stmt *apply = apply_of_clause(survey->pipe, neighbour->table->gress, clause, neighbour->table->pos);
    apply->table->is_housekeeping = true;
    return apply;
}
