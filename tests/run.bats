#!/usr/bin/env bats
# ir-run and its scripts. What each extern does is in tests/programs/externs.
load helpers

ZEROS=$(printf '00%.0s' {1..46})

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# script PROGRAM LINE... leaves the program's IR in `ir`, and the lines in test.stf.
script() {
    p4-parse "$PROGRAMS/externs/$1.p4" >ir
    printf '%s\n' "${@:2}" >test.stf
}

# refuses PLACE TEXT PROGRAM LINE...
refuses() {
    script "${@:3}"
    run -2 ir-run test.stf ir
    [[ ${lines[0]} == "test.stf:$1: error: "*"$2"* ]]
}

packet() {
    echo "packet 0 00000001 00000002 ${1:-0003} 0004 05 06 $ZEROS"
}

@test "a test that passes prints its totals" {
    script counter "$(packet)" 'expect 2 00000001' 'check_counter seen(5) packets == 1'
    run -0 ir-run test.stf <ir
    [[ $output == 'test.stf: passed at level midend: 1 packets in, 1 out, 2 checks' ]]
}

@test "each kind of wrong output fails at its line" {
    script counter "$(packet)" 'expect 2 000000*2' wait "$(packet)" 'expect 2 00000001 $' wait \
        "$(packet)" 'expect 3 00' wait 'check_counter seen(5) packets < 3'
    run -1 ir-run test.stf ir
    [[ $output == *'test.stf:2:1: error: the packet on port 2 has 01 at byte 3, where 02 under the mask 0F'* ]]
    [[ $output == *'test.stf:5:1: error: the packet on port 2 has 60 bytes, where 4 were expected'* ]]
    [[ $output == *'test.stf:7:1: error: an unexpected packet left port 2'* ]]
    [[ $output == *'test.stf:8:1: error: no packet left port 3'* ]]
    [[ $output == *'test.stf:10:23: error: packets is 3'* ]]
}

@test "a digest that differs, is missing or is unwanted fails" {
    local send="packet 3 00000007 00000000 0000 0000 01 00 $ZEROS"
    script digest 'expect 2' "$send" "$send" 'check_digest learn port:4' 'check_digest learn none' 'check_digest learn'
    run -1 ir-run test.stf ir
    [[ $output == *'4:20: error: port is 0x3'*'5:1: error: '*'has sent a message'*'6:1: error: '*'nothing more'* ]]
}

@test "a mistake in a script is named at its place" {
    refuses 1:1 "there is no command 'send'" counter 'send 0 00'
    refuses 1:8 'has no port 72' counter 'packet 72 00'
    refuses 1:12 'expected a hexadecimal digit' counter 'packet 0 00g0'
    refuses 1:10 'half a byte' counter 'packet 0 001'
    refuses 1:15 'has only 256 entries' counter 'check_counter seen(256)'
    refuses 1:5 "there is no table 'rout'; it can be pipe.In.routes, pipe.In.bands" match-kinds 'add rout mark()'
    refuses 1:12 "there is no key 'b'" match-kinds 'add routes b:1 mark()'
    refuses 1:12 "matched by 'lpm' cannot take" match-kinds 'add routes a:0x*1 mark()'
    refuses 1:26 'not a number of at most 8 bits' match-kinds 'add bands c:1 band(value:256)'
    refuses 1:14 'expected an action; the form is: add TABLE' match-kinds 'add bands c:1'
    refuses 1:26 'not a number of at most 8 bits' match-kinds 'add bands c:1 band(value:-129)'
    refuses 1:20 'needs its name, as in value:3' match-kinds 'add bands c:1 band(3)'
    refuses 1:12 'a key with its name' match-kinds 'add routes 3 mark(value:1)'
    refuses 1:13 "there is no action '2'" match-kinds 'add bands 1 2 band(value:1)'
    refuses 1:15 "the key 'hdr.p.c' is given twice" match-kinds 'add bands c:1 c:2 band(value:1)'
    refuses 1:29 "the parameter 'value' is given twice" match-kinds 'add bands c:1 band(value:1, value:2)'
    refuses 1:13 'this range is empty' match-kinds 'add bands c:9..1 band(value:1)'
    refuses 1:25 'expected the end of the command' digest 'check_digest learn none port:1'
    refuses 1:6 'expected the end of the command' counter 'wait 5'
    refuses 3:11 'is full' value-set 'value_set kinds 1' 'value_set kinds 2' 'value_set kinds 3'
}

@test "a byte order mark, CRLF, tabs, continuations and semicolons change nothing" {
    script counter
    printf '\xef\xbb\xbf# a comment\r\npacket\t0 00000001 \\\r\n  00000002 0003 0004 05 06 %s\r\nexpect 2 00000001; wait' "$ZEROS" >test.stf
    run -0 ir-run test.stf ir
    [[ $output == *'1 packets in, 1 out, 1 checks' ]]
}

@test "a script runs no shell" {
    # shellcheck disable=SC2016
    script counter 'packet 0 $(touch ran)'
    run -2 ir-run test.stf ir
    [[ ! -e ran ]]
}

@test "IR in the place of the script is named as such" {
    script counter wait
    run -2 ir-run ir test.stf
    [[ $output == *'ir is not a test script'* ]]
}

@test "a recording passes, and notices a change" {
    script direct-counter 'add flows c:3 tally() = THREE' "$(packet)" 'expect 2 FF' "check_counter seen(\$THREE)"
    ir-run --record test.stf ir >golden.stf
    grep -qx "expect 2 0000000100000002000300040506$ZEROS\\$" golden.stf
    grep -qx 'check_counter seen(0) packets == 1' golden.stf
    ir-run golden.stf ir
    sed -i 's/c:3/c:4/' golden.stf
    run -1 ir-run golden.stf ir
}

@test "captures go out and come in again" {
    script match-kinds 'setdefault routes mark(value:9)' "$(packet)" "$(packet 0007)"
    mkdir 'two words'
    ir-run --pcap 'two words/all.pcap' --pcap 3:none.pcap test.stf ir
    (($(wc -c <none.pcap) == 24))
    printf '%s\n' 'pcap 0 all.pcap' 'expect_pcap 2 all.pcap' 'pcap 0 "all.pcap"' \
        'expect 2 00000001 00000009 0003' 'expect 2 00000001 00000009 0007' >'two words/again.stf'
    run -0 ir-run 'two words/again.stf' ir
    [[ $output == *'4 packets in, 4 out, 4 checks' ]]
    refuses 1:8 'cannot read the capture' counter 'pcap 0 ir'
    { head -c 20 none.pcap && printf '\x71\0\0\0'; } >cooked.pcap
    refuses 1:8 'does not hold Ethernet frames' counter 'pcap 0 cooked.pcap'
}

@test "the trace follows a packet, and coverage lists what none reached" {
    script match-kinds 'add routes a:1 mark(value:9)' "$(packet)" 'expect 2'
    run -0 ir-run --trace --coverage test.stf ir
    [[ $output == *'ingress: state data'*'In.routes hit: In.mark(0x9)'*'In.bands missed'*'egress: bound for port 2'* ]]
    [[ $output == *'# not reached: pipe.In.bands In.band'*'# 2 of 4 actions reached'* ]]
}

@test "the seed decides the random numbers" {
    script random "$(packet)" "$(packet)" "$(packet)"
    ir-run --record test.stf ir >first.stf
    (($(grep expect first.stf | sort -u | wc -l) == 3))
    ir-convert ir | clause-form | ir-run first.stf
    run -1 ir-run --seed 1 first.stf ir
}

@test "a packet that circles for ever is an error" {
    script counter 'wire 2 -> 0' "$(packet)"
    run -1 ir-run test.stf ir
    [[ $output == *'circles without end'* ]]
}

@test "each pipe of the chip runs its own program" {
    sed -e 's/^Switch(pipe)/Pipeline(InParser(), In(), InDeparser(), OutParser(), Out(), OutDeparser()) other; Switch(pipe, other)/' \
        "$PROGRAMS/externs/frame.p4" >frame.p4
    cp "$PROGRAMS/externs/match-kinds.p4" two.p4
    printf '%s\n' 'setdefault other.In.routes mark(value:9)' "$(packet)" 'expect 2 00000001 00000002' \
        "$(packet | sed 's/packet 0/packet 128/')" 'expect 2 00000001 00000009' \
        "$(packet | sed 's/packet 0/packet 256/')" 'expect 2 00000001 00000002' >test.stf
    p4-parse two.p4 | ir-run test.stf
    cp "$PROGRAMS/externs/counter.p4" two.p4
    p4-parse two.p4 >ir
    echo 'check_counter 0:other.In.seen(0) packets == 0' >test.stf
    run -2 ir-run test.stf ir
    [[ $output == *'does not run in pipe 0'* ]]
}

@test "junk shows a test that relies on an invalid header" {
    printf '#define BODY hdr.p.a = hdr.q.a;\n#include "%s"\n' "$PROGRAMS/externs/frame.p4" >stale.p4
    printf '%s\n' "$(packet)" 'expect 2 00000000 00000002' >test.stf
    p4-parse stale.p4 >ir
    ir-run test.stf ir
    run -1 ir-run --junk 1 test.stf ir
    ir-run --invent 20 ir >invented.stf
    grep -Eq '^expect 2 \*{8}[0-9A-F]+\$$' invented.stf
}

@test "an invented test reaches every action, passes when lowered, and notices a change" {
    p4-parse "$PROGRAMS/cases/tna-route.p4" >ir
    ir-run --invent 300 --coverage ir >invented.stf
    run ! grep 'not reached' invented.stf
    ir-opt ir | ir-convert | clause-form | ir-run invented.stf
    sed 's/hdr.ip.ttl - 1/hdr.ip.ttl - 2/' "$PROGRAMS/cases/tna-route.p4" >other.p4
    p4-parse -I "$PROGRAMS/cases" other.p4 >other.ir
    run -1 ir-run invented.stf other.ir
}

@test "a reset forgets entries and counts" {
    script direct-counter 'add flows c:3 tally()' "$(packet)" 'expect 2' 'check_counter seen(0) packets == 1' \
        reset "$(packet)" 'check_counter seen(0) packets == 0'
    ir-run test.stf ir
}

# own_program LOCALS BODY leaves its IR in `ir`.
own_program() {
    printf '#define LOCALS %s\n#define BODY %s\n#include "%s"\n' "$1" "$2" "$PROGRAMS/externs/frame.p4" >own.p4
    p4-parse own.p4 >ir
}

@test "a signed register compares as signed" {
    own_program 'Register<int<8>, bit<8>>(4) r;' 'r.write(0, -128);'
    printf '%s\n' "$(packet)" 'expect 2' 'check_register r(0) lo < 0' 'check_register r(0) lo == -128' >test.stf
    ir-run test.stf ir
}
