#!/bin/bash
# grow.sh KIND COUNT prints a program with so many of one kind of thing.
set -eu

# Prints the template once for each number from 1 to the count, with the number in place of each @.
each() {
    local number
    for ((number = 1; number <= count; number++)); do
        printf '%s ' "${1//@/$number}"
    done
}

kind=$1 count=$2 types='' headers='' metadata='' states='state more { transition accept; }' locals='' body=''
case $kind in
tables)
    metadata=$(each 'bit<4> f@;')
    locals=$(each 'action a@(bit<4> v) { md.f@ = v; } table t@ { key = { hdr.h.k : exact; } actions = { a@; } size = 512; }')
    locals+="table last { key = { $(each 'md.f@ : ternary;') } actions = { set; } size = 64; }"
    body="$(each 't@.apply();') last.apply();"
    ;;
actions)
    locals="$(each 'action a@() { hdr.h.v = @; }') table t { key = { hdr.h.k : exact; } actions = { $(each 'a@;') } }"
    body='t.apply();'
    ;;
fields)
    types="header wide_h { $(each 'bit<8> f@;') }" headers='wide_h wide;'
    states='state more { pkt.extract(hdr.wide); transition accept; }'
    body=$(each 'hdr.wide.f@ = hdr.wide.f@ | 1;')
    ;;
states)
    states="state more { transition s1; } state s0 { transition accept; }"
    for ((number = 1; number <= count; number++)); do
        states+=" state s$number { transition select(pkt.lookahead<bit<8>>()) { $number : t$number; default : accept; } }"
        states+=" state t$number { pkt.advance(8); transition s$(((number + 1) % (count + 1))); }"
    done
    ;;
entries)
    locals="table t { key = { hdr.h.k : exact; } actions = { set; } const entries = { $(each '@ : set(@);') } }"
    body='t.apply();'
    ;;
declarations) types=$(each 'header unused@_h { bit<8> f; } const bit<32> UNUSED@ = @; bit<8> unused@(in bit<8> x) { return x + 1; }') ;;
*)
    echo "grow.sh: the kinds are tables, actions, fields, states, entries and declarations" >&2
    exit 2
    ;;
esac

cat <<P4
#include <tna.p4>
${types//\} /\}$'\n'}
header first_h { bit<16> k; bit<16> v; }
struct headers_t { first_h h; $headers }
struct meta_t { $metadata }
struct none_t {}
parser InParser(packet_in pkt, out headers_t hdr, out meta_t md, out ingress_intrinsic_metadata_t intr) {
    state start { pkt.extract(intr); pkt.advance(PORT_METADATA_SIZE); pkt.extract(hdr.h); transition more; }
    $states
}
control In(inout headers_t hdr, inout meta_t md, in ingress_intrinsic_metadata_t intr,
           in ingress_intrinsic_metadata_from_parser_t prsr, inout ingress_intrinsic_metadata_for_deparser_t dprsr,
           inout ingress_intrinsic_metadata_for_tm_t tm) {
    action set(bit<16> v) { hdr.h.v = v; }
    ${locals//; /;$'\n'}
    apply { tm.ucast_egress_port = 2; $body }
}
control InDeparser(packet_out pkt, inout headers_t hdr, in meta_t md, in ingress_intrinsic_metadata_for_deparser_t dprsr) {
    apply { pkt.emit(hdr); }
}
parser OutParser(packet_in pkt, out none_t hdr, out none_t md, out egress_intrinsic_metadata_t intr) {
    state start { pkt.extract(intr); transition accept; }
}
control Out(inout none_t hdr, inout none_t md, in egress_intrinsic_metadata_t intr,
            in egress_intrinsic_metadata_from_parser_t prsr, inout egress_intrinsic_metadata_for_deparser_t dprsr,
            inout egress_intrinsic_metadata_for_output_port_t port) {
    apply {}
}
control OutDeparser(packet_out pkt, inout none_t hdr, in none_t md, in egress_intrinsic_metadata_for_deparser_t dprsr) {
    apply {}
}
Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) pipe;
Switch(pipe) main;
P4
