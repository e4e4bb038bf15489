VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
# The codec reaches every record through its shape, which strict aliasing would forbid.
PROJECT_FLAGS := -std=c11 -fno-strict-aliasing -D_GNU_SOURCE -DPIPEFIT_VERSION='"$(VERSION)"' -Iinclude -I$(BUILD)/generated
# The allocators count bits all the time, and every x86-64 processor since 2008 has an instruction for it.
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
PROJECT_FLAGS += -mpopcnt
endif
# Starting processes is much of a small program's time, so a tool has little to load and nothing to relocate.
# Debian has no static libcbor, and its static libpcap needs many more. `make STATIC=` links all dynamically.
# libc comes before libm, which libcbor's ldexp would otherwise bring into every tool.
STATIC := -no-pie -static-libgcc -Wl,-z,noseparate-code,--gc-sections,-Bstatic
LIBRARIES := $(STATIC) -lfyaml -ljansson -lgmp -lunistring -lz -lcadical -lstdc++ -Wl,-Bdynamic,--as-needed -lcbor -lpcap -lc -lm

sources_in = $(sort $(shell find $(1) -name '*.c'))
objects_in = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources_in,$(1)))

FILTERS := $(patsubst tools/%/main.c,%,$(wildcard tools/*/main.c))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*.c))
LIBCOMMON := $(BUILD)/libcommon.a

SCRIPT_PARTS := $(addprefix tools/pipefit/,common.bash options.bash information.bash progress.bash folder.bash record.bash \
    publish.bash rounds.bash search.bash headroom.bash reports.bash assemble.bash proof.bash output.bash main.bash)
C_FILES = $(sort $(shell find include/pipefit libcommon tools tests -name '*.[ch]'))
# The parts of the orchestrator are checked as the one script that they become.
SHELL_FILES = .ci/run tools/setup.sh $(BUILD)/bin/pipefit tools/pipefit/completion.bash $(wildcard examples/*/*.sh tests/*.bash tests/*.bats tests/*.sh tests/*/*.sh)
FILES = $(filter %.c,$(C_FILES))

.PHONY: all bench clean dist install example fuzz lint mutants test test-sanitized tidy
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(FILTERS:%=$(BUILD)/bin/%) $(BUILD)/bin/pipefit $(BUILD)/share/pipefit/p4include $(BUILD)/share/pipefit/pipefit.mk $(LIBCOMMON)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embed-chips: $(call objects_in,libcommon/target/embed libcommon/base libcommon/codec)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/generated/chips.inc: $(BUILD)/embed-chips $(sort $(wildcard libcommon/target/*.yaml))
	@mkdir -p $(@D)
	$^ > $@

$(BUILD)/obj/libcommon/target/chip.o: $(BUILD)/generated/chips.inc

# ir-report carries its page inside, as arrays of bytes.
PAGE_PARTS := $(addprefix $(BUILD)/generated/page.,html.inc css.inc js.inc)
$(BUILD)/generated/page.%.inc: tools/ir-report/html/page.%
	@mkdir -p $(@D)
	od -An -v -tu1 $< | sed 's/[0-9]\+/&,/g' > $@

$(BUILD)/obj/tools/ir-report/html/page.o tidy: $(PAGE_PARTS)

$(LIBCOMMON): $(filter-out %/embed/main.o,$(call objects_in,libcommon))
	rm -f $@
	$(AR) rcs $@ $^

$(FILTERS:%=$(BUILD)/bin/%): $(BUILD)/bin/%: $$(call objects_in,tools/$$*) $(LIBCOMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(LIBCOMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/tests/generate: $(call objects_in,tests/generator) $(LIBCOMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

MUTATION_TOOLS := $(BUILD)/tests/mutate $(BUILD)/tests/scramble
$(BUILD)/tests/mutate: $(BUILD)/obj/tests/fuzz/mutate.o
$(MUTATION_TOOLS): $(BUILD)/tests/%: $(BUILD)/obj/tests/mutation/%.o $(LIBCOMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(LIBCOMMON) $(LIBRARIES)

example: all
	$(MAKE) -C examples/ipv4-router BIN='$(abspath $(BUILD))/bin/' test

SUITES := tests
test: all $(UNIT_TESTS) $(BUILD)/tests/generate $(MUTATION_TOOLS)
	PIPEFIT_BUILD='$(abspath $(BUILD))' bats --jobs "$$(nproc)" $(SUITES)

# A filter frees nothing before it exits, so leaks are not looked for. A finding aborts, so that no test can
# take it for a refusal.
test-sanitized:
	ASAN_OPTIONS=detect_leaks=0:abort_on_error=1 UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1 \
	    $(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all' \
	    LDFLAGS='-static-libasan -static-libubsan' test

# So many of each program that has a packet test.
MUTANTS := 25
mutants: all $(MUTATION_TOOLS)
	PIPEFIT_BUILD='$(abspath $(BUILD))' tests/mutation/run.sh 1 $(MUTANTS) $(patsubst %.stf,%.p4,$(wildcard tests/programs/*/*.stf))

bench: all
	tests/bench/run.sh $(BUILD) $(if $(PROGRAMS),'$(PROGRAMS)')

FUZZ_TARGETS := p4 ir chip hints stf
FUZZ_SECONDS := 900
# An empty list is NULL, and a loop may add 0 to that. Tracing comparisons costs more runs than it is worth.
FUZZ_FLAGS := -O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=pointer-overflow \
    -fno-sanitize-coverage=trace-cmp -fno-sanitize-recover=all -D__SANITIZE_ADDRESS__ \
    -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
FUZZERS := $(FUZZ_TARGETS:%=$(BUILD)/tests/fuzz-%)

# A whole filter as one object that shows only its main, renamed, so that one fuzzer can hold them all.
$(BUILD)/obj/whole/%.o: $$(call objects_in,tools/$$*)
	@mkdir -p $(@D)
	$(LD) -r --force-group-allocation -o $@ $^
	objcopy --redefine-sym main=$(subst -,_,$*)_main --keep-global-symbol $(subst -,_,$*)_main $@

$(BUILD)/tests/fuzz-p4: $(filter-out %/main.o,$(call objects_in,tools/p4-parse))
$(BUILD)/tests/fuzz-ir: $(BUILD)/obj/tests/fuzz/mutate.o $(patsubst %,$(BUILD)/obj/whole/%.o,$(filter-out p4-parse,$(FILTERS)))
$(BUILD)/tests/fuzz-stf: $(BUILD)/obj/whole/ir-run.o
$(FUZZERS): $(BUILD)/tests/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/harness.o $(LIBCOMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -Wl,--wrap=exit,--wrap=options_parse -o $@ $(filter %.o,$^) $(LIBCOMMON) $(LIBRARIES)

fuzz: all
	ASAN_OPTIONS=detect_leaks=0 $(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' $(FUZZ_TARGETS:%=$(BUILD)/fuzz/tests/fuzz-%)
	tests/fuzz/seeds.sh $(BUILD) $(BUILD)/fuzz
	tests/fuzz/run.sh $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# p4-parse finds the architecture's headers at ../share/pipefit/p4include from its own place.
$(BUILD)/share/pipefit/p4include:
	@mkdir -p $(@D) include/p4
	ln -sfnr include/p4 $@

$(BUILD)/share/pipefit/pipefit.mk: tools/pipefit/pipefit.mk
	install -Dm644 $< $@

# One file, so that it starts fast and can be linked under another name.
$(BUILD)/bin/pipefit: $(SCRIPT_PARTS)
	@mkdir -p $(@D)
	sed -e '/^source /d' -e '/^ *# /d' -e 's/@VERSION@/$(VERSION)/' $^ > $@
	chmod +x $@

tidy: $(BUILD)/generated/chips.inc
	printf '%s\n' $(FILES) | xargs -P "$$(nproc)" -I{} clang-tidy --quiet {} -- $(PROJECT_FLAGS)

lint: tidy $(BUILD)/bin/pipefit
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SHELL_FILES)
	mandoc -Tlint -Wwarning man/*

ARCHIVE := tar -c --sort=name --owner=0 --group=0 --numeric-owner --exclude-vcs-ignores --exclude='*.tofino' --exclude='*.tofino2'

# Each part finds the others from its own place, so an installed tree may be moved.
PREFIX ?= /usr/local
INSTALLED = '$(DESTDIR)$(PREFIX)'
install: all
	install -Dm755 -t $(INSTALLED)/bin $(FILTERS:%=$(BUILD)/bin/%) $(BUILD)/bin/pipefit
	install -Dm644 -t $(INSTALLED)/share/pipefit tools/pipefit/pipefit.mk
	install -Dm644 -t $(INSTALLED)/share/pipefit/p4include include/p4/*.p4
	install -Dm644 -t $(INSTALLED)/share/pipefit/p4include/tofino include/p4/tofino/*.p4
	install -Dm644 -t $(INSTALLED)/share/pipefit/chips libcommon/target/*.yaml
	for section in 1 5 7; do install -Dm644 -t $(INSTALLED)/share/man/man$$section man/*.$$section || exit; done
	install -Dm644 tools/pipefit/completion.bash $(INSTALLED)/share/bash-completion/completions/pipefit
	for tool in $(FILTERS); do ln -sf pipefit $(INSTALLED)/share/bash-completion/completions/$$tool || exit; done
	install -Dm644 -t $(INSTALLED)/share/doc/pipefit $(wildcard README.md LICENSE)
	$(ARCHIVE) examples | tar -x -C $(INSTALLED)/share/doc/pipefit

DISTRIBUTED := Makefile README.md $(wildcard LICENSE .ci .clang-* .gitignore) examples include libcommon man tests tools
dist:
	@mkdir -p $(BUILD)
	$(ARCHIVE) --transform 's,^,pipefit-$(VERSION)/,S' -zf $(BUILD)/pipefit-$(VERSION).tar.gz $(DISTRIBUTED)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
