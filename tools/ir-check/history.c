#include "history.h"

#include "declared.h"
#include "uses.h"

static uint32_t footprint(const Slice *slice) {
    return slice_mask(slice) | slice->zeros;
}

uint32_t slice_share(const Slice *slice, const Expr *bits) {
    const uint32_t lo = MAX(slice->lo, bits->lo), end = MIN(slice->lo + slice->width, bits->lo + bits->width);
    return lo < end ? bit_run(slice->offset + lo - slice->lo, end - lo) : 0;
}

void history_spoil(History *history, Change change) {
    change.mask &= footprint(history->slice);
    if (change.mask)
        PUSH(history->spoils, change);
}

static void find_mates(Checker *checker, const Histories *histories, NumberList sharers) {
    FOR_EACH (uint32_t, own, sharers)
        FOR_EACH (uint32_t, other, sharers) {
            const Slice *a = histories->at[own].slice, *b = histories->at[other].slice;
            const bool overlaps = (slice_mask(a) | a->scratch) & footprint(b);
            if (a != b && a->field->gress == b->field->gress &&
                !(overlaps && declared_apart(checker, a->field, b->field)))
                PUSH(histories->at[own].mates, other);
        }
}

static void note_write(const Histories *histories, const Expr *bits, uint32_t point) {
    FOR_EACH (uint32_t, place, histories->by_field[bits->field->id]) {
        History *history = &histories->at[place];
        const uint32_t mask = slice_share(history->slice, bits);
        if (!mask)
            continue;
        PUSH(history->writes, (Change){point, mask, bits->field});
        FOR_EACH (uint32_t, mate, history->mates)
            history_spoil(&histories->at[mate], (Change){point, mask | history->slice->scratch, bits->field});
    }
}

// The reading's `zeros` is a mask for those of each slice.
static void note_reading(const Histories *histories, const Expr *bits, Reading reading) {
    if (bits->op != OP_FIELD || bits->field->is_padding)
        return;
    FOR_EACH (uint32_t, place, histories->by_field[bits->field->id]) {
        History *history = &histories->at[place];
        Reading own = reading;
        own.mask = slice_share(history->slice, bits);
        own.zeros &= history->slice->zeros;
        if (own.mask)
            PUSH(history->readings, own);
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

static void note_table(Checker *checker, const Histories *histories, const Point *point, uint32_t at) {
    const UseList uses = uses_of(point->table, point->action);
    FOR_EACH (Use, use, uses) {
        const Field *field = use.bits->field;
        if (use.kind == USE_WRITE)
            note_write(histories, use.bits, at);
        else
            note_reading(histories, use.bits,
                         (Reading){at,
                                   .zeros = is_arithmetic(use) ? UINT32_MAX : 0,
                                   must_start_zero(checker, field),
                                   use.pos,
                                   {guard_in(point->table->condition, field)}});
    }
}

static void note_deparsed(Checker *checker, const Histories *histories, const Expr *bits, Reading reading) {
    if (!bits || bits->op != OP_FIELD)
        return;
    reading.needs_zero |= must_start_zero(checker, bits->field);
    reading.pos = bits->field->pos;
    note_reading(histories, bits, reading);
}

// A checksum must find zeros in another header that is absent, unless that header's flag keeps it out.
static void note_summed(Checker *checker, const Histories *histories, const Expr *bits, const Header *home,
                        Reading reading) {
    const Header *header = bits->op == OP_FIELD ? bits->field->header : NULL;
    if (header && header->gates_sums)
        reading.guards[MAX_GUARDS - 1] = header->valid;
    reading.needs_zero = header && header != home && !header->gates_sums;
    note_deparsed(checker, histories, bits, reading);
}

static void note_emit(Checker *checker, const Histories *histories, const Emit *emit, uint32_t at) {
    const Header *home = emit->header ? emit->header : emit->when->header;
    const Reading guarded = {at, .guards = {emit->when, emit->header ? emit->header->valid : NULL}};
    note_deparsed(checker, histories, expr_field(emit->when), (Reading){.point = at});
    FOR_EACH (const Expr *, part, emit->parts) {
        note_deparsed(checker, histories, part, guarded);
        FOR_EACH (const Expr *, arg, part->args)
            note_summed(checker, histories, arg, home, guarded);
    }
}

// An input with a flag of its own is heeded only once it is written.
static void note_input(Checker *checker, const Histories *histories, Field *field, uint32_t at) {
    if (field->flag)
        note_deparsed(checker, histories, expr_field(field->flag), (Reading){.point = at});
    note_reading(histories, expr_field(field),
                 (Reading){at, .needs_zero = !has_own_flag(checker, field), .pos = field->pos});
}

static void note_deparser(Checker *checker, const Histories *histories, const Deparser *deparser,
                          uint32_t at) {
    FOR_EACH (const Emit *, emit, deparser->emits)
        note_emit(checker, histories, emit, at);
    FOR_EACH (Field *, field, deparser->intrinsics)
        note_input(checker, histories, field, at);
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        note_input(checker, histories, set->selector, at);
        note_deparsed(checker, histories, set->session, (Reading){.point = at});
        FOR_EACH (const Expr *, part, set->parts)
            note_deparsed(checker, histories, part, (Reading){.point = at});
    }
}

static void note_route(Checker *checker, const Histories *histories, const Route *route) {
    for (uint32_t at = 0; at < route->points.len; at++) {
        const Point *point = &route->points.at[at];
        if (point->state)
            note_parser_writes(checker, histories, point->state, at);
        else if (point->action || (point->table && !point->is_outcome))
            note_table(checker, histories, point, at);
    }
    if (route->thread->deparser)
        note_deparser(checker, histories, route->thread->deparser, route->points.len - 1);
}

const Histories *histories_of(Checker *checker) {
    if (checker->histories)
        return checker->histories;
    const SliceList slices = checker->pipe->allocation->slices;
    Histories *histories =
        MAKE(Histories, NEW_ARRAY(History, slices.len), NEW_ARRAY(NumberList, checker->pipe->fields.len));
    NumberList *by_container = NEW_ARRAY(NumberList, checker->layout->by_container.len);
    FOR_EACH (const Slice *, slice, slices) {
        histories->at[slice_index].slice = slice;
        PUSH(histories->by_field[slice->field->id], slice_index);
        PUSH(by_container[slice->container], slice_index);
    }
    for (Container container = 0; container < checker->layout->by_container.len; container++)
        find_mates(checker, histories, by_container[container]);
    FOR_EACH (const Thread *, thread, checker->pipe->threads)
        note_route(checker, histories, route_of(checker, thread->gress));
    return checker->histories = histories;
}

void trace_forget(const Trace *trace, const Field *field) {
    if (field->kind == FIELD_HEADER && field->header)
        trace_end(trace, trace->route->denials[field->header->valid->id], UINT32_MAX);
}

void trace_values(const Trace *trace, const History *history) {
    FOR_EACH (Change, write, history->writes)
        trace_start_all(trace, write.point, write.mask);
    trace_forget(trace, history->slice->field);
}
