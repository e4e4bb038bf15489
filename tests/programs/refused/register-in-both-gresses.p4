// A register's memory serves one thread.
#include "../language/begin.p4"

struct empty_t {}

Register<bit<8>, bit<8>>(4) store;

parser Parse(packet_in pkt, out headers_t hdr, out empty_t md) {
    state start { transition accept; }
}

control In(inout headers_t hdr, inout empty_t md) {
    apply { store.write(0, hdr.p.a); }
}

control Out(inout headers_t hdr, inout empty_t md) {
    apply { hdr.p.a = store.read(0); } // error: used in both ingress and egress
}

control Deparse(packet_out pkt, inout headers_t hdr, in empty_t md) {
    apply { pkt.emit(hdr); }
}

Pipeline(Parse(), In(), Deparse(), Parse(), Out(), Deparse()) pipe;
Switch(pipe) main;
