// What the parts of a deparser's conversion share.
#ifndef IR_CONVERT_PARDE_DEPARSER_H
#define IR_CONVERT_PARDE_DEPARSER_H

#include "graph.h"

// A call to a mirror, a resubmit, a digest or the packet generator, in terms of what the control leaves.
typedef struct {
    const Stmt *call;
    Expr *condition, *session;
    ExprList data;
} SetCall;

typedef LIST_OF(SetCall) SetCallList;

// An OP_FIELD that holds the value when the deparser runs. The parser or the end of the control may fill it.
Expr *value_in_field(Parde *parde, Expr *value, Pos pos);
// Likewise, but always a new field.
Expr *value_in_new_field(Parde *parde, Expr *value, Pos pos);

// False if both conditions might hold.
bool exclude_each_other(Expr *a, Expr *b);

// A flag that is set in every packet.
Field *constant_flag(Parde *parde);

// A METHOD_UPDATE that the chip's checksum units can do. `home` is the header that it goes into.
Expr *convert_checksum(Parde *parde, const Expr *update, const Header *home, Pos pos);
// Sees to it that a header which is not valid adds nothing to the checksums. All emits must be known.
void exclude_absent_inputs(Parde *parde);
void convert_field_sets(Parde *parde, SetCallList calls);
// The field that picks one of so many lists, such as mirror_type.
Field *selector_field(const Parde *parde, const char *name, const ChipFieldSets *limits);
// Adds the mirror lists and the settings that the chip needs beside the program's own.
void complete_mirrors(Parde *parde);
// Gives the intrinsic fields and the selectors their flags, if the chip needs them.
void add_input_flags(Parde *parde);

#endif
