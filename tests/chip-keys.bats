#!/usr/bin/env bats
# Every key of a chip's description is either heeded when a variant changes it, or refused.
# shellcheck disable=SC2016 # the dollar signs are jq's
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# KEY VALUE PROGRAM STATUS: on the real chip the program takes more than VALUE, and with KEY lowered to that,
# pipefit exits with STATUS.
reductions() {
    cat <<'CASES'
stages 1 match/counters-over-stages 3
parser.count 1 pipes/mapped-parsers 1
parser.rows 4 parser/conditions 3
parser.scratch_bytes 1 tofino2/scratch-bytes 0
parser.counter_stack 1 chips/two-of-each 1
parser.checksum_units 1 parser/verify-checksums 3
parser.checksum_rows 1 parser/egress-residual 3
parser.counter_recipes 1 tofino2/counter-stack 3
parser.value_set_states 1 parser/set-at-many-depths 1
deparser.dictionary_entries 4 deparser/absent-input 3
deparser.header_bytes 20 deparser/absent-input 1
deparser.pov_bits 8 deparser/computed-mirror-type 0
deparser.constant_bytes 1 tofino2/deparser-constants 0
deparser.checksum_units 1 chips/four-checksums 3
deparser.own_checksum_units 1 chips/four-checksums 0
deparser.mirror.count 1 externs/mirror 3
deparser.mirror.bytes 2 deparser/field-sets 1
deparser.resubmit.count 1 cases/tna-resubmit 3
deparser.resubmit.bytes 1 cases/tna-resubmit 1
deparser.digest.count 1 externs/digest 3
deparser.digest.bytes 2 deparser/digest-numbers 0
deparser.pktgen.bytes 2 tofino2/generator-list 1
deparser.accounting_buses 1 chips/two-of-each 1
clots.tags 1 tofino2/clots 0
clots.per_row 1 chips/two-clots 0
clots.per_packet 1 tofino2/clots 0
clots.bytes 2 tofino2/clots 0
clots.depth 16 tofino2/clots 0
stage.logical_tables 1 action/hashes 0
stage.ternary_tables 1 match/ternary-widths 0
stage.gateways 1 action/hashes 0
stage.exact_groups 1 stateful/shapes 0
stage.ternary_groups 5 match/ternary-widths 0
stage.hash_groups 1 action/hashes 0
stage.hash_distribution_units 2 action/hashes 0
stage.sram_rows 1 action/hashes 0
stage.sram_columns 2 action/hashes 0
stage.map_ram_columns 2 externs/meter-colours 0
stage.tcam_rows 3 action/wide-data 0
stage.tcam_columns 1 match/ternary-widths 0
stage.counter_alus 1 match/gated-externs 0
stage.meter_alus 1 stateful/shapes 0
stage.instruction_rows 2 action/hashes 0
stage.action_bus_bytes 64 action/hashes 0
stage.random_generators 1 chips/two-of-each 0
stage.long_branch_tags 1 tofino2/long-branches 0
stateful.programs 1 stateful/many-actions 1
stateful.comparators 1 stateful/shapes 1
stateful.outputs 1 tofino2/min-max 1
stateful.constants 1 stateful/high-constants 1
CASES
}

# The keys that count nothing of a stage, a parser or a deparser. chips.bats and crowded.bats vary them.
OTHER_KEYS='name|base|assembler|family|architecture|variant|pipes|ports|replay|phv\.containers|units|itineraries'
OTHER_KEYS+='|timing\..*|power\..*|deparser\.least_fill'

# Prints "PATH TYPE" for each key of the schema.
all_keys() {
    awk -F '[(), ]+' '
        function walk(record, prefix,    i) {
            for (i = 1; i <= count[record]; i++)
                if (type[record, i] == "ONE")
                    walk(inner[record, i], prefix key[record, i] ".")
                else
                    print prefix key[record, i], type[record, i]
        }
        /^(RECORD|SECTION)/ { record = $2 }
        /^ +[A-Z0-9]+\(/ && $2 != "OPTION" {
            i = ++count[record]
            type[record, i] = $2
            inner[record, i] = $3
            key[record, i] = $2 ~ /ONE|MANY|ENUM/ ? $4 : $3
        }
        END { walk("Chip", "") }' "$ROOT/include/pipefit/schema/chip.def"
}

# write_variant BASE KEY VALUE writes chip.yaml. VALUE is JSON.
write_variant() {
    jq -n --arg base "$1" --arg key "$2" --argjson value "$3" \
        '{name: "variant", base: $base} | setpath($key / "."; $value)' >chip.yaml
}

# The whole description in chip.yaml, as JSON.
described() {
    p4-parse --chip chip.yaml "$PROGRAMS/cases/plain-add.p4" | ir-dump --json | jq .variant
}

# Checks the IR in real.json as if it were for the chip in chip.yaml.
check_against_variant() {
    described >chip.json
    jq --slurpfile chip chip.json '.variant = $chip[0]' real.json | ir-load | ir-check --quiet
}

# is_heeded KEY VALUE PROGRAM STATUS
is_heeded() {
    local program=$PROGRAMS/$3.p4 base=tofino
    [[ $(directive flags "$program") != *tofino2* ]] || base=tofino2
    compile "$program" --Wdisable
    ir-dump --json out/temps/linked.ir >real.json
    write_variant "$base" "$1" "$2"
    run -2 check_against_variant
    run "-$4" compile "$program" --Wdisable --chip chip.yaml
    if (($4 == 0)); then
        ir-check out/temps/linked.ir | ir-run "${program%.p4}.stf"
        ir-report resources out/temps/linked.ir >resources.txt
    fi
}

# heeds_each PATTERN tries the reductions whose keys match.
heeds_each() {
    local -a row
    while read -ra row; do
        echo "${row[*]}"
        is_heeded "${row[@]}"
    done < <(reductions | grep -E "$1")
}

@test "ir-check passes a program on a variant that lowers nothing" {
    compile "$PROGRAMS/action/hashes.p4" --Wdisable
    ir-dump --json out/temps/linked.ir >real.json
    write_variant tofino stages 12
    check_against_variant
}

@test "each lowered count of the stages is heeded, and ir-check holds a program to it" {
    heeds_each '^stage'
}

@test "each other lowered count is heeded, and ir-check holds a program to it" {
    heeds_each '^([^s]|state)'
}

@test "every other key of the schema is refused when a variant changes it" {
    local key type value count=0
    write_variant tofino2 stages 20
    described >real.json
    while read -r key type; do
        echo "$key"
        value=$(jq -c --arg key "$key" --arg type "$type" 'getpath($key / ".") |
            if $type == "BOOL" then not elif $type == "NUMBERS" then .[1:] elif . > 1 then . - 1 else . + 1 end' real.json)
        # A false that a later key has in an old file stands for the real chip's value.
        if [[ $value == false ]]; then write_variant tofino "$key" true; else write_variant tofino2 "$key" "$value"; fi
        if [[ $value == false ]] && described >/dev/null 2>&1; then
            write_variant tofino2 "$key" false
            [[ $(described | jq --arg key "$key" 'getpath($key / ".")') == true ]]
        else
            refuses_in_one_line "\`$key\` must be the real chip's" p4-parse --chip chip.yaml "$PROGRAMS/cases/plain-add.p4"
        fi
        count=$((count + 1))
    done < <(all_keys | grep -vE "^($OTHER_KEYS) " | grep -vwFf <(reductions | cut -d ' ' -f 1))
    ((count > 50))
}
