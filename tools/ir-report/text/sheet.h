// Tables of text, with their columns lined up.
#ifndef IR_REPORT_SHEET_H
#define IR_REPORT_SHEET_H

#include "../report.h"

// The first row is the heading. A zeroed sheet is empty.
typedef LIST_OF(TextList) Sheet;

void sheet_add(Sheet *sheet, const char *const *cells, uint32_t count);
// Starts a row with these cells. CELL adds one more to it.
#define ROW(sheet, ...)                                                                                      \
    sheet_add(&(sheet), (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))
#define CELL(sheet, text) PUSH(LAST(sheet), (text))

// A column of numbers is set flush right.
void sheet_print(FILE *out, Sheet sheet);
// With rules and bars, for the logs that scripts read.
void sheet_print_ruled(FILE *out, Sheet sheet);

const char *number_text(uint64_t number);
const char *percent_text(uint64_t part, uint64_t whole);

#endif
