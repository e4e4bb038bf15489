// What a deparser may do with CLOTs and constants.
#include "check.h"
#include "pipefit/parde.h"
#include "pipefit/set.h"

static void check_size(Checker *checker, const Field *clot) {
    const ChipClots *chip = checker->chip->clots;
    if (clot->tag >= chip->tags)
        breach(checker, clot->pos, "clot-tag", "%s has tag %u, and the chip has %u tags",
               field_full_name(clot), clot->tag, chip->tags);
    if (clot->width % 8 || clot->width / 8 > chip->bytes)
        breach(checker, clot->pos, "clot-length", "%s has %u bits, and must be whole bytes, %u at most",
               field_full_name(clot), clot->width, chip->bytes);
    FOR_EACH (const Field *, other, checker->pipe->fields)
        if (other->kind == FIELD_CLOT && other->id < clot->id && other->gress == clot->gress &&
            other->tag == clot->tag)
            breach(checker, clot->pos, "clot-tag", "%s and %s have one tag", field_full_name(other),
                   field_full_name(clot));
}

// A header that a table adds was not in the packet.
static void check_flag(Checker *checker, const Emit *emit, const Field *clot) {
    FOR_EACH (const Table *, table, checker->pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            FOR_EACH (const Stmt *, stmt, action->body)
                if (stmt->kind == STMT_ASSIGN && stmt->target->field == emit->when &&
                    !expr_equal(stmt->value, expr_number(1, 0)))
                    breach(checker, stmt->pos, "clot-added", "action %s sets %s, under which %s goes out",
                           action->name, field_full_name(emit->when), field_full_name(clot));
}

static void check_emit(Checker *checker, const Emit *emit, Set emitted) {
    const Field *open = NULL;
    int64_t left = 0; // bits of that CLOT
    bool is_whole = true;
    FOR_EACH (const Expr *, part, emit->parts) {
        if (part_is_clot(part) && !open) {
            open = part->field;
            left = open->width;
            is_whole &= !set_has(emitted, open->id);
            set_add(emitted, open->id);
            check_flag(checker, emit, open);
        }
        left -= part->width;
        if (part_is_clot(part))
            is_whole &= part->field == open && part->lo == left && left % 8 == 0 && part->width % 8 == 0;
        is_whole &= !open || part->op != OP_CONST;
        if (part_is_clot(part) && !left)
            open = NULL;
    }
    if (open || !is_whole)
        breach(checker, emit->pos, "clot-whole",
               "a CLOT under %s does not go out once and whole, with only containers and checksums in place "
               "of its bytes",
               field_full_name(emit->when));
}

static void check_constants(Checker *checker, const Thread *thread) {
    const Set values = set_new(UINT8_MAX + 1);
    uint32_t count = 0;
    FOR_EACH (const Emit *, emit, thread->deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (part->op == OP_CONST) {
                count += !set_has(values, (uint8_t)bits_low(part->value));
                set_add(values, (uint8_t)bits_low(part->value));
            }
    if (count > checker->chip->deparser->constant_bytes)
        breach(checker, thread->pos, "deparser-constants",
               "the %s deparser emits %u constants, and the chip has %u", Gress_name(thread->gress), count,
               checker->chip->deparser->constant_bytes);
}

void check_clot_uses(Checker *checker) {
    const Set emitted = set_new(checker->pipe->fields.len);
    FOR_EACH (const Field *, field, checker->pipe->fields)
        if (field->kind == FIELD_CLOT)
            check_size(checker, field);
    FOR_EACH (const Thread *, thread, checker->pipe->threads) {
        if (!thread->deparser)
            continue;
        FOR_EACH (const Emit *, emit, thread->deparser->emits)
            check_emit(checker, emit, emitted);
        check_constants(checker, thread);
    }
}
