// The allocator breaks ties by the numbers of fields, which follow their declarations. So that the order of
// those changes nothing, it works on fields that are numbered by what the program does with them.
#include "numbering.h"

#include "pipefit/access.h"
#include "pipefit/expr.h"
#include "pipefit/flow.h"

typedef struct {
    FieldList order;
    bool *is_listed; // by field
} Listing;

static void list_field(Listing *listing, Field *field) {
    if (field && !listing->is_listed[field->id]) {
        listing->is_listed[field->id] = true;
        PUSH(listing->order, field);
    }
}

static void list_operand(const Expr *expr, void *listing) {
    if (expr->op == OP_FIELD)
        list_field(listing, expr->field);
}

static void list_deparsed(Listing *listing, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        list_field(listing, emit->when);
        FOR_EACH (const Expr *, part, emit->parts)
            expr_visit(part, list_operand, listing);
    }
    FOR_EACH (const FieldSet *, set, deparser->sets)
        FOR_EACH (const Expr *, part, set->parts)
            expr_visit(part, list_operand, listing);
}

static void renumber(Pipe *pipe, FieldList order) {
    FOR_EACH (Field *, field, order) {
        field->id = field_index;
        pipe->fields.at[field_index] = field;
    }
}

FieldList number_by_use(Pipe *pipe) {
    Listing listing = {.is_listed = NEW_ARRAY(bool, pipe->fields.len)};
    const TableList tables = flow_of(pipe)->order;
    FieldList former = {0};
    APPEND(former, pipe->fields);
    FOR_EACH (const Thread *, thread, pipe->threads)
        if (thread->deparser)
            list_deparsed(&listing, thread->deparser);
    FOR_EACH (const Table *, table, tables) {
        const AccessList accesses = table_accesses(table);
        FOR_EACH (Access, access, accesses)
            list_field(&listing, access.bits->field);
    }
    FOR_EACH (Field *, field, former)
        list_field(&listing, field);
    renumber(pipe, listing.order);
    return former;
}

static int compare_slices(const void *left, const void *right) {
    const Slice *a = *(Slice *const *)left, *b = *(Slice *const *)right;
    if (a->field != b->field)
        return COMPARE(a->field->id, b->field->id);
    return COMPARE(a->lo, b->lo);
}

void restore_numbers(Pipe *pipe, FieldList former) {
    renumber(pipe, former);
    SORT(pipe->allocation->slices, compare_slices);
}
