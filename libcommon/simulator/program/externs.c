// Runs a call of a counter, a meter, a filter or a random number generator, and gives its results. Calls of
// registers go on to registers.c.
#include <math.h>

#include "../guide.h"
#include "pipefit/stateful.h"
#include "program.h"

enum { METER_RESULT_BITS = 8, DRAWN_BITS = 64, PRECOLOR_MASK = 3 };

static Cell *called_cell(Pass *pass, const Stmt *call) {
    const Extern *unit = call->unit;
    Memory *memory = extern_memory(device_extern(pass->device, unit), unit->spec, pass->pipe);
    const uint64_t place = memory_place(unit->spec, call_index(pass, call));
    guide_cell(pass, unit, memory, place);
    return memory_entry(memory, place);
}

uint64_t call_index(Pass *pass, const Stmt *call) {
    if (!call->index)
        return pass->activation ? pass->activation->handle : DEFAULT_HANDLE;
    const uint64_t index = bits_low(evaluate(pass, call->index));
    const ExternSpec *spec = stateful_memory(call->unit)->spec;
    if (pass->device->guide && memory_place(spec, index) >= spec->size)
        pass->device->guide->is_undefined = true;
    return index;
}

static uint32_t adjusted_length(Pass *pass, const Stmt *call) {
    if (call->value)
        return pass->length - (uint32_t)evaluate_number(pass, call->value);
    if (call->count)
        return pass->length - call->count;
    return pass->length - (uint32_t)stateful_byte_adjustment(call->unit);
}

// From `pipe` on, a filter's value is its unit's input.
static uint64_t first_argument(Pass *pass, const Stmt *call) {
    const ExprList args = call->args.len ? call->args : call->unit->inputs;
    return args.len ? bits_low(evaluate(pass, args.at[0])) : 0;
}

// A pseudo-random number. It depends on the call's place in the source and not on the order of calls, so that
// a program gets the same numbers at every level.
static uint64_t draw(const Pass *pass, const Stmt *call) {
    uint64_t state = mix_bits(mix_bits(pass->device->options.seed, pass->device->passes), pass->port);
    for (const char *letter = call->unit->name; *letter; letter++)
        state = mix_bits(state, (uint8_t)*letter);
    state = mix_bits(mix_bits(state, call->pos.line), call->pos.column);
    // A scenario is played with the least and the greatest number too.
    const Guide *guide = pass->device->guide;
    const uint64_t junk = junk_number(pass->device, state);
    return guide && guide->phase == GUIDE_WATCHES ? junk : state ^ junk;
}

static void count(Pass *pass, const Stmt *call) {
    Cell *cell = called_cell(pass, call);
    cell->packets++;
    cell->bytes += adjusted_length(pass, call);
    if (stateful_counts_sent_bytes(call->unit))
        PUSH(pass->byte_charges, (ByteCharge){.cell = cell});
}

void pass_adjust_byte_counts(Pass *pass, uint32_t sent_length) {
    const int64_t growth = (int64_t)sent_length - pass->length;
    FOR_EACH (ByteCharge, charge, pass->byte_charges) {
        if (!charge.is_meter)
            charge.cell->bytes += (uint64_t)growth;
        if (charge.is_meter && charge.color != COLOR_RED)
            charge.cell->meter.peak.tokens -= (double)growth;
        if (charge.is_meter && charge.color == COLOR_GREEN)
            charge.cell->meter.committed.tokens -= (double)growth;
    }
}

static const char *color_name(uint32_t color) {
    if (color == COLOR_GREEN)
        return "green";
    return color == COLOR_RED ? "red" : "yellow";
}

static Bits run_meter(Pass *pass, const Stmt *call) {
    const ExternSpec *spec = call->unit->spec;
    Cell *cell = called_cell(pass, call);
    const uint32_t cost = spec->counts_bytes ? adjusted_length(pass, call) : 1;
    const uint32_t color =
        meter_color(cell, pass->device->now, cost, first_argument(pass, call) & PRECOLOR_MASK);
    if (stateful_counts_sent_bytes(call->unit))
        PUSH(pass->byte_charges, (ByteCharge){cell, true, color});
    return bits_of(METER_RESULT_BITS, setting_value(spec, color_name(color), color));
}

static Bits run_filter(Pass *pass, const Stmt *call) {
    return bits_of(FILTER_BITS,
                   filter_level(called_cell(pass, call), pass->device->now, first_argument(pass, call)));
}

static Bits run_wred(Pass *pass, const Stmt *call) {
    const bool drops = filter_drops(called_cell(pass, call), pass->device->now, first_argument(pass, call),
                                    ldexp((double)draw(pass, call), -DRAWN_BITS));
    const char *setting = drops ? "drop_value" : "no_drop_value";
    return bits_of(METER_RESULT_BITS, setting_value(call->unit->spec, setting, drops));
}

static Bits run_random(Pass *pass, const Stmt *call) {
    const Type *type = call->unit->spec->type;
    const uint32_t width = type ? type->width : DRAWN_BITS;
    return bits_of(width, draw(pass, call));
}

// From `pipe` on, an ALU takes one address for each packet, and the chip would OR a second one into it.
static void note_visit(Pass *pass, const Stmt *call) {
    Extern *memory = stateful_memory(call->unit);
    if (!memory || pass->device->module->level == LEVEL_MIDEND)
        return;
    if (CONTAINS(pass->visited, memory))
        diag_fatal(EXIT_PROGRAM, call->pos, "a packet uses %s twice, but the chip visits it once",
                   memory->name);
    PUSH(pass->visited, memory);
}

BitsList call_extern(Pass *pass, const Stmt *call) {
    BitsList results = {0};
    note_visit(pass, call);
    switch (call->unit->spec->kind) {
    case EXTERN_REGISTER:
    case EXTERN_REGISTER_ACTION: return call_register_action(pass, call);
    case EXTERN_COUNTER: count(pass, call); break;
    case EXTERN_METER: PUSH(results, run_meter(pass, call)); break;
    case EXTERN_LPF: PUSH(results, run_filter(pass, call)); break;
    case EXTERN_WRED: PUSH(results, run_wred(pass, call)); break;
    case EXTERN_RANDOM: PUSH(results, run_random(pass, call)); break;
    case EXTERN_PARSER_PRIORITY: break; // it matters only under congestion
    default:
        diag_usage("the IR is not valid: %s has no method `%s`", call->unit->name, Method_name(call->method));
    }
    return results;
}
