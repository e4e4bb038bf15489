// Runs VLIW instructions on the containers' ALUs. It takes instructions with their action data, and gives the
// values that they write. All of a clause's instructions read the containers as they were before it.
//
// At level `allocated` no stage has been chosen, so the instructions are selected here, and their action data
// is computed from the clause's own expressions.
#include "../program/program.h"
#include "chip.h"
#include "pipefit/instruction.h"

// Fills the bits of an action data slot that no operand sets, so that an instruction that wrongly depends on
// them gives a wrong result.
#define JUNK 0xa5c3965aU

static uint32_t source_value(const Pass *pass, const Source *source, uint32_t data, WriteList earlier) {
    if (!source || source->kind != SOURCE_CONTAINER)
        return data;
    FOR_EACH (ContainerWrite, write, earlier)
        if (write.container == source->container)
            return write.state.value;
    return phv_container(pass->phv, source->container)->value;
}

// `earlier` holds the writes of the first run if this is a replay, and the sources see those.
static WriteList issue_once(const Pass *pass, IssueList issues, WriteList earlier) {
    WriteList writes = {0};
    Container carried = 0; // the container that gets a carry
    FOR_EACH (Issue, issue, issues) {
        const Instruction *instruction = issue.instruction;
        const Container target = instruction->target;
        const AluInput input = {.first = source_value(pass, instruction->first, issue.data, earlier),
                                .second = source_value(pass, instruction->second, issue.data, earlier),
                                .data_mask = issue.data_mask,
                                .carry = carried == target};
        bool carry;
        const uint32_t value = instruction_execute(instruction, input, &carry);
        PUSH(writes, (ContainerWrite){target, {value, instruction->opcode != OPCODE_INVALIDATE}});
        if (container_width(target) == 32 && container_kind(target) == CONTAINER_NORMAL)
            carried = carry ? container_of(CONTAINER_NORMAL, 32, container_number(target) + 1) : 0;
    }
    return writes;
}

WriteList run_instructions(const Pass *pass, IssueList issues) {
    const WriteList writes = issue_once(pass, issues, (WriteList){0});
    return pass->device->options.replays ? issue_once(pass, issues, writes) : writes;
}

static uint32_t slot_value(Pass *pass, DataPartList parts) {
    uint32_t slot = JUNK;
    FOR_EACH (const DataPart *, part, parts) {
        const bool is_enabled = !part->condition || evaluate_number(pass, part->condition);
        const uint32_t value = is_enabled ? (uint32_t)evaluate_number(pass, part->value) : 0;
        slot = (slot & ~bit_run(part->offset, part->value->width)) | value << part->offset;
    }
    return slot;
}

static InstructionList instructions_of(Pass *pass, const Action *action) {
    InstructionList *known = map_get_by_address(&pass->program->instructions, action);
    if (!known) {
        known = NEW(InstructionList);
        *known = clause_instructions(pass->phv->layout, action);
        map_put_by_address(&pass->program->instructions, action, known);
    }
    return *known;
}

void run_allocated_clause(Pass *pass, const Action *action) {
    run_clause_calls(pass, action);
    const InstructionList instructions = instructions_of(pass, action);
    IssueList issues = {0};
    FOR_EACH (const Instruction *, instruction, instructions) {
        const uint32_t data = instruction->first ? slot_value(pass, instruction->first->parts) : 0;
        PUSH(issues, (Issue){instruction, data, slot_value(pass, instruction->data_mask)});
    }
    const WriteList writes = run_instructions(pass, issues);
    FOR_EACH (ContainerWrite, write, writes)
        *phv_container(pass->phv, write.container) = write.state;
}
