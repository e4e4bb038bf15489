// Each container's slices, with their readers, writers and constraints.
#include "../facts/clots.h"
#include "pipefit/expr.h"
#include "sheet.h"

static const char *user_text(const PipeFacts *facts, FieldUse use) {
    if (use.state)
        return text_format("state %s", use.state->name);
    if (!use.table)
        return text_format("the deparser (%s)", use.path);
    return text_format("%s in stage %s", use.table->api ? use.table->name : place_text(use.pos),
                       stages_text(facts, use.table));
}

static void print_list(FILE *out, const char *label, TextList items) {
    if (items.len)
        fprintf(out, "      %s %s\n", label, text_join(items, ", "));
}

static void print_slice(FILE *out, const PipeFacts *facts, const Slice *slice) {
    const LiveRange *range = &facts->live_ranges[slice->field->id];
    const SliceList overlaid = overlaid_slices(facts, slice);
    TextList writers = {0}, readers = {0}, constraints = {0}, others = {0};
    FOR_EACH (FieldUse, use, range->uses)
        if (use_overlaps(use, slice))
            text_add_unique(use.is_write ? &writers : &readers, user_text(facts, use));
    FOR_EACH_BIT (constraint, range->constraints)
        PUSH(constraints,
             text_format("%s (%s)", constraint_name(constraint), place_text(range->causes[constraint])));
    FOR_EACH (const Slice *, other, overlaid)
        PUSH(others, slice_text(other));
    fprintf(out, "  [%u:%u] %s\n", slice->offset + slice->width - 1, slice->offset, slice_text(slice));
    print_list(out, "written by", writers);
    print_list(out, "read by", readers);
    print_list(out, "constraints:", constraints);
    print_list(out, "overlaid with", others);
}

static void print_pools(FILE *out, const PipeFacts *facts) {
    Sheet sheet = {0};
    ROW(sheet, "Kind", "Width", "Containers", "Of", "Share", "Bits", "Overlaid bits");
    FOR_EACH (const ChipContainers *, pool, facts->chip->phv->containers) {
        const Occupancy used = occupancy_of(facts, pool);
        ROW(sheet, ContainerKind_name(pool->kind), number_text(pool->width), number_text(used.containers),
            number_text(pool->count), percent_text(used.containers, pool->count), number_text(used.bits),
            number_text(used.overlaid_bits));
    }
    sheet_print(out, sheet);
}

static const char *carried_text(const Field *clot) {
    TextList names = {0};
    FOR_EACH (const Expr *, part, clot->carries)
        if (part->field)
            PUSH(names, expr_text(part, NULL));
    return text_join(names, " ");
}

static void print_clots(FILE *out, const PipeFacts *facts) {
    Sheet sheet = {0};
    bool has_any = false;
    ROW(sheet, "CLOT", "Gress", "Header", "Bits", "Replaced", "Also in containers", "Summed", "Fields");
    FOR_EACH (const Thread *, thread, facts->pipe->threads) {
        const ClotFactsList clots = clots_of(facts->pipe, thread->gress);
        FOR_EACH (ClotFacts, clot, clots)
            ROW(sheet, number_text(clot.field->tag), Gress_name(thread->gress),
                clot.field->header ? clot.field->header->name : clot.emit->when->name,
                number_text(clot.field->width), number_text(clot.field->width - clot.emitted_bits),
                number_text(clot.doubled_bits), clot.is_summed ? "yes" : "no", carried_text(clot.field));
        has_any |= clots.len > 0;
    }
    if (!has_any)
        return;
    fputc('\n', out);
    sheet_print(out, sheet);
}

// Each kind and size together, and then by number.
static int compare_containers(const void *left, const void *right) {
    const Container a = *(const Container *)left, b = *(const Container *)right;
    if (container_kind(a) != container_kind(b))
        return COMPARE(container_kind(a), container_kind(b));
    if (container_width(a) != container_width(b))
        return COMPARE(container_width(a), container_width(b));
    return COMPARE(a, b);
}

void print_phv(FILE *out, const PipeFacts *facts) {
    print_pools(out, facts);
    print_clots(out, facts);
    ContainerList containers = layout_containers(facts->layout);
    SORT(containers, compare_containers);
    FOR_EACH (Container, container, containers) {
        const SliceList slices = layout_container(facts->layout, container);
        fprintf(out, "\n%s %s\n", container_name(container), Gress_name(slices.at[0]->field->gress));
        FOR_EACH (const Slice *, slice, slices)
            print_slice(out, facts, slice);
    }
}
