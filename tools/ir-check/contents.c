#include "contents.h"

#include "declared.h"

static uint32_t footprint(const Slice *slice) {
    return slice_mask(slice) | slice->zeros;
}

static void find_mates(Tracker *tracker, NumberList sharers) {
    FOR_EACH (uint32_t, own, sharers)
        FOR_EACH (uint32_t, other, sharers) {
            const Slice *a = tracker->slices.at[own], *b = tracker->slices.at[other];
            const bool overlaps = (slice_mask(a) | a->scratch) & footprint(b);
            if (a != b && !(overlaps && declared_apart(tracker->checker, a->field, b->field)))
                PUSH(tracker->facts[own].mates,
                     (Mate){other, overlaps && write_can_spoil(tracker->checker, a->field, b->field)});
        }
}

Tracker tracker_new(Checker *checker) {
    const SliceList slices = checker->pipe->allocation->slices;
    Tracker tracker = {checker, slices, NEW_ARRAY(SliceFacts, slices.len),
                       NEW_ARRAY(NumberList, checker->pipe->fields.len)};
    NumberList *by_container = NEW_ARRAY(NumberList, checker->layout->by_container.len);
    FOR_EACH (const Slice *, slice, slices) {
        PUSH(tracker.by_field[slice->field->id], slice_index);
        PUSH(by_container[slice->container], slice_index);
    }
    for (Container container = 0; container < checker->layout->by_container.len; container++)
        find_mates(&tracker, by_container[container]);
    return tracker;
}

Contents contents_new(const Tracker *tracker) {
    return NEW_ARRAY(Content, tracker->slices.len);
}

static Contents contents_copy(const Tracker *tracker, const Content *contents) {
    return arena_copy(contents, tracker->slices.len * sizeof *contents);
}

bool contents_merge(const Tracker *tracker, Contents *into, const Content *from) {
    if (!from || !*into) {
        *into = from ? contents_copy(tracker, from) : *into;
        return from;
    }
    uint32_t news = 0;
    for (uint32_t i = 0; i < tracker->slices.len; i++) {
        Content *content = &(*into)[i];
        news |= (from[i].held & ~content->held) | (from[i].dirty & ~content->dirty) |
                (from[i].lost & ~content->lost);
        *content = (Content){content->held | from[i].held, content->dirty | from[i].dirty,
                             content->lost | from[i].lost};
    }
    return news;
}

uint32_t slice_share(const Slice *slice, const Expr *bits) {
    const uint32_t lo = MAX(slice->lo, bits->lo), end = MIN(slice->lo + slice->width, bits->lo + bits->width);
    return lo < end ? bit_run(slice->offset + lo - slice->lo, end - lo) : 0;
}

void contents_spoil(Tracker *tracker, Contents contents, uint32_t slice, uint32_t mask,
                    const Field *spoiler) {
    mask &= footprint(tracker->slices.at[slice]);
    contents[slice].dirty |= mask;
    contents[slice].lost |= mask & contents[slice].held;
    if (mask)
        tracker->facts[slice].spoiler = spoiler;
}
