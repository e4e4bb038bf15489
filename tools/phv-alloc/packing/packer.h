// Putting chunks into containers.
#ifndef PHV_ALLOC_PACKER_H
#define PHV_ALLOC_PACKER_H

#include "../slicing/slicing.h"
#include "../spills.h"

// Containers of one kind and size, numbered from `first` up to `end`.
typedef struct {
    ContainerKind kind;
    uint32_t size, first, end;
} ContainerRange;

// A deparser group, or a tagalong collection.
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
    uint16_t **conflicts; // by table and table, plus one, once asked for
    uint32_t *seen, now;  // by clause, when it was last checked
    uint64_t work;        // the statements that is_legal has gone through
    uint32_t data_cost;   // the highest that is_legal has come across
    bool *awaits_repair;  // by clause: it is to be repaired, and so is not checked again
} Packer;

typedef struct {
    Container container;
    uint32_t offset;
    int32_t cost;
    bool counts_data; // the cost includes that of the action data
} Candidate;

typedef LIST_OF(Candidate) CandidateList;

// bank.c
Packer *packer_new(const Analysis *analysis, const Prices *prices, uint32_t container_weight, uint32_t scale);
ContainerRange whole_range(const Packer *packer, ContainerKind kind, uint32_t size);
// A MAU group beyond those that there are, in which to try a cluster by itself.
ContainerRange spare_group(const Packer *packer, uint32_t size);

// What it costs in ownership to put the chunk there; negative if the container is closed to it.
int32_t ownership_cost(const Packer *packer, const Chunk *chunk, Container container);
void assign_chunk(Packer *packer, Chunk *chunk, Candidate candidate);
void unassign_chunk(Packer *packer, Chunk *chunk);

// choices.c
// Adds the places where the chunk's bits are free for it. Normal containers bring the mocha and dark ones of
// their MAU groups.
void add_candidates(Packer *packer, const Chunk *chunk, ContainerRange range, CandidateList *candidates);
// Likewise among the bits that a spill leaves vacant.
void add_spill_candidates(Packer *packer, const Chunk *chunk, Container container, SliceList borrowers,
                          uint32_t vacant, CandidateList *candidates);
// The risk to the schedule that the chunk is written in one container with these others.
int32_t conflict_cost(Packer *packer, const Chunk *chunk, SliceList residents);
// The bits that the chunk spoils, and those that it keeps zero, when it lies there.
uint32_t scratch_at(const Chunk *chunk, uint32_t size, uint32_t offset);
uint32_t zeros_at(const Chunk *chunk, uint32_t size, uint32_t offset);

// legality.c
typedef struct {
    const Clause *clause;
    Container container;
    const char *why;
} Violation;

typedef LIST_OF(Violation) ViolationList;

// Of a chunk that has been put: whether the parser and every clause can still do their work. With
// `violations`, it goes on to list all the clauses that cannot.
bool is_legal(Packer *packer, const Chunk *chunk, ViolationList *violations);
// Of a container that a chunk has left. A clause that wrote the chunk must now keep what lay under it.
bool is_legal_after_removal(Packer *packer, Container container);
Repair repair_for(Packer *packer, Violation violation);

// signals.c
// Once all is placed.
void check_immediates(const Packer *packer, RepairList *repairs);

// inputs.c
// Once all is placed.
void check_register_inputs(const Packer *packer, RepairList *repairs);

// digests.c
// Once all is placed.
bool digests_fit(const Packer *packer);

// search.c
typedef enum { PACKED, NEEDS_REPAIR, OUT_OF_ROOM } Outcome;

// What found no room.
typedef struct {
    const Cluster *cluster;
    const Chunk *chunk;
    bool overfills_group; // no MAU group could hold the cluster, even an empty one
} Overflow;

// Puts the chunk in the cheapest of the choices that is legal. False if none is.
bool assign_cheapest(Packer *packer, Chunk *chunk, CandidateList *candidates, Candidate *taken);
Outcome pack_clusters(Packer *packer, ClusterList clusters, RepairList *repairs, Overflow *overflow);

// loosen.c
// Empty if no chunk of the cluster can leave it.
RepairList splitting_repairs(const Analysis *analysis, const Overflow *overflow);

// guests.c
// Whether a spill empties the container or fills it, so that it is closed to all else.
bool is_spill_site(const Packer *packer, Container container);
// Puts the chunk in a container whose fields can wait in a dark one meanwhile. False if there is none.
bool assign_by_spilling(Packer *packer, Chunk *chunk, uint32_t sizes);

// spread.c

// Once all is placed: gives the containers that are left over to the chunks that conflict most where they
// are.
void spread_chunks(Packer *packer, ClusterList clusters);

#endif
