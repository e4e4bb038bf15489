// Runs a thread's parser, control and deparser, each in the lowest form that the IR has. chip/ runs placed
// tables, parser rows and dictionaries, and program/ runs the earlier forms.
#include "pass.h"

#include "chip/chip.h"
#include "pipefit/parde.h"
#include "program/program.h"

bool pass_parse(Pass *pass) {
    const Bundle *bundle = pass->program->pipe->bundle;
    const bool is_error_read = bundle ? run_rows(pass, bundle) : run_parser(pass);
    if (pass->parser_error)
        pass_trace(pass, "parser error 0x%x", pass->parser_error);
    return !pass->parser_error || is_error_read || pass->thread->gress != GRESS_INGRESS;
}

void pass_control(Pass *pass) {
    pass->has_stopped = false;
    if (pass->device->module->level >= LEVEL_PLACED)
        run_stages(pass, pass->program->pipe->placement);
    else
        run_stmts(pass, pass->thread->control);
}

void pass_deparse(Pass *pass) {
    pass->has_stopped = false;
    if (pass->program->pipe->bundle)
        run_dictionary(pass, pass->program->pipe->bundle);
    else
        run_deparser(pass);
}

uint32_t pass_parser_number(const Pass *pass) {
    const Chip *chip = pass->device->chip;
    const uint32_t chosen = pass->device->ports[pass->port].parser;
    if (!chosen) {
        const uint32_t place = pass->port & low_mask(PORT_BITS_IN_PIPE);
        return default_parser(pass->thread, place * chip->parser->count * chip->pipes / MAX(chip->ports, 1));
    }
    FOR_EACH (const Parser *, parser, pass->thread->parsers)
        FOR_EACH (uint32_t, slot, parser->slots)
            if (slot == chosen - 1)
                return parser_index;
    return 0;
}

void pass_trace(const Pass *pass, const char *format, ...) {
    if (!pass->device->options.traces)
        return;
    va_list arguments;
    va_start(arguments, format);
    printf("#   %s: %s\n", Gress_name(pass->thread->gress), text_vformat(format, arguments));
    va_end(arguments);
}
