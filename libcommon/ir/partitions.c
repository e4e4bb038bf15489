// The sizes of partitioned tables (ALPM and ATCAM), from their externs or from the older annotations.
#include "pipefit/partitions.h"

#include "pipefit/number.h"

enum { DEFAULT_PARTITIONS = 1024, DEFAULT_SUBTREES = 2, MAX_INDEX_BITS = 30 };

// If an ALPM table matches a subset of its key, and its shift granularity is above 1, the driver loads it
// only if each partition holds at least this many entries.
enum { LEAST_SHIFTED_DEPTH = 3 };

bool table_is_alpm(const Table *table) {
    return extern_of_kind(table->externs, EXTERN_ALPM) || annotation_value(table->annotations, "alpm", 0);
}

Key *table_key_of_kind(const Table *table, MatchKind kind) {
    FOR_EACH (Key *, key, table->keys)
        if (key->match == kind)
            return key;
    return NULL;
}

static uint32_t setting_of(const Table *table, ExternKind kind, const char *name, uint32_t fallback) {
    const Extern *unit = extern_of_kind(table->externs, kind);
    return unit ? (uint32_t)MIN(setting_value(unit->spec, name, fallback), INT32_MAX) : fallback;
}

static PartitionShape alpm_shape(const Table *table) {
    const Key *prefix = table_key_of_kind(table, MATCH_LPM);
    const uint32_t width = prefix ? prefix->value->width : 0;
    PartitionShape shape = {
        .partitions = setting_of(table, EXTERN_ALPM, "number_partitions",
                                 annotation_value(table->annotations, "alpm_partitions", DEFAULT_PARTITIONS)),
        .subtrees =
            setting_of(table, EXTERN_ALPM, "subtrees_per_partition",
                       annotation_value(table->annotations, "alpm_subtrees_per_partition", DEFAULT_SUBTREES)),
        .subset_width = setting_of(table, EXTERN_ALPM, "atcam_subset_width", width),
        .granularity = setting_of(table, EXTERN_ALPM, "shift_granularity", width),
        .entries = !annotation_value(table->annotations, "disable_atomic_modify", 0),
    };
    shape.depth = shape.subset_width < width && shape.granularity > 1 ? LEAST_SHIFTED_DEPTH : 0;
    return shape;
}

PartitionShape partition_shape(const Table *table) {
    const Key *index = table_key_of_kind(table, MATCH_PARTITION);
    PartitionShape shape = {0};
    if (table_is_alpm(table))
        shape = alpm_shape(table);
    else if (index)
        shape.partitions = setting_of(table, EXTERN_ATCAM, "number_partitions",
                                      annotation_value(table->annotations, "atcam_number_partitions",
                                                       1U << MIN(index->value->width, MAX_INDEX_BITS)));
    shape.depth = MAX(shape.depth, div_up(MAX(1, table->size), MAX(1, shape.partitions)));
    shape.entries += shape.depth;
    return shape;
}
