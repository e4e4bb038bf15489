// metrics.json: the totals.
#include "../facts/clots.h"
#include "log.h"
#include "pipefit/power.h"

static json_t *container_metrics(const Study *study) {
    json_t *kinds = json_object();
    FOR_EACH (const ChipContainers *, pool, study->chip->phv->containers) {
        const Occupancy used = occupancy_of(study, pool);
        append_under(kinds, ContainerKind_name(pool->kind),
                     json_pack("{si si si si}", "bit_width", pool->width, "containers_occupied",
                               used.containers, "bits_occupied", used.bits, "bits_overlaid",
                               used.overlaid_bits));
    }
    return kinds;
}

static json_t *stage_metrics(const Study *study) {
    const uint32_t *total = study->usage.total.of;
    const Power power = power_of(study->chip, study->placement);
    json_t *metrics =
        json_pack("{si si si si si si si}", "srams", total[SRAM], "tcams", total[TCAM], "map_rams",
                  total[MAP_RAM], "logical_tables", total[LOGICAL_ID], "action_bus_bytes", total[ACTION_BYTE],
                  "exact_crossbar_bytes", total[EXACT_BYTE], "ternary_crossbar_bytes", total[TERNARY_BYTE]);
    FOR_EACH (const Thread *, thread, study->pipe->threads) {
        const char *gress = Gress_name(thread->gress);
        append_under(metrics, "latency",
                     json_pack("{ss si}", "gress", gress, "cycles",
                               pipeline_latency(study->placement, thread->gress)));
        append_under(metrics, "power",
                     json_pack("{ss ss}", "gress", gress, "estimate",
                               text_format("%.2f", chip_watts(study, power.microwatts[thread->gress]))));
    }
    return metrics;
}

static json_t *clot_metrics(const Study *study, Gress gress) {
    const ClotFactsList clots = clots_of(study->pipe, gress);
    uint32_t all = 0, emitted = 0, doubled = 0;
    FOR_EACH (ClotFacts, clot, clots) {
        all += clot.field->width;
        emitted += clot.emitted_bits;
        doubled += clot.doubled_bits;
    }
    return json_pack("{si si si si}", "all_allocated_bits", all, "allocated_bits", emitted,
                     "unallocated_bits",
                     study->chip->clots->tags ? bits_left_out_of_clots(study->pipe, gress) : 0,
                     "redundant_phv_bits", doubled);
}

json_t *metrics_json(const Study *study) {
    json_t *parser = json_object(), *deparser = json_object(), *clots = json_object();
    for (Gress gress = GRESS_INGRESS; gress <= GRESS_EGRESS; gress++) {
        json_object_set_new(parser, Gress_name(gress),
                            json_pack("{si}", "tcam_rows", parser_row_count(study, gress)));
        json_object_set_new(deparser, Gress_name(gress),
                            json_pack("{si si}", "pov_bits", pov_fields(study, gress).len, "fde_entries",
                                      (int)json_array_size(dictionary_entries_json(study, gress))));
        json_object_set_new(clots, Gress_name(gress), clot_metrics(study, gress));
    }
    return stamped(study, "1.1.0",
                   json_pack("{ss ss so so so so so}", "target", study->chip->assembler, "compilation_time",
                             "0", "phv", container_metrics(study), "parser", parser, "mau",
                             stage_metrics(study), "deparser", deparser, "clots", clots));
}
