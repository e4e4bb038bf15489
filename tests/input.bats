#!/usr/bin/env bats
# Hint files, chip files and packet tests as people save them. tests/parse.bats does the same for programs.
load helpers

SAMPLE=$PROGRAMS/clauses/four-writes.p4
# shellcheck disable=SC2016
ODD_NAME='-a "b" $c'\''d'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# same_however_saved FILE COMMAND...: the command, which takes a file last, prints the same for each form.
same_however_saved() {
    local form
    "${@:2}" "$1" >expected
    { printf '\xef\xbb\xbf' && cat "$1"; } >bom
    sed 's/$/\r/' "$1" >crlf
    tr '\n' '\r' <"$1" >cr
    head -c -1 "$1" >unended
    sed 's/$/\t# größe ✓/' "$1" >commented
    sed 's/$/ # caf\xe9 \x00 \x01 \xff\xfe \xc2\x85/' "$1" >any-bytes
    cp -- "$1" "./$ODD_NAME"
    for form in bom crlf cr unended commented any-bytes "$ODD_NAME"; do
        echo "$form"
        "${@:2}" "$form" | cmp - expected
    done
}

with_hints() {
    clause-form --Wdisable --hints "$1" pipe.ir
}

with_chip() {
    p4-parse --chip "$1" "$SAMPLE"
}

with_test() {
    ir-run -- "$1" midend.ir 2>&1 | grep -o 'passed.*'
}

@test "a hint file means the same however it is saved" {
    p4-parse "$SAMPLE" | ir-convert >pipe.ir
    printf '%s\n' '# Cut.' 'hints:' '  - kind: pressure' '    number: 64' >hints.yaml
    same_however_saved hints.yaml with_hints
    clause-form pipe.ir >unhinted
    run ! cmp -s unhinted expected
}

@test "a chip file means the same however it is saved" {
    printf '%s\n' '# Short.' 'name: short' 'base: tofino' 'stages: 4' >chip.yaml
    same_however_saved chip.yaml with_chip
}

@test "a packet test means the same however it is saved" {
    p4-parse "$SAMPLE" >midend.ir
    { echo '# Four writes.' && cat "${SAMPLE%.p4}.stf"; } >test.stf
    same_however_saved test.stf with_test
    grep -q '4 packets in' expected
}

@test "a packet test with no commands does not pass" {
    p4-parse "$SAMPLE" >midend.ir
    echo '# packet 0 00' >test.stf
    refuses_in_one_line 'has no commands' ir-run test.stf midend.ir
}

@test "a folder or UTF-16 in the place of one of these files is refused" {
    p4-parse "$SAMPLE" >midend.ir
    ir-convert midend.ir >pipe.ir
    echo 'name: x' | iconv -t UTF-16 >wide
    refuses_in_one_line 'Is a directory' with_hints .
    refuses_in_one_line 'UTF-8' with_hints wide
    refuses_in_one_line 'Is a directory' with_chip .
    refuses_in_one_line 'UTF-8' with_chip wide
    refuses_in_one_line 'Is a directory' ir-run . midend.ir
    refuses_in_one_line 'UTF-16' ir-run wide midend.ir
}

@test "a hint file, a chip file or IR of version 1 is read, and one of any other version is refused" {
    local version
    p4-parse "$SAMPLE" | ir-convert >pipe.ir
    ir-dump --yaml pipe.ir >pipe.yaml
    [[ $(head -1 pipe.yaml) == 'version: 1' ]]
    tail -n +2 pipe.yaml | ir-load | cmp - pipe.ir
    echo '{version: 1, name: short, base: tofino}' >chip.yaml
    with_chip chip.yaml >/dev/null
    for version in 2 0 1.1 next; do
        printf 'new-key: 1\nversion: %s\n' $version >later.yaml
        refuses_in_one_line "later.yaml:2:10: this file has format version $version," with_hints later.yaml
        refuses_in_one_line "format version $version, but this Pipefit reads version 1" with_chip later.yaml
        refuses_in_one_line "format version $version," ir-load later.yaml
    done
    sed '1s/pipefit-ir\x01/pipefit-ir\x02/' pipe.ir >later.ir
    refuses_in_one_line 'the IR has format version 2, but this Pipefit reads version 1' ir-dump later.ir
}

@test "a file without end is refused at the limit" {
    refuses_in_one_line 'larger than the limit of 256 MiB' ir-dump /dev/zero
}

@test "pipefit takes odd paths for the program, its includes, its hints, its chip and its output" {
    mkdir -- "$ODD_NAME"
    cp "$ROOT"/examples/common/*.p4 "./$ODD_NAME"
    cp "$ROOT/examples/ipv4-router/router.p4" "./$ODD_NAME.p4"
    cp "$ROOT/examples/hints/hints.yaml" "./$ODD_NAME.hints"
    echo '{name: short, base: tofino}' >"./$ODD_NAME.chip"
    pipefit -S -g --create-graphs -MD --program-name router -I "$ODD_NAME" --hints "$ODD_NAME.hints" --chip "$ODD_NAME.chip" \
        --p4runtime-files "$ODD_NAME.txt" --bf-rt-schema "$ODD_NAME.json" -o "$ODD_NAME.out" -- "$ODD_NAME.p4"
    pipefit -S -I "$ROOT/examples/common" --hints "$ROOT/examples/hints/hints.yaml" -o plain "$ROOT/examples/ipv4-router/router.p4"
    cmp plain/pipe/router.bfa "./$ODD_NAME.out/pipe/router.bfa"
    cmp plain/bfrt.json "./$ODD_NAME.json"
}
