// Entries store a hash of a long key.
// model: no, its harness cannot write a proxy hash
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t {
        key = { hdr.k.ip : exact; hdr.k.mac : exact; }
        actions = { set_a; }
        size = 16384;
        proxy_hash = Hash<bit<16>>(HashAlgorithm_t.CRC16);
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
