// metrics.json: the totals.
#include "../facts/clots.h"
#include "log.h"
#include "pipefit/power.h"

static json_t *container_metrics(const PipeFacts *facts) {
    json_t *kinds = json_object();
    FOR_EACH (const ChipContainers *, pool, facts->chip->phv->containers) {
        const Occupancy used = occupancy_of(facts, pool);
        append_under(kinds, ContainerKind_name(pool->kind),
                     json_pack("{si si si si}", "bit_width", pool->width, "containers_occupied",
                               used.containers, "bits_occupied", used.bits, "bits_overlaid",
                               used.overlaid_bits));
    }
    return kinds;
}

static json_t *stage_metrics(const PipeFacts *facts) {
    const uint32_t *total = facts->usage.total.of;
    const Power power = power_of(facts->chip, facts->placement);
    json_t *metrics =
        json_pack("{si si si si si si si}", "srams", total[SRAM], "tcams", total[TCAM], "map_rams",
                  total[MAP_RAM], "logical_tables", total[LOGICAL_ID], "action_bus_bytes", total[ACTION_BYTE],
                  "exact_crossbar_bytes", total[EXACT_BYTE], "ternary_crossbar_bytes", total[TERNARY_BYTE]);
    FOR_EACH (const Thread *, thread, facts->pipe->threads) {
        const char *gress = Gress_name(thread->gress);
        append_under(metrics, "latency",
                     json_pack("{ss si}", "gress", gress, "cycles",
                               pipeline_latency(facts->placement, thread->gress)));
        append_under(metrics, "power",
                     json_pack("{ss ss}", "gress", gress, "estimate",
                               text_format("%.2f", chip_watts(facts, power.microwatts[thread->gress]))));
    }
    return metrics;
}

static json_t *clot_metrics(const PipeFacts *facts, Gress gress) {
    const ClotFactsList clots = clots_of(facts->pipe, gress);
    uint32_t all = 0, emitted = 0, doubled = 0;
    FOR_EACH (ClotFacts, clot, clots) {
        all += clot.field->width;
        emitted += clot.emitted_bits;
        doubled += clot.doubled_bits;
    }
    uint32_t left_out = 0;
    if (facts->chip->clots->tags)
        left_out = bits_left_out_of_clots(facts->pipe, gress);
    return json_pack("{si si si si}", "all_allocated_bits", all, "allocated_bits", emitted,
                     "unallocated_bits", left_out, "redundant_phv_bits", doubled);
}

json_t *metrics_json(const PipeFacts *facts) {
    json_t *parser = json_object(), *deparser = json_object(), *clots = json_object();
    for (Gress gress = GRESS_INGRESS; gress <= GRESS_EGRESS; gress++) {
        json_object_set_new(parser, Gress_name(gress),
                            json_pack("{si}", "tcam_rows", parser_row_count(facts, gress)));
        json_object_set_new(deparser, Gress_name(gress),
                            json_pack("{si si}", "pov_bits", pov_fields(facts, gress).len, "fde_entries",
                                      (int)json_array_size(dictionary_entries_json(facts, gress))));
        json_object_set_new(clots, Gress_name(gress), clot_metrics(facts, gress));
    }
    return with_log_heading(facts, "1.1.0",
                            json_pack("{ss ss so so so so so}", "target", facts->chip->assembler,
                                      "compilation_time", "0", "phv", container_metrics(facts), "parser",
                                      parser, "mau", stage_metrics(facts), "deparser", deparser, "clots",
                                      clots));
}
