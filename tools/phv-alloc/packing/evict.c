// Eviction: a chunk takes the place of others, which must then find new ones. A victim's weight is the cost
// of its own cheapest move, and the place is taken whose victims weigh least. Weights are found lazily, for
// the place that seems best, until that one's are all up to date.
//
// A victim that has no move will have to evict in its turn. Such a chain is begun only for a chunk that has
// no other move, and never leaves more bits without a place than before. It ends because of cascade numbers,
// as in LLVM: victims take the number of the chunk that evicts them, and a chunk evicts only those of a lower
// number.
#include "packer.h"

enum { COST_EVICTION = 1 };

// A place that the chunk could have, if the victims left.
typedef struct {
    Container container;
    ChunkList victims;
} Site;

typedef LIST_OF(Site) SiteList;

bool can_be_moved(const Packer *packer, const Chunk *chunk) {
    const Container container = chunk->placed.at[0]->container;
    return !chunk->carries_on && !chunk->carries_from && container_kind(container) != CONTAINER_TAGALONG &&
           !is_spill_site(packer, container);
}

static bool takes_whole_container(const Packer *packer, const Chunk *chunk) {
    const FieldInfo *info = field_info(packer->analysis, chunk->slices.at[0]->field);
    return chunk->is_on_wire || chunk->is_parsed || info->is_alone || info->is_solitary;
}

// The container's bits from which the resident keeps the chunk, or at which it would cost that a stage.
static uint32_t bits_denied(const Packer *packer, const Chunk *chunk, const Chunk *resident) {
    uint32_t denied = 0;
    FOR_EACH (const Slice *, other, resident->placed)
        FOR_EACH (const Slice *, slice, chunk->slices) {
            if (slice->field->gress != other->field->gress)
                return UINT32_MAX;
            if (other->zeros || overlay_of(packer->analysis, slice->field, other->field) == OVERLAY_NEVER ||
                overlay_cost(packer, slice->field, other->field) >= COST_STAGE)
                denied |= bits_reserved(other);
        }
    if (denied && (takes_whole_container(packer, chunk) || takes_whole_container(packer, resident)))
        return UINT32_MAX;
    return denied;
}

// Adds a site for each set of victims that some offset in the container has.
static void add_sites(Packer *packer, const Chunk *chunk, Container container, uint32_t cascade,
                      SiteList *sites) {
    enum { MOST_RESIDENTS = 64 };
    const ChunkList residents = chunks_in(packer, container);
    const uint32_t size = container_width(container), step = chunk->alignment == ANY_ALIGNMENT ? 1 : 8;
    uint32_t denied[MOST_RESIDENTS];
    uint64_t fixed = 0, previous = 0; // sets of residents
    if (residents.len > MOST_RESIDENTS)
        return;
    packer->work += residents.len;
    FOR_EACH (const Chunk *, resident, residents) {
        denied[resident_index] = bits_denied(packer, chunk, resident);
        if (resident->cascade >= cascade || !can_be_moved(packer, resident))
            fixed |= (uint64_t)1 << resident_index;
    }
    for (uint32_t offset = chunk->alignment % 8; offset + chunk->width <= size; offset += step) {
        const uint32_t wanted = bits_reserved_at(chunk, chunk->slices.at[0], size, offset);
        uint64_t victims = 0;
        for (uint32_t i = 0; i < residents.len; i++)
            victims |= (uint64_t)((denied[i] & wanted) != 0) << i;
        if (!victims || victims == previous || (victims & fixed))
            continue;
        previous = victims;
        PUSH(*sites, (Site){.container = container});
        FOR_EACH_BIT (i, victims)
            PUSH(LAST(*sites).victims, residents.at[i]);
    }
}

// What it costs to move the victims, as far as that is known. Each bit that has no move counts NO_PLACE.
static uint64_t weight_of(Site site) {
    uint64_t weight = 0;
    FOR_EACH (const Chunk *, victim, site.victims)
        weight +=
            COST_EVICTION + (victim->weight < NO_PLACE ? victim->weight : (uint64_t)NO_PLACE * victim->width);
    return weight;
}

// Brings the victims' weights up to date, and returns whether they all were. Places only get scarcer, so a
// chunk that had no move is not asked again.
static bool weigh(Packer *packer, Site site) {
    bool was_known = true;
    FOR_EACH (Chunk *, victim, site.victims) {
        if (victim->weighed == packer->evictions || victim->weight == NO_PLACE)
            continue;
        const Candidate place = place_of(victim);
        unassign_chunk(packer, victim);
        packer->closed = site.container;
        victim->weight = cheapest_move(packer, victim).cost;
        victim->weighed = packer->evictions;
        packer->closed = 0;
        assign_chunk(packer, victim, place);
        was_known = false;
    }
    return was_known;
}

// Puts the chunk in the victims' place, if that is legal and costs less than the limit.
static bool take_site(Packer *packer, Chunk *chunk, Site site, uint64_t limit) {
    const uint32_t mark = packer->timetable->trail.len;
    FOR_EACH (Chunk *, victim, site.victims)
        unassign_chunk(packer, victim);
    packer->candidates.len = 0;
    add_candidates_in(packer, chunk, site.container, &packer->candidates);
    Candidate taken;
    if (assign_cheapest(packer, chunk, &packer->candidates, &taken)) {
        if (weight_of(site) + (uint32_t)MAX(taken.cost, 0) < limit)
            return true;
        unassign_chunk(packer, chunk);
        trail_undo(&packer->timetable->trail, mark);
    }
    FOR_EACH (Chunk *, victim, site.victims)
        assign_chunk(packer, victim, place_of(victim));
    return false;
}

static uint32_t lightest_site(SiteList sites) {
    uint32_t best = 0;
    uint64_t least = UINT64_MAX;
    FOR_EACH (Site, site, sites) {
        const uint64_t weight = weight_of(site);
        if (weight < least) {
            best = site_index;
            least = weight;
        }
    }
    return best;
}

ChunkList assign_by_evicting(Packer *packer, Chunk *chunk, uint32_t limit) {
    const uint64_t most = limit < NO_PLACE ? limit : (uint64_t)NO_PLACE * (chunk->width + 1);
    if (packer->work >= packer->work_limit)
        return (ChunkList){0};
    packer->evictions++;
    const uint32_t cascade = chunk->cascade ? chunk->cascade : packer->evictions;
    SiteList sites = {0};
    for (Container container = 0; container < packer->residents.len; container++)
        if (chunks_in(packer, container).len && suits_container(packer, chunk, container))
            add_sites(packer, chunk, container, cascade, &sites);
    while (sites.len && packer->work < packer->work_limit) {
        const uint32_t best = lightest_site(sites);
        const Site site = sites.at[best];
        if (weight_of(site) >= most)
            break;
        if (!weigh(packer, site))
            continue;
        if (!take_site(packer, chunk, site, most)) {
            REMOVE_AT(sites, best);
            continue;
        }
        chunk->cascade = cascade;
        FOR_EACH (Chunk *, victim, site.victims) {
            victim->cascade = cascade;
            victim->weight = 0;
        }
        rebook_delays(packer);
        return site.victims;
    }
    return (ChunkList){0};
}
