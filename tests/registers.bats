#!/usr/bin/env bats
# Tofino 2's registers: what they refuse, and what takes too many packets for a stored test.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# convert PROGRAM [FROM TO]: a program of tofino2/ at the level `pipe`, with one text replaced.
convert() {
    local source
    source=$(<"$PROGRAMS/tofino2/$1.p4")
    [[ $source == *"${2-}"* ]] || return 9
    printf '%s\n' "${source/"${2-}"/"${3-}"}" >changed.p4
    p4-parse --target tofino2 --assume=register-divide -I "$PROGRAMS/tofino2" changed.p4 >midend.ir &&
        ir-opt midend.ir | ir-convert >pipe.ir
}

@test "what a stateful ALU cannot do is refused with the reason" {
    local program from to words messages status failed=()
    while IFS='|' read -r program from to words; do
        status=0
        messages=$(convert "$program" "$from" "$to" 2>&1) || status=$?
        [[ $status == 1 && $messages == *": error: "*"$words"* ]] || failed+=("$to: $status $messages")
    done <<'CASES'
min-max|lane = 0;|lane = 0; word = 0;|only a 'postmod' can change the word
min-max|is_large = second > 3 ? 32w1 : 0|is_large = second|gives out too much
postmod|(int<9>)(bit<9>)hdr.p.k|(int<9>)hdr.p.m[8:0]|a narrower unsigned field
postmod|(int<9>)(bit<9>)hdr.p.k|-1|only under a constant mask
postmod|0x00ff, _, -100|hdr.p.e, _, 100|must both be constants
queues|(4096) line|(100) line|would be full at 4096 entries, and not at 100
queues|put.push()|put.enqueue()|has one counter
queues|{ rv = value; }|{ rv = (value ^ 0x1234) << 1; }|full or empty
clear|clear(500,|clear(hdr.p.e,|must be constants
clear|older.sweep()|older.sweep(1)|no 'busy' value
clear|value.age[31:0] + 1|value.age[31:0] + hdr.p.a|cannot read fields
clear|counts.clear(500, 0xffff)|bump.sweep()|must have 128 bits
clear|rv = value; }|rv = value[15:8] ++ value[7:0] ^ hdr.p.e; }|'busy'
division|value.count + 1|value.count / 3|can only be given out
division|value.total % hdr.p.a|value.total % 5|one division
division|hdr.p.e / 7 + 1|hdr.p.e / 40000|is too large
division|value.count = value.count + 1;|if (value.total == 1) { value.count = 0; }|under no condition
wide-entries|value.visits[31:0] = value.visits[31:0] + 1|value.visits = value.visits + 1|computes only the low 32
wide-entries|value.owner == hdr.p.x|value.owner < hdr.p.x|up to 32 bits
clear|bit<64> owner;|bit<65> owner;|two of up to 64
wide-entries|(256) addresses|(256, 0x100000000) addresses|only the low 32 bits
learning|hdr.p.c : dleft_hash|hdr.p.c : exact|of that kind too
learning|cache.apply();|look();|dleft_hash keys
CASES
    printf '%s\n' "${failed[@]}"
    ((${#failed[@]} == 0))
}

@test "ir-check sees a queue that is not full at its size" {
    convert queues
    clause-form pipe.ir | phv-alloc >allocated.ir
    ir-dump --json allocated.ir | jq '(.pipes[0].externs[] | select(.name == "In.line").spec.size) = 100' |
        ir-load >short.ir
    run -2 ir-check --quiet short.ir
    [[ $output == *"[stateful-capacity]"* ]]
}

@test "ir-dump shows a register's programs" {
    convert queues
    run -0 ir-dump pipe.ir
    [[ $output == *"queue, 32 bits;"*"input0 = hdr.p.a;"*"when empty, run program 2;"*"lo = input0;"*"hi = 77;"* ]]
}

@test "a value of 64 bits has its low word in the second half, where the driver looks for it" {
    convert wide-entries '(4) totals' '(4, 0x100000002) totals'
    ir-dump --json pipe.ir | jq -e '.pipes[0].externs[] | select(.name == "In.totals").setup |
        [.initial_lo, .initial_hi] == ["0x1", "0x2"]'
    ir-dump pipe.ir | sed -n '/In.totals {/,/^}/p' | grep -x ' *hi = add(hi, input[01]);'
}

# exchange A G OUTPUT_A H: one packet of cases/frame.p4, with these fields going in and coming out.
exchange() {
    printf 'packet 0 %08x%032d%02x00%076d\nexpect 2 %08x%032d%02x%02x\nwait\n' "$1" 0 "$2" 0 "$3" 0 "$2" "$4"
}

@test "a full queue runs the overflow method, and goes on around once it has room" {
    cat >full.p4 <<P4
#define LOCALS Register<bit<128>, bit<16>>(1024) line; \\
    RegisterAction<bit<128>, bit<16>, bit<8>>(line) join = { \\
        void apply(inout bit<128> value, out bit<8> rv) { value = (bit<128>)hdr.p.a; rv = 0; } \\
        void overflow(inout bit<128> value, out bit<8> rv) { rv = 1; } }; \\
    RegisterAction<bit<128>, bit<16>, bit<32>>(line) leave = { \\
        void apply(inout bit<128> value, out bit<32> rv) { rv = value[31:0]; } };
#define BODY if (hdr.p.g == 0) { hdr.p.h = join.enqueue(); } else { hdr.p.a = leave.dequeue(); }
#include "$PROGRAMS/cases/frame.p4"
P4
    local number
    {
        for number in {1..1025}; do exchange "$number" 0 "$number" $((number > 1024)); done
        exchange 0 1 1 0
        exchange 7 0 7 0
        exchange 8 0 8 1
        exchange 0 1 2 0
    } >full.stf
    compile full.p4 --target tofino2
    ir-run full.stf out/temps/midend.ir
    ir-run full.stf out/temps/linked.ir
}

# frame TYPES LOCALS BODY: compiles that program of cases/frame.p4 into out.
frame() {
    printf '#define TYPES %s\n#define LOCALS %s\n#define BODY %s\n#include "%s"\n' "$1" "${2//$'\n'/ }" "$3" \
        "$PROGRAMS/cases/frame.p4" >program.p4
    compile program.p4
}

@test "bfrt.json gives an entry's fields the widths by which the driver lays it out" {
    frame 'struct pair_t { bit<4> a; bit<16> b; }' 'Register<bit<12>, bit<8>>(4) odd; Register<pair_t, bit<8>>(4) pairs;' \
        'odd.write(0, hdr.p.m); pairs.write(0, { hdr.p.n, hdr.p.e });'
    jq -e '[.tables[] | select(.table_type == "Register").data[].singleton.type.width] == [16, 16, 16]' out/bfrt.json
}

@test "the table of a register that bfrt.json lacks shares its name with its gateway" {
    frame '' 'DirectRegister<bit<8>>() lone;' 'lone.write(hdr.p.g); hdr.p.a = 0x12345678; hdr.p.b = 0x9abcdef0;'
    local table
    table=$(sed -n 's/^ *stateful \(.*\)[$]In.lone:$/\1/p' out/pipe/program.bfa)
    grep -Fx "      name: $table" out/pipe/program.bfa
}

@test "an entry that the control plane adds gives its direct register a value" {
    frame '' 'DirectRegister<bit<8>>(5) own; action take() { hdr.p.h = own.read(); }
        table t { key = { hdr.p.g : exact; } actions = { take; @defaultonly NoAction; } registers = own; }' 't.apply();'
    { echo 'add t hdr.p.g:1 take()' && exchange 0 1 0 0; } >added.stf
    ir-run added.stf out/temps/linked.ir
}
