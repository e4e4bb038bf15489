#!/usr/bin/env bash
# pipefit: compiles a P4 program into a folder, by way of the filters.
set -u -o pipefail

readonly VERSION=@VERSION@
readonly EXIT_PROGRAM=1 EXIT_USAGE=2 EXIT_NO_FIT=3 EXIT_FAULT=70

fail() {
    printf 'pipefit: %s\n' "$2" >&2
    exit "$1"
}

warn() {
    printf 'pipefit: warning: %s\n' "$1" >&2
}

# Runs one of the filters, which lie beside this script. One that is killed or crashes is a fault of ours.
tool() {
    local status=0
    "$tools/$1" "${warning_flags[@]}" "${@:2}" || status=$?
    if ((status > 128)); then
        printf 'pipefit: %s was stopped by signal %d\n' "$1" $((status - 128)) >&2
        return $EXIT_FAULT
    fi
    return $status
}
