// The layout that each flexible header was given.
#include "sheet.h"

static bool is_flexible(const Header *header) {
    FOR_EACH (const Field *, field, header->fields)
        if (field->is_flexible)
            return true;
    return false;
}

static void print_header(FILE *out, const Header *header) {
    Sheet sheet = {0};
    uint32_t start = 0, padding = 0;
    ROW(sheet, "Byte", "Bit", "Width", "Field", "Place");
    FOR_EACH (const Field *, field, header->fields) {
        ROW(sheet, number_text(start / 8), number_text(start % 8), number_text(field->width));
        if (field->is_padding) {
            CELL(sheet, "(padding)");
            padding += field->width;
        } else {
            CELL(sheet, field->name);
            CELL(sheet, field->is_flexible ? "chosen" : "fixed");
        }
        start += field->width;
    }
    fprintf(out, "%s %s (%s): %u bytes, with %u bits of padding\n", Gress_name(header->gress), header->name,
            place_text(header->pos), div_up(start, 8), padding);
    sheet_print(out, sheet);
}

void print_packing(FILE *out, const PipeFacts *facts) {
    uint32_t count = 0;
    FOR_EACH (const Header *, header, facts->pipe->headers) {
        if (!is_flexible(header))
            continue;
        if (count++)
            fputc('\n', out);
        print_header(out, header);
    }
    if (!count)
        fputs("No header is flexible.\n", out);
}
