// What the printers of a .bfa file share.
#ifndef ASM_EMIT_EMIT_H
#define ASM_EMIT_EMIT_H

#include "pipefit/describe.h"

typedef struct {
    FILE *out;
    Module *module;
    const Pipe *pipe;
    const Chip *chip;
    const struct Layout *layout;
} Emitter;

// A table's section is at depth 1, and its keys here.
enum { TABLE_DEPTH = 2 };

// One line, indented by two spaces for each step of `depth`.
void emit_line(const Emitter *emitter, uint32_t depth, const char *format, ...) PRINTF_LIKE(3, 4);

// The text as one word of the assembler's. A name that is one already stays as it is, and hdr.vlan[1]
// becomes hdr.vlan$1. Different names give different words.
const char *asm_word(const char *name);
// For a name that must be a word and also as bfrt.json has it. Exits 1 if it is no word.
const char *asm_public_word(const char *name, Pos pos);
// In double quotes. bfas hands such text on to context.json.
const char *asm_string(const char *text);
// The strings of @user_annotation, as a member of a `context_json`; NULL if there are none.
const char *user_annotations_text(AnnotationList annotations);
const char *asm_bool(bool value);
// [1, 2, 3]
const char *number_list(NumberList numbers);
// 10**1, with a star for each bit that the mask leaves out.
const char *ternary_digits(uint64_t value, uint64_t mask, uint32_t width);
// 8..15
const char *bit_range(uint32_t lo, uint32_t width);
// The name of a next table, which is END for NULL.
const char *asm_next(const LogicalTable *next);

#endif
