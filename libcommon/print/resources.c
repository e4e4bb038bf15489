// Prints what the allocators have decided: the slices in each container, and the logical tables of each
// stage.
#include "pipefit/chip.h"
#include "pipefit/describe.h"
#include "pipefit/expr.h"
#include "pipefit/layout.h"
#include "pipefit/print.h"

static const char *slice_text(const Slice *slice) {
    const Expr *bits = expr_field_slice(slice->field, slice->lo, slice->width);
    return text_format("[%u:%u] %s", slice->offset + slice->width - 1, slice->offset, expr_text(bits, NULL));
}

void dump_allocation(FILE *out, const Module *module, const Pipe *pipe) {
    const Layout *layout = layout_of(pipe, module_chip(module));
    const ContainerList containers = layout_containers(layout);
    dump_line(out, 0, "\ncontainers {");
    FOR_EACH (Container, container, containers) {
        const SliceList slices = layout_container(layout, container);
        TextList parts = {0};
        FOR_EACH (const Slice *, slice, slices)
            PUSH(parts, slice_text(slice));
        dump_line(out, 1, "%s %s: %s", container_name(container), Gress_name(slices.at[0]->field->gress),
                  text_join(parts, ", "));
    }
    FOR_EACH (const Field *, field, pipe->fields)
        if (field->carries.len)
            dump_line(out, 1, "clot%u %s: %s", field->tag, Gress_name(field->gress),
                      expr_text(expr_concat(field->carries), NULL));
    FOR_EACH (const Ordering *, ordering, pipe->allocation->orderings) {
        const char *relation = ordering->is_strict ? "<" : "<=";
        dump_line(out, 1, "%s %s %s", ordering->before->name, relation, ordering->after->name);
    }
    dump_line(out, 0, "}");
}

static const char *next_name(const LogicalTable *next) {
    return next ? next->name : "end";
}

static const char *successors_text(const LogicalTable *logical) {
    TextList names = {0};
    FOR_EACH (const Successor *, successor, logical->successors) {
        text_add_unique(&names, next_name(successor->on_hit));
        const LogicalTable *on_miss = logical->next_part ? logical->next_part : successor->on_miss;
        text_add_unique(&names, next_name(on_miss));
    }
    return text_join(names, ", ");
}

static const char *outcome_text(const GatewayRow *row) {
    return row->runs_table ? "the table" : next_name(row->next);
}

static void print_gateway(FILE *out, const Gateway *gateway) {
    TextList conditions = {0}, exits = {0};
    FOR_EACH (const Table *, table, gateway->conditions)
        PUSH(conditions, expr_text(table->condition, NULL));
    FOR_EACH (const GatewayRow *, row, gateway->rows)
        text_add_unique(&exits, outcome_text(row));
    text_add_unique(&exits, outcome_text(gateway->miss));
    dump_line(out, 2, "tests %s; then %s", text_join(conditions, "; "), text_join(exits, ", "));
}

static const char *source_text(const Source *source, const Operation *operation) {
    switch (source->kind) {
    case SOURCE_CONTAINER: return container_name(source->container);
    case SOURCE_CONSTANT: return text_format("%d", source->constant);
    default: return text_format("bus[%u]", operation->bus_byte);
    }
}

static const char *operation_text(const Operation *operation) {
    const Instruction *instruction = operation->instruction;
    TextList operands = {0};
    if (instruction->first)
        PUSH(operands, source_text(instruction->first, operation));
    if (instruction->second)
        PUSH(operands, source_text(instruction->second, operation));
    if (instruction->mask)
        PUSH(operands, text_format("mask 0x%x", instruction->mask));
    if (instruction->count)
        PUSH(operands, text_format("by %u", instruction->count));
    return text_format("%s = %s(%s)", container_name(instruction->target), Opcode_name(instruction->opcode),
                       text_join(operands, ", "));
}

static void print_codes(FILE *out, const Table *table, ActionCodeList codes) {
    for (uint32_t i = 0; i < MIN(codes.len, table->actions.len); i++) {
        TextList operations = {0};
        FOR_EACH (const Operation *, operation, codes.at[i]->operations)
            PUSH(operations, operation_text(operation));
        if (operations.len)
            dump_line(out, 2, "%s: %s", table->actions.at[i]->name, text_join(operations, "; "));
    }
}

static void print_powering(FILE *out, const Placement *placement, const LogicalTable *logical) {
    TextList names = {0};
    FOR_EACH (const LogicalTable *, other, placement->tables)
        if (other->stage == logical->stage && !other->is_bare && logical->powers >> other->number & 1)
            PUSH(names, other->name);
    if (logical->is_always_powered)
        dump_line(out, 2, "always powered");
    if (names.len)
        dump_line(out, 2, "powers %s", text_join(names, ", "));
}

void dump_placement(FILE *out, const Placement *placement) {
    dump_line(out, 0, "\nstages { // %u, of at least %u", placement->stage_count, placement->stage_bound);
    FOR_EACH (const LogicalTable *, logical, placement->tables) {
        const char *start = logical_start_text(logical);
        const char *number = logical->is_bare ? "-" : text_format("%u", logical->number);
        dump_line(out, 1, "%u.%s %s %s%s", logical->stage, number, Gress_name(logical->gress), logical->name,
                  text_prefixed(", ", start));
        print_powering(out, placement, logical);
        if (logical->gateway)
            print_gateway(out, logical->gateway);
        if (logical->table && logical->match)
            dump_line(out, 2, "%s, %u entries, %u SRAMs, %u TCAMs; then %s",
                      LookupKind_name(logical->match->kind), logical->entries, logical->match->sram_count,
                      logical->match->tcam_count, successors_text(logical));
        if (logical->table && logical->actions)
            print_codes(out, logical->table, logical->actions->codes);
    }
    FOR_EACH (const Unplaced *, unplaced, placement->unplaced)
        dump_line(out, 1, "not placed: %s", unplaced->table->name);
    dump_line(out, 0, "}");
}
