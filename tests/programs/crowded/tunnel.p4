// Headers that are parsed apart, and of which actions make one valid only as they make the other invalid.
#include <core.p4>
#include <tna.p4>

header kind_h { bit<8> next; bit<8> wraps; }
header old_h { bit<32> address; }
header new_h { bit<32> address; }
struct headers_t { kind_h kind; old_h old; new_h new; }
struct meta_t {}

parser InParser(packet_in pkt, out headers_t hdr, out meta_t md, out ingress_intrinsic_metadata_t intr) {
    state start {
        pkt.extract(intr);
        pkt.advance(PORT_METADATA_SIZE);
        pkt.extract(hdr.kind);
        transition select(hdr.kind.next) { 4: old; 6: new; default: accept; }
    }
    state old { pkt.extract(hdr.old); transition accept; }
    state new { pkt.extract(hdr.new); transition accept; }
}

control In(inout headers_t hdr, inout meta_t md, in ingress_intrinsic_metadata_t intr,
           in ingress_intrinsic_metadata_from_parser_t prsr, inout ingress_intrinsic_metadata_for_deparser_t dprsr,
           inout ingress_intrinsic_metadata_for_tm_t tm) {
    action translate(bit<32> to) {
        hdr.old.setInvalid();
        hdr.new.setValid();
        hdr.new.address = to;
        hdr.kind.next = 6;
    }
    table translation { key = { hdr.old.address : exact; } actions = { translate; } }
    action send(PortId_t port) { tm.ucast_egress_port = port; }
    table old_route { key = { hdr.old.address : exact; } actions = { send; } }
    table new_route { key = { hdr.new.address : exact; } actions = { send; } }
    apply {
        tm.bypass_egress = 1;
        if (hdr.old.isValid()) { translation.apply(); }
        if (hdr.old.isValid()) {
            old_route.apply();
        } else if (hdr.new.isValid()) {
            new_route.apply();
        }
    }
}

control InDeparser(packet_out pkt, inout headers_t hdr, in meta_t md, in ingress_intrinsic_metadata_for_deparser_t dprsr) {
    apply { pkt.emit(hdr); }
}

parser OutParser(packet_in pkt, out headers_t hdr, out meta_t md, out egress_intrinsic_metadata_t intr) {
    state start { pkt.extract(intr); transition accept; }
}

control Out(inout headers_t hdr, inout meta_t md, in egress_intrinsic_metadata_t intr,
            in egress_intrinsic_metadata_from_parser_t prsr, inout egress_intrinsic_metadata_for_deparser_t dprsr,
            inout egress_intrinsic_metadata_for_output_port_t port) {
    apply {}
}

control OutDeparser(packet_out pkt, inout headers_t hdr, in meta_t md, in egress_intrinsic_metadata_for_deparser_t dprsr) {
    apply { pkt.emit(hdr); }
}

Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) pipe;
Switch(pipe) main;
