// Intersection, containment and cofactors of cubes. Each is decided literal by literal.
#include "pipefit/cube.h"

static bool are_compatible(Literal a, Literal b) {
    const bool bits_agree = !((a.value ^ b.value) & a.mask & b.mask);
    return bits_agree && (a.excluded | b.excluded) != UINT16_MAX;
}

Literal *cube_find(Cube cube, const Expr *variable) {
    for (uint32_t i = 0; i < cube.len; i++) {
        // Most variables differ in one of these two members, which spares the call.
        const Expr *other = cube.at[i].variable;
        if (other->lo == variable->lo && other->index == variable->index && expr_equal(other, variable))
            return &cube.at[i];
    }
    return NULL;
}

// What the cube demands of the variable, which may be nothing.
static Literal demand_on(Cube cube, Expr *variable) {
    const Literal *found = cube_find(cube, variable);
    return found ? *found : (Literal){.variable = variable};
}

static bool cube_implies(Cube cube, Literal literal) {
    const Literal known = demand_on(cube, literal.variable);
    return !(literal.mask & ~known.mask) && !((literal.value ^ known.value) & literal.mask) &&
           !(literal.excluded & ~known.excluded);
}

Cube cube_copy(Cube cube) {
    Cube copy = {0};
    APPEND(copy, cube);
    return copy;
}

bool cube_add(Cube *cube, Literal literal) {
    Literal *old = cube_find(*cube, literal.variable);
    if (!are_compatible(old ? *old : literal, literal))
        return false;
    if (!old) {
        PUSH(*cube, literal);
        return true;
    }
    old->value |= literal.value;
    old->mask |= literal.mask;
    old->excluded |= literal.excluded;
    return true;
}

bool cubes_intersect(Cube a, Cube b) {
    FOR_EACH (Literal, literal, a)
        if (!are_compatible(literal, demand_on(b, literal.variable)))
            return false;
    return true;
}

bool cube_covers(Cube wide, Cube narrow) {
    FOR_EACH (Literal, literal, wide)
        if (!cube_implies(narrow, literal))
            return false;
    return true;
}

Cube cube_cofactor(Cube cube, Cube known) {
    Cube rest = {0};
    FOR_EACH (Literal, literal, cube)
        if (!cube_implies(known, literal))
            PUSH(rest, literal);
    return rest;
}
