// A selector has one hash, so its tables keep one key though they could each read the field that it copies.
// model: no, its harness has no groups
// driver: yes
#define TABLE(side) table side { \
        key = { hdr.p.e : exact; md.t : selector; hdr.p.f + 1 : selector @name("next"); } \
        actions = { mark; } implementation = spread; size = 512; \
    }
#define LOCALS \
    Hash<bit<16>>(HashAlgorithm_t.CRC16) pick; \
    @selector_max_group_size(8) @selector_num_max_groups(2000) \
    ActionSelector(2048, pick, SelectorMode_t.FAIR) spread; \
    action mark(bit<32> value) { hdr.p.b = value; } \
    TABLE(left) TABLE(right)
#define BODY \
    if (hdr.p.g == 0) { md.t = hdr.p.a; left.apply(); } else { md.t = hdr.p.c; right.apply(); }
#include "../cases/frame.p4"
