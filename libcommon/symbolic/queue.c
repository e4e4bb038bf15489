// For tests: the way from ingress to egress. A proof lets any packet come to egress, but a test has to send
// one in, so here the egress parser reads what the source's ingress deparser has emitted.
#include "world.h"

// A chunk of the packet, and when it starts at an offset.
typedef struct {
    const Chunk *chunk;
    uint32_t offset;
    Lit when;
} Placing;

typedef struct Queue {
    LIST_OF(Placing) placings;
    VectorList bytes; // once they are asked for
} Queue;

static Queue *queue_of(World *world) {
    if (world->queue)
        return world->queue;
    Queue *queue = world->queue = NEW(Queue);
    const ChunkList chunks = coalesced(world->ingress->packet);
    LitList ends = {0}; // by length, when the chunks so far have it
    PUSH(ends, LIT_TRUE);
    for (const Chunk *chunk = chunks.at; chunk < chunks.at + chunks.len; chunk++) {
        const uint32_t size = chunk->bytes.width / BYTE_BITS;
        LitList next = {NEW_ARRAY(Lit, ends.len + size), ends.len + size, 0};
        FOR_EACH (Lit, is_end, ends) {
            const Lit starts = lit_and(is_end, chunk->when);
            if (starts != LIT_FALSE)
                PUSH(queue->placings, (Placing){chunk, is_end_index, starts});
            next.at[is_end_index] = lit_or(next.at[is_end_index], lit_and(is_end, lit_not(chunk->when)));
            next.at[is_end_index + size] = starts;
        }
        ends = next;
    }
    return queue;
}

Vector queued_byte(World *world, uint32_t depth) {
    Queue *queue = queue_of(world);
    const uint32_t offset = depth - egress_prefix_bytes(world->devices[0]->chip);
    while (queue->bytes.len <= offset)
        PUSH(queue->bytes, (Vector){0});
    Vector *byte = &queue->bytes.at[offset];
    if (byte->width)
        return *byte;
    *byte = vector_number(BYTE_BITS, 0);
    FOR_EACH (Placing, placing, queue->placings) {
        const Vector bytes = placing.chunk->bytes;
        const uint32_t end = BYTE_BITS * (offset - placing.offset + 1);
        if (placing.offset <= offset && end <= bytes.width)
            *byte = vector_mux(placing.when, vector_slice(bytes, bytes.width - end, BYTE_BITS), *byte);
    }
    // The translation is given the same bits, so none is left to its choice.
    byte->undefined = world->translation ? NULL : byte->undefined;
    return *byte;
}

static Result unicast_port(const World *world) {
    return behaviour_signal(world->ingress, ".ucast_egress_port", PORT_BITS);
}

static Vector with_field(Vector prefix, EgressField field, Vector value) {
    const uint32_t end = BYTE_BITS * egress_field_end(field);
    return vector_deposit(prefix, prefix.width - end, value);
}

Vector queued_prefix(World *world) {
    const Result port = unicast_port(world);
    Device *device = world->devices[0];
    device->now = PACKET_NANOSECONDS;
    const Bytes idle = egress_prefix(device, device_program(device, world->source_pipe), &(Queued){0});
    Vector prefix = vector_const(bits_from_bytes(BYTE_BITS * idle.len, idle.at, idle.len));
    const Vector copy_port = vector_number(PORT_BITS, world_copy_port(world));
    prefix = vector_deposit(prefix, prefix.width - PORT_FIELD_BITS,
                            vector_mux(port.is_set, port.value, copy_port));
    prefix = with_field(prefix, EGRESS_FIRST_OF_RID, vector_repeat(1, lit_not(port.is_set)));
    prefix =
        with_field(prefix, EGRESS_QUEUE, behaviour_signal(world->ingress, "_for_tm.qid", BYTE_BITS).value);
    prefix =
        with_field(prefix, EGRESS_CLASS, behaviour_signal(world->ingress, ".ingress_cos", BYTE_BITS).value);
    return with_field(prefix, EGRESS_LENGTH, world_length(world));
}

Lit world_reaches_egress(World *world) {
    const Behaviour *ingress = world->ingress;
    const Result port = unicast_port(world);
    const Vector groups = vector_concat(behaviour_signal(ingress, ".mcast_grp_a", 16).value,
                                        behaviour_signal(ingress, ".mcast_grp_b", 16).value);
    const Lit is_sent =
        lit_mux(port.is_set, world_is_own_port(world, port.value), lit_not(vector_is_zero(groups)));
    const Lit bypasses = behaviour_signal(ingress, ".bypass_egress", 1).value.bits[0];
    return lit_and(lit_and(behaviour_forwards(ingress), is_sent),
                   lit_not(lit_or(bypasses, behaviour_resubmits(ingress))));
}

ChunkList coalesced(ChunkList chunks) {
    ChunkList whole = {0};
    for (uint32_t first = 0, end = 0; first < chunks.len; first = end) {
        VectorList parts = {0};
        for (; end < chunks.len && chunks.at[end].when == chunks.at[first].when; end++)
            PUSH(parts, chunks.at[end].bytes);
        if (chunks.at[first].when != LIT_FALSE)
            PUSH(whole, (Chunk){chunks.at[first].when, vector_join(parts), chunks.at[first].pos});
    }
    return whole;
}
