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

# $(call pipefit_path,PATH) is one word for the shell, which no tool takes for an option.
pipefit_path = '$(if $(filter -%,$(firstword $(1))),./)$(subst ','\'',$(1))'
pipefit_tool = $(call pipefit_path,$(PIPEFIT_BIN)$(1))
pipefit_hints = $(foreach file,$(1),--hints $(call pipefit_path,$(file)))
pipefit_in = $(call pipefit_path,$<)
pipefit_out = $(call pipefit_path,$@)
pipefit_stem = $(call pipefit_path,$*)

%.parsed: %.p4
	$(call pipefit_tool,p4-parse) --target $(P4_TARGET) $(P4FLAGS) -MF $(pipefit_out).d -o $(pipefit_out) $(pipefit_in)

%.midend: %.parsed
	$(call pipefit_tool,ir-opt) $(pipefit_in) > $(pipefit_out)

define pipefit_pipe_rule
%.$(1).converted: %.midend $$(CONVERT_HINTS)
	$$(call pipefit_tool,ir-convert) --pipe $(1) $$(call pipefit_hints,$$(CONVERT_HINTS)) $$(pipefit_in) > $$(pipefit_out)
endef
$(foreach pipe,$(P4_PIPES),$(eval $(call pipefit_pipe_rule,$(pipe))))

%.clauses: %.converted $(CLAUSE_HINTS)
	$(call pipefit_tool,clause-form) $(CLAUSE_FLAGS) $(call pipefit_hints,$(CLAUSE_HINTS)) $(pipefit_in) > $(pipefit_out)

%.allocated: %.clauses $(PHV_HINTS)
	$(call pipefit_tool,phv-alloc) $(PHV_FLAGS) $(call pipefit_hints,$(PHV_HINTS)) --emit-partial $(pipefit_stem).partial \
	    $(pipefit_in) > $(pipefit_out)

%.placed: %.allocated
	$(call pipefit_tool,mau-alloc) $(MAU_FLAGS) --emit-hints $(pipefit_stem).advice.yaml \
	    --emit-partial $(pipefit_stem).partial $(pipefit_in) > $(pipefit_out)

%.bundled: %.placed
	$(call pipefit_tool,clause-form) $(pipefit_in) > $(pipefit_out)

%.linked: $(foreach pipe,$(P4_PIPES),%.$(pipe).bundled)
	$(call pipefit_tool,ir-link) $(foreach pipe,$(P4_PIPES),$(pipefit_stem).$(pipe).bundled) | \
	    $(call pipefit_tool,ir-check) > $(pipefit_out)

%.bfa: %.bundled
	$(call pipefit_tool,asm-emit) -o $(pipefit_out) $(pipefit_in)

%.html: %.bundled
	$(call pipefit_tool,ir-report) html $(pipefit_in) > $(pipefit_out)

# The manifest stands for the whole folder. Each pipe's tables get handles of their own.
%.$(P4_TARGET)/manifest.json: %.linked
	$(call pipefit_tool,api-emit) --all $(pipefit_stem).$(P4_TARGET) --installed-in $(pipefit_stem).$(P4_TARGET) $(pipefit_in)
	stem=$(pipefit_stem) index=0; for pipe in $(P4_PIPES); do \
	    folder=$$stem.$(P4_TARGET)/$$pipe; assembly=$$folder/$${stem##*/}.bfa; \
	    rm -f "$$folder"/tofino.bin "$$folder"/tofino2.bin "$$folder"/context.json; \
	    $(call pipefit_tool,asm-emit) --pipe $$pipe -o "$$assembly" $(pipefit_in) || exit; \
	    $(if $(BFAS),mkdir -p "$$folder"/logs && $(BFAS) --no-warn --target $(P4_TARGET) --table-handle-offset$$index \
	        $(BFAS_FLAGS) -o "$$folder" "$$assembly" || exit;) \
	    index=$$((index + 1)); \
	done

# The files that a program includes. Their rules must not become the default goal.
pipefit_goal := $(.DEFAULT_GOAL)
-include $(wildcard *.parsed.d $(addsuffix /*.parsed.d,$(P4_FOLDERS)))
.DEFAULT_GOAL := $(pipefit_goal)
