// No read may see bits that another field has spoilt. For each slice that shares bits, three traces answer
// that: of the bits that are dirty, of those that hold a value of its field, and of the values that are lost.
#include "history.h"

static bool is_parsed(const Route *route, Change change) {
    return route->points.at[change.point].state;
}

// A table's write replaces what was there. The parser's is an OR.
static void end_at_table_writes(const Trace *trace, const History *history) {
    FOR_EACH (Change, write, history->writes)
        if (!is_parsed(trace->route, write))
            trace->at[write.point].ended |= write.mask;
}

static Mark within(Mark mark, uint32_t mask) {
    return (Mark){mark.bits & mask, mark.packets};
}

static uint32_t last_reading(const History *history) {
    return LAST(history->readings).point;
}

static Trace trace_dirt(const Route *route, const History *history) {
    const Trace dirty = trace_new(route);
    FOR_EACH (Change, spoil, history->spoils)
        trace_start_all(&dirty, spoil.point, spoil.mask);
    end_at_table_writes(&dirty, history);
    trace_run(&dirty, last_reading(history));
    return dirty;
}

static Trace trace_losses(const Trace *dirty, const History *history) {
    const Trace held = trace_new(dirty->route), lost = trace_new(dirty->route);
    trace_values(&held, history);
    trace_run(&held, last_reading(history));
    FOR_EACH (Change, spoil, history->spoils)
        trace_start(&lost, spoil.point, within(held.at[spoil.point].leaving, spoil.mask));
    FOR_EACH (Change, write, history->writes)
        if (is_parsed(dirty->route, write))
            trace_start(&lost, write.point, within(dirty->at[write.point].leaving, write.mask));
    end_at_table_writes(&lost, history);
    trace_forget(&lost, history->slice->field);
    trace_run(&lost, last_reading(history));
    return lost;
}

// The traced bits that come to the reading, in the packets in which it counts.
static uint32_t bits_seen(const Trace *trace, const Reading *reading) {
    const Mark mark = trace->at[reading->point].entering;
    for (uint32_t i = 0; i < MAX_GUARDS; i++)
        if (!mark_allows(trace->route, mark, reading->guards[i], true))
            return 0;
    return trace->route->points.at[reading->point].packets.words ? mark.bits : 0;
}

typedef enum { HARM_NONE, HARM_LOST, HARM_ZEROS, HARM_STALE } Harm;

static void find_harms(const Route *route, const History *history, Harm *harms) {
    const Trace dirty = trace_dirt(route, history);
    Trace lost = {0};
    FOR_EACH (Reading, reading, history->readings) {
        const uint32_t dirt = bits_seen(&dirty, &reading);
        if ((dirt & reading.mask) && !lost.route)
            lost = trace_losses(&dirty, history);
        if (lost.route && (bits_seen(&lost, &reading) & reading.mask))
            harms[reading_index] = HARM_LOST;
        else if (dirt & reading.zeros)
            harms[reading_index] = HARM_ZEROS;
        else if ((dirt & reading.mask) && reading.needs_zero)
            harms[reading_index] = HARM_STALE;
    }
}

// The last that may come before it.
static const Field *spoiler_of(const History *history, const Reading *reading) {
    const Field *spoiler = history->spoils.at[0].field;
    FOR_EACH (Change, spoil, history->spoils)
        if (spoil.point < reading->point && (spoil.mask & (reading->mask | reading->zeros)))
            spoiler = spoil.field;
    return spoiler;
}

static void report(Checker *checker, const History *history, const Reading *reading, Harm harm) {
    const char *name = field_full_name(history->slice->field),
               *container = container_name(history->slice->container),
               *spoiler = field_full_name(spoiler_of(history, reading));
    if (harm == HARM_LOST)
        breach(checker, reading->pos, "overlay", "%s is read from %s after a write of %s has spoilt it", name,
               container, spoiler);
    else if (harm == HARM_ZEROS)
        breach(checker, reading->pos, "arithmetic-zeros",
               "the zeros beside %s in %s are spoilt by a write of %s", name, container, spoiler);
    else
        breach(checker, reading->pos, "stale-zero",
               "%s must read as zero, but a write of %s leaves bits in %s", name, spoiler, container);
}

static void check_slice(Checker *checker, const History *history) {
    const Route *route = route_of(checker, history->slice->field->gress);
    Harm *harms = NEW_ARRAY(Harm, history->readings.len);
    const ArenaMark mark = arena_mark();
    find_harms(route, history, harms);
    arena_release(mark);
    for (uint32_t i = 0; i < history->readings.len; i++)
        if (harms[i])
            report(checker, history, &history->readings.at[i], harms[i]);
}

void check_overlays(Checker *checker) {
    const Histories *histories = histories_of(checker);
    for (uint32_t place = 0; place < checker->pipe->allocation->slices.len; place++)
        if (histories->at[place].spoils.len && histories->at[place].readings.len)
            check_slice(checker, &histories->at[place]);
}
