// The pressure of a clause: how many bits it keeps live at once. A clause reads all its sources and then
// writes all its results, so each source is live until it issues and each result from then on. A bit counts
// once, however many operations read or write it. Constants, parameters and the results of externs take no
// container. A budget bounds those bits, or only the bits of the results, or both.
#include "lowering.h"

static int by_field_and_bit(const void *a, const void *b) {
    const Expr *x = ((const Access *)a)->bits, *y = ((const Access *)b)->bits;
    if (x->field != y->field)
        return COMPARE(x->field->id, y->field->id);
    return COMPARE(x->lo, y->lo);
}

static uint32_t bits_live(StmtList clause) {
    AccessList accesses = clause_accesses(clause);
    SORT(accesses, by_field_and_bit);
    const Field *field = NULL;
    uint32_t live = 0, counted = 0; // the field's bits below `counted` are in `live` already
    FOR_EACH (Access, access, accesses) {
        if (access.bits->field != field)
            counted = 0;
        field = access.bits->field;
        const uint32_t from = MAX(counted, access.bits->lo);
        counted = MAX(counted, access.bits->lo + access.bits->width);
        live += counted - from;
    }
    return live;
}

static uint32_t bits_written(StmtList clause) {
    uint32_t written = 0;
    FOR_EACH (const Stmt *, stmt, clause)
        if (stmt->target)
            written += stmt->target->width;
    return written;
}

bool has_pressure_budget(const CutLimits *limits) {
    return limits->written_bits || limits->live_bits;
}

bool is_within_pressure_budget(const CutLimits *limits, StmtList clause) {
    if (limits->written_bits && bits_written(clause) > limits->written_bits)
        return false;
    return !limits->live_bits || bits_live(clause) <= limits->live_bits;
}
