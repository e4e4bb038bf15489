// The meaning of each instruction: what a container's ALU computes from its two sources.
#include "selection.h"

static uint32_t source_value(const Source *source, uint32_t given, uint32_t width) {
    if (!source)
        return 0;
    if (source->kind == SOURCE_CONSTANT)
        given = (uint32_t)source->constant;
    return rotate_right(given, source->rotation, width);
}

static int64_t as_signed(uint32_t value, uint32_t width) {
    const int64_t sign = value >> (width - 1);
    return (int64_t)value - (sign << width);
}

static int64_t clamp(int64_t value, int64_t least, int64_t greatest) {
    return MAX(least, MIN(value, greatest));
}

// Wider than the container, so that a carry shows.
static int64_t compute(const Instruction *instruction, int64_t a, int64_t b, AluInput input) {
    const uint32_t width = container_width(instruction->target), truth = instruction->truth;
    const uint32_t count = instruction->count % width;
    const int64_t ones = (int64_t)low_mask(width), greatest = ones / 2;
    const int64_t x = as_signed((uint32_t)a, width), y = as_signed((uint32_t)b, width);
    switch (instruction->opcode) {
    case OPCODE_SET:
    case OPCODE_LOAD_CONST: return a;
    case OPCODE_DEPOSIT:
    case OPCODE_BYTE_MERGE: return (a & instruction->mask) | (b & ~instruction->mask);
    case OPCODE_BITMASKED_SET: return a | (b & ~input.data_mask);
    case OPCODE_LOGIC: return apply_truth(truth, (uint32_t)a, (uint32_t)b);
    case OPCODE_ADD: return a + b;
    case OPCODE_ADD_CARRY: return a + b + input.carry;
    case OPCODE_SUB: return a - b;
    case OPCODE_SUB_CARRY: return a - b - input.carry;
    case OPCODE_SAT_ADD_UNSIGNED: return clamp(a + b, 0, ones);
    case OPCODE_SAT_ADD_SIGNED: return clamp(x + y, ~greatest, greatest);
    case OPCODE_SAT_SUB_UNSIGNED: return clamp(a - b, 0, ones);
    case OPCODE_SAT_SUB_SIGNED: return clamp(x - y, ~greatest, greatest);
    case OPCODE_MIN_UNSIGNED: return MIN(a, b);
    case OPCODE_MIN_SIGNED: return MIN(x, y);
    case OPCODE_MAX_UNSIGNED: return MAX(a, b);
    case OPCODE_MAX_SIGNED: return MAX(x, y);
    case OPCODE_SHL: return b << count;
    case OPCODE_SHR_UNSIGNED: return b >> count;
    case OPCODE_SHR_SIGNED: return y >> count;
    case OPCODE_FUNNEL: return (int64_t)(((uint64_t)a << width | (uint64_t)b) >> count);
    case OPCODE_COMPARE: {
        const int order = truth & AS_SIGNED ? COMPARE(x, y) : COMPARE(a, b);
        return truth >> (order + 1) & 1; // IF_LESS, IF_EQUAL or IF_GREATER
    }
    case OPCODE_INVALIDATE: break;
    }
    return 0;
}

uint32_t instruction_execute(const Instruction *instruction, AluInput input, bool *carry) {
    const uint32_t width = container_width(instruction->target);
    const int64_t result = compute(instruction, source_value(instruction->first, input.first, width),
                                   source_value(instruction->second, input.second, width), input);
    *carry = (instruction->opcode == OPCODE_ADD || instruction->opcode == OPCODE_SUB) && result >> width;
    return (uint32_t)((uint64_t)result & low_mask(width));
}
