// Chooses each container's instruction.
#include "demand.h"
#include "pipefit/expr.h"

static bool reaches(const Demand *demand, const Term *term) {
    const Chip *chip = demand->layout->chip;
    return term->kind != TERM_CONTAINER ||
           (container_width(term->container) == demand->width &&
            container_kind(term->container) != CONTAINER_TAGALONG &&
            container_group(chip, term->container) == container_group(chip, demand->target));
}

static Instruction *select_invalidate(Demand *demand) {
    for (const Run *run = demand->runs; run < demand->runs + demand->run_count; run++)
        if (run->stmt != demand->invalidation || demand->kept != demand->cleared)
            return demand_refuse(demand, "a field that is invalidated needs a container of its own");
    return MAKE(Instruction, .opcode = OPCODE_INVALIDATE);
}

static Instruction *select_instruction(Demand *demand) {
    bool is_move = true;
    if (container_kind(demand->target) == CONTAINER_TAGALONG)
        return demand_refuse(demand, "a tagalong container has no ALU");
    for (const Run *run = demand->runs; run < demand->runs + demand->run_count; run++) {
        if (!reaches(demand, &run->a) || !reaches(demand, &run->b))
            return demand_refuse(demand, "a source is not in the destination's MAU group");
        is_move &= run->truth == TRUTH_A;
    }
    if (demand->invalidation)
        return select_invalidate(demand);
    if (demand->arithmetic)
        return comparison_in(demand->arithmetic->value) ? select_comparison(demand)
                                                        : select_arithmetic(demand);
    return is_move ? select_move(demand) : select_logic(demand);
}

static bool alu_can(Container target, const Instruction *instruction) {
    switch (container_kind(target)) {
    case CONTAINER_MOCHA: return instruction->opcode == OPCODE_SET;
    case CONTAINER_DARK:
        return instruction->opcode == OPCODE_SET && instruction->first->kind == SOURCE_CONTAINER;
    default: return true;
    }
}

Instruction *instruction_for(const Layout *layout, StmtList clause, Container container, const char **why) {
    Demand demand; // its runs are many, and filled as needed
    demand.layout = layout;
    demand.target = container;
    demand.width = container_width(container);
    demand.all = bit_run(0, demand.width);
    demand.run_count = demand.written = 0;
    demand.arithmetic = demand.invalidation = NULL;
    demand.why = NULL;
    Instruction *found =
        demand_collect(&demand, clause) && demand.run_count ? select_instruction(&demand) : NULL;
    if (found && !alu_can(container, found))
        found = demand_refuse(&demand, "a mocha or dark container can only be set as a whole");
    *why = found ? NULL : demand.why;
    if (found) {
        found->target = container;
        found->pos = demand.runs[0].stmt->pos;
    }
    return found;
}

static void add_target(ContainerList *targets, Container container) {
    uint32_t place = targets->len;
    while (place && targets->at[place - 1] > container)
        place--;
    if (!place || targets->at[place - 1] != container)
        INSERT(*targets, place, container);
}

ContainerList clause_targets(const Layout *layout, StmtList clause) {
    ContainerList targets = {0};
    FOR_EACH (const Stmt *, stmt, clause) {
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_INVALIDATE)
            continue;
        const PieceList pieces = layout_pieces(layout, stmt->target);
        FOR_EACH (Piece, piece, pieces)
            add_target(&targets, piece.container);
    }
    return targets;
}

InstructionList clause_instructions(const Layout *layout, const Action *action) {
    const ContainerList targets = clause_targets(layout, action->body);
    InstructionList instructions = {0};
    FOR_EACH (Container, target, targets) {
        const char *why;
        Instruction *instruction = instruction_for(layout, action->body, target, &why);
        if (!instruction)
            diag_fatal(EXIT_USAGE, action->pos, "the allocation leaves action %s no instruction for %s: %s",
                       action->name, container_name(target), why);
        PUSH(instructions, instruction);
    }
    return instructions;
}

const char *instruction_mnemonic(const Instruction *instruction) {
    static const char *const logic[] = {"setz", "nor",  "andca", "nota", "andcb", "notb", "xor", "nand",
                                        "and",  "xnor", "alu_b", "orca", "alu_a", "orcb", "or",  "sethi"};
    static const char *const tests[] = {"setz", "ltu", "eq", "lequ", "gtu", "neq", "gtequ", "sethi",
                                        "setz", "lts", "eq", "leqs", "gts", "neq", "gteqs", "sethi"};
    if (instruction->opcode == OPCODE_COMPARE)
        return tests[instruction->truth % COUNT_OF(tests)];
    return instruction->opcode == OPCODE_LOGIC ? logic[instruction->truth & TRUTH_ALL]
                                               : Opcode_name(instruction->opcode);
}
