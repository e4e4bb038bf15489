// What the files of this folder share. Bits are numbered as in the survey.
#ifndef PHV_ALLOC_SLICER_H
#define PHV_ALLOC_SLICER_H

#include "slicing.h"

#define NO_BIT UINT32_MAX

typedef struct Chain Chain;

// A byte that a deparser emits.
typedef struct Cell {
    uint32_t bits[8];            // lowest first; NO_BIT for padding
    uint32_t any_bit;            // one that is not padding
    struct Cell *before, *after; // on the wire, if the same wherever it is emitted
    bool starts, ends;           // no container reaches past it
    uint32_t last_strip;
    Chain *chain;
    uint32_t place;                  // in the chain
    uint32_t costs[CONTAINER_SIZES]; // of the container that starts here, apart from ties and price
} Cell;

// Cells that may share containers with their neighbours, in wire order.
struct Chain {
    LIST_OF(Cell *) cells;
    bool is_lenient; // it has to take a container that some clause cannot write
    bool is_proud;   // it takes no container that is likely to cost a stage
    bool is_dirty;
    uint32_t weight; // how much it is tied to
};

typedef LIST_OF(Chain *) ChainList;

typedef enum { JOINT_OPEN, JOINT_JOINED, JOINT_CUT } Joint;

// A union-find forest whose changes can be undone. `next` links the members of each set in a ring.
typedef struct {
    uint32_t *parent, *size, *next, *value;
} Forest;

typedef struct {
    uint32_t *place, old;
} Change;

typedef struct {
    const Survey *survey;
    const Prices *prices;
    RepairList *repairs;
    const Need **owner; // by bit, as are the next four
    Cell **cell_of;
    uint32_t *above; // the bit that would lie just above it in a container, or NO_BIT
    uint8_t *roles;
    uint32_t *height; // at a class's root: about how many containers it takes
    uint32_t *phases; // by field: the place of its bit 0 within a byte, or NO_PHASE
    ChainList chains;
    Forest classes; // the bits that share a MAU group; the value is their sizes
    Forest joints;  // the boundaries above bits, which are cut alike; the value is a Joint
    uint32_t demand[Gress_count][CONTAINER_SIZES]; // about how many normal containers are spoken for
    Set counted;                                   // the classes, by their roots, that are in that
    LIST_OF(Change) trail;
    ChainList dirty;
    LIST_OF(const Expr *) long_sums; // results of more than one container
} Slicer;

enum { COST_FLAWED = 100000, COST_IMPOSSIBLE = 1 << 28 };

// wire.c
void find_chains(Slicer *slicer);
// The bits of the cells from `first` on, as a container of this size would hold them.
SliceList chunk_slices(const Slicer *slicer, const Cell *first, uint32_t size);
// phases.c
void find_phases(Slicer *slicer);
// costs.c
void find_chunk_costs(Slicer *slicer);
// constraints.c
void start_constraints(Slicer *slicer);
uint32_t forest_root(const Forest *forest, uint32_t member);
uint32_t sizes_of(const Slicer *slicer, uint32_t bit);
Joint joint_above(const Slicer *slicer, uint32_t bit);
// Each of these is false if it contradicts what holds. The caller then undoes it.
bool limit_sizes(Slicer *slicer, uint32_t bit, uint32_t sizes);
bool share_group(Slicer *slicer, uint32_t a, uint32_t b, bool is_same_container);
bool set_joint(Slicer *slicer, uint32_t bit, Joint joint);
bool tie_joints(Slicer *slicer, uint32_t a, uint32_t b);
// Keeps the changes since the mark, the trail's length then, if `holds` and every chain can still be tiled.
bool keep_if(Slicer *slicer, bool holds, uint32_t mark);
void undo_to(Slicer *slicer, uint32_t mark);
// ties.c
void add_ties(Slicer *slicer);
// Asks for the repair of one operand that ties the bit's class.
void loosen_class(Slicer *slicer, uint32_t bit);
// balance.c
// Counts the containers whose size the ties have settled.
void count_settled(Slicer *slicer);
// What the bit's class takes of a size that it settles on now.
void add_demand(Slicer *slicer, uint32_t bit, uint32_t size);
// That of a normal container, which rises as its size is spoken for.
uint32_t price_of(const Slicer *slicer, uint32_t bit, uint32_t size);
// tiling.c
bool can_be_tiled(const Slicer *slicer, const Chain *chain);
UnitList tile_chains(Slicer *slicer);

#endif
