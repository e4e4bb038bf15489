# shellcheck shell=bash
# One pipe's way through the back end. Each round has a folder, with the IR that each tool gave and the hints
# that the last one left. A round that is no better than the best is dropped, together with its hints.

readonly MAX_ROUNDS=6

# step TOOL INPUT OUTPUT [FLAG]...
step() {
    tool "$1" "${@:4}" -- "$2" >"$3"
}

convert_pipe() {
    local round=$1 pipe=$2
    step ir-convert "$work/optimised.ir" "$round/converted.ir" --pipe "$pipe" "${@:3}" || return
    [[ $stop_after == ir-convert ]] ||
        step clause-form "$round/converted.ir" "$round/pipe.ir" "${clause_flags[@]}" "${@:3}"
}

allocate_and_place() {
    local round=$1 input=$2 flow=$3
    local outlets=(--emit-partial "$round/partial.ir")
    if [[ $flow == alternative ]]; then
        step phv-alloc "$input" "$round/trivial.ir" --trivial "${outlets[@]}" "${@:4}" &&
            step mau-alloc "$round/trivial.ir" "$round/sketch.ir" "${place_flags[@]}" "${outlets[@]}" || return
        input=$round/sketch.ir
    fi
    step phv-alloc "$input" "$round/allocated.ir" "${outlets[@]}" "${@:4}" || return
    [[ $stop_after != phv-alloc ]] || return 0
    step mau-alloc "$round/allocated.ir" "$round/placed.ir" "${place_flags[@]}" "${outlets[@]}" \
        --emit-hints "$round/hints.yaml"
}

# run_round FOLDER PIPE FLOW BEST [HINT FLAG]... starts from the IR of the round BEST where the hints allow.
run_round() {
    local round=$1 pipe=$2 flow=$3 best=$4 text=''
    [[ -z $best || ! -e $best/hints.yaml ]] || text=$(<"$best/hints.yaml")
    if [[ -n $best && $text != *"rerun: "[ci]* ]]; then
        ln "$best/converted.ir" "$best/pipe.ir" "$best/convert.log" "$round/" || return $EXIT_USAGE
    else
        convert_pipe "$round" "$pipe" "${@:5}" 2>"$round/convert.log" || return
    fi
    [[ $stop_after == ir-convert ]] || allocate_and_place "$round" "$round/pipe.ir" "$flow" "${@:5}" 2>"$round/fit.log"
}

# A line that sorts lower for a better round.
score_of() {
    local file=$1/placed.ir
    (($2 == 0)) || file=$1/partial.ir
    tool ir-report --score -- "$file" 2>/dev/null || echo failed
}

# Leaves the best round's folder in `best`, and returns its status.
search_rounds() {
    local folder=$1 pipe=$2 flow=$first_flow hints=("${hint_flags[@]}") tried_flows=1
    local number round status best_status=0 score best_score='' trial=("${hint_flags[@]}")
    best=''
    for ((number = 1; number <= MAX_ROUNDS; number++)); do
        round=$folder/round$number status=0
        [[ -d $round ]] || mkdir "$round" || return $EXIT_USAGE
        run_round "$round" "$pipe" "$flow" "$best" "${trial[@]}" || status=$?
        if [[ -z $best ]] && { ((status != EXIT_NO_FIT)) && [[ ! -e $round/hints.yaml ]]; }; then
            best=$round
            return $status
        fi
        score=$(score_of "$round" $status)
        if [[ -z $best ]] || { ((status == 0 || status == EXIT_NO_FIT)) && [[ $score < $best_score ]]; }; then
            best=$round best_status=$status best_score=$score hints=("${trial[@]}")
            if [[ -e $round/hints.yaml ]]; then
                trial+=(--hints "$round/hints.yaml")
                continue
            fi
            ((status)) || break
        fi
        ((best_status && tried_flows++ == 1)) || break
        [[ $flow == main ]] && flow=alternative || flow=main
        trial=("${hints[@]}")
    done
    return $best_status
}

# The assembler accepts much that goes wrong on the chip, so nothing is emitted that ir-check has not passed.
bundle_pipe() {
    step clause-form "$1" "$2" || return
    tool ir-check --quiet -- "$2" && return
    (($? == EXIT_PROGRAM)) && return $EXIT_PROGRAM
    fail $EXIT_FAULT "the compiled program breaks a rule of the chip; please report this, with the program"
}

# compile_pipe FOLDER PIPE leaves FOLDER/final.ir, and on a failure to fit FOLDER/partial.ir.
compile_pipe() {
    local folder=$1 best status=0 log
    search_rounds "$@" || status=$?
    for log in "$best/convert.log" "$best/fit.log"; do
        [[ ! -s $log ]] || cat "$log" >&2
    done
    [[ ! -s $best/allocated.ir ]] || ((wants_headroom == 0)) || ln "$best/allocated.ir" "$folder/allocated.ir"
    if ((status)); then
        [[ ! -e $best/partial.ir ]] || ln "$best/partial.ir" "$folder/partial.ir"
        return $status
    fi
    case $stop_after in
    ir-convert) ln "$best/converted.ir" "$folder/final.ir" ;;
    phv-alloc) ln "$best/allocated.ir" "$folder/final.ir" ;;
    mau-alloc) ln "$best/placed.ir" "$folder/final.ir" ;;
    *) bundle_pipe "$best/placed.ir" "$folder/final.ir" ;;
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
        mkdir -p "$work/pipe$index" || return $EXIT_USAGE
        { stop_on_signals && compile_pipe "$work/pipe$index" "${pipes[index]}"; } 2>"$work/pipe$index/messages" &
        jobs+=($!)
    done
    for index in "${!pipes[@]}"; do
        result=0
        wait "${jobs[index]}" || result=$?
        ((status)) || cat "$work/pipe$index/messages" >&2
        ((status)) || status=$result
    done
    return $status
}
