// The invariants of logical tables: each has the parts of its kind, and those agree in their numbers.
#include "pipefit/number.h"
#include "pipefit/partitions.h"
#include "pipefit/stateful.h"
#include "verify.h"

static bool has_rows(const MemoryUse *use) {
    return use && use->rows.len;
}

static void verify_crossbar(Verifier *verifier, const CrossbarUse *use) {
    if (!use)
        return;
    FOR_EACH (const CrossbarByte *, byte, use->bytes)
        verify_container(verifier, byte->container);
    FOR_EACH (const HashRun *, run, use->runs)
        verify_expr_of(verifier, run->value, OP(HASH), "a run of hash columns");
}

static void verify_gateway(Verifier *verifier, const Gateway *gateway) {
    FOR_EACH (const Table *, table, gateway->conditions)
        require(verifier, table->condition, "the gateway decides what is no condition");
    FOR_EACH (const GatewayInput *, input, gateway->inputs) {
        verify_expr_of(verifier, input->value, OP(FIELD), "a gateway's input");
        verify_expr_of(verifier, input->other, OP(FIELD), "a gateway's input");
    }
}

static void verify_pieces(Verifier *verifier, const Table *table, KeyPieceList pieces, bool are_hashed) {
    FOR_EACH (const KeyPiece *, piece, pieces) {
        verify_expr_of(verifier, piece->bits, are_hashed ? OP(HASH) : OP(FIELD), "a piece of the key");
        require(verifier, table && piece->key < table->keys.len && piece->bits->width <= 8,
                "a piece is of no key, or wider than a byte");
    }
}

static void verify_hashed(Verifier *verifier, const Table *table, const MatchLayout *match) {
    const HashedLookup *lookup = match->hashed;
    verify_pieces(verifier, table, lookup->stored, match->proxy);
    bool is_well_formed = table && match->crossbar && has_rows(match->memory) && lookup->words.len &&
                          lookup->entries.len && lookup->ways.len &&
                          lookup->words.len <= match->memory->rows.len;
    for (uint32_t i = 0; is_well_formed && i < match->memory->rows.len; i++)
        is_well_formed = match->memory->rows.at[i]->columns.len;
    FOR_EACH (const EntryFormat *, entry, lookup->entries)
        is_well_formed &=
            entry->overhead.len == match->overhead.len && entry->stored.len == lookup->stored.len;
    FOR_EACH (const HashWay *, way, lookup->ways)
        is_well_formed &= way->select_column >= FIRST_SELECT_COLUMN;
    require(verifier, is_well_formed, "the parts of the lookup do not agree");
}

static bool has_parts_of_kind(const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    const bool is_hashed =
        match->kind == LOOKUP_EXACT || match->kind == LOOKUP_PROXY_HASH || match->kind == LOOKUP_ATCAM;
    const bool needs_gateway = logical->gateway || match->kind == LOOKUP_HASH_ACTION;
    if ((match->kind == LOOKUP_NONE) != !logical->table || (is_hashed && !match->hashed) ||
        (match->kind == LOOKUP_PROXY_HASH) != (match->proxy != NULL) || (needs_gateway && !match->gateway) ||
        (match->indirection && !has_rows(match->indirection)))
        return false;
    switch (match->kind) {
    case LOOKUP_HASH_ACTION: return has_rows(match->memory);
    case LOOKUP_PROXY_HASH: return match->proxy->runs.len && logical->table->proxy_hash;
    case LOOKUP_ATCAM: return table_key_of_kind(logical->table, MATCH_PARTITION);
    default: return true;
    }
}

static void verify_match(Verifier *verifier, const LogicalTable *logical) {
    const MatchLayout *match = logical->match;
    if (!require(verifier, has_parts_of_kind(logical), "the lookup does not have the parts of its kind"))
        return;
    verify_pieces(verifier, logical->table, match->key, false);
    verify_crossbar(verifier, match->crossbar);
    verify_crossbar(verifier, match->proxy);
    if (match->hashed)
        verify_hashed(verifier, logical->table, match);
    if (!match->gateway)
        return;
    verify_crossbar(verifier, match->gateway->crossbar);
    require(verifier, !logical->table || match->indirection || has_rows(match->memory),
            "the gateway's table has no bus");
    require(verifier,
            has_rows(match->gateway->unit) &&
                (match->gateway->crossbar || !logical->gateway || !logical->gateway->inputs.len),
            "the gateway lacks its unit or its crossbar");
}

static void verify_data(Verifier *verifier, DataFieldList fields, uint64_t operators) {
    FOR_EACH (const DataField *, field, fields) {
        verify_expr_of(verifier, field->value, operators, "this data");
        verify_expr_of(verifier, field->condition, OP(PARAM), "a condition on data");
    }
}

static void verify_parts(Verifier *verifier, DataPartList parts) {
    FOR_EACH (const DataPart *, part, parts) {
        verify_expr_of(verifier, part->value, OP(CONST) | OP(PARAM) | OP(HASH) | OP(RESULT),
                       "a source's data");
        verify_expr_of(verifier, part->condition, OP(PARAM), "a condition on data");
        require(verifier, part->offset + (uint64_t)part->value->width <= 32,
                "a source's data overruns its slot");
    }
}

static void verify_source(Verifier *verifier, const Source *source) {
    if (!source)
        return;
    if (source->kind == SOURCE_CONTAINER)
        verify_container(verifier, source->container);
    verify_parts(verifier, source->parts);
}

static void verify_instruction(Verifier *verifier, const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    verify_container(verifier, instruction->target);
    verify_source(verifier, instruction->first);
    verify_source(verifier, instruction->second);
    verify_parts(verifier, instruction->data_mask);
    require(verifier,
            (opcode != OPCODE_DEPOSIT && opcode != OPCODE_BYTE_MERGE) ||
                (instruction->first && instruction->second && instruction->mask),
            "an instruction lacks a source or its mask");
}

static void verify_actions(Verifier *verifier, const Table *table, const ActionLayout *layout) {
    if (!require(verifier, table && layout->codes.len == table->actions.len,
                 "the codes are not one for each action"))
        return;
    FOR_EACH (const HashUnit *, unit, layout->hash_units) {
        verify_data(verifier, unit->parts, OP(HASH));
        verify_crossbar(verifier, unit->crossbar);
    }
    verify_data(verifier, layout->results, OP(RESULT));
    FOR_EACH (const BusRoute *, route, layout->routes)
        require(verifier, route->bytes && (route->path == PATH_RESULT) == (route->unit != NULL),
                "a route is malformed");
    FOR_EACH (const ActionCode *, code, layout->codes) {
        verifier->action = table->actions.at[code_index];
        verify_data(verifier, code->immediates, OP(CONST) | OP(PARAM));
        verify_data(verifier, code->entry, OP(CONST) | OP(PARAM));
        FOR_EACH (const Operation *, operation, code->operations)
            verify_instruction(verifier, operation->instruction);
    }
    verifier->action = NULL;
}

static void verify_attached(Verifier *verifier, const AttachedLayout *layout) {
    verifier->place = IN_REGISTER_ACTION;
    FOR_EACH (const AttachedMemory *, memory, layout->memories) {
        const bool is_counter = memory->unit->spec->kind == EXTERN_COUNTER;
        require(verifier,
                stateful_memory(memory->unit) == memory->unit && (!is_counter || memory->per_word) &&
                    (is_counter ? layout->counter_address : layout->meter_address),
                "an attached memory is malformed, or has no address");
        verifier->gress = memory->unit->gress;
        verify_crossbar(verifier, memory->crossbar);
    }
}

static void verify_logical(Verifier *verifier, const LogicalTable *logical, uint32_t stage_count) {
    const Table *table = logical->table;
    const bool is_partial = module_has_feature(verifier->module, FEATURE_PARTIAL);
    verifier_enter(verifier, logical->name, logical->gress, IN_ACTION);
    require(verifier,
            logical->stage < stage_count &&
                (logical->number >= verifier->chip->stage->logical_tables) == logical->is_bare,
            "the stage or the number is out of range");
    require(verifier, !logical->is_bare || (table && table->actions.len == 1 && !logical->gateway),
            "a part of an always-run action has one action, and no gateway");
    if (!require(verifier,
                 table ? !table->condition && table->gress == logical->gress : logical->gateway != NULL,
                 "there is neither a table of its thread nor a gateway"))
        return;
    require(verifier, is_partial || logical->successors.len == (table ? table->actions.len : 0),
            "the successors are not one for each action");
    // An earlier placement that phv-alloc has seen keeps only its stages.
    require(verifier,
            is_partial || !from_level(verifier, LEVEL_PLACED) ||
                (logical->match && (!table || logical->actions)),
            "the layout is absent");
    if (logical->gateway)
        verify_gateway(verifier, logical->gateway);
    if (logical->match)
        verify_match(verifier, logical);
    if (logical->actions)
        verify_actions(verifier, table, logical->actions);
    if (logical->attached)
        verify_attached(verifier, logical->attached);
}

void verify_placement(Verifier *verifier, const Placement *placement) {
    verifier_enter(verifier, "the placement", GRESS_INGRESS, 0);
    const uint32_t stages = verifier->chip->stages;
    const bool is_partial = module_has_feature(verifier->module, FEATURE_PARTIAL);
    require(verifier, is_partial || (placement->stage_count <= stages && !placement->unplaced.len),
            "the stage or the number is out of range");
    FOR_EACH (const StageTiming *, timing, placement->timings)
        require(verifier, timing->stage < MAX(stages, placement->stage_count) && timing->gress != GRESS_GHOST,
                "a timing is of no stage");
    FOR_EACH (const LogicalTable *, logical, placement->tables)
        verify_logical(verifier, logical, placement->stage_count);
}
