# Tofino 2 with fewer stages.
name: tofino2m
base: tofino2
assembler: tofino2m
stages: 12
