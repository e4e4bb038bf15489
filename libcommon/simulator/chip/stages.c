// Runs one thread through the match-action stages of a placement. In each stage it follows the next-table
// pointers through gateways and lookups, and collects the chosen actions. The ALUs then run all of those at
// once, so every table of a stage sees the containers as they entered it.
#include "../program/program.h"
#include "chip.h"
#include "match.h"

enum { GATEWAY_KEY_BITS = 64 };

typedef struct {
    const LogicalTable *logical;
    const ActionCode *code;
} ChosenAction;

typedef struct {
    const Wiring *wiring;
    Bytes bus;
    LIST_OF(ChosenAction) chosen;
} Stage;

static uint64_t gateway_key(Pass *pass, const Gateway *gateway) {
    uint64_t key = 0;
    FOR_EACH (const GatewayInput *, input, gateway->inputs) {
        const uint64_t other = input->other ? evaluate_number(pass, input->other) : 0;
        key |= (evaluate_number(pass, input->value) ^ other) << input->position % GATEWAY_KEY_BITS;
    }
    return key;
}

static bool row_matches(const GatewayRow *row, uint64_t key) {
    uint64_t nibbles = key >> GATEWAY_CROSSBAR_BITS;
    FOR_EACH (uint32_t, passing, row->ranges) {
        if (!(passing >> (nibbles & low_mask(NIBBLE_BITS)) & 1))
            return false;
        nibbles >>= NIBBLE_BITS;
    }
    return !((key ^ row->value) & row->mask);
}

static const GatewayRow *gateway_row(Pass *pass, const LogicalTable *logical) {
    const uint64_t key = gateway_key(pass, logical->gateway);
    FOR_EACH (const GatewayRow *, row, logical->gateway->rows)
        if (row_matches(row, key)) {
            pass_trace(pass, "gateway %s matches row %u", logical->name, row_index);
            return row;
        }
    pass_trace(pass, "gateway %s matches no row", logical->name);
    return logical->gateway->miss;
}

static bool comes_after(const LogicalTable *later, const LogicalTable *earlier) {
    if (later->stage != earlier->stage)
        return later->stage > earlier->stage;
    return later->number > earlier->number;
}

static void issue(Pass *pass, Stage *stage, const LogicalTable *logical, const TableResult *result) {
    bus_drive(pass, &stage->bus, logical->actions, result);
    if (result->code)
        PUSH(stage->chosen, (ChosenAction){logical, result->code});
    pass->activation = NULL;
}

// Returns the table that control passes to.
static const LogicalTable *run_logical_table(Pass *pass, Stage *stage, const LogicalTable *logical) {
    const GatewayRow *row = logical->gateway ? gateway_row(pass, logical) : NULL;
    Activation activation;
    if (row && (!row->runs_table || !logical->table)) {
        // A gateway skips a hash action by letting it miss, which runs nothing.
        if (logical->table && logical->match->kind != LOOKUP_HASH_ACTION) {
            const TableResult result = inhibited_result(pass, stage->wiring, logical, &activation);
            issue(pass, stage, logical, &result);
        }
        return row->next;
    }
    Lookup lookup = run_lookup(pass, stage->wiring, logical);
    if (lookup.entry && !entry_can_run(pass, logical->table, lookup.entry))
        lookup.entry = NULL;
    if (!lookup.entry && logical->next_part)
        return logical->next_part;
    const TableResult result = table_result(pass, stage->wiring, logical, lookup, &activation);
    issue(pass, stage, logical, &result);
    return result.next;
}

// The chip ORs the instructions of tables that write one container. Here their results are ORed.
static void merge_write(WriteList *writes, ContainerWrite write, const LogicalTable *logical) {
    FOR_EACH (ContainerWrite, earlier, *writes)
        if (earlier.container == write.container) {
            if (earlier.state.value != write.state.value)
                diag_warning(logical->table->pos, "collision",
                             "table %s is not the only one to write %s in stage %u", logical->name,
                             container_name(write.container), logical->stage);
            writes->at[earlier_index].state = (ContainerState){
                earlier.state.value | write.state.value, earlier.state.is_valid || write.state.is_valid};
            return;
        }
    PUSH(*writes, write);
}

static void run_alus(Pass *pass, const Stage *stage) {
    WriteList writes = {0};
    FOR_EACH (ChosenAction, chosen, stage->chosen) {
        const WriteList own = run_instructions(pass, bus_issues(stage->bus, chosen.code));
        FOR_EACH (ContainerWrite, write, own)
            merge_write(&writes, write, chosen.logical);
    }
    FOR_EACH (ContainerWrite, write, writes) {
        if (pass->device->options.traces)
            pass_trace(pass, "%s = 0x%x", container_name(write.container), write.state.value);
        *phv_container(pass->phv, write.container) = write.state;
    }
}

// The next-table pointer of each of the thread's chains. It is NULL once that chain has ended.
typedef LIST_OF(const LogicalTable *) NextTables;

// Returns the chain's first table in a later stage.
static const LogicalTable *run_chain(Pass *pass, Stage *stage, const LogicalTable *logical) {
    for (const uint32_t number = logical->stage; logical && logical->stage == number;) {
        const LogicalTable *next = run_logical_table(pass, stage, logical);
        if (next && (!comes_after(next, logical) || next->gress != logical->gress))
            diag_usage("the IR is not valid: control cannot pass from %s to %s", logical->name, next->name);
        logical = next;
    }
    return logical;
}

// False once every chain has ended.
static bool run_next_stage(Pass *pass, NextTables next_tables) {
    const LogicalTable *first = NULL;
    FOR_EACH (const LogicalTable *, next, next_tables)
        if (next && (!first || next->stage < first->stage))
            first = next;
    if (!first)
        return false;
    Stage stage = {.wiring = stage_wiring(pass->program, first->stage)};
    bytes_resize(&stage.bus, pass->device->chip->stage->action_bus_bytes);
    pass_trace(pass, "stage %u", first->stage);
    FOR_EACH (const LogicalTable *, next, next_tables)
        if (next && next->stage == first->stage)
            next_tables.at[next_index] = run_chain(pass, &stage, next);
    run_alus(pass, &stage);
    return true;
}

// A chip without long branches starts a thread in stage 0, or not at all.
void run_stages(Pass *pass, const Placement *placement) {
    const bool starts_anywhere = pass->device->chip->stage->long_branch_tags;
    NextTables next_tables = {0};
    FOR_EACH (const LogicalTable *, logical, placement->tables)
        if (logical->gress == pass->thread->gress && (starts_anywhere || !logical->stage) &&
            (!next_tables.len || logical->always_runs))
            PUSH(next_tables, logical);
    while (run_next_stage(pass, next_tables))
        continue;
}
