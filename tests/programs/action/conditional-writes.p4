// Writes that a parameter switches on, with their masks among the immediates and in an action table.
// model: no, its harness writes conditional data whatever the condition
#include "../tables.p4"

INGRESS {
    action maybe_a(bool is_on, bit<8> v) { if (is_on) { hdr.r.a = v; } }
    action maybe_d(bool is_on, bit<32> v) { if (is_on) { hdr.r.d = v; hdr.r.b = 5; } }
    action maybe_c(bit<8> flags, bit<16> v) { if (flags[2:2] == 1) { hdr.r.c = v; } }
    @immediate(1) table narrow {
        key = { hdr.k.a : ternary; }
        actions = { maybe_a; }
        const entries = { 1 : maybe_a(true, 0x12); 2 : maybe_a(false, 0x12); }
    }
    @immediate(0) table wide {
        key = { hdr.k.a : ternary; }
        actions = { maybe_d; }
        const entries = { 1 : maybe_d(true, 0x12345678); 2 : maybe_d(false, 0x12345678); }
    }
    table flagged {
        key = { hdr.k.a : ternary; }
        actions = { maybe_c; }
        const entries = { 1 : maybe_c(0x04, 0x1234); 2 : maybe_c(0xFB, 0x1234); }
    }
    apply { FORWARD; narrow.apply(); wide.apply(); flagged.apply(); }
}

TABLES_MAIN
