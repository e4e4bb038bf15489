// The frame of the tests of tables: a header of keys, and one for results. A program includes this file, gives
// its INGRESS, and ends with TABLES_MAIN.
#include "blocks.p4"

header keys_h { bit<8> a; bit<8> b; bit<16> c; bit<32> d; bit<4> n; bit<12> m; bit<48> mac; bit<128> ip; }
header results_h { bit<8> a; bit<8> b; bit<16> c; bit<32> d; bit<3> n; bit<13> m; bit<48> mac; bit<128> ip; }
struct headers_t { keys_h k; results_h r; }
struct meta_t {}

INGRESS_PARSER { state start { SKIP_INTRINSICS; pkt.extract(hdr.k); pkt.extract(hdr.r); transition accept; } }

#define TABLES_MAIN PLAIN_INGRESS_DEPARSER PLAIN_EGRESS MAIN
