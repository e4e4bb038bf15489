// Tables that have entries in the source. The driver installs them, and then lets nothing change the table.
#include "control.h"
#include "pipefit/assume.h"
#include "pipefit/partitions.h"
#include "pipefit/stmt.h"

// The assembler would file the entries under one of the table's units, where the driver does not look.
static void drop_partitions(Table *table) {
    for (uint32_t i = table->externs.len; i--;)
        if (table->externs.at[i]->spec->kind == EXTERN_ALPM ||
            table->externs.at[i]->spec->kind == EXTERN_ATCAM)
            REMOVE_AT(table->externs, i);
    for (uint32_t i = table->annotations.len; i--;)
        if (text_equal(table->annotations.at[i]->name, "alpm"))
            REMOVE_AT(table->annotations, i);
    FOR_EACH (Key *, key, table->keys)
        if (key->match == MATCH_PARTITION)
            key->match = MATCH_EXACT;
}

void check_source_entries(Pipe *pipe) {
    FOR_EACH (Table *, table, pipe->tables) {
        if (!table_entry_count(table))
            continue;
        const bool is_partitioned = table_is_alpm(table) || table_key_of_kind(table, MATCH_PARTITION);
        const bool is_constant = !table->api || table->api->has_const_entries;
        if (is_partitioned && is_constant)
            drop_partitions(table);
        else if (is_partitioned)
            diag_error(
                table->pos,
                "the driver cannot install the entries of the ALPM or ATCAM table '%s'; make them 'const "
                "entries', or add them from the control plane",
                table->name);
        else if (!is_constant)
            assume_or_refuse(
                pipe, "constant-entries", table->pos,
                "the driver takes the entries of '%s' as constant, and will neither add nor change "
                "any; write 'const entries', or add them from the control plane",
                table->name);
    }
    diag_stop_on_errors();
}
