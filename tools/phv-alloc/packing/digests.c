// A digest sends whole containers, so that it may overflow though its fields do not.
#include "packer.h"
#include "pipefit/chip.h"
#include "pipefit/expr.h"

static uint32_t digest_bytes(const Layout *layout, const FieldSet *set) {
    ContainerList containers = {0};
    uint32_t bytes = 0;
    for (uint32_t i = 0; i <= set->parts.len; i++) {
        const Expr *part = i < set->parts.len ? set->parts.at[i] : expr_field(set->selector);
        const PieceList pieces = part->op == OP_FIELD ? layout_pieces(layout, part) : (PieceList){0};
        FOR_EACH (Piece, piece, pieces) {
            uint32_t known = 0;
            while (known < containers.len && containers.at[known] != piece.container)
                known++;
            if (known < containers.len)
                continue;
            PUSH(containers, piece.container);
            bytes += container_width(piece.container) / 8;
        }
    }
    return bytes;
}

bool digests_fit(const Packer *packer) {
    const uint32_t room = packer->analysis->chip->deparser->digest->bytes + 1;
    FOR_EACH (const Thread *, thread, packer->analysis->pipe->threads)
        for (uint32_t i = 0; thread->deparser && i < thread->deparser->sets.len; i++) {
            const FieldSet *set = thread->deparser->sets.at[i];
            if (set->unit->spec->kind == EXTERN_DIGEST && digest_bytes(packer->layout, set) > room)
                return false;
        }
    return true;
}
