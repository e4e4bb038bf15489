// Test generation by symbolic execution: for each action, arm of an `if` and parser transition that no case
// has reached yet, the solver finds a packet and the entries that lead there.
#include "invent.h"

#include <setjmp.h>

#include "pipefit/symbolic.h"

enum { TRIES = 3 };
#define INVENTION_WORK 100000000

typedef struct {
    Module *module;
    uint32_t trials, seed;
    Map reached;
} Inventor;

static jmp_buf out_of_work;

static void give_up(void) {
    longjmp(out_of_work, 1);
}

static void reach(Inventor *inventor, World *world, const Behaviour *threads, Gress gress, Reach goal) {
    for (uint32_t i = 0;
         i < TRIES && inventor->trials && !map_get_by_address(&inventor->reached, goal.subject); i++) {
        Model *model;
        const Wanted wanted = {gress, goal.when, .seed = inventor->seed + inventor->trials};
        const Scenario *scenario = world_scenario(world, threads, wanted, &model);
        if (!scenario)
            return;
        inventor->trials--;
        const ScenarioTest test = scenario_test(inventor->module, scenario);
        if (!test.text)
            continue;
        printf("\nreset\n%s", test.text);
        FOR_EACH (const void *, subject, test.reached)
            map_put_by_address(&inventor->reached, subject, inventor);
    }
}

static void invent_for_pipe(Inventor *inventor, const Pipe *pipe) {
    if (setjmp(out_of_work))
        return;
    logic_begin(INVENTION_WORK, give_up);
    World *world = world_new(inventor->module, NULL, pipe->name, true);
    Behaviour threads[Gress_count] = {0};
    for (Gress gress = GRESS_INGRESS; gress <= GRESS_EGRESS; gress++)
        world_run(world, gress, &threads[gress], NULL);
    reach(inventor, world, threads, GRESS_INGRESS, (Reach){pipe, LIT_TRUE});
    for (Gress gress = GRESS_INGRESS; gress <= GRESS_EGRESS; gress++)
        FOR_EACH (Reach, goal, threads[gress].reaches)
            reach(inventor, world, threads, gress, goal);
}

void invent_test(Module *module, uint32_t trials, const TestOptions *options) {
    Inventor inventor = {module, trials, .seed = options->device.seed};
    FOR_EACH (const Pipe *, pipe, module->pipes)
        invent_for_pipe(&inventor, pipe);
    if (options->shows_coverage)
        print_coverage(module, &inventor.reached);
}
