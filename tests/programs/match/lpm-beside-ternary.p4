// The driver ranks entries by prefix length alone if a key is lpm, so beside a ternary key it becomes ternary.
// model: no, its harness reads no mask after &&&
// driver: yes
#define LOCALS \
    action mark(bit<32> value) { hdr.p.b = value; } \
    table routes { \
        key = { hdr.p.a : lpm; hdr.p.g : ternary; } \
        actions = { mark; } \
        size = 512; \
    }
#define BODY \
    routes.apply();
#include "../cases/frame.p4"
