#!/usr/bin/env bats
# ir-dump's graphs.
load helpers
load front

setup_file() { lower_router; }
setup() { use_router; }

# Prints the edges of a graph as FROM|LABEL|TO, with each node as the first line of its label.
edges() {
    awk -F'"' '{ split($1, word, " "); label = $2; sub(/\\l.*/, "", label) }
        word[2] == "->" { from[++count] = word[1]; to[count] = word[3]; text[count] = label; next }
        { name[word[1]] = label }
        END { for (i = 1; i <= count; i++) print name[from[i]] "|" text[i] "|" (to[i] in name ? name[to[i]] : to[i]) }'
}

@test "--parser draws states, and rows once they are formed" {
    ir-dump --parser --gress ingress midend.ir | edges >states
    grep -xE 'start\|(0x0*800|2048)\|parse_ipv4' states
    grep -x 'start|default|accept' states
    ir-dump --parser --gress ingress bundled.ir | edges | grep -E '\|0x800 &amp;&amp;&amp; 0xffff\|[A-Z]+[0-9]+ \|= packet'
    [[ $(ir-dump --parser pipe.ir | grep -c '^digraph') == 2 ]]
}

@test "--table-flow draws what follows each outcome, at every level" {
    for ir in midend pipe linked; do
        ir-dump --table-flow --gress ingress $ir.ir | edges >flow
        grep -E '^Ingress.routes\|(Ingress.)?route\|Ingress.next_hops$' flow
        grep -x 'Ingress.routes|otherwise|end' flow
        grep -E '^if \(.*\|(true|false)\|Ingress.routes$' flow
    done
    ir-dump --table-flow linked.ir | grep 'Ingress.next_hops.*stage 1'
}

@test "--dependencies gives each edge its kind and its field" {
    ir-dump --dependencies pipe.ir | edges | grep -x 'Ingress.routes|match: md.next_hop|Ingress.next_hops'
    ir-dump --dependencies --json linked.ir >dep.json
    [[ $(jq -c '.graphs[0].edges[].metadata | select(.is_critical) | [.type, .dep_fields[0].field_name]' dep.json) == '["match","md.next_hop"]' ]]
    jq -e '.graphs[0] | any(.edges[]; .metadata.sub_type == "condition") and any(.nodes[]; .metadata.placement.stage_number == 1)' dep.json
}

@test "the text shows instructions, rows and the dictionary once they are formed" {
    run -0 ir-dump bundled.ir
    [[ $output == *"forward: "*" = add("*"ingress rows {"*"|= packet["*"ingress dictionary {"*"emit(checksum0)"* ]]
}

@test "on Tofino 2, the graphs show the ghost thread, CLOTs, and how each table is started" {
    link_program ghost --target tofino2 "$PROGRAMS/tofino2/ghost-input.p4"
    ir-dump --table-flow --gress ghost ghost.ir | edges | grep -E '^if \(.*\|true\|'
    ir-dump --parser --gress ingress ghost.ir | grep -F 'clot0 = packet['
    ir-dump ghost.ir | grep -x ' *clot0 ingress: hdr.h.queue ++ hdr.h.other'
    link_program forks --target tofino2 --max-clause 99 "$PROGRAMS/tofino2/long-branches.p4"
    ir-dump --table-flow forks.ir >flow.dot
    grep -q 'always runs' flow.dot
    [[ $(grep -o 'by long branch [0-7]' flow.dot | sort -u | wc -l) == 8 ]]
}

@test "Graphviz reads every graph, and shows a name as it was written" {
    hostile_program hostile.p4
    link_program hostile hostile.p4
    ir-dump --json hostile.ir | jq '(.pipes[0].threads[].control_name) = "../a\"b\\"' | ir-load | ir-dump --graphs graphs
    [[ $(cd graphs && printf '%s\n' * | LC_ALL=C sort | xargs) == 'InParser.dot OutParser.dot ___a_b_.dot ___a_b__2.dot dep.dot dep.json' ]]
    dot -Tsvg graphs/*.dot >all.svg
    grep -F '&lt;/script&gt;&lt;img src=x&gt;&amp;amp;' all.svg
    grep -F 'ingress ../a&quot;b\<' all.svg
}

@test "wrong usage is refused in one line" {
    refuses_in_one_line 'run ir-convert first' ir-dump --dependencies midend.ir
    refuses_in_one_line 'choose one of' ir-dump --parser --yaml pipe.ir
    refuses_in_one_line 'has no thread' ir-dump --parser --gress sideways pipe.ir
    refuses_in_one_line 'with --pipe' ir-dump --pipe other pipe.ir
}
