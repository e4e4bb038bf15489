// Builds an instruction's first source when that is not a container. A small constant, perhaps rotated, fits
// in the instruction itself. Anything else comes in a slot of the action data bus, which carries either
// parameters and constants, or a hash, or one extern's result.
#include "pipefit/expr.h"
#include "pipefit/stateful.h"
#include "selection.h"

Source *container_source(Container container, uint32_t rotation) {
    return MAKE(Source, .kind = SOURCE_CONTAINER, .container = container, .rotation = rotation);
}

void data_add_constant(Data *data, uint32_t mask, uint32_t value) {
    data->constant_mask |= mask;
    data->constant |= value & mask;
}

void data_add_term(Data *data, const Run *run, const Term *term) {
    if (term->kind == TERM_CONSTANT && !run->condition) {
        data_add_constant(data, run_mask(run), term->value);
        return;
    }
    Expr *value;
    if (term->kind == TERM_DATA)
        value = expr_slice(term->data, term->data_lo, run->width);
    else
        value = expr_number(run->width, term->value >> run->offset);
    data->variable_mask |= run_mask(run);
    PUSH(data->variables, MAKE(DataPart, .offset = run->offset, .value = value, .condition = run->condition));
}

Source *data_as_constant(const Selection *selection, const Data *data, uint32_t step) {
    if (data->variable_mask)
        return NULL;
    const ChipPhv *phv = selection->layout->chip->phv;
    if (!step)
        step = selection->width;
    for (uint32_t rotation = 0; rotation < selection->width; rotation += step) {
        // In the order 0, -1, 1, -2 ..., so that bits which do not matter come out plain.
        for (int32_t constant = 0; constant <= phv->greatest_constant;
             constant = ~constant + (constant < 0)) {
            const uint32_t bits = rotate_right((uint32_t)constant, rotation, selection->width);
            if (constant >= phv->least_constant && (bits & data->constant_mask) == data->constant)
                return MAKE(Source, .kind = SOURCE_CONSTANT, .constant = constant, .rotation = rotation);
        }
    }
    return NULL;
}

// Where the result's bits lie in its word. A meter's colour is the top byte of the immediates; other results
// start a word.
static uint32_t result_position(const Expr *result) {
    return result->lo + (result->unit->spec->kind == EXTERN_METER ? IMMEDIATE_COLOR_BIT : 0);
}

// The slot's bits that are not sure to be zero. A random number fills only the bytes that are read here, but
// any instruction of the table may bring the other bytes of an output onto the bus.
static uint32_t nonzero_bits(const Selection *selection, const Data *data, uint32_t rotation) {
    const Expr *result = data->variables.at[0]->value;
    const Extern *memory = stateful_memory(result->unit);
    const uint32_t read = rotate_right(data->variable_mask, selection->width - rotation, selection->width);
    const uint32_t start = result->lo / selection->width * selection->width;
    if (result->unit->spec->kind == EXTERN_METER)
        return 0;
    const uint32_t filled = memory ? selection->all : read;
    uint32_t nonzero = 0;
    FOR_EACH_BIT (bit, filled)
        nonzero |= bit_run((uint32_t)bit / 8 * 8, 8);
    if (!memory || !memory->setup)
        return nonzero;
    const uint32_t output_bits = memory->setup->output_bits;
    return nonzero & (uint32_t)low_mask(output_bits - MIN(start, output_bits));
}

static const char *check_result(const Selection *selection, const Data *data, uint32_t step) {
    const DataPart *first = data->variables.at[0];
    const uint32_t position = result_position(first->value), width = selection->width;
    const uint32_t rotation = (position - first->offset) % width;
    if (rotation % (step ? step : width))
        return "an extern's result is not aligned with its destination";
    FOR_EACH (const DataPart *, part, data->variables) {
        const uint32_t lo = result_position(part->value);
        if (part->value->unit != first->value->unit || part->value->index != first->value->index)
            return "it takes the results of two externs";
        if ((lo - part->offset) % width != rotation || lo / width != position / width ||
            (lo + part->value->width - 1) / width != position / width)
            return "the bits of an extern's result do not arrive in one bus slot";
    }
    if (rotate_right(nonzero_bits(selection, data, rotation), rotation, width) & data->constant_mask)
        return "it needs zeros in a byte of an extern's result";
    return NULL;
}

static Op path_of(const Expr *value) {
    return value->op == OP_CONST ? OP_PARAM : value->op;
}

static const char *check_slot(const Selection *selection, const Data *data, uint32_t step) {
    if (!data->variables.len)
        return NULL;
    const Op path = path_of(data->variables.at[0]->value);
    bool is_mixed = path != OP_PARAM && data->constant;
    FOR_EACH (const DataPart *, part, data->variables)
        is_mixed |= path_of(part->value) != path;
    if (is_mixed)
        return "it takes two of a hash, an extern's result, and parameters or constants";
    if (path == OP_RESULT)
        return check_result(selection, data, step);
    return NULL;
}

static int compare_parts(const void *a, const void *b) {
    return COMPARE((*(DataPart *const *)a)->offset, (*(DataPart *const *)b)->offset);
}

Source *data_as_slot(Selection *selection, const Data *data, uint32_t step) {
    const char *why = check_slot(selection, data, step);
    if (why) {
        selection->why = why;
        return NULL;
    }
    Source *source = MAKE(Source, .kind = SOURCE_DATA, .rotation_step = step);
    APPEND(source->parts, data->variables);
    for (uint32_t rest = data->constant_mask; rest;) {
        const uint32_t lo = lowest_bit(rest), width = lowest_bit(~((uint64_t)rest >> lo));
        PUSH(source->parts, MAKE(DataPart, .offset = lo, .value = expr_number(width, data->constant >> lo)));
        rest &= ~bit_run(lo, width);
    }
    SORT(source->parts, compare_parts);
    return source;
}

Source *data_as_source(Selection *selection, const Data *data, uint32_t step) {
    Source *constant = data_as_constant(selection, data, step);
    return constant ? constant : data_as_slot(selection, data, step);
}
