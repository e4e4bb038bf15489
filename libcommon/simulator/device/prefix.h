// The intrinsic data that the chip puts before a packet for a parser to read.
#ifndef SIMULATOR_PREFIX_H
#define SIMULATOR_PREFIX_H

#include "device.h"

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
