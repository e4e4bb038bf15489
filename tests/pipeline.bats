#!/usr/bin/env bats
# The filters, joined by hand: what passes between them, and what they do with input that is not theirs.
load helpers

LEVELS=(midend pipe allocated placed bundled linked)
FILTERS=(ir-opt ir-convert clause-form phv-alloc mau-alloc ir-link asm-emit api-emit ir-check ir-dump ir-report ir-run
    ir-prove)

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# Runs a tool on standard input, with the arguments that it cannot do without.
filter() {
    case $1 in
    api-emit) api-emit bfrt ;;
    ir-report) ir-report --score ;;
    ir-run) ir-run "$PROGRAMS/cases/plain-table.stf" ;;
    ir-prove) cat >both.ir && ir-prove both.ir both.ir ;;
    *) "$1" ;;
    esac
}

level_of() {
    ir-dump --json "$1" | jq -r .level
}

# flip FILE OFFSET inverts one bit.
flip() {
    local byte
    byte=$(od -An -tu1 -j "$2" -N 1 "$1")
    printf %b "\\x$(printf %02x $((byte ^ 4)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "the plain pipeline works as typed" {
    p4-parse "$PROGRAMS/cases/plain-table.p4" | ir-convert | phv-alloc | mau-alloc | clause-form | asm-emit >prog.bfa
    grep -q '^parser ingress:' prog.bfa
    grep -q '^stage 0 ingress:' prog.bfa
    grep -q '^deparser egress:' prog.bfa
}

@test "bfas assembles what the plain pipeline gives" {
    command -v bfas >/dev/null || skip "bfas is not on the path"
    p4-parse "$PROGRAMS/cases/plain-table.p4" | ir-convert | phv-alloc | mau-alloc | clause-form | asm-emit >prog.bfa
    mkdir -p out/logs
    bfas -o out prog.bfa
    [[ -s out/tofino.bin ]]
}

@test "at each |, the IR survives YAML, passes ir-check unchanged, and runs its packets" {
    local name tool
    for name in plain-add plain-table plain-hash plain-register; do
        cp "$PROGRAMS/cases/$name.p4" "$PROGRAMS/cases/frame.p4" .
        cp "$name.p4" last
        for tool in p4-parse ir-convert phv-alloc mau-alloc clause-form ir-link; do
            echo "$name, after $tool"
            "$tool" last >next
            ir-dump --yaml next | ir-load | cmp - next
            ir-check next | cmp - next
            ir-run "$PROGRAMS/cases/$name.stf" next
            mv next last
        done
    done
}

@test "the alternative flow gives the same packets, and its sketch is not taken for the real thing" {
    lower "$PROGRAMS/cases/tna-nat.p4"
    phv-alloc --trivial pipe.ir | mau-alloc >sketch.ir
    refuses_in_one_line 'virtual-phv`, which this tool does not take; run phv-alloc | mau-alloc' clause-form sketch.ir
    phv-alloc sketch.ir | mau-alloc | clause-form | ir-check | ir-run "$PROGRAMS/cases/tna-nat.stf"
}

@test "two runs give the same bytes" {
    mkdir first second
    (cd first && lower "$PROGRAMS/cases/tna-flow.p4")
    (cd second && lower "$PROGRAMS/cases/tna-flow.p4")
    diff -r first second
}

@test "each tool takes and gives the levels that --levels prints, and no others" {
    local tool level gives
    lower "$PROGRAMS/cases/plain-table.p4"
    for tool in "${FILTERS[@]}"; do
        "$tool" --levels >levels
        for level in "${LEVELS[@]}"; do
            echo "$tool, given $level"
            gives=$(awk -v level="$level" '$1 == level { print $3 }' levels)
            if [[ -z $gives ]]; then
                refuses_in_one_line "the input is at level \`$level\`" filter "$tool" <"$level.ir"
                continue
            fi
            filter "$tool" <"$level.ir" >out
            [[ -s out ]]
            [[ ! -e $gives.ir || $(level_of out) == "$gives" ]]
        done
    done
}

@test "p4-parse and ir-load give the levels that --levels prints" {
    local level
    lower "$PROGRAMS/cases/plain-table.p4"
    [[ $(p4-parse --levels) == "p4 -> $(level_of midend.ir)" ]]
    for level in "${LEVELS[@]}"; do
        ir-dump --yaml "$level.ir" | ir-load >loaded.ir
        echo "yaml -> $(level_of loaded.ir)"
    done | diff - <(ir-load --levels)
}

@test "no tool is left out of these tests" {
    diff <(printf '%s\n' "${FILTERS[@]}" p4-parse ir-load pipefit | sort) <(cd "$BUILD/bin" && printf '%s\n' * | sort)
}

@test "IR of the wrong level names the tools that are missing" {
    lower "$PROGRAMS/cases/plain-table.p4"
    refuses_in_one_line 'run ir-convert first' phv-alloc midend.ir
    refuses_in_one_line 'run phv-alloc | mau-alloc | clause-form first' asm-emit pipe.ir
    refuses_in_one_line 'it belongs earlier in the pipeline' ir-opt placed.ir
}

@test "an action of several steps names clause-form" {
    p4-parse "$PROGRAMS/cases/chain-in-action.p4" | ir-convert >pipe.ir
    refuses_in_one_line 'run clause-form first' phv-alloc pipe.ir
}

@test "each tool names the cause when its input is empty, foreign, truncated or damaged" {
    local tool
    p4-parse "$PROGRAMS/cases/plain-table.p4" >whole.ir
    head -c -1 whole.ir >truncated.ir
    cp whole.ir damaged.ir
    flip damaged.ir 500
    for tool in "${FILTERS[@]}"; do
        refuses_in_one_line 'the input is empty' filter "$tool" </dev/null
        refuses_in_one_line "is not Pipefit's IR" filter "$tool" <"$PROGRAMS/cases/plain-table.p4"
        refuses_in_one_line 'the IR is truncated' filter "$tool" <truncated.ir
        refuses_in_one_line 'the IR is damaged' filter "$tool" <damaged.ir
    done
}

@test "IR that is cut or changed anywhere is refused" {
    local offset size
    p4-parse "$PROGRAMS/cases/plain-table.p4" >whole.ir
    size=$(wc -c <whole.ir)
    # Every byte of the envelope, and some of the rest.
    for offset in {1..40} $(seq 41 $((size / 20)) $((size - 1))); do
        head -c "$offset" whole.ir >bad.ir
        refuses_in_one_line 'IR' ir-opt bad.ir
        cp whole.ir bad.ir
        flip bad.ir "$offset"
        refuses_in_one_line 'IR' ir-opt bad.ir
    done
}

@test "IR that is followed by more is refused" {
    p4-parse "$PROGRAMS/cases/plain-table.p4" >whole.ir
    cat whole.ir whole.ir >twice.ir
    refuses_in_one_line 'only ir-link takes several' ir-opt twice.ir
    echo junk | cat whole.ir - >trailed.ir
    refuses_in_one_line 'IR' ir-opt trailed.ir
}

@test "IR that breaks its level's invariants is refused" {
    lower "$PROGRAMS/cases/plain-table.p4"
    ir-dump --yaml pipe.ir | sed 's/^level: pipe/level: allocated/' >edited.yaml
    run -2 --separate-stderr bash -c 'ir-load edited.yaml | mau-alloc'
    # shellcheck disable=SC2154
    [[ -z $output && $stderr == *"the sections are not those of the level"* ]]
}

@test "after a mistake in the program, each later tool exits 2 in one line, and nothing is written" {
    local statuses=()
    {
        p4-parse "$PROGRAMS/refused/register-shift.p4" | ir-convert | phv-alloc | mau-alloc | clause-form | asm-emit ||
            statuses=("${PIPESTATUS[@]}")
    } >prog.bfa 2>messages
    [[ ${statuses[*]} == '0 1 2 2 2 2' && ! -s prog.bfa ]]
    [[ $(grep -c 'the input is empty' messages) == 4 ]]
}

@test "a filter will not write CBOR to a terminal" {
    p4-parse "$PROGRAMS/cases/plain-table.p4" >midend.ir
    run -2 script --quiet --return --command 'ir-opt midend.ir' /dev/null </dev/null
    [[ $output == *"pipe it to ir-dump"* ]]
}

@test "a full disk is an error" {
    p4-parse "$PROGRAMS/cases/plain-table.p4" >midend.ir
    run -2 bash -c 'ir-opt midend.ir >/dev/full'
    [[ $output == *"No space left on device"* ]]
}
