#!/usr/bin/env bats
# ir-prove on random mutants of linked IR. `make mutants` tries many more.
load helpers

mutate_programs() {
    run -0 "$ROOT/tests/mutation/run.sh" 1 30 "${@/#/$PROGRAMS/}"
    [[ $output =~ \ [1-9][0-9]*\ refuted.*\ [1-9][0-9]*\ proved,\ 0\ faults$ ]]
}

@test "no mutant for Tofino 1 is proved that a packet test tells apart" {
    mutate_programs action/hashes.p4 cases/plain-register.p4 cases/plain-table.p4
}

@test "no mutant for Tofino 2 is proved that a packet test tells apart" {
    mutate_programs tofino2/clots.p4 tofino2/counter-stack.p4
}
