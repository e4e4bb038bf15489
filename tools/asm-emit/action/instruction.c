// Prints VLIW instructions. Their operands are containers and action bus slots by number, so that the
// assembler allocates nothing.
#include "pipefit/instruction.h"
#include "../phv.h"
#include "text.h"

static const char *source_text(const Operation *operation, const Source *source) {
    if (source->kind == SOURCE_CONSTANT)
        return text_format("%d", source->constant);
    if (source->kind != SOURCE_DATA)
        return container_name(source->container);
    const uint32_t bytes = container_width(operation->instruction->target) / 8;
    const uint32_t first_slot_byte = bytes == 2 ? FIRST_HALF_SLOT_BYTE : 0;
    return text_format("A%u", (operation->bus_byte - first_slot_byte) / bytes);
}

static const char *first_text(const Operation *operation, PayloadReader reader) {
    const uint32_t width = container_width(operation->instruction->target);
    if (operation == reader.operation)
        return text_format("immediate(%s)", bit_range(reader.lo, width));
    return source_text(operation, operation->instruction->first);
}

static const char *first_bits_text(const Operation *operation, PayloadReader reader, uint32_t lo,
                                   uint32_t hi) {
    if (operation == reader.operation)
        return text_format("immediate(%u..%u)", reader.lo + lo, reader.lo + hi);
    return text_format("%s(%u..%u)", source_text(operation, operation->instruction->first), lo, hi);
}

static uint32_t rotation_of(const Operation *operation, const Source *source) {
    return source->kind == SOURCE_DATA ? operation->rotation : source->rotation;
}

// The assembler finds the rotation from the source's lowest bit, or by searching for the constant's.
static const char *deposit_text(const Operation *operation, PayloadReader reader) {
    const Instruction *instruction = operation->instruction;
    const Source *first = instruction->first;
    const uint32_t width = container_width(instruction->target);
    const uint32_t lo = lowest_bit(instruction->mask), count = count_ones(instruction->mask);
    const uint32_t start = (lo + rotation_of(operation, first)) % width;
    const uint32_t constant = rotate_right((uint32_t)first->constant, start, width);
    const char *source;
    if (first->kind == SOURCE_CONSTANT) {
        const int32_t sign_extended = (int32_t)(constant << (32 - width)) >> (32 - width);
        source = text_format("%d", sign_extended);
    } else {
        source = first_bits_text(operation, reader, start, MIN(start + count, width) - 1);
    }
    return text_format("%s(%u..%u), %s, %s", container_name(instruction->target), lo, lo + count - 1, source,
                       source_text(operation, instruction->second));
}

static const char *merge_text(const Operation *operation) {
    const Instruction *instruction = operation->instruction;
    uint32_t bytes = 0;
    FOR_EACH_BIT (bit, instruction->mask)
        bytes |= 1U << (bit / 8);
    return text_format("%u, %u, 0x%x", rotation_of(operation, instruction->first) / 8,
                       instruction->second->rotation / 8, bytes);
}

const char *operation_text(const Operation *operation, PayloadReader reader) {
    const Instruction *instruction = operation->instruction;
    const Opcode opcode = instruction->opcode;
    TextList operands = {0};
    if (opcode == OPCODE_DEPOSIT)
        return text_format("%s %s", instruction_mnemonic(instruction), deposit_text(operation, reader));
    PUSH(operands, container_name(instruction->target));
    if (instruction->first)
        PUSH(operands, first_text(operation, reader));
    if (instruction->second)
        PUSH(operands, source_text(operation, instruction->second));
    if (opcode == OPCODE_BYTE_MERGE)
        PUSH(operands, merge_text(operation));
    if (opcode == OPCODE_SHL || opcode == OPCODE_SHR_UNSIGNED || opcode == OPCODE_SHR_SIGNED ||
        opcode == OPCODE_FUNNEL)
        PUSH(operands, text_format("%u", instruction->count));
    return text_format("%s %s", instruction_mnemonic(instruction), text_join(operands, ", "));
}
