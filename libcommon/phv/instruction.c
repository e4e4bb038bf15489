// The entry to instruction selection, which selection.h describes. It checks that the sources are within the
// ALU's reach, and chooses the kind of instruction. phv-alloc uses it to test an allocation, and the later
// tools to get the instructions themselves.
#include "pipefit/expr.h"
#include "selection.h"

static bool reaches(const Selection *selection, const Term *term) {
    const Chip *chip = selection->layout->chip;
    return term->kind != TERM_CONTAINER ||
           (container_width(term->container) == selection->width &&
            container_kind(term->container) != CONTAINER_TAGALONG &&
            container_group(chip, term->container) == container_group(chip, selection->target));
}

static Instruction *select_invalidate(Selection *selection) {
    for (const Run *run = selection->runs; run < selection->runs + selection->run_count; run++)
        if (run->stmt != selection->invalidation || selection->kept != selection->cleared)
            return selection_fail(selection, "a field that is invalidated needs a container of its own");
    return MAKE(Instruction, .opcode = OPCODE_INVALIDATE);
}

static Instruction *select_instruction(Selection *selection) {
    bool is_move = true;
    if (container_kind(selection->target) == CONTAINER_TAGALONG)
        return selection_fail(selection, "a tagalong container has no ALU");
    for (const Run *run = selection->runs; run < selection->runs + selection->run_count; run++) {
        if (!reaches(selection, &run->a) || !reaches(selection, &run->b))
            return selection_fail(selection, "a source is not in the destination's MAU group");
        is_move &= run->truth == TRUTH_A;
    }
    if (selection->invalidation)
        return select_invalidate(selection);
    if (selection->arithmetic && comparison_in(selection->arithmetic->value))
        return select_comparison(selection);
    if (selection->arithmetic)
        return select_arithmetic(selection);
    if (is_move)
        return select_move(selection);
    return select_logic(selection);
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
    Selection selection; // its runs are many, and filled as needed
    selection.layout = layout;
    selection.target = container;
    selection.width = container_width(container);
    selection.all = bit_run(0, selection.width);
    selection.run_count = selection.written = 0;
    selection.arithmetic = selection.invalidation = NULL;
    selection.why = NULL;
    Instruction *found = NULL;
    if (collect_runs(&selection, clause) && selection.run_count)
        found = select_instruction(&selection);
    if (found && !alu_can(container, found))
        found = selection_fail(&selection, "a mocha or dark container can only be set as a whole");
    *why = found ? NULL : selection.why;
    if (found) {
        found->target = container;
        found->pos = selection.runs[0].stmt->pos;
    }
    return found;
}

bool writes_container(const Layout *layout, const Stmt *stmt, Container container) {
    if (!stmt->target)
        return false;
    const PieceList pieces = layout_pieces(layout, stmt->target);
    FOR_EACH (Piece, piece, pieces)
        if (piece.container == container)
            return true;
    return false;
}

ContainerList clause_targets(const Layout *layout, StmtList clause) {
    ContainerList targets = {0};
    FOR_EACH (const Stmt *, stmt, clause) {
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_INVALIDATE)
            continue;
        const PieceList pieces = layout_pieces(layout, stmt->target);
        FOR_EACH (Piece, piece, pieces)
            insert_container(&targets, piece.container);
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
    if (instruction->opcode == OPCODE_LOGIC)
        return logic[instruction->truth & TRUTH_ALL];
    return Opcode_name(instruction->opcode);
}
