// The intrinsic data that the chip puts before a packet for a parser to read.
#ifndef SIMULATOR_PREFIX_H
#define SIMULATOR_PREFIX_H

#include "device.h"

// Each prefix starts with a field of this width, which ends in the port.
enum { PORT_FIELD_BITS = 16 };

// The optional fields that follow it in egress, in order.
typedef enum {
    EGRESS_ENQUEUE_DEPTH,
    EGRESS_ENQUEUE_CONGESTION,
    EGRESS_ENQUEUE_TIME,
    EGRESS_DEQUEUE_DEPTH,
    EGRESS_DEQUEUE_CONGESTION,
    EGRESS_POOL_CONGESTION,
    EGRESS_DELAY,
    EGRESS_RID,
    EGRESS_FIRST_OF_RID,
    EGRESS_QUEUE,
    EGRESS_CLASS,
    EGRESS_DEFLECTION,
    EGRESS_LENGTH,
    EGRESS_FIELD_COUNT,
} EgressField;

// How many bytes the prefix has up to the end of this field, if it has all of them.
uint32_t egress_field_end(EgressField field);

// A copy of a packet on its way from the traffic manager to a port.
typedef struct {
    Bytes packet;
    uint32_t arrival_length; // before the ingress deparser changed it
    uint32_t port;
    uint32_t queue, class;
    uint32_t rid;
    bool is_first_of_rid;
} Queued;

// `data` is the port's metadata, or else what a resubmit carries.
Bytes ingress_prefix(const Device *device, uint32_t port, bool is_resubmitted, Bytes data);
// Has only the optional fields that the program asks for.
Bytes egress_prefix(const Device *device, const Program *program, const Queued *queued);

#endif
