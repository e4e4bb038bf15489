#!/usr/bin/env bats
# ir-report: each report's facts, held against the source, the assembly and each other.
# shellcheck disable=SC2016,SC2154 # literal dollars; run sets $stderr
load helpers
load front

setup_file() { lower_router; }
setup() { use_router; }

# A hundred words of metadata that are all live at once, each made from the one before.
tied_program() {
    local i fields='' body=''
    for i in {1..100}; do
        fields+="bit<32> f$i; " body+="md.f$i = md.f$((i % 100 + 1)) + hdr.ip.src; "
    done
    small_program "$1" <<<"#define META $fields
#define START pkt.advance(PORT_METADATA_SIZE); $(printf 'md.f%d = 1; ' {1..100}) transition eth;
#define BODY $body $(printf 'if (md.f%d == 7) { hdr.ip.ttl = 1; } ' {1..100})"
}

@test "--score puts fewer stages first, then tables left over, then fields left over" {
    big_router longer.p4 30000
    p4-parse longer.p4 | ir-opt | ir-convert | clause-form | phv-alloc | mau-alloc >longer.ir
    run -3 mau-alloc --stages 1 --emit-partial tables.ir allocated.ir
    ir-dump --json allocated.ir | jq '.features = ["partial"]' | ir-load >fields.ir
    for ir in placed longer tables fields; do ir-report --score $ir.ir; done >scores
    [[ $(wc -l <scores) == 4 ]]
    sort -cu scores
}

@test "why names each link of the chain, before placement and after" {
    for ir in pipe.ir linked.ir; do
        run -0 ir-report why $ir
        [[ $output == *"Ingress.next_hops (router.p4:"*"matches or hashes md.next_hop"* ]]
    done
    [[ $output == *"takes 2 of 12 stages"*"the bound is met"* ]]
}

@test "why names the fields that found no container, and the statements that tie them" {
    tied_program tied.p4
    p4-parse tied.p4 | ir-opt | ir-convert | clause-form >tied.ir
    run -3 phv-alloc --emit-partial partial.ir tied.ir
    run -0 ir-report why partial.ir
    [[ $output == *"No room was left for:"*"ingress::"*"These statements tie them"*".p4:"*": md.f"*" = "*"bits are live at once"* ]]
}

@test "tables gives the stage, the entries and the memories" {
    ir-report tables linked.ir >report
    grep -x 'Number of stages in table allocation: 2' report
    grep -E '^\| +0 .* Ingress.routes .* 32 \| +8192 \| ternary +\| +8192 \| +1 \| +16 \|' report
    ir-report tables pipe.ir | grep -E '^\| +1 \| \[ 1, 11 \] +\| Ingress.next_hops'
}

@test "the memories that the logs list are those that the placer counted" {
    local program counted
    for program in "$PROGRAMS"/externs/{action-selector,meter,idle-timeout,direct-register}.p4 "$PROGRAMS"/match/partitioned.p4; do
        link_program p "$program"
        ir-report --logs logs p.ir
        counted=$(ir-dump --json p.ir |
            jq -c '[.pipes[0].placement.tables[].match] | [map(.sram_count), map(.tcam_count), map(.map_ram_count)] | map(add // 0)')
        [[ $(jq -c '.mau | [.srams, .tcams, .map_rams]' logs/metrics.json) == "$counted" ]]
        [[ $(jq -c '.resources.mau.mau_stages | [map(.rams.srams), map(.tcams.tcams), map(.map_rams.maprams)] | map(add | length)' \
            logs/resources.json) == "$counted" ]]
    done
}

@test "resources gives counts and shares" {
    ir-report resources linked.ir | tr -d ' ' | cut -d'|' -f2,10 >tcams
    [[ $(grep -E '^(StageNumber|0|Totals|Average)\|' tcams | xargs) == \
        'StageNumber|TCAM 0|16 Totals|16 StageNumber|TCAM 0|66.67% Average|5.56%' ]]
}

@test "ixbar shows which field each byte carries" {
    ir-report ixbar linked.ir >report
    [[ $(grep -cE '^ternary [0-9]+ .* hdr.ipv4.dst\[.* Ingress.routes' report) == 4 ]]
    grep -E '^hash [0-7] +bits .* Ingress.next_hops' report
}

@test "power adds up to the placer's estimate, and finds the worst path" {
    small_program either.p4 <<'P4'
#define LOCALS action send(PortId_t port) { tm.ucast_egress_port = port; } \
    table large { key = { hdr.ip.dst : ternary; } actions = { send; } size = 4096; } \
    action mark() { hdr.ip.dst = 1; hdr.eth.kind = 1; } \
    table choice { key = { hdr.eth.kind : exact; } actions = { mark; } } \
    table small { key = { hdr.eth.kind : ternary; } actions = { send; } size = 512; }
#define BODY if (choice.apply().hit) { large.apply(); } else { small.apply(); }
P4
    link_program either either.p4
    ir-report power either.ir | grep -E 'In.large .* 8 .* yes +when it runs$'
    ir-report power either.ir | grep -E 'In.small .* 1 .* no +when it runs$'
    [[ $(ir-report --json power either.ir | jq '[.total_power[].power] | add * 1000 | round') == \
        "$(ir-dump --json either.ir | jq .pipes[0].placement.milliwatts)" ]]
}

@test "phv agrees with the assembly, and names readers, writers and constraints" {
    local container
    container=$(asm-emit linked.ir | sed -n 's/^ *md.next_hop: *\([BHW][0-9]*\).*/\1/p')
    ir-report phv linked.ir | sed -n "/^$container ingress/,/^$/p" >block
    grep '\] md.next_hop' block
    grep 'written by Ingress.routes in stage 0' block
    grep 'read by Ingress.next_hops in stage 1' block
    ir-report phv allocated.ir | grep -A3 '\] hdr.ipv4.ttl' | grep 'constraints: parsed .* deparsed .* arithmetic'
}

@test "phv.json numbers the containers as the chip does" {
    ir-report --json phv linked.ir >phv.json
    [[ $(jq -c '[.resources[].addresses[]] | sort' phv.json) == "$(jq -nc '[range(224), range(256; 368)]')" ]]
    [[ $(jq -c '[.containers[] | select(.phv_number < 64) | .bit_width] | unique' phv.json) == '[32]' ]]
}

@test "live-ranges runs from a field's first write to its last read" {
    ir-report live-ranges linked.ir >report
    grep -E '^.WR\. +12 +ingress::md.next_hop' report
    grep -E '^W==R +32 +ingress::hdr.ipv4.src' report
}

@test "packing lists a flexible header's fields, in whole bytes" {
    link_program p "$PROGRAMS/deparser/flexible-bridge.p4"
    ir-report packing p.ir >report
    grep ' chosen$' report
    [[ $(awk '/^ingress/ { bytes = $4 } /^$/ { exit } $3 + 0 { bits += $3 } END { print (bits > 0 && bits == 8 * bytes) }' report) == 1 ]]
    [[ $(ir-report packing pipe.ir) == 'No header is flexible.' ]]
}

@test "diff says what moved and grew" {
    big_router longer.p4 16384
    link_program longer longer.p4
    run -0 ir-report diff linked.ir longer.ir
    [[ $output == *"stages 2 -> 3"*"Ingress.routes"*"size 8192 -> 16384"*"TCAMs 16 -> 32"*"Ingress.next_hops"*"stage 1 -> 2"* ]]
    [[ $output != *"dependencies"* ]]
}

@test "diff finds a new dependency, and overlooks lines that only shifted" {
    sed 's/key = { md.next_hop : exact; }/key = { hdr.ipv4.tos : exact; }/' router.p4 >loose.p4
    link_program loose loose.p4
    ir-report diff loose.ir linked.ir | grep -A1 '^New dependencies' | grep 'next_hops .* follows .*routes .* md.next_hop'
    ir-report diff linked.ir loose.ir | grep '^Dependencies that are gone'
    { echo && cat router.p4; } >shifted.p4
    link_program shifted shifted.p4
    [[ $(ir-report diff linked.ir shifted.ir) == 'Nothing moved or grew.' ]]
}

@test "--logs writes what each level allows, and the same bytes each time" {
    for ir in pipe allocated linked; do ir-report --logs $ir $ir.ir; done
    [[ -s pipe/report.html && ! -e pipe/phv.json && -s allocated/phv.json && ! -e allocated/metrics.json ]]
    jq -e '.program_name == "router"' linked/{metrics,resources,phv,power}.json
    jq -e '.resources | (.parser.parsers[0].states | length > 1) and (.deparser[0].fde_entries | length > 1)' linked/resources.json
    ir-report --logs again linked.ir
    diff -r linked again
}

@test "on Tofino 2, phv.json has groups of all three kinds, and fields that only a CLOT carries" {
    link_program p --target tofino2 "$PROGRAMS/tofino2/ghost-input.p4"
    ir-report --logs logs p.ir
    jq -e '(.resources | map(.addresses) | sort) == [range(14) | [range(20 * .; 20 * . + 20)]]' logs/phv.json
    jq -e '.fields[] | select(.field_info.field_name == "hdr.h.other") | .status == "allocated" and .phv_slices == []' logs/phv.json
    jq -e 'any(.containers[]; .gress == "ghost" and .bit_width == 32)' logs/phv.json
    jq -e '.resources.clots[0].clots[0] | .length == 4 and .issue_states != [] and
        (.field_lists | map([.name, .clot_offset])) == [["hdr.h.queue", 0], ["hdr.h.other", 16]]' logs/resources.json
    grep -E '^ +0 +ingress +hdr.h +32 +0 +11 +no +hdr.h.queue hdr.h.other$' logs/phv_allocation_summary_0.log
    grep -x '  Number of stages for ghost table allocation: 1' logs/table_summary.log
}

@test "the reports count 20 stages or 12, and list each long branch" {
    local chip
    for chip in tofino2:20 tofino2m:12; do
        link_program p --target "${chip%:*}" --max-clause 99 "$PROGRAMS/tofino2/long-branches.p4"
        ir-report --logs logs p.ir
        [[ $(jq .resources.mau.nStages logs/resources.json) == "${chip#*:}" ]]
        [[ $(grep -cE '^\| +[0-9]+ +\|.*%' logs/mau.resources.log) == "${chip#*:}" ]]
        [[ $(awk '/^Long branch/ { on = 1; next } on && $3 > $2 + 1 { print $1 }' logs/table_summary.log | sort | xargs) == \
            '0 1 2 3 4 5 6 7' ]]
    done
}

# The assembler logs a constant as a checksum engine with a negative number.
@test "the deparser's entries are those that the assembler makes" {
    command -v bfas >/dev/null || skip "bfas is not on the path"
    local build entries='[.[].fde_entries | map([.chunks[].chunk | select((.csum_engine // 0) >= 0)])]'
    for build in tofino2:tofino2/clots tofino2m:tofino2/many-clots; do
        pipefit -g --target "${build%:*}" -o "${build%:*}" "$PROGRAMS/${build#*:}.p4"
        [[ $(jq -c ".resources.deparser | $entries" "${build%:*}"/pipe/logs/resources.json) == \
            "$(jq -c "$entries" "${build%:*}"/pipe/logs/resources_deparser.json)" ]]
    done
}

@test "with several pipes, text covers them all and JSON needs one" {
    link_program two "$PROGRAMS/pipes/two.p4"
    [[ $(ir-report summary two.ir | grep -c ' stages ') == 2 ]]
    [[ $(ir-report summary --pipe inner two.ir) == 'inner: '* ]]
    refuses_in_one_line 'with --pipe' ir-report metrics two.ir
}

@test "wrong usage is refused in one line" {
    refuses_in_one_line 'name the report' ir-report nonsense linked.ir
    refuses_in_one_line 'run phv-alloc | mau-alloc first' ir-report power pipe.ir
    refuses_in_one_line 'run ir-convert first' ir-report why midend.ir
    refuses_in_one_line 'no JSON form' ir-report --json why linked.ir
    refuses_in_one_line 'two files' ir-report diff linked.ir
    refuses_in_one_line 'two files' ir-report why linked.ir linked.ir
    refuses_in_one_line 'cannot compare' ir-report diff pipe.ir linked.ir
}

@test "a placement that was edited into nonsense is reported on or refused" {
    local edit
    for edit in '.tables = []' '.timings = []' 'del(.tables[].gateway.conditions)'; do
        ir-dump --json placed.ir | jq ".pipes[0].placement |= ($edit)" | ir-load >edited.ir
        run ir-report --logs logs edited.ir
        [[ $status == [02] ]]
    done
}

# page_after PAGE FRAGMENT prints the document as the browser has it once the script has run.
page_after() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync "--user-data-dir=$PWD/profile")
    ((EUID)) || flags+=(--no-sandbox)
    chromium "${flags[@]}" --dump-dom "file://$PWD/$1#$2" 2>/dev/null | sed '/<script/,$d'
}

@test "the page keeps the program's text out of its markup" {
    hostile_program hostile.p4
    printf '// \xff\n' >>hostile.p4
    link_program hostile hostile.p4
    ir-report html hostile.ir >page.html
    [[ $(grep -o '</script>' page.html | wc -l) == 2 ]]
    run ! grep -E '<img|<b id|<!--|(src|href)="' page.html
    sed -n 's/^<script id="facts"[^>]*>//p' page.html | jq -e '.table | any(.label | contains("</script><img src=x>"))'
}

@test "in a browser, the page marks a chosen table everywhere and shows its source as text" {
    hostile_program hostile.p4
    link_program hostile hostile.p4
    ir-report html hostile.ir >page.html
    local key
    key=table-$(ir-dump --json hostile.ir | jq '.pipes[0].tables | map(.api != null) | index(true)')
    page_after page.html "$key" >shown.html
    grep -q "<i data-key=\"$key\" class=\"[^\"]*chosen" shown.html
    grep -q "<g data-key=\"$key\" class=\"[^\"]*chosen" shown.html
    grep -q '<tr data-key="field-[0-9]*" class="[^"]*related"><th title="hdr.eth.dst"' shown.html
    grep -q '<title>outer_tag</title>' shown.html
    grep -q '<h2>In.&lt;/script&gt;&lt;img src=x&gt;&amp;amp;' shown.html
    grep -q '<mark>.*&lt;b id="leak"&gt;é' shown.html
    ir-report html linked.ir >page.html
    page_after page.html '' | grep -E '<path [^>]*class="critical"[^>]*><title>match on md.next_hop' >/dev/null
}

@test "in a browser, the page of Tofino 2 shows every kind of container, the CLOTs and the ghost thread" {
    link_program p --target tofino2 "$PROGRAMS/tofino2/ghost-input.p4"
    ir-report html p.ir >page.html
    page_after page.html '' >shown.html
    grep -q '<h3>mocha, 32 bits: [0-9]* of 16</h3>.*<h3>dark, 8 bits' shown.html
    grep -q '<i data-key="field-[0-9]*" class="ingress *" title="hdr.h.other"' shown.html
    grep -q '<h3>ghost</h3>' shown.html
}
