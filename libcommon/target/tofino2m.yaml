# Tofino 2 with fewer stages.
name: tofino2m
base: tofino2
assembler: tofino2m
variant: 2
stages: 12
power: {budget: 31}
