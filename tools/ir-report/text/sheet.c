// Lines up the columns of a table of text.
#include "sheet.h"

#include <inttypes.h>

typedef struct {
    uint32_t width;
    bool has_words;
} Column;

typedef LIST_OF(Column) ColumnList;

void sheet_add(Sheet *sheet, const char *const *cells, uint32_t count) {
    PUSH(*sheet, (TextList){0});
    for (uint32_t i = 0; i < count; i++)
        CELL(*sheet, cells[i]);
}

static ColumnList columns_of(Sheet sheet) {
    ColumnList columns = {0};
    FOR_EACH (TextList, row, sheet) {
        FOR_EACH (const char *, cell, row) {
            if (cell_index == columns.len)
                PUSH(columns, (Column){0});
            Column *column = &columns.at[cell_index];
            column->width = MAX(column->width, (uint32_t)strlen(cell));
            column->has_words |= row_index && cell[strspn(cell, "0123456789+-.%")];
        }
    }
    return columns;
}

static const char *row_text(TextList row, ColumnList columns, const char *separator) {
    TextList cells = {0};
    FOR_EACH (Column, column, columns) {
        const char *cell = column_index < row.len ? row.at[column_index] : "";
        if (column.has_words)
            PUSH(cells, text_format("%-*s", (int)column.width, cell));
        else
            PUSH(cells, text_format("%*s", (int)column.width, cell));
    }
    return text_join(cells, separator);
}

void sheet_print(FILE *out, Sheet sheet) {
    const ColumnList columns = columns_of(sheet);
    FOR_EACH (TextList, row, sheet) {
        const char *text = row_text(row, columns, "  ");
        size_t size = strlen(text);
        while (size && text[size - 1] == ' ')
            size--;
        fprintf(out, "%.*s\n", (int)size, text);
    }
}

void sheet_print_ruled(FILE *out, Sheet sheet) {
    const ColumnList columns = columns_of(sheet);
    char *rule = text_format("| %s |", row_text(sheet.at[0], columns, " | "));
    memset(rule, '-', strlen(rule));
    FOR_EACH (TextList, row, sheet) {
        if (row_index < 2)
            fprintf(out, "%s\n", rule);
        fprintf(out, "| %s |\n", row_text(row, columns, " | "));
    }
    fprintf(out, "%s\n", rule);
}

const char *number_text(uint64_t number) {
    return text_format("%" PRIu64, number);
}

const char *percent_text(uint64_t part, uint64_t whole) {
    return text_format("%.2f%%", whole ? 100.0 * (double)part / (double)whole : 0.0);
}
