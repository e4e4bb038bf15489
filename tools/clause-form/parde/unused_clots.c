// Drops the emits of CLOTs that no row issues. Minimising a state's cases can remove the only path to a CLOT.
// Its header is then never valid, and the assembler refuses a dictionary that names it.
#include "pipefit/expr.h"
#include "pipefit/parde.h"
#include "pipefit/set.h"
#include "rows.h"

enum { MOST_TAGS = 256 };

static Set issued_tags(RowParserList parsers, Gress gress) {
    const Set tags = set_new(MOST_TAGS);
    FOR_EACH (const RowParser *, parser, parsers)
        for (uint32_t i = 0; parser->gress == gress && i < parser->states.len; i++)
            FOR_EACH (const Row *, row, parser->states.at[i]->rows)
                FOR_EACH (const RowClot *, clot, row->clots)
                    set_add(tags, clot->tag % MOST_TAGS);
    return tags;
}

static bool is_unissued(const Expr *part, Set tags) {
    return part_is_clot(part) && !set_has(tags, part->field->tag % MOST_TAGS);
}

static Expr *skip_in_sum(Expr *expr, void *tags) {
    return is_unissued(expr, *(Set *)tags) ? MAKE(Expr, .op = OP_ANY, .width = expr->width) : expr;
}

void drop_unused_clots(const Thread *thread, RowParserList parsers) {
    Set tags = issued_tags(parsers, thread->gress);
    EmitList kept = {0};
    FOR_EACH (Emit *, emit, thread->deparser->emits) {
        bool can_go_out = true;
        FOR_EACH (Expr *, part, emit->parts) {
            can_go_out &= !is_unissued(part, tags);
            emit->parts.at[part_index] = expr_rewrite(part, skip_in_sum, &tags);
        }
        if (can_go_out)
            PUSH(kept, emit);
    }
    thread->deparser->emits = kept;
}
