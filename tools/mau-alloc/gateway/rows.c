// The fewest rows that do what some tests do.
#include "tests.h"

enum { MAX_GATEWAY_CUBES = 12 };

typedef struct {
    const Tests *tests;
    const bool *is_inside;
    CubeList *known; // by test
    bool has_overflowed;
} Builder;

static bool is_nibble(const Tests *tests, uint32_t cell) {
    return tests->cells.at[cell].kind == CELL_NIBBLE;
}

static bool can_both_hold(bool of_nibble, Demanded a, Demanded b) {
    return of_nibble ? (a.mask | b.mask) != UINT16_MAX : !((a.value ^ b.value) & a.mask & b.mask);
}

static bool cubes_meet(const Tests *tests, Cube a, Cube b) {
    for (uint32_t i = 0; i < tests->cells.len; i++)
        if (!can_both_hold(is_nibble(tests, i), a.cells[i], b.cells[i]))
            return false;
    return true;
}

static bool cube_covers(const Tests *tests, Cube wide, Cube narrow) {
    for (uint32_t i = 0; i < tests->cells.len; i++)
        if ((wide.cells[i].mask & ~narrow.cells[i].mask) ||
            ((wide.cells[i].value ^ narrow.cells[i].value) & wide.cells[i].mask))
            return false;
    return true;
}

// Whether an earlier row takes all that it would, or the later ones would send it all the same way.
static bool is_idle(const Tests *tests, CubeList cubes, uint32_t index) {
    const Cube cube = cubes.at[index];
    for (uint32_t i = 0; i < index; i++)
        if (cube_covers(tests, cubes.at[i], cube))
            return index + 1 < cubes.len;
    for (uint32_t i = index + 1; i < cubes.len; i++) {
        if (cubes.at[i].target != cube.target && cubes_meet(tests, cubes.at[i], cube))
            return false;
        if (cube_covers(tests, cubes.at[i], cube))
            return true;
    }
    return false;
}

static uint32_t common_end(const Tests *tests, CubeList a, CubeList b) {
    uint32_t count = 0;
    while (count < a.len && count < b.len) {
        const Cube x = a.at[a.len - 1 - count], y = b.at[b.len - 1 - count];
        if (x.target != y.target || !cube_covers(tests, x, y) || !cube_covers(tests, y, x))
            break;
        count++;
    }
    return count;
}

// The rows `taken` where the demand holds, and `otherwise` elsewhere.
static CubeList choose(const Tests *tests, uint32_t cell, Demanded demanded, CubeList taken,
                       CubeList otherwise) {
    CubeList cubes = {0};
    if (common_end(tests, taken, otherwise) == otherwise.len)
        taken.len -= otherwise.len;
    FOR_EACH (Cube, cube, taken) {
        if (!can_both_hold(is_nibble(tests, cell), cube.cells[cell], demanded))
            continue;
        cube.cells = arena_copy(cube.cells, tests->cells.len * sizeof *cube.cells);
        cube.cells[cell] =
            (Demanded){cube.cells[cell].value | demanded.value, cube.cells[cell].mask | demanded.mask};
        PUSH(cubes, cube);
    }
    APPEND(cubes, otherwise);
    for (uint32_t i = cubes.len; i--;)
        if (is_idle(tests, cubes, i))
            REMOVE_AT(cubes, i);
    return cubes;
}

static CubeList cubes_from(Builder *builder, Target target) {
    const Tests *tests = builder->tests;
    const uint32_t number = target - tests->exit_count;
    CubeList cubes = {0};
    if (target < tests->exit_count || !builder->is_inside[number] || builder->has_overflowed) {
        PUSH(cubes, (Cube){NEW_ARRAY(Demanded, tests->cells.len), target});
        return cubes;
    }
    if (builder->known[number].len)
        return builder->known[number];
    const Test *test = &tests->tests.at[number];
    const CubeList passed = cubes_from(builder, test->on_pass), failed = cubes_from(builder, test->on_fail);
    if (builder->has_overflowed)
        return cubes;
    const Demanded demanded = test->demanded;
    cubes = choose(tests, test->cell, demanded, passed, failed);
    if (is_nibble(tests, test->cell) || count_ones(demanded.mask) == 1) {
        const Demanded opposite = is_nibble(tests, test->cell)
                                      ? (Demanded){0, (uint16_t)~demanded.mask}
                                      : (Demanded){demanded.value ^ demanded.mask, demanded.mask};
        const CubeList turned = choose(tests, test->cell, opposite, failed, passed);
        cubes = turned.len < cubes.len ? turned : cubes;
    }
    builder->has_overflowed |= cubes.len > MAX_GATEWAY_CUBES;
    return builder->known[number] = cubes;
}

CubeList cubes_of(const Tests *tests, Target start, const bool *is_inside) {
    Builder builder = {tests, is_inside, NEW_ARRAY(CubeList, tests->tests.len), false};
    const CubeList cubes = cubes_from(&builder, start);
    return builder.has_overflowed ? (CubeList){0} : cubes;
}
