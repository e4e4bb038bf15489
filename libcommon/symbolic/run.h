// One program's symbolic pass through a thread. It does what the simulator does, but under guards: a write
// leaves a multiplexer between the new value and the old.
#ifndef SYMBOLIC_RUN_H
#define SYMBOLIC_RUN_H

#include "../simulator/pass.h"
#include "pipefit/set.h"
#include "pipefit/symbolic.h"

// A stretch of a parser's way between two forks or joins.
typedef LIST_OF(const struct Leg *) LegList;

typedef struct Leg {
    Path *path;
    uint32_t number;
    Set earlier;     // the numbers of the legs that may come before it, and its own
    LegList parents; // those that come just before it
} Leg;

// A field, a container, or anything else that holds a value.
typedef struct {
    Vector value; // has no bits until it is first used
    // For the parser: its value before that, the legs that have written it, and by leg its value there.
    Vector initial;
    LegList writers;
    Map values;
    Vector parsed;       // its value at the end of the parser, if that has written it
    bool is_parsers_own; // nothing reads it afterwards
} Storage;

// What a lookup finds.
typedef struct {
    Lit hits;
    LitList runs;     // for each action; exactly one holds
    VectorList *args; // for each action
    Vector handle;    // of the entry, or 0 on a miss
} Outcome;

typedef struct {
    const Extern *unit;
    VectorList values;
} Returned;

// The action that runs.
typedef struct {
    VectorList args;
    Vector handle;
    LIST_OF(Returned) calls;
} Frame;

// A ones' complement sum that the translation has made.
typedef struct {
    SumTerms terms;
    Lit when;
    Vector value;
} Sum;

typedef LIST_OF(Sum) SumChoices;

typedef struct Run {
    World *world;
    Device *device;
    Program *program;
    const Chip *chip;
    const Thread *thread;
    const Layout *layout; // NULL before allocation
    Behaviour *behaviour;
    struct Run *translation; // NULL but in the source's run
    bool is_source;

    Lit guard;
    Lit reading_guard;     // unless it is false, a wider guard under which to simplify what is read
    Lit matters;           // the packet is not lost, and all that it does is defined
    LitList exits;         // the guards under which it has left the control
    Pos pos;               // of the statement that runs
    Frame *frame;          // NULL outside actions
    struct Walker *walker; // NULL outside the parser

    Storage *fields, *field_flags;         // by ID; a flag says whether an intrinsic field is set
    Storage *containers, *container_flags; // likewise
    Map memories;                          // by name
    struct ParserState *parser;
    struct RegisterCall *register_call; // NULL outside register actions
    bool computes;                      // the value that is being read goes into an operator or a test
    bool is_deparsing;
    bool gates_fields; // and into a checksum, so that it is zero if its header is absent

    // Of the source, by ID: when a packet needs a field, and when a table does something. See promises.c.
    Lit *needs, *acts;

    // Of the translation: what it has read and written, for the source to match.
    Map samples_by_name, samples_by_place, guards;
    SumChoices sums;
    Map last_reads; // of the source, by name
} Run;

// world.c
// The same inputs for each name.
Vector world_unknown(World *world, const char *name, uint32_t width);
void world_assume(World *world, Lit premise);
bool world_makes_tests(const World *world);
bool world_is_survey(const World *world);
// Whether the translation relies on this --assume.
bool world_may_assume(const World *world, const char *name);
// The source's form of a table or a memory, or NULL.
const Table *world_source_table(const World *world, const Table *table);
const Extern *world_source_memory(const World *world, const char *name);

// state.c
Vector storage_read(Run *run, Storage *storage, uint32_t lo, uint32_t width);
void storage_write(Run *run, Storage *storage, uint32_t lo, Vector value);
// Starts it as so many zeros, unless it has been used.
Storage *storage_sized(Storage *storage, uint32_t width);
// Likewise, for what only the parser reads.
Storage *parser_storage(Storage *storage, uint32_t width);
// In a parser: its value at the start of a leg, and with what the leg has written.
Vector storage_before_leg(Storage *storage, const Leg *leg);
Vector storage_on_leg(Storage *storage, const Leg *leg);
// Gives it the value that it has at the end of the leg in which all of the parser's ways join.
void storage_leave_parser(Storage *storage, const Leg *last);
void state_begin(Run *run);
Storage *container_storage(Run *run, Container container);
Storage *container_flag(Run *run, Container container);
Vector container_read(Run *run, Container container);
// Bits that have no place read as zero, and forget what is written.
Vector field_read(Run *run, const Field *field, uint32_t lo, uint32_t width);
Vector field_whole(Run *run, const Field *field);
void field_write(Run *run, const Field *field, uint32_t lo, Vector value);
Lit field_is_set(Run *run, const Field *field);
void field_invalidate(Run *run, const Field *field);
// Makes the header's fields undefined where `when` holds.
void header_forget(Run *run, const Header *header, Lit when);
// Whether it is shown that they never hold together.
bool guards_exclude(Lit a, Lit b);
void note_handover(Run *run, Use use);
void note_fault(Run *run, Lit when, Pos pos, const char *format, ...) PRINTF_LIKE(4, 5);
// The way that the packet takes depends on this value.
void note_test_of(Run *run, Vector value);
void note_undefined_test(Run *run, Lit when);
void note_reach(Run *run, const void *subject);

// promises.c
void promises_begin(Run *run);
void note_need(Run *run, const Field *field, Lit when);
void promises_end(Run *run);

// samples.c
// In the translation these note a value; in the source they exchange it for an equal one of those.
Vector match_read(Run *run, const Expr *bits, Vector value);
Vector match_write(Run *run, const Expr *bits, Vector value);
// Likewise for the operands of an OP_HASH, which it joins.
Vector match_hash_input(Run *run, const Expr *hash, VectorList operands);
// Likewise for the guard of what has this name, or with none of the statement that runs.
void match_guard(Run *run, const char *name);
// Likewise for a sum.
Vector match_sum(Run *run, SumTerms terms, Lit when, Lit is_undefined);
// Sums of the translation's that equal this one, each with when it is known to, and if need be the sum
// itself.
SumChoices equal_sums(Run *run, SumTerms terms, Lit when, Lit is_undefined);
// Notes the fields that the expression reads, as they are now.
void sample_reads(Run *run, const Expr *expr);

// evaluate.c
Vector evaluate_symbolic(Run *run, const Expr *expr);
// For a value that is tested, or that an extern computes with.
Vector evaluate_operand(Run *run, const Expr *expr);
Lit evaluate_condition(Run *run, const Expr *condition);
VectorList evaluate_each(Run *run, ExprList exprs);
void assign_symbolic(Run *run, const Expr *target, Vector value);

// statements.c
void execute(Run *run, StmtList stmts);
void execute_statement(Run *run, const Stmt *stmt);
// Makes the calls of the action's clause, and keeps their results in the frame.
void execute_calls(Run *run, const Action *action);

// lookups.c
const char *shared_name(const Table *table);
// One for each of an entry's patterns, with zeros where its mask leaves bits out.
VectorList table_keys(Run *run, const Table *table);
// `keys` are as the table's memories see them.
Outcome table_outcome(Run *run, const Table *table, VectorList keys, bool is_part);
Vector key_masked(const Key *key, Vector value);
void note_idle_timer(Run *run, const Table *table, Lit hits);
// The hash by which the table's selector picks a member.
void note_selection(Run *run, const Table *table, Vector hash);
// The hash in the table's own terms, or NULL if it has none.
const Expr *selection_hash(const Table *table);

// externs.c
// `index` has no bits if the call has none.
VectorList call_symbolic(Run *run, const Stmt *call, Vector index);
Vector call_index_symbolic(Run *run, const Stmt *call);
const char *memory_name(const Extern *memory);
// The entry of its memory that an index or the frame's handle names.
Vector entry_number(Run *run, const Extern *memory, Vector index);

// registers.c
VectorList call_register_symbolic(Run *run, const Stmt *call, Vector index);
Vector evaluate_register_method(Run *run, const Expr *call);
// Takes note of an operator in a register action, for the sake of --assume.
void note_register_operator(Run *run, const Expr *expr, const Vector *args, Vector result);
// The value `general` of a division, restated so that it has the same gates at every level wherever both
// operands are positive in the chip's divider. The solver cannot compare two dividers of different widths.
Vector with_small_division(Vector a, Vector b, bool gives_remainder, Vector general);
void finish_registers(Run *run);

// stages.c
void execute_stages(Run *run);
// alu.c
void execute_allocated_clause(Run *run, const Action *action);

// deparser.c
void execute_deparser(Run *run);
void emit_header(Run *run, const Header *header);
void call_deparser(Run *run, const Stmt *call);
void emit_bytes(Run *run, Lit when, Vector bytes);
void take_field_set(Run *run, const Extern *unit, Vector session, Vector data);
void give_signal(Run *run, const Field *field, Lit is_given, Vector value);
// dictionary.c
void execute_dictionary(Run *run);

// flexible.c
// Where the members of a type lie in a packet: how many bits stand before each.
typedef struct {
    NumberList starts;
    uint32_t width;
} WireLayout;

// Of a flexible type, that is the translation's choice.
WireLayout wire_layout(const Run *run, const Type *type, NumberList widths);
WireLayout header_layout(const Run *run, const Header *header);

#endif
