# shellcheck shell=bash
# One pipe's way through the back end. Each round has a folder, with the IR that each tool gave and the hints
# that they left. search.bash decides which rounds to run.

# status_of STATUS FILE, for a command that failed. The shell gives 1 if it cannot make the file for the output.
status_of() {
    [[ -e $2 ]] || return $EXIT_USAGE
    return "$1"
}

# step TOOL INPUT OUTPUT [FLAG]...
step() {
    tool "$1" "${@:4}" -- "$2" >"$3" || status_of $? "$3"
}

keep() {
    ln "$@" || return $EXIT_USAGE
}

convert_pipe() {
    local round=$1 pipe=$2
    step ir-convert "$work/optimised.ir" "$round/converted.ir" --pipe "$pipe" "${convert_flags[@]}" "${@:3}" || return
    [[ $stop_after != ir-convert ]] || return 0
    if ((save_temps)); then
        step clause-form "$round/converted.ir" "$round/clauses.ir" "${clause_flags[@]}" "${@:3}" &&
            step ir-opt "$round/clauses.ir" "$round/pipe.ir"
    else
        # Nobody will look at the IR in between, so phv-alloc shortens the critical path, which spares a process.
        step clause-form "$round/converted.ir" "$round/pipe.ir" "${clause_flags[@]}" "${@:3}"
    fi
}

allocate_and_place() {
    local round=$1 input=$2 flow=$3
    local outlets=(--emit-partial "$round/partial.ir") place_flags=("${place_flags[@]}")
    # Once a round has fitted, another that barely fits can gain nothing.
    [[ -z $best ]] || ((best_status)) || place_flags+=(--brief)
    if [[ $flow == alternative ]]; then
        step phv-alloc "$input" "$round/trivial.ir" --trivial "${container_flags[@]}" "${outlets[@]}" "${@:4}" &&
            step mau-alloc "$round/trivial.ir" "$round/sketch.ir" "${place_flags[@]}" "${outlets[@]}" || return
        input=$round/sketch.ir
    fi
    step phv-alloc "$input" "$round/allocated.ir" "${container_flags[@]}" "${outlets[@]}" "${@:4}" \
        --emit-hints "$round/phv-hints.yaml" || return
    [[ $stop_after != phv-alloc ]] || return 0
    step mau-alloc "$round/allocated.ir" "$round/placed.ir" "${place_flags[@]}" "${outlets[@]}" \
        --emit-hints "$round/hints.yaml"
}

# run_round FOLDER PIPE FLOW BEST [HINT FLAG]... starts from the IR of the round BEST where the hints allow.
run_round() {
    local round=$1 pipe=$2 flow=$3 best=$4 text=''
    [[ ! -e $round/tried.yaml ]] || text=$(<"$round/tried.yaml")
    if [[ -n $best && -s $best/pipe.ir && $text != *"rerun: "[ci]* ]]; then
        keep "$best"/{converted,pipe}.ir "$best/convert.log" "$round/" || return
        ((save_temps == 0)) || keep "$best/clauses.ir" "$round/" || return
    else
        convert_pipe "$round" "$pipe" "${@:5}" 2>"$round/convert.log" || status_of $? "$round/convert.log" || return
    fi
    [[ $stop_after != ir-convert ]] || return 0
    allocate_and_place "$round" "$round/pipe.ir" "$flow" "${@:5}" 2>"$round/fit.log" || status_of $? "$round/fit.log"
}

# The assembler accepts much that goes wrong on the chip, so nothing is emitted that ir-check has not passed.
check_rules() {
    tool ir-check --quiet -- "$1" && return
    local status=$?
    ((status == EXIT_USAGE || status == EXIT_FAULT)) || return $status
    fail $EXIT_FAULT "the compiled program breaks a rule of the chip; please report this, with the program"
}

# compile_pipe FOLDER PIPE leaves FOLDER/final.ir, and on a failure to fit FOLDER/partial.ir.
compile_pipe() {
    local folder=$1 best status=0
    search_rounds "$@" || status=$?
    replay $status "$best/convert.log" "$best/fit.log"
    [[ ! -s $best/allocated.ir ]] || ((wants_headroom == 0)) || keep "$best/allocated.ir" "$folder/allocated.ir" || return
    if ((status)); then
        [[ ! -e $best/partial.ir ]] || keep "$best/partial.ir" "$folder/partial.ir" || return
        return $status
    fi
    case $stop_after in
    ir-convert) keep "$best/converted.ir" "$folder/final.ir" ;;
    phv-alloc) keep "$best/allocated.ir" "$folder/final.ir" ;;
    mau-alloc) keep "$best/placed.ir" "$folder/final.ir" ;;
    clause-form) step clause-form "$best/placed.ir" "$folder/final.ir" && check_rules "$folder/final.ir" ;;
    *) step clause-form "$best/placed.ir" "$folder/final.ir" && note_round "$folder" "$best" ;;
    esac
}

# The pipes run side by side. The first failure in their order is the one that counts.
compile_pipes() {
    local index jobs=() status=0 result
    if ((${#pipes[@]} == 1)); then
        compile_pipe "$work/pipe0" "${pipes[0]}"
        return
    fi
    for index in "${!pipes[@]}"; do
        mkdir -p "$work/pipe$index" && : >"$work/pipe$index/messages" || return $EXIT_USAGE
        { stop_on_signals && compile_pipe "$work/pipe$index" "${pipes[index]}"; } 2>"$work/pipe$index/messages" &
        jobs+=($!)
    done
    for index in "${!pipes[@]}"; do
        result=0
        wait "${jobs[index]}" || result=$?
        ((status)) || replay $result "$work/pipe$index/messages" || status=$?
    done
    return $status
}
