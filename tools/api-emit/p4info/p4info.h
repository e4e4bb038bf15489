// P4Info, from which a P4Runtime controller learns the program.
#ifndef API_EMIT_P4INFO_H
#define API_EMIT_P4INFO_H

#include "../catalog.h"
#include "proto.h"

typedef struct {
    const Catalog *catalog;
    bool is_standard; // P4Runtime's own externs stand for the chip's, and names lack the pipe's
    Message *root, *types;
    Map described; // the types that `types` holds
    Map suffixes;  // how many names end with each
    Map ids;       // the standard IDs of externs, by the address of their symbols
} P4Info;

// Where a message keeps what annotations say. NULL if it has no place for it.
typedef struct {
    FieldName plain, structured, doc;
} AnnotationFields;

// names.c
void put_annotations(Message *message, AnnotationList annotations, AnnotationFields fields);
void count_suffixes(P4Info *info);
// 0 if P4Runtime has no such extern.
uint32_t p4info_id(const P4Info *info, const Symbol *symbol);
void put_preamble(const P4Info *info, Message *message, const Symbol *symbol);
// In as few bytes as hold it.
Blob bytes_of(Bits value);

// types.c
void put_type_spec(P4Info *info, Message *spec, const Type *type);
// Of a key, a parameter or a header's field: its width, and the name of its `type` if it has one.
void put_width_and_name(P4Info *info, Message *message, const Type *type, uint32_t width,
                        FieldName name_field);

// externs.c
void put_chip_externs(P4Info *info);
void put_counter_spec(Message *message, FieldName field, const ExternSpec *spec, const char *both);
Message *put_meter_spec(Message *message, FieldName field, const ExternSpec *spec);

// standard.c
void number_standard_externs(P4Info *info);
void put_standard_externs(P4Info *info);

#endif
