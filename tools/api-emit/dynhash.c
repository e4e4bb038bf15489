// Where each hash that the control plane can change has its inputs and results, so that the driver can
// compute its matrix anew. bfas merges this into context.json.
#include <inttypes.h>

#include "files.h"
#include "pipefit/expr.h"
#include "pipefit/number.h"
#include "pipefit/shape.h"

enum { FIELD_LIST_HANDLES = 0x21 << 24, ALGORITHM_HANDLES = 0x23 << 24, SERIAL_BITS = 24 };

// A hash in one hash group of one stage.
typedef struct {
    uint32_t stage, group;
    CrossbarByteList bytes;
    HashRunList runs;
} Site;

typedef LIST_OF(Site *) SiteList;

typedef struct {
    SiteList *sites; // by the ID of an extern
    uint32_t stage;
} Search;

static Site *site_for(const Search *search, const Extern *unit, uint32_t group) {
    SiteList *sites = &search->sites[unit->id];
    FOR_EACH (Site *, site, *sites)
        if (site->stage == search->stage && site->group == group)
            return site;
    PUSH(*sites, MAKE(Site, .stage = search->stage, .group = group));
    return LAST(*sites);
}

// The low bits of `x`, if the value is `x & 0x3f` or a slice of that.
static Expr *unmasked(const Expr *value) {
    const bool is_slice = value->op == OP_SLICE;
    const Expr *whole = is_slice ? value->args.at[0] : value;
    const uint32_t lo = is_slice ? value->lo : 0;
    if (whole->op != OP_AND || LAST(whole->args)->op != OP_CONST || whole->width > 64)
        return NULL;
    const uint64_t mask = bits_low(LAST(whole->args)->value) >> lo & low_mask(value->width);
    return mask && !(mask & (mask + 1)) ? expr_slice(whole->args.at[0], lo, bit_length(mask)) : NULL;
}

// Finds the hashes whose bits pass unchanged into `value`, which lies in the columns from `column` up. Of
// `hash & 0x3f` or `field ++ hash`, the other bits stay as they are whatever the driver makes of the hash.
static void find_runs(const Search *search, const CrossbarUse *use, uint32_t column, Expr *value) {
    if (value->op == OP_HASH && value->unit && value->unit->api && value->args.len) {
        Site *site = site_for(search, value->unit, use->hash_group);
        APPEND(site->bytes, use->bytes);
        PUSH(site->runs, MAKE(HashRun, .column = column, .value = value));
    } else if (value->op == OP_HASH && !value->unit && value->args.len) {
        Expr *path = expr_concat(value->args);
        if (value->lo < path->width)
            find_runs(search, use, column,
                      expr_slice(path, value->lo, MIN(value->width, path->width - value->lo)));
    } else if (value->op == OP_CONCAT) {
        uint32_t top = value->width;
        FOR_EACH (Expr *, part, value->args)
            find_runs(search, use, column + (top -= part->width), part);
    } else if (unmasked(value)) {
        find_runs(search, use, column, unmasked(value));
    }
}

static void find_sites(const Slot *slot, void **place, void *context) {
    if (slot->kind != SLOT_RECORD)
        return;
    if (slot->shape != SHAPE_CrossbarUse) {
        shape_visit_children(slot->shape, *place, find_sites, context);
        return;
    }
    const CrossbarUse *use = *place;
    FOR_EACH (const HashRun *, run, use->runs)
        find_runs(context, use, run->column, run->value);
}

// The hash's list of inputs, with the bits that now stand for each.
typedef struct {
    const char *name;
    Expr *bits;
    bool is_constant;
} Input;

typedef LIST_OF(Input) InputList;

// Empty if the driver could not compute the hash from a list of fields, as for a symmetric one.
static InputList inputs_of(const Expr *hash) {
    const ApiExtern *api = hash->unit->api;
    const TextList names = hash_input_names(api);
    Expr *all = expr_concat(hash->args);
    InputList inputs = {0};
    uint32_t top = all->width;
    FOR_EACH (const ApiKey *, input, api->inputs) {
        if (!input->width || input->width > top)
            return (InputList){0};
        top -= input->width;
        PUSH(inputs, (Input){names.at[input_index], expr_slice(all, top, input->width), input->is_constant});
    }
    for (uint32_t i = 0; !api->inputs.len && i < hash->args.len; i++)
        PUSH(inputs, (Input){driver_spelling(expr_text(hash->args.at[i], NULL)), hash->args.at[i],
                             hash->args.at[i]->op == OP_CONST});
    const ExprList parts = expr_parts(all);
    FOR_EACH (const Expr *, part, parts)
        if (part->op != OP_FIELD && part->op != OP_CONST)
            return (InputList){0};
    return top && api->inputs.len ? (InputList){0} : inputs;
}

static json_t *crossbar_bit(const Site *site, const SliceList *slices, const Expr *bit) {
    FOR_EACH (const Slice *, slice, slices[bit->field->id]) {
        const uint32_t offset = slice->offset + bit->lo - slice->lo;
        if (bit->lo < slice->lo || bit->lo >= slice->lo + slice->width)
            continue;
        FOR_EACH (const CrossbarByte *, byte, site->bytes)
            if (byte->container == slice->container && byte->byte == offset / 8 &&
                byte->mask >> (offset % 8) & 1)
                return json_pack("{si si}", "byte_number", (int)byte->position, "bit_in_byte",
                                 (int)(offset % 8));
    }
    return NULL;
}

static json_t *crossbar_json(const Site *site, const SliceList *slices, InputList inputs) {
    json_t *bits = json_array();
    FOR_EACH (Input, input, inputs)
        for (uint32_t i = 0; i < input.bits->width; i++) {
            const Expr *bit = expr_slice(input.bits, i, 1);
            json_t *place = bit->op == OP_FIELD ? crossbar_bit(site, slices, bit) : NULL;
            if (!place)
                continue;
            json_object_update_new(place, json_pack("{ss si}", "name", input.name, "field_bit", (int)i));
            json_array_append_new(bits, place);
        }
    return json_pack("{si so s[]}", "stage_number", (int)site->stage, "crossbar", bits, "crossbar_mod");
}

static json_t *columns_json(const Site *site) {
    json_t *bits = json_array();
    uint64_t listed = 0;
    FOR_EACH (const HashRun *, run, site->runs)
        for (uint32_t i = 0; i < run->value->width && (uint64_t)run->column + i < 64; i++) {
            if (!(listed >> (run->column + i) & 1))
                json_array_append_new(bits, json_pack("{si si}", "gfm_hash_bit", (int)(run->column + i),
                                                      "p4_hash_bit", (int)(run->value->lo + i)));
            listed |= (uint64_t)1 << (run->column + i);
        }
    return json_pack("{si s{si si so} s{si si s[]}}", "stage_number", (int)site->stage, "hash", "hash_id",
                     (int)site->group, "num_hash_bits", (int)json_array_size(bits), "hash_bits", bits,
                     "hash_mod", "hash_id", 0, "num_hash_bits", 0, "hash_bits");
}

// The driver knows the standard CRCs as crc_16 and so on, and reports one of any other name as user-defined.
static const char *algorithm_name(const HashAlgorithm *algorithm) {
    if (!algorithm->name)
        return "CUSTOM";
    if (text_equal(algorithm->name, text_format("CRC%u", algorithm->width)))
        return text_format("crc_%u", algorithm->width);
    return algorithm->name;
}

// The driver takes the polynomial with its top term.
static json_t *algorithm_json(const HashAlgorithm *algorithm, uint32_t serial) {
    const bool is_crc = algorithm->kind == HASH_CRC;
    Bits polynomial = bits_of(1, 1);
    if (is_crc)
        polynomial =
            bits_concat(polynomial, bits_of(MIN(MAX(algorithm->width, 1), 64), algorithm->polynomial));
    return json_pack("{ss ss si sb sb sb sb ss ss ss}", "name", algorithm_name(algorithm), "type",
                     HashKind_name(algorithm->kind), "handle", (int)(ALGORITHM_HANDLES + serial),
                     "is_default", true, "msb", algorithm->msb, "extend", algorithm->extended, "reverse",
                     algorithm->reversed, "poly", bits_text(polynomial), "init",
                     text_format("0x%" PRIx64, algorithm->init), "final_xor",
                     text_format("0x%" PRIx64, algorithm->final_xor));
}

static json_t *calculation_json(const Extern *unit, SiteList sites, InputList inputs,
                                const SliceList *slices) {
    const uint32_t serial = unit->handle & (uint32_t)low_mask(SERIAL_BITS);
    json_t *fields = json_array(), *crossbars = json_array(), *columns = json_array();
    FOR_EACH (Input, input, inputs)
        json_array_append_new(fields, json_pack("{ss si si sb sb}", "name", input.name, "start_bit", 0,
                                                "bit_width", (int)input.bits->width, "optional", true,
                                                "is_constant", input.is_constant));
    FOR_EACH (const Site *, site, sites) {
        json_array_append_new(crossbars, crossbar_json(site, slices, inputs));
        json_array_append_new(columns, columns_json(site));
    }
    json_t *list = json_pack("{ss si sb sb sb so so}", "name", "$field_list_1", "handle",
                             (int)(FIELD_LIST_HANDLES + serial), "is_default", true, "can_permute", true,
                             "can_rotate", true, "fields", fields, "crossbar_configuration", crossbars);
    const int hash_width = unit->spec->type ? (int)unit->spec->type->width : 0;
    return json_pack("{ss sI sb s[o] s[o] so si}", "name", text_format("%s.configure", unit->api->name),
                     "handle", (json_int_t)unit->handle, "any_hash_algorithm_allowed", true, "algorithms",
                     algorithm_json(unit->spec->algorithm, serial), "field_lists", list, "hash_configuration",
                     columns, "hash_bit_width", hash_width);
}

Blob dynhash_file(const Request *request) {
    const Pipe *pipe = request->pipe;
    Search search = {.sites = NEW_ARRAY(SiteList, pipe->externs.len)};
    FOR_EACH (const LogicalTable *, logical, pipe->placement->tables) {
        search.stage = logical->stage;
        shape_visit_children(SHAPE_LogicalTable, logical, find_sites, &search);
    }
    SliceList *slices = NEW_ARRAY(SliceList, pipe->fields.len);
    FOR_EACH (Slice *, slice, pipe->allocation->slices)
        PUSH(slices[slice->field->id], slice);
    json_t *calculations = json_array();
    FOR_EACH (const Extern *, unit, pipe->externs) {
        const SiteList sites = search.sites[unit->id];
        if (!sites.len || !unit->spec->algorithm)
            continue;
        const InputList inputs = inputs_of(sites.at[0]->runs.at[0]->value);
        if (inputs.len)
            json_array_append_new(calculations, calculation_json(unit, sites, inputs, slices));
    }
    return json_line(json_pack("{so}", "dynamic_hash_calculations", calculations));
}
