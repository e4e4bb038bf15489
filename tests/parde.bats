#!/usr/bin/env bats
# Parsers and deparsers: the chip's limits and errata, and what ir-run sees of them.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# fails_when PROGRAM FILTER FLAG...: the program's packets pass, but not once jq has edited its pipe.
fails_when() {
    compile "$PROGRAMS/$1.p4" "${@:3}"
    ir-run "$PROGRAMS/$1.stf" <out/temps/linked.ir
    ir-dump --json out/temps/linked.ir | jq ".pipes[0] |= ($2)" | ir-load >broken.ir
    run -1 ir-run "$PROGRAMS/$1.stf" <broken.ir
}

# So many bytes of zeros.
zeros() {
    printf '%0*d' $((2 * $1)) 0
}

@test "ir-run fills a value set's rows as the driver does" {
    fails_when parser/set-members '(.bundle.parsers[0].states[].rows[].set_key | values) |= reverse'
    fails_when parser/set-in-two-states 'first(.bundle.parsers[0].states[].rows[] | select(.value_set)).set_key = [{width: 16}]'
}

@test "ir-run delivers only the first list of a digest" {
    fails_when deparser/digest-numbers \
        '(.bundle.deparsers[0].sets[] | select(.kind == "digest").sets) |= [.[0] + {number: 7}] + .'
}

@test "ir-run lets a parser error through beside a failed checksum" {
    fails_when parser/errors-with-verify 'del(.bundle.parsers[0].error)'
}

@test "ir-run mirrors by a list that Tofino 2 was never given" {
    # shellcheck disable=SC2016 # this is jq's variable
    fails_when deparser/computed-mirror-type '.bundle.parsers[0].states[0].rows[0].constants += [{container: "W0", value: 5}]
        | .bundle.parsers[0].rewritten += ["W0"] | .bundle.deparsers[0].sets[0].sets |= .[0:2]' --target tofino2
}

@test "more headers than Tofino 1 emits are refused, wherever they come from" {
    local program=$PROGRAMS/check/long-headers.p4
    compile "$program"
    compile "$program" -DSWAPPED
    run -1 compile "$program" -DPARSED
    [[ $output == *"long-headers.p4:"*"481 bytes"*"--assume=header-bytes"* ]]
    run -1 compile "$program" -DADDED
    [[ $output == *"long-headers.p4:"*"481 bytes"*"--assume=header-bytes"* ]]
    run -1 compile "$program" -DSHORT
    [[ $output == *"long-headers.p4:"*"72 bytes empty"*"--assume=sparse-dictionary"* ]]
    compile "$program" -DSHORT --target tofino2
}

@test "ir-run loses the packets that break a promise about their headers" {
    local program=$PROGRAMS/check/long-headers.p4
    compile "$program" -DADDED --assume=header-bytes
    printf 'packet 0 %s\nwait\npacket 0 %s02%s\nexpect 2\n' "$(zeros 500)" "$(zeros 47)" "$(zeros 40)" >long.stf
    ir-run long.stf <out/temps/linked.ir
    compile "$program" -DSHORT --assume=sparse-dictionary
    printf 'packet 0 %s02%s\nwait\npacket 0 %s02%s\nexpect 2\n' "$(zeros 20)" "$(zeros 60)" "$(zeros 19)" "$(zeros 60)" >short.stf
    ir-run short.stf <out/temps/linked.ir
}

@test "the driver is told when the egress parser may be too shallow" {
    compile "$PROGRAMS/parser/no-least-depth.p4"
    grep -x '  parse_depth_checks_disabled: true' out/pipe/*.bfa
}

@test "Tofino 2 drops by a mirror, and masks all but a digest's members" {
    compile "$PROGRAMS/deparser/digest-numbers.p4" --target tofino2
    grep -A2 '^  mirror:' out/pipe/*.bfa | grep '^    0: '
    # The bit between the two members is left out.
    grep -A2 '^  learning:' out/pipe/*.bfa | grep -E '^    0: .*\((5\.\.7|13\.\.15)\)'
}

@test "every pipe has the ghost thread's input if one has the thread" {
    compile "$PROGRAMS/tofino2/ghost-in-one-pipe.p4"
    grep -A2 '^parser ghost:' out/haunted/*.bfa >haunted
    grep -q 'ghost_md: M\?W' haunted
    run -1 grep pipe_mask haunted
    grep -A2 '^parser ghost:' out/plain/*.bfa | grep -x '  pipe_mask: 0'
}

@test "no value of mirror_type lets ingress drop a packet outright" {
    compile "$PROGRAMS/deparser/unset-mirror-type.p4"
    [[ $(grep -A3 '^  mirror:' out/pipe/*.bfa | grep -c '^    [05]: ') == 2 ]]
    run -1 grep -w invalidate out/pipe/*.bfa
}

@test "members with no names go by the same ones in the assembly as in bfrt.json" {
    compile "$PROGRAMS/deparser/unnamed-members.p4"
    [[ $(jq -r '[.learn_filters[].fields[].name] | sort | join(" ")' out/bfrt.json) == "f1 f1 f2" ]]
    [[ $(sed -n 's/^ *- \[ "\(.*\)",.*/\1/p' out/pipe/*.bfa | sort -u | xargs) == "f1 f2" ]]
    jq -e '.tables[] | select(.table_type == "PortMetadata").data[0].singleton.name == "f1"' out/bfrt.json
    grep -F 'p4_param_order: { f1: 16 }' out/pipe/*.bfa
}
