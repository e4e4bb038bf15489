// While a test is being invented, a guide bends a packet to the parser's transitions, and gives the tables
// entries for it as it comes by.
#ifndef SIMULATOR_GUIDE_H
#define SIMULATOR_GUIDE_H

#include "../pass.h"

// What a table does with the packet.
typedef struct {
    bool hits;
    uint32_t action;
    uint64_t seed; // of the arguments
} Choice;

typedef struct Guide {
    const Map *constants; // by width, a BitsList of the values that the program tests
    uint64_t random;
    const Choice *choices;         // by API table; NULL once the entries are in
    uint32_t change_percent;       // how often it bends the packet at a transition
    Bytes input;                   // the ingress parser's, once that has begun
    bool is_undefined;             // the packet is too short, an index too large, or a port may turn it back
    TextList commands;             // those that add the entries, and set the registers
    ApiTableList tables;           // those that the packet met
    LIST_OF(const void *) reached; // the ApiActions, Transitions and arms of ifs
} Guide;

uint32_t guide_draw(uint64_t *random, uint32_t limit);
Map program_constants(Module *module);

// The interpreter calls these before a state's keys are read, and before a lookup.
void guide_parser(Pass *pass, const State *state);
void guide_table(Pass *pass, const Table *table);
// And this before a register action runs on an entry.
void guide_register(Pass *pass, const Extern *owner, const Memory *memory, uint64_t place);

static inline void guide_note(const Pass *pass, const void *reached) {
    if (pass->device->guide)
        PUSH(pass->device->guide->reached, reached);
}

// Prints a test: of so many trials, those that reach something new. It expects nothing that is undefined.
void invent_test(Device *device, uint32_t trials);

#endif
