#!/bin/bash
# usage: run.sh BUILD SECONDS TARGET...
# Runs each fuzzer of BUILD/fuzz on seeds made from the tests. A finding is left as BUILD/fuzz/crash-*.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
PATH=$build/bin:$PATH
cd "$build/fuzz"

preprocess() {
    p4-parse -E "$1" | grep -v '^#\|^\s*$'
}

make_seeds() {
    local program name
    mkdir -p seeds/{p4,ir,chip,hints}
    preprocess "$root/include/p4/tna.p4" >architecture.p4
    for program in "$root"/tests/programs/*/*.stf; do
        program=${program%.stf}.p4 name=${program##*/}
        p4-parse --Wdisable -o "seeds/ir/$name" "$program" 2>/dev/null || continue
        preprocess "$program" | tail -n "+$(($(wc -l <architecture.p4) + 1))" >"seeds/p4/$name"
    done
    if pipefit --stop-after ir-link -o linked "$root/tests/programs/pipes/two.p4"; then
        mv linked/two.ir seeds/ir/linked
    fi
    cp "$root"/libcommon/target/*.yaml seeds/chip/
    echo 'hints: [{kind: keep-apart, fields: ["ingress::a", "ingress::b"], reason: example}]' >seeds/hints/apart
}

make_seeds
for target in "${@:3}"; do
    # Memory is given back only with the arena, so what a refusal leaves behind is no leak.
    ASAN_OPTIONS=detect_leaks=0 "./tests/fuzz-$target" -max_total_time="$2" -timeout=60 -rss_limit_mb=4096 \
        -close_fd_mask=2 "seeds/$target"
done
