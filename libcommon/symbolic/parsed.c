// Matches what the two parsers have left, field by field.
//
// A field that is extracted on many ways is a deep tree of multiplexers, and a container that it shares with
// others is another. A solver is slow to compare them. But both were made along one graph, so it is enough
// that on each way the container has got the very literals that the field has, or that the field is
// undefined.
#include "parser.h"

// Some bits of a storage.
typedef struct {
    Storage *storage;
    uint32_t lo;
} Place;

typedef struct {
    Place own, theirs;
    uint32_t width;
    Set done; // the legs on which they are known to agree
} Pairing;

static Vector bits_on(const Pairing *pairing, Place place, const Leg *leg) {
    return vector_slice(storage_on_leg(place.storage, leg), place.lo, pairing->width);
}

static bool is_plainly_equal(const Pairing *pairing, const Leg *leg) {
    const Vector own = bits_on(pairing, pairing->own, leg), theirs = bits_on(pairing, pairing->theirs, leg);
    for (uint32_t i = 0; i < own.width; i++)
        if (own.bits[i] != theirs.bits[i] && vector_undefined_at(own, i) != LIT_TRUE)
            return false;
    return true;
}

// Whether the leg leaves the bits as it got them. A write to other bits of a container does.
static bool keeps(const Pairing *pairing, Place place, const Leg *leg) {
    if (!CONTAINS(place.storage->writers, leg))
        return true;
    const Vector before = vector_slice(storage_before_leg(place.storage, leg), place.lo, pairing->width);
    const Vector after = bits_on(pairing, place, leg);
    const bool keeps_undefined =
        !before.undefined ||
        (after.undefined && !memcmp(before.undefined, after.undefined, before.width * sizeof(Lit)));
    return vector_is_same(before, after) && keeps_undefined;
}

static bool agree_on(const Pairing *pairing, const Leg *leg) {
    if (set_has(pairing->done, leg->number) || is_plainly_equal(pairing, leg))
        return true;
    if (!leg->parents.len || !keeps(pairing, pairing->own, leg) || !keeps(pairing, pairing->theirs, leg))
        return false;
    set_add(pairing->done, leg->number);
    FOR_EACH (const Leg *, parent, leg->parents)
        if (!agree_on(pairing, parent))
            return false;
    return true;
}

static void pair_up(Place own, Place theirs, uint32_t width, const Leg *last) {
    if (!own.storage->value.width || !theirs.storage->value.width)
        return;
    const Pairing pairing = {own, theirs, width, set_new(last->number + 1)};
    if (agree_on(&pairing, last))
        vector_note_agreement(bits_on(&pairing, own, last), bits_on(&pairing, theirs, last));
}

static void pair_field(Run *source, const Field *own, const Field *field, const Leg *last) {
    Run *translation = source->translation;
    Storage *storage = &source->fields[own->id];
    if (!translation->layout || !field_takes_container(field)) {
        pair_up((Place){storage, 0}, (Place){&translation->fields[field->id], 0}, field->width, last);
        return;
    }
    const SliceList slices = layout_field(translation->layout, field);
    FOR_EACH (const Slice *, slice, slices)
        pair_up((Place){storage, slice->lo},
                (Place){container_storage(translation, slice->container), slice->offset}, slice->width, last);
}

static void pair_clot(Run *source, const Map *own_fields, const Field *field, const Leg *last) {
    Run *translation = source->translation;
    Clot *clot = find_clot(translation, field->tag);
    Storage *bytes = clot ? &clot->bytes : &translation->fields[field->id];
    uint32_t top = bytes->value.width;
    FOR_EACH (const Expr *, part, field->carries) {
        if (part->width > top)
            return;
        top -= part->width;
        const Field *own = part->op == OP_FIELD ? map_get(own_fields, part->field->name) : NULL;
        if (own && part->lo + part->width <= own->width)
            pair_up((Place){&source->fields[own->id], part->lo}, (Place){bytes, top}, part->width, last);
    }
}

void match_parsed_fields(Run *source, const Leg *last) {
    const Gress gress = source->thread->gress;
    Map own_fields = {0};
    FOR_EACH (Field *, field, source->program->pipe->fields)
        if (field->gress == gress)
            map_put(&own_fields, field->name, field);
    FOR_EACH (const Field *, field, source->translation->program->pipe->fields) {
        const Field *own = field->gress == gress ? map_get(&own_fields, field->name) : NULL;
        if (field->gress == gress && field->kind == FIELD_CLOT)
            pair_clot(source, &own_fields, field, last);
        else if (own && own->width == field->width)
            pair_field(source, own, field, last);
    }
}
