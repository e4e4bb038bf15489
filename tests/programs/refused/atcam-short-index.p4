// The index must reach every partition.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    Atcam(1024) partitions;
    table t {
        key = { hdr.k.a : atcam_partition_index; hdr.k.d : ternary; } // error: cannot number 1024 partitions
        actions = { set_a; }
        atcam = partitions;
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
