// --try-size, by which pipefit --headroom asks whether a larger table would fit.
#include "resize.h"

static Table *table_named(const Pipe *pipe, const char *name) {
    FOR_EACH (Table *, table, pipe->tables)
        if (text_equal(table->name, name))
            return table;
    diag_usage("pipe %s has no table `%s`", pipe->name, name);
}

void resize_tables(const Pipe *pipe, TextList requests) {
    FOR_EACH (const char *, request, requests) {
        const char *sign = strrchr(request, '=');
        Bits size;
        if (!sign || !bits_parse(32, sign + 1, &size))
            diag_usage("--try-size takes TABLE=SIZE, not '%s'", request);
        table_named(pipe, text_copy(request, (size_t)(sign - request)))->size = (uint32_t)bits_low(size);
    }
}
