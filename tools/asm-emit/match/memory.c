// Prints the rows, columns and buses of memories.
#include <stddef.h>

#include "text.h"

// `member` is the offset of a number in a MemoryRow.
static void emit_numbers(const Emitter *emitter, uint32_t depth, const char *key, MemoryRowList rows,
                         size_t member) {
    NumberList numbers = {0};
    FOR_EACH (const MemoryRow *, row, rows)
        PUSH(numbers, *(const uint32_t *)((const char *)row + member));
    emit_line(emitter, depth, "%s: %s", key, number_list(numbers));
}

// Likewise, of a list.
static void emit_lists(const Emitter *emitter, uint32_t depth, const char *key, MemoryRowList rows,
                       size_t member) {
    TextList lists = {0};
    FOR_EACH (const MemoryRow *, row, rows)
        PUSH(lists, number_list(*(const NumberList *)((const char *)row + member)));
    emit_line(emitter, depth, "%s: [%s]", key, text_join(lists, ", "));
}

void emit_rows(const Emitter *emitter, uint32_t depth, MemoryRowList rows) {
    emit_numbers(emitter, depth, "row", rows, offsetof(MemoryRow, row));
    emit_numbers(emitter, depth, "bus", rows, offsetof(MemoryRow, bus));
    if (rows.len && rows.at[0]->columns.len)
        emit_lists(emitter, depth, "column", rows, offsetof(MemoryRow, columns));
}

void emit_action_memory(const Emitter *emitter, uint32_t depth, const MemoryUse *use) {
    emit_numbers(emitter, depth, "row", use->rows, offsetof(MemoryRow, row));
    emit_numbers(emitter, depth, "word", use->rows, offsetof(MemoryRow, word));
    emit_lists(emitter, depth, "column", use->rows, offsetof(MemoryRow, columns));
    emit_lists(emitter, depth, "vpns", use->rows, offsetof(MemoryRow, vpns));
    TextList words = {0};
    NumberList homes = {0};
    FOR_EACH (const MemoryRow *, row, use->rows) {
        if (row->is_home)
            PUSH(homes, row->row);
        if (row_index + 1 == use->rows.len || use->rows.at[row_index + 1]->word != row->word) {
            PUSH(words, number_list(homes));
            homes.len = 0;
        }
    }
    emit_line(emitter, depth, "home_row: [%s]", text_join(words, ", "));
}

static void emit_given_pages(const Emitter *emitter, uint32_t depth, MemoryRowList rows) {
    if (rows.len && rows.at[0]->vpns.len)
        emit_lists(emitter, depth, "vpns", rows, offsetof(MemoryRow, vpns));
}

void emit_attached_memory(const Emitter *emitter, uint32_t depth, const MemoryUse *use) {
    emit_numbers(emitter, depth, "row", use->rows, offsetof(MemoryRow, row));
    emit_lists(emitter, depth, "column", use->rows, offsetof(MemoryRow, columns));
    emit_lists(emitter, depth, "maprams", use->rows, offsetof(MemoryRow, columns));
    emit_given_pages(emitter, depth, use->rows);
}

void emit_home_rows(const Emitter *emitter, uint32_t depth, const MemoryUse *use) {
    NumberList homes = {0};
    FOR_EACH (const MemoryRow *, row, use->rows)
        if (row->is_home)
            PUSH(homes, row->row);
    emit_line(emitter, depth, "home_row: %s", number_list(homes));
}

// Only an idle-time address comes by a bus of the row.
void emit_color_memory(const Emitter *emitter, uint32_t depth, MemoryRowList rows, bool is_by_stats) {
    emit_line(emitter, depth++, "color_maprams:");
    emit_numbers(emitter, depth, "row", rows, offsetof(MemoryRow, row));
    if (!is_by_stats)
        emit_numbers(emitter, depth, "bus", rows, offsetof(MemoryRow, bus));
    emit_lists(emitter, depth, "column", rows, offsetof(MemoryRow, columns));
    emit_given_pages(emitter, depth, rows);
    const char *address_bus = is_by_stats ? "stats" : "idletime";
    emit_line(emitter, depth, "address: %s", address_bus);
}
