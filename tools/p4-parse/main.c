// p4-parse: P4-16 source to the `midend` level.
#include "check/check.h"
#include "flags.h"
#include "lower/lower.h"
#include "pipefit/chip.h"
#include "pipefit/filter.h"

static CppOptions cpp;
static const char *target = "tofino", *chip_file, *output, *depfile, *depfile_target, *program_name,
                  *architecture, *outline, *input_list;
static TextList command_line, assumptions, other_inputs;
static bool only_checks, only_preprocesses, replays;

static const Option OPTIONS[] = {
    {"target", 0, "CHIP", "tofino (the default), tofino2, tofino2m or tofino2u", .text = &target},
    {"arch", 0, "NAME", "tna, t2na or default", .text = &architecture},
    {"command-line", 0, "FLAG", "as if the program said @command_line(\"FLAG\")", .texts = &command_line},
    {"assume", 0, "NAME,...", "promise that where the chip differs so, it never matters",
     .texts = &assumptions},
    {"chip", 0, "FILE", "compile for the variant that this YAML file describes", .text = &chip_file},
    {"xnack", 0, NULL, "make every clause safe to run twice", .flag = &replays},
    {NULL, 'I', "DIR", "look for included files here too", .texts = &cpp.include_folders},
    {NULL, 'D', "NAME[=VALUE]", "define a macro", .texts = &cpp.defines},
    {NULL, 'U', "NAME", "undefine a macro", .texts = &cpp.undefines},
    {"cpp", 0, "FLAG", "give the preprocessor this -includeFILE, -WNAME or the like", .texts = &cpp.others},
    {NULL, 'E', NULL, "print the preprocessed source, and stop", .flag = &only_preprocesses},
    {"check", 0, NULL, "check types, and stop", .flag = &only_checks},
    {"program-name", 0, "NAME", "the control plane's name for the program", .text = &program_name},
    {"output", 'o', "FILE", "write here, not to standard output", .text = &output},
    {"outline", 0, "FILE", "list the pipes and the words of @command_line here", .text = &outline},
    {"depfile", 0, "FILE", "list the files read, for make; also -MF FILE, or -MD", .text = &depfile},
    {"depfile-target", 0, "NAME", "the target of that rule; also -MT NAME", .text = &depfile_target},
    {"depend", 0, "FILE", "list this file in that rule too", .texts = &other_inputs},
    {"list-inputs", 0, "FILE", "list the files read here, each ended by a NUL", .text = &input_list},
    {0},
};

static const Tool TOOL = {
    .name = "p4-parse",
    .operands = "PROGRAM.p4",
    .summary = "Preprocess, check, instantiate and inline a P4-16 program.",
    .min_operands = 1,
    .max_operands = 1,
    .options = OPTIONS,
    .modes = (const ToolMode[]){{.takes = "p4", .gives = "midend"}, {0}},
};

// getopt would read cpp's -MD, -MF and -MT as runs of letters.
static void respell_make_options(int argc, char **argv) {
    for (int i = 1; i < argc && !text_equal(argv[i], "--"); i++) {
        if (text_equal(argv[i], "-MD")) {
            argv[i] = text_format("--depfile=%s", depfile ? depfile : "");
        } else if (text_starts_with(argv[i], "-MF")) {
            const char *attached = argv[i] + strlen("-MF");
            depfile = *attached ? attached : argv[i + 1];
            argv[i] = text_format("--depfile%s", text_prefixed("=", attached));
        } else if (text_starts_with(argv[i], "-MT")) {
            argv[i] = text_format("--depfile-target%s", text_prefixed("=", argv[i] + strlen("-MT")));
        }
    }
}

static const char *stem_of(const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    const size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    char *stem = text_copy(name, length);
    stem[text_valid_length(stem, strlen(stem))] = '\0';
    return stem;
}

static void check_architecture(const Chip *chip) {
    if (!architecture || text_equal(architecture, "default") || text_equal(architecture, "tna") ||
        text_equal(architecture, chip->architecture))
        return;
    if (text_equal(architecture, "t2na"))
        diag_usage("the architecture `t2na` needs --target tofino2");
    diag_usage("the architecture `%s` is not supported; Pipefit compiles tna and t2na", architecture);
}

static noreturn void refuse_target(void) {
    if (text_equal(target, "tofino2a0"))
        diag_usage("the target `tofino2a0` is not supported: the deparser of that first part has errata that "
                   "Pipefit does not work round");
    diag_usage("there is no target `%s`; use tofino, tofino2, tofino2m or tofino2u", target);
}

static Module *new_module(const char *path) {
    const char *program = program_name ? program_name : stem_of(path);
    Module *module =
        MAKE(Module, .level = LEVEL_MIDEND, .target = target, .api = MAKE(Api, .program = program));
    if (chip_file) {
        module->variant = chip_load(chip_file);
        module->target = module->variant->name;
    }
    const Chip *chip = module_chip(module);
    if (!chip)
        refuse_target();
    check_architecture(chip);
    module->api->architecture =
        architecture && !text_equal(architecture, "default") ? architecture : chip->architecture;
    module_set_feature(module, FEATURE_REPLAY, replays || chip->replay);
    INSERT(cpp.defines, 0, text_format("__TARGET_TOFINO__=%u", chip->generation));
    if (chip->variant)
        INSERT(cpp.defines, 0, text_format("__TOFINO2_VARIANT__=%u", chip->variant));
    return module;
}

static void list_dependencies(const char *path, TextList files) {
    const char *stem = stem_of(path);
    if (chip_file)
        PUSH(files, chip_file);
    FOR_EACH (const char *, file, other_inputs)
        PUSH(files, file);
    const char *rule_file = depfile;
    if (text_equal(depfile, "-"))
        rule_file = NULL;
    else if (!*depfile)
        rule_file = text_format("%s.d", stem);
    const char *rule_target = depfile_target;
    if (!rule_target)
        rule_target = output ? output : text_format("%s.midend", stem);
    write_depfile(rule_file, rule_target, files);
}

static void list_inputs(TextList files) {
    TextStream stream;
    FILE *out = text_open(&stream);
    FOR_EACH (const char *, file, files)
        fwrite(file, 1, strlen(file) + 1, out);
    file_write(input_list, text_close(&stream));
}

// The annotation holds for the whole program, so every pipe has it.
static void write_outline(const Module *module) {
    TextStream stream;
    FILE *out = text_open(&stream);
    FOR_EACH (const Pipe *, pipe, module->pipes)
        fprintf(out, "pipe %s\n", pipe->name);
    FOR_EACH (const Annotation *, annotation, module->pipes.at[0]->annotations)
        for (uint32_t i = 0; text_equal(annotation->name, "command_line") && i < annotation->args.len; i++)
            fprintf(out, "flag %s\n", annotation->args.at[i]);
    file_write(outline, text_close(&stream));
}

int main(int argc, char **argv) {
    respell_make_options(argc, argv);
    const char *path = options_parse(&TOOL, argc, argv).at[0];
    FOR_EACH (const char *, names, assumptions)
        PUSH(command_line, text_format("--assume=%s", names));
    add_command_line(NEW(Pipe), command_line); // so that a wrong flag is refused before the source is read
    Module *module = new_module(path);
    const Blob text = preprocess(path, &cpp);
    if (only_preprocesses) {
        if (output)
            lex(text, path); // this reads the included files, which file_write then spares
        file_write(output, text);
        return 0;
    }
    const LexedSource source = lex(text, path);
    if (input_list)
        list_inputs(source.files);
    Ast *ast = parse(source.tokens);
    check_program(ast);
    diag_stop_on_errors();
    if (!only_checks) {
        lower_program(ast, module);
        FOR_EACH (Pipe *, pipe, module->pipes)
            add_command_line(pipe, command_line);
        filter_write(module, output);
        if (outline)
            write_outline(module);
    }
    if (depfile)
        list_dependencies(path, source.files);
    return 0;
}
