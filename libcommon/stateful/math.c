// The math unit of a stateful ALU, which approximates a power of its operand as floating point does: the
// operand's leading bits pick a mantissa from a table, and the position of its highest set bit gives the
// exponent. This file computes the table, and evaluates the unit.
#include <math.h>

#include "pipefit/number.h"
#include "pipefit/stateful.h"

enum {
    ENTRY_BITS = 8,
    FRACTION_BITS = 3, // an entry's number is x with its leading bit moved to this place
    LEAST_SCALE = -32,
    GREATEST_SCALE = 31,
};

// In the order of MathOp_t.
static const struct {
    bool inverts;
    int32_t shift;
} operations[] = {{false, 0}, {false, 1}, {false, -1}, {true, 0}, {true, 1}, {true, -1}};

static int64_t signed_setting(const ExternSpec *spec, const char *name, int64_t fallback) {
    const Setting *setting = setting_find(spec, name);
    if (!setting || !setting->values.len)
        return fallback;
    return (int64_t)bits_low(bits_resize(setting->values.at[0], 64, true));
}

// The program lists the entries from the last to the first.
static StatefulMath *listed_table(const ExternSpec *spec, BitsList data) {
    const int64_t shift = signed_setting(spec, "shift", 0);
    if (data.len != MATH_ENTRIES || shift < -1)
        return NULL;
    StatefulMath *math = MAKE(StatefulMath, .inverts = setting_value(spec, "invert", 0),
                              .shift = (int32_t)shift, .scale = (int32_t)signed_setting(spec, "scale", 0));
    for (uint32_t entry = MATH_ENTRIES; entry-- > 0;)
        PUSH(math->entries, (uint32_t)bits_low(data.at[entry]));
    return math;
}

static double power_of_entry(const StatefulMath *math, uint32_t entry) {
    const double exponent = ldexp(math->inverts ? -1 : 1, math->shift);
    return pow(ldexp(entry, -FRACTION_BITS), exponent);
}

// A square root rounds the leading bit's position up to an even one, so it reaches lower entries too.
static StatefulMath *computed_table(uint64_t operation, double factor) {
    StatefulMath *math =
        MAKE(StatefulMath, .inverts = operations[operation].inverts, .shift = operations[operation].shift);
    const uint32_t first = math->shift < 0 ? MATH_ENTRIES / 4 : MATH_ENTRIES / 2;
    const uint32_t largest_entry = math->inverts ? first : MATH_ENTRIES - 1;
    const double largest = factor * power_of_entry(math, largest_entry);
    math->scale = ilogb(largest) - (ENTRY_BITS - 1);
    if (math->scale < LEAST_SCALE || math->scale > GREATEST_SCALE)
        return NULL;
    for (uint32_t entry = 0; entry < MATH_ENTRIES; entry++) {
        double value = 0;
        if (entry >= first)
            value = rint(ldexp(factor, -math->scale) * power_of_entry(math, entry));
        PUSH(math->entries, (uint32_t)MIN(value, (double)low_mask(ENTRY_BITS)));
    }
    return math;
}

StatefulMath *stateful_math_table(const Extern *math_unit) {
    const ExternSpec *spec = math_unit->spec;
    const Setting *data = setting_find(spec, "data");
    if (data)
        return listed_table(spec, data->values);
    const uint64_t operation = setting_value(spec, "op", 0);
    const int64_t numerator = signed_setting(spec, "factor", signed_setting(spec, "A", 0));
    const int64_t denominator = signed_setting(spec, "B", 1);
    if (operation >= COUNT_OF(operations) || numerator <= 0 || denominator <= 0)
        return NULL;
    return computed_table(operation, (double)numerator / (double)denominator);
}

uint32_t stateful_math(const StatefulMath *math, uint32_t x) {
    uint32_t position = bit_length(x | 1) - 1;
    if (math->shift < 0)
        position = round_up(position, 2);
    int32_t exponent = (int32_t)(math->shift < 0 ? position / 2 : position << math->shift);
    if (math->inverts)
        exponent = -exponent;
    const int32_t shift = math->scale + exponent;
    const uint32_t number = (uint32_t)((uint64_t)x << FRACTION_BITS >> position) % MATH_ENTRIES;
    if (shift <= -STATEFUL_ALU_BITS || shift >= STATEFUL_ALU_BITS || number >= math->entries.len)
        return 0;
    const uint32_t mantissa = math->entries.at[number];
    return shift < 0 ? mantissa >> -shift : mantissa << shift;
}
