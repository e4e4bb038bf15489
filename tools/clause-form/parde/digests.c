// Lays out a learn digest: which containers go out, and where each member lies in them. The chip sends a
// digest only once for as long as its bytes are the same, so where it can mask them, it is told to keep
// nothing but the members.
#include "rows.h"

typedef struct {
    Piece piece; // its `lo` counts within the member
    uint32_t member;
} MemberPiece;

typedef LIST_OF(MemberPiece) MemberPieceList;

static MemberPieceList member_pieces(const Layout *layout, const FieldSet *source) {
    MemberPieceList all = {0};
    FOR_EACH (const Expr *, part, source->parts) {
        if (part->op != OP_FIELD)
            continue;
        const PieceList pieces = layout_pieces(layout, part);
        for (uint32_t i = pieces.len; i--;) {
            PUSH(all, (MemberPiece){pieces.at[i], part_index});
            LAST(all).piece.lo -= part->lo;
        }
    }
    return all;
}

// The run of the members' bits around the piece; or with `spans_gaps`, from their lowest to their highest.
static ContainerBits run_around(MemberPieceList all, Piece piece, bool spans_gaps) {
    uint64_t bits = 0;
    FOR_EACH (MemberPiece, other, all)
        if (other.piece.container == piece.container)
            bits |= slice_mask(&other.piece);
    if (spans_gaps)
        return (ContainerBits){piece.container, lowest_bit(bits), bit_length(bits) - lowest_bit(bits)};
    uint32_t lo = piece.offset, end = piece.offset + piece.width;
    while (lo && bits >> (lo - 1) & 1)
        lo--;
    while (bits >> end & 1)
        end++;
    return (ContainerBits){piece.container, lo, end - lo};
}

static void add_run(ContainerSet *set, const ContainerBits *run) {
    PUSH(set->containers, run->container);
    PUSH(set->kept, CLONE(ContainerBits, run));
}

// How many bytes stand before the container that has the run, which is added if it is new.
static uint32_t place_of_run(ContainerSet *set, ContainerBits run) {
    uint32_t bytes = 0;
    FOR_EACH (const ContainerBits *, known, set->kept) {
        if (known->container == run.container && known->lo == run.lo)
            return bytes;
        bytes += container_width(known->container) / 8;
    }
    // A wide container cannot go out twice in a row, so the selector's comes between.
    if (LAST(set->containers) == run.container && container_width(run.container) > 8) {
        add_run(set, set->kept.at[0]);
        bytes += container_width(set->containers.at[0]) / 8;
    }
    add_run(set, &run);
    return bytes;
}

// The driver tells digests apart by the selector, which goes first. Returns the length in bytes.
static uint32_t lay_out(MemberPieceList all, const ContainerBits *selector, bool spans_gaps,
                        ContainerSet *set) {
    set->containers.len = set->kept.len = set->pieces.len = 0;
    add_run(set, selector);
    FOR_EACH (MemberPiece, one, all) {
        const Piece piece = one.piece;
        const uint32_t top = piece.offset + piece.width - 1;
        const uint32_t byte = place_of_run(set, run_around(all, piece, spans_gaps)) +
                              (container_width(piece.container) - 1 - top) / 8;
        PUSH(set->pieces, MAKE(DigestPiece, one.member, piece.lo, piece.width, byte, top % 8));
    }
    uint32_t bytes = 0;
    FOR_EACH (Container, container, set->containers)
        bytes += container_width(container) / 8;
    return bytes;
}

// A container whose members lie apart goes out once for each run, if there is room for that.
void fill_digest(const Layout *layout, const FieldSet *source, const ContainerBits *selector,
                 ContainerSet *set) {
    const ChipDeparser *chip = layout->chip->deparser;
    const MemberPieceList all = member_pieces(layout, source);
    const uint32_t limit = chip->digest->bytes + 1;
    if (chip->masks_digests && lay_out(all, selector, false, set) <= limit)
        return;
    const uint32_t bytes = lay_out(all, selector, true, set);
    if (bytes > limit)
        diag_fatal(EXIT_NO_FIT, source->pos,
                   "the containers of this digest have %u bytes, but the chip sends at most %u; leave some "
                   "fields out",
                   bytes, limit);
    if (!chip->masks_digests)
        set->kept.len = 0;
}
