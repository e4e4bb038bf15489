#include "probe.h"

#include "pipefit/hash.h"
#include "pipefit/instruction.h"

// The first round has ones everywhere, which makes every carry that can be.
enum { ROUNDS = 4 };

typedef struct {
    Container container;
    uint32_t zeros; // the allocation promises these
    uint32_t written, scratch;
    uint32_t value;
    uint32_t known, wanted; // what the statements write
    uint32_t result;
    bool has_instruction;
} Cell;

typedef struct {
    Checker *checker;
    const Action *action;
    LIST_OF(Cell *) cells;
    uint32_t round;
    bool lacks_bits; // the last expression read some that have no container
} Probe;

static uint64_t made_up(const Probe *probe, uint64_t key) {
    uint64_t bits = (key * ROUNDS + probe->round) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return probe->round ? bits ^ bits >> 32 : UINT64_MAX;
}

static Cell *cell_of(Probe *probe, Container container) {
    FOR_EACH (Cell *, cell, probe->cells)
        if (cell->container == container)
            return cell;
    PUSH(probe->cells, MAKE(Cell, .container = container));
    return LAST(probe->cells);
}

static void note_field(const Expr *expr, void *context) {
    Probe *probe = context;
    const PieceList pieces =
        expr->op == OP_FIELD ? layout_pieces(probe->checker->layout, expr) : (PieceList){0};
    FOR_EACH (Piece, piece, pieces)
        cell_of(probe, piece.container)->zeros |= piece.zeros;
}

static Bits read_field(Probe *probe, const Expr *bits) {
    Bits value = bits_of(bits->width, 0);
    uint32_t found = 0;
    const PieceList pieces = layout_pieces(probe->checker->layout, bits);
    FOR_EACH (Piece, piece, pieces) {
        value = bits_deposit(value, piece.lo - bits->lo,
                             bits_of(piece.width, cell_of(probe, piece.container)->value >> piece.offset));
        found += piece.width;
    }
    probe->lacks_bits |= found < bits->width;
    return value;
}

static Bits read_data(const Probe *probe, const Expr *data) {
    const uint64_t key = (uint64_t)(data->unit ? data->unit->id + 1 : 0) << 40 | (uint64_t)(data->index + 1)
                                                                                     << 20;
    Bits whole = {0};
    for (uint32_t word = data->lo / 64; word <= (data->lo + data->width - 1) / 64; word++)
        whole = bits_concat(bits_of(64, made_up(probe, key + word)), whole);
    return bits_slice(whole, data->lo % 64, data->width);
}

static Bits evaluate(Probe *probe, const Expr *expr) {
    if (expr->op == OP_FIELD)
        return read_field(probe, expr);
    if (expr->op != OP_HASH && !op_is_pure(expr->op))
        return read_data(probe, expr);
    Bits *args = NEW_ARRAY(Bits, expr->args.len);
    FOR_EACH (const Expr *, arg, expr->args)
        args[arg_index] = evaluate(probe, arg);
    return expr->op == OP_HASH ? hash_value(expr, args) : expr_apply(expr, args);
}

static void run_statement(Probe *probe, const Stmt *stmt) {
    probe->lacks_bits = stmt->kind != STMT_ASSIGN;
    const Bits value = probe->lacks_bits ? (Bits){0} : evaluate(probe, stmt->value);
    const PieceList pieces = layout_pieces(probe->checker->layout, stmt->target);
    FOR_EACH (Piece, piece, pieces) {
        Cell *cell = cell_of(probe, piece.container);
        cell->written |= slice_mask(&piece);
        cell->scratch |= piece.scratch;
        cell->known |= probe->lacks_bits ? 0 : slice_mask(&piece);
        cell->wanted |= (uint32_t)bits_low(bits_slice(value, piece.lo - stmt->target->lo, piece.width))
                        << piece.offset;
    }
}

static uint32_t slot_value(Probe *probe, DataPartList parts) {
    uint32_t slot = (uint32_t)made_up(probe, 0);
    FOR_EACH (const DataPart *, part, parts) {
        const bool counts = !part->condition || !bits_is_zero(evaluate(probe, part->condition));
        const uint32_t value = counts ? (uint32_t)bits_low(evaluate(probe, part->value)) : 0,
                       offset = part->offset % 32;
        slot = (slot & ~bit_run(offset, part->value->width)) | value << offset;
    }
    return slot;
}

static uint32_t source_value(Probe *probe, const Source *source, bool is_replay) {
    if (!source || source->kind != SOURCE_CONTAINER)
        return source ? slot_value(probe, source->parts) : 0;
    const Cell *cell = cell_of(probe, source->container);
    return is_replay ? cell->result : cell->value;
}

static NumberList run_instructions(Probe *probe, InstructionList instructions, bool is_replay) {
    NumberList results = {0};
    Container carried = 0;
    FOR_EACH (const Instruction *, instruction, instructions) {
        const Container target = instruction->target;
        const AluInput input = {source_value(probe, instruction->first, is_replay),
                                source_value(probe, instruction->second, is_replay),
                                slot_value(probe, instruction->data_mask), carried == target};
        bool carry;
        PUSH(results, instruction_execute(instruction, input, &carry));
        if (container_width(target) == 32 && container_kind(target) == CONTAINER_NORMAL)
            carried = carry && container_number(target) % 2 == 0
                          ? container_of(CONTAINER_NORMAL, 32, container_number(target) + 1)
                          : 0;
    }
    return results;
}

static const char *rule_of(const Instruction *instruction, bool spoils_neighbour) {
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
    case OPCODE_SUB: return spoils_neighbour ? "carry" : "arithmetic-source";
    case OPCODE_ADD_CARRY:
    case OPCODE_SUB_CARRY: return spoils_neighbour ? "carry" : "wide-arithmetic";
    default: break;
    }
    if (spoils_neighbour)
        return "neighbour";
    return opcode == OPCODE_DEPOSIT ? "deposit-source" : "source-alignment";
}

static void compare(Probe *probe, const Instruction *instruction) {
    const Cell *cell = cell_of(probe, instruction->target);
    const uint32_t kept =
        layout_occupied(probe->checker->layout, cell->container) & ~cell->written & ~cell->scratch;
    const bool is_wrong = (cell->result ^ cell->wanted) & cell->known,
               spoils = (cell->result ^ cell->value) & kept;
    if (is_wrong || spoils)
        breach(probe->checker, instruction->pos, rule_of(instruction, spoils),
               "in action %s, the `%s` of %s %s", probe->action->name, instruction_mnemonic(instruction),
               container_name(cell->container),
               spoils ? "changes bits of another field" : "does not give what the statements ask");
}

static void compare_replay(Probe *probe, InstructionList instructions) {
    const NumberList again = run_instructions(probe, instructions, true);
    FOR_EACH (const Instruction *, instruction, instructions) {
        const Cell *cell = cell_of(probe, instruction->target);
        if ((again.at[instruction_index] ^ cell->result) & cell->written)
            breach(probe->checker, instruction->pos, "replay",
                   "in action %s, %s gets another value if the clause runs twice", probe->action->name,
                   container_name(cell->container));
    }
}

static void run_round(Probe *probe, InstructionList instructions) {
    FOR_EACH (Cell *, cell, probe->cells) {
        const uint32_t all = bit_run(0, container_width(cell->container));
        cell->value = cell->result = (uint32_t)made_up(probe, cell->container) & all & ~cell->zeros;
        cell->wanted = 0;
    }
    FOR_EACH (const Stmt *, stmt, probe->action->body)
        if (stmt->target)
            run_statement(probe, stmt);
    const NumberList results = run_instructions(probe, instructions, false);
    FOR_EACH (const Instruction *, instruction, instructions) {
        cell_of(probe, instruction->target)->result = results.at[instruction_index];
        compare(probe, instruction);
    }
    if (module_has_feature(probe->checker->module, FEATURE_REPLAY) || probe->checker->chip->replay)
        compare_replay(probe, instructions);
}

void probe_clause(Checker *checker, const Action *action, InstructionList instructions) {
    Probe probe = {.checker = checker, .action = action};
    FOR_EACH (const Stmt *, stmt, action->body) {
        expr_visit(stmt->target, note_field, &probe);
        expr_visit(stmt->value, note_field, &probe);
    }
    FOR_EACH (const Instruction *, instruction, instructions)
        cell_of(&probe, instruction->target)->has_instruction = true;
    for (; probe.round < ROUNDS; probe.round++)
        run_round(&probe, instructions);
    FOR_EACH (const Cell *, cell, probe.cells)
        if (cell->written && !cell->has_instruction)
            breach(checker, action->pos, "no-instruction",
                   "action %s writes %s, but has no instruction for it", action->name,
                   container_name(cell->container));
}
