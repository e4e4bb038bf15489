// The limits under which a pipe's clauses are cut. They come from clause-form's options, the module's
// features and the chip, and they travel in the IR.
#include "pipefit/chip.h"
#include "pipefit/clause.h"
#include "pipefit/hints.h"

enum { LONGEST_REPLAYED_CLAUSE = 15 };

// 0 stands for no limit.
static uint32_t tighter(uint32_t a, uint32_t b) {
    if (!a || (b && b < a))
        return b;
    return a;
}

void add_clause_limits(Pipe *pipe, uint32_t max_length, HintList hints) {
    ClauseLimits *limits = pipe->clause_limits ? pipe->clause_limits : NEW(ClauseLimits);
    limits->max_length = tighter(limits->max_length, max_length);
    FOR_EACH (const Hint *, hint, hints) {
        if (hint->kind == HINT_PRESSURE)
            limits->written_bits = tighter(limits->written_bits, hint->number);
        if (hint->kind == HINT_LIVE_PRESSURE)
            limits->live_bits = tighter(limits->live_bits, hint->number);
        if (hint->table)
            hints_add(&limits->hints, *hint);
    }
    if (limits->max_length || limits->written_bits || limits->live_bits || limits->hints.len)
        pipe->clause_limits = limits;
}

// Whether some operation has fewer issues on this variant than on the real chip.
static bool has_fewer_units(const Chip *chip) {
    const Chip *real = chip_find(chip->assembler);
    FOR_EACH (const ChipItinerary *, itinerary, real->itineraries)
        if (chip_unit_count(chip, chip_itinerary(chip, itinerary->operation)->unit) <
            chip_unit_count(real, itinerary->unit))
            return true;
    return false;
}

CutLimits clause_limits(const Module *module, const Pipe *pipe) {
    const ClauseLimits asked = pipe->clause_limits ? *pipe->clause_limits : (ClauseLimits){0};
    const Chip *chip = module_chip(module);
    CutLimits limits = {
        .max_length = asked.max_length, .written_bits = asked.written_bits, .live_bits = asked.live_bits};
    FOR_EACH (Hint *, hint, asked.hints)
        if (text_equal(hint_tool(hint->kind), "clause-form"))
            PUSH(limits.hints, hint);
    limits.replays = chip->replay || module_has_feature(module, FEATURE_REPLAY);
    if (limits.replays && !limits.max_length)
        limits.max_length = LONGEST_REPLAYED_CLAUSE;
    limits.counts_operations = limits.max_length || has_fewer_units(chip);
    return limits;
}

void require_clauses(const Chip *chip, const Pipe *pipe) {
    (void)chip;
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            if (!action->is_clause)
                diag_usage("action %s takes several steps; run clause-form first", action->name);
}
