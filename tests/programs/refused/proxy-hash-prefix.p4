// A hash keeps no prefix.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t {
        key = { hdr.k.d : lpm; } // error: a proxy hash table cannot have
        actions = { set_a; }
        proxy_hash = Hash<bit<16>>(HashAlgorithm_t.CRC16);
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
