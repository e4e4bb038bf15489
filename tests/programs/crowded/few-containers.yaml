# Tofino 2 with one MAU group of each size, so that a small program fills it.
name: few-containers
base: tofino2
phv:
  containers:
    - {kind: normal, width: 8, count: 12, per_group: 12, per_deparser_group: 4}
    - {kind: normal, width: 16, count: 12, per_group: 12, per_deparser_group: 4}
    - {kind: normal, width: 32, count: 12, per_group: 12, per_deparser_group: 2}
    - {kind: mocha, width: 8, count: 4, per_group: 4, per_deparser_group: 4}
    - {kind: mocha, width: 16, count: 4, per_group: 4, per_deparser_group: 4}
    - {kind: mocha, width: 32, count: 4, per_group: 4, per_deparser_group: 2}
    - {kind: dark, width: 8, count: 4, per_group: 4, per_deparser_group: 1}
    - {kind: dark, width: 16, count: 4, per_group: 4, per_deparser_group: 1}
    - {kind: dark, width: 32, count: 4, per_group: 4, per_deparser_group: 1}
