// What a container's ALU can be asked. Before placement, the instructions are those that would be chosen.
#include "differential.h"
#include "pipefit/chip.h"
#include "pipefit/instruction.h"

static bool exists(const Checker *checker, Container container) {
    if (!container)
        return false;
    const ChipContainers *pool =
        chip_containers(checker->chip, container_kind(container), container_width(container));
    return pool && pool->kind != CONTAINER_TAGALONG &&
           (checker->is_virtual || container_number(container) < pool->count);
}

static void check_source(Checker *checker, const Instruction *instruction, const Source *source) {
    const Container target = instruction->target;
    const ChipPhv *phv = checker->chip->phv;
    if (source->kind == SOURCE_CONTAINER &&
        !(exists(checker, source->container) &&
          container_width(source->container) == container_width(target) &&
          container_group(checker->chip, source->container) == container_group(checker->chip, target)))
        breach(checker, instruction->pos, "alu-group", "the ALU of %s cannot read %s", container_name(target),
               container_name(source->container));
    const bool is_small =
        source->constant >= phv->least_constant && source->constant <= phv->greatest_constant;
    const bool loads = instruction->opcode == OPCODE_LOAD_CONST &&
                       bit_length((uint32_t)source->constant & bit_run(0, container_width(target))) <=
                           phv->load_constant_bits;
    if (source->kind == SOURCE_CONSTANT && !is_small && !loads)
        breach(checker, instruction->pos, "alu-constant", "the `%s` of %s cannot hold the constant %d",
               instruction_mnemonic(instruction), container_name(target), source->constant);
    const bool rotates = (instruction->opcode == OPCODE_BYTE_MERGE && source->rotation % 8 == 0) ||
                         (instruction->opcode == OPCODE_DEPOSIT && source == instruction->first);
    if (source->rotation && !rotates && source->kind != SOURCE_DATA)
        breach(checker, instruction->pos, "source-alignment", "the `%s` of %s cannot rotate that source",
               instruction_mnemonic(instruction), container_name(target));
}

static bool is_one_run(uint32_t mask) {
    return mask && bit_run(lowest_bit(mask), count_ones(mask)) == mask;
}

static void check_form(Checker *checker, const Instruction *instruction) {
    const Container target = instruction->target;
    if (instruction->first)
        check_source(checker, instruction, instruction->first);
    if (instruction->second)
        check_source(checker, instruction, instruction->second);
    if (instruction->second && instruction->second->kind != SOURCE_CONTAINER)
        breach(checker, instruction->pos, "second-source", "the second source of %s is not a container",
               container_name(target));
    if (instruction->opcode == OPCODE_DEPOSIT && !is_one_run(instruction->mask))
        breach(checker, instruction->pos, "deposit-source",
               "the bits that are deposited in %s are not one run", container_name(target));
    if (instruction->opcode == OPCODE_COMPARE && !checker->chip->phv->has_comparisons)
        breach(checker, instruction->pos, "comparison", "the ALU of %s cannot compare",
               container_name(target));
    const bool is_copy = instruction->opcode == OPCODE_SET && instruction->first;
    if ((container_kind(target) == CONTAINER_MOCHA && !is_copy) ||
        (container_kind(target) == CONTAINER_DARK &&
         !(is_copy && instruction->first->kind == SOURCE_CONTAINER)))
        breach(checker, instruction->pos, "whole-write", "%s cannot run this `%s`", container_name(target),
               instruction_mnemonic(instruction));
}

static void check_clause(Checker *checker, const Action *action, InstructionList instructions) {
    FOR_EACH (const Instruction *, instruction, instructions) {
        if (!exists(checker, instruction->target) ||
            (instruction_index && instruction->target <= instructions.at[instruction_index - 1]->target)) {
            breach(checker, action->pos, "one-instruction",
                   "action %s must have one instruction for each ALU that it uses, in their order",
                   action->name);
            return;
        }
        check_form(checker, instruction);
    }
    test_clause(checker, action, instructions);
}

static void check_unplaced(Checker *checker, const Action *action) {
    InstructionList instructions = {0};
    const ContainerList targets = clause_targets(checker->layout, action->body);
    FOR_EACH (Container, target, targets) {
        const char *why;
        Instruction *instruction = instruction_for(checker->layout, action->body, target, &why);
        if (instruction)
            PUSH(instructions, instruction);
        else
            breach(checker, action->pos, "no-instruction", "action %s has no instruction for %s: %s",
                   action->name, container_name(target), why);
    }
    if (instructions.len == targets.len)
        check_clause(checker, action, instructions);
}

static void check_placed(Checker *checker, const LogicalTable *logical) {
    if (!logical->actions || logical->actions->codes.len != logical->table->actions.len) {
        breach(checker, logical_pos(logical), "no-instruction", "table %s has no code for some action",
               logical->name);
        return;
    }
    FOR_EACH (const ActionCode *, code, logical->actions->codes) {
        InstructionList instructions = {0};
        FOR_EACH (const Operation *, operation, code->operations)
            PUSH(instructions, operation->instruction);
        if (code->runs_on_hit || code->runs_on_miss)
            check_clause(checker, logical->table->actions.at[code_index], instructions);
    }
}

static void check_clobbers(Checker *checker, const Stmt *stmt) {
    const PieceList targets = layout_pieces(checker->layout, stmt->target);
    FOR_EACH (const Expr *, source, stmt->clobbers) {
        const PieceList pieces = pieces_if_field(checker, source);
        FOR_EACH (Piece, piece, pieces)
            FOR_EACH (Piece, target, targets)
                if (target.container == piece.container &&
                    (slice_mask(&target) | target.scratch) & slice_mask(&piece))
                    breach(checker, stmt->pos, "early-clobber",
                           "%s is written while %s is still needed, but both lie in the same bits of %s",
                           field_full_name(target.field), field_full_name(piece.field),
                           container_name(piece.container));
    }
}

void check_instructions(Checker *checker) {
    const bool is_placed = checker->module->level >= LEVEL_PLACED;
    FOR_EACH (const Table *, table, checker->pipe->tables)
        FOR_EACH (const Action *, action, table->actions) {
            if (!is_placed)
                check_unplaced(checker, action);
            FOR_EACH (const Stmt *, stmt, action->body)
                if (stmt->target)
                    check_clobbers(checker, stmt);
        }
    for (uint32_t i = 0; is_placed && i < checker->pipe->placement->tables.len; i++)
        if (checker->pipe->placement->tables.at[i]->table)
            check_placed(checker, checker->pipe->placement->tables.at[i]);
}
