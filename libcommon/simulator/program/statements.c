// Interprets statements in order, for parsers, controls, actions and deparsers, until an exit or a parser
// error stops the pass.
#include "../guide.h"
#include "program.h"

static void copy_header(Phv *phv, const Header *to, const Header *from) {
    FOR_EACH (const Field *, field, to->fields) {
        const Field *source = from->fields.at[field_index];
        phv_write(phv, field, 0, phv_read(phv, source, 0, field->width));
        if (field->length && source->length)
            phv_set_number(phv, field->length, bits_low(phv_field(phv, source->length)));
    }
    phv_write(phv, to->valid, 0, phv_field(phv, from->valid));
}

// Moves each element up by `count`, which may be negative. The places that nothing fills become invalid.
static void shift_stack(Phv *phv, const Stack *stack, int64_t count) {
    const int64_t size = stack->elements.len;
    for (int64_t step = 0; step < size; step++) {
        const int64_t to = count > 0 ? size - 1 - step : step;
        const int64_t from = to - count;
        if (from >= 0 && from < size)
            copy_header(phv, stack->elements.at[to], stack->elements.at[from]);
        else
            phv_set_number(phv, stack->elements.at[to]->valid, 0);
    }
    const int64_t next = (int64_t)bits_low(phv_field(phv, stack->next_index)) + count;
    phv_set_number(phv, stack->next_index, (uint64_t)MAX(0, MIN(next, size)));
}

static void run_assignment(Pass *pass, const Stmt *stmt) {
    if (stmt->value->op == OP_CALL && stmt->value->method == METHOD_GET) {
        defer_residual(pass, stmt->value->unit, stmt->target, 0);
        return;
    }
    const Bits value = evaluate(pass, stmt->value);
    if (pass->has_stopped)
        return;
    assign(pass, stmt->target, value);
    const Header *header = stmt->target->op == OP_FIELD ? stmt->target->field->header : NULL;
    if (header && header->valid == stmt->target->field && bits_is_zero(value))
        fill_with_junk(pass->device, pass->phv, header->fields);
}

static void run_call(Pass *pass, const Stmt *call) {
    switch (call->unit->spec->kind) {
    case EXTERN_CHECKSUM:
    case EXTERN_PARSER_COUNTER: call_parser_unit(pass, call); return;
    case EXTERN_MIRROR:
    case EXTERN_RESUBMIT:
    case EXTERN_DIGEST:
    case EXTERN_PKTGEN: deparser_call(pass, call); return;
    default: break;
    }
    const BitsList values = call_extern(pass, call);
    FOR_EACH (const Expr *, target, call->results) {
        const Bits value = target_index < values.len ? values.at[target_index] : (Bits){0};
        assign(pass, target, value);
    }
    if (pass->activation)
        PUSH(pass->activation->calls, (CallResults){call->unit, values});
}

static void run_if(Pass *pass, const Stmt *stmt) {
    const StmtList *arm = evaluate_number(pass, stmt->value) ? &stmt->body : &stmt->otherwise;
    guide_note(pass, arm);
    run_stmts(pass, *arm);
}

static void run_stmt(Pass *pass, const Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_ASSIGN: run_assignment(pass, stmt); break;
    case STMT_CALL: run_call(pass, stmt); break;
    case STMT_INVALIDATE: phv_invalidate(pass->phv, stmt->target->field); break;
    case STMT_IF: run_if(pass, stmt); break;
    case STMT_BLOCK: run_stmts(pass, stmt->body); break;
    case STMT_APPLY: run_apply(pass, stmt); break;
    case STMT_EXIT: pass->has_stopped = true; break;
    case STMT_PUSH_FRONT: shift_stack(pass->phv, stmt->stack, stmt->count); break;
    case STMT_POP_FRONT: shift_stack(pass->phv, stmt->stack, -(int64_t)stmt->count); break;
    case STMT_EXTRACT: parser_extract(pass, stmt); break;
    case STMT_ADVANCE: parser_advance(pass, evaluate_number(pass, stmt->value)); break;
    case STMT_VERIFY:
        if (!evaluate_number(pass, stmt->value))
            pass->has_stopped = true;
        break;
    case STMT_EMIT: deparser_emit(pass, stmt->header); break;
    }
}

void run_stmts(Pass *pass, StmtList stmts) {
    for (uint32_t i = 0; i < stmts.len && !pass->has_stopped; i++)
        run_stmt(pass, stmts.at[i]);
}
