// The deparser emits and sums whole bytes of containers, so the fields must lie as they do on the wire.
#include "wire.h"

#include "pipefit/parde.h"

WirePieceList wire_pieces(const Checker *checker, ExprList parts) {
    WirePieceList wire = {0};
    int64_t end = 0;
    FOR_EACH (const Expr *, part, parts) {
        end += part->width;
        const PieceList pieces = pieces_if_field(checker, part);
        for (uint32_t i = pieces.len; i-- > 0;) {
            const Piece piece = pieces.at[i];
            const int64_t bottom = end - (piece.lo - part->lo) + piece.offset;
            PUSH(wire, (WirePiece){piece, bottom - container_width(piece.container)});
        }
    }
    return wire;
}

WirePieceList wire_containers(const Checker *checker, ExprList parts) {
    const WirePieceList pieces = wire_pieces(checker, parts);
    WirePieceList containers = {0};
    FOR_EACH (WirePiece, next, pieces)
        if (!containers.len || LAST(containers).piece.container != next.piece.container ||
            LAST(containers).start != next.start)
            PUSH(containers, next);
    return containers;
}

static uint32_t placed_width(const Checker *checker, const Expr *bits) {
    const PieceList pieces = layout_pieces(checker->layout, bits);
    uint32_t width = 0;
    FOR_EACH (Piece, piece, pieces)
        width += piece.width;
    return width;
}

// `parts` all lie in containers. The chip pads a field set's end, but never a header's.
static void check_run(Checker *checker, ExprList parts, Pos pos, bool is_header) {
    int64_t total = 0, next = 0;
    FOR_EACH (const Expr *, part, parts) {
        total += part->width;
        if (part->op == OP_FIELD && !part->field->is_padding && placed_width(checker, part) < part->width)
            breach(checker, pos, "wire-layout", "%s goes out, but some of it has no container",
                   field_full_name(part->field));
    }
    const WirePieceList containers = wire_containers(checker, parts);
    FOR_EACH (WirePiece, placed, containers) {
        const Container container = placed.piece.container;
        if (placed.start != next)
            breach(checker, pos, "wire-layout",
                   "%s, which holds %s, would start at bit %lld of what goes out, and not at bit %lld",
                   container_name(container), field_full_name(placed.piece.field), (long long)placed.start,
                   (long long)next);
        if (placed_index && containers.at[placed_index - 1].piece.container == container &&
            container_width(container) > 8)
            breach(checker, pos, "emitted-twice", "%s goes out twice in a row", container_name(container));
        next = placed.start + container_width(container);
    }
    if (next > total || (next < total && is_header))
        breach(checker, pos, "wire-layout", "the containers of %s give %lld bits, where %lld must go out",
               expr_text(LAST(parts), NULL), (long long)next, (long long)total);
}

static uint32_t bytes_touched(uint32_t mask) {
    uint32_t bytes = 0;
    for (uint32_t lo = 0; lo < 32; lo += 8)
        if (mask & bit_run(lo, 8))
            bytes |= bit_run(lo, 8);
    return bytes;
}

static bool overlaps_none(const Slice *slice, uint32_t mask) {
    return !(slice_mask(slice) & mask);
}

static void check_checksum(Checker *checker, const Expr *update, Pos pos) {
    const WirePieceList pieces = wire_pieces(checker, update->args);
    FOR_EACH (WirePiece, summed, pieces) {
        const Container container = summed.piece.container;
        if (summed.start % 8)
            breach(checker, pos, "checksum-bytes",
                   "%s has another place in its byte of %s than in the checksum's data",
                   field_full_name(summed.piece.field), container_name(container));
        uint32_t listed = 0;
        FOR_EACH (WirePiece, other, pieces)
            if (other.piece.container == container)
                listed |= slice_mask(&other.piece);
        const SliceList neighbours = layout_container(checker->layout, container);
        FOR_EACH (const Slice *, neighbour, neighbours) {
            const bool is_overlaid =
                neighbour->field != summed.piece.field && !overlaps_none(neighbour, listed);
            if (!is_overlaid && !overlaps_none(neighbour, bytes_touched(slice_mask(&summed.piece)) & ~listed))
                breach(checker, pos, "checksum-bytes",
                       "a checksum sums a byte of %s that also holds other bits, of %s",
                       container_name(container), field_full_name(neighbour->field));
        }
    }
}

static void check_emit(Checker *checker, const Emit *emit) {
    ExprList run = {0};
    for (uint32_t i = 0; i <= emit->parts.len; i++) {
        if (i < emit->parts.len && part_is_in_containers(emit->parts.at[i])) {
            PUSH(run, emit->parts.at[i]);
            continue;
        }
        if (run.len)
            check_run(checker, run, emit->pos, true);
        if (i < emit->parts.len && emit->parts.at[i]->op == OP_CALL)
            check_checksum(checker, emit->parts.at[i], emit->pos);
        run.len = 0;
    }
}

void check_deparser_layout(Checker *checker) {
    FOR_EACH (const Thread *, thread, checker->pipe->threads) {
        if (!thread->deparser)
            continue;
        FOR_EACH (const Emit *, emit, thread->deparser->emits)
            check_emit(checker, emit);
        FOR_EACH (const FieldSet *, set, thread->deparser->sets)
            if (set->unit->spec->kind != EXTERN_DIGEST && set->parts.len)
                check_run(checker, set->parts, set->pos, set->unit->spec->kind == EXTERN_MIRROR);
    }
}
