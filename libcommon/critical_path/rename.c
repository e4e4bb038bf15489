// Renaming, which removes anti and output dependencies. A field that is reused holds several values in turn.
// A web is one of them: the writes that some read may see together, and those reads. One forward walk builds
// the webs of a field by union-find, with a phi where paths join, and a web that nothing outside the control
// knows can then move to a field of its own.
#include "rewrites.h"

#include "pipefit/map.h"

typedef struct Web Web;

// A write of the whole field, its value at the start, or a phi where paths join.
struct Web {
    Web *parent;             // in a union-find forest
    LIST_OF(Web *) operands; // of a phi that nothing has read yet
    bool is_pinned;          // the parser, the deparser or a register knows it by this field
    uint32_t writes;
};

typedef struct {
    const Analysis *analysis;
    Field *field;
    Web **seen;  // by table: what it reads, or changes in part
    Map written; // by statement
    bool is_deparsed;
    Web *web;      // the one to rename
    Field *target; // and its new field
} Renamer;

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

// A phi joins its operands into one web only once something reads it.
static Web *read_web(Web *web) {
    while (web->operands.len) {
        Web *operand = web->operands.at[--web->operands.len];
        join(web, read_web(operand));
    }
    return root_of(web);
}

// NULL stands for a path that is never taken.
static Web *phi_of(Web *a, Web *b) {
    if (!a || a == b)
        return b;
    if (!b)
        return a;
    Web *phi = NEW(Web);
    PUSH(phi->operands, a);
    PUSH(phi->operands, b);
    return phi;
}

static bool starts_web(const Access *access) {
    return access->kind == ACCESS_WRITE && access->bits->width == access->bits->field->width &&
           access->stmt->kind == STMT_ASSIGN && access->stmt->value->op != OP_MUX;
}

static void note_reads(Renamer *renamer, const Table *table, Web *before) {
    FOR_EACH (Access, access, renamer->analysis->graph->links[table->id].accesses) {
        if (access.bits->field != renamer->field || starts_web(&access))
            continue;
        Web **seen = &renamer->seen[table->id];
        if (!*seen)
            *seen = before;
        join(*seen, read_web(before));
    }
}

static Web *after_action(Renamer *renamer, const Action *action, Web *before) {
    FOR_EACH (const Stmt *, stmt, action->body) {
        if (!stmt->target || stmt->target->field != renamer->field ||
            !starts_web(&(Access){ACCESS_WRITE, stmt->target, .stmt = stmt}))
            continue;
        Web **own = (Web **)map_slot(&renamer->written, &stmt, sizeof stmt);
        if (!*own)
            *own = MAKE(Web, .writes = 1);
        return *own;
    }
    return before;
}

static void reach_deparser(const Renamer *renamer, Web *web) {
    if (web && renamer->is_deparsed)
        read_web(web)->is_pinned = true;
}

// The web that enters a branch, or with NULL that takes none. A branch that no action leads to is placed all
// the same, and gets the web from before the table.
static Web *entering(Renamer *renamer, const Stmt *apply, const Branch *branch, Web *before) {
    Web *web = NULL;
    FOR_EACH (const Action *, action, apply->table->actions) {
        Web *after = after_action(renamer, action, before);
        if (action->exits)
            reach_deparser(renamer, after);
        else if (branch_can_follow(apply, branch, action_index))
            web = phi_of(web, after);
    }
    if (web)
        return web;
    // A gateway has no actions. Only one with a single side lets packets pass it by.
    const bool can_pass_by = apply->table->condition && apply->branches.len != 2;
    return branch || can_pass_by ? before : NULL;
}

static Web *walk_webs(Renamer *renamer, StmtList applies, Web *web) {
    FOR_EACH (const Stmt *, apply, applies) {
        note_reads(renamer, apply->table, web);
        Web *after = entering(renamer, apply, NULL, web);
        FOR_EACH (const Branch *, branch, apply->branches)
            after = phi_of(after, walk_webs(renamer, branch->body, entering(renamer, apply, branch, web)));
        if (after)
            web = after;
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

static Renamer find_webs(const Analysis *analysis, Field *field) {
    const Thread *thread = pipe_thread(analysis->pipe, field->gress);
    Renamer renamer = {analysis, field, NEW_ARRAY(Web *, analysis->pipe->tables.len),
                       .is_deparsed = thread->deparser && is_read_by_deparser(thread->deparser, field)};
    if (!keeps_its_name(analysis->pipe, field))
        reach_deparser(&renamer, walk_webs(&renamer, thread->control, MAKE(Web, .is_pinned = true)));
    return renamer;
}

static Expr *renamed(Expr *expr, void *context) {
    const Renamer *renamer = context;
    if (expr->op != OP_FIELD || expr->field != renamer->field)
        return expr;
    return expr_field_slice(renamer->target, expr->lo, expr->width);
}

static void rename_in_table(Renamer *renamer, Table *table) {
    const bool reads = root_of(renamer->seen[table->id]) == renamer->web;
    FOR_EACH (const Action *, action, table->actions) {
        FOR_EACH (Stmt *, stmt, action->body) {
            Web *own = map_get_by_address(&renamer->written, stmt);
            if (reads)
                stmt_rewrite_reads(stmt, renamed, renamer);
            // A write that starts no web changes the one that the table reads.
            const bool writes_web = own ? root_of(own) == renamer->web : reads;
            if (writes_web)
                stmt->target = expr_rewrite(stmt->target, renamed, renamer);
        }
    }
    if (!reads)
        return;
    table->condition = expr_rewrite(table->condition, renamed, renamer);
    FOR_EACH (Key *, key, table->keys)
        key->value = renamed(key->value, renamer);
}

static bool rename_web(Renamer *renamer, Web *web) {
    const Field *field = renamer->field;
    renamer->web = root_of(web);
    if (!web || renamer->web->is_pinned)
        return false;
    renamer->target = pipe_add_field(renamer->analysis->pipe, field->gress, FIELD_TEMPORARY, field->name,
                                     field->width, field->pos);
    FOR_EACH (Table *, table, renamer->analysis->graph->flow->order)
        rename_in_table(renamer, table);
    return true;
}

bool rename_value(const Analysis *analysis, const Stmt *write, bool must_be_alone) {
    Renamer renamer = find_webs(analysis, write->target->field);
    Web *web = root_of(map_get_by_address(&renamer.written, write));
    return web && (!must_be_alone || web->writes == 1) && rename_web(&renamer, web);
}

// The web of the table's write, or else of its read.
static Web *web_at(const Renamer *renamer, const Table *table, bool of_write) {
    FOR_EACH (Access, access, renamer->analysis->graph->links[table->id].accesses)
        if (of_write && access.bits->field == renamer->field && starts_web(&access))
            return root_of(map_get_by_address(&renamer->written, access.stmt));
    return root_of(renamer->seen[table->id]);
}

bool rename_link(const Analysis *analysis, const Dependency *link) {
    if (link->kind != DEPEND_ANTI && link->kind != DEPEND_OUTPUT)
        return false;
    Renamer renamer = find_webs(analysis, (Field *)link->field);
    Web *first = web_at(&renamer, link->before, link->kind == DEPEND_OUTPUT);
    Web *second = web_at(&renamer, link->after, true);
    return first && second && first != second &&
           (rename_web(&renamer, second) || rename_web(&renamer, first));
}

// A gateway is tested again in each stage that has a table of its, so the writer would wait for them all.
Table *save_tested_field(const Analysis *analysis, const Dependency *link) {
    Table *gateway = link->before;
    const ApplySite *site = &analysis->sites[gateway->id];
    if (link->kind != DEPEND_ANTI || !gateway->condition || !site->list ||
        link->field->width > WIDEST_CONTAINER_BITS ||
        ancestor_in(analysis, site->list, link->after) == gateway)
        return NULL;
    Renamer renamer = {analysis, .field = (Field *)link->field};
    renamer.target = pipe_add_field(analysis->pipe, gateway->gress, FIELD_TEMPORARY, link->field->name,
                                    link->field->width, gateway->pos);
    gateway->condition = expr_rewrite(gateway->condition, renamed, &renamer);
    Stmt *copy = stmt_assign(gateway->pos, expr_field(renamer.target), expr_field(renamer.field));
    Stmt *apply = apply_of_clause(analysis->pipe, gateway->gress, stmts_of(copy), gateway->pos);
    INSERT(*site->list, site_index(site), apply);
    return apply->table;
}

bool is_read_outside_tables(const Pipe *pipe, Field *field) {
    const Deparser *deparser = pipe_thread(pipe, field->gress)->deparser;
    return keeps_its_name(pipe, field) || (deparser && is_read_by_deparser(deparser, field));
}
