// Ranks an attempt, so that the orchestrator can compare two rounds as text.
#include "pipefit/number.h"
#include "report.h"

typedef enum { RANK_FITS, RANK_TABLES_LEFT, RANK_FIELDS_LEFT } Rank;

static Rank rank_of(const Module *module) {
    if (!module_has_feature(module, FEATURE_PARTIAL))
        return RANK_FITS;
    return module->level >= LEVEL_PLACED ? RANK_TABLES_LEFT : RANK_FIELDS_LEFT;
}

static uint32_t bits_without_place(const Pipe *pipe) {
    uint32_t wanted = 0, placed = 0;
    FOR_EACH (const Field *, field, pipe->fields)
        if (field_takes_container(field))
            wanted += field->width;
    for (uint32_t i = 0; pipe->allocation && i < pipe->allocation->slices.len; i++)
        placed += pipe->allocation->slices.at[i]->width;
    return wanted - MIN(wanted, placed);
}

void print_score(FILE *out, const Module *module, const Pipe *pipe) {
    const Rank rank = rank_of(module);
    const Placement *placement = final_placement(module, pipe);
    uint32_t stages = 0, memories = 0, left = rank == RANK_FIELDS_LEFT ? bits_without_place(pipe) : 0;
    if (placement) {
        stages = placement->stage_count;
        left = placement->unplaced.len;
        FOR_EACH (const LogicalTable *, logical, placement->tables)
            if (logical->match)
                memories += logical->match->sram_count + logical->match->tcam_count;
    }
    fprintf(out, "%u stages=%03u left=%06u memories=%05u\n", rank, stages, left, memories);
}
