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

@test "an extern of no bits, or an argument of none, is refused" {
    local words macros
    cd "$BATS_TEST_TMPDIR"
    while IFS='|' read -r words macros; do
        printf '#define TYPES struct none_t {}\n#define %b\n#include "%s"\n' "$macros" "$PROGRAMS/cases/net.p4" >empty.p4
        run -1 p4-parse empty.p4
        [[ $output == *"$words"* ]]
    done <<'CASES'
at least one bit|LOCALS Register<bit<0>, bit<8>>(4) r;\n#define BODY r.write(0, 0);
at least one bit|LOCALS Lpf<none_t, bit<8>>(4) f;\n#define BODY f.execute({}, 0);
at least one bit|LOCALS RegisterParam(3) p;\n#define BODY
has no bits|PARSER_LOCALS ParserCounter() c;\n#define BODY\n#define AT_UDP none_t n; c.set(n); transition accept;
CASES
}

# does_not_fit WORDS MACRO...: the program of these macros for cases/net.p4 exits 3 with these words.
does_not_fit() {
    cd "$BATS_TEST_TMPDIR" || return
    printf '#define %s\n' "${@:2}" >large.p4
    echo "#include \"$PROGRAMS/cases/net.p4\"" >>large.p4
    local status=0 messages
    messages=$(compile large.p4 2>&1) || status=$?
    echo "$messages"
    [[ $status == 3 && $messages == *": error: "*"$1"* ]]
}

@test "a field, a stack or a control that is far beyond the chip is refused with the limit" {
    does_not_fit 'hdr.w.a has 65536 bits, but all the chip'\''s containers hold only 6144' 'BODY' \
        'TYPES header w_h { bit<65536> a; }' 'LAST_HEADERS w_h w;' 'AT_UDP pkt.extract(hdr.w); transition accept;'
    does_not_fit 'has 1000 headers, but a thread has only 256 validity bits' 'BODY hdr.w.push_front(1);' \
        'TYPES header w_h { bit<8> a; }' 'LAST_HEADERS w_h[1000] w;'
    does_not_fit 'the chip has only 192 logical tables' \
        'BODY for (bit<32> i = 0; i < 1000; i = i + 1) { hdr.ip.src = (hdr.ip.src + hdr.ip.dst) ^ i; }'
}

@test "a table or an extern that no number of stages could hold is named as the cause" {
    does_not_fit 'In.t needs more memory than all 12 stages have' 'BODY t.apply();' \
        'LOCALS table t { key = { hdr.ip.dst : exact; } actions = { NoAction; } size = 2000000000; }'
    does_not_fit 'In.t needs more memory than all 12 stages have' 'BODY t.apply(); hdr.ip.src = hdr.ip.dst;' \
        'LOCALS action a() { hdr.ip.dst = 1; } table t { key = { hdr.ip.dst : lpm; } actions = { a; } size = 4000000000; }'
    does_not_fit 'needs more memory than all 12 stages have' 'BODY c.count(hdr.ip.dst);' \
        'LOCALS Counter<bit<64>, bit<32>>(4000000000, CounterType_t.BYTES) c;'
    does_not_fit 'stages, but the chip has 12; table In.t' 'BODY t.apply();' \
        'LOCALS @stage(40) table t { key = { hdr.ip.dst : exact; } actions = { NoAction; } }'
}
