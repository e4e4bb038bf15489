# The rules of the examples that are scripts. Each works in a folder of its own, out.tofino.
# The tools are those of this tree if it is built, and otherwise those on the path.
export PATH := $(abspath ../../build/bin):$(PATH)

.PHONY: test clean

test:
	./$(SCRIPT)

clean:
	rm -rf out.tofino
