// The table flow: which table or test follows which. At `midend`, plain statements are left out.
#include "dot.h"
#include "dump.h"
#include "pipefit/expr.h"
#include "pipefit/map.h"

typedef struct {
    FILE *out;
    const Span *spans;
    Map drawn; // a table may be applied in several places
    uint32_t tests;
} Drawing;

static const char *draw_stmts(Drawing *drawing, StmtList stmts, const char *next);

static bool is_first_time(Drawing *drawing, const char *what) {
    const bool is_new = !map_get(&drawing->drawn, what);
    map_put(&drawing->drawn, what, drawing);
    return is_new;
}

static void draw_edge(Drawing *drawing, const char *from, const char *to, const char *label) {
    if (is_first_time(drawing, text_format("%s %s %s", from, to, label)))
        dot_edge(drawing->out, from, to, label, "");
}

static const char *branch_label(const Table *table, const Branch *branch) {
    TextList names = {0};
    FOR_EACH (uint32_t, action, branch->actions)
        PUSH(names, table->actions.at[action]->name);
    if (branch->kind == BRANCH_ACTIONS)
        return text_join(names, "\n");
    return BranchKind_name(branch->kind);
}

static void draw_test(Drawing *drawing, const char *id, StmtList body, StmtList otherwise, const char *next) {
    draw_edge(drawing, id, draw_stmts(drawing, body, next), "true");
    draw_edge(drawing, id, draw_stmts(drawing, otherwise, next), "false");
}

static void draw_outcomes(Drawing *drawing, const char *id, const Stmt *apply, const char *next) {
    const Table *table = apply->table;
    FOR_EACH (const Branch *, branch, apply->branches)
        draw_edge(drawing, id, draw_stmts(drawing, branch->body, next), branch_label(table, branch));
    FOR_EACH (const Action *, action, table->actions) {
        if (action->exits)
            draw_edge(drawing, id, "end", action->name);
        else if (branch_can_follow(apply, NULL, action_index))
            draw_edge(drawing, id, next, apply->branches.len ? "otherwise" : "");
    }
}

static const char *draw_apply(Drawing *drawing, const Stmt *apply, const char *next) {
    const char *id = dot_table_id(apply->table);
    if (is_first_time(drawing, id))
        dot_table(drawing->out, apply->table, drawing->spans[apply->table->id], "");
    if (apply->table->condition)
        draw_test(drawing, id, body_on(apply, true), body_on(apply, false), next);
    else
        draw_outcomes(drawing, id, apply, next);
    return id;
}

static const char *draw_if(Drawing *drawing, const Stmt *stmt, const char *next) {
    const char *id = text_format("test%u", drawing->tests++);
    dot_node(drawing->out, id,
             text_format("if (%s)\n%s", expr_text(stmt->value, NULL), place_text(stmt->pos)),
             "style=rounded");
    draw_test(drawing, id, stmt->body, stmt->otherwise, next);
    return id;
}

// Returns the node at which they start.
static const char *draw_stmts(Drawing *drawing, StmtList stmts, const char *next) {
    for (uint32_t i = stmts.len; i--;) {
        const Stmt *stmt = stmts.at[i];
        switch (stmt->kind) {
        case STMT_APPLY: next = draw_apply(drawing, stmt, next); break;
        case STMT_IF: next = draw_if(drawing, stmt, next); break;
        case STMT_BLOCK: next = draw_stmts(drawing, stmt->body, next); break;
        case STMT_EXIT: next = "end"; break;
        default: break;
        }
    }
    return next;
}

void draw_flow(FILE *out, const Module *module, const Pipe *pipe, const Thread *thread) {
    Drawing drawing = {out, .spans = table_spans(pipe, final_placement(module, pipe))};
    dot_open(out, control_name(thread));
    dot_node(out, "entry", text_format("%s %s", Gress_name(thread->gress), control_name(thread)),
             "shape=plaintext");
    draw_edge(&drawing, "entry", draw_stmts(&drawing, thread->control, "end"), "");
    dot_close(out);
}
