# Intel Tofino 1. pipefit-chip(5) explains each key.
name: tofino
assembler: tofino
family: tofino
architecture: tna
generation: 1
pipes: 4
ports: 288
stages: 12
interleaves_pipes: true
cpu_port: 64
recirculation_port: 68
keeps_spare_tcam_entry: true
phv:
  containers:
    - {kind: normal, width: 8, count: 64, per_group: 16, per_deparser_group: 8, owned_singly_from: 56, wired_per_gress: 16}
    - {kind: normal, width: 16, count: 96, per_group: 16, per_deparser_group: 8, owned_singly_from: 88, wired_per_gress: 16}
    - {kind: normal, width: 32, count: 64, per_group: 16, per_deparser_group: 4, owned_singly_from: 60, wired_per_gress: 16}
    - {kind: tagalong, width: 8, count: 32, per_group: 4, per_deparser_group: 4}
    - {kind: tagalong, width: 16, count: 48, per_group: 6, per_deparser_group: 6}
    - {kind: tagalong, width: 32, count: 32, per_group: 4, per_deparser_group: 4}
  has_valid_bits: true
  least_constant: -8
  greatest_constant: 7
  load_constant_bits: 21
parser:
  count: 18
  rows: 256
  window_bytes: 32
  match_register_bytes: [2, 1, 1]
  extractors: [4, 4, 4]
  checksum_units: 2
  checksum_rows: 32
  counter_recipes: 16
  ingress_prefix_bytes: 16
  port_metadata_bytes: 8
  egress_prefix_alignment: 1
  least_egress_depth: 65
  greatest_egress_depth: 160
  goes_deeper_slowly: true
  timestamp_offset: 54
  version_offset: 60
  value_set_states: 16
  wide_constants: 2
  queue_time_bits: 18
clots: {tags: 0}
deparser:
  dictionary_entries: 192
  entry_bytes: 4
  header_bytes: 480
  pass_bytes: 240
  word_bytes: 16
  reach: 16
  pov_bits: 256
  checksum_units: 6
  own_checksum_units: 2
  session_bits: 10
  drops_by_mirror: true
  mirror: {count: 8, bytes: 32}
  resubmit: {count: 8, bytes: 8}
  digest: {count: 8, bytes: 47}
  pktgen: {count: 0}
stage:
  logical_tables: 16
  ternary_tables: 8
  gateways: 16
  exact_groups: 8
  ternary_groups: 12
  hash_groups: 8
  hash_distribution_units: 6
  sram_rows: 8
  sram_columns: 10
  map_ram_columns: 6
  tcam_rows: 12
  tcam_columns: 2
  counter_alus: 4
  meter_alus: 4
  instruction_rows: 32
  action_bus_bytes: 128
  immediate_bits: 32
  random_generators: 2
  needs_stash: true
stateful:
  programs: 4
  widest_half: 32
  input_bits: 32
  comparators: 2
  outputs: 1
  least_comparator_constant: -8
  greatest_comparator_constant: 7
  constants: 4
units:
  - {name: container-alu, count: 224}
  - {name: hash-distribution, count: 6}
  - {name: random-generator, count: 2}
  - {name: counter-address, count: 1}
  - {name: meter-address, count: 1}
  - {name: tcam, count: 1}
  - {name: extractor, count: 12}
itineraries:
  - {operation: move, unit: container-alu}
  - {operation: logic, unit: container-alu}
  - {operation: arithmetic, unit: container-alu}
  - {operation: shift, unit: container-alu}
  - {operation: hash, unit: hash-distribution}
  - {operation: random, unit: random-generator}
  - {operation: counter, unit: counter-address}
  - {operation: meter, unit: meter-address}
  - {operation: filter, unit: meter-address, cycles: 4}
  - {operation: register, unit: meter-address, cycles: 4}
  - {operation: division, unit: meter-address, cycles: 6}
  - {operation: selector, unit: meter-address, cycles: 8}
  - {operation: ternary-match, unit: tcam, cycles: 2}
  - {operation: load, unit: extractor}
timing:
  stage: 20
  predication: 11
  action_dependency: 2
  forced_match_stage: 6
  forced_match_delay: 4
power: {budget: 40, sram_read: 24000, sram_write: 44000, tcam_search: 25000, map_ram: 5000,
  packet_credits: 288, credit_delay: 11}
