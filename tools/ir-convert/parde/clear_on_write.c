// Marks the fields whose extraction clears them first. On a chip with clear_on_write, such an extraction
// replaces an earlier one, and so need not be left to the control.
#include "bit_liveness.h"

// A cell has two bytes and one mode, and a write clears both.
static bool fills_cells(const Parde *parde, const Field *field) {
    const uint32_t cell_bits = parde->chip->parser->cell_bits;
    const uint32_t width = field->header ? header_size(field->header) : field->width;
    return !field->is_intrinsic && field->kind != FIELD_VALID && width % cell_bits == 0;
}

// The fields of a header share containers, so they go together.
static FieldList group_of(Field *field) {
    FieldList fields = {0};
    PUSH(fields, field);
    return field->header ? field->header->fields : fields;
}

// False if a node writes the fields in any way but by one extraction of them all. Writes that nothing needs
// are gone already, and a zero at the start does no harm.
static bool extracts_alike(const Node *node, FieldList fields, bool *has_any) {
    int64_t place = 0, start = -1;
    FOR_EACH (const Field *, field, fields) {
        FOR_EACH (const Stmt *, write, node->deferred_originals)
            if (write->target->field == field)
                return false;
        FOR_EACH (const Stmt *, write, node->writes) {
            if (write->target->field != field || (!node->id && expr_is_number(write->value, 0)))
                continue;
            const int64_t first = write->value->lo - place;
            if (write->value->op != OP_LOOKAHEAD || write->target->width != field->width || first < 0 ||
                first % 8 || (start >= 0 && start != first))
                return false;
            start = first;
        }
        place += field->width;
    }
    *has_any |= start >= 0;
    return true;
}

static bool is_only_extracted(const Parde *parde, FieldList fields) {
    bool has_any = false;
    const NodeList nodes = all_nodes(parde);
    FOR_EACH (const Node *, node, nodes)
        if (!extracts_alike(node, fields, &has_any))
            return false;
    return has_any;
}

static bool is_overwritten(const BitLiveness *liveness, const Expr *bits) {
    FOR_EACH (const Node *, node, liveness->nodes)
        FOR_EACH (Edge, edge, node->edges) {
            const uint8_t *uses = uses_on_entry(liveness, edge.next, bits->field);
            if (uses && uses[bits->lo] & BIT_CLOBBERED && node_writes(node, bits->field))
                return true;
        }
    return false;
}

bool replace_on_write(const Parde *parde, const BitLiveness *liveness, ExprList bits) {
    bool has_any = false;
    FOR_EACH (const Expr *, some, bits) {
        const FieldList fields = group_of(some->field);
        if (!parde->chip->parser->has_clear_on_write || some->field->is_replaced ||
            !fills_cells(parde, some->field) || !is_overwritten(liveness, some) ||
            !is_only_extracted(parde, fields))
            continue;
        FOR_EACH (Field *, field, fields)
            field->is_replaced = true;
        has_any = true;
    }
    return has_any;
}
