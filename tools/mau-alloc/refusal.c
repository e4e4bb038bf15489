// Tells the user why a placement does not fit the chip.
#include "refusal.h"

#include "pipefit/assume.h"
#include "pipefit/power.h"
#include "pipefit/profiles.h"

static bool is_within_power(const Chip *chip, const Placement *placement, bool is_unchecked) {
    const uint32_t budget = power_budget(chip, is_unchecked);
    if (placement->milliwatts <= 1000 * budget)
        return true;
    const char *advice = is_unchecked ? "" : ", or pass --disable-power-check";
    diag_error((Pos){0},
               "the tables on the worst path draw about %.1f W, but the budget is %u W; shrink the "
               "ternary tables, or make them exclude each other%s",
               placement->milliwatts / 1000.0, budget, advice);
    return false;
}

static void suggest_sharing_profile(const Pipe *pipe) {
    if (assumption_is_used(pipe, "shared-extern"))
        return;
    const Table *first = NULL;
    const Table *second = idle_profile_user(pipe, &first);
    if (second)
        diag_note(
            second->pos,
            "%s takes a later stage than %s, whose hits also address their action profile; if the actions "
            "that lead here only ever run as its first default, compile with --assume=shared-extern",
            second->name, first->name);
}

bool placement_fits(const Run *run, const Chip *chip, const Pipe *pipe, bool skips_power_check) {
    if (pipe->placement->unplaced.len) {
        explain_overflow(run, pipe->placement);
        suggest_sharing_profile(pipe);
        return false;
    }
    return is_within_power(chip, pipe->placement,
                           skips_power_check || pipe_has_flag(pipe, "--disable-power-check"));
}
