#!/bin/bash
# Proves that a rewrite, which saves a stage, changes nothing else. Then gets a test from one that is slightly wrong.
set -eu -o pipefail
out=out.tofino
mkdir -p $out

for name in before after; do
    pipefit -I ../common --stop-after ir-link -o $out/$name $name.p4
    echo "$name: $(ir-report summary $out/$name/$name.ir)"
done

# The front end's output is enough, so a program need not fit to be compared.
p4-parse -I ../common before.p4 >$out/before.ir
p4-parse -I ../common after.p4 | ir-prove $out/before.ir

# The wrong bit of drop_ctl stops only the copy for the CPU. Status 1 says that the programs differ.
sed 's/drop_ctl\[0:0\]/drop_ctl[1:1]/' after.p4 >$out/wrong.p4
p4-parse -I ../common $out/wrong.p4 >$out/wrong.ir
ir-prove $out/before.ir $out/wrong.ir >$out/difference.stf || (($? == 1))
cat $out/difference.stf

# The first program passes the test, and the second fails it.
ir-run $out/difference.stf $out/before.ir
ir-run $out/difference.stf $out/wrong.ir || (($? == 1))
