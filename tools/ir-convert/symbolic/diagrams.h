// Reduced ordered binary decision diagrams, within a bound on work.
#ifndef IR_CONVERT_SYMBOLIC_DIAGRAMS_H
#define IR_CONVERT_SYMBOLIC_DIAGRAMS_H

#include "pipefit/list.h"
#include "pipefit/map.h"

// A Boolean function. Equal functions have equal numbers.
typedef uint32_t Diagram;

enum { NEVER, ALWAYS };

typedef struct {
    uint32_t variable;
    Diagram if_false, if_true;
} DiagramNode;

// Zeroed, it is empty.
typedef struct {
    LIST_OF(DiagramNode) nodes;
    Map by_node, by_choice, by_name; // the unique table, the computed table, and the variables
    uint32_t variables, work;
} Diagrams;

// Once this holds, no result means anything.
bool diagrams_are_exhausted(const Diagrams *diagrams);
// The variable that these bytes name. Variables are ordered as they are first asked for.
Diagram diagram_variable(Diagrams *diagrams, const void *name, size_t size);
Diagram diagram_choice(Diagrams *diagrams, Diagram condition, Diagram if_true, Diagram if_false);

static inline Diagram diagram_not(Diagrams *diagrams, Diagram a) {
    return diagram_choice(diagrams, a, NEVER, ALWAYS);
}

static inline Diagram diagram_and(Diagrams *diagrams, Diagram a, Diagram b) {
    return diagram_choice(diagrams, a, b, NEVER);
}

static inline Diagram diagram_or(Diagrams *diagrams, Diagram a, Diagram b) {
    return diagram_choice(diagrams, a, ALWAYS, b);
}

static inline Diagram diagram_xor(Diagrams *diagrams, Diagram a, Diagram b) {
    return diagram_choice(diagrams, a, diagram_not(diagrams, b), b);
}

#endif
