#!/usr/bin/env bats
# The manual, against the tools.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# The first literal block of a page.
first_example() {
    sed -n '/^\.Bd -literal/,/^\.Ed/{/^\.Ed/q;/^\.Bd/!p}' "$ROOT/man/$1"
}

@test "the walk in pipefit(7) prints what it shows" {
    cp -R "$ROOT/examples/common" "$ROOT/examples/ipv4-router" .
    cd ipv4-router
    sed -n '/^\.Sh A WALK/,/^\.Sh GOING BACK/{/^\.Bd -literal/,/^\.Ed/{/^\.[BE]d/!p}}' "$ROOT/man/pipefit.7" >walk
    sed -n 's/^\$ //p' walk >commands.sh
    bash -e -o pipefail commands.sh >printed 2>&1
    [[ -s printed ]]
    diff <(grep -v '^\$ ' walk) <(sed 's/^ *//' printed)
}

@test "the examples of a hint file and of a chip compile the router" {
    first_example pipefit-hints.5 >hints.yaml
    first_example pipefit-chip.5 >chip.yaml
    compile "$ROOT/examples/ipv4-router/router.p4" -I "$ROOT/examples/common" --hints hints.yaml --chip chip.yaml \
        --Werror=unknown-hint
    ir-run --replay "$ROOT/examples/ipv4-router/router.stf" out/temps/linked.ir
}

@test "each filter's page names each of its options" {
    local tool option
    for tool in "$BUILD"/bin/*; do
        for option in $("$tool" --help | grep -o -- '^ .\{0,6\}--[A-Za-z0-9-]*' | sed 's/.*--//'); do
            echo "${tool##*/} --$option"
            cat "$ROOT/man/${tool##*/}.1" "$ROOT/man/pipefit.7" | grep -qE -- "(Fl|,) -$option( |$)"
        done
    done
}

@test "the pages on hints and chips name each kind and key" {
    local schema=$ROOT/include/pipefit/schema word
    for word in $(sed -n 's/.*OPTION(HINT_[A-Z_]*, "\([a-z-]*\)").*/\1/p' "$schema/hints.def" | grep -vx none) \
        $(sed -n 's/^ *[A-Z0-9]*(\([A-Za-z]*, \)\?\([a-z_]*\)).*/\2/p' "$schema"/{hints,chip}.def); do
        echo "$word"
        grep -qw -- "$word" "$ROOT"/man/pipefit-{hints,chip}.5
    done
}

@test "each page that the manual refers to is there" {
    local name section
    while read -r name section; do
        echo "$name($section)"
        [[ -e $ROOT/man/$name.$section ]]
    done < <(grep -ohE 'Xr (pipefit[a-z.-]*|ir-[a-z]*|[a-z4]*-(emit|alloc|form|parse)) [157]' "$ROOT"/man/* | cut -c 4- | sort -u)
}

@test "each file and folder that pipefit-internals(7) names is there" {
    local path count=0
    while read -r path; do
        echo "$path"
        [[ -e $ROOT/$path ]]
        count=$((count + 1))
    done < <(grep -oE '\b(include|libcommon|tools|tests)/[A-Za-z0-9_./-]*[a-z0-9/]' "$ROOT/man/pipefit-internals.7")
    ((count > 50))
}

@test "the trace in pipefit-internals(7) explains a table of the router" {
    cp "$ROOT"/examples/common/*.p4 .
    cp "$ROOT/examples/ipv4-router/router.p4" prog.p4
    first_example pipefit-internals.7 >commands.sh
    run -0 bash -e -o pipefail commands.sh
    [[ $output == *next_hop*'stage 0'*'ends in the last stage'* ]]
}
