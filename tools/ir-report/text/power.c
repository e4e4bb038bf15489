// The power estimate against its budget, and the latency.
#include "pipefit/power.h"

#include "sheet.h"

static const char *watts_text(const Study *study, uint64_t microwatts) {
    return text_format("%.2f", chip_watts(study, microwatts));
}

static const char *powering_text(const Study *study, Draw draw) {
    return draw.is_always_powered                 ? "always"
           : study->chip->stage->long_branch_tags ? "by prediction"
                                                  : "when it runs";
}

static void print_draws(FILE *out, const Study *study, Power power) {
    Sheet sheet = {0};
    ROW(sheet, "Stage", "Table", "Gress", "SRAM reads", "SRAM writes", "TCAMs", "Watts", "Worst path",
        "Powered");
    FOR_EACH (const LogicalTable *, logical, study->placement->tables) {
        const Draw draw = power.draws[logical->id];
        if (draw.microwatts && logical->table)
            ROW(sheet, number_text(logical->stage), logical->table->name, Gress_name(logical->gress),
                number_text(draw.sram_reads), number_text(draw.sram_writes), number_text(draw.tcam_searches),
                watts_text(study, draw.microwatts), draw.is_on_worst_path ? "yes" : "no",
                powering_text(study, draw));
    }
    sheet_print(out, sheet);
}

static void print_timings(FILE *out, const Study *study) {
    Sheet sheet = {0};
    ROW(sheet, "Stage", "Gress", "Dependency", "Cycles");
    FOR_EACH (const StageTiming *, timing, study->placement->timings)
        ROW(sheet, number_text(timing->stage), Gress_name(timing->gress),
            StageDependency_name(timing->dependency), number_text(timing->cycles));
    sheet_print(out, sheet);
}

void print_power(FILE *out, const Study *study) {
    const Power power = power_of(study->chip, study->placement);
    const uint32_t budget = watts_allowed(study);
    fprintf(out, "Pipe %s draws about %.2f W of a budget of %u W (%s), if all %u pipes run it.\n",
            study->pipe->name, power.milliwatts / 1000.0, budget,
            percent_text(power.milliwatts, 1000 * budget), study->chip->pipes);
    FOR_EACH (const Thread *, thread, study->pipe->threads)
        fprintf(out, "  %s: %s W, %u cycles\n", Gress_name(thread->gress),
                watts_text(study, power.microwatts[thread->gress]),
                pipeline_latency(study->placement, thread->gress));
    fputc('\n', out);
    print_draws(out, study, power);
    fputc('\n', out);
    print_timings(out, study);
}
