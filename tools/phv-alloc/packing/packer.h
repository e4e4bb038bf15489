// Packing assigns chunks to containers. This is the state that the files of this folder share; queue.c
// describes the algorithm.
#ifndef PHV_ALLOC_PACKER_H
#define PHV_ALLOC_PACKER_H

#include "../analysis/timetable.h"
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

// A place that a chunk could take.
typedef struct {
    Container container;
    uint32_t offset;
    int32_t cost;
    bool counts_data; // the cost includes that of the action data
} Candidate;

typedef LIST_OF(Candidate) CandidateList;

// A stage more costs COST_STAGE, and a place that must not be taken NO_PLACE.
enum { COST_STAGE = CERTAIN_CONFLICT, NO_PLACE = 1 << 20 };

typedef struct {
    const Analysis *analysis;
    const Prices *prices;
    uint32_t container_weight; // how much a container counts, against the risk of a stage
    uint32_t scale;            // how many times the chip's containers there are
    bool may_lengthen;         // overlays and spills may make the pipe longer
    Layout *layout;
    LIST_OF(ChunkList) residents; // by container
    Timetable *timetable;
    Ownership *deparser_groups[ContainerKind_count][CONTAINER_SIZES], *collections;
    CandidateList candidates;         // scratch
    Container closed;                 // is not offered; 0 for none
    uint32_t evictions;               // how many have been looked for
    struct SpillRange **spill_ranges; // a cache, by field
    SpillList spills;
    bool normal_only; // mocha and dark containers are not offered
    uint32_t pov_bits[Gress_count];
    uint16_t **conflicts; // the cache of conflict_between, by table and table, plus one
    uint32_t *seen, now;  // by clause, the value of `now` when it was last checked
    uint64_t work;        // the statements and the residents that have been gone through
    uint64_t work_limit;  // beyond which nothing is evicted
    uint32_t data_cost;   // the highest that is_legal has come across
    bool *awaits_repair;  // by clause: it is to be repaired, and so is not checked again
} Packer;

// ownership.c
Packer *packer_new(const Analysis *analysis, const Prices *prices, uint32_t container_weight, uint32_t scale);
ContainerRange whole_range(const Packer *packer, ContainerKind kind, uint32_t size);
// A MAU group beyond those that there are, in which to try a cluster by itself.
ContainerRange spare_group(const Packer *packer, uint32_t size);

// What it costs in ownership to put the chunk there; negative if the container is closed to it.
int32_t ownership_cost(const Packer *packer, const Chunk *chunk, Container container);
void assign_chunk(Packer *packer, Chunk *chunk, Candidate candidate);
void unassign_chunk(Packer *packer, Chunk *chunk);
// Where an assigned chunk lies.
Candidate place_of(const Chunk *chunk);
ChunkList chunks_in(const Packer *packer, Container container);
// In rising order of their containers.
ChunkList assigned_chunks(const Packer *packer);

// candidates.c
// Adds the places where the chunk's bits are free for it. Normal containers bring the mocha and dark ones of
// their MAU groups.
void add_candidates(Packer *packer, const Chunk *chunk, ContainerRange range, CandidateList *candidates);
// Likewise in all the containers that a chunk which is assigned by itself may take.
void add_lone_candidates(Packer *packer, const Chunk *chunk, CandidateList *candidates);
// Whether the container is one of those.
bool suits_container(const Packer *packer, const Chunk *chunk, Container container);
// The places in one such container.
void add_candidates_in(Packer *packer, const Chunk *chunk, Container container, CandidateList *candidates);
// Likewise among the bits that a spill leaves vacant.
void add_spill_candidates(Packer *packer, const Chunk *chunk, Container container, SliceList borrowers,
                          uint32_t vacant, CandidateList *candidates);
// The bits that the slice holds, spoils or keeps zero.
static inline uint32_t bits_reserved(const Slice *slice) {
    return slice_mask(slice) | slice->scratch | slice->zeros;
}
// Those of a slice of the chunk, when the chunk lies there.
uint32_t bits_reserved_at(const Chunk *chunk, const Slice *slice, uint32_t size, uint32_t offset);
// The bits that the chunk spoils, and those that it keeps zero, when it lies there.
uint32_t scratch_at(const Chunk *chunk, uint32_t size, uint32_t offset);
uint32_t zeros_at(const Chunk *chunk, uint32_t size, uint32_t offset);

// delays.c
// The cost of the container conflicts between the tables that write the chunk and those that write the
// residents.
uint32_t conflict_cost(Packer *packer, const Chunk *chunk, SliceList residents);
// The cost of having `after` start `gap` stages after the last of `before`, or later.
uint32_t ordering_cost(const Packer *packer, const Table *before, const Table *after, uint32_t gap);
// The cost of the orderings that the two fields need if they share bits.
uint32_t overlay_cost(const Packer *packer, Field *a, Field *b);
// The cost of the conflicts and the overlays that an assigned chunk has with the others in its container.
uint32_t sharing_cost(Packer *packer, const Chunk *chunk);
// Enters in the timetable those of the chunk that was assigned last. False if no schedule can meet them; the
// caller then undoes the timetable's trail.
bool book_delays(Packer *packer, const Chunk *chunk);
// Enters all of them afresh, as is needed after a chunk has left its container. False likewise.
bool rebook_delays(Packer *packer);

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

// gathers.c
// Once all is assigned, asks for the hash path where moves have forced fields into one container at a cost of
// several stages.
void check_gathers(const Packer *packer, RepairList *repairs);

// queue.c
typedef enum { PACKED, NEEDS_REPAIR, OUT_OF_ROOM } Outcome;

// What found no room.
typedef struct {
    const Cluster *cluster;
    const Chunk *chunk;
    bool overfills_group; // no MAU group could hold the cluster, even an empty one
    uint32_t bits_left;   // in the queue
} Overflow;

Outcome pack_clusters(Packer *packer, ClusterList clusters, RepairList *repairs, Overflow *overflow);

// assign.c
// Assigns the chunk to the cheapest candidate that is legal, and books its delays. False if none is.
bool assign_cheapest(Packer *packer, Chunk *chunk, CandidateList *candidates, Candidate *taken);
// Assigns a chunk that no table uses to tagalong containers. Returns the parts for which none is left.
ChunkList assign_to_tagalong(Packer *packer, Chunk *chunk);

// The moves that place one chunk and disturb no other.
typedef enum { MOVE_ASSIGN, MOVE_SPLIT, MOVE_SPILL } MoveKind;

typedef struct {
    MoveKind kind;
    uint32_t cost; // NO_PLACE if the move cannot be made
} Move;

// Assigns the chunk whole, if that costs less than a stage.
bool assign_if_cheap(Packer *packer, Chunk *chunk);
// Changes nothing.
Move cheapest_move(Packer *packer, Chunk *chunk);
void make_move(Packer *packer, Chunk *chunk, MoveKind kind);

// evict.c
// Whether an assigned chunk can be taken out of its container by itself.
bool can_be_moved(const Packer *packer, const Chunk *chunk);
// Assigns the chunk in the place of others, if moving those costs less than `limit`. Returns them, or none.
ChunkList assign_by_evicting(Packer *packer, Chunk *chunk, uint32_t limit);

// groups.c
// Assigns all the chunks to the MAU group in which they cost least. False if none has room for them.
bool assign_cluster(Packer *packer, const Cluster *cluster);
// Tells why a cluster has found no place. If its constraints contradict each other, it adds to `repairs` and
// returns NEEDS_REPAIR.
Outcome diagnose(Packer *packer, const Cluster *cluster, RepairList *repairs, Overflow *overflow);

// split.c
// The copies that let one chunk leave the cluster that overflowed. Empty if none can leave.
RepairList splitting_repairs(const Analysis *analysis, const Overflow *overflow);

// spill_sites.c
// Whether a spill saves or restores the container, which closes it to everything else.
bool is_spill_site(const Packer *packer, Container container);
// The least that it would cost to put the chunk in a container whose fields are spilled while it is live.
uint32_t spilling_cost(Packer *packer, Chunk *chunk);
// Does that, if the cost is not NO_PLACE.
void assign_by_spilling(Packer *packer, Chunk *chunk);
// Enters in the timetable that the borrowers' tables run while the others' do not. False as for book_delays.
bool book_spill(Packer *packer, const Spill *spill);

// spread.c
// Once all is assigned, gives the containers that are left over to the chunks whose sharing costs most.
void spread_chunks(Packer *packer);

#endif
