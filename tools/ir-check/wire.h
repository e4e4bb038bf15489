// Where the containers fall in a run of bytes that the deparser emits or sums.
#ifndef IR_CHECK_WIRE_H
#define IR_CHECK_WIRE_H

#include "check.h"

// A piece of a field, whose container would start `start` bits into the run.
typedef struct {
    Piece piece;
    int64_t start;
} WirePiece;

typedef LIST_OF(WirePiece) WirePieceList;

// First to last.
WirePieceList wire_pieces(const Checker *checker, ExprList parts);
// Each container once for each time that it goes out.
WirePieceList wire_containers(const Checker *checker, ExprList parts);

#endif
