// mau-alloc: gives each table its stages, and all that it needs in them.
#include "annotations.h"
#include "attached/attached.h"
#include "match/scatter.h"
#include "pipefit/chip.h"
#include "pipefit/hints.h"
#include "pipefit/pass.h"
#include "pipefit/power.h"
#include "pipefit/relocation.h"
#include "refusal.h"
#include "resize.h"

static const char *hints_file, *partial_file;
static uint32_t stage_limit;
static bool skips_power_check, is_brief;
static TextList sizes, explained;
static HintList hints;

// The pass `place` leaves these for the passes after it.
static Problem *problem;
static const Run *run;

static void resize(Pipe *pipe) {
    resize_tables(pipe, sizes);
}

// The hints are saved at once, since such a key may end the tool.
static void check_keys(const Chip *chip, const Pipe *pipe) {
    hints = hints_for_scattered_keys(pipe, layout_of(pipe, chip));
    if (hints.len)
        hints_save(hints_file, hints);
}

static void place(Module *module, Pipe *pipe) {
    problem = problem_of(module, pipe);
    problem->is_brief = is_brief;
    if (stage_limit)
        problem->stage_limit = MIN(stage_limit, problem->stage_limit);
    FOR_EACH (const char *, name, explained)
        ask_about_table(problem, name);
    const uint32_t bound = stage_bound(problem);
    Placement *placement;
    run = search_placement(problem, bound, &placement);
    if (run->tables_left || run->stages.len > bound) {
        APPEND(hints, hints_for(run));
        hints_save(hints_file, hints);
    }
    explain_tables(run);
    pipe->placement = placement;
    placement->stage_bound = bound;
    module_set_feature(module, FEATURE_PARTIAL, placement->unplaced.len);
}

static void assign_buses(Pipe *pipe) {
    assign_accounting_buses(problem->chip, pipe->placement);
}

static void time_stages(Pipe *pipe) {
    find_timing(problem, pipe->placement, power_budget(problem->chip, false));
}

static void require_fit(Module *module, Pipe *pipe) {
    module->level = LEVEL_PLACED;
    if (!placement_fits(run, problem->chip, pipe, skips_power_check))
        filter_give_up(module, partial_file);
}

static const Pass PASSES[] = {
    {"annotations", NULL, "no annotation whose value is out of range",
     .on_pipe = drop_impossible_annotations},
    {"resize", NULL, "the sizes that --try-size asks for", .on_pipe = resize},
    {"scattered-keys", NULL, "hints for keys that take too many bytes", .check = check_keys},
    {"place", NULL, "stages, memories and buses for each table", .in_module = place},
    {"accounting", "stages", "buses for counters and meters that wait for the deparser",
     .on_pipe = assign_buses},
    {"timing", "stages", "how each stage waits for the one before, and the power", .on_pipe = time_stages},
    {"fit", "the power", "a refusal if the tables do not fit", .in_module = require_fit},
    {"relocations", NULL, "a relocation record for each hash", .on_pipe = request_hash_handles},
    {0},
};

static const Pass *const TABLES[] = {PASSES, NULL};
static const ToolMode MODES[] = {{.takes = "allocated", .gives = "placed"}, {0}};

static const Option OPTIONS[] = {
    {"stages", 0, "N", "use at most N stages", .number = &stage_limit},
    {"disable-power-check", 0, NULL, "allow 10 W more", .flag = &skips_power_check},
    {"brief", 0, NULL, "search no longer for tables that do not fit", .flag = &is_brief},
    {"try-size", 0, "TABLE=N", "place the table as if this were its size", .texts = &sizes},
    {"explain", 0, "TABLE", "tell what kept the table out of each earlier stage", .texts = &explained},
    {"emit-hints", 0, "FILE", "write here what an earlier tool could do better", .text = &hints_file},
    {"emit-partial", 0, "FILE", "if the tables do not fit, write the attempt here", .text = &partial_file},
    PASS_OPTIONS,
    {0},
};

static const Tool TOOL = {"mau-alloc", "[FILE]", "Give each table its stages and resources.", 0, 1,
                          OPTIONS,     MODES};

int main(int argc, char **argv) {
    const TextList operands = passes_parse(&TOOL, TABLES, argc, argv);
    filter_refuse_terminal();
    Module *module = filter_read(&TOOL, operands);
    passes_run(PASSES, module, LEVEL_PLACED);
    filter_write(module, NULL);
    return 0;
}
