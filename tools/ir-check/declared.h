// What the program declares about fields and tables, which lifts a rule for them.
#ifndef IR_CHECK_DECLARED_H
#define IR_CHECK_DECLARED_H

#include "check.h"

// Whether a read of the field before any write must give zero.
bool must_start_zero(Checker *checker, const Field *field);
// By @pa_mutually_exclusive.
bool declared_apart(Checker *checker, const Field *a, const Field *b);
// By @ignore_table_dependency.
bool declared_independent(const Table *a, const Table *b);

#endif
