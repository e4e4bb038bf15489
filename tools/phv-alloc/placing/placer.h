// Putting units into containers.
#ifndef PHV_ALLOC_PLACER_H
#define PHV_ALLOC_PLACER_H

#include "../slicing/slicing.h"
#include "../spills.h"

// Containers of one kind and size, numbered from `first` up to `end`.
typedef struct {
    ContainerKind kind;
    uint32_t size, first, end;
} Range;

// A deparser group, or a tagalong collection.
typedef struct {
    uint32_t users;
    Gress gress;
} Claim;

typedef struct {
    const Survey *survey;
    const Prices *prices;
    uint32_t thrift; // how much a container counts, against the risk of a stage
    uint32_t scale;  // how many times the chip's containers there are
    Layout *layout;
    Claim *claims[ContainerKind_count][CONTAINER_SIZES], *collections;
    bool may_spill;
    SpillList spills;
    bool shuns_plain; // mocha and dark containers are not offered
    uint32_t pov_bits[Gress_count];
    uint16_t **clashes;  // by table and table, plus one, once asked for
    uint32_t *seen, now; // by clause, when it was last checked
    uint64_t work;       // the statements that is_legal has gone through
    uint32_t data_cost;  // the highest that is_legal has come across
    bool *is_doomed;     // by clause: it is to be repaired, and so is not checked again
} Placer;

typedef struct {
    Container container;
    uint32_t offset;
    int32_t cost;
    bool counts_data; // the cost includes that of the action data
} Choice;

typedef LIST_OF(Choice) ChoiceList;

// bank.c
Placer *placer_new(const Survey *survey, const Prices *prices, uint32_t thrift, uint32_t scale);
Range whole_range(const Placer *placer, ContainerKind kind, uint32_t size);
// A MAU group beyond those that there are, in which to try a cluster by itself.
Range spare_group(const Placer *placer, uint32_t size);

// What it costs in ownership to put the unit there; negative if the container is closed to it.
int32_t ownership_cost(const Placer *placer, const Unit *unit, Container container);
void put_unit(Placer *placer, Unit *unit, Choice choice);
void take_unit(Placer *placer, Unit *unit);

// choices.c
// Adds the places where the unit's bits are free for it. Normal containers bring the mocha and dark ones of
// their MAU groups.
void add_choices(Placer *placer, const Unit *unit, Range range, ChoiceList *choices);
// Likewise among the bits that a spill leaves vacant.
void add_guest_choices(Placer *placer, const Unit *unit, Container container, SliceList guests,
                       uint32_t vacant, ChoiceList *choices);
// The risk to the schedule that the unit is written in one container with these others.
int32_t clash_cost(Placer *placer, const Unit *unit, SliceList residents);
// The bits that the unit spoils, and those that it keeps zero, when it lies there.
uint32_t scratch_at(const Unit *unit, uint32_t size, uint32_t offset);
uint32_t zeros_at(const Unit *unit, uint32_t size, uint32_t offset);

// legality.c
typedef struct {
    const Clause *clause;
    Container container;
    const char *why;
} Flaw;

typedef LIST_OF(Flaw) FlawList;

// Of a unit that has been put: whether the parser and every clause can still do their work. With `flaws`, it
// goes on to list all the clauses that cannot.
bool is_legal(Placer *placer, const Unit *unit, FlawList *flaws);
// Of a container that a unit has left. A clause that wrote the unit must now keep what lay under it.
bool can_do_without(Placer *placer, Container container);
Repair repair_for(Placer *placer, Flaw flaw);

// signals.c
// Once all is placed.
void check_signals(const Placer *placer, RepairList *repairs);

// inputs.c
// Once all is placed.
void check_register_inputs(const Placer *placer, RepairList *repairs);

// digests.c
// Once all is placed.
bool digests_fit(const Placer *placer);

// search.c
typedef enum { PLACED, NEEDS_REPAIR, OUT_OF_ROOM } Outcome;

// What found no room.
typedef struct {
    const Cluster *cluster;
    const Unit *unit;
    bool overfills_group; // no MAU group could hold the cluster, even an empty one
} Overflow;

// Puts the unit in the cheapest of the choices that is legal. False if none is.
bool put_cheapest(Placer *placer, Unit *unit, ChoiceList *choices, Choice *taken);
Outcome place_clusters(Placer *placer, ClusterList clusters, RepairList *repairs, Overflow *overflow);

// loosen.c
// Empty if no unit of the cluster can leave it.
RepairList loosening_repairs(const Survey *survey, const Overflow *overflow);

// guests.c
// Whether a spill empties the container or fills it, so that it is closed to all else.
bool is_spill_site(const Placer *placer, Container container);
// Puts the unit in a container whose fields can wait in a dark one meanwhile. False if there is none.
bool put_as_guest(Placer *placer, Unit *unit, uint32_t sizes);

// spread.c

// Once all is placed: gives the containers that are left over to the units that clash most where they are.
void spread_units(Placer *placer, ClusterList clusters);

#endif
