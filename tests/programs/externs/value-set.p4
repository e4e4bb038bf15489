// The control plane says which values lead to the second header.
// model: no, its harness cannot fill a value set
#define PARSER_LOCALS \
    value_set<bit<16>>(2) kinds;
#define AFTER_DATA \
    transition select(hdr.p.c) { kinds: second; default: accept; }
#define STATES \
    state second { pkt.extract(hdr.q); transition accept; }
#define BODY \
    if (hdr.q.isValid()) { hdr.p.f = 1; }
#include "frame.p4"
