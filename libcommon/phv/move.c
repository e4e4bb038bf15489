// Instructions that only move bits: set, deposit-field, byte-rotate-merge, bitmasked-set and the shifts.
#include "demand.h"
#include "pipefit/expr.h"

// The target's bits that come from one container under one rotation.
typedef struct {
    Container container;
    uint32_t rotation;
    uint32_t mask;
    uint32_t zeros; // the target's bits for which it would supply zero
} Stream;

typedef struct {
    Demand *demand;
    Stream streams[2];
    uint32_t stream_count;
    Data data;
    bool is_conditional;
} Move;

static bool add_stream(Move *move, Stream stream) {
    for (uint32_t i = 0; i < move->stream_count; i++) {
        Stream *known = &move->streams[i];
        if (known->container == stream.container && known->rotation == stream.rotation) {
            known->mask |= stream.mask;
            known->zeros |= stream.zeros;
            return true;
        }
    }
    if (move->stream_count == COUNT_OF(move->streams))
        return false;
    move->streams[move->stream_count++] = stream;
    return true;
}

// Sorts the runs by source. The bits that are known to be zero are kept, or else written with zero.
static bool gather(Move *move, bool writes_zeros) {
    const Demand *demand = move->demand;
    uint32_t kept = demand->kept;
    if (writes_zeros) {
        kept &= ~demand->cleared;
        data_add_constant(&move->data, demand->cleared, 0);
    }
    for (const Run *run = demand->runs; run < demand->runs + demand->run_count; run++) {
        const Term *term = &run->a;
        move->is_conditional |= run->condition != NULL;
        if (term->kind == TERM_CONSTANT || term->kind == TERM_DATA)
            data_add_term(&move->data, run, term);
        else if (term->kind == TERM_CONTAINER && !run->is_sign &&
                 !add_stream(move, (Stream){term->container, term->rotation, run_mask(run),
                                            rotate_right(term->zeros, term->rotation, demand->width)}))
            return false;
    }
    return !(kept || move->is_conditional) || add_stream(move, (Stream){demand->target, .mask = kept});
}

// Takes from the streams the zeros that they can supply.
static void use_known_zeros(Move *move) {
    for (uint32_t i = 0; i < move->stream_count; i++) {
        const uint32_t supplied = move->streams[i].zeros & move->data.constant_mask & ~move->data.constant;
        move->streams[i].mask |= supplied;
        move->data.constant_mask &= ~supplied;
    }
}

static uint32_t data_bits(const Move *move) {
    return move->data.constant_mask | move->data.variable_mask;
}

static uint32_t span_of(uint32_t mask) {
    return mask ? bit_run(lowest_bit(mask), bit_length(mask) - lowest_bit(mask)) : 0;
}

static uint32_t whole_bytes(uint32_t mask) {
    for (uint32_t lo = 0; lo < 32; lo += 8)
        if (mask & bit_run(lo, 8))
            mask |= bit_run(lo, 8);
    return mask;
}

static Source *stream_source(const Stream *stream) {
    return container_source(stream->container, stream->rotation);
}

static Instruction *merge(Opcode opcode, Source *first, uint32_t mask, const Stream *rest) {
    if (!first)
        return NULL;
    return MAKE(Instruction, .opcode = opcode, .first = first, .second = stream_source(rest), .mask = mask);
}

static bool can_deposit(uint32_t mask, const Stream *rest) {
    return !rest->rotation && !(span_of(mask) & rest->mask);
}

static bool can_merge_bytes(uint32_t mask, const Stream *rest) {
    return rest->rotation % 8 == 0 && !(whole_bytes(mask) & rest->mask);
}

static Instruction *set(Opcode opcode, Source *source) {
    return source ? MAKE(Instruction, .opcode = opcode, .first = source) : NULL;
}

static Instruction *move_data(Move *move) {
    Demand *demand = move->demand;
    const Data *data = &move->data;
    const Stream rest = {.container = demand->target};
    const bool is_plain = container_kind(demand->target) != CONTAINER_NORMAL;
    Source *constant = data_as_constant(demand, data, is_plain ? 0 : 1);
    if (constant && !constant->rotation)
        return set(OPCODE_SET, constant);
    if (is_plain)
        return set(OPCODE_SET, data_as_slot(demand, data, 0));
    if (!data->variable_mask && bit_length(data->constant) <= demand->layout->chip->phv->load_constant_bits)
        return set(OPCODE_LOAD_CONST,
                   MAKE(Source, .kind = SOURCE_CONSTANT, .constant = (int32_t)data->constant));
    Instruction *whole = NULL;
    if (!constant && span_of(data_bits(move)) == demand->all)
        whole = set(OPCODE_SET, data_as_slot(demand, data, 0));
    return whole ? whole
                 : merge(OPCODE_DEPOSIT, data_as_source(demand, data, 1), span_of(data_bits(move)), &rest);
}

static Instruction *move_stream(const Move *move) {
    const Stream *stream = &move->streams[0];
    if (!stream->rotation)
        return set(OPCODE_SET, stream_source(stream));
    return merge(OPCODE_DEPOSIT, stream_source(stream), span_of(stream->mask),
                 &(Stream){.container = move->demand->target});
}

static Instruction *move_two_streams(const Move *move) {
    for (uint32_t i = 0; i < 2; i++) {
        const Stream *a = &move->streams[i], *b = &move->streams[1 - i];
        const uint32_t low = bit_run(0, move->demand->width - a->rotation);
        if (can_deposit(a->mask, b))
            return merge(OPCODE_DEPOSIT, stream_source(a), span_of(a->mask), b);
        if (a->rotation % 8 == 0 && can_merge_bytes(a->mask, b))
            return merge(OPCODE_BYTE_MERGE, stream_source(a), whole_bytes(a->mask), b);
        if (a->rotation == b->rotation && !(a->mask & low) && !(b->mask & ~low))
            return MAKE(Instruction, .opcode = OPCODE_FUNNEL, .first = container_source(a->container, 0),
                        .second = container_source(b->container, 0), .count = a->rotation);
    }
    return demand_refuse(move->demand, "the bits of its two sources are interleaved, or both need rotating");
}

static Instruction *shift(Opcode opcode, Container source, uint32_t count) {
    return MAKE(Instruction, .opcode = opcode, .second = container_source(source, 0), .count = count);
}

// A shift brings in zeros, and takes what else it needs from the source's known ones.
static Instruction *shift_stream(const Move *move) {
    const Stream *stream = &move->streams[0];
    if (move->data.variable_mask || move->data.constant || !stream->rotation)
        return NULL;
    const uint32_t count = move->demand->width - stream->rotation, low = bit_run(0, count);
    const uint32_t zeros = move->data.constant_mask & ~stream->zeros;
    if (!(stream->mask & low) && !(zeros & ~low))
        return shift(OPCODE_SHL, stream->container, count);
    if (!(stream->mask & ~low) && !(zeros & low))
        return shift(OPCODE_SHR_UNSIGNED, stream->container, stream->rotation);
    return NULL;
}

static Instruction *shift_signed(const Move *move) {
    Demand *demand = move->demand;
    const Stream *stream = &move->streams[0];
    const uint32_t count = move->stream_count ? stream->rotation : demand->width - 1;
    const uint32_t low = bit_run(0, demand->width - count);
    Container source = move->stream_count ? stream->container : 0;
    bool fits = move->stream_count < 2 && !data_bits(move) && !(stream->mask & ~low);
    for (const Run *run = demand->runs; run < demand->runs + demand->run_count; run++) {
        if (!run->is_sign || run->a.kind != TERM_CONTAINER)
            continue;
        source = source ? source : run->a.container;
        fits &= run->a.container == source && (run->offset + run->a.rotation + 1) % demand->width == 0 &&
                run->offset + count + 1 >= demand->width;
    }
    return fits ? shift(OPCODE_SHR_SIGNED, source, count)
                : demand_refuse(demand, "a signed shift needs its operand at the top of one container");
}

static Instruction *bitmasked_set(const Move *move) {
    Data data = move->data, mask = {0};
    const Stream *rest = &move->streams[0];
    if (rest->rotation)
        return demand_refuse(move->demand, "a rotated source cannot be merged with this action data");
    data_add_constant(&data, rest->mask, 0);
    data_add_constant(&mask, rest->mask | move->data.constant_mask, move->data.constant_mask);
    FOR_EACH (const DataPart *, part, data.variables) {
        if (part->value->op == OP_HASH || part->value->op == OP_RESULT)
            return demand_refuse(move->demand, "a hash or an extern's result can fill only one run of bits");
        if (part->condition)
            PUSH(mask.variables, MAKE(DataPart, .offset = part->offset, .condition = part->condition,
                                      .value = expr_const(bits_ones(part->value->width))));
        else
            data_add_constant(&mask, bit_run(part->offset, part->value->width), UINT32_MAX);
    }
    Instruction *instruction = merge(OPCODE_BITMASKED_SET, data_as_slot(move->demand, &data, 0), 0, rest);
    instruction->data_mask = data_as_slot(move->demand, &mask, 0)->parts;
    return instruction;
}

static Instruction *move_data_and_stream(Move *move) {
    Demand *demand = move->demand;
    const Stream *rest = &move->streams[0];
    const uint32_t bits = data_bits(move);
    if (move->is_conditional)
        return bitmasked_set(move);
    Instruction *found = shift_stream(move);
    if (!found && can_deposit(bits, rest))
        found = merge(OPCODE_DEPOSIT, data_as_source(demand, &move->data, 1), span_of(bits), rest);
    if (!found && can_merge_bytes(bits, rest))
        found = merge(OPCODE_BYTE_MERGE, data_as_source(demand, &move->data, 8), whole_bytes(bits), rest);
    if (!found)
        found = select_logic(demand);
    return found ? found : bitmasked_set(move);
}

static Instruction *select_for(Move *move) {
    Demand *demand = move->demand;
    for (const Run *run = demand->runs; run < demand->runs + demand->run_count; run++)
        if (run->is_sign && run->a.kind == TERM_CONTAINER)
            return shift_signed(move);
    if (!move->stream_count)
        return move_data(move);
    if (!data_bits(move))
        return move->stream_count == 1 ? move_stream(move) : move_two_streams(move);
    return move->stream_count == 1 ? move_data_and_stream(move)
                                   : demand_refuse(demand, "it has more than two sources");
}

static Instruction *try_move(Demand *demand, bool writes_zeros) {
    Move move = {.demand = demand};
    if (!gather(&move, writes_zeros))
        return demand_refuse(demand, "it has more than two sources");
    Instruction *found = select_for(&move);
    if (found || !move.data.constant_mask)
        return found;
    use_known_zeros(&move);
    return select_for(&move);
}

Instruction *select_move(Demand *demand) {
    Instruction *found = try_move(demand, true);
    return found || !demand->cleared ? found : try_move(demand, false);
}
