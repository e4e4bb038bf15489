SCRIPT := prove.sh
include ../common/script.mk
