// A field that is reused holds several values in turn. A web is one of them: the writes that some read may
// see together, and those reads.
#include "shorten.h"

#include "pipefit/map.h"

typedef struct Web Web;

// A write of the whole field, its value at the start, or a meeting of paths.
struct Web {
    Web *parent;         // in a union-find forest
    LIST_OF(Web *) ways; // of a meeting that nothing has read yet
    bool is_pinned;      // the parser, the deparser or a register knows it by this field
    uint32_t writes;
};

typedef struct {
    const Chart *chart;
    Field *field;
    Web **seen;  // by table: what it reads, or changes in part
    Map written; // by statement
    bool is_deparsed;
    Web *web;      // the one to rename
    Field *target; // and its new field
} Weaver;

static Web *root_of(Web *web) {
    while (web && web->parent)
        web = web->parent;
    return web;
}

static void join(Web *a, Web *b) {
    a = root_of(a);
    b = root_of(b);
    if (a == b)
        return;
    b->parent = a;
    a->is_pinned |= b->is_pinned;
    a->writes += b->writes;
}

static Web *read_web(Web *web) {
    while (web->ways.len) {
        Web *way = web->ways.at[--web->ways.len];
        join(web, read_web(way));
    }
    return root_of(web);
}

// NULL stands for a path that is never taken.
static Web *meeting_of(Web *a, Web *b) {
    if (!a || !b || a == b)
        return a ? a : b;
    Web *meeting = NEW(Web);
    PUSH(meeting->ways, a);
    PUSH(meeting->ways, b);
    return meeting;
}

static bool starts_web(const Access *access) {
    return access->kind == ACCESS_WRITE && access->bits->width == access->bits->field->width &&
           access->stmt->kind == STMT_ASSIGN && access->stmt->value->op != OP_MUX;
}

static void note_reads(Weaver *weaver, const Table *table, Web *before) {
    FOR_EACH (Access, access, weaver->chart->graph->links[table->id].accesses) {
        if (access.bits->field != weaver->field || starts_web(&access))
            continue;
        Web **seen = &weaver->seen[table->id];
        *seen = *seen ? *seen : before;
        join(*seen, read_web(before));
    }
}

static Web *after_action(Weaver *weaver, const Action *action, Web *before) {
    FOR_EACH (const Stmt *, stmt, action->body) {
        if (!stmt->target || stmt->target->field != weaver->field ||
            !starts_web(&(Access){ACCESS_WRITE, stmt->target, .stmt = stmt}))
            continue;
        Web **own = (Web **)map_slot(&weaver->written, &stmt, sizeof stmt);
        return *own = *own ? *own : MAKE(Web, .writes = 1);
    }
    return before;
}

static void reach_deparser(const Weaver *weaver, Web *web) {
    if (web && weaver->is_deparsed)
        read_web(web)->is_pinned = true;
}

// What enters a branch, or with NULL what takes none. One that no action leads to is placed all the same.
static Web *entering(Weaver *weaver, const Stmt *apply, const Branch *branch, Web *before) {
    Web *web = NULL;
    FOR_EACH (const Action *, action, apply->table->actions) {
        Web *after = after_action(weaver, action, before);
        if (action->exits)
            reach_deparser(weaver, after);
        else if (branch_can_follow(apply, branch, action_index))
            web = meeting_of(web, after);
    }
    const bool has_both_sides = apply->table->condition && apply->branches.len == 2;
    return web || (!branch && (has_both_sides || !apply->table->condition)) ? web : before;
}

static Web *weave(Weaver *weaver, StmtList applies, Web *web) {
    FOR_EACH (const Stmt *, apply, applies) {
        note_reads(weaver, apply->table, web);
        Web *after = entering(weaver, apply, NULL, web);
        FOR_EACH (const Branch *, branch, apply->branches)
            after = meeting_of(after, weave(weaver, branch->body, entering(weaver, apply, branch, web)));
        web = after ? after : web;
    }
    return web;
}

static bool is_read_by_deparser(const Deparser *deparser, Field *field) {
    const Expr *bits = expr_field(field);
    ExprList parts = {0};
    FOR_EACH (const Emit *, emit, deparser->emits)
        APPEND(parts, emit->parts);
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        APPEND(parts, set->parts);
        PUSH(parts, set->session);
    }
    FOR_EACH (const Expr *, part, parts)
        if (expr_reads(part, bits))
            return true;
    return false;
}

// An extern's inputs name a field, and mean all its values. So do the keys of a shared selector.
static bool keeps_its_name(const Pipe *pipe, Field *field) {
    FOR_EACH (const Extern *, unit, pipe->externs)
        FOR_EACH (const Expr *, input, unit->inputs)
            if (expr_reads(input, expr_field(field)))
                return true;
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Key *, key, table->keys)
            if (key->value->field == field && key_is_shared(pipe, table, key))
                return true;
    return field->is_intrinsic || field->kind == FIELD_VALID;
}

static Weaver weaver_for(const Chart *chart, Field *field) {
    const Thread *thread = pipe_thread(chart->pipe, field->gress);
    Weaver weaver = {chart, field, NEW_ARRAY(Web *, chart->pipe->tables.len),
                     .is_deparsed = thread->deparser && is_read_by_deparser(thread->deparser, field)};
    if (!keeps_its_name(chart->pipe, field))
        reach_deparser(&weaver, weave(&weaver, thread->control, MAKE(Web, .is_pinned = true)));
    return weaver;
}

static Expr *renamed(Expr *expr, void *context) {
    const Weaver *weaver = context;
    return expr->op == OP_FIELD && expr->field == weaver->field
               ? expr_field_slice(weaver->target, expr->lo, expr->width)
               : expr;
}

static void rename_in_table(Weaver *weaver, Table *table) {
    const bool reads = root_of(weaver->seen[table->id]) == weaver->web;
    FOR_EACH (const Action *, action, table->actions) {
        FOR_EACH (Stmt *, stmt, action->body) {
            Web *own = map_get_by_address(&weaver->written, stmt);
            if (reads)
                stmt_rewrite_reads(stmt, renamed, weaver);
            if (own ? root_of(own) == weaver->web : reads)
                stmt->target = expr_rewrite(stmt->target, renamed, weaver);
        }
    }
    if (!reads)
        return;
    table->condition = expr_rewrite(table->condition, renamed, weaver);
    FOR_EACH (Key *, key, table->keys)
        key->value = renamed(key->value, weaver);
}

static bool rename_web(Weaver *weaver, Web *web) {
    const Field *field = weaver->field;
    weaver->web = root_of(web);
    if (!web || weaver->web->is_pinned)
        return false;
    weaver->target = pipe_add_field(weaver->chart->pipe, field->gress, FIELD_TEMPORARY, field->name,
                                    field->width, field->pos);
    FOR_EACH (Table *, table, weaver->chart->graph->flow->order)
        rename_in_table(weaver, table);
    return true;
}

bool rename_value(const Chart *chart, const Stmt *write, bool must_be_alone) {
    Weaver weaver = weaver_for(chart, write->target->field);
    Web *web = root_of(map_get_by_address(&weaver.written, write));
    return web && (!must_be_alone || web->writes == 1) && rename_web(&weaver, web);
}

// The web of the table's write, or else of its read.
static Web *web_at(const Weaver *weaver, const Table *table, bool of_write) {
    FOR_EACH (Access, access, weaver->chart->graph->links[table->id].accesses)
        if (of_write && access.bits->field == weaver->field && starts_web(&access))
            return root_of(map_get_by_address(&weaver->written, access.stmt));
    return root_of(weaver->seen[table->id]);
}

bool rename_link(const Chart *chart, const Dependency *link) {
    if (link->kind != DEPEND_ANTI && link->kind != DEPEND_OUTPUT)
        return false;
    Weaver weaver = weaver_for(chart, (Field *)link->field);
    Web *first = web_at(&weaver, link->before, link->kind == DEPEND_OUTPUT),
        *second = web_at(&weaver, link->after, true);
    return first && second && first != second && (rename_web(&weaver, second) || rename_web(&weaver, first));
}

bool is_known_outside(const Pipe *pipe, Field *field) {
    const Deparser *deparser = pipe_thread(pipe, field->gress)->deparser;
    return keeps_its_name(pipe, field) || (deparser && is_read_by_deparser(deparser, field));
}
