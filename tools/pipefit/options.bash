# shellcheck shell=bash
# The command line: Pipefit's own flags, and those that builds pass to bf-p4c.

source_file='' target=tofino out='' program='' stop_after='' depfile='' depfile_target='' bfrt_path=''
first_flow=main save_temps=0 wants_depfile=0 wants_logs=0 wants_graphs=0 shows_power=0 wants_headroom=0
warning_flags=() parse_flags=() clause_flags=() place_flags=() api_flags=() hint_flags=()
p4info_paths=() p4info_file='' p4info_format=binary headroom_tables='' ignored_flags=' '
assemble=if-found assembler=(bfas) assembler_flags=() shows_assembler=0 hushes_assembler=0 last_stage=''
backtracks=1 only_pipe='' convert_flags=() container_flags=()
proves=1 verifies_each=0 asked_passes=()
# By tool: those of its passes that --print-after names, each after a comma.
declare -A printed_passes=()
# What is printed instead of a build: the preprocessed source, its dependencies, or the commands.
only_prints=''
# Whose flags are being read: bf-p4c's driver's, or under -Xp4c its compiler's, or under -Xpreprocessor cpp's.
reader=driver
# cpp's flag and its file may come in two -Xpreprocessor, so all their words are read together at the end.
cpp_words=''

ignore_flag() {
    [[ $ignored_flags == *" $1 "* ]] || warn "$1 has no meaning here, and is ignored"
    ignored_flags+="$1 "
}

takes_value() {
    case $1 in
    --target | -b | --arch | -a | -I | -D | -U | -o | --output | --std | -x | --hints | --max-clause | --stop-after | \
        -MF | -MT | -MQ | --chip | --assume | --bf-rt-schema | --p4runtime-files | --p4runtime-file | --program-name | \
        --num-stages-override | -Xp4c | -Xassembler | -Xpreprocessor | -Xlinker | -T | --p4runtime-format | \
        --skip-compilation | --placement | --set-max-power | --traffic-limit | --phv_scale_factor | --ir-to-json | \
        --excludeBackendPasses | --top4 | --dump | --pp | --toJson | --toJSON | --metrics | --maxErrorCount | --p4v | \
        --p4runtime-entries-files | --p4runtime-entries-file | --assembler | --linked | --print-after | \
        --optimised | -Xir-convert | -Xclause-form | -Xphv-alloc | -Xmau-alloc) ;;
    -include | -imacros | -isystem | -iquote | -idirafter) [[ $reader == cpp ]] ;;
    *) return 1 ;;
    esac
}

# takes_next FLAG WORD: whether the word is the value of a flag that may have none.
takes_next() {
    case $1 in
    --verbose | --relax-phv-init) [[ $2 == [0-9] ]] ;;
    --archive | --disable-annotations | --Wdisable | --Werror) [[ $2 != -* && $2 != *.p4 && ! -f $2 ]] ;;
    *) return 1 ;;
    esac
}

# take_words READER TEXT
take_words() {
    local reader=$1 words
    read -ra words <<<"$2"
    take_arguments "${words[@]}"
}

# bfas must tell of its hazards, so it never gets --no-warn.
take_assembler_flags() {
    local words word
    read -ra words <<<"$1"
    shows_assembler=1
    for word in "${words[@]}"; do
        if [[ $word == --no-warn ]]; then hushes_assembler=1; else assembler_flags+=("$word"); fi
    done
}

# Given to bf-p4c's driver, the flag also has bfas end the pipeline there.
limit_stages() {
    place_flags+=(--stages "$1")
    [[ $reader != driver ]] || last_stage=$1
}

take_valued_flag() {
    local words
    case $1 in
    --target | -b) target=$2 ;;
    --arch | -a) parse_flags+=(--arch "$2") ;;
    -I | -D | -U | --assume) parse_flags+=("$1" "$2") ;;
    -include | -imacros | -isystem | -iquote | -idirafter) parse_flags+=(--cpp "$1$2") ;;
    --chip) parse_flags+=("$1" "$2") inputs+=("$2") ;;
    -o | --output) out=$2 ;;
    --std | -x | --p4v) [[ $2 == p4[-_]16 || $2 == 16 ]] || fail $EXIT_PROGRAM "$1 $2: Pipefit compiles P4-16 only, not P4-14" ;;
    --hints) hint_flags+=(--hints "$2") parse_flags+=(--depend "$2") inputs+=("$2") ;;
    --max-clause) clause_flags+=("$1" "$2") ;;
    --stop-after) stop_after=$2 ;;
    --print-after) IFS=, read -ra words <<<"$2," && asked_passes+=("${words[@]}") ;;
    --linked) IFS=, read -ra pipes <<<"$2" ;;
    --optimised) only_pipe=$2 ;;
    -Xir-convert) convert_flags+=("$2") ;;
    -Xclause-form) clause_flags+=("$2") ;;
    -Xphv-alloc) container_flags+=("$2") ;;
    -Xmau-alloc) place_flags+=("$2") ;;
    -MF) wants_depfile=1 depfile=$2 ;;
    -MT | -MQ) depfile_target=$2 ;;
    --bf-rt-schema) bfrt_path=$2 ;;
    --p4runtime-files) IFS=, read -ra words <<<"$2" && p4info_paths+=("${words[@]}") ;;
    --p4runtime-file) p4info_file=$2 p4info_paths+=("$2") ;;
    --p4runtime-format) p4info_format=$2 ;;
    --p4runtime-entries-file*) fail $EXIT_USAGE "$1: Pipefit writes no such file; the driver installs a program's entries itself" ;;
    --program-name) program=$2 parse_flags+=("$1" "$2") ;;
    --num-stages-override) limit_stages "$2" ;;
    --traffic-limit) parse_flags+=(--command-line "$1=$2") ;;
    -Xp4c) take_words compiler "$2" ;;
    -Xpreprocessor) cpp_words+=" $2" ;;
    -Xassembler) take_assembler_flags "$2" ;;
    --assembler) assemble=always && read -ra assembler <<<"${2:-bfas}" ;;
    *) ignore_flag "$1" ;;
    esac
}

take_plain_flag() {
    case $1 in
    -E) only_prints=source ;;
    -M) only_prints=dependencies ;;
    '-###') only_prints=commands ;;
    -c | -e | --nocpp | -MP) ;; # a build always does the first and the last, and cpp changes nothing the second time
    -s) fail $EXIT_USAGE "-s would only assemble; run bfas on the .bfa file for that" ;;
    --no-assemble | --no-bf-asm | -S) assemble=never ;;
    --enable-bf-asm) assemble=always ;;
    --alt-phv-alloc) first_flow=alternative ;;
    --xnack) clause_flags+=("$1") ;;
    --headroom) wants_headroom=1 ;;
    --headroom=*) wants_headroom=1 headroom_tables=${1#*=} ;;
    --save-temps) save_temps=1 ;;
    --no-backtrack) backtracks=0 ;;
    --prove) proves=1 ;;
    --no-prove) proves=0 ;;
    --verify-each) verifies_each=1 ;;
    -MD) wants_depfile=1 ;;
    --verbose=0) ;;
    -g | -v | --debug | --verbose | --verbose=*) wants_logs=1 ;;
    --create-graphs) wants_graphs=1 ;;
    --display-power-budget) shows_power=1 ;;
    --p4runtime-force-std-externs) api_flags=("$1") ;;
    --Wdisable | --Wdisable=* | --Werror | --Werror=*) warning_flags+=("$1") ;;
    -W[a-z]* | -w) parse_flags+=(--cpp "$1") ;;
    --disable_power_check | --no-power-check) take_plain_flag --disable-power-check ;;
    --disable-parse-depth-limit | --disable-parse-m??-depth-limit | --disable-power-check | --auto-init-metadata | \
        --tof2lab44-workaround)
        parse_flags+=(--command-line "$1")
        ;;
    --disable[-_]* | --enable-* | --no-* | --parser-* | --validate-* | --archive* | --Wwarn* | --Winfo* | --*-phv-alloc* | \
        --skip-precleaner | --table-placement-in-order | --infer-payload-offset | --relax-phv-init* | --log-hashes | \
        --backward-compatible | --egress-intrinsic-metadata-opt | --force-match-dependency | --metadata-overlay | \
        --allow-pov-aliasing | --decaf | --placement-order | --ndebug | --multi-parsers | --allowUnimplemented | \
        --schema-versions | --loopsUnroll | -MG | -C | -P | -undef | -nostdinc)
        ignore_flag "${1%%=*}"
        ;;
    *) inform "$1" && fail $EXIT_USAGE "unknown option '$1'; see pipefit --help" ;;
    esac
}

take_source() {
    [[ -z $source_file ]] || fail $EXIT_USAGE "one program at a time, but got '$source_file' and '$1'"
    source_file=$1
}

take_arguments() {
    while (($#)); do
        if [[ $1 == -- ]]; then
            while shift && (($#)); do take_source "$1"; done
        elif takes_value "$1"; then
            (($# > 1)) || fail $EXIT_USAGE "$1 needs an argument"
            take_valued_flag "$1" "$2"
            shift
        elif (($# > 1)) && takes_next "$1" "$2"; then
            take_plain_flag "$1=$2"
            shift
        elif [[ $1 == -[IDUoT]?* ]]; then
            take_valued_flag "${1:0:2}" "${1:2}"
        elif [[ $1 == *=* ]] && takes_value "${1%%=*}"; then
            take_valued_flag "${1%%=*}" "${1#*=}"
        elif [[ $1 == -* ]]; then
            take_plain_flag "$1"
        else
            take_source "$1"
        fi
        shift
    done
}

# A program's @command_line may steer the back end, but not name a file or run a command.
take_source_flags() {
    local flags=("$@") index reader=compiler
    for index in "${!flags[@]}"; do
        case ${flags[index]} in
        --num-stages-override | --max-clause) take_arguments "${flags[@]:index:2}" ;;
        --num-stages-override=* | --max-clause=* | --alt-phv-alloc | --xnack | --Wdisable | --Wdisable=* | -g | \
            --create-graphs | --display-power-budget | --p4runtime-force-std-externs) take_arguments "${flags[index]}" ;;
        --disable-parse-*depth-limit | --disable-power-check | --auto-init-metadata | --assume | --assume=* | \
            --traffic-limit | --traffic-limit=*) ;;
        -*) ignore_flag "${flags[index]}" ;;
        esac
    done
}

print_only() {
    case $only_prints in
    source) tool p4-parse -E --target "$target" "${parse_flags[@]}" -- "$source_file" ;;
    dependencies)
        tool p4-parse --check --target "$target" "${parse_flags[@]}" --depfile "${depfile:--}" \
            --depfile-target "$depfile_target" -- "$source_file"
        ;;
    commands) show_commands ;;
    esac
    exit $(($? == EXIT_KILLED ? EXIT_FAULT : $?))
}

# Gives each name of --print-after to the tools that have such a pass.
assign_passes() {
    local filter name asked known=' '
    for filter in $PASS_TOOLS; do
        while read -r name _; do
            [[ -n $name ]] || continue
            [[ $known == *" $name "* ]] || known+="$name "
            [[ " ${asked_passes[*]} " != *" $name "* ]] || printed_passes[$filter]+=,$name
        done < <("$tools/$filter" --list-passes)
    done
    for asked in "${asked_passes[@]}"; do
        [[ $asked != *' '* && $known == *" $asked "* ]] && continue
        known=${known:1:-1}
        fail $EXIT_USAGE "there is no pass '$asked'; --print-after takes ${known// /, }"
    done
}

settle_options() {
    [[ -z $cpp_words ]] || take_words cpp "$cpp_words"
    ((${#asked_passes[@]} == 0)) || assign_passes
    [[ -n $source_file ]] || fail $EXIT_USAGE "no program to compile; see pipefit --help"
    case $stop_after in
    '' | p4-parse | ir-opt | ir-convert | phv-alloc | mau-alloc | clause-form | ir-link) ;;
    *) fail $EXIT_USAGE "--stop-after takes p4-parse, ir-opt, ir-convert, phv-alloc, mau-alloc, clause-form or ir-link" ;;
    esac
    [[ -z $only_pipe || $stop_after == @(ir-convert|phv-alloc|mau-alloc|clause-form) ]] ||
        fail $EXIT_USAGE "--optimised needs --stop-after with ir-convert, phv-alloc, mau-alloc or clause-form"
    inputs+=("$source_file")
    local name=${source_file##*/}
    program=${program:-${name%.*}}
    [[ $program != */* ]] || fail $EXIT_USAGE "'$program' cannot be the name of a file"
    out=${out:-$program.$target}
    [[ $out == /* ]] || out=./$out
    depfile_target=${depfile_target:-${out#./}/bfrt.json}
    [[ -z $only_prints ]] || print_only
}
