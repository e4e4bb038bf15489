// The CLOTs of resources.json.
#include "../facts/clots.h"

#include "log.h"

static json_t *carried_json(const Field *clot) {
    json_t *list = json_array();
    uint32_t offset = 0;
    FOR_EACH (const Expr *, part, clot->carries) {
        if (part->field)
            json_array_append_new(list, json_pack("{ss si si si}", "name", part->field->name, "field_msb",
                                                  part->lo + part->width - 1, "field_lsb", part->lo,
                                                  "clot_offset", offset));
        offset += part->width;
    }
    return list;
}

static void add_issues(json_t *json, const RowParser *parser, const Field *clot) {
    FOR_EACH (const RowState *, state, parser->states) {
        const RowClot *found = NULL;
        FOR_EACH (const Row *, row, state->rows)
            FOR_EACH (const RowClot *, issue, row->clots)
                if (!found && issue->tag == clot->tag)
                    found = issue;
        if (found && !json_object_get(json, "offset"))
            json_object_set_new(json, "offset", json_integer(found->offset));
        if (found)
            append_under(json, "issue_states", json_string(state->name));
    }
}

static json_t *clot_json(const PipeFacts *facts, ClotFacts clot) {
    json_t *json = json_pack("{si si sb so}", "tag", clot.field->tag, "length", clot.field->width / 8,
                             "has_checksum", clot.is_summed, "field_lists", carried_json(clot.field));
    FOR_EACH (const RowParser *, parser, facts->pipe->bundle->parsers)
        if (parser->gress == clot.field->gress)
            add_issues(json, parser, clot.field);
    return json;
}

// NULL for a field that is not both parsed and sent.
static json_t *eligible_json(const PipeFacts *facts, const Field *field) {
    bool is_parsed = false, is_sent = false, is_read = false, is_written = false;
    FOR_EACH (FieldUse, use, facts->live_ranges[field->id].uses) {
        is_parsed |= text_equal(use.path, "ibuf");
        is_sent |= text_equal(use.path, "pkt");
        is_read |= use.table && !use.is_write;
        is_written |= use.table && use.is_write;
    }
    uint32_t in_clots = 0, in_containers = 0;
    if (!clots_with(facts->pipe, field, &in_clots).len && !(field->header && is_parsed && is_sent))
        return NULL;
    const SliceList slices = layout_field(facts->layout, field);
    FOR_EACH (const Slice *, slice, slices)
        in_containers += slice->width;
    return json_pack("{ss sb sb sb si si si}", "name", field->name, "is_readonly", is_read && !is_written,
                     "is_modified", is_written, "is_checksum", false, "bit_width", field->width,
                     "num_bits_in_clots", in_clots, "num_bits_in_phvs", in_containers);
}

json_t *clots_json(const PipeFacts *facts) {
    if (!facts->chip->clots->tags || !facts->pipe->bundle)
        return NULL;
    json_t *list = json_array();
    for (Gress gress = GRESS_INGRESS; gress <= GRESS_EGRESS; gress++) {
        json_t *json = json_pack("{ss si s[] s[]}", "gress", Gress_name(gress), "num_clots",
                                 facts->chip->clots->tags, "clots", "clot_eligible_fields");
        const ClotFactsList clots = clots_of(facts->pipe, gress);
        FOR_EACH (ClotFacts, clot, clots)
            append_under(json, "clots", clot_json(facts, clot));
        FOR_EACH (const Field *, field, facts->pipe->fields) {
            if (field->gress != gress)
                continue;
            json_t *eligible = eligible_json(facts, field);
            if (eligible)
                append_under(json, "clot_eligible_fields", eligible);
        }
        json_array_append_new(list, json);
    }
    return list;
}
