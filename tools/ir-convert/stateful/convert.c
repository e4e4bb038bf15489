// Brings the externs that have memory to the form that the chip runs.
#include "stateful.h"

void convert_externs(Module *module, Pipe *pipe) {
    (void)module;
    FOR_EACH (const Extern *, unit, pipe->externs)
        if (unit->spec->kind == EXTERN_REGISTER_ACTION)
            diag_error(unit->pos, "register actions are not supported yet");
    diag_stop_on_errors();
}
