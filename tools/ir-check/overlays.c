// Checks that no read sees bits that another field has clobbered.
//
// For each slice that shares bits, three dataflow analyses answer that. The first finds the bits that are
// dirty, from a write of another field. The second finds those that hold a value of the slice's field. The
// third finds those whose value has been lost, by a clobber while they held one.
#include "accesses.h"

static bool is_parsed(const Cfg *cfg, SliceWrite write) {
    return cfg->points.at[write.point].state;
}

// A table's write replaces what was there. The parser's is an OR.
static void kill_at_table_writes(const Dataflow *flow, const SliceAccesses *accesses) {
    FOR_EACH (SliceWrite, write, accesses->writes)
        if (!is_parsed(flow->cfg, write))
            flow->at[write.point].killed |= write.mask;
}

static Fact within(Fact fact, uint32_t mask) {
    return (Fact){fact.bits & mask, fact.packets};
}

static uint32_t last_read(const SliceAccesses *accesses) {
    return LAST(accesses->reads).point;
}

static Dataflow solve_dirty(const Cfg *cfg, const SliceAccesses *accesses) {
    const Dataflow dirty = dataflow_new(cfg);
    FOR_EACH (SliceWrite, clobber, accesses->clobbers)
        dataflow_gen_all(&dirty, clobber.point, clobber.mask);
    kill_at_table_writes(&dirty, accesses);
    dataflow_solve(&dirty, last_read(accesses));
    return dirty;
}

static Dataflow solve_lost(const Dataflow *dirty, const SliceAccesses *accesses) {
    const Dataflow held = dataflow_new(dirty->cfg), lost = dataflow_new(dirty->cfg);
    dataflow_gen_values(&held, accesses);
    dataflow_solve(&held, last_read(accesses));
    FOR_EACH (SliceWrite, clobber, accesses->clobbers)
        dataflow_gen(&lost, clobber.point, within(held.at[clobber.point].leaving, clobber.mask));
    FOR_EACH (SliceWrite, write, accesses->writes)
        if (is_parsed(dirty->cfg, write))
            dataflow_gen(&lost, write.point, within(dirty->at[write.point].leaving, write.mask));
    kill_at_table_writes(&lost, accesses);
    dataflow_kill_invalid(&lost, accesses->slice->field);
    dataflow_solve(&lost, last_read(accesses));
    return lost;
}

// The bits that reach the read, in the packets in which it counts.
static uint32_t bits_seen(const Dataflow *flow, const SliceRead *read) {
    const Fact fact = flow->at[read->point].entering;
    for (uint32_t i = 0; i < MAX_GUARDS; i++)
        if (!fact_allows(flow->cfg, fact, read->guards[i], true))
            return 0;
    return flow->cfg->points.at[read->point].packets.words ? fact.bits : 0;
}

typedef enum { HARM_NONE, HARM_LOST, HARM_ZEROS, HARM_STALE } Harm;

static void find_harms(const Cfg *cfg, const SliceAccesses *accesses, Harm *harms) {
    const Dataflow dirty = solve_dirty(cfg, accesses);
    Dataflow lost = {0};
    FOR_EACH (SliceRead, read, accesses->reads) {
        const uint32_t dirt = bits_seen(&dirty, &read);
        if ((dirt & read.mask) && !lost.cfg)
            lost = solve_lost(&dirty, accesses);
        if (lost.cfg && (bits_seen(&lost, &read) & read.mask))
            harms[read_index] = HARM_LOST;
        else if (dirt & read.zeros)
            harms[read_index] = HARM_ZEROS;
        else if ((dirt & read.mask) && read.needs_zero)
            harms[read_index] = HARM_STALE;
    }
}

// The field of the last clobber that may come before the read.
static const Field *last_clobberer(const SliceAccesses *accesses, const SliceRead *read) {
    const Field *clobberer = accesses->clobbers.at[0].field;
    FOR_EACH (SliceWrite, clobber, accesses->clobbers)
        if (clobber.point < read->point && (clobber.mask & (read->mask | read->zeros)))
            clobberer = clobber.field;
    return clobberer;
}

static void report(Checker *checker, const SliceAccesses *accesses, const SliceRead *read, Harm harm) {
    const char *name = field_full_name(accesses->slice->field),
               *container = container_name(accesses->slice->container),
               *clobberer = field_full_name(last_clobberer(accesses, read));
    if (harm == HARM_LOST)
        breach(checker, read->pos, "overlay", "%s is read from %s after a write of %s has spoilt it", name,
               container, clobberer);
    else if (harm == HARM_ZEROS)
        breach(checker, read->pos, "arithmetic-zeros",
               "the zeros beside %s in %s are spoilt by a write of %s", name, container, clobberer);
    else
        breach(checker, read->pos, "stale-zero", "%s must read as zero, but a write of %s leaves bits in %s",
               name, clobberer, container);
}

static void check_slice(Checker *checker, const SliceAccesses *accesses) {
    const Cfg *cfg = cfg_of(checker, accesses->slice->field->gress);
    Harm *harms = NEW_ARRAY(Harm, accesses->reads.len);
    const ArenaMark mark = arena_mark();
    find_harms(cfg, accesses, harms);
    arena_release(mark);
    for (uint32_t i = 0; i < accesses->reads.len; i++)
        if (harms[i])
            report(checker, accesses, &accesses->reads.at[i], harms[i]);
}

void check_overlays(Checker *checker) {
    const AllAccesses *all = accesses_of(checker);
    for (uint32_t place = 0; place < checker->pipe->allocation->slices.len; place++)
        if (all->at[place].clobbers.len && all->at[place].reads.len)
            check_slice(checker, &all->at[place]);
}
