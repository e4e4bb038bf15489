// Everything that the control plane can name, with the IDs that bf-p4c would give it.
#ifndef API_EMIT_CATALOG_H
#define API_EMIT_CATALOG_H

#include "pipefit/chip.h"
#include "pipefit/map.h"

// The top byte of an ID. The driver fixes these values.
typedef enum {
    ID_ACTION = 0x01,
    ID_TABLE = 0x02,
    ID_CONTROLLER_HEADER = 0x04,
    ID_PROFILE = 0x81,
    ID_SELECTOR,
    ID_COUNTER,
    ID_DIRECT_COUNTER,
    ID_METER,
    ID_DIRECT_METER,
    ID_WRED,
    ID_DIRECT_WRED,
    ID_LPF,
    ID_DIRECT_LPF,
    ID_REGISTER,
    ID_DIRECT_REGISTER,
    ID_REGISTER_PARAM,
    ID_DIGEST,
    ID_HASH,
    ID_PORT_METADATA,
    ID_SNAPSHOT,
    ID_SNAPSHOT_TRIGGER,
    ID_SNAPSHOT_DATA,
    ID_SNAPSHOT_LIVENESS,
    ID_HASH_CONFIGURE,
    ID_HASH_COMPUTE,
    ID_HASH_ALGORITHM,
    ID_PARSER_CHOICES,
    ID_DEBUG_COUNTER = 0x99,
    ID_SELECTOR_MEMBER,
    ID_VALUE_SET = 0xFE,
} IdKind;

typedef struct {
    const char *name;
    uint32_t id, width;
} SnapshotField;

typedef struct Symbol Symbol;
typedef LIST_OF(Symbol *) SymbolList;

struct Symbol {
    IdKind kind;
    uint32_t id;
    const char *name; // with the pipe's name before it, where it has one
    AnnotationList annotations;
    bool is_listed; // false if it only takes up its name and its ID
    // One of these, by its kind.
    const ApiAction *action;
    const ApiTable *table;
    const ApiExtern *unit;
    const Type *header;
    const ApiControl *control;
    const ApiParserGroup *parser_group;
    const char *pipe;              // of a snapshot
    LIST_OF(SnapshotField) fields; // likewise
    SymbolList tables; // of an extern: those that name it or its selector, the first by name first
};

typedef struct {
    const Module *module;
    const Chip *chip;
    SymbolList symbols;
    Map by_name; // under the kind and the name
    SymbolList of_extern;
} Catalog;

// Exits 1 if an @id is wrong.
Catalog *catalog_of(const Module *module);
const Symbol *action_symbol(const Catalog *catalog, const ApiAction *action);
// NULL if the control plane does not see that kind of extern.
const Symbol *extern_symbol(const Catalog *catalog, const ApiExtern *unit);
// The first of that kind in the list, or NULL.
const Symbol *find_extern(const Catalog *catalog, ApiExternList externs, ExternKind kind);
// Of a table: its selector or its profile. NULL if it has neither.
const Symbol *implementation_of(const Catalog *catalog, const ApiTable *table);
// Of a RegisterParam: its register, or the table of that if it is direct. 0 if no register action reads it.
uint32_t owner_of_parameter(const Catalog *catalog, const ApiExtern *parameter);
int64_t initial_value(const ExternSpec *parameter);
const char *program_name(const Catalog *catalog);
const char *architecture_name(const Catalog *catalog);
uint32_t id_of_kind(uint32_t id, IdKind kind);
uint32_t declared_size(const ApiTable *table);

// fields.c
typedef LIST_OF(AnnotationList) AnnotationLists;
// The IDs of a table's keys, an action's parameters or a header's fields: their @id, or else the next free.
NumberList number_members(AnnotationLists members);
NumberList key_ids(const ApiTable *table);
NumberList parameter_ids(const ApiAction *action);
// hdr.vlan[1].vid is hdr.vlan$1.vid to the driver.
const char *driver_spelling(const char *name);
TextList hash_input_names(const ApiExtern *hash);
// As it was written. NULL for those that the control plane is told of in other ways.
const char *annotation_text(const Annotation *annotation);

// snapshot.c
// The fields of all snapshots are numbered together, by name.
typedef struct {
    Map ids;
    uint32_t count;
} SnapshotNumbering;

void list_snapshot_fields(Symbol *snapshot, SnapshotNumbering *numbering);

#endif
