#!/usr/bin/env bats
# A build tells the truth when a tool is killed, the disk is full, or bfas is absent or unhappy.
# shellcheck disable=SC2016 # scripts are written in single quotes
load helpers
load front

setup() {
    setup_router_build
}

# stop_tool TOOL PATTERN SCRIPT: the tool runs the script instead when its arguments match.
stop_tool() {
    replace_tool "$1" "if [[ \"\$*\" == $2 ]]; then $3; fi; exec \"\$real\" \"\$@\""
}

@test "a tool that is killed in a later round is not taken for a program that does not fit" {
    stop_tool mau-alloc '*round2*' 'kill -KILL $$'
    run -70 bin/pipefit -S --num-stages-override 1 router.p4
    [[ $output == *'mau-alloc was stopped by signal 9'* && $output != *'takes 2 stages'* ]]
    stop_tool mau-alloc '*round2*' 'echo "mau-alloc: error: a fault" >&2; exit 70'
    run -70 bin/pipefit -S --num-stages-override 1 router.p4
}

@test "nor is one that is killed while it scores a round, checks a pipe or tries a size" {
    stop_tool ir-report '--score*' 'kill -KILL $$'
    run -70 bin/pipefit -S --num-stages-override 1 router.p4
    [[ $output == *'ir-report was stopped'* ]]
    stop_tool mau-alloc '*--try-size*' 'kill -KILL $$'
    run -70 bin/pipefit -S --headroom=routes router.p4
    [[ $output == *'mau-alloc was stopped'* && $output != *Largest* ]]
    stop_tool ir-check '*' 'kill -KILL $$'
    run -70 bin/pipefit -S "$PROGRAMS/pipes/two.p4"
    [[ $output == *'ir-check was stopped'* && $output != *'breaks a rule'* ]]
}

@test "whatever is printed onto a full disk gives status 2 and says so" {
    local flag
    for flag in --headroom=next_hops --display-power-budget --help --version --print-makefile -E -M '-###'; do
        run -2 bash -c 'pipefit -S "$1" router.p4 >/dev/full' - "$flag"
        [[ $output == *'write'* ]]
    done
    lower router.p4
    for flag in ir-dump ir-check asm-emit 'api-emit bfrt' 'ir-report why' "ir-run $ROOT/examples/ipv4-router/router.stf"; do
        run -2 bash -c '$1 linked.ir >/dev/full' - "$flag"
        [[ $output == *'cannot write'* ]]
    done
}

@test "a limit on the size of files is no fault of Pipefit's" {
    run -2 bash -c 'ulimit -c 0 -f 1; pipefit -S router.p4'
    [[ $output == *'cannot write'* ]]
}

# on_small_disk OPTION FIRST LAST FLAG... builds on ever larger disks. Each build gives all or nothing.
on_small_disk() {
    unshare -rm bash -s "$@" <<'SCRIPT'
pipefit -S -o disk/out "${@:4}" >expected.txt && mv disk/out expected || exit
for ((size = $2; size <= $3; size++)); do
    mount -t tmpfs -o "$1=$((size * ${UNIT:-1}))" none disk || exit
    pipefit -S -o disk/out "${@:4}" >printed.txt 2>messages
    status=$?
    echo "$size: status $status: $(<messages)"
    if ((status == 0)); then diff -r expected disk/out && cmp expected.txt printed.txt; exit; fi
    [[ $status == 2 && $(<messages) == *@(No space|disk)* && -z $(find disk -type f) ]] || exit
    umount disk
done
exit 1
SCRIPT
}

@test "on a disk of any size, a build gives everything, or status 2 with the cause" {
    mkdir disk
    UNIT=4096 on_small_disk size 1 100 --headroom=next_hops router.p4
    rm -r expected
    on_small_disk nr_inodes 2 100 "$PROGRAMS/pipes/two.p4"
}

@test "--enable-bf-asm needs bfas, and the manifest lists a binary only if there is one" {
    PATH=/usr/bin:/bin refuses_in_one_line 'bfas is not on the path' "$BUILD/bin/pipefit" --enable-bf-asm router.p4
    PATH=/usr/bin:/bin "$BUILD/bin/pipefit" router.p4
    jq -e '.programs[0].pipes[0].files | has("binary") | not' router.tofino/manifest.json
    fake_bfas
    pipefit --assembler ./bfas router.p4
    [[ -s router.tofino/$(jq -r '.programs[0].pipes[0].files.binary.path' router.tofino/manifest.json) ]]
}

@test "a warning of bfas that means a wrong binary is a fault, even under --no-warn" {
    local warning
    for warning in 'Conflicting instruction slot usage' 'Registers used in both ingress and egress' 'ignoring unknown item x'; do
        fake_bfas "[[ \$* == *--no-warn* ]] || echo 'router.bfa:3: warning: $warning' >&2"
        run -70 pipefit --assembler ./bfas -Xassembler --no-warn router.p4
        [[ $output == *"$warning"*'a wrong binary'* && ! -e router.tofino/pipe/tofino.bin ]]
    done
    run -2 make -s -f "$(pipefit --print-makefile)" BFAS=./bfas router.tofino/manifest.json
    [[ $output == *'a wrong binary'* && ! -e router.tofino/manifest.json ]]
}

@test "the other warnings of bfas are shown on request, and a killed bfas has refused nothing" {
    fake_bfas "echo 'router.bfa:3: warning: Action bus byte 1 set in table a and table b' >&2"
    run -0 pipefit --assembler ./bfas router.p4
    [[ -z $output ]]
    run -0 pipefit --assembler ./bfas -Xassembler -v router.p4
    [[ $output == *'Action bus byte 1'* ]]
    fake_bfas 'kill -KILL $$'
    run -70 pipefit --assembler ./bfas router.p4
    [[ $output == *'bfas was stopped by signal 9'* ]]
}

@test "the real bfas is heard when it ignores a part of the assembly" {
    command -v bfas >/dev/null || skip "bfas is not on the path"
    replace_tool asm-emit '"$real" "$@" && sed -i "s/^version:/&\n  unheard_of: 1/" "$4"'
    run -70 bin/pipefit router.p4
    [[ $output == *'ignoring unknown item'* ]]
}
