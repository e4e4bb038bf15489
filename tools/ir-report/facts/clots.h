// What each CLOT carries.
#ifndef IR_REPORT_CLOTS_H
#define IR_REPORT_CLOTS_H

#include "pipefit/layout.h"

typedef struct {
    const Field *field;
    const Emit *emit;
    uint32_t emitted_bits; // the rest are replaced as it goes out
    uint32_t doubled_bits; // of those, the ones that the parser also extracts into containers
    bool is_summed;
} ClotFacts;

typedef LIST_OF(ClotFacts) ClotFactsList;

// In the order in which they go out.
ClotFactsList clots_of(const Pipe *pipe, Gress gress);
// Those that have some of the field's bits, and how many bits they have in all.
FieldList clots_with(const Pipe *pipe, const Field *field, uint32_t *bits);
// The bits of headers that go out of containers, though the parser extracts them and no table writes them.
uint32_t bits_left_out_of_clots(const Pipe *pipe, Gress gress);

#endif
