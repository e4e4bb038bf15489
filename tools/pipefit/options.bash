# shellcheck shell=bash
# The command line: Pipefit's own flags, and those that builds pass to bf-p4c.

source_file='' target=tofino out='' program='' stop_after='' depfile='' bfrt_path=''
assemble=1 first_flow=main save_temps=0 wants_depfile=0 wants_logs=0 wants_graphs=0 shows_power=0 wants_headroom=0
warning_flags=() parse_flags=() clause_flags=() place_flags=() api_flags=() assembler_flags=() hint_flags=()
p4info_paths=() p4info_file='' p4info_format=binary headroom_tables='' ignored_flags=' ' only_preprocesses=0

show_help() {
    cat <<'TEXT'
usage: pipefit [OPTION]... PROGRAM.p4
Compile a P4-16 program for Tofino. It takes the flags of bf-p4c; pipefit(1) lists them all.

  --target CHIP                tofino (the default), tofino2 or tofino2m
  --arch NAME                  tna, t2na or default
  -I DIR, -D NAME[=VALUE]      for the preprocessor
  -o DIR                       where the output goes; PROGRAM.CHIP by default
  --no-assemble                do not run bfas
  -g, --create-graphs          write logs; write graphs
  --assume=NAME,...            promise that where the chip differs so, it never matters
  --hints FILE                 steer the allocators; may repeat
  --alt-phv-alloc              place the tables before allocating containers
  --xnack                      make every clause safe to run twice
  --max-clause N               at most N operations in a clause
  --num-stages-override N      use at most N stages
  --headroom[=TABLE,...]       print the largest size that each table could have
  --display-power-budget       print the estimate of power
  --bf-rt-schema FILE          write bfrt.json here too
  --p4runtime-files FILE,...   write P4Info; each name's end gives its format
  --program-name NAME          the control plane's name for the program
  --save-temps                 keep each round's IR and hints in DIR/temps
  --stop-after TOOL            write the IR as that tool leaves it, and stop
  -MD, -MF FILE                write a dependency file for make
  --Wdisable[=NAME,...]        silence these warnings, or all
  --Werror[=NAME,...]          make errors of these warnings, or of all
  --print-makefile             print the path of pipefit.mk
  --help, --version
TEXT
}

ignore_flag() {
    [[ $ignored_flags == *" $1 "* ]] || warn "$1 has no meaning here, and is ignored"
    ignored_flags+="$1 "
}

takes_value() {
    case $1 in
    --target | -b | --arch | -a | -I | -D | -U | -o | --output | --std | -x | --hints | --max-clause | --stop-after | \
        -MF | --chip | --assume | --verbose | --bf-rt-schema | --p4runtime-files | --p4runtime-file | --program-name | \
        --num-stages-override | -Xp4c | -Xassembler | -Xpreprocessor | -T | --p4runtime-format | \
        --skip-compilation | --placement | --set-max-power | --traffic-limit | --phv_scale_factor | --ir-to-json | \
        --excludeBackendPasses | --top4 | --dump | --pp | --toJson) ;;
    *) return 1 ;;
    esac
}

take_valued_flag() {
    local words
    case $1 in
    --target | -b) target=$2 ;;
    --arch | -a) parse_flags+=(--arch "$2") ;;
    -I | -D | -U | --chip | --assume) parse_flags+=("$1" "$2") ;;
    -o | --output) out=$2 ;;
    --std | -x) [[ $2 == p4[-_]16 ]] || fail $EXIT_PROGRAM "$1 $2: Pipefit compiles P4-16 only, not P4-14" ;;
    --hints) hint_flags+=(--hints "$2") ;;
    --max-clause) clause_flags+=("$1" "$2") ;;
    --stop-after) stop_after=$2 ;;
    -MF) wants_depfile=1 depfile=$2 ;;
    --verbose) [[ $2 == 0 ]] || wants_logs=1 ;;
    --bf-rt-schema) bfrt_path=$2 ;;
    --p4runtime-files) IFS=, read -ra words <<<"$2" && p4info_paths+=("${words[@]}") ;;
    --p4runtime-file) p4info_file=$2 p4info_paths+=("$2") ;;
    --p4runtime-format) p4info_format=$2 ;;
    --program-name) program=$2 parse_flags+=("$1" "$2") ;;
    --num-stages-override) place_flags+=(--stages "$2") ;;
    -Xp4c | -Xpreprocessor) read -ra words <<<"$2" && take_arguments "${words[@]}" ;;
    -Xassembler) read -ra words <<<"$2" && assembler_flags+=("${words[@]}") ;;
    *) ignore_flag "$1" ;;
    esac
}

# Builds take the second word for the version of the SDK.
show_version() {
    echo "pipefit 9.13.4 (Pipefit $VERSION)"
}

show_makefile() {
    local path
    path=$(realpath -e -- "$tools/../share/pipefit/pipefit.mk") || return $EXIT_USAGE
    [[ $path != *[[:space:]]* ]] || fail $EXIT_USAGE "make cannot include '$path', which has a space; install Pipefit elsewhere"
    echo "$path"
}

take_plain_flag() {
    case $1 in
    --help | -h) show_help; exit ;;
    --version | -V) show_version; exit ;;
    --print-makefile) show_makefile; exit ;;
    -E) only_preprocesses=1 ;;
    --no-assemble | --no-bf-asm | -S) assemble=0 ;;
    --enable-bf-asm) assemble=1 ;;
    --alt-phv-alloc) first_flow=alternative ;;
    --xnack) clause_flags+=("$1") ;;
    --headroom) wants_headroom=1 ;;
    --headroom=*) wants_headroom=1 headroom_tables=${1#*=} ;;
    --save-temps) save_temps=1 ;;
    -MD) wants_depfile=1 ;;
    -g | -v | --debug) wants_logs=1 ;;
    --create-graphs) wants_graphs=1 ;;
    --display-power-budget) shows_power=1 ;;
    --p4runtime-force-std-externs) api_flags+=("$1") ;;
    --Wdisable | --Wdisable=* | --Werror | --Werror=*) warning_flags+=("$1") ;;
    --disable_power_check | --no-power-check) take_plain_flag --disable-power-check ;;
    --disable-parse-depth-limit | --disable-parse-m??-depth-limit | --disable-power-check | --auto-init-metadata)
        parse_flags+=(--command-line "$1")
        ;;
    --disable[-_]* | --enable-* | --no-* | --parser-* | --validate-* | --archive* | --Wwarn* | --*-phv-alloc* | \
        --skip-precleaner | --table-placement-in-order | --infer-payload-offset | --relax-phv-init* | --log-hashes | \
        --backward-compatible | --egress-intrinsic-metadata-opt | --force-match-dependency | --metadata-overlay | \
        --allow-pov-aliasing | --decaf | --placement-order | --tof2lab44-workaround | --ndebug | --multi-parsers)
        ignore_flag "$1"
        ;;
    *) fail $EXIT_USAGE "unknown option '$1'; see pipefit --help" ;;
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
    local flags=("$@") index
    for index in "${!flags[@]}"; do
        case ${flags[index]} in
        --num-stages-override | --max-clause) take_arguments "${flags[@]:index:2}" ;;
        --num-stages-override=* | --max-clause=* | --alt-phv-alloc | --xnack | --Wdisable | --Wdisable=* | -g | \
            --create-graphs | --display-power-budget) take_arguments "${flags[index]}" ;;
        --disable-parse-*depth-limit | --disable-power-check | --auto-init-metadata | --assume | --assume=*) ;;
        -*) ignore_flag "${flags[index]}" ;;
        esac
    done
}

settle_options() {
    [[ -n $source_file ]] || fail $EXIT_USAGE "no program to compile; see pipefit --help"
    case $stop_after in
    '' | p4-parse | ir-opt | ir-convert | phv-alloc | mau-alloc | clause-form | ir-link) ;;
    *) fail $EXIT_USAGE "--stop-after takes p4-parse, ir-opt, ir-convert, phv-alloc, mau-alloc, clause-form or ir-link" ;;
    esac
    ((only_preprocesses == 0)) || exec "$tools/p4-parse" -E --target "$target" "${parse_flags[@]}" -- "$source_file"
    local name=${source_file##*/}
    program=${program:-${name%.*}}
    [[ $program != */* ]] || fail $EXIT_USAGE "'$program' cannot be the name of a file"
    out=${out:-$program.$target}
    [[ $out == /* ]] || out=./$out
    depfile=${depfile:-$out/$program.d}
}
