#!/bin/bash
# pipefit: compiles a P4 program into a folder, by way of the filters.
set -u -o pipefail
# Scores and names must sort the same everywhere. Every process also starts faster.
export LC_ALL=C

readonly VERSION=@VERSION@
readonly EXIT_PROGRAM=1 EXIT_USAGE=2 EXIT_NO_FIT=3 EXIT_FAULT=70 EXIT_CLOSED_PIPE=141

red='' magenta='' green='' plain=''

# The tools' messages pass through files, so they cannot see the terminal for themselves.
choose_colours() {
    [[ -z ${NO_COLOR:-} ]] && [[ -n ${CLICOLOR_FORCE:-} || (-t 2 && ${TERM:-dumb} != dumb) ]] || return 0
    red=$'\033[1;31m' magenta=$'\033[1;35m' green=$'\033[1;32m' plain=$'\033[0m'
    export CLICOLOR_FORCE=1
}

fail() {
    printf 'pipefit: %serror:%s %s\n' "$red" "$plain" "$2" >&2
    exit "$1"
}

warn() {
    printf 'pipefit: %swarning:%s %s\n' "$magenta" "$plain" "$1" >&2
}

# Runs one of the filters, which lie beside this script. One that is killed or crashes is a fault of ours.
tool() {
    local status=0
    [[ -z $progress_file ]] || echo "$*" >"$progress_file"
    "$tools/$1" "${warning_flags[@]}" "${@:2}" || status=$?
    if ((status > 128 && status != EXIT_CLOSED_PIPE)); then
        printf 'pipefit: %s was stopped by signal %d\n' "$1" $((status - 128)) >&2
        return $EXIT_FAULT
    fi
    return $status
}
