// The guards of a flow graph's nodes. A node's guard is the OR of those of its edges, but written in that way
// it would hide what the edges have in common. So the paths are kept as a dominator tree.
#include "pipefit/symbolic.h"

Path *path_new(Lit guard) {
    return MAKE(Path, .guard = guard, .leaves = 1);
}

static Path *child_of(Path *parent, Lit condition) {
    return MAKE(Path, lit_and(parent->guard, condition), parent, parent->depth + 1, .leaves = 1);
}

static void add_leaves(Path *path, int32_t count) {
    for (; path; path = path->parent)
        path->leaves += (uint32_t)count;
}

PathList path_branch(Path *path, LitList conditions) {
    int32_t count = 0;
    FOR_EACH (Lit, condition, conditions)
        count += condition != LIT_FALSE;
    PathList branches = {0};
    FOR_EACH (Lit, condition, conditions) {
        if (condition == LIT_FALSE)
            PUSH(branches, NULL);
        else
            PUSH(branches, count == 1 ? path : child_of(path, condition));
    }
    if (count > 1)
        add_leaves(path, count - 1);
    return branches;
}

static Path *common_ancestor(Path *a, Path *b) {
    while (a != b && a && b) {
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a == b ? a : NULL;
}

Path *path_join(PathList paths) {
    Path *dominator = paths.at[0];
    FOR_EACH (Path *, path, paths)
        dominator = common_ancestor(dominator, path);
    LitList guards = {0};
    FOR_EACH (Path *, path, paths)
        PUSH(guards, path->guard);
    // Paths from different starts.
    if (!dominator)
        return path_new(lit_any(guards));
    const bool is_whole = dominator->leaves == paths.len && !dominator->has_leaked;
    add_leaves(dominator, 1 - (int32_t)paths.len);
    if (is_whole)
        return dominator;
    FOR_EACH (Path *, path, paths)
        for (Path *inner = path; inner != dominator; inner = inner->parent) {
            inner->leaves--;
            inner->has_leaked = true;
        }
    return child_of(dominator, lit_any(guards));
}
