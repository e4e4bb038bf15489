// The parser's checksums and counters.
#include "program.h"

enum { CHECKSUM_BITS = 16, COUNTER_BITS = 8 };

typedef struct ParserUnit {
    const Extern *source;
    Checksum checksum;
    uint8_t count;
    NumberList saved; // the counter's stack
} ParserUnit;

// Like the chip's, a residual goes on to subtract all that the parser consumes after it is taken.
typedef struct Residual {
    const Expr *target;
    const ParserUnit *unit; // until the state ends
    Checksum checksum;
    uint64_t from;
} Residual;

static ParserUnit *unit_state(Pass *pass, const Extern *unit) {
    FOR_EACH (ParserUnit *, state, pass->parser_units)
        if (state->source == unit)
            return state;
    PUSH(pass->parser_units, MAKE(ParserUnit, .source = unit));
    return LAST(pass->parser_units);
}

void defer_residual(Pass *pass, const Extern *checksum, const Expr *target, uint32_t skipped_bytes) {
    PUSH(pass->residuals, MAKE(Residual, .target = target, .unit = unit_state(pass, checksum),
                               .from = pass->cursor + 8 * (uint64_t)skipped_bytes));
}

// A residual takes in all the calls of its state, and the next state's data starts a new word.
void end_state_checksums(Pass *pass) {
    FOR_EACH (Residual *, residual, pass->residuals) {
        if (residual->unit)
            residual->checksum.sum = residual->unit->checksum.sum;
        residual->unit = NULL;
    }
    FOR_EACH (ParserUnit *, unit, pass->parser_units)
        unit->checksum.bits = 0;
}

void deposit_residuals(Pass *pass) {
    FOR_EACH (Residual *, residual, pass->residuals) {
        for (uint64_t bit = residual->from; bit < pass->cursor; bit += 8)
            checksum_add(&residual->checksum, bytes_read(pass->input, bit, 8));
        assign(pass, residual->target,
               bits_of(CHECKSUM_BITS, checksum_complement(&residual->checksum, false)));
    }
}

// set(field, max, rotate, mask, add), where `mask` numbers the highest bit that is kept.
static void load_counter(Pass *pass, ParserUnit *counter, const Bits *args) {
    const uint32_t byte = (uint8_t)bits_low(args[0]), rotation = bits_low(args[2]) % COUNTER_BITS;
    if (byte > bits_low(args[1]))
        parser_fail(pass, PARSER_COUNTER_RANGE);
    const uint32_t rotated = (byte | byte << COUNTER_BITS) >> rotation;
    counter->count =
        (uint8_t)((rotated & low_mask(bits_low(args[3]) % COUNTER_BITS + 1)) + bits_low(args[4]));
}

static void call_counter(Pass *pass, ParserUnit *counter, const Stmt *call) {
    enum { RECIPE_ARGUMENTS = 5 };
    const BitsList args = evaluate_all(pass, call->args);
    const uint8_t value = args.len ? (uint8_t)bits_low(args.at[0]) : 0;
    if (call->method == METHOD_PUSH)
        PUSH(counter->saved, counter->count);
    if (call->method == METHOD_POP)
        counter->count = counter->saved.len ? (uint8_t)counter->saved.at[--counter->saved.len] : 0;
    else if (call->method == METHOD_INCREMENT)
        counter->count += value;
    else if (call->method == METHOD_DECREMENT)
        counter->count -= value;
    else if (args.len >= RECIPE_ARGUMENTS)
        load_counter(pass, counter, args.at);
    else
        counter->count = value;
}

void call_parser_unit(Pass *pass, const Stmt *call) {
    ParserUnit *unit = unit_state(pass, call->unit);
    if (call->unit->spec->kind == EXTERN_PARSER_COUNTER)
        call_counter(pass, unit, call);
    else if (call->method != METHOD_DEPOSIT)
        checksum_add(&unit->checksum, evaluate_joined(pass, call->args));
    else if (call->results.len)
        defer_residual(pass, call->unit, call->results.at[0], call->count);
}

Bits evaluate_parser_unit(Pass *pass, const Expr *call) {
    const ParserUnit *unit = unit_state(pass, call->unit);
    switch (call->method) {
    case METHOD_VERIFY: return bits_of(call->width, checksum_complement(&unit->checksum, false) != 0);
    case METHOD_IS_ZERO: return bits_of(call->width, unit->count == 0);
    case METHOD_IS_NEGATIVE: return bits_of(call->width, unit->count > INT8_MAX);
    default: return bits_of(call->width, checksum_complement(&unit->checksum, false));
    }
}
