// The power estimate against its budget, and the latency.
#include "pipefit/power.h"

#include "sheet.h"

static const char *watts_text(const PipeFacts *facts, uint64_t microwatts) {
    return text_format("%.2f", chip_watts(facts, microwatts));
}

static const char *powering_text(const PipeFacts *facts, Draw draw) {
    if (draw.is_always_powered)
        return "always";
    return facts->chip->stage->long_branch_tags ? "by prediction" : "when it runs";
}

static void print_draws(FILE *out, const PipeFacts *facts, Power power) {
    Sheet sheet = {0};
    ROW(sheet, "Stage", "Table", "Gress", "SRAM reads", "SRAM writes", "TCAMs", "Watts", "Worst path",
        "Powered");
    FOR_EACH (const LogicalTable *, logical, facts->placement->tables) {
        const Draw draw = power.draws[logical->id];
        if (draw.microwatts && logical->table)
            ROW(sheet, number_text(logical->stage), logical->table->name, Gress_name(logical->gress),
                number_text(draw.sram_reads), number_text(draw.sram_writes), number_text(draw.tcam_searches),
                watts_text(facts, draw.microwatts), draw.is_on_worst_path ? "yes" : "no",
                powering_text(facts, draw));
    }
    sheet_print(out, sheet);
}

static void print_timings(FILE *out, const PipeFacts *facts) {
    Sheet sheet = {0};
    ROW(sheet, "Stage", "Gress", "Dependency", "Cycles");
    FOR_EACH (const StageTiming *, timing, facts->placement->timings)
        ROW(sheet, number_text(timing->stage), Gress_name(timing->gress),
            StageDependency_name(timing->dependency), number_text(timing->cycles));
    sheet_print(out, sheet);
}

void print_power(FILE *out, const PipeFacts *facts) {
    const Power power = power_of(facts->chip, facts->placement);
    const uint32_t budget = watts_allowed(facts);
    fprintf(out, "Pipe %s draws about %.2f W of a budget of %u W (%s), if all %u pipes run it.\n",
            facts->pipe->name, power.milliwatts / 1000.0, budget,
            percent_text(power.milliwatts, 1000 * budget), facts->chip->pipes);
    FOR_EACH (const Thread *, thread, facts->pipe->threads)
        fprintf(out, "  %s: %s W, %u cycles\n", Gress_name(thread->gress),
                watts_text(facts, power.microwatts[thread->gress]),
                pipeline_latency(facts->placement, thread->gress));
    fputc('\n', out);
    print_draws(out, facts, power);
    fputc('\n', out);
    print_timings(out, facts);
}
