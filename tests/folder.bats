#!/usr/bin/env bats
# The output folder, when a build is cut short or has company.
# shellcheck disable=SC2016 # scripts are written in single quotes
load helpers
load front

setup() {
    setup_router_build
    TWO=$PROGRAMS/pipes/two.p4
}

is_empty() {
    local left
    left=$(find "$1" -type f -o -name '.*')
    echo "$left"
    [[ -z $left ]]
}

# Runs the command in a process group of its own and heeding SIGINT, as a terminal would.
as_job() {
    env --default-signal=INT setsid -w "$@"
}

@test "when any tool is killed, nothing is left of this build or of an older one" {
    local tool
    for tool in p4-parse ir-convert mau-alloc ir-link api-emit asm-emit; do
        pipefit -S -g -o out --p4runtime-files out/p4info.txt router.p4
        replace_tool $tool 'echo half && kill -KILL $$'
        run -70 bin/pipefit -S -o out --p4runtime-files out/p4info.txt router.p4
        [[ $output == *"$tool was stopped by signal 9"* ]]
        is_empty out
        ln -sf "$BUILD/bin/$tool" bin/
    done
}

@test "Ctrl-C or SIGTERM leaves no file, also while several pipes are compiled" {
    local tool
    for tool in mau-alloc asm-emit; do
        replace_tool $tool '"$real" "$@"; kill -"$SIGNAL" 0; exec sleep 600'
        SIGNAL=INT run -130 as_job bin/pipefit -S -o out "$TWO"
        is_empty out
        SIGNAL=TERM run -143 as_job bin/pipefit -S -g -o out "$TWO"
        is_empty out
        ln -sf "$BUILD/bin/$tool" bin/
    done
}

@test "the next build removes what one that was killed outright left" {
    replace_tool mau-alloc 'kill -KILL 0'
    run ! as_job bin/pipefit -S -o out router.p4
    compgen -G 'out/.pipefit.*'
    pipefit -S -o out router.p4
    [[ -z $(find out -name '.pipefit.*') && -s out/pipe/router.bfa ]]
}

@test "a disk that fills at any point leaves no file" {
    local blocks
    for blocks in 1 8 32; do
        run -2 bash -c 'trap "" XFSZ; ulimit -f $1; pipefit -S -o out router.p4' - $blocks
        [[ $output == *'cannot write'* ]]
        is_empty out
    done
    run -2 pipefit -S -o out --p4runtime-files /dev/full router.p4
    is_empty out
}

@test "a closed pipe ends a filter or a build without a word, and leaves no work folder" {
    local closed
    p4-parse router.p4 >midend.ir
    exec {closed}> >(:)
    wait $!
    run -141 env --default-signal=PIPE bash -c 'ir-opt midend.ir >&$1' - $closed
    [[ -z $output ]]
    run -141 env --default-signal=PIPE bash -c 'pipefit -S --display-power-budget -o out router.p4 >&$1' - $closed
    [[ -z $output && -z $(find out -name '.pipefit.*') && -s out/pipe/router.bfa ]]
}

@test "a second build into one folder waits for the first, and leaves only its own files" {
    mkfifo started waiting
    replace_tool api-emit 'echo >started; read -r <waiting; exec "$real" "$@"'
    bin/pipefit -S -g -o out "$TWO" &
    read -r <started
    local first=$!
    pipefit -S -o out router.p4 2>&1 | { grep -m1 'waiting for another build into out' && echo >waiting; }
    wait $first
    mv out both
    pipefit -S -o out router.p4
    find both -empty -delete
    diff -r both out
}

@test "the binary of another program does not outlive a build into its folder" {
    fake_bfas
    pipefit --assembler ./bfas -o out "$TWO"
    [[ -s out/inner/tofino.bin ]]
    echo 'nonsense' >broken.p4
    run -1 pipefit -S -o out broken.p4
    is_empty out
}

@test "two builds give the same bytes, from different folders, on one processor or all, in any locale" {
    local flags=(-S -g --create-graphs --p4runtime-files out/p4info.json -o out pipes/two.p4)
    mkdir -p here 'far/a way'
    cp -r "$PROGRAMS" here/programs
    cp -r "$PROGRAMS" 'far/a way/programs'
    (cd here/programs && LC_ALL=C pipefit "${flags[@]}")
    (cd 'far/a way/programs' && LC_ALL=C.UTF-8 TZ=Asia/Tokyo taskset -c "$(taskset -pc $$ | grep -oE '[0-9]+$')" pipefit "${flags[@]}")
    [[ -s here/programs/out/inner/two.bfa ]]
    diff -r here/programs/out 'far/a way/programs/out'
}
