// The ghost thread notes each queue's length, pipe and turn, and ingress reads them back.
// flags: --target tofino2
#include "../blocks.p4"

header data_h { bit<16> queue; bit<16> other; bit<32> length; bit<32> report; }
struct headers_t { data_h h; }
struct meta_t {}

@command_line("--assume=ghost-collision")
Register<bit<32>, bit<11>>(2048) lengths;
Register<bit<32>, bit<11>>(2048) reports;

control Ghost(in ghost_intrinsic_metadata_t queue) {
    RegisterAction<bit<32>, bit<11>, bit<32>>(lengths) note_length = {
        void apply(inout bit<32> value) { value = (bit<32>)queue.qlength; }
    };
    RegisterAction<bit<32>, bit<11>, bit<32>>(reports) note_report = {
        void apply(inout bit<32> value) { value = value + 1; }
    };
    apply {
        note_length.execute(queue.qid);
        if (queue.ping_pong == 1 && queue.pipe_id == 0) {
            note_report.execute(queue.qid);
        }
    }
}

INGRESS {
    RegisterAction<bit<32>, bit<11>, bit<32>>(lengths) read_length = {
        void apply(inout bit<32> value, out bit<32> result) { result = value; }
    };
    RegisterAction<bit<32>, bit<11>, bit<32>>(reports) read_report = {
        void apply(inout bit<32> value, out bit<32> result) { result = value; }
    };
    apply {
        hdr.h.length = read_length.execute(hdr.h.queue[10:0]);
        hdr.h.report = read_report.execute(hdr.h.queue[10:0]);
        FORWARD;
    }
}

PLAIN_INGRESS_PARSER
PLAIN_INGRESS_DEPARSER
PLAIN_EGRESS
Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser(), Ghost()) pipe;
Switch(pipe) main;
