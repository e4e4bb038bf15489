#!/usr/bin/env bats
# What may share containers: phv-alloc keeps to it, and ir-check finds an allocation that does not.
# shellcheck disable=SC2016 # the filters use jq's variables
load helpers

OVERLAYS=$PROGRAMS/overlays

HELPERS='def slices($field): .allocation.slices[] | select(.field == $field);
    def place($field): first(slices($field)).container;
    def put($field; $place): slices($field).container = $place;
    def overlay($guest; $host): put($guest; place($host));'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# edit LEVEL FILTER: writes edited.ir, from the first round of the program that was compiled last.
edit() {
    ir-dump --json "out/temps/pipe0/round1/$1.ir" | jq "$HELPERS .pipes[0] |= ($2)" | ir-load >edited.ir
}

# breaks RULE: edited.ir does.
breaks() {
    run -2 ir-check --quiet edited.ir
    [[ $output == *"[$1]"* ]]
}

@test "headers share bits only if no write to the one that a packet lacks can spoil the other" {
    local flags=(--chip "$PROGRAMS/crowded/few-containers.yaml")
    compile "$OVERLAYS/wide-rivals.p4" "${flags[@]}"
    run -3 compile "$OVERLAYS/wide-rivals.p4" "${flags[@]}" -DUNGUARDED
    [[ $output == *"wide-rivals.p4:"*"no container is left"* ]]
}

@test "ir-check finds a write to an absent header that spoils another" {
    compile "$OVERLAYS/write-to-absent.p4"
    edit allocated 'overlay("hdr.b.w"; "hdr.a.w")'
    breaks overlay
}

@test "ir-check finds metadata that does not start as zero, unless @pa_no_init frees it" {
    local overlay='overlay("md.late"; "md.early")'
    compile "$OVERLAYS/write-to-absent.p4"
    edit allocated "$overlay"
    breaks stale-zero
    edit allocated "$overlay"' | .annotations += [{name: "pa_no_init", args: ["ingress", "md.late"]}]'
    ir-check --quiet edited.ir
}

# Overlays two headers, and places the tables as if they were apart.
place_with_made_first() {
    edit allocated '.allocation.orderings = [] | put("hdr.a.w"; "W9") | put("hdr.made.w"; "W10")'
    mau-alloc edited.ir | ir-dump --json | sed 's/"W10"/"W9"/' | ir-load >placed.ir
    mv placed.ir edited.ir
}

@test "tables that touch the same bits may change places only if no packet minds" {
    local variant
    compile "$OVERLAYS/exclusive-headers.p4"
    place_with_made_first
    ir-check --quiet edited.ir
    for variant in -DALWAYS_MADE -DWRITES_ABSENT; do
        compile "$OVERLAYS/exclusive-headers.p4" "$variant"
        place_with_made_first
        breaks table-order
    done
}

@test "ir-check finds a verdict in a byte, and a checksum over a neighbour's or an absent header's bits" {
    compile "$PROGRAMS/parser/verdict-width.p4"
    edit allocated 'slices("md.is_bad") += {container: "B20", offset: 0}'
    breaks checksum-result
    compile "$PROGRAMS/deparser/summed-bytes.p4"
    edit allocated '.allocation.slices |= map(if .field == "hdr.dropped.x" then .container = "B9" else . end) |
        slices("hdr.h.$valid") += {container: "B9", offset: 0}'
    breaks checksum-bytes
    compile "$OVERLAYS/exclusive-headers.p4" -DSUMMED
    edit allocated 'overlay("hdr.b.w"; "hdr.a.w")'
    breaks stale-zero
}

@test "ir-check finds an intrinsic field whose flag is set on only some of its paths" {
    compile "$OVERLAYS/write-to-absent.p4" --target tofino2
    edit allocated '[.tables[].actions[]?.body[]? | select(.target.field | test("port.[$]valid"))] as $set |
        (.tables[].actions[]?.body | values) -= $set | (.tables[] | select(.name == "In.result")).actions[0].body += $set'
    breaks intrinsic-flag
}

@test "a flag keeps tables apart only if it starts as zero" {
    compile "$OVERLAYS/flagged-tables.p4"
    [[ $(stages out/temps/linked.ir) == 3 ]]
    edit placed '.annotations += [{name: "pa_no_init", args: ["ingress", "md.is_late"]}]'
    breaks table-order
    compile "$OVERLAYS/flagged-tables.p4" -DNO_INIT
    [[ $(stages out/temps/linked.ir) == 4 ]]
}

@test "a gateway takes a nibble that lies in two slices as two inputs" {
    local cut='.allocation.slices |= map(if .field == "hdr.h.a"
        then . + {width: 6}, . + {lo: 6, width: 2, offset: ((.offset // 0) + 6)} else . end)'
    compile "$OVERLAYS/ranged-test.p4"
    edit placed "$cut"
    breaks gateway-input
    edit allocated "$cut"
    mau-alloc edited.ir | clause-form | ir-check >bundled.ir
    ir-run "$OVERLAYS/ranged-test.stf" bundled.ir
    asm-emit bundled.ir | grep -F 'hdr.h.a.6-7 }'
}

@test "ir-check links none of the analyses on which the allocators rely" {
    nm --defined-only --extern-only --format=just-symbols "$BUILD"/obj/libcommon/analysis/*.o | sort -u >analyses.txt
    nm --defined-only --format=just-symbols "$BUILD/bin/ir-check" | sort -u >checker.txt
    grep -qx validity_of analyses.txt
    grep -qx check_overlays checker.txt
    [[ -z $(comm -12 analyses.txt checker.txt | tee /dev/stderr) ]]
}
