#!/usr/bin/env bats
# The layouts that tables get. What they do to packets is in tests/programs/match and tests/programs/action.
load helpers

# layout_of TABLE: the assembly of the table and of what hangs on it.
layout_of() {
    awk -v name="$1" '/^(  )?[a-z]/ { inside = $2 == name || index($2, name "$") == 1 } inside' \
        "$BATS_TEST_TMPDIR"/out/pipe/*.bfa
}

@test "@ways and @pack shape an exact table" {
    compile "$PROGRAMS/match/annotated.p4"
    [[ $(layout_of In.six_ways | grep -cE '^    - \[[0-9]+, [0-9]+, 0x') == 6 ]]
    layout_of In.six_ways | grep -F 'match(0)'
    [[ $(layout_of In.six_ways) != *'match(1)'* ]]
}

@test "@ternary puts an exact key in TCAM" {
    compile "$PROGRAMS/match/annotated.p4"
    layout_of In.in_tcam | grep '^  ternary_match '
}

@test "@immediate(0) moves parameters to an action table" {
    compile "$PROGRAMS/match/annotated.p4"
    layout_of In.no_immediates | grep '^  action '
    [[ $(layout_of In.no_immediates) != *'immediate('* ]]
}

@test "@use_hash_action stores no key" {
    compile "$PROGRAMS/match/annotated.p4"
    layout_of In.indexed | grep '^  hash_action '
}

@test "a key that the control plane can mask is stored whole" {
    compile "$PROGRAMS/match/annotated.p4"
    layout_of In.maskable | grep -F 'dynamic_key_masks: true'
}

@test "an ALPM is a classifier in TCAM and partitions in SRAM" {
    compile "$PROGRAMS/match/partitioned.p4"
    layout_of In.whole | grep '^  ternary_match '
    layout_of In.whole | grep '^  atcam_match '
}

@test "an ALPM's partitions are as deep as its size and the driver need" {
    cd "$BATS_TEST_TMPDIR"
    cat >shallow.p4 <<P4
#define LOCALS action put(bit<32> v) { hdr.p.a = v; } Alpm(1024, 2) plain; Alpm(1024, 2, 16, 4) shifting; \\
    table small { key = { hdr.p.b : lpm; } actions = { put; } size = 512; alpm = plain; } \\
    table shifted { key = { hdr.p.c : lpm; } actions = { put; } size = 1024; alpm = shifting; }
#define BODY small.apply(); shifted.apply();
#include "$PROGRAMS/cases/frame.p4"
P4
    compile shallow.p4
    layout_of In.small | grep -Fx '    bins_per_partition: 2'
    layout_of In.shifted | grep -Fx '    bins_per_partition: 4'
}

@test "a proxy hash table stores the hash" {
    compile "$PROGRAMS/match/proxy-hash.p4"
    grep '^  proxy_hash ' "$BATS_TEST_TMPDIR"/out/pipe/*.bfa
}

@test "a table that a known value rules out stays on the chip for the control plane" {
    cd "$BATS_TEST_TMPDIR"
    cat >idle.p4 <<P4
#define LOCALS action put(bit<32> v) { hdr.p.a = v; } table idle { key = { hdr.p.k : exact; } actions = { put; } }
#define BODY if (md.t != 0) { idle.apply(); }
#include "$PROGRAMS/cases/frame.p4"
P4
    compile idle.p4
    grep 'name: "\?In.idle' out/pipe/idle.bfa
}

@test "a way's hash has no column of zeros, and a key no name that the driver would skip" {
    compile "$PROGRAMS/match/driver-keys.p4"
    [[ $(layout_of In.narrow | grep -cE '^ {8}[0-9]+: 0x') == 4 ]]
    layout_of In.sliced | grep -E '^ {6}key[$].*type: exact, size: 16'
    layout_of In.computed | grep -E '^ {6}key[$].*type: ternary, size: 16'
    layout_of In.counted | grep '^  exact_match '
}

@test "context.json has the hashes and keys that the driver can load" {
    command -v bfas >/dev/null || skip "bfas is not on the path"
    compile "$PROGRAMS/match/driver-keys.p4" --enable-bf-asm
    local context=$BATS_TEST_TMPDIR/out/pipe/context.json
    jq -e '[.. | .bits_to_xor? | values | length] | min > 0' "$context"
    jq -e '[.. | .global_name? | values | startswith("$")] | length > 0 and all(not)' "$context"
    [[ $(jq -c '[.tables[].match_attributes.stage_tables[]? | select(.stage_table_type == "hash_action")
        | [.hash_functions[].hash_bits | map(.hash_bit) | [min, max]]] | sort' "$context") == '[[[0,7]],[[0,7]],[[0,11]]]' ]]
}

@test "a table that stores no key has one entry in each word, so that the assembler adds no column to its hash" {
    cd "$BATS_TEST_TMPDIR"
    cat >short.p4 <<P4
#define LOCALS Counter<bit<32>, bit<12>>(4096, CounterType_t.PACKETS) seen; \\
    action count() { seen.count(hdr.p.m); } action mark() { hdr.p.g = 1; } \\
    table short_key { key = { hdr.p.n[1:0] : exact; } actions = { count; mark; } size = 4; }
#define BODY short_key.apply();
#include "$PROGRAMS/cases/frame.p4"
P4
    compile short.p4
    [[ $(layout_of In.short_key) != *'match(0)'* ]]
    [[ $(layout_of In.short_key | grep -F 'version(') =~ ^\ *version\(0\):\ ([0-9]+)[.0-9]+$ ]]
    ((BASH_REMATCH[1] >= 64))
}

@test "a gateway gives the lookup that it stops an address that no entry has" {
    compile "$PROGRAMS/match/gated-externs.p4"
    layout_of In.counted | grep -F 'match_address: 0x7ffff'
    layout_of In.counted | grep -F 'indirect: In.counted'
    [[ $(layout_of In.pointing) != *match_address* ]]
}

@test "an ALPM or an ATCAM with constant entries is an ordinary table, whose entries the driver finds" {
    compile "$PROGRAMS/match/partitioned-entries.p4"
    local name
    for name in In.routes In.annotated In.rules; do
        layout_of $name | grep '^  ternary_match '
        layout_of $name | grep -F 'static_entries:'
        [[ $(layout_of $name) != *atcam* && $(layout_of $name) != *alpm* ]]
    done
}

@test "entries that are not const compile once the user accepts that the driver locks them" {
    cat >"$BATS_TEST_TMPDIR/initial.p4" <<P4
#define LOCALS action put(bit<32> v) { hdr.p.a = v; } \\
    table t { key = { hdr.p.b : exact; } actions = { put; } entries = { 1 : put(2); } }
#define BODY t.apply();
#include "$PROGRAMS/cases/frame.p4"
P4
    compile "$BATS_TEST_TMPDIR/initial.p4" --assume=constant-entries
    layout_of In.t | grep -F 'static_entries:'
}

@test "the driver can change a hash whose result is masked" {
    cat >"$BATS_TEST_TMPDIR/masked.p4" <<P4
#define LOCALS Hash<bit<8>>(HashAlgorithm_t.CRC8) spread;
#define BODY hdr.p.h = spread.get({ hdr.p.a }) & 0x3f;
#include "$PROGRAMS/cases/frame.p4"
P4
    compile "$BATS_TEST_TMPDIR/masked.p4"
    [[ $(jq -c '[.dynamic_hash_calculations[].hash_configuration[].hash.hash_bits[].p4_hash_bit]' \
        "$BATS_TEST_TMPDIR"/out/pipe/masked.dynhash.json) == '[0,1,2,3,4,5]' ]]
}

@test "the driver can change a hash that lies beside a field" {
    cat >"$BATS_TEST_TMPDIR/beside.p4" <<P4
#define LOCALS Hash<bit<16>>(HashAlgorithm_t.CRC16) spread;
#define BODY hdr.p.e = hdr.p.g[2:0] ++ spread.get({ hdr.p.a })[13:1];
#include "$PROGRAMS/cases/frame.p4"
P4
    compile "$BATS_TEST_TMPDIR/beside.p4"
    jq -e '[.dynamic_hash_calculations[].hash_configuration[].hash.hash_bits[].p4_hash_bit] == [range(1; 14)]' \
        "$BATS_TEST_TMPDIR"/out/pipe/beside.dynhash.json
}

@test "the driver is not offered a hash that takes a field twice" {
    cat >"$BATS_TEST_TMPDIR/twice.p4" <<P4
#define LOCALS Hash<bit<16>>(HashAlgorithm_t.CRC16) once; Hash<bit<16>>(HashAlgorithm_t.CRC16) twice;
#define BODY hdr.p.e = once.get({ hdr.p.a, hdr.p.b }); hdr.p.f = twice.get({ hdr.p.a, hdr.p.a });
#include "$PROGRAMS/cases/frame.p4"
P4
    compile "$BATS_TEST_TMPDIR/twice.p4"
    jq -e '[.tables[] | select(.table_type == "DynHashConfigure").name] == ["pipe.In.once.configure"]' \
        "$BATS_TEST_TMPDIR/out/bfrt.json"
}

@test "two hashes that a later statement XORs stay apart for the driver" {
    cat >"$BATS_TEST_TMPDIR/apart.p4" <<P4
#define LOCALS Hash<bit<16>>(HashAlgorithm_t.CRC16) one; Hash<bit<16>>(HashAlgorithm_t.CRC16) other; bit<16> x; bit<16> y; \\
    action first() { x = one.get({ hdr.p.a }); } table left { actions = { first; } const default_action = first; } \\
    action second() { y = other.get({ hdr.p.b }); } table right { actions = { second; } const default_action = second; }
#define BODY left.apply(); right.apply(); hdr.p.e = x ^ y;
#include "$PROGRAMS/cases/frame.p4"
P4
    compile "$BATS_TEST_TMPDIR/apart.p4"
    jq -e '.dynamic_hash_calculations | length == 2' "$BATS_TEST_TMPDIR"/out/pipe/apart.dynhash.json
}

@test "the mask of a conditional write is made of its parameter, and only a whole parameter switches one on" {
    compile "$PROGRAMS/action/conditional-writes.p4"
    [[ $(layout_of In.narrow | grep -o 'is_on.0-0: immediate' | wc -l) == 8 ]]
    [[ $(layout_of In.narrow) != *"\$constant"* ]]
    layout_of In.wide | grep -F "is_on.0-0: \$word0"
    layout_of In.flagged | grep -F 'flags: 8'
    [[ $(layout_of In.flagged) != *mod_cond_value* ]]
}

@test "port metadata has the parameters that bfrt.json lists, even if the parser skips it" {
    cd "$BATS_TEST_TMPDIR"
    compile "$PROGRAMS/match/range.p4"
    grep -F 'p4_param_order: { data: 64 }' out/pipe/range.bfa
    sed 's/bit<32> tenant;/@padding bit<3> unused; bit<32> tenant;/' "$PROGRAMS/externs/port-metadata.p4" >padded.p4
    compile padded.p4 -I "$PROGRAMS/externs"
    grep -F 'p4_param_order: { unused: 3, tenant: 32, zone: 16 }' out/pipe/padded.bfa
    [[ $(jq -c '[.tables[] | select(.table_type == "PortMetadata").data[].singleton.type.width]' out/bfrt.json) == '[3,32,16]' ]]
}

@test "each of several parsers has its own table of port metadata" {
    compile "$PROGRAMS/pipes/several-parsers.p4"
    cd "$BATS_TEST_TMPDIR/out"
    jq -r '.tables[] | select(.table_type == "PortMetadata").name | ltrimstr("pipe0.")' bfrt.json >listed
    [[ $(sort -u listed | wc -l) == 3 ]]
    sed -n 's/^  phase0_match \(.*\):$/\1/p' pipe0/*.bfa | diff - listed
}

@test "a wide action entry takes only the words that it uses" {
    compile "$PROGRAMS/match/three-words.p4"
    layout_of In.wide | grep -E '^    word: \[.*2\]'
    layout_of In.wide | grep -F 'vpns: [[1, 5'
}

@test "entries that are a little longer than a word share their last one" {
    compile "$PROGRAMS/match/chained-words.p4"
    layout_of In.chained | grep -F 'match(3)'
}

@test "large tables in the two branches of a test share their stages" {
    p4-parse "$PROGRAMS/match/two-prefix-tables.p4" | ir-opt | ir-convert | clause-form | phv-alloc |
        mau-alloc --stages 7 | ir-check --quiet
}

@test "a table whose branch overwrites the test around it does not lock out what that test still needs" {
    compile "$PROGRAMS/match/overwrites-its-test.p4"
    (($(stages "$BATS_TEST_TMPDIR/out/temps/linked.ir") <= 3))
}

@test "a long chain of else-ifs is spread over stages, and its packets agree" {
    cd "$BATS_TEST_TMPDIR"
    p4-parse "$PROGRAMS/match/long-else-chain.p4" | ir-run --invent 300 >test.stf
    (($(grep -c '^expect' test.stf) > 3))
    compile "$PROGRAMS/match/long-else-chain.p4"
    ir-run test.stf out/temps/linked.ir
}

@test "a bit that a key holds twice is stored twice, and so is no ghost bit" {
    cd "$BATS_TEST_TMPDIR"
    cat >twice.p4 <<P4
#define LOCALS action put(bit<32> v) { hdr.p.a = v; } \\
    table narrow { key = { hdr.p.g : exact; hdr.p.g[5:2] : exact @name("part"); } actions = { put; } size = 4096; } \\
    table same { key = { hdr.p.n : exact; hdr.p.n : exact @name("again"); } actions = { put; } size = 256; } \\
    table wide { key = { hdr.p.b : exact; hdr.p.b[11:0] : exact @name("low"); } actions = { put; } size = 40000; }
#define BODY narrow.apply(); same.apply(); wide.apply();
#include "$PROGRAMS/cases/frame.p4"
P4
    compile twice.p4
    ir-prove -q out/temps/midend.ir out/temps/linked.ir
}

@test "an annotation whose value is out of range draws a warning, and the default holds" {
    cd "$BATS_TEST_TMPDIR"
    cat >odd.p4 <<P4
#define LOCALS action put(bit<32> v) { hdr.p.a = v; } \\
    NOTE table t { key = { hdr.p.b : exact; } actions = { put; } idle_timeout = true; size = 4096; }
#define BODY t.apply();
#include "$PROGRAMS/cases/frame.p4"
P4
    compile odd.p4 -DNOTE=
    local plain note
    plain=$(layout_of In.t)
    for note in 'idletime_precision(0)' 'idletime_precision(4)' 'idletime_interval(13)' 'idletime_interval(-1)' \
        'idletime_two_way_notification(2)' 'ways(0)' 'ways(9)' 'pack(50)'; do
        run -0 compile odd.p4 "-DNOTE=@$note"
        [[ $output == *"warning: @${note%(*} is ignored"* && $(layout_of In.t) == "$plain" ]]
    done
}
