SCRIPT := compile.sh
include ../common/script.mk
