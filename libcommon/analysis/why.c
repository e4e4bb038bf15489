// Explains a placement to the user. From a table in the last stage it follows back, each time, the dependency
// that was met last, and says of each table on that chain what it waited for. Then it names the memories that
// run short.
#include "pipefit/why.h"

#include "pipefit/chip.h"
#include "pipefit/describe.h"

enum { SHOWN_HOLDERS = 3, TIGHT_PERCENT = 70 };

typedef struct {
    const Chip *chip;
    const Pipe *pipe;
    const DependencyGraph *graph;
    Span *spans; // by table
    TextList lines;
} Explanation;

#define SAY(why, ...) PUSH((why)->lines, text_format(__VA_ARGS__))

// The first stage that the link allows, given where its first table was placed.
static uint32_t stage_after(const Explanation *why, const Dependency *link) {
    const Span *span = &why->spans[link->before->id];
    const bool is_gateway = link->kind == DEPEND_CONTROL && link->before->condition;
    const LogicalTable *logical = is_gateway ? span->first : span->last;
    if (!logical)
        return 0;
    return logical->stage + dependency_needs_stage(link);
}

// Of two links that allow the same stage, the stronger counts as later.
static bool is_later(const Explanation *why, const Dependency *a, const Dependency *b) {
    if (stage_after(why, a) != stage_after(why, b))
        return stage_after(why, a) > stage_after(why, b);
    return a->kind > b->kind;
}

static Dependency *latest_link(const Explanation *why, const Table *table) {
    Dependency *latest = NULL;
    FOR_EACH (const Table *, partner, why->graph->links[table->id].partners)
        FOR_EACH (Dependency *, link, why->graph->links[partner->id].predecessors)
            if (!latest || is_later(why, link, latest))
                latest = link;
    return latest && stage_after(why, latest) ? latest : NULL;
}

static void explain_table(Explanation *why, const Table *table, const Dependency *link) {
    const Span *span = &why->spans[table->id];
    if (!span->first)
        return;
    const uint32_t stage = span->first->stage;
    const char *where = text_format("stage %u", stage);
    if (!table->condition && span->last->stage > stage)
        where = text_format("stages %u-%u", stage, span->last->stage);
    uint32_t ready = 0;
    if (link) {
        ready = stage_after(why, link);
        SAY(why, "  %-12s %s %s", where, table_text(table), link_text(link));
    } else {
        SAY(why, "  %-12s %s", where, table_text(table));
    }
    if (stage <= ready)
        return;
    const char *delay = span->first->delay;
    if (!delay)
        delay = "an earlier branch or a split table held the thread";
    if (annotation_value(table->annotations, "stage", 0) >= stage)
        SAY(why, "  %-12s @stage keeps it from coming sooner", "");
    else
        SAY(why, "  %-12s it was ready in stage %u, but %s", "", ready, delay);
}

static void explain_chain(Explanation *why, const Table *last) {
    DependencyList chain = {0};
    for (Dependency *link; (link = latest_link(why, last)) && !CONTAINS(chain, link); last = link->before)
        INSERT(chain, 0, link);
    explain_table(why, last, NULL);
    FOR_EACH (const Dependency *, link, chain)
        explain_table(why, link->after, link);
}

static uint32_t memory_of(const LogicalTable *logical, bool of_tcam) {
    if (!logical->match)
        return 0;
    return of_tcam ? logical->match->tcam_count : logical->match->sram_count;
}

static const char *holders_text(const Explanation *why, uint32_t *held) {
    TextList holders = {0};
    while (holders.len < SHOWN_HOLDERS) {
        uint32_t most = 0;
        for (uint32_t id = 1; id < why->pipe->tables.len; id++)
            if (held[id] > held[most])
                most = id;
        if (!held[most])
            break;
        PUSH(holders, text_format("%s %u", why->pipe->tables.at[most]->name, held[most]));
        held[most] = 0;
    }
    return text_join(holders, ", ");
}

static void explain_memory(Explanation *why, bool of_tcam) {
    const ChipStage *stage = why->chip->stage;
    const char *name = "SRAMs";
    uint32_t capacity = why->chip->stages * stage_srams(stage);
    if (of_tcam) {
        name = "TCAMs";
        capacity = why->chip->stages * stage_tcams(stage);
    }
    uint32_t total = 0, *held = NEW_ARRAY(uint32_t, why->pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, why->pipe->placement->tables) {
        total += memory_of(logical, of_tcam);
        if (logical->table)
            held[logical->table->id] += memory_of(logical, of_tcam);
    }
    if (100 * total >= TIGHT_PERCENT * capacity ||
        (total && why->pipe->placement->stage_count > why->graph->length))
        SAY(why, "%s: %u of the chip's %u; most in %s.", name, total, capacity, holders_text(why, held));
}

static void explain_verdict(Explanation *why) {
    const Placement *placement = why->pipe->placement;
    const uint32_t chain = why->graph->length, stages = placement->stage_count;
    if (!placement->unplaced.len)
        return;
    if (chain > why->chip->stages || chain == stages)
        SAY(why,
            "Shrinking tables would not help: the dependencies alone take %u stages. Break a link of the "
            "chain.",
            chain);
    else
        SAY(why, "Shrinking tables may help: the dependencies alone take %u stages.", chain);
}

TextList why_stages(const Chip *chip, const Pipe *pipe) {
    const Placement *placement = pipe->placement;
    Explanation why = {
        chip, pipe, dependency_graph(pipe, pipe->allocation->orderings), table_spans(pipe, placement), {0}};
    const uint32_t stages = placement->stage_count;
    const bool meets_bound = stages == placement->stage_bound && stages <= chip->stages;
    SAY(&why, "Pipe %s takes %u of %u stages; no placement can take fewer than %u%s.", pipe->name, stages,
        chip->stages, placement->stage_bound, meets_bound ? ", so the bound is met" : "");
    const Table *last = NULL;
    FOR_EACH (const LogicalTable *, logical, placement->tables)
        if (logical->table && logical->stage + 1 == stages &&
            (!last || why.graph->links[logical->table->id].earliest > why.graph->links[last->id].earliest))
            last = logical->table;
    if (last) {
        SAY(&why, "The chain that ends in the last stage, in %s:", Gress_name(last->gress));
        explain_chain(&why, last);
    }
    explain_memory(&why, false);
    explain_memory(&why, true);
    explain_verdict(&why);
    return why.lines;
}
