PROGRAM := router
include ../common/example.mk
