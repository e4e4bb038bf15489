// A Layout indexes an allocation's slices by field and by container. Slices can be added and removed, so that
// phv-alloc keeps its work in one too.
#include "pipefit/layout.h"

#include "pipefit/chip.h"

Layout *layout_of(const Pipe *pipe, const Chip *chip) {
    Layout *layout = MAKE(Layout, .chip = chip);
    if (pipe->allocation)
        FOR_EACH (Slice *, slice, pipe->allocation->slices)
            layout_add(layout, slice);
    return layout;
}

void layout_add(Layout *layout, Slice *slice) {
    while (layout->by_field.len <= slice->field->id)
        PUSH(layout->by_field, (SliceList){0});
    while (layout->by_container.len <= slice->container)
        PUSH(layout->by_container, (SliceList){0});
    SliceList *siblings = &layout->by_field.at[slice->field->id];
    uint32_t place = siblings->len;
    while (place && siblings->at[place - 1]->lo > slice->lo)
        place--;
    INSERT(*siblings, place, slice);
    PUSH(layout->by_container.at[slice->container], slice);
}

void layout_remove(Layout *layout, const Slice *slice) {
    SliceList *siblings = &layout->by_field.at[slice->field->id];
    SliceList *mates = &layout->by_container.at[slice->container];
    REMOVE_AT(*siblings, (uint32_t)INDEX_OF(*siblings, slice));
    REMOVE_AT(*mates, (uint32_t)INDEX_OF(*mates, slice));
}

SliceList layout_field(const Layout *layout, const Field *field) {
    return field->id < layout->by_field.len ? layout->by_field.at[field->id] : (SliceList){0};
}

SliceList layout_container(const Layout *layout, Container container) {
    return container < layout->by_container.len ? layout->by_container.at[container] : (SliceList){0};
}

ContainerList layout_containers(const Layout *layout) {
    ContainerList containers = {0};
    for (Container container = 0; container < layout->by_container.len; container++)
        if (layout->by_container.at[container].len)
            PUSH(containers, container);
    return containers;
}

uint32_t layout_occupied(const Layout *layout, Container container) {
    const SliceList slices = layout_container(layout, container);
    uint32_t occupied = 0;
    FOR_EACH (const Slice *, slice, slices)
        occupied |= slice_mask(slice) | slice->zeros;
    return occupied;
}

const Slice *layout_find(const Layout *layout, const Field *field, uint32_t bit) {
    const SliceList slices = layout_field(layout, field);
    FOR_EACH (const Slice *, slice, slices)
        if (bit >= slice->lo && bit - slice->lo < slice->width)
            return slice;
    return NULL;
}

static PieceList cut_pieces(const Layout *layout, const Expr *bits, uint32_t unit) {
    const SliceList slices = layout_field(layout, bits->field);
    PieceList pieces = {0};
    FOR_EACH (const Slice *, slice, slices) {
        const uint32_t end = MIN(slice->lo + slice->width, bits->lo + bits->width);
        for (uint32_t lo = MAX(slice->lo, bits->lo); lo < end; lo += LAST(pieces).width) {
            Piece piece = *slice;
            piece.lo = lo;
            piece.offset += lo - slice->lo;
            piece.width = MIN(end - lo, unit - piece.offset % unit);
            PUSH(pieces, piece);
        }
    }
    return pieces;
}

PieceList layout_pieces(const Layout *layout, const Expr *bits) {
    return cut_pieces(layout, bits, 32);
}

PieceList layout_byte_pieces(const Layout *layout, const Expr *bits) {
    return cut_pieces(layout, bits, 8);
}

WireList layout_wire(const Layout *layout, ExprList parts) {
    WireList wire = {0};
    uint32_t end = 0; // of the part, counted from the start of the run
    FOR_EACH (const Expr *, part, parts) {
        end += part->width;
        if (part->op != OP_FIELD)
            continue;
        const PieceList pieces = layout_pieces(layout, part);
        for (uint32_t i = pieces.len; i--;) {
            const Piece *piece = &pieces.at[i];
            const uint32_t start =
                end - (piece->lo - part->lo) + piece->offset - container_width(piece->container);
            if (!wire.len || LAST(wire).container != piece->container || LAST(wire).start != start)
                PUSH(wire, (WireContainer){piece->container, start});
        }
    }
    return wire;
}

void insert_container(ContainerList *containers, Container container) {
    uint32_t place = containers->len;
    while (place && containers->at[place - 1] > container)
        place--;
    if (!place || containers->at[place - 1] != container)
        INSERT(*containers, place, container);
}

uint32_t container_group(const Chip *chip, Container container) {
    const ChipContainers *kind = chip_containers(chip, container_kind(container), container_width(container));
    return container_number(container) / kind->per_group;
}
