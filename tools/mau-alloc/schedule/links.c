// From the tree of what has been placed to numbers and next tables.
#include "run.h"

typedef struct {
    const Run *run;
    LogicalTableList tables; // in the order of control, thread after thread
    uint32_t *copies;        // by table, how many logical tables bear its name
} Linker;

static const Item *owner_item(const Item *item, const Node *owner) {
    while (item->node != owner)
        item = item->parent;
    return item;
}

// The logical table that follows an item and all that is under it.
static LogicalTable *after_item(const Run *run, const Item *item);

static LogicalTable *after_side(const Run *run, const Item *owner, const Seq *side) {
    if (!side->jump)
        return after_item(run, owner);
    const Item *holder = owner_item(owner, side->jump->owner);
    const ItemList tail = holder->sides[side->jump->side];
    return tail.len ? tail.at[0]->entry : NULL;
}

static LogicalTable *after_item(const Run *run, const Item *item) {
    if (starts_chain(run, item->parent, item->node))
        return NULL;
    const ItemList list =
        item->parent ? item->parent->sides[item->seq->side] : run->threads[item->node->table->gress];
    const uint32_t next = (uint32_t)INDEX_OF(list, item) + 1;
    return next < list.len ? list.at[next]->entry
           : item->parent  ? after_side(run, item->parent, item->seq)
                           : NULL;
}

static LogicalTable *into_side(const Run *run, const Item *owner, const Seq *side) {
    const ItemList list = owner->sides[side->side];
    return list.len ? list.at[0]->entry : after_side(run, owner, side);
}

static void add_logical(Linker *linker, LogicalTable *logical, const Table *namesake) {
    const uint32_t copy = linker->copies[namesake->id]++;
    if (copy)
        logical->name = text_format("%s$%s%u", namesake->name, logical->table ? "part" : "test", copy);
    PUSH(linker->tables, logical);
}

static LogicalTable *destination(const Run *run, const Opening *opening, Lead lead) {
    if (!lead.leaves)
        return opening->probes.at[lead.number].logical;
    if (lead.number < opening->guards.len)
        return into_side(run, opening->guards.at[lead.number], opening->failures.at[lead.number]);
    return opening->runs_table ? NULL : into_side(run, LAST(opening->guards), opening->success);
}

static void link_opening(Linker *linker, const Opening *opening) {
    FOR_EACH (Probe, probe, opening->probes) {
        const Gateway *gateway = probe.logical->gateway;
        FOR_EACH (Lead, lead, probe.link->leads)
            (lead_index < gateway->rows.len ? gateway->rows.at[lead_index] : gateway->miss)->next =
                destination(linker->run, opening, lead);
        if (!probe.logical->table)
            add_logical(linker, probe.logical, opening->guards.at[0]->node->table);
    }
}

static const char *delay_of(const Run *run, const Item *item) {
    const Setback *setback = &run->setbacks[item->node->table->id];
    if (!setback->shortage)
        return NULL;
    if (setback->rival)
        return text_format("%s writes container %s in stage %u too", setback->rival->table->name,
                           container_name(setback->container), setback->stage);
    return text_format("stage %u has not enough %s", setback->stage, setback->shortage);
}

static void link_table(Linker *linker, const Item *item) {
    const Node *node = item->node;
    SuccessorList successors = {0};
    FOR_EACH (const Action *, action, node->table->actions)
        PUSH(successors,
             action->exits
                 ? NEW(Successor)
                 : MAKE(Successor, into_side(linker->run, item, side_taken(node, true, action_index)),
                        into_side(linker->run, item, side_taken(node, false, action_index))));
    for (LogicalTable *part = item->first_part; part; part = part->next_part) {
        part->successors = successors;
        part->delay = delay_of(linker->run, item);
        add_logical(linker, part, node->table);
    }
}

// Such a side may share the gateway's logical table, which must be numbered before the other side.
static bool starts_in_gateway(ItemList side) {
    return side.len && !side.at[0]->entry;
}

static void link_items(Linker *linker, ItemList items) {
    FOR_EACH (const Item *, item, items) {
        if (starts_chain(linker->run, item->parent, item->node))
            item->entry->always_runs = true;
        if (item->opening)
            link_opening(linker, item->opening);
        if (item->first_part)
            link_table(linker, item);
        for (uint32_t side = 0; side < item->node->sides.len; side++)
            if (starts_in_gateway(item->sides[side]))
                link_items(linker, item->sides[side]);
        for (uint32_t side = 0; side < item->node->sides.len; side++)
            if (!starts_in_gateway(item->sides[side]))
                link_items(linker, item->sides[side]);
    }
}

// The bare tables come after the others.
static void number_tables(LogicalTableList tables, uint32_t stage, bool are_bare, uint32_t number,
                          Placement *placement) {
    FOR_EACH (LogicalTable *, logical, tables) {
        if (logical->stage != stage || logical->is_bare != are_bare)
            continue;
        logical->number = number++;
        ADD_TO_POOL(placement->tables, logical);
        placement->stage_count = stage + 1;
    }
}

Placement *finish_run(const Run *run) {
    Linker linker = {run, .copies = NEW_ARRAY(uint32_t, run->forest->pipe->tables.len)};
    Placement *placement = NEW(Placement);
    for (Gress gress = 0; gress < (Gress)Gress_count; gress++) {
        LogicalTable *starter = run->starters[gress];
        if (starter && run->threads[gress].len) {
            starter->gateway->miss->next = run->threads[gress].at[0]->entry;
            PUSH(linker.tables, starter);
        }
        link_items(&linker, run->threads[gress]);
    }
    for (uint32_t stage = 0; stage < run->stages.len; stage++) {
        number_tables(linker.tables, stage, false, 0, placement);
        number_tables(linker.tables, stage, true, run->forest->chip->stage->logical_tables, placement);
    }
    FOR_EACH (Stage *, stage, run->stages)
        stage_finish(stage);
    FOR_EACH (const Node *, node, run->forest->order) {
        const Progress *progress = &run->progress[node->table->id];
        if (!node->table->condition &&
            (!progress->parts || progress->entries || progress->last_stage >= run->forest->stage_limit))
            PUSH(placement->unplaced, MAKE(Unplaced, node->table, run->setbacks[node->table->id].shortage));
    }
    return placement;
}
