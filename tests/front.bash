# Programs for the suites of the reports and the command line.

# small_program FILE: the frame of the tna-* cases, around the macros on standard input.
small_program() {
    { cat && echo "#include \"$PROGRAMS/cases/net.p4\""; } >"$1"
}

# big_router FILE SIZE: the router, with so many routes.
big_router() {
    cp "$ROOT"/examples/common/*.p4 .
    sed "s/size = 8192/size = $2/" "$ROOT/examples/ipv4-router/router.p4" >"$1"
}

# link_program NAME ARGUMENT... leaves NAME.ir.
link_program() {
    pipefit --stop-after ir-link --program-name "$1" -o . "${@:2}"
}

# A table whose name and whose neighbouring source would be markup in HTML, dot or a shell.
hostile_program() {
    sed -e 's/^        BODY$/t.apply();/' -e '/^    LOCALS$/r /dev/stdin' "$PROGRAMS/cases/net.p4" >"$1" <<'P4'
action send(PortId_t port) { tm.ucast_egress_port = port; }
@name("</script><img src=x>&amp;$(touch ran)") table t { /* <b id="leak">é</b> <!-- */
    key = { hdr.eth.dst[9:0] : exact; } actions = { send; } size = 512;
}
P4
}

# A copy of pipefit in bin, among links to the filters, of which a test may replace one.
copy_tools() {
    mkdir bin
    ln -s "$BUILD"/bin/* bin/
    cp --remove-destination "$BUILD/bin/pipefit" bin/
}

# The setup of a test that builds router.p4, and may replace tools in bin/.
setup_router_build() {
    cd "$BATS_TEST_TMPDIR" || return
    big_router router.p4 8192
    copy_tools
}

# replace_tool TOOL SCRIPT. The script finds the real tool in $real.
replace_tool() {
    rm -f "bin/$1"
    printf '#!/bin/bash\nreal=%q\n%s\n' "$BUILD/bin/$1" "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# fake_bfas [SCRIPT] writes ./bfas, which leaves its arguments in `assembled`, makes its two files and runs the script.
fake_bfas() {
    cat >bfas <<SCRIPT
#!/bin/bash
echo "\$@" >assembled
echo asm_version >"\${*: -2:1}/tofino.bin"
echo '{"build_date": "", "compiler_version": ""}' >"\${*: -2:1}/context.json"
${1:-}
SCRIPT
    chmod +x bfas
}

# For setup_file: the router at every level, of which use_router gives a test its own copy.
lower_router() {
    cd "$BATS_FILE_TMPDIR" || return
    big_router router.p4 8192
    lower router.p4
}

use_router() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.{ir,p4} .
}
