// Works out, once for each table, its instructions and the ways to store their data.
#include "pipefit/chip.h"
#include "pipefit/expr.h"
#include "pipefit/instruction.h"
#include "program.h"

enum { FIRST_HANDLE = 0x20000001 };

typedef struct {
    const Chip *chip;
    const Layout *layout;
    ActionPlan **plans;
    ResultSource *sources;
    uint32_t next_handle;
} Planner;

// Tables that share a profile are packed together, and any other on its own.
typedef struct {
    TableList tables;
    TextList actions;
    PackingJob job;
} PackingGroup;

static bool has_match_keys(const Table *table) {
    FOR_EACH (const Key *, key, table->keys)
        if (key->match != MATCH_SELECTOR)
            return true;
    return false;
}

static bool is_hit_only(const Stmt *stmt) {
    bool found = (stmt->value && expr_contains_op(stmt->value, OP_HASH)) ||
                 (stmt->index && expr_contains_op(stmt->index, OP_HASH));
    FOR_EACH (const Expr *, arg, stmt->args)
        found |= stmt->unit->spec->kind == EXTERN_METER && arg->op == OP_HASH;
    return found || (stmt->kind == STMT_CALL && stmt->method == METHOD_DRAW);
}

static bool needs_hit_path(const Action *action) {
    FOR_EACH (const Stmt *, stmt, action->body)
        if (is_hit_only(stmt))
            return true;
    return false;
}

// The action's number within its group. Tables that share a profile share their actions of one name.
static uint32_t shared_action(PackingGroup *group, const Table *table, uint32_t index) {
    const bool is_listed = table->api && index < table->api->actions.len;
    const char *name = is_listed ? table->api->actions.at[index]->name : table->actions.at[index]->name;
    FOR_EACH (const char *, known, group->actions)
        if (group->tables.len > 1 && text_equal(known, name))
            return known_index;
    PUSH(group->actions, name);
    return group->actions.len - 1;
}

static ActionProgram plan_action(const Planner *planner, PackingGroup *group, const Table *table,
                                 uint32_t index) {
    const Action *action = table->actions.at[index];
    const bool may_be_default =
        index == table->default_action || (!table->has_const_default && !action->is_table_only);
    ActionProgram program = {.shared = shared_action(group, table, index),
                             .can_run = may_be_default || (has_match_keys(table) && !action->is_default_only),
                             .can_miss = may_be_default && !needs_hit_path(action)};
    program.handle = planner->next_handle + program.shared;
    if (program.can_run)
        program.instructions = clause_instructions(planner->layout, action);
    program.needs = NEW_ARRAY(const SlotNeed *, program.instructions.len);
    FOR_EACH (const Instruction *, instruction, program.instructions)
        if (instruction->first && instruction->first->kind == SOURCE_DATA)
            program.needs[instruction_index] =
                slot_need(instruction, group->job.need_count++, program.shared);
    return program;
}

static ActionPlan *plan_table(const Planner *planner, PackingGroup *group, const Table *table) {
    struct Program *program =
        MAKE(struct Program, planner->chip, .actions = NEW_ARRAY(ActionProgram, table->actions.len));
    SlotNeedList computed = {0};
    uint32_t running = 0;
    for (uint32_t i = 0; i < table->actions.len; i++) {
        const ActionProgram action = program->actions[i] = plan_action(planner, group, table, i);
        running += action.can_run;
        for (uint32_t k = 0; k < action.instructions.len; k++) {
            const SlotNeed *need = action.needs[k];
            if (need && need_is_computed(need))
                PUSH(computed, need);
            else if (need)
                PUSH(group->job.needs, need);
        }
    }
    program->computed_places = NEW_ARRAY(SlotPlace, group->job.need_count);
    route_computed(table, planner->layout, computed, planner->sources, program);
    return MAKE(ActionPlan, table, .profile = table_profile(table),
                .default_needs_hit = !program->actions[table->default_action].can_miss,
                .has_one_action = running == 1, .uses_hash = program->computed.hashes.len,
                .program = program);
}

static void plan_group(Planner *planner, PackingGroup *group) {
    FOR_EACH (const Table *, table, group->tables)
        planner->plans[table->id] = plan_table(planner, group, table);
    planner->next_handle += group->actions.len;
    ActionPlan *first = planner->plans[group->tables.at[0]->id];
    const uint32_t immediates = annotation_value(first->table->annotations, "immediate", UINT32_MAX);
    group->job.action_count = group->actions.len;
    group->job.needs_entry = first->profile;
    group->job.immediate = first->profile || !immediates ? image_new(0) : first->program->computed.image;
    pack_formats(&group->job, first);
    if (!first->formats.len)
        diag_fatal(
            EXIT_NO_FIT, first->table->pos,
            "an action of table '%s' needs more than the %d bits of an action table's entry; move some "
            "of its assignments to another table",
            first->table->name, MAX_ENTRY_BITS);
    if (immediates == 1) {
        first->formats.at += first->formats.len - 1;
        first->formats.len = first->formats.cap = 1;
    }
    FOR_EACH (const Table *, table, group->tables)
        planner->plans[table->id]->formats = first->formats;
}

const ActionPlan *const *action_plans(const Module *module, const Pipe *pipe, const Layout *layout) {
    Planner planner = {module_chip(module), layout, NEW_ARRAY(ActionPlan *, pipe->tables.len),
                       NEW_ARRAY(ResultSource, pipe->externs.len), FIRST_HANDLE};
    FOR_EACH (Table *, table, pipe->tables) {
        if (table->condition || planner.plans[table->id])
            continue;
        const Extern *profile = table_profile(table);
        PackingGroup group = {0};
        PUSH(group.tables, table);
        for (uint32_t i = table->id + 1; profile && i < pipe->tables.len; i++)
            if (table_profile(pipe->tables.at[i]) == profile)
                PUSH(group.tables, pipe->tables.at[i]);
        plan_group(&planner, &group);
    }
    return (const ActionPlan *const *)planner.plans;
}

bool default_takes_entry(const ActionPlan *plan, uint32_t format) {
    for (uint32_t i = 0; i < plan->table->actions.len && !plan->profile; i++) {
        const ActionProgram *action = &plan->program->actions[i];
        if (action->can_miss && plan->formats.at[format].packing->entry[action->shared].len)
            return true;
    }
    return false;
}
