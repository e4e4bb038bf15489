// An annotation may name the partition index, in place of its match kind.
// model: no, its harness has no ATCAM
// driver: yes
#define LOCALS \
    action mark(bit<32> value) { hdr.p.b = value; } \
    @atcam_partition_index("hdr.p.g") @atcam_number_partitions(256) @user_annotation("rules", "v\"2") \
    table rules { key = { hdr.p.g : exact; hdr.p.a : ternary; } actions = { mark; } size = 1024; }
#define BODY rules.apply();
#include "../cases/frame.p4"
