// Adds what the chip's mirroring needs beside the program's own lists: lists that mirror nothing, for the
// values of mirror_type that have none, and the choice of which packet egress mirrors.
#include "deparser.h"
#include "pipefit/layout.h"

// A mask of the values of mirror_type that have a list.
static uint32_t listed_types(const Parde *parde) {
    uint32_t types = 0;
    FOR_EACH (const FieldSet *, set, parde->thread->deparser->sets)
        types |= (uint32_t)(set->unit->spec->kind == EXTERN_MIRROR) << set->number;
    return types;
}

// These types go to session 0, which the driver leaves disabled. For type 0 alone, ingress's selector serves
// as the session: it is zero then, and has its container to itself.
static void add_idle_lists(Parde *parde, Field *selector, uint32_t types) {
    const Thread *thread = parde->thread;
    const bool is_ingress = thread->gress == GRESS_INGRESS;
    Extern *unit =
        MAKE(Extern, .name = is_ingress ? "$drop_mirror" : "$idle_mirror", .gress = thread->gress,
             .pos = thread->pos, .spec = MAKE(ExternSpec, .kind = EXTERN_MIRROR, .type_name = "Mirror"));
    ADD_TO_POOL(parde->pipe->externs, unit);
    Expr *session = expr_field(selector);
    if (types != 1 || !is_ingress)
        session = value_in_field(parde, expr_number(parde->chip->deparser->session_bits, 0), thread->pos);
    FOR_EACH_BIT (type, types)
        PUSH(thread->deparser->sets, MAKE(FieldSet, .unit = unit, .selector = selector,
                                          .number = (uint32_t)type, .session = session, .pos = thread->pos));
}

// Replaces each invalidation of the selector by a write of type 0, which mirrors nothing too.
static StmtList keep_valid(StmtList stmts, void *selector) {
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_INVALIDATE && stmt->target->field == selector)
            stmt = stmt_assign(stmt->pos, stmt->target, expr_number(stmt->target->width, 0));
        PUSH(out, stmt);
    }
    return out;
}

// Left to itself, the chip would mirror the packet as it came to egress.
static void mirror_outgoing_packets(Parde *parde) {
    if (annotation_find(parde->pipe->annotations, "disable_egress_mirror_io_select_initialization"))
        return;
    Field *choice = intrinsic_field(parde, "eg_intr_md_for_dprsr.mirror_io_select", 1);
    mark(&parde->is_set, choice);
    FOR_EACH (Node *, start, parde->starts)
        if (!node_writes(start, choice))
            PUSH(start->writes, stmt_assign(start->pos, expr_field(choice), expr_number(1, 1)));
}

void complete_mirrors(Parde *parde) {
    const ChipDeparser *chip = parde->chip->deparser;
    const bool is_ingress = parde->thread->gress == GRESS_INGRESS;
    // Such a chip must not drop a packet outright, so every packet is mirrored, if only to nowhere.
    const bool drops =
        is_ingress && chip->drops_by_mirror && !annotation_find(parde->pipe->annotations, NO_DROP_MIRROR);
    const uint32_t listed = listed_types(parde);
    if (!listed && !drops)
        return;
    if (!is_ingress && chip->has_mirror_choice)
        mirror_outgoing_packets(parde);
    Field *selector = selector_field(parde, "mirror_type", chip->mirror);
    const uint32_t given = possible_values_of(parde, selector);
    // A chip without valid bits mirrors even by a list that was never set up. A constant type that has no
    // list can clear the selector's flag, but one that is computed may be any.
    const bool is_unchecked = !parde->chip->phv->has_valid_bits && given == bit_run(0, 1U << selector->width);
    if (!drops && !is_unchecked)
        return;
    const uint32_t idle = (given | drops) & ~listed;
    if (idle)
        add_idle_lists(parde, selector, idle);
    if (drops && idle & 1)
        edit_control(parde->pipe, parde->thread, keep_valid, selector);
}
