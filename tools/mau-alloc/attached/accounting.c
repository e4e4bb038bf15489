// True egress accounting. A counter or a meter that takes a packet's length as it leaves sends its address
// down the pipe on a bus, and the deparser sends it back with the length. The whole pipe has a few such
// buses.
#include "attached.h"
#include "pipefit/stateful.h"

static void give_bus(const Chip *chip, const LogicalTable *logical, AttachedMemory *memory, uint32_t *taken) {
    const Extern *unit = memory->unit;
    const uint32_t buses = chip->deparser->accounting_buses;
    if (!buses || logical->gress != GRESS_EGRESS)
        diag_fatal(EXIT_PROGRAM, unit->pos,
                   "'%s' cannot have true_egress_accounting, which works only in the egress of Tofino 2",
                   unit->name);
    if (*taken == buses)
        diag_fatal(
            EXIT_PROGRAM, unit->pos,
            "'%s' needs a bus for true_egress_accounting, but the pipe's %u are taken; each extern takes "
            "one in each stage that has it",
            unit->name, buses);
    memory->accounting_bus = ++*taken;
}

void assign_accounting_buses(const Chip *chip, const Placement *placement) {
    uint32_t taken = 0;
    FOR_EACH (const LogicalTable *, logical, placement->tables)
        for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++) {
            AttachedMemory *memory = logical->attached->memories.at[i];
            if (memory->memory && stateful_counts_sent_bytes(memory->unit))
                give_bus(chip, logical, memory, &taken);
        }
}
