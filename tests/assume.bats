#!/usr/bin/env bats
# The ways to give --assume, and where a user sees what was assumed.
# shellcheck disable=SC2016 # scripts are written in single quotes
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$PROGRAMS/tofino2/division.p4" .
    BUILD_FLAGS=(-S --Wdisable -b tofino2 -I "$PROGRAMS/tofino2")
}

# assumed ARGUMENT... prints what a build relies on.
assumed() {
    pipefit "${BUILD_FLAGS[@]}" --stop-after ir-link --program-name p -o out "$@" &&
        ir-report summary out/p.ir | sed -n 's/^pipe: assumes //p'
}

@test "a flag, -Xp4c and @command_line each give an assumption, and only one that is needed is recorded" {
    local said
    run -1 assumed division.p4
    [[ $output == *--assume=register-divide* ]]
    [[ $(assumed --assume register-wrap,register-divide division.p4) == register-divide ]]
    [[ $(assumed -Xp4c='--assume=register-wrap --assume register-divide' division.p4) == register-divide ]]
    for said in '@command_line("--assume=register-divide")' '@command_line("--assume", "register-divide")' \
        '@pragma command_line --assume=register-divide'; do
        printf '#include <core.p4>\n%s\nconst int promise = 1;\n#include "division.p4"\n' "$said" >said.p4
        run -0 assumed said.p4
        [[ $output == register-divide ]]
    done
    refuses_in_one_line "no assumption 'register-divid'" assumed -Xp4c=--assume=register-divid division.p4
}

@test "pipefit.mk takes an assumption in P4FLAGS, and forgets it when it is taken away" {
    local make=(make -s -f "$(pipefit --print-makefile)" P4_TARGET=tofino2 division.tofino2/manifest.json)
    "${make[@]}" P4FLAGS="-I $PROGRAMS/tofino2 --assume=register-divide"
    ir-report summary division.linked | grep 'assumes register-divide'
    run -2 "${make[@]}" P4FLAGS="-I $PROGRAMS/tofino2"
    [[ $output == *'compile with --assume=register-divide'* ]]
}

@test "the closing summary names what was assumed" {
    run -0 script -qec "pipefit ${BUILD_FLAGS[*]@Q} --assume=register-divide division.p4" /dev/null </dev/null
    [[ $output == *'assumes register-divide'*Compiled* ]]
}

# offered CURRENT WORD... prints the completions of the line that the shell has cut into these words.
offered() {
    bash -c 'source "$0"; COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
        _pipefit "$2" "$1" "${@: -2:1}" && echo "${COMPREPLY[*]}"' "$ROOT/tools/pipefit/completion.bash" "$@"
}

@test "completion offers the assumptions, after a blank, an equals sign or a comma" {
    [[ $(offered register-w pipefit --assume register-w) == register-wrap ]]
    [[ $(offered register-w p4-parse --assume = register-w) == register-wrap ]]
    [[ $(offered '' pipefit --assume =) == *'register-divide '*register-wrap* ]]
    [[ $(offered register-wrap,register-d pipefit --assume = register-wrap,register-d) == register-wrap,register-divide ]]
}
