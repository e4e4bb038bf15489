// Builds what a user asks of the exact crossbar: some bytes, and a hash matrix over them.
#include "need.h"

#include "pipefit/hash.h"

CrossbarNeed *crossbar_need_new(const Layout *layout) {
    return MAKE(CrossbarNeed, .layout = layout);
}

// Byte k of an n-byte container reaches only the bytes that equal k modulo n.
static uint32_t reachable_places(ByteId id) {
    static const uint32_t every[] = {[1] = 0xffff, [2] = 0x5555, [4] = 0x1111};
    return every[byte_container_bytes(id)] << (id % 4);
}

bool group_load_add(GroupLoad *load, ByteId id) {
    const uint32_t size = byte_container_bytes(id);
    if (load->all == EXACT_GROUP_BYTES || (size > 1 && load->by_parity[id % 2] == EXACT_GROUP_BYTES / 2) ||
        (size > 2 && load->by_quarter[id % 4] == EXACT_GROUP_BYTES / 4))
        return false;
    load->all++;
    load->by_parity[id % 2] += size > 1;
    load->by_quarter[id % 4] += size > 2;
    return true;
}

static uint32_t add_byte(CrossbarNeed *need, NeedByte byte) {
    PUSH(need->bytes, byte);
    FOR_EACH_BIT (column, need->driven)
        PUSH(need->masks[column], 0);
    need->last_bundle = MAX(need->last_bundle, byte.bundle);
    return need->bytes.len - 1;
}

uint32_t crossbar_need_byte(CrossbarNeed *need, ByteId id, uint32_t mask, uint32_t bundle) {
    for (uint32_t i = 0; i < need->bytes.len; i++) {
        NeedByte *known = &need->bytes.at[i];
        if (known->id == id && (known->bundle == bundle || bundle == NO_BUNDLE)) {
            known->mask |= mask;
            return i;
        }
    }
    return add_byte(need, (NeedByte){id, mask, bundle, .places = reachable_places(id)});
}

static void drive(CrossbarNeed *need, uint32_t column) {
    need->driven |= (uint64_t)1 << column;
    need->read |= (uint64_t)1 << column;
    while (need->masks[column].len < need->bytes.len)
        PUSH(need->masks[column], 0);
}

void crossbar_need_term(CrossbarNeed *need, uint32_t index, uint32_t mask, uint32_t column) {
    drive(need, column);
    need->bytes.at[index].is_hashed = true;
    need->masks[column].at[index] ^= mask;
}

bool crossbar_need_fixed(CrossbarNeed *need, const Expr *field, uint32_t position) {
    const PieceList pieces = layout_byte_pieces(need->layout, field);
    uint32_t width = 0;
    FOR_EACH (Piece, piece, pieces) {
        const uint32_t at = position + piece.lo - field->lo;
        if (at >= 8 * EXACT_GROUP_BYTES || at % container_width(piece.container) != piece.offset)
            return false;
        // The reader takes whole bytes, so two containers cannot each give a part of one.
        if (piece_index && at % 8) {
            if (LAST(need->bytes).id != piece_byte(piece))
                return false;
            LAST(need->bytes).mask |= piece_byte_mask(piece);
        } else {
            add_byte(need, (NeedByte){piece_byte(piece), piece_byte_mask(piece), FIRST_BUNDLE,
                                      .places = 1U << (at / 8)});
        }
        width += piece.width;
    }
    need->has_fixed = true;
    return width == field->width;
}

void crossbar_need_hash(CrossbarNeed *need, Expr *hash, uint32_t column) {
    const HashMatrix matrix = hash_matrix(hash);
    const uint64_t results = low_mask(hash->width);
    PUSH(need->runs, MAKE(HashRun, .column = column, .value = hash));
    need->seed |= (matrix.seed & results) << column;
    FOR_EACH_BIT (result, results)
        drive(need, column + (uint32_t)result);
    FOR_EACH (HashTerm, term, matrix.terms) {
        const Slice *slice = layout_find(need->layout, term.field, term.bit);
        if (!slice)
            continue;
        const uint32_t offset = slice->offset + term.bit - slice->lo, mask = 1U << (offset % 8);
        const uint32_t index =
            crossbar_need_byte(need, byte_id(slice->container, offset / 8), mask, NO_BUNDLE);
        need->bytes.at[index].is_hashed = true;
        FOR_EACH_BIT (result, term.results & results)
            need->masks[column + result].at[index] ^= mask;
    }
}

void crossbar_need_zeros(CrossbarNeed *need, uint64_t columns) {
    need->read |= columns;
}

void crossbar_need_one_table(CrossbarNeed *need) {
    need->has_one_table = true;
}
