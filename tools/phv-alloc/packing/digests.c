// Checks the size of each learn digest. A digest sends whole containers, so it may overflow though its fields
// would fit.
#include "packer.h"
#include "pipefit/chip.h"
#include "pipefit/expr.h"

static void add_containers(const Layout *layout, const Expr *part, ContainerList *containers) {
    if (part->op != OP_FIELD)
        return;
    const PieceList pieces = layout_pieces(layout, part);
    FOR_EACH (Piece, piece, pieces)
        insert_container(containers, piece.container);
}

static uint32_t digest_bytes(const Layout *layout, const FieldSet *set) {
    ContainerList containers = {0};
    FOR_EACH (const Expr *, part, set->parts)
        add_containers(layout, part, &containers);
    add_containers(layout, expr_field(set->selector), &containers);
    uint32_t bytes = 0;
    FOR_EACH (Container, container, containers)
        bytes += container_width(container) / 8;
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
