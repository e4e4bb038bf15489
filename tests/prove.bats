#!/usr/bin/env bats
# ir-prove, and the proof in a build.
# shellcheck disable=SC2016 # scripts are written in single quotes
load helpers
load front

LEVELS=(midend clauses pipe allocated placed bundled linked)

setup_file() {
    lower_router
    sed 's/ttl - 1/ttl - 2/' router.p4 >wrong.p4
    p4-parse --program-name router wrong.p4 >wrong.ir
}

setup() {
    use_router
    set -o pipefail
}

# is_refuted A B: status 1, with a test that A passes and B fails.
is_refuted() {
    local status=0
    ir-prove "$1" "$2" >test.stf 2>message || status=$?
    cat message
    ((status == 1)) && grep -q 'error: the programs differ in' message && ir-run test.stf "$1" || return
    ir-run test.stf "$2" || status=fails$?
    [[ $status == fails1 ]]
}

# edit SCRIPT leaves the router, as sed has changed it, in edited.ir.
edit() {
    sed "$1" router.p4 >edited.p4
    ! cmp -s router.p4 edited.p4 && p4-parse --Wdisable edited.p4 >edited.ir
}

# two_bodies A B leaves a.ir and b.ir, which have these statements and the macros on standard input.
two_bodies() {
    local macros
    macros=$(cat)
    small_program a.p4 <<<"$macros"$'\n'"#define BODY $1"
    small_program b.p4 <<<"$macros"$'\n'"#define BODY $2"
    p4-parse --Wdisable a.p4 >a.ir && p4-parse --Wdisable b.p4 >b.ir
}

@test "any two levels of a program are proved the same" {
    local first second
    for first in "${!LEVELS[@]}"; do
        for second in "${LEVELS[@]:first}"; do
            run -0 ir-prove "${LEVELS[first]}.ir" "$second.ir"
            [[ $output == 'proved: pipe at level '* ]]
        done
    done
    run -0 ir-prove midend.ir <linked.ir
    [[ $output == 'proved: pipe at level linked does what it does at level midend' ]]
    run -0 ir-prove --quiet - linked.ir <midend.ir
    [[ -z $output ]]
}

@test "a later level may come first" {
    local first
    for first in "${LEVELS[@]}"; do
        ir-prove "$first.ir" midend.ir
        is_refuted "$first.ir" wrong.ir
    done
}

@test "a wrong program is refuted at every level" {
    local level
    mv midend.ir right.ir
    lower wrong.p4
    for level in "${LEVELS[@]}"; do
        is_refuted right.ir "$level.ir"
        grep "^router.p4:[0-9:]* error: the programs differ in ingress: the packet's bytes" message
    done
}

@test "what Pipefit 0.1.0 miscompiled is refuted from its IR" {
    local source count=0
    for source in "$ROOT"/tests/miscompiled/*.midend.ir; do
        echo "$source"
        is_refuted "$source" "${source%.midend.ir}.linked.ir"
        count=$((count + 1))
    done
    ((count == 5))
}

@test "too little work leaves a part undecided, in one line" {
    run -3 --separate-stderr ir-prove --work 0 midend.ir linked.ir
    [[ -z $output && ${stderr:?} == 'ir-prove: undecided: the whole thread in ingress (router.p4:'*'out of work'* ]]
    [[ $stderr != *$'\n'* ]]
}

@test "a difference that no packet test can show is undecided, and named" {
    two_bodies 'tm.qid = 1;' 'tm.qid = 2;' </dev/null
    run -3 ir-prove a.ir b.ir
    [[ $output == *'undecided: ig_intr_md_for_tm.qid in ingress'*'may differ'* ]]
}

@test "bad input is refused in one line" {
    : >empty.ir
    head -c 500 linked.ir >cut.ir
    cat midend.ir midend.ir >double.ir
    refuses_in_one_line 'empty' ir-prove empty.ir linked.ir
    refuses_in_one_line 'empty' ir-prove midend.ir </dev/null
    refuses_in_one_line 'error' ir-prove midend.ir cut.ir
    refuses_in_one_line 'IR' ir-prove router.p4 linked.ir
    refuses_in_one_line '2 modules' ir-prove midend.ir double.ir
    refuses_in_one_line 'No such file' ir-prove midend.ir absent.ir
    refuses_in_one_line 'Is a directory' ir-prove . linked.ir
    refuses_in_one_line 'only one of the programs' ir-prove - <midend.ir
    refuses_in_one_line 'TOOL=FILE' ir-prove --step pipe.ir midend.ir linked.ir
    refuses_in_one_line 'work' ir-prove --work many midend.ir linked.ir
    run -2 ir-prove
    run -2 ir-prove midend.ir pipe.ir linked.ir
    p4-parse --target tofino2 router.p4 >other.ir
    refuses_in_one_line 'different chips, tofino and tofino2' ir-prove midend.ir other.ir
}

@test "programs that the control plane can tell apart are refused, with what differs" {
    local script words
    while IFS='|' read -r script words; do
        edit "$script"
        refuses_in_one_line "$words" ir-prove midend.ir edited.ir
    done <<'CASES'
s/next_hops/neighbours/|only the first program has the table `pipe.Ingress.next_hops`
s/dst : lpm/dst : exact/|keys: {bit<32> hdr.ipv4.dst: lpm} in the first program, but {bit<32> hdr.ipv4.dst: exact} in
s/bit<12> next_hop_t/bit<11> next_hop_t/|Ingress.route(bit<11> next_hop)
s/default_action/const &/|constant default action: no in the first program, but yes
s/) pipe;/) other;/; s/(pipe)/(other)/|only the first program has the pipeline `pipe`
CASES
}

@test "rewrites that change nothing are proved" {
    local script
    while read -r script; do
        echo "$script"
        edit "$script"
        ir-prove midend.ir edited.ir
    done <<'CASES'
s/has_bad_checksum/is_bad/; s/hdr.ethernet/hdr.l2/; s/ethernet_h ethernet/ethernet_h l2/
s/IngressParser/Reader/; s/parse_ipv4/ip/; s/ipv4_checksum/sum/
s/md.next_hop :/md.hop :/; s/exact;/exact @name("md.next_hop");/; s/md.next_hop =/md.hop =/; s/_t next_hop;/_t hop;/
/ethernet.src = src/d; s/hdr.ethernet.dst = dst;/& hdr.ethernet.src = src;/
s/pkt.extract(hdr.ethernet);/transition ethernet; } state ethernet { &/
s/ttl <= 1/ttl < 2/; s/8192/100/
s/route : { next_hops.apply(); }/} next_hops.apply(); {/
CASES
    two_bodies 'if (hdr.ip.isValid()) { if (hdr.ip.ttl == 3) { hdr.ip.tos = 1; } }' \
        'if (hdr.ip.isValid() && hdr.ip.ttl == 3) { hdr.ip.tos = 1; }' </dev/null
    ir-prove a.ir b.ir
}

@test "a test also sets up what only the second program uses" {
    local statement
    for statement in 't.apply();' 'step.execute(1);' 'dprsr.mirror_type = 1;' 'tm.mcast_grp_a = 1;'; do
        echo "$statement"
        two_bodies "md.session = 3; if (hdr.eth.kind != 1) { $statement }" "md.session = 3; $statement" <<'P4'
#define META MirrorId_t session;
#define LOCALS action set(bit<48> value) { hdr.eth.src = value; } \
    table t { key = { hdr.eth.dst : exact; } actions = { set; } } \
    Register<bit<16>, bit<8>>(4) r; \
    RegisterAction<bit<16>, bit<8>, bit<16>>(r) step = { void apply(inout bit<16> v) { if (v == 9) { v = 1; } } };
#define DEPARSER_LOCALS Mirror() mirror;
#define BEFORE_EMIT if (dprsr.mirror_type == 1) { mirror.emit(md.session); }
P4
        is_refuted a.ir b.ir
        is_refuted b.ir a.ir
    done
}

@test "another first default action is refuted" {
    edit '/table next_hops/,$ s/default_action = drop/default_action = forward(1, 2, 3)/'
    is_refuted midend.ir edited.ir
}

@test "each pipe is proved, and a whole program that lacks one is refused" {
    compile "$PROGRAMS/pipes/two.p4"
    local temps=out/temps
    run -0 ir-prove $temps/midend.ir $temps/linked.ir
    [[ $output == 'proved: outer, inner at level linked'* ]]
    run -0 ir-prove $temps/midend.ir $temps/pipe1/final.ir
    [[ $output == 'proved: inner at level bundled'* ]]
    refuses_in_one_line 'no pipe of the same name' ir-prove $temps/pipe{0,1}/final.ir
    sed 's/In(2)/In(3)/' "$PROGRAMS/pipes/two.p4" >other.p4
    p4-parse other.p4 >other.ir
    is_refuted other.ir $temps/linked.ir
    grep 'in the ingress of inner' message
    local level
    for level in midend linked; do
        ir-dump --json $temps/$level.ir | jq 'del(.pipes[1])' | ir-load >half.ir
        refuses_in_one_line 'pipeline `inner`' ir-prove $temps/midend.ir half.ir
        refuses_in_one_line 'pipeline `inner`' ir-prove half.ir $temps/linked.ir
    done
}

@test "an assumption is a premise, without which the same IR is refuted" {
    compile "$PROGRAMS/tofino2/division.p4" --Wdisable
    run -0 ir-prove out/temps/{midend,linked}.ir
    [[ $output == *', given --assume=register-divide' ]]
    ir-dump --json out/temps/linked.ir | jq 'del(.pipes[0].assumptions)' | ir-load >unconditional.ir
    is_refuted out/temps/midend.ir unconditional.ir
}

@test "ir-prove links none of the passes' analyses" {
    local symbols=(nm --defined-only --extern-only --format=just-symbols)
    "${symbols[@]}" "$BUILD"/obj/libcommon/{analysis,critical_path,rules,clause}/*.o >passes.txt
    find "$BUILD"/obj/tools/{phv,mau}-alloc -name '*.o' ! -name main.o -exec "${symbols[@]}" {} + >>passes.txt
    "${symbols[@]}" "$BUILD/bin/ir-prove" | grep '^[a-z][a-z0-9_]*$' >prover.txt
    grep -qx validity_of passes.txt
    grep -qx compare_behaviours prover.txt
    run -1 grep -xFf prover.txt passes.txt
}

# spoil TOOL LEVEL: given IR of this level, the tool gives what it would for wrong.p4.
spoil() {
    mkdir -p spoilt
    cp ./*.p4 spoilt/
    (cd spoilt && cp wrong.p4 router.p4 && lower router.p4)
    replace_tool "$1" 'if ir-dump --json "${*: -1}" | jq -e ".level // \"midend\" | . == \"'"$2"'\"" >/dev/null; then
        exec "$real" "${@:1:$#-1}" spoilt/'"$2"'.ir; fi; exec "$real" "$@"'
}

@test "a build that differs from its source names the first tool, and gives only the test" {
    local tool level
    copy_tools
    while read -r tool level; do
        pipefit -S router.p4
        spoil "$tool" "$level"
        run -70 bin/pipefit -S --bf-rt-schema schema.json router.p4
        [[ $output == *"the first tool whose output differs is $tool,"*router.tofino/counterexample.stf* ]]
        [[ $(ls router.tofino) == $'counterexample.stf' && ! -e schema.json ]]
        ir-run router.tofino/counterexample.stf midend.ir
        run -1 ir-run router.tofino/counterexample.stf spoilt/linked.ir
        ln -sf "$BUILD/bin/$tool" bin/
    done <<'CASES'
ir-opt midend
ir-convert midend
clause-form pipe
phv-alloc pipe
mau-alloc allocated
clause-form placed
ir-link bundled
CASES
    pipefit -S router.p4
    [[ ! -e router.tofino/counterexample.stf ]]
}

@test "--no-prove skips the proof, and --prove brings it back" {
    copy_tools
    spoil mau-alloc allocated
    bin/pipefit -S --no-prove router.p4
    run -70 bin/pipefit -S --no-prove --prove router.p4
    run -70 bin/pipefit --stop-after ir-link router.p4
    [[ ! -e router.tofino/router.ir ]]
}

@test "pipefit.mk makes no folder of a program that differs, unless P4_PROVE is no" {
    local make=(make -s -f "$(pipefit --print-makefile)" PIPEFIT_BIN=bin/ router.tofino/manifest.json)
    copy_tools
    spoil mau-alloc allocated
    run -2 "${make[@]}"
    [[ $output == *'output differs is mau-alloc'*router.counterexample.stf*'Error 70'* && ! -e router.tofino ]]
    run -1 ir-run router.counterexample.stf router.linked
    run -2 "${make[@]}"
    "${make[@]}" P4_PROVE=no
    [[ -s router.tofino/manifest.json ]]
}

@test "an undecided part is named in one line, and the build succeeds" {
    copy_tools
    replace_tool ir-prove 'exec "$real" --work 0 "$@"'
    run -0 bin/pipefit -S router.p4
    [[ $output == 'ir-prove: undecided: '* && $output != *$'\n'* && -s router.tofino/pipe/router.bfa ]]
    run -0 make -s -f "$(pipefit --print-makefile)" PIPEFIT_BIN=bin/ router.tofino/manifest.json
    [[ $output == 'ir-prove: undecided: '* && ! -e router.counterexample.stf ]]
}

@test "a prover that gives no verdict is a fault" {
    local script
    copy_tools
    for script in 'exit 1' 'exit 2' 'exit 3' 'exit 70' 'kill -KILL $$' 'kill -PIPE $$'; do
        replace_tool ir-prove "$script"
        run -70 bin/pipefit -S router.p4
        [[ $output == *'error: ir-prove '* && -z $(ls router.tofino) ]]
    done
    run -2 make -s -f "$(pipefit --print-makefile)" PIPEFIT_BIN=bin/ router.tofino/manifest.json
    [[ $output == *'Error 70'* && ! -e router.tofino/manifest.json ]]
}

@test "the example's rewrite saves a stage and is proved, and its wrong one gives a test" {
    cp -R "$ROOT"/examples/{common,prove-an-edit} .
    cd prove-an-edit
    run -0 ./prove.sh
    [[ $output == 'before: pipe: 2/12 stages'*'after: pipe: 1/12 stages'*'proved: '*'the programs differ'* ]]
    is_refuted out.tofino/{before,wrong}.ir
}

@test "parser loops, sums, hashes and divisions are proved, and not left undecided" {
    local program
    for program in tofino2/{bounded-loop,counter-stack,option-loop,division,hard-to-prove} parser/{egress-residual,skip-by-length}; do
        compile "$PROGRAMS/$program.p4" --Wdisable --no-prove
        ir-prove out/temps/{midend,linked}.ir
    done
}
