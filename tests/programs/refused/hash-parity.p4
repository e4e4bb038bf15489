#include "../tables.p4"

@gfm_parity_enable // error: @gfm_parity_enable is not supported
INGRESS {
    apply { FORWARD; }
}

TABLES_MAIN
