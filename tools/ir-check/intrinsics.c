// Where the single values that the deparser reads may lie: flags, intrinsic fields, selectors and sessions.
#include "check.h"
#include "pipefit/parde.h"

enum { SESSION_CONTAINER_BITS = 16 };

// False if the bits have no one place that the deparser can read.
static bool find_whole(Checker *checker, const Expr *bits, Piece *piece) {
    const PieceList pieces = layout_pieces(checker->layout, bits);
    const Field *field = bits->field;
    bool is_whole = pieces.len && LAST(pieces).lo + LAST(pieces).width == bits->lo + bits->width;
    uint32_t next = 0;
    FOR_EACH (Piece, part, pieces) {
        is_whole &= part.container == pieces.at[0].container && part.offset == pieces.at[0].offset + next &&
                    part.lo == bits->lo + next;
        next += part.width;
    }
    if (!is_whole) {
        breach(checker, field->pos, "intrinsic-split",
               "the deparser reads %s, which does not lie whole in one container", field_full_name(field));
        return false;
    }
    *piece = pieces.at[0];
    if (container_kind(piece->container) == CONTAINER_TAGALONG)
        breach(checker, field->pos, "intrinsic-tagalong", "the deparser cannot test %s in %s",
               field_full_name(field), container_name(piece->container));
    return true;
}

static void check_alone(Checker *checker, Piece piece) {
    const SliceList neighbours = layout_container(checker->layout, piece.container);
    FOR_EACH (const Slice *, neighbour, neighbours)
        if (neighbour->field != piece.field)
            breach(checker, piece.field->pos, "intrinsic-alone",
                   "%s needs %s to itself, but %s lies there too", field_full_name(piece.field),
                   container_name(piece.container), field_full_name(neighbour->field));
}

static void check_input(Checker *checker, Field *field) {
    Piece piece;
    DeparserInput input;
    if (!find_whole(checker, expr_field(field), &piece) || !deparser_input(checker->chip, field, &input))
        return;
    if (input.at_bottom && piece.offset)
        breach(checker, field->pos, "intrinsic-bottom", "%s starts at bit %u of %s, but must start at bit 0",
               field_full_name(field), piece.offset, container_name(piece.container));
    else if (piece.offset >= DEPARSER_SHIFTER_REACH)
        breach(checker, field->pos, "intrinsic-shift",
               "%s starts at bit %u of %s, but must start below bit %d", field_full_name(field), piece.offset,
               container_name(piece.container), DEPARSER_SHIFTER_REACH);
    if (input.is_alone)
        check_alone(checker, piece);
}

// A set whose session is its own selector, which is then 0, only serves to drop packets.
static void check_session(Checker *checker, const FieldSet *set) {
    Piece piece;
    if (!set->session || set->session->op != OP_FIELD || !find_whole(checker, set->session, &piece))
        return;
    const bool is_narrow = set->session->width > container_width(piece.container) ||
                           (checker->chip->phv->has_valid_bits && set->session->field != set->selector &&
                            container_width(piece.container) != SESSION_CONTAINER_BITS);
    if (piece.offset || is_narrow)
        breach(
            checker, set->pos, "mirror-session",
            "the mirror session %s must start at bit 0 of a container of its size, and not at bit %u of %s",
            field_full_name(piece.field), piece.offset, container_name(piece.container));
}

static void check_flags(Checker *checker, const Thread *thread) {
    Map seen = {0};
    uint32_t bits = 0;
    FieldList flags = {0};
    FOR_EACH (const Emit *, emit, thread->deparser->emits)
        PUSH(flags, emit->when);
    FOR_EACH (const Field *, field, thread->deparser->intrinsics)
        PUSH(flags, field->flag);
    FOR_EACH (const FieldSet *, set, thread->deparser->sets)
        PUSH(flags, set->selector->flag);
    FOR_EACH (Field *, flag, flags) {
        Piece piece;
        if (!flag || !find_whole(checker, expr_field(flag), &piece))
            continue;
        void **slot = map_slot(&seen, &piece.container, sizeof piece.container);
        if (!*slot)
            bits += container_width(piece.container);
        *slot = checker;
    }
    if (bits > checker->chip->deparser->pov_bits && !checker->is_virtual)
        breach(checker, thread->pos, "pov-budget",
               "the %s flags lie in %u bits of containers, and the deparser reads %u",
               Gress_name(thread->gress), bits, checker->chip->deparser->pov_bits);
}

static void check_ghost_input(Checker *checker, Field *field) {
    const PieceList pieces = field_pieces(checker, field);
    if (pieces.len != 1 || pieces.at[0].width != container_width(pieces.at[0].container) ||
        pieces.at[0].width != field->width || container_kind(pieces.at[0].container) == CONTAINER_DARK)
        breach(checker, field->pos, "ghost-input", "%s must fill one container that the parser can write",
               field_full_name(field));
}

void check_deparser_inputs(Checker *checker) {
    FOR_EACH (const Thread *, thread, checker->pipe->threads) {
        if (thread->input)
            check_ghost_input(checker, thread->input);
        if (!thread->deparser)
            continue;
        check_flags(checker, thread);
        FOR_EACH (Field *, field, thread->deparser->intrinsics)
            check_input(checker, field);
        FOR_EACH (const FieldSet *, set, thread->deparser->sets) {
            check_input(checker, set->selector);
            check_session(checker, set);
        }
    }
    FOR_EACH (const Slice *, slice, checker->pipe->allocation->slices)
        if (parser_output(slice->field) == PARSER_OUTPUT_ERROR)
            check_alone(checker, *slice);
}
