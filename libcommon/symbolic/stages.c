// The match-action stages. Control passes from one logical table to the next, and all the tables of a stage
// see the containers as the stage got them. A stage that does not wait for the one before gets older values.
#include "stage.h"

// What a container held before a write that some unit of the stage cannot see yet.
typedef struct {
    Storage *storage;
    Vector value;
} OldValue;

typedef LIST_OF(OldValue) OldValues;

typedef struct {
    Run *run;
    PathList *arrivals;          // by logical table
    const LogicalTable **chains; // likewise: the start of the chain that leads to it
    OldValues at_crossbar, at_alus;
    const Wiring *wiring;
    EndingList endings; // of the stage's tables
} Stage;

static Vector gateway_key(Run *run, const Gateway *gateway) {
    Vector key = vector_number(HASH_COLUMN_LIMIT, 0);
    FOR_EACH (const GatewayInput *, input, gateway->inputs) {
        Vector value = field_read(run, input->value->field, input->value->lo, input->value->width);
        const Expr *other = input->other;
        if (other)
            value = vector_binary(
                OP_XOR, value,
                vector_slice(field_read(run, other->field, other->lo, other->width), 0, value.width), false);
        key = vector_deposit(key, input->position,
                             vector_or(vector_slice(key, input->position, value.width), value));
    }
    return key;
}

static Lit is_among(Vector number, uint32_t values) {
    if (!number.width)
        return values & 1;
    const Vector rest = vector_slice(number, 0, number.width - 1);
    return lit_mux(number.bits[rest.width], is_among(rest, values >> (1U << rest.width)),
                   is_among(rest, values));
}

static Lit row_matches(const GatewayRow *row, Vector key) {
    LitList tests = {0};
    FOR_EACH (uint32_t, passing, row->ranges)
        PUSH(tests,
             is_among(vector_slice(key, GATEWAY_CROSSBAR_BITS + NIBBLE_BITS * passing_index, NIBBLE_BITS),
                      passing));
    FOR_EACH_BIT (bit, row->mask)
        PUSH(tests, lit_not_if(key.bits[bit], !(row->value >> bit & 1)));
    return lit_all(tests);
}

// Where control goes from a gateway or a table, and when.
typedef struct {
    bool runs_table;
    const LogicalTable *next;
    Lit condition;
} Exit;

typedef LIST_OF(Exit) ExitList;

static void add_exit(ExitList *exits, Exit exit) {
    FOR_EACH (Exit, earlier, *exits)
        if (earlier.runs_table == exit.runs_table && earlier.next == exit.next) {
            exits->at[earlier_index].condition = lit_or(earlier.condition, exit.condition);
            return;
        }
    if (exit.condition != LIT_FALSE)
        PUSH(*exits, exit);
}

static Exit exit_by_row(const LogicalTable *logical, const GatewayRow *row, Lit condition) {
    const bool runs_table = row->runs_table && logical->table;
    return (Exit){runs_table, runs_table ? NULL : row->next, condition};
}

static ExitList gateway_exits(const Stage *stage, const LogicalTable *logical) {
    Run *run = stage->run;
    ExitList exits = {0};
    if (!logical->gateway) {
        PUSH(exits, (Exit){.runs_table = true, .condition = LIT_TRUE});
        return exits;
    }
    FOR_EACH (const Table *, table, logical->gateway->conditions) {
        run->pos = table->pos;
        sample_reads(run, table->condition);
    }
    const Vector key = gateway_key(run, logical->gateway);
    note_fault(run, lit_and(run->guard, gateway_is_miswired(run, stage->wiring, logical, key)), run->pos,
               "the inputs of gateway %s", logical->name);
    Lit misses = LIT_TRUE;
    FOR_EACH (const GatewayRow *, row, logical->gateway->rows) {
        const Lit matches = row_matches(row, key);
        add_exit(&exits, exit_by_row(logical, row, lit_and(misses, matches)));
        misses = lit_and(misses, lit_not(matches));
    }
    add_exit(&exits, exit_by_row(logical, logical->gateway->miss, misses));
    // A hash action's gateway skips it by letting the lookup miss, and a miss has one next table.
    uint32_t bypasses = 0;
    FOR_EACH (Exit, exit, exits)
        bypasses += !exit.runs_table;
    if (logical->match->kind == LOOKUP_HASH_ACTION && bypasses > 1)
        note_fault(run, run->guard, run->pos, "the tables that follow gateway %s", logical->name);
    return exits;
}

// Of two exits, the second is written as the opposite of the first.
static PathList take_exits(Path *path, ExitList exits) {
    LitList conditions = {0};
    FOR_EACH (Exit, exit, exits)
        PUSH(conditions, exits.len == 2 && exit_index ? lit_not(conditions.at[0]) : exit.condition);
    return path_branch(path, conditions);
}

static void hand_over(Stage *stage, const LogicalTable *from, const LogicalTable *to, Path *path) {
    if (!to || !path)
        return;
    const bool is_later = to->stage != from->stage ? to->stage > from->stage : to->number > from->number;
    if (!is_later || to->gress != from->gress || to->id <= from->id)
        diag_usage("the IR is not valid: control cannot pass from %s to %s", from->name, to->name);
    if (stage->chains[to->id] && stage->chains[to->id] != stage->chains[from->id])
        diag_usage("the IR is not valid: two chains of tables lead to %s", to->name);
    stage->chains[to->id] = stage->chains[from->id];
    PUSH(stage->arrivals[to->id], path);
}

static void run_table(Stage *stage, const LogicalTable *logical, Path *path, Lit table_guard) {
    Lit passes_on;
    const EndingList endings = table_endings(stage->run, stage->wiring, logical, &passes_on);
    ExitList exits = {0};
    add_exit(&exits, (Exit){.next = logical->next_part, .condition = passes_on});
    FOR_EACH (Ending, ending, endings) {
        add_exit(&exits, (Exit){.next = ending.next, .condition = ending.condition});
        ending.table_guard = table_guard;
        PUSH(stage->endings, ending);
    }
    const PathList paths = take_exits(path, exits);
    FOR_EACH (Exit, exit, exits)
        hand_over(stage, logical, exit.next, paths.at[exit_index]);
}

static void run_logical_table(Stage *stage, const LogicalTable *logical) {
    Run *run = stage->run;
    Path *entry = path_join(stage->arrivals[logical->id]);
    const Lit table_guard = run->guard = entry->guard;
    const ExitList exits = gateway_exits(stage, logical);
    const PathList paths = take_exits(entry, exits);
    Lit is_stopped = LIT_FALSE;
    FOR_EACH (Exit, exit, exits) {
        Path *path = paths.at[exit_index];
        if (!path)
            continue;
        run->guard = path->guard;
        if (exit.runs_table && logical->table) {
            run_table(stage, logical, path, table_guard);
        } else {
            is_stopped = lit_or(is_stopped, path->guard);
            hand_over(stage, logical, exit.next, path);
        }
    }
    // The gateway of a hash action passes it by with a miss, which runs nothing.
    if (is_stopped != LIT_FALSE && logical->table && logical->match->kind != LOOKUP_HASH_ACTION) {
        run->guard = is_stopped;
        PUSH(stage->endings, stopped_ending(run, stage->wiring, logical));
        LAST(stage->endings).table_guard = table_guard;
    }
}

static bool may_meet(const Ending *a, const Ending *b) {
    return a->logical != b->logical && !guards_exclude(a->table_guard, b->table_guard) &&
           !guards_exclude(a->guard, b->guard);
}

// What all the tables that run drive on these bytes of the bus.
static Vector bus_slot(const Stage *stage, const Ending *reader, uint32_t first, uint32_t width) {
    Vector slot = vector_slice(reader->bus, BYTE_BITS * first, width);
    for (const Ending *other = stage->endings.at; other < stage->endings.at + stage->endings.len; other++) {
        if (other->logical == reader->logical || BYTE_BITS * first >= other->bus.width)
            continue;
        const Vector driven = vector_slice(other->bus, BYTE_BITS * first, width);
        uint32_t zeros = 0;
        while (zeros < width && driven.bits[zeros] == LIT_FALSE)
            zeros++;
        if (zeros < width && may_meet(reader, other))
            slot = vector_or(slot, vector_if(other->guard, driven));
    }
    return slot;
}

typedef struct {
    const Ending *ending;
    Lit guard;
    Container container;
    Vector value;
    bool is_valid;
} Write;

typedef LIST_OF(Write) Writes;

// An action's hits and misses mostly write the same, and then they are one write.
static void add_write(Writes *writes, Write write) {
    for (uint32_t i = writes->len; i-- && writes->at[i].ending->action_guard == write.ending->action_guard;) {
        Write *twin = &writes->at[i];
        if (twin->ending + 1 == write.ending && twin->ending->logical == write.ending->logical &&
            twin->container == write.container && twin->is_valid == write.is_valid &&
            vector_is_same(twin->value, write.value)) {
            twin->guard = write.ending->action_guard;
            return;
        }
    }
    PUSH(*writes, write);
}

static bool is_data(const Source *source) {
    return source && source->kind == SOURCE_DATA;
}

static void issue(const Stage *stage, const Ending *ending, Writes *writes) {
    Run *run = stage->run;
    AluIssueList issues = {0};
    FOR_EACH (const Operation *, operation, ending->code->operations) {
        const Instruction *instruction = operation->instruction;
        const uint32_t width = container_width(instruction->target);
        AluIssue issue = {instruction, .rotation = instruction->first ? instruction->first->rotation : 0};
        if (is_data(instruction->first))
            issue.rotation = operation->rotation;
        if (is_data(instruction->first) || is_data(instruction->second))
            issue.data = bus_slot(stage, ending, operation->bus_byte, width);
        if (instruction->opcode == OPCODE_BITMASKED_SET)
            issue.data_mask = bus_slot(stage, ending, operation->bus_byte + width / BYTE_BITS, width);
        PUSH(issues, issue);
    }
    // The samples must be the very literals that the hash has read.
    run->guard = ending->action_guard;
    run->reading_guard = ending->lookup_guard;
    const VectorList results = alu_results(run, issues);
    if (ending->action)
        sample_clause(run, ending->action, issues, results);
    run->reading_guard = LIT_FALSE;
    FOR_EACH (AluIssue, done, issues)
        add_write(writes, (Write){ending, ending->guard, done.instruction->target, results.at[done_index],
                                  done.instruction->opcode != OPCODE_INVALIDATE});
}

// A write's guard may be wider than that of its ending.
static bool may_collide(const Write *a, const Write *b) {
    if (a->container != b->container)
        return false;
    if (a->ending->logical == b->ending->logical)
        return lit_decided(a->guard, b->guard) != LIT_FALSE && a->ending->action == b->ending->action;
    return !guards_exclude(a->ending->table_guard, b->ending->table_guard) &&
           !guards_exclude(a->guard, b->guard);
}

static void keep_old_value(OldValues *values, Storage *storage) {
    FOR_EACH (OldValue, old, *values)
        if (old.storage == storage)
            return;
    PUSH(*values, (OldValue){storage, storage->value});
}

// Puts the old values in the containers. A second call puts the new ones back.
static void exchange(OldValues values) {
    FOR_EACH (OldValue, old, values) {
        values.at[old_index].value = old.storage->value;
        old.storage->value = old.value;
    }
}

// The chip ORs the instructions of tables that write one container. Here their results are ORed.
static void commit(Stage *stage, Writes writes) {
    Run *run = stage->run;
    FOR_EACH (Write, write, writes) {
        Vector value = write.value;
        Lit is_valid = write.is_valid;
        for (const Write *earlier = writes.at; earlier < writes.at + write_index; earlier++)
            if (may_collide(earlier, &write)) {
                value = vector_or(value, vector_if(earlier->guard, earlier->value));
                is_valid = lit_or(is_valid, lit_and(earlier->guard, earlier->is_valid));
            }
        run->guard = write.guard;
        Storage *storage = container_storage(run, write.container);
        keep_old_value(&stage->at_crossbar, storage);
        keep_old_value(&stage->at_alus, storage);
        storage_write(run, storage, 0, value);
        if (run->chip->phv->has_valid_bits)
            storage_write(run, container_flag(run, write.container), 0, vector_repeat(1, is_valid));
    }
}

static void run_alus(Stage *stage) {
    Writes writes = {0};
    exchange(stage->at_alus);
    for (const Ending *ending = stage->endings.at; ending < stage->endings.at + stage->endings.len; ending++)
        if (ending->code)
            issue(stage, ending, &writes);
    exchange(stage->at_alus);
    commit(stage, writes);
    stage->endings = (EndingList){0};
}

// The assembler works out a dependency that is not stated. The ghost thread is timed with ingress.
static StageDependency dependency_of(const Run *run, uint32_t number) {
    const Gress gress = run->thread->gress == GRESS_EGRESS ? GRESS_EGRESS : GRESS_INGRESS;
    StageDependency dependency = STAGE_MATCH;
    FOR_EACH (const StageTiming *, timing, run->program->pipe->placement->timings)
        if (timing->stage == number && timing->gress == gress)
            dependency = MIN(dependency, timing->dependency);
    return dependency;
}

// A chip without long branches starts a thread in stage 0, or not at all.
static bool starts_chain(const Run *run, const LogicalTable *logical, bool is_first) {
    return (run->chip->stage->long_branch_tags || !logical->stage) && (is_first || logical->always_runs);
}

static void run_stage(Stage *stage, uint32_t number, LogicalTableList tables) {
    const StageDependency dependency = dependency_of(stage->run, number);
    if (dependency >= STAGE_ACTION)
        stage->at_alus.len = 0;
    if (dependency == STAGE_MATCH)
        stage->at_crossbar.len = 0;
    exchange(stage->at_crossbar);
    FOR_EACH (const LogicalTable *, logical, tables) {
        if (logical->stage != number || !stage->arrivals[logical->id].len)
            continue;
        stage->wiring = stage_wiring(stage->run->program, number);
        run_logical_table(stage, logical);
    }
    exchange(stage->at_crossbar);
    run_alus(stage);
}

void execute_stages(Run *run) {
    const Placement *placement = run->program->pipe->placement;
    Stage stage = {run, .arrivals = NEW_ARRAY(PathList, placement->tables.len),
                   .chains = NEW_ARRAY(const LogicalTable *, placement->tables.len)};
    bool is_first = true;
    FOR_EACH (const LogicalTable *, logical, placement->tables) {
        if (logical->gress != run->thread->gress || !starts_chain(run, logical, is_first))
            continue;
        is_first = false;
        stage.chains[logical->id] = logical;
        PUSH(stage.arrivals[logical->id], path_new(LIT_TRUE));
    }
    for (uint32_t number = 0; number < placement->stage_count; number++)
        run_stage(&stage, number, placement->tables);
}
