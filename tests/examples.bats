#!/usr/bin/env bats
# The README's commands and the examples, in a copy of the tree.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir build
    ln -s "$BUILD/bin" build/bin
    cp -R "$ROOT/examples" .
    rm -rf examples/*/*.tofino*
}

@test "the README's commands work as typed" {
    # Those that install and build are left to .ci/run, since one of them runs this test.
    "$ROOT/tests/readme-commands.sh" | grep -v '^tools/setup.sh ' >commands.sh
    run -0 bash -e -o pipefail commands.sh
    [[ $output == *"router.stf: passed at level bundled"* && $output == *"firewall.stf: passed at level linked"* ]]
    grep -q '^stage 0 ingress:' build/router.bfa
    grep -q 'Ingress.routes' build/router.txt
}

@test "each example passes its packet test, and cleans up after itself" {
    local makefile
    for makefile in examples/*/Makefile; do
        run -0 make -C "${makefile%/*}" test
        [[ $output == *": passed at level "* ]]
        make -C "${makefile%/*}" clean
        run ! compgen -G "${makefile%/*}/*.tofino*"
    done
}

@test "an example is compiled again when a file that it includes changes" {
    make -C examples/firewall
    make -C examples/firewall --question
    touch -d '1 minute' examples/common/headers.p4
    run -1 make -C examples/firewall --question
}

@test "an example's test notices a wrong program" {
    sed -i 's/ttl - 1/ttl - 2/' examples/ipv4-router/router.p4
    run ! make -C examples/ipv4-router test
    [[ $output == *"router.stf:"*"error: "* ]]
}

@test "the README's table lists every page of the manual" {
    diff <(cd "$ROOT" && printf '%s\n' man/* | sort) <(grep -o '^| \[[^]]*\](man/[^)]*' "$ROOT/README.md" | sed 's/.*(//' | sort)
}
