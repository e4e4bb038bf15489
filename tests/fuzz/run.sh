#!/bin/bash
# usage: run.sh FOLDER SECONDS TARGET...
# Runs each fuzzer of FOLDER/tests on the seeds that seeds.sh left there. A finding is left as FOLDER/crash-*.
set -euo pipefail
cd "$1"
for target in "${@:3}"; do
    mkdir -p "found/$target"
    [[ $target == chip || $target == hints ]] && runs=2500 || runs=-1
    # libfyaml keeps its memory after a refusal, over 1 MB at worst, so those that read YAML are restarted often.
    for ((end = SECONDS + $2; SECONDS < end; )); do
        ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=16 "./tests/fuzz-$target" -max_total_time=$((end - SECONDS)) \
            -runs="$runs" -timeout=60 -rss_limit_mb=4096 -detect_leaks=0 -len_control=0 -close_fd_mask=3 \
            "found/$target" "seeds/$target"
    done
done
