// Cuts each varbit into chunks at the lengths that it can have. Each chunk gets a POV bit, which is written
// wherever the length or the header's validity is, so that the deparser emits just the chunks that are
// present.
#include "graph.h"

void chunks_add_end(Chunks *chunks, uint32_t end) {
    uint32_t place = 0;
    while (place < chunks->ends.len && chunks->ends.at[place] < end)
        place++;
    if (end && (place == chunks->ends.len || chunks->ends.at[place] != end))
        INSERT(chunks->ends, place, end);
}

void chunks_make_flags(const Parde *parde, Chunks *chunks) {
    for (uint32_t i = 0; i < chunks->ends.len; i++)
        PUSH(chunks->flags, add_field(parde, FIELD_VALID, text_format("%s.$valid", chunks->data->name), 1,
                                      chunks->data->pos));
}

StmtList chunks_set_length(const Chunks *chunks, uint32_t length, Pos pos) {
    StmtList writes = {0};
    FOR_EACH (Field *, flag, chunks->flags)
        PUSH(writes,
             stmt_assign(pos, expr_field(flag), expr_number(1, chunks->ends.at[flag_index] <= length)));
    return writes;
}

typedef struct {
    const Parde *parde;
    Map by_length, by_valid; // give Chunks
} Varbits;

static Chunks *length_written(const Varbits *varbits, const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || stmt->target->op != OP_FIELD)
        return NULL;
    return map_get_by_address(&varbits->by_length, stmt->target->field);
}

static void collect_ends(const Varbits *varbits, NodeList nodes) {
    FOR_EACH (const Node *, node, nodes)
        FOR_EACH (const Stmt *, write, node->writes) {
            Chunks *chunks = length_written(varbits, write);
            if (chunks && write->value->op == OP_CONST)
                chunks_add_end(chunks, (uint32_t)bits_low(write->value->value));
        }
}

// The length is still written, in case the control reads it.
static void add_flag_writes(const Varbits *varbits, const Stmt *stmt, StmtList *out) {
    const Chunks *chunks = length_written(varbits, stmt);
    if (chunks && stmt->value->op != OP_CONST)
        diag_fatal(EXIT_PROGRAM, stmt->pos,
                   "the varbit %s can be extracted and emitted, but not assigned; emit the header that it "
                   "comes from",
                   chunks->data->name);
    if (chunks)
        APPEND(*out, chunks_set_length(chunks, (uint32_t)bits_low(stmt->value->value), stmt->pos));
    if (stmt->kind != STMT_ASSIGN || stmt->target->op != OP_FIELD || expr_is_number(stmt->value, 1))
        return;
    chunks = map_get_by_address(&varbits->by_valid, stmt->target->field);
    for (uint32_t i = 0; chunks && i < chunks->flags.len; i++) {
        Expr *flag = expr_field(chunks->flags.at[i]);
        PUSH(*out, stmt_assign(stmt->pos, flag, fold_and(flag, stmt->value)));
    }
}

static StmtList with_flag_writes(StmtList stmts, void *varbits) {
    StmtList out = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        add_flag_writes(varbits, stmt, &out);
        PUSH(out, stmt);
    }
    return out;
}

// A node writes no bit twice. The flags are written with the length, and then cleared with the validity.
static StmtList last_writes(StmtList writes) {
    Map cleared = {0};
    FOR_EACH (const Stmt *, write, writes)
        if (write->target->field->kind == FIELD_VALID && !expr_is_number(write->value, 1))
            map_put_by_address(&cleared, write->target->field, (void *)write);
    StmtList kept = {0};
    FOR_EACH (Stmt *, write, writes) {
        const Stmt *last = map_get_by_address(&cleared, write->target->field);
        if (!last || last == write)
            PUSH(kept, write);
    }
    return kept;
}

static void find_varbits(Parde *parde, Varbits *varbits) {
    FOR_EACH (Field *, field, parde->pipe->fields) {
        if (!field->length || field->gress != parde->thread->gress)
            continue;
        PUSH(parde->varbits, MAKE(Chunks, .data = field));
        map_put_by_address(&varbits->by_length, field->length, LAST(parde->varbits));
        if (field->header)
            map_put_by_address(&varbits->by_valid, field->header->valid, LAST(parde->varbits));
        field->length = NULL;
    }
}

void chunk_varbits(Parde *parde) {
    Varbits varbits = {.parde = parde};
    find_varbits(parde, &varbits);
    if (!parde->varbits.len)
        return;
    const NodeList nodes = all_nodes(parde);
    collect_ends(&varbits, nodes);
    FOR_EACH (Chunks *, chunks, parde->varbits)
        chunks_make_flags(parde, chunks);
    FOR_EACH (Node *, node, nodes)
        node->writes = last_writes(with_flag_writes(node->writes, &varbits));
    edit_control(parde->pipe, parde->thread, with_flag_writes, &varbits);
}
