#!/usr/bin/env bats
# The C property tests in tests/unit.
load helpers

@test "each algebraic rule keeps the value of what it rewrites" {
    "$BUILD/tests/rules"
}
