// The program, as text that a P4 programmer can read.
#include "pipefit/describe.h"
#include "pipefit/print.h"
#include "pipefit/stmt.h"

typedef struct {
    FILE *out;
    Module *module;
    const Action *action; // names the parameters
} Printer;

static void print_stmts(const Printer *printer, uint32_t depth, StmtList stmts);

void dump_line(FILE *out, uint32_t depth, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(out, "%*s%s\n", (int)(4 * depth), "", text_vformat(format, arguments));
    va_end(arguments);
}

static const char *list_text(const Printer *printer, ExprList exprs) {
    TextList parts = {0};
    FOR_EACH (const Expr *, expr, exprs)
        PUSH(parts, expr_text(expr, printer->action));
    return text_join(parts, ", ");
}

static const char *annotations_text(AnnotationList annotations) {
    TextList parts = {0};
    FOR_EACH (const Annotation *, note, annotations) {
        if (note->args.len)
            PUSH(parts, text_format("@%s(%s) ", note->name, text_join(note->args, ", ")));
        else
            PUSH(parts, text_format("@%s ", note->name));
    }
    return text_join(parts, "");
}

static const char *call_text(const Printer *printer, const Stmt *call) {
    ExprList operands = {0};
    if (call->index)
        PUSH(operands, call->index);
    APPEND(operands, call->args);
    const char *sign = call->results.len ? " = " : "";
    return text_format("%s%s%s.%s(%s)", list_text(printer, call->results), sign, call->unit->name,
                       Method_name(call->method), list_text(printer, operands));
}

static const char *simple_text(const Printer *printer, const Stmt *stmt) {
    const char *target = stmt->target ? expr_text(stmt->target, printer->action) : "";
    const char *value = stmt->value ? expr_text(stmt->value, printer->action) : "";
    switch (stmt->kind) {
    case STMT_ASSIGN: return text_format("%s = %s", target, value);
    case STMT_CALL: return call_text(printer, stmt);
    case STMT_INVALIDATE: return text_format("invalidate(%s)", target);
    case STMT_PUSH_FRONT: return text_format("%s.push_front(%u)", stmt->stack->name, stmt->count);
    case STMT_POP_FRONT: return text_format("%s.pop_front(%u)", stmt->stack->name, stmt->count);
    case STMT_EXTRACT: {
        const char *header = stmt->header ? stmt->header->name : text_format("%s.next", stmt->stack->name);
        return text_format("extract(%s%s)", header, text_prefixed(", ", value));
    }
    case STMT_ADVANCE: return text_format("advance(%s)", value);
    case STMT_VERIFY: return text_format("verify(%s, %u)", value, stmt->count);
    case STMT_EMIT: return text_format("emit(%s)", stmt->header->name);
    default: return "exit";
    }
}

const char *stmt_summary(const Stmt *stmt) {
    if (stmt->kind == STMT_IF)
        return text_format("if (%s) ...", expr_text(stmt->value, NULL));
    return stmt->kind == STMT_BLOCK ? "{ ... }" : simple_text(&(Printer){0}, stmt);
}

static void print_if(const Printer *printer, uint32_t depth, const Expr *condition, StmtList body,
                     StmtList otherwise, const char *remark) {
    dump_line(printer->out, depth, "if (%s) {%s", expr_text(condition, printer->action), remark);
    print_stmts(printer, depth + 1, body);
    if (otherwise.len)
        dump_line(printer->out, depth, "} else {");
    print_stmts(printer, depth + 1, otherwise);
    dump_line(printer->out, depth, "}");
}

static void print_apply(const Printer *printer, uint32_t depth, const Stmt *apply) {
    const Table *table = apply->table;
    if (table->condition) {
        print_if(printer, depth, table->condition, body_on(apply, true), body_on(apply, false),
                 text_format(" // %s", table->name));
        return;
    }
    const char *ending = apply->branches.len ? " {" : ";";
    dump_line(printer->out, depth, "%s.apply()%s", table->name, ending);
    FOR_EACH (const Branch *, branch, apply->branches) {
        TextList labels = {0};
        FOR_EACH (uint32_t, action, branch->actions)
            PUSH(labels, table->actions.at[action]->name);
        const char *label = labels.len ? text_join(labels, ", ") : BranchKind_name(branch->kind);
        dump_line(printer->out, depth + 1, "%s:", label);
        print_stmts(printer, depth + 2, branch->body);
    }
    if (apply->branches.len)
        dump_line(printer->out, depth, "}");
}

static void print_block(const Printer *printer, uint32_t depth, const char *heading, StmtList body) {
    const char *closing = body.len ? "" : "}";
    dump_line(printer->out, depth, "%s{%s", heading, closing);
    print_stmts(printer, depth + 1, body);
    if (body.len)
        dump_line(printer->out, depth, "}");
}

static void print_stmts(const Printer *printer, uint32_t depth, StmtList stmts) {
    FOR_EACH (const Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_IF)
            print_if(printer, depth, stmt->value, stmt->body, stmt->otherwise, "");
        else if (stmt->kind == STMT_APPLY)
            print_apply(printer, depth, stmt);
        else if (stmt->kind == STMT_BLOCK)
            print_block(printer, depth, annotations_text(stmt->annotations), stmt->body);
        else
            dump_line(printer->out, depth, "%s;%s", simple_text(printer, stmt),
                      text_prefixed(" // early clobber of ", list_text(printer, stmt->clobbers)));
    }
}

static void print_action(Printer printer, const Action *action) {
    TextList parameters = {0};
    FOR_EACH (const Parameter *, parameter, action->parameters)
        PUSH(parameters, text_format("bit<%u> %s", parameter->width, parameter->name));
    printer.action = action;
    const char *keyword = action->is_clause ? "clause" : "action";
    const char *exits = action->exits ? "exits " : "";
    print_block(&printer, 1,
                text_format("%s %s(%s) %s", keyword, action->name, text_join(parameters, ", "), exits),
                action->body);
}

static const char *action_call_text(const Table *table, uint32_t action, BitsList args) {
    TextList parts = {0};
    FOR_EACH (Bits, arg, args)
        PUSH(parts, bits_text(arg));
    return text_format("%s(%s)", table->actions.at[action]->name, text_join(parts, ", "));
}

static void print_table(const Printer *printer, const Table *table) {
    const char *purpose = table->is_housekeeping ? text_format(", the %s", table_label(table)) : "";
    dump_line(printer->out, 0, "%stable %s { // line %u%s", annotations_text(table->annotations), table->name,
              table->pos.line, purpose);
    FOR_EACH (const Key *, key, table->keys) {
        const char *mask = key->mask.width ? text_format(" & %s", bits_text(key->mask)) : "";
        dump_line(printer->out, 1, "key %s%s : %s;", expr_text(key->value, NULL), mask,
                  MatchKind_name(key->match));
    }
    FOR_EACH (const Action *, action, table->actions)
        print_action(*printer, action);
    const char *qualifier = table->has_const_default ? "const " : "";
    if (table->api || table->actions.len > 1)
        dump_line(printer->out, 1, "%sdefault_action = %s;", qualifier,
                  action_call_text(table, table->default_action, table->default_args));
    if (table->keys.len)
        dump_line(printer->out, 1, "size = %u;", table->size);
    FOR_EACH (const Extern *, unit, table->externs)
        dump_line(printer->out, 1, "uses %s;", unit->name);
    const EntryList entries = table_entries(printer->module, table);
    FOR_EACH (const Entry *, entry, entries)
        dump_line(printer->out, 1, "(%s) : %s;", patterns_text(entry->patterns),
                  action_call_text(table, entry->action, entry->args));
    dump_line(printer->out, 0, "}");
}

static void print_extern(const Printer *printer, const Pipe *pipe, const Extern *unit) {
    TextList facts = {0};
    if (unit->spec->size)
        PUSH(facts, text_format("%u", unit->spec->size));
    FOR_EACH (const Extern *, used, unit->uses)
        PUSH(facts, used->name);
    const char *direct = unit->spec->is_direct ? "direct " : "";
    const char *heading = text_format("%s%s(%s) %s", direct, ExternKind_name(unit->spec->kind),
                                      text_join(facts, ", "), unit->name);
    if (unit->setup) {
        dump_line(printer->out, 0, "%s {", heading);
        dump_stateful_alu(printer->out, pipe, unit);
        dump_line(printer->out, 0, "}");
    } else if (unit->program) {
        dump_line(printer->out, 0, "%s; // program %u", heading, unit->program->slot);
    } else if (unit->body.len) {
        print_block(printer, 0, text_format("%s ", heading), unit->body);
    } else {
        dump_line(printer->out, 0, "%s;%s", heading,
                  text_prefixed(" // reads ", list_text(printer, unit->inputs)));
    }
    if (unit->overflow.len)
        print_block(printer, 0, text_format("overflow of %s ", unit->name), unit->overflow);
    if (unit->underflow.len)
        print_block(printer, 0, text_format("underflow of %s ", unit->name), unit->underflow);
}

static void print_state(const Printer *printer, const State *state) {
    dump_line(printer->out, 1, "state %s {", state->name);
    print_stmts(printer, 2, state->body);
    if (state->keys.len)
        dump_line(printer->out, 2, "select (%s)", list_text(printer, state->keys));
    FOR_EACH (const Transition *, transition, state->transitions)
        dump_line(printer->out, 2, "%s: %s;", transition_case(transition), transition_target(transition));
    dump_line(printer->out, 1, "}");
}

static void print_deparser(const Printer *printer, const Thread *thread) {
    dump_line(printer->out, 0, "%s deparser {", Gress_name(thread->gress));
    print_stmts(printer, 1, thread->deparser_body);
    if (thread->deparser) {
        FOR_EACH (const Emit *, emit, thread->deparser->emits)
            dump_line(printer->out, 1, "if (%s) emit(%s);", emit->when->name,
                      list_text(printer, emit->parts));
        FOR_EACH (const FieldSet *, set, thread->deparser->sets) {
            const char *session = set->session ? text_format("%s; ", expr_text(set->session, NULL)) : "";
            dump_line(printer->out, 1, "if (%s == %u) %s.emit(%s%s);", set->selector->name, set->number,
                      set->unit->name, session, list_text(printer, set->parts));
        }
        FOR_EACH (const Field *, field, thread->deparser->intrinsics)
            dump_line(printer->out, 1, "reads %s;", field->name);
    }
    dump_line(printer->out, 0, "}");
}

static void print_thread(const Printer *printer, const Pipe *pipe, const Thread *thread) {
    FOR_EACH (const Parser *, parser, thread->parsers) {
        dump_line(printer->out, 0, "\n%s parser %s { // starts in %s", Gress_name(thread->gress),
                  parser->name, parser->start->name);
        FOR_EACH (const State *, state, parser->states)
            print_state(printer, state);
        dump_line(printer->out, 0, "}");
    }
    FOR_EACH (const Extern *, unit, pipe->externs)
        if (unit->gress == thread->gress)
            print_extern(printer, pipe, unit);
    FOR_EACH (const Table *, table, pipe->tables)
        if (table->gress == thread->gress && !table->condition)
            print_table(printer, table);
    print_block(printer, 0, text_format("%s control ", Gress_name(thread->gress)), thread->control);
    if (thread->gress != GRESS_GHOST)
        print_deparser(printer, thread);
}

void dump_pipe(FILE *out, Module *module, const Pipe *pipe) {
    dump_line(out, 0, "\npipe %s", pipe->name);
    FOR_EACH (const Thread *, thread, pipe->threads)
        print_thread(&(Printer){out, module, NULL}, pipe, thread);
    if (pipe->allocation)
        dump_allocation(out, module, pipe);
    if (pipe->placement)
        dump_placement(out, pipe->placement);
    if (pipe->bundle)
        dump_bundle(out, pipe->bundle);
}
