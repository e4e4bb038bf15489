#!/usr/bin/env bats
# ir-check: numbers that the assembler would cut to the width of the chip's registers.
load helpers

@test "each number that is too wide for its register is found" {
    local what filter failed=()
    cd "$BATS_TEST_TMPDIR"
    compile "$ROOT/examples/ipv4-router/router.p4" -I "$ROOT/examples/common"
    ir-dump --json out/temps/pipe0/final.ir >valid.json
    while IFS='#' read -r what filter; do
        jq "def rows: .bundle.parsers[0].states[].rows[]; def codes: .placement.tables[].actions.codes[]?;
            .pipes[0] |= ($filter)" valid.json | ir-load >broken.ir
        run -2 ir-check --quiet broken.ir
        grep -q "error: $what of .*\[too-wide\]" <<<"$output" || failed+=("$what")
    done <<'CASES'
a pattern#rows.mask = 1099511627776
the shift#rows.shift = 33
a constant#rows.constants += [{container: "B9", value: 256}]
the end of an extraction#(rows.extracts[]?).offset = 32
a checksum's constant#(rows.checksums[]?).constant = 65536
the size of the counter's value#rows.counter = {value: 256}
a field list's number#.bundle.deparsers[0].sets[].sets[].number = 8
a gateway's pattern#(.placement.tables[].gateway.rows[]?).mask = 17592186044416
an instruction address#codes.address = 64
a shift's count#(codes.operations[]?).instruction.count = 32
an instruction's mask#(codes.operations[]?).instruction.mask = 16777216
the end of an immediate#(codes.immediates[]?).lo = 32
the end of a route on the bus#(.placement.tables[].actions.routes[]?).bus_byte = 128
CASES
    printf '%s\n' "${failed[@]}"
    ((${#failed[@]} == 0))
}
