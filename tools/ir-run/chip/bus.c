// A stage's action bus: how parameters, constants, hashes and results reach the ALUs.
#include "../program/program.h"
#include "chip.h"
#include "pipefit/instruction.h"
#include "pipefit/stateful.h"

enum { IMMEDIATE_BITS = 32, HALF_BITS = 16, RESULT_BITS = 128 };

static Bits with_fields(Pass *pass, Bits word, DataFieldList fields) {
    FOR_EACH (const DataField *, field, fields)
        if (!field->condition || evaluate_number(pass, field->condition))
            word = bits_or(word,
                           bits_shl(bits_resize(evaluate(pass, field->value), word.width, false), field->lo));
    return word;
}

static Bits immediate_path(Pass *pass, const ActionLayout *layout, const ActionCode *code) {
    Bits path = with_fields(pass, bits_of(IMMEDIATE_BITS, 0), code->immediates);
    FOR_EACH (const HashUnit *, unit, layout->hash_units) {
        if (unit->output != HASH_TO_IMMEDIATE_LOW && unit->output != HASH_TO_IMMEDIATE_HIGH)
            continue;
        const uint64_t columns = bits_low(with_fields(pass, bits_of(HALF_BITS, 0), unit->parts)) & unit->mask;
        const uint32_t shift = unit->shift + (unit->output == HASH_TO_IMMEDIATE_HIGH ? HALF_BITS : 0);
        path = bits_or(path, bits_shl(bits_of(IMMEDIATE_BITS, columns), shift));
    }
    return with_fields(pass, path, layout->results);
}

static Bits result_path(const Pass *pass, const Extern *memory) {
    Bits path = bits_of(RESULT_BITS, 0);
    FOR_EACH (CallResults, call, pass->activation->calls) {
        if (stateful_memory(call.unit) != memory)
            continue;
        FOR_EACH (Bits, value, call.values)
            path = bits_or(path, bits_shl(bits_resize(value, RESULT_BITS, false),
                                          stateful_output_position(value_index)));
    }
    return path;
}

static Bits path_value(Pass *pass, const ActionLayout *layout, const ActionCode *code,
                       const BusRoute *route) {
    switch (route->path) {
    case PATH_IMMEDIATE: return immediate_path(pass, layout, code);
    case PATH_ENTRY:
        return with_fields(pass,
                           bits_of(layout->table ? MIN(layout->table->entry_bits, BITS_MAX_WIDTH) : 0, 0),
                           code->entry);
    case PATH_RESULT: break;
    }
    return result_path(pass, route->unit);
}

void bus_drive(Pass *pass, Bytes *bus, const ActionLayout *layout, const ActionCode *code) {
    FOR_EACH (const BusRoute *, route, layout->routes) {
        const Bits path = path_value(pass, layout, code, route);
        for (uint32_t i = 0; i < route->bytes && (uint64_t)route->bus_byte + i < bus->len; i++)
            bus->at[route->bus_byte + i] |=
                (uint8_t)bits_low(bits_slice(path, 8 * (route->source_byte + i), 8));
    }
}

static uint32_t slot_at(Bytes bus, uint64_t first, uint32_t bytes) {
    uint32_t slot = 0;
    for (uint32_t i = 0; i < bytes && first + i < bus.len; i++)
        slot |= (uint32_t)bus.at[first + i] << 8 * i;
    return slot;
}

IssueList bus_issues(Bytes bus, const ActionCode *code) {
    IssueList issues = {0};
    FOR_EACH (const Operation *, operation, code->operations) {
        Instruction *instruction = operation->instruction;
        const uint32_t bytes = container_width(instruction->target) / 8;
        if (instruction->first && instruction->first->kind == SOURCE_DATA) {
            instruction = CLONE(Instruction, instruction);
            instruction->first = MAKE(Source, .kind = SOURCE_DATA, .rotation = operation->rotation);
        }
        PUSH(issues, (Issue){instruction, slot_at(bus, operation->bus_byte, bytes),
                             slot_at(bus, (uint64_t)operation->bus_byte + bytes, bytes)});
    }
    return issues;
}
