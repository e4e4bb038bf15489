// Builds the dependency graph of a pipe whose controls hold only applies. The tables are visited in
// topological order, and each is linked to the earlier ones that it depends on: by control, by the bits that
// both touch, by the orderings of an allocation, by the parts of a register, or by a shared action profile.
// Of several dependencies between two tables, the strongest is kept. Tables that no packet runs both of get
// none.
#include "pipefit/dependency.h"

#include "pipefit/assume.h"
#include "pipefit/expr.h"
#include "pipefit/partitions.h"
#include "pipefit/profiles.h"
#include "pipefit/stages.h"
#include "pipefit/stateful.h"

typedef struct {
    Table *table;
    const Access *access;
    Set later; // the tables that can run after the access
} Use;

typedef LIST_OF(Use) UseList;

typedef struct {
    DependencyGraph *graph;
    UseList *reads, *writes; // by field, those of the tables so far
    Dependency **latest;     // by table: its newest link to a successor
    const Set *exclusions;
} GraphBuilder;

const char *dependency_kind_name(DependencyKind kind) {
    static const char *const NAMES[] = {"control", "anti", "output", "action", "match"};
    return NAMES[kind];
}

static void add_link(GraphBuilder *builder, Dependency link) {
    Dependency **known = &builder->latest[link.before->id];
    if (*known && (*known)->after == link.after) {
        if (link.kind > (*known)->kind)
            **known = link;
        return;
    }
    *known = CLONE(Dependency, &link);
    PUSH(builder->graph->links[link.before->id].successors, *known);
    PUSH(builder->graph->links[link.after->id].predecessors, *known);
}

static void add_control_link(GraphBuilder *builder, Table *before, Table *after) {
    add_link(builder, (Dependency){before, after, DEPEND_CONTROL, NULL, before->pos, after->pos});
}

bool dependency_names_table(const char *name, const Table *table) {
    const char *full = table->api ? table->api->name : table->name;
    return text_equal(name, full) || text_ends_with(full, text_format(".%s", name)) ||
           text_ends_with(name, text_format(".%s", full));
}

static bool ignores(const Table *table, const Table *other) {
    FOR_EACH (const Annotation *, annotation, table->annotations)
        if (text_equal(annotation->name, "ignore_table_dependency") && annotation->args.len &&
            dependency_names_table(annotation->args.at[0], other))
            return true;
    return false;
}

bool dependency_is_ignored(const Table *a, const Table *b) {
    return ignores(a, b) || ignores(b, a);
}

DependencyKind dependency_between(const Access *first, const Access *second) {
    if (first->kind != ACCESS_WRITE)
        return DEPEND_ANTI;
    switch (second->kind) {
    case ACCESS_WRITE: return DEPEND_OUTPUT;
    case ACCESS_READ: return DEPEND_ACTION;
    default: return DEPEND_MATCH;
    }
}

// The constant that the access writes to the bits that it shares with `other`; NULL if it writes none.
static Expr *constant_written(const Access *access, const Expr *other) {
    const Stmt *stmt = access->stmt;
    if (access->kind != ACCESS_WRITE || stmt->kind != STMT_ASSIGN || stmt->value->op != OP_CONST)
        return NULL;
    const Expr *target = access->bits;
    const uint32_t from = MAX(target->lo, other->lo);
    const uint32_t to = MIN(target->lo + target->width, other->lo + other->width);
    return expr_slice(stmt->value, from - target->lo, to - from);
}

// Two writes of one constant, as of a drop flag, may come in either order.
static bool writes_commute(const Access *a, const Access *b) {
    const Expr *first = constant_written(a, b->bits);
    if (!first)
        return false;
    const Expr *second = constant_written(b, a->bits);
    return second && expr_equal(first, second);
}

static void link_to_uses(GraphBuilder *builder, Table *table, const Access *access, UseList uses) {
    FOR_EACH (Use, use, uses) {
        const Dependency *known = builder->latest[use.table->id];
        const DependencyKind kind = dependency_between(use.access, access);
        if ((known && known->after == table && known->kind >= kind) || !set_has(use.later, table->id) ||
            !expr_overlaps(use.access->bits, access->bits) || writes_commute(use.access, access) ||
            dependency_is_ignored(table, use.table) || flags_exclude(builder->exclusions, table, use.table))
            continue;
        add_link(builder,
                 (Dependency){use.table, table, kind, access->bits->field, use.access->pos, access->pos});
    }
}

// Whether an access would get no link that an earlier one of the same table does not get.
static bool is_subsumed(Use use, Use earlier) {
    if (earlier.table != use.table || !expr_equal(earlier.access->bits, use.access->bits) ||
        !set_includes(earlier.later, use.later))
        return false;
    return !constant_written(earlier.access, use.access->bits) || writes_commute(earlier.access, use.access);
}

static void note_use(GraphBuilder *builder, Table *table, const Access *access) {
    const TableFlow *flow = &builder->graph->flow->tables[table->id];
    Use use = {table, access, flow->after};
    if (access->action)
        use.later = flow->after_action[INDEX_OF(table->actions, access->action)];
    UseList *by_field = access->kind == ACCESS_WRITE ? builder->writes : builder->reads;
    UseList *uses = &by_field[access->bits->field->id];
    if (!uses->len || !is_subsumed(use, LAST(*uses)))
        PUSH(*uses, use);
}

static void link_by_fields(GraphBuilder *builder, Table *table) {
    const AccessList accesses = table_accesses(table);
    builder->graph->links[table->id].accesses = accesses;
    for (const Access *access = accesses.at; access < accesses.at + accesses.len; access++) {
        link_to_uses(builder, table, access, builder->writes[access->bits->field->id]);
        if (access->kind == ACCESS_WRITE)
            link_to_uses(builder, table, access, builder->reads[access->bits->field->id]);
    }
    for (const Access *access = accesses.at; access < accesses.at + accesses.len; access++)
        note_use(builder, table, access);
}

// A table depends on those in whose branches it stands. It also keeps its order with each table that can
// exit.
static void link_by_control(GraphBuilder *builder, Table *table, TableList exits) {
    const Flow *flow = builder->graph->flow;
    FOR_EACH (Table *, parent, flow->tables[table->id].parents)
        add_control_link(builder, parent, table);
    const TableList candidates = table_can_exit(table) ? flow->order : exits;
    FOR_EACH (Table *, before, candidates)
        if (table_can_precede(flow, before, table))
            add_control_link(builder, before, table);
}

static void link_by_orderings(GraphBuilder *builder, Table *table, OrderingList orderings) {
    FOR_EACH (const Ordering *, ordering, orderings) {
        if (!builder->graph->flow->tables[ordering->before->id].apply_count ||
            !table_can_precede(builder->graph->flow, ordering->before, table))
            diag_usage("the IR is not valid: an ordering puts %s before %s, which it cannot precede",
                       ordering->before->name, table->name);
        const DependencyKind kind = ordering->is_strict ? DEPEND_OUTPUT : DEPEND_ANTI;
        add_link(builder, (Dependency){ordering->before, table, kind, ordering->field, ordering->before->pos,
                                       table->pos});
    }
}

// The parts of a large register lie in rising stages. `users` are the tables so far.
static void link_by_parts(GraphBuilder *builder, Table *table, TableList users) {
    const ExternList memories = table_memories(table);
    FOR_EACH (const Extern *, part, memories)
        for (uint32_t i = 0; part->first_entry && i < users.len; i++) {
            const ExternList others = table_memories(users.at[i]);
            FOR_EACH (const Extern *, other, others)
                if (stateful_is_earlier_part(other, part) &&
                    table_can_precede(builder->graph->flow, users.at[i], table))
                    add_link(builder,
                             (Dependency){users.at[i], table, DEPEND_OUTPUT, NULL, part->pos, table->pos});
        }
}

// Tables that address one profile for one packet each need a stage, with a copy of it.
static void link_by_profiles(GraphBuilder *builder, const Pipe *pipe, Table *table, TableList earlier) {
    if (!table_profile(table))
        return;
    const ProfileUse harmless =
        assumption_is_used(pipe, "shared-extern") ? PROFILE_USED_IDLY : PROFILE_USED_ONCE;
    FOR_EACH (Table *, other, earlier)
        if (profile_use(pipe, builder->graph->flow, other, table) > harmless &&
            !flags_exclude(builder->exclusions, table, other))
            add_link(builder, (Dependency){other, table, DEPEND_OUTPUT, NULL, other->pos, table->pos});
}

static void join_partners(DependencyGraph *graph, const Table *a, const Table *b) {
    TableList all = {0};
    APPEND(all, graph->links[a->id].partners);
    if (CONTAINS(all, b))
        return;
    APPEND(all, graph->links[b->id].partners);
    FOR_EACH (const Table *, member, all)
        graph->links[member->id].partners = all;
}

static void find_partners(DependencyGraph *graph, const Pipe *pipe) {
    const Table **first_user = NEW_ARRAY(const Table *, pipe->externs.len);
    FOR_EACH (Table *, table, graph->flow->order) {
        PUSH(graph->links[table->id].partners, table);
        const ExternList memories = table_memories(table);
        FOR_EACH (const Extern *, memory, memories) {
            if (stateful_can_copy(memory))
                continue;
            if (first_user[memory->id])
                join_partners(graph, first_user[memory->id], table);
            first_user[memory->id] = table;
        }
    }
}

DependencyGraph *dependency_graph(const Pipe *pipe, OrderingList orderings) {
    DependencyGraph *graph =
        MAKE(DependencyGraph, .flow = flow_of(pipe), .links = NEW_ARRAY(TableLinks, pipe->tables.len));
    GraphBuilder builder = {graph, NEW_ARRAY(UseList, pipe->fields.len), NEW_ARRAY(UseList, pipe->fields.len),
                            NEW_ARRAY(Dependency *, pipe->tables.len), flagged_exclusions(pipe, graph->flow)};
    OrderingList *orderings_before = NEW_ARRAY(OrderingList, pipe->tables.len);
    FOR_EACH (Ordering *, ordering, orderings)
        PUSH(orderings_before[ordering->after->id], ordering);
    TableList exits = {0};
    FOR_EACH (Table *, table, graph->flow->order) {
        link_by_control(&builder, table, exits);
        link_by_fields(&builder, table);
        link_by_orderings(&builder, table, orderings_before[table->id]);
        const TableList earlier = {graph->flow->order.at, table_index, 0};
        link_by_parts(&builder, table, earlier);
        link_by_profiles(&builder, pipe, table, earlier);
        if (table_can_exit(table))
            PUSH(exits, table);
    }
    find_partners(graph, pipe);
    estimate_stages(graph);
    return graph;
}
