// What each stage holds: in counts, in shares, and table by table.
#include "sheet.h"

static const char *amount_text(uint64_t amount, uint64_t capacity, bool as_share) {
    return as_share ? percent_text(amount, capacity) : number_text(amount);
}

static void print_stages(FILE *out, const Study *study, bool as_shares) {
    const Tally capacity = stage_capacity(study->chip);
    const uint32_t stages = MAX(study->chip->stages, study->stage_count);
    Sheet sheet = {0};
    ROW(sheet, "Stage Number");
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        CELL(sheet, resource_heading(resource));
    for (uint32_t stage = 0; stage < stages; stage++) {
        ROW(sheet, number_text(stage));
        for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
            CELL(sheet,
                 amount_text(stage < study->stage_count ? study->usage.by_stage[stage].of[resource] : 0,
                             capacity.of[resource], as_shares));
    }
    ROW(sheet, as_shares ? "Average" : "Totals");
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        CELL(sheet, amount_text(study->usage.total.of[resource], study->chip->stages * capacity.of[resource],
                                as_shares));
    sheet_print_ruled(out, sheet);
}

static void print_holders(FILE *out, const Study *study) {
    static const Resource SHOWN[] = {EXACT_BYTE, TERNARY_BYTE, HASH_BIT,    GATEWAY,        SRAM,
                                     TCAM,       MAP_RAM,      ACTION_BYTE, INSTRUCTION_ROW};
    Sheet sheet = {0};
    ROW(sheet, "Table Name", "Stage Number");
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++)
        CELL(sheet, resource_heading(SHOWN[i]));
    FOR_EACH (const LogicalTable *, logical, study->placement->tables) {
        ROW(sheet, logical->table ? logical->table->name : logical->name, number_text(logical->stage));
        for (size_t i = 0; i < COUNT_OF(SHOWN); i++)
            CELL(sheet, number_text(study->usage.by_logical[logical->id].of[SHOWN[i]]));
    }
    sheet_print_ruled(out, sheet);
}

void print_resources(FILE *out, const Study *study) {
    print_stages(out, study, false);
    fputc('\n', out);
    print_stages(out, study, true);
    fputs("\nAllocated Resource Usage\n", out);
    print_holders(out, study);
}

static const char *share_text(const Study *study, Resource resource) {
    return text_format("%u/%u %s", study->usage.total.of[resource],
                       study->chip->stages * stage_capacity(study->chip).of[resource],
                       resource_name(resource));
}

void print_summary(FILE *out, const Study *study) {
    uint32_t containers = 0;
    FOR_EACH (const ChipContainers *, pool, study->chip->phv->containers)
        containers += pool->count;
    fprintf(out, "%s: %u/%u stages (bound %u), %u/%u containers, %s, %s, %.1f W\n", study->pipe->name,
            study->placement->stage_count, study->chip->stages, study->placement->stage_bound,
            total_occupancy(study).containers, containers, share_text(study, SRAM), share_text(study, TCAM),
            study->placement->milliwatts / 1000.0);
    if (study->pipe->assumptions.len)
        fprintf(out, "%s: assumes %s\n", study->pipe->name, text_join(study->pipe->assumptions, ", "));
}
