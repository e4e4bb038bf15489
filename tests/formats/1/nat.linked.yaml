version: 1
level: linked
target: tofino
types: [
  {
    id: "#0",
    width: 1
  },
  {
    id: "#1",
    width: 2
  },
  {
    id: "#2",
    width: 3
  },
  {
    id: "#3",
    width: 9
  },
  {
    id: "#4",
    width: 48
  },
  {
    name: ingress_intrinsic_metadata_t,
    kind: header,
    width: 64,
    members: [
      {
        name: resubmit_flag,
        type: "#0"
      },
      {
        name: _pad1,
        type: "#0",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:7:5"
          }]
      },
      {
        name: packet_version,
        type: "#1"
      },
      {
        name: _pad2,
        type: "#2",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:9:5"
          }]
      },
      {
        name: ingress_port,
        type: "#3"
      },
      {
        name: ingress_mac_tstamp,
        type: "#4"
      }]
  },
  {
    id: "#6",
    width: 16
  },
  {
    name: eth_h,
    kind: header,
    width: 112,
    members: [
      {
        name: dst,
        type: "#4"
      },
      {
        name: src,
        type: "#4"
      },
      {
        name: kind,
        type: "#6"
      }]
  },
  {
    id: "#8",
    width: 12
  },
  {
    name: vlan_h,
    kind: header,
    width: 32,
    members: [
      {
        name: pcp,
        type: "#2"
      },
      {
        name: dei,
        type: "#0"
      },
      {
        name: vid,
        type: "#8"
      },
      {
        name: kind,
        type: "#6"
      }]
  },
  {
    id: "#10",
    width: 4
  },
  {
    id: "#11",
    width: 8
  },
  {
    id: "#12",
    width: 13
  },
  {
    id: "#13",
    width: 32
  },
  {
    name: ip_h,
    kind: header,
    width: 160,
    members: [
      {
        name: version,
        type: "#10"
      },
      {
        name: ihl,
        type: "#10"
      },
      {
        name: tos,
        type: "#11"
      },
      {
        name: length,
        type: "#6"
      },
      {
        name: id,
        type: "#6"
      },
      {
        name: flags,
        type: "#2"
      },
      {
        name: offset,
        type: "#12"
      },
      {
        name: ttl,
        type: "#11"
      },
      {
        name: protocol,
        type: "#11"
      },
      {
        name: checksum,
        type: "#6"
      },
      {
        name: src,
        type: "#13"
      },
      {
        name: dst,
        type: "#13"
      }]
  },
  {
    name: udp_h,
    kind: header,
    width: 64,
    members: [
      {
        name: sport,
        type: "#6"
      },
      {
        name: dport,
        type: "#6"
      },
      {
        name: length,
        type: "#6"
      },
      {
        name: checksum,
        type: "#6"
      }]
  },
  {
    id: "#16",
    kind: struct,
    width: 96,
    members: [
      {
        name: "[0]",
        type: vlan_h
      },
      {
        name: "[1]",
        type: vlan_h
      },
      {
        name: "[2]",
        type: vlan_h
      }]
  },
  {
    name: headers_t,
    kind: struct,
    width: 432,
    members: [
      {
        name: eth,
        type: eth_h
      },
      {
        name: vlan,
        type: "#16"
      },
      {
        name: ip,
        type: ip_h
      },
      {
        name: udp,
        type: udp_h
      }]
  },
  {
    name: meta_t,
    kind: struct,
    width: 16,
    members: [
      {
        name: rest,
        type: "#6"
      }]
  },
  {
    name: ingress_intrinsic_metadata_from_parser_t,
    kind: struct,
    width: 96,
    members: [
      {
        name: global_tstamp,
        type: "#4"
      },
      {
        name: global_ver,
        type: "#13"
      },
      {
        name: parser_err,
        type: "#6"
      }]
  },
  {
    name: ingress_intrinsic_metadata_for_deparser_t,
    kind: struct,
    width: 12,
    members: [
      {
        name: drop_ctl,
        type: "#2"
      },
      {
        name: digest_type,
        type: "#2"
      },
      {
        name: resubmit_type,
        type: "#2"
      },
      {
        name: mirror_type,
        type: "#2"
      }]
  },
  {
    id: "#21",
    width: 5
  },
  {
    name: ingress_intrinsic_metadata_for_tm_t,
    kind: struct,
    width: 126,
    members: [
      {
        name: ucast_egress_port,
        type: "#3"
      },
      {
        name: bypass_egress,
        type: "#0"
      },
      {
        name: deflect_on_drop,
        type: "#0"
      },
      {
        name: ingress_cos,
        type: "#2"
      },
      {
        name: qid,
        type: "#21"
      },
      {
        name: icos_for_copy_to_cpu,
        type: "#2"
      },
      {
        name: copy_to_cpu,
        type: "#0"
      },
      {
        name: packet_color,
        type: "#1"
      },
      {
        name: disable_ucast_cutthru,
        type: "#0"
      },
      {
        name: enable_mcast_cutthru,
        type: "#0"
      },
      {
        name: mcast_grp_a,
        type: "#6"
      },
      {
        name: mcast_grp_b,
        type: "#6"
      },
      {
        name: level1_mcast_hash,
        type: "#12"
      },
      {
        name: level2_mcast_hash,
        type: "#12"
      },
      {
        name: level1_exclusion_id,
        type: "#6"
      },
      {
        name: level2_exclusion_id,
        type: "#3"
      },
      {
        name: rid,
        type: "#6"
      }]
  },
  {
    id: "#23",
    width: 7
  },
  {
    id: "#24",
    width: 19
  },
  {
    id: "#25",
    width: 6
  },
  {
    id: "#26",
    width: 14
  },
  {
    id: "#27",
    width: 18
  },
  {
    name: egress_intrinsic_metadata_t,
    kind: header,
    width: 216,
    members: [
      {
        name: _pad0,
        type: "#23",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:76:5"
          }]
      },
      {
        name: egress_port,
        type: "#3"
      },
      {
        name: _pad1,
        type: "#21",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:78:5"
          }]
      },
      {
        name: enq_qdepth,
        type: "#24"
      },
      {
        name: _pad2,
        type: "#25",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:80:5"
          }]
      },
      {
        name: enq_congest_stat,
        type: "#1"
      },
      {
        name: _pad3,
        type: "#26",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:102:5"
          }]
      },
      {
        name: enq_tstamp,
        type: "#27"
      },
      {
        name: _pad4,
        type: "#21",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:104:5"
          }]
      },
      {
        name: deq_qdepth,
        type: "#24"
      },
      {
        name: _pad5,
        type: "#25",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:106:5"
          }]
      },
      {
        name: deq_congest_stat,
        type: "#1"
      },
      {
        name: app_pool_congest_stat,
        type: "#11"
      },
      {
        name: _pad6,
        type: "#26",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:109:5"
          }]
      },
      {
        name: deq_timedelta,
        type: "#27"
      },
      {
        name: egress_rid,
        type: "#6"
      },
      {
        name: _pad7,
        type: "#23",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:112:5"
          }]
      },
      {
        name: egress_rid_first,
        type: "#0"
      },
      {
        name: _pad8,
        type: "#2",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:114:5"
          }]
      },
      {
        name: egress_qid,
        type: "#21"
      },
      {
        name: _pad9,
        type: "#21",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:116:5"
          }]
      },
      {
        name: egress_cos,
        type: "#2"
      },
      {
        name: _pad10,
        type: "#23",
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:118:5"
          }]
      },
      {
        name: deflection_flag,
        type: "#0"
      },
      {
        name: pkt_length,
        type: "#6"
      }]
  },
  {
    name: egress_intrinsic_metadata_from_parser_t,
    kind: struct,
    width: 96,
    members: [
      {
        name: global_tstamp,
        type: "#4"
      },
      {
        name: global_ver,
        type: "#13"
      },
      {
        name: parser_err,
        type: "#6"
      }]
  },
  {
    name: egress_intrinsic_metadata_for_deparser_t,
    kind: struct,
    width: 14,
    members: [
      {
        name: drop_ctl,
        type: "#2"
      },
      {
        name: mirror_type,
        type: "#2"
      },
      {
        name: coalesce_flush,
        type: "#0"
      },
      {
        name: coalesce_length,
        type: "#23"
      }]
  },
  {
    name: egress_intrinsic_metadata_for_output_port_t,
    kind: struct,
    width: 2,
    members: [
      {
        name: capture_tstamp_on_tx,
        type: "#0"
      },
      {
        name: update_delay_on_tx,
        type: "#0"
      }]
  }]
api:
  program: tna-nat
  pipes: [
    {
      name: pipe,
      slots: [
        0
      ],
      controls: [
        {
          name: In,
          parameters: [
            {
              name: hdr,
              width: 432,
              type: headers_t
            },
            {
              name: md,
              width: 16,
              type: meta_t
            },
            {
              name: intr,
              width: 64,
              type: ingress_intrinsic_metadata_t
            },
            {
              name: prsr,
              width: 96,
              type: ingress_intrinsic_metadata_from_parser_t
            },
            {
              name: dprsr,
              width: 12,
              type: ingress_intrinsic_metadata_for_deparser_t
            },
            {
              name: tm,
              width: 126,
              type: ingress_intrinsic_metadata_for_tm_t
            }]
        },
        {
          name: Out,
          gress: egress,
          parameters: [
            {
              name: hdr,
              width: 432,
              type: headers_t
            },
            {
              name: md,
              width: 16,
              type: meta_t
            },
            {
              name: intr,
              width: 216,
              type: egress_intrinsic_metadata_t
            },
            {
              name: prsr,
              width: 96,
              type: egress_intrinsic_metadata_from_parser_t
            },
            {
              name: dprsr,
              width: 14,
              type: egress_intrinsic_metadata_for_deparser_t
            },
            {
              name: port,
              width: 2,
              type: egress_intrinsic_metadata_for_output_port_t
            }]
        }]
    }]
  externs: [
    {
      name: InParser.$PORT_METADATA,
      pipe: pipe,
      spec: {
        kind: port-metadata
      },
      inputs: [
        {
          name: intr.ingress_port,
          width: 9
        }],
      pos: net.p4:70:8,
      scope: pipe
    }]
  architecture: tna
pipes: [
  {
    name: pipe,
    fields: [
      {
        name: ig_intr_md_for_tm.ucast_egress_port,
        width: 9,
        pos: net.p4:91:9,
        is_intrinsic: true
      },
      {
        name: ig_intr_md_for_dprsr.mirror_type,
        width: 3,
        pos: net.p4:91:9,
        is_intrinsic: true
      },
      {
        name: hdr.eth.$valid,
        width: 1,
        kind: valid,
        header: hdr.eth,
        pos: net.p4:67:20
      },
      {
        name: hdr.eth.dst,
        width: 48,
        kind: header,
        header: hdr.eth,
        pos: net.p4:56:24
      },
      {
        name: hdr.eth.src,
        width: 48,
        kind: header,
        header: hdr.eth,
        pos: net.p4:56:37
      },
      {
        name: hdr.eth.kind,
        width: 16,
        kind: header,
        header: hdr.eth,
        pos: net.p4:56:50
      },
      {
        name: "hdr.vlan[0].$valid",
        width: 1,
        kind: valid,
        header: "hdr.vlan[0]",
        pos: net.p4:67:20
      },
      {
        name: "hdr.vlan[0].pcp",
        width: 3,
        kind: header,
        header: "hdr.vlan[0]",
        pos: net.p4:57:24
      },
      {
        name: "hdr.vlan[0].dei",
        width: 1,
        kind: header,
        header: "hdr.vlan[0]",
        pos: net.p4:57:36
      },
      {
        name: "hdr.vlan[0].vid",
        width: 12,
        kind: header,
        header: "hdr.vlan[0]",
        pos: net.p4:57:49
      },
      {
        name: "hdr.vlan[0].kind",
        width: 16,
        kind: header,
        header: "hdr.vlan[0]",
        pos: net.p4:57:62
      },
      {
        name: "hdr.vlan[1].$valid",
        width: 1,
        kind: valid,
        header: "hdr.vlan[1]",
        pos: net.p4:67:20
      },
      {
        name: "hdr.vlan[1].pcp",
        width: 3,
        kind: header,
        header: "hdr.vlan[1]",
        pos: net.p4:57:24
      },
      {
        name: "hdr.vlan[1].dei",
        width: 1,
        kind: header,
        header: "hdr.vlan[1]",
        pos: net.p4:57:36
      },
      {
        name: "hdr.vlan[1].vid",
        width: 12,
        kind: header,
        header: "hdr.vlan[1]",
        pos: net.p4:57:49
      },
      {
        name: "hdr.vlan[1].kind",
        width: 16,
        kind: header,
        header: "hdr.vlan[1]",
        pos: net.p4:57:62
      },
      {
        name: hdr.ip.$valid,
        width: 1,
        kind: valid,
        header: hdr.ip,
        pos: net.p4:67:20
      },
      {
        name: hdr.ip.version,
        width: 4,
        kind: header,
        header: hdr.ip,
        pos: net.p4:59:12
      },
      {
        name: hdr.ip.ihl,
        width: 4,
        kind: header,
        header: hdr.ip,
        pos: net.p4:59:28
      },
      {
        name: hdr.ip.tos,
        width: 8,
        kind: header,
        header: hdr.ip,
        pos: net.p4:59:40
      },
      {
        name: hdr.ip.length,
        width: 16,
        kind: header,
        header: hdr.ip,
        pos: net.p4:59:53
      },
      {
        name: hdr.ip.id,
        width: 16,
        kind: header,
        header: hdr.ip,
        pos: net.p4:59:69
      },
      {
        name: hdr.ip.flags,
        width: 3,
        kind: header,
        header: hdr.ip,
        pos: net.p4:59:80
      },
      {
        name: hdr.ip.offset,
        width: 13,
        kind: header,
        header: hdr.ip,
        pos: net.p4:59:95
      },
      {
        name: hdr.ip.ttl,
        width: 8,
        kind: header,
        header: hdr.ip,
        pos: net.p4:60:12
      },
      {
        name: hdr.ip.protocol,
        width: 8,
        kind: header,
        header: hdr.ip,
        pos: net.p4:60:24
      },
      {
        name: hdr.ip.checksum,
        width: 16,
        kind: header,
        header: hdr.ip,
        pos: net.p4:60:42
      },
      {
        name: hdr.ip.src,
        width: 32,
        kind: header,
        header: hdr.ip,
        pos: net.p4:60:60
      },
      {
        name: hdr.ip.dst,
        width: 32,
        kind: header,
        header: hdr.ip,
        pos: net.p4:60:73
      },
      {
        name: hdr.udp.$valid,
        width: 1,
        kind: valid,
        header: hdr.udp,
        pos: net.p4:67:20
      },
      {
        name: hdr.udp.sport,
        width: 16,
        kind: header,
        header: hdr.udp,
        pos: net.p4:62:24
      },
      {
        name: hdr.udp.dport,
        width: 16,
        kind: header,
        header: hdr.udp,
        pos: net.p4:62:39
      },
      {
        name: hdr.udp.length,
        width: 16,
        kind: header,
        header: hdr.udp,
        pos: net.p4:62:54
      },
      {
        name: hdr.udp.checksum,
        width: 16,
        kind: header,
        header: hdr.udp,
        pos: net.p4:62:70
      },
      {
        name: md.rest,
        width: 16,
        pos: net.p4:68:17
      },
      {
        name: eg_intr_md.$valid,
        width: 1,
        gress: egress,
        kind: valid,
        header: eg_intr_md,
        pos: net.p4:114:9
      },
      {
        name: eg_intr_md._pad0,
        width: 7,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:76:5"
          }]
      },
      {
        name: eg_intr_md.egress_port,
        width: 9,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad1,
        width: 5,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:78:5"
          }]
      },
      {
        name: eg_intr_md.enq_qdepth,
        width: 19,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad2,
        width: 6,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:80:5"
          }]
      },
      {
        name: eg_intr_md.enq_congest_stat,
        width: 2,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad3,
        width: 14,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:102:5"
          }]
      },
      {
        name: eg_intr_md.enq_tstamp,
        width: 18,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad4,
        width: 5,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:104:5"
          }]
      },
      {
        name: eg_intr_md.deq_qdepth,
        width: 19,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad5,
        width: 6,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:106:5"
          }]
      },
      {
        name: eg_intr_md.deq_congest_stat,
        width: 2,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md.app_pool_congest_stat,
        width: 8,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad6,
        width: 14,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:109:5"
          }]
      },
      {
        name: eg_intr_md.deq_timedelta,
        width: 18,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md.egress_rid,
        width: 16,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad7,
        width: 7,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:112:5"
          }]
      },
      {
        name: eg_intr_md.egress_rid_first,
        width: 1,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad8,
        width: 3,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:114:5"
          }]
      },
      {
        name: eg_intr_md.egress_qid,
        width: 5,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad9,
        width: 5,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:116:5"
          }]
      },
      {
        name: eg_intr_md.egress_cos,
        width: 3,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md._pad10,
        width: 7,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true,
        is_padding: true,
        annotations: [
          {
            name: padding,
            pos: "../../../include/p4/tofino/metadata.p4:118:5"
          }]
      },
      {
        name: eg_intr_md.deflection_flag,
        width: 1,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: eg_intr_md.pkt_length,
        width: 16,
        gress: egress,
        kind: header,
        header: eg_intr_md,
        pos: net.p4:114:9,
        is_intrinsic: true
      },
      {
        name: $match0,
        width: 16,
        kind: match,
        pos: net.p4:91:9
      },
      {
        name: $match1,
        width: 8,
        kind: match,
        pos: net.p4:91:9
      },
      {
        name: $filler$0,
        width: 320,
        gress: egress,
        kind: header,
        pos: net.p4:114:9
      },
      {
        name: $filler$0.$valid$1,
        width: 1,
        gress: egress,
        kind: valid,
        pos: net.p4:114:9
      }],
    headers: [
      {
        name: hdr.eth,
        type: eth_h,
        fields: [
          hdr.eth.dst,
          hdr.eth.src,
          hdr.eth.kind
        ],
        valid: hdr.eth.$valid,
        pos: net.p4:67:20
      },
      {
        name: "hdr.vlan[0]",
        type: vlan_h,
        fields: [
          "hdr.vlan[0].pcp",
          "hdr.vlan[0].dei",
          "hdr.vlan[0].vid",
          "hdr.vlan[0].kind"
        ],
        valid: "hdr.vlan[0].$valid",
        pos: net.p4:67:20
      },
      {
        name: "hdr.vlan[1]",
        type: vlan_h,
        fields: [
          "hdr.vlan[1].pcp",
          "hdr.vlan[1].dei",
          "hdr.vlan[1].vid",
          "hdr.vlan[1].kind"
        ],
        valid: "hdr.vlan[1].$valid",
        pos: net.p4:67:20
      },
      {
        name: hdr.ip,
        type: ip_h,
        fields: [
          hdr.ip.version,
          hdr.ip.ihl,
          hdr.ip.tos,
          hdr.ip.length,
          hdr.ip.id,
          hdr.ip.flags,
          hdr.ip.offset,
          hdr.ip.ttl,
          hdr.ip.protocol,
          hdr.ip.checksum,
          hdr.ip.src,
          hdr.ip.dst
        ],
        valid: hdr.ip.$valid,
        pos: net.p4:67:20
      },
      {
        name: hdr.udp,
        type: udp_h,
        fields: [
          hdr.udp.sport,
          hdr.udp.dport,
          hdr.udp.length,
          hdr.udp.checksum
        ],
        valid: hdr.udp.$valid,
        pos: net.p4:67:20
      },
      {
        name: eg_intr_md,
        gress: egress,
        type: egress_intrinsic_metadata_t,
        fields: [
          eg_intr_md._pad0,
          eg_intr_md.egress_port,
          eg_intr_md._pad1,
          eg_intr_md.enq_qdepth,
          eg_intr_md._pad2,
          eg_intr_md.enq_congest_stat,
          eg_intr_md._pad3,
          eg_intr_md.enq_tstamp,
          eg_intr_md._pad4,
          eg_intr_md.deq_qdepth,
          eg_intr_md._pad5,
          eg_intr_md.deq_congest_stat,
          eg_intr_md.app_pool_congest_stat,
          eg_intr_md._pad6,
          eg_intr_md.deq_timedelta,
          eg_intr_md.egress_rid,
          eg_intr_md._pad7,
          eg_intr_md.egress_rid_first,
          eg_intr_md._pad8,
          eg_intr_md.egress_qid,
          eg_intr_md._pad9,
          eg_intr_md.egress_cos,
          eg_intr_md._pad10,
          eg_intr_md.deflection_flag,
          eg_intr_md.pkt_length
        ],
        valid: eg_intr_md.$valid,
        pos: net.p4:114:9
      }],
    externs: [
      {
        name: InParser.udp_sum,
        pos: net.p4:72:5,
        spec: {
          kind: checksum,
          type_name: Checksum
        }
      },
      {
        name: InDeparser.ip_sum,
        pos: net.p4:105:5,
        spec: {
          kind: checksum,
          type_name: Checksum
        }
      },
      {
        name: InDeparser.udp_sum,
        pos: net.p4:105:5,
        spec: {
          kind: checksum,
          type_name: Checksum
        }
      },
      {
        name: $drop_mirror,
        pos: net.p4:91:9,
        spec: {
          kind: mirror,
          type_name: Mirror
        }
      }],
    tables: [
      {
        name: $line98$2,
        pos: net.p4:98:9,
        actions: [
          {
            name: $line98$2$do,
            body: [
              {
                kind: assign,
                pos: net.p4:98:9,
                target: {
                  op: field,
                  width: 9,
                  field: ig_intr_md_for_tm.ucast_egress_port
                },
                value: {
                  op: const,
                  width: 9,
                  value: 9w0x2
                }
              },
              {
                kind: assign,
                pos: net.p4:99:9,
                target: {
                  op: field,
                  width: 32,
                  field: hdr.ip.src
                },
                value: {
                  op: const,
                  width: 32,
                  value: 32w0xcb007101
                }
              },
              {
                kind: assign,
                pos: net.p4:99:9,
                target: {
                  op: field,
                  width: 16,
                  field: hdr.udp.sport
                },
                value: {
                  op: xor,
                  width: 16,
                  args: [
                    {
                      op: field,
                      width: 16,
                      field: hdr.udp.sport
                    },
                    {
                      op: const,
                      width: 16,
                      value: 16w0x4000
                    }]
                }
              }],
            is_clause: true,
            pos: net.p4:98:9
          }],
        has_const_default: true,
        size: 1
      }],
    states: [
      {
        name: start,
        pos: net.p4:73:11,
        body: [
          {
            kind: assign,
            pos: net.p4:73:11,
            target: {
              op: field,
              width: 16,
              field: $match0
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 224
            }
          },
          {
            kind: assign,
            pos: net.p4:73:11,
            target: {
              op: field,
              width: 48,
              field: hdr.eth.dst
            },
            value: {
              op: lookahead,
              width: 48,
              lo: 128
            }
          },
          {
            kind: assign,
            pos: net.p4:73:11,
            target: {
              op: field,
              width: 48,
              field: hdr.eth.src
            },
            value: {
              op: lookahead,
              width: 48,
              lo: 176
            }
          },
          {
            kind: assign,
            pos: net.p4:73:11,
            target: {
              op: field,
              width: 16,
              field: hdr.eth.kind
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 224
            }
          },
          {
            kind: assign,
            pos: net.p4:73:11,
            target: {
              op: field,
              width: 1,
              field: hdr.eth.$valid
            },
            value: {
              op: const,
              width: 1,
              value: 1w0x1
            }
          },
          {
            kind: advance,
            pos: net.p4:73:11,
            value: {
              op: const,
              width: 32,
              value: 32w0xf0
            }
          }],
        keys: [
          {
            op: field,
            width: 16,
            field: $match0
          }],
        transitions: [
          {
            patterns: [
              {
                value: 16w0x8100,
                mask: 16w0xffff
              }],
            next: outer_tag,
            pos: net.p4:76:43
          },
          {
            patterns: [
              {
                value: 16w0x800,
                mask: 16w0xffff
              }],
            next: ip,
            pos: net.p4:76:62
          },
          {
            pos: net.p4:76:74
          }]
      },
      {
        name: outer_tag,
        pos: net.p4:78:11,
        body: [
          {
            kind: assign,
            pos: net.p4:78:11,
            target: {
              op: field,
              width: 16,
              field: $match0
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 16
            }
          },
          {
            kind: assign,
            pos: net.p4:78:11,
            target: {
              op: field,
              width: 3,
              field: "hdr.vlan[0].pcp"
            },
            value: {
              op: lookahead,
              width: 3
            }
          },
          {
            kind: assign,
            pos: net.p4:78:11,
            target: {
              op: field,
              width: 1,
              field: "hdr.vlan[0].dei"
            },
            value: {
              op: lookahead,
              width: 1,
              lo: 3
            }
          },
          {
            kind: assign,
            pos: net.p4:78:11,
            target: {
              op: field,
              width: 12,
              field: "hdr.vlan[0].vid"
            },
            value: {
              op: lookahead,
              width: 12,
              lo: 4
            }
          },
          {
            kind: assign,
            pos: net.p4:78:11,
            target: {
              op: field,
              width: 16,
              field: "hdr.vlan[0].kind"
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 16
            }
          },
          {
            kind: assign,
            pos: net.p4:78:11,
            target: {
              op: field,
              width: 1,
              field: "hdr.vlan[0].$valid"
            },
            value: {
              op: const,
              width: 1,
              value: 1w0x1
            }
          },
          {
            kind: advance,
            pos: net.p4:78:11,
            value: {
              op: const,
              width: 32,
              value: 32w0x20
            }
          }],
        keys: [
          {
            op: field,
            width: 16,
            field: $match0
          }],
        transitions: [
          {
            patterns: [
              {
                value: 16w0x8100,
                mask: 16w0xffff
              }],
            next: inner_tag,
            pos: net.p4:80:47
          },
          {
            patterns: [
              {
                value: 16w0x800,
                mask: 16w0xffff
              }],
            next: ip,
            pos: net.p4:80:66
          },
          {
            pos: net.p4:80:78
          }]
      },
      {
        name: ip,
        pos: net.p4:86:11,
        body: [
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 8,
              field: $match1
            },
            value: {
              op: lookahead,
              width: 8,
              lo: 72
            }
          },
          {
            kind: call,
            pos: net.p4:86:37,
            unit: InParser.udp_sum,
            method: subtract,
            args: [
              {
                op: lookahead,
                width: 32,
                lo: 96
              }]
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 4,
              field: hdr.ip.version
            },
            value: {
              op: lookahead,
              width: 4
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 4,
              field: hdr.ip.ihl
            },
            value: {
              op: lookahead,
              width: 4,
              lo: 4
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 8,
              field: hdr.ip.tos
            },
            value: {
              op: lookahead,
              width: 8,
              lo: 8
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 16,
              field: hdr.ip.length
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 16
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 16,
              field: hdr.ip.id
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 32
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 3,
              field: hdr.ip.flags
            },
            value: {
              op: lookahead,
              width: 3,
              lo: 48
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 13,
              field: hdr.ip.offset
            },
            value: {
              op: lookahead,
              width: 13,
              lo: 51
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 8,
              field: hdr.ip.ttl
            },
            value: {
              op: lookahead,
              width: 8,
              lo: 64
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 8,
              field: hdr.ip.protocol
            },
            value: {
              op: lookahead,
              width: 8,
              lo: 72
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 32,
              field: hdr.ip.dst
            },
            value: {
              op: lookahead,
              width: 32,
              lo: 128
            }
          },
          {
            kind: assign,
            pos: net.p4:86:11,
            target: {
              op: field,
              width: 1,
              field: hdr.ip.$valid
            },
            value: {
              op: const,
              width: 1,
              value: 1w0x1
            }
          },
          {
            kind: advance,
            pos: net.p4:86:11,
            value: {
              op: const,
              width: 32,
              value: 32w0xa0
            }
          }],
        keys: [
          {
            op: field,
            width: 8,
            field: $match1
          }],
        transitions: [
          {
            patterns: [
              {
                value: 8w0x11,
                mask: 8w0xff
              }],
            next: udp,
            pos: net.p4:86:37
          },
          {
            pos: net.p4:86:37
          }]
      },
      {
        name: inner_tag,
        pos: net.p4:82:11,
        body: [
          {
            kind: assign,
            pos: net.p4:82:11,
            target: {
              op: field,
              width: 16,
              field: $match0
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 16
            }
          },
          {
            kind: assign,
            pos: net.p4:82:11,
            target: {
              op: field,
              width: 3,
              field: "hdr.vlan[1].pcp"
            },
            value: {
              op: lookahead,
              width: 3
            }
          },
          {
            kind: assign,
            pos: net.p4:82:11,
            target: {
              op: field,
              width: 1,
              field: "hdr.vlan[1].dei"
            },
            value: {
              op: lookahead,
              width: 1,
              lo: 3
            }
          },
          {
            kind: assign,
            pos: net.p4:82:11,
            target: {
              op: field,
              width: 12,
              field: "hdr.vlan[1].vid"
            },
            value: {
              op: lookahead,
              width: 12,
              lo: 4
            }
          },
          {
            kind: assign,
            pos: net.p4:82:11,
            target: {
              op: field,
              width: 16,
              field: "hdr.vlan[1].kind"
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 16
            }
          },
          {
            kind: assign,
            pos: net.p4:82:11,
            target: {
              op: field,
              width: 1,
              field: "hdr.vlan[1].$valid"
            },
            value: {
              op: const,
              width: 1,
              value: 1w0x1
            }
          },
          {
            kind: advance,
            pos: net.p4:82:11,
            value: {
              op: const,
              width: 32,
              value: 32w0x20
            }
          }],
        keys: [
          {
            op: field,
            width: 16,
            field: $match0
          }],
        transitions: [
          {
            patterns: [
              {
                value: 16w0x800,
                mask: 16w0xffff
              }],
            next: ip,
            pos: net.p4:84:47
          },
          {
            pos: net.p4:84:59
          }]
      },
      {
        name: udp,
        pos: net.p4:87:11,
        body: [
          {
            kind: call,
            pos: net.p4:87:39,
            unit: InParser.udp_sum,
            method: subtract,
            args: [
              {
                op: lookahead,
                width: 16
              },
              {
                op: lookahead,
                width: 16,
                lo: 48
              }]
          },
          {
            kind: assign,
            pos: net.p4:87:11,
            target: {
              op: field,
              width: 16,
              field: hdr.udp.sport
            },
            value: {
              op: lookahead,
              width: 16
            }
          },
          {
            kind: assign,
            pos: net.p4:87:11,
            target: {
              op: field,
              width: 16,
              field: hdr.udp.dport
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 16
            }
          },
          {
            kind: assign,
            pos: net.p4:87:11,
            target: {
              op: field,
              width: 16,
              field: hdr.udp.length
            },
            value: {
              op: lookahead,
              width: 16,
              lo: 32
            }
          },
          {
            kind: assign,
            pos: net.p4:87:11,
            target: {
              op: field,
              width: 1,
              field: hdr.udp.$valid
            },
            value: {
              op: const,
              width: 1,
              value: 1w0x1
            }
          },
          {
            kind: call,
            pos: net.p4:87:11,
            unit: InParser.udp_sum,
            method: subtract_all_and_deposit,
            results: [
              {
                op: field,
                width: 16,
                field: md.rest
              }],
            count: 8
          },
          {
            kind: advance,
            pos: net.p4:87:11,
            value: {
              op: const,
              width: 32,
              value: 32w0x40
            }
          }],
        transitions: [
          {
            pos: net.p4:87:39
          }]
      },
      {
        id: start#5,
        name: start,
        pos: net.p4:111:11,
        body: [
          {
            kind: assign,
            pos: net.p4:111:11,
            target: {
              op: field,
              width: 9,
              field: eg_intr_md.egress_port
            },
            value: {
              op: lookahead,
              width: 9,
              lo: 7
            }
          },
          {
            kind: advance,
            pos: net.p4:111:11,
            value: {
              op: const,
              width: 32,
              value: 32w0xd8
            }
          }],
        transitions: [
          {
            next: $filler,
            pos: net.p4:111:51
          }]
      },
      {
        name: $filler,
        pos: net.p4:111:51,
        body: [
          {
            kind: assign,
            pos: net.p4:111:51,
            target: {
              op: field,
              width: 1,
              field: $filler$0.$valid$1
            },
            value: {
              op: const,
              width: 1,
              value: 1w0x1
            }
          },
          {
            kind: assign,
            pos: net.p4:111:51,
            target: {
              op: field,
              width: 320,
              field: $filler$0
            },
            value: {
              op: lookahead,
              width: 320
            }
          },
          {
            kind: advance,
            pos: net.p4:111:51,
            value: {
              op: const,
              width: 32,
              value: 32w0x140
            }
          }],
        transitions: [
          {
            pos: net.p4:111:51
          }]
      }],
    threads: [
      {
        gress: ingress,
        parsers: [
          {
            name: InParser,
            pos: net.p4:70:8,
            start: start,
            states: [
              start,
              outer_tag,
              ip,
              inner_tag,
              udp
            ]
          }],
        control: [
          {
            kind: apply,
            pos: net.p4:98:9,
            table: $line98$2
          }],
        deparser: {
          emits: [
            {
              when: hdr.eth.$valid,
              parts: [
                {
                  op: field,
                  width: 48,
                  field: hdr.eth.dst
                },
                {
                  op: field,
                  width: 48,
                  field: hdr.eth.src
                },
                {
                  op: field,
                  width: 16,
                  field: hdr.eth.kind
                }],
              pos: net.p4:106:25,
              header: hdr.eth
            },
            {
              when: "hdr.vlan[0].$valid",
              parts: [
                {
                  op: field,
                  width: 3,
                  field: "hdr.vlan[0].pcp"
                },
                {
                  op: field,
                  width: 1,
                  field: "hdr.vlan[0].dei"
                },
                {
                  op: field,
                  width: 12,
                  field: "hdr.vlan[0].vid"
                },
                {
                  op: field,
                  width: 16,
                  field: "hdr.vlan[0].kind"
                }],
              pos: net.p4:106:25,
              header: "hdr.vlan[0]"
            },
            {
              when: "hdr.vlan[1].$valid",
              parts: [
                {
                  op: field,
                  width: 3,
                  field: "hdr.vlan[1].pcp"
                },
                {
                  op: field,
                  width: 1,
                  field: "hdr.vlan[1].dei"
                },
                {
                  op: field,
                  width: 12,
                  field: "hdr.vlan[1].vid"
                },
                {
                  op: field,
                  width: 16,
                  field: "hdr.vlan[1].kind"
                }],
              pos: net.p4:106:25,
              header: "hdr.vlan[1]"
            },
            {
              when: hdr.ip.$valid,
              parts: [
                {
                  op: field,
                  width: 4,
                  field: hdr.ip.version
                },
                {
                  op: field,
                  width: 4,
                  field: hdr.ip.ihl
                },
                {
                  op: field,
                  width: 8,
                  field: hdr.ip.tos
                },
                {
                  op: field,
                  width: 16,
                  field: hdr.ip.length
                },
                {
                  op: field,
                  width: 16,
                  field: hdr.ip.id
                },
                {
                  op: field,
                  width: 3,
                  field: hdr.ip.flags
                },
                {
                  op: field,
                  width: 13,
                  field: hdr.ip.offset
                },
                {
                  op: field,
                  width: 8,
                  field: hdr.ip.ttl
                },
                {
                  op: field,
                  width: 8,
                  field: hdr.ip.protocol
                },
                {
                  op: call,
                  width: 16,
                  args: [
                    {
                      op: field,
                      width: 4,
                      field: hdr.ip.version
                    },
                    {
                      op: field,
                      width: 4,
                      field: hdr.ip.ihl
                    },
                    {
                      op: field,
                      width: 8,
                      field: hdr.ip.tos
                    },
                    {
                      op: field,
                      width: 16,
                      field: hdr.ip.length
                    },
                    {
                      op: field,
                      width: 16,
                      field: hdr.ip.id
                    },
                    {
                      op: field,
                      width: 3,
                      field: hdr.ip.flags
                    },
                    {
                      op: field,
                      width: 13,
                      field: hdr.ip.offset
                    },
                    {
                      op: field,
                      width: 8,
                      field: hdr.ip.ttl
                    },
                    {
                      op: field,
                      width: 8,
                      field: hdr.ip.protocol
                    },
                    {
                      op: field,
                      width: 32,
                      field: hdr.ip.src
                    },
                    {
                      op: field,
                      width: 32,
                      field: hdr.ip.dst
                    },
                    {
                      op: any,
                      width: 16
                    }],
                  unit: InDeparser.ip_sum,
                  method: update
                },
                {
                  op: field,
                  width: 32,
                  field: hdr.ip.src
                },
                {
                  op: field,
                  width: 32,
                  field: hdr.ip.dst
                }],
              pos: net.p4:106:25,
              header: hdr.ip
            },
            {
              when: hdr.udp.$valid,
              parts: [
                {
                  op: field,
                  width: 16,
                  field: hdr.udp.sport
                },
                {
                  op: field,
                  width: 16,
                  field: hdr.udp.dport
                },
                {
                  op: field,
                  width: 16,
                  field: hdr.udp.length
                },
                {
                  op: call,
                  width: 16,
                  args: [
                    {
                      op: field,
                      width: 32,
                      field: hdr.ip.src
                    },
                    {
                      op: field,
                      width: 16,
                      field: hdr.udp.sport
                    },
                    {
                      op: field,
                      width: 16,
                      field: md.rest
                    },
                    {
                      op: any,
                      width: 16
                    }],
                  unit: InDeparser.udp_sum,
                  method: update
                }],
              pos: net.p4:106:25,
              header: hdr.udp
            }],
          sets: [
            {
              unit: $drop_mirror,
              selector: ig_intr_md_for_dprsr.mirror_type,
              session: {
                op: field,
                width: 3,
                field: ig_intr_md_for_dprsr.mirror_type
              },
              pos: net.p4:91:9
            }],
          intrinsics: [
            ig_intr_md_for_tm.ucast_egress_port
          ]
        },
        control_name: In,
        deparser_name: InDeparser,
        pos: net.p4:91:9
      },
      {
        gress: egress,
        parsers: [
          {
            name: OutParser,
            pos: net.p4:109:8,
            start: start#5,
            states: [
              start#5,
              $filler
            ]
          }],
        deparser: {
          emits: [
            {
              when: $filler$0.$valid$1,
              parts: [
                {
                  op: field,
                  width: 320,
                  field: $filler$0
                }],
              pos: net.p4:114:9
            }],
          intrinsics: [
            eg_intr_md.egress_port
          ]
        },
        control_name: Out,
        deparser_name: OutDeparser,
        pos: net.p4:114:9
      }],
    made_names: 3,
    allocation: {
      slices: [
        {
          field: ig_intr_md_for_tm.ucast_egress_port,
          width: 9,
          container: H0
        },
        {
          field: ig_intr_md_for_dprsr.mirror_type,
          width: 3,
          container: B0
        },
        {
          field: hdr.eth.$valid,
          width: 1,
          container: B1
        },
        {
          field: hdr.eth.dst,
          width: 16,
          container: TW1,
          offset: 16
        },
        {
          field: hdr.eth.dst,
          lo: 16,
          width: 32,
          container: TW0
        },
        {
          field: hdr.eth.src,
          width: 32,
          container: TW2
        },
        {
          field: hdr.eth.src,
          lo: 32,
          width: 16,
          container: TW1
        },
        {
          field: hdr.eth.kind,
          width: 16,
          container: TH0
        },
        {
          field: "hdr.vlan[0].$valid",
          width: 1,
          container: B1,
          offset: 1
        },
        {
          field: "hdr.vlan[0].pcp",
          width: 3,
          container: TW3,
          offset: 29
        },
        {
          field: "hdr.vlan[0].dei",
          width: 1,
          container: TW3,
          offset: 28
        },
        {
          field: "hdr.vlan[0].vid",
          width: 12,
          container: TW3,
          offset: 16
        },
        {
          field: "hdr.vlan[0].kind",
          width: 16,
          container: TW3
        },
        {
          field: "hdr.vlan[1].$valid",
          width: 1,
          container: B1,
          offset: 2
        },
        {
          field: "hdr.vlan[1].pcp",
          width: 3,
          container: TW4,
          offset: 29
        },
        {
          field: "hdr.vlan[1].dei",
          width: 1,
          container: TW4,
          offset: 28
        },
        {
          field: "hdr.vlan[1].vid",
          width: 12,
          container: TW4,
          offset: 16
        },
        {
          field: "hdr.vlan[1].kind",
          width: 16,
          container: TW4
        },
        {
          field: hdr.ip.$valid,
          width: 1,
          container: B1,
          offset: 3
        },
        {
          field: hdr.ip.version,
          width: 4,
          container: TW5,
          offset: 28
        },
        {
          field: hdr.ip.ihl,
          width: 4,
          container: TW5,
          offset: 24
        },
        {
          field: hdr.ip.tos,
          width: 8,
          container: TW5,
          offset: 16
        },
        {
          field: hdr.ip.length,
          width: 16,
          container: TW5
        },
        {
          field: hdr.ip.id,
          width: 16,
          container: TW6,
          offset: 16
        },
        {
          field: hdr.ip.flags,
          width: 3,
          container: TW6,
          offset: 13
        },
        {
          field: hdr.ip.offset,
          width: 13,
          container: TW6
        },
        {
          field: hdr.ip.ttl,
          width: 8,
          container: TH1,
          offset: 8
        },
        {
          field: hdr.ip.protocol,
          width: 8,
          container: TH1
        },
        {
          field: hdr.ip.src,
          width: 32,
          container: W0
        },
        {
          field: hdr.ip.dst,
          width: 32,
          container: TW7
        },
        {
          field: hdr.udp.$valid,
          width: 1,
          container: B1,
          offset: 4
        },
        {
          field: hdr.udp.sport,
          width: 16,
          container: H1
        },
        {
          field: hdr.udp.dport,
          width: 16,
          container: TW8,
          offset: 16
        },
        {
          field: hdr.udp.length,
          width: 16,
          container: TW8
        },
        {
          field: md.rest,
          width: 16,
          container: H2
        },
        {
          field: eg_intr_md.egress_port,
          width: 9,
          container: H31
        },
        {
          field: $filler$0,
          width: 32,
          container: TW22
        },
        {
          field: $filler$0,
          lo: 32,
          width: 32,
          container: TW23
        },
        {
          field: $filler$0,
          lo: 64,
          width: 32,
          container: TW24
        },
        {
          field: $filler$0,
          lo: 96,
          width: 32,
          container: TW25
        },
        {
          field: $filler$0,
          lo: 128,
          width: 32,
          container: TW26
        },
        {
          field: $filler$0,
          lo: 160,
          width: 32,
          container: TW27
        },
        {
          field: $filler$0,
          lo: 192,
          width: 32,
          container: TW28
        },
        {
          field: $filler$0,
          lo: 224,
          width: 32,
          container: TW29
        },
        {
          field: $filler$0,
          lo: 256,
          width: 32,
          container: TW30
        },
        {
          field: $filler$0,
          lo: 288,
          width: 32,
          container: TW31
        },
        {
          field: $filler$0.$valid$1,
          width: 1,
          container: B31
        }]
    },
    placement: {
      tables: [
        {
          name: $line98$2,
          table: $line98$2,
          entries: 1,
          successors: [
            {}
          ],
          match: {
            kind: miss,
            sram_count: 1,
            overhead: [
              {
                name: immediate,
                width: 32
              }],
            indirection: {
              rows: [
                {}
              ]
            }
          },
          actions: {
            codes: [
              {
                operations: [
                  {
                    instruction: {
                      target: H0,
                      first: {
                        kind: constant,
                        constant: 2
                      },
                      pos: net.p4:98:9
                    }
                  },
                  {
                    instruction: {
                      target: W0,
                      first: {
                        kind: data,
                        parts: [
                          {
                            value: {
                              op: const,
                              width: 32,
                              value: 32w0xcb007101
                            }
                          }]
                      },
                      pos: net.p4:99:9
                    },
                    bus_byte: 96
                  },
                  {
                    instruction: {
                      target: H1,
                      opcode: logic,
                      first: {
                        kind: data,
                        parts: [
                          {
                            value: {
                              op: const,
                              width: 16,
                              value: 16w0x4000
                            }
                          }]
                      },
                      second: {
                        kind: container,
                        container: H1
                      },
                      truth: 6,
                      pos: net.p4:99:9
                    },
                    bus_byte: 64
                  }],
                immediates: [
                  {
                    value: {
                      op: const,
                      width: 15,
                      value: 15w0x7101
                    }
                  },
                  {
                    lo: 24,
                    value: {
                      op: const,
                      width: 8,
                      value: 8w0xcb
                    }
                  }],
                entry: [
                  {
                    lo: 14,
                    value: {
                      op: const,
                      width: 1,
                      value: 1w0x1
                    }
                  }],
                address: 1,
                handle: 536870913,
                runs_on_miss: true
              }],
            immediate_bits: 32,
            table: {
              entry_bits: 16,
              memory: {
                rows: [
                  {
                    row: 14,
                    columns: [
                      5
                    ],
                    vpns: [
                      0
                    ],
                    is_home: true
                  }]
              }
            },
            routes: [
              {
                path: entry,
                source_byte: 1,
                bytes: 1,
                bus_byte: 65
              },
              {
                path: immediate,
                bytes: 2,
                bus_byte: 96
              },
              {
                path: immediate,
                source_byte: 3,
                bytes: 1,
                bus_byte: 99
              }]
          }
        }],
      timings: [
        {
          dependency: match,
          cycles: 20
        },
        {
          gress: egress,
          dependency: match,
          cycles: 20
        }],
      stage_count: 1,
      stage_bound: 1,
      milliwatts: 96
    },
    bundle: {
      parsers: [
        {
          gress: ingress,
          states: [
            {
              name: $entry,
              rows: [
                {
                  constants: [
                    {
                      container: B1,
                      value: 1
                    }],
                  extracts: [
                    {
                      container: TW0,
                      offset: 16,
                      bytes: 4
                    },
                    {
                      container: TW1,
                      offset: 20,
                      bytes: 4
                    },
                    {
                      container: TW2,
                      offset: 24,
                      bytes: 4
                    },
                    {
                      container: TH0,
                      offset: 28,
                      bytes: 2
                    }],
                  loads: [
                    {
                      offset: 28
                    }],
                  needs: 30,
                  shift: 30,
                  next: 1
                }]
            },
            {
              name: start,
              match_registers: [
                0
              ],
              rows: [
                {
                  value: 0x8100,
                  mask: 0xffff,
                  constants: [
                    {
                      container: B1,
                      value: 2
                    }],
                  extracts: [
                    {
                      container: TW3,
                      bytes: 4
                    }],
                  loads: [
                    {
                      offset: 2
                    }],
                  needs: 4,
                  shift: 4,
                  next: 2
                },
                {
                  value: 0x800,
                  mask: 0xffff,
                  constants: [
                    {
                      container: B1,
                      value: 8
                    }],
                  extracts: [
                    {
                      container: TW5,
                      bytes: 4
                    },
                    {
                      container: TW6,
                      offset: 4,
                      bytes: 4
                    },
                    {
                      container: TH1,
                      offset: 8,
                      bytes: 2
                    },
                    {
                      container: TW7,
                      offset: 16,
                      bytes: 4
                    }],
                  loads: [
                    {
                      match_register: 1,
                      offset: 9
                    }],
                  checksums: [
                    {
                      is_residual: true,
                      starts: true,
                      high: 20480,
                      low: 40960
                    }],
                  needs: 20,
                  shift: 20,
                  next: 3
                },
                {}]
            },
            {
              name: outer_tag,
              match_registers: [
                0
              ],
              rows: [
                {
                  value: 0x8100,
                  mask: 0xffff,
                  constants: [
                    {
                      container: B1,
                      value: 4
                    }],
                  extracts: [
                    {
                      container: TW4,
                      bytes: 4
                    }],
                  loads: [
                    {
                      offset: 2
                    }],
                  needs: 4,
                  shift: 4,
                  next: 4
                },
                {
                  value: 0x800,
                  mask: 0xffff,
                  constants: [
                    {
                      container: B1,
                      value: 8
                    }],
                  extracts: [
                    {
                      container: TW5,
                      bytes: 4
                    },
                    {
                      container: TW6,
                      offset: 4,
                      bytes: 4
                    },
                    {
                      container: TH1,
                      offset: 8,
                      bytes: 2
                    },
                    {
                      container: TW7,
                      offset: 16,
                      bytes: 4
                    }],
                  loads: [
                    {
                      match_register: 1,
                      offset: 9
                    }],
                  checksums: [
                    {
                      is_residual: true,
                      starts: true,
                      high: 20480,
                      low: 40960
                    }],
                  needs: 20,
                  shift: 20,
                  next: 3
                },
                {}]
            },
            {
              name: ip,
              match_registers: [
                1
              ],
              rows: [
                {
                  value: 0x11,
                  mask: 0xff,
                  constants: [
                    {
                      container: B1,
                      value: 16
                    }],
                  extracts: [
                    {
                      container: H1,
                      bytes: 2
                    },
                    {
                      container: TW8,
                      offset: 2,
                      bytes: 4
                    }],
                  checksums: [
                    {
                      is_residual: true,
                      ends: true,
                      high: 65,
                      low: 130,
                      result: H2,
                      last: 7
                    }],
                  needs: 8,
                  shift: 8
                },
                {}]
            },
            {
              name: inner_tag,
              match_registers: [
                0
              ],
              rows: [
                {
                  value: 0x800,
                  mask: 0xffff,
                  constants: [
                    {
                      container: B1,
                      value: 8
                    }],
                  extracts: [
                    {
                      container: TW5,
                      bytes: 4
                    },
                    {
                      container: TW6,
                      offset: 4,
                      bytes: 4
                    },
                    {
                      container: TH1,
                      offset: 8,
                      bytes: 2
                    },
                    {
                      container: TW7,
                      offset: 16,
                      bytes: 4
                    }],
                  loads: [
                    {
                      match_register: 1,
                      offset: 9
                    }],
                  checksums: [
                    {
                      is_residual: true,
                      starts: true,
                      high: 20480,
                      low: 40960
                    }],
                  needs: 20,
                  shift: 20,
                  next: 3
                },
                {}]
            }],
          prefix_bytes: 16,
          start_valid: [
            B0,
            W0,
            B1,
            H1,
            H2
          ],
          rewritten: [
            B1
          ]
        },
        {
          gress: egress,
          states: [
            {
              name: $entry,
              rows: [
                {
                  extracts: [
                    {
                      container: H31,
                      bytes: 2
                    }],
                  needs: 27,
                  shift: 27,
                  next: 1
                }]
            },
            {
              name: $filler.$load,
              rows: [
                {
                  constants: [
                    {
                      container: B31,
                      value: 1
                    }],
                  extracts: [
                    {
                      container: TW31,
                      bytes: 4
                    },
                    {
                      container: TW30,
                      offset: 4,
                      bytes: 4
                    },
                    {
                      container: TW29,
                      offset: 8,
                      bytes: 4
                    },
                    {
                      container: TW28,
                      offset: 12,
                      bytes: 4
                    }],
                  needs: 16,
                  shift: 16,
                  next: 2
                }]
            },
            {
              name: $filler.$load$3,
              rows: [
                {
                  extracts: [
                    {
                      container: TW27,
                      bytes: 4
                    },
                    {
                      container: TW26,
                      offset: 4,
                      bytes: 4
                    },
                    {
                      container: TW25,
                      offset: 8,
                      bytes: 4
                    },
                    {
                      container: TW24,
                      offset: 12,
                      bytes: 4
                    }],
                  needs: 16,
                  shift: 16,
                  next: 3
                }]
            },
            {
              name: $filler.$load$4,
              rows: [
                {
                  extracts: [
                    {
                      container: TW23,
                      bytes: 4
                    },
                    {
                      container: TW22,
                      offset: 4,
                      bytes: 4
                    }],
                  needs: 8,
                  shift: 8
                }]
            }],
          prefix_bytes: 27,
          prefix_fields: 8191,
          start_valid: [
            B31,
            H31
          ]
        }],
      deparsers: [
        {
          gress: ingress,
          entries: [
            {
              container: TW0,
              when: {
                container: B1,
                width: 1
              }
            },
            {
              container: TW1,
              when: {
                container: B1,
                width: 1
              }
            },
            {
              container: TW2,
              when: {
                container: B1,
                width: 1
              }
            },
            {
              container: TH0,
              when: {
                container: B1,
                width: 1
              }
            },
            {
              container: TW3,
              when: {
                container: B1,
                lo: 1,
                width: 1
              }
            },
            {
              container: TW4,
              when: {
                container: B1,
                lo: 2,
                width: 1
              }
            },
            {
              container: TW5,
              when: {
                container: B1,
                lo: 3,
                width: 1
              }
            },
            {
              container: TW6,
              when: {
                container: B1,
                lo: 3,
                width: 1
              }
            },
            {
              container: TH1,
              when: {
                container: B1,
                lo: 3,
                width: 1
              }
            },
            {
              when: {
                container: B1,
                lo: 3,
                width: 1
              }
            },
            {
              container: W0,
              when: {
                container: B1,
                lo: 3,
                width: 1
              }
            },
            {
              container: TW7,
              when: {
                container: B1,
                lo: 3,
                width: 1
              }
            },
            {
              container: H1,
              when: {
                container: B1,
                lo: 4,
                width: 1
              }
            },
            {
              container: TW8,
              when: {
                container: B1,
                lo: 4,
                width: 1
              }
            },
            {
              checksum_unit: 1,
              when: {
                container: B1,
                lo: 4,
                width: 1
              }
            }],
          checksums: [
            {
              inputs: [
                {
                  container: TW5,
                  bytes: 15
                },
                {
                  container: TW6,
                  bytes: 15
                },
                {
                  container: TH1,
                  bytes: 3
                },
                {
                  container: W0,
                  bytes: 15
                },
                {
                  container: TW7,
                  bytes: 15
                }]
            },
            {
              number: 1,
              inputs: [
                {
                  container: W0,
                  bytes: 15
                },
                {
                  container: H1,
                  bytes: 3
                },
                {
                  container: H2,
                  bytes: 3
                }]
            }],
          intrinsics: [
            {
              field: ig_intr_md_for_tm.ucast_egress_port,
              bits: {
                container: H0,
                width: 9
              }
            }],
          sets: [
            {
              kind: mirror,
              selector: {
                field: ig_intr_md_for_dprsr.mirror_type,
                bits: {
                  container: B0,
                  width: 3
                }
              },
              sets: [
                {
                  unit: $drop_mirror,
                  session: B0
                }]
            }]
        },
        {
          gress: egress,
          entries: [
            {
              container: TW31,
              when: {
                container: B31,
                width: 1
              }
            },
            {
              container: TW30,
              when: {
                container: B31,
                width: 1
              }
            },
            {
              container: TW29,
              when: {
                container: B31,
                width: 1
              }
            },
            {
              container: TW28,
              when: {
                container: B31,
                width: 1
              }
            },
            {
              container: TW27,
              when: {
                container: B31,
                width: 1
              }
            },
            {
              container: TW26,
              when: {
                container: B31,
                width: 1
              }
            },
            {
              container: TW25,
              when: {
                container: B31,
                width: 1
              }
            },
            {
              container: TW24,
              when: {
                container: B31,
                width: 1
              }
            },
            {
              container: TW23,
              when: {
                container: B31,
                width: 1
              }
            },
            {
              container: TW22,
              when: {
                container: B31,
                width: 1
              }
            }],
          intrinsics: [
            {
              field: eg_intr_md.egress_port,
              bits: {
                container: H31,
                width: 9
              }
            }]
        }]
    }
  }]
