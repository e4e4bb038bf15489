# The rules that every example shares. Its own Makefile sets PROGRAM.
# The tools are those of this tree if it is built, and otherwise those on the path.
BIN ?= $(wildcard ../../build/bin/)
TARGET ?= tofino
OUT := $(PROGRAM).$(TARGET)

.PHONY: all test clean

all: $(OUT)/bfrt.json

$(OUT)/bfrt.json: $(PROGRAM).p4
	$(BIN)pipefit --target $(TARGET) -I ../common -MD --save-temps -o $(OUT) $(P4FLAGS) $<

# The linked IR is the program as it is allocated and placed, so this tests the compiler's output too.
test: all
	$(BIN)ir-run $(PROGRAM).stf $(OUT)/temps/linked.ir

clean:
	rm -rf $(OUT)

-include $(OUT)/$(PROGRAM).d
