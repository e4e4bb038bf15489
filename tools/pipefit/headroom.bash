# shellcheck shell=bash
# --headroom: the largest size of each table that still fits, with the containers and the other tables as they are.

# No memory holds fewer entries.
readonly SIZE_STEP=512

# fits_at IR TABLE SIZE. A trial that gives no answer ends the search, which runs in a shell of its own.
fits_at() {
    local messages status=0
    messages=$(tool mau-alloc "${place_flags[@]}" --try-size "$2=$3" -- "$1" 2>&1 >/dev/null) || status=$?
    ((status == 0 || status == EXIT_NO_FIT || status == EXIT_PROGRAM)) && return $status
    printf '%s\n' "$messages" >&2
    exit $status
}

# bisect_size IR TABLE GOOD BAD prints the largest size found, between one that fits and one that does not.
bisect_size() {
    local good=$3 bad=$4 size
    while :; do
        size=$(((good / SIZE_STEP + (bad + SIZE_STEP - 1) / SIZE_STEP) / 2))
        ((size *= SIZE_STEP, good < size && size < bad)) || break
        if fits_at "$1" "$2" "$size"; then good=$size; else bad=$size; fi
    done
    echo "$good"
}

# grow_table IR TABLE SIZE LIMIT. A trial that fails is the slow kind, so the search comes from below.
grow_table() {
    local good=$3 limit=$4 size
    while ((good < limit)); do
        size=$((4 * (good / SIZE_STEP + 1) * SIZE_STEP))
        ((size < limit)) || size=$limit
        fits_at "$1" "$2" "$size" || { bisect_size "$1" "$2" "$good" "$size"; return; }
        good=$size
    done
    echo "$good (one for each key)"
}

# shrink_table IR TABLE SIZE, for a pipe that does not fit.
shrink_table() {
    if fits_at "$1" "$2" 1; then bisect_size "$1" "$2" 1 "$3"; else echo none; fi
}

# measure_table FILE SEARCH IR TABLE SIZE LIMIT writes the table's row.
measure_table() {
    local found largest note
    found=$("${@:2}") || return
    read -r largest note <<<"$found"
    printf '%9s %9s  %s%s\n' "$5" "$largest" "$4" "${note:+ $note}" >"$1" || complain "cannot write $1"
}

# measure_pipe FOLDER leaves each table's row in a file, with as many searches at once as there are processors.
measure_pipe() {
    local ir=$1/allocated.ir search=grow_table size limit table count=0 processors job jobs=()
    [[ -s $1/final.ir ]] || search=shrink_table
    processors=$(nproc)
    mkdir "$1/headroom" || return $EXIT_USAGE
    step ir-report "$ir" "$1/sizes" sizes || return
    while IFS=$'\t' read -r size limit table; do
        [[ -z $headroom_tables || ,$headroom_tables, == *,"$table",* || ,$headroom_tables, == *,"${table##*.}",* ]] || continue
        ((count < processors)) || wait "${jobs[count - processors]}" || return
        measure_table "$1/headroom/$((100000 + count))" $search "$ir" "$table" "$size" "$limit" &
        jobs+=($!)
        count=${#jobs[@]}
    done <"$1/sizes"
    for job in "${jobs[@]:(count > processors ? count - processors : 0)}"; do
        wait "$job" || return
    done
}

print_headroom() {
    local index folder rows found=0
    for index in "${!pipes[@]}"; do
        folder=$work/pipe$index
        [[ -s $folder/allocated.ir ]] || continue
        with_progress measure_pipe "$folder" || return
        rows=("$folder"/headroom/*)
        [[ -e ${rows[0]} ]] || continue
        found=1
        say "$(printf '%9s %9s  %s\n' Declared Largest "Table of ${pipes[index]}" && cat "${rows[@]}")" || return
    done
    ((found)) || warn "--headroom found no table${headroom_tables:+ named $headroom_tables} whose size it can try"
}
