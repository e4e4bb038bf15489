// Test generation by symbolic execution. For each action, branch and parser transition that no case has
// reached yet, the solver finds a packet and the entries that lead there, and the simulator then says what
// comes out.
//
// A survey of each thread first strikes out the goals that nothing at all can reach. The search then goes
// route by route, breadth first. The first routes are the plain ones, from ingress to egress. Only for the
// goals that are left does it try longer ones, through mirrors, other pipes, resubmission and recirculation.
#include "invent.h"

#include <setjmp.h>

#include "goals.h"
#include "pipefit/number.h"
#include "pipefit/symbolic.h"

enum {
    SIDE_GOALS = 48,     // that one case tries to reach as well
    MANY_ROUNDS = 48,    // of a parser's loop
    CIRCLING_ROUTES = 3, // a goal whose packets circle is tried on so many routes
    UNITS_IN_WORK = 1000000,
};

// The later routes together get a third of the work. The solver takes some 500 bytes for a node, and so the
// circuit of each is bounded too.
enum { LATER_PARTS = 3, LATER_NODES = 600000 };

// The tries for one goal, each of which checks less than the one before, and so has less to spoil it.
typedef enum { WITH_SIDE_GOALS, ALONE, WITH_EXTREMES, IGNORING_COPIES, DROPPED, TRY_COUNT } Try;

// Memory that is given back after each circuit, and after each case.
enum { CIRCUIT_POOL = LASTING_POOL + 1, CASE_POOL };

typedef struct {
    Module *module;
    TestBed *bed;
    Goals goals;
    uint32_t trials, seed;
    uint64_t work, later_work; // what is left of all, and of the later routes' part
    uint32_t cases;
    ScenarioGroupList groups;
    LIST_OF(Route) routes; // in the order in which they are tried
} Inventor;

// A goal, and when a packet comes to it in one pass.
typedef struct {
    Goal *goal;
    uint32_t pass;
    Lit when, is_undefined;
} Target;

typedef LIST_OF(Target) TargetList;

// The search along one route.
typedef struct {
    Inventor *inventor;
    World *world;
    TargetList targets;
} Search;

static jmp_buf out_of_work;

static void give_up(void) {
    longjmp(out_of_work, 1);
}

static bool is_in_step(const Goal *goal, RouteStep step) {
    return goal->gress == arrival_gress(step.arrival) && text_equal(goal->pipe, step.pipe->name);
}

static bool is_in_route(const Goal *goal, const Route *route) {
    for (uint32_t i = 0; i < route->length; i++)
        if (is_in_step(goal, route->steps[i]))
            return true;
    return false;
}

static bool has_open_goal(const Inventor *inventor, const Route *route) {
    FOR_EACH (const Goal *, goal, inventor->goals.all)
        if (goal_is_open(goal) && is_in_route(goal, route))
            return true;
    return false;
}

// Straight through one pipe; or one thread, for a survey.
static bool is_first_route(const Route *route) {
    const RouteStep last = route->steps[route->length - 1];
    return route->loop_rounds <= USUAL_LOOP_ROUNDS && route->length <= 2 &&
           last.arrival != ARRIVES_MIRRORED && last.pipe == route->steps[0].pipe;
}

typedef void (*Task)(Inventor *inventor, const Route *route);

// No task gets all that is left, so that a hard one does not starve the others.
static uint64_t task_share(const Inventor *inventor, const Route *route) {
    if (is_first_route(route))
        return inventor->work - inventor->work / 4;
    return MIN(inventor->work, inventor->later_work) / 2;
}

// Runs the task in a new circuit, and gives its memory back.
static void run_task(Inventor *inventor, Task task, Route route) {
    const uint64_t share = task_share(inventor, &route);
    arena_use(CASE_POOL);
    const ArenaMark cases = arena_mark();
    arena_use(CIRCUIT_POOL);
    const ArenaMark circuits = arena_mark();
    if (!setjmp(out_of_work)) {
        logic_begin(share, give_up);
        logic_expect_models();
        task(inventor, &route);
    } else {
        // A route that is not finished may also have led on to other threads.
        FOR_EACH (Goal *, goal, inventor->goals.all)
            if ((route.length > 1 || is_in_route(goal, &route)) && goal->state == GOAL_NOT_SET_UP)
                goal_note(goal, GOAL_OUT_OF_WORK);
    }
    const uint64_t spent = share - logic_work_left();
    inventor->work -= spent;
    inventor->later_work -= is_first_route(&route) ? 0 : spent;
    arena_use(CASE_POOL);
    arena_release(cases);
    arena_use(CIRCUIT_POOL);
    arena_release(circuits);
    arena_use(LASTING_POOL);
}

// One for each open goal that the pass may come to, however many ways lead there.
static TargetList targets_in(const Goals *goals, const Behaviour *behaviour, uint32_t pass) {
    TargetList targets = {0};
    Map places = {0};
    FOR_EACH (Reach, reach, behaviour->reaches) {
        Goal *goal = map_get_by_address(&goals->by_subject, reach.subject);
        if (!goal || !goal_is_open(goal) || reach.when == LIT_FALSE)
            continue;
        if (!map_get_by_address(&places, goal)) {
            map_put_by_address(&places, goal, arena_copy(&targets.len, sizeof targets.len));
            PUSH(targets, (Target){goal, pass, LIT_FALSE, LIT_FALSE});
        }
        Target *target = &targets.at[*(uint32_t *)map_get_by_address(&places, goal)];
        target->when = lit_or(target->when, reach.when);
        target->is_undefined = lit_or(target->is_undefined, lit_and(reach.when, reach.is_undefined));
    }
    return targets;
}

// Lets any packet come to the route's one thread, with any prefix, entries and state.
static void survey(Inventor *inventor, const Route *route) {
    const RouteStep step = route->steps[0];
    Behaviour behaviour;
    world_run(world_new(inventor->module, NULL, step.pipe->name, false), arrival_gress(step.arrival),
              &behaviour, NULL);
    const TargetList targets = targets_in(&inventor->goals, &behaviour, 0);
    Map met = {0};
    FOR_EACH (Target, target, targets)
        map_put_by_address(&met, target.goal, target.goal);
    FOR_EACH (Goal *, goal, inventor->goals.all)
        if (is_in_step(goal, step) && !map_get_by_address(&met, goal))
            goal_note(goal, GOAL_UNREACHABLE);
    FOR_EACH (Target, target, targets) {
        if (logic_ask(target.when) == ANSWER_NEVER)
            goal_note(target.goal, GOAL_UNREACHABLE);
        else if (logic_ask(lit_and(target.when, lit_not(target.is_undefined))) == ANSWER_NEVER)
            goal_note(target.goal, GOAL_UNDEFINED);
    }
}

// Of the open goals that follow, one of each choice, since the others of that choice would exclude it.
static LitList side_goals(const Search *search, const Target *main) {
    LitList goals = {0};
    Map choices = {0};
    map_put_by_address(&choices, main->goal->choice, main->goal);
    const Target *end = search->targets.at + search->targets.len;
    for (const Target *target = main; target < end && goals.len < SIDE_GOALS; target++) {
        if (!goal_is_open(target->goal) || map_get_by_address(&choices, target->goal->choice))
            continue;
        map_put_by_address(&choices, target->goal->choice, target->goal);
        PUSH(goals, lit_and(world_comes_to(search->world, target->pass), target->when));
    }
    return goals;
}

// Prints the case if it reaches something new.
static void keep_case(Search *search, const ScenarioTest *test) {
    Inventor *inventor = search->inventor;
    bool is_new = !inventor->cases;
    FOR_EACH (const void *, subject, test->reached) {
        Goal *goal = map_get_by_address(&inventor->goals.by_subject, subject);
        is_new |= goal && goal->state != GOAL_REACHED;
        if (goal)
            goal_note(goal, GOAL_REACHED);
    }
    if (!is_new)
        return;
    printf("\nreset\n%s", test->text);
    inventor->cases++;
    FOR_EACH (ScenarioGroup, group, test->groups) {
        arena_use(LASTING_POOL);
        PUSH(inventor->groups, group);
        arena_use(CIRCUIT_POOL);
        world_keep_group(search->world, group);
    }
    arena_use(CASE_POOL);
}

// False if the solver finds no packet.
static bool try_case(Search *search, const Target *target, Lit goal, Try try) {
    Inventor *inventor = search->inventor;
    Model *model;
    const Wanted wanted = {target->pass,
                           goal,
                           .seed = mix_bits(inventor->seed, inventor->trials),
                           .prefers_extremes = try == WITH_EXTREMES,
                           .ignores_copies = try >= IGNORING_COPIES,
                           .shuns_output = try == DROPPED,
                           .side_goals = try == WITH_SIDE_GOALS ? side_goals(search, target) : (LitList){0}};
    Scenario *scenario = world_scenario(search->world, wanted, &model);
    if (!scenario) {
        if (logic_ask(lit_and(world_comes_to(search->world, target->pass), goal)) != ANSWER_NEVER)
            goal_note(target->goal, GOAL_OUT_OF_WORK);
        return false;
    }
    inventor->trials--;
    target->goal->tries++;
    scenario->is_for_hardware = true;
    const ScenarioTest test = scenario_test(inventor->bed, scenario);
    if (test.text)
        keep_case(search, &test);
    goal_note(target->goal, test.circles ? GOAL_CIRCLES : GOAL_UNDEFINED);
    return true;
}

// Another route may bring a packet that circles to an end, but it seldom mends what is undefined.
static bool has_had_its_tries(const Goal *goal) {
    return goal->tries >= (goal->state == GOAL_CIRCLES ? CIRCLING_ROUTES * TRY_COUNT : TRY_COUNT);
}

static void reach(Search *search, const Target *target, bool must_be_plain) {
    const Lit goal =
        lit_and(target->when, must_be_plain ? world_is_plain(search->world, target->pass) : LIT_TRUE);
    const Try end = must_be_plain ? WITH_EXTREMES : TRY_COUNT;
    if (!must_be_plain && has_had_its_tries(target->goal))
        return;
    bool has_packet = true;
    for (Try try = 0; try < end && has_packet && search->inventor->trials && goal_is_open(target->goal);
         try++) {
        arena_use(CASE_POOL);
        const ArenaMark mark = arena_mark();
        has_packet = try_case(search, target, goal, try);
        arena_release(mark);
        arena_use(CIRCUIT_POOL);
    }
}

static void add_route(Inventor *inventor, Route route) {
    const ArenaPool pool = arena_use(LASTING_POOL);
    PUSH(inventor->routes, route);
    arena_use(pool);
}

static Route with_step(Route route, Arrival arrival, const Pipe *pipe) {
    route.steps[route.length++] = (RouteStep){arrival, pipe};
    return route;
}

// A route that comes to ingress goes on to egress, so that its packet can come out.
static void add_continuation(Inventor *inventor, Route route, Arrival arrival, const Pipe *pipe) {
    const bool is_ingress = arrival_gress(arrival) == GRESS_INGRESS;
    if (route.length + is_ingress >= LONGEST_ROUTE)
        return;
    route = with_step(route, arrival, pipe);
    add_route(inventor, is_ingress ? with_step(route, ARRIVES_FORWARDED, pipe) : route);
}

// Adds the other ways on from one of the route's passes.
static void branch_off(Inventor *inventor, const World *world, Route route, uint32_t pass) {
    const RouteStep step = route.steps[pass];
    const Behaviour *behaviour = world_pass(world, pass);
    const Lit comes = world_comes_to(world, pass);
    const bool mirrors = logic_ask(lit_and(comes, behaviour_mirrors(behaviour))) != ANSWER_NEVER;
    const bool is_ingress = arrival_gress(step.arrival) == GRESS_INGRESS;
    route.length = pass + 1;
    FOR_EACH (const Pipe *, pipe, inventor->module->pipes) {
        if (mirrors)
            add_continuation(inventor, route, ARRIVES_MIRRORED, pipe);
        if (is_ingress && pipe != step.pipe)
            add_continuation(inventor, route, ARRIVES_FORWARDED, pipe);
        if (logic_ask(lit_and(comes, world_recirculates(world, pass, pipe))) != ANSWER_NEVER)
            add_continuation(inventor, route, ARRIVES_RECIRCULATED, pipe);
    }
    if (step.arrival != ARRIVES_RESUBMITTED &&
        logic_ask(lit_and(comes, behaviour_resubmits(behaviour))) != ANSWER_NEVER)
        add_continuation(inventor, route, ARRIVES_RESUBMITTED, step.pipe);
}

// The first of the passes that no shorter route has: the last pass, and the ingress that it stands for.
static uint32_t first_new_pass(const Route *route) {
    const uint32_t last = route->length - 1;
    const bool is_pair = route->steps[last].arrival == ARRIVES_FORWARDED &&
                         route->steps[last - 1].pipe == route->steps[last].pipe;
    return last - is_pair;
}

static void add_later_routes(Inventor *inventor, const World *world, const Route *route) {
    bool is_cut = false;
    for (uint32_t pass = 0; pass < route->length; pass++)
        is_cut |= world_pass(world, pass)->is_cut != LIT_FALSE;
    if (is_cut && route->length <= 2 && route->loop_rounds < MANY_ROUNDS) {
        Route longer = *route;
        longer.loop_rounds *= 2;
        add_route(inventor, longer);
    }
    if (route->loop_rounds > USUAL_LOOP_ROUNDS || route->steps[0].arrival == ARRIVES_AS_REPORT)
        return;
    for (uint32_t pass = first_new_pass(route); pass < route->length; pass++)
        branch_off(inventor, world, *route, pass);
}

// A packet that comes out shows what its actions have done, so all goals are first tried with those.
static void search_route(Inventor *inventor, const Route *route) {
    Search search = {inventor, .world = world_of_route(inventor->module, route)};
    if (!is_first_route(route) && logic_node_count() > LATER_NODES)
        give_up();
    FOR_EACH (ScenarioGroup, group, inventor->groups)
        world_keep_group(search.world, group);
    add_later_routes(inventor, search.world, route);
    for (uint32_t pass = 0; pass < route->length; pass++)
        APPEND(search.targets, targets_in(&inventor->goals, world_pass(search.world, pass), pass));
    for (uint32_t sweep = 0; sweep < 2; sweep++)
        for (uint32_t i = 0; i < search.targets.len; i++)
            reach(&search, &search.targets.at[i], sweep == 0);
}

// A test can send any packet in at a recirculation port. So to follow one round is of use only where the
// first pass has no other way to bring its packet to an end.
static bool is_worth_trying(const Inventor *inventor, const Route *route) {
    bool recirculates = false;
    for (uint32_t i = 0; i < route->length; i++)
        recirculates |= route->steps[i].arrival == ARRIVES_RECIRCULATED;
    FOR_EACH (const Goal *, goal, inventor->goals.all)
        if (recirculates ? goal->state == GOAL_CIRCLES && !has_had_its_tries(goal) : goal_is_open(goal))
            return true;
    return false;
}

static void add_first_routes(Inventor *inventor, const Pipe *pipe) {
    const Route empty = {.loop_rounds = USUAL_LOOP_ROUNDS};
    add_continuation(inventor, empty, ARRIVES_SENT, pipe);
    if (pipe_thread(pipe, GRESS_GHOST))
        add_route(inventor, with_step(empty, ARRIVES_AS_REPORT, pipe));
}

static void survey_threads(Inventor *inventor) {
    FOR_EACH (Route, route, inventor->routes)
        for (uint32_t pass = 0; pass < route.length; pass++) {
            const Route thread = {{route.steps[pass]}, .length = 1};
            if (has_open_goal(inventor, &thread))
                run_task(inventor, survey, thread);
        }
}

static void report_shortage(Inventor *inventor) {
    uint32_t lacking_trials = 0, lacking_work = 0;
    FOR_EACH (Goal *, goal, inventor->goals.all) {
        if (!inventor->trials && goal->state == GOAL_NOT_SET_UP)
            goal_note(goal, GOAL_OUT_OF_TRIALS);
        lacking_trials += goal->state == GOAL_OUT_OF_TRIALS;
        lacking_work += goal->state == GOAL_OUT_OF_WORK;
    }
    if (lacking_trials)
        fprintf(stderr, "ir-run: out of trials, with %u actions, branches and transitions left\n",
                lacking_trials);
    if (lacking_work)
        fprintf(stderr,
                "ir-run: out of work, with %u actions, branches and transitions left; try a higher --work\n",
                lacking_work);
}

void invent_test(Module *module, uint32_t trials, uint32_t work, const TestOptions *options) {
    Inventor inventor = {module, test_bed_new(module), goals_of(module),
                         trials, options->device.seed, .work = (uint64_t)work * UNITS_IN_WORK};
    inventor.later_work = inventor.work / LATER_PARTS;
    FOR_EACH (const Pipe *, pipe, module->pipes) {
        // The first world loads the module for all the others, so its memory must last.
        world_new(module, NULL, pipe->name, true);
        add_first_routes(&inventor, pipe);
    }
    survey_threads(&inventor);
    FOR_EACH (Route, route, inventor.routes)
        if (inventor.trials && is_worth_trying(&inventor, &route))
            run_task(&inventor, search_route, route);
    report_shortage(&inventor);
    if (options->shows_coverage)
        goals_print(&inventor.goals);
}
