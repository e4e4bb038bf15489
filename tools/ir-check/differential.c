// Runs a clause both as statements and as instructions, and compares the containers. The first round fills
// them with ones, and the later ones with pseudo-random bits.
#include "differential.h"

#include "pipefit/hash.h"
#include "pipefit/instruction.h"

// Ones everywhere make every carry that can be.
enum { ROUNDS = 4 };

typedef struct {
    Container container;
    uint32_t zeros; // the allocation promises these
    uint32_t written, scratch;
    uint32_t value;
    uint32_t known, wanted; // what the statements write
    uint32_t result;
    bool has_instruction;
} ContainerState;

typedef struct {
    Checker *checker;
    const Action *action;
    LIST_OF(ContainerState *) containers;
    uint32_t round;
    bool lacks_bits; // the last expression read some that have no container
} ClauseTest;

static uint64_t input_bits(const ClauseTest *test, uint64_t key) {
    uint64_t bits = (key * ROUNDS + test->round) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return test->round ? bits ^ bits >> 32 : UINT64_MAX;
}

static ContainerState *state_of(ClauseTest *test, Container container) {
    FOR_EACH (ContainerState *, state, test->containers)
        if (state->container == container)
            return state;
    PUSH(test->containers, MAKE(ContainerState, .container = container));
    return LAST(test->containers);
}

static void note_field(const Expr *expr, void *context) {
    ClauseTest *test = context;
    const PieceList pieces = pieces_if_field(test->checker, expr);
    FOR_EACH (Piece, piece, pieces)
        state_of(test, piece.container)->zeros |= piece.zeros;
}

static Bits read_field(ClauseTest *test, const Expr *bits) {
    Bits value = bits_of(bits->width, 0);
    uint32_t found = 0;
    const PieceList pieces = layout_pieces(test->checker->layout, bits);
    FOR_EACH (Piece, piece, pieces) {
        value = bits_deposit(value, piece.lo - bits->lo,
                             bits_of(piece.width, state_of(test, piece.container)->value >> piece.offset));
        found += piece.width;
    }
    test->lacks_bits |= found < bits->width;
    return value;
}

static Bits read_data(const ClauseTest *test, const Expr *data) {
    const uint64_t key = (uint64_t)(data->unit ? data->unit->id + 1 : 0) << 40 | (uint64_t)(data->index + 1)
                                                                                     << 20;
    Bits whole = {0};
    for (uint32_t word = data->lo / 64; word <= (data->lo + data->width - 1) / 64; word++)
        whole = bits_concat(bits_of(64, input_bits(test, key + word)), whole);
    return bits_slice(whole, data->lo % 64, data->width);
}

static Bits evaluate(ClauseTest *test, const Expr *expr) {
    if (expr->op == OP_FIELD)
        return read_field(test, expr);
    if (expr->op != OP_HASH && !op_is_pure(expr->op))
        return read_data(test, expr);
    Bits *args = NEW_ARRAY(Bits, expr->args.len);
    FOR_EACH (const Expr *, arg, expr->args)
        args[arg_index] = evaluate(test, arg);
    return expr->op == OP_HASH ? hash_value(expr, args) : expr_apply(expr, args);
}

static void run_statement(ClauseTest *test, const Stmt *stmt) {
    test->lacks_bits = stmt->kind != STMT_ASSIGN;
    const Bits value = test->lacks_bits ? (Bits){0} : evaluate(test, stmt->value);
    const PieceList pieces = layout_pieces(test->checker->layout, stmt->target);
    FOR_EACH (Piece, piece, pieces) {
        ContainerState *state = state_of(test, piece.container);
        state->written |= slice_mask(&piece);
        state->scratch |= piece.scratch;
        if (!test->lacks_bits)
            state->known |= slice_mask(&piece);
        state->wanted |= (uint32_t)bits_low(bits_slice(value, piece.lo - stmt->target->lo, piece.width))
                         << piece.offset;
    }
}

static uint32_t slot_value(ClauseTest *test, DataPartList parts) {
    uint32_t slot = (uint32_t)input_bits(test, 0);
    FOR_EACH (const DataPart *, part, parts) {
        const bool counts = !part->condition || !bits_is_zero(evaluate(test, part->condition));
        const uint32_t value = counts ? (uint32_t)bits_low(evaluate(test, part->value)) : 0,
                       offset = part->offset % 32;
        slot = (slot & ~bit_run(offset, part->value->width)) | value << offset;
    }
    return slot;
}

static uint32_t source_value(ClauseTest *test, const Source *source, bool is_replay) {
    if (!source)
        return 0;
    if (source->kind != SOURCE_CONTAINER)
        return slot_value(test, source->parts);
    const ContainerState *state = state_of(test, source->container);
    return is_replay ? state->result : state->value;
}

static NumberList run_instructions(ClauseTest *test, InstructionList instructions, bool is_replay) {
    NumberList results = {0};
    Container carried = 0;
    FOR_EACH (const Instruction *, instruction, instructions) {
        const Container target = instruction->target;
        const AluInput input = {source_value(test, instruction->first, is_replay),
                                source_value(test, instruction->second, is_replay),
                                slot_value(test, instruction->data_mask), carried == target};
        bool carry;
        PUSH(results, instruction_execute(instruction, input, &carry));
        if (container_width(target) == 32 && container_kind(target) == CONTAINER_NORMAL) {
            carried = 0;
            if (carry && container_number(target) % 2 == 0)
                carried = container_of(CONTAINER_NORMAL, 32, container_number(target) + 1);
        }
    }
    return results;
}

static const char *rule_of(const Instruction *instruction, bool clobbers_neighbour) {
    const Opcode opcode = instruction->opcode;
    if (container_kind(instruction->target) != CONTAINER_NORMAL)
        return "whole-write";
    switch (opcode) {
    case OPCODE_COMPARE: return "comparison";
    case OPCODE_SHL:
    case OPCODE_SHR_UNSIGNED:
    case OPCODE_SHR_SIGNED:
    case OPCODE_FUNNEL: return "shift-operand";
    case OPCODE_SAT_ADD_UNSIGNED:
    case OPCODE_SAT_ADD_SIGNED:
    case OPCODE_SAT_SUB_UNSIGNED:
    case OPCODE_SAT_SUB_SIGNED:
    case OPCODE_MIN_UNSIGNED:
    case OPCODE_MIN_SIGNED:
    case OPCODE_MAX_UNSIGNED:
    case OPCODE_MAX_SIGNED: return "saturation";
    case OPCODE_ADD:
    case OPCODE_SUB: return clobbers_neighbour ? "carry" : "arithmetic-source";
    case OPCODE_ADD_CARRY:
    case OPCODE_SUB_CARRY: return clobbers_neighbour ? "carry" : "wide-arithmetic";
    default: break;
    }
    if (clobbers_neighbour)
        return "neighbour";
    return opcode == OPCODE_DEPOSIT ? "deposit-source" : "source-alignment";
}

static void compare(ClauseTest *test, const Instruction *instruction) {
    const ContainerState *state = state_of(test, instruction->target);
    const uint32_t kept =
        layout_occupied(test->checker->layout, state->container) & ~state->written & ~state->scratch;
    const bool is_wrong = (state->result ^ state->wanted) & state->known,
               clobbers = (state->result ^ state->value) & kept;
    if (is_wrong || clobbers)
        breach(test->checker, instruction->pos, rule_of(instruction, clobbers),
               "in action %s, the `%s` of %s %s", test->action->name, instruction_mnemonic(instruction),
               container_name(state->container),
               clobbers ? "changes bits of another field" : "does not give what the statements ask");
}

static void compare_replay(ClauseTest *test, InstructionList instructions) {
    const NumberList again = run_instructions(test, instructions, true);
    FOR_EACH (const Instruction *, instruction, instructions) {
        const ContainerState *state = state_of(test, instruction->target);
        if ((again.at[instruction_index] ^ state->result) & state->written)
            breach(test->checker, instruction->pos, "replay",
                   "in action %s, %s gets another value if the clause runs twice", test->action->name,
                   container_name(state->container));
    }
}

static void run_round(ClauseTest *test, InstructionList instructions) {
    FOR_EACH (ContainerState *, state, test->containers) {
        const uint32_t all = bit_run(0, container_width(state->container));
        state->value = state->result = (uint32_t)input_bits(test, state->container) & all & ~state->zeros;
        state->wanted = 0;
    }
    FOR_EACH (const Stmt *, stmt, test->action->body)
        if (stmt->target)
            run_statement(test, stmt);
    const NumberList results = run_instructions(test, instructions, false);
    FOR_EACH (const Instruction *, instruction, instructions) {
        state_of(test, instruction->target)->result = results.at[instruction_index];
        compare(test, instruction);
    }
    if (module_has_feature(test->checker->module, FEATURE_REPLAY) || test->checker->chip->replay)
        compare_replay(test, instructions);
}

void test_clause(Checker *checker, const Action *action, InstructionList instructions) {
    ClauseTest test = {.checker = checker, .action = action};
    FOR_EACH (const Stmt *, stmt, action->body) {
        expr_visit(stmt->target, note_field, &test);
        expr_visit(stmt->value, note_field, &test);
    }
    FOR_EACH (const Instruction *, instruction, instructions)
        state_of(&test, instruction->target)->has_instruction = true;
    for (; test.round < ROUNDS; test.round++)
        run_round(&test, instructions);
    FOR_EACH (const ContainerState *, state, test.containers)
        if (state->written && !state->has_instruction)
            breach(checker, action->pos, "no-instruction",
                   "action %s writes %s, but has no instruction for it", action->name,
                   container_name(state->container));
}
