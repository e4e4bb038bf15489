#!/bin/bash
# Compiles the router with and without hints.yaml, and shows what the hints moved.
set -eu -o pipefail
router=../ipv4-router/router
out=out.tofino

pipefit -I ../common --stop-after ir-link -o $out/plain $router.p4
pipefit -I ../common --stop-after ir-link -o $out/steered --hints hints.yaml $router.p4
ir-report diff $out/plain/router.ir $out/steered/router.ir

# A hint changes where things lie, and never what the program does.
ir-run $router.stf $out/steered/router.ir
