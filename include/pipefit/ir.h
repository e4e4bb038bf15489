// The IR's C types, declared from the schema, and the common questions about them.
#ifndef PIPEFIT_IR_H
#define PIPEFIT_IR_H

#include "pipefit/bits.h"
#include "pipefit/diag.h"
#include "pipefit/hardware.h"

// The entries of a table that declares no size.
enum { DEFAULT_TABLE_SIZE = 512 };

typedef uint32_t Container;
typedef NumberList ContainerList;

// At most one of the two is out of date: `record` if it is NULL, and `encoded` if `record` is not.
typedef struct {
    void *record;
    Blob encoded;
} Sealed;

// clang-format off
// For a CHOICE T: the enum T, T_count, and T_name(value).
#include "pipefit/schema/skip_members.def"
#define RECORD(T) typedef struct T T; typedef LIST_OF(T *) T##List;
#define ENTITY RECORD
#define SECTION RECORD
#define END(T)
#define CHOICE(T) typedef enum {
#define OPTION(constant, text) constant,
#define END_CHOICE(T) } T; const char *T##_name(T value);
#include "pipefit/schema/all.def"
#include "pipefit/schema/undefine.def"

#include "pipefit/schema/skip_members.def"
#define RECORD(T)
#define ENTITY(T)
#define SECTION(T)
#define END(T)
#define CHOICE(T) enum { T##_count = 0
#define OPTION(constant, text) + 1
#define END_CHOICE(T) };
#include "pipefit/schema/all.def"
#include "pipefit/schema/undefine.def"

#define RECORD(T) struct T {
#define ENTITY(T) struct T { uint32_t id;
#define SECTION RECORD
#define END(T) };
#define CHOICE(T)
#define OPTION(constant, text)
#define END_CHOICE(T)
#define BOOL(name) bool name;
#define U32(name, ...) uint32_t name;
#define I32(name) int32_t name;
#define U64(name) uint64_t name;
#define TEXT(name) const char *name;
#define NAME TEXT
#define BITS(name) Bits name;
#define POS(name) Pos name;
#define CONTAINER(name) Container name;
#define ENUM(T, name) T name;
#define NUMBERS(name, ...) NumberList name;
#define TEXTS(name) TextList name;
#define BITS_LIST(name) BitsList name;
#define CONTAINERS(name) ContainerList name;
#define ONE(T, name) T *name;
#define MAYBE ONE
#define REF ONE
#define MAYBE_REF ONE
#define MANY(T, name) T##List name;
#define REFS MANY
#define POOL MANY
#define SEALED(T, name) Sealed name;
#include "pipefit/schema/all.def"
#include "pipefit/schema/undefine.def"
// clang-format on

// Adds an entity to its pool and numbers it: ADD_TO_POOL(pipe->tables, table).
#define ADD_TO_POOL(pool, entity)                                                                            \
    do {                                                                                                     \
        __typeof__(*(pool).at) added_ = (entity);                                                            \
        added_->id = (pool).len;                                                                             \
        PUSH(pool, added_);                                                                                  \
    } while (0)

#define FEATURE_VIRTUAL_PHV "virtual-phv" // the allocation assumes unlimited containers
#define FEATURE_REPLAY "replay"           // every clause may run twice
#define FEATURE_PARTIAL "partial"         // the last tool failed, and this is its attempt

bool module_has_feature(const Module *module, const char *feature);
void module_set_feature(Module *module, const char *feature, bool present);
// Whether two types are alike in all but source positions. Their members' types must be of one pool.
bool type_equal(const Type *a, const Type *b);

// NULL if there is none. Of several, the last.
const Annotation *annotation_find(AnnotationList annotations, const char *name);
// Argument `index` as a number, with true and false as 1 and 0. Exits 1 if it is none.
uint32_t annotation_number(const Annotation *annotation, uint32_t index);
// The first argument of the annotation so named: 1 if it has none, and `fallback` if it is absent.
uint32_t annotation_value(AnnotationList annotations, const char *name, uint32_t fallback);
// Whether the type, or a member of it at any depth, is @flexible.
bool type_is_flexible(const Type *type);
// The fields that an annotation such as @pa_no_init("ingress", "md.x") or @pa_no_init("pipe", "ingress",
// "md.x") names so many places after the thread: a field, or all of a header, a stack or a struct.
FieldList annotated_fields(const Pipe *pipe, const Annotation *annotation, uint32_t subject);
// Whether the flag was given to the compiler, or in a @command_line.
bool pipe_has_flag(const Pipe *pipe, const char *flag);
const Setting *setting_find(const ExternSpec *spec, const char *name);
uint64_t setting_value(const ExternSpec *spec, const char *name, uint64_t fallback);

// These make a name unique by a numbered suffix, so `stem` needs no care: $t gives $t$17.
Field *pipe_add_field(Pipe *pipe, Gress gress, FieldKind kind, const char *stem, uint32_t width, Pos pos);
Table *pipe_add_table(Pipe *pipe, Gress gress, const char *stem, Pos pos);
// These search, so keep them out of inner loops. NULL if there is none.
Field *pipe_find_field(const Pipe *pipe, Gress gress, const char *name);
Thread *pipe_thread(const Pipe *pipe, Gress gress);
// The orderings of tables that its allocation needs; none if it has no allocation.
OrderingList pipe_orderings(const Pipe *pipe);
// NULL below the level `placed`, where a placement is only a trial or does not fit.
Placement *final_placement(const Module *module, const Pipe *pipe);
// Drops from the pipe's pools all that its other members no longer reach, and numbers the rest anew.
void pipe_sweep(Pipe *pipe);

// As hints and messages name it: ingress::hdr.ipv4.ttl.
const char *field_full_name(const Field *field);
bool field_takes_container(const Field *field);
// In bits, up to a whole byte.
uint32_t header_size(const Header *header);
// The first of this kind in the list, or NULL.
Extern *extern_of_kind(ExternList externs, ExternKind kind);
// The table's constant entries, whether the program or the compiler gave them. From `pipe` on, they keep
// within the masks of the keys, as the driver demands; so there may be fewer than table_entry_count.
EntryList table_entries(Module *module, const Table *table);
uint32_t table_entry_count(const Table *table);
// The action profile whose members the table's entries name, itself or through a selector; or NULL.
Extern *table_profile(const Table *table);
// Whether it has no key, and the control plane can change neither its action nor that action's arguments.
bool table_has_fixed_action(const Table *table);
// Otherwise at most one entry matches, or the longest prefix wins.
bool table_has_priorities(const Table *table);
// Whether entries can overlap under a key of this kind, so that only their priorities order them.
bool match_needs_priority(MatchKind match);
// Whether the key goes to a selector that another table uses too. The selector has one hash, so they must all
// keep the same fields for it.
bool key_is_shared(const Pipe *pipe, const Table *table, const Key *key);
bool pattern_matches(const Pattern *pattern, Bits key);
// The branch that an outcome of an apply takes, or NULL.
const Branch *branch_taken(const Stmt *apply, bool is_hit, uint32_t action);
// Gives an apply that has branches an empty one for the outcomes that have none.
void branches_complete(Stmt *apply);

#endif
