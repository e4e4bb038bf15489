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
    cp -- "$1" "./$ODD_NAME"
    for form in bom crlf cr unended commented "$ODD_NAME"; do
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
