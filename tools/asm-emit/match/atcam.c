// Prints what only ATCAM and ALPM tables have: their partitions, and the SRAMs of their ways.
#include "pipefit/partitions.h"
#include "text.h"

enum { FIRST_RIGHT_CHAIN_COLUMN = 7 };

// The outermost column comes first. A run of rows is one bank, and has its highest word first.
const char *partition_way_rams(const MatchLayout *match, uint32_t way) {
    TextList rams = {0};
    FOR_EACH (const MemoryRow *, row, match->memory->rows) {
        const NumberList columns = row->columns;
        uint32_t index = way % columns.len;
        if (columns.at[0] >= FIRST_RIGHT_CHAIN_COLUMN)
            index = columns.len - 1 - index;
        PUSH(rams, text_format(", [%u, %u]", row->row, columns.at[index]));
    }
    return text_join(rams, "");
}

// The driver finds the index among the keys of bfrt.json by its name, less any slice.
static void check_index_name(const Table *table, const Key *index) {
    if (table->api && !table_is_alpm(table) && strchr(key_string(table, index), '@'))
        diag_fatal(EXIT_PROGRAM, index->pos,
                   "the driver would not know the partition index as '%s'; give this key a @name of letters "
                   "and digits",
                   index->name);
}

void emit_partitions(const Emitter *emitter, const Table *table) {
    const PartitionShape shape = partition_shape(table);
    const Key *index = table_key_of_kind(table, MATCH_PARTITION);
    check_index_name(table, index);
    emit_line(emitter, TABLE_DEPTH, "number_partitions: %u", shape.partitions);
    emit_line(emitter, TABLE_DEPTH, "partition_field_name: %s",
              key_word(table, (uint32_t)INDEX_OF(table->keys, index)));
    if (!table_is_alpm(table))
        return;
    emit_line(emitter, TABLE_DEPTH, "subtrees_per_partition: %u", shape.subtrees);
    emit_line(emitter, TABLE_DEPTH, "bins_per_partition: %u", shape.depth + 1);
    emit_line(emitter, TABLE_DEPTH, "atcam_subset_width: %u", shape.subset_width);
    emit_line(emitter, TABLE_DEPTH, "shift_granularity: %u", shape.granularity);
}

// A table that matches a subset skips all the program's keys, and the driver knows that.
const char *excluded_fields_text(const Table *table) {
    const Key *prefix = table_key_of_kind(table, MATCH_LPM);
    TextList fields = {0};
    FOR_EACH (const Key *, key, table->keys)
        if (key->skipped_bits && prefix && prefix->skipped_bits < prefix->value->width)
            PUSH(fields, text_format("{ field_name: %s, msb_bits_excluded: %u }", key_string(table, key),
                                     key->skipped_bits));
    return text_format("excluded_field_msb_bits: [%s]", text_join(fields, ", "));
}
