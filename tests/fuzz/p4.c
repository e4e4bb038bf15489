// The P4 parser, checker and lowering. An input is what follows tna.p4 in a preprocessed program.
#include "../../tools/p4-parse/check/check.h"
#include "../../tools/p4-parse/lower/lower.h"
#include "fuzz.h"
#include "pipefit/codec.h"
#include "pipefit/filter.h"

static Blob architecture;

// A line marker would make the lexer read the file that it names.
static void blank_out_markers(char *text) {
    for (char *hash = text; (hash = strchr(hash, '#')); hash++)
        if (hash[1] != '}')
            *hash = ' ';
}

void fuzz_prepare(void) {
    architecture = file_read("architecture.p4");
}

void fuzz_run(Blob input) {
    char *text = text_format("%s%s", architecture.data, input.data);
    blank_out_markers(text + architecture.size);
    Ast *ast = parse(lex((Blob){text, strlen(text)}, "input.p4").tokens);
    check_program(ast);
    diag_stop_on_errors();
    Module *module = MAKE(Module, .target = "tofino", .api = NEW(Api));
    lower_program(ast, module);
    diag_stop_on_errors();
    codec_encode(SHAPE_Module, module);
    const TextList breaches = ir_verify(module);
    if (breaches.len)
        diag_fault("%s", breaches.at[0]);
}
