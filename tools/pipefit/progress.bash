# shellcheck shell=bash
# On a terminal, a line that says which round is running, once the work has taken a second.

# Each tool leaves word of itself here as it starts; see `tool`.
progress_file=''

show_progress() {
    local doing start=$SECONDS
    while sleep 1 && [[ -e $progress_file ]] && kill -0 $$ 2>/dev/null; do
        read -r doing <"$progress_file" || continue
        if [[ $doing =~ ^([a-z-]+)\ .*/pipe([0-9]+)/round([0-9]+)/ ]]; then
            doing="${pipes[BASH_REMATCH[2]]}, round ${BASH_REMATCH[3]}: ${BASH_REMATCH[1]}"
        else
            doing=${doing%% *}
        fi
        printf '\r\033[K%s (%d s)' "$doing" $((SECONDS - start))
    done
}

# Runs a command, and holds its messages back until the line is gone.
with_progress() {
    [[ -t 2 && ${TERM:-dumb} != dumb ]] || { "$@"; return; }
    local progress_file=$private/progress status=0 ticker
    : >"$progress_file"
    # Were the build killed, the ticker would go on, so it must not hold the lock.
    show_progress >&2 {lock}<&- &
    ticker=$!
    "$@" 2>"$private/held" || status=$?
    kill "$ticker" && wait "$ticker"
    printf '\r\033[K' >&2
    replay $status "$private/held"
}
