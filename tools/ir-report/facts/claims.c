// Reads each logical table's layouts as claims to numbered units.
#include "study.h"

typedef struct {
    const Study *study;
    ClaimList *claims; // of the stage, by resource
    Claim claim;       // all but the number of the next
} Claimant;

static Claimant acting_for(Claimant claimant, const char *purpose) {
    claimant.claim.purpose = purpose;
    return claimant;
}

static void claim(Claimant claimant, Resource resource, uint32_t number) {
    claimant.claim.number = number;
    claimant.claim.order = claimant.claims[resource].len;
    PUSH(claimant.claims[resource], claimant.claim);
}

static bool has_piece(PieceList pieces, Piece piece) {
    FOR_EACH (Piece, known, pieces)
        if (known.field == piece.field && known.lo == piece.lo && known.width == piece.width)
            return true;
    return false;
}

static void add_matched_pieces(const Study *study, const Table *table, PieceList *all) {
    FOR_EACH (Access, access, study->graph->links[table->id].accesses) {
        const PieceList pieces =
            access.kind == ACCESS_MATCH ? layout_byte_pieces(study->layout, access.bits) : (PieceList){0};
        FOR_EACH (Piece, piece, pieces)
            if (!has_piece(*all, piece))
                PUSH(*all, piece);
    }
}

// A container's byte may hold overlaid fields, so only the table's own reads tell which of them it carries.
static PieceList matched_pieces(Claimant claimant) {
    const LogicalTable *logical = claimant.claim.logical;
    PieceList all = {0};
    if (logical->table)
        add_matched_pieces(claimant.study, logical->table, &all);
    for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
        add_matched_pieces(claimant.study, logical->gateway->conditions.at[i], &all);
    return all;
}

static void claim_crossbar(Claimant claimant, const CrossbarUse *use) {
    if (!use)
        return;
    FOR_EACH (const HashColumn *, column, use->columns)
        claim(claimant, HASH_BIT, use->hash_group * HASH_COLUMNS + column->column);
    const PieceList pieces = matched_pieces(claimant);
    FOR_EACH (const CrossbarByte *, byte, use->bytes) {
        claimant.claim.pieces = (PieceList){0};
        FOR_EACH (Piece, piece, pieces)
            if (piece.container == byte->container && piece.offset / 8 == byte->byte &&
                bit_run(piece.offset % 8, piece.width) & byte->mask)
                PUSH(claimant.claim.pieces, piece);
        claim(claimant, EXACT_BYTE, byte->position);
    }
}

static MemoryRowList rows_of(const MemoryUse *use) {
    return use ? use->rows : (MemoryRowList){0};
}

static void claim_buses(Claimant claimant, Resource resource, MemoryRowList rows) {
    FOR_EACH (const MemoryRow *, row, rows)
        claim(claimant, resource, ROW_BUSES * row->row + row->bus);
}

static void claim_cells(Claimant claimant, Resource resource, MemoryRowList rows) {
    FOR_EACH (const MemoryRow *, row, rows)
        FOR_EACH (uint32_t, column, row->columns)
            claim(claimant, resource,
                  resource == SRAM   ? row->row * MAX_SRAM_COLUMNS + column - FIRST_SRAM_COLUMN
                  : resource == TCAM ? row->row * MAX_TCAM_COLUMNS + column
                                     : row->row * MAX_MAP_RAM_COLUMNS + column);
}

static void claim_logical_rows(Claimant claimant, MemoryRowList rows, bool has_map_rams) {
    FOR_EACH (const MemoryRow *, row, rows) {
        FOR_EACH (uint32_t, column, row->columns) {
            claim(claimant, SRAM,
                  row->row / 2 * MAX_SRAM_COLUMNS + row->row % 2 * RIGHT_SIDE_COLUMN + column -
                      FIRST_SRAM_COLUMN);
            if (has_map_rams)
                claim(claimant, MAP_RAM, row->row / 2 * MAX_MAP_RAM_COLUMNS + column);
        }
    }
}

static void claim_gateway(Claimant claimant, const GatewayLayout *layout) {
    const Gateway *gateway = claimant.claim.logical->gateway;
    if (gateway && gateway->conditions.len) {
        claimant.claim.table = gateway->conditions.at[0];
        claimant.claim.user = claimant.claim.table->name;
    }
    claimant = acting_for(claimant, "gateway");
    claim_crossbar(claimant, layout->crossbar);
    claim_buses(claimant, GATEWAY, layout->unit->rows);
    if (layout->crossbar)
        claim_buses(claimant, SEARCH_BUS, layout->unit->rows);
}

static void claim_ternary(Claimant claimant, const MatchLayout *match) {
    claimant = acting_for(claimant, "ternary_match");
    claim_cells(claimant, TCAM, rows_of(match->memory));
    FOR_EACH (const KeyPiece *, piece, match->key) {
        if (piece->bits->op == OP_FIELD)
            claimant.claim.pieces = layout_byte_pieces(claimant.study->layout, piece->bits);
        claim(claimant, TERNARY_BYTE, piece->position);
    }
}

static void claim_hashed(Claimant claimant, const MatchLayout *match) {
    const bool is_partitioned = match->kind == LOOKUP_ATCAM;
    const MemoryRowList rows = rows_of(match->memory);
    claimant = acting_for(claimant, is_partitioned ? "atcam_match" : "exact_match");
    claim_crossbar(claimant, match->crossbar);
    claim_crossbar(claimant, match->proxy);
    claimant = acting_for(claimant, is_partitioned ? "algorithmic_tcam" : "match_entry_ram");
    claim_cells(claimant, SRAM, rows);
    claim_buses(claimant, RESULT_BUS, rows);
    if (!match->hashed)
        return;
    claim_buses(claimant, SEARCH_BUS, rows);
    if (claimant.study->chip->stage->needs_stash && match->kind == LOOKUP_EXACT)
        claim_buses(claimant, STASH, (MemoryRowList){rows.at, MIN(rows.len, match->hashed->words.len), 0});
}

static void claim_match(Claimant claimant, const MatchLayout *match) {
    if (match->gateway)
        claim_gateway(claimant, match->gateway);
    (match->kind == LOOKUP_TERNARY ? claim_ternary : claim_hashed)(claimant, match);
    claim_cells(acting_for(claimant, "idletime"), MAP_RAM, rows_of(match->idle));
    claimant = acting_for(claimant, "ternary_indirection_ram");
    claim_cells(claimant, SRAM, rows_of(match->indirection));
    claim_buses(claimant, INDIRECTION_BUS, rows_of(match->indirection));
}

static void claim_code(Claimant claimant, const ActionCode *code) {
    if (code->operations.len)
        claim(claimant, INSTRUCTION_ROW, code->address / 2);
    FOR_EACH (const Operation *, operation, code->operations) {
        const Instruction *instruction = operation->instruction;
        const uint32_t bytes = container_width(instruction->target) / 8;
        if (instruction->first && instruction->first->kind == SOURCE_DATA)
            claim(claimant, bytes == 1 ? SLOT_8 : bytes == 2 ? SLOT_16 : SLOT_32, operation->bus_byte);
    }
}

static void claim_actions(Claimant claimant, const ActionLayout *actions) {
    static const char *const OUTPUTS[HashOutput_count] = {
        [HASH_TO_IMMEDIATE_LOW] = "immediate lo",         [HASH_TO_IMMEDIATE_HIGH] = "immediate hi",
        [HASH_TO_METER_ADDRESS] = "meter address",        [HASH_TO_STATS_ADDRESS] = "stats address",
        [HASH_TO_ACTION_ADDRESS] = "action data address", [HASH_TO_SELECTOR_MODULUS] = "selector mod",
        [HASH_TO_METER_COLOR] = "meter precolor"};
    FOR_EACH (const HashUnit *, unit, actions->hash_units) {
        claim(acting_for(claimant, OUTPUTS[unit->output]), HASH_UNIT, unit->number);
        claim_crossbar(acting_for(claimant, OUTPUTS[unit->output]), unit->crossbar);
    }
    claimant = acting_for(claimant, "action_ram");
    FOR_EACH (const BusRoute *, route, actions->routes)
        for (uint32_t i = 0; i < MIN(route->bytes, claimant.study->chip->stage->action_bus_bytes); i++)
            claim(claimant, ACTION_BYTE, route->bus_byte + i);
    for (uint32_t i = 0; i < MIN(actions->codes.len, claimant.claim.table->actions.len); i++) {
        claimant.claim.action = i;
        claim_code(claimant, actions->codes.at[i]);
    }
    if (actions->table && actions->table->profile)
        claimant.claim.user = actions->table->profile->name;
    if (actions->table && !actions->table->is_borrowed)
        claim_logical_rows(claimant, actions->table->memory->rows, false);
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

static void claim_extern(Claimant claimant, const AttachedMemory *memory) {
    const ExternKind kind = memory->unit->spec->kind;
    claimant.claim.user = memory->unit->name;
    claim_crossbar(acting_for(claimant, kind == EXTERN_ACTION_SELECTOR ? "selection"
                                        : kind == EXTERN_REGISTER      ? "stateful_alu"
                                                                       : "meter"),
                   memory->crossbar);
    if (!rows_of(memory->memory).len)
        return;
    claimant = acting_for(claimant, memory_purpose(kind));
    FOR_EACH (const MemoryRow *, row, memory->memory->rows)
        if (row->is_home)
            claim(claimant, kind == EXTERN_COUNTER ? COUNTER_ALU : METER_ALU, row->row / 2);
    claim_logical_rows(claimant, memory->memory->rows, true);
    claim_cells(claimant, MAP_RAM, memory->memory->color_rows);
}

// A gateway that only starts its thread is charged to what it leads to.
static const Table *charged_table(const LogicalTable *logical) {
    if (logical->table || logical->gateway->conditions.len)
        return logical->table ? logical->table : logical->gateway->conditions.at[0];
    const LogicalTable *next = logical->gateway->miss->next;
    if (!next || next->id <= logical->id)
        diag_usage("the IR is not valid: gateway %s decides no condition", logical->name);
    return charged_table(next);
}

static void claim_logical(const Study *study, const LogicalTable *logical, ClaimList *claims) {
    const Table *table = charged_table(logical);
    const Claimant claimant = {study, claims, {.logical = logical, .table = table, .user = table->name}};
    if (!logical->is_bare)
        claim(claimant, LOGICAL_ID, logical->number);
    if (logical->match)
        claim_match(claimant, logical->match);
    if (logical->actions)
        claim_actions(claimant, logical->actions);
    for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++)
        claim_extern(claimant, logical->attached->memories.at[i]);
}

static int compare_claims(const void *left, const void *right) {
    const Claim *a = left, *b = right;
    return a->number != b->number ? COMPARE(a->number, b->number) : COMPARE(a->order, b->order);
}

static void count_unit(Usage *usage, Resource resource, ClaimList unit) {
    usage->total.of[resource]++;
    usage->by_stage[unit.at[0].logical->stage].of[resource]++;
    for (uint32_t i = 0; i < unit.len; i++) {
        usage->by_logical[unit.at[i].logical->id].of[resource] +=
            !i || unit.at[i].logical != unit.at[i - 1].logical;
        usage->by_table[unit.at[i].table->id].of[resource] += !i || unit.at[i].table != unit.at[i - 1].table;
    }
}

Usage usage_of(const Study *study) {
    const LogicalTableList tables = study->placement ? study->placement->tables : (LogicalTableList){0};
    Usage usage = {arena_alloc(study->stage_count * sizeof *usage.claims),
                   NEW_ARRAY(Tally, study->stage_count), NEW_ARRAY(Tally, tables.len),
                   .by_table = NEW_ARRAY(Tally, study->pipe->tables.len)};
    FOR_EACH (const LogicalTable *, logical, tables)
        claim_logical(study, logical, usage.claims[logical->stage]);
    for (uint32_t stage = 0; stage < study->stage_count; stage++) {
        for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
            SORT(usage.claims[stage][resource], compare_claims);
            FOR_EACH_UNIT (unit, usage.claims[stage][resource])
                count_unit(&usage, resource, unit);
        }
    }
    return usage;
}
