// Ingress drops a packet that has a parser error, unless the program reads parser_err. The chip's parser does
// not drop one that has also failed a checksum, so where it verifies any, the control does the dropping.
#include "graph.h"
#include "pipefit/liveness.h"

static bool verifies_checksum(const Thread *thread) {

    FOR_EACH (const Parser *, parser, thread->parsers)
        FOR_EACH (const State *, state, parser->states)
            FOR_EACH (const Stmt *, stmt, state->body)
                if (expr_contains_call(stmt->value, METHOD_VERIFY))
                    return true;
    return false;
}

bool survives_errors(const Parde *parde) {
    FOR_EACH (const Field *, field, parde->pipe->fields)
        if (field->gress == parde->thread->gress && is_marked(&parde->is_read, field) &&
            parser_output(field) == PARSER_OUTPUT_ERROR)
            return true;
    return parde->thread->gress == GRESS_EGRESS;
}

// The deparser's intrinsic inputs that the parser writes.
static void add_parsed_inputs(const Parde *parde, FieldList *fields) {
    DeparserInput input;
    FOR_EACH (const Parser *, parser, parde->thread->parsers)
        FOR_EACH (const State *, state, parser->states)
            FOR_EACH (const Stmt *, write, state->body)
                if (write->target && deparser_input(parde->chip, write->target->field, &input))
                    PUSH_UNIQUE(*fields, write->target->field);
}

// Those that the deparser reads, and that the control has always written by then.
static void add_control_outputs(const Parde *parde, FieldList *fields) {
    Thread skipped = *parde->thread;
    skipped.control = (StmtList){0};
    Liveness liveness = liveness_new(parde->pipe);
    const Live needed = liveness_walk(&liveness, parde->thread), sent = liveness_walk(&liveness, &skipped);
    FOR_EACH (Field *, field, parde->pipe->fields)
        if (set_meets_range(sent.read, liveness.first_bit[field->id], field->width) &&
            !is_live(&liveness, needed, expr_field(field)))
            PUSH_UNIQUE(*fields, field);
}

// What runs in place of the control for a packet that has an error. It undoes the parser's writes to the
// deparser's inputs, so that the packet goes nowhere. It also clears the fields that the control would have
// written, or their live ranges would reach back to the parser.
static StmtList in_place_of_control(const Parde *parde) {
    const Pos pos = parde->thread->parsers.at[0]->pos;
    FieldList fields = {0};
    add_parsed_inputs(parde, &fields);
    add_control_outputs(parde, &fields);
    StmtList stmts = {0};
    FOR_EACH (Field *, field, fields) {
        DeparserInput input;
        if (deparser_input(parde->chip, field, &input) && input.starts_invalid)
            PUSH(stmts, MAKE(Stmt, .kind = STMT_INVALIDATE, .pos = pos, .target = expr_field(field)));
        else
            PUSH(stmts, stmt_assign(pos, expr_field(field), expr_number(field->width, 0)));
    }
    return stmts;
}

// A flag that each parser sets as it ends. It takes less room than parser_err.
static Expr *flag_at_ends(const Parde *parde) {
    Expr *flag = expr_field(add_field(parde, FIELD_METADATA, "$ended", 1, parde->thread->pos));
    FOR_EACH (Parser *, parser, parde->thread->parsers) {
        State *end = MAKE(State, .name = "$end", .pos = parser->pos);
        PUSH(end->body, stmt_assign(end->pos, flag, expr_number(1, 1)));
        PUSH(end->transitions, MAKE(Transition, .pos = end->pos));
        FOR_EACH (const State *, state, parser->states)
            FOR_EACH (Transition *, transition, state->transitions)
                if (!transition->next)
                    transition->next = end;
        ADD_TO_POOL(parde->pipe->states, end);
        PUSH(parser->states, end);
    }
    return flag;
}

static Expr *has_no_error(const Parde *parde) {
    enum { ERROR_BITS = 16 };
    if (parde->chip->parser->stops_short_rows)
        return flag_at_ends(parde);
    Field *error = intrinsic_field(parde, "ig_intr_md_from_prsr.parser_err", ERROR_BITS);
    return expr_binary(OP_EQUAL, expr_field(error), expr_number(error->width, 0));
}

void drop_parser_errors(Parde *parde) {
    Thread *thread = parde->thread;
    if (survives_errors(parde) || !verifies_checksum(thread))
        return;
    thread->control = stmts_of(stmt_if(thread->parsers.at[0]->pos, has_no_error(parde), thread->control,
                                       in_place_of_control(parde)));
}
