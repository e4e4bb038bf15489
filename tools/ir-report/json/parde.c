// The parsers and deparsers of resources.json. Both lists are empty before `bundled`.
#include <inttypes.h>

#include "../facts/clots.h"
#include "log.h"
#include "pipefit/parde.h"

static json_t *extracts_json(const Chip *chip, const Row *row) {
    json_t *list = json_array();
    FOR_EACH (const RowExtract *, extract, row->extracts)
        json_array_append_new(list,
                              json_pack("{si si si si}", "extractor_id", extract_index, "bit_width",
                                        container_width(extract->container), "buffer_offset", extract->offset,
                                        "dest_container", container_address(chip, extract->container)));
    FOR_EACH (const RowConstant *, constant, row->constants)
        json_array_append_new(list,
                              json_pack("{si si sI si}", "extractor_id", row->extracts.len + constant_index,
                                        "bit_width", container_width(constant->container), "constant_value",
                                        (json_int_t)constant->value, "dest_container",
                                        container_address(chip, constant->container)));
    return list;
}

// The key's lowest bits are the counter's flags, and above them lies the last register.
static json_t *matches_json(const Chip *chip, const RowState *state, const Row *row) {
    const NumberList sizes = chip->parser->match_register_bytes;
    json_t *list = json_array();
    uint32_t lo = state->tests_zero + state->tests_negative;
    for (uint32_t i = state->match_registers.len; i-- && lo < 64;) {
        const uint32_t number = state->match_registers.at[i],
                       width = number < sizes.len ? 8 * sizes.at[number] : 0;
        const char *value = text_format("0x%" PRIx64 " &&& 0x%" PRIx64, row->value >> lo & low_mask(width),
                                        row->mask >> lo & low_mask(width));
        const char *key = "value";
        if (row->value_set) {
            key = "value_set";
            value = row->value_set->name;
        }
        json_array_insert_new(list, 0,
                              json_pack("{si si ss}", "hardware_id", number, "bit_width", width, key, value));
        lo += width;
    }
    return list;
}

static json_t *row_json(const Chip *chip, const RowParser *parser, uint32_t place, const Row *row,
                        uint32_t number) {
    const RowState *state = parser->states.at[place];
    const char *next =
        row->next && row->next < parser->states.len ? parser->states.at[row->next]->name : "end";
    json_t *json =
        json_pack("{si si ss si ss si so so sb}", "tcam_row", number, "previous_state_id", place,
                  "previous_state_name", state->name, "next_state_id", row->next, "next_state_name", next,
                  "shifts", row->shift, "extracts", extracts_json(chip, row), "matchesOn",
                  matches_json(chip, state, row), "has_counter", row->counter != NULL);
    FOR_EACH (const RowClot *, clot, row->clots)
        append_under(
            json, "clot_extracts",
            json_pack("{si si si}", "tag", clot->tag, "buffer_offset", clot->offset, "length", clot->bytes));
    FOR_EACH (const RowLoad *, load, row->loads)
        append_under(
            json, "savesTo",
            json_pack("{si si}", "hardware_id", load->match_register, "buffer_offset", load->offset));
    return json;
}

// The highest row wins, so the first to be tried is there.
static json_t *parser_json(const Chip *chip, const RowParser *parser) {
    json_t *rows = json_array();
    uint32_t number = chip->parser->rows;
    FOR_EACH (const RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows)
            json_array_append_new(rows, row_json(chip, parser, state_index, row, --number));
    return json_pack("{si ss si so}", "parser_id", parser->parser, "gress", Gress_name(parser->gress),
                     "nStates", chip->parser->rows, "states", rows);
}

json_t *parsers_json(const PipeFacts *facts) {
    json_t *list = json_array();
    for (uint32_t i = 0; facts->pipe->bundle && i < facts->pipe->bundle->parsers.len; i++)
        json_array_append_new(list, parser_json(facts->chip, facts->pipe->bundle->parsers.at[i]));
    return list;
}

static json_t *pov_json(const PipeFacts *facts, FieldList flags) {
    json_t *bits = json_array();
    FOR_EACH (const Field *, flag, flags) {
        const Slice *slice = layout_find(facts->layout, flag, 0);
        if (slice)
            json_array_append_new(bits,
                                  json_pack("{si si si ss}", "pov_bit", flag_index, "phv_container",
                                            container_address(facts->chip, slice->container),
                                            "phv_container_bit", slice->offset, "pov_name", flag->name));
    }
    return json_pack("{si so}", "size", facts->chip->deparser->pov_bits, "pov_bits", bits);
}

// The schema has no form for a constant byte.
static json_t *chunk_json(const Chip *chip, const DictionaryEntry *entry) {
    if (entry->container)
        return json_pack("{si}", "phv_container", container_address(chip, entry->container));
    if (entry->clot)
        return json_pack("{si}", "clot_tag", entry->clot->tag);
    if (entry->is_constant)
        return NULL;
    return json_pack("{si}", "csum_engine", entry->checksum_unit);
}

static int32_t flag_of(const PipeFacts *facts, FieldList flags, const DictionaryEntry *entry) {
    FOR_EACH (const Field *, flag, flags) {
        const Slice *slice = layout_find(facts->layout, flag, 0);
        if (slice && slice->container == entry->when->container && slice->offset == entry->when->lo)
            return (int32_t)flag_index;
    }
    return -1;
}

static bool ends_clot(ClotFactsList clots, const DictionaryEntry *entry) {
    FOR_EACH (ClotFacts, clot, clots)
        if (entry->clot && clot.field->tag == entry->clot->tag)
            return 8 * (entry->clot->first + entry->clot->count) == clot.field->width;
    return false;
}

// The chip's entries each have a few bytes under one flag, and a CLOT has entries of its own.
static json_t *packed_entries(const PipeFacts *facts, const Dictionary *dictionary) {
    const ChipDeparser *chip = facts->chip->deparser;
    const FieldList flags = pov_fields(facts, dictionary->gress);
    const ClotFactsList clots = clots_of(facts->pipe, dictionary->gress);
    json_t *list = json_array(), *open = NULL;
    int32_t open_flag = -1;
    uint32_t used = 0;
    bool is_in_clot = false;
    FOR_EACH (const DictionaryEntry *, entry, dictionary->entries) {
        const int32_t flag = flag_of(facts, flags, entry);
        const uint32_t bytes = dictionary_entry_bytes(entry);
        if (flag != open_flag || (entry->clot && !entry->clot->first) ||
            (chip->entries_per_group && !is_in_clot && used + bytes > chip->entry_bytes))
            open = NULL;
        for (uint32_t byte = 0; byte < MIN(bytes, MAX(facts->chip->clots->bytes, 4)) && flag >= 0;
             byte++, used++) {
            if (!open || used == chip->entry_bytes) {
                json_array_append_new(list, open = json_pack("{si si ss s[]}", "entry",
                                                             (int)json_array_size(list), "pov_bit", flag,
                                                             "pov_name", flags.at[flag]->name, "chunks"));
                used = 0;
            }
            json_t *chunk = chunk_json(facts->chip, entry);
            if (chunk)
                append_under(open, "chunks", json_pack("{si so}", "chunk_number", used, "chunk", chunk));
        }
        open_flag = ends_clot(clots, entry) ? -1 : flag;
        if (entry->clot)
            is_in_clot = open_flag >= 0;
    }
    return list;
}

json_t *dictionary_entries_json(const PipeFacts *facts, Gress gress) {
    for (uint32_t i = 0; facts->pipe->bundle && i < facts->pipe->bundle->deparsers.len; i++)
        if (facts->pipe->bundle->deparsers.at[i]->gress == gress)
            return packed_entries(facts, facts->pipe->bundle->deparsers.at[i]);
    return json_array();
}

static json_t *set_json(const Chip *chip, const ContainerSet *set) {
    json_t *bytes = json_array();
    FOR_EACH (Container, container, set->containers)
        for (uint32_t i = 0; i < container_width(container) / 8; i++)
            json_array_append_new(bytes, json_pack("{si si}", "byte_number", (int)json_array_size(bytes),
                                                   "phv_container", container_address(chip, container)));
    return json_pack("{si ss so}", "table_id", set->number, "field_list_name", set->unit->name, "bytes",
                     bytes);
}

static json_t *sets_json(const Chip *chip, const Dictionary *dictionary, ExternKind kind,
                         const ChipFieldSets *limits) {
    json_t *json = json_pack("{si si s[]}", "nTables", limits->count, "maxBytes", limits->bytes, "table_phv");
    FOR_EACH (const ContainerSets *, sets, dictionary->sets) {
        if (sets->kind != kind)
            continue;
        json_object_set_new(json, "index_phv",
                            json_integer(container_address(chip, sets->selector->bits->container)));
        FOR_EACH (const ContainerSet *, set, sets->sets)
            append_under(json, "table_phv", set_json(chip, set));
    }
    return json;
}

static json_t *deparser_json(const PipeFacts *facts, const Dictionary *dictionary) {
    const Chip *chip = facts->chip;
    const FieldList flags =
        pov_fields(facts, dictionary->gress == GRESS_EGRESS ? GRESS_EGRESS : GRESS_INGRESS);
    json_t *json = json_pack("{ss so si so so}", "gress", Gress_name(dictionary->gress), "pov",
                             pov_json(facts, flags), "nFdeEntries", chip->deparser->dictionary_entries,
                             "fde_entries", dictionary_entries_json(facts, dictionary->gress), "mirror_table",
                             sets_json(chip, dictionary, EXTERN_MIRROR, chip->deparser->mirror));
    if (dictionary->gress == GRESS_INGRESS) {
        json_object_set_new(json, "resubmit_table",
                            sets_json(chip, dictionary, EXTERN_RESUBMIT, chip->deparser->resubmit));
        json_object_set_new(json, "learning_table",
                            sets_json(chip, dictionary, EXTERN_DIGEST, chip->deparser->digest));
    }
    return json;
}

json_t *deparsers_json(const PipeFacts *facts) {
    json_t *list = json_array();
    for (uint32_t i = 0; facts->pipe->bundle && i < facts->pipe->bundle->deparsers.len; i++)
        json_array_append_new(list, deparser_json(facts, facts->pipe->bundle->deparsers.at[i]));
    return list;
}
