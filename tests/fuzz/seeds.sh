#!/bin/bash
# usage: seeds.sh BUILD FOLDER
# Makes FOLDER/seeds from the tests' programs: their text, and their IR of every level for both chips.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$(cd "$1" && pwd)/bin:$PATH
cd "$2"

# Larger ones take long and show little more.
readonly LARGEST_IR=24k

preprocess() {
    p4-parse -E "$1" | grep -v '^#\|^\s*$'
}

# add_levels TEST KIND FLAG...
add_levels() {
    local name=${1##*/} ir
    rm -rf out
    pipefit --no-assemble --save-temps --Wdisable -o out "${@:3}" "${1%.stf}.p4" &>/dev/null || (($? == 3)) || return 0
    find out/temps -name '*.ir' ! -empty -size "-$LARGEST_IR" ! -name optimised.ir ! -name converted.ir | while read -r ir; do
        cat "$ir" "$1" >"seeds/ir/$name.$2.${ir##*/}"
    done
    for ir in "seeds/ir/$name.$2".{midend,linked}.ir; do
        [[ ! -e $ir ]] || cp "$ir" seeds/stf/
    done
}

count=0 chips=(tofino tofino2)
rm -rf seeds
mkdir -p seeds/{p4,ir,chip,hints,stf}
preprocess "$root/include/p4/tna.p4" >architecture.p4
for test in "$root"/tests/programs/*/*.stf; do
    add_levels "$test" tofino --target tofino
    add_levels "$test" tofino2 --target tofino2
    # Now and then a variant chip, the alternative flow, and an attempt that may not fit.
    if ((++count % 4 == 0)); then
        echo "{name: short, base: ${chips[count / 4 % 2]}, stages: 2}" >short.yaml
        add_levels "$test" variant --chip short.yaml --alt-phv-alloc
    fi
    preprocess "${test%.stf}.p4" 2>/dev/null | tail -n "+$(($(wc -l <architecture.p4) + 1))" >"seeds/p4/${test##*/}" || :
done
cp "$root"/libcommon/target/*.yaml seeds/chip/
cp "$root"/examples/*/*.yaml seeds/hints/
