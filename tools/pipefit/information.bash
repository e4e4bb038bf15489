# shellcheck shell=bash
# What pipefit prints instead of compiling.

show_help() {
    cat <<'TEXT' || return $EXIT_USAGE
usage: pipefit [OPTION]... PROGRAM.p4
Compile a P4-16 program for Tofino. It takes the flags of bf-p4c; pipefit(1) lists them all.

  --target CHIP                tofino (the default), tofino2, tofino2m or tofino2u
  --arch NAME                  tna, t2na or default
  -I DIR, -D NAME[=VALUE]      for the preprocessor
  -o DIR                       where the output goes; PROGRAM.CHIP by default
  --no-assemble                do not run bfas
  --no-prove                   do not prove that the output does what the source says
  --enable-bf-asm              fail if there is no bfas to run
  --assembler COMMAND          run this for bfas
  -g, --create-graphs          write logs; write graphs
  --assume=NAME,...            promise that where the chip differs so, it never matters
  --hints FILE                 steer the allocators; may repeat
  --alt-phv-alloc              place the tables before allocating containers
  --no-backtrack               run one round, and try no hint of the tools' own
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
  --verify-each                check the IR after each pass
  --print-after=PASS,...       show the IR after these passes, on standard error
  --list-passes                print the passes of each tool
  --linked PIPE,...            the operand is linked IR of these pipes; only write the folder
  --optimised PIPE             the operand is IR from ir-opt; take this pipe up to --stop-after
  -MD, -MF FILE                write a dependency file for make
  --Wdisable[=NAME,...]        silence these warnings, or all
  --Werror[=NAME,...]          make errors of these warnings, or of all
  --print-makefile             print the path of pipefit.mk
  --help, --version
TEXT
}

# Builds take the second word for the version of the SDK.
show_version() {
    say "pipefit 9.13.4 (Pipefit $VERSION)"
}

show_makefile() {
    local path
    path=$(realpath -e -- "$tools/../share/pipefit/pipefit.mk") || return $EXIT_USAGE
    [[ $path != *[[:space:]]* ]] || fail $EXIT_USAGE "make cannot include '$path', which has a space; install Pipefit elsewhere"
    say "$path"
}

show_passes() {
    local filter passes
    for filter in $PASS_TOOLS; do
        passes=$("$tools/$filter" --list-passes) || return
        say "$filter:"$'\n'"    ${passes//$'\n'/$'\n'    }" || return
    done
}

# The filters that a pipe's first round runs, as a pipeline for the shell.
show_commands() {
    local sketch=() text
    [[ $first_flow == main ]] || sketch=(phv-alloc --trivial '|' mau-alloc "${place_flags[@]}" '|')
    printf -v text '%q ' p4-parse --target "$target" "${parse_flags[@]}" -- "$source_file" '|' ir-opt '|' \
        ir-convert "${convert_flags[@]}" "${hint_flags[@]}" '|' \
        clause-form "${clause_flags[@]}" "${hint_flags[@]}" '|' \
        "${sketch[@]}" phv-alloc "${container_flags[@]}" "${hint_flags[@]}" '|' mau-alloc "${place_flags[@]}" '|' \
        clause-form '|' ir-check '|' ir-link '|' asm-emit
    text=${text// \\| / | }
    say "${text% }"
}

# Exits if the flag asks for information.
inform() {
    case $1 in
    --help | -h) show_help ;;
    --version | -V) show_version ;;
    --print-makefile) show_makefile ;;
    --list-passes) show_passes ;;
    --help-targets) say $'tofino tna\ntofino2 t2na tna\ntofino2m t2na tna\ntofino2u t2na tna' ;;
    --help-pragmas) say 'pipefit-annotations(7) lists every annotation, and what it does.' ;;
    --help-warnings) say 'A warning ends with its name, for --Wdisable and --Werror; the page of each filter lists its own.' ;;
    *) return 0 ;;
    esac
    exit
}
