// Reduced ordered binary decision diagrams, after Bryant. Every operation is an if-then-else, which is
// expanded on its first variable. A unique table shares equal nodes, and a computed table keeps earlier
// results.
#include "diagrams.h"

#include "pipefit/number.h"

enum { FIRST_NODE = ALWAYS + 1, MAX_WORK = 50000, MAX_VARIABLES = 4000 };

bool diagrams_are_exhausted(const Diagrams *diagrams) {
    return diagrams->work > MAX_WORK || diagrams->variables > MAX_VARIABLES;
}

static Diagram remember(Map *map, const void *key, size_t size, Diagram diagram) {
    *map_slot(map, key, size) = CLONE(Diagram, &diagram);
    return diagram;
}

static Diagram node_of(Diagrams *diagrams, DiagramNode node) {
    if (node.if_false == node.if_true)
        return node.if_true;
    const Diagram *known = map_find(&diagrams->by_node, &node, sizeof node);
    if (known)
        return *known;
    PUSH(diagrams->nodes, node);
    return remember(&diagrams->by_node, &node, sizeof node, FIRST_NODE + diagrams->nodes.len - 1);
}

Diagram diagram_variable(Diagrams *diagrams, const void *name, size_t size) {
    const Diagram *known = map_find(&diagrams->by_name, name, size);
    if (known)
        return *known;
    const Diagram fresh = node_of(diagrams, (DiagramNode){diagrams->variables++, NEVER, ALWAYS});
    return remember(&diagrams->by_name, name, size, fresh);
}

static uint32_t first_variable(const Diagrams *diagrams, Diagram diagram) {
    return diagram < FIRST_NODE ? UINT32_MAX : diagrams->nodes.at[diagram - FIRST_NODE].variable;
}

// The function with a value for this variable, which no other of its variables precedes.
static Diagram cofactor(const Diagrams *diagrams, Diagram diagram, uint32_t variable, bool value) {
    if (first_variable(diagrams, diagram) != variable)
        return diagram;
    const DiagramNode node = diagrams->nodes.at[diagram - FIRST_NODE];
    return value ? node.if_true : node.if_false;
}

Diagram diagram_choice(Diagrams *diagrams, Diagram condition, Diagram if_true, Diagram if_false) {
    if (condition < FIRST_NODE || if_true == if_false)
        return condition == NEVER ? if_false : if_true;
    const Diagram key[] = {condition, if_true, if_false};
    const Diagram *known = map_find(&diagrams->by_choice, key, sizeof key);
    if (known)
        return *known;
    if (diagrams_are_exhausted(diagrams))
        return ALWAYS;
    diagrams->work++;
    uint32_t variable = UINT32_MAX;
    for (size_t i = 0; i < COUNT_OF(key); i++)
        variable = MIN(variable, first_variable(diagrams, key[i]));
    Diagram cases[2];
    for (uint32_t value = 0; value < COUNT_OF(cases); value++)
        cases[value] = diagram_choice(diagrams, cofactor(diagrams, condition, variable, value),
                                      cofactor(diagrams, if_true, variable, value),
                                      cofactor(diagrams, if_false, variable, value));
    return remember(&diagrams->by_choice, key, sizeof key,
                    node_of(diagrams, (DiagramNode){variable, cases[0], cases[1]}));
}
