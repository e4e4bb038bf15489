// Lowering code to clauses: what the files of this folder share.
//
// statements.c walks a control, and actions.c the actions of a table. values.c, arithmetic.c and conditions.c
// legalise each expression: they break it into operations that legality.c says one step of the chip can do.
// schedule.c puts each operation into the earliest clause that can take it, and applies.c makes a table of
// each clause.
#ifndef LIBCOMMON_CLAUSE_LOWERING_H
#define LIBCOMMON_CLAUSE_LOWERING_H

#include "pipefit/access.h"
#include "pipefit/clause.h"
#include "pipefit/map.h"
#include "pipefit/number.h"
#include "pipefit/rules.h"
#include "pipefit/stmt.h"

typedef struct {
    const Chip *chip;
    Pipe *pipe;
    Thread *thread;
    const CutLimits *limits;
    Annotation *stage; // that of the enclosing block, or NULL
    Map cut_tables;    // by table, once its actions are cut
    Map constants;     // the fields in which the parser leaves them, by their text
} Lowering;

// One step of a sequence. It is either a clause that is still being filled, whose values are canonical, or an
// apply, which no operation joins. Until the sequence is finished, a call whose result will take the
// immediate path has that result as its `value`.
typedef struct {
    StmtList ops;
    TableUsage usage;
    bool exits;
    Stmt *apply;
    AccessList accesses; // of all that the apply can run
} Step;

// The first step of a table's action, which stays in the table.
typedef struct {
    const Table *table;
    const Action *action;
    TableUsage *usage; // shared by the table's actions
    bool may_hash;
    ExternList detached; // the memories that only later clauses may use
} FirstStep;

// Straight-line code, as steps. Each statement goes into the earliest step that can take it.
typedef struct {
    Lowering *lowering;
    const FirstStep *first; // NULL unless the code is a whole action
    LIST_OF(Step) steps;
    uint32_t floor;           // no statement goes above this step
    uint32_t first_temporary; // the fields from this ID up are its own
    Pos pos;                  // of the statement in hand
    bool has_exited;
} Sequence;

// schedule.c
Sequence sequence_new(Lowering *lowering, Pos pos);
// Returns the step that took it, or -1 if it is not one operation, whatever is substituted into it.
int32_t sequence_place(Sequence *sequence, Stmt *stmt);
// Puts it into this step, whatever the limits.
void sequence_force(Sequence *sequence, uint32_t step, Stmt *stmt);
void sequence_add_applies(Sequence *sequence, StmtList applies);
void sequence_exit(Sequence *sequence);
// About the first step that can read the expression's fields.
uint32_t sequence_ready_at(const Sequence *sequence, const Expr *expr);
// The applies that run its steps. The first step of an action is left in `steps`, in the chip's forms.
StmtList sequence_finish(Sequence *sequence);

// pressure.c
bool is_within_pressure_budget(const CutLimits *limits, StmtList clause);

// values.c
void lower_assign(Sequence *sequence, Expr *target, Expr *value);
Expr *new_temporary(Sequence *sequence, uint32_t width);
// A field that has the value from here on.
Expr *in_field(Sequence *sequence, Expr *value);
// Likewise, but a constant stays as it is.
Expr *in_operand(Sequence *sequence, Expr *value);
// A hash of operands that the hash path can take.
Expr *lower_hash_operands(Sequence *sequence, Expr *hash);
// The operation on operands that an ALU can take, which is then assigned.
void lower_operation(Sequence *sequence, Expr *target, Expr *operation);
void lower_choice(Sequence *sequence, Expr *target, Expr *condition, Expr *if_true, Expr *if_false);

// arithmetic.c
void lower_chain(Sequence *sequence, Expr *target, Expr *value);
void lower_wide_arithmetic(Sequence *sequence, Expr *target, Expr *value);
void lower_product(Sequence *sequence, Expr *target, Expr *value);
void lower_shift(Sequence *sequence, Expr *target, Expr *value);

// conditions.c
// A condition that a gateway can test.
Expr *lower_condition(Sequence *sequence, Expr *condition);

// lookups.c
// An apply of one table that does what the chain of else-ifs does; NULL unless the chain is long, and suits
// one.
Stmt *lookup_for_chain(const Lowering *lowering, const Stmt *first);

// statements.c
void lower_stmts(Sequence *sequence, StmtList stmts);
void lower_if(Sequence *sequence, Expr *condition, StmtList body, StmtList otherwise);

// actions.c
// The applies that stand for this one, whose branches are cut already.
StmtList cut_table(Lowering *lowering, Stmt *apply);

#endif
