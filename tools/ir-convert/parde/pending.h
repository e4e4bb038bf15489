// The values that stay pending from one node to the next.
#ifndef IR_CONVERT_PARDE_PENDING_H
#define IR_CONVERT_PARDE_PENDING_H

#include "bit_liveness.h"

// Selects bits by their uses, ORed over the nodes that the edges lead to.
typedef struct {
    const BitLiveness *liveness;
    EdgeList edges;
    uint8_t all, none;
} UseFilter;

// The bits of the values whose uses include `all` and lack `none`, as writes.
StmtList values_with_use(const Values *values, UseFilter test);
// Values from writes, for a cursor that has gone on by so many bytes.
Values values_after(StmtList writes, uint32_t bytes);
// The first byte of the packet that the writes read, or `limit` if that is less.
uint32_t first_byte_read(StmtList writes, uint32_t limit);
// One more than the last byte of the packet that the statements read.
uint32_t buffer_bytes_read(StmtList stmts);
// The expression as seen from a cursor so many bytes further back, or ahead if that is negative.
Expr *moved_back(Expr *expr, int32_t bytes);

#endif
