#!/usr/bin/env bats
# api-emit: the names and IDs that control planes depend on, and the files around them.
# shellcheck disable=SC1003,SC2016,SC2154 # literal dollars and backslashes; run sets $stderr
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Lowers a program whose control In.Test has these declarations and this body, into test.ir.
lower() {
    printf '#include "%s/begin.p4"\n%s\ncontrol Test(inout headers_t hdr) {\n%s\napply {\n%s\n}}\n#include "%s/end.p4"\n' \
        "$PROGRAMS/language" "${3-}" "$1" "$2" "$PROGRAMS/language" >test.p4
    p4-parse -o test.ir test.p4
}

# table NAME FILTER
table() {
    api-emit bfrt test.ir | jq -c --arg name "$1" ".tables[] | select(.name == \$name) | $2"
}

# The ID of a name under a kind's byte, worked out apart from api-emit.
id_of() {
    local hash=0 i byte
    for ((i = 0; i < ${#2}; i++)); do
        printf -v byte %d "'${2:i:1}"
        ((hash = (hash + byte) * 1025 & 0xFFFFFFFF, hash ^= hash >> 6)) || :
    done
    ((hash = hash * 9 & 0xFFFFFFFF, hash ^= hash >> 11, hash = hash * 32769 & 0xFFFFFF)) || :
    echo $(($1 << 24 | hash))
}

@test "a match table has bf-p4c's names, IDs and default size" {
    lower 'action set(bit<8> v, bit<3> w) { hdr.p.a = v; }
        table t { key = { hdr.p.a : exact; hdr.first.isValid() : ternary; hdr.p.b[3:0] : lpm; hdr.p.c & 0x0F : exact; }
                  actions = { set; } }' 't.apply();'
    [[ $(table pipe.In.Test.t '[.id, .size, .table_type]') == "[$(id_of 2 pipe.In.Test.t),512,\"MatchAction_Direct\"]" ]]
    [[ $(table pipe.In.Test.t '[.key[].name]') == '["hdr.p.a","hdr.first.$valid","hdr.p.b[3:0]","hdr.p.c & 0xf","$MATCH_PRIORITY"]' ]]
    [[ $(table pipe.In.Test.t '[.action_specs[] | [.name, .id, .action_scope, [.data[].type.width]]]') == \
        "[[\"In.Test.set\",$(id_of 1 In.Test.set),\"TableAndDefault\",[8,3]],[\"NoAction\",21257015,\"DefaultOnly\",[]]]" ]]
}

@test "@name, @id and @hidden shape the API" {
    lower '@id(7) @name(".global") table t { key = { hdr.p.a : exact @name("a") @id(5); hdr.p.b : exact; } actions = { NoAction; } }
        @hidden table secret { actions = { NoAction; } }' 't.apply(); secret.apply();'
    [[ $(table pipe.global '[.id, [.key[] | [.name, .id]]]') == "[$((2 << 24 | 7)),[[\"a\",5],[\"hdr.p.b\",2]]]" ]]
    [[ -z $(table pipe.In.Test.secret .id) ]]
}

@test "@hidden leaves an extern in the API, and a table's actions in P4Info" {
    lower '@hidden Counter<bit<32>, bit<8>>(8, CounterType_t.PACKETS) seen; action note() { seen.count(1); }
        @hidden table secret { actions = { note; } default_action = note(); }' 'secret.apply();'
    [[ $(table pipe.In.Test.seen .table_type) == '"Counter"' ]]
    api-emit p4info test.ir | grep 'name: "In.Test.note"'
}

@test "two tables with one @id are refused at the line" {
    lower '@id(7) table t { actions = { NoAction; } } @id(7) table u { actions = { NoAction; } }' 't.apply(); u.apply();'
    run -1 api-emit bfrt test.ir
    [[ $output == test.p4:4:*'has this @id too'* ]]
}

@test "a selector with a size is a profile and a selector" {
    lower 'Hash<bit<16>>(HashAlgorithm_t.CRC16) h; ActionSelector(100, h, SelectorMode_t.FAIR) s;
        table t { key = { hdr.p.a : exact; hdr.p.b : selector; } actions = { NoAction; } implementation = s; }' 't.apply();'
    [[ $(table pipe.In.Test.s '[.table_type, .size]') == '["Action",100]' ]]
    [[ $(table pipe.In.Test.s_sel .depends_on) == "[$(id_of 0x81 pipe.In.Test.s)]" ]]
    [[ $(table pipe.In.Test.t '[.table_type, [.key[].name]]') == '["MatchAction_Indirect_Selector",["hdr.p.a"]]' ]]
}

@test "a meter starts at the largest rate, and a register lists its fields" {
    lower 'Meter<bit<8>>(4, MeterType_t.BYTES) m; Register<pair_t, bit<8>>(16) r;' 'hdr.p.a = m.execute(0);' 'struct pair_t { bit<16> lo; bit<16> hi; }'
    (($(api-emit bfrt test.ir | grep -o '"default_value":18446744073709551615' | wc -l) == 4))
    [[ $(table pipe.In.Test.r '[.size, [.data[].singleton.name]]') == '[16,["In.Test.r.lo","In.Test.r.hi"]]' ]]
}

@test "only a hash with one call can be changed, and its inputs are named as in the top control" {
    lower 'Mix() mix; Hash<bit<8>>(HashAlgorithm_t.CRC8) twice;' 'mix.apply(hdr.p); hdr.p.c = twice.get({hdr.p.a}); hdr.p.d = twice.get({hdr.p.b});' \
        'control Mix(inout data_h data) { Hash<bit<8>>(HashAlgorithm_t.CRC8) h; apply { data.a = h.get({data.b, 4w0x3}); } }'
    [[ $(table pipe.In.Test.mix.h.configure '[.data[].singleton.name]') == '["hdr.p.b","constant0_4_4w0x3"]' ]]
    [[ -z $(table pipe.In.Test.twice.configure .id) ]]
}

@test "every program has snapshots and port metadata" {
    lower '' ''
    [[ $(table pipe.snapshot.ingress_data '[.data[].singleton.name | select(startswith("hdr.first"))]') == \
        '["hdr.first.$valid","hdr.first.kind","hdr.first.value"]' ]]
    [[ $(table 'pipe.InParser.$PORT_METADATA' '[.size, .key[0].name, .data[0].singleton.type.width]') == '[288,"intr.ingress_port",64]' ]]
}

@test "the .conf shares the chip's pipes out as the SDK does" {
    local scopes='[.p4_devices[0].p4_programs[0].p4_pipelines[] | [.p4_pipeline_name, .pipe_scope, .config]]'
    [[ $(p4-parse "$PROGRAMS/pipes/two.p4" | api-emit conf --installed-in 'a "b"' | jq -c "$scopes") == \
        '[["outer",[0,2],"a \"b\"/outer/tofino.bin"],["inner",[1,3],"a \"b\"/inner/tofino.bin"]]' ]]
    [[ $(p4-parse --target tofino2 "$PROGRAMS/pipes/two.p4" | api-emit conf | jq -c "$scopes | map(.[1])") == '[[0,1],[2,3]]' ]]
}

@test "P4Info says the same as text, JSON and binary" {
    lower 'DirectCounter<bit<32>>(CounterType_t.BYTES) c;
        @brief("sets \"a\"") action set(port_t port) { c.count(); }
        @rank[level = 3] table t { key = { hdr.p.a : exact; } actions = { set; } default_action = set((port_t)0x102); counters = c; }' \
        't.apply();' '@p4runtime_translation("example/port", 32) type bit<9> port_t;'
    api-emit p4info --format json test.ir >info.json
    [[ $(jq -c '.tables[0] | [.preamble.alias, .size, .initialDefaultAction.arguments[0].value]' info.json) == '["t","512","AQI="]' ]]
    [[ $(jq -c '.tables[0].preamble.structuredAnnotations[0].kvPairList.kvPairs[0]' info.json) == '{"key":"level","value":{"int64Value":"3"}}' ]]
    [[ $(jq -c '.actions[0].params[0] | [.bitwidth, .typeName.name]' info.json) == '[32,"port_t"]' ]]
    [[ $(jq -r '.externs[0].instances[0].info["@type"]' info.json) == type.googleapis.com/barefoot.DirectCounter ]]
    api-emit p4info test.ir | grep -qF 'value: "\001\002"'
    # Field 1 is the package, whose field 5 is the architecture.
    [[ $(api-emit p4info --format binary test.ir | head -c 7 | od -An -tx1 | tr -d ' ') == 0a052a03746e61 ]]
}

@test "with standard externs, P4Info has P4Runtime's counters and no pipe in its names" {
    lower 'Counter<bit<32>, bit<8>>(64, CounterType_t.PACKETS_AND_BYTES) c;' 'c.count(1);'
    [[ $(api-emit p4info --format json --p4runtime-force-std-externs test.ir | jq -c '.counters[0] | [.preamble.name, .preamble.id, .spec.unit]') == \
        "[\"In.Test.c\",$(id_of 0x12 pipe.In.Test.c),\"BOTH\"]" ]]
}

@test "the files that tell of placement need a linked program" {
    lower '' ''
    run -2 api-emit dynhash test.ir
    [[ $output == *ir-link* ]]
    run -2 api-emit nonsense test.ir
    api-emit --all folder test.ir
    [[ $(cd folder && echo *) == 'bfrt.json manifest.json test.conf' ]]
}

@test "a dynamic hash lists every bit of its inputs and of its result" {
    compile "$PROGRAMS/pipes/two.p4"
    local summary='.dynamic_hash_calculations[] | [.name, .handle, .algorithms[0].name, .algorithms[0].poly, [.field_lists[0].fields[].name],
        (.field_lists[0].crossbar_configuration[0].crossbar | map(.field_bit) | sort == [range(16)]), .hash_configuration[0].hash.num_hash_bits]'
    [[ $(jq -c "$summary" out/inner/two.dynhash.json) == \
        "[\"In_1.digest.configure\",$((0x08000001)),\"crc_16\",\"0x18005\",[\"hdr.p.flow\",\"constant0_8_8w0x10\"],true,16]" ]]
    grep -qF 'dynhash: "two.dynhash.json"' out/inner/two.bfa
}

@test "primitives say what each action does" {
    compile "$PROGRAMS/pipes/two.p4"
    [[ $(jq -c '[.tables[] | select(.name == "In_0.marks").actions[0].primitives[] | [.name, .dst.name]] | sort' out/outer/two.prim.json) == \
        '[["ModifyFieldPrimitive","hdr.p.kind"],["SetFieldToHashIndexPrimitive","hdr.p.mark"]]' ]]
}

@test "pipefit writes P4Info in the form that each name asks for" {
    compile "$PROGRAMS/pipes/two.p4" --p4runtime-files info.txt,info.json
    grep -qF 'name: "inner.In_1.marks"' info.txt
    [[ $(jq -r .pkgInfo.arch info.json) == tna ]]
}

@test "a table with dleft_hash keys has none in bfrt.json, as in context.json" {
    p4-parse --target tofino2 -o test.ir "$PROGRAMS/tofino2/learning.p4"
    [[ $(table pipe.In.cache .key) == '[]' ]]
}

@test "a number in an annotation loses its parentheses" {
    lower '@ways(((4))) @note((1) + (2)) table t { key = { hdr.p.a : exact; } actions = { NoAction; } }' 't.apply();'
    [[ $(table pipe.In.Test.t '[.annotations[].name | gsub(" "; "")]') == '["@ways(4)","@note((1)+(2))"]' ]]
}

@test "P4Info lists the choices of parser" {
    p4-parse "$PROGRAMS/pipes/several-parsers.p4" | api-emit p4info --format json |
        jq '.externs[] | select(.externTypeName == "ParserChoices") | .instances' >choices.json
    [[ $(jq '.[0].preamble.id' choices.json) == $(id_of 0x98 pipe0.ingress_parsers) ]]
    jq -e '.[0].info.choices[1] == {archName: "pipe0.ingress_parsers.prsr1", typeName: "ZoneParser"}' choices.json
    jq -e '.[1].info | .direction == "DIRECTION_EGRESS" and (.choices | length) == 1' choices.json
}

@test "@platform_property reaches PkgInfo" {
    sed 's/^MultiParserSwitch/@platform_property(multicast_group_table_size = 4 * 25, multicast_group_table_total_replicas = 7) &/' \
        "$PROGRAMS/pipes/several-parsers.p4" >test.p4
    p4-parse --Werror=unknown-annotation -I "$PROGRAMS/pipes" test.p4 | api-emit p4info --format json |
        jq -e '.pkgInfo == {arch: "tna", platformProperties: {multicastGroupTableSize: 100, multicastGroupTableTotalReplicas: 7}}'
}

@test "a proxy hash may have a polynomial of its own" {
    sed -e 's/^ *table /CRCPolynomial<bit<16>>(0x1021, false, false, false, 0, 0) crc; &/' \
        -e 's/HashAlgorithm_t.CRC16/HashAlgorithm_t.CUSTOM, crc/' "$PROGRAMS/match/proxy-hash.p4" >test.p4
    compile test.p4 -I "$PROGRAMS/match"
    grep 'proxy_hash_algorithm: "CUSTOM"' out/pipe/test.bfa
    ir-run "$PROGRAMS/match/proxy-hash.stf" out/temps/linked.ir
}
