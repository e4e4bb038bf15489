# Tofino 2, under the name of its part with all 20 stages.
name: tofino2u
base: tofino2
assembler: tofino2u
