// Messages to the user, and exit codes.
#ifndef PIPEFIT_DIAG_H
#define PIPEFIT_DIAG_H

#include <stdnoreturn.h>

#include "pipefit/text.h"

typedef enum {
    EXIT_PROGRAM = 1, // the program is wrong or unsupported
    EXIT_USAGE = 2,   // wrong usage, or input that is not IR of the right level
    EXIT_NO_FIT = 3,
    EXIT_FAULT = 70, // a fault of ours
} ExitCode;

// A place in the user's source, counted from 1, the column in bytes. Zeroed if there is none.
typedef struct {
    const char *file;
    uint32_t line, column;
} Pos;

// The name that stands before a message with no position.
void diag_set_tool(const char *name);

// These print `file:line:col: error: ...`, the source line and a caret, and return.
void diag_error(Pos pos, const char *format, ...) PRINTF_LIKE(2, 3);
void diag_note(Pos pos, const char *format, ...) PRINTF_LIKE(2, 3);
// `name` is what --Wdisable and --Werror take. Returns false if the warning is disabled.
bool diag_warning(Pos pos, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);

// A NULL name means every warning.
void diag_disable_warning(const char *name);
void diag_promote_warning(const char *name);
bool diag_is_disabled(const char *name);

uint32_t diag_error_count(void);
// For a process that handles many inputs, as a fuzzer does.
void diag_forget_errors(void);
// Exits 1 if an error was reported.
void diag_stop_on_errors(void);

noreturn void diag_fatal(ExitCode code, Pos pos, const char *format, ...) PRINTF_LIKE(3, 4);
noreturn void diag_usage(const char *format, ...) PRINTF_LIKE(1, 2);
// For what cannot happen unless the compiler is wrong. Never for anything that a user's input can cause.
noreturn void diag_fault(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
