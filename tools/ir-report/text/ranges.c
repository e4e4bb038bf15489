// Each field's life by stage, and the bits that are live in each.
#include "../facts/clots.h"
#include "sheet.h"

// A character for each time: R, W or X (both) where the field is used, and = where it is only kept.
static const char *chart_text(const Study *study, const Life *life) {
    const uint32_t end = study->stage_count + 1;
    char *chart = arena_alloc(end + 2);
    for (uint32_t time = 0; time <= end; time++)
        chart[time] = life->first <= time && time <= life->last ? '=' : '.';
    FOR_EACH (Touch, touch, life->touches) {
        const uint32_t first = touch.state ? 0 : touch.table ? first_stage(study, touch.table) + 1 : end;
        const char mark = touch.is_write ? 'W' : 'R';
        for (uint32_t time = first; time <= (touch.table ? last_stage(study, touch.table) + 1 : first);
             time++)
            chart[time] = chart[time] == '=' || chart[time] == mark ? mark : 'X';
    }
    return chart;
}

static const char *scale_text(const Study *study) {
    char *scale = text_format("P%*sD", (int)study->stage_count, "");
    for (uint32_t stage = 0; stage < study->stage_count; stage++)
        scale[stage + 1] = (char)('0' + stage % 10);
    return scale;
}

static const char *containers_text(const Study *study, const Field *field) {
    const SliceList slices = layout_field(study->layout, field);
    TextList names = {0};
    FOR_EACH (const Slice *, slice, slices)
        text_add_unique(&names, container_name(slice->container));
    const FieldList clots = clots_with(study->pipe, field, &(uint32_t){0});
    FOR_EACH (const Field *, clot, clots)
        PUSH(names, text_format("clot%u", clot->tag));
    return text_join(names, " ");
}

static void print_totals(FILE *out, const Study *study) {
    Sheet sheet = {0};
    ROW(sheet, "Bits live in");
    FOR_EACH (const Thread *, thread, study->pipe->threads)
        CELL(sheet, Gress_name(thread->gress));
    for (uint32_t time = 0; time <= study->stage_count + 1; time++) {
        ROW(sheet, time_text(study, time));
        FOR_EACH (const Thread *, thread, study->pipe->threads)
            CELL(sheet, number_text(bits_live(study, thread->gress, time)));
    }
    sheet_print(out, sheet);
}

void print_live_ranges(FILE *out, const Study *study) {
    if (!study->placement)
        fputs("No table is placed yet; each counts in its earliest stage.\n", out);
    print_totals(out, study);
    Sheet sheet = {0};
    ROW(sheet, scale_text(study), "Bits", "Field", study->pipe->allocation ? "Containers" : "");
    FOR_EACH (const Field *, field, study->pipe->fields) {
        const Life *life = &study->lives[field->id];
        if (life->touches.len)
            ROW(sheet, chart_text(study, life), number_text(life->bits), field_full_name(field),
                containers_text(study, field));
    }
    fputs("\nFrom the parser (P) to the deparser (D): R read, W written, X both, = kept.\n", out);
    sheet_print(out, sheet);
}
