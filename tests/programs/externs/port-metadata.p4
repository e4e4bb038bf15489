// Each port brings its own data to the parser.
// model: no, its harness sets this data as a table
#define TYPES \
    struct port_t { bit<32> tenant; bit<16> zone; }
#define META \
    port_t port;
#define START \
    md.port = port_metadata_unpack<port_t>(pkt);
#define BODY \
    hdr.p.b = md.port.tenant; hdr.p.d = md.port.zone;
#include "frame.p4"
