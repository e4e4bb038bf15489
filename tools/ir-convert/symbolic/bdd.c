// Reduced ordered binary decision diagrams, after Bryant. Every operation is an if-then-else, which is
// expanded on its first variable. A unique table shares equal nodes, and a computed table keeps earlier
// results.
#include "bdd.h"

#include "pipefit/number.h"

enum { FIRST_NODE = BDD_TRUE + 1, MAX_BDD_WORK = 50000, MAX_VARIABLES = 4000 };

bool bdd_is_exhausted(const BddManager *bdds) {
    return bdds->work > MAX_BDD_WORK || bdds->variables > MAX_VARIABLES;
}

static Bdd remember(Map *map, const void *key, size_t size, Bdd bdd) {
    *map_slot(map, key, size) = CLONE(Bdd, &bdd);
    return bdd;
}

static Bdd node_of(BddManager *bdds, BddNode node) {
    if (node.if_false == node.if_true)
        return node.if_true;
    const Bdd *known = map_find(&bdds->unique, &node, sizeof node);
    if (known)
        return *known;
    PUSH(bdds->nodes, node);
    return remember(&bdds->unique, &node, sizeof node, FIRST_NODE + bdds->nodes.len - 1);
}

Bdd bdd_variable(BddManager *bdds, const void *name, size_t size) {
    const Bdd *known = map_find(&bdds->by_name, name, size);
    if (known)
        return *known;
    const Bdd fresh = node_of(bdds, (BddNode){bdds->variables++, BDD_FALSE, BDD_TRUE});
    return remember(&bdds->by_name, name, size, fresh);
}

static uint32_t first_variable(const BddManager *bdds, Bdd bdd) {
    return bdd < FIRST_NODE ? UINT32_MAX : bdds->nodes.at[bdd - FIRST_NODE].variable;
}

// The function with a value for this variable, which no other of its variables precedes.
static Bdd cofactor(const BddManager *bdds, Bdd bdd, uint32_t variable, bool value) {
    if (first_variable(bdds, bdd) != variable)
        return bdd;
    const BddNode node = bdds->nodes.at[bdd - FIRST_NODE];
    return value ? node.if_true : node.if_false;
}

Bdd bdd_ite(BddManager *bdds, Bdd condition, Bdd if_true, Bdd if_false) {
    if (condition < FIRST_NODE || if_true == if_false)
        return condition == BDD_FALSE ? if_false : if_true;
    const Bdd key[] = {condition, if_true, if_false};
    const Bdd *known = map_find(&bdds->computed, key, sizeof key);
    if (known)
        return *known;
    if (bdd_is_exhausted(bdds))
        return BDD_TRUE;
    bdds->work++;
    uint32_t variable = UINT32_MAX;
    for (size_t i = 0; i < COUNT_OF(key); i++)
        variable = MIN(variable, first_variable(bdds, key[i]));
    Bdd cases[2];
    for (uint32_t value = 0; value < COUNT_OF(cases); value++)
        cases[value] =
            bdd_ite(bdds, cofactor(bdds, condition, variable, value),
                    cofactor(bdds, if_true, variable, value), cofactor(bdds, if_false, variable, value));
    return remember(&bdds->computed, key, sizeof key, node_of(bdds, (BddNode){variable, cases[0], cases[1]}));
}
