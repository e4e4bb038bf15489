# Intel Tofino 2: how it differs from Tofino 1.
name: tofino2
base: tofino
assembler: tofino2
family: tofino2
architecture: t2na
generation: 2
variant: 1
stages: 20
has_ghost: true
interleaves_pipes: false
cpu_port: 2
recirculation_port: 0
keeps_spare_tcam_entry: false
snapshots_show_predication: true
phv:
  containers:
    - {kind: normal, width: 8, count: 48, per_group: 12, per_deparser_group: 4}
    - {kind: normal, width: 16, count: 72, per_group: 12, per_deparser_group: 4}
    - {kind: normal, width: 32, count: 48, per_group: 12, per_deparser_group: 2}
    - {kind: mocha, width: 8, count: 16, per_group: 4, per_deparser_group: 4}
    - {kind: mocha, width: 16, count: 24, per_group: 4, per_deparser_group: 4}
    - {kind: mocha, width: 32, count: 16, per_group: 4, per_deparser_group: 2}
    - {kind: dark, width: 8, count: 16, per_group: 4, per_deparser_group: 1}
    - {kind: dark, width: 16, count: 24, per_group: 4, per_deparser_group: 1}
    - {kind: dark, width: 32, count: 16, per_group: 4, per_deparser_group: 1}
  has_valid_bits: false
  least_constant: -4
  has_comparisons: true
parser:
  count: 36
  match_register_bytes: [1, 1, 1, 1]
  scratch_bytes: 4
  extractors: [0, 20, 0]
  cell_bits: 16
  has_clear_on_write: true
  counter_stack: 3
  checksum_units: 5
  ingress_prefix_bytes: 32
  port_metadata_bytes: 16
  egress_prefix_alignment: 4
  least_egress_depth: 0
  greatest_egress_depth: 512
  goes_deeper_slowly: false
  egress_sees_all: true
  timestamp_offset: 50
  version_offset: 56
  stops_short_rows: true
  port_metadata_padding_bytes: 8
  wide_constants: 2
  queue_time_bits: 32
clots: {tags: 64, per_row: 2, per_packet: 16, per_group: 4, bytes: 64, gap: 3, depth: 384}
deparser:
  dictionary_entries: 128
  entry_bytes: 8
  header_bytes: 0
  pass_bytes: 0
  pov_bits: 128
  constant_bytes: 8
  checksum_units: 8
  own_checksum_units: 0
  entries_per_group: 8
  session_bits: 8
  has_mirror_choice: true
  masks_digests: true
  accounting_buses: 4
  has_conditional_checksums: true
  mirror: {count: 16, bytes: 32}
  resubmit: {count: 8, bytes: 16}
  pktgen: {count: 1, bytes: 16}
stage:
  needs_stash: false
  has_split_overflow: true
  has_always_run_action: true
  long_branch_tags: 8
stateful:
  widest_half: 64
  input_bits: 64
  inputs_start_at_zero: true
  comparators: 4
  has_masked_comparators: true
  outputs: 4
  least_comparator_constant: -32
  greatest_comparator_constant: 31
  has_division: true
  has_min_max: true
  has_queues: true
units:
  - {name: container-alu, count: 280}
  - {name: hash-distribution, count: 6}
  - {name: random-generator, count: 2}
  - {name: counter-address, count: 1}
  - {name: meter-address, count: 1}
  - {name: tcam, count: 1}
  - {name: extractor, count: 20}
timing:
  stage: 23
  predication: 13
  forced_match_stage: 0
  forced_match_delay: 0
power: {budget: 52, sram_read: 17000, sram_write: 18000, tcam_search: 19000, map_ram: 3000,
  packet_credits: 0, credit_delay: 0}
