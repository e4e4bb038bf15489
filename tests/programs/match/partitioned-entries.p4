// ALPM and ATCAM tables with constant entries.
#include "../tables.p4"

INGRESS {
    Alpm(number_partitions = 1024, subtrees_per_partition = 2) trie;
    Atcam(16) partitions;
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_b(bit<8> v) { hdr.r.b = v; }
    action set_c(bit<16> v) { hdr.r.c = v; }
    table routes {
        key = { hdr.k.c : lpm; }
        actions = { set_a; }
        size = 4096;
        alpm = trie;
        const entries = { 0x1200 &&& 0xFF00 : set_a(1); 0x1234 : set_a(2); }
    }
    @alpm(1) table annotated {
        key = { hdr.k.c : lpm; }
        actions = { set_b; }
        const entries = { 0x1234 : set_b(3); }
    }
    table rules {
        key = { hdr.k.a : atcam_partition_index; hdr.k.b : ternary; }
        actions = { set_c; }
        atcam = partitions;
        const entries = { (1, 0x20 &&& 0xF0) : set_c(4); (2, _) : set_c(5); }
    }
    apply { FORWARD; routes.apply(); annotated.apply(); rules.apply(); }
}

TABLES_MAIN
