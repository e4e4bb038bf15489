// Gathers the facts of a pipe once, and answers the small questions that several reports ask.
#include "pipe.h"

#include "pipefit/chip.h"
#include "pipefit/expr.h"
#include "pipefit/power.h"

// An attempt that did not fit may run past the chip's last stage, but never this far.
enum { MAX_STAGES = 4096 };

static uint32_t count_stages(const PipeFacts *facts) {
    uint32_t count = facts->placement ? 0 : facts->graph->length;
    FOR_EACH (const Table *, table, facts->graph->flow->order)
        count = MAX(count, first_stage(facts, table) + 1);
    for (uint32_t i = 0; facts->placement && i < facts->placement->tables.len; i++) {
        const LogicalTable *logical = facts->placement->tables.at[i];
        if (logical->stage >= MAX_STAGES)
            diag_usage("the IR is not valid: %s is in stage %u", logical->name, logical->stage);
        count = MAX(count, logical->stage + 1);
    }
    return count;
}

const PipeFacts *pipe_facts(const Module *module, const Pipe *pipe) {
    PipeFacts *facts =
        MAKE(PipeFacts, module, pipe, module_chip(module), .placement = final_placement(module, pipe));
    if ((module->level >= LEVEL_ALLOCATED && !pipe->allocation) ||
        (module->level >= LEVEL_PLACED && !pipe->placement))
        diag_usage("the IR is not valid: it lacks a section of its level");
    facts->layout = layout_of(pipe, facts->chip);
    facts->graph = dependency_graph(pipe, pipe_orderings(pipe));
    facts->spans = table_spans(pipe, facts->placement);
    facts->stage_count = count_stages(facts);
    facts->usage = usage_of(facts);
    facts->live_ranges = find_live_ranges(facts);
    return facts;
}

uint32_t first_stage(const PipeFacts *facts, const Table *table) {
    const LogicalTable *logical = facts->spans[table->id].first;
    return logical ? logical->stage : facts->graph->links[table->id].earliest;
}

uint32_t last_stage(const PipeFacts *facts, const Table *table) {
    const LogicalTable *logical = facts->spans[table->id].last;
    return logical ? logical->stage : facts->graph->links[table->id].earliest;
}

const char *stages_text(const PipeFacts *facts, const Table *table) {
    const uint32_t first = first_stage(facts, table), last = last_stage(facts, table);
    if (first == last)
        return text_format("%u", first);
    return text_format("%u-%u", first, last);
}

double chip_watts(const PipeFacts *facts, uint64_t microwatts) {
    return (double)(microwatts * facts->chip->pipes) / 1e6;
}

uint32_t watts_allowed(const PipeFacts *facts) {
    return power_budget(facts->chip, pipe_has_flag(facts->pipe, "--disable-power-check"));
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

Occupancy occupancy_of(const PipeFacts *facts, const ChipContainers *pool) {
    Occupancy occupancy = {0};
    const ContainerList containers = layout_containers(facts->layout);
    FOR_EACH (Container, container, containers)
        if (!pool || (container_kind(container) == pool->kind && container_width(container) == pool->width))
            add_container(&occupancy, layout_container(facts->layout, container));
    return occupancy;
}

Occupancy total_occupancy(const PipeFacts *facts) {
    return occupancy_of(facts, NULL);
}

const char *slice_text(const Slice *slice) {
    return expr_text(expr_field_slice(slice->field, slice->lo, slice->width), NULL);
}

SliceList overlaid_slices(const PipeFacts *facts, const Slice *slice) {
    const SliceList neighbours = layout_container(facts->layout, slice->container);
    SliceList others = {0};
    FOR_EACH (Slice *, other, neighbours)
        if (other != slice && slice_mask(other) & slice_mask(slice))
            PUSH(others, other);
    return others;
}

uint32_t parser_row_count(const PipeFacts *facts, Gress gress) {
    uint32_t most = 0;
    for (uint32_t i = 0; facts->pipe->bundle && i < facts->pipe->bundle->parsers.len; i++) {
        const RowParser *parser = facts->pipe->bundle->parsers.at[i];
        if (parser->gress != gress)
            continue;
        uint32_t rows = 0;
        FOR_EACH (const RowState *, state, parser->states)
            rows += state->rows.len;
        most = MAX(most, rows);
    }
    return most;
}
