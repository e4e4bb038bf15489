// Decodes CBOR into records, by recursive descent over the schema's shapes. It trusts nothing about the
// bytes: each token's type, range and length is checked, and damaged input exits 2. References are resolved
// by links.c.
#include <zlib.h>

#include "envelope.h"
#include "links.h"
#include "pipefit/codec.h"
#include "pipefit/container.h"
#include "pipefit/expr.h"
#include "token.h"

typedef struct {
    Blob rest;
    TextList files;
    BitsList constants;
    Links links;
    uint32_t depth;
} Decoder;

static noreturn void damaged(const char *cause, const char *where) {
    diag_usage("the IR is damaged: %s in `%s`", cause, where);
}

static Token checked(Token token, TokenKind kind, const char *where) {
    if (token.kind == TOKEN_CUT_SHORT)
        diag_usage("the IR is truncated");
    if (token.kind != kind)
        damaged("a value of the wrong type", where);
    return token;
}

static Token take(Decoder *decoder, TokenKind kind, const char *where) {
    return checked(token_take(&decoder->rest), kind, where);
}

static uint32_t number_below(Token token, uint64_t limit, const char *where) {
    if (checked(token, TOKEN_NUMBER, where).number >= limit)
        damaged("a number out of range", where);
    return (uint32_t)token.number;
}

static uint32_t take_u32(Decoder *decoder, const char *where) {
    return number_below(token_take(&decoder->rest), (uint64_t)UINT32_MAX + 1, where);
}

// Each item takes a byte at least, so a count cannot ask for much more memory than the input has.
static uint32_t item_count(const Decoder *decoder, Token token, TokenKind kind, const char *where) {
    if (checked(token, kind, where).number > decoder->rest.size)
        damaged("more items than bytes", where);
    return (uint32_t)token.number;
}

static bool is_text(Token token, const char *text) {
    return token.kind == TOKEN_TEXT && token.number == strlen(text) &&
           !memcmp(token.data, text, token.number);
}

static void take_key(Decoder *decoder, const char *key) {
    if (!is_text(take(decoder, TOKEN_TEXT, key), key))
        damaged("a wrong key", key);
}

static const char *text_of(Token token, const char *where) {
    checked(token, TOKEN_TEXT, where);
    if (text_valid_length(token.data, token.number) != token.number)
        damaged("text that is not UTF-8", where);
    return text_copy(token.data, token.number);
}

static uint32_t option_of(const Slot *slot, Token token) {
    for (uint32_t i = 0; token.kind == TOKEN_TEXT && i < slot->option_count; i++)
        if (is_text(token, slot->options[i]))
            return i;
    return number_below(token, slot->option_count, slot->name);
}

static int32_t signed_of(Token token, const char *where) {
    const bool is_negative = token.kind == TOKEN_NEGATIVE;
    if (is_negative)
        token.kind = TOKEN_NUMBER;
    const int32_t magnitude = (int32_t)number_below(token, (uint64_t)INT32_MAX + 1, where);
    return is_negative ? ~magnitude : magnitude;
}

static Container container_from(Token token, const char *where) {
    const Container container = number_below(token, CONTAINER_VIRTUAL_LIMIT, where);
    if (container && container_width(container) < 8)
        damaged("a container of no size", where);
    return container;
}

static Pos decode_pos(Decoder *decoder, Token token, const char *where) {
    if (checked(token, TOKEN_ARRAY, where).number != 3)
        damaged("a malformed position", where);
    const uint32_t file = number_below(token_take(&decoder->rest), decoder->files.len, where);
    const uint32_t line = take_u32(decoder, where);
    return (Pos){decoder->files.at[file], line, take_u32(decoder, where)};
}

static Sealed decode_sealed(Decoder *decoder, Token token, const char *where) {
    if (checked(token, TOKEN_TAG, where).number != TAG_EMBEDDED_CBOR)
        damaged("a wrong tag", where);
    const Token bytes = take(decoder, TOKEN_BYTES, where);
    return (Sealed){.encoded = {bytes.data, bytes.number}};
}

static void *decode_record(Decoder *decoder, ShapeId id, Token head);

static void decode_item(Decoder *decoder, const Slot *slot, void *place, Token token) {
    const char *where = slot->name;
    switch (slot->kind) {
    case SLOT_BOOL: *(bool *)place = checked(token, TOKEN_BOOL, where).number; break;
    case SLOT_U32: *(uint32_t *)place = number_below(token, (uint64_t)slot->greatest + 1, where); break;
    case SLOT_I32: *(int32_t *)place = signed_of(token, where); break;
    case SLOT_U64: *(uint64_t *)place = checked(token, TOKEN_NUMBER, where).number; break;
    case SLOT_TEXT: *(const char **)place = text_of(token, where); break;
    case SLOT_POS: *(Pos *)place = decode_pos(decoder, token, where); break;
    case SLOT_CONTAINER: *(Container *)place = container_from(token, where); break;
    case SLOT_ENUM: *(uint32_t *)place = option_of(slot, token); break;
    case SLOT_RECORD: *(void **)place = decode_record(decoder, slot->shape, token); break;
    case SLOT_SEALED: *(Sealed *)place = decode_sealed(decoder, token, where); break;
    case SLOT_BITS: {
        const uint32_t number = number_below(token, decoder->constants.len, where);
        *(Bits *)place = decoder->constants.at[number];
        break;
    }
    case SLOT_REF:
        PUSH(decoder->links.pending,
             (Link){place, slot->shape, number_below(token, UINT32_MAX, where), NULL});
        *(void **)place = place; // not NULL, until it is resolved
        break;
    }
}

static void decode_member(Decoder *decoder, const Slot *slot, void *record) {
    const Token token = token_take(&decoder->rest);
    if (token.kind == TOKEN_NULL)
        return;
    if (!slot->is_list) {
        decode_item(decoder, slot, slot_place(slot, record), token);
        return;
    }
    const uint32_t count = item_count(decoder, token, TOKEN_ARRAY, slot->name);
    char *items = slot_make_list(slot, record, count);
    for (uint32_t i = 0; i < count; i++)
        decode_item(decoder, slot, items + i * slot_item_size(slot), token_take(&decoder->rest));
}

static const Slot *take_slot(Decoder *decoder, const Shape *shape, const Slot *previous) {
    const Token key = take(decoder, TOKEN_TEXT, shape->name);
    const Slot *slot = shape_slot(shape, key.data, key.number);
    if (!slot || (previous && slot <= previous))
        damaged("an unknown or misplaced key", shape->name);
    return slot;
}

static void *decode_members(Decoder *decoder, const Shape *shape, uint32_t count) {
    if (count > shape->slot_count)
        damaged("too many members", shape->name);
    void *record = arena_alloc(shape->size);
    const Slot *slot = NULL;
    for (uint32_t i = 0; i < count; i++) {
        slot = shape->is_section ? take_slot(decoder, shape, slot) : &shape->slots[i];
        decode_member(decoder, slot, record);
    }
    const Slot *missing = shape_missing_slot(shape, record);
    if (missing)
        damaged(text_format("no `%s`", missing->name), shape->name);
    links_add_pools(&decoder->links, shape, record);
    return record;
}

static void *entity_by_id(const Link *link, const PointerList *pool, void *context) {
    (void)context;
    return link->id < pool->len ? pool->at[link->id] : NULL;
}

static void resolve_links(Decoder *decoder) {
    const Link *broken = links_resolve(&decoder->links, entity_by_id, NULL);
    if (broken)
        diag_usage("the IR is damaged: there is no %s %u", shape_of(broken->shape)->name, broken->id);
    decoder->links.in_pipe = false;
}

static void *decode_record(Decoder *decoder, ShapeId id, Token head) {
    const Shape *shape = shape_of(id);
    if (++decoder->depth >= IR_MAX_DEPTH)
        damaged("too deep a nesting", shape->name);
    decoder->links.in_pipe |= id == SHAPE_Pipe;
    void *record = decode_members(
        decoder, shape, item_count(decoder, head, shape->is_section ? TOKEN_MAP : TOKEN_ARRAY, shape->name));
    if (id == SHAPE_Pipe)
        resolve_links(decoder);
    decoder->depth--;
    return record;
}

static Bits decode_constant(Decoder *decoder) {
    const bool is_pair = take(decoder, TOKEN_ARRAY, KEY_CONSTANTS).number == 2;
    const uint32_t width = number_below(token_take(&decoder->rest), BITS_MAX_WIDTH + 1, KEY_CONSTANTS);
    const Token bytes = take(decoder, TOKEN_BYTES, KEY_CONSTANTS);
    if (!is_pair || bytes.number != div_up(width, 8))
        damaged("a malformed constant", KEY_CONSTANTS);
    return bits_from_bytes(width, (const uint8_t *)bytes.data, bytes.number);
}

static void decode_pools(Decoder *decoder) {
    take_key(decoder, KEY_FILES);
    for (uint32_t left = item_count(decoder, token_take(&decoder->rest), TOKEN_ARRAY, KEY_FILES); left;
         left--)
        PUSH(decoder->files, text_of(token_take(&decoder->rest), KEY_FILES));
    take_key(decoder, KEY_CONSTANTS);
    for (uint32_t left = item_count(decoder, token_take(&decoder->rest), TOKEN_ARRAY, KEY_CONSTANTS); left;
         left--)
        PUSH(decoder->constants, decode_constant(decoder));
}

bool codec_is_ir(Blob bytes) {
    const Token tag = token_take(&bytes);
    return tag.kind == TOKEN_TAG && tag.number == TAG_SELF_DESCRIBED;
}

// Returns how many members follow the pools.
static uint32_t decode_header(Decoder *decoder) {
    if (!codec_is_ir(decoder->rest))
        diag_usage("the input is not Pipefit's IR, which p4-parse makes from P4 and ir-load from YAML");
    take(decoder, TOKEN_TAG, "header");
    const uint32_t keys = item_count(decoder, token_take(&decoder->rest), TOKEN_MAP, "header");
    take_key(decoder, KEY_VERSION);
    const uint32_t version = take_u32(decoder, KEY_VERSION);
    if (version != FORMAT_VERSION)
        diag_usage("the IR has format version %u, but this Pipefit reads version %d", version,
                   FORMAT_VERSION);
    return keys - ENVELOPE_KEYS;
}

// Narrows the decoder to the bytes that the checksum covers, and returns those that follow.
static Blob check_integrity(Decoder *decoder) {
    take_key(decoder, KEY_SIZE);
    const uint32_t size = take_u32(decoder, KEY_SIZE);
    take_key(decoder, KEY_CHECKSUM);
    const uint32_t checksum = take_u32(decoder, KEY_CHECKSUM);
    if (size > decoder->rest.size)
        diag_usage("the IR is truncated: %zu bytes are missing", size - decoder->rest.size);
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    if (crc32_z(0, (const Bytef *)decoder->rest.data, size) != checksum)
        diag_usage("the IR is damaged: its checksum is wrong");
#endif
    (void)checksum;
    const Blob after = {decoder->rest.data + size, decoder->rest.size - size};
    decoder->rest.size = size;
    return after;
}

void *codec_decode(ShapeId shape, Blob *bytes) {
    Decoder *decoder = MAKE(Decoder, .rest = *bytes);
    const uint32_t members = decode_header(decoder);
    *bytes = check_integrity(decoder);
    decode_pools(decoder);
    void *record = decode_members(decoder, shape_of(shape), members);
    if (decoder->rest.size)
        damaged("bytes left over", shape_of(shape)->name);
    resolve_links(decoder);
    return record;
}

void *sealed_open(Sealed *sealed, ShapeId shape) {
    Blob bytes = sealed->encoded;
    if (!bytes.size)
        return sealed->record ? sealed->record : arena_alloc(shape_of(shape)->size);
    if (!sealed->record)
        sealed->record = codec_decode(shape, &bytes);
    return sealed->record;
}
