// Finds the chains of bytes that the deparsers emit. A deparser sends whole containers, so the bits of an
// emitted byte lie in one byte of a container, and two bytes can share a container only if they are
// neighbours wherever either is sent. Headers, the fields of mirrors and resubmits, and the data of checksums
// all count.
//
// A field that is sent in two different byte layouts cannot serve both, so a duplicate is requested.
#include "pipefit/expr.h"
#include "pipefit/parde.h"
#include "slicer.h"

// One bit of a sequence that is emitted together, and the part of the list that it belongs to.
typedef struct {
    uint32_t bit;
    Expr **part;
} WireBit;

typedef LIST_OF(WireBit) WireBitList;

static void fill_parts(Pipe *pipe, Gress gress, ExprList *parts, Pos pos) {
    ExprList filled = {0};
    uint32_t start = 0;
    FOR_EACH (Expr *, part, *parts) {
        const uint32_t head = MIN(part->width, round_up(start, 8) - start), bytes = (part->width - head) / 8;
        start += part->width;
        if (part->op != OP_ANY || !bytes) {
            PUSH(filled, part);
            continue;
        }
        Field *padding = pipe_add_field(pipe, gress, FIELD_TEMPORARY, "$padding", 8 * bytes, pos);
        padding->is_padding = true;
        padding->kind = FIELD_METADATA;
        if (head)
            PUSH(filled, expr_slice(part, 0, head));
        PUSH(filled, expr_field(padding));
        if (head + 8 * bytes < part->width)
            PUSH(filled, expr_slice(part, 0, part->width - head - 8 * bytes));
    }
    *parts = filled;
}

static ExprList joined_padding(ExprList parts) {
    ExprList joined = {0};
    FOR_EACH (Expr *, part, parts) {
        if (joined.len && part->op == OP_ANY && LAST(joined)->op == OP_ANY)
            LAST(joined) = expr_concat2(LAST(joined), part);
        else
            PUSH(joined, part);
    }
    return joined;
}

void fill_padding(Pipe *pipe) {
    FOR_EACH (const Thread *, thread, pipe->threads) {
        if (!thread->deparser)
            continue;
        FOR_EACH (Emit *, emit, thread->deparser->emits) {
            emit->parts = joined_padding(emit->parts);
            fill_parts(pipe, thread->gress, &emit->parts, emit->pos);
        }
        FOR_EACH (FieldSet *, set, thread->deparser->sets) {
            if (set->unit->spec->kind == EXTERN_DIGEST)
                continue;
            set->parts = joined_padding(set->parts);
            fill_parts(pipe, thread->gress, &set->parts, set->pos);
        }
    }
}

// The part whose bits cannot lie in this byte, given where others have put them; or NULL.
static Expr **misplaced_part(const Slicer *slicer, const WireBit *octet, const WireByte *byte,
                             uint32_t sequence) {
    Expr **placed = NULL;
    bool is_wrong = byte->last_sequence == sequence;
    for (uint32_t i = 0; i < 8; i++) {
        const uint32_t bit = octet[7 - i].bit;
        if (bit == NO_BIT)
            continue;
        if (slicer->byte_of[bit] && (!placed || byte->bits[i] != bit))
            placed = octet[7 - i].part;
        is_wrong |= byte->bits[i] != bit && (byte->bits[i] != NO_BIT || slicer->byte_of[bit]);
    }
    return is_wrong ? placed : NULL;
}

// The WireByte of these eight bits, which is made if they have none. NULL if they need a repair.
static WireByte *wire_byte_for(Slicer *slicer, const WireBit *octet, uint32_t sequence) {
    WireByte *byte = NULL;
    for (uint32_t i = 0; i < 8 && !byte; i++)
        if (octet[i].bit != NO_BIT)
            byte = slicer->byte_of[octet[i].bit];
    Expr **part = NULL;
    if (byte) {
        part = misplaced_part(slicer, octet, byte, sequence);
    } else {
        byte = NEW(WireByte);
        memset(byte->bits, 0xff, sizeof byte->bits);
    }
    for (uint32_t i = 0; i < 8 && !part; i++) {
        const uint32_t bit = octet[7 - i].bit;
        if (bit == NO_BIT || byte->bits[i] == bit)
            continue;
        if (slicer->byte_of[bit])
            part = octet[7 - i].part;
        byte->bits[i] = bit;
        byte->any_bit = bit;
        slicer->byte_of[bit] = byte;
    }
    if (part)
        PUSH(*slicer->repairs,
             (Repair){REPAIR_DEPARSED, .bits = *part, .place = part, .why = "it is emitted in two layouts"});
    byte->last_sequence = sequence;
    return part ? NULL : byte;
}

static void link_bytes(WireByte *before, WireByte *after) {
    if (before) {
        before->ends |= !after || (before->after && before->after != after);
        before->after = after;
    }
    if (after) {
        after->starts |= !before || (after->before && after->before != before);
        after->before = before;
    }
}

static void add_sequence(Slicer *slicer, WireBitList sequence, uint32_t number) {
    WireByte *before = NULL;
    for (uint32_t i = 0; i + 8 <= sequence.len; i += 8) {
        WireByte *byte = wire_byte_for(slicer, sequence.at + i, number);
        link_bytes(before, byte);
        before = byte;
    }
    link_bytes(before, NULL);
}

static void add_bits(const Slicer *slicer, Expr **part, WireBitList *sequence) {
    const bool has_bits = (*part)->op == OP_FIELD && part_is_in_containers(*part);
    for (uint32_t bit = (*part)->width; bit--;)
        PUSH(*sequence, (WireBit){has_bits ? bit_number(slicer->analysis, *part, bit) : NO_BIT, part});
}

// A checksum, a CLOT or a constant stands between containers, so it ends one sequence and starts another.
static void add_parts(Slicer *slicer, ExprList parts, uint32_t number) {
    WireBitList sequence = {0};
    FOR_EACH (const Expr *, part, parts) {
        if (!part_is_in_containers(part)) {
            add_sequence(slicer, sequence, number);
            sequence.len = 0;
            continue;
        }
        add_bits(slicer, &parts.at[part_index], &sequence);
    }
    add_sequence(slicer, sequence, number);
}

static void add_chain(Slicer *slicer, WireByte *byte) {
    Chain *chain = NEW(Chain);
    for (;; byte = byte->after) {
        byte->chain = chain;
        byte->place = chain->bytes.len;
        PUSH(chain->bytes, byte);
        if (byte->ends || byte->after->starts)
            break;
    }
    PUSH(slicer->chains, chain);
}

static const Field *field_of(const WireBit *bit) {
    return (*bit->part)->field;
}

// By field, and within one from the top down.
static int compare_bytes(const void *left, const void *right) {
    const WireBit *a = *(const WireBit *const *)left, *b = *(const WireBit *const *)right;
    if (field_of(a) != field_of(b))
        return COMPARE(field_of(a)->id, field_of(b)->id);
    if (a->bit != b->bit)
        return COMPARE(b->bit, a->bit);
    return COMPARE(a, b);
}

static bool can_follow(const WireBit *last, const WireBit *next) {
    if (field_of(last) == field_of(next))
        return last->bit == next->bit + 1;
    return field_of(last)->header && field_of(last)->header == field_of(next)->header;
}

// Two bytes of a container go to different halves of a checksum's word. Neighbours that the data has in the
// same half need a container each.
static void separate_same_half_bytes(const Slicer *slicer, WireBitList data) {
    for (uint32_t i = 0; i + 8 <= data.len; i += 8) {
        WireByte *byte = data.at[i].bit == NO_BIT ? NULL : slicer->byte_of[data.at[i].bit];
        for (uint32_t j = i % 16; byte && byte->after && j + 8 <= data.len; j += 16)
            byte->ends |= data.at[j].bit != NO_BIT && slicer->byte_of[data.at[j].bit] == byte->after;
    }
}

// A checksum takes whole bytes of containers, so each byte of its data becomes a WireByte, if no emit has
// made it one. It can take them in any order, so they are chained in the order of their fields.
static void add_summed_bytes(Slicer *slicer, ExprList data, uint32_t *number) {
    WireBitList all = {0}, run = {0};
    LIST_OF(const WireBit *) octets = {0};
    for (uint32_t i = 0; i < data.len; i++)
        add_bits(slicer, &data.at[i], &all);
    for (uint32_t i = 0; i + 8 <= all.len; i += 8)
        if (all.at[i].bit != NO_BIT)
            PUSH(octets, &all.at[i]);
    SORT(octets, compare_bytes);
    FOR_EACH (const WireBit *, octet, octets) {
        if (slicer->byte_of[octet->bit]) {
            wire_byte_for(slicer, octet, ++*number);
            continue;
        }
        if (run.len && !can_follow(&LAST(run), octet)) {
            add_sequence(slicer, run, ++*number);
            run.len = 0;
        }
        for (uint32_t i = 0; i < 8; i++)
            PUSH(run, octet[i]);
    }
    add_sequence(slicer, run, ++*number);
    separate_same_half_bytes(slicer, all);
}

void find_chains(Slicer *slicer) {
    uint32_t number = 0;
    FOR_EACH (const Thread *, thread, slicer->analysis->pipe->threads) {
        if (!thread->deparser)
            continue;
        FOR_EACH (const Emit *, emit, thread->deparser->emits)
            add_parts(slicer, emit->parts, ++number);
        FOR_EACH (const FieldSet *, set, thread->deparser->sets)
            if (set->unit->spec->kind != EXTERN_DIGEST)
                add_parts(slicer, set->parts, ++number);
        FOR_EACH (const Emit *, emit, thread->deparser->emits)
            FOR_EACH (const Expr *, part, emit->parts)
                add_summed_bytes(slicer, part->args, &number);
    }
    for (uint32_t bit = 0; !slicer->repairs->len && bit < slicer->analysis->bit_count; bit++) {
        WireByte *byte = slicer->byte_of[bit];
        if (byte && !byte->chain && (byte->starts || byte->before->ends))
            add_chain(slicer, byte);
    }
}

SliceList chunk_slices(const Slicer *slicer, const WireByte *first, uint32_t size) {
    SliceList slices = {0};
    for (uint32_t offset = 0; offset < size; offset++) {
        const uint32_t bit = first->chain->bytes.at[first->place + (size - 1 - offset) / 8]->bits[offset % 8];
        if (bit == NO_BIT)
            continue;
        const FieldInfo *info = slicer->owner[bit];
        Slice *last = slices.len ? LAST(slices) : NULL;
        if (last && last->field == info->field && last->lo + last->width == bit - info->first_bit &&
            last->offset + last->width == offset)
            last->width++;
        else
            PUSH(slices, MAKE(Slice, info->field, bit - info->first_bit, 1, .offset = offset));
    }
    return slices;
}
