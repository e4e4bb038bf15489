// Places one table in the stage in hand, with the gateways that it needs.
//
// The table must be ready: its dependencies are met, and control can reach it. It must not write a container
// that another table of the stage writes for the same packet. Its untested conditions are merged into as few
// gateways as will hold them, the last of which shares the table's logical table if it can. fit.h then
// decides whether the stage has the resources. If any step fails, the trail undoes them all.
#include "run.h"

static const TableLinks *links_of(const Run *run, const Node *node) {
    return &run->problem->graph->links[node->table->id];
}

static bool contains(const Node *ancestor, const Node *node) {
    return set_has(ancestor->inside, node->table->id);
}

static bool is_placed(const Run *run, const Node *node) {
    const Progress *progress = &run->progress[node->table->id];
    return progress->parts && !progress->entries;
}

static bool join_sources_are_done(const Run *run, const TableSeq *seq) {
    FOR_EACH (const TableSeq *, source, seq->sources)
        if (run->seq_left[source->id] || !run->progress[source->owner->table->id].parts ||
            !join_sources_are_done(run, source))
            return false;
    return true;
}

static bool dependency_is_met(const Run *run, const Node *node, const Dependency *link) {
    const Node *before = run->problem->nodes[link->before->id];
    if (!link->before->condition)
        return is_placed(run, before) &&
               run->progress[link->before->id].last_stage + dependency_needs_stage(link) <= run->stage;
    // A condition above the node is tested on the way to it. Any other must have had its last test.
    return contains(before, node) || is_done(run, before) ||
           (before->is_tested_once && is_placed(run, before));
}

static bool is_ready(const Run *run, const Node *node) {
    if (links_of(run, node)->earliest > run->stage || !join_sources_are_done(run, node->seq))
        return false;
    FOR_EACH (const Dependency *, link, links_of(run, node)->predecessors) {
        const bool goes_with_it =
            !dependency_needs_stage(link) && CONTAINS(links_of(run, node)->partners, link->before);
        if (!goes_with_it && !dependency_is_met(run, node, link))
            return false;
    }
    const Node *parent = parent_of(node);
    if (!parent)
        return true;
    const bool needs_new_test = parent->table->condition && !run->progress[parent->table->id].instance;
    return needs_new_test ? is_ready(run, parent) : is_placed(run, parent);
}

static bool overwrites(const Run *run, const Node *node, const Node *gateway) {
    FOR_EACH (const Dependency *, link, links_of(run, node)->predecessors)
        if (link->before == gateway->table)
            return link->kind != DEPEND_CONTROL;
    return false;
}

// Whether the node overwrites a field of a condition above it, which has more tables to place. The condition
// cannot be tested again after that, so this test must lock the thread.
static bool forces_lock(const Run *run, const Node *node, const Node *gateway) {
    const Progress *progress = &run->progress[gateway->table->id];
    return gateway->table->condition && !progress->instance && overwrites(run, node, gateway) &&
           progress->left > 1;
}

static bool must_go_last(const Run *run, const Node *node, bool may_split) {
    bool goes_last = may_split || !node->is_leaf || node->is_tested_once || table_can_exit(node->table);
    for (const Node *above = parent_of(node); above; above = parent_of(above))
        goes_last |= forces_lock(run, node, above);
    return goes_last;
}

// The assembler sees partners as exclusive only if they lie under the same tests. So if one must go last, and
// thus needs new tests, all do.
static bool any_must_go_last(const Run *run, const Node *node, bool may_split) {
    FOR_EACH (const Table *, partner, links_of(run, node)->partners)
        if (must_go_last(run, run->problem->nodes[partner->id], may_split))
            return true;
    return false;
}

static bool take_locks(Run *run, Instance *instance) {
    if ((!instance->node->is_leaf || instance->node->is_tested_once) && !lock(run, instance))
        return false;
    for (Instance *above = instance->parent; above; above = above->parent)
        if ((above->node->is_tested_once || forces_lock(run, instance->node, above->node)) &&
            !lock(run, above))
            return false;
    return true;
}

static bool is_in_join(const Node *node) {
    return node && (node->seq->is_join || is_in_join(parent_of(node)));
}

// A container that both write for some packet, or 0.
static Container shared_container(const Run *run, const Node *first, const Node *second) {
    const TableFlow *flow = &run->problem->graph->flow->tables[first->table->id];
    const bool by_action =
        contains(first, second) ||
        (is_in_join(second) && table_can_precede(run->problem->graph->flow, first->table, second->table));
    for (uint32_t action = 0; action < first->table->actions.len; action++) {
        if (by_action && !set_has(flow->after_action[action], second->table->id))
            continue;
        FOR_EACH_MEMBER (container, first->action_containers[action])
            if (set_has(second->containers, container))
                return container;
    }
    return 0;
}

static void reject(Run *run, const Node *node, Rejection rejection) {
    const uint32_t id = node->table->id;
    const Instance *instance = run->progress[id].instance;
    const uint32_t first_stage = instance ? instance->stage : run->stage;
    if (run->rejections[id].stage < first_stage)
        run->earlier_rejections[id] = run->rejections[id];
    rejection.stage = run->stage;
    run->rejections[id] = rejection;
    if (!node->is_explained)
        return;
    if (rejection.conflict)
        note_deferral(run, node, "container conflict: %s writes %s there", rejection.conflict->table->name,
                      container_name(rejection.container));
    else
        note_deferral(run, node, "not enough %s", rejection.shortage);
}

static bool conflicts_with(Run *run, const Instance *instance, const Instance *other) {
    if (other == instance || !sets_meet(other->node->containers, instance->node->containers) ||
        instances_exclude(run, other, instance))
        return false;
    const Container container = shared_container(run, other->node, instance->node);
    if (container)
        reject(run, instance->node,
               (Rejection){"container ALUs", .conflict = other->node, .container = container});
    return container;
}

// A container has one ALU in a stage, so two tables that one packet runs there cannot both write it. A split
// table holds its containers from its first part to its last, also in a stage that it skips.
static bool has_container_conflict(Run *run, const Instance *instance) {
    FOR_EACH (const Instance *, other, run->stage_tables)
        if (conflicts_with(run, instance, other))
            return true;
    FOR_EACH (const Node *, node, run->problem->order) {
        const Progress *progress = &run->progress[node->table->id];
        if (progress->parts && progress->entries && !node->table->condition &&
            conflicts_with(run, instance, progress->instance))
            return true;
    }
    return false;
}

Shortage offer_logical(Run *run, Offer offered) {
    Stage *fuller = NULL;
    const Shortage shortage = stage_add(run->resources, &offered, &fuller);
    run->offers++;
    if (shortage)
        return shortage;
    PUSH(run->stage_states, fuller);
    CHANGE(run, run->resources, fuller);
    CHANGE(run, run->logical_count, run->logical_count + !offered.logical->is_bare);
    return NULL;
}

static bool offer(Run *run, const Node *node, Offer offered) {
    const Shortage shortage = offer_logical(run, offered);
    if (shortage)
        reject(run, node, (Rejection){.shortage = shortage});
    return !shortage;
}

static LogicalTable *new_logical(const Run *run, const Table *table) {
    return MAKE(LogicalTable, .name = table->name, .gress = table->gress, .stage = run->stage);
}

// Offers the table's next part as `logical`, which may have a gateway already.
static bool add_part(Run *run, Instance *instance, LogicalTable *logical, bool may_split) {
    const Node *node = instance->node;
    Progress *progress = &run->progress[node->table->id];
    logical->table = node->table;
    logical->name = node->table->name;
    logical->is_bare =
        can_join_always_run(run->problem, node) && run->stage_tables.len < MAX_STAGE_TABLES / 2;
    logical->part = progress->parts;
    logical->first_entry = node->demand.entries - progress->entries;
    if (!offer(
            run, node,
            (Offer){logical, progress->entries, may_split, node->hit_successors, run->strategy.preference}))
        return false;
    if (instance->last_part)
        CHANGE(run, instance->last_part->next_part, logical);
    else
        CHANGE(run, instance->first_part, logical);
    CHANGE(run, instance->last_part, logical);
    CHANGE(run, progress->parts, progress->parts + 1);
    const uint32_t taken = may_split ? MIN(progress->entries, logical->entries) : progress->entries;
    CHANGE(run, progress->entries, progress->entries - taken);
    CHANGE(run, progress->last_stage, run->stage);
    return true;
}

// Whether the conditions, less the innermost, are known to need more gateways than a stage has. That spares
// planning a long nest, which is slow.
static bool outer_are_too_many(const Run *run, GuardList conditions) {
    for (uint32_t holds = 0; holds < 2 && conditions.len > 1; holds++) {
        const uint32_t key[] = {conditions.at[conditions.len - 2].table->id, holds, conditions.len - 1};
        const GatewayChain *outer = map_find(&run->problem->gateway_chains, key, sizeof key);
        if (outer && !outer->len)
            return true;
    }
    return false;
}

// The arm of a guard that leads on: to the next guard, or from the last one to `success`.
static const TableSeq *onward_arm(InstanceList guards, uint32_t index, const TableSeq *success) {
    return index + 1 < guards.len ? guards.at[index + 1]->seq : success;
}

// The gateways for these guards. They are planned once for all runs.
static const GatewayChain *chain_for(Run *run, InstanceList guards, const TableSeq *success) {
    GuardList conditions = {0};
    FOR_EACH (const Instance *, guard, guards) {
        const TableSeq *arm = onward_arm(guards, guard_index, success);
        PUSH(conditions, (Guard){guard->node->table, arm == arm_taken(guard->node, true, 0)});
    }
    const uint32_t key[] = {LAST(conditions).table->id, LAST(conditions).holds, conditions.len};
    const ArenaPool pool = arena_use(LASTING_POOL);
    GatewayChain **chain = (GatewayChain **)map_slot(&run->problem->gateway_chains, key, sizeof key);
    if (!*chain) {
        const GatewayChain planned = outer_are_too_many(run, conditions)
                                         ? (GatewayChain){0}
                                         : plan_gateways(run->problem->layout, conditions);
        *chain = CLONE(GatewayChain, &planned);
    }
    arena_use(pool);
    return *chain;
}

// Whether a row of the gateway leads to what all the guards guard.
static bool reaches_guarded(const PlannedGateway *link, uint32_t guard_count) {
    FOR_EACH (RowTarget, row_target, link->targets)
        if (row_target.leaves && row_target.number == guard_count)
            return true;
    return false;
}

// Whether the table can share the logical table of the chain's last gateway. No earlier gateway may then lead
// to it.
static bool can_attach(const GatewayChain *chain, uint32_t guard_count, const Node *node) {
    for (uint32_t i = 0; i + 1 < chain->len; i++)
        if (reaches_guarded(&chain->at[i], guard_count))
            return false;
    return !node->table->condition && node->demand.can_take_gateway &&
           (guard_count == 1 || !node->demand.has_one_bypass);
}

// A copy of a planned gateway, whose rows this run can link.
static Gateway *own_gateway(const PlannedGateway *link, InstanceList guards, bool runs_table) {
    Gateway *gateway = CLONE(Gateway, link->gateway);
    gateway->rows = (GatewayRowList){0};
    if (!gateway->conditions.len)
        PUSH(gateway->conditions, guards.at[0]->node->table);
    FOR_EACH (RowTarget, row_target, link->targets) {
        GatewayRow *row = CLONE(GatewayRow, gateway_row(link->gateway, row_target_index));
        row->runs_table = runs_table && row_target.leaves && row_target.number == guards.len;
        if (row_target_index < link->gateway->rows.len)
            PUSH(gateway->rows, row);
        else
            gateway->miss = row;
    }
    return gateway;
}

// Tests nested conditions together, on the way to the arm `success`. If `table` is not NULL, it shares the
// logical table of the last gateway.
static bool place_merged_test(Run *run, InstanceList guards, const TableSeq *success, Instance *table,
                              bool may_split) {
    const GatewayChain *chain = chain_for(run, guards, success);
    const Node *subject = table ? table->node : LAST(guards)->node;
    MergedTest *merged = MAKE(MergedTest, .success = success, .runs_table = table);
    if (!chain->len) {
        run->offers++;
        reject(run, subject, (Rejection){.shortage = "gateways"});
        return false;
    }
    if (table && !can_attach(chain, guards.len, table->node))
        return false;
    FOR_EACH (Instance *, guard, guards) {
        const TableSeq *arm = onward_arm(guards, guard_index, success);
        PUSH(merged->guards, guard);
        PUSH(merged->failures, arm_taken(guard->node, arm != arm_taken(guard->node, true, 0), 0));
        if (guard_index)
            CHANGE(run, guard->is_fixed, true);
    }
    for (const PlannedGateway *link = chain->at; link < chain->at + chain->len; link++) {
        const bool takes_table = table && link == &LAST(*chain);
        LogicalTable *logical = new_logical(run, guards.at[0]->node->table);
        logical->gateway = own_gateway(link, guards, takes_table);
        PUSH(merged->gateways, (PlacedGateway){logical, link});
        const bool fits = takes_table ? add_part(run, table, logical, may_split)
                                      : offer(run, subject, (Offer){.logical = logical});
        if (!fits)
            return false;
    }
    CHANGE(run, guards.at[0]->merged, merged);
    CHANGE(run, guards.at[0]->entry, merged->gateways.at[0].logical);
    if (table)
        CHANGE(run, table->is_fixed, true);
    return true;
}

// Places the new gateways and the table in as few logical tables as will do. It tries the table with all its
// guards, then with only the innermost, and last by itself. `apart` counts the outer guards that get gateways
// of their own.
static bool add_logicals(Run *run, InstanceList guards, Instance *instance, bool may_split) {
    for (uint32_t apart = 0; apart < guards.len; apart = MAX(apart + 1, guards.len - 1)) {
        const uint32_t mark = run->trail.len;
        const InstanceList outer = {guards.at, apart, 0}, inner = {guards.at + apart, guards.len - apart, 0};
        if ((!apart || place_merged_test(run, outer, inner.at[0]->seq, NULL, false)) &&
            place_merged_test(run, inner, instance->seq, instance, may_split))
            return true;
        roll_back(run, mark);
    }
    if (guards.len && !place_merged_test(run, guards, instance->seq, NULL, false))
        return false;
    if (!add_part(run, instance, new_logical(run, instance->node->table), may_split))
        return false;
    instance->entry = instance->first_part;
    return true;
}

static void note_tested(Run *run, InstanceList guards) {
    FOR_EACH (const Instance *, guard, guards)
        CHANGE(run, run->progress[guard->node->table->id].parts, 1);
}

static void join_stage(Run *run, Instance *instance) {
    CHANGE(run, run->stage_tables.at[run->stage_tables.len], instance);
    CHANGE(run, run->stage_tables.len, run->stage_tables.len + 1);
}

// Once a part is placed, adds those that may follow it in the same stage, as an ATCAM's do. A table that is
// still not whole locks its thread.
static bool finish_parts(Run *run, Instance *instance, bool may_split) {
    const Node *node = instance->node;
    while (!is_placed(run, node) && node->demand.splits_in_stage &&
           add_part(run, instance, new_logical(run, node->table), true))
        continue;
    join_stage(run, instance);
    if (!is_placed(run, node))
        return may_split && lock(run, instance);
    mark_placed(run, instance);
    return true;
}

static bool place_one(Run *run, const Node *node, bool may_split) {
    InstanceList guards = {0};
    Instance *instance = instantiate_path(run, node, any_must_go_last(run, node, may_split), &guards);
    if (!instance || !take_locks(run, instance) || has_container_conflict(run, instance))
        return false;
    CHANGE(run, run->progress[node->table->id].instance, instance);
    if (table_can_exit(node->table))
        close_siblings(run, instance);

    if (node->table->condition) {
        PUSH(guards, instance);
        note_tested(run, guards);
        mark_placed(run, instance);
        return place_merged_test(run, guards, arm_taken(node, true, 0), NULL, false);
    }
    note_tested(run, guards);
    return add_logicals(run, guards, instance, may_split || node->demand.splits_in_stage) &&
           finish_parts(run, instance, may_split);
}

// A partner in a join is ready only once those in the branches that lead there are placed.
static bool place_partners(Run *run, TableList partners, bool of_joins, bool may_split) {
    FOR_EACH (const Table *, partner, partners) {
        const Node *node = run->problem->nodes[partner->id];
        if (is_in_join(node) == of_joins &&
            ((of_joins && !is_ready(run, node)) || !place_one(run, node, may_split)))
            return false;
    }
    return true;
}

// Whether the table has just had a container conflict with one that the program never runs with it. That
// happens if it went under a new test of its conditions, and going under the old test avoids it.
static bool lost_exclusion(const Run *run, const Node *node) {
    const Rejection *rejection = &run->rejections[node->table->id];
    return rejection->conflict && rejection->stage == run->stage && !run->may_lock_earlier_test &&
           tables_exclude(run->problem->graph->flow, rejection->conflict->table, node->table);
}

bool place_node(Run *run, const Node *node, bool may_split) {
    const TableList partners = links_of(run, node)->partners;
    const uint32_t mark = run->trail.len;
    FOR_EACH (const Table *, table, partners) {
        const Node *partner = run->problem->nodes[table->id];
        if (links_of(run, partner)->earliest > run->stage ||
            (!is_in_join(partner) && !is_ready(run, partner)))
            return false;
    }
    if (place_partners(run, partners, false, may_split) && place_partners(run, partners, true, may_split))
        return true;
    roll_back(run, mark);
    if (!lost_exclusion(run, node))
        return false;
    run->may_lock_earlier_test = true;
    const bool fits = place_node(run, node, may_split);
    run->may_lock_earlier_test = false;
    return fits;
}

bool place_outer_test(Run *run, const Node *node) {
    const Node *outer = NULL;
    for (const Node *above = parent_of(node); above && !run->progress[above->table->id].instance;
         above = parent_of(above))
        outer = above;
    if (!outer || !outer->table->condition || !is_ready(run, node))
        return false;
    const uint32_t mark = run->trail.len;
    InstanceList guards = {0};
    Instance *instance = instantiate_path(run, outer, true, &guards);
    if (instance && take_locks(run, instance)) {
        PUSH(guards, instance);
        note_tested(run, guards);
        if (place_merged_test(run, guards, arm_taken(outer, true, 0), NULL, false))
            return true;
    }
    roll_back(run, mark);
    return false;
}

bool place_rest(Run *run, const Node *node) {
    Instance *instance = run->progress[node->table->id].instance;
    const uint32_t mark = run->trail.len;
    if (!has_container_conflict(run, instance) &&
        add_part(run, instance, new_logical(run, node->table), true) && finish_parts(run, instance, true))
        return true;
    roll_back(run, mark);
    return false;
}
