// Runs the system's C preprocessor.
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../bounds.h"
#include "pipefit/number.h"
#include "source.h"

enum { EXIT_NOT_FOUND = 127 };

// As assembly, cpp tolerates stray quotes and pastes such as `hdr.##name`, on which P4 programs rely.
// -Wcomment tells of a comment that swallows code, by a final backslash or a missing end.
// cpp would spend a quarter of its work on declaring the C library's built-in functions.
static const char *const CPP_COMMAND[] = {"cpp",
                                          "-x",
                                          "assembler-with-cpp",
                                          "-undef",
                                          "-nostdinc",
                                          "-fno-builtin",
                                          "-Wfatal-errors",
                                          "-Wno-trigraphs",
                                          "-Wcomment",
                                          "-ftrack-macro-expansion=0",
                                          "-fdiagnostics-column-unit=byte",
                                          "-dumpbase",
                                          "p4",
                                          "-D__p4c__=1",
                                          "-D__p4c_major__=9",
                                          "-D__p4c_minor__=13",
                                          "-D__p4c_patchlevel__=4"};

static const char *own_include_folder(void) {
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        diag_usage("cannot find where p4-parse is installed: %s", strerror(errno));
    const char *folder = text_format("%s/share/pipefit/p4include", dirname(dirname(program)));
    free(program);
    return folder;
}

// cpp would take a leading dash for an option, `@` for a file of options, and `=` or `$` for the system root.
static const char *plain_path(const char *path) {
    if (!*path || strchr("-@=$", *path))
        return text_format("./%s", path);
    return path;
}

// These choose files and warnings. Others would change the form of cpp's output, or have it write files.
static const char *checked_flag(const char *flag) {
    static const char *const STARTS[] = {"-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-W"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (text_starts_with(flag, STARTS[i]) && flag[strlen(STARTS[i])] && !text_starts_with(flag, "-Wp,"))
            return flag;
    if (!text_equal(flag, "-w"))
        diag_usage("cpp cannot be given `%s`; see p4-parse(1)", flag);
    return flag;
}

static TextList cpp_command(const char *path, const CppOptions *options) {
    TextList words = {0};
    for (size_t i = 0; i < COUNT_OF(CPP_COMMAND); i++)
        PUSH(words, CPP_COMMAND[i]);
    PUSH(words, text_format("-fmax-include-depth=%d", MAX_INCLUDE_DEPTH));
    if (diag_is_disabled("cpp"))
        PUSH(words, "-w");
    FOR_EACH (const char *, define, options->defines)
        if (*define)
            PUSH(words, text_format("-D%s", define));
    FOR_EACH (const char *, name, options->undefines)
        if (*name)
            PUSH(words, text_format("-U%s", name));
    FOR_EACH (const char *, folder, options->include_folders)
        PUSH(words, text_format("-I%s", plain_path(folder)));
    FOR_EACH (const char *, flag, options->others)
        PUSH(words, checked_flag(flag));
    PUSH(words, text_format("-I%s", own_include_folder()));
    PUSH(words, plain_path(path));
    PUSH(words, NULL);
    return words;
}

void require_text_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        diag_usage("cannot read %s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        diag_usage("cannot read %s: %s", path, strerror(EISDIR));
    if (!S_ISREG(status.st_mode))
        return;
    if (status.st_size > (off_t)MAX_SOURCE_MIB << 20)
        diag_fatal(EXIT_PROGRAM, (Pos){0}, "%s is larger than the limit of %d MiB", path, MAX_SOURCE_MIB);
    if (file_is_wide_or_binary(file_read(path)))
        diag_fatal(EXIT_PROGRAM, (Pos){path, 1, 1}, "this file is UTF-16 or binary; save it as UTF-8");
}

// Macros that multiply, or an #include of a device, would otherwise take all the memory that there is.
static noreturn void become_cpp(TextList command, int output) {
    struct rlimit memory;
    getrlimit(RLIMIT_AS, &memory);
    memory.rlim_cur = MIN(memory.rlim_cur, (rlim_t)MAX_CPP_MIB << 20);
    dup2(output, STDOUT_FILENO);
    setrlimit(RLIMIT_AS, &memory);
    execvp(command.at[0], (char **)command.at);
    _exit(EXIT_NOT_FOUND);
}

Blob preprocess(const char *path, const CppOptions *options) {
    require_text_file(path);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        diag_usage("cannot run the C preprocessor, cpp: %s", strerror(errno));
    signal(SIGCHLD, SIG_DFL); // were it ignored, as a parent may leave it, the status would be lost
    const TextList command = cpp_command(path, options);
    const pid_t child =
        vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork): it makes only system calls
    if (child == 0)
        become_cpp(command, ends[1]); // NOLINT(clang-analyzer-unix.Vfork)
    if (child < 0)
        diag_usage("cannot run the C preprocessor, cpp: %s", strerror(errno));
    close(ends[1]);
    Blob text;
    if (!file_drain(ends[0], (size_t)MAX_SOURCE_MIB << 20, &text))
        diag_usage("cannot read from the C preprocessor: %s", strerror(errno));
    const bool is_too_long = text.size > (size_t)MAX_SOURCE_MIB << 20;
    if (is_too_long)
        kill(child, SIGTERM);
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    if (is_too_long)
        diag_fatal(EXIT_PROGRAM, (Pos){path, 1, 1},
                   "with its includes and macros, the program is larger than the limit of %d MiB",
                   MAX_SOURCE_MIB);
    if (WIFSIGNALED(status))
        diag_fatal(EXIT_FAULT, (Pos){0}, "the C preprocessor was stopped: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == EXIT_NOT_FOUND)
        diag_usage("cannot run the C preprocessor, cpp; is it on the path?");
    if (WEXITSTATUS(status) != 0)
        exit(EXIT_PROGRAM);
    return text;
}
