// Refuses memories that the ghost thread shares with another, unless the user promises that they never
// collide. The ghost thread runs in ingress's time slots, so a queue report can share a cycle with a packet.
// An ALU that both then call would mix up their addresses.
#include "../symbolic/edit.h"
#include "../symbolic/steps.h"
#include "calls.h"
#include "fuse.h"
#include "pipefit/assume.h"

static const char ASSUMPTION[] = "ghost-collision";

// By extern, a call of the thread to its memory.
static const Stmt **calls_by_memory(Module *module, const Pipe *pipe, const Thread *thread) {
    const Stmt **calls = NEW_ARRAY(const Stmt *, pipe->externs.len);
    const Steps *steps = steps_of(module, pipe, thread);
    FOR_EACH (const Step *, step, steps->all)
        if (is_memory_call(step->stmt))
            calls[stateful_memory(step->stmt->unit)->id] = step->stmt;
    return calls;
}

static Expr *find_ghost_input(Expr *expr, void *found) {
    const Field *field = expr->field;
    if (field && field->is_intrinsic && field->gress != GRESS_GHOST &&
        text_starts_with(field->name, "gh_intr_md."))
        *(const Field **)found = field;
    return expr;
}

void check_ghost_sharing(Module *module, Pipe *pipe) {
    const Thread *ghost = pipe_thread(pipe, GRESS_GHOST);
    if (!ghost)
        return;
    const Stmt **own = calls_by_memory(module, pipe, ghost);
    FOR_EACH (const Thread *, thread, pipe->threads) {
        if (thread == ghost)
            continue;
        const Stmt **others = calls_by_memory(module, pipe, thread);
        FOR_EACH (const Extern *, memory, pipe->externs)
            if (others[memory->id] && own[memory->id] &&
                !assume_or_refuse(
                    pipe, ASSUMPTION, own[memory->id]->pos,
                    "%s and the ghost thread both use %s, and the chip would mix up two calls that "
                    "come in one cycle",
                    Gress_name(thread->gress), memory->name))
                diag_note(others[memory->id]->pos, "%s uses it here", Gress_name(thread->gress));
    }
    const Field *input = NULL;
    rewrite_control_reads(pipe, find_ghost_input, (void *)&input);
    if (input)
        assume_or_refuse(pipe, ASSUMPTION, input->pos,
                         "ingress reads %s as 0, even if a report of a queue comes in the packet's cycle",
                         input->name);
    diag_stop_on_errors();
}
