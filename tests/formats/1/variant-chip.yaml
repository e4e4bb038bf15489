# A description that changes a built-in one.
version: 1
name: variant
base: tofino2
stages: 7
stage: {tcam_columns: 1}
