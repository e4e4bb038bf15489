// Covers a decision graph of tests with gateways, greedily.
//
// The first gateway starts at the root and takes as many tests as its rows and inputs allow. Each test that
// one of its rows leads to starts another gateway in the same way.
#include "pipefit/gateway.h"
#include "tests.h"

typedef struct {
    const Gateway *gateway;
    DecisionList rows;
} Cover;

static Cover cover_of(const Tests *tests, Target start, const bool *is_inside) {
    const DecisionList rows = rows_of(tests, start, is_inside);
    return (Cover){gateway_of(tests, is_inside, rows), rows};
}

static bool can_cover(const Tests *tests, Target start, const bool *is_inside) {
    const ArenaMark mark = arena_mark();
    const bool fits = cover_of(tests, start, is_inside).gateway;
    arena_release(mark);
    return fits;
}

static void mark_next(const Tests *tests, uint32_t number, bool *is_reached) {
    const Test *test = &tests->tests.at[number];
    if (test->on_pass >= tests->exit_count)
        is_reached[test->on_pass - tests->exit_count] = true;
    if (test->on_fail >= tests->exit_count)
        is_reached[test->on_fail - tests->exit_count] = true;
}

// The gateway that starts at this test. It takes all the tests that can follow if they fit, and otherwise
// adds them one by one.
static Cover cover_from(const Tests *tests, Target start) {
    const uint32_t count = start < tests->exit_count ? 0 : start - tests->exit_count + 1;
    bool *is_inside = NEW_ARRAY(bool, tests->tests.len), *is_reached = NEW_ARRAY(bool, tests->tests.len);
    for (uint32_t i = count; i--;)
        if ((is_inside[i] |= i + 1 == count))
            mark_next(tests, i, is_inside);
    if (can_cover(tests, start, is_inside))
        return cover_of(tests, start, is_inside);
    memset(is_inside, 0, count);
    for (uint32_t i = count; i--;) {
        is_inside[i] = is_reached[i] || i + 1 == count;
        if (is_inside[i] && (is_inside[i] = can_cover(tests, start, is_inside)))
            mark_next(tests, i, is_reached);
    }
    return cover_of(tests, start, is_inside);
}

static bool leads_out_to(GatewayChain chain, Target exit) {
    FOR_EACH (PlannedGateway, planned, chain)
        FOR_EACH (RowTarget, row_target, planned.targets)
            if (row_target.leaves && row_target.number == exit)
                return true;
    return false;
}

// A gateway that tests nothing, and takes over the last one's miss.
static void add_empty_gateway(GatewayChain *chain) {
    PlannedGateway planned = {
        .gateway = MAKE(Gateway, .conditions = LAST(*chain).gateway->conditions, .miss = NEW(GatewayRow))};
    PUSH(planned.targets, LAST(LAST(*chain).targets));
    LAST(LAST(*chain).targets) = (RowTarget){false, chain->len};
    PUSH(*chain, planned);
}

static PlannedGateway *gateway_with_room(GatewayChain *chain) {
    for (PlannedGateway *planned = chain->at; planned < chain->at + chain->len; planned++)
        if (planned->gateway->rows.len < GATEWAY_ROWS)
            return planned;
    add_empty_gateway(chain);
    return &LAST(*chain);
}

// On a chip with long branches, a table that no row leads to runs for every packet. So an outcome that cannot
// occur must still be named. It becomes the miss of a gateway whose last row matches everything.
static void name_impossible_exit(GatewayChain *chain, Target exit) {
    PlannedGateway *planned = gateway_with_room(chain);
    Gateway *gateway = CLONE(Gateway, planned->gateway);
    PUSH(gateway->rows, NEW(GatewayRow));
    planned->gateway = gateway;
    PUSH(planned->targets, (RowTarget){true, exit});
}

GatewayChain plan_gateways(const Layout *layout, GuardList guards) {
    const Tests tests = tests_of(layout, guards);
    bool *is_start = NEW_ARRAY(bool, tests.start + 1);
    uint32_t *gateway_at = NEW_ARRAY(uint32_t, tests.start + 1);
    GatewayChain chain = {0};
    for (Target start = tests.start; start == tests.start || start >= tests.exit_count; start--) {
        if (start != tests.start && !is_start[start])
            continue;
        if (chain.len == layout->chip->stage->gateways)
            return (GatewayChain){0};
        const Cover cover = cover_from(&tests, start);
        PlannedGateway planned = {.gateway = cover.gateway};
        FOR_EACH (Decision, row, cover.rows) {
            is_start[row.target] = true;
            PUSH(planned.targets, (RowTarget){row.target < tests.exit_count, row.target});
        }
        gateway_at[start] = chain.len;
        PUSH(chain, planned);
        if (!start)
            break;
    }
    FOR_EACH (PlannedGateway, planned, chain)
        for (RowTarget *row_target = planned.targets.at;
             row_target < planned.targets.at + planned.targets.len; row_target++)
            row_target->number = row_target->leaves ? row_target->number : gateway_at[row_target->number];
    for (Target exit = 0; layout->chip->stage->long_branch_tags && exit < tests.exit_count; exit++)
        if (!leads_out_to(chain, exit))
            name_impossible_exit(&chain, exit);
    return chain;
}
