# A pattern rule for each level of Pipefit's IR, for GNU make. pipefit.mk(5) explains them.
#
#   include $(shell pipefit --print-makefile)
#   all: prog.tofino/manifest.json

PIPEFIT_BIN ?= $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../../bin)/
PIPEFIT_BIN := $(PIPEFIT_BIN)
P4_TARGET ?= tofino
P4_PIPES ?= pipe

.DELETE_ON_ERROR:
.SECONDARY:

pipefit_hints = $(addprefix --hints ,$(1))

%.parsed: %.p4
	$(PIPEFIT_BIN)p4-parse --target $(P4_TARGET) $(P4FLAGS) -MF $@.d -o $@ $<

%.midend: %.parsed
	$(PIPEFIT_BIN)ir-opt $< > $@

define pipefit_pipe_rule
%.$(1).converted: %.midend $$(CONVERT_HINTS)
	$$(PIPEFIT_BIN)ir-convert --pipe $(1) $$(call pipefit_hints,$$(CONVERT_HINTS)) $$< > $$@
endef
$(foreach pipe,$(P4_PIPES),$(eval $(call pipefit_pipe_rule,$(pipe))))

%.clauses: %.converted $(CLAUSE_HINTS)
	$(PIPEFIT_BIN)clause-form $(CLAUSE_FLAGS) $(call pipefit_hints,$(CLAUSE_HINTS)) $< > $@

%.allocated: %.clauses $(PHV_HINTS)
	$(PIPEFIT_BIN)phv-alloc $(PHV_FLAGS) $(call pipefit_hints,$(PHV_HINTS)) --emit-partial $*.partial $< > $@

%.placed: %.allocated
	$(PIPEFIT_BIN)mau-alloc $(MAU_FLAGS) --emit-hints $*.advice.yaml --emit-partial $*.partial $< > $@

%.bundled: %.placed
	$(PIPEFIT_BIN)clause-form $< > $@

%.linked: $(foreach pipe,$(P4_PIPES),%.$(pipe).bundled)
	$(PIPEFIT_BIN)ir-link $^ | $(PIPEFIT_BIN)ir-check > $@

%.bfa: %.bundled
	$(PIPEFIT_BIN)asm-emit $< > $@

%.html: %.bundled
	$(PIPEFIT_BIN)ir-report html $< > $@

# The manifest stands for the whole folder. Each pipe's tables get handles of their own.
%.$(P4_TARGET)/manifest.json: %.linked
	$(PIPEFIT_BIN)api-emit --all $(@D) --installed-in $(@D) $<
	index=0; for pipe in $(P4_PIPES); do \
	    $(PIPEFIT_BIN)asm-emit --pipe $$pipe $< > $(@D)/$$pipe/$(*F).bfa || exit; \
	    $(if $(BFAS),mkdir -p $(@D)/$$pipe/logs && $(BFAS) --target $(P4_TARGET) --table-handle-offset$$index \
	        $(BFAS_FLAGS) -o $(@D)/$$pipe $(@D)/$$pipe/$(*F).bfa || exit;) \
	    index=$$((index + 1)); \
	done

# The files that a program includes. Their rules must not become the default goal.
pipefit_goal := $(.DEFAULT_GOAL)
-include $(wildcard *.parsed.d $(addsuffix /*.parsed.d,$(P4_FOLDERS)))
.DEFAULT_GOAL := $(pipefit_goal)
