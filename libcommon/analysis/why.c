// Explains a placement: the chain of tables that ends in its last stage, and the resources that run short.
#include "pipefit/why.h"

#include "pipefit/describe.h"

enum { SHOWN_HOLDERS = 3, TIGHT_PERCENT = 70 };

typedef struct {
    const Chip *chip;
    const Pipe *pipe;
    const DependencyGraph *graph;
    Span *spans; // by table
    TextList lines;
} Story;

#define SAY(story, ...) PUSH((story)->lines, text_format(__VA_ARGS__))

// The first stage that the link allows.
static uint32_t stage_after(const Story *story, const Dependency *link) {
    const Span *span = &story->spans[link->before->id];
    const LogicalTable *logical =
        link->kind == DEPEND_CONTROL && link->before->condition ? span->first : span->last;
    return logical ? logical->stage + dependency_needs_stage(link) : 0;
}

static Dependency *latest_link(const Story *story, const Table *table) {
    Dependency *latest = NULL;
    FOR_EACH (const Table *, partner, story->graph->links[table->id].partners)
        FOR_EACH (Dependency *, link, story->graph->links[partner->id].predecessors)
            if (!latest ||
                8 * stage_after(story, link) + link->kind > 8 * stage_after(story, latest) + latest->kind)
                latest = link;
    return latest && stage_after(story, latest) ? latest : NULL;
}

static void tell_table(Story *story, const Table *table, const Dependency *link) {
    const Span *span = &story->spans[table->id];
    if (!span->first)
        return;
    const uint32_t ready = link ? stage_after(story, link) : 0, stage = span->first->stage;
    const bool is_split = !table->condition && span->last->stage > stage;
    SAY(story, "  %-12s %s%s%s",
        is_split ? text_format("stages %u-%u", stage, span->last->stage) : text_format("stage %u", stage),
        table_text(table), link ? " " : "", link ? link_text(link) : "");
    if (stage > ready && annotation_value(table->annotations, "stage", 0) >= stage)
        SAY(story, "  %-12s @stage keeps it from coming sooner", "");
    else if (stage > ready)
        SAY(story, "  %-12s it was ready in stage %u, but %s", "", ready,
            span->first->delay ? span->first->delay : "an earlier branch or a split table held the thread");
}

static void tell_chain(Story *story, const Table *last) {
    DependencyList chain = {0};
    for (Dependency *link; (link = latest_link(story, last)) && !CONTAINS(chain, link); last = link->before)
        INSERT(chain, 0, link);
    tell_table(story, last, NULL);
    FOR_EACH (const Dependency *, link, chain)
        tell_table(story, link->after, link);
}

static uint32_t memory_of(const LogicalTable *logical, bool of_tcam) {
    return !logical->match ? 0 : of_tcam ? logical->match->tcam_count : logical->match->sram_count;
}

static const char *holders_text(const Story *story, uint32_t *held) {
    TextList holders = {0};
    while (holders.len < SHOWN_HOLDERS) {
        uint32_t most = 0;
        for (uint32_t id = 1; id < story->pipe->tables.len; id++)
            most = held[id] > held[most] ? id : most;
        if (!held[most])
            break;
        PUSH(holders, text_format("%s %u", story->pipe->tables.at[most]->name, held[most]));
        held[most] = 0;
    }
    return text_join(holders, ", ");
}

static void tell_memory(Story *story, bool of_tcam) {
    const ChipStage *stage = story->chip->stage;
    const uint32_t capacity = story->chip->stages * (of_tcam ? stage->tcam_rows * stage->tcam_columns
                                                             : stage->sram_rows * stage->sram_columns);
    uint32_t total = 0, *held = NEW_ARRAY(uint32_t, story->pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, story->pipe->placement->tables) {
        total += memory_of(logical, of_tcam);
        if (logical->table)
            held[logical->table->id] += memory_of(logical, of_tcam);
    }
    if (100 * total >= TIGHT_PERCENT * capacity ||
        (total && story->pipe->placement->stage_count > story->graph->length))
        SAY(story, "%s: %u of the chip's %u; most in %s.", of_tcam ? "TCAMs" : "SRAMs", total, capacity,
            holders_text(story, held));
}

static void tell_verdict(Story *story) {
    const Placement *placement = story->pipe->placement;
    const uint32_t chain = story->graph->length, stages = placement->stage_count;
    if (!placement->unplaced.len)
        return;
    if (chain > story->chip->stages || chain == stages)
        SAY(story,
            "Shrinking tables would not help: the dependencies alone take %u stages. Break a link of the "
            "chain.",
            chain);
    else
        SAY(story, "Shrinking tables may help: the dependencies alone take %u stages.", chain);
}

TextList why_stages(const Chip *chip, const Pipe *pipe) {
    const Placement *placement = pipe->placement;
    Story story = {
        chip, pipe, dependency_graph(pipe, pipe->allocation->orderings), table_spans(pipe, placement), {0}};
    const uint32_t stages = placement->stage_count;
    SAY(&story, "Pipe %s takes %u of %u stages; no placement can take fewer than %u%s.", pipe->name, stages,
        chip->stages, placement->stage_bound,
        stages == placement->stage_bound && stages <= chip->stages ? ", so the bound is met" : "");
    const Table *last = NULL;
    FOR_EACH (const LogicalTable *, logical, placement->tables)
        if (logical->table && logical->stage + 1 == stages &&
            (!last ||
             story.graph->links[logical->table->id].earliest > story.graph->links[last->id].earliest))
            last = logical->table;
    if (last) {
        SAY(&story, "The chain that ends in the last stage, in %s:", Gress_name(last->gress));
        tell_chain(&story, last);
    }
    tell_memory(&story, false);
    tell_memory(&story, true);
    tell_verdict(&story);
    return story.lines;
}
