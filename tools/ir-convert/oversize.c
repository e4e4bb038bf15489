// Refuses at once a program that is far too large for the chip, and would only keep the later tools busy.
#include "oversize.h"

#include "pipefit/diag.h"

// Later passes merge tables, but never so many into one logical table.
enum { MAX_MERGED_TABLES = 8 };

void check_stack_sizes(const Chip *chip, const Pipe *pipe) {
    FOR_EACH (const Stack *, stack, pipe->stacks)
        if (stack->elements.len > chip->deparser->pov_bits)
            diag_fatal(EXIT_NO_FIT, stack->elements.at[0]->pos,
                       "the stack %s has %u headers, but a thread has only %u validity bits", stack->name,
                       stack->elements.len, chip->deparser->pov_bits);
}

void check_field_widths(const Chip *chip, const Pipe *pipe) {
    uint32_t bits = 0;
    FOR_EACH (const ChipContainers *, containers, chip->phv->containers)
        bits += containers->width * containers->count;
    FOR_EACH (const Field *, field, pipe->fields)
        if (field->width > bits)
            diag_fatal(EXIT_NO_FIT, field->pos, "%s has %u bits, but all the chip's containers hold only %u",
                       field->name, field->width, bits);
}

void check_table_count(const Chip *chip, const Pipe *pipe) {
    const uint32_t places = chip->stages * chip->stage->logical_tables;
    if (pipe->tables.len > MAX_MERGED_TABLES * places)
        diag_fatal(EXIT_NO_FIT, LAST(pipe->tables)->pos,
                   "the pipe has %u tables, conditions and steps, but the chip has only %u logical tables",
                   pipe->tables.len, places);
}
