// What the parts of a deparser's lists and dictionary stand for.
#include "pipefit/container.h"
#include "pipefit/parde.h"

bool part_is_in_containers(const Expr *part) {
    return part->op == OP_ANY || (part->op == OP_FIELD && field_takes_container(part->field));
}

bool part_is_clot(const Expr *part) {
    return part->op == OP_FIELD && part->field->kind == FIELD_CLOT;
}

uint32_t dictionary_entry_bytes(const DictionaryEntry *entry) {
    if (entry->container)
        return container_width(entry->container) / 8;
    if (entry->clot)
        return entry->clot->count;
    return entry->is_constant ? 1 : CHECKSUM_BITS / BYTE_BITS;
}

void count_clot_entries(const Chip *chip, EntryCount *count, uint32_t bytes) {
    const uint32_t size = MAX(chip->deparser->entries_per_group, 1),
                   needed = div_up(bytes, chip->deparser->entry_bytes);
    const bool is_full = count->entries / size == count->group && count->clots == chip->clots->per_group;
    if (is_full || count->entries % size + needed > size)
        count->entries = (count->entries / size + 1) * size;
    count->clots = count->entries / size == count->group ? count->clots + 1 : 1;
    count->group = count->entries / size;
    count->entries += needed;
}
