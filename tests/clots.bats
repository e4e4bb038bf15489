#!/usr/bin/env bats
# What Tofino 2's parser and deparser spare, and the rules by which ir-check guards that.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# Leaves the final IR of a program in tofino2/ in linked.ir, and as JSON in linked.json.
build() {
    compile "$PROGRAMS/tofino2/$1.p4" --Wdisable
    cp out/temps/linked.ir .
    ir-dump --json linked.ir >linked.json
}

# holds JQ-CONDITION on the pipe.
holds() {
    jq -e ".pipes[0] | $1" linked.json >/dev/null
}

# breaches RULE JQ-EDIT: ir-check names the rule once the pipe is so edited.
breaches() {
    jq ".pipes[0] |= ($2)" linked.json | ir-load >edited.ir
    run -2 ir-check -q edited.ir
    [[ $output == *"[$1]"* ]]
}

@test "bytes that no table touches take no container, also under a checksum" {
    build clots
    holds '[.allocation.slices[].field] | any(. == "hdr.ipv4.ttl")'
    holds '[.allocation.slices[].field] | any(test("ethernet.(to|from)|ipv6.(to|from)|udp.(ports|length)|long.b")) | not'
    ir-report phv linked.ir | grep -E '^ +[0-9]+ +ingress +hdr.ipv4 +[0-9]+ +8 +0 +yes '
}

@test "a packet has as many CLOTs as the chip allows" {
    build many-clots
    holds '[.fields[] | select(.kind == "clot")] | length == 16'
}

@test "@do_not_use_clot keeps a field in containers" {
    printf '#include "%s"\n@do_not_use_clot("ingress", "hdr.long.b")\nconst bit<1> unused = 0;\n' \
        "$PROGRAMS/tofino2/clots.p4" >pinned.p4
    compile pinned.p4 --target tofino2
    containers_of hdr.long.b out/temps/linked.ir
}

@test "a loop on the counter leaves room for a CLOT after it only if it is short" {
    build option-loop
    holds '[.fields[] | select(.kind == "clot") | .header] == ["hdr.h"]'
    build bounded-loop
    holds '[.fields[] | select(.kind == "clot") | .header] | index("hdr.last")'
    compile "$PROGRAMS/tofino2/bounded-loop.p4" -DMASK=0x7f
    containers_of hdr.last.value out/temps/linked.ir
}

@test "a header that is always dropped is not emitted" {
    build unsent-header
    holds '[.threads[0].deparser.emits[].header] == ["hdr.spared", "hdr.h"]'
}

@test "the deparser emits constants, as many as it has" {
    build deparser-constants
    holds '[.bundle.deparsers[0].entries[] | select(.is_constant) | .constant // 0] | unique | length == 8'
    holds '[.allocation.slices[].field] | index("hdr.added.flags") | not'
}

@test "the packet generator has its list, and a long wait for a select takes scratch bytes" {
    build generator-list
    holds 'any(.bundle.deparsers[0].sets[]; .kind == "pktgen" and (.sets[0].containers | length > 0))'
    build scratch-bytes
    holds '[.bundle.parsers[0].states[].rows[].loads[]? | select(.restores)] | length == 3'
}

@test "ir-check finds each breach of a limit on CLOTs" {
    local rows='.bundle.parsers[0].states[].rows[]' issued
    issued="($rows.clots[]?)"
    build clots
    breaches clot-length "$issued.bytes = 65"
    breaches clot-gap "($issued | select(.tag == 2)).offset = 1"
    breaches clot-depth '.bundle.parsers[0].states[0].rows[0].shift = 8'
    breaches clot-count "($rows | select(.clots)).clots |= . + . + ."
    breaches clot-sum "($rows.checksums[]?).ends = false"
    breaches clot-tag '(.fields[] | select(.kind == "clot")).tag = 1'
    breaches clot-whole '.threads[0].deparser.emits |= . + .'
    breaches clot-added '(.threads[0].deparser.emits[0]).when = "ig_intr_md_for_tm.ucast_egress_port"'
    breaches checksum-inputs '.bundle.deparsers[0].checksums[0].clots = []'
}

@test "ir-check finds a wrong write mode and a missing flag" {
    build option-loop
    breaches clear-on-write '.bundle.parsers[0] |= (.rewritten += .replaced | .replaced = [])'
    breaches clear-on-write '.bundle.parsers[0].replaced += ["W0"]'
    breaches intrinsic-flag 'del(.bundle.deparsers[0].intrinsics[0].when)'
}
