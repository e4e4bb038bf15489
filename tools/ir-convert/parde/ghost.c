// The chip gives the ghost thread its intrinsic fields in one container, so they become slices of one field.
#include "../parde.h"
#include "graph.h"

enum { INPUT_BITS = 32 };

static Expr *read_input(Expr *expr, void *context) {
    const Parde *parde = context;
    if (expr->op != OP_FIELD || expr->field->gress != GRESS_GHOST)
        return expr;
    const Header *header = expr->field->header;
    if (!header || !header->fields.len || !header->fields.at[0]->is_intrinsic)
        return expr;
    if (expr->field == header->valid)
        return expr_number(1, 1);
    return expr_field_slice(parde->thread->input, bits_below_in_header(expr->field) + expr->lo, expr->width);
}

// The chip starts the thread only if it has an input, so there is one even if nothing reads it.
void join_ghost_inputs(Parde *parde) {
    parde->thread->input = intrinsic_field(parde, "gh_intr_md", INPUT_BITS);
    rewrite_control_reads(parde->pipe, read_input, parde);
}

void add_idle_ghost(const Module *module, Pipe *pipe) {
    FOR_EACH (const Pipe *, other, module->pipes) {
        const Thread *ghost = pipe_thread(other, GRESS_GHOST);
        if (ghost && !pipe_thread(pipe, GRESS_GHOST))
            PUSH(pipe->threads, MAKE(Thread, .gress = GRESS_GHOST, .pos = ghost->pos));
    }
}
