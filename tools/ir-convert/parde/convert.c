// Converts each thread's parsers and deparser ("parde"). convert_parde lists the passes in their order.
//
// A parser is first unrolled into a graph of nodes (graph.h), and last becomes the chip's states (states.h).
// What the parser cannot do becomes a prologue of the control, and what the deparser cannot do becomes an
// epilogue.
#include "../parde.h"

#include "graph.h"
#include "pipefit/chip.h"

static StmtList before_exits(StmtList stmts, void *context) {
    const Parde *parde = context;
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_EXIT)
            APPEND(out, stmts_clone(parde->epilogue));
        PUSH(out, stmt);
    }
    return out;
}

static void extend_control(Parde *parde) {
    if (parde->epilogue.len)
        edit_control(parde->pipe, parde->thread, before_exits, parde);
    APPEND(parde->prologue, parde->thread->control);
    APPEND(parde->prologue, parde->epilogue);
    parde->thread->control = parde->prologue;
}

void convert_parde(Module *module, Pipe *pipe) {
    FOR_EACH (Thread *, thread, pipe->threads) {
        Parde parde = {.chip = module_chip(module), .pipe = pipe, .thread = thread};
        if (thread->gress == GRESS_GHOST) {
            join_ghost_inputs(&parde);
            continue;
        }
        FOR_EACH (const Parser *, parser, thread->parsers) {
            PUSH(parde.starts, unroll_parser(&parde, parser));
            check_counter_stack(&parde, LAST(parde.starts));
        }
        chunk_varbits(&parde);
        if (thread->gress == GRESS_EGRESS)
            complete_egress_parsers(&parde);
        find_field_usage(&parde);
        convert_deparser(&parde);
        find_field_usage(&parde);
        build_parser_states(&parde);
        extend_control(&parde);
        drop_parser_errors(&parde);
    }
}
