PROGRAM := l2_switch
include ../common/example.mk
