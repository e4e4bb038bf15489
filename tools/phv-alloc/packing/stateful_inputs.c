// Checks that each register's inputs can reach its stateful ALU. An input comes through the hash, or straight
// from the crossbar if its bits lie at their own numbers. The hash can carry only one of two wide inputs, so
// if neither is aligned, a copy is requested.
#include "packer.h"
#include "pipefit/stateful.h"

static bool is_aligned(const Layout *layout, const Expr *bits) {
    if (bits->op != OP_FIELD || bits->width % 8)
        return false;
    const PieceList pieces = layout_pieces(layout, bits);
    FOR_EACH (Piece, piece, pieces)
        if ((piece.lo - bits->lo - piece.offset) % container_width(piece.container) ||
            (piece_index && piece.offset % 8 && piece.container != pieces.at[piece_index - 1].container))
            return false;
    return true;
}

// A copy is cut like its source, unless it comes through the hash path.
static void hash_into_copy(const Analysis *analysis, const Field *copy, const char *why,
                           RepairList *repairs) {
    FOR_EACH (const Clause *, clause, field_info(analysis, copy)->writers)
        FOR_EACH (Stmt *, stmt, clause->action->body)
            if (stmt->kind == STMT_ASSIGN && stmt->target->field == copy && stmt->value->op == OP_FIELD)
                PUSH(*repairs, (Repair){REPAIR_OPERAND, clause, stmt, stmt->value, .why = why});
}

void check_register_inputs(const Packer *packer, RepairList *repairs) {
    const Pipe *pipe = packer->analysis->pipe;
    const AlignedInputList inputs = stateful_aligned_inputs(pipe);
    FOR_EACH (AlignedInput, input, inputs) {
        Extern *unit = pipe->externs.at[input.unit->id];
        bool has_route = !input.is_required;
        // Inputs of up to 32 bits may change places, so that either can be the one in the hash.
        const bool can_swap =
            !unit->setup || (unit->setup->width <= STATEFUL_ALU_BITS && !unit->setup->has_fixed_inputs);
        FOR_EACH (const Expr *, other, unit->inputs)
            has_route |= (can_swap || other == input.bits) && is_aligned(packer->layout, other);
        if (has_route)
            continue;
        const char *why = "a register needs it at its own bit numbers";
        if (is_repair_temporary(input.bits->field))
            hash_into_copy(packer->analysis, input.bits->field, why, repairs);
        else
            PUSH(*repairs, (Repair){REPAIR_INPUT, .bits = (Expr *)input.bits, .unit = unit, .why = why});
    }
}
