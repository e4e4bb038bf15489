// From a doubt to a packet test.
//
// The proof is cut at tables and between ingress and egress, so what it cannot show may still be true. Here
// the threads run again, in a world that keeps to what a test can set up, and a difference counts only once
// the simulator has passed the test with one program and failed it with the other.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "prove.h"

enum { MODELS_PER_DOUBT = 6 };

// The simulator exits where a test fails, so it runs in a process of its own. Returns its status.
static int test_status(Module *module, const char *test) {
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0)
        diag_usage("cannot start a process");
    if (!child) {
        const int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        diag_forget_errors();
        packet_test_run(packet_test_parse("test", (Blob){test, strlen(test)}), module, &(TestOptions){0});
        _exit(0);
    }
    int status;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAULT;
}

static const ApiTable *own_table(const Module *source, const ApiTable *table) {
    FOR_EACH (const ApiTable *, own, source->api->tables)
        if (table && text_equal(own->name, table->name) && text_equal(own->pipe, table->pipe))
            return own;
    return NULL;
}

const char *find_test(Module *source, Module *translation, const char *pipe, Gress gress, Doubt *found) {
    World *world = world_new(source, translation, pipe, true);
    Behaviour threads[Gress_count] = {0}, translated;
    if (gress == GRESS_EGRESS)
        world_run(world, GRESS_INGRESS, &threads[GRESS_INGRESS], NULL);
    world_run(world, gress, &threads[gress], &translated);
    const DoubtList doubts = compare_behaviours(world, &threads[gress], &translated);
    if (gress == GRESS_INGRESS)
        world_run(world, GRESS_EGRESS, &threads[GRESS_EGRESS], NULL);
    FOR_EACH (Doubt, doubt, doubts)
        for (uint64_t seed = 0; seed < MODELS_PER_DOUBT; seed++) {
            Model *model;
            const Wanted wanted = {gress == GRESS_EGRESS, doubt.when, doubt.shortfall, .seed = seed};
            Scenario *scenario = world_scenario(world, wanted, &model);
            if (!scenario)
                break;
            scenario->checks_state = true;
            scenario->watched_table = own_table(source, doubt.table);
            scenario_watch(world, model, &translated, scenario);
            // From `placed` on, the simulator does not set the source's tables up as the packet comes by.
            for (Gress own = GRESS_INGRESS; source->level >= LEVEL_PLACED && own <= GRESS_GHOST; own++)
                scenario_watch(world, model, &threads[own], scenario);
            const char *test = scenario_test(test_bed_new(source), scenario).text;
            if (test && test_status(translation, test) == EXIT_PROGRAM && !test_status(source, test)) {
                *found = doubt;
                return test;
            }
        }
    return NULL;
}
