// Costs every container that could be cut from a chain: one of each size at each byte. A container is illegal
// if the parser cannot fill it, or if some clause has no instruction for it. Otherwise it costs its container
// conflicts, action data and unmet annotations. tiling.c adds prices, and chooses.
#include "../packing/parsing.h"
#include "pipefit/expr.h"
#include "pipefit/instruction.h"
#include "slicer.h"

enum { COST_CUT_FIELD = 2, COST_MISALIGNED_OPERAND = 60, COST_UNMET_ANNOTATION = 200, MAX_SOURCES = 2 };

typedef struct {
    const Slicer *slicer;
    Layout *layout; // holds the container in question, and nothing else
    Container container;
    SliceList slices;
} TrialChunk;

// A source of an instruction, before sources have containers: a chain or a field, and its rotation against
// the target. Bits with the same holder and distance can come from one container.
typedef struct {
    const void *holder;
    uint32_t distance;
} RotatedSource;

typedef struct {
    RotatedSource at[MAX_SOURCES + 1];
    uint32_t len;
} RotatedSources;

static void add_source(RotatedSources *sources, RotatedSource source) {
    FOR_EACH (RotatedSource, known, *sources)
        if (known.holder == source.holder && known.distance == source.distance)
            return;
    if (sources->len < COUNT_OF(sources->at))
        sources->at[sources->len++] = source;
}

static RotatedSource source_of(const Slicer *slicer, uint32_t bit, uint32_t offset) {
    const WireByte *byte = slicer->byte_of[bit];
    if (!byte)
        return (RotatedSource){slicer->owner[bit], bit - offset};
    uint32_t position = 0;
    while (byte->bits[position] != bit)
        position++;
    return (RotatedSource){byte->chain, position - 8 * byte->place - offset};
}

// Whether one of the statement's operands is a constant or action data, and no field.
static bool takes_data(const Stmt *stmt, Operands operands) {
    if (!stmt->value)
        return true;
    return stmt->value->op != OP_NOT && operands.len < MAX(1, stmt->value->args.len);
}

// An instruction has two sources. The bits that a clause leaves as they are take one of them.
static bool has_too_many_sources(const TrialChunk *trial, const Clause *clause) {
    const Slicer *slicer = trial->slicer;
    RotatedSources sources = {0};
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
                    add_source(&sources,
                               source_of(slicer,
                                         bit_number(slicer->analysis, operand, from - stmt->target->lo),
                                         slice->offset + from - slice->lo));
            if (takes_data(stmt, operands))
                add_source(&sources, (RotatedSource){0});
        }
        if (written < slice->width)
            add_source(&sources,
                       source_of(slicer, field_info(slicer->analysis, slice->field)->first_bit + slice->lo,
                                 slice->offset));
    }
    return sources.len > MAX_SOURCES;
}

static uint32_t writing_cost(const TrialChunk *trial, ClauseList writers) {
    uint32_t cost = 0;
    FOR_EACH (const Clause *, clause, writers) {
        const char *why;
        const Instruction *instruction =
            instruction_for(trial->layout, clause->action->body, trial->container, &why);
        if (why || has_too_many_sources(trial, clause))
            return COST_ILLEGAL;
        cost = MAX(cost, data_cost(clause->table, instruction));
    }
    return cost;
}

static uint32_t slice_cost(const TrialChunk *trial, const Slice *slice) {
    const FieldInfo *info = field_info(trial->slicer->analysis, slice->field);
    const uint32_t size = container_width(trial->container),
                   roles = trial->slicer->roles[info->first_bit + slice->lo];
    const bool fills = slice->offset < 8 && slice->offset + slice->width > size - 8;
    uint32_t cost = 0;
    if (slice->lo && info->uses.len)
        cost += COST_CUT_FIELD;
    if ((roles & ROLE_ALIGNED) && !fills)
        cost += COST_MISALIGNED_OPERAND;
    cost += misalignment_cost(info, slice, slice->offset, size);
    if (!slice->lo && slice->offset > info->max_offset)
        cost += COST_ILLEGAL;
    FOR_EACH (const Slice *, mate, trial->slices) {
        if (mate == slice)
            break;
        const FieldInfo *other = field_info(trial->slicer->analysis, mate->field);
        if (other == info)
            continue;
        cost += worst_conflict(trial->slicer->analysis, info->writing_tables, other->writing_tables);
        if (info->is_solitary || other->is_solitary || CONTAINS(info->no_pack, mate->field))
            cost += COST_UNMET_ANNOTATION;
        if (info->is_alone || other->is_alone)
            cost += COST_ILLEGAL;
    }
    return cost;
}

static uint32_t trial_cost(TrialChunk *trial) {
    ClauseList writers = {0};
    uint32_t cost = 0;
    FOR_EACH (Slice *, slice, trial->slices) {
        slice->container = trial->container;
        cost += slice_cost(trial, slice);
        FOR_EACH (const Clause *, writer, field_info(trial->slicer->analysis, slice->field)->writers)
            PUSH_UNIQUE(writers, writer);
    }
    if (parser_conflict(trial->slicer->analysis, trial->slices, (SliceList){0}))
        return cost + COST_ILLEGAL;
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
    if (!operands.len || stmt->value->op == OP_FIELD)
        return;
    ExprList on_wire = {0};
    if (slicer->byte_of[bit_number(slicer->analysis, stmt->target, 0)])
        PUSH(on_wire, stmt->target);
    FOR_EACH (Expr *, operand, operands)
        if (slicer->byte_of[bit_number(slicer->analysis, operand, 0)] && !expr_equal(operand, stmt->target))
            PUSH(on_wire, operand);
    for (uint32_t i = 0; on_wire.len > 1 && i < on_wire.len; i++)
        for (uint32_t bit = 0; bit < on_wire.at[i]->width; bit++)
            slicer->roles[bit_number(slicer->analysis, on_wire.at[i], bit)] |= ROLE_ALIGNED;
}

void find_chunk_costs(Slicer *slicer) {
    Layout *layout = MAKE(Layout, .chip = slicer->analysis->chip);
    for (uint32_t i = 1; i < slicer->analysis->clauses.len; i++)
        FOR_EACH (const Stmt *, stmt, slicer->analysis->clauses.at[i]->action->body)
            note_aligned_operands(slicer, stmt);
    FOR_EACH (const Chain *, chain, slicer->chains) {
        FOR_EACH (WireByte *, byte, chain->bytes) {
            for (uint32_t size = 8; size <= 32; size *= 2) {
                byte->costs[size_index(size)] = COST_IMPOSSIBLE;
                if (byte->place + size / 8 > chain->bytes.len)
                    continue;
                TrialChunk trial = {slicer, layout, container_of(CONTAINER_NORMAL, size, 0),
                                    chunk_slices(slicer, byte, size)};
                byte->costs[size_index(size)] = trial_cost(&trial);
            }
        }
    }
}
