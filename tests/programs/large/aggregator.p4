// flags: --Wdisable=parse-depth
// Sums the vectors of a job's workers in the switch, as for training a model, and so fills the containers and
// the stateful ALUs of either chip. A packet has three vectors:
// - gradients of 32 bits, which are added into the registers of a slot, and replaced by the sums so far;
// - counts of 8 bits, which ingress caps;
// - weights of 16 bits, to which egress adds the port's bias.
// Only the packet of the last worker goes on.
#include "protocols.p4"

#define SLOTS 16384
const bit<16> ETHER_VECTORS = 0x88b6;

#define FOUR(F, p) F(p##0) F(p##1) F(p##2) F(p##3)
#define EIGHT(F, p) FOUR(F, p) F(p##4) F(p##5) F(p##6) F(p##7)
#define FORTY(F) EIGHT(F, a) EIGHT(F, b) EIGHT(F, c) EIGHT(F, d) EIGHT(F, e)
#define EACH_GRADIENT(F) FORTY(F) FOUR(F, f)
#define EACH_COUNT(F) FORTY(F) FOUR(F, f)
#define EACH_WEIGHT(F) FORTY(F) EIGHT(F, f) EIGHT(F, g) EIGHT(F, h) FOUR(F, i)

#define GRADIENT(name) bit<32> name;
#define COUNT(name) bit<8> name;
#define WEIGHT(name) int<16> name;

header job_h {
    bit<16> id;
    bit<16> slot;
    bit<8> worker; // counts down to 0
    bit<8> is_first;
}
header weights_h { EACH_WEIGHT(WEIGHT) }
header counts_h { EACH_COUNT(COUNT) }
header gradients_h { EACH_GRADIENT(GRADIENT) }

struct headers_t {
    ethernet_h ethernet;
    job_h job;
    weights_h weights;
    counts_h counts;
    gradients_h gradients;
}

struct meta_t {}

INGRESS_PARSER {
    state start {
        SKIP_INTRINSICS;
        pkt.extract(hdr.ethernet);
        transition select(hdr.ethernet.type) { ETHER_VECTORS: vectors; default: accept; }
    }
    state vectors {
        pkt.extract(hdr.job);
        pkt.extract(hdr.weights);
        pkt.extract(hdr.counts);
        pkt.extract(hdr.gradients);
        transition accept;
    }
}

// One element of the gradients. The first worker's value replaces what the slot had.
control Lane(in job_h job, inout bit<32> gradient) {
    Register<bit<32>, bit<16>>(SLOTS) sums;
    RegisterAction<bit<32>, bit<16>, bit<32>>(sums) add = {
        void apply(inout bit<32> sum, out bit<32> result) {
            if (job.is_first == 1)
                sum = gradient;
            else
                sum = sum + gradient;
            result = sum;
        }
    };
    apply { gradient = add.execute(job.slot); }
}

#define DECLARE_LANE(name) Lane() lane_##name;
#define APPLY_LANE(name) lane_##name.apply(hdr.job, hdr.gradients.name);
#define CAP(name) hdr.counts.name = min(hdr.counts.name, cap);
#define ADD_BIAS(name) hdr.weights.name = hdr.weights.name |+| bias;

INGRESS {
    EACH_GRADIENT(DECLARE_LANE)

    action admit(PortId_t port, bit<8> cap) {
        tm.ucast_egress_port = port;
        EACH_COUNT(CAP)
    }
    table jobs {
        key = { hdr.job.id : exact @name("id"); }
        actions = { admit; NoAction; }
        size = 1024;
    }

    apply {
        if (hdr.job.isValid() && jobs.apply().hit) {
            EACH_GRADIENT(APPLY_LANE)
            if (hdr.job.worker != 0)
                dprsr.drop_ctl = 1;
        } else {
            dprsr.drop_ctl = 1;
        }
    }
}

PLAIN_INGRESS_DEPARSER

EGRESS_PARSER {
    state start {
        pkt.extract(intr);
        pkt.extract(hdr.ethernet);
        pkt.extract(hdr.job);
        pkt.extract(hdr.weights);
        transition accept;
    }
}

EGRESS {
    action adjust(int<16> bias) { EACH_WEIGHT(ADD_BIAS) }
    table biases {
        key = { intr.egress_port : exact @name("port"); }
        actions = { adjust; NoAction; }
        size = 512;
    }
    apply { biases.apply(); }
}

PLAIN_EGRESS_DEPARSER
MAIN
