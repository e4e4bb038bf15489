SCRIPT := edit.sh
include ../common/script.mk
