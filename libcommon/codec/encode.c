// Encodes records as CBOR, by walking the schema's shapes. A section is a map with named members, and any
// other record an array without its empty tail. File names and constants are pooled, and a reference is its
// entity's ID.
#include <cbor.h>
#include <stdlib.h>
#include <zlib.h>

#include "envelope.h"
#include "pipefit/codec.h"
#include "pipefit/expr.h"
#include "pipefit/map.h"
#include "pipefit/number.h"

enum { LONGEST_HEAD = 9 };

typedef struct {
    unsigned char *bytes; // from malloc
    size_t size, capacity;
} Buffer;

typedef struct {
    Buffer out;
    TextList files;
    Map file_numbers;
    BitsList constants;
    Map constant_numbers;
    PointerList pools[SHAPE_COUNT];
    uint32_t depth;
    Pos pos; // the latest, for a message
} Encoder;

static unsigned char *room_for(Buffer *out, size_t size) {
    if (out->capacity - out->size < size) {
        out->capacity = 2 * (out->size + size);
        unsigned char *grown = realloc(out->bytes, out->capacity);
        if (!grown)
            diag_fault("out of memory");
        out->bytes = grown;
    }
    return out->bytes + out->size;
}

#define PUT(out, encode, ...)                                                                                \
    do {                                                                                                     \
        const size_t written = encode(__VA_ARGS__, room_for(out, LONGEST_HEAD), LONGEST_HEAD);               \
        (out)->size += written;                                                                              \
    } while (0)

static void put_raw(Buffer *out, const void *bytes, size_t size) {
    if (size)
        memcpy(room_for(out, size), bytes, size);
    out->size += size;
}

static void put_null(Buffer *out) {
    const size_t written = cbor_encode_null(room_for(out, 1), 1);
    out->size += written;
}

// CBOR's text is UTF-8, which a path or a string in the source may not be.
static void put_text(Buffer *out, const char *text) {
    const size_t size = strlen(text);
    PUT(out, cbor_encode_string_start, size);
    put_raw(out, text, size);
    text_mend((char *)out->bytes + out->size - size, size);
}

static void put_constant(Buffer *out, Bits value) {
    const uint32_t size = div_up(value.width, 8);
    PUT(out, cbor_encode_array_start, 2);
    PUT(out, cbor_encode_uint, value.width);
    PUT(out, cbor_encode_bytestring_start, size);
    bits_to_bytes(value, room_for(out, size));
    out->size += size;
}

// The key's number in a pool of `count` so far; a new key gets `count`.
static uint32_t number_in_pool(Map *numbers, const void *key, size_t size, uint32_t count) {
    void **slot = map_slot(numbers, key, size);
    if (!*slot)
        *slot = CLONE(uint32_t, &count);
    return *(const uint32_t *)*slot;
}

static void encode_bits(Encoder *encoder, Bits value) {
    const uint32_t words = div_up(value.width, 64);
    uint64_t short_key[2], *key = words <= 1 ? short_key : NEW_ARRAY(uint64_t, words + 1);
    key[0] = value.width;
    for (uint32_t i = 0; i < words; i++)
        key[i + 1] = bits_word(value, i);
    const uint32_t number =
        number_in_pool(&encoder->constant_numbers, key, (words + 1) * sizeof *key, encoder->constants.len);
    if (number == encoder->constants.len)
        PUSH(encoder->constants, value);
    PUT(&encoder->out, cbor_encode_uint, number);
}

static void encode_pos(Encoder *encoder, Pos pos) {
    const uint32_t number =
        number_in_pool(&encoder->file_numbers, pos.file, strlen(pos.file), encoder->files.len);
    if (number == encoder->files.len)
        PUSH(encoder->files, pos.file);
    encoder->pos = pos;
    PUT(&encoder->out, cbor_encode_array_start, 3);
    PUT(&encoder->out, cbor_encode_uint, number);
    PUT(&encoder->out, cbor_encode_uint, pos.line);
    PUT(&encoder->out, cbor_encode_uint, pos.column);
}

static void encode_ref(Encoder *encoder, const Slot *slot, const void *entity) {
    const PointerList *pool = &encoder->pools[slot->shape];
    const uint32_t id = *entity_id(entity);
    if (id >= pool->len || pool->at[id] != entity)
        diag_fault("`%s` refers to a %s that is not in its pool", slot->name, shape_of(slot->shape)->name);
    PUT(&encoder->out, cbor_encode_uint, id);
}

static void encode_sealed(Buffer *out, const Slot *slot, const Sealed *sealed) {
    const Blob bytes = sealed->record ? codec_encode(slot->shape, sealed->record) : sealed->encoded;
    PUT(out, cbor_encode_tag, TAG_EMBEDDED_CBOR);
    PUT(out, cbor_encode_bytestring_start, bytes.size);
    put_raw(out, bytes.data, bytes.size);
}

static void encode_signed(Buffer *out, int32_t value) {
    if (value < 0)
        PUT(out, cbor_encode_negint, (uint32_t)~value);
    else
        PUT(out, cbor_encode_uint, (uint32_t)value);
}

static void encode_record(Encoder *encoder, ShapeId id, const void *record);

static void encode_item(Encoder *encoder, const Slot *slot, const void *place, bool names_options) {
    Buffer *out = &encoder->out;
    if (slot->is_required && !*(void *const *)place)
        diag_fault("the list `%s` has a hole", slot->name);
    switch (slot->kind) {
    case SLOT_BOOL: PUT(out, cbor_encode_bool, *(const bool *)place); break;
    case SLOT_I32: encode_signed(out, *(const int32_t *)place); break;
    case SLOT_U64: PUT(out, cbor_encode_uint, *(const uint64_t *)place); break;
    case SLOT_TEXT: put_text(out, *(const char *const *)place); break;
    case SLOT_BITS: encode_bits(encoder, *(const Bits *)place); break;
    case SLOT_POS: encode_pos(encoder, *(const Pos *)place); break;
    case SLOT_RECORD: encode_record(encoder, slot->shape, *(void *const *)place); break;
    case SLOT_REF: encode_ref(encoder, slot, *(void *const *)place); break;
    case SLOT_SEALED: encode_sealed(out, slot, place); break;
    default:
        if (slot->kind == SLOT_ENUM && names_options)
            put_text(out, slot->options[*(const uint32_t *)place]);
        else
            PUT(out, cbor_encode_uint, *(const uint32_t *)place);
    }
}

static void encode_member(Encoder *encoder, const Slot *slot, const void *record, bool names_options) {
    if (!slot->is_list) {
        encode_item(encoder, slot, slot_place(slot, record), names_options);
        return;
    }
    const AnyList *list = slot_place(slot, record);
    PUT(&encoder->out, cbor_encode_array_start, list->len);
    for (uint32_t i = 0; i < list->len; i++)
        encode_item(encoder, slot, list->at + i * slot_item_size(slot), false);
}

static void open_pools(Encoder *encoder, const Shape *shape, const void *record) {
    for (const Slot *slot = shape->slots; slot < shape->slots + shape->slot_count; slot++)
        if (slot->is_pool)
            encoder->pools[slot->shape] = slot_numbered_pool(slot, record);
}

// A section's enums are always written, so that a reader without the schema sees the level.
static bool is_keyed(const Slot *slot, const void *record) {
    return slot->kind == SLOT_ENUM || !slot_is_empty(slot, record);
}

static uint32_t key_count(const Shape *shape, const void *record) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->slot_count; i++)
        count += is_keyed(&shape->slots[i], record);
    return count;
}

static void encode_keyed_members(Encoder *encoder, const Shape *shape, const void *record) {
    for (const Slot *slot = shape->slots; slot < shape->slots + shape->slot_count; slot++) {
        if (!is_keyed(slot, record))
            continue;
        put_text(&encoder->out, slot->name);
        encode_member(encoder, slot, record, true);
    }
}

static void encode_positional_members(Encoder *encoder, const Shape *shape, const void *record) {
    uint32_t count = shape->slot_count;
    while (count && slot_is_empty(&shape->slots[count - 1], record))
        count--;
    PUT(&encoder->out, cbor_encode_array_start, count);
    for (const Slot *slot = shape->slots; slot < shape->slots + count; slot++)
        if (slot_is_empty(slot, record))
            put_null(&encoder->out);
        else
            encode_member(encoder, slot, record, false);
}

static void encode_record(Encoder *encoder, ShapeId id, const void *record) {
    const Shape *shape = shape_of(id);
    const Slot *missing = shape_missing_slot(shape, record);
    if (missing)
        diag_fault("a %s lacks its `%s`", shape->name, missing->name);
    if (++encoder->depth >= IR_MAX_DEPTH)
        diag_fatal(EXIT_PROGRAM, encoder->pos, "this nests more than %d deep", IR_MAX_DEPTH);
    open_pools(encoder, shape, record);
    if (shape->is_section) {
        PUT(&encoder->out, cbor_encode_map_start, key_count(shape, record));
        encode_keyed_members(encoder, shape, record);
    } else {
        encode_positional_members(encoder, shape, record);
    }
    encoder->depth--;
}

static void put_pools(Buffer *out, const Encoder *encoder) {
    put_text(out, KEY_FILES);
    PUT(out, cbor_encode_array_start, encoder->files.len);
    FOR_EACH (const char *, file, encoder->files)
        put_text(out, file);
    put_text(out, KEY_CONSTANTS);
    PUT(out, cbor_encode_array_start, encoder->constants.len);
    FOR_EACH (Bits, constant, encoder->constants)
        put_constant(out, constant);
}

static void put_header(Buffer *out, uint32_t keys, const Buffer *pools, const Buffer *members) {
    PUT(out, cbor_encode_tag, TAG_SELF_DESCRIBED);
    PUT(out, cbor_encode_map_start, ENVELOPE_KEYS + keys);
    put_text(out, KEY_VERSION);
    PUT(out, cbor_encode_uint, FORMAT_VERSION);
    put_text(out, KEY_SIZE);
    PUT(out, cbor_encode_uint, pools->size + members->size);
    put_text(out, KEY_CHECKSUM);
    PUT(out, cbor_encode_uint, crc32_z(crc32_z(0, pools->bytes, pools->size), members->bytes, members->size));
}

Blob codec_encode(ShapeId id, const void *record) {
    const Shape *shape = shape_of(id);
    Encoder *encoder = NEW(Encoder);
    room_for(&encoder->out, 1); // crc32 takes NULL for a request of its first value
    open_pools(encoder, shape, record);
    encode_keyed_members(encoder, shape, record);

    Buffer pools = {0}, whole = {0};
    put_pools(&pools, encoder);
    put_header(&whole, key_count(shape, record), &pools, &encoder->out);
    put_raw(&whole, pools.bytes, pools.size);
    put_raw(&whole, encoder->out.bytes, encoder->out.size);
    const Blob bytes = {text_copy((const char *)whole.bytes, whole.size), whole.size};
    free(pools.bytes);
    free(whole.bytes);
    free(encoder->out.bytes);
    return bytes;
}
