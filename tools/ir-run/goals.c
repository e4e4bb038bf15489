// Lists a program's actions, branches and parser transitions, and reports on their coverage.
#include "goals.h"

#include "pipefit/number.h"
#include "pipefit/stmt.h"

typedef struct {
    Goals goals;
    const char *pipe;
    Gress gress;
} Collector;

static void add_goal(Collector *collector, Goal like) {
    if (map_get_by_address(&collector->goals.by_subject, like.subject))
        return;
    Goal *goal = CLONE(Goal, &like);
    goal->pipe = collector->pipe;
    goal->gress = collector->gress;
    PUSH(collector->goals.all, goal);
    map_put_by_address(&collector->goals.by_subject, goal->subject, goal);
}

static const char *branch_name(const Table *table, const Branch *branch) {
    if (branch->kind != BRANCH_ACTIONS)
        return text_format("after a %s in %s", BranchKind_name(branch->kind), table->name);
    TextList names = {0};
    FOR_EACH (uint32_t, number, branch->actions)
        PUSH(names, table->actions.at[number]->name);
    return text_format("after %s in %s", names.len ? text_join(names, ", ") : "no action", table->name);
}

static void add_branches(Stmt *stmt, void *collector) {
    if (stmt->kind == STMT_IF) {
        add_goal(collector,
                 (Goal){GOAL_BRANCH, &stmt->body, stmt, "where the condition holds", .pos = stmt->pos});
        add_goal(collector,
                 (Goal){GOAL_BRANCH, &stmt->otherwise, stmt, "where the condition fails", .pos = stmt->pos});
    }
    FOR_EACH (const Branch *, branch, stmt->branches)
        add_goal(collector, (Goal){GOAL_BRANCH, &branch->body, stmt, branch_name(stmt->table, branch),
                                   .pos = stmt->pos});
}

static void add_state(Collector *collector, const State *state) {
    stmts_visit(state->body, add_branches, collector);
    FOR_EACH (const Transition *, transition, state->transitions) {
        const char *next = transition->next ? transition->next->name : ParserEnd_name(transition->end);
        add_goal(collector,
                 (Goal){GOAL_TRANSITION, transition, state, text_format("from %s to %s", state->name, next),
                        .pos = transition->pos.file ? transition->pos : state->pos});
    }
}

static void add_pipe(Collector *collector, const Pipe *pipe) {
    collector->pipe = pipe->name;
    FOR_EACH (const Thread *, thread, pipe->threads) {
        collector->gress = thread->gress;
        FOR_EACH (const Parser *, parser, thread->parsers)
            FOR_EACH (const State *, state, parser->states)
                add_state(collector, state);
        stmts_visit(thread->control, add_branches, collector);
        stmts_visit(thread->deparser_body, add_branches, collector);
    }
    FOR_EACH (const Table *, table, pipe->tables) {
        collector->gress = table->gress;
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, add_branches, collector);
    }
    FOR_EACH (const Extern *, unit, pipe->externs) {
        collector->gress = unit->gress;
        stmts_visit(unit->body, add_branches, collector);
        stmts_visit(unit->overflow, add_branches, collector);
        stmts_visit(unit->underflow, add_branches, collector);
    }
}

Goals goals_of(const Module *module) {
    Collector collector = {0};
    FOR_EACH (const ApiTable *, table, module->api->tables) {
        collector.pipe = table->pipe;
        collector.gress = table->gress;
        FOR_EACH (const ApiAction *, action, table->actions) {
            const char *name = text_format("%s.%s %s", table->pipe, table->name, action->name);
            add_goal(&collector, (Goal){GOAL_ACTION, action, table, name, .pos = table->pos});
        }
    }
    FOR_EACH (const Pipe *, pipe, module->pipes)
        add_pipe(&collector, pipe);
    return collector.goals;
}

void goal_note(Goal *goal, GoalState state) {
    goal->state = MAX(goal->state, state);
}

static const char *const REASONS[] = {
    [GOAL_NOT_SET_UP] = "no test can set up a way to it",
    [GOAL_UNDEFINED] = "its tests depend on undefined values",
    [GOAL_CIRCLES] = "its packets circle without end",
    [GOAL_OUT_OF_WORK] = "out of work",
    [GOAL_OUT_OF_TRIALS] = "out of trials",
    [GOAL_UNREACHABLE] = "unreachable",
};

static const char *const SINGULARS[] = {
    [GOAL_BRANCH] = "branch", [GOAL_TRANSITION] = "transition", [GOAL_ACTION] = "action"};
static const char *const PLURALS[] = {
    [GOAL_BRANCH] = "branches", [GOAL_TRANSITION] = "transitions", [GOAL_ACTION] = "actions"};

// An action also has the line that --coverage prints for it after any test.
static void print_missed(const Goal *goal) {
    if (goal->kind == GOAL_ACTION)
        printf("# not reached: %s\n", goal->name);
    printf("# %s:%u:%u: %s %s %s: %s\n", goal->pos.file ? goal->pos.file : "-", goal->pos.line,
           goal->pos.column, Gress_name(goal->gress), SINGULARS[goal->kind], goal->name,
           REASONS[goal->state]);
}

void goals_print(const Goals *goals) {
    uint32_t reached[GOAL_KIND_COUNT] = {0}, unreachable[GOAL_KIND_COUNT] = {0}, total[GOAL_KIND_COUNT] = {0};
    FOR_EACH (const Goal *, goal, goals->all) {
        total[goal->kind]++;
        reached[goal->kind] += goal->state == GOAL_REACHED;
        unreachable[goal->kind] += goal->state == GOAL_UNREACHABLE;
        if (goal->state != GOAL_REACHED)
            print_missed(goal);
    }
    for (GoalKind kind = 0; kind < GOAL_KIND_COUNT; kind++)
        printf("# %s: %u reached, %u unreachable, %u neither\n", PLURALS[kind], reached[kind],
               unreachable[kind], total[kind] - reached[kind] - unreachable[kind]);
    printf("# %u of %u actions reached\n", reached[GOAL_ACTION], total[GOAL_ACTION]);
}
