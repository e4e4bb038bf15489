// Running the program as the chip does: on containers, through what the allocators decided.
#ifndef SIMULATOR_CHIP_H
#define SIMULATOR_CHIP_H

#include "../pass.h"

// An instruction, with what the action bus gives it.
typedef struct {
    const Instruction *instruction;
    uint32_t data, data_mask;
} Issue;

typedef LIST_OF(Issue) IssueList;

typedef struct {
    Container container;
    ContainerState state;
} ContainerWrite;

typedef LIST_OF(ContainerWrite) WriteList;

// What one clause's instructions write, given in the order of their containers. Changes nothing.
WriteList run_instructions(const Pass *pass, IssueList issues);
void run_allocated_clause(Pass *pass, const Action *action);

IssueList bus_issues(Bytes bus, const ActionCode *code);

void run_stages(Pass *pass, const Placement *placement);

enum { MATCH_REGISTER_LIMIT = 16, CHECKSUM_UNIT_LIMIT = 8 };

// These exit 2 if the IR names what is not there.
const RowParser *row_parser(const Bundle *bundle, Gress gress, uint32_t number);
uint32_t match_register_bytes(const ChipParser *chip, uint32_t number);
const ChecksumUnit *dictionary_checksum(const Dictionary *dictionary, const DictionaryEntry *entry);

bool container_is_listed(ContainerList containers, Container container);
// The mask of the container's bits that an extract counts as having written. The parser writes whole cells.
uint32_t extracted_cells(const ChipParser *chip, const RowExtract *extract);
// For each match register, the bits that are compared for an entry of the set that has this mask.
void value_set_masks(const RowParser *parser, const Extern *set, Bits mask, uint32_t *masks);
// The mask of the bits that a field list takes from its container number `place`.
Bits kept_mask(const ContainerSet *set, uint32_t place);
// The driver delivers only the first list that has a Digest's name.
bool set_is_delivered(const ContainerSets *sets, const ContainerSet *set);
// The field list that the chip uses when the selector's value has none, or NULL if it then does nothing.
const ContainerSet *unlisted_set(const Chip *chip, const ContainerSets *sets);

bool value_set_rows_match(const Pass *pass, const RowParser *parser, const Extern *set,
                          const uint32_t *registers);
// Runs the parser. Returns whether the packet goes on after a parser error, as it does if a container
// receives the error code, or if a checksum has failed too.
bool run_rows(Pass *pass, const Bundle *bundle);
void run_dictionary(Pass *pass, const Bundle *bundle);

#endif
