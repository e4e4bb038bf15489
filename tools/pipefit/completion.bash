# shellcheck shell=bash
# Bash completion for pipefit and its filters. The options come from each tool's --help.

# _pipefit_names WORD COMMAND... The command asks for an unknown name, and its refusal lists the known ones. Of
# several names between commas, the last is the one to complete.
_pipefit_names() {
    local name before=''
    [[ $1 != *,* ]] || before=${1%,*},
    for name in $("${@:2}" 2>&1 | sed -n 's/,//g; s/.*--[a-z-]* takes //p'); do
        echo "$before$name"
    done
}

_pipefit_words() {
    local tool=$1 current=$2 previous=$3
    case $previous in
    --target | -b) echo tofino tofino2 tofino2m tofino2u ;;
    --assume) _pipefit_names "$current" "$tool" -E --assume='?' /dev/null ;;
    --print-after) _pipefit_names "$current" "$tool" --print-after='?' ;;
    --arch | -a) echo tna t2na default ;;
    --stop-after) echo p4-parse ir-opt ir-convert phv-alloc mau-alloc clause-form ir-link ;;
    --gress) echo ingress egress ghost ;;
    --format) echo text json binary ;;
    *)
        if [[ $current == -* ]]; then
            "$tool" --help | grep -E '^  -' | sed -E 's,([^ ])  .*,\1,' | grep -oE ' --?[A-Za-z][A-Za-z0-9-]*'
        elif [[ $previous == "$tool" && $tool == *ir-report ]]; then
            echo why summary tables sizes resources ixbar power phv packing live-ranges metrics html diff
        elif [[ $previous == "$tool" && $tool == *api-emit ]]; then
            echo bfrt conf manifest p4info dynhash primitives
        fi
        ;;
    esac
}

# Where there is no word to offer, the shell falls back on the names of files.
_pipefit() {
    local current=$2 previous=$3
    # The shell makes a word of the `=` in --flag=value.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current != = ]] || current=''
    mapfile -t COMPREPLY < <(compgen -W "$(_pipefit_words "$1" "$current" "$previous")" -- "$current")
}

complete -o default -F _pipefit pipefit p4-parse ir-opt ir-convert clause-form phv-alloc mau-alloc ir-link asm-emit \
    api-emit ir-check ir-dump ir-load ir-prove ir-report ir-run
