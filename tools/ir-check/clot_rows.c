// Checks where a parser's CLOTs lie, and how many a packet has, by abstract interpretation of its rows. A
// worklist holds the ways in which a packet can enter each state.
#include "check.h"
#include "pipefit/parde.h"

// How a packet stands when it enters a state.
typedef struct {
    uint32_t place, depth, count, counter;
    uint32_t last_tag, last_end; // of the CLOT that reaches furthest; 0 once none can come too near
    uint32_t pending;            // one more than the tag of the CLOT that waits for its sum
} Arrival;

typedef struct {
    Checker *checker;
    const RowParser *parser;
    Pos pos;
    uint32_t limit; // the depth by which a CLOT must end
    Map seen, touching;
    LIST_OF(Arrival) arrivals;
} Walk;

// Among its thread's emits; UINT32_MAX if it never goes out.
static uint32_t emit_place(EmitList emits, uint32_t tag) {
    FOR_EACH (const Emit *, emit, emits)
        FOR_EACH (const Expr *, part, emit->parts)
            if (part_is_clot(part) && part->field->tag == tag)
                return emit_index;
    return UINT32_MAX;
}

static const Stmt *write_of(const Action *action, const Field *flag) {
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_ASSIGN && stmt->target->field == flag)
            return stmt;
    return NULL;
}

// Whether the action can put a header between these two emits, or change the first one's flag and not the
// second's.
static bool separates_emits(const Action *action, EmitList emits, uint32_t first, uint32_t second) {
    for (uint32_t i = first + 1; i < second; i++) {
        const Stmt *write = write_of(action, emits.at[i]->when);
        if (write && !expr_equal(write->value, expr_number(1, 0)))
            return true;
    }
    return write_of(action, emits.at[first]->when) && !write_of(action, emits.at[second]->when);
}

// Whether the second CLOT only ever goes out directly after the first.
static bool stay_together(const Walk *walk, uint32_t first_tag, uint32_t second_tag) {
    const Pipe *pipe = walk->checker->pipe;
    const EmitList emits = pipe->threads.at[walk->parser->gress]->deparser->emits;
    const uint32_t first = emit_place(emits, first_tag), second = emit_place(emits, second_tag);
    if (second == UINT32_MAX || first == second)
        return true;
    if (first > second || !part_is_clot(LAST(emits.at[first]->parts)) ||
        !part_is_clot(emits.at[second]->parts.at[0]))
        return false;
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            if (separates_emits(action, emits, first, second))
                return false;
    return true;
}

static void check_gap(Walk *walk, const Arrival *arrival, uint32_t tag, uint32_t start) {
    const uint32_t gap = walk->checker->chip->clots->gap;
    if (!arrival->last_end || start >= arrival->last_end + gap)
        return;
    void **known = map_slot(&walk->touching, (uint32_t[]){arrival->last_tag, tag}, 2 * sizeof tag);
    if (start == arrival->last_end && (*known || stay_together(walk, arrival->last_tag, tag)))
        *known = walk;
    else
        breach(walk->checker, walk->pos, "clot-gap",
               "CLOTs %u and %u need %u bytes between them, or none if the second only ever goes out "
               "directly after the first",
               arrival->last_tag, tag, gap);
}

static void issue(Walk *walk, Arrival *arrival, const RowClot *clot) {
    const ChipClots *chip = walk->checker->chip->clots;
    const uint32_t start = arrival->depth + MIN(clot->offset, walk->limit),
                   end = start + MIN(clot->bytes, walk->limit);
    if (clot->tag >= chip->tags || !clot->bytes || clot->bytes > chip->bytes ||
        clot->offset >= walk->checker->chip->parser->window_bytes)
        breach(walk->checker, walk->pos, "clot-length",
               "no row can issue CLOT %u with %u bytes from offset %u", clot->tag, clot->bytes, clot->offset);
    if (start < walk->parser->prefix_bytes || end > walk->limit)
        breach(walk->checker, walk->pos, "clot-depth",
               "CLOT %u may lie outside bytes %u to %u of the parser's input", clot->tag,
               walk->parser->prefix_bytes, walk->limit);
    if (arrival->count == chip->per_packet)
        breach(walk->checker, walk->pos, "clot-count", "a packet may have more than %u CLOTs",
               chip->per_packet);
    if (clot->has_sum && arrival->pending)
        breach(walk->checker, walk->pos, "clot-sum", "CLOT %u needs a sum while CLOT %u waits for its own",
               clot->tag, arrival->pending - 1);
    check_gap(walk, arrival, clot->tag, start);
    arrival->count = MIN(arrival->count, chip->per_packet) + 1;
    if (clot->has_sum)
        arrival->pending = clot->tag + 1;
    arrival->last_tag = clot->tag;
    arrival->last_end = end;
}

// Past the prefix, only the deepest of the arrivals that are otherwise alike can break a limit.
static void arrive(Walk *walk, Arrival arrival) {
    Arrival alike = arrival;
    if (arrival.last_end)
        alike.last_end += walk->checker->chip->clots->gap - arrival.depth;
    alike.depth = MIN(arrival.depth, walk->parser->prefix_bytes);
    uint32_t **deepest = (uint32_t **)map_slot(&walk->seen, &alike, sizeof alike);
    if (*deepest && **deepest >= arrival.depth)
        return;
    if (!*deepest)
        *deepest = NEW(uint32_t);
    **deepest = arrival.depth;
    PUSH(walk->arrivals, arrival);
}

static void arrive_counting(Walk *walk, Arrival arrival, const RowCounter *step) {
    if (step && (step->operation == COUNTER_LOAD || step->operation == COUNTER_POP)) {
        for (uint32_t value = 0; value <= UINT8_MAX; value++) {
            arrival.counter = (uint8_t)(value + (uint32_t)step->value);
            if (step->operation == COUNTER_POP || !(value & ~step->mask))
                arrive(walk, arrival);
        }
        return;
    }
    if (step && step->operation == COUNTER_ADD)
        arrival.counter = (uint8_t)(arrival.counter + (uint32_t)step->value);
    else if (step)
        arrival.counter = (uint8_t)step->value;
    arrive(walk, arrival);
}

static void pass_row(Walk *walk, Arrival arrival, const Row *row) {
    const ChipClots *chip = walk->checker->chip->clots;
    if (row->clots.len > chip->per_row)
        breach(walk->checker, walk->pos, "clot-count", "a row of state %s issues more than %u CLOTs",
               walk->parser->states.at[arrival.place]->name, chip->per_row);
    FOR_EACH (const RowClot *, clot, row->clots)
        issue(walk, &arrival, clot);
    FOR_EACH (const RowChecksum *, sum, row->checksums)
        if (sum->is_for_clot && sum->ends && sum->tag + 1 == arrival.pending)
            arrival.pending = 0;
    if (!row->next && arrival.pending)
        breach(walk->checker, walk->pos, "clot-sum", "the parser may end before CLOT %u has its sum",
               arrival.pending - 1);
    arrival.place = row->next;
    arrival.depth = MIN(arrival.depth + MIN(row->shift, walk->limit), walk->limit);
    if (arrival.depth >= arrival.last_end + chip->gap)
        arrival.last_tag = arrival.last_end = 0;
    if (row->next)
        arrive_counting(walk, arrival, row->counter);
}

// The counter's flags are the lowest bits of the key.
static void pass_state(Walk *walk, Arrival arrival) {
    const RowState *state = walk->parser->states.at[arrival.place];
    const uint64_t tested = low_mask(state->tests_zero + state->tests_negative);
    const uint64_t flags = (uint64_t)!arrival.counter << state->tests_negative |
                           (state->tests_negative && arrival.counter > INT8_MAX);
    FOR_EACH (const Row *, row, state->rows) {
        if ((row->value ^ flags) & row->mask & tested)
            continue;
        pass_row(walk, arrival, row);
        if (!row->value_set && !(row->mask & ~tested))
            return;
    }
}

static bool issues_any(const RowParser *parser) {
    FOR_EACH (const RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows)
            if (row->clots.len)
                return true;
    return false;
}

void check_row_clots(Checker *checker, const RowParser *parser, Pos pos) {
    Walk walk = {.checker = checker,
                 .parser = parser,
                 .pos = pos,
                 .limit = parser_prefix_bytes(checker->chip, parser->gress) + checker->chip->clots->depth};
    if (issues_any(parser))
        PUSH(walk.arrivals, (Arrival){0});
    FOR_EACH (Arrival, arrival, walk.arrivals)
        pass_state(&walk, arrival);
}
