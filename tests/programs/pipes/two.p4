// Two pipes that share one control's text, each with a value set and a hash of its own.
#include <tna.p4>

header data_h {
    bit<8> kind;
    bit<16> flow;
    bit<16> mark;
}

struct headers_t { data_h p; }
struct empty_t {}

parser InParser(packet_in pkt, out headers_t hdr, out empty_t md, out ingress_intrinsic_metadata_t intr) {
    value_set<bit<9>>(2) ignored_ports;
    state start {
        pkt.extract(intr);
        pkt.advance(PORT_METADATA_SIZE);
        transition select(intr.ingress_port) {
            ignored_ports : accept;
            default : data;
        }
    }
    state data {
        pkt.extract(hdr.p);
        transition accept;
    }
}

control In(inout headers_t hdr, inout empty_t md, in ingress_intrinsic_metadata_t intr,
           in ingress_intrinsic_metadata_from_parser_t prsr,
           inout ingress_intrinsic_metadata_for_deparser_t dprsr,
           inout ingress_intrinsic_metadata_for_tm_t tm)(bit<8> kind) {
    Hash<bit<16>>(HashAlgorithm_t.CRC16) digest;
    action mark() {
        hdr.p.mark = digest.get({hdr.p.flow, 8w0x10});
        hdr.p.kind = kind;
    }
    table marks {
        key = { hdr.p.kind : exact; }
        actions = { mark; }
        const entries = { 0 : mark(); }
    }
    apply {
        marks.apply();
        tm.ucast_egress_port = 2;
        tm.bypass_egress = 1;
    }
}

control InDeparser(packet_out pkt, inout headers_t hdr, in empty_t md) {
    apply { pkt.emit(hdr); }
}

parser OutParser(packet_in pkt, out empty_t hdr, out empty_t md, out egress_intrinsic_metadata_t intr) {
    state start {
        pkt.extract(intr);
        transition accept;
    }
}

control Out(inout empty_t hdr, inout empty_t md) {
    apply {}
}

control OutDeparser(packet_out pkt, inout empty_t hdr, in empty_t md) {
    apply {}
}

Pipeline(InParser(), In(1), InDeparser(), OutParser(), Out(), OutDeparser()) outer;
Pipeline(InParser(), In(2), InDeparser(), OutParser(), Out(), OutDeparser()) inner;
Switch(outer, inner) main;
