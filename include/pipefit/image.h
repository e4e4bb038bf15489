// Where the data of instructions lies on a table's immediate path, or in an entry of its action table.
#ifndef PIPEFIT_IMAGE_H
#define PIPEFIT_IMAGE_H

#include "pipefit/ir.h"

// An instruction's need for a slot of the action bus.
typedef struct {
    const Instruction *instruction;
    uint32_t width;
    uint32_t span;      // twice the width, if a mask follows
    DataPartList parts; // a mask's too
    uint32_t index;     // among the needs of all the tables that are packed together
    uint32_t action;    // likewise; tables that share a profile share their actions of one name
} SlotNeed;

typedef LIST_OF(const SlotNeed *) SlotNeedList;

// Of an instruction whose first source is data.
SlotNeed *slot_need(const Instruction *instruction, uint32_t index, uint32_t action);

// A string of bits, each with a code that says what it holds.
typedef struct {
    uint64_t *codes;
    uint32_t size; // the bits beyond it are zero
} Image;

enum { CODE_FREE, CODE_ZERO, CODE_ONE, CODE_UNDEFINED };

Image image_new(uint32_t size);
// Where a need could lie: the first bit of its slot, and its rotation.
typedef struct {
    uint32_t start, rotation;
} SlotPosition;
// What a need would take of an image, at some position.
typedef struct {
    uint32_t top;     // one more than the highest bit that is not zero
    uint32_t fresh;   // the bytes that it would be the first to use
    uint64_t touched; // the bits from `start` up that are not zero
} SlotFit;
// The code of each bit of the need's span, unrotated. `hashes` numbers the hashes that are met.
void need_codes(const SlotNeed *need, ExprList *hashes, uint64_t *codes);
// Whether a rotation is allowed, and keeps each part in one piece.
bool need_can_rotate(const SlotNeed *need, uint32_t rotation);
uint32_t slot_bit(const SlotNeed *need, SlotPosition position, uint32_t offset);
bool image_admits(Image image, const SlotNeed *need, const uint64_t *codes, SlotPosition position,
                  SlotFit *fit);
// The lowest position without rotation. phv-alloc proves with it that data fits, and mau-alloc falls back on
// it.
bool image_first_fit(Image image, const SlotNeed *need, const uint64_t *codes, SlotPosition *position,
                     SlotFit *fit);
void image_write(Image image, const SlotNeed *need, const uint64_t *codes, SlotPosition position);
// Adds the parts that are not zero, unless the list has them.
void add_data_fields(DataFieldList *fields, const SlotNeed *need, SlotPosition position);

// Computed data is that which no entry stores. The kinds that have the least choice of a place come first.
typedef enum { COMPUTED_COLOR, COMPUTED_OUTPUT, COMPUTED_RANDOM, COMPUTED_HASH, COMPUTED_KINDS } ComputedKind;

typedef struct {
    const SlotNeed *need;
    ComputedKind kind;
    const Extern *unit;    // of any but a hash
    SlotPosition position; // on the immediate path; of an output, on its own
    uint64_t touched;      // the bits of its slot that are not zero
} ComputedSlot;

typedef struct {
    Image image;
    LIST_OF(ComputedSlot) slots;
    uint32_t random_bytes;
    const SlotNeed *unplaced; // the first that found no room, or NULL
} ComputedLayout;

bool need_is_computed(const SlotNeed *need);
// Of all the computed needs of one table.
ComputedLayout lay_out_computed(SlotNeedList needs);

#endif
