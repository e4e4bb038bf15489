#!/usr/bin/env bats
# What make learns from dependency files and from pipefit.mk's settings.
# shellcheck disable=SC2016 # literal dollars
load helpers
load front

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    big_router router.p4 8192
    RULES=$(pipefit --print-makefile)
}

@test "make follows a dependency file, whatever characters the paths have" {
    local name
    printf 'goal:\n\t@echo built\ninclude deps.d\n' >Makefile
    for name in 'a=b' 'a;b' 'a:=b' 'a b' 'a#b' 'a$(b)c' 'a%b' 'a|b' 'a*b' 'a?b' 'a[b]' 'a\b' 'a\ b' $'a\tb' '~a' 'a&' "a'b" 'é'; do
        echo "$name"
        echo "#include \"$name\"" >"$name.p4"
        echo 'const int x = 1;' >"$name"
        p4-parse --check -MF deps.d -MT goal -- "$name.p4"
        touch -d @1 -- "$name" "$name.p4"
        touch -d @2 goal
        [[ $(make -s 2>&1) == '' ]]
        touch -- "$name.p4"
        [[ $(make -s 2>&1) == built ]]
        touch -d @1 -- "$name.p4"
        touch -- "$name"
        [[ $(make -s 2>&1) == built ]]
        rm -- "$name"
        [[ $(make -s 2>&1) == built ]]
        rm -- "$name.p4"
    done
}

@test "the rule's target may have such characters too, and depends on hint and chip files" {
    echo 'hints: []' >hints.yaml
    printf 'name: small\nbase: tofino\n' >chip.yaml
    pipefit -S -MF deps.d -o 'a=b;c%d e' --hints hints.yaml --chip chip.yaml router.p4
    printf 'all: a*/bfrt.json\ninclude deps.d\n%%/bfrt.json:\n\t@echo built\n' >Makefile
    [[ $(make -s) == '' && $(make -s -W hints.yaml) == built && $(make -s -W chip.yaml) == built ]]
}

@test "a change to any variable reruns the tools from the one that heeds it" {
    local tool setting settings=()
    echo 'hints: []' >hints.yaml
    fake_bfas
    make -s -f "$RULES" router.tofino/manifest.json
    while read -r tool setting; do
        settings+=("$setting")
        make -f "$RULES" "${settings[@]}" router.tofino/manifest.json >log
        [[ $(head -1 log) == *"/bin/$tool'"* ]]
        make --question -f "$RULES" "${settings[@]}" router.tofino/manifest.json
    done <<'CASES'
p4-parse P4FLAGS=-DNOTE='a, b'
ir-convert CONVERT_HINTS=hints.yaml
clause-form CLAUSE_FLAGS=--xnack
clause-form CLAUSE_HINTS=hints.yaml
phv-alloc PHV_FLAGS=--Wdisable
phv-alloc PHV_HINTS=hints.yaml
mau-alloc MAU_FLAGS=--stages 5
pipefit BFAS=./bfas
pipefit BFAS_FLAGS=-v
p4-parse P4FLAGS=
CASES
}

@test "each chip's folder gets that chip's assembly" {
    local chip
    cp "$PROGRAMS/cases/plain-table.p4" table.p4
    for chip in tofino tofino2 tofino; do
        make -s -f "$RULES" P4_TARGET=$chip P4FLAGS="-I $PROGRAMS/cases" table.$chip/manifest.json
        grep -x "  target: $chip" table.$chip/pipe/table.bfa
    done
}

@test "a variable is heeded when it is set after the include, or for one target" {
    sed -i 's/size = 8192/size = ROUTES/' router.p4
    printf 'include %s\nrouter.tofino/manifest.json: P4FLAGS = -DROUTES=$(SIZE)\n' "$RULES" >Makefile
    make -s SIZE=512 router.tofino/manifest.json
    make -s SIZE=1536 router.tofino/manifest.json
    jq -e '.tables[] | select(.name == "pipe.Ingress.routes").size == 1536' router.tofino/bfrt.json
}

@test "a program whose name has a space follows its included files" {
    mv router.p4 'a b.p4'
    make -s -f "$RULES" 'a b.midend'
    make --question -f "$RULES" 'a b.midend'
    run -1 make --question -f "$RULES" -W headers.p4 'a b.midend'
}
