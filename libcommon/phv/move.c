// Selects an instruction that only moves bits: set, deposit-field, byte-rotate-merge, bitmasked-set or a
// shift. The runs are sorted into at most two sources, each a rotated container or data, and the instructions
// are tried from the one that needs the least action data to the one that needs the most.
#include "pipefit/expr.h"
#include "selection.h"

// The target's bits that come from one container under one rotation.
typedef struct {
    Container container;
    uint32_t rotation;
    uint32_t mask;
    uint32_t zeros; // the target's bits for which it would supply zero
} RotatedSource;

typedef struct {
    Selection *selection;
    RotatedSource inputs[2];
    uint32_t input_count;
    Data data;
    bool is_conditional;
} Move;

static bool add_input(Move *move, RotatedSource input) {
    for (uint32_t i = 0; i < move->input_count; i++) {
        RotatedSource *known = &move->inputs[i];
        if (known->container == input.container && known->rotation == input.rotation) {
            known->mask |= input.mask;
            known->zeros |= input.zeros;
            return true;
        }
    }
    if (move->input_count == COUNT_OF(move->inputs))
        return false;
    move->inputs[move->input_count++] = input;
    return true;
}

// Sorts the runs by source. The bits that are known to be zero are kept, or else written with zero.
static bool gather(Move *move, bool writes_zeros) {
    const Selection *selection = move->selection;
    uint32_t kept = selection->kept;
    if (writes_zeros) {
        kept &= ~selection->cleared;
        data_add_constant(&move->data, selection->cleared, 0);
    }
    for (const Run *run = selection->runs; run < selection->runs + selection->run_count; run++) {
        const Term *term = &run->a;
        move->is_conditional |= run->condition != NULL;
        if (term->kind == TERM_CONSTANT || term->kind == TERM_DATA)
            data_add_term(&move->data, run, term);
        else if (term->kind == TERM_CONTAINER && !run->is_sign &&
                 !add_input(move,
                            (RotatedSource){term->container, term->rotation, run_mask(run),
                                            rotate_right(term->zeros, term->rotation, selection->width)}))
            return false;
    }
    return !(kept || move->is_conditional) ||
           add_input(move, (RotatedSource){selection->target, .mask = kept});
}

// Takes zeros from the source containers that are known to have them, so that the data need not.
static void use_known_zeros(Move *move) {
    for (uint32_t i = 0; i < move->input_count; i++) {
        const uint32_t supplied = move->inputs[i].zeros & move->data.constant_mask & ~move->data.constant;
        move->inputs[i].mask |= supplied;
        move->data.constant_mask &= ~supplied;
    }
}

static uint32_t data_bits(const Move *move) {
    return move->data.constant_mask | move->data.variable_mask;
}

static uint32_t span_of(uint32_t mask) {
    if (mask)
        return bit_run(lowest_bit(mask), bit_length(mask) - lowest_bit(mask));
    return 0;
}

static uint32_t whole_bytes(uint32_t mask) {
    for (uint32_t lo = 0; lo < 32; lo += 8)
        if (mask & bit_run(lo, 8))
            mask |= bit_run(lo, 8);
    return mask;
}

static Source *input_source(const RotatedSource *input) {
    return container_source(input->container, input->rotation);
}

static Instruction *merge(Opcode opcode, Source *first, uint32_t mask, const RotatedSource *rest) {
    if (!first)
        return NULL;
    return MAKE(Instruction, .opcode = opcode, .first = first, .second = input_source(rest), .mask = mask);
}

static bool can_deposit(uint32_t mask, const RotatedSource *rest) {
    return !rest->rotation && !(span_of(mask) & rest->mask);
}

static bool can_merge_bytes(uint32_t mask, const RotatedSource *rest) {
    return rest->rotation % 8 == 0 && !(whole_bytes(mask) & rest->mask);
}

static Instruction *set(Opcode opcode, Source *source) {
    if (source)
        return MAKE(Instruction, .opcode = opcode, .first = source);
    return NULL;
}

static Instruction *move_data(Move *move) {
    Selection *selection = move->selection;
    const Data *data = &move->data;
    const RotatedSource rest = {.container = selection->target};
    const bool is_mocha_or_dark = container_kind(selection->target) != CONTAINER_NORMAL;
    Source *constant = data_as_constant(selection, data, is_mocha_or_dark ? 0 : 1);
    if (constant && !constant->rotation)
        return set(OPCODE_SET, constant);
    if (is_mocha_or_dark)
        return set(OPCODE_SET, data_as_slot(selection, data, 0));
    if (!data->variable_mask &&
        bit_length(data->constant) <= selection->layout->chip->phv->load_constant_bits)
        return set(OPCODE_LOAD_CONST,
                   MAKE(Source, .kind = SOURCE_CONSTANT, .constant = (int32_t)data->constant));
    Instruction *whole = NULL;
    if (!constant && span_of(data_bits(move)) == selection->all)
        whole = set(OPCODE_SET, data_as_slot(selection, data, 0));
    if (whole)
        return whole;
    return merge(OPCODE_DEPOSIT, data_as_source(selection, data, 1), span_of(data_bits(move)), &rest);
}

static Instruction *move_one_input(const Move *move) {
    const RotatedSource *input = &move->inputs[0];
    if (!input->rotation)
        return set(OPCODE_SET, input_source(input));
    return merge(OPCODE_DEPOSIT, input_source(input), span_of(input->mask),
                 &(RotatedSource){.container = move->selection->target});
}

static Instruction *move_two_inputs(const Move *move) {
    for (uint32_t i = 0; i < 2; i++) {
        const RotatedSource *a = &move->inputs[i], *b = &move->inputs[1 - i];
        const uint32_t low = bit_run(0, move->selection->width - a->rotation);
        if (can_deposit(a->mask, b))
            return merge(OPCODE_DEPOSIT, input_source(a), span_of(a->mask), b);
        if (a->rotation % 8 == 0 && can_merge_bytes(a->mask, b))
            return merge(OPCODE_BYTE_MERGE, input_source(a), whole_bytes(a->mask), b);
        if (a->rotation == b->rotation && !(a->mask & low) && !(b->mask & ~low))
            return MAKE(Instruction, .opcode = OPCODE_FUNNEL, .first = container_source(a->container, 0),
                        .second = container_source(b->container, 0), .count = a->rotation);
    }
    return selection_fail(move->selection,
                          "the bits of its two sources are interleaved, or both need rotating");
}

static Instruction *shift(Opcode opcode, Container source, uint32_t count) {
    return MAKE(Instruction, .opcode = opcode, .second = container_source(source, 0), .count = count);
}

// A shift brings in zeros, and takes what else it needs from the source's known ones.
static Instruction *shift_input(const Move *move) {
    const RotatedSource *input = &move->inputs[0];
    if (move->data.variable_mask || move->data.constant || !input->rotation)
        return NULL;
    const uint32_t count = move->selection->width - input->rotation, low = bit_run(0, count);
    const uint32_t zeros = move->data.constant_mask & ~input->zeros;
    if (!(input->mask & low) && !(zeros & ~low))
        return shift(OPCODE_SHL, input->container, count);
    if (!(input->mask & ~low) && !(zeros & low))
        return shift(OPCODE_SHR_UNSIGNED, input->container, input->rotation);
    return NULL;
}

static Instruction *shift_signed(const Move *move) {
    Selection *selection = move->selection;
    const RotatedSource *input = &move->inputs[0];
    const uint32_t count = move->input_count ? input->rotation : selection->width - 1;
    const uint32_t low = bit_run(0, selection->width - count);
    Container source = move->input_count ? input->container : 0;
    bool fits = move->input_count < 2 && !data_bits(move) && !(input->mask & ~low);
    for (const Run *run = selection->runs; run < selection->runs + selection->run_count; run++) {
        if (!run->is_sign || run->a.kind != TERM_CONTAINER)
            continue;
        if (!source)
            source = run->a.container;
        fits &= run->a.container == source && (run->offset + run->a.rotation + 1) % selection->width == 0 &&
                run->offset + count + 1 >= selection->width;
    }
    if (fits)
        return shift(OPCODE_SHR_SIGNED, source, count);
    return selection_fail(selection, "a signed shift needs its operand at the top of one container");
}

static Instruction *bitmasked_set(const Move *move) {
    Data data = move->data, mask = {0};
    const RotatedSource *rest = &move->inputs[0];
    if (rest->rotation)
        return selection_fail(move->selection, "a rotated source cannot be merged with this action data");
    data_add_constant(&data, rest->mask, 0);
    data_add_constant(&mask, rest->mask | move->data.constant_mask, move->data.constant_mask);
    FOR_EACH (const DataPart *, part, data.variables) {
        if (part->value->op == OP_HASH || part->value->op == OP_RESULT)
            return selection_fail(move->selection,
                                  "a hash or an extern's result can fill only one run of bits");
        if (part->condition)
            PUSH(mask.variables, MAKE(DataPart, .offset = part->offset, .condition = part->condition,
                                      .value = expr_const(bits_ones(part->value->width))));
        else
            data_add_constant(&mask, bit_run(part->offset, part->value->width), UINT32_MAX);
    }
    Instruction *instruction = merge(OPCODE_BITMASKED_SET, data_as_slot(move->selection, &data, 0), 0, rest);
    instruction->data_mask = data_as_slot(move->selection, &mask, 0)->parts;
    return instruction;
}

static Instruction *move_data_and_input(Move *move) {
    Selection *selection = move->selection;
    const RotatedSource *rest = &move->inputs[0];
    const uint32_t bits = data_bits(move);
    if (move->is_conditional)
        return bitmasked_set(move);
    Instruction *found = shift_input(move);
    if (!found && can_deposit(bits, rest))
        found = merge(OPCODE_DEPOSIT, data_as_source(selection, &move->data, 1), span_of(bits), rest);
    if (!found && can_merge_bytes(bits, rest))
        found = merge(OPCODE_BYTE_MERGE, data_as_source(selection, &move->data, 8), whole_bytes(bits), rest);
    if (!found)
        found = select_logic(selection);
    return found ? found : bitmasked_set(move);
}

static Instruction *select_for(Move *move) {
    Selection *selection = move->selection;
    for (const Run *run = selection->runs; run < selection->runs + selection->run_count; run++)
        if (run->is_sign && run->a.kind == TERM_CONTAINER)
            return shift_signed(move);
    if (!move->input_count)
        return move_data(move);
    if (move->input_count == 1)
        return data_bits(move) ? move_data_and_input(move) : move_one_input(move);
    if (data_bits(move))
        return selection_fail(selection, "it has more than two sources");
    return move_two_inputs(move);
}

static Instruction *try_move(Selection *selection, bool writes_zeros) {
    Move move = {.selection = selection};
    if (!gather(&move, writes_zeros))
        return selection_fail(selection, "it has more than two sources");
    Instruction *found = select_for(&move);
    if (found || !move.data.constant_mask)
        return found;
    use_known_zeros(&move);
    return select_for(&move);
}

Instruction *select_move(Selection *selection) {
    Instruction *found = try_move(selection, true);
    if (!found && selection->cleared)
        found = try_move(selection, false);
    return found;
}
