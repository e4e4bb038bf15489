// Constant entries: the longest prefix wins, and otherwise the first. Keys may be slices of one field.
#include "../tables.p4"

INGRESS {
    action set_a(bit<8> v) { hdr.r.a = v; }
    action set_b(bit<8> v) { hdr.r.b = v; }
    action set_c(bit<16> v) { hdr.r.c = v; }
    table prefixes {
        key = { hdr.k.d : lpm; }
        actions = { set_a; }
        const entries = { 0x0A000000 &&& 0xFF000000 : set_a(1); 0x0A0B0000 &&& 0xFFFF0000 : set_a(2); }
    }
    table ordered {
        key = { hdr.k.a : ternary; hdr.k.b : ternary; }
        actions = { set_b; }
        const entries = { (0x10 &&& 0xF0, _) : set_b(1); (0x12, 3) : set_b(2); (_, 3) : set_b(3); }
    }
    table slices {
        key = { hdr.k.mac[47:36] : exact; hdr.k.mac[11:2] : exact; hdr.k.c & 0x0FF0 : exact; }
        actions = { set_c; }
        const entries = { (0xABC, 0x155, 0x0120) : set_c(1); (0x123, 1, 0) : set_c(2); }
        default_action = set_c(0xFFFF);
    }
    apply { FORWARD; prefixes.apply(); ordered.apply(); slices.apply(); }
}

TABLES_MAIN
