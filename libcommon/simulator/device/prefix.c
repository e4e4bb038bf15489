#include "prefix.h"

enum {
    PORT_FIELD_BITS = 16,
    RESUBMIT_FLAG = 0x8000,
    DEPTH_BITS = 19,
    CONGESTION_BITS = 2,

};

Bytes ingress_prefix(const Device *device, uint32_t port, bool is_resubmitted, Bytes data) {
    Bytes prefix = {0};
    bytes_put(&prefix, bits_of(PORT_FIELD_BITS, port | (is_resubmitted ? RESUBMIT_FLAG : 0)));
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
    const struct {
        uint32_t bytes;
        uint64_t value;
    } fields[] = {
        {3, junk_number(device, 1) & low_mask(DEPTH_BITS)},
        {1, junk_number(device, 2) & low_mask(CONGESTION_BITS)},
        {4, device->now & time_mask},
        {3, junk_number(device, 3) & low_mask(DEPTH_BITS)},
        {1, junk_number(device, 4) & low_mask(CONGESTION_BITS)},
        {1, junk_number(device, 5)},
        {4, junk_number(device, 6) & time_mask},
        {2, queued->rid},
        {1, queued->is_first_of_rid},
        {1, queued->queue},
        {1, queued->class},
        {1, 0},
        {2, queued->arrival_length},
    };
    Bytes prefix = {0};
    bytes_put(&prefix, bits_of(PORT_FIELD_BITS, queued->port));
    FOR_EACH_BIT (i, optional_fields(program) & low_mask(COUNT_OF(fields)))
        bytes_put(&prefix, bits_of(8 * fields[i].bytes, fields[i].value));
    const uint32_t alignment = device->chip->parser->egress_prefix_alignment;
    if (alignment > 1)
        bytes_resize(&prefix, MAX(round_up(prefix.len, alignment), LEAST_ALIGNED_PREFIX_BYTES));
    return prefix;
}
