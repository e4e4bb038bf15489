# What every suite loads: the tools on the path, and the ways to run a program.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${PIPEFIT_BUILD:-$ROOT/build}
PROGRAMS=$ROOT/tests/programs
PATH=$BUILD/bin:$PATH
export ROOT BUILD PROGRAMS

# The text after `// KEY:` in a program.
directive() {
    sed -n "s|^// $1: *||p" "$2"
}

# Compiles PROGRAM into $BATS_TEST_TMPDIR/out with its own flags and any others, keeping the IR of each level.
compile() {
    local program=$1 flags
    shift
    read -ra flags <<<"$(directive flags "$program")"
    pipefit --no-assemble --save-temps -o "$BATS_TEST_TMPDIR/out" "${flags[@]}" "$@" "$program"
}
