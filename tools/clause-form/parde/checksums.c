// Gives a parser's checksums their units, by graph colouring. A checksum is live from its first addition to
// its result, and a residual one to the parser's end. Two interfere if they are live at once, unless they add
// the same bytes in step. A walk of the parse graph finds the interference, and a backtracking search the
// colours.
#include "pipefit/expr.h"
#include "rows.h"

typedef struct {
    const Bundler *bundler;
    ChecksumPlan plan;
    uint64_t interference[MAX_CHECKSUMS];
    Map seen;
} ChecksumAllocator;

const Extern *checksum_of(const Stmt *stmt) {
    const Extern *unit = stmt->kind == STMT_ASSIGN ? stmt->value->unit : stmt->unit;
    return unit && unit->spec->kind == EXTERN_CHECKSUM ? unit : NULL;
}

static bool is_result(const Stmt *stmt) {
    return stmt->kind == STMT_ASSIGN || stmt->method == METHOD_DEPOSIT;
}

static uint64_t bit_of(const ChecksumPlan *plan, const Stmt *stmt) {
    if (!checksum_of(stmt))
        return 0;
    return (uint64_t)1 << INDEX_OF(plan->checksums, checksum_of(stmt));
}

static uint64_t sums_in(const ChecksumPlan *plan, const State *state, bool only_results) {
    uint64_t mask = 0;
    FOR_EACH (const Stmt *, stmt, state->body)
        if (!only_results || is_result(stmt))
            mask |= bit_of(plan, stmt);
    return mask;
}

uint64_t sums_after(const ChecksumPlan *plan, const State *state, uint64_t started) {
    return (started | sums_in(plan, state, false)) & ~sums_in(plan, state, true);
}

static void list_checksums(ChecksumPlan *plan, const Parser *parser) {
    uint64_t verified = 0;
    FOR_EACH (const State *, state, parser->states)
        FOR_EACH (const Stmt *, stmt, state->body) {
            if (!checksum_of(stmt))
                continue;
            PUSH_UNIQUE(plan->checksums, (Extern *)checksum_of(stmt));
            if (plan->checksums.len > MAX_CHECKSUMS)
                diag_fatal(EXIT_NO_FIT, stmt->pos, "a parser can have at most %d checksums", MAX_CHECKSUMS);
            if (stmt->kind == STMT_ASSIGN)
                verified |= bit_of(plan, stmt);
            if (stmt->method == METHOD_DEPOSIT)
                plan->residuals |= bit_of(plan, stmt);
            if (verified & plan->residuals)
                diag_fatal(EXIT_PROGRAM, stmt->pos,
                           "%s gives both a verdict and a residual; use one Checksum for each",
                           checksum_of(stmt)->name);
        }
}

static void find_live(ChecksumPlan *plan, const Parser *parser) {
    for (bool changed = plan->checksums.len; changed;) {
        changed = false;
        for (uint32_t i = parser->states.len; i--;) {
            const State *state = parser->states.at[i];
            uint64_t live = sums_in(plan, state, true);
            FOR_EACH (const Transition *, transition, state->transitions)
                if (transition->next)
                    live |= plan->live[transition->next->id];
            changed |= live != plan->live[state->id];
            plan->live[state->id] = live;
        }
    }
}

static ExprList data_in(const State *state, const Extern *unit) {
    ExprList data = {0};
    FOR_EACH (const Stmt *, stmt, state->body)
        if (stmt->unit == unit)
            APPEND(data, stmt->args);
    return data;
}

static bool are_in_step(const ChecksumPlan *plan, const State *state, uint64_t started, uint32_t a,
                        uint32_t b) {
    const uint64_t both = (uint64_t)1 << a | (uint64_t)1 << b;
    return count_ones(started & both) != 1 && count_ones(plan->residuals & both) != 1 &&
           !(sums_in(plan, state, true) & both) &&
           expr_equal(expr_concat(data_in(state, plan->checksums.at[a])),
                      expr_concat(data_in(state, plan->checksums.at[b])));
}

// `running` are the residuals that have been deposited, whose units go on summing to the end.
static void find_interference(ChecksumAllocator *allocator, const State *state, uint64_t started,
                              uint64_t running) {
    const ChecksumPlan *plan = &allocator->plan;
    if (!state || !plan->live[state->id])
        return;
    started &= plan->live[state->id];
    void **seen = map_slot(&allocator->seen, (uint64_t[]){state->id, started, running}, 3 * sizeof started);
    if (*seen)
        return;
    *seen = allocator;
    const uint64_t active = (started | sums_in(plan, state, false)) & plan->live[state->id];
    if (active & running)
        diag_fatal(
            EXIT_PROGRAM, state->pos,
            "state %s uses %s after its residual was taken, and that sum runs to the parser's end; use "
            "another Checksum",
            state->name, plan->checksums.at[lowest_bit(active & running)]->name);
    FOR_EACH_BIT (a, active)
        FOR_EACH_BIT (b, active | running)
            if (a != b &&
                (running >> b & 1 || !are_in_step(plan, state, started, (uint32_t)a, (uint32_t)b))) {
                allocator->interference[a] |= (uint64_t)1 << b;
                allocator->interference[b] |= (uint64_t)1 << a;
            }
    running |= sums_in(plan, state, true) & plan->residuals;
    FOR_EACH (const Transition *, transition, state->transitions)
        find_interference(allocator, transition->next, sums_after(plan, state, started), running);
}

// Tries no unit beyond the first that is still empty, since those are all alike.
static bool assign_units(ChecksumAllocator *allocator, uint32_t used) {
    NumberList *units = &allocator->plan.units;
    const uint32_t index = units->len;
    if (index == allocator->plan.checksums.len)
        return true;
    for (uint32_t unit = 0; unit < MIN(used + 1, allocator->bundler->chip->parser->checksum_units); unit++) {
        bool is_free = true;
        FOR_EACH (uint32_t, other, *units)
            is_free &= other != unit || !(allocator->interference[index] >> other_index & 1);
        PUSH(*units, unit);
        if (is_free && assign_units(allocator, MAX(used, unit + 1)))
            return true;
        units->len = index;
    }
    return false;
}

ChecksumPlan plan_checksums(const Bundler *bundler) {
    const Parser *parser = bundler->parser;
    ChecksumAllocator allocator = {.bundler = bundler,
                                   .plan.live = NEW_ARRAY(uint64_t, bundler->pipe->states.len)};
    list_checksums(&allocator.plan, parser);
    find_live(&allocator.plan, parser);
    find_interference(&allocator, parser->start, 0, 0);
    if (!assign_units(&allocator, 0))
        diag_fatal(EXIT_NO_FIT, LAST(allocator.plan.checksums)->pos,
                   "the %s parser runs more checksums at once than the chip's %u; a residual runs until the "
                   "parser ends",
                   Gress_name(bundler->gress), bundler->chip->parser->checksum_units);
    return allocator.plan;
}
