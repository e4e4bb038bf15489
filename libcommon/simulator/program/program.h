// Running the program as it is written in fields and statements.
#ifndef SIMULATOR_PROGRAM_H
#define SIMULATOR_PROGRAM_H

#include "../pass.h"
#include "pipefit/expr.h"

Bits evaluate(Pass *pass, const Expr *expr);
BitsList evaluate_all(Pass *pass, ExprList exprs);
// The values side by side, the first most significant.
Bits evaluate_joined(Pass *pass, ExprList exprs);
uint64_t evaluate_number(Pass *pass, const Expr *expr);
// Cuts or extends the value to the target's width.
void assign(Pass *pass, const Expr *target, Bits value);

// Runs the statements in order, until an exit or a parser error stops the pass.
void run_stmts(Pass *pass, StmtList stmts);

// The packet's values of the table's keys, without those of a selector.
BitsList key_values(Pass *pass, const Table *table);
// The place in its group of the member that this hash picks, among those that are enabled.
uint32_t pick_member(Pass *pass, const Extern *selector, const Group *group, uint64_t hash);
// False if it names a group with no member enabled. That counts as a miss.
bool entry_can_run(Pass *pass, const Table *table, const LiveEntry *entry);
// Notes the hit on `entry`, unless that is NULL.
Activation activate(Pass *pass, const Table *table, LiveEntry *entry, uint32_t action, BitsList args);
// A miss gives the default action.
Activation look_up(Pass *pass, const Table *table);
// Traces the action, and counts it as reached.
const Action *begin_action(Pass *pass, Activation *activation);
// Makes the calls of the active action's clause, and keeps their results for OP_RESULT.
void run_clause_calls(Pass *pass, const Action *action);
void run_apply(Pass *pass, const Stmt *apply);

// Runs a call of an extern in a control, and returns its results.
BitsList call_extern(Pass *pass, const Stmt *call);
BitsList call_register_action(Pass *pass, const Stmt *call);
// The entry of its memory that a call names: by its index, or by the entry that matched.
uint64_t call_index(Pass *pass, const Stmt *call);
// The value of a method that only a register action can call.
Bits evaluate_in_register_action(Pass *pass, const Expr *call);

// Returns whether the program reads the parser's error.
bool run_parser(Pass *pass);
void parser_fail(Pass *pass, uint32_t error);
void parser_extract(Pass *pass, const Stmt *extract);
void parser_advance(Pass *pass, uint64_t bits);
Bits parser_look_ahead(Pass *pass, const Expr *lookahead);
bool value_set_has(Pass *pass, const Extern *value_set, Bits key);

// The parser's checksums and counters.
void call_parser_unit(Pass *pass, const Stmt *call);
Bits evaluate_parser_unit(Pass *pass, const Expr *call);
// The target gets the residual when the parser ends.
void defer_residual(Pass *pass, const Extern *checksum, const Expr *target, uint32_t skipped_bytes);
void end_state_checksums(Pass *pass);
void deposit_residuals(Pass *pass);

void run_deparser(Pass *pass);
void deparser_emit(Pass *pass, const Header *header);
// Runs a call of a mirror, a resubmit, a digest or the packet generator.
void deparser_call(Pass *pass, const Stmt *call);
void deparser_signal(Pass *pass, const Field *field, SignalValue value);
// Hands on a field set: a digest's members, or the bytes of any other.
void deparser_take_set(Pass *pass, const Extern *unit, uint32_t session, BitsList parts);

#endif
