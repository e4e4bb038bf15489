// Runs the calls of a parser's checksums and counters, before the parser has rows. A residual checksum is
// assigned only when the parser ends, since it covers the bytes that later states consume.
#include "../device/counter.h"
#include "pipefit/parde.h"
#include "program.h"

typedef struct ParserUnit {
    const Extern *source;
    Checksum checksum;
    ParserCounter counter;
} ParserUnit;

// A residual checksum that has been asked for. As on the chip, it also takes in every byte that the parser
// consumes from bit `from` on.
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

// set(field, max, rotate, mask, add)
static uint8_t loaded_count(Pass *pass, const Bits *args) {
    const uint8_t byte = (uint8_t)bits_low(args[0]);
    if (byte > bits_low(args[1]))
        parser_fail(pass, PARSER_COUNTER_RANGE);
    return counter_load_value(byte, (uint32_t)bits_low(args[2]), counter_load_mask(args[3]),
                              (uint32_t)bits_low(args[4]));
}

static void call_counter(Pass *pass, ParserCounter *counter, const Stmt *call) {
    const BitsList args = evaluate_all(pass, call->args);
    const uint8_t value = args.len ? (uint8_t)bits_low(args.at[0]) : 0;
    if (call->method == METHOD_PUSH) {
        const bool updates_with_top = has_update_argument(call) ? !bits_is_zero(LAST(args)) : call->count;
        counter_push(counter, updates_with_top);
    }
    if (call->method == METHOD_POP)
        counter_pop(counter);
    else if (call->method == METHOD_INCREMENT)
        counter_add(counter, value);
    else if (call->method == METHOD_DECREMENT)
        counter_add(counter, (uint8_t)-value);
    else if (args.len >= COUNTER_RECIPE_ARGUMENTS)
        counter->value = loaded_count(pass, args.at);
    else
        counter->value = value;
}

void call_parser_unit(Pass *pass, const Stmt *call) {
    ParserUnit *unit = unit_state(pass, call->unit);
    if (call->unit->spec->kind == EXTERN_PARSER_COUNTER)
        call_counter(pass, &unit->counter, call);
    else if (call->method != METHOD_DEPOSIT)
        checksum_add(&unit->checksum, evaluate_joined(pass, call->args));
    else if (call->results.len)
        defer_residual(pass, call->unit, call->results.at[0], call->count);
}

Bits evaluate_parser_unit(Pass *pass, const Expr *call) {
    const ParserUnit *unit = unit_state(pass, call->unit);
    switch (call->method) {
    case METHOD_VERIFY: return bits_of(call->width, checksum_complement(&unit->checksum, false) != 0);
    case METHOD_IS_ZERO: return bits_of(call->width, unit->counter.value == 0);
    case METHOD_IS_NEGATIVE: return bits_of(call->width, unit->counter.value > INT8_MAX);
    default: return bits_of(call->width, checksum_complement(&unit->checksum, false));
    }
}
