#!/bin/bash
# Compiles the router by the filters alone, and keeps the IR wherever it is worth a look.
set -eu -o pipefail
router=../ipv4-router/router
out=out.tofino
mkdir -p $out

p4-parse -I ../common $router.p4 | ir-opt | ir-convert | clause-form | ir-opt | tee $out/pipe.ir |
    phv-alloc | mau-alloc | clause-form | ir-link | ir-check >$out/linked.ir

# The files for the driver and for the assembler.
api-emit --all $out --installed-in $out $out/linked.ir
asm-emit $out/linked.ir >$out/pipe/router.bfa

# The dependencies are known before anything is allocated. Graphviz draws them: dot -Tsvg out.tofino/dep.dot
ir-dump --dependencies $out/pipe.ir >$out/dep.dot
ir-report why $out/linked.ir
ir-report html $out/linked.ir >$out/report.html

# The same packets run at any level.
ir-run $router.stf $out/pipe.ir
ir-run $router.stf $out/linked.ir
