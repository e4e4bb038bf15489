// power.json: each table's draw, and each stage's timing.
#include "pipefit/power.h"

#include "log.h"

static void add_access(json_t *list, const char *memory, const char *access, uint32_t count) {
    if (count)
        json_array_append_new(list, json_pack("{ss ss si}", "memory_type", memory, "access_type", access,
                                              "num_memories", count));
}

static json_t *part_json(const PipeFacts *facts, const LogicalTable *logical, Draw draw) {
    json_t *memories = json_array();
    add_access(memories, "sram", "read", draw.sram_reads);
    add_access(memories, "sram", "write", draw.sram_writes);
    add_access(memories, "tcam", "search", draw.tcam_searches);
    add_access(memories, "map_ram", "read", draw.map_ram_reads);
    add_access(memories, "map_ram", "write", draw.map_ram_writes);
    const bool always_runs = draw.is_always_powered ||
                             (!logical->part && !facts->graph->flow->tables[logical->table->id].parents.len);
    return json_pack("{si sf sb sb so}", "stage_number", logical->stage, "weight",
                     chip_watts(facts, draw.microwatts), "on_critical_path", draw.is_on_worst_path,
                     "always_runs", always_runs, "memories", memories);
}

static json_t *tables_json(const PipeFacts *facts, Power power) {
    json_t *tables = json_array(), **known = NEW_ARRAY(json_t *, facts->pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, facts->placement->tables) {
        const Table *table = logical->table;
        if (!table)
            continue;
        if (!known[table->id])
            json_array_append_new(tables, known[table->id] = json_pack("{ss ss}", "name", table->name,
                                                                       "gress", Gress_name(table->gress)));
        append_under(known[table->id], "stages", part_json(facts, logical, power.draws[logical->id]));
    }
    return tables;
}

static bool has_use(const PipeFacts *facts, const StageTiming *timing, Resource resource,
                    const char *purpose) {
    if (timing->stage >= facts->stage_count)
        return false;
    FOR_EACH (Reservation, reservation, facts->usage.reservations[timing->stage][resource])
        if ((reservation.logical->gress == GRESS_EGRESS) == (timing->gress == GRESS_EGRESS) &&
            text_equal(reservation.purpose, purpose))
            return true;
    return false;
}

static json_t *timing_json(const PipeFacts *facts, const StageTiming *timing) {
    json_t *features = json_pack(
        "{sb sb sb sb sb sb}", "exact", has_use(facts, timing, SRAM, "match_entry_ram"), "ternary",
        has_use(facts, timing, TCAM, "ternary_match"), "statistics",
        has_use(facts, timing, SRAM, "statistics_ram"), "lpf_wred",
        has_use(facts, timing, SRAM, "meter_lpf") || has_use(facts, timing, SRAM, "meter_wred"), "selectors",
        has_use(facts, timing, SRAM, "select_ram"), "stateful", has_use(facts, timing, SRAM, "stateful_ram"));
    const ChipTiming *chip = facts->chip->timing;
    return json_pack("{si ss ss si si si sO sO}", "stage_number", timing->stage, "gress",
                     Gress_name(timing->gress), "dependency_to_previous",
                     StageDependency_name(timing->dependency), "clock_cycles",
                     MAX(timing->cycles, chip->stage), "predication_cycle", chip->predication,
                     "cycles_contribute_to_latency", timing->cycles, "features", features,
                     "features_to_balance_latency", features);
}

json_t *power_json(const PipeFacts *facts) {
    const Power power = power_of(facts->chip, facts->placement);
    json_t *log = json_pack("{so s[]}", "tables", tables_json(facts, power), "stage_characteristics");
    FOR_EACH (const StageTiming *, timing, facts->placement->timings)
        append_under(log, "stage_characteristics", timing_json(facts, timing));
    FOR_EACH (const Thread *, thread, facts->pipe->threads) {
        const char *gress = Gress_name(thread->gress);
        append_under(log, "total_power",
                     json_pack("{ss sf si}", "gress", gress, "power",
                               chip_watts(facts, power.microwatts[thread->gress]), "pipe_number",
                               facts->pipe->index));
        append_under(log, "total_latency",
                     json_pack("{ss si si}", "gress", gress, "latency",
                               pipeline_latency(facts->placement, thread->gress), "pipe_number",
                               facts->pipe->index));
    }
    return with_log_heading(facts, "1.0.1", log);
}
