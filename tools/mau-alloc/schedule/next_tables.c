// Turns a run's tree of instances into a Placement. A preorder walk gives the logical IDs, and each outcome's
// next table is the first one of its arm, or else the one that follows in the tree.
#include "run.h"

typedef struct {
    const Run *run;
    LogicalTableList tables; // in the order of control, thread after thread
    uint32_t *copies;        // by table, how many logical tables bear its name
} Linker;

static const Instance *owner_instance(const Instance *instance, const Node *owner) {
    while (instance->node != owner)
        instance = instance->parent;
    return instance;
}

// The logical table that follows an instance and all that is under it.
static LogicalTable *after_instance(const Run *run, const Instance *instance);

static LogicalTable *after_arm(const Run *run, const Instance *owner, const TableSeq *arm) {
    if (!arm->jump)
        return after_instance(run, owner);
    const Instance *ancestor = owner_instance(owner, arm->jump->owner);
    const InstanceList join = ancestor->arms[arm->jump->arm];
    return join.len ? join.at[0]->entry : NULL;
}

static LogicalTable *after_instance(const Run *run, const Instance *instance) {
    if (starts_chain(run, instance->parent, instance->node))
        return NULL;
    const Instance *parent = instance->parent;
    const InstanceList list =
        parent ? parent->arms[instance->seq->arm] : run->threads[instance->node->table->gress];
    const uint32_t next = (uint32_t)INDEX_OF(list, instance) + 1;
    if (next < list.len)
        return list.at[next]->entry;
    return parent ? after_arm(run, parent, instance->seq) : NULL;
}

static LogicalTable *into_arm(const Run *run, const Instance *owner, const TableSeq *arm) {
    const InstanceList list = owner->arms[arm->arm];
    return list.len ? list.at[0]->entry : after_arm(run, owner, arm);
}

static void add_logical(Linker *linker, LogicalTable *logical, const Table *named_after) {
    const uint32_t copy = linker->copies[named_after->id]++;
    if (copy)
        logical->name = text_format("%s$%s%u", named_after->name, logical->table ? "part" : "test", copy);
    PUSH(linker->tables, logical);
}

static LogicalTable *destination(const Run *run, const MergedTest *merged, RowTarget row_target) {
    if (!row_target.leaves)
        return merged->gateways.at[row_target.number].logical;
    if (row_target.number < merged->guards.len)
        return into_arm(run, merged->guards.at[row_target.number], merged->failures.at[row_target.number]);
    return merged->runs_table ? NULL : into_arm(run, LAST(merged->guards), merged->success);
}

static void link_merged_test(Linker *linker, const MergedTest *merged) {
    FOR_EACH (PlacedGateway, placed, merged->gateways) {
        const Gateway *gateway = placed.logical->gateway;
        FOR_EACH (RowTarget, row_target, placed.planned->targets)
            gateway_row(gateway, row_target_index)->next = destination(linker->run, merged, row_target);
        if (!placed.logical->table)
            add_logical(linker, placed.logical, merged->guards.at[0]->node->table);
    }
}

// What last kept the table out of a stage before its first. A table that is split was also rejected whole in
// its own stages, but that did not delay it.
static const char *delay_of(const Run *run, const Instance *instance) {
    const uint32_t id = instance->node->table->id;
    const Rejection *rejection = &run->rejections[id];
    if (rejection->stage >= instance->stage)
        rejection = &run->earlier_rejections[id];
    if (!rejection->shortage)
        return NULL;
    if (rejection->conflict)
        return text_format("%s writes container %s in stage %u too", rejection->conflict->table->name,
                           container_name(rejection->container), rejection->stage);
    return text_format("stage %u has not enough %s", rejection->stage, rejection->shortage);
}

static void link_table(Linker *linker, const Instance *instance) {
    const Node *node = instance->node;
    SuccessorList successors = {0};
    FOR_EACH (const Action *, action, node->table->actions) {
        Successor *successor = NEW(Successor);
        if (!action->exits) {
            successor->on_hit = into_arm(linker->run, instance, arm_taken(node, true, action_index));
            successor->on_miss = into_arm(linker->run, instance, arm_taken(node, false, action_index));
        }
        PUSH(successors, successor);
    }
    for (LogicalTable *part = instance->first_part; part; part = part->next_part) {
        part->successors = successors;
        part->delay = delay_of(linker->run, instance);
        add_logical(linker, part, node->table);
    }
}

// Whether the arm's first table shares its logical table with the gateway. That arm must be numbered before
// the other.
static bool starts_in_gateway(InstanceList arm) {
    return arm.len && !arm.at[0]->entry;
}

static void link_instances(Linker *linker, InstanceList instances) {
    FOR_EACH (const Instance *, instance, instances) {
        if (starts_chain(linker->run, instance->parent, instance->node))
            instance->entry->always_runs = true;
        if (instance->merged)
            link_merged_test(linker, instance->merged);
        if (instance->first_part)
            link_table(linker, instance);
        for (uint32_t arm = 0; arm < instance->node->arms.len; arm++)
            if (starts_in_gateway(instance->arms[arm]))
                link_instances(linker, instance->arms[arm]);
        for (uint32_t arm = 0; arm < instance->node->arms.len; arm++)
            if (!starts_in_gateway(instance->arms[arm]))
                link_instances(linker, instance->arms[arm]);
    }
}

// Numbers a stage's logical tables from `number` up, or else the parts of its always-run actions.
static void number_tables(LogicalTableList tables, uint32_t stage, bool are_always_run, uint32_t number,
                          Placement *placement) {
    FOR_EACH (LogicalTable *, logical, tables) {
        if (logical->stage != stage || logical->is_bare != are_always_run)
            continue;
        logical->number = number++;
        ADD_TO_POOL(placement->tables, logical);
        placement->stage_count = stage + 1;
    }
}

Placement *finish_run(const Run *run) {
    Linker linker = {run, .copies = NEW_ARRAY(uint32_t, run->problem->pipe->tables.len)};
    Placement *placement = NEW(Placement);
    for (Gress gress = 0; gress < (Gress)Gress_count; gress++) {
        LogicalTable *entry_gateway = run->entry_gateways[gress];
        if (entry_gateway && run->threads[gress].len) {
            entry_gateway->gateway->miss->next = run->threads[gress].at[0]->entry;
            PUSH(linker.tables, entry_gateway);
        }
        link_instances(&linker, run->threads[gress]);
    }
    for (uint32_t stage = 0; stage < run->stages.len; stage++) {
        number_tables(linker.tables, stage, false, 0, placement);
        number_tables(linker.tables, stage, true, run->problem->chip->stage->logical_tables, placement);
    }
    FOR_EACH (Stage *, stage, run->stages)
        stage_finish(stage);
    FOR_EACH (const Node *, node, run->problem->order) {
        const Progress *progress = &run->progress[node->table->id];
        if (!node->table->condition &&
            (!progress->parts || progress->entries || progress->last_stage >= run->problem->stage_limit))
            PUSH(placement->unplaced, MAKE(Unplaced, node->table, run->rejections[node->table->id].shortage));
    }
    return placement;
}
