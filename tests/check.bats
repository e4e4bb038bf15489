#!/usr/bin/env bats
# ir-check: valid IR that breaks one rule of the chip, which the assembler would mostly let pass.
load helpers

# shellcheck disable=SC2016 # these are jq's variables
HELPERS='def slices($field): .allocation.slices[] | select(.field == $field);
    def place($field): first(slices($field)).container;
    def logical($name): .placement.tables[] | select(.name == $name);
    def ingress_parser: .bundle.parsers[0];
    def writer($table; $field): place($field) as $place | logical($table).actions.codes[].operations[]? |
        select(.instruction.target == $place);
    def lodge($guest; $host): place($host) as $place | slices($host) |= del(.scratch, .zeros) |
        slices($guest) += {container: $place, offset: 12};
    def alu($name): .externs[] | select(.name == $name);
    def memory($name): .placement.tables[].attached.memories[]? | select(.unit == $name);
    def lists($kind): .bundle.deparsers[0].sets[] | select(.kind == $kind).sets[-1];'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# build PROGRAM FLAG...: leaves allocated.ir, placed.ir and bundled.ir.
build() {
    compile "$@" --Wdisable
    cp out/temps/pipe0/round1/{allocated,placed}.ir .
    clause-form placed.ir >bundled.ir
}

build_router() {
    build "$ROOT/examples/ipv4-router/router.p4" -I "$ROOT/examples/common"
}

# each_breach LEVEL reads lines of a rule and a jq filter on the pipe.
each_breach() {
    local rule filter messages failed=()
    ir-check --quiet "$1.ir"
    ir-dump --json "$1.ir" >valid.json
    while read -r rule filter; do
        jq "$HELPERS .pipes[0] |= ($filter)" valid.json | ir-load >broken.ir
        messages=$(ir-check --quiet broken.ir 2>&1) && failed+=("$rule")
        [[ $messages == *"[$rule]"* ]] || failed+=("$rule: ${messages%%$'\n'*}")
    done
    printf '%s\n' "${failed[@]}"
    ((${#failed[@]} == 0))
}

@test "each misplaced field is named by its rule" {
    build_router
    each_breach allocated <<'CASES'
container-owner slices("eg_intr_md.egress_port").container = ([slices("md.next_hop")][0].container)
wired-gress slices("md.next_hop").container = "H20"
deparser-group slices("hdr.ipv4.dst").container = "W41" | slices("eg_intr_md.egress_port").container = "W40"
container-kind slices("hdr.ipv4.dst").container = "TW3"
parsed-position slices("hdr.ipv4.ihl").offset = 2
overlay slices("md.next_hop") |= (.container = "W10") | slices("hdr.ipv4.dst").container = "W10"
wire-layout slices("hdr.ipv4.ttl").container = "H9"
intrinsic-shift slices("ig_intr_md_for_dprsr.drop_ctl") |= (.container = "H9" | .offset = 9)
intrinsic-bottom slices("ig_intr_md_for_tm.ucast_egress_port").offset = 1
intrinsic-alone slices("md.has_bad_checksum") += {container: [slices("ig_intr_md_for_tm.ucast_egress_port")][0].container, offset: 12}
intrinsic-tagalong slices("hdr.ipv4.$valid").container = "TB3"
intrinsic-tagalong slices("ig_intr_md_for_dprsr.drop_ctl").container = "TB3"
intrinsic-split .allocation.slices |= map(if .field | endswith("ucast_egress_port") then .width = 8, . + {lo: 8, width: 1, container: "B9"} else . end)
checksum-result slices("md.has_bad_checksum").container = "W9"
checksum-bytes slices("hdr.ipv4.ttl") += {container: "H9", offset: 4}
CASES
}

@test "each misplaced table is named by its rule" {
    build_router
    each_breach placed <<'CASES'
logical-id .placement.tables[1].number = 0
control-order .placement.tables[1].successors[0].on_miss = "Ingress.routes"
table-order logical("Ingress.next_hops") += {stage: 0, number: 9}
stage-dependency (.placement.timings[] | select(.stage == 1)).dependency = "action"
gateway-input .placement.tables[0].gateway.inputs[0].position += 1
gateway-rows .placement.tables[0].gateway.rows |= . + . + . + . + .
long-branch logical("Ingress.next_hops").long_branch = 1
CASES
}

@test "each faulty parser is named by its rule" {
    build_router
    each_breach bundled <<'CASES'
multiple-write ingress_parser.rewritten = []
prefix-length ingress_parser.prefix_bytes = 8
intrinsic-validity ingress_parser.start_valid += [slices("ig_intr_md_for_tm.ucast_egress_port").container]
prefix-length .bundle.parsers[1].prefix_fields += 4
parse-depth .bundle.parsers[1].states[].rows[].shift |= 1
parsed-constant ingress_parser.states[0].rows[0].constants += [{container: place("md.next_hop"), value: 1}]
checksum-swap .bundle.deparsers[0].checksums[0].inputs[0].swaps |= (. // 0) + 1
dictionary .bundle.deparsers[0].entries |= reverse
drop-mirror .bundle.deparsers[0].sets = []
drop-mirror place("ig_intr_md_for_dprsr.mirror_type") as $place | ingress_parser |= ((.start_valid, .rewritten | values) -= [$place])
parser-rows ingress_parser.states[0].rows[0].next = 99
CASES
}

@test "each instruction that does not do what its statement says is named by its rule" {
    build "$PROGRAMS/check/alus.p4"
    each_breach placed <<'CASES'
alu-group writer("In.first"; "hdr.p.h").instruction.first.container = "B40"
alu-constant writer("In.first"; "count").instruction.first.constant = 9
second-source writer("In.first"; "hdr.p.n").instruction.second = {kind: "constant"}
source-alignment writer("In.first"; "hdr.p.h").instruction.first.rotation = 1
deposit-source writer("In.first"; "hdr.p.n").instruction.first.rotation += 1
neighbour writer("In.first"; "hdr.p.n").instruction.mask |= . + . / 16
carry lodge("hdr.p.n"; "count")
arithmetic-source slices("count") |= (del(.scratch, .zeros) | .offset += 1)
saturation slices("level") |= (del(.scratch, .zeros) | .offset = 2)
shift-operand lodge("hdr.p.n"; "part") | slices("part").offset = 0
wide-arithmetic ([slices("hdr.p.x").container] | reverse) as $places | slices("hdr.p.x") |= (.container = $places[(.lo // 0) / 32])
one-instruction logical("In.first").actions.codes[0].operations |= . + .
no-instruction logical("In.first").actions.codes[0].operations |= .[1:]
CASES
    each_breach allocated <<'CASES'
arithmetic-zeros lodge("ig_intr_md_for_tm.bypass_egress"; "count") | slices("count").zeros = 61440
emitted-twice place("hdr.p.a") as $place | slices("hdr.p.b").container = $place
stale-zero place("hdr.p.k") as $place | slices("ig_intr_md_for_dprsr.mirror_type") += {container: $place}
parsed-window slices("hdr.p.g") += {container: "W9", offset: 0} | (.. | select(.target?.field? == "hdr.p.g").value.lo) = 0
CASES
}

@test "each clash within a stage is named by its rule" {
    build "$PROGRAMS/check/alus.p4"
    each_breach bundled <<'CASES'
write-collision place("hdr.p.d") as $place | slices("hdr.p.f").container = $place
bus-byte [logical("In.second").actions.routes[]] as $routes | logical("In.third").actions.routes += $routes
bus-block (logical("In.first").actions.routes[] | select(.path == "entry" and .source_byte == 4)).bus_byte += 8
bus-block logical("In.third").actions.routes[0].bus_byte += 1
bus-slot writer("In.first"; "hdr.p.a").bus_byte += 2
instruction-slot logical("In.first").actions.codes[].address = 2
gateway-code logical("In.second").actions.codes[0].code = 0
action-handle logical("In.second").actions.codes[].handle = 0
stage-floor (.tables[] | select(.name == "In.third")).annotations += [{name: "stage", args: ["9"]}]
ordering .allocation.orderings += [{before: "In.third", after: "In.first"}]
ternary-validity place("md.t") as $place | ingress_parser |= ((.start_valid, .rewritten | values) -= [$place])
CASES
    build "$PROGRAMS/externs/action-selector.p4"
    each_breach placed <<'CASES'
selector-rows (.placement.tables[].attached.memories[]?.memory.rows[0].row) = 3 | (.placement.tables[].actions.table | values).memory.rows[].row = 9
CASES
}

@test "each fault in a register's inputs or hashes is named by its rule" {
    build "$PROGRAMS/check/units.p4"
    each_breach placed <<'CASES'
stateful-input alu("In.small").inputs[0].width = 5
stateful-input memory("In.large") += {data_bytes: 15, hash_bytes: 240, swaps_inputs: false}
stateful-constant (alu("In.limit").program.comparators[0].terms[] | select(.source == "constant")).value = -200
hash-trio .placement.tables[].actions.hash_units[]? |= (.crossbar.hash_group = (.number // 0) + 1 | .number = 0) | .placement.tables[0].actions.hash_units[0].crossbar.hash_group = 7
miss-path .placement.tables[0].match.kind = "miss"
CASES
    build "$PROGRAMS/stateful/large.p4"
    each_breach placed <<'CASES'
stateful-parts alu("In.large").first_entry = 1
CASES
}

@test "each faulty mirror, resubmit or digest is named by its rule" {
    build "$PROGRAMS/externs/mirror.p4"
    each_breach bundled <<'CASES'
mirror-session first(slices("md.session")).offset = 2
mirror-session first(slices("md.session")).container = "W9"
wire-layout first(slices("md.tag")) += {container: "W9", offset: 8}
field-list lists("mirror").containers += ["H9"]
field-list lists("mirror").session = "H9"
intrinsic-validity place("eg_intr_md_for_dprsr.mirror_type") as $place | .bundle.parsers[1].start_valid += [$place]
CASES
    build "$PROGRAMS/externs/digest.p4"
    each_breach bundled <<'CASES'
intrinsic-alone place("ig_intr_md_for_dprsr.digest_type") as $place | slices("hdr.p.$valid") += {container: $place, offset: 7}
field-list lists("digest").pieces[0].byte += 1
CASES
}

@test "each breach that only Tofino 2 knows is named by its rule" {
    build "$PROGRAMS/check/alus.p4" --target tofino2
    each_breach bundled <<'CASES'
parser-cell-owner slices("hdr.p.h").container = "B8" | .allocation.slices[-1].container = "B9"
multiple-write ingress_parser |= (.rewritten = [] | .states[0].rows[0].constants += [{container: "B8"}] | .states[1].rows[0].constants += [{container: "B9"}])
whole-write logical("In.second").actions.codes[0].operations[0].instruction += {target: "MW9", opcode: "add"}
whole-write logical("In.second").actions.codes[0].operations[0].instruction.target = "DW0"
whole-write lodge("hdr.p.n"; "ig_intr_md_for_tm.ucast_egress_port")
deparser-constants .threads[0].deparser.emits[0].parts += [range(9) | {width: 8, value: "8w0x\(.)"}]
container-kind slices("md.t").container = "DW0"
intrinsic-flag (.tables[].actions[]?.body | values) |= map(select(.target.field // "" | test("port.[$]valid") | not))
no-predecessor .placement.tables[].always_runs = false | .placement.tables[].successors[]? = {}
CASES
    build "$PROGRAMS/tofino2/many-clots.p4"
    each_breach allocated <<'CASES'
pov-budget .allocation.slices |= [to_entries[] | .key as $number | .value | if .field | endswith("$valid") then .container = "W\($number % 48)" else . end]
CASES
    build "$PROGRAMS/tofino2/ghost-input.p4"
    each_breach allocated <<<'ghost-input slices("gh_intr_md").container = "DW0"'
}

@test "each fault in a program of Tofino 2's stateful ALUs is named by its rule" {
    build "$PROGRAMS/tofino2/division.p4"
    each_breach placed <<'CASES'
stateful-division alu("In.share").program.updates |= map(select(.half != 1))
stateful-output alu("In.share").program.outputs += [{guard: 1, value: {source: "memory"}}]
stateful-output alu("In.share").program.outputs[].value.source = "predicate"
stateful-search alu("In.share").program.search = {width: 8, reads_inputs: true, subtracts: true}
stateful-clear alu("In.share").program.slot = 3 | alu("In.sums").setup.cleared_lo = 1
stateful-address (.placement.tables[].attached.meter_address | values) += {kind: "counted", method: "push"}
stateful-input memory("In.sums").swaps_inputs = true | alu("In.sums").setup.has_fixed_inputs = true
CASES
}

@test "each value set and digest that the driver would get wrong is named by its rule" {
    build "$PROGRAMS/parser/set-in-two-states.p4"
    each_breach bundled <<'CASES'
value-set-key (ingress_parser.states[].rows[].set_key | values) |= reverse
value-set-key first(ingress_parser.states[].rows[] | select(.value_set)).set_key = [{width: 16}]
value-set-states first(ingress_parser.states[] | select(any(.rows[]; .value_set))).rows |= [.[0] as $row | range(16) | $row]
CASES
    build "$PROGRAMS/deparser/digest-numbers.p4" --target tofino2
    each_breach bundled <<'CASES'
digest-lists (.bundle.deparsers[0].sets[] | select(.kind == "digest").sets) |= . + [.[0] + {number: 7}]
digest-mask lists("digest").kept = []
field-list lists("digest").kept[-1].width = 1
drop-mirror .bundle.deparsers[0].sets |= map(select(.kind != "mirror"))
CASES
}

@test "each limit that a deparser's packets pass is named by its rule" {
    build "$PROGRAMS/check/long-headers.p4" -DPARSED --assume=header-bytes
    each_breach bundled <<<'header-bytes .assumptions = []'
    build "$PROGRAMS/check/long-headers.p4" -DSHORT --assume=sparse-dictionary
    each_breach bundled <<<'sparse-dictionary .assumptions = []'
    build "$PROGRAMS/deparser/own-mirror-zero.p4"
    each_breach bundled <<<'intrinsic-validity ingress_parser.start_valid += [place("ig_intr_md_for_dprsr.mirror_type")]'
}

@test "an egress parser that looks past what it is given is named by its rule" {
    build "$PROGRAMS/parser/egress-looks-ahead.p4"
    each_breach bundled <<<'parse-depth .bundle.parsers[1].states[].rows |= map(select(.mask | tostring | test("^(0x)?3$") | not))'
}
