#!/usr/bin/env bats
# p4-parse: its command line, its messages, files as people save them, and its limits.
# shellcheck disable=SC1003,SC2016,SC2154 # literal dollars and backslashes; run sets $stderr
load helpers

LANGUAGE=$PROGRAMS/language

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Writes test.p4, whose control has these declarations and this body.
write_control() {
    printf '#include "%s/begin.p4"\n%s\ncontrol Test(inout headers_t hdr) {\n%s\napply {\n%s\n}}\n#include "%s/end.p4"\n' \
        "$LANGUAGE" "${3-}" "$1" "$2" "$LANGUAGE" >test.p4
}

repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'
}

refuses() {
    run -1 --separate-stderr p4-parse "${2:-test.p4}"
    echo "${stderr:0:300}"
    [[ -z $output && $stderr == *error:*"$1"* ]]
}

# warns NAME WORDS: test.p4 compiles, with that warning and no other.
warns() {
    run -0 p4-parse -o test.ir test.p4
    [[ $(grep -c warning: <<<"$output") == 1 && $output == *test.p4:*warning:*"$2"*"[$1]"* ]]
}

# The program as text, without what depends on its file's name or its columns.
lowered() {
    p4-parse --program-name test "$@" | ir-dump
}

@test "a mistake shows its file, line, column, source and a caret" {
    printf '#define WIDE 16w1\nconst bit<8>  x =   /* no */ WIDE;\n' >test.p4
    run -1 p4-parse --check test.p4
    [[ ${lines[0]} == "test.p4:2:30: error: 'x' needs bit<8>, but this is bit<16>"* ]]
    [[ ${lines[1]} == *'const bit<8>  x =   /* no */ WIDE;' ]]
    local before_caret=${lines[2]%^*} before_macro=${lines[1]%WIDE*}
    ((${#before_caret} == ${#before_macro}))
}

@test "--check serves any architecture, and prints nothing" {
    printf 'control C();\npackage Top(C c);\ncontrol Mine() { apply {} }\nTop(Mine()) main;\n' >test.p4
    run -0 p4-parse --check test.p4
    [[ -z $output ]]
    refuses "'main' is a Top"
}

@test "P4-14, v1model and PSA are refused by name" {
    echo 'header_type ethernet_t { fields { a : 48; } }' >test.p4
    refuses P4-14
    echo '#include <v1model.p4>' >test.p4
    refuses v1model
    echo '#include <psa.p4>' >test.p4
    refuses PSA
    run -2 p4-parse --arch v1model test.p4
    [[ $output == *v1model* ]]
}

@test "the target sets the macros, and -D, -U and -I reach the preprocessor" {
    mkdir 'my headers'
    echo 'const int found = 1;' >'my headers/own.p4'
    cat >test.p4 <<'P4'
#include <own.p4>
#if __TARGET_TOFINO__ != WANTED || __p4c_major__ != 9 || defined GONE
#error wrong macros
#endif
P4
    p4-parse --check -I 'my headers' -DWANTED=1 -D GONE -U GONE test.p4
    p4-parse --check -I 'my headers' -DWANTED=2 --target tofino2 test.p4
    run -1 p4-parse --check -I 'my headers' -DWANTED=2 test.p4
    run -2 p4-parse --target tofino9 test.p4
}

@test "each of the SDK's header names gives the architecture" {
    local header
    for header in tna tofino1_specs tofino1_base tofino1_arch t2na tofino2_specs tofino2_base tofino2_arch; do
        printf '#include <%s.p4>\nconst PortId_t port = 1;\n' "$header" >test.p4
        p4-parse --check --target "$([[ $header == *2* ]] && echo tofino2 || echo tofino)" test.p4
    done
}

@test "-MF lists every file that was read, in make's spelling" {
    echo 'const int x = 1;' >'a $b.p4'
    write_control '' '' '#include "a $b.p4"'
    p4-parse -MD -MF deps.d -o test.ir test.p4
    [[ $(head -1 deps.d) == 'test.ir: \' ]]
    grep -qF ' a\ $$b.p4' deps.d
    grep -q '/tna.p4:$' deps.d
}

@test "a failed run leaves no output" {
    write_control '' 'hdr.p.a = true;'
    run -1 p4-parse -MD -o test.ir test.p4
    [[ ! -e test.ir && ! -e test.d ]]
}

@test "a byte-order mark, CRLF, tabs, odd comments and no final newline change nothing" {
    cp "$LANGUAGE"/{begin,end,loops}.p4 .
    lowered loops.p4 >clean.txt
    local file
    for file in begin end loops; do
        { printf '\xEF\xBB\xBF/* \xFF\xFE caf\xE9 it'\''s */' && sed 's/    /\t/g; s/$/\r/' "$LANGUAGE/$file.p4" | head -c -2; } >"$file.p4"
    done
    lowered loops.p4 | diff - clean.txt
}

@test "a path may hold spaces, quotes, dollars and a leading dash" {
    write_control '' 'hdr.p.a = 1;'
    lowered test.p4 >clean.txt
    local name
    for name in 'a b.p4' "it's.p4" 'say "so".p4' '$HOME.p4' '-dash.p4' '@list.p4' 'back\slash.p4' $'caf\xE9.p4'; do
        cp -- test.p4 "$name"
        lowered -- "$name" | diff - clean.txt
    done
}

@test "what is no program is refused, with its cause" {
    : >test.p4
    refuses "has no 'main'"
    echo '#include "test.p4"' >test.p4
    refuses depth
    printf '\xFF\xFEc\0o\0n\0' >test.p4
    refuses UTF-16
    mv test.p4 wide.p4
    echo '#include "wide.p4"' >test.p4
    run -1 p4-parse test.p4
    [[ $output == *'wide.p4:1:1: error: this file is UTF-16'* ]]
    echo '#include "/dev/zero"' >test.p4
    run -1 p4-parse test.p4
    [[ $output == *'out of memory'* ]]
    echo '#error no' >test.p4
    run -1 env --ignore-signal=CHLD p4-parse -E test.p4
    run -2 p4-parse .
    [[ $output == *directory* ]]
    run -2 p4-parse absent.p4
    [[ $output == *absent.p4* ]]
}

@test "widths, sizes and nesting have limits" {
    echo "const int x = $(repeat 100000 '(')1$(repeat 100000 ')');" >test.p4
    refuses 'limit of 1000'
    echo "const int x = 1$(repeat 100000 ' + 1');" >test.p4
    refuses 'limit of 1000'
    echo 'const bit<2000000000> x = 1;' >test.p4
    refuses 'more than 65536'
    echo 'const int x = 1 << 2000000000;' >test.p4
    refuses 'limit of 65536'
    echo 'header h {} struct s { h[1000000000] stack; }' >test.p4
    refuses 'more than 65536'
}

@test "a program that grows without bound as it is inlined is refused" {
    local functions='void f0(inout bit<8> x) { x = x + 1; }' i
    for ((i = 1; i <= 40; i++)); do
        functions+=" void f$i(inout bit<8> x) { f$((i - 1))(x); f$((i - 1))(x); }"
    done
    write_control '' 'f40(hdr.p.a);' "$functions"
    refuses 'over the limit'
    write_control '' 'f5000(hdr.p.a);' "$(awk 'BEGIN { print "void f0(inout bit<8> x) {}"
        for (i = 1; i <= 5000; i++) printf "void f%d(inout bit<8> x) { f%d(x); }\n", i, i - 1 }')"
    refuses 'nested deeper'
}

@test "the deepest program that is allowed can be read back" {
    write_control '' "$(repeat 990 'if (hdr.p.a == 1) ') hdr.p.b = $(repeat 5 '~')hdr.p.c;"
    p4-parse test.p4 | ir-dump >/dev/null
    write_control '' "hdr.p.b = hdr.p.c$(repeat 990 ' - hdr.p.a');"
    p4-parse test.p4 | ir-dump >/dev/null
}

@test "an argument is copied only where the callee could tell" {
    write_control '' 'Use.apply(hdr.p.a, hdr.p);' 'control Use(in bit<8> x, inout data_h p) { apply { p.b = x; } }'
    lowered test.p4 >text
    grep -qF 'hdr.p.b = hdr.p.a;' text
    run ! grep -F '$t' text
}

@test "annotations name fields as the thread does, and hold for their own pipe" {
    write_control '' '' '@pa_no_overlay("ingress", "tm.qid") @pa_atomic("other", "ingress", "hdr.p.a")
@pragma pa_container_size ingress hdr.p.b 8
const int anchor = 0;'
    p4-parse test.p4 | ir-dump --yaml | tr -d ' \n"' >text
    grep -q 'pa_no_overlay[^@]\{0,30\}ig_intr_md_for_tm.qid' text
    grep -q 'pa_container_size[^@]\{0,30\}hdr.p.b' text
    run ! grep pa_atomic text
}

@test "warnings can be silenced or made errors by name" {
    write_control '' 'hdr.p.a = 256;'
    run -0 p4-parse --check test.p4
    [[ $output == *'warning: 256 does not fit in bit<8>'* ]]
    run -0 p4-parse --check --Wdisable=overflow test.p4
    [[ -z $output ]]
    run -1 p4-parse --check --Werror=overflow test.p4
}

@test "an annotation that Pipefit does not know draws one warning" {
    write_control '@stagee(1) table t { actions = { NoAction; } } @stagee(2) @stage(1) table u { actions = { NoAction; } }' 't.apply(); u.apply();'
    run -0 p4-parse -o test.ir test.p4
    [[ $(grep -c warning: <<<"$output") == 1 && $output == *@stagee* ]]
}

@test "the language's own tests pass as p4-parse gives them" {
    local test count=0
    for test in "$LANGUAGE"/*.stf; do
        p4-parse "${test%.stf}.p4" | ir-run "$test"
        count=$((count + 1))
    done
    ((count > 10))
}

@test "the size of a flexible header is that of the layout which it is given" {
    write_control '' 'loose_h loose = {hdr.p.a[3:0], hdr.p.b[3:0]}; hdr.p.c = (bit<8>)sizeInBytes(loose);' \
        'header loose_h { @flexible bit<4> x; @flexible bit<4> y; }'
    p4-parse test.p4 | ir-convert | ir-dump | grep -F 'hdr.p.c = 2;'
}

@test "what would silently do nothing, or something else, draws a warning" {
    write_control '' 'if ((int<8>)hdr.p.a < 200 && (int<8>)hdr.p.a > -128) hdr.p.b = 1;'
    warns overflow '200 does not fit in int<8>, and becomes -56'
    write_control 'Counter<bit<32>, bit<16>>(16, CounterType_t.PACKETS) c;' 'if (hdr.p.a == 1) c.count(15); else c.count(16);'
    warns overflow 'last entry is 15'
    write_control 'headers_t hdr;' 'hdr.p.a = 1;'
    warns shadow "hides the parameter 'hdr'"
    write_control '' '' '@pa_no_pack("ingress", "hdr.p.a", "hdr.p.e") @pa_no_overlay("ingress", "hdr.p") const int anchor = 0;'
    warns unknown-field @pa_no_pack
    write_control '' $'// C:\\\nhdr.p.a = 1;'
    warns -Wcomment comment
    run -0 p4-parse --check --Wdisable=cpp test.p4
    [[ $output != *comment* ]]
}

@test "a parser that cannot end draws a warning" {
    printf '#define BODY\n#define AFTER_DATA transition data;\n#include "%s"\n' "$PROGRAMS/externs/frame.p4" >test.p4
    run -0 p4-parse -o test.ir test.p4
    [[ $output == *"the parser 'InParser' never ends"*'[unreachable]'* ]]
}

@test "priorities need a table that goes by them, and a first one" {
    local actions='actions = { NoAction; }'
    write_control "table t { key = { hdr.p.a : lpm; } $actions entries = { priority = 1 : 1 : NoAction; } }" 't.apply();'
    refuses 'a priority means nothing'
    write_control "table t { key = { hdr.p.a : ternary; } $actions entries = { 1 : NoAction; priority = 1 : _ : NoAction; } }" 't.apply();'
    refuses 'the first one needs one too'
}

@test "an annotation is read wherever it may stand" {
    local size='@pa_container_size("ingress", "hdr.p.a", 4 + 4)' place
    for place in "enum E { $size A }" "typedef $size bit<8> T;" "$size error { Mine }" "error { $size Mine }" \
        "$size match_kind { mine }" "control C() { $size apply {} }"; do
        write_control '' '' "$place"
        p4-parse test.p4 | ir-dump --json | jq -e '.pipes[0].annotations | any(.args == ["ingress", "hdr.p.a", "8"])'
    done
    write_control '' "for (bit<8> i = 0; i < 2; $size i = i + 1) {}"
    refuses 'takes no annotation'
    write_control '@name[] table t { actions = { NoAction; } }' 't.apply();'
    refuses '@name takes one string'
}

@test "a macro that cpp takes for part of a number is explained" {
    write_control '' 'for (bit<8> i in 0..LAST) hdr.p.a = i;' '#define LAST 3'
    refuses "put a space after '..'"
    sed -i 's/\.\.LAST/.. LAST/' test.p4
    lowered test.p4 | grep -F 'hdr.p.a = 3;'
}

@test "trigraphs and digraphs are plain text, and an unknown directive draws a warning" {
    write_control '@brief("what??! <: %>") table t { actions = { NoAction; } }' 't.apply();' '#defien X'
    warns unknown-directive 'means nothing'
    ir-dump --json test.ir | grep -F 'what??! <: %>'
}

@test "an error follows line markers and #line to its place" {
    printf '#line 40 "a\\\\b \\"c\\".p4"\nconst int x = true;\n# 7 "kept.p4" 2\nconst int y = true;\n' >test.p4
    run -1 p4-parse --check test.p4
    [[ $output == 'a\b "c".p4:40:15: error: '*'kept.p4:7:15: error: '* ]]
}

@test "an operand is read before a later one changes it, or the program is refused" {
    local step='bit<8> step(inout bit<8> x) { x = x + 1; return x; } void put(inout bit<8> x, in bit<8> y) { x = x + y; }'
    write_control '' 'hdr.p.b[3:0] = hdr.p.a[step(hdr.p.a) +: 4];' "$step"
    printf 'packet 0 01000000\nexpect 2 0200\npacket 0 03000000\nexpect 2 0400\npacket 0 FF000000\nexpect 2 000F\n' >test.stf
    p4-parse test.p4 | ir-run test.stf
    write_control '' '' "$step"'
#define HAS_PARSER
parser Rest(packet_in pkt, inout headers_t hdr) {
    state start { transition select(hdr.p.a, step(hdr.p.a)) { (1, 2) : accept; } }
}'
    printf 'packet 0 01000000\nexpect 2 02\n' >test.stf
    p4-parse test.p4 | ir-run test.stf
    write_control '' 'put(hdr.p.a, step(hdr.p.a));' "$step"
    refuses 'a later argument changes this inout argument'
    write_control 'bit<8> i; action skip() { i = 7; } table t { actions = { skip; } }' 'for (i = 0; i < 1; i = i + 1) t.apply();'
    refuses "changes its counter 'i'"
}

@test "@stage needs a number, and @ignore_table_dependency a table" {
    local table='table t { key = { hdr.p.a : exact; } actions = { NoAction; } }'
    write_control "@stage $table" 't.apply();'
    refuses '@stage needs the number'
    write_control "@ignore_table_dependency(\"nowhere\") $table" 't.apply();'
    warns unknown-table nowhere
}
