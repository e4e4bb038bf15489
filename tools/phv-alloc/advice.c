// Finds the choice of an earlier tool that has a share in a copy: ir-convert may have put two members of a
// flexible header in one byte, where an operation needs them aligned.
#include "advice.h"

#include "pipefit/hints.h"

// Whether the field is a member of a flexible header that lies above another in one byte. Padding always lies
// at the top of a byte.
static bool lies_above_another(const Field *field) {
    if (!field->is_flexible || !field->header)
        return false;
    const FieldList members = field->header->fields;
    const uint32_t next = (uint32_t)(INDEX_OF(members, field) + 1);
    return next && next < members.len && !members.at[next]->is_padding && members.at[next]->width % 8;
}

static void advise_on_layout(const Pipe *pipe, const Repair *repair, const Expr *bits, HintList *hints) {
    FOR_EACH (const Expr *, arg, bits->args)
        advise_on_layout(pipe, repair, arg, hints);
    const Field *field = bits->field;
    if (bits->op != OP_FIELD || !lies_above_another(field))
        return;
    Hint hint = {HINT_REPACK, .pipe = pipe->name, .header = field->header->name,
                 .reason = text_format("%s shares a byte, and takes a copy: %s", field->name, repair->why)};
    PUSH(hint.fields, field_full_name(field));
    hints_add(hints, hint);
}

void advise_on_repair(const Pipe *pipe, const Repair *repair, HintList *hints) {
    if (repair->kind == REPAIR_CONDITION)
        advise_on_layout(pipe, repair, repair->table->condition, hints);
    if (!repair->stmt)
        return;
    advise_on_layout(pipe, repair, repair->stmt->target, hints);
    advise_on_layout(pipe, repair, repair->stmt->value, hints);
}
