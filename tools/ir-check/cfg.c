// Builds a thread's control-flow graph. Each point notes the literals that it requires and those that it
// assigns.
#include "cfg.h"

#include "declared.h"
#include "paths.h"
#include "pipefit/stmt.h"
#include "uses.h"

uint32_t literal_of(const Cfg *cfg, const Field *flag, bool value) {
    const uint32_t number = flag ? cfg->flag_numbers[flag->id] : 0;
    return number ? 2 * (number - 1) + value : NO_LITERAL;
}

static void add_flag(Cfg *cfg, const Field *field) {
    if (!field || field->width != 1 || field->is_intrinsic || cfg->flag_numbers[field->id] ||
        (field->kind != FIELD_VALID && field->kind != FIELD_METADATA))
        return;
    cfg->literal_count += 2;
    cfg->flag_numbers[field->id] = cfg->literal_count / 2;
}

static void add_flag_in(const Expr *expr, void *cfg) {
    if (expr->op == OP_FIELD)
        add_flag(cfg, expr->field);
}

static void add_tested_flags(Stmt *apply, void *cfg) {
    expr_visit(apply->table->condition, add_flag_in, cfg);
}

static void find_flags(Cfg *cfg) {
    stmts_visit(cfg->thread->control, add_tested_flags, cfg);
    const Deparser *deparser = cfg->thread->deparser;
    if (!deparser)
        return;
    FOR_EACH (const Emit *, emit, deparser->emits) {
        add_flag(cfg, emit->when);
        add_flag(cfg, emit->header ? emit->header->valid : NULL);
    }
    FOR_EACH (const Field *, field, deparser->intrinsics)
        add_flag(cfg, field->flag);
    FOR_EACH (const FieldSet *, set, deparser->sets)
        add_flag(cfg, set->selector->flag);
}

static void link_points(Cfg *cfg, uint32_t from, uint32_t to) {
    NumberList *next = &cfg->points.at[from].next;
    if (!next->len || LAST(*next) != to)
        PUSH(*next, to);
}

static uint32_t add_point(Cfg *cfg, NumberList from, Point point) {
    FOR_EACH (uint32_t, earlier, from)
        link_points(cfg, earlier, cfg->points.len);
    PUSH(cfg->points, point);
    return cfg->points.len - 1;
}

// Notes what the outcome of a condition implies, for the point that was added last.
static void note_test(Cfg *cfg, const Expr *condition, bool holds) {
    if (condition->op == OP_NOT) {
        note_test(cfg, condition->args.at[0], !holds);
    } else if (condition->op == (holds ? OP_AND : OP_OR)) {
        FOR_EACH (const Expr *, arg, condition->args)
            note_test(cfg, arg, holds);
    } else if (condition->op == OP_FIELD && cfg->flag_numbers[condition->field->id]) {
        PUSH(LAST(cfg->points).required, literal_of(cfg, condition->field, holds));
        if (!holds)
            PUSH(cfg->found_clear[condition->field->id], cfg->points.len - 1);
    }
}

// Notes the flags that the statements write, for the point that was added last.
static void note_assignments(Cfg *cfg, StmtList body) {
    FOR_EACH (const Stmt *, stmt, body) {
        const Field *flag = stmt->target ? stmt->target->field : NULL;
        if (!flag || !cfg->flag_numbers[flag->id])
            continue;
        const Expr *constant = constant_assigned(stmt);
        const bool may_clear = !constant || bits_is_zero(constant->value), may_set = !constant || !may_clear;
        if (may_clear)
            PUSH(LAST(cfg->points).assigned, literal_of(cfg, flag, false));
        if (may_set)
            PUSH(LAST(cfg->points).assigned, literal_of(cfg, flag, true));
        else
            PUSH(cfg->found_clear[flag->id], cfg->points.len - 1);
    }
}

// An error may end a parser after any state, so each of them is one of its `ends`.
static void add_parser(Cfg *cfg, const Parser *parser, uint32_t *point_by_state, NumberList *ends) {
    FOR_EACH (const State *, state, parser->states) {
        point_by_state[state->id] = add_point(cfg, (NumberList){0}, (Point){.state = state});
        note_assignments(cfg, state->body);
        PUSH(*ends, point_by_state[state->id]);
    }
    link_points(cfg, 0, point_by_state[parser->start->id]);
    FOR_EACH (const State *, state, parser->states)
        FOR_EACH (const Transition *, transition, state->transitions)
            if (transition->next)
                link_points(cfg, point_by_state[state->id], point_by_state[transition->next->id]);
}

static uint32_t add_outcome(Cfg *cfg, const Table *table, uint32_t outcome) {
    const Action *action = table->condition ? NULL : table->actions.at[outcome];
    const uint32_t point = add_point(cfg, (NumberList){0}, (Point){.table = table, action, true});
    if (action)
        note_assignments(cfg, action->body);
    else
        note_test(cfg, table->condition, outcome == 0);
    return point;
}

static NumberList add_block(Cfg *cfg, NumberList from, StmtList block, NumberList *exits);

// Returns the points from which packets go on to what follows the apply.
static NumberList add_apply(Cfg *cfg, NumberList from, const Stmt *apply, NumberList *exits) {
    const Table *table = apply->table;
    const uint32_t lookup = add_point(cfg, from, (Point){.table = table});
    PUSH(cfg->lookups[table->id], lookup);
    NumberList *entering = NEW_ARRAY(NumberList, apply->branches.len + 1);
    for (uint32_t outcome = 0; outcome < outcome_count(table); outcome++) {
        const uint32_t point = add_outcome(cfg, table, outcome);
        const NextBranches nexts = next_branches(apply, outcome);
        for (uint32_t i = 0; i < nexts.len; i++) {
            NumberList *list =
                outcome_exits(table, outcome) ? exits : &entering[branch_place(apply, nexts.at[i])];
            link_points(cfg, lookup, point);
            PUSH(*list, point);
        }
    }
    NumberList ends = entering[apply->branches.len];
    FOR_EACH (const Branch *, branch, apply->branches)
        APPEND(ends, add_block(cfg, entering[branch_index], branch->body, exits));
    return ends;
}

static NumberList add_block(Cfg *cfg, NumberList from, StmtList block, NumberList *exits) {
    FOR_EACH (const Stmt *, apply, block)
        from = add_apply(cfg, from, apply, exits);
    return from;
}

// A flag that need not start as zero may start as either.
static uint32_t add_start(Checker *checker, Cfg *cfg) {
    const uint32_t start = add_point(cfg, (NumberList){0}, (Point){0});
    FOR_EACH (const Field *, field, checker->pipe->fields) {
        if (!cfg->flag_numbers[field->id] || must_start_zero(checker, field))
            continue;
        PUSH(LAST(cfg->points).assigned, literal_of(cfg, field, false));
        PUSH(LAST(cfg->points).assigned, literal_of(cfg, field, true));
    }
    return start;
}

static Cfg *new_cfg(Checker *checker, const Thread *thread) {
    const Pipe *pipe = checker->pipe;
    Cfg *cfg = MAKE(Cfg, thread, .lookups = NEW_ARRAY(NumberList, pipe->tables.len),
                    .flag_numbers = NEW_ARRAY(uint32_t, pipe->fields.len),
                    .found_clear = NEW_ARRAY(NumberList, pipe->fields.len));
    find_flags(cfg);
    const uint32_t start = add_start(checker, cfg);
    NumberList parsed = {0}, ends = {0};
    uint32_t *point_by_state = NEW_ARRAY(uint32_t, pipe->states.len);
    FOR_EACH (const Parser *, parser, thread->parsers)
        add_parser(cfg, parser, point_by_state, &parsed);
    if (!parsed.len)
        PUSH(parsed, start);
    const NumberList finished = add_block(cfg, parsed, thread->control, &ends);
    APPEND(ends, finished);
    add_point(cfg, ends, (Point){0});
    find_possible_literals(cfg);
    return cfg;
}

const Cfg *cfg_of(Checker *checker, Gress gress) {
    static const Thread NOTHING = {0};
    if (!checker->cfgs[gress]) {
        const Thread *thread = pipe_thread(checker->pipe, gress);
        checker->cfgs[gress] = new_cfg(checker, thread ? thread : &NOTHING);
    }
    return checker->cfgs[gress];
}

NumberList points_of(const Cfg *cfg, const Table *table, const Action *action) {
    const uint32_t distance = action ? 1 + (uint32_t)INDEX_OF(table->actions, action) : 0;
    NumberList points = {0};
    FOR_EACH (uint32_t, lookup, cfg->lookups[table->id])
        PUSH(points, lookup + distance);
    return points;
}
