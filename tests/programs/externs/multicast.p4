// Each copy knows its replication ID. Exclusion IDs leave out a node, or a port.
// model: no, its harness has no multicast groups
#define BODY \
    invalidate(tm.ucast_egress_port); \
    tm.mcast_grp_a = hdr.p.a[15:0]; \
    tm.level1_exclusion_id = hdr.p.c; \
    tm.rid = hdr.p.d; \
    tm.level2_exclusion_id = (bit<9>)hdr.p.e; \
    tm.copy_to_cpu = hdr.p.f[0:0];
#define EGRESS_BODY \
    hdr.p.d = intr.egress_rid; hdr.p.f = (bit<8>)intr.egress_rid_first;
#include "frame.p4"
