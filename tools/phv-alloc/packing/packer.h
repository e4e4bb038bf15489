// Packing assigns chunks to containers. This is the state that the files of this folder share; search.c
// describes the algorithm.
#ifndef PHV_ALLOC_PACKER_H
#define PHV_ALLOC_PACKER_H

#include "../slicing/slicing.h"
#include "../spills.h"

// Containers of one kind and size, numbered from `first` up to `end`.
typedef struct {
    ContainerKind kind;
    uint32_t size, first, end;
} ContainerRange;

// A deparser group or a tagalong collection. It belongs to one gress while any chunk uses it.
typedef struct {
    uint32_t users;
    Gress gress;
} Ownership;

typedef struct {
    const Analysis *analysis;
    const Prices *prices;
    uint32_t container_weight; // how much a container counts, against the risk of a stage
    uint32_t scale;            // how many times the chip's containers there are
    Layout *layout;
    Ownership *deparser_groups[ContainerKind_count][CONTAINER_SIZES], *collections;
    bool may_spill;
    SpillList spills;
    bool normal_only; // mocha and dark containers are not offered
    uint32_t pov_bits[Gress_count];
    uint16_t **conflicts; // the cache of conflict_between, by table and table, plus one
    uint32_t *seen, now;  // by clause, the value of `now` when it was last checked
    uint64_t work;        // the statements that is_legal has gone through
    uint32_t data_cost;   // the highest that is_legal has come across
    bool *awaits_repair;  // by clause: it is to be repaired, and so is not checked again
} Packer;

// A place that a chunk could take.
typedef struct {
    Container container;
    uint32_t offset;
    int32_t cost;
    bool counts_data; // the cost includes that of the action data
} Candidate;

typedef LIST_OF(Candidate) CandidateList;

// ownership.c
Packer *packer_new(const Analysis *analysis, const Prices *prices, uint32_t container_weight, uint32_t scale);
ContainerRange whole_range(const Packer *packer, ContainerKind kind, uint32_t size);
// A MAU group beyond those that there are, in which to try a cluster by itself.
ContainerRange spare_group(const Packer *packer, uint32_t size);

// What it costs in ownership to put the chunk there; negative if the container is closed to it.
int32_t ownership_cost(const Packer *packer, const Chunk *chunk, Container container);
void assign_chunk(Packer *packer, Chunk *chunk, Candidate candidate);
void unassign_chunk(Packer *packer, Chunk *chunk);

// candidates.c
// Adds the places where the chunk's bits are free for it. Normal containers bring the mocha and dark ones of
// their MAU groups.
void add_candidates(Packer *packer, const Chunk *chunk, ContainerRange range, CandidateList *candidates);
// Likewise among the bits that a spill leaves vacant.
void add_spill_candidates(Packer *packer, const Chunk *chunk, Container container, SliceList borrowers,
                          uint32_t vacant, CandidateList *candidates);
// The cost of the container conflicts between the tables that write the chunk and those that write the
// residents.
int32_t conflict_cost(Packer *packer, const Chunk *chunk, SliceList residents);
// The bits that the chunk spoils, and those that it keeps zero, when it lies there.
uint32_t scratch_at(const Chunk *chunk, uint32_t size, uint32_t offset);
uint32_t zeros_at(const Chunk *chunk, uint32_t size, uint32_t offset);

// legality.c
// A clause that has no instruction for a container.
typedef struct {
    const Clause *clause;
    Container container;
    const char *why;
} Violation;

typedef LIST_OF(Violation) ViolationList;

// Whether the parser and every clause can still do their work, now that the chunk has been assigned. With
// `violations`, it lists the clauses that cannot, and is false only for the parser's sake.
bool is_legal(Packer *packer, const Chunk *chunk, ViolationList *violations);
// Likewise for a container that a chunk has left. A clause that overwrote the chunk's bits may now have to
// keep those of a field that was overlaid with it.
bool is_legal_after_removal(Packer *packer, Container container);
Repair repair_for(Packer *packer, Violation violation);

// immediates.c
// Once all is assigned, asks for repairs where a table's immediate path overflows.
void check_immediates(const Packer *packer, RepairList *repairs);

// stateful_inputs.c
// Once all is assigned, asks for a copy of each input that cannot reach its stateful ALU.
void check_register_inputs(const Packer *packer, RepairList *repairs);

// digests.c
// Once all is assigned, whether the containers of each digest fit in it.
bool digests_fit(const Packer *packer);

// search.c
typedef enum { PACKED, NEEDS_REPAIR, OUT_OF_ROOM } Outcome;

// What found no room.
typedef struct {
    const Cluster *cluster;
    const Chunk *chunk;
    bool overfills_group; // no MAU group could hold the cluster, even an empty one
} Overflow;

// Assigns the chunk to the cheapest candidate that is legal. False if none is.
bool assign_cheapest(Packer *packer, Chunk *chunk, CandidateList *candidates, Candidate *taken);
Outcome pack_clusters(Packer *packer, ClusterList clusters, RepairList *repairs, Overflow *overflow);

// split.c
// The copies that let one chunk leave the cluster that overflowed. Empty if none can leave.
RepairList splitting_repairs(const Analysis *analysis, const Overflow *overflow);

// spill_sites.c
// Whether a spill saves or restores the container, which closes it to everything else.
bool is_spill_site(const Packer *packer, Container container);
// Assigns the chunk to a container whose fields can be spilled while it is live. False if there is none.
bool assign_by_spilling(Packer *packer, Chunk *chunk, uint32_t sizes);

// spread.c
// Once all is assigned, gives the containers that are left over to the chunks with the worst conflicts.
void spread_chunks(Packer *packer, ClusterList clusters);

#endif
