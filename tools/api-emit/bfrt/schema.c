// bfrt.json as a whole.
#include "../files.h"
#include "bfrt.h"

static json_t *learn_filter(const Symbol *digest) {
    return json_pack("{ss sI so so}", "name", digest->name, "id", (json_int_t)digest->id, "annotations",
                     annotations_json(digest->annotations), "fields",
                     fields_of_type(digest->unit->spec->type, "", 1));
}

// Replaces each UINT64_MAX_STAND_IN by UINT64_MAX_TEXT. The two have the same length, so this works in place.
static void restore_largest_numbers(Blob text) {
    static const char STAND_IN[] = "\"default_value\":-9223372036854775807";
    const size_t size = sizeof STAND_IN - 1, digits = strlen(UINT64_MAX_TEXT);
    for (char *found = (char *)text.data; (found = strstr(found, STAND_IN)); found += size)
        memcpy(found + size - digits, UINT64_MAX_TEXT, digits); // NOLINT(bugprone-not-null-terminated-result)
}

// One table to a line: short to print, and still of use to grep and diff.
static void print_list(FILE *out, const char *name, const json_t *items) {
    fprintf(out, ",\n\"%s\":[", name);
    for (size_t i = 0; i < json_array_size(items); i++)
        fprintf(out, "%s\n%s", i ? "," : "", json_dumps(json_array_get(items, i), JSON_COMPACT));
    fputs("\n]", out);
}

Blob bfrt_file(const Request *request) {
    const Schema schema = {request->catalog, json_array()};
    json_t *filters = json_array();
    FOR_EACH (const Symbol *, symbol, schema.catalog->symbols)
        if (symbol->table)
            add_match_table(&schema, symbol);
    FOR_EACH (const Symbol *, symbol, schema.catalog->symbols) {
        if (symbol->is_listed && symbol->kind == ID_DIGEST)
            json_array_append_new(filters, learn_filter(symbol));
        else if (symbol->is_listed && symbol->unit)
            add_extern_tables(&schema, symbol);
        else if (symbol->control)
            add_snapshot_tables(&schema, symbol);
    }
    add_debug_counters(&schema);
    TextStream stream;
    FILE *out = text_open(&stream);
    fputs("{\"schema_version\":\"1.0.0\"", out);
    print_list(out, "tables", schema.tables);
    print_list(out, "learn_filters", filters);
    fputs("}\n", out);
    const Blob text = text_close(&stream);
    restore_largest_numbers(text);
    return text;
}
