#!/usr/bin/env bats
# pipefit's command line: bf-p4c's flags, the logs, the headroom and the terminal.
# shellcheck disable=SC2016,SC2154 # literal dollars; run sets $stderr
load helpers
load front

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    big_router router.p4 8192
    unset NO_COLOR CLICOLOR_FORCE
}

on_terminal() {
    TERM=xterm script -qec "$1" /dev/null </dev/null
}

@test "the flags of real builds are taken without a word" {
    run -0 pipefit --no-assemble --arch tna -g --create-graphs --verbose 2 -o a -I . --p4runtime-files a/p4info.txt \
        --p4runtime-force-std-externs router.p4
    [[ -z $output && -s a/p4info.txt && -s a/pipe/logs/resources.json && -s a/pipe/graphs/Ingress.dot ]]
    run -0 pipefit -S --std p4-16 --target tofino --arch default --bf-rt-schema b/bf-rt.json -o b -D__TARGET_TOFINO__=1 \
        -Xp4c='--disable-parse-depth-limit --disable-power-check' --Wdisable=unused -v router.p4
    [[ -z $output ]]
    cmp b/bf-rt.json b/bfrt.json
}

@test "linked as bf-p4c, it gives the SDK's version and runs the bfas beside the link" {
    mkdir sde
    ln -s "$BUILD/bin/pipefit" sde/bf-p4c
    printf '#!/bin/sh\necho "$@" >assembled\n' >sde/bfas
    chmod +x sde/bfas
    [[ $(sde/bf-p4c --version | cut -d' ' -f2) == 9.13.4 ]]
    PATH=/usr/bin:/bin sde/bf-p4c -b tofino -a tna -Xassembler=--log-hashes router.p4
    grep -e '--target tofino .*--log-hashes .*/pipe/router.bfa' assembled
}

@test "a flag with no meaning here draws one warning, and an unknown one is refused" {
    run -0 pipefit -S -T table_placement:3 -T other:1 --skip-compilation pipe --quick-phv-alloc router.p4
    [[ ${#lines[@]} == 3 && $output == *"-T has no meaning here"* ]]
    refuses_in_one_line "unknown option '--nonsense'" pipefit --nonsense router.p4
    refuses_in_one_line 'needs an argument' pipefit router.p4 -o
}

@test "P4Info comes in the format that its name or its flag gives" {
    pipefit -S --p4runtime-files a.json,b.txt --p4runtime-file c.bin --p4runtime-format text router.p4
    jq -e '.tables | length == 2' a.json
    grep '^tables {' b.txt
    cmp b.txt c.bin
}

@test "-E prints the preprocessed source, and writes nothing" {
    pipefit -E router.p4 | grep 'header ipv4_h'
    [[ ! -e router.tofino ]]
}

@test "@command_line steers the back end, but cannot name a file" {
    sed -i 's/^Switch/@command_line("--num-stages-override", "1", "--bf-rt-schema", "stolen") Switch/' router.p4
    run -3 pipefit -S router.p4
    [[ $output == *"--bf-rt-schema has no meaning here"*"takes 2 stages"* && ! -e stolen ]]
}

@test "a program that does not fit gets the reason, its logs, and none of an older build's files" {
    fake_bfas
    pipefit --assembler ./bfas -o out --bf-rt-schema out/bf-rt.json --p4runtime-files out/p4info.txt router.p4
    touch out/mine
    big_router router.p4 400000
    run -3 --separate-stderr pipefit -S -o out --bf-rt-schema out/bf-rt.json --p4runtime-files out/p4info.txt router.p4
    [[ $stderr == *"router.p4:"*"error: "*"TCAMs: "*"Ingress.routes"*"The logs are in out/pipe/logs"* ]]
    [[ $(cd out && shopt -s dotglob && echo * pipe/*) == '.pipefit-files mine pipe pipe/graphs pipe/logs' ]]
    [[ -s out/pipe/logs/report.html && -s out/pipe/graphs/dep.dot ]]
}

@test "an older build's logs and graphs go, and the user's files among them stay" {
    pipefit -S -g --create-graphs -o 'a &b' router.p4
    echo 'digraph {}' | tee 'a &b/pipe/graphs/mine.dot' >'a &b/pipe/logs/mine.log'
    pipefit -S -o 'a &b' router.p4
    [[ $(cd 'a &b/pipe' && echo graphs/* logs/*) == 'graphs/mine.dot logs/mine.log' ]]
}

@test "a failed build removes the IR that an older --stop-after left" {
    pipefit --stop-after mau-alloc router.p4
    [[ -s router.tofino/router.ir ]]
    run -3 pipefit --stop-after mau-alloc --num-stages-override 1 router.p4
    [[ ! -e router.tofino/router.ir ]]
}

@test "each pipe gets its own logs" {
    pipefit -S -g -o out "$PROGRAMS/pipes/two.p4"
    grep '^Pipe inner' out/inner/logs/why.log
    grep '^Pipe outer' out/outer/logs/why.log
}

@test "the manifest lists exactly the logs and graphs that were written" {
    pipefit -S -g --create-graphs -o out "$PROGRAMS/pipes/two.p4"
    jq -r '.programs[0].pipes[].files | .logs[], .graphs[], .resources[], .metrics | .path' out/manifest.json | sort >listed
    (cd out && find -- */logs */graphs -type f) | sort | diff - listed
    jq -e '.programs[0].pipes[0].files.graphs | map(select(.graph_type == "parser").gress) == ["ingress", "egress"]' out/manifest.json
    pipefit -S -o out "$PROGRAMS/pipes/two.p4"
    jq -e '.programs[0].pipes[0].files | keys == ["context"]' out/manifest.json
}

@test "--display-power-budget prints the estimate" {
    pipefit -S --display-power-budget router.p4 | grep 'W of a budget of 40 W'
    pipefit -S --display-power-budget --disable-power-check router.p4 | grep 'W of a budget of 50 W'
}

@test "--headroom gives a size that fits, where the next one does not" {
    local size
    pipefit -S --num-stages-override 4 --headroom router.p4 >headroom
    grep -E '^ +1024 +4096 +Ingress.next_hops \(one for each key\)' headroom
    size=$(awk '$3 == "Ingress.routes" { print $2 }' headroom)
    ((size > 8192))
    big_router router.p4 "$size"
    pipefit -S --num-stages-override 4 router.p4
    big_router router.p4 $((size + 512))
    run -3 --separate-stderr pipefit -S --num-stages-override 4 --headroom router.p4
    [[ $output == *" $size  Ingress.routes"*"none  Ingress.next_hops" ]]
}

@test "--headroom takes the names of tables, and keeps them as text" {
    [[ $(pipefit -S --headroom=next_hops router.p4 | awk 'NR > 1 { print $3 }') == Ingress.next_hops ]]
    run -0 pipefit -S --headroom=absent router.p4
    [[ $output == *"found no table named absent"* ]]
    hostile_program hostile.p4
    pipefit -S --headroom hostile.p4 | grep -F '1024  In.</script><img src=x>&amp;$(touch ran)'
    [[ ! -e ran ]]
}

@test "on a terminal there is a summary, and colour unless NO_COLOR is set" {
    run -0 on_terminal 'pipefit -S router.p4'
    [[ $output == *"pipe: 2/12 stages"*"16/288 TCAMs"*$'\033[1;32mCompiled'* ]]
    run -3 on_terminal 'pipefit -S --num-stages-override 1 router.p4'
    [[ $output == *$'\033[1;31merror:'* ]]
    run -3 on_terminal 'NO_COLOR=1 pipefit -S --num-stages-override 1 router.p4'
    [[ $output == *"error:"* && $output != *$'\033[1;'* ]]
}

@test "on a terminal, a long round shows its progress" {
    copy_tools
    # The round lasts until the line has been seen.
    rm bin/mau-alloc
    printf '#!/bin/sh\nfor _ in $(seq 600); do grep -q ": mau-alloc" screen && break; sleep 0.1; done\nexec mau-alloc "$@"\n' >bin/mau-alloc
    chmod +x bin/mau-alloc
    on_terminal 'bin/pipefit -S router.p4' >screen
    grep 'pipe, round 1: mau-alloc ([0-9]* s)' screen
}

# completions WORD... prints what the shell would offer for the last word.
completions() {
    bash -c 'source "$0" && _pipefit "$1" "${@: -1}" "${@: -2:1}" && echo "${COMPREPLY[*]}"' "$ROOT/tools/pipefit/completion.bash" "$@"
}

@test "completion offers options, their values and the reports" {
    [[ $(completions pipefit --hea) == --headroom ]]
    [[ $(completions pipefit --create) == --create-graphs ]]
    [[ $(completions pipefit --target tofino2) == 'tofino2 tofino2m tofino2u' ]]
    [[ $(completions ir-dump --ta) == --table-flow ]]
    [[ $(completions ir-report p) == 'power phv packing' ]]
    [[ -z $(completions pipefit rou) ]]
}

@test "the manual has every option that --help lists" {
    local tool option
    for tool in pipefit ir-report ir-dump; do
        for option in $($tool --help | grep -oE ' --[a-z][a-z0-9-]*' | grep -vE 'help|version|levels'); do
            grep -qE -e " ${option#-}( |$)" "$ROOT/man/$tool.1" || { echo "$tool.1 lacks $option" && false; }
        done
    done
}
