// Expands the schema's .def files into a Shape for each record: a table of its members' names, kinds and
// offsets. The codecs are written once, over those tables.
#include "pipefit/shape.h"

// clang-format off
// Each record's table stands in a function of its own, where `Self` can name the record.
#define DESCRIBE(T, entity, section)                                                                         \
    static const Shape *describe_##T(void) {                                                                 \
        typedef T Self;                                                                                      \
        enum { IS_ENTITY = (entity), IS_SECTION = (section) };                                               \
        static const Slot slots[] = {
#define RECORD(T) DESCRIBE(T, false, false)
#define ENTITY(T) DESCRIBE(T, true, false)
#define SECTION(T) DESCRIBE(T, false, true)
#define END(T)                                                                                               \
        };                                                                                                   \
        static const Shape shape = {#T, sizeof(T), IS_ENTITY, IS_SECTION, slots, COUNT_OF(slots)};           \
        return &shape;                                                                                       \
    }
#define CHOICE(T) static const char *const T##_options[] = {
#define OPTION(constant, text) text,
#define END_CHOICE(T) }; const char *T##_name(T value) { return T##_options[value]; }
#define SLOT(member, ...) {.name = #member, .offset = offsetof(Self, member), .kind = __VA_ARGS__},
#define BOOL(name) SLOT(name, SLOT_BOOL)
#define U32(name, ...) SLOT(name, SLOT_U32, .greatest = __VA_ARGS__ - 1U)
#define I32(name) SLOT(name, SLOT_I32)
#define U64(name) SLOT(name, SLOT_U64)
#define TEXT(name) SLOT(name, SLOT_TEXT)
#define NAME(name) SLOT(name, SLOT_TEXT, .is_required = true)
#define BITS(name) SLOT(name, SLOT_BITS)
#define POS(name) SLOT(name, SLOT_POS)
#define CONTAINER(name) SLOT(name, SLOT_CONTAINER)
#define ENUM(T, name) SLOT(name, SLOT_ENUM, .options = T##_options, .option_count = T##_count)
#define NUMBERS(name, ...) SLOT(name, SLOT_U32, .greatest = __VA_ARGS__ - 1U, .is_list = true)
#define TEXTS(name) SLOT(name, SLOT_TEXT, .is_list = true, .is_required = true)
#define BITS_LIST(name) SLOT(name, SLOT_BITS, .is_list = true)
#define CONTAINERS(name) SLOT(name, SLOT_CONTAINER, .is_list = true)
#define ONE(T, name) SLOT(name, SLOT_RECORD, .shape = SHAPE_##T, .is_required = true)
#define MAYBE(T, name) SLOT(name, SLOT_RECORD, .shape = SHAPE_##T)
#define MANY(T, name) SLOT(name, SLOT_RECORD, .shape = SHAPE_##T, .is_list = true, .is_required = true)
#define REF(T, name) SLOT(name, SLOT_REF, .shape = SHAPE_##T, .is_required = true)
#define MAYBE_REF(T, name) SLOT(name, SLOT_REF, .shape = SHAPE_##T)
#define REFS(T, name) SLOT(name, SLOT_REF, .shape = SHAPE_##T, .is_list = true, .is_required = true)
#define POOL(T, name) SLOT(name, SLOT_RECORD, .shape = SHAPE_##T, .is_list = true, .is_required = true, .is_pool = true)
#define SEALED(T, name) SLOT(name, SLOT_SEALED, .shape = SHAPE_##T)
#include "pipefit/schema/all.def"
#include "pipefit/schema/undefine.def"

static const Shape *(*const DESCRIBERS[])(void) = {
#include "pipefit/schema/records_only.def"
#define RECORD(T) describe_##T,
#include "pipefit/schema/all.def"
};
// clang-format on

const Shape *shape_of(ShapeId id) {
    return DESCRIBERS[id]();
}
