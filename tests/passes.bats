#!/usr/bin/env bats
# The passes of each tool can be listed, and the IR checked and shown between them.
# shellcheck disable=SC2016,SC2154 # literal backquotes; run sets $stderr
load helpers

CHAIN=$PROGRAMS/cases/chain-in-action.p4

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    lower "$CHAIN" --Wdisable
    phv-alloc --trivial pipe.ir | mau-alloc >sketch.ir
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.ir .
    set -o pipefail
}

passes_of() {
    "$1" --list-passes | awk 'NF { print $1 }'
}

@test "every pass that a tool lists runs in that order, and looking changes no output" {
    local tool inputs input all
    while read -r tool inputs; do
        all=$(passes_of "$tool" | paste -sd,)
        : >shown
        for input in $inputs; do
            "$tool" --Wdisable "$input.ir" >plain.ir
            "$tool" --Wdisable --verify-each --print-after="$all" "$input.ir" 2>>shown | cmp - plain.ir
        done
        diff <(passes_of "$tool") <(sed -n "s|^// after the pass \(.*\) of $tool$|\1|p" shown)
    done <<'TOOLS'
ir-opt midend pipe
ir-convert midend
clause-form pipe placed
phv-alloc clauses sketch
mau-alloc allocated
ir-link bundled
TOOLS
}

@test "the IR after the last pass is what ir-dump shows of the output" {
    mau-alloc --print-after=relocations allocated.ir 2>shown | ir-dump >dumped
    diff <(tail -n +2 shown) <(tail -n +2 dumped)
}

@test "the IR before a pass and after it differ by what the pass does" {
    ir-convert midend.ir >converted.ir
    clause-form --Wdisable --print-after=limits converted.ir 2>before >/dev/null
    clause-form --Wdisable --print-after=cut converted.ir 2>after >/dev/null
    grep -q '^    action ' before
    run -1 grep '^    action ' after
}

@test "an unknown pass is refused with the known ones" {
    refuses_in_one_line 'no pass `nothing`; --print-after takes canonicalise, dead-code, coalesce,' \
        ir-opt --print-after=exits,nothing midend.ir
    refuses_in_one_line "no pass 'nothing'; --print-after takes canonicalise, " pipefit --print-after=nothing "$CHAIN"
    refuses_in_one_line "no pass ''" pipefit --print-after= "$CHAIN"
}

@test "pipefit gives each name to the tools that have such a pass" {
    compile "$CHAIN" --Wdisable --print-after=cut,timing --print-after relocate 2>shown
    [[ $(sed -n 's|^// after the pass ||p' shown | paste -sd,) == \
        'cut of ir-convert,cut of clause-form,cut of ir-opt,timing of mau-alloc,relocate of ir-link' ]]
    pipefit --no-assemble --Wdisable --print-after=critical-path "$CHAIN" 2>shown
    [[ $(grep '^// after the pass ' shown) == '// after the pass critical-path of phv-alloc' ]]
    pipefit --list-passes | grep -E '^    critical-path +needs .*; gives '
}

@test "completion offers the passes" {
    # shellcheck source=tools/pipefit/completion.bash
    source "$ROOT/tools/pipefit/completion.bash"
    _pipefit pipefit cut,crit --print-after
    [[ ${COMPREPLY[*]} == cut,critical-path ]]
    _pipefit mau-alloc ti --print-after
    [[ ${COMPREPLY[*]} == timing ]]
}

@test "--verify-each names a pass that breaks the IR, though a later one mends it" {
    "$BUILD/tests/broken_pass" midend.ir | cmp - midend.ir
    run -70 --separate-stderr "$BUILD/tests/broken_pass" --verify-each midend.ir
    [[ $stderr == *'not valid after the pass `break`'*'the width is out of range'* && -z $output ]]
}
