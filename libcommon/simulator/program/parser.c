// Runs a parser before it has rows. From the start state, it runs each state's statements and takes the first
// transition that matches. It takes the packet with its prefix, and gives fields, a cursor and an error code.
#include "../guide.h"
#include "pipefit/parde.h"
#include "program.h"

void parser_fail(Pass *pass, uint32_t error) {
    if (!pass->has_stopped)
        pass->parser_error |= error;
    pass->has_stopped = true;
}

static bool has_bits(Pass *pass, uint64_t count) {
    if (count > (uint64_t)pass->input.len * 8 - pass->cursor)
        parser_fail(pass, PARSER_PARTIAL_HEADER);
    return !pass->has_stopped;
}

void parser_advance(Pass *pass, uint64_t bits) {
    if (has_bits(pass, bits))
        pass->cursor += bits;
}

Bits parser_look_ahead(Pass *pass, const Expr *lookahead) {
    has_bits(pass, (uint64_t)lookahead->lo + lookahead->width);
    return bytes_read(pass->input, pass->cursor + lookahead->lo, lookahead->width);
}

// NULL if the stack is full.
static const Header *extracted_header(Pass *pass, const Stmt *extract) {
    if (!extract->stack)
        return extract->header;
    const uint64_t next = bits_low(phv_field(pass->phv, extract->stack->next_index));
    return next < extract->stack->elements.len ? extract->stack->elements.at[next] : NULL;
}

// A flexible header has no padding yet, so it is rounded up to bytes here as it is when it is emitted.
void parser_extract(Pass *pass, const Stmt *extract) {
    const Header *header = extracted_header(pass, extract);
    const uint64_t varying = extract->value ? evaluate_number(pass, extract->value) : 0;
    uint64_t size = 0;
    bool is_flexible = false, fits = header != NULL;
    for (uint32_t i = 0; fits && i < header->fields.len; i++) {
        const Field *field = header->fields.at[i];
        fits = !field->length || (varying <= field->width && varying % 8 == 0);
        size += field->length ? varying : field->width;
        is_flexible |= field->is_flexible;
    }
    pass->has_stopped |= !fits;
    if (!fits || !has_bits(pass, size))
        return;
    FOR_EACH (const Field *, field, header->fields) {
        const uint32_t width = field->length ? (uint32_t)varying : field->width;
        const Bits data = bytes_read(pass->input, pass->cursor, width);
        phv_write(pass->phv, field, 0, bits_concat(data, bits_of(field->width - width, 0)));
        if (field->length)
            phv_set_number(pass->phv, field->length, width);
        pass->cursor += width;
    }
    if (is_flexible)
        pass->cursor += -pass->cursor % 8 + junk_padding(pass->device, header->type);
    phv_set_number(pass->phv, header->valid, 1);
    if (extract->stack)
        phv_set_number(pass->phv, extract->stack->next_index,
                       (uint64_t)INDEX_OF(extract->stack->elements, header) + 1);
}

bool value_set_has(Pass *pass, const Extern *value_set, Bits key) {
    FOR_EACH (const Pattern *, pattern, device_extern(pass->device, value_set)->patterns)
        if (pattern_matches(pattern, bits_resize(key, pattern->value.width, false)))
            return true;
    return false;
}

// The chip has no state that rejects: a parser that goes there ends as if it had accepted.
static const State *next_state(Pass *pass, const State *state) {
    const BitsList keys = evaluate_all(pass, state->keys);
    if (pass->has_stopped)
        return NULL;
    FOR_EACH (const Transition *, transition, state->transitions) {
        bool matches;
        if (transition->value_set)
            matches = value_set_has(pass, transition->value_set, evaluate_joined(pass, state->keys));
        else
            matches = patterns_match(transition->patterns, keys);
        if (matches) {
            guide_note(pass, transition);
            return transition->next;
        }
    }
    parser_fail(pass, PARSER_NO_MATCH);
    return NULL;
}

static void give_output(Pass *pass, ParserOutput output, uint64_t value) {
    FOR_EACH (const Field *, field, pass->program->parser_outputs[pass->thread->gress])
        if (parser_output(field) == output)
            phv_set_number(pass->phv, field, value);
}

// From `pipe` on, a state has no effect unless the packet has all the bytes that it consumes.
static void run_state(Pass *pass, const State *state) {
    const Stmt *last = state->body.len ? LAST(state->body) : NULL;
    if (pass->thread->deparser && last && last->kind == STMT_ADVANCE)
        has_bits(pass, evaluate_number(pass, last->value));
    run_stmts(pass, state->body);
    end_state_checksums(pass);
}

bool run_parser(Pass *pass) {
    pass->is_parsing = true;
    give_output(pass, PARSER_OUTPUT_TIMESTAMP, pass->device->now);
    const State *state = pass->thread->parsers.at[pass_parser_number(pass)]->start;
    for (uint32_t step = 0; state; step++) {
        pass_trace(pass, "state %s", state->name);
        if (step == PARSER_STEP_LIMIT)
            parser_fail(pass, PARSER_TIMEOUT);
        run_state(pass, state);
        state = next_state(pass, state);
    }
    pass->is_parsing = false;
    deposit_residuals(pass);
    if (pass->parser_error)
        give_output(pass, PARSER_OUTPUT_ERROR, pass->parser_error);
    return pass->program->reads_parser_error[pass->thread->gress];
}
