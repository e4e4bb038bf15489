SCRIPT := steer.sh
include ../common/script.mk
