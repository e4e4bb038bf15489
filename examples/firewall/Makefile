PROGRAM := firewall
include ../common/example.mk
