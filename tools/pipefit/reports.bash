# shellcheck shell=bash
# What a build tells its user: logs, graphs, why a program does not fit, and the closing summary.

summary='' explained_pipes=()

# write_reports IR PIPE
write_reports() {
    ((wants_logs || wants_graphs)) || return 0
    mkdir -p "$staged/$2" || return $EXIT_USAGE
    ((wants_logs == 0)) || tool ir-report --pipe "$2" --logs "$staged/$2/logs" -- "$1" || return
    ((wants_graphs == 0)) || tool ir-dump --pipe "$2" --graphs "$staged/$2/graphs" -- "$1"
}

# Each pipe's logs are of the furthest IR that it reached.
explain_failure() {
    local index ir wants_logs=1 wants_graphs=1
    for index in "${!pipes[@]}"; do
        for ir in "$work/pipe$index"/{partial,final,round1/pipe}.ir ''; do
            [[ ! -s $ir ]] || break
        done
        [[ $ir != */partial.ir ]] || tool ir-report why -- "$ir" >&2
        ((shows_power == 0)) || [[ $ir != */partial.ir ]] || tool ir-report power -- "$ir" 2>/dev/null
        [[ -n $ir ]] && write_reports "$ir" "${pipes[index]}" && explained_pipes+=("${pipes[index]}")
    done
}

point_to_logs() {
    local pipe
    for pipe in "${explained_pipes[@]}"; do
        [[ ! -d $out/$pipe/logs ]] || printf 'The logs are in %s; start with report.html.\n' "${out#./}/$pipe/logs" >&2
    done
}

# print_reports LINKED-IR. The summary waits until the files are in place.
print_reports() {
    ((shows_power == 0)) || tool ir-report power -- "$1" || return
    ((wants_headroom == 0)) || print_headroom || return
    [[ ! -t 2 ]] || summary=$(tool ir-report summary -- "$1")
}

print_summary() {
    local note=''
    warn_of_old_binaries
    [[ -n $summary ]] || return 0
    [[ $assemble == never ]] || ((has_assembler)) || note=', without a binary, since bfas is not on the path'
    printf '%s\n%sCompiled%s into %s%s.\n' "$(grep -v -e '^== ' -e '^$' <<<"$summary")" "$green" "$plain" "${out#./}" "$note" >&2
    return 0
}
