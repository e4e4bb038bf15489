// The containers' ALUs, as circuits. tests/unit/vectors.c holds them to instruction_execute.
#include "pipefit/instruction.h"
#include "stage.h"

static Lit compare(uint32_t truth, Vector a, Vector b) {
    const bool is_signed = truth & AS_SIGNED;
    const uint32_t outcomes = truth & (IF_LESS | IF_EQUAL | IF_GREATER);
    // Two outcomes of the three are the opposite of the third.
    const bool negates = count_ones(outcomes) > 1;
    switch (negates ? outcomes ^ (IF_LESS | IF_EQUAL | IF_GREATER) : outcomes) {
    case IF_LESS: return lit_not_if(vector_less(a, b, is_signed), negates);
    case IF_EQUAL: return lit_not_if(vector_equal(a, b), negates);
    case IF_GREATER: return lit_not_if(vector_less(b, a, is_signed), negates);
    default: return negates;
    }
}

// Bit by bit, so that a conditional write is a multiplexer as it is in the source.
static Vector masked_set(Vector a, Vector b, Vector mask) {
    Lit *bits = NEW_ARRAY(Lit, a.width);
    for (uint32_t i = 0; i < a.width; i++) {
        const Lit is_set = mask.bits[i];
        const Lit kept = lit_or(lit_under(lit_not(is_set), a.bits[i]), b.bits[i]);
        bits[i] = lit_mux(is_set, a.bits[i], kept);
    }
    return (Vector){a.width, bits, NULL};
}

Vector alu_result(const Instruction *instruction, Vector a, Vector b, Vector data_mask) {
    static const struct {
        Op op;
        bool is_signed;
    } OPERATORS[Opcode_count] = {
        [OPCODE_ADD] = {OP_ADD},
        [OPCODE_ADD_CARRY] = {OP_ADD},
        [OPCODE_SUB] = {OP_SUB},
        [OPCODE_SUB_CARRY] = {OP_SUB},
        [OPCODE_SAT_ADD_UNSIGNED] = {OP_SAT_ADD},
        [OPCODE_SAT_ADD_SIGNED] = {OP_SAT_ADD, true},
        [OPCODE_SAT_SUB_UNSIGNED] = {OP_SAT_SUB},
        [OPCODE_SAT_SUB_SIGNED] = {OP_SAT_SUB, true},
        [OPCODE_MIN_UNSIGNED] = {OP_MIN},
        [OPCODE_MIN_SIGNED] = {OP_MIN, true},
        [OPCODE_MAX_UNSIGNED] = {OP_MAX},
        [OPCODE_MAX_SIGNED] = {OP_MAX, true},
    };
    const uint32_t width = a.width, count = instruction->count % width;
    const Opcode opcode = instruction->opcode;
    switch (opcode) {
    case OPCODE_SET:
    case OPCODE_LOAD_CONST: return a;
    case OPCODE_DEPOSIT:
    case OPCODE_BYTE_MERGE:
        return masked_set(vector_and(a, vector_number(width, instruction->mask)), b,
                          vector_number(width, instruction->mask));
    case OPCODE_BITMASKED_SET: return masked_set(a, b, data_mask);
    case OPCODE_LOGIC: return vector_logic(instruction->truth, a, b);
    case OPCODE_SHL: return vector_shift_left(b, vector_number(BYTE_BITS, count));
    case OPCODE_SHR_UNSIGNED:
    case OPCODE_SHR_SIGNED:
        return vector_shift_right(b, vector_number(BYTE_BITS, count), opcode == OPCODE_SHR_SIGNED);
    case OPCODE_FUNNEL: return vector_slice(vector_concat(a, b), count, width);
    case OPCODE_COMPARE: return vector_slice(vector_repeat(1, compare(instruction->truth, a, b)), 0, width);
    case OPCODE_INVALIDATE: return vector_number(width, 0);
    default: return vector_binary(OPERATORS[opcode].op, a, b, OPERATORS[opcode].is_signed);
    }
}

static Vector source_value(Run *run, const AluIssue *issue, const Source *source, uint32_t rotation) {
    const uint32_t width = container_width(issue->instruction->target);
    Vector value = issue->data;
    if (!source)
        value = (Vector){0};
    else if (source->kind == SOURCE_CONSTANT)
        value = vector_number(width, (uint32_t)source->constant);
    else if (source->kind == SOURCE_CONTAINER)
        value = container_read(run, source->container);
    return vector_rotate_right(vector_slice(value, 0, width), rotation);
}

// The addition or subtraction whose carry the next container may take.
typedef struct {
    Container taker;
    bool subtracts;
    Vector a, b;
} Carry;

// The pair is built as one adder, like the source's. a - b borrows just if ~a + b carries.
static Vector with_carry(const Carry *low, bool subtracts, Vector a, Vector b) {
    const Vector low_a = low->subtracts == subtracts ? low->a : vector_not(low->a);
    const Vector whole =
        vector_binary(subtracts ? OP_SUB : OP_ADD, vector_concat(a, low_a), vector_concat(b, low->b), false);
    return vector_slice(whole, a.width, a.width);
}

VectorList alu_results(Run *run, AluIssueList issues) {
    VectorList results = {0};
    Carry carry = {0};
    FOR_EACH (AluIssue, issue, issues) {
        const Instruction *instruction = issue.instruction;
        const Container target = instruction->target;
        const Opcode opcode = instruction->opcode;
        const Vector a = source_value(run, &issue, instruction->first, issue.rotation);
        const Vector b = source_value(run, &issue, instruction->second,
                                      instruction->second ? instruction->second->rotation : 0);
        if (carry.taker == target && (opcode == OPCODE_ADD_CARRY || opcode == OPCODE_SUB_CARRY))
            PUSH(results, with_carry(&carry, opcode == OPCODE_SUB_CARRY, a, b));
        else
            PUSH(results, alu_result(instruction, a, b, vector_slice(issue.data_mask, 0, a.width)));
        if (a.width != WIDEST_CONTAINER_BITS || container_kind(target) != CONTAINER_NORMAL)
            continue;
        carry = (Carry){.subtracts = opcode == OPCODE_SUB, .a = a, .b = b};
        if (opcode == OPCODE_ADD || opcode == OPCODE_SUB)
            carry.taker = container_of(CONTAINER_NORMAL, a.width, container_number(target) + 1);
    }
    return results;
}

static Vector written_bits(Run *run, const Expr *target, AluIssueList issues, VectorList results) {
    Vector value = vector_number(target->width, 0);
    const PieceList pieces = layout_pieces(run->layout, target);
    FOR_EACH (Piece, piece, pieces)
        FOR_EACH (AluIssue, issue, issues)
            if (issue.instruction->target == piece.container)
                value = vector_deposit(value, piece.lo - target->lo,
                                       vector_slice(results.at[issue_index], piece.offset, piece.width));
    return value;
}

void sample_clause(Run *run, const Action *clause, AluIssueList issues, VectorList results) {
    if (run->is_source)
        return;
    FOR_EACH (const Stmt *, stmt, clause->body) {
        run->pos = stmt->pos;
        match_guard(run, NULL);
        sample_reads(run, stmt->value);
        sample_reads(run, stmt->index);
        FOR_EACH (const Expr *, arg, stmt->args)
            sample_reads(run, arg);
        if (stmt->kind == STMT_ASSIGN)
            match_write(run, stmt->target, written_bits(run, stmt->target, issues, results));
    }
}

// The bits of a slot that no part fills may hold anything.
static Vector slot_value(Run *run, DataPartList parts) {
    Vector slot = parts.len ? vector_inputs(WIDEST_CONTAINER_BITS) : (Vector){0};
    FOR_EACH (const DataPart *, part, parts) {
        const Lit counts = part->condition ? evaluate_condition(run, part->condition) : LIT_TRUE;
        slot = vector_deposit(slot, part->offset, vector_if(counts, evaluate_symbolic(run, part->value)));
    }
    return slot;
}

void execute_allocated_clause(Run *run, const Action *action) {
    execute_calls(run, action);
    const InstructionList instructions = clause_instructions(run->layout, action);
    AluIssueList issues = {0};
    FOR_EACH (const Instruction *, instruction, instructions) {
        const Source *first = instruction->first ? instruction->first : &(Source){0};
        PUSH(issues, (AluIssue){instruction, first->rotation, slot_value(run, first->parts),
                                slot_value(run, instruction->data_mask)});
    }
    const VectorList results = alu_results(run, issues);
    sample_clause(run, action, issues, results);
    FOR_EACH (const Instruction *, instruction, instructions) {
        storage_write(run, container_storage(run, instruction->target), 0, results.at[instruction_index]);
        storage_write(run, container_flag(run, instruction->target), 0,
                      vector_number(1, instruction->opcode != OPCODE_INVALIDATE));
    }
}
