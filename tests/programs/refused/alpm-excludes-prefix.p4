// A partition must match some of the prefix.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    @alpm_atcam_exclude_field_msbs(hdr.k.d) // error: from 1 to 31 bits
    @alpm(1) table t { key = { hdr.k.d : lpm; } actions = { set_a; } }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
