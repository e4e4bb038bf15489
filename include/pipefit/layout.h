// An index over an allocation: where a field's bits lie, and what a container holds.
#ifndef PIPEFIT_LAYOUT_H
#define PIPEFIT_LAYOUT_H

#include "pipefit/container.h"

typedef struct Layout {
    const Chip *chip;
    LIST_OF(SliceList) by_field;     // by ID; read it through layout_field
    LIST_OF(SliceList) by_container; // likewise, through layout_container
} Layout;

// Bits of a field that lie side by side in one container: a slice, or a part of one.
typedef Slice Piece;
typedef LIST_OF(Piece) PieceList;

// Empty if the pipe has no allocation.
Layout *layout_of(const Pipe *pipe, const Chip *chip);
void layout_add(Layout *layout, Slice *slice);
void layout_remove(Layout *layout, const Slice *slice);

// From the lowest bit up.
SliceList layout_field(const Layout *layout, const Field *field);
SliceList layout_container(const Layout *layout, Container container);
// Those that hold a slice, in rising order.
ContainerList layout_containers(const Layout *layout);
// The bits that its slices hold or keep zero.
uint32_t layout_occupied(const Layout *layout, Container container);

// The slice that holds a bit, or NULL.
const Slice *layout_find(const Layout *layout, const Field *field, uint32_t bit);
// The pieces of an OP_FIELD, from the lowest bit up. Bits that have no place are left out.
PieceList layout_pieces(const Layout *layout, const Expr *bits);
// Likewise, but cut so that each lies in one byte of its container.
PieceList layout_byte_pieces(const Layout *layout, const Expr *bits);

// One container's worth of a run of bytes in wire order.
typedef struct {
    Container container;
    uint32_t start; // how many bits of the run stand before its top bit
} WireContainer;

typedef LIST_OF(WireContainer) WireList;

// The containers that make up the parts of an Emit or of a FieldSet other than a digest's, first to last.
// OP_ANY goes out with the fields beside it; phv-alloc replaces any that would fill a container by a field.
// Other parts, such as a checksum, leave a gap.
WireList layout_wire(const Layout *layout, ExprList parts);

// Inserts the container into a list that is in rising order, unless it is there.
void insert_container(ContainerList *containers, Container container);

// The MAU group, which is unique among containers of one width. Tagalong containers have none.
uint32_t container_group(const Chip *chip, Container container);

static inline uint32_t bit_run(uint32_t lo, uint32_t width) {
    return (uint32_t)(low_mask(width) << lo);
}

// The container's bits that it takes.
static inline uint32_t slice_mask(const Slice *slice) {
    return bit_run(slice->offset, slice->width);
}

#endif
