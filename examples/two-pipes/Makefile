# pipefit compiles the pipes side by side, and gives each a folder of its own.
PROGRAM := two_pipes
include ../common/example.mk
