// How control passes from one logical table to the next, and how their stages wait.
#ifndef IR_CHECK_STAGES_H
#define IR_CHECK_STAGES_H

#include "check.h"

// Every table that it names as a next one. Some may be listed twice.
LogicalTableList tables_after(const LogicalTable *logical);
// Whether its stage is stated to wait until the one before it is done.
bool waits_for_match(const Placement *placement, const LogicalTable *logical);

#endif
