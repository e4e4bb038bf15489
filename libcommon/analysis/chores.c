// A bound from one resource and the dependencies together: the tables that can neither start before one stage
// nor end after another share the stages between.
#include "pipefit/dependency.h"

#include "pipefit/number.h"

uint32_t stages_for_chores(ChoreList chores, uint32_t capacity) {
    uint32_t latest = 0, longest = 0, bound = 0;
    FOR_EACH (Chore, chore, chores) {
        latest = MAX(latest, chore.earliest);
        longest = MAX(longest, chore.tail);
    }
    uint64_t *by_tail = NEW_ARRAY(uint64_t, longest + 1);
    // Only the stages in which some chore can start, since a huge table leaves very many between them.
    for (uint32_t next = latest + 1; next;) {
        const uint32_t earliest = next - 1;
        next = 0;
        FOR_EACH (Chore, chore, chores) {
            by_tail[chore.tail] += chore.earliest == earliest ? chore.amount : 0;
            next = chore.earliest < earliest ? MAX(next, chore.earliest + 1) : next;
        }
        uint64_t total = 0;
        for (uint32_t tail = longest + 1; tail--;)
            if ((total += by_tail[tail]))
                bound = MAX(bound, earliest + div_up(total, capacity) + tail);
    }
    return bound;
}
