# shellcheck shell=bash
# Which files a build may remove or replace. Each build leaves a record of what it wrote, one entry for each file
# or folder, ended by a NUL: a path within the output folder, or NAMED and a path as an option gave it.
# This runs in a trap, where a bare `return` would give the status from before the trap.

readonly RECORD=.pipefit-files NAMED=/

# `inputs` are the files that this build reads. `old` and `written` are entries: the last build's, and this one's.
inputs=() old=() written=()

is_input() {
    local input
    for input in "${inputs[@]}"; do
        [[ ! $1 -ef $input ]] || return 0
    done
    return 1
}

# starts_like FILE REGEX
starts_like() {
    local start
    [[ -f $1 ]] || return 1
    read -r -N 4096 start <"$1"
    [[ $start =~ $2 ]]
}

# Whether the file shows itself to be the output of a compiler for Tofino, or of bfas. Logs, graphs and temps are
# known by their neighbours.
looks_generated() {
    local file=$out/$1
    case $1 in
    temps/*) [[ -d $out/temps/pipe0/round1 && -f $out/temps/midend.ir ]] ;;
    */logs/resources_deparser.json) starts_like "$file" '"pov"' ;;
    */logs/*) starts_like "${file%/*}/resources.json" '"schema_version"' ;;
    */graphs/*) starts_like "${file%/*}/dep.json" '"schema_version"' ;;
    manifest.json | */context.json) starts_like "$file" '"build_date".*"compiler_version"' ;;
    bfrt.json) starts_like "$file" '"schema_version".*"tables"' ;;
    *.conf) starts_like "$file" '"chip_list".*"p4_devices"' ;;
    *.dynhash.json) starts_like "$file" '"dynamic_hash_calculations"' ;;
    *.prim.json) starts_like "$file" '"tables"' ;;
    *.bfa) starts_like "$file" '^version:.*run_id:' ;;
    *.bin) starts_like "$file" 'asm_version' ;;
    *.ir) starts_like "$file" '^....jpipefit-ir' ;;
    *.d) starts_like "$file" 'bfrt.json: .' ;;
    *) return 1 ;;
    esac
}

# The file that an entry stands for, in `path`.
path_of() {
    if [[ $1 == "$NAMED"* ]]; then path=${1#"$NAMED"}; else path=$out/$1; fi
}

# A recorded file is no longer the build's once the user has put something else in its place. One that an option
# named is the build's only while an option names it.
is_still_ours() {
    local path
    path_of "$1"
    [[ ! -L ${path%/} ]] || return 1
    [[ $1 == "$NAMED"* || /$1/ != */../* ]] || return 1
    [[ $1 != */ || $1 == "$NAMED"* ]] || { [[ -d $path ]]; return $?; }
    [[ -f $path ]] && ! is_input "$path" || return 1
    [[ $1 != "$NAMED"* ]] || is_named "$path" || return 1
    [[ ! $path -nt $out/$RECORD ]] || looks_generated "$1"
}

read_record() {
    local entries entry
    old=()
    [[ -f $out/$RECORD ]] || return 0
    mapfile -d '' entries <"$out/$RECORD"
    for entry in "${entries[@]}"; do
        if is_still_ours "$entry"; then old+=("$entry"); fi
    done
}

# remove_entries ENTRY... removes the record too. A folder, which is listed after its files, goes if it is empty.
remove_entries() {
    local entry path paths=()
    for entry; do
        path_of "$entry"
        paths+=("$path")
    done
    [[ $# != 0 || -e $out/$RECORD ]] || return 0
    rm -fd -- "${paths[@]}" "$out/$RECORD" 2>/dev/null
    for path in "${paths[@]}"; do
        [[ ! -f $path ]] || complain "cannot remove ${path#./}" || return $?
    done
}

write_record() {
    ((${#written[@]} == 0)) || printf '%s\0' "${written[@]}" 2>/dev/null >"$out/$RECORD" ||
        complain "cannot write ${out#./}/$RECORD; is the disk full?"
}
