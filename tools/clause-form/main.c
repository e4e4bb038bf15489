// clause-form: cuts actions into clauses before allocation, and packs the parser's rows after placement.
#include "parde.h"
#include "passes.h"
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/filter.h"
#include "pipefit/hints.h"
#include "pipefit/instruction.h"
#include "pipefit/liveness.h"
#include "pipefit/relocation.h"

enum { LONGEST_REPLAYED_CLAUSE = 15 };

static const ToolMode MODES[] = {
    {.takes = "pipe", .gives = "pipe"},
    {.takes = "placed", .gives = "bundled", .refuses = FEATURE_VIRTUAL_PHV},
    {0},
};

// Whether some operation has fewer issues on this variant than on the real chip.
static bool has_scarce_unit(const Chip *chip) {
    const Chip *real = chip_find(chip->assembler);
    FOR_EACH (const ChipItinerary *, itinerary, real->itineraries)
        if (chip_unit_count(chip, chip_itinerary(chip, itinerary->operation)->unit) <
            chip_unit_count(real, itinerary->unit))
            return true;
    return false;
}

static bool names_a_table(HintList hints) {
    FOR_EACH (const Hint *, hint, hints)
        if (hint->table)
            return true;
    return false;
}

static void form_clauses(Module *module, Pipe *pipe, CutLimits limits) {
    limits.replays |= module_chip(module)->replay || module_has_feature(module, FEATURE_REPLAY);
    if (limits.replays && !limits.max_length)
        limits.max_length = LONGEST_REPLAYED_CLAUSE;
    FOR_EACH (const Hint *, hint, limits.hints)
        if (hint->kind == HINT_PRESSURE && (!limits.pressure || hint->number < limits.pressure))
            limits.pressure = hint->number;
    limits.recuts =
        limits.replays || limits.max_length || limits.pressure || has_scarce_unit(module_chip(module));
    module_set_feature(module, FEATURE_REPLAY, limits.replays);
    cut_pipe(module, pipe, &limits);
    remove_dead_code(pipe);
    settle_repeated_applies(pipe);
    // The rewrites know nothing of these limits, and may join again what a hint has parted.
    if (!limits.recuts) {
        shorten_chains(module_chip(module), pipe);
        if (names_a_table(limits.hints))
            cut_pipe(module, pipe, &limits);
        remove_dead_code(pipe);
        settle_repeated_applies(pipe);
    }
    pipe_sweep(pipe);
    warn_of_added_stage(pipe);
    mark_early_clobbers(pipe, limits.replays);
}

static void check_clauses(const Module *module, const Pipe *pipe) {
    const Layout *layout = layout_of(pipe, module_chip(module));
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            clause_instructions(layout, action);
}

int main(int argc, char **argv) {
    CutLimits limits = {0};
    TextList hint_files = {0};
    const Option options[] = {
        {"xnack", .help = "make every clause safe to run twice", .flag = &limits.replays},
        {"max-clause", .argument = "N", .help = "at most N operations in a clause",
         .number = &limits.max_length},
        {"hints", .argument = "FILE", .help = "heed these hints; may repeat", .texts = &hint_files},
        {0},
    };
    const Tool tool = {"clause-form", "[FILE]", "Cut actions into clauses, or pack a parser's rows.", 0, 1,
                       options,       MODES};
    const TextList operands = options_parse(&tool, argc, argv);
    filter_refuse_terminal();
    Module *module = filter_read(&tool, operands);
    Pipe *pipe = module->pipes.at[0];
    if (module->level == LEVEL_PIPE) {
        limits.hints = hints_load(hint_files, pipe->name);
        hints_check_tables(limits.hints, pipe);
        form_clauses(module, pipe, limits);
    } else {
        check_clauses(module, pipe);
        bundle_parde(module, pipe);
        relocations_request(pipe);
        module->level = LEVEL_BUNDLED;
    }
    filter_write(module, NULL);
    return 0;
}
