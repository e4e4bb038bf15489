// What a parser does to containers. An extraction fills a whole one, and every write is an OR.
#include "contents.h"

enum { VERIFICATION_CONTAINER_BITS = 16, RESIDUAL_BITS = 16 };

// A write to some bits of one slice.
typedef struct {
    uint32_t slice, mask;
    bool is_extraction;
    int64_t start;  // of an extraction: the packet bit at the container's top
    uint32_t reach; // the bits of the container that it may set
} Write;

typedef LIST_OF(Write) WriteList;

// The target ORed with a value is that value, as far as the container goes.
static const Expr *written_value(const Stmt *stmt) {
    const Expr *value = stmt->value;
    if (value->op != OP_OR)
        return value;
    return value->args.at[expr_equal(value->args.at[0], stmt->target) ? 1 : 0];
}

// A chip with cells can write single bytes of a container.
static uint32_t extraction_reach(const Checker *checker, const Slice *slice, uint32_t mask) {
    if (!checker->chip->parser->cell_bits)
        return bit_run(0, container_width(slice->container));
    const uint32_t lo = lowest_bit(mask) / 8 * 8;
    return bit_run(lo, round_up(bit_length(mask), 8) - lo);
}

static void check_extraction(Checker *checker, const Stmt *stmt, const Slice *slice, const Write *write) {
    const int64_t first_bit = write->start + container_width(slice->container) - bit_length(write->reach);
    if (write->start % 8)
        breach(checker, stmt->pos, "parsed-position",
               "%s has another place in its byte of %s than in the packet", field_full_name(slice->field),
               container_name(slice->container));
    else if (first_bit < 0)
        breach(checker, stmt->pos, "parsed-window",
               "%s lies so low in %s that its extraction would start before the state's bytes",
               field_full_name(slice->field), container_name(slice->container));
}

static void check_checksum_result(Checker *checker, const Stmt *stmt, const Slice *slice, bool is_residual) {
    const uint32_t width = container_width(slice->container);
    if (is_residual ? slice->width != RESIDUAL_BITS || width != RESIDUAL_BITS
                    : width > VERIFICATION_CONTAINER_BITS)
        breach(checker, stmt->pos, "checksum-result", "a checksum unit cannot write %s in %s",
               field_full_name(slice->field), container_name(slice->container));
}

// `value` is NULL for a residual.
static void add_writes(Tracker *tracker, WriteList *writes, const Stmt *stmt, const Expr *target,
                       const Expr *value) {
    FOR_EACH (uint32_t, place, tracker->by_field[target->field->id]) {
        const Slice *slice = tracker->slices.at[place];
        Write write = {.slice = place, .mask = slice_share(slice, target)};
        if (!write.mask)
            continue;
        const uint32_t offset = lowest_bit(write.mask), lo = slice->lo + offset - slice->offset - target->lo;
        write.reach = write.mask;
        if (!value || value->op == OP_CALL) {
            check_checksum_result(tracker->checker, stmt, slice, !value);
        } else if (value->op == OP_CONST) {
            write.reach &= (uint32_t)bits_low(bits_slice(value->value, lo, 32)) << offset;
        } else if (value->op == OP_LOOKAHEAD) {
            write.is_extraction = true;
            write.start = (int64_t)value->lo + value->width - lo + offset - container_width(slice->container);
            write.reach = extraction_reach(tracker->checker, slice, write.mask);
            check_extraction(tracker->checker, stmt, slice, &write);
        }
        PUSH(*writes, write);
    }
}

static WriteList state_writes(Tracker *tracker, const State *state) {
    WriteList writes = {0};
    FOR_EACH (const Stmt *, stmt, state->body) {
        if (stmt->kind == STMT_ASSIGN)
            add_writes(tracker, &writes, stmt, stmt->target, written_value(stmt));
        FOR_EACH (const Expr *, result, stmt->results)
            add_writes(tracker, &writes, stmt, result, NULL);
    }
    return writes;
}

// The bits of a slice that the write gives just what the state means it to have.
static uint32_t meant_bits(WriteList writes, const Write *write, uint32_t slice) {
    uint32_t meant = 0;
    FOR_EACH (Write, other, writes)
        if (other.slice == slice && other.is_extraction && write->is_extraction &&
            other.start == write->start)
            meant |= other.mask;
    return meant;
}

static void apply_writes(Tracker *tracker, Contents contents, WriteList writes) {
    FOR_EACH (Write, write, writes) {
        const Field *field = tracker->slices.at[write.slice]->field;
        contents_spoil(tracker, contents, write.slice,
                       write.reach & ~write.mask & ~meant_bits(writes, &write, write.slice), field);
        FOR_EACH (Mate, mate, tracker->facts[write.slice].mates)
            contents_spoil(tracker, contents, mate.slice,
                           write.reach & ~meant_bits(writes, &write, mate.slice), field);
    }
    FOR_EACH (Write, write, writes) {
        contents[write.slice].held |= write.mask;
        contents[write.slice].lost |= contents[write.slice].dirty & write.mask;
    }
}

static void run_parser(Tracker *tracker, const Parser *parser, Contents *after) {
    const uint32_t count = tracker->checker->pipe->states.len;
    Contents *before = NEW_ARRAY(Contents, count);
    WriteList *writes = NEW_ARRAY(WriteList, count);
    bool *is_due = NEW_ARRAY(bool, count);
    FOR_EACH (const State *, state, parser->states)
        writes[state->id] = state_writes(tracker, state);
    Contents scratch = contents_new(tracker);
    before[parser->start->id] = contents_new(tracker);
    is_due[parser->start->id] = true;
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        FOR_EACH (const State *, state, parser->states) {
            if (!is_due[state->id])
                continue;
            is_due[state->id] = false;
            memcpy(scratch, before[state->id], tracker->slices.len * sizeof *scratch);
            apply_writes(tracker, scratch, writes[state->id]);
            FOR_EACH (const Transition *, transition, state->transitions)
                if (!transition->next)
                    contents_merge(tracker, after, scratch);
                else if (contents_merge(tracker, &before[transition->next->id], scratch))
                    goes_on = is_due[transition->next->id] = true;
        }
    }
}

Contents parser_contents(Tracker *tracker, const Thread *thread) {
    Contents after = contents_new(tracker);
    FOR_EACH (const Parser *, parser, thread->parsers)
        run_parser(tracker, parser, &after);
    return after;
}
