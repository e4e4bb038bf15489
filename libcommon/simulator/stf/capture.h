// Packets in pcap files. These exit 2 if a file cannot be read or written.
#ifndef SIMULATOR_CAPTURE_H
#define SIMULATOR_CAPTURE_H

#include "../device/bytes.h"
#include "pipefit/diag.h"

typedef struct {
    Bytes bytes;
    uint64_t time; // in nanoseconds
} CapturedPacket;

typedef LIST_OF(CapturedPacket) CapturedList;

// Where to keep the packets that leave one port, or any.
typedef struct {
    const char *path;
    bool has_port;
    uint32_t port;
    CapturedList packets;
} Capture;

typedef LIST_OF(Capture *) CaptureList;

// From [PORT:]FILE.
Capture *capture_new(const char *argument);
void capture_write(const Capture *capture);
// `pos` is where the file is named.
CapturedList capture_read(const char *path, Pos pos);

#endif
