# One rule for each tool, from pipefit.mk. After a change to phv.yaml, make starts again at phv-alloc.
# The tools are those of this tree if it is built, and otherwise those on the path.
BIN ?= $(wildcard ../../build/bin/)

P4FLAGS := -I ../common
PHV_HINTS := phv.yaml
include $(shell $(BIN)pipefit --print-makefile)

.PHONY: all test clean

all: reflector.tofino/manifest.json reflector.pipe.html

test: all
	$(PIPEFIT_BIN)ir-run reflector.stf reflector.linked

clean:
	rm -rf reflector.tofino reflector.parsed* reflector.midend reflector.pipe.* reflector.linked reflector.proved \
	    *.counterexample.stf *.settings
