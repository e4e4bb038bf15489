# shellcheck shell=bash
# Putting a build's files in the place of the last one's. Nothing moves until every file is known to have room.
# This runs in a trap, where a bare `return` would give the status from before the trap.

# Where options send files. The file for named_paths[N] waits in $private/named-N.
named_paths=()

# name_output PATH sets `draft` to the file in which that output is to wait.
name_output() {
    draft=$private/named-${#named_paths[@]}
    named_paths+=("$1")
}

is_named() {
    local named
    for named in "$depfile" "$bfrt_path" "${p4info_paths[@]}"; do
        [[ $1 != "$named" ]] || return 0
    done
    return 1
}

# Adds what is staged at these paths to `entries`, each folder after its files.
list_staged() {
    local path
    for path; do
        if [[ -d $path ]]; then
            list_staged "$path"/*
            entries+=("${path#"$staged/"}/")
        elif [[ -e $path ]]; then
            entries+=("${path#"$staged/"}")
        fi
    done
}

require_no_input() {
    ! is_input "$1" || complain "${1#./} is an input of this build, and would be replaced by an output"
}

# For an entry whose path is taken.
require_room() {
    local path=$out/${1%/} entry
    [[ $1 != */ || ! -d $path ]] || return 0
    require_no_input "$path" || return $?
    for entry in "${old[@]}"; do
        [[ $entry != "$1" ]] || return 0
    done
    [[ $1 != */ && -f $path && ! -L $path ]] && looks_generated "$1" && return 0
    complain "${path#./} is in the way, and no build wrote it; move it, or give -o another folder"
}

# move_into FOLDER PATH... A folder whose name is taken is merged with the one that is there.
move_into() {
    local path whole=()
    for path in "${@:2}"; do
        if [[ -d $path && -d $1/${path##*/} ]]; then
            move_into "$1/${path##*/}" "$path"/* || return $?
        elif [[ -e $path ]]; then
            whole+=("$path")
        fi
    done
    ((${#whole[@]} == 0)) || mv -f "${whole[@]}" "$1/"
}

# publish PATH... takes these from the staged folder, and removes what the last build wrote.
publish() {
    local entries=() entry
    read_record
    list_staged "$@"
    for entry in "${entries[@]}"; do
        [[ ! -e $out/${entry%/} && ! -L $out/${entry%/} ]] || require_room "$entry" || return $?
    done
    remove_entries "${old[@]}" || return $?
    old=() written=("${entries[@]}")
    move_into "$out" "$@"
}

is_written() {
    local entry path
    for entry in "${written[@]}"; do
        path_of "$entry"
        [[ ! $1 -ef $path ]] || return 0
    done
    return 1
}

# A rename would put a plain file in the place of a device, a pipe or a link.
deliver() {
    if is_written "$2"; then
        cmp -s "$1" "$2" || complain "two different outputs would be written to $2"
    elif [[ -L $2 || (-e $2 && ! -f $2) ]]; then
        cat "$1" >"$2" || complain "cannot write $2"
    else
        # On another file system, mv would remove the old file before it knew that the new one fits.
        local beside=$2.$$.part
        { mv -fT -- "$1" "$beside" && mv -fT -- "$beside" "$2"; } 2>/dev/null && written+=("$NAMED$2") && return 0
        rm -f -- "$beside"
        complain "cannot write $2; is its folder there, and has the disk room?"
    fi
}

# Those that replace a file come last, so that it is not lost for the sake of a build that then fails.
publish_named() {
    local index order=()
    for index in "${!named_paths[@]}"; do
        require_no_input "${named_paths[index]}" || return $?
        if [[ -f ${named_paths[index]} ]] && ! is_written "${named_paths[index]}"; then
            order+=("$index")
        else
            order=("$index" "${order[@]}")
        fi
    done
    for index in "${order[@]}"; do
        deliver "$private/named-$index" "${named_paths[index]}" || return $?
    done
}

# After a failure to publish, neither build's files remain.
withdraw() {
    remove_entries "${old[@]}" "${written[@]}"
}
