// The driver would take both slices for the partition index.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    table t {
        key = {
            hdr.k.c[3:0] : atcam_partition_index; // error: would not know the partition index
            hdr.k.c[15:8] : ternary;
        }
        actions = { set_a; }
    }
    apply { FORWARD; t.apply(); }
}

TABLES_MAIN
