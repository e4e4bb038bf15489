// Each field's live range by stage, and the bits that are live in each stage.
#include "../facts/clots.h"
#include "sheet.h"

// A character for each time: R, W or X (both) where the field is used, and = where it is only kept.
static const char *chart_text(const PipeFacts *facts, const LiveRange *range) {
    const uint32_t end = facts->stage_count + 1;
    char *chart = arena_alloc(end + 2);
    for (uint32_t time = 0; time <= end; time++)
        chart[time] = range->first <= time && time <= range->last ? '=' : '.';
    FOR_EACH (FieldUse, use, range->uses) {
        const char mark = use.is_write ? 'W' : 'R';
        for (uint32_t time = use_start(facts, use); time <= use_end(facts, use); time++)
            chart[time] = chart[time] == '=' || chart[time] == mark ? mark : 'X';
    }
    return chart;
}

static const char *scale_text(const PipeFacts *facts) {
    char *scale = text_format("P%*sD", (int)facts->stage_count, "");
    for (uint32_t stage = 0; stage < facts->stage_count; stage++)
        scale[stage + 1] = (char)('0' + stage % 10);
    return scale;
}

static const char *containers_text(const PipeFacts *facts, const Field *field) {
    const SliceList slices = layout_field(facts->layout, field);
    TextList names = {0};
    FOR_EACH (const Slice *, slice, slices)
        text_add_unique(&names, container_name(slice->container));
    const FieldList clots = clots_with(facts->pipe, field, &(uint32_t){0});
    FOR_EACH (const Field *, clot, clots)
        PUSH(names, text_format("clot%u", clot->tag));
    return text_join(names, " ");
}

static void print_totals(FILE *out, const PipeFacts *facts) {
    Sheet sheet = {0};
    ROW(sheet, "Bits live in");
    FOR_EACH (const Thread *, thread, facts->pipe->threads)
        CELL(sheet, Gress_name(thread->gress));
    for (uint32_t time = 0; time <= facts->stage_count + 1; time++) {
        ROW(sheet, time_text(facts, time));
        FOR_EACH (const Thread *, thread, facts->pipe->threads)
            CELL(sheet, number_text(bits_live(facts, thread->gress, time)));
    }
    sheet_print(out, sheet);
}

void print_live_ranges(FILE *out, const PipeFacts *facts) {
    if (!facts->placement)
        fputs("No table is placed yet; each counts in its earliest stage.\n", out);
    print_totals(out, facts);
    Sheet sheet = {0};
    ROW(sheet, scale_text(facts), "Bits", "Field", facts->pipe->allocation ? "Containers" : "");
    FOR_EACH (const Field *, field, facts->pipe->fields) {
        const LiveRange *range = &facts->live_ranges[field->id];
        if (range->uses.len)
            ROW(sheet, chart_text(facts, range), number_text(range->bits), field_full_name(field),
                containers_text(facts, field));
    }
    fputs("\nFrom the parser (P) to the deparser (D): R read, W written, X both, = kept.\n", out);
    sheet_print(out, sheet);
}
