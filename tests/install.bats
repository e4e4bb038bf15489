#!/usr/bin/env bats
# make install, make dist and pipefit.mk.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# What is built is taken as it is, since other suites are running it.
make_in() {
    make -s -C "$1" -o all BUILD="$BUILD" "${@:2}"
}

# Prints the tools that make runs after a change to this file.
tools_run() {
    make --what-if "$1" | sed 's/^rm [^;]*; //' | grep -oE '^[^ ]*/bin/[a-z4-]+' | sed 's|.*/||' | xargs
}

@test "installed from the archive and moved, it compiles the examples with the sources gone" {
    make_in "$ROOT" BUILD="$PWD" dist
    tar -xf pipefit-*.tar.gz
    rm pipefit-*.tar.gz
    for folder in tools libcommon include; do diff -r "$ROOT/$folder" pipefit-*/$folder; done
    make_in pipefit-* install DESTDIR="$PWD/staged root" PREFIX=/opt/p
    mv 'staged root/opt/p' moved
    rm -r pipefit-*
    export PATH=$PWD/moved/bin:${PATH#"$BUILD/bin:"}
    for example in ipv4-router makefile; do
        make -C moved/share/doc/pipefit/examples/$example test | grep ': passed at level linked'
    done
    grep -F "$PWD/moved/share/pipefit/p4include/tna.p4" moved/share/doc/pipefit/examples/ipv4-router/router.tofino/router.d
    [[ -s moved/share/man/man1/pipefit.1 && -s moved/share/bash-completion/completions/ir-report ]]
}

@test "pipefit.mk reruns only the tools that a change concerns" {
    cp -R "$ROOT"/examples/{common,makefile} .
    cd makefile
    make -s clean all
    make --question
    [[ $(tools_run phv.yaml) == 'phv-alloc mau-alloc clause-form ir-link ir-prove pipefit ir-report' ]]
    [[ $(tools_run ../common/headers.p4) == 'p4-parse ir-opt ir-convert clause-form phv-alloc '* ]]
}

@test "pipefit.mk builds two pipes side by side, into the files that pipefit writes" {
    cp "$ROOT"/examples/common/*.p4 "$ROOT/examples/two-pipes/two_pipes.p4" .
    pipefit --no-assemble two_pipes.p4
    mv two_pipes.tofino expected
    make -s -j2 -f "$(pipefit --print-makefile)" P4_PIPES='bridge tap' two_pipes.tofino/manifest.json
    diff -r -x '*.conf' expected two_pipes.tofino
}

@test "pipefit.mk leaves an attempt that did not fit for ir-report, and no target" {
    cp "$ROOT"/examples/common/*.p4 "$ROOT/examples/ipv4-router/router.p4" .
    run -2 make -s -f "$(pipefit --print-makefile)" MAU_FLAGS='--stages 1' router.pipe.bfa
    [[ ! -e router.pipe.placed ]]
    ir-report why router.pipe.partial | grep Ingress.next_hops
}

@test "pipefit.mk takes paths with spaces, quotes, dollars and a leading dash" {
    local name
    cp "$ROOT"/examples/common/*.p4 .
    # shellcheck disable=SC2016
    for name in 'a b' "it's" 'say"so"' 'a$b' -dash; do
        cp -- "$ROOT/examples/ipv4-router/router.p4" "$name.p4"
        make -s -f "$(pipefit --print-makefile)" -- "$name.tofino/manifest.json"
        grep -q '^stage 1 ingress' "./$name.tofino/pipe/$name.bfa"
    done
}
