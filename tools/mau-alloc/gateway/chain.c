// Covers the tests with gateways, each of which takes as many as it can.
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

// All that is left, if that fits; or else what fits of it, test by test.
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

static bool leads_out_to(Chain chain, Target exit) {
    FOR_EACH (Link, link, chain)
        FOR_EACH (Lead, lead, link.leads)
            if (lead.leaves && lead.number == exit)
                return true;
    return false;
}

// A gateway that tests nothing, and takes over the last one's miss.
static void add_idle_link(Chain *chain) {
    Link link = {.gateway =
                     MAKE(Gateway, .conditions = LAST(*chain).gateway->conditions, .miss = NEW(GatewayRow))};
    PUSH(link.leads, LAST(LAST(*chain).leads));
    LAST(LAST(*chain).leads) = (Lead){false, chain->len};
    PUSH(*chain, link);
}

static Link *link_with_room(Chain *chain) {
    for (Link *link = chain->at; link < chain->at + chain->len; link++)
        if (link->gateway->rows.len < GATEWAY_ROWS)
            return link;
    add_idle_link(chain);
    return &LAST(*chain);
}

// Where chains of tables run side by side, one that nothing leads to runs for every packet. So an outcome
// that cannot occur becomes the miss of a gateway whose last row matches all.
static void name_impossible_exit(Chain *chain, Target exit) {
    Link *link = link_with_room(chain);
    Gateway *gateway = CLONE(Gateway, link->gateway);
    PUSH(gateway->rows, NEW(GatewayRow));
    link->gateway = gateway;
    PUSH(link->leads, (Lead){true, exit});
}

Chain plan_gateways(const Layout *layout, GuardList guards) {
    const Tests tests = tests_of(layout, guards);
    bool *is_start = NEW_ARRAY(bool, tests.start + 1);
    uint32_t *link_at = NEW_ARRAY(uint32_t, tests.start + 1);
    Chain chain = {0};
    for (Target start = tests.start; start == tests.start || start >= tests.exit_count; start--) {
        if (start != tests.start && !is_start[start])
            continue;
        if (chain.len == layout->chip->stage->gateways)
            return (Chain){0};
        const Cover cover = cover_from(&tests, start);
        Link link = {.gateway = cover.gateway};
        FOR_EACH (Decision, row, cover.rows) {
            is_start[row.target] = true;
            PUSH(link.leads, (Lead){row.target < tests.exit_count, row.target});
        }
        link_at[start] = chain.len;
        PUSH(chain, link);
        if (!start)
            break;
    }
    FOR_EACH (Link, link, chain)
        for (Lead *lead = link.leads.at; lead < link.leads.at + link.leads.len; lead++)
            lead->number = lead->leaves ? lead->number : link_at[lead->number];
    for (Target exit = 0; layout->chip->stage->long_branch_tags && exit < tests.exit_count; exit++)
        if (!leads_out_to(chain, exit))
            name_impossible_exit(&chain, exit);
    return chain;
}
