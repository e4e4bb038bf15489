// Collects the accesses of each slice, in one walk over each thread's control-flow graph.
#include "accesses.h"

#include "declared.h"
#include "uses.h"

static uint32_t footprint(const Slice *slice) {
    return slice_mask(slice) | slice->zeros;
}

uint32_t slice_share(const Slice *slice, const Expr *bits) {
    const uint32_t lo = MAX(slice->lo, bits->lo), end = MIN(slice->lo + slice->width, bits->lo + bits->width);
    return lo < end ? bit_run(slice->offset + lo - slice->lo, end - lo) : 0;
}

void note_clobber(SliceAccesses *accesses, SliceWrite write) {
    write.mask &= footprint(accesses->slice);
    if (write.mask)
        PUSH(accesses->clobbers, write);
}

static void find_neighbours(Checker *checker, const AllAccesses *all, NumberList sharers) {
    FOR_EACH (uint32_t, own, sharers)
        FOR_EACH (uint32_t, other, sharers) {
            const Slice *a = all->at[own].slice, *b = all->at[other].slice;
            const bool overlaps = (slice_mask(a) | a->scratch) & footprint(b);
            if (a != b && a->field->gress == b->field->gress &&
                !(overlaps && declared_apart(checker, a->field, b->field)))
                PUSH(all->at[own].neighbours, other);
        }
}

static void note_write(const AllAccesses *all, const Expr *bits, uint32_t point) {
    FOR_EACH (uint32_t, place, all->by_field[bits->field->id]) {
        SliceAccesses *accesses = &all->at[place];
        const uint32_t mask = slice_share(accesses->slice, bits);
        if (!mask)
            continue;
        PUSH(accesses->writes, (SliceWrite){point, mask, bits->field});
        FOR_EACH (uint32_t, neighbour, accesses->neighbours)
            note_clobber(&all->at[neighbour],
                         (SliceWrite){point, mask | accesses->slice->scratch, bits->field});
    }
}

// Notes a read of each slice that holds some of the bits. `read.zeros` is all ones if it also takes the zeros
// beside them.
static void note_read(const AllAccesses *all, const Expr *bits, SliceRead read) {
    if (bits->op != OP_FIELD || bits->field->is_padding)
        return;
    FOR_EACH (uint32_t, place, all->by_field[bits->field->id]) {
        SliceAccesses *accesses = &all->at[place];
        SliceRead own = read;
        own.mask = slice_share(accesses->slice, bits);
        own.zeros &= accesses->slice->zeros;
        if (own.mask)
            PUSH(accesses->reads, own);
    }
}

static bool is_arithmetic(Use use) {
    return use.kind == USE_OPERAND && op_class(use.stmt->value->op) == OPCLASS_ARITHMETIC;
}

// A condition that tests a header's validity heeds its fields only when it is valid.
static const Field *guard_in(const Expr *condition, const Field *field) {
    Field *valid = field->kind == FIELD_HEADER && field->header ? field->header->valid : NULL;
    return condition && valid && expr_reads(condition, expr_field(valid)) ? valid : NULL;
}

static void note_table(Checker *checker, const AllAccesses *all, const Point *point, uint32_t at) {
    const UseList uses = uses_of(point->table, point->action);
    FOR_EACH (Use, use, uses) {
        const Field *field = use.bits->field;
        if (use.kind == USE_WRITE)
            note_write(all, use.bits, at);
        else
            note_read(all, use.bits,
                      (SliceRead){at,
                                  .zeros = is_arithmetic(use) ? UINT32_MAX : 0,
                                  must_start_zero(checker, field),
                                  use.pos,
                                  {guard_in(point->table->condition, field)}});
    }
}

static void note_deparsed(Checker *checker, const AllAccesses *all, const Expr *bits, SliceRead read) {
    if (!bits || bits->op != OP_FIELD)
        return;
    read.needs_zero |= must_start_zero(checker, bits->field);
    read.pos = bits->field->pos;
    note_read(all, bits, read);
}

// A checksum must find zeros in another header that is absent, unless that header's flag keeps it out.
static void note_summed(Checker *checker, const AllAccesses *all, const Expr *bits, const Header *home,
                        SliceRead read) {
    const Header *header = bits->op == OP_FIELD ? bits->field->header : NULL;
    if (header && header->gates_sums)
        read.guards[MAX_GUARDS - 1] = header->valid;
    read.needs_zero = header && header != home && !header->gates_sums;
    note_deparsed(checker, all, bits, read);
}

static void note_emit(Checker *checker, const AllAccesses *all, const Emit *emit, uint32_t at) {
    const Header *home = emit->header ? emit->header : emit->when->header;
    const SliceRead guarded = {at, .guards = {emit->when, emit->header ? emit->header->valid : NULL}};
    note_deparsed(checker, all, expr_field(emit->when), (SliceRead){.point = at});
    FOR_EACH (const Expr *, part, emit->parts) {
        note_deparsed(checker, all, part, guarded);
        FOR_EACH (const Expr *, arg, part->args)
            note_summed(checker, all, arg, home, guarded);
    }
}

// An input with a flag of its own is heeded only once it is written.
static void note_input(Checker *checker, const AllAccesses *all, Field *field, uint32_t at) {
    if (field->flag)
        note_deparsed(checker, all, expr_field(field->flag), (SliceRead){.point = at});
    note_read(all, expr_field(field),
              (SliceRead){at, .needs_zero = !has_own_flag(checker, field), .pos = field->pos});
}

static void note_deparser(Checker *checker, const AllAccesses *all, const Deparser *deparser, uint32_t at) {
    FOR_EACH (const Emit *, emit, deparser->emits)
        note_emit(checker, all, emit, at);
    FOR_EACH (Field *, field, deparser->intrinsics)
        note_input(checker, all, field, at);
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        note_input(checker, all, set->selector, at);
        note_deparsed(checker, all, set->session, (SliceRead){.point = at});
        FOR_EACH (const Expr *, part, set->parts)
            note_deparsed(checker, all, part, (SliceRead){.point = at});
    }
}

static void note_thread(Checker *checker, const AllAccesses *all, const Cfg *cfg) {
    for (uint32_t at = 0; at < cfg->points.len; at++) {
        const Point *point = &cfg->points.at[at];
        if (point->state)
            note_parser_writes(checker, all, point->state, at);
        else if (point->action || (point->table && !point->is_outcome))
            note_table(checker, all, point, at);
    }
    if (cfg->thread->deparser)
        note_deparser(checker, all, cfg->thread->deparser, cfg->points.len - 1);
}

const AllAccesses *accesses_of(Checker *checker) {
    if (checker->all)
        return checker->all;
    const SliceList slices = checker->pipe->allocation->slices;
    AllAccesses *all = MAKE(AllAccesses, NEW_ARRAY(SliceAccesses, slices.len),
                            NEW_ARRAY(NumberList, checker->pipe->fields.len));
    NumberList *by_container = NEW_ARRAY(NumberList, checker->layout->by_container.len);
    FOR_EACH (const Slice *, slice, slices) {
        all->at[slice_index].slice = slice;
        PUSH(all->by_field[slice->field->id], slice_index);
        PUSH(by_container[slice->container], slice_index);
    }
    for (Container container = 0; container < checker->layout->by_container.len; container++)
        find_neighbours(checker, all, by_container[container]);
    FOR_EACH (const Thread *, thread, checker->pipe->threads)
        note_thread(checker, all, cfg_of(checker, thread->gress));
    return checker->all = all;
}

void dataflow_kill_invalid(const Dataflow *flow, const Field *field) {
    if (field->kind == FIELD_HEADER && field->header)
        dataflow_kill(flow, flow->cfg->found_clear[field->header->valid->id], UINT32_MAX);
}

void dataflow_gen_values(const Dataflow *flow, const SliceAccesses *accesses) {
    FOR_EACH (SliceWrite, write, accesses->writes)
        dataflow_gen_all(flow, write.point, write.mask);
    dataflow_kill_invalid(flow, accesses->slice->field);
}
