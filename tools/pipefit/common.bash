#!/bin/bash
# pipefit: compiles a P4 program into a folder, by way of the filters.
set -u -o pipefail
# Scores and names must sort the same everywhere. Every process also starts faster.
export LC_ALL=C
# A program, and so its files, may have a name that starts with a dot.
shopt -s dotglob

readonly VERSION=@VERSION@
readonly EXIT_PROGRAM=1 EXIT_USAGE=2 EXIT_NO_FIT=3 EXIT_FAULT=70 EXIT_CLOSED_PIPE=141
# Within the script, the status of a tool that a signal has stopped. The user sees EXIT_FAULT.
readonly EXIT_KILLED=71
# The filters that have passes.
readonly PASS_TOOLS='ir-opt ir-convert clause-form phv-alloc mau-alloc ir-link'

red='' magenta='' green='' plain=''

# The tools' messages pass through files, so they cannot see the terminal for themselves.
choose_colours() {
    [[ -z ${NO_COLOR:-} ]] && [[ -n ${CLICOLOR_FORCE:-} || (-t 2 && ${TERM:-dumb} != dumb) ]] || return 0
    red=$'\033[1;31m' magenta=$'\033[1;35m' green=$'\033[1;32m' plain=$'\033[0m'
    export CLICOLOR_FORCE=1
}

complain() {
    printf 'pipefit: %serror:%s %s\n' "$red" "$plain" "$1" >&2
    return $EXIT_USAGE
}

fail() {
    complain "$2"
    exit "$1"
}

warn() {
    printf 'pipefit: %swarning:%s %s\n' "$magenta" "$plain" "$1" >&2
}

say() {
    printf '%s\n' "$1" 2>/dev/null || complain 'cannot write standard output'
}

# judge_signal PROGRAM STATUS, for a program that was killed or has crashed.
judge_signal() {
    local signal=$(($2 - 128))
    (($2 != EXIT_CLOSED_PIPE)) || return $EXIT_CLOSED_PIPE
    [[ $(kill -l $signal) != XFSZ ]] || complain "$1 cannot write a file over the limit on size" || return
    complain "$1 was stopped by signal $signal"
    return $EXIT_KILLED
}

# Runs one of the filters, which lie beside this script.
tool() {
    local status=0 flags=("${warning_flags[@]}")
    if [[ " $PASS_TOOLS " == *" $1 "* ]]; then
        ((verifies_each == 0)) || flags+=(--verify-each)
        [[ -z ${printed_passes[$1]-} ]] || flags+=("--print-after=${printed_passes[$1]#,}")
    fi
    [[ -z $progress_file ]] || echo "$*" 2>/dev/null >"$progress_file"
    "$tools/$1" "${flags[@]}" "${@:2}" || status=$?
    ((status <= 128)) || { judge_signal "$1" $status; return; }
    return $status
}

# replay STATUS FILE... shows messages that were held back in files. On a full disk, those files stayed empty.
replay() {
    local file is_told=0
    for file in "${@:2}"; do
        [[ -s $file ]] || continue
        cat "$file" >&2
        (($1 != EXIT_USAGE)) || ! grep -q 'error:' "$file" || is_told=1
    done
    (($1 != EXIT_USAGE || is_told)) || complain "cannot write in ${out#./}; is the disk full?"
    return "$1"
}
