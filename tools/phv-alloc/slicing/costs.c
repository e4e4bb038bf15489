// What speaks against each container that the wire allows, whatever the ties.
#include "../placing/parsing.h"
#include "pipefit/expr.h"
#include "pipefit/instruction.h"
#include "slicer.h"

enum {
    COST_CUT_FIELD = 2,
    COST_LOOSE_OPERAND = 60,

    COST_UNMET_WISH = 200,
    MAX_SOURCES = 2
};

typedef struct {
    const Slicer *slicer;
    Layout *layout; // holds the container in question, and nothing else
    Container container;
    SliceList slices;
} Trial;

// Names where a source's bits lie, relative to the container's, as far as that is known by now.
typedef struct {
    const void *holder;
    uint32_t distance;
} Stream;

typedef struct {
    Stream at[MAX_SOURCES + 1];
    uint32_t len;
} Streams;

static void add_stream(Streams *streams, Stream stream) {
    FOR_EACH (Stream, known, *streams)
        if (known.holder == stream.holder && known.distance == stream.distance)
            return;
    if (streams->len < COUNT_OF(streams->at))
        streams->at[streams->len++] = stream;
}

static Stream stream_of(const Slicer *slicer, uint32_t bit, uint32_t offset) {
    const Cell *cell = slicer->cell_of[bit];
    if (!cell)
        return (Stream){slicer->owner[bit], bit - offset};
    uint32_t position = 0;
    while (cell->bits[position] != bit)
        position++;
    return (Stream){cell->chain, position - 8 * cell->place - offset};
}

static bool has_too_many_sources(const Trial *trial, const Clause *clause) {
    const Slicer *slicer = trial->slicer;
    Streams streams = {0};
    FOR_EACH (const Slice *, slice, trial->slices) {
        uint32_t written = 0;
        FOR_EACH (const Stmt *, stmt, clause->action->body) {
            if (!stmt->target || stmt->target->field != slice->field)
                continue;
            const uint32_t from = MAX(slice->lo, stmt->target->lo),
                           to = MIN(slice->lo + slice->width, stmt->target->lo + stmt->target->width);
            if (from >= to)
                continue;
            written += to - from;
            const Operands operands = operands_of(stmt);
            FOR_EACH (const Expr *, operand, operands)
                if (from - stmt->target->lo < operand->width)
                    add_stream(&streams,
                               stream_of(slicer, bit_number(slicer->survey, operand, from - stmt->target->lo),
                                         slice->offset + from - slice->lo));
            if (operands.len < MAX(1, stmt->value ? stmt->value->args.len : 0) &&
                (!stmt->value || stmt->value->op != OP_NOT))
                add_stream(&streams, (Stream){0});
        }
        if (written < slice->width)
            add_stream(&streams,
                       stream_of(slicer, need_of(slicer->survey, slice->field)->first_bit + slice->lo,
                                 slice->offset));
    }
    return streams.len > MAX_SOURCES;
}

static uint32_t writing_cost(const Trial *trial, ClauseList writers) {
    uint32_t cost = 0;
    FOR_EACH (const Clause *, clause, writers) {
        const char *why;
        const Instruction *instruction =
            instruction_for(trial->layout, clause->action->body, trial->container, &why);
        if (why || has_too_many_sources(trial, clause))
            return COST_FLAWED;
        cost = MAX(cost, data_cost(clause->table, instruction));
    }
    return cost;
}

static uint32_t slice_cost(const Trial *trial, const Slice *slice) {
    const Need *need = need_of(trial->slicer->survey, slice->field);
    const uint32_t size = container_width(trial->container),
                   roles = trial->slicer->roles[need->first_bit + slice->lo];
    const bool fills = slice->offset < 8 && slice->offset + slice->width > size - 8;
    uint32_t cost = slice->lo && need->touches.len ? COST_CUT_FIELD : 0;
    if ((roles & ROLE_ALIGNED) && !fills)
        cost += COST_LOOSE_OPERAND;
    cost += misalignment_cost(need, slice, slice->offset, size);
    if (!slice->lo && slice->offset > need->last_offset)
        cost += COST_FLAWED;
    FOR_EACH (const Slice *, mate, trial->slices) {
        if (mate == slice)
            break;
        const Need *other = need_of(trial->slicer->survey, mate->field);
        if (other == need)
            continue;
        cost += worst_clash(trial->slicer->survey, need->writing_tables, other->writing_tables);
        if (need->is_solitary || other->is_solitary || CONTAINS(need->apart, mate->field))
            cost += COST_UNMET_WISH;
        if (need->is_alone || other->is_alone)
            cost += COST_FLAWED;
    }
    return cost;
}

static uint32_t chunk_cost(Trial *trial) {
    ClauseList writers = {0};
    uint32_t cost = 0;
    FOR_EACH (Slice *, slice, trial->slices) {
        slice->container = trial->container;
        cost += slice_cost(trial, slice);
        FOR_EACH (const Clause *, writer, need_of(trial->slicer->survey, slice->field)->writers)
            PUSH_UNIQUE(writers, writer);
    }
    if (parser_misfit(trial->slicer->survey, trial->slices, (SliceList){0}))
        return cost + COST_FLAWED;
    if (!writers.len)
        return cost;
    FOR_EACH (Slice *, slice, trial->slices)
        layout_add(trial->layout, slice);
    cost += writing_cost(trial, writers);
    FOR_EACH (const Slice *, slice, trial->slices)
        layout_remove(trial->layout, slice);
    return cost;
}

// Metadata can lie wherever suits, so only two operands on the wire can be out of line with each other.
static void note_aligned_operands(Slicer *slicer, const Stmt *stmt) {
    const Operands operands = operands_of(stmt);
    ExprList on_wire = {0};
    for (uint32_t i = 0; operands.len && stmt->value->op != OP_FIELD && i <= operands.len; i++) {
        Expr *bits = i ? operands.at[i - 1] : stmt->target;
        if (slicer->cell_of[bit_number(slicer->survey, bits, 0)] && (!i || !expr_equal(bits, stmt->target)))
            PUSH(on_wire, bits);
    }
    for (uint32_t i = 0; on_wire.len > 1 && i < on_wire.len; i++)
        for (uint32_t bit = 0; bit < on_wire.at[i]->width; bit++)
            slicer->roles[bit_number(slicer->survey, on_wire.at[i], bit)] |= ROLE_ALIGNED;
}

void find_chunk_costs(Slicer *slicer) {
    Layout *layout = MAKE(Layout, .chip = slicer->survey->chip);
    for (uint32_t i = 1; i < slicer->survey->clauses.len; i++)
        FOR_EACH (const Stmt *, stmt, slicer->survey->clauses.at[i]->action->body)
            note_aligned_operands(slicer, stmt);
    FOR_EACH (const Chain *, chain, slicer->chains) {
        FOR_EACH (Cell *, cell, chain->cells) {
            for (uint32_t size = 8; size <= 32; size *= 2) {
                const bool fits = cell->place + size / 8 <= chain->cells.len;
                Trial trial = {slicer, layout, container_of(CONTAINER_NORMAL, size, 0),
                               fits ? chunk_slices(slicer, cell, size) : (SliceList){0}};
                cell->costs[size_index(size)] = fits ? chunk_cost(&trial) : COST_IMPOSSIBLE;
            }
        }
    }
}
