#!/usr/bin/env bats
# What the switch driver needs of tables, and that ir-run and ir-check miss none of it.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# put_back PROGRAM FILTER: compiles a program of tests/programs/match, and edits its pipe into faulty.ir.
put_back() {
    compile "$PROGRAMS/match/$1.p4"
    ir-dump --json out/temps/pipe0/round1/placed.ir | jq ".pipes[0] |= ($2)" | ir-load >faulty.ir
}

# breaks RULE: ir-check finds it in faulty.ir.
breaks() {
    run -2 ir-check --quiet faulty.ir
    [[ $output == *"[$1]"* ]]
}

# refuses PROGRAM WORDS: ir-run refuses a command of the test on standard input, as the driver would.
refuses() {
    cat >test.stf
    compile "$PROGRAMS/match/$1.p4"
    run -2 ir-run test.stf out/temps/linked.ir
    [[ $output == *"$2"* ]]
}

@test "a selector's pointer that does not span its SRAM picks the wrong group" {
    put_back selector-pointer '(.placement.tables[].match.overhead[]? | select(.name == "meter_addr")).width = 8'
    breaks pointer-width
    run -1 ir-run "$PROGRAMS/match/selector-pointer.stf" faulty.ir
}

@test "a thread of Tofino 1 with no table in stage 0 runs none" {
    put_back late-first-table '(.placement.tables[] | select(.gress == "egress" and (.stage // 0) == 0)).stage = 1'
    breaks thread-start
    run -1 ir-run "$PROGRAMS/match/late-first-table.stf" faulty.ir
}

@test "a proxy hash that reads no hash table matches any key" {
    put_back proxy-hash '(.placement.tables[].match.proxy | values).hash_tables = 0'
    breaks hash-table
}

@test "a byte that the crossbar cannot bring is found" {
    put_back proxy-hash '(.placement.tables[].match.crossbar | values).bytes[0].position += 1'
    breaks crossbar-byte
}

@test "a table with idle timers takes every key, and one without a spare place does not" {
    seq 0 1023 | sed 's/.*/add seen id:& mark()/' >fill.stf
    put_back full-idle-table '(.placement.tables[].match.hashed | values) |= (.ways |= .[:1] | .entries |= .[:1] |
        .words[].entries = [0] | .ways[0].depth = 1)'
    ir-run fill.stf out/temps/linked.ir
    breaks default-place
    run -2 ir-run fill.stf faulty.ir
    [[ $output == *"is full"* ]]
}

# wide_table PROPERTY: 512 lines of TCAM with an action table.
wide_table() {
    cat >wide.p4 <<P4
#define LOCALS action put(bit<64> v) { hdr.p.x = v; } \\
    table t { key = { hdr.p.e : ternary; } actions = { put; } $1 }
#define BODY t.apply();
#include "$PROGRAMS/cases/frame.p4"
P4
    compile wide.p4
}

@test "entries from the source leave the driver its own lines of TCAM" {
    wide_table "const entries = { $(seq 0 511 | sed 's/.*/& : put(&);/' | tr -d '\n') }"
    grep -F 'disable_atomic_modify: true' out/pipe/wide.bfa
    ir-dump --json out/temps/linked.ir >valid.json
    jq -e '.pipes[0].placement.tables[] | select(.name == "In.t").match.tcam_count == 2' valid.json
    jq '(.pipes[0].placement.tables[] | select(.name == "In.t")).match.tcam_count = 1' valid.json | ir-load >faulty.ir
    breaks default-place
}

@test "entries from the source that would fill four ways all find a place" {
    cat >full.p4 <<P4
#define LOCALS action put(bit<64> v) { hdr.p.x = v; } @pack(1) table t { key = { hdr.p.a : exact; } \\
    actions = { put; } const entries = { $(seq 0 4095 | sed 's/.*/& * & : put(&);/' | tr -d '\n') } }
#define BODY t.apply();
#include "$PROGRAMS/cases/frame.p4"
P4
    compile full.p4
    printf 'packet 0 00FFE001%0120d\nexpect 2 00FFE001%048d0000000000000FFF\n' 0 0 >last.stf
    ir-run last.stf out/temps/linked.ir
}

@test "ir-run keeps the driver's lines of TCAM from a test's entries" {
    wide_table 'size = 512;'
    seq 0 511 | sed 's/.*/add t 1 hdr.p.e:& put(v:1)/' >fill.stf
    run -2 ir-run fill.stf out/temps/linked.ir
    [[ $output == *"is full, with 510 entries"* ]]
}

@test "an lpm key beside a ternary one is ternary for the driver, which then heeds priorities" {
    put_back lpm-beside-ternary '.tables[].keys[0]?.match |= if . then "lpm" else empty end'
    jq -e '.tables[] | select(.name == "pipe.In.routes") | [.key[].match_type] == ["Ternary", "Ternary", "Exact"]' \
        out/bfrt.json
    breaks prefix-priority
}

@test "tables that share a profile must list all its actions" {
    put_back profile-of-unlike-tables '(.tables[] | select(.name == "In.third")).actions[0].name = "In.other"'
    breaks profile-actions
}

@test "tables that share a selector must hash the same key" {
    put_back shared-selector '(.tables[] | select(.name == "In.left")).keys[1].mask = "32w1"'
    breaks shared-selector
}

@test "a selector's annotations give its sizes" {
    compile "$PROGRAMS/match/shared-selector.p4"
    jq -e '.tables[] | select(.table_type == "Selector") | .size == 2000 and
        (.data[].singleton | select(.name == "$MAX_GROUP_SIZE").type.default_value) == 8' out/bfrt.json
}

@test "a default action that hashes is not baked into a gateway" {
    sed 's/default_action = mix/const &/; s/hdr.p.b = value/hdr.p.f = value[15:0]/' "$PROGRAMS/match/hashing-default.p4" >fixed.p4
    compile fixed.p4 -I "$PROGRAMS/match"
    ir-dump --json out/temps/linked.ir | jq 'del(.pipes[0].tables[].has_const_default)' | ir-load >faulty.ir
    breaks fixed-default
}

@test "ir-run refuses what the driver refuses" {
    seq 0 512 | sed 's/.*/add routes 1 hdr.p.a:&\/32 mark(value:1)/' | refuses lpm-beside-ternary 'is full, with 512'
    refuses masked-entries 'takes no entries' <<<'add whole f:0x30 set_b(value:1)'
    refuses selector-pointer 'there is no member 4' <<<'group spread 1 4'
    refuses selector-pointer 'group 9 has no members' <<<'add flows hdr.p.e:1 group 9'
}

@test "a counter of sent bytes needs its bus" {
    compile "$PROGRAMS/tofino2/sent-bytes.p4"
    grep -E '^ +teop: 0$' out/pipe/sent-bytes.bfa
    ir-dump --json out/temps/linked.ir | jq 'del(.. | .accounting_bus?)' | ir-load >faulty.ir
    breaks accounting-bus
}

@test "stages wait if that keeps the power within its budget" {
    put_back hot-branches '(.placement.timings[] | select(.stage)).dependency = "concurrent"'
    ir-check --quiet out/temps/linked.ir
    breaks power
}

@test "packets come out right under the driver" {
    hash bfas drive 2>/dev/null || skip "bfas and the driver are not on the path"
    local program count=0
    while read -r program; do
        echo "$program"
        compile "$program" --enable-bf-asm
        (cd "$ROOT" && drive "$BATS_TEST_TMPDIR/out" stf "${program%.p4}.stf" </dev/null)
        count=$((count + 1))
    done < <(grep -rlx '// driver: yes' "$PROGRAMS" | sort)
    ((count > 0))
}
