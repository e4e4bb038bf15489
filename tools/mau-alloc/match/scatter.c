// A key of narrow fields may fit its crossbar only if they share bytes.
#include "scatter.h"
#include "match.h"
#include "pipefit/chip.h"
#include "pipefit/expr.h"
#include "pipefit/hints.h"

static void name_field(const Expr *expr, void *hint) {
    if (expr->op == OP_FIELD)
        PUSH(((Hint *)hint)->fields, field_full_name(expr->field));
}

HintList hints_for_scattered_keys(const Pipe *pipe, const Layout *layout) {
    HintList hints = {0};
    FOR_EACH (const Table *, table, pipe->tables) {
        const MatchKey key = match_key(table, layout);
        const uint32_t room =
            key.is_ternary ? chip_ternary_bytes(layout->chip) : chip_exact_bytes(layout->chip);
        if (key.bytes.len < room || key.bits > 8 * room)
            continue;
        Hint hint = {HINT_PACK, .pipe = pipe->name, .hard = true,
                     .reason = text_format("the key of table %s lies in %u bytes, and its crossbar has %u",
                                           table->name, key.bytes.len, room)};
        FOR_EACH (const Key *, part, table->keys)
            expr_visit(part->value, name_field, &hint);
        hints_add(&hints, hint);
    }
    return hints;
}
