// Liveness of each bit that a parser writes, with the kind of use that keeps it live.
#ifndef IR_CONVERT_PARDE_BIT_LIVENESS_H
#define IR_CONVERT_PARDE_BIT_LIVENESS_H

#include "graph.h"

typedef enum {
    BIT_LIVE_OUT = 1,  // the control or the deparser may read its value
    BIT_COPIED = 2,    // it may be assigned or summed
    BIT_TESTED = 4,    // a select or the counter may need it in a match register
    BIT_CLOBBERED = 8, // a later write that is live out may have to clear it, which an OR cannot
} BitUse;

// Each bit of each field that the parser writes has one byte, which holds its set of BitUses.
typedef struct {
    NodeList nodes;
    uint32_t *first; // by a field's ID: one more than the place of its bit 0, or 0
    uint32_t size;
    uint8_t **on_entry; // by a node's ID
    uint8_t *at_end;
    bool survives_errors; // a packet that no case matches goes on to the control
} BitLiveness;

// Also removes dead writes, and checksums whose results nothing reads.
BitLiveness find_bit_liveness(const Parde *parde, Node *start);
// The uses of a field's bits on entry to a node, or at the end for NULL. NULL if the parser never writes it.
const uint8_t *uses_on_entry(const BitLiveness *liveness, const Node *node, const Field *field);

// Has later extractions of these bits replace earlier ones, where the chip can. False if it can for none.
bool replace_on_write(const Parde *parde, const BitLiveness *liveness, ExprList bits);
// Moves the writes of these bits to the control, and with them all later writes that could tell.
void defer_writes(Parde *parde, NodeList nodes, ExprList bits);
// Adds the deferred writes to the prologue.
void add_prologue(Parde *parde, NodeList nodes);

// Whether a packet for which no case of the node matches goes on to the control.
bool can_stop_unmatched(const BitLiveness *liveness, const Node *node);

#endif
