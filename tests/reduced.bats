#!/usr/bin/env bats
# Programs reduced from random ones that once failed. The comment at the top of each says what it shows.
load helpers

@test "each reduced program compiles, and agrees with its source at every level" {
    cd "$BATS_TEST_TMPDIR"
    local program
    for program in "$PROGRAMS"/reduced/*.p4; do
        echo "$program"
        invent_packets "$program" >test.stf
        grep -q '^expect' test.stf
        passes_at_every_level test.stf "$program" --Wdisable
    done
}
