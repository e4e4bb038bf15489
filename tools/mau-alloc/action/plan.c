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
} Family;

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

static uint32_t shared_action(Family *family, const Table *table, uint32_t index) {
    const bool is_listed = table->api && index < table->api->actions.len;
    const char *name = is_listed ? table->api->actions.at[index]->name : table->actions.at[index]->name;
    FOR_EACH (const char *, known, family->actions)
        if (family->tables.len > 1 && text_equal(known, name))
            return known_index;
    PUSH(family->actions, name);
    return family->actions.len - 1;
}

static ActionProgram plan_action(const Planner *planner, Family *family, const Table *table, uint32_t index) {
    const Action *action = table->actions.at[index];
    const bool may_be_default =
        index == table->default_action || (!table->has_const_default && !action->is_table_only);
    ActionProgram program = {.shared = shared_action(family, table, index),
                             .can_run = may_be_default || (has_match_keys(table) && !action->is_default_only),
                             .can_miss = may_be_default && !needs_hit_path(action)};
    program.handle = planner->next_handle + program.shared;
    if (program.can_run)
        program.instructions = clause_instructions(planner->layout, action);
    program.needs = NEW_ARRAY(const SlotNeed *, program.instructions.len);
    FOR_EACH (const Instruction *, instruction, program.instructions)
        if (instruction->first && instruction->first->kind == SOURCE_DATA)
            program.needs[instruction_index] =
                slot_need(instruction, family->job.need_count++, program.shared);
    return program;
}

static ActionPlan *plan_table(const Planner *planner, Family *family, const Table *table) {
    struct Program *program =
        MAKE(struct Program, planner->chip, .actions = NEW_ARRAY(ActionProgram, table->actions.len));
    SlotNeedList signals = {0};
    uint32_t running = 0;
    for (uint32_t i = 0; i < table->actions.len; i++) {
        const ActionProgram action = program->actions[i] = plan_action(planner, family, table, i);
        running += action.can_run;
        for (uint32_t k = 0; k < action.instructions.len; k++) {
            SlotNeedList *list =
                action.needs[k] && need_is_signal(action.needs[k]) ? &signals : &family->job.needs;
            if (action.needs[k])
                PUSH(*list, action.needs[k]);
        }
    }
    program->signal_places = NEW_ARRAY(SlotPlace, family->job.need_count);
    place_signals(table, planner->layout, signals, planner->sources, program);
    return MAKE(ActionPlan, table, .profile = table_profile(table),
                .default_needs_hit = !program->actions[table->default_action].can_miss,
                .has_one_action = running == 1, .uses_hash = program->signals.hashes.len, .program = program);
}

static void plan_family(Planner *planner, Family *family) {
    FOR_EACH (const Table *, table, family->tables)
        planner->plans[table->id] = plan_table(planner, family, table);
    planner->next_handle += family->actions.len;
    ActionPlan *first = planner->plans[family->tables.at[0]->id];
    const uint32_t immediates = annotation_value(first->table->annotations, "immediate", UINT32_MAX);
    family->job.action_count = family->actions.len;
    family->job.needs_entry = first->profile;
    family->job.immediate = first->profile || !immediates ? image_new(0) : first->program->signals.image;
    pack_formats(&family->job, first);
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
    FOR_EACH (const Table *, table, family->tables)
        planner->plans[table->id]->formats = first->formats;
}

const ActionPlan *const *action_plans(const Module *module, const Pipe *pipe, const Layout *layout) {
    Planner planner = {module_chip(module), layout, NEW_ARRAY(ActionPlan *, pipe->tables.len),
                       NEW_ARRAY(ResultSource, pipe->externs.len), FIRST_HANDLE};
    FOR_EACH (Table *, table, pipe->tables) {
        if (table->condition || planner.plans[table->id])
            continue;
        const Extern *profile = table_profile(table);
        Family family = {0};
        PUSH(family.tables, table);
        for (uint32_t i = table->id + 1; profile && i < pipe->tables.len; i++)
            if (table_profile(pipe->tables.at[i]) == profile)
                PUSH(family.tables, pipe->tables.at[i]);
        plan_family(&planner, &family);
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
