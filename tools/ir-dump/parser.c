// The parse graph: states, or rows once they are formed.
#include "dot.h"
#include "dump.h"
#include "pipefit/expr.h"

static void draw_state(FILE *out, const State *state) {
    const char *id = text_format("state%u", state->id);
    TextList lines = {0};
    PUSH(lines, state->name);
    FOR_EACH (const Stmt *, stmt, state->body)
        PUSH(lines, text_format("  %s", stmt_summary(stmt)));
    FOR_EACH (const Expr *, key, state->keys)
        PUSH(lines, text_format("  select %s", expr_text(key, NULL)));
    dot_node(out, id, text_join(lines, "\n"), "");
    FOR_EACH (const Transition *, transition, state->transitions) {
        const char *next = ParserEnd_name(transition->end);
        if (transition->next)
            next = text_format("state%u", transition->next->id);
        dot_edge(out, id, next, state->keys.len ? transition_case(transition) : "", "");
    }
}

static void draw_rows(FILE *out, const RowParser *parser, uint32_t place) {
    const RowState *state = parser->states.at[place];
    const char *id = text_format("state%u", place);
    dot_node(out, id, text_format("%s\n  select %s", state->name, row_key_text(state)), "style=rounded");
    FOR_EACH (const Row *, row, state->rows) {
        const char *row_id = text_format("%s_row%u", id, row_index);
        dot_node(out, row_id, text_join(row_steps(parser, row), "\n"), "");
        dot_edge(out, id, row_id, row_case_text(row), "");
        const char *next = row->next ? text_format("state%u", row->next) : "accept";
        dot_edge(out, row_id, next, "", "");
    }
}

static const RowParser *rows_of(const Pipe *pipe, const Thread *thread, uint32_t place) {
    for (uint32_t i = 0; pipe->bundle && i < pipe->bundle->parsers.len; i++)
        if (pipe->bundle->parsers.at[i]->gress == thread->gress &&
            pipe->bundle->parsers.at[i]->parser == place)
            return pipe->bundle->parsers.at[i];
    return NULL;
}

void draw_parser(FILE *out, const Pipe *pipe, const Thread *thread, uint32_t place) {
    const Parser *parser = thread->parsers.at[place];
    const RowParser *rows = rows_of(pipe, thread, place);
    dot_open(out, parser->name);
    dot_node(out, "entry", text_format("%s %s", Gress_name(thread->gress), parser->name), "shape=plaintext");
    dot_edge(out, "entry", text_format("state%u", rows ? 0 : parser->start->id), "", "");
    if (rows) {
        for (uint32_t state = 0; state < rows->states.len; state++)
            draw_rows(out, rows, state);
    } else {
        FOR_EACH (const State *, state, parser->states)
            draw_state(out, state);
    }
    dot_close(out);
}
