#!/usr/bin/env bats
# The less common flags of bf-p4c.
# shellcheck disable=SC2016,SC2154 # literal dollars; run sets $stderr
load helpers
load front

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    big_router router.p4 8192
}

# with_line TEXT writes said.p4: the router, with this before its main.
with_line() {
    sed "s/^Switch/$1\n&/" router.p4 >said.p4
}

@test "tofino2u is Tofino 2, and tofino2a0 is refused for its errata" {
    local program=$PROGRAMS/cases/plain-table.p4
    pipefit -S -b tofino2 -o plain "$program"
    pipefit -S -b tofino2u -o named "$program"
    [[ $(diff plain/pipe/*.bfa named/pipe/*.bfa | grep '^>') == '>   target: tofino2u' ]]
    [[ $(p4-parse -E --target tofino2u <(echo __TOFINO2_VARIANT__) | tail -1) == 1 ]]
    refuses_in_one_line errata pipefit -b tofino2a0 "$program"
}

@test "a flag whose value may be absent takes it, but never takes the source" {
    run -0 pipefit -S --relax-phv-init 1 --archive name --disable-annotations a,b --Wdisable unused router.p4
    [[ ${#lines[@]} == 3 ]]
    pipefit -S --archive router.p4
    pipefit -S -o bare -Xp4c=--verbose router.p4
    pipefit -S -o zero --verbose 0 router.p4
    [[ -s bare/pipe/logs/why.log && ! -e zero/pipe/logs ]]
}

@test "-Xpreprocessor takes cpp's flags, in one word or in two" {
    sed -i 's/size = 8192/size = ROUTES/' router.p4
    printf '#define ROUTES 1536\n#if UNDEFINED\n#endif\n' >sizes.h
    run -0 pipefit -S -MD -Xpreprocessor -include -Xpreprocessor sizes.h -Xpreprocessor=-Wundef router.p4
    [[ $output == *UNDEFINED* ]]
    jq -e '.tables[] | select(.name == "pipe.Ingress.routes").size == 1536' router.tofino/bfrt.json
    grep sizes.h router.tofino/router.d
    run -0 pipefit -S -Xpreprocessor '-imacros sizes.h -Wno-comment -DOTHER' router.p4
    [[ -z $output ]]
    refuses_in_one_line 'cpp cannot be given' p4-parse --cpp -ofile router.p4
}

@test "the rest of the driver's flags are known" {
    pipefit -S -c -e -Xlinker x --metrics all --schema-versions -Xp4c='--nocpp --p4v 16 --allowUnimplemented' \
        -Xp4c='--maxErrorCount 3 --Winfo=x' -o out router.p4
    [[ -s out/bfrt.json ]]
    pipefit --help-targets | grep '^tofino2u t2na'
    pipefit --help-pragmas | grep pipefit-annotations
    pipefit --help-warnings | grep -e --Wdisable
    run -1 pipefit -Xp4c=--p4v=14 router.p4
    refuses_in_one_line 'run bfas' pipefit -s router.p4
    refuses_in_one_line 'writes no such file' pipefit -Xp4c='--p4runtime-entries-files e.txt' router.p4
}

@test "-M prints a rule and -### a pipeline that works, and neither builds" {
    [[ $(pipefit -M -MT all router.p4) == 'all: '*' headers.p4 '* ]]
    pipefit '-###' -D 'NOTE=a | b' --alt-phv-alloc router.p4 >commands
    [[ ! -e router.tofino ]]
    bash commands | grep '^stage 1 ingress'
}

@test "a flag that would change how the switch works is refused, at its line if it has one" {
    refuses_in_one_line 'rate limiter' pipefit -S -Xp4c='--traffic-limit 80' router.p4
    refuses_in_one_line errata pipefit -S --tof2lab44-workaround router.p4
    run -0 pipefit -S --traffic-limit=100 router.p4
    [[ -z $output ]]
    with_line '@command_line("--traffic-limit", "80")'
    run -1 p4-parse -o said.ir said.p4
    [[ $output == said.p4:*'rate limiter'* ]]
}

@test "@command_line can ask for P4Runtime's own externs" {
    with_line '@command_line("--p4runtime-force-std-externs")'
    pipefit -S --p4runtime-files info.txt said.p4
    grep 'name: "Ingress.routes"' info.txt
}

@test "bfas is told of the chip that a variant is based on, and of fewer stages where it can use that" {
    local program=$PROGRAMS/cases/plain-table.p4
    fake_bfas
    printf 'name: mine\nbase: tofino2\n' >chip.yaml
    pipefit --assembler ./bfas --chip chip.yaml --num-stages-override 13 "$program"
    grep -e '^--target tofino2 .* --num-stages-override13 ' assembled
    pipefit --assembler ./bfas -b tofino2m --num-stages-override 13 "$program"
    run -1 grep override assembled
    pipefit --assembler ./bfas --num-stages-override 8 "$program"
    run -1 grep override assembled
}
