// Gathers the facts, and answers the small questions that several reports ask.
#include "study.h"

#include "pipefit/chip.h"
#include "pipefit/expr.h"
#include "pipefit/power.h"

// An attempt that did not fit may run past the chip's last stage, but never this far.
enum { MAX_STAGES = 4096 };

static uint32_t count_stages(const Study *study) {
    uint32_t count = study->placement ? 0 : study->graph->length;
    FOR_EACH (const Table *, table, study->graph->flow->order)
        count = MAX(count, first_stage(study, table) + 1);
    for (uint32_t i = 0; study->placement && i < study->placement->tables.len; i++) {
        const LogicalTable *logical = study->placement->tables.at[i];
        if (logical->stage >= MAX_STAGES)
            diag_usage("the IR is not valid: %s is in stage %u", logical->name, logical->stage);
        count = MAX(count, logical->stage + 1);
    }
    return count;
}

const Study *study_of(const Module *module, const Pipe *pipe) {
    Study *study = MAKE(Study, module, pipe, module_chip(module),
                        .placement = module->level >= LEVEL_PLACED ? pipe->placement : NULL);
    if ((module->level >= LEVEL_ALLOCATED && !pipe->allocation) ||
        (module->level >= LEVEL_PLACED && !pipe->placement))
        diag_usage("the IR is not valid: it lacks a section of its level");
    study->layout = layout_of(pipe, study->chip);
    study->graph = dependency_graph(pipe, pipe->allocation ? pipe->allocation->orderings : (OrderingList){0});
    study->spans = table_spans(pipe, study->placement);
    study->stage_count = count_stages(study);
    study->usage = usage_of(study);
    study->lives = lives_of(study);
    return study;
}

uint32_t first_stage(const Study *study, const Table *table) {
    const LogicalTable *logical = study->spans[table->id].first;
    return logical ? logical->stage : study->graph->links[table->id].earliest;
}

uint32_t last_stage(const Study *study, const Table *table) {
    const LogicalTable *logical = study->spans[table->id].last;
    return logical ? logical->stage : study->graph->links[table->id].earliest;
}

const char *stages_text(const Study *study, const Table *table) {
    const uint32_t first = first_stage(study, table), last = last_stage(study, table);
    return first == last ? text_format("%u", first) : text_format("%u-%u", first, last);
}

double chip_watts(const Study *study, uint64_t microwatts) {
    return (double)(microwatts * study->chip->pipes) / 1e6;
}

uint32_t watts_allowed(const Study *study) {
    return power_budget(study->chip, pipe_has_flag(study->pipe, "--disable-power-check"));
}

static void add_container(Occupancy *occupancy, SliceList slices) {
    uint32_t taken = 0, overlaid = 0;
    FOR_EACH (const Slice *, slice, slices) {
        overlaid |= taken & slice_mask(slice);
        taken |= slice_mask(slice);
    }
    occupancy->containers++;
    occupancy->bits += count_ones(taken);
    occupancy->overlaid_bits += count_ones(overlaid);
}

Occupancy occupancy_of(const Study *study, const ChipContainers *pool) {
    Occupancy occupancy = {0};
    const ContainerList containers = layout_containers(study->layout);
    FOR_EACH (Container, container, containers)
        if (!pool || (container_kind(container) == pool->kind && container_width(container) == pool->width))
            add_container(&occupancy, layout_container(study->layout, container));
    return occupancy;
}

Occupancy total_occupancy(const Study *study) {
    return occupancy_of(study, NULL);
}

const char *slice_text(const Slice *slice) {
    return expr_text(expr_field_slice(slice->field, slice->lo, slice->width), NULL);
}

SliceList overlaid_slices(const Study *study, const Slice *slice) {
    const SliceList neighbours = layout_container(study->layout, slice->container);
    SliceList others = {0};
    FOR_EACH (Slice *, other, neighbours)
        if (other != slice && slice_mask(other) & slice_mask(slice))
            PUSH(others, other);
    return others;
}

uint32_t parser_row_count(const Study *study, Gress gress) {
    uint32_t most = 0;
    for (uint32_t i = 0; study->pipe->bundle && i < study->pipe->bundle->parsers.len; i++) {
        const RowParser *parser = study->pipe->bundle->parsers.at[i];
        uint32_t rows = 0;
        FOR_EACH (const RowState *, state, parser->states)
            rows += parser->gress == gress ? state->rows.len : 0;
        most = MAX(most, rows);
    }
    return most;
}
