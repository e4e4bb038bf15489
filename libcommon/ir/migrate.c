// Verifies a module that has just been read, and brings it up to date if Pipefit 0.1.0 wrote it.
#include "pipefit/chip.h"
#include "pipefit/filter.h"
#include "pipefit/number.h"
#include "pipefit/parde.h"

// Release 0.1.0 did not record the lengths of stages.
static bool is_old_placement(const Placement *placement) {
    return placement && placement->timings.len && !placement->timings.at[0]->length;
}

// How many entries can stay in each word of an exact table once each has this much overhead, or 0 if the
// table cannot be repacked. It must end at most half full, and no memory may be addressed by the entries'
// numbers.
static uint32_t entries_to_keep(const LogicalTable *logical, uint32_t overhead_bits) {
    const HashedLookup *lookup = logical->match->hashed;
    if (logical->match->kind != LOOKUP_EXACT || lookup->words.len != 1 || logical->match->idle ||
        logical->attached->memories.len != 1)
        return 0;
    const uint32_t kept = MIN(lookup->entries.len, MATCH_OVERHEAD_BITS / overhead_bits);
    uint64_t places = 0;
    FOR_EACH (const HashWay *, way, lookup->ways)
        places += (uint64_t)way->depth * SRAM_WORDS * kept;
    for (uint32_t i = 0; i < kept; i++) {
        const EntryFormat *format = lookup->entries.at[i];
        uint32_t lowest = format->version;
        FOR_EACH (uint32_t, position, format->stored)
            lowest = MIN(lowest, position);
        if (lowest < kept * overhead_bits)
            return 0;
    }
    return places >= 2 * (uint64_t)logical->entries ? kept : 0;
}

// Release 0.1.0 gave the pointer to a selector's group too few bits. A table that has no room for more stays
// as it is, and ir-check refuses it.
static void widen_pointer(const LogicalTable *logical, uint32_t width) {
    OverheadField *pointer = NULL;
    uint32_t overhead_bits = 0;
    FOR_EACH (OverheadField *, field, logical->match->overhead) {
        if (text_equal(field->name, "meter_addr") && field->width < width)
            pointer = field;
        overhead_bits += field == pointer ? width : field->width;
    }
    const uint32_t kept = pointer ? entries_to_keep(logical, overhead_bits) : 0;
    if (!kept)
        return;
    pointer->width = width;
    HashedLookup *lookup = logical->match->hashed;
    lookup->entries.len = kept;
    lookup->words.at[0]->entries.len = 0;
    uint32_t position = 0;
    FOR_EACH (EntryFormat *, format, lookup->entries) {
        PUSH(lookup->words.at[0]->entries, format_index);
        FOR_EACH (const OverheadField *, field, logical->match->overhead) {
            format->overhead.at[field_index] = position;
            position += field->width;
        }
    }
}

static void migrate_placement(const Placement *placement) {
    FOR_EACH (const LogicalTable *, logical, placement->tables)
        for (uint32_t i = 0; logical->match && logical->attached && i < logical->attached->memories.len;
             i++) {
            const AttachedMemory *memory = logical->attached->memories.at[i];
            if (memory->unit->spec->kind == EXTERN_ACTION_SELECTOR)
                widen_pointer(logical, log2_up(memory->entries));
        }
}

static bool has_drop_mirror(const Pipe *pipe) {
    FOR_EACH (const Thread *, thread, pipe->threads)
        for (uint32_t i = 0; thread->gress == GRESS_INGRESS && i < thread->deparser->sets.len; i++) {
            const FieldSet *set = thread->deparser->sets.at[i];
            if (set->unit->spec->kind == EXTERN_MIRROR && !set->number)
                return true;
        }
    return false;
}

// Release 0.1.0 compiled every program for Tofino 2 as if it had this annotation.
static void migrate_drops(Pipe *pipe, const Chip *chip) {
    if (!chip->deparser->drops_by_mirror || annotation_find(pipe->annotations, NO_DROP_MIRROR) ||
        has_drop_mirror(pipe))
        return;
    PUSH(pipe->annotations, MAKE(Annotation, .name = NO_DROP_MIRROR));
    diag_warning((Pos){0}, "old-ir", "Pipefit 0.1.0 compiled pipe %s as if under @%s; compile it again",
                 pipe->name, NO_DROP_MIRROR);
}

TextList ir_open(Module *module) {
    if (module->variant)
        chip_migrate(module->variant);
    const TextList breaches = ir_verify(module);
    if (breaches.len)
        return breaches;
    FOR_EACH (Pipe *, pipe, module->pipes) {
        if (is_old_placement(pipe->placement)) {
            migrate_placement(pipe->placement);
            migrate_drops(pipe, module_chip(module));
        }
    }
    return breaches;
}
