// Counters, meters, filters and random numbers. Each call is a use that both programs must make alike, and
// its result is an unknown of the world.
#include "pipefit/stateful.h"
#include "world.h"

enum { INDEX_BITS = 32, LENGTH_BITS = 32, COLOR_BITS = 8 };

const char *memory_name(const Extern *memory) {
    return memory->api ? memory->api->name : memory->name;
}

Vector call_index_symbolic(Run *run, const Stmt *call) {
    return call->index ? evaluate_symbolic(run, call->index) : (Vector){0};
}

Vector entry_number(Run *run, const Extern *memory, Vector index) {
    const ExternSpec *spec = memory->spec;
    if (!index.width)
        return run->frame ? run->frame->handle : vector_number(INDEX_BITS, 0);
    note_test_of(run, index);
    if (spec->is_direct || spec->kind == EXTERN_ACTION_SELECTOR)
        return vector_slice(index, 0, INDEX_BITS);
    if (run->is_source && spec->size <= low_mask(index.width)) {
        const Lit is_within = vector_less(index, vector_number(index.width, spec->size), false);
        world_assume(run->world, lit_or(lit_not(run->guard), lit_or(is_within, vector_is_undefined(index))));
    }
    const Vector place = vector_slice(vector_slice(index, 0, log2_up(spec->size)), 0, INDEX_BITS);
    return memory->first_entry ? vector_add(place, vector_number(INDEX_BITS, memory->first_entry)) : place;
}

// What comes off the packet's length, and whether that is the length with which it leaves.
static Vector length_rule(Run *run, const Stmt *call) {
    if (!call->unit->spec->counts_bytes)
        return (Vector){0};
    const uint32_t adjustment = call->count ? call->count : (uint32_t)stateful_byte_adjustment(call->unit);
    const Vector taken = call->value ? vector_slice(evaluate_symbolic(run, call->value), 0, LENGTH_BITS)
                                     : vector_number(LENGTH_BITS, adjustment);
    return vector_concat(vector_number(1, stateful_counts_sent_bytes(call->unit)), taken);
}

// From `pipe` on, a filter's value is its unit's input.
static Vector first_argument(Run *run, const Stmt *call, uint32_t width) {
    const ExprList args = call->args.len ? call->args : call->unit->inputs;
    return vector_slice(args.len ? evaluate_symbolic(run, args.at[0]) : (Vector){0}, 0, width);
}

static Vector note_call(Run *run, const Stmt *call, Vector index, Vector data) {
    const Vector entry = entry_number(run, call->unit, index);
    const char *name = text_format("the call to %s", memory_name(call->unit));
    note_handover(run, (Use){name, run->guard, vector_concat(entry, data), .is_effect = true,
                             .pos = call->pos, .memory = call->unit->api, .is_call = true});
    return entry;
}

static Vector setting_as_color(const ExternSpec *spec, const char *name, uint32_t fallback) {
    return vector_number(COLOR_BITS, setting_value(spec, name, fallback));
}

// A colour is never better than the one that the packet came with.
static Vector call_meter(Run *run, const Stmt *call, Vector index) {
    const ExternSpec *spec = call->unit->spec;
    const Vector given = first_argument(run, call, PRECOLOR_BITS);
    note_call(run, call, index, vector_concat(given, length_rule(run, call)));
    const Vector empty = meter_unknown(run->world, call->unit);
    const Lit is_red = empty.bits[1], is_yellow = empty.bits[0];
    if (run->is_source && world_makes_tests(run->world)) {
        const Lit keeps_color = lit_and(lit_or(is_red, lit_not(vector_equals_number(given, COLOR_RED))),
                                        lit_or(lit_or(is_red, is_yellow), vector_is_zero(given)));
        PUSH(run->world->requirements, lit_or(lit_not(run->guard), keeps_color));
    }
    const Vector unless_red = vector_mux(is_yellow, setting_as_color(spec, "yellow", COLOR_YELLOW),
                                         setting_as_color(spec, "green", COLOR_GREEN));
    return vector_mux(is_red, setting_as_color(spec, "red", COLOR_RED), unless_red);
}

// In a test no filter is set up, and so it gives its input and drops nothing.
static Vector call_filter(Run *run, const Stmt *call, Vector index) {
    const ExternSpec *spec = call->unit->spec;
    const Vector sample = first_argument(run, call, FILTER_BITS);
    note_call(run, call, index, sample);
    const bool makes_tests = world_makes_tests(run->world);
    const char *name = text_format("filter %s", memory_name(call->unit));
    const Lit is_unforeseen = world_is_survey(run->world) ? vector_is_undefined(sample) : LIT_FALSE;
    const Vector level =
        makes_tests ? sample : vector_undefine(world_unknown(run->world, name, FILTER_BITS), is_unforeseen);
    if (spec->kind == EXTERN_LPF)
        return level;
    const Vector verdict =
        vector_mux(makes_tests ? LIT_FALSE : level.bits[0], setting_as_color(spec, "drop_value", 1),
                   setting_as_color(spec, "no_drop_value", 0));
    return vector_undefine(verdict, is_unforeseen);
}

// Two calls are the same draw if they stand at one place in the source.
static Vector draw(Run *run, const Stmt *call) {
    const Type *type = call->unit->spec->type;
    const char *name = text_format("random %s %u %u", call->unit->name, call->pos.line, call->pos.column);
    const Vector number = world_unknown(run->world, name, type ? type->width : STATEFUL_WIDE_BITS);
    // No test can foresee it.
    return vector_undefine(number, !run->translation && run->is_source);
}

VectorList call_symbolic(Run *run, const Stmt *call, Vector index) {
    VectorList results = {0};
    switch (call->unit->spec->kind) {
    case EXTERN_REGISTER:
    case EXTERN_REGISTER_ACTION: return call_register_symbolic(run, call, index);
    case EXTERN_COUNTER: note_call(run, call, index, length_rule(run, call)); break;
    case EXTERN_METER: PUSH(results, call_meter(run, call, index)); break;
    case EXTERN_LPF:
    case EXTERN_WRED: PUSH(results, call_filter(run, call, index)); break;
    case EXTERN_RANDOM: PUSH(results, draw(run, call)); break;
    case EXTERN_PARSER_PRIORITY: break; // it matters only under congestion
    default:
        diag_usage("the IR is not valid: %s has no method `%s`", call->unit->name, Method_name(call->method));
    }
    return results;
}
