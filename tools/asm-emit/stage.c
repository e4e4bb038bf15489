// Prints a stage's sections: its dependency, which tables it powers, its tables and its always-run action.
#include "stage.h"

#include "action/text.h"
#include "match/match.h"
#include "parde/parde.h"

static LogicalTableList tables_in(const Emitter *emitter, uint32_t stage, Gress gress, bool are_always_run) {
    LogicalTableList tables = {0};
    FOR_EACH (LogicalTable *, logical, emitter->pipe->placement->tables)
        if (logical->stage == stage && logical->gress == gress && logical->is_bare == are_always_run)
            PUSH(tables, logical);
    return tables;
}

static void emit_lookup_table(const Emitter *emitter, const char *name, TextList items) {
    if (items.len)
        emit_line(emitter, 1, "%s: { %s }", name, text_join(items, ", "));
}

// Match power reduction (MPR). Control can reach a table by the next-table pointer, by global execution from
// the stage before, or by a long branch. Each of those has a lookup table of what to power.
static void emit_power_gating(const Emitter *emitter, uint32_t stage, LogicalTableList tables) {
    TextList by_number = {0}, by_tag = {0};
    uint32_t always = 0;
    FOR_EACH (const LogicalTable *, logical, tables) {
        always |= (uint32_t)logical->is_always_powered << logical->number;
        if (logical->powers)
            PUSH(by_number, text_format("%u: 0x%x", logical->number, logical->powers));
        if (logical->powers && logical->long_branch)
            PUSH(by_tag, text_format("%u: 0x%x", logical->long_branch - 1, logical->powers));
    }
    emit_line(emitter, 1, "mpr_always_run: 0x%x", always);
    if (by_number.len)
        emit_line(emitter, 1, "mpr_stage_id: %u", stage);
    emit_lookup_table(emitter, "mpr_next_table_lut", by_number);
    emit_lookup_table(emitter, "mpr_glob_exec_lut", by_number);
    emit_lookup_table(emitter, "mpr_long_brch_lut", by_tag);
}

static void emit_tables(const Emitter *emitter, uint32_t stage, Gress gress) {
    const LogicalTableList tables = tables_in(emitter, stage, gress, false),
                           always_run = tables_in(emitter, stage, gress, true);
    if (emitter->chip->stage->long_branch_tags)
        emit_power_gating(emitter, stage, tables);
    FOR_EACH (const LogicalTable *, logical, tables)
        emit_logical_table(emitter, logical);
    if (always_run.len)
        emit_line(emitter, 1, "always_run_action:");
    FOR_EACH (const LogicalTable *, logical, always_run)
        FOR_EACH (const Operation *, operation, logical->actions->codes.at[0]->operations)
            emit_line(emitter, 2, "- %s", operation_text(operation, (PayloadReader){0}));
}

// The ghost thread has the timing of ingress.
void emit_stage(const Emitter *emitter, const StageTiming *timing) {
    emit_line(emitter, 0, "stage %u %s:", timing->stage, Gress_name(timing->gress));
    if (timing->stage)
        emit_line(emitter, 1, "dependency: %s", StageDependency_name(timing->dependency));
    else if (timing->gress == GRESS_INGRESS)
        emit_phase0(emitter);
    emit_tables(emitter, timing->stage, timing->gress);
    if (timing->gress == GRESS_INGRESS && tables_in(emitter, timing->stage, GRESS_GHOST, false).len) {
        emit_line(emitter, 0, "stage %u ghost:", timing->stage);
        emit_tables(emitter, timing->stage, GRESS_GHOST);
    }
}
