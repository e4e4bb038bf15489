#!/usr/bin/env bats
# Which files a build removes and replaces, and which it must spare.
# shellcheck disable=SC2016 # scripts are written in single quotes
load helpers
load front

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    big_router router.p4 8192
    echo nonsense >broken.p4
}

# mine FILE... writes files of the user's. `spared` checks all of them.
mine() {
    local file
    for file; do
        mkdir -p "$(dirname "$file")"
        echo "my $file" >"$file"
    done
    md5sum "$@" >>sums
}

spared() {
    md5sum --quiet -c sums
}

@test "a build that fails leaves the user's files, whatever their names" {
    mine manifest.json bfrt.json router.conf temps/notes pipe/{context.json,tofino.bin,router.bfa,broken.bfa} \
        pipe/logs/why.log schema.json info.txt deps.d .pipefit.1.old/notes
    local named=(--bf-rt-schema schema.json --p4runtime-files info.txt -MF deps.d)
    run -1 pipefit -S --save-temps -o . "${named[@]}" broken.p4
    spared
    run -3 pipefit -S --save-temps -o . "${named[@]}" --num-stages-override 1 router.p4
    [[ $output == *'pipe/logs/why.log is in the way'* && $output != *'The logs are in'* ]]
    spared
}

@test "a build works among the user's files, and the next one removes only its own" {
    mine temps/notes temps/pipe0/notes other/{context.json,router.bfa} pipe/{context.json,logs/mine.log}
    pipefit -S -g --save-temps -o . router.p4
    [[ -s temps/linked.ir && -s pipe/logs/why.log ]]
    run -1 pipefit -S -o . broken.p4
    spared
    [[ $(find temps pipe -type f | sort | xargs) == 'pipe/context.json pipe/logs/mine.log temps/notes temps/pipe0/notes' ]]
    [[ ! -e manifest.json && ! -e temps/pipe0/round1 ]]
}

@test "a file of the user's that has an output's name stops the build, before anything is written" {
    local file
    for file in manifest.json bfrt.json router.conf router.d pipe pipe/router.bfa temps/linked.ir; do
        rm -rf out sums
        mine "out/$file"
        refuses_in_one_line "out/$file is in the way" pipefit -S -MD --save-temps -o out router.p4
        spared
        [[ $(find out -type f) == "out/$file" ]]
    done
}

@test "what the user has put in the place of an output is the user's" {
    pipefit -S -o out --p4runtime-files info.txt router.p4
    mine out/manifest.json info.txt
    echo '# edited' >>out/pipe/router.bfa
    touch -d '1 minute' out/manifest.json info.txt out/pipe/router.bfa
    run -1 pipefit -S -o out --p4runtime-files info.txt broken.p4
    spared
    [[ ! -e out/pipe/router.bfa && ! -e out/bfrt.json ]]
}

@test "no option makes an output of the source, an included file, a hint file or a chip file" {
    local flag file
    echo 'hints: []' >hints.yaml
    printf 'name: small\nbase: tofino\n' >chip.yaml
    ln -s router.p4 link.p4
    md5sum ./*.p4 ./*.yaml >sums
    for flag in --bf-rt-schema --p4runtime-files --p4runtime-file -MF; do
        for file in router.p4 link.p4 "$PWD/headers.p4" hints.yaml chip.yaml; do
            refuses_in_one_line 'is an input' pipefit -S -o out --hints hints.yaml --chip chip.yaml $flag "$file" router.p4
            spared
            [[ ! -e out/bfrt.json ]]
        done
    done
    run -1 pipefit -S --bf-rt-schema broken.p4 broken.p4
    spared
}

@test "a filter does not write over what it has read" {
    lower router.p4
    md5sum ./*.p4 ./*.ir >sums
    refuses_in_one_line 'is an input' p4-parse -o router.p4 router.p4
    refuses_in_one_line 'is an input' p4-parse -E -o headers.p4 router.p4
    refuses_in_one_line 'is an input' p4-parse --check -MF ./headers.p4 router.p4
    refuses_in_one_line 'is an input' asm-emit -o linked.ir linked.ir
    spared
}

@test "a hint file that an earlier build wrote is spared while it is an input" {
    local program=$PROGRAMS/clauses/narrow-key.p4 hints=out/temps/pipe0/round1/hints.yaml
    echo 'hints: [{kind: pack, fields: [md.t, md.u]}]' >pack.yaml
    compile "$program" --hints pack.yaml
    md5sum $hints >sums
    compile "$program" --hints pack.yaml --hints $hints
    spared
}

@test "an option may name a file that is there, which only a build that succeeds replaces" {
    mine schema.json
    refuses_in_one_line 'cannot write absent/info.txt' pipefit -S --bf-rt-schema schema.json --p4runtime-files absent/info.txt router.p4
    spared
    pipefit -S --bf-rt-schema schema.json router.p4
    cmp schema.json router.tofino/bfrt.json
    pipefit -S --bf-rt-schema router.tofino/bfrt.json router.p4
    cmp schema.json router.tofino/bfrt.json
    refuses_in_one_line 'two different outputs' pipefit -S --bf-rt-schema router.tofino/manifest.json router.p4
}

@test "a folder with no record, as older compilers leave it, is built into" {
    fake_bfas
    local flags=(--assembler ./bfas -g --create-graphs --save-temps -MD --p4runtime-files out/info.txt -o out router.p4)
    pipefit "${flags[@]}"
    cp -R out expected
    rm out/.pipefit-files
    pipefit "${flags[@]}"
    diff -r expected out
    pipefit --stop-after ir-opt -o out router.p4
    rm out/.pipefit-files
    pipefit --stop-after ir-link -o out router.p4
    ir-dump out/router.ir | grep 'level linked'
}

@test "a binary that the user assembled stays, with a warning, until a build makes another" {
    fake_bfas
    pipefit -S -o out router.p4
    ./bfas -o out/pipe out/pipe/router.bfa
    run -0 pipefit -S -o out router.p4
    [[ $output == *'out/pipe/tofino.bin is not of this build'* && -s out/pipe/context.json ]]
    run -0 pipefit --assembler ./bfas -o out router.p4
    [[ -z $output ]]
}

@test "a damaged record removes nothing outside the folder" {
    mine notes
    mkdir out
    printf '%s\0' ../notes /notes "/$PWD/notes" '' >out/.pipefit-files
    pipefit -S -o out router.p4
    spared
}

@test "a work folder that bears the number of a living shell holds no build up" {
    mkdir -p "out/.pipefit.$$/pipe0"
    timeout 60 pipefit -S -o out router.p4
    [[ ! -e out/.pipefit.$$ ]]
}
