#!/usr/bin/env bats
# The C property tests in tests/unit.
load helpers

@test "each algebraic rule is proved at every width up to 64" {
    "$BUILD/tests/rules"
}

@test "the prover's circuits compute what the simulator does" {
    "$BUILD/tests/vectors"
}
