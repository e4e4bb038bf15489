#!/bin/bash
# run.sh BUILD [FOLDER] prints each tool's CPU milliseconds on the examples, on generated programs of two
# sizes, and on the programs in FOLDER. "pipefit" is the whole command without the proof, and "MB" its largest process.
# "proved" is the command as it runs by default, but for bfas.
set -u -o pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$(cd "$1/bin" && pwd):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
readonly FILTERS=(ir-opt ir-convert clause-form ir-opt phv-alloc mau-alloc clause-form ir-link)
TIMEFORMAT='%3U %3S'

# measure OUTPUT COMMAND... prints its milliseconds, or a dash if it fails.
measure() {
    local user system
    if { time command time -f %M -o "$scratch/peak" "${@:2}" >"$1" 2>/dev/null; } 2>"$scratch/time"; then
        read -r user system <"$scratch/time"
        printf '%12d' $((10#${user//[.,]/} + 10#${system//[.,]/}))
    else
        printf '%12s' -
    fi
}

# The megabytes of the largest process of the last command.
print_peak() {
    printf '%12d' $(($(tail -1 "$scratch/peak") / 1024))
}

# measure_if_found TOOL COMMAND...
measure_if_found() {
    if command -v "$1" >/dev/null; then measure /dev/null "${@:2}"; else printf '%12s' -; fi
}

# bench NAME PROGRAM
bench() {
    local source=(-I "$root/examples/common" "$2") filter
    printf '%-24s' "$1"
    measure "$scratch/ir" p4-parse "${source[@]}"
    cp "$scratch/ir" "$scratch/source"
    for filter in "${FILTERS[@]}"; do
        measure "$scratch/next" "$filter" "$scratch/ir"
        mv "$scratch/next" "$scratch/ir"
    done
    measure /dev/null ir-prove "$scratch/source" "$scratch/ir"
    print_peak
    measure /dev/null pipefit --no-prove --no-assemble -o "$scratch/out" "${source[@]}"
    print_peak
    measure /dev/null pipefit --no-assemble -o "$scratch/out" "${source[@]}"
    measure_if_found bfas pipefit --no-prove -o "$scratch/out" "${source[@]}"
    measure_if_found bf-p4c bf-p4c --target tofino --arch tna -o "$scratch/peer" "${source[@]}"
    echo
}

printf '%-24s' program
printf '%12s' p4-parse "${FILTERS[@]}" ir-prove MB pipefit MB proved 'with bfas' bf-p4c
echo
for program in "$root"/examples/{l2-switch,ipv4-router,firewall}/*.p4; do
    bench "${program##*/}" "$program"
done
for size in tables:8 actions:3 fields:20 states:8 entries:1000 declarations:1000; do
    for count in "${size#*:}" "${size#*:}0"; do
        "$root/tests/bench/grow.sh" "${size%:*}" "$count" >"$scratch/grown.p4"
        bench "$count ${size%:*}" "$scratch/grown.p4"
    done
done
[[ -z ${2-} ]] || for program in "$2"/*.p4; do
    bench "${program##*/}" "$program"
done
