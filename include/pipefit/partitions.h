// Ternary and longest-prefix tables that lie in SRAM, cut into partitions: ATCAM and ALPM.
#ifndef PIPEFIT_PARTITIONS_H
#define PIPEFIT_PARTITIONS_H

#include "pipefit/ir.h"

typedef struct {
    uint32_t partitions;
    // The rest is for ALPM.
    uint32_t subtrees; // in a partition, each with an entry in the classifier
    // A partition matches so many bits of the prefix, from a multiple of `granularity` below its top.
    uint32_t subset_width, granularity;
    uint32_t depth;   // how many entries the control plane can put in a partition
    uint32_t entries; // those, and the one that the driver keeps for moves
} PartitionShape;

bool table_is_alpm(const Table *table);
// The first key of this kind, or NULL.
Key *table_key_of_kind(const Table *table, MatchKind kind);
// Of a table that is ALPM, or that has a partition index. The numbers are not checked.
PartitionShape partition_shape(const Table *table);

#endif
