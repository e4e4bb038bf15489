// For tests: the bytes that one pass of a packet gets from the pass before. A proof lets any packet come to a
// parser, but a test has to send one in, so here a parser reads what an earlier deparser has emitted.
//
// Each chunk may be absent, so the packet is a shifter: from the last chunk to the first, each that is
// present pushes the rest back by its length. A byte's multiplexers are made when a parser first looks at it.
#include "world.h"

typedef struct Queue {
    ChunkList chunks;
    VectorList *bytes; // for each chunk, those of the packet from that chunk on
} Queue;

static Vector byte_from(Queue *queue, uint32_t first, uint32_t offset) {
    if (first == queue->chunks.len)
        return vector_number(BYTE_BITS, 0);
    VectorList *known = &queue->bytes[first];
    while (known->len <= offset)
        PUSH(*known, (Vector){0});
    if (known->at[offset].width)
        return known->at[offset];
    const Chunk chunk = queue->chunks.at[first];
    const uint32_t size = chunk.bytes.width / BYTE_BITS;
    Vector byte = offset < size ? vector_slice(chunk.bytes, BYTE_BITS * (size - 1 - offset), BYTE_BITS)
                                : byte_from(queue, first + 1, offset - size);
    if (chunk.when != LIT_TRUE)
        byte = vector_mux(chunk.when, byte, byte_from(queue, first + 1, offset));
    return known->at[offset] = byte;
}

Vector queued_byte(World *world, uint32_t depth) {
    TestPass *pass = LAST(world->passes);
    if (!pass->queue) {
        const ChunkList chunks = coalesced(pass->input);
        pass->queue = MAKE(Queue, chunks, NEW_ARRAY(VectorList, chunks.len));
    }
    Vector byte = byte_from(pass->queue, 0, depth - pass->prefix.width / BYTE_BITS);
    // The translation is given the same bits, so none is left to its choice.
    byte.undefined = world->translation ? NULL : byte.undefined;
    return byte;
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
