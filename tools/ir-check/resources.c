// What the tables of a stage share on the match side: the crossbar, the hash, and the buses of the SRAM rows.
#include "check.h"

typedef struct {
    Checker *checker;
    const LogicalTable *logical; // the one in hand
    const CrossbarByte *bytes[MAX_EXACT_BYTES];
    const void *action_buses[MAX_LOGICAL_ROWS]; // the action table or the register that drives each
} Stage;

static void check_use(Stage *stage, const CrossbarUse *use) {
    if (!use)
        return;
    FOR_EACH (const CrossbarByte *, byte, use->bytes) {
        const CrossbarByte *other = stage->bytes[byte->position];
        const uint32_t size = container_width(byte->container) / 8;
        if (byte->position % size != byte->byte ||
            (other && (other->container != byte->container || other->byte != byte->byte)))
            breach(stage->checker, logical_pos(stage->logical), "crossbar-byte",
                   "byte %u of the crossbar cannot bring %s byte %u of %s", byte->position,
                   stage->logical->name, byte->byte, container_name(byte->container));
        stage->bytes[byte->position] = byte;
    }
    FOR_EACH (const HashColumn *, column, use->columns)
        for (uint32_t i = 0; i < MIN(column->masks.len, use->bytes.len); i++)
            if (column->masks.at[i] &&
                !(use->hash_tables >> use->bytes.at[i]->position / HASH_TABLE_BYTES & 1))
                breach(stage->checker, logical_pos(stage->logical), "hash-table",
                       "hash group %u of %s leaves out some of its inputs", use->hash_group,
                       stage->logical->name);
}

static void take_action_buses(Stage *stage, const MemoryUse *use) {
    FOR_EACH (const MemoryRow *, row, use->rows) {
        if (!row->is_home)
            continue;
        if (stage->action_buses[row->row] && stage->action_buses[row->row] != use)
            breach(stage->checker, logical_pos(stage->logical), "row-bus",
                   "a memory of %s needs the action bus of row %u in stage %u, which is taken",
                   stage->logical->name, row->row, stage->logical->stage);
        stage->action_buses[row->row] = use;
    }
}

// Whether a program of the register has an output, even one that nothing reads.
static bool gives_output(const Pipe *pipe, const Extern *memory) {
    FOR_EACH (const Extern *, action, pipe->externs)
        if (action->program && action->program->outputs.len && CONTAINS(action->uses, memory))
            return true;
    return false;
}

static void check_logical(Stage *stage, const LogicalTable *logical) {
    const ActionLayout *actions = logical->actions;
    stage->logical = logical;
    check_use(stage, logical->match->crossbar);
    check_use(stage, logical->match->proxy);
    if (logical->match->gateway)
        check_use(stage, logical->match->gateway->crossbar);
    for (uint32_t i = 0; actions && i < actions->hash_units.len; i++)
        check_use(stage, actions->hash_units.at[i]->crossbar);
    if (actions && actions->table && !actions->table->is_borrowed)
        take_action_buses(stage, actions->table->memory);
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++) {
        const AttachedMemory *memory = logical->attached->memories.at[i];
        check_use(stage, memory->crossbar);
        if (memory->memory && gives_output(stage->checker->pipe, memory->unit))
            take_action_buses(stage, memory->memory);
    }
}

void check_stage_resources(Checker *checker) {
    Stage stage = {.checker = checker};
    FOR_EACH (const LogicalTable *, logical, checker->pipe->placement->tables) {
        if (stage.logical && stage.logical->stage != logical->stage)
            stage = (Stage){.checker = checker};
        check_logical(&stage, logical);
    }
}
