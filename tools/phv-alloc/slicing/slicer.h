// The state of slicing, which the files of this folder share. Bits are numbered as by bit_number.
//
// Slicing decides two things. Each boundary between neighbouring bits is either joined, so that both lie in
// one container, or cut. Each class of bits, which must share a MAU group, gets a container size.
#ifndef PHV_ALLOC_SLICER_H
#define PHV_ALLOC_SLICER_H

#include "../trail.h"
#include "slicing.h"

#define NO_BIT UINT32_MAX

typedef struct Chain Chain;

// A byte that a deparser emits.
typedef struct WireByte {
    uint32_t bits[8];                // lowest first; NO_BIT for padding
    uint32_t any_bit;                // one that is not padding
    struct WireByte *before, *after; // on the wire, if the same wherever it is emitted
    bool starts, ends;               // a container must start with it; must end with it
    uint32_t last_sequence;          // the number of the last emit that had it
    Chain *chain;
    uint32_t place;                  // in the chain
    uint32_t costs[CONTAINER_SIZES]; // by size: that of a container which starts here, without its price
} WireByte;

// Bytes that are neighbours wherever they are emitted, in wire order. They may share containers.
struct Chain {
    LIST_OF(WireByte *) bytes;
    bool allows_illegal;   // it has to take a container that some clause cannot write
    bool avoids_conflicts; // it takes no container that is likely to cost a stage
    bool is_dirty;         // a constraint on it has changed since it was last checked
    uint32_t weight;       // how many other containers are in its bytes' classes
};

typedef LIST_OF(Chain *) ChainList;

typedef enum { BOUNDARY_OPEN, BOUNDARY_JOINED, BOUNDARY_CUT } Boundary;

// A union-find forest whose changes can be undone. `next` links the members of each set in a ring.
typedef struct {
    uint32_t *parent, *size, *next, *value;
} UnionFind;

typedef uint32_t SizeCounts[CONTAINER_SIZES];

typedef struct {
    const Analysis *analysis;
    const Prices *prices;
    RepairList *repairs;
    const FieldInfo **owner; // by bit, as are the next four
    WireByte **byte_of;
    uint32_t *above; // the bit that would lie just above it in a container, or NO_BIT
    uint8_t *roles;
    uint32_t *footprint;  // at a class's root: about how many containers it takes
    uint32_t *alignments; // by field: the place of its bit 0 within a byte, or ANY_ALIGNMENT
    ChainList chains;
    UnionFind classes;              // the bits that share a MAU group; the value is their sizes
    UnionFind boundaries;           // the boundaries above bits, which are cut alike; the value is a Boundary
    SizeCounts demand[Gress_count]; // an estimate of the normal containers taken so far
    SizeCounts *overlaid;           // by header: those of them that it could overlay
    Set counted;                    // the roots of the classes that `demand` includes
    Trail trail;
    ChainList dirty;
    LIST_OF(const Expr *) long_sums; // results of more than one container
} Slicer;

enum { COST_ILLEGAL = 100000, COST_IMPOSSIBLE = 1 << 28 };

// wire.c
void find_chains(Slicer *slicer);
// The bits of the bytes from `first` on, as a container of this size would hold them.
SliceList chunk_slices(const Slicer *slicer, const WireByte *first, uint32_t size);
// alignment.c
void find_alignments(Slicer *slicer);
// costs.c
void find_chunk_costs(Slicer *slicer);
// propagate.c
void start_constraints(Slicer *slicer);
uint32_t find_root(const UnionFind *sets, uint32_t member);
uint32_t sizes_of(const Slicer *slicer, uint32_t bit);
Boundary boundary_above(const Slicer *slicer, uint32_t bit);
// Each of these is false if it contradicts what holds. The caller then undoes it.
bool limit_sizes(Slicer *slicer, uint32_t bit, uint32_t sizes);
bool share_group(Slicer *slicer, uint32_t a, uint32_t b, bool is_same_container);
bool set_boundary(Slicer *slicer, uint32_t bit, Boundary boundary);
bool equate_boundaries(Slicer *slicer, uint32_t a, uint32_t b);
// Commits the changes since `mark`, an earlier length of the trail, if `holds` and every chain can still be
// tiled. Otherwise it undoes them and returns false.
bool keep_if(Slicer *slicer, bool holds, uint32_t mark);
// operands.c
void add_operand_constraints(Slicer *slicer);
// Asks for a copy of one operand in the bit's class, so that the class falls apart.
void split_class(Slicer *slicer, uint32_t bit);
// balance.c
// Starts `demand` with the classes that have only one size left.
void count_settled(Slicer *slicer);
// Counts the bit's class as taking containers of this size, unless it is counted already.
void add_demand(Slicer *slicer, uint32_t bit, uint32_t size);
// The price of a normal container for the bit's thread, which rises with the demand for its size.
uint32_t price_of(const Slicer *slicer, uint32_t bit, uint32_t size);
// tiling.c
// Whether some sequence of containers covers the chain within the constraints.
bool can_be_tiled(const Slicer *slicer, const Chain *chain);
ChunkList tile_chains(Slicer *slicer);

#endif
