// What the parser and the deparser demand of the tools around them, beyond what the IR shows.
#ifndef PIPEFIT_PARDE_H
#define PIPEFIT_PARDE_H

#include "pipefit/ir.h"

// An intrinsic field that the deparser hands to the chip. It lies whole in one container that is not a
// tagalong one, and starts in that container's lowest byte.
typedef struct {
    const char *name;      // of the field
    const char *assembler; // its key in a .bfa file; NULL for the selector of a field set
    bool at_bottom;        // starts at bit 0
    bool is_alone;         // nothing else lives in its container, at any time
    bool starts_invalid;   // has no effect until something writes it
    bool can_be_unset;     // whether it is set matters, whichever way it starts
} DeparserInput;

// With this annotation, ingress does not drop packets by way of mirror type 0.
#define NO_DROP_MIRROR "disable_reserved_i2e_drop_implementation"
// Hands it on from a pipe's annotations to the field that it concerns, which then starts invalid.
void heed_drop_annotation(const Pipe *pipe, AnnotationList annotations);

// False if the deparser does not read the field.
bool deparser_input(const Chip *chip, const Field *field, DeparserInput *input);

// An intrinsic field that the parser fills though no statement says so.
typedef enum {
    PARSER_OUTPUT_NONE,
    PARSER_OUTPUT_TIMESTAMP, // extracted like packet bytes, in every packet
    PARSER_OUTPUT_VERSION,   // likewise; its bytes follow the timestamp's
    PARSER_OUTPUT_ERROR,     // takes a 16-bit container to itself, whole, even if only some bits are read
} ParserOutput;

ParserOutput parser_output(const Field *field);

// A scalar in a struct or a header, named by its path.
typedef struct {
    const char *name;
    uint32_t width;
    uint32_t start; // how many bits stand before it
    bool is_padding;
} FlatMember;

typedef LIST_OF(FlatMember) FlatMemberList;

// One after another. NULL has none.
FlatMemberList flat_members(const Type *type);
// As they lie in a port's metadata, for the driver to write and the parser to read.
FlatMemberList port_metadata_members(const Chip *chip, const Type *type);

// The bytes of intrinsic data before a packet in egress. All the optional fields are always there.
uint32_t egress_prefix_bytes(const Chip *chip);

// Whether one extractor can write the constant to a container of this width.
bool parser_constant_fits(const Chip *chip, uint32_t container_width, uint32_t value);

// Whether a part of an Emit goes out of containers, and not from a checksum unit, a CLOT or a constant.
bool part_is_in_containers(const Expr *part);
bool part_is_clot(const Expr *part);
// The entries of the chip's dictionary that are taken so far.
typedef struct {
    uint32_t entries;
    uint32_t group, clots; // the group of the last CLOT, and how many that has
} EntryCount;

// A CLOT lies within one group of entries, and a group has only so many.
void count_clot_entries(const Chip *chip, EntryCount *count, uint32_t bytes);
// How many bytes an entry emits.
uint32_t dictionary_entry_bytes(const DictionaryEntry *entry);
// The bytes of intrinsic data before a packet.
uint32_t parser_prefix_bytes(const Chip *chip, Gress gress);

// Each of the chip's parser units serves a run of ports, and runs one of the thread's parsers. The arguments
// of this annotation are the units that a parser starts in.
#define PORT_MAP "default_portmap"
// The place in the thread of the parser that a unit starts with: the one that asks for it, or else the first.
uint32_t default_parser(const Thread *thread, uint32_t unit);

// Whether a write can replace the container's bits, and no other's.
bool parser_can_replace(const Chip *chip, Container container);
// The other container in its cell, which has the same owner and the same write mode; or itself.
Container parser_cell_mate(const Chip *chip, Container container);

// The bits that a load of the counter keeps. An argument of 3 bits is the number of the highest.
uint32_t counter_load_mask(Bits argument);
// Whether a call to the counter at `midend` ends in the argument update_with_top.
bool has_update_argument(const Stmt *call);

// From `pipe` on, the match registers are the FIELD_MATCH fields, and this is the place of one in the
// chip's `match_register_bytes`. The scratch bytes are numbered after those.
uint32_t match_register_number(const Field *field);
const char *match_register_field_name(uint32_t number);

#endif
