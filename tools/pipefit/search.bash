# shellcheck shell=bash
# Backtracking, as hill climbing. A round heeds the hints that made the best round so far, and tries one change on top
# of them: all the hints that the best round left, a subset of those, or the other flow. If it is better, it becomes
# the best, and the changes to try are drawn up anew. Otherwise it is dropped.
#
# The functions here share the variables of search_rounds.

readonly MAX_ROUNDS=6
# Once the pipe fits, so many dropped rounds end the search.
readonly MAX_DROPPED=3
# Among the changes, this stands for the other flow. Any other is some hints, as the items of a YAML list.
readonly OTHER_FLOW=flow

# A line that sorts lower for a better round.
score_of() {
    local file=$1/placed.ir
    (($2 == 0)) || file=$1/partial.ir
    if [[ -s $file ]]; then tool ir-report --score -- "$file"; else echo failed; fi
}

# ends_search STATUS BEST-STATUS: whether a round's failure is that of the build. A round that hints have led astray
# is only dropped, but after a killed tool or a full disk nobody knows what it would have given.
ends_search() {
    case $1 in
    0 | "$EXIT_NO_FIT") return 1 ;;
    "$EXIT_PROGRAM") [[ -z $best ]] ;;
    "$EXIT_FAULT") [[ -z $best ]] || (($2)) ;;
    esac
}

# read_hints FILE adds each hint of a tool's file to `items`, and its kind to `kinds`. All pipes must agree on the
# layout of a header, so none may ask for another.
read_hints() {
    local line item kind
    [[ -e $1 ]] || return 0
    while IFS= read -r line; do
        case $line in
        '  {') item='' ;;
        '  }'*) [[ $kind == repack-header && $pipe_count != 1 ]] || items+=("  {$item"$'\n  },\n') kinds+=("$kind") ;;
        *)
            item+=$'\n'$line
            [[ ! $line =~ ^\ *kind:\ ([a-z-]+) ]] || kind=${BASH_REMATCH[1]}
            ;;
        esac
    done <"$1"
}

# add_change ITEM...
add_change() {
    local IFS=''
    changes+=("$*")
}

# The subsets of a batch are its kinds, or if it has only one, its halves.
add_subsets() {
    local index kind order=() half=$((${#items[@]} / 2))
    local -A of_kind=()
    for index in "${!items[@]}"; do
        kind=${kinds[index]}
        [[ -n ${of_kind[$kind]-} ]] || order+=("$kind")
        of_kind[$kind]+=${items[index]}
    done
    if ((${#order[@]} > 1)); then
        for kind in "${order[@]}"; do add_change "${of_kind[$kind]}"; done
    elif ((half)); then
        add_change "${items[@]:0:half}"
        add_change "${items[@]:half}"
    fi
}

# is_settled ROUND STATUS: whether it has nothing to gain. A tool leaves a file of hints, even an empty one, if it has.
is_settled() {
    [[ $2 == 0 && ! -e $1/hints.yaml && ! -e $1/phv-hints.yaml ]]
}

# Draws up the changes to try on the best round.
plan_changes() {
    local items=() kinds=()
    changes=()
    ((backtracks)) && ! is_settled "$best" "$best_status" || return 0
    read_hints "$best/phv-hints.yaml"
    read_hints "$best/hints.yaml"
    ((${#items[@]} == 0)) || add_change "${items[@]}"
    ((has_tried_other_flow)) || changes+=("$OTHER_FLOW")
    add_subsets
}

# take_change ROUND sets `flow`, `trial` and `tried` for the next change.
take_change() {
    local change=${changes[0]} names
    changes=("${changes[@]:1}") flow=$best_flow trial=("${heeded[@]}")
    if [[ $change == "$OTHER_FLOW" ]]; then
        [[ $flow == main ]] && flow=alternative || flow=main
        has_tried_other_flow=1 tried="the $flow flow"
        return
    fi
    printf 'version: 1\nhints: [\n%s  ]\n' "$change" 2>/dev/null >"$1/tried.yaml" || replay $EXIT_USAGE || return
    trial+=(--hints "$1/tried.yaml")
    ((save_temps)) || return 0
    names=$(sed -n 's/^ *kind: \([a-z-]*\).*/\1/p' "$1/tried.yaml" | sort | uniq -c | sed 's/^ *//' | paste -sd,)
    tried="hints (${names//,/, })"
}

# log_round ROUND SCORE VERDICT adds a line to the pipe's rounds.txt.
log_round() {
    ((save_temps)) || return 0
    local result='does not fit' verdict=$3
    if [[ $2 =~ stages=0*([1-9][0-9]*)\ left=([0-9]+)\ memories=0*([0-9]+) ]]; then
        local stages=${BASH_REMATCH[1]}
        result="$stages stages, ${BASH_REMATCH[3]} memories"
        [[ $2 == 0* ]] || result+=', does not fit'
        [[ $verdict != kept || ! $best_score =~ stages=0*([0-9]+) ]] || ((BASH_REMATCH[1] <= stages)) ||
            verdict+=", gains $((BASH_REMATCH[1] - stages))"
    elif [[ $2 == 0* ]]; then
        result='fits'
    fi
    echo "${1##*/}: $tried: $result; $verdict" 2>/dev/null >>"${1%/*}/rounds.txt" || replay $EXIT_USAGE
}

# Whether the round beats the best. Once the pipe fits, only a stage counts: a round that saved a few memories would
# bring in hints that do harm, and cut short the trial of their subsets.
is_better() {
    if ((best_status)); then [[ $score < $best_score ]]; else [[ ${score% *} < ${best_score% *} ]]; fi
}

# search_rounds FOLDER PIPE leaves the best round's folder in `best`, and returns its status.
search_rounds() {
    local folder=$1 pipe=$2 number round status score changes=() has_tried_other_flow=0 dropped=0
    local flow=$first_flow trial=("${hint_flags[@]}") tried="the $first_flow flow"
    local best_flow heeded best_status=0 best_score=''
    best=''
    for ((number = 1; number <= MAX_ROUNDS; number++)); do
        round=$folder/round$number status=0
        [[ -d $round ]] || mkdir "$round" || return $EXIT_USAGE
        ((number == 1)) || take_change "$round" || return
        run_round "$round" "$pipe" "$flow" "$best" "${trial[@]}" || status=$?
        if ends_search $status $best_status || { ((number == 1 && save_temps == 0)) && is_settled "$round" $status; }; then
            best=$round
            return $status
        fi
        [[ $stop_after != @(ir-convert|phv-alloc) ]] || ((status)) || { best=$round && return 0; }
        score=$(score_of "$round" $status) || return
        if [[ -z $best ]] || { ((status == 0 || status == EXIT_NO_FIT)) && is_better; }; then
            log_round "$round" "$score" kept || return
            best=$round best_status=$status best_score=$score best_flow=$flow heeded=("${trial[@]}")
            plan_changes
        else
            log_round "$round" "$score" dropped || return
            ((best_status || ++dropped < MAX_DROPPED)) || break
        fi
        ((${#changes[@]})) || break
    done
    return $best_status
}
