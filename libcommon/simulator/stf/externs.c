// The commands that set and check counters, registers, meters, filters and digests.
#include "pipefit/stateful.h"
#include "script.h"

// One entry of an extern, in some pipes of the chip.
typedef struct {
    const ApiExtern *unit;
    LIST_OF(Cell *) cells; // a check reads the first
    const char *subject;   // the command so far, as it can be given again
} Target;

// [PIPE:]NAME(INDEX)
static Target take_target(Script *script, Line *line, uint64_t kinds, const char *what) {
    const bool has_pipe = at_number(line) && at_setting(line);
    const uint32_t named_pipe = has_pipe ? (uint32_t)take_number(line, log2_up(PIPE_LIMIT)) : 0;
    line->next += has_pipe;
    Target target = {.unit = take_extern(script, line, kinds, what)};
    const Word name = line->words.at[line->next - 1];
    const ExternSpec *spec = target.unit->spec;
    const uint64_t index = take_index(script, line);
    if (!spec->is_direct && index >= spec->size)
        refuse_word(name, "%s '%s' has only %u entries", what, target.unit->name, spec->size);
    ExternState *state = device_api_extern(script->device, target.unit);
    for (uint32_t pipe = 0; pipe < PIPE_LIMIT; pipe++)
        if ((!has_pipe || pipe == named_pipe) &&
            text_equal(script->device->programs[pipe]->pipe->name, target.unit->pipe))
            PUSH(target.cells, memory_cell(extern_memory(state, spec, pipe), index));
    if (!target.cells.len && has_pipe)
        refuse_word(name, "'%s' is in pipe '%s', which does not run in pipe %u of the chip", name.text,
                    target.unit->pipe, named_pipe);
    if (!target.cells.len)
        refuse_word(name, "'%s' is in pipe '%s', which the input lacks", name.text, target.unit->pipe);
    const char *pipe_prefix = has_pipe ? text_format("%u:", named_pipe) : "";
    target.subject =
        text_format("%s %s%s(%u)", line->words.at[0].text, pipe_prefix, name.text, (uint32_t)index);
    return target;
}

static void copy_to_all_pipes(Target target) {
    FOR_EACH (Cell *, cell, target.cells)
        *cell = *target.cells.at[0];
}

static TextList counter_names(const ExternSpec *spec) {
    TextList names = {0};
    if (spec->counts_packets)
        PUSH(names, "packets");
    if (spec->counts_bytes)
        PUSH(names, "bytes");
    return names;
}

static uint64_t *count_named(Cell *cell, const char *name) {
    return text_equal(name, "packets") ? &cell->packets : &cell->bytes;
}

static void check_counter(Script *script, Line *line) {
    const Target target = take_target(script, line, KIND(EXTERN_COUNTER), "counter");
    const TextList names = counter_names(target.unit->spec);
    BitsList values = {0};
    FOR_EACH (const char *, name, names)
        PUSH(values, bits_of(64, *count_named(target.cells.at[0], name)));
    check_values(script, line, target.subject, names, values, 0);
}

static void set_counter(Script *script, Line *line) {
    const Target target = take_target(script, line, KIND(EXTERN_COUNTER), "counter");
    const TextList names = counter_names(target.unit->spec);
    while (!at_end(line)) {
        const uint32_t which = find_name(take_setting(line), names, "count");
        *count_named(target.cells.at[0], names.at[which]) = take_number(line, 64);
    }
    copy_to_all_pipes(target);
}

// The parts of a register's entry are `lo` and `hi`. Those of a struct answer to its members' names too.
static TextList half_names(const Line *line, TypeMemberList leaves) {
    static const char *const HALVES[] = {"lo", "hi"};
    bool is_by_member = leaves.len > 1 && at_end(line);
    FOR_EACH (const TypeMember *, leaf, leaves)
        is_by_member |= word_ahead_is(line, 0, leaf->name);
    TextList names = {0};
    for (uint32_t half = 0; half < leaves.len && half < 2; half++) {
        if (is_by_member)
            PUSH(names, leaves.at[half]->name);
        else
            PUSH(names, HALVES[half]);
    }
    return names;
}

static void check_register(Script *script, Line *line) {
    const Target target = take_target(script, line, KIND(EXTERN_REGISTER), "register");
    const TypeMemberList leaves = type_leaves(target.unit->spec->type);
    const uint64_t *halves = target.cells.at[0]->halves;
    const Bits both =
        bits_concat(bits_of(STATEFUL_WIDE_BITS, halves[1]), bits_of(STATEFUL_WIDE_BITS, halves[0]));
    BitsList values = {0};
    const TextList names = half_names(line, leaves);
    uint32_t signs = 0;
    for (uint32_t half = 0; half < names.len; half++) {
        const Type *type = leaves.at[half]->type;
        PUSH(values, bits_slice(both, half * STATEFUL_WIDE_BITS, type->width));
        signs |= (uint32_t)(type->kind == TYPE_SIGNED) << half;
    }
    check_values(script, line, target.subject, names, values, signs);
}

static void set_register(Script *script, Line *line) {
    const Target target = take_target(script, line, KIND(EXTERN_REGISTER), "register");
    const TypeMemberList leaves = type_leaves(target.unit->spec->type);
    uint64_t *halves = target.cells.at[0]->halves;
    do {
        const TextList names = half_names(line, leaves);
        const uint32_t half = find_name(take_setting(line), names, "value");
        const Bits value = take_bits(line, leaves.at[half]->type->width);
        halves[half] = bits_low(value);
        if (value.width > STATEFUL_WIDE_BITS)
            halves[1] = bits_word(value, 1);
    } while (!at_end(line));
    copy_to_all_pipes(target);
}

static void set_parameter(Script *script, Line *line) {
    const ApiExtern *unit = take_extern(script, line, KIND(EXTERN_REGISTER_PARAM), "register parameter");
    const Type *type = unit->spec->type;
    const uint32_t width = type ? type->width : STATEFUL_WIDE_BITS;
    device_api_extern(script->device, unit)->value = take_bits(line, width);
}

// NAME:NUMBER, to the line's end.
static void take_reals(Line *line, const char **names, double *const *places, uint32_t count) {
    while (!at_end(line)) {
        const uint32_t which = find_name(take_setting(line), (TextList){names, count, 0}, "setting");
        *places[which] = take_real(line);
    }
}

static Cell *begin_setting(const Script *script, Target target) {
    *target.cells.at[0] = (Cell){.is_set = true, .time = script->device->now};
    return target.cells.at[0];
}

static void set_meter(Script *script, Line *line) {
    const Target target = take_target(script, line, KIND(EXTERN_METER), "meter");
    MeterCell *meter = &begin_setting(script, target)->meter;
    const char *names[] = {"cir", "cbs", "pir", "pbs"};
    double *const places[] = {&meter->committed.rate, &meter->committed.burst, &meter->peak.rate,
                              &meter->peak.burst};
    take_reals(line, names, places, COUNT_OF(names));
    meter->committed.tokens = meter->committed.burst;
    meter->peak.tokens = meter->peak.burst;
    copy_to_all_pipes(target);
}

static void set_lpf(Script *script, Line *line) {
    const Target target = take_target(script, line, KIND(EXTERN_LPF), "filter");
    FilterCell *filter = &begin_setting(script, target)->filter;
    filter->sums = accept_word(line, "rate");
    if (!filter->sums && !accept_word(line, "sample"))
        refuse_line(line, "'rate' or 'sample'");
    double scale = 0;
    const char *names[] = {"gain", "decay", "scale"};
    take_reals(line, names, (double *const[]){&filter->gain, &filter->decay, &scale}, COUNT_OF(names));
    filter->scale = (uint32_t)MIN(scale, STATEFUL_WIDE_BITS);
    copy_to_all_pipes(target);
}

static void set_wred(Script *script, Line *line) {
    const Target target = take_target(script, line, KIND(EXTERN_WRED), "WRED unit");
    FilterCell *filter = &begin_setting(script, target)->filter;
    const char *names[] = {"time", "min", "max", "probability"};
    take_reals(line, names,
               (double *const[]){&filter->decay, &filter->least, &filter->greatest, &filter->chance},
               COUNT_OF(names));
    filter->gain = filter->decay;
    copy_to_all_pipes(target);
}

static BitsList split_digest(Bits whole, TypeMemberList leaves) {
    BitsList values = {0};
    uint32_t top = whole.width;
    FOR_EACH (const TypeMember *, leaf, leaves) {
        top -= MIN(top, leaf->type->width);
        PUSH(values, bits_slice(whole, top, leaf->type->width));
    }
    return values;
}

static void print_digest(const Line *line, TextList names, BitsList values) {
    printf("check_digest %s", line->words.at[1].text);
    FOR_EACH (const char *, name, names)
        printf(" %s:%s", name, bits_text(values.at[name_index]));
    putchar('\n');
}

static void compare_digest(Line *line, TextList names, BitsList values) {
    while (!at_end(line)) {
        const Word name = take_setting(line);
        const uint32_t which = find_name(name, names, "member");
        if (!pattern_matches(take_pattern(line, values.at[which].width), values.at[which]))
            diag_error(name.pos, "%s is %s", name.text, bits_text(values.at[which]));
    }
}

static void check_digest(Script *script, Line *line) {
    const ApiExtern *unit = take_extern(script, line, KIND(EXTERN_DIGEST), "digest");
    BitsList *digests = &device_api_extern(script->device, unit)->digests;
    const TypeMemberList leaves = type_leaves(unit->spec->type);
    TextList names = {0};
    FOR_EACH (const TypeMember *, leaf, leaves)
        PUSH(names, leaf->name);
    const bool wants_none = !at_setting(line) && accept_word(line, "none");
    if (wants_none && !at_end(line))
        refuse_line(line, "the end of the command");
    script->checks += !script->records;
    if (script->records && !digests->len)
        printf("check_digest %s none\n", line->words.at[1].text);
    else if (script->records)
        print_digest(line, names, split_digest(digests->at[0], leaves));
    else if (wants_none && digests->len)
        diag_error(script->pos, "digest '%s' has sent a message", unit->name);
    else if (!wants_none && !digests->len)
        diag_error(script->pos, "digest '%s' has sent nothing more", unit->name);
    else if (digests->len)
        compare_digest(line, names, split_digest(digests->at[0], leaves));
    if (digests->len)
        REMOVE_AT(*digests, 0);
    line->next = line->words.len;
}

const Command EXTERN_COMMANDS[] = {
    {"check_counter", "[PIPE:]COUNTER(INDEX) [packets|bytes RELATION VALUE]", check_counter, true},
    {"check_register", "[PIPE:]REGISTER(INDEX) [lo|hi|MEMBER RELATION VALUE]", check_register, true},
    {"check_digest", "DIGEST none|MEMBER:PATTERN...", check_digest, true},
    {"set_counter", "[PIPE:]COUNTER(INDEX) [packets:N] [bytes:N]", set_counter, false},
    {"set_register", "[PIPE:]REGISTER(INDEX) lo|hi|MEMBER:VALUE...", set_register, false},
    {"set_parameter", "PARAMETER VALUE", set_parameter, false},
    {"set_meter", "[PIPE:]METER(INDEX) cir:RATE cbs:BURST pir:RATE pbs:BURST", set_meter, false},
    {"set_lpf", "[PIPE:]FILTER(INDEX) rate|sample gain:NS decay:NS [scale:BITS]", set_lpf, false},
    {"set_wred", "[PIPE:]UNIT(INDEX) time:NS min:LEVEL max:LEVEL probability:P", set_wred, false},
    {0},
};
