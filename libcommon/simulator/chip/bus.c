// A stage's action data bus, by which parameters, constants, hashes and the results of externs reach the
// ALUs. Each table ORs its bytes onto the bus, and each instruction then reads its slot.
#include "chip.h"
#include "match.h"
#include "pipefit/instruction.h"
#include "pipefit/stateful.h"

static Bits result_path(const Pass *pass, const Extern *memory) {
    Bits path = bits_of(SRAM_WORD_BITS, 0);
    FOR_EACH (CallResults, call, pass->activation->calls) {
        if (stateful_memory(call.unit) != memory)
            continue;
        FOR_EACH (Bits, value, call.values)
            path = bits_or(path, bits_shl(bits_resize(value, SRAM_WORD_BITS, false),
                                          stateful_output_position(value_index)));
    }
    return path;
}

static Bits route_source(const Pass *pass, const BusRoute *route, const TableResult *result) {
    if (route->path == PATH_IMMEDIATE)
        return result->immediate;
    if (route->path == PATH_ENTRY)
        return result->entry;
    return result_path(pass, route->unit);
}

void bus_drive(const Pass *pass, Bytes *bus, const ActionLayout *layout, const TableResult *result) {
    FOR_EACH (const BusRoute *, route, layout->routes) {
        const Bits path = route_source(pass, route, result);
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
