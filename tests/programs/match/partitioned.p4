// ALPM in its three forms, and ATCAM.
// model: no, its harness cannot fill partitions
#include "../tables.p4"

INGRESS {
    Alpm(number_partitions = 2048, subtrees_per_partition = 2) plain;
    Alpm(number_partitions = 1024, subtrees_per_partition = 2, atcam_subset_width = 16, shift_granularity = 4) subsets;
    Atcam(16) partitions;
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_b(bit<8> v) { hdr.r.b = v; }
    action set_c(bit<16> v) { hdr.r.c = v; }
    action set_d(bit<32> v) { hdr.r.d = v; }
    table whole { key = { hdr.k.a : exact; hdr.k.d : lpm; } actions = { set_a; } size = 32768; alpm = plain; }
    table subset { key = { hdr.k.a : exact; hdr.k.d : lpm; } actions = { set_b; } size = 4096; alpm = subsets; }
    @alpm(1) @alpm_atcam_exclude_field_msbs(hdr.k.a) @alpm_atcam_exclude_field_msbs(hdr.k.mac, 7)
    table excluding { key = { hdr.k.a : exact; hdr.k.mac : lpm; } actions = { set_c; } size = 2048; }
    table ternary_in_sram {
        key = { hdr.k.n : atcam_partition_index; hdr.k.c : ternary; hdr.k.m : exact; }
        actions = { set_d; }
        size = 128;
        atcam = partitions;
    }
    apply { FORWARD; whole.apply(); subset.apply(); excluding.apply(); ternary_in_sram.apply(); }
}

TABLES_MAIN
