// What the externs remember from one packet to the next.
#ifndef SIMULATOR_MEMORY_H
#define SIMULATOR_MEMORY_H

#include "pipefit/ir.h"
#include "pipefit/map.h"

typedef struct {
    double rate, burst; // bytes or packets: in a second, and at once
    double tokens;
} Bucket;

// Two rates and three colours, as in RFC 2698.
typedef struct {
    Bucket committed, peak;
} MeterCell;

typedef struct {
    bool sums;          // measures a rate; otherwise it smooths samples
    double gain, decay; // time constants, in nanoseconds
    uint32_t scale;     // the output is shifted right by this
    double level;
    // Of WRED: the levels between which the chance of a drop rises, and the chance at the higher one.
    double least, greatest, chance;
} FilterCell;

// One entry of a register, a counter, a meter, a filter or a selector. Zeroed, it has seen no packet.
typedef struct {
    bool is_set;   // of a meter or a filter: the control plane has given it rates
    uint64_t time; // when it was last used
    union {
        uint64_t halves[2];
        struct {
            uint64_t packets, bytes;
        };
        MeterCell meter;
        FilterCell filter;
    };
} Cell;

// One extern in one pipe of the chip.
typedef struct {
    const ExternSpec *spec;
    Map cells;
    Cell initial;
    uint64_t head, count; // of a register that serves as a log, a queue or a stack
} Memory;

Memory *memory_new(const ExternSpec *spec);
// The address has as many bits as the extern's size needs, so a larger index wraps.
uint64_t memory_place(const ExternSpec *spec, uint64_t index);
Cell *memory_entry(Memory *memory, uint64_t place);
// The entry at the index's place.
Cell *memory_cell(Memory *memory, uint64_t index);
// Gives every entry this value.
void memory_fill(Memory *memory, Cell cell);

enum { COLOR_GREEN = 0, COLOR_YELLOW = 1, COLOR_RED = 3 };

uint32_t meter_color(Cell *cell, uint64_t now, uint32_t cost, uint32_t given_color);
uint64_t filter_level(Cell *cell, uint64_t now, uint64_t sample);
// `random` is uniform from 0 to 1.
bool filter_drops(Cell *cell, uint64_t now, uint64_t sample, double random);

#endif
