// Finding chips, and looking things up in their descriptions.
#include "pipefit/chip.h"

#include "pipefit/codec.h"
#include "pipefit/number.h"

static const struct {
    const char *name;
    Blob encoded;
} BUILT_IN[] = {
#include "chips.inc"
};

const Chip *chip_find(const char *name) {
    static const Chip *decoded[COUNT_OF(BUILT_IN)];
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        if (!text_equal(BUILT_IN[i].name, name))
            continue;
        Blob bytes = BUILT_IN[i].encoded;
        if (!decoded[i])
            decoded[i] = codec_decode(SHAPE_Chip, &bytes);
        return decoded[i];
    }
    return NULL;
}

const Chip *module_chip(const Module *module) {
    return module->variant ? module->variant : chip_find(module->target);
}

const ChipContainers *chip_containers(const Chip *chip, ContainerKind kind, uint32_t width) {
    FOR_EACH (const ChipContainers *, containers, chip->phv->containers)
        if (containers->kind == kind && containers->width == width)
            return containers;
    return NULL;
}

const ChipItinerary *chip_itinerary(const Chip *chip, const char *operation) {
    FOR_EACH (const ChipItinerary *, itinerary, chip->itineraries)
        if (text_equal(itinerary->operation, operation))
            return itinerary;
    return NULL;
}

uint32_t chip_unit_count(const Chip *chip, const char *unit) {
    FOR_EACH (const ChipUnit *, listed, chip->units)
        if (text_equal(listed->name, unit))
            return listed->count;
    return 0;
}

uint32_t chip_pipe_argument(const Chip *chip, uint32_t arguments, uint32_t pipe) {
    if (chip->interleaves_pipes)
        return pipe % arguments;
    return pipe / MAX(chip->pipes / arguments, 1);
}

uint32_t stage_srams(const ChipStage *stage) {
    return stage->sram_rows * stage->sram_columns;
}

uint32_t stage_tcams(const ChipStage *stage) {
    return stage->tcam_rows * stage->tcam_columns;
}

uint32_t stage_map_rams(const ChipStage *stage) {
    return stage->sram_rows * stage->map_ram_columns;
}

uint32_t chip_exact_bytes(const Chip *chip) {
    return chip->stage->exact_groups * EXACT_GROUP_BYTES;
}

uint32_t chip_ternary_bytes(const Chip *chip) {
    return ternary_group_start(chip->stage->ternary_groups);
}

const ChipFieldSets *chip_field_sets(const Chip *chip, ExternKind kind) {
    switch (kind) {
    case EXTERN_MIRROR: return chip->deparser->mirror;
    case EXTERN_RESUBMIT: return chip->deparser->resubmit;
    case EXTERN_DIGEST: return chip->deparser->digest;
    default: return chip->deparser->pktgen;
    }
}
