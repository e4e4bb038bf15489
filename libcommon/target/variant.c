// Users' variants of the built-in chips. A variant is checked against the real chip key by key. The
// allocators' arrays are sized for real chips, so it may have less of a resource, but never more.
#include "pipefit/chip.h"
#include "pipefit/codec.h"

enum { MOST_STAGES = 32 };

// Counts that a variant may lower, though not to 0. tests/chips.bats lowers each and sees it heeded.
static const char *const REDUCIBLE_KEYS[] = {
    "parser.count",
    "parser.rows",
    "parser.scratch_bytes",
    "parser.counter_stack",
    "parser.checksum_units",
    "parser.checksum_rows",
    "parser.counter_recipes",
    "parser.value_set_states",
    "deparser.dictionary_entries",
    "deparser.header_bytes",
    "deparser.pov_bits",
    "deparser.constant_bytes",
    "deparser.checksum_units",
    "deparser.own_checksum_units",
    "deparser.mirror.count",
    "deparser.mirror.bytes",
    "deparser.resubmit.count",
    "deparser.resubmit.bytes",
    "deparser.digest.count",
    "deparser.digest.bytes",
    "deparser.pktgen.bytes",
    "deparser.accounting_buses",
    "clots.tags",
    "clots.per_row",
    "clots.per_packet",
    "clots.bytes",
    "clots.depth",
    "stage.logical_tables",
    "stage.ternary_tables",
    "stage.gateways",
    "stage.exact_groups",
    "stage.ternary_groups",
    "stage.hash_groups",
    "stage.hash_distribution_units",
    "stage.sram_rows",
    "stage.sram_columns",
    "stage.map_ram_columns",
    "stage.tcam_rows",
    "stage.tcam_columns",
    "stage.counter_alus",
    "stage.meter_alus",
    "stage.instruction_rows",
    "stage.action_bus_bytes",
    "stage.random_generators",
    "stage.long_branch_tags",
    "stateful.programs",
    "stateful.comparators",
    "stateful.outputs",
    "stateful.constants",
    NULL,
};

// Keys that may have any value, or for which chip_flaw has a rule of their own. A key that is in neither list
// says how the chip is built, and must stay as it is.
static const char *const OPEN_KEYS[] = {
    "name",   "base",   "assembler",      "family", "architecture", "variant", "pipes", "ports",
    "stages", "replay", "phv.containers", "units",  "itineraries",  "timing",  "power", NULL,
};

// Chips of format version 1 lack these keys, or have values in them that were wrong.
static const char *const LATER_KEYS[] = {
    "interleaves_pipes",
    "cpu_port",
    "recirculation_port",
    "keeps_spare_tcam_entry",
    "snapshots_show_predication",
    "parser.value_set_states",
    "parser.stops_short_rows",
    "parser.egress_sees_all",
    "parser.port_metadata_padding_bytes",
    "parser.queue_time_bits",
    "parser.wide_constants",
    "deparser.pass_bytes",
    "deparser.word_bytes",
    "deparser.reach",
    "deparser.masks_digests",
    "deparser.drops_by_mirror",
    "deparser.accounting_buses",
    "power.packet_credits",
    "power.credit_delay",
    NULL,
};

static bool is_among(const char *const *keys, const char *key) {
    while (*keys && !text_equal(*keys, key))
        keys++;
    return *keys;
}

static bool is_mapping(const Slot *slot) {
    return slot->kind == SLOT_RECORD && !slot->is_list;
}

static size_t scalar_size(const Slot *slot) {
    return slot->kind == SLOT_BOOL ? sizeof(bool) : sizeof(uint32_t);
}

// Each is a scalar, or a list of numbers.
static bool members_equal(const Slot *slot, const void *a, const void *b) {
    if (!slot->is_list)
        return !memcmp(a, b, scalar_size(slot));
    const NumberList *first = a, *second = b;
    return first->len == second->len &&
           (!first->len || !memcmp(first->at, second->at, first->len * sizeof *first->at));
}

static const char *mapping_flaw(ShapeId id, const char *prefix, const void *mapping, const void *real);

static const char *member_flaw(const Slot *slot, const char *key, const void *member, const void *real) {
    if (is_among(OPEN_KEYS, key))
        return NULL;
    if (is_mapping(slot))
        return mapping_flaw(slot->shape, text_format("%s.", key), *(void *const *)member,
                            *(void *const *)real);
    if (members_equal(slot, member, real))
        return NULL;
    if (!is_among(REDUCIBLE_KEYS, key) || !*(const uint32_t *)real)
        return text_format("`%s` must be the real chip's, since it says how the chip is built", key);
    const uint32_t count = *(const uint32_t *)member, most = *(const uint32_t *)real;
    if (!count || count > most)
        return text_format("`%s` is %u, but must lie between 1 and %u", key, count, most);
    return NULL;
}

static const char *mapping_flaw(ShapeId id, const char *prefix, const void *mapping, const void *real) {
    const Shape *shape = shape_of(id);
    const char *flaw = NULL;
    for (const Slot *slot = shape->slots; !flaw && slot < shape->slots + shape->slot_count; slot++)
        flaw = member_flaw(slot, text_format("%s%s", prefix, slot->name), slot_place(slot, mapping),
                           slot_place(slot, real));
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

const char *chip_flaw(const Chip *chip) {
    const Chip *real = chip_find(chip->assembler);
    if (!real)
        return "`assembler` must name a built-in chip";
    if (!chip->stages || chip->stages > MOST_STAGES)
        return text_format("`stages` must lie between 1 and %d", MOST_STAGES);
    if (!chip->pipes || chip->pipes > real->pipes || chip->ports != real->ports / real->pipes * chip->pipes)
        return text_format("`pipes` must lie between 1 and %u, and `ports` be %u for each", real->pipes,
                           real->ports / real->pipes);
    const char *flaw = mapping_flaw(SHAPE_Chip, "", chip, real);
    if (!flaw)
        flaw = container_flaw(chip, real);
    if (!flaw)
        flaw = itinerary_flaw(chip, real);
    return flaw;
}

// Gives each later key that is 0 or false the real chip's value.
static void fill_later_keys(ShapeId id, const char *prefix, void *mapping, const void *real) {
    const Shape *shape = shape_of(id);
    for (const Slot *slot = shape->slots; slot < shape->slots + shape->slot_count; slot++) {
        const char *key = text_format("%s%s", prefix, slot->name);
        void *member = slot_place(slot, mapping);
        const void *real_member = slot_place(slot, real);
        if (is_mapping(slot))
            fill_later_keys(slot->shape, text_format("%s.", key), *(void **)member,
                            *(void *const *)real_member);
        else if (is_among(LATER_KEYS, key) && members_equal(slot, member, &(uint32_t){0}))
            memcpy(member, real_member, scalar_size(slot));
    }
}

void chip_migrate(Chip *chip) {
    const Chip *real = chip_find(chip->assembler);
    if (!real)
        return;
    fill_later_keys(SHAPE_Chip, "", chip, real);
    chip->deparser->least_fill = 0;
}

Chip *chip_load(const char *path) {
    const YamlNode *document = yaml_parse(path, file_read(path));
    const char *base = yaml_text_at(document, "base");
    if (base && !chip_find(base))
        diag_usage("%s: `base` is '%s', but must be tofino, tofino2, tofino2m or tofino2u", path, base);
    Chip *chip = yaml_read(SHAPE_Chip, document, chip_find(base));
    chip_migrate(chip);
    const char *flaw = chip_flaw(chip);
    if (flaw)
        diag_usage("%s: %s", path, flaw);
    return chip;
}
