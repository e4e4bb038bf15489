// Builds the reservation table. It walks each logical table's layouts, and records every numbered unit that
// they use: crossbar bytes, hash bits, memories, buses, ALUs and instruction rows. Sorting by unit then shows
// which are shared, so that each counts once for its stage.
#include "pipe.h"

// Records reservations for one logical table. It is passed by value, so a callee can change the template
// freely.
typedef struct {
    const PipeFacts *facts;
    ReservationList *reservations; // of the stage, by resource
    Reservation reservation;       // the template of the next: all but its number
} Recorder;

static Recorder with_purpose(Recorder recorder, const char *purpose) {
    recorder.reservation.purpose = purpose;
    return recorder;
}

static void reserve(Recorder recorder, Resource resource, uint32_t number) {
    recorder.reservation.number = number;
    recorder.reservation.order = recorder.reservations[resource].len;
    PUSH(recorder.reservations[resource], recorder.reservation);
}

static bool has_piece(PieceList pieces, Piece piece) {
    FOR_EACH (Piece, known, pieces)
        if (known.field == piece.field && known.lo == piece.lo && known.width == piece.width)
            return true;
    return false;
}

static void add_matched_pieces(const PipeFacts *facts, const Table *table, PieceList *all) {
    FOR_EACH (Access, access, facts->graph->links[table->id].accesses) {
        if (access.kind != ACCESS_MATCH)
            continue;
        const PieceList pieces = layout_byte_pieces(facts->layout, access.bits);
        FOR_EACH (Piece, piece, pieces)
            if (!has_piece(*all, piece))
                PUSH(*all, piece);
    }
}

// A container's byte may hold overlaid fields, so only the table's own reads tell which of them it carries.
static PieceList matched_pieces(Recorder recorder) {
    const LogicalTable *logical = recorder.reservation.logical;
    PieceList all = {0};
    if (logical->table)
        add_matched_pieces(recorder.facts, logical->table, &all);
    for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
        add_matched_pieces(recorder.facts, logical->gateway->conditions.at[i], &all);
    return all;
}

static void reserve_crossbar(Recorder recorder, const CrossbarUse *use) {
    if (!use)
        return;
    FOR_EACH (const HashColumn *, column, use->columns)
        reserve(recorder, HASH_BIT, use->hash_group * HASH_COLUMNS + column->column);
    const PieceList pieces = matched_pieces(recorder);
    FOR_EACH (const CrossbarByte *, byte, use->bytes) {
        recorder.reservation.pieces = (PieceList){0};
        FOR_EACH (Piece, piece, pieces)
            if (piece.container == byte->container && piece.offset / 8 == byte->byte &&
                bit_run(piece.offset % 8, piece.width) & byte->mask)
                PUSH(recorder.reservation.pieces, piece);
        reserve(recorder, EXACT_BYTE, byte->position);
    }
}

static MemoryRowList rows_of(const MemoryUse *use) {
    return use ? use->rows : (MemoryRowList){0};
}

static void reserve_buses(Recorder recorder, Resource resource, MemoryRowList rows) {
    FOR_EACH (const MemoryRow *, row, rows)
        reserve(recorder, resource, ROW_BUSES * row->row + row->bus);
}

// The number of an SRAM, a TCAM or a map RAM in its grid.
static uint32_t memory_number(Resource resource, uint32_t row, uint32_t column) {
    switch (resource) {
    case SRAM: return row * MAX_SRAM_COLUMNS + column - FIRST_SRAM_COLUMN;
    case TCAM: return row * MAX_TCAM_COLUMNS + column;
    default: return row * MAX_MAP_RAM_COLUMNS + column;
    }
}

static void reserve_memories(Recorder recorder, Resource resource, MemoryRowList rows) {
    FOR_EACH (const MemoryRow *, row, rows)
        FOR_EACH (uint32_t, column, row->columns)
            reserve(recorder, resource, memory_number(resource, row->row, column));
}

static void reserve_logical_rows(Recorder recorder, MemoryRowList rows, bool has_map_rams) {
    FOR_EACH (const MemoryRow *, row, rows) {
        FOR_EACH (uint32_t, column, row->columns) {
            reserve(recorder, SRAM,
                    row->row / 2 * MAX_SRAM_COLUMNS + row->row % 2 * RIGHT_SIDE_COLUMN + column -
                        FIRST_SRAM_COLUMN);
            if (has_map_rams)
                reserve(recorder, MAP_RAM, row->row / 2 * MAX_MAP_RAM_COLUMNS + column);
        }
    }
}

static void reserve_gateway(Recorder recorder, const GatewayLayout *layout) {
    const Gateway *gateway = recorder.reservation.logical->gateway;
    if (gateway && gateway->conditions.len) {
        recorder.reservation.table = gateway->conditions.at[0];
        recorder.reservation.user = recorder.reservation.table->name;
    }
    recorder = with_purpose(recorder, "gateway");
    reserve_crossbar(recorder, layout->crossbar);
    reserve_buses(recorder, GATEWAY, layout->unit->rows);
    if (layout->crossbar)
        reserve_buses(recorder, SEARCH_BUS, layout->unit->rows);
}

static void reserve_ternary(Recorder recorder, const MatchLayout *match) {
    recorder = with_purpose(recorder, "ternary_match");
    reserve_memories(recorder, TCAM, rows_of(match->memory));
    FOR_EACH (const KeyPiece *, piece, match->key) {
        if (piece->bits->op == OP_FIELD)
            recorder.reservation.pieces = layout_byte_pieces(recorder.facts->layout, piece->bits);
        reserve(recorder, TERNARY_BYTE, piece->position);
    }
}

static void reserve_hashed(Recorder recorder, const MatchLayout *match) {
    const bool is_partitioned = match->kind == LOOKUP_ATCAM;
    const MemoryRowList rows = rows_of(match->memory);
    recorder = with_purpose(recorder, is_partitioned ? "atcam_match" : "exact_match");
    reserve_crossbar(recorder, match->crossbar);
    reserve_crossbar(recorder, match->proxy);
    recorder = with_purpose(recorder, is_partitioned ? "algorithmic_tcam" : "match_entry_ram");
    reserve_memories(recorder, SRAM, rows);
    reserve_buses(recorder, RESULT_BUS, rows);
    if (!match->hashed)
        return;
    reserve_buses(recorder, SEARCH_BUS, rows);
    if (recorder.facts->chip->stage->needs_stash && match->kind == LOOKUP_EXACT)
        reserve_buses(recorder, STASH, (MemoryRowList){rows.at, MIN(rows.len, match->hashed->words.len), 0});
}

static void reserve_match(Recorder recorder, const MatchLayout *match) {
    if (match->gateway)
        reserve_gateway(recorder, match->gateway);
    if (match->kind == LOOKUP_TERNARY)
        reserve_ternary(recorder, match);
    else
        reserve_hashed(recorder, match);
    reserve_memories(with_purpose(recorder, "idletime"), MAP_RAM, rows_of(match->idle));
    recorder = with_purpose(recorder, "ternary_indirection_ram");
    reserve_memories(recorder, SRAM, rows_of(match->indirection));
    reserve_buses(recorder, INDIRECTION_BUS, rows_of(match->indirection));
}

static Resource slot_for(Container container) {
    switch (container_width(container)) {
    case 8: return SLOT_8;
    case 16: return SLOT_16;
    default: return SLOT_32;
    }
}

static void reserve_code(Recorder recorder, const ActionCode *code) {
    if (code->operations.len)
        reserve(recorder, INSTRUCTION_ROW, code->address / 2);
    FOR_EACH (const Operation *, operation, code->operations) {
        const Instruction *instruction = operation->instruction;
        if (instruction->first && instruction->first->kind == SOURCE_DATA)
            reserve(recorder, slot_for(instruction->target), operation->bus_byte);
    }
}

static void reserve_actions(Recorder recorder, const ActionLayout *actions) {
    static const char *const OUTPUTS[HashOutput_count] = {
        [HASH_TO_IMMEDIATE_LOW] = "immediate lo",         [HASH_TO_IMMEDIATE_HIGH] = "immediate hi",
        [HASH_TO_METER_ADDRESS] = "meter address",        [HASH_TO_STATS_ADDRESS] = "stats address",
        [HASH_TO_ACTION_ADDRESS] = "action data address", [HASH_TO_SELECTOR_MODULUS] = "selector mod",
        [HASH_TO_METER_COLOR] = "meter precolor"};
    FOR_EACH (const HashUnit *, unit, actions->hash_units) {
        reserve(with_purpose(recorder, OUTPUTS[unit->output]), HASH_UNIT, unit->number);
        reserve_crossbar(with_purpose(recorder, OUTPUTS[unit->output]), unit->crossbar);
    }
    recorder = with_purpose(recorder, "action_ram");
    FOR_EACH (const BusRoute *, route, actions->routes)
        for (uint32_t i = 0; i < MIN(route->bytes, recorder.facts->chip->stage->action_bus_bytes); i++)
            reserve(recorder, ACTION_BYTE, route->bus_byte + i);
    for (uint32_t i = 0; i < MIN(actions->codes.len, recorder.reservation.table->actions.len); i++) {
        recorder.reservation.action = i;
        reserve_code(recorder, actions->codes.at[i]);
    }
    if (actions->table && actions->table->profile)
        recorder.reservation.user = actions->table->profile->name;
    if (actions->table && !actions->table->is_borrowed)
        reserve_logical_rows(recorder, actions->table->memory->rows, false);
}

static const char *memory_purpose(ExternKind kind) {
    switch (kind) {
    case EXTERN_COUNTER: return "statistics_ram";
    case EXTERN_METER: return "meter_ram";
    case EXTERN_LPF: return "meter_lpf";
    case EXTERN_WRED: return "meter_wred";
    case EXTERN_ACTION_SELECTOR: return "select_ram";
    default: return "stateful_ram";
    }
}

static const char *crossbar_purpose(ExternKind kind) {
    switch (kind) {
    case EXTERN_ACTION_SELECTOR: return "selection";
    case EXTERN_REGISTER: return "stateful_alu";
    default: return "meter";
    }
}

static void reserve_extern(Recorder recorder, const AttachedMemory *memory) {
    const ExternKind kind = memory->unit->spec->kind;
    recorder.reservation.user = memory->unit->name;
    reserve_crossbar(with_purpose(recorder, crossbar_purpose(kind)), memory->crossbar);
    if (!rows_of(memory->memory).len)
        return;
    recorder = with_purpose(recorder, memory_purpose(kind));
    FOR_EACH (const MemoryRow *, row, memory->memory->rows)
        if (row->is_home)
            reserve(recorder, kind == EXTERN_COUNTER ? COUNTER_ALU : METER_ALU, row->row / 2);
    reserve_logical_rows(recorder, memory->memory->rows, true);
    reserve_memories(recorder, MAP_RAM, memory->memory->color_rows);
}

// A gateway that only starts its thread is charged to what it leads to.
static const Table *charged_table(const LogicalTable *logical) {
    if (logical->table)
        return logical->table;
    if (logical->gateway->conditions.len)
        return logical->gateway->conditions.at[0];
    const LogicalTable *next = logical->gateway->miss->next;
    if (!next || next->id <= logical->id)
        diag_usage("the IR is not valid: gateway %s decides no condition", logical->name);
    return charged_table(next);
}

static void reserve_logical(const PipeFacts *facts, const LogicalTable *logical,
                            ReservationList *reservations) {
    const Table *table = charged_table(logical);
    const Recorder recorder = {
        facts, reservations, {.logical = logical, .table = table, .user = table->name}};
    if (!logical->is_bare)
        reserve(recorder, LOGICAL_ID, logical->number);
    if (logical->match)
        reserve_match(recorder, logical->match);
    if (logical->actions)
        reserve_actions(recorder, logical->actions);
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++)
        reserve_extern(recorder, logical->attached->memories.at[i]);
}

static int compare_reservations(const void *left, const void *right) {
    const Reservation *a = left, *b = right;
    if (a->number != b->number)
        return COMPARE(a->number, b->number);
    return COMPARE(a->order, b->order);
}

static void count_unit(Usage *usage, Resource resource, ReservationList unit) {
    usage->total.of[resource]++;
    usage->by_stage[unit.at[0].logical->stage].of[resource]++;
    for (uint32_t i = 0; i < unit.len; i++) {
        usage->by_logical[unit.at[i].logical->id].of[resource] +=
            !i || unit.at[i].logical != unit.at[i - 1].logical;
        usage->by_table[unit.at[i].table->id].of[resource] += !i || unit.at[i].table != unit.at[i - 1].table;
    }
}

Usage usage_of(const PipeFacts *facts) {
    const LogicalTableList tables = facts->placement ? facts->placement->tables : (LogicalTableList){0};
    Usage usage = {arena_alloc(facts->stage_count * sizeof *usage.reservations),
                   NEW_ARRAY(ResourceCounts, facts->stage_count), NEW_ARRAY(ResourceCounts, tables.len),
                   .by_table = NEW_ARRAY(ResourceCounts, facts->pipe->tables.len)};
    FOR_EACH (const LogicalTable *, logical, tables)
        reserve_logical(facts, logical, usage.reservations[logical->stage]);
    for (uint32_t stage = 0; stage < facts->stage_count; stage++) {
        for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
            SORT(usage.reservations[stage][resource], compare_reservations);
            FOR_EACH_UNIT (unit, usage.reservations[stage][resource])
                count_unit(&usage, resource, unit);
        }
    }
    return usage;
}
