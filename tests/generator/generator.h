// Random P4 programs whose every packet has one right answer: nothing reads a header that may be invalid.
//
// Each call that draws is a statement of its own, since C leaves the order of arguments open, and a seed must
// give the same program under any compiler.
#ifndef TESTS_GENERATOR_H
#define TESTS_GENERATOR_H

#include "pipefit/bits.h"
#include "pipefit/number.h"
#include "pipefit/text.h"

void seed_random(uint64_t seed);
// From 0 to below `limit`.
uint32_t draw(uint32_t limit);
uint32_t draw_between(uint32_t least, uint32_t greatest);
bool chance(uint32_t percent);
#define DRAW_FROM(array) ((array)[draw(COUNT_OF(array))])
uint32_t draw_width(void);
Bits draw_bits(uint32_t width);
// Often one of a few edge values, so that packets, entries and constants meet.
Bits draw_value(uint32_t width);

typedef struct {
    const char *name;
    uint32_t width;
} Variable;

typedef LIST_OF(Variable) VariableList;

typedef enum { SPELLING_PLAIN, SPELLING_SWAPPED, SPELLING_NEGATED, SPELLING_TEMPORARY } Spelling;

// False if no spelling has this name.
bool choose_spelling(const char *name);
const char *spell_binary(const char *left, const char *name, const char *right);
const char *spell_assignment(Variable target, const char *value);

typedef struct {
    const char *name; // hdr.h1
    VariableList fields;
} Header;

typedef LIST_OF(Header) HeaderList;

// What both threads parse. The first header is always there.
typedef struct {
    HeaderList headers; // with the elements of the stack, if there is one
    uint32_t plain_count, stack_size;
    VariableList metadata;
} Format;

Format draw_format(void);
void print_types(FILE *out, const Format *format);
// The states from `first` on.
void print_states(FILE *out, const Format *format);
const char *draw_packet(const Format *format);

// What a statement may name.
typedef struct {
    VariableList fields;
    VariableList parameters;
} Scope;

// The fields that every packet has.
Scope common_scope(const Format *format);
Variable draw_field(const Scope *scope);
// A field, or some bits of one.
Variable draw_target(const Scope *scope);
const char *constant_text(Bits value);
const char *draw_expression(const Scope *scope, uint32_t width, uint32_t depth);
const char *draw_condition(const Scope *scope, uint32_t depth);

typedef struct {
    const Format *format;
    const char *name;
    TextList declarations;
    TextList setup, checks; // commands of the test script, before and after its packets
    uint32_t serial;
    uint32_t budget; // how many more statements it may have
    bool is_tangled;
} Control;

const char *new_name(Control *control, const char *stem);
const char *draw_assignment(const Scope *scope);
// These declare what they need, and return a statement. `apply` is a table's call, without what follows it.
typedef struct {
    const char *apply;
    TextList actions;
    bool has_key;
} Table;

Table draw_table(Control *control, const Scope *scope);
const char *draw_hash(Control *control, const Scope *scope);
const char *draw_register(Control *control, const Scope *scope);
const char *draw_counter(Control *control, const Scope *scope);
typedef const char *StatementDrawer(Control *control, const Scope *scope, uint32_t depth);
// A block of up to `most` statements, indented for its depth.
const char *draw_braces(Control *control, const Scope *scope, uint32_t depth, uint32_t most,
                        StatementDrawer *draw_one);
const char *draw_body(Control *control);
const char *draw_tangle(Control *control);

#endif
