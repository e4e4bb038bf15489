// From a clause's operations on fields to the containers' instructions.
#ifndef PIPEFIT_INSTRUCTION_H
#define PIPEFIT_INSTRUCTION_H

#include "pipefit/layout.h"

// The instruction that does to one container all that the statements of a clause ask, and leaves its other
// fields as they are. Of several, the one that needs the least action data. NULL if there is none, and then
// `why` says why; it is NULL too if no statement writes the container. A source that has no place yet is
// taken to lie wherever suits.
Instruction *instruction_for(const Layout *layout, StmtList clause, Container container, const char **why);
bool writes_container(const Layout *layout, const Stmt *stmt, Container container);
// The containers that the statements write, in rising order.
ContainerList clause_targets(const Layout *layout, StmtList clause);
// An instruction for each of those. phv-alloc has seen to it that they exist, so this exits 2 otherwise.
InstructionList clause_instructions(const Layout *layout, const Action *action);

// The bits of a comparison's `truth`.
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, AS_SIGNED = 8 };

// What an ALU is given. The sources are not yet rotated.
typedef struct {
    uint32_t first, second; // a constant source is taken from the instruction instead
    uint32_t data_mask;
    bool carry; // that of the container numbered one lower; of a subtraction, the borrow
} AluInput;

// The target's new value. `carry` receives that of an addition or a subtraction.
uint32_t instruction_execute(const Instruction *instruction, AluInput input, bool *carry);
// The assembler's name for the operation. For logic, that depends on the truth table.
const char *instruction_mnemonic(const Instruction *instruction);

static inline uint32_t rotate_right(uint32_t value, uint32_t count, uint32_t width) {
    const uint64_t bits = value & low_mask(width);
    return (uint32_t)((bits | bits << width) >> (count % width) & low_mask(width));
}

#endif
