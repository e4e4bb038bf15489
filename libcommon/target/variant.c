// Users' variants of the built-in chips.
#include "pipefit/chip.h"
#include "pipefit/codec.h"

enum { MOST_STAGES = 32 };

// These say how the chip is built, and not how much it has.
static bool is_fixed(const Slot *slot) {
    static const char *const ENDINGS[] = {"_bits",        "_offset",      "_alignment",  "_depth",
                                          "prefix_bytes", "window_bytes", "entry_bytes", "metadata_bytes",
                                          "bus_bytes",    "per_group",    "gap",         "widest_half"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (text_ends_with(slot->name, ENDINGS[i]))
            return !text_equal(slot->name, "pov_bits");
    return slot->is_list || slot->kind != SLOT_U32;
}

static bool members_equal(const Slot *slot, const void *a, const void *b) {
    const AnyList *first = a, *second = b;
    if (slot->is_list)
        return first->len == second->len &&
               (!first->len || !memcmp(first->at, second->at, first->len * sizeof(uint32_t)));
    return !memcmp(a, b, slot->kind == SLOT_BOOL ? sizeof(bool) : sizeof(uint32_t));
}

static const char *resource_flaw(ShapeId id, const void *part, const void *real);

// The allocators' tables are sized for real chips, so a variant may have less of a resource, but not more.
static const char *member_flaw(const Slot *slot, const void *member, const void *real) {
    if (slot->kind == SLOT_RECORD)
        return slot->is_list ? NULL
                             : resource_flaw(slot->shape, *(void *const *)member, *(void *const *)real);
    if (is_fixed(slot))
        return members_equal(slot, member, real) ? NULL
                                                 : text_format("`%s` must be the real chip's", slot->name);
    const uint32_t count = *(const uint32_t *)member, most = *(const uint32_t *)real;
    if (count > most || (most && !count))
        return text_format("`%s` is %u, but must lie between %u and %u", slot->name, count, most != 0, most);
    return NULL;
}

static const char *resource_flaw(ShapeId id, const void *part, const void *real) {
    const Shape *shape = shape_of(id);
    const char *flaw = NULL;
    for (const Slot *slot = shape->slots; !flaw && slot < shape->slots + shape->slot_count; slot++)
        flaw = member_flaw(slot, slot_place(slot, part), slot_place(slot, real));
    return flaw;
}

static const char *container_flaw(const Chip *chip, const Chip *real) {
    if (chip->phv->containers.len != real->phv->containers.len)
        return "`containers` must list the kinds and widths that the real chip has";
    FOR_EACH (const ChipContainers *, most, real->phv->containers) {
        const ChipContainers *containers = chip_containers(chip, most->kind, most->width);
        if (!containers || !containers->count || containers->count > most->count ||
            containers->owned_singly_from != most->owned_singly_from ||
            containers->wired_per_gress != most->wired_per_gress ||
            containers->per_group != most->per_group ||
            containers->per_deparser_group != most->per_deparser_group || containers->count % most->per_group)
            return "`containers` must be whole groups of the real chip's, and no more than it has";
    }
    return NULL;
}

static const char *itinerary_flaw(const Chip *chip, const Chip *real) {
    FOR_EACH (const ChipItinerary *, needed, real->itineraries) {
        const ChipItinerary *itinerary = chip_itinerary(chip, needed->operation);
        if (!itinerary || !chip_unit_count(chip, itinerary->unit))
            return text_format("the operation `%s` needs an itinerary whose unit is in `units`",
                               needed->operation);
    }
    return NULL;
}

// Chips of format version 1 lack these keys, or have values in them that were wrong.
static const char *const LATER_KEYS[] = {
    "value_set_states", "stops_short_rows", "group_size",
    "pass_bytes",       "word_bytes",       "reach",
    "masks_digests",    "drops_by_mirror",  "accounting_buses",
    "packet_credits",   "credit_delay",     "egress_sees_all",
};

static void complete_part(ShapeId id, void *part, const void *real) {
    const Shape *shape = shape_of(id);
    for (const Slot *slot = shape->slots; slot < shape->slots + shape->slot_count; slot++) {
        const size_t size = slot->kind == SLOT_BOOL ? sizeof(bool) : sizeof(uint32_t);
        if (text_is_listed((TextList){(const char **)LATER_KEYS, COUNT_OF(LATER_KEYS), 0}, slot->name) &&
            !memcmp(slot_place(slot, part), &(uint32_t){0}, size))
            memcpy(slot_place(slot, part), slot_place(slot, real), size);
    }
}

void chip_migrate(Chip *chip) {
    const Chip *real = chip_find(chip->assembler);
    if (!real)
        return;
    complete_part(SHAPE_ChipParser, chip->parser, real->parser);
    complete_part(SHAPE_ChipDeparser, chip->deparser, real->deparser);
    complete_part(SHAPE_ChipPower, chip->power, real->power);
    chip->deparser->least_fill = 0;
}

const char *chip_flaw(const Chip *chip) {
    const Chip *real = chip_find(chip->assembler);
    if (!real)
        return "`assembler` must name a built-in chip";
    if (!chip->stages || chip->stages > MOST_STAGES)
        return text_format("`stages` must lie between 1 and %d", MOST_STAGES);
    if (chip->generation != real->generation || chip->has_ghost != real->has_ghost)
        return "`generation` and `has_ghost` must be the real chip's";
    if (!chip->pipes || chip->pipes > real->pipes || chip->ports != real->ports / real->pipes * chip->pipes)
        return text_format("`pipes` must lie between 1 and %u, and `ports` be %u for each", real->pipes,
                           real->ports / real->pipes);
    const char *const flaws[] = {
        resource_flaw(SHAPE_ChipPhv, chip->phv, real->phv),
        container_flaw(chip, real),
        itinerary_flaw(chip, real),
        resource_flaw(SHAPE_ChipParser, chip->parser, real->parser),
        resource_flaw(SHAPE_ChipDeparser, chip->deparser, real->deparser),
        resource_flaw(SHAPE_ChipClots, chip->clots, real->clots),
        resource_flaw(SHAPE_ChipStage, chip->stage, real->stage),
        resource_flaw(SHAPE_ChipStateful, chip->stateful, real->stateful),
    };
    for (size_t i = 0; i < COUNT_OF(flaws); i++)
        if (flaws[i])
            return flaws[i];
    return NULL;
}

Chip *chip_load(const char *path) {
    const YamlNode *document = yaml_parse(path, file_read(path));
    const char *base = yaml_text_at(document, "base");
    if (base && !chip_find(base))
        diag_usage("%s: `base` is '%s', but must be tofino, tofino2, tofino2m or tofino2u", path, base);
    Chip *chip = yaml_read(SHAPE_Chip, document, chip_find(base));
    chip_migrate(chip);
    if (chip_flaw(chip))
        diag_usage("%s: %s", path, chip_flaw(chip));
    return chip;
}
