// What each stage holds: in counts, in shares, and table by table.
#include "sheet.h"

static const char *amount_text(uint64_t amount, uint64_t capacity, bool as_share) {
    if (as_share)
        return percent_text(amount, capacity);
    return number_text(amount);
}

static void print_stages(FILE *out, const PipeFacts *facts, bool as_shares) {
    const ResourceCounts capacity = stage_capacity(facts->chip);
    const uint32_t stages = MAX(facts->chip->stages, facts->stage_count);
    Sheet sheet = {0};
    ROW(sheet, "Stage Number");
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        CELL(sheet, resource_heading(resource));
    for (uint32_t stage = 0; stage < stages; stage++) {
        ROW(sheet, number_text(stage));
        for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
            CELL(sheet,
                 amount_text(stage < facts->stage_count ? facts->usage.by_stage[stage].of[resource] : 0,
                             capacity.of[resource], as_shares));
    }
    ROW(sheet, as_shares ? "Average" : "Totals");
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        CELL(sheet, amount_text(facts->usage.total.of[resource], facts->chip->stages * capacity.of[resource],
                                as_shares));
    sheet_print_ruled(out, sheet);
}

static void print_holders(FILE *out, const PipeFacts *facts) {
    static const Resource SHOWN[] = {EXACT_BYTE, TERNARY_BYTE, HASH_BIT,    GATEWAY,        SRAM,
                                     TCAM,       MAP_RAM,      ACTION_BYTE, INSTRUCTION_ROW};
    Sheet sheet = {0};
    ROW(sheet, "Table Name", "Stage Number");
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++)
        CELL(sheet, resource_heading(SHOWN[i]));
    FOR_EACH (const LogicalTable *, logical, facts->placement->tables) {
        ROW(sheet, logical->table ? logical->table->name : logical->name, number_text(logical->stage));
        for (size_t i = 0; i < COUNT_OF(SHOWN); i++)
            CELL(sheet, number_text(facts->usage.by_logical[logical->id].of[SHOWN[i]]));
    }
    sheet_print_ruled(out, sheet);
}

void print_resources(FILE *out, const PipeFacts *facts) {
    print_stages(out, facts, false);
    fputc('\n', out);
    print_stages(out, facts, true);
    fputs("\nAllocated Resource Usage\n", out);
    print_holders(out, facts);
}

static const char *share_text(const PipeFacts *facts, Resource resource) {
    return text_format("%u/%u %s", facts->usage.total.of[resource],
                       facts->chip->stages * stage_capacity(facts->chip).of[resource],
                       resource_name(resource));
}

void print_summary(FILE *out, const PipeFacts *facts) {
    uint32_t containers = 0;
    FOR_EACH (const ChipContainers *, pool, facts->chip->phv->containers)
        containers += pool->count;
    fprintf(out, "%s: %u/%u stages (bound %u), %u/%u containers, %s, %s, %.1f W\n", facts->pipe->name,
            facts->placement->stage_count, facts->chip->stages, facts->placement->stage_bound,
            total_occupancy(facts).containers, containers, share_text(facts, SRAM), share_text(facts, TCAM),
            facts->placement->milliwatts / 1000.0);
    if (facts->pipe->assumptions.len)
        fprintf(out, "%s: assumes %s\n", facts->pipe->name, text_join(facts->pipe->assumptions, ", "));
}
