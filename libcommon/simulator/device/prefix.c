// Builds the intrinsic metadata that the chip puts before a packet, for the ingress parser and for the egress
// parser.
#include "prefix.h"

enum { RESUBMIT_FLAG = 0x8000, DEPTH_BITS = 19, CONGESTION_BITS = 2 };

// In the order of EgressField.
static const uint8_t EGRESS_FIELD_BYTES[EGRESS_FIELD_COUNT] = {3, 1, 4, 3, 1, 1, 4, 2, 1, 1, 1, 1, 2};

uint32_t egress_field_end(EgressField field) {
    uint32_t end = PORT_FIELD_BITS / BYTE_BITS;
    for (EgressField earlier = 0; earlier <= field; earlier++)
        end += EGRESS_FIELD_BYTES[earlier];
    return end;
}

Bytes ingress_prefix(const Device *device, uint32_t port, bool is_resubmitted, Bytes data) {
    Bytes prefix = {0};
    const uint32_t flag = is_resubmitted ? RESUBMIT_FLAG : 0;
    bytes_put(&prefix, bits_of(PORT_FIELD_BITS, port | flag));
    bytes_put(&prefix, bits_of(TIMESTAMP_BITS, device->now));
    data.len = MIN(data.len, device->chip->parser->port_metadata_bytes);
    APPEND(prefix, data);
    bytes_resize(&prefix, device->chip->parser->ingress_prefix_bytes);
    return prefix;
}

static uint32_t optional_fields(const Program *program) {
    const Bundle *bundle = program->pipe->bundle;
    for (uint32_t i = 0; bundle && i < bundle->parsers.len; i++)
        if (bundle->parsers.at[i]->gress == GRESS_EGRESS)
            return bundle->parsers.at[i]->prefix_fields;
    return UINT32_MAX;
}

// No packet ever waits here, so the queues' depths, congestion and delays are zero, or junk.
Bytes egress_prefix(const Device *device, const Program *program, const Queued *queued) {
    const uint64_t time_mask = low_mask(device->chip->parser->queue_time_bits);
    const uint64_t values[EGRESS_FIELD_COUNT] = {
        [EGRESS_ENQUEUE_DEPTH] = junk_number(device, 1) & low_mask(DEPTH_BITS),
        [EGRESS_ENQUEUE_CONGESTION] = junk_number(device, 2) & low_mask(CONGESTION_BITS),
        [EGRESS_ENQUEUE_TIME] = device->now & time_mask,
        [EGRESS_DEQUEUE_DEPTH] = junk_number(device, 3) & low_mask(DEPTH_BITS),
        [EGRESS_DEQUEUE_CONGESTION] = junk_number(device, 4) & low_mask(CONGESTION_BITS),
        [EGRESS_POOL_CONGESTION] = junk_number(device, 5),
        [EGRESS_DELAY] = junk_number(device, 6) & time_mask,
        [EGRESS_RID] = queued->rid,
        [EGRESS_FIRST_OF_RID] = queued->is_first_of_rid,
        [EGRESS_QUEUE] = queued->queue,
        [EGRESS_CLASS] = queued->class,
        [EGRESS_LENGTH] = queued->arrival_length,
    };
    Bytes prefix = {0};
    bytes_put(&prefix, bits_of(PORT_FIELD_BITS, queued->port));
    FOR_EACH_BIT (i, optional_fields(program) & low_mask(EGRESS_FIELD_COUNT))
        bytes_put(&prefix, bits_of(BYTE_BITS * EGRESS_FIELD_BYTES[i], values[i]));
    const uint32_t alignment = device->chip->parser->egress_prefix_alignment;
    if (alignment > 1)
        bytes_resize(&prefix, MAX(round_up(prefix.len, alignment), LEAST_ALIGNED_PREFIX_BYTES));
    return prefix;
}
