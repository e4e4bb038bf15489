# A pattern rule for each level of Pipefit's IR, for GNU make. pipefit.mk(5) explains them.
#
#   include $(shell pipefit --print-makefile)
#   all: prog.tofino/manifest.json

PIPEFIT_BIN ?= $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../../bin)/
PIPEFIT_BIN := $(PIPEFIT_BIN)
P4_TARGET ?= tofino
P4_PIPES ?= pipe
P4_PROVE ?= yes
P4_BACKTRACK ?= yes

pipefit_goal := $(.DEFAULT_GOAL)

.DELETE_ON_ERROR:
.PHONY: pipefit-always

# Every step's file is kept. .SECONDARY would do that too, but make would then always take the settings for changed.
.PRECIOUS: %.parsed %.midend $(foreach pipe,$(P4_PIPES),%.$(pipe).converted) %.clauses \
    %.allocated %.placed %.bundled %.linked %.proved

# $(call pipefit_path,PATH) is one word for the shell, which no tool takes for an option.
pipefit_quoted = '$(subst ','\'',$(1))'
pipefit_path = $(call pipefit_quoted,$(if $(filter -%,$(firstword $(1))),./)$(1))
pipefit_tool = $(call pipefit_path,$(PIPEFIT_BIN)$(1))
pipefit_hints = $(foreach file,$(1),--hints $(call pipefit_path,$(file)))
pipefit_in = $(call pipefit_path,$<)
pipefit_out = $(call pipefit_path,$@)
pipefit_stem = $(call pipefit_path,$*)
# Ends a command. Make does not delete a precious file, so it must appear whole or not at all.
pipefit_into = > $(pipefit_out).part && mv -f $(pipefit_out).part $(pipefit_out) || \
    { status=$$?; rm -f $(pipefit_out).part $(pipefit_out); exit $$status; }

# Each step's command, but for its files.
pipefit_parsed = $(call pipefit_tool,p4-parse) --target $(P4_TARGET) $(P4FLAGS)
pipefit_converted = $(call pipefit_tool,ir-convert) $(call pipefit_hints,$(CONVERT_HINTS))
pipefit_clauses = $(call pipefit_tool,clause-form) $(CLAUSE_FLAGS) $(call pipefit_hints,$(CLAUSE_HINTS))
pipefit_allocated = $(call pipefit_tool,phv-alloc) $(PHV_FLAGS) $(call pipefit_hints,$(PHV_HINTS))
pipefit_placed = $(call pipefit_tool,mau-alloc) $(MAU_FLAGS)
pipefit_backtrack = $(P4_BACKTRACK)
pipefit_linked = $(call pipefit_tool,ir-link) $(foreach pipe,$(P4_PIPES),$(pipefit_stem).$(pipe).bundled)
pipefit_folder = $(call pipefit_tool,pipefit) $(if $(BFAS),--assembler $(call pipefit_quoted,$(BFAS)) \
    -Xassembler $(call pipefit_quoted,--no-warn $(BFAS_FLAGS)),--no-assemble)

# STEM.STEP.settings holds that command, and is written only when the command changes, so that the step can depend
# on it. The recipe expands to nothing, and its `+` has `make -n` and `make -q` look at the file afterwards.
pipefit_differ = $(subst x$(1),,x$(2))$(subst x$(2),,x$(1))
pipefit_note = $(if $(call pipefit_differ,$(strip $(file <$@)),$(strip $(1))),$(file >$@,$(1)))
define pipefit_settings_rule
.PRECIOUS: %.$(1).settings
%.$(1).settings: pipefit-always
	+$$(call pipefit_note,$$(pipefit_$(1)))
endef
$(foreach step,parsed converted clauses allocated placed backtrack linked folder,$(eval $(call pipefit_settings_rule,$(step))))

%.parsed: %.p4 %.parsed.settings
	$(pipefit_parsed) -MF $(pipefit_out).d -MT $(pipefit_out) $(pipefit_in) $(pipefit_into)

%.midend: %.parsed
	$(call pipefit_tool,ir-opt) $(pipefit_in) $(pipefit_into)

define pipefit_pipe_rule
%.$(1).converted: %.midend %.$(1).converted.settings $$(CONVERT_HINTS)
	$$(pipefit_converted) --pipe $(1) $$(pipefit_in) $$(pipefit_into)
endef
$(foreach pipe,$(P4_PIPES),$(eval $(call pipefit_pipe_rule,$(pipe))))

%.clauses: %.converted %.clauses.settings $(CLAUSE_HINTS)
	$(pipefit_clauses) $(pipefit_in) $(pipefit_into)

# Going back to an earlier tool is left to pipefit, which gets the same flags and starts again from STEM.midend.
pipefit_pass = $(foreach word,$(2),-X$(1) $(word))
pipefit_midend = $(call pipefit_path,$(basename $*).midend)
pipefit_rounds = $(call pipefit_tool,pipefit) --optimised $(subst .,,$(suffix $*)) -o $(pipefit_stem).rounds \
    --program-name best $(call pipefit_pass,ir-convert,$(call pipefit_hints,$(CONVERT_HINTS))) \
    $(call pipefit_pass,clause-form,$(CLAUSE_FLAGS) $(call pipefit_hints,$(CLAUSE_HINTS))) \
    $(call pipefit_pass,phv-alloc,$(PHV_FLAGS) $(call pipefit_hints,$(PHV_HINTS))) \
    $(call pipefit_pass,mau-alloc,$(MAU_FLAGS))

# $(call pipefit_or_go_back,TOOL,TEST) ends a command. If that does not fit, or the shell's test holds, the target is
# what the best of pipefit's rounds has after the tool. The first attempt's errors show only if none fits.
pipefit_or_go_back = > $(pipefit_out).part 2> $(pipefit_out).log; status=$$?; \
    if [ $(P4_BACKTRACK) != no ] && [ -e $(pipefit_midend) ] && { [ $$status = 3 ] || { [ $$status = 0 ] && $(2); }; }; then \
    if $(pipefit_rounds) --stop-after $(1) -- $(pipefit_midend) 2> $(pipefit_out).rounds; then \
    [ $$status = 0 ] || : > $(pipefit_out).log; mv -f $(pipefit_stem).rounds/best.ir $(pipefit_out).part; status=$$?; \
    else status=$$?; [ $$status = 3 ] || mv -f $(pipefit_out).rounds $(pipefit_out).log; fi; fi; \
    cat $(pipefit_out).log >&2; rm -rf $(pipefit_out).log $(pipefit_out).rounds $(pipefit_stem).rounds; \
    [ $$status = 0 ] && mv -f $(pipefit_out).part $(pipefit_out) || { rm -f $(pipefit_out).part $(pipefit_out); exit $$status; }

%.allocated: %.clauses %.allocated.settings $(PHV_HINTS)
	rm -f $(pipefit_stem).phv-advice.yaml; $(pipefit_allocated) --emit-hints $(pipefit_stem).phv-advice.yaml \
	    --emit-partial $(pipefit_stem).partial $(pipefit_in) $(call pipefit_or_go_back,phv-alloc,false)

%.placed: %.allocated %.placed.settings %.backtrack.settings
	rm -f $(pipefit_stem).advice.yaml; $(pipefit_placed) --emit-hints $(pipefit_stem).advice.yaml \
	    --emit-partial $(pipefit_stem).partial $(pipefit_in) \
	    $(call pipefit_or_go_back,mau-alloc,{ [ -e $(pipefit_stem).advice.yaml ] || [ -e $(pipefit_stem).phv-advice.yaml ]; })

%.bundled: %.placed
	$(call pipefit_tool,clause-form) $(pipefit_in) $(pipefit_into)

%.linked: $(foreach pipe,$(P4_PIPES),%.$(pipe).bundled) %.linked.settings
	$(pipefit_linked) | $(call pipefit_tool,ir-check) $(pipefit_into)

# The files in between, by which ir-prove finds the first tool whose output differs.
pipefit_pipe_steps = --step ir-convert=$(pipefit_stem).$(1).converted --step clause-form=$(pipefit_stem).$(1).clauses \
    --step phv-alloc=$(pipefit_stem).$(1).allocated --step mau-alloc=$(pipefit_stem).$(1).placed \
    --step clause-form=$(pipefit_stem).$(1).bundled
pipefit_steps = --step ir-opt=$(pipefit_stem).midend $(foreach pipe,$(P4_PIPES),$(call pipefit_pipe_steps,$(pipe))) \
    --step ir-link=$(pipefit_stem).linked

# Status 3 has named a part that is undecided, and the build goes on.
%.proved: %.parsed %.linked
	$(call pipefit_tool,ir-prove) --quiet $(pipefit_steps) $(pipefit_in) $(pipefit_stem).linked \
	    > $(pipefit_stem).counterexample.stf; status=$$?; \
	    if [ -s $(pipefit_stem).counterexample.stf ]; then echo The test is in $(pipefit_stem).counterexample.stf >&2; \
	    else rm -f $(pipefit_stem).counterexample.stf; fi; \
	    case $$status in 0 | 3) touch $(pipefit_out) ;; *) rm -f $(pipefit_out); exit 70 ;; esac

%.bfa: %.bundled
	$(call pipefit_tool,ir-check) --quiet $(pipefit_in)
	$(call pipefit_tool,asm-emit) -o $(pipefit_out) $(pipefit_in)

%.html: %.bundled
	$(call pipefit_tool,ir-report) html $(pipefit_in) > $(pipefit_out)

# The manifest stands for the whole folder.
pipefit_comma := ,
%.$(P4_TARGET)/manifest.json: %.linked %.folder.settings $(if $(filter no,$(P4_PROVE)),,%.proved)
	$(pipefit_folder) --linked $(subst $() ,$(pipefit_comma),$(strip $(P4_PIPES))) \
	    -o $(pipefit_stem).$(P4_TARGET) $(pipefit_in)

# The files that a program includes. Their rules must not become the default goal.
-include *.parsed.d $(addsuffix /*.parsed.d,$(P4_FOLDERS))
.DEFAULT_GOAL := $(pipefit_goal)
