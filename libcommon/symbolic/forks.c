// Splits a walker by a parser's choice, and leaves out the ways that no packet takes.
//
// To keep such a way is never wrong, but if the parsers go different ways the work grows fast. Most choices
// are on new bits, or are ones that the other parser has just made, and those need no look at the whole
// guard.
#include "parser.h"

// One way of an earlier choice.
typedef struct {
    const Leg *leg;
    Lit condition;
    LitList inputs;
} Test;

typedef LIST_OF(const Test *) TestList;

const Leg *leg_new(Legs *legs, Path *path, WalkerList earlier) {
    Leg *leg = MAKE(Leg, path, legs->count, .earlier = set_new(legs->count + 1));
    set_add(leg->earlier, legs->count++);
    FOR_EACH (const Walker *, walker, earlier) {
        PUSH(leg->parents, walker->leg);
        for (uint32_t i = 0; i < walker->leg->earlier.size; i++)
            leg->earlier.words[i] |= walker->leg->earlier.words[i];
    }
    logic_spend(STEP_WORK + leg->earlier.size / BYTE_BITS);
    return leg;
}

static TestList *tests_of(Legs *legs, Lit input) {
    void **tests = map_slot(&legs->tests, &input, sizeof input);
    return *tests ? *tests : (*tests = NEW(TestList));
}

// What the walker's guard says about these inputs: the choices on them, and on inputs tested with them, that
// all its packets have made. If only some have made one, it takes the whole guard to tell.
static Lit knowledge_of(const Run *run, LitList inputs) {
    const Leg *leg = run->walker->leg;
    const Lit guard = leg->path->guard;
    TestList made = {0};
    LitList related = {0}, facts = {0};
    APPEND(related, inputs);
    FOR_EACH (Lit, input, related) {
        const TestList tests = *tests_of(run->parser->legs, input);
        FOR_EACH (const Test *, test, tests) {
            if (!leg_may_follow(leg, test->leg) || CONTAINS(made, test))
                continue;
            if (lit_decided(guard, test->leg->path->guard) != LIT_TRUE)
                return guard;
            PUSH(made, test);
            PUSH(facts, test->condition);
            APPEND(related, test->inputs);
        }
    }
    return lit_all(facts);
}

// For each condition, and last for none, when it is the first that holds.
static LitList first_matches(Lit guard, LitList conditions) {
    LitList firsts = {0};
    Lit none = LIT_TRUE;
    FOR_EACH (Lit, condition, conditions) {
        const Lit holds = none == LIT_FALSE ? LIT_FALSE : lit_decided(guard, condition);
        PUSH(firsts, lit_and(none, holds));
        none = lit_and(none, lit_not(holds));
    }
    PUSH(firsts, none);
    return firsts;
}

static uint32_t open_count(LitList ways) {
    uint32_t count = 0;
    FOR_EACH (Lit, way, ways)
        count += way != LIT_FALSE;
    return count;
}

// Some way must be open, so the last one that is left needs no question.
static void close_ways(LitList ways, Lit known, bool (*is_closed)(Lit)) {
    for (uint32_t i = ways.len, count = open_count(ways); i-- && count > 1;)
        if (ways.at[i] != LIT_FALSE && is_closed(lit_and(known, ways.at[i]))) {
            ways.at[i] = LIT_FALSE;
            count--;
        }
}

static Walker *branch_of(Run *run, Path *path, Lit condition, LitList inputs) {
    Walker *child = CLONE(Walker, run->walker);
    child->leg = leg_new(run->parser->legs, path, (WalkerList){&run->walker, 1, 1});
    child->leader = run;
    child->window = (VectorList){0};
    APPEND(child->window, run->walker->window);
    const Test *test = MAKE(Test, child->leg, condition, inputs);
    FOR_EACH (Lit, input, inputs) {
        TestList *tests = tests_of(run->parser->legs, input);
        PUSH(*tests, test);
    }
    return child;
}

WalkerList walk_fork(Run *run, LitList conditions) {
    Path *whole = run->walker->leg->path;
    const LitList ways = first_matches(whole->guard, conditions);
    LitList inputs = {0};
    // A fed parser's bytes are deep multiplexers, and a question about them costs more than a dead way does.
    if (open_count(ways) > 1 && !parser_is_fed(run)) {
        const bool is_simple = lit_inputs(ways, &inputs);
        const Lit known = is_simple ? knowledge_of(run, inputs) : whole->guard;
        if (known == whole->guard)
            close_ways(ways, known, logic_plainly_never);
        close_ways(ways, known, known == whole->guard ? logic_never_again : logic_never);
    }
    const PathList paths = path_branch(whole, ways);
    WalkerList walkers = {0};
    FOR_EACH (Path *, path, paths) {
        if (path && path != whole)
            PUSH(walkers, branch_of(run, path, ways.at[path_index], inputs));
        else
            PUSH(walkers, path ? run->walker : NULL);
    }
    return walkers;
}
