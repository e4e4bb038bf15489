// Checks what the tables of a stage share on the action side: the bus, hash distribution and instruction
// memory.
#include "precedence.h"

enum { HALF_SLOTS_END = 96 };

static bool routes_overlap(const BusRoute *a, const BusRoute *b) {
    return a->bus_byte < (uint64_t)b->bus_byte + b->bytes && b->bus_byte < (uint64_t)a->bus_byte + a->bytes;
}

// A register or a profile gives one value in a stage, whichever table calls on it.
static bool have_one_source(const LogicalTable *a, const BusRoute *own, const LogicalTable *b,
                            const BusRoute *other) {
    const ActionTable *x = a->actions->table, *y = b->actions->table;
    if (own->path != other->path || own->bus_byte - own->source_byte != other->bus_byte - other->source_byte)
        return false;
    if (own->path == PATH_RESULT)
        return own->unit == other->unit;
    return own->path == PATH_ENTRY && x && y && x->profile && x->profile == y->profile;
}

static void check_bus_sharing(Checker *checker, const LogicalTable *a, const LogicalTable *b) {
    FOR_EACH (const BusRoute *, own, a->actions->routes)
        FOR_EACH (const BusRoute *, other, b->actions->routes)
            if (own != other && routes_overlap(own, other) && !have_one_source(a, own, b, other))
                breach(checker, logical_pos(b), "bus-byte",
                       "%s and %s both drive byte %u of the action bus in stage %u", a->name, b->name,
                       MAX(own->bus_byte, other->bus_byte), a->stage);
}

static void check_hash_unit_groups(Checker *checker, const LogicalTable *a, const LogicalTable *b) {
    FOR_EACH (const HashUnit *, own, a->actions->hash_units)
        FOR_EACH (const HashUnit *, other, b->actions->hash_units)
            if (own->number / HASH_UNITS_PER_GROUP == other->number / HASH_UNITS_PER_GROUP &&
                own->crossbar->hash_group != other->crossbar->hash_group)
                breach(checker, logical_pos(b), "hash-trio",
                       "hash distribution units %u and %u of stage %u must read one hash group",
                       MIN(own->number, other->number), MAX(own->number, other->number), a->stage);
}

static bool can_run(const ActionCode *code) {
    return code->runs_on_hit || code->runs_on_miss;
}

static const Operation *operation_on(const ActionCode *code, Container container) {
    FOR_EACH (const Operation *, operation, code->operations)
        if (operation->instruction->target == container)
            return operation;
    return NULL;
}

static bool same_source(const Source *a, const Source *b) {
    if (!a || !b)
        return a == b;
    return a->kind == b->kind && a->container == b->container && a->constant == b->constant &&
           (a->kind == SOURCE_DATA || a->rotation == b->rotation);
}

static bool same_operation(const Operation *a, const Operation *b) {
    const Instruction *x = a->instruction, *y = b->instruction;
    return a->bus_byte == b->bus_byte && a->rotation == b->rotation && x->opcode == y->opcode &&
           x->mask == y->mask && x->truth == y->truth && x->count == y->count &&
           same_source(x->first, y->first) && same_source(x->second, y->second);
}

// Two actions at one address must be alike. The two colours of a row must write different containers.
static bool can_share_row(const ActionCode *a, const ActionCode *b) {
    const bool is_same_address = a->address == b->address;
    FOR_EACH (const Operation *, own, a->operations) {
        const Operation *other = operation_on(b, own->instruction->target);
        if (!is_same_address && other)
            return false;
        if (is_same_address && !(other && same_operation(own, other)))
            return false;
    }
    return !is_same_address || a->operations.len == b->operations.len;
}

static void check_instruction_rows(Checker *checker, const LogicalTable *a, const LogicalTable *b) {
    FOR_EACH (const ActionCode *, own, a->actions->codes)
        FOR_EACH (const ActionCode *, other, b->actions->codes)
            if (own->address / 2 == other->address / 2 && can_run(own) && can_run(other) &&
                !(a->is_bare && b->is_bare) && !can_share_row(own, other))
                breach(checker, logical_pos(b), "instruction-slot",
                       "actions of %s and %s clash in row %u of the instruction memory of stage %u", a->name,
                       b->name, own->address / 2, a->stage);
}

// ALUs of this many bytes read the action bus below this byte.
static uint32_t slots_end(uint32_t bytes) {
    switch (bytes) {
    case 1: return FIRST_HALF_SLOT_BYTE;
    case 2: return HALF_SLOTS_END;
    default: return MAX_ACTION_BUS_BYTES;
    }
}

static void check_slot(Checker *checker, const LogicalTable *logical, const Operation *operation) {
    const Instruction *instruction = operation->instruction;
    if (!instruction->first || instruction->first->kind != SOURCE_DATA)
        return;
    const uint32_t bytes = container_width(instruction->target) / 8, first = operation->bus_byte;
    const uint32_t taken = instruction->opcode == OPCODE_BITMASKED_SET ? 2 * bytes : bytes;
    const uint32_t end = MIN(slots_end(bytes), checker->chip->stage->action_bus_bytes);
    if (first % taken || (uint64_t)first + taken > end || (bytes == 2 && first < FIRST_HALF_SLOT_BYTE))
        breach(checker, instruction->pos, "bus-slot",
               "in %s, the ALU of %s has no slot at byte %u of the action bus", logical->name,
               container_name(instruction->target), first);
}

static bool needs_hit_path(const Action *action) {
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->method == METHOD_DRAW || (stmt->value && expr_contains_op(stmt->value, OP_HASH)) ||
            (stmt->index && stmt->index->op == OP_HASH))
            return true;
    return false;
}

// The size of the slots in which this byte of the bus is driven.
static uint32_t driven_slot_bytes(uint32_t bus_byte) {
    if (bus_byte < BYTE_DRIVEN_END)
        return 1;
    return bus_byte < HALF_DRIVEN_END ? 2 : 4;
}

// Blocks grow with the slots that they drive and, in a word of 16 bytes, with their place in it.
static uint32_t block_bytes(const BusRoute *route) {
    const uint32_t slot = driven_slot_bytes(route->bus_byte), place = route->source_byte % SRAM_WORD_BYTES;
    if (route->path == PATH_IMMEDIATE)
        return slot;
    if (place >= 8)
        return 8;
    return MAX(2 * slot, place >= 4 ? 4U : 2U);
}

// The bytes of the route's block that its path sends anywhere, or just those that go along with it.
static uint32_t block_companions(BusRouteList routes, const BusRoute *route, bool go_along) {
    const uint32_t size = block_bytes(route), start = route->source_byte / size * size;
    uint32_t companions = 0;
    FOR_EACH (const BusRoute *, other, routes)
        for (uint32_t i = 0; other->path == route->path && other->unit == route->unit &&
                             i < MIN(other->bytes, SRAM_WORD_BYTES);
             i++)
            if (other->source_byte + i - start < size &&
                (!go_along || other->bus_byte - other->source_byte == route->bus_byte - route->source_byte))
                companions |= 1U << (other->source_byte + i - start);
    return companions;
}

static void check_blocks(Checker *checker, const LogicalTable *logical) {
    const BusRouteList routes = logical->actions->routes;
    FOR_EACH (const BusRoute *, route, routes) {
        const uint32_t alignment = route->path == PATH_IMMEDIATE ? 4 : block_bytes(route);
        if ((route->bus_byte - route->source_byte) % alignment ||
            block_companions(routes, route, false) != block_companions(routes, route, true))
            breach(
                checker, logical_pos(logical), "bus-block",
                "%s sends byte %u of its %s to byte %u of the action bus, but not in a whole, aligned block",
                logical->name, route->source_byte, DataPath_name(route->path), route->bus_byte);
    }
}

static void check_codes(Checker *checker, const LogicalTable *logical) {
    const bool can_be_stopped =
        logical->gateway && logical->match && logical->match->kind != LOOKUP_HASH_ACTION;
    FOR_EACH (const ActionCode *, code, logical->actions->codes) {
        if (can_be_stopped && code->runs_on_hit && !code->code && code->operations.len)
            breach(checker, logical_pos(logical), "gateway-code",
                   "code 0 of %s has instructions, which would run when its gateway stops it", logical->name);
        if (code_index == logical->table->default_action && !code->handle && !logical->is_bare)
            breach(checker, logical_pos(logical), "action-handle", "the default action of %s has no handle",
                   logical->name);
    }
}

// The always-run action has the last address, runs for every packet, and takes nothing from the bus.
static void check_always_run(Checker *checker, const LogicalTable *logical, const ActionCode *code) {
    const ChipStage *stage = checker->chip->stage;
    bool is_legal = logical->is_bare == (stage->has_always_run_action && can_run(code) &&
                                         code->address == 2 * stage->instruction_rows - 1);
    FOR_EACH (const Operation *, operation, code->operations)
        is_legal &= !logical->is_bare ||
                    (logical->always_runs &&
                     (!operation->instruction->first || operation->instruction->first->kind != SOURCE_DATA));
    if (!is_legal)
        breach(checker, logical_pos(logical), "always-run", "%s %s the always-run action of stage %u",
               logical->name, logical->is_bare ? "cannot be a part of" : "has the address of",
               logical->stage);
}

static void check_own_actions(Checker *checker, const LogicalTable *logical) {
    check_blocks(checker, logical);
    check_codes(checker, logical);
    FOR_EACH (const ActionCode *, code, logical->actions->codes)
        FOR_EACH (const Operation *, operation, code->operations)
            check_slot(checker, logical, operation);
    FOR_EACH (const ActionCode *, code, logical->actions->codes)
        check_always_run(checker, logical, code);
    const Action *default_action = logical->table->actions.at[logical->table->default_action];
    if (logical->match && logical->match->kind != LOOKUP_HASH_ACTION && needs_hit_path(default_action))
        breach(checker, default_action->pos, "miss-path",
               "%s is the default action of %s, but no hash or random number arrives on a miss",
               default_action->name, logical->name);
}

static bool is_in_upper_half(uint32_t logical_row) {
    return logical_row >= MAX_LOGICAL_ROWS / 2;
}

// A selector's address flows down its rows, and on some chips not from the upper half to the lower.
static void check_selector_rows(Checker *checker, const LogicalTable *a, const LogicalTable *b) {
    const ChipStage *chip = checker->chip->stage;
    const ActionTable *table = b->actions->table;
    for (uint32_t i = 0; table && table->profile && a->attached && i < a->attached->memories.len; i++) {
        const AttachedMemory *selector = a->attached->memories.at[i];
        if (selector->unit->spec->kind != EXTERN_ACTION_SELECTOR || !selector->memory ||
            !selector->memory->rows.len || !CONTAINS(b->table->externs, selector->unit))
            continue;
        const uint32_t home = selector->memory->rows.at[0]->row;
        FOR_EACH (const MemoryRow *, row, table->memory->rows)
            if (row->row > home ||
                (chip->has_split_overflow && is_in_upper_half(row->row) != is_in_upper_half(home)))
                breach(checker, logical_pos(b), "selector-rows",
                       "selector %s in row %u cannot address row %u of %s", selector->unit->name, home,
                       row->row, table->profile->name);
    }
}

static bool has_actions(const LogicalTable *logical) {
    return logical->table && logical->actions;
}

void check_action_paths(Checker *checker) {
    const Precedence precedence = precedence_of(checker->pipe);
    const LogicalTableList tables = checker->pipe->placement->tables;
    FOR_EACH (const LogicalTable *, a, tables) {
        if (!has_actions(a))
            continue;
        check_own_actions(checker, a);
        for (uint32_t i = a_index; i < tables.len && tables.at[i]->stage == a->stage; i++) {
            const LogicalTable *b = tables.at[i];
            if (!has_actions(b))
                continue;
            check_hash_unit_groups(checker, a, b);
            check_selector_rows(checker, a, b);
            check_selector_rows(checker, b, a);
            if (a == b || tables_can_meet(&precedence, a->table, b->table))
                check_bus_sharing(checker, a, b);
            if ((a->gress == GRESS_EGRESS) == (b->gress == GRESS_EGRESS))
                check_instruction_rows(checker, a, b);
        }
    }
}
