// Each number must fit the register of the chip that takes it. The assembler cuts one that does not,
// silently.
#include "check.h"
#include "pipefit/chip.h"

enum {
    SHIFT_COUNT_BITS = 5,
    PRIORITIES = 8,
};

static void at_most(const Subject *owner, const char *what, uint64_t value, uint64_t most) {
    if (value > most)
        breach(owner->checker, owner->pos, "too-wide", "%s of %s is %llu, and the chip holds %llu at most",
               what, owner->name, (unsigned long long)value, (unsigned long long)most);
}

static void in_bits(const Subject *owner, const char *what, uint64_t value, uint32_t width) {
    at_most(owner, what, value, low_mask(MIN(width, 64)));
}

static void check_instruction(const Subject *owner, const Instruction *instruction) {
    const uint32_t width = container_width(instruction->target);
    in_bits(owner, "a shift's count", instruction->count, SHIFT_COUNT_BITS);
    in_bits(owner, "an instruction's mask", instruction->mask, width);
    if (instruction->first)
        at_most(owner, "a source's rotation", instruction->first->rotation, width - 1);
}

static void check_data(const Subject *owner, const char *what, DataFieldList fields, uint32_t width) {
    FOR_EACH (const DataField *, field, fields)
        at_most(owner, what, (uint64_t)field->lo + field->value->width, width);
}

static void check_code(const Subject *owner, const ActionLayout *layout, const ActionCode *code) {
    const ChipStage *stage = owner->checker->chip->stage;
    if (!code->runs_on_hit && !code->runs_on_miss)
        return;
    at_most(owner, "an instruction address", code->address, 2 * stage->instruction_rows - 1);
    if (code->runs_on_hit && layout->code_bits)
        in_bits(owner, "an action's code", code->code, layout->code_bits);
    check_data(owner, "the end of an immediate", code->immediates, stage->immediate_bits);
    check_data(owner, "the end of some action data", code->entry,
               layout->table ? layout->table->entry_bits : 0);
    FOR_EACH (const Operation *, operation, code->operations)
        check_instruction(owner, operation->instruction);
}

static void check_crossbar(const Subject *owner, const CrossbarUse *use) {
    if (!use || !use->columns.len)
        return;

    in_bits(owner, "a hash's seed", use->seed, HASH_COLUMNS);
    FOR_EACH (const HashColumn *, column, use->columns)
        at_most(owner, "a hash column's number", column->column, HASH_COLUMNS - 1);
}

static void check_actions(const Subject *owner, const ActionLayout *layout) {
    const ChipStage *stage = owner->checker->chip->stage;
    FOR_EACH (const ActionCode *, code, layout->codes)
        check_code(owner, layout, code);
    check_data(owner, "the end of a result", layout->results, stage->immediate_bits);
    FOR_EACH (const BusRoute *, route, layout->routes)
        at_most(owner, "the end of a route on the bus", route->bus_byte + route->bytes,
                stage->action_bus_bytes);
    FOR_EACH (const HashUnit *, unit, layout->hash_units) {

        in_bits(owner, "a hash unit's mask", unit->mask,
                unit->expands ? EXPANDED_HASH_UNIT_BITS : HASH_UNIT_BITS);
        check_crossbar(owner, unit->crossbar);
    }
}

void check_table_widths(Checker *checker) {
    FOR_EACH (const LogicalTable *, logical, checker->pipe->placement->tables) {
        const Subject owner = {checker, logical->name, logical_pos(logical)};
        for (uint32_t i = 0; logical->gateway && i < logical->gateway->rows.len; i++) {
            const GatewayRow *row = logical->gateway->rows.at[i];
            in_bits(&owner, "a gateway's pattern", row->value | row->mask, GATEWAY_BITS);
        }
        FOR_EACH (const OverheadField *, field, logical->match->overhead)
            in_bits(&owner, "a field of the gateway's payload", field->value, field->width);
        check_crossbar(&owner, logical->match->crossbar);
        check_crossbar(&owner, logical->match->proxy);
        if (logical->actions)
            check_actions(&owner, logical->actions);
    }
}

static uint32_t register_bytes(const ChipParser *chip, uint32_t number) {
    return number < chip->match_register_bytes.len ? chip->match_register_bytes.at[number] : 0;
}

static uint32_t key_width(const ChipParser *chip, const RowState *state) {
    uint32_t width = state->tests_zero + state->tests_negative;
    FOR_EACH (uint32_t, number, state->match_registers)
        width += 8 * register_bytes(chip, number);
    return width;
}

static void check_packet_reads(const Subject *owner, const Row *row) {
    const ChipParser *chip = owner->checker->chip->parser;
    FOR_EACH (const RowExtract *, extract, row->extracts) {
        const uint32_t bytes = extract->bytes ? extract->bytes : container_width(extract->container) / 8;
        if (extract->offset < chip->timestamp_offset)
            at_most(owner, "the end of an extraction", extract->offset + bytes, chip->window_bytes);
    }
    FOR_EACH (const RowLoad *, load, row->loads)
        if (load->offset < chip->timestamp_offset)
            at_most(owner, "the end of a match register's load",
                    load->offset + register_bytes(chip, load->match_register), chip->window_bytes);
}

static void check_row(const Subject *owner, const Row *row, uint32_t key_bits) {
    const ChipParser *chip = owner->checker->chip->parser;
    in_bits(owner, "a pattern", row->value | row->mask, key_bits);
    at_most(owner, "the shift", row->shift, chip->window_bytes);
    at_most(owner, "one more than the priority", row->priority, PRIORITIES);
    check_packet_reads(owner, row);
    FOR_EACH (const RowConstant *, constant, row->constants)
        in_bits(owner, "a constant", constant->value, container_width(constant->container));
    FOR_EACH (const RowChecksum *, sum, row->checksums) {
        at_most(owner, "a checksum unit's number", sum->unit, chip->checksum_units - 1);
        in_bits(owner, "a checksum's constant", sum->constant, CHECKSUM_BITS);
        if (sum->result)
            at_most(owner, "the bit of a verdict", sum->bit, container_width(sum->result) - 1);
    }
    const int64_t step = row->counter ? row->counter->value : 0;
    at_most(owner, "the size of the counter's value", (uint64_t)(step < 0 ? -step : step), UINT8_MAX);
}

static void check_dictionary(Checker *checker, const Dictionary *dictionary) {
    const Thread *thread = pipe_thread(checker->pipe, dictionary->gress);
    const Subject owner = {checker, "the deparser", thread ? thread->pos : (Pos){0}};
    FOR_EACH (const ContainerSets *, sets, dictionary->sets)
        FOR_EACH (const ContainerSet *, set, sets->sets) {
            in_bits(&owner, "a field list's number", set->number, sets->selector->bits->width);
            if (sets->kind != EXTERN_PKTGEN)
                at_most(&owner, "one more than a field list's number", set->number + (uint64_t)1,
                        chip_field_sets(checker->chip, sets->kind)->count);
        }
}

void check_bundle_widths(Checker *checker) {
    FOR_EACH (const RowParser *, parser, checker->pipe->bundle->parsers) {
        const Pos pos = pipe_thread(checker->pipe, parser->gress)->parsers.at[parser->parser]->pos;
        FOR_EACH (const RowState *, state, parser->states)
            FOR_EACH (const Row *, row, state->rows)
                check_row(&(Subject){checker, state->name, pos}, row,
                          key_width(checker->chip->parser, state));
    }
    FOR_EACH (const Dictionary *, dictionary, checker->pipe->bundle->deparsers)
        check_dictionary(checker, dictionary);
}
