// mau-alloc: gives each table its stages, and all that it needs in them.
#include "attached/attached.h"
#include "match/scatter.h"
#include "pipefit/assume.h"
#include "pipefit/chip.h"
#include "pipefit/filter.h"
#include "pipefit/hints.h"
#include "pipefit/power.h"
#include "pipefit/profiles.h"
#include "resize.h"
#include "schedule/search.h"

static const ToolMode MODES[] = {{.takes = "allocated", .gives = "placed"}, {0}};

static bool is_within_power(const Problem *problem, const Placement *placement, bool is_unchecked) {
    const uint32_t budget = power_budget(problem->chip, is_unchecked);
    if (placement->milliwatts > 1000 * budget)
        diag_error((Pos){0},
                   "the tables on the worst path draw about %.1f W, but the budget is %u W; shrink the "
                   "ternary tables, or make them exclude each other%s",
                   placement->milliwatts / 1000.0, budget,
                   is_unchecked ? "" : ", or pass --disable-power-check");
    return placement->milliwatts <= 1000 * budget;
}

static void suggest_sharing_profile(const Pipe *pipe) {
    const Table *first = NULL;
    const Table *second = assumption_is_used(pipe, "shared-extern") ? NULL : idle_profile_user(pipe, &first);
    if (second)
        diag_note(
            second->pos,
            "%s takes a later stage than %s, whose hits also address their action profile; if the actions "
            "that lead here only ever run as its first default, compile with --assume=shared-extern",
            second->name, first->name);
}

int main(int argc, char **argv) {
    const char *hints_file = NULL, *partial_file = NULL;
    uint32_t stages = 0;
    bool is_unchecked = false;
    TextList sizes = {0};
    const Option options[] = {
        {"stages", .argument = "N", .help = "use at most N stages", .number = &stages},
        {"disable-power-check", .help = "allow 10 W more", .flag = &is_unchecked},
        {"try-size", .argument = "TABLE=N", .help = "place the table as if this were its size",
         .texts = &sizes},
        {"emit-hints", .argument = "FILE", .help = "write here what an earlier tool could do better",
         .text = &hints_file},
        {"emit-partial", .argument = "FILE", .help = "if the tables do not fit, write the attempt here",
         .text = &partial_file},
        {0},
    };
    const Tool tool = {"mau-alloc", "[FILE]", "Give each table its stages and resources.", 0, 1,
                       options,     MODES};
    const TextList operands = options_parse(&tool, argc, argv);
    filter_refuse_terminal();
    Module *module = filter_read(&tool, operands);
    Pipe *pipe = module->pipes.at[0];
    resize_tables(pipe, sizes);
    const HintList packings = hints_for_scattered_keys(pipe, layout_of(pipe, module_chip(module)));
    if (packings.len)
        hints_save(hints_file, packings);
    Problem *problem = problem_of(module, pipe);
    problem->stage_limit = stages ? MIN(stages, problem->stage_limit) : problem->stage_limit;
    const uint32_t bound = stage_bound(problem);
    Placement *placement;
    const Run *run = search_placement(problem, bound, &placement);
    const HintList hints = hints_for(run, bound);
    if (hints.len)
        hints_save(hints_file, hints);
    pipe->placement = placement;
    pipe->placement->stage_bound = bound;
    assign_accounting_buses(problem->chip, placement);
    find_timing(problem, pipe->placement, power_budget(problem->chip, false));
    module->level = LEVEL_PLACED;
    if (pipe->placement->unplaced.len) {
        explain_overflow(run, pipe->placement);
        suggest_sharing_profile(pipe);
    }
    if (pipe->placement->unplaced.len ||
        !is_within_power(problem, pipe->placement,
                         is_unchecked || pipe_has_flag(pipe, "--disable-power-check")))
        filter_give_up(module, partial_file);
    filter_write(module, NULL);
    return 0;
}
