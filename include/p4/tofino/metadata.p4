// What the chip tells a program about a packet, and what a program tells the chip. Times are in nanoseconds.

// Comes before each packet in the ingress parser, and is followed by port metadata or resubmitted data.
@__intrinsic_metadata
header ingress_intrinsic_metadata_t {
    bit<1> resubmit_flag;
    @padding bit<1> _pad1;
    bit<2> packet_version;
    @padding bit<3> _pad2;
    PortId_t ingress_port;
    bit<48> ingress_mac_tstamp;
}

@__intrinsic_metadata
struct ingress_intrinsic_metadata_from_parser_t {
    bit<48> global_tstamp;
    bit<32> global_ver;
    bit<16> parser_err; // PARSER_ERROR_ bits
}

// For the traffic manager. The port and the multicast groups count only once they have been written.
@__intrinsic_metadata
struct ingress_intrinsic_metadata_for_tm_t {
    PortId_t ucast_egress_port;
    bit<1> bypass_egress;
    bit<1> deflect_on_drop; // send to the deflection port what a full queue would drop
    bit<3> ingress_cos;
    QueueId_t qid;
    bit<3> icos_for_copy_to_cpu;
    bit<1> copy_to_cpu;
    bit<2> packet_color;
    bit<1> disable_ucast_cutthru;
    bit<1> enable_mcast_cutthru;
    MulticastGroupId_t mcast_grp_a;
    MulticastGroupId_t mcast_grp_b;
    bit<13> level1_mcast_hash;         // chooses among a group's ECMP nodes
    bit<13> level2_mcast_hash;         // chooses among a LAG's ports
    L1ExclusionId_t level1_exclusion_id; // prunes nodes
    L2ExclusionId_t level2_exclusion_id; // prunes ports
    bit<16> rid;
}

#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
// A packet may override these settings of its mirror session, and may be cut short.
#define _PIPEFIT_DEPARSER_FIELDS    \
    bit<1> mirror_io_select;        \
    bit<13> mirror_hash;            \
    bit<3> mirror_ingress_cos;      \
    bit<1> mirror_deflect_on_drop;  \
    bit<1> mirror_multicast_ctrl;   \
    PortId_t mirror_egress_port;    \
    QueueId_t mirror_qid;           \
    bit<8> mirror_coalesce_length;  \
    bit<32> adv_flow_ctl;           \
    bit<14> mtu_trunc_len;          \
    bit<1> mtu_trunc_err_f;
#endif

@__intrinsic_metadata
struct ingress_intrinsic_metadata_for_deparser_t {
    bit<3> drop_ctl; // bit 0 stops unicast, multicast and resubmit; bit 1 the copy to the CPU; bit 2 mirroring
    DigestType_t digest_type;
    ResubmitType_t resubmit_type;
    MirrorType_t mirror_type;
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
    _PIPEFIT_DEPARSER_FIELDS
    bit<1> pktgen; // triggers the packet generator, with these bytes of its buffer
    bit<14> pktgen_address;
    bit<10> pktgen_length;
#endif
}

// Comes before each packet in the egress parser. Queue depths are in cells.
@__intrinsic_metadata
header egress_intrinsic_metadata_t {
    @padding bit<7> _pad0;
    PortId_t egress_port;
    @padding bit<5> _pad1;
    bit<19> enq_qdepth;
    @padding bit<6> _pad2;
    bit<2> enq_congest_stat;
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
    bit<32> enq_tstamp;
    @padding bit<5> _pad3;
    bit<19> deq_qdepth;
    @padding bit<6> _pad4;
    bit<2> deq_congest_stat;
    bit<8> app_pool_congest_stat;
    bit<32> deq_timedelta;
    bit<16> egress_rid;
    @padding bit<7> _pad5;
    bit<1> egress_rid_first;
    @padding bit<(8 - QUEUE_ID_WIDTH)> _pad6;
    QueueId_t egress_qid;
    @padding bit<5> _pad7;
    bit<3> egress_cos;
    @padding bit<7> _pad8;
    bit<1> deflection_flag;
    bit<16> pkt_length;
    @padding bit<8> _pad9;
#else
    @padding bit<14> _pad3;
    bit<18> enq_tstamp;
    @padding bit<5> _pad4;
    bit<19> deq_qdepth;
    @padding bit<6> _pad5;
    bit<2> deq_congest_stat;
    bit<8> app_pool_congest_stat;
    @padding bit<14> _pad6;
    bit<18> deq_timedelta;
    bit<16> egress_rid;
    @padding bit<7> _pad7;
    bit<1> egress_rid_first;
    @padding bit<(8 - QUEUE_ID_WIDTH)> _pad8;
    QueueId_t egress_qid;
    @padding bit<5> _pad9;
    bit<3> egress_cos;
    @padding bit<7> _pad10;
    bit<1> deflection_flag;
    bit<16> pkt_length;
#endif
}

@__intrinsic_metadata
struct egress_intrinsic_metadata_from_parser_t {
    bit<48> global_tstamp;
    bit<32> global_ver;
    bit<16> parser_err;
}

@__intrinsic_metadata
struct egress_intrinsic_metadata_for_deparser_t {
    bit<3> drop_ctl;
    MirrorType_t mirror_type;
    bit<1> coalesce_flush;
    bit<7> coalesce_length;
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
    _PIPEFIT_DEPARSER_FIELDS
#endif
}

// For the port's MAC, in support of the Precision Time Protocol.
@__intrinsic_metadata
struct egress_intrinsic_metadata_for_output_port_t {
    bit<1> capture_tstamp_on_tx;
    bit<1> update_delay_on_tx; // the packet must then start with a ptp_metadata_t
}

header ptp_metadata_t {
    bit<8> udp_cksum_byte_offset;
    bit<8> cf_byte_offset;
    bit<48> updated_cf;
}

// What the packet generator puts before a packet, by what triggered it.
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
#define _PIPEFIT_PKTGEN_SOURCE @padding bit<2> _pad1; bit<2> pipe_id; bit<4> app_id;
#else
#define _PIPEFIT_PKTGEN_SOURCE @padding bit<3> _pad1; bit<2> pipe_id; bit<3> app_id;
#endif

header pktgen_timer_header_t {
    _PIPEFIT_PKTGEN_SOURCE
    @padding bit<8> _pad2;
    bit<16> batch_id;
    bit<16> packet_id;
}

header pktgen_port_down_header_t {
    _PIPEFIT_PKTGEN_SOURCE
    @padding bit<15> _pad2;
    PortId_t port_num;
    bit<16> packet_id;
}

header pktgen_recirc_header_t {
    _PIPEFIT_PKTGEN_SOURCE
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
    @padding bit<8> _pad2;
    bit<16> batch_id;
#else
    bit<24> key;
#endif
    bit<16> packet_id;
}

#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
header pktgen_deparser_header_t {
    _PIPEFIT_PKTGEN_SOURCE
    @padding bit<8> _pad2;
    bit<16> batch_id;
    bit<16> packet_id;
}

header pktgen_pfc_header_t {
    _PIPEFIT_PKTGEN_SOURCE
    @padding bit<40> _pad2;
}

// A queue's new length, on which the ghost thread runs without a packet.
@__intrinsic_metadata @__ghost_metadata
header ghost_intrinsic_metadata_t {
    bit<1> ping_pong;
    bit<18> qlength;
    bit<11> qid;
    bit<2> pipe_id;
}
#endif
