#!/bin/bash
# Edits the router's IR as text, to see what eight times as many routes would cost.
set -eu -o pipefail
router=../ipv4-router/router
out=out.tofino
mkdir -p $out

finish() {
    clause-form | phv-alloc | mau-alloc | clause-form
}

p4-parse -I ../common $router.p4 | ir-opt | ir-convert >$out/pipe.ir
ir-dump --yaml $out/pipe.ir >$out/pipe.yaml

# Any editor will do. The size stands in the table, and in what the control plane is told of it.
sed 's/size: 8192/size: 65536/' $out/pipe.yaml >$out/edited.yaml

finish <$out/pipe.ir >$out/before.ir
ir-load $out/edited.yaml | finish >$out/after.ir
ir-report diff $out/before.ir $out/after.ir
ir-run $router.stf $out/after.ir
