// What a parser does to containers. An extraction fills a whole one, and every write is an OR.
#include "accesses.h"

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
    const bool is_target_first = expr_equal(value->args.at[0], stmt->target);
    return value->args.at[is_target_first];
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
    const bool overruns = width < CHECKSUM_BITS && !checker->chip->parser->cell_bits;
    if (width > CHECKSUM_BITS || overruns || (is_residual && slice->width != CHECKSUM_BITS))
        breach(checker, stmt->pos, "checksum-result", "a checksum unit cannot write %s in %s",
               field_full_name(slice->field), container_name(slice->container));
}

// `value` is NULL for a residual.
static void add_writes(Checker *checker, const AllAccesses *all, WriteList *writes, const Stmt *stmt,
                       const Expr *target, const Expr *value) {
    FOR_EACH (uint32_t, place, all->by_field[target->field->id]) {
        const Slice *slice = all->at[place].slice;
        Write write = {.slice = place, .mask = slice_share(slice, target)};
        if (!write.mask)
            continue;
        const uint32_t offset = lowest_bit(write.mask), lo = slice->lo + offset - slice->offset - target->lo;
        write.reach = write.mask;
        if (!value || value->op == OP_CALL) {
            check_checksum_result(checker, stmt, slice, !value);
        } else if (value->op == OP_CONST) {
            write.reach &= (uint32_t)bits_low(bits_slice(value->value, lo, 32)) << offset;
        } else if (value->op == OP_LOOKAHEAD) {
            write.is_extraction = true;
            write.start = (int64_t)value->lo + value->width - lo + offset - container_width(slice->container);
            write.reach = extraction_reach(checker, slice, write.mask);
            check_extraction(checker, stmt, slice, &write);
        }
        PUSH(*writes, write);
    }
}

static WriteList state_writes(Checker *checker, const AllAccesses *all, const State *state) {
    WriteList writes = {0};
    FOR_EACH (const Stmt *, stmt, state->body) {
        if (stmt->kind == STMT_ASSIGN)
            add_writes(checker, all, &writes, stmt, stmt->target, written_value(stmt));
        FOR_EACH (const Expr *, result, stmt->results)
            add_writes(checker, all, &writes, stmt, result, NULL);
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

void note_parser_writes(Checker *checker, const AllAccesses *all, const State *state, uint32_t point) {
    const WriteList writes = state_writes(checker, all, state);
    FOR_EACH (Write, write, writes) {
        SliceAccesses *accesses = &all->at[write.slice];
        const Field *field = accesses->slice->field;
        const uint32_t excess = write.reach & ~write.mask & ~meant_bits(writes, &write, write.slice);
        PUSH(accesses->writes, (SliceWrite){point, write.mask, field});
        note_clobber(accesses, (SliceWrite){point, excess, field});
        FOR_EACH (uint32_t, neighbour, accesses->neighbours)
            note_clobber(&all->at[neighbour],
                         (SliceWrite){point, write.reach & ~meant_bits(writes, &write, neighbour), field});
    }
}
