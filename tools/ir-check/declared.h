// What the program declares about fields and tables, which lifts a rule for them.
#ifndef IR_CHECK_DECLARED_H
#define IR_CHECK_DECLARED_H

#include "check.h"

// Whether a read of the field before any write must give zero.
bool must_start_zero(Checker *checker, const Field *field);
// By @pa_mutually_exclusive or @pa_alias.
bool declared_apart(Checker *checker, const Field *a, const Field *b);
// Whether a table's write of `written` can matter to `other`, which has the same bits. A write to a header
// that only the parser makes valid does not: where that is another header's place, the header is absent.
bool write_can_spoil(Checker *checker, const Field *written, const Field *other);
// By @ignore_table_dependency.
bool declared_independent(const Table *a, const Table *b);

#endif
