# shellcheck shell=bash
# What a build tells its user: logs, graphs, why a program does not fit, and the closing summary.

# write_reports IR PIPE
write_reports() {
    ((wants_logs == 0)) || tool ir-report --pipe "$2" --logs "$work/new/$2/logs" -- "$1" || return
    ((wants_graphs == 0)) || tool ir-dump --pipe "$2" --graphs "$work/new/$2/graphs" -- "$1"
}

# Each pipe's logs are of the furthest IR that it reached.
explain_failure() {
    local index ir wants_logs=1 wants_graphs=1
    mkdir -p "${pipes[@]/#/"$work/new/"}" || return
    for index in "${!pipes[@]}"; do
        for ir in "$work/pipe$index"/{partial,final,round1/pipe}.ir ''; do
            [[ ! -s $ir ]] || break
        done
        [[ $ir != */partial.ir ]] || tool ir-report why -- "$ir" >&2
        ((shows_power == 0)) || [[ $ir != */partial.ir ]] || tool ir-report power -- "$ir" 2>/dev/null
        [[ -n $ir ]] && write_reports "$ir" "${pipes[index]}" && cp -Rlf "$work/new/${pipes[index]}" "$out/" &&
            printf 'The logs are in %s; start with report.html.\n' "${out#./}/${pipes[index]}/logs" >&2
    done
}

print_reports() {
    ((shows_power == 0)) || tool ir-report power -- "$work/linked.ir" || return
    ((wants_headroom == 0)) || print_headroom || return
    [[ -t 2 ]] || return 0
    local summary note=''
    summary=$(tool ir-report summary -- "$work/linked.ir") || return
    ((assemble == has_assembler)) || note=', without a binary, since bfas is not on the path'
    printf '%s\n%sCompiled%s into %s%s.\n' "$(grep -v -e '^== ' -e '^$' <<<"$summary")" "$green" "$plain" "${out#./}" "$note" >&2
}
