# shellcheck shell=bash
# Bash completion for pipefit and its filters. The options come from each tool's --help.

# The refusal of an unknown name lists the known ones. Of several between commas, the last is the one to complete.
_pipefit_assumptions() {
    local name before=''
    [[ $2 != *,* ]] || before=${2%,*},
    for name in $("$1" -E --assume='?' /dev/null 2>&1 | sed -n 's/,//g; s/.*--assume takes //p'); do
        echo "$before$name"
    done
}

_pipefit_words() {
    local tool=$1 current=$2 previous=$3
    case $previous in
    --target | -b) echo tofino tofino2 tofino2m tofino2u ;;
    --assume) _pipefit_assumptions "$tool" "$current" ;;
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
    api-emit ir-check ir-dump ir-load ir-report ir-run
