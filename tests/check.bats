#!/usr/bin/env bats
# ir-check: valid IR that breaks one rule of the chip, which the assembler would mostly let pass.
load helpers

# shellcheck disable=SC2016 # these are jq's variables
HELPERS='def slices($field): .allocation.slices[] | select(.field == $field);
    def logical($name): .placement.tables[] | select(.name == $name);
    def ingress_parser: .bundle.parsers[0];'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
    p4-parse -I "$ROOT/examples/common" "$ROOT/examples/ipv4-router/router.p4" | ir-opt | ir-convert | clause-form |
        phv-alloc | tee allocated.ir | mau-alloc | tee placed.ir | clause-form >bundled.ir
}

# each_breach LEVEL reads lines of a rule and a jq filter on the pipe.
each_breach() {
    local rule filter messages failed=()
    ir-check --quiet "$1.ir"
    while read -r rule filter; do
        ir-dump --json "$1.ir" | jq "$HELPERS .pipes[0] |= ($filter)" | ir-load >broken.ir
        messages=$(ir-check --quiet broken.ir 2>&1) && failed+=("$rule")
        [[ $messages == *"[$rule]"* ]] || failed+=("$rule: ${messages%%$'\n'*}")
    done
    printf '%s\n' "${failed[@]}"
    ((${#failed[@]} == 0))
}

@test "each misplaced field is named by its rule" {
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
checksum-result slices("md.has_bad_checksum").container = "W9"
checksum-bytes slices("hdr.ipv4.ttl") += {container: "H9", offset: 4}
CASES
}

@test "each misplaced table is named by its rule" {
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
    each_breach bundled <<'CASES'
multiple-write ingress_parser.rewritten = []
prefix-length ingress_parser.prefix_bytes = 8
intrinsic-validity ingress_parser.start_valid += [slices("ig_intr_md_for_tm.ucast_egress_port").container]
parser-rows ingress_parser.states[0].rows[0].next = 99
CASES
}
