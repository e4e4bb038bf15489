// Compares two packets, each a list of chunks that may or may not be there.
//
// Mostly the chunks pair off: both are there, or neither is. Where they do not, as when one side has taken
// payload into a header of its own, the packets are split by which chunk is there, and joined again where
// both lists have come as far.
#include "pipefit/hardware.h"
#include "pipefit/number.h"
#include "prove.h"

// A place in a list of chunks.
typedef struct {
    uint32_t chunk, bit; // so many bits of the chunk are done
} Place;

// The packets that have been equal up to these places.
typedef struct {
    Place places[2];
    PathList paths;
} Alignment;

typedef struct {
    Comparison *comparison;
    Doubt doubt;
    ChunkList lists[2];
    LIST_OF(Alignment) waiting;
} Aligner;

static void go_on(Aligner *aligner, const Place *places, Path *path) {
    if (!path)
        return;
    Alignment *alignment = aligner->waiting.at;
    while (alignment < aligner->waiting.at + aligner->waiting.len &&
           memcmp(alignment->places, places, sizeof alignment->places) != 0)
        alignment++;
    if (alignment == aligner->waiting.at + aligner->waiting.len) {
        PUSH(aligner->waiting, (Alignment){.places = {places[0], places[1]}});
        alignment = &LAST(aligner->waiting);
    }
    PUSH(alignment->paths, path);
}

static uint64_t progress(const Alignment *alignment) {
    const Place *places = alignment->places;
    return (uint64_t)(places[0].chunk + places[1].chunk) << 32 | (places[0].bit + places[1].bit);
}

static Alignment take_earliest(Aligner *aligner) {
    uint32_t earliest = 0;
    for (uint32_t i = 1; i < aligner->waiting.len; i++)
        if (progress(&aligner->waiting.at[i]) < progress(&aligner->waiting.at[earliest]))
            earliest = i;
    const Alignment taken = aligner->waiting.at[earliest];
    REMOVE_AT(aligner->waiting, earliest);
    return taken;
}

static void skip_chunk(Aligner *aligner, const Alignment *alignment, uint32_t side, Path *path) {
    Place places[] = {alignment->places[0], alignment->places[1]};
    places[side] = (Place){places[side].chunk + 1, 0};
    go_on(aligner, places, path);
}

static const Chunk *chunk_at(const Aligner *aligner, const Alignment *alignment, uint32_t side) {
    return &aligner->lists[side].at[alignment->places[side].chunk];
}

// Compares as much as both chunks have left, where `when` holds.
static void pair_off(Aligner *aligner, const Alignment *alignment, Path *path, Lit when) {
    Place places[] = {alignment->places[0], alignment->places[1]};
    const Vector bytes[] = {chunk_at(aligner, alignment, 0)->bytes, chunk_at(aligner, alignment, 1)->bytes};
    const uint32_t width = MIN(bytes[0].width - places[0].bit, bytes[1].width - places[1].bit);
    Vector parts[2];
    for (uint32_t side = 0; side < 2; side++) {
        places[side].bit += width;
        parts[side] = vector_slice(bytes[side], bytes[side].width - places[side].bit, width);
        if (places[side].bit == bytes[side].width)
            places[side] = (Place){places[side].chunk + 1, 0};
    }
    Doubt doubt = aligner->doubt;
    doubt.pos = chunk_at(aligner, alignment, 0)->pos;
    doubt.when = lit_and(lit_and(path->guard, when), doubt.when);
    require_agreement(aligner->comparison, doubt, parts[0], parts[1]);
    go_on(aligner, places, path);
}

// What the other list has left must not be there.
static void finish(Aligner *aligner, const Alignment *alignment, uint32_t side, Lit guard) {
    Doubt doubt = aligner->doubt;
    LitList rest = {0};
    for (uint32_t i = alignment->places[side].chunk; i < aligner->lists[side].len; i++) {
        doubt.pos = rest.len ? doubt.pos : aligner->lists[side].at[i].pos;
        PUSH(rest, aligner->lists[side].at[i].when);
    }
    doubt.when = lit_and(lit_and(guard, lit_any(rest)), doubt.when);
    require_never(aligner->comparison, doubt);
}

static Lit if_possible(const Aligner *aligner, const Path *path, Lit condition) {
    return logic_firmly_never(lit_and(lit_and(path->guard, condition), aligner->doubt.when)) ? LIT_FALSE
                                                                                             : condition;
}

static void align(Aligner *aligner, const Alignment *alignment) {
    Path *path = path_join(alignment->paths);
    for (uint32_t side = 0; side < 2; side++)
        if (alignment->places[side].chunk == aligner->lists[side].len) {
            finish(aligner, alignment, !side, path->guard);
            return;
        }
    const Lit own = lit_decided(path->guard, chunk_at(aligner, alignment, 0)->when);
    const Lit theirs = lit_decided(path->guard, chunk_at(aligner, alignment, 1)->when);
    if (own != LIT_FALSE && theirs != LIT_FALSE &&
        if_possible(aligner, path, lit_xor(own, theirs)) == LIT_FALSE) {
        pair_off(aligner, alignment, path, lit_and(own, theirs));
        return;
    }
    if (if_possible(aligner, path, theirs) == LIT_FALSE) {
        skip_chunk(aligner, alignment, 1, path);
        return;
    }
    Lit cases[] = {lit_not(own), lit_and(own, lit_not(theirs)), lit_and(own, theirs)};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        cases[i] = if_possible(aligner, path, cases[i]);
    const PathList paths = path_branch(path, (LitList){cases, COUNT_OF(cases), 0});
    skip_chunk(aligner, alignment, 0, paths.at[0]);
    skip_chunk(aligner, alignment, 1, paths.at[1]);
    if (paths.at[2])
        pair_off(aligner, alignment, paths.at[2], LIT_TRUE);
}

void require_same_bytes(Comparison *comparison, Doubt doubt, ChunkList source, ChunkList translation) {
    Aligner aligner = {comparison, doubt, .lists = {coalesced(source), coalesced(translation)}};
    if (doubt.when != LIT_FALSE)
        go_on(&aligner, (Place[2]){0}, path_new(LIT_TRUE));
    while (aligner.waiting.len && !has_doubts_enough(comparison)) {
        const Alignment alignment = take_earliest(&aligner);
        align(&aligner, &alignment);
    }
}
