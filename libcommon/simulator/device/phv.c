// Reads and writes fields of the packet header vector. Before allocation each field has its own value. After
// it, a field is only the bits of containers that its slices name, so fields that overlap wrongly corrupt
// each other.
#include "phv.h"

Phv *phv_new(const Pipe *pipe, const Chip *chip) {
    Phv *phv = NEW(Phv);
    phv->fields.len = pipe->fields.len;
    phv->fields.at = NEW_ARRAY(FieldState, phv->fields.len);
    if (pipe->allocation) {
        phv->layout = layout_of(pipe, chip);
        phv->containers.len = CONTAINER_LIMIT;
        FOR_EACH (const Slice *, slice, pipe->allocation->slices)
            phv->containers.len = MAX(phv->containers.len, slice->container + 1);
    }
    phv->containers.at = NEW_ARRAY(ContainerState, phv->containers.len);
    return phv;
}

void phv_clear(Phv *phv) {
    memset(phv->fields.at, 0, phv->fields.len * sizeof *phv->fields.at);
    memset(phv->containers.at, 0, phv->containers.len * sizeof *phv->containers.at);
}

ContainerState *phv_container(const Phv *phv, Container container) {
    if (!container || container >= phv->containers.len)
        diag_usage("the IR is not valid: it names a container that the chip lacks");
    return &phv->containers.at[container];
}

uint32_t phv_container_bits(const Phv *phv, const ContainerBits *bits) {
    const Bits whole = bits_of(32, phv_container(phv, bits->container)->value);
    return (uint32_t)bits_low(bits_slice(whole, bits->lo, MIN(bits->width, whole.width)));
}

static bool is_in_containers(const Phv *phv, const Field *field) {
    return phv->layout && field_takes_container(field);
}

static PieceList pieces_of(const Phv *phv, const Field *field, uint32_t lo, uint32_t width) {
    return layout_pieces(phv->layout,
                         &(Expr){.op = OP_FIELD, .field = (Field *)field, .lo = lo, .width = width});
}

Bits phv_read(const Phv *phv, const Field *field, uint32_t lo, uint32_t width) {
    if (!is_in_containers(phv, field))
        return bits_slice(phv->fields.at[field->id].value, lo, width);
    Bits value = bits_of(width, 0);
    const PieceList pieces = pieces_of(phv, field, lo, width);
    FOR_EACH (Piece, piece, pieces)
        value =
            bits_deposit(value, piece.lo - lo,
                         bits_of(piece.width, phv_container(phv, piece.container)->value >> piece.offset));
    return value;
}

void phv_write(Phv *phv, const Field *field, uint32_t lo, Bits value) {
    if (!is_in_containers(phv, field)) {
        phv->fields.at[field->id] =
            (FieldState){.value = bits_deposit(phv_field(phv, field), lo, value), .is_set = true};
        return;
    }
    const PieceList pieces = pieces_of(phv, field, lo, value.width);
    FOR_EACH (Piece, piece, pieces) {
        ContainerState *state = phv_container(phv, piece.container);
        const uint32_t part = (uint32_t)bits_low(bits_slice(value, piece.lo - lo, piece.width));
        *state = (ContainerState){(state->value & ~slice_mask(&piece)) | part << piece.offset, true};
    }
}

Bits phv_field(const Phv *phv, const Field *field) {
    return phv_read(phv, field, 0, field->width);
}

void phv_set_number(Phv *phv, const Field *field, uint64_t value) {
    phv_write(phv, field, 0, bits_of(field->width, value));
}

bool phv_is_set(const Phv *phv, const Field *field) {
    if (!is_in_containers(phv, field))
        return phv->fields.at[field->id].is_set;
    const SliceList slices = layout_field(phv->layout, field);
    return slices.len && phv_container(phv, slices.at[0]->container)->is_valid;
}

void phv_invalidate(Phv *phv, const Field *field) {
    phv->fields.at[field->id] = (FieldState){0};
}
