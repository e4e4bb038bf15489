// What the reports know of a pipe, gathered once.
#ifndef IR_REPORT_FACTS_PIPE_H
#define IR_REPORT_FACTS_PIPE_H

#include "live_ranges.h"
#include "pipefit/describe.h"
#include "pipefit/layout.h"
#include "reservations.h"

struct PipeFacts {
    const Module *module;
    const Pipe *pipe;
    const Chip *chip;
    const Placement *placement; // NULL before `placed`, even if an earlier one is still in the IR
    const Layout *layout;
    const DependencyGraph *graph;
    const Span *spans;
    uint32_t stage_count; // without a placement, that of the critical path
    Usage usage;
    const LiveRange *live_ranges; // by field ID
};

const PipeFacts *pipe_facts(const Module *module, const Pipe *pipe);

// Of a table that has no place, the earliest that its dependencies allow.
uint32_t first_stage(const PipeFacts *facts, const Table *table);
uint32_t last_stage(const PipeFacts *facts, const Table *table);
// "3", or "3-5".
const char *stages_text(const PipeFacts *facts, const Table *table);
// If all of the chip's pipes draw as much.
double chip_watts(const PipeFacts *facts, uint64_t microwatts);
uint32_t watts_allowed(const PipeFacts *facts);

// How the containers of one kind and size are used.
typedef struct {
    uint32_t containers, bits;
    uint32_t overlaid_bits; // those that more than one slice takes
} Occupancy;

Occupancy occupancy_of(const PipeFacts *facts, const ChipContainers *pool);
// Of all the chip's containers.
Occupancy total_occupancy(const PipeFacts *facts);
// hdr.ipv4.ttl[3:0], or the bare name for a whole field.
const char *slice_text(const Slice *slice);
// The other slices that take some of its bits.
SliceList overlaid_slices(const PipeFacts *facts, const Slice *slice);

// The TCAM rows of the gress's largest parser; 0 before `bundled`.
uint32_t parser_row_count(const PipeFacts *facts, Gress gress);

#endif
