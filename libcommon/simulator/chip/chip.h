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

enum { MATCH_REGISTER_LIMIT = 16 };

bool value_set_rows_match(const Pass *pass, const RowParser *parser, const Extern *set,
                          const uint32_t *registers);
// Returns whether the packet outlives a parser error: a container takes that, or a checksum has failed too.
bool run_rows(Pass *pass, const Bundle *bundle);
void run_dictionary(Pass *pass, const Bundle *bundle);

#endif
