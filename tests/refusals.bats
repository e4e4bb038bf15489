#!/usr/bin/env bats
# Programs that must be refused. `// error: TEXT` marks the line at fault, and gives words of the message.
load helpers

is_refused_at_its_marks() {
    local status=0 messages line text
    messages=$(compile "$1" 2>&1) || status=$?
    echo "$messages"
    ((status == 1)) || return 1
    while IFS=: read -r line text; do
        grep -F "${1##*/}:$line:" <<<"$messages" | grep -F ': error: ' | grep -qF -- "${text#*// error: }" || return 1
    done < <(grep -n '// error: ' "$1")
}

@test "each faulty program is refused at its line" {
    local program failed=()
    for program in "$PROGRAMS"/refused/*.p4; do
        grep -q '// error: ' "$program" && is_refused_at_its_marks "$program" || failed+=("${program##*/}")
    done
    echo "failed: ${failed[*]}"
    ((${#failed[@]} == 0))
}
