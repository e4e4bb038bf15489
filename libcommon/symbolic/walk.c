// Walks the parsers of two programs through a packet side by side: a product of two automata.
//
// The parser that is behind takes the next step, so both see the same few bytes at about the same time. Those
// bytes are unknowns that are named by where the parsers stand, not by their offset in the packet. So all the
// ways to a pair of states can join, whatever their lengths, and the work grows with the states, not the
// paths.
#include "parser.h"
#include "world.h"

enum {
    MAX_STEPS = 2048, // of one walker; more is a loop that the proof cannot bound
    LEAST_FRAME_BYTES = 64,
    TEST_PAYLOAD_BYTES = 200, // of a test's packet, so many reach the egress parser as themselves
    FED_PAYLOAD_BYTES = 64,   // and so many go on from there
};

// A byte's unknowns, and the legs on which it has been taken for a byte of the packet.
typedef struct {
    Vector byte;
    LegList legs;
} NamedByte;

typedef LIST_OF(NamedByte *) NamedBytes;

typedef struct Walk {
    World *world;
    Run **runs; // the source's first
    uint32_t count;
    WalkerList waiting, ended;
    Legs legs;
    Loops loops;
    Map bytes;
    bool is_fed; // by an earlier pass, and so it matters how deep a byte lies
} Walk;

static bool is_unused(const NamedByte *named, const Leg *leg) {
    FOR_EACH (const Leg *, user, named->legs)
        if (leg_may_follow(leg, user))
            return false;
    return true;
}

// Ways that exclude each other may share unknowns. So that they need no multiplexer where they join, a byte
// is named by its distance from the place that the row goes on to, or else from that of the source's parser.
static Vector unknown_byte(Walk *walk, const Walker *walker, uint32_t offset) {
    const Position *source = &walker->positions[0];
    uintptr_t key[] = {(uintptr_t)source->point, offset - source->cursor / BYTE_BITS};
    for (const Position *own = source; own < source + walk->count; own++) {
        const Row *row = own->point ? own->point->row : NULL;
        if (row && row->next && offset >= own->cursor / BYTE_BITS + row->shift) {
            key[0] = row->next;
            key[1] = offset - own->cursor / BYTE_BITS - row->shift;
        }
    }
    void **slot = map_slot(&walk->bytes, key, sizeof key);
    NamedBytes *candidates = *slot ? *slot : (*slot = NEW(NamedBytes));
    uint32_t i = 0;
    while (i < candidates->len && !is_unused(candidates->at[i], walker->leg))
        i++;
    if (i == candidates->len)
        PUSH(*candidates, MAKE(NamedByte, .byte = vector_inputs(BYTE_BITS)));
    PUSH(candidates->at[i]->legs, walker->leg);
    return candidates->at[i]->byte;
}

static Vector window_byte(Walk *walk, Walker *walker, uint32_t offset) {
    while (walker->window.len <= offset)
        PUSH(walker->window, (Vector){0});
    Vector *byte = &walker->window.at[offset];
    if (byte->width)
        return *byte;
    if (walk->is_fed)
        return *byte = queued_byte(walk->world, walker->least_depth + offset);
    return *byte = unknown_byte(walk, walker, offset);
}

bool parser_is_fed(const Run *run) {
    return run->parser->walk->is_fed;
}

Position *own_position(const Run *run) {
    return &run->walker->positions[run->parser->side];
}

void walk_enter(Run *run, Walker *walker) {
    run->walker = walker;
    run->guard = walker->leg->path->guard;
}

Vector parser_window(Run *run, uint32_t first_bit, uint32_t width) {
    if (!run->walker)
        diag_usage("the IR is not valid: it looks ahead outside a parser");
    const uint32_t first = own_position(run)->cursor + first_bit, end = div_up(first + width, BYTE_BITS);
    VectorList bytes = {0};
    for (uint32_t offset = first / BYTE_BITS; offset < end; offset++)
        PUSH(bytes, window_byte(run->parser->walk, run->walker, offset));
    return vector_slice(vector_join(bytes), BYTE_BITS * end - first - width, width);
}

void parser_need(Run *run, uint32_t bits) {
    Position *position = own_position(run);
    position->needs = MAX(position->needs, div_up((uint64_t)position->cursor + bits, BYTE_BITS));
}

Vector parser_peek(Run *run, uint32_t first_bit, uint32_t width) {
    const Vector bits = parser_window(run, first_bit, width);
    Position *position = own_position(run);
    // A translation may drop a lookahead whose bits make no difference, and with it the need for them.
    if (!run->is_source && (run->computes || run->thread->deparser))
        parser_need(run, first_bit + width);
    else
        position->may_need = MAX(position->may_need, div_up(position->cursor + first_bit + width, BYTE_BITS));
    return bits;
}

void parser_stop_if(Run *run, Lit condition) {
    const bool is_whole = run->guard == run->walker->leg->path->guard;
    run->parser->stops = lit_or(run->parser->stops, is_whole ? condition : lit_and(run->guard, condition));
}

// Keeps the window's first bytes for a test's packet. Those that nothing has looked at are zero.
static void note_arrived(const Walk *walk, const Walker *walker, uint32_t end) {
    if (!world_makes_tests(walk->world) || walk->is_fed)
        return;
    VectorList bytes = {0};
    for (uint32_t offset = walker->prefix_bytes; offset < end; offset++)
        PUSH(bytes, vector_slice(offset < walker->window.len ? walker->window.at[offset] : (Vector){0}, 0,
                                 BYTE_BITS));
    PUSH(walk->world->arrived, (Chunk){walker->leg->path->guard, .bytes = vector_join(bytes)});
}

// Drops the bytes that all the parsers have passed.
static void move_window(Walk *walk, Walker *walker) {
    uint32_t passed = UINT32_MAX;
    for (uint32_t side = 0; side < walk->count; side++)
        passed = MIN(passed, walker->positions[side].cursor / BYTE_BITS);
    if (!passed)
        return;
    note_arrived(walk, walker, passed);
    for (Position *position = walker->positions; position < walker->positions + walk->count; position++) {
        position->cursor -= BYTE_BITS * passed;
        position->needs -= MIN(position->needs, passed);
        position->may_need -= MIN(position->may_need, passed);
        for (uint32_t i = 0; i < MAX_RESIDUALS; i++)
            position->residual_from[i] -= position->residual_from[i] ? passed : 0;
    }
    const uint32_t dropped = MIN(passed, walker->window.len);
    walker->window = (VectorList){walker->window.at + dropped, walker->window.len - dropped, 0};
    walker->prefix_bytes -= MIN(walker->prefix_bytes, passed);
    walker->least_depth += passed;
    walker->greatest_depth += passed;
}

void walk_on(Run *run, const Point *point) {
    Walk *walk = run->parser->walk;
    feed_residuals(run);
    own_position(run)->point = point;
    move_window(walk, run->walker);
    PUSH(walk->waiting, run->walker);
}

void walk_fail(Run *run, uint32_t error) {
    own_position(run)->error |= error;
    walk_on(run, NULL);
}

// By the source's parser, and then by the translation's.
static bool comes_before(const Walker *a, const Walker *b) {
    for (uint32_t side = 0; side < MAX_SIDES; side++) {
        const Point *own = a->positions[side].point, *other = b->positions[side].point;
        const uint64_t own_rank = own ? own->rank : 0, other_rank = other ? other->rank : 0;
        if (own_rank != other_rank)
            return own_rank > other_rank;
    }
    return a->least_depth < b->least_depth;
}

// A translation that is ahead has made choices that the source has yet to follow. Until then its packets stay
// apart, since a join would hide what those choices were.
static bool is_source_behind(const Walker *walker) {
    const Position *positions = walker->positions;
    return positions[0].point && positions[0].cursor < positions[1].cursor;
}

static bool stand_alike(const Walk *walk, const Walker *a, const Walker *b) {
    if (is_source_behind(a) && !a->positions[0].point->is_loop_header)
        return a == b;
    return !memcmp(a->positions, b->positions, sizeof a->positions) && a->prefix_bytes == b->prefix_bytes &&
           (!walk->is_fed || a->least_depth == b->least_depth);
}

// A walker waits for all that may yet come to its points.
static WalkerList take_next(Walk *walk) {
    const Walker *first = walk->waiting.at[0];
    FOR_EACH (const Walker *, walker, walk->waiting)
        if (comes_before(walker, first))
            first = walker;
    WalkerList taken = {0};
    uint32_t kept = 0;
    FOR_EACH (Walker *, walker, walk->waiting) {
        if (stand_alike(walk, walker, first))
            PUSH(taken, walker);
        else
            walk->waiting.at[kept++] = walker;
    }
    walk->waiting.len = kept;
    logic_spend(STEP_WORK + kept / 32);
    return taken;
}

static Vector joined_byte(Walk *walk, WalkerList walkers, uint32_t offset) {
    bool is_seen = false;
    FOR_EACH (const Walker *, walker, walkers)
        is_seen |= offset < walker->window.len && walker->window.at[offset].width;
    Vector byte = {0};
    for (uint32_t i = 0; is_seen && i < walkers.len; i++) {
        const Vector own = window_byte(walk, walkers.at[i], offset);
        byte = i ? vector_mux(walkers.at[i]->leg->path->guard, own, byte) : own;
    }
    return byte;
}

static Walker *joined(Walk *walk, WalkerList walkers) {
    if (walkers.len == 1)
        return walkers.at[0];
    Walker *whole = CLONE(Walker, walkers.at[0]);
    PathList paths = {0};
    uint32_t length = 0;
    FOR_EACH (const Walker *, walker, walkers) {
        PUSH(paths, walker->leg->path);
        length = MAX(length, walker->window.len);
        whole->least_depth = MIN(whole->least_depth, walker->least_depth);
        whole->greatest_depth = MAX(whole->greatest_depth, walker->greatest_depth);
        whole->steps = MAX(whole->steps, walker->steps);
    }
    whole->window = (VectorList){0};
    for (uint32_t offset = 0; offset < length; offset++)
        PUSH(whole->window, joined_byte(walk, walkers, offset));
    whole->leg = leg_new(&walk->legs, path_join(paths), walkers);
    return whole;
}

static bool is_choice(const Point *point) {
    return !point->stmt && !point->row;
}

static bool has_options(const Point *point) {
    return point->row_state ? point->row_state->rows.len > 1 : point->state->keys.len > 0;
}

// Whether a loop's header comes before the parser next consumes or chooses anything. The other parser must
// not choose until then, since widening would cut its choice loose from the values that made it.
static bool comes_to_loop(const Run *run, const Point *point) {
    while (point && !point->row_state && !point->is_loop_header) {
        if (point->stmt && !stays_in_place(point->stmt))
            return false;
        if (!point->stmt && (has_options(point) || !point->state->transitions.len))
            return false;
        point = point->stmt ? point->next
                            : map_get_by_address(&run->parser->points, point->state->transitions.at[0]->next);
    }
    return point && point->is_loop_header;
}

// The parser that is behind. Of two that are level, one that has a choice to follow, and otherwise one that
// has a choice to make. NULL if both have ended.
static Run *next_to_step(const Walk *walk, const Walker *walker) {
    const Position *own = &walker->positions[0], *theirs = &walker->positions[1];
    if (!own->point || !theirs->point)
        return own->point || theirs->point ? walk->runs[!own->point] : NULL;
    if (own->cursor != theirs->cursor)
        return walk->runs[theirs->cursor < own->cursor];
    if (walker->leader)
        return walk->runs[walker->leader == walk->runs[0]];
    if (!is_choice(theirs->point) || is_choice(own->point) || comes_to_loop(walk->runs[0], own->point))
        return walk->runs[0];
    return walk->runs[1];
}

// NULL if none of its packets is left.
static Walker *uncovered_part(Walk *walk, Walker *walker) {
    Lit is_covered = loop_covers(&walk->loops, walk->world, walker);
    if (is_covered == LIT_FALSE)
        return walker;
    walk_enter(walk->runs[0], walker);
    const WalkerList parts = walk_fork(walk->runs[0], (LitList){&is_covered, 1, 1});
    if (parts.at[0])
        walk->loops.is_cut = lit_or(walk->loops.is_cut, parts.at[0]->leg->path->guard);
    if (parts.at[1])
        parts.at[1]->leader = walker->leader;
    return parts.at[1];
}

// Joins the walkers that stand at one pair of points. NULL if a loop has had enough of them all.
static Walker *arrive(Walk *walk, WalkerList walkers) {
    const Point *point = walkers.at[0]->positions[0].point;
    if (!point || !point->is_loop_header || next_to_step(walk, walkers.at[0]) != walk->runs[0])
        return joined(walk, walkers);
    WalkerList going = {0};
    FOR_EACH (Walker *, walker, walkers) {
        Walker *rest = uncovered_part(walk, walker);
        if (rest)
            PUSH(going, rest);
    }
    if (!going.len)
        return NULL;
    Walker *walker = joined(walk, going);
    walker->leg = leg_new(&walk->legs, walker->leg->path, (WalkerList){&walker, 1, 1});
    loop_visit(&walk->loops, walk->runs, walk->count, walker);
    return walker;
}

static void add_payload(Run *run, uint32_t place, Lit when, Vector byte) {
    ChunkList *payload = &run->parser->payload;
    if (place == payload->len) {
        PUSH(*payload, (Chunk){when, byte, run->thread->pos});
        return;
    }
    Chunk *chunk = &payload->at[place];
    *chunk = (Chunk){lit_or(chunk->when, when), vector_mux(when, byte, chunk->bytes), chunk->pos};
}

static uint32_t payload_start(const Walker *walker, uint32_t side) {
    return MAX(div_up(walker->positions[side].cursor, BYTE_BITS), walker->prefix_bytes);
}

// How many bytes, with the intrinsic data, every packet is taken to have. Egress gets only what ingress
// leaves of a frame. But on some chips its parser must consume a number of bytes, and does so in whole words.
static uint32_t least_length(const Run *run) {
    const uint32_t prefix = parser_prefix_bytes(run->chip, run->thread->gress);
    if (run->thread->gress == GRESS_INGRESS)
        return prefix + LEAST_FRAME_BYTES;
    return MAX(prefix + FCS_BYTES,
               run->chip->parser->least_egress_depth + WIDEST_CONTAINER_BITS / BYTE_BITS - 1);
}

// Where the source goes on with a packet that is, what it finds
// is undefined, and so the translation may need less.
static void compare_needs(const Walk *walk, const Walker *walker) {
    Run *source = walk->runs[0], *translation = walk->runs[1];
    const Position *own = &walker->positions[0], *theirs = &walker->positions[1];
    const uint32_t at_most = MAX(theirs->needs, theirs->may_need);
    const uint32_t closest = MAX(own->needs, MIN(at_most, own->may_need));
    const uint32_t most = MAX(closest, at_most), least = MIN(closest, at_most);
    const bool is_ingress = source->thread->gress == GRESS_INGRESS;
    const bool drops = is_ingress && !source->program->reads_parser_error[GRESS_INGRESS];
    const uint32_t frame_end = least_length(source);
    if (most == least || walker->greatest_depth + most <= frame_end || own->error & PARSER_PARTIAL_HEADER)
        return;
    if (drops ? own->error : closest == most)
        return;
    const Lit guard = walker->leg->path->guard;
    PUSH(translation->behaviour->faults, (Fault){"the length that the parser needs", guard,
                                                 source->thread->pos, most - least, .is_in_parser = true});
}

static void end_walker(Walk *walk, Walker *walker) {
    const Lit guard = walker->leg->path->guard;
    uint32_t end = 0, needs = 0;
    for (uint32_t side = 0; side < walk->count; side++) {
        const Position *position = &walker->positions[side];
        FOR_EACH_BIT (flag, position->error)
            walk->runs[side]->parser->errors[flag] = lit_or(walk->runs[side]->parser->errors[flag], guard);
        end = MAX(end, payload_start(walker, side));
        needs = MAX(needs, MAX(position->needs, position->may_need));
    }
    if (walk->count > 1)
        compare_needs(walk, walker);
    if (world_makes_tests(walk->world) && !walk->is_fed) {
        end += TEST_PAYLOAD_BYTES;
        PUSH(walk->world->spare_bytes, (SpareBytes){guard, end - MIN(end, needs)});
        world_needs_length(walk->world, guard, walker->greatest_depth + needs);
    } else if (walk->is_fed && route_goes_on(walk->world)) {
        end += FED_PAYLOAD_BYTES;
    }
    for (uint32_t side = 0; side < walk->count; side++)
        for (uint32_t offset = payload_start(walker, side), place = 0; offset < end; offset++)
            add_payload(walk->runs[side], place++, guard, window_byte(walk, walker, offset));
    note_arrived(walk, walker, end);
}

static const Point *first_point(Run *run, uint32_t parser) {
    parser = MIN(parser, run->thread->parsers.len - 1);
    return run->program->pipe->bundle ? rows_start(run, parser)
                                      : states_start(run, run->thread->parsers.at[parser]);
}

// The control plane may give a port any of the thread's parsers.
static void start_walkers(Walk *walk) {
    Run *source = walk->runs[0];
    const Vector prefix = world_prefix(walk->world, source->thread->gress);
    Walker *all = MAKE(Walker, leg_new(&walk->legs, path_new(LIT_TRUE), (WalkerList){0}),
                       .prefix_bytes = prefix.width / BYTE_BITS);
    for (uint32_t end = prefix.width; end; end -= BYTE_BITS)
        PUSH(all->window, vector_slice(prefix, end - BYTE_BITS, BYTE_BITS));
    walk_enter(source, all);
    const WalkerList walkers = walk_fork(source, parser_choices(walk->world, source->thread));
    FOR_EACH (Walker *, walker, walkers) {
        for (uint32_t side = 0; walker && side < walk->count; side++) {
            walk_enter(walk->runs[side], walker);
            walker->positions[side].point = first_point(walk->runs[side], walker_index);
        }
        if (walker)
            PUSH(walk->waiting, walker);
    }
}

static bool has_error_container(const Run *run) {
    const Bundle *bundle = run->program->pipe->bundle;
    for (uint32_t i = 0; bundle && i < bundle->parsers.len; i++)
        if (bundle->parsers.at[i]->gress == run->thread->gress && bundle->parsers.at[i]->error)
            return true;
    return false;
}

// The walk's packets are all long enough. Where the source drops one that is not, and the chip's parser only
// puts the error in a container, the tables must drop it. So some packets get that error from both parsers.
static void end_some_too_early(const Walk *walk) {
    const Run *source = walk->runs[0];
    const bool drops =
        source->thread->gress == GRESS_INGRESS && !source->program->reads_parser_error[GRESS_INGRESS];
    if (!drops || !source->translation || !has_error_container(source->translation) ||
        world_makes_tests(walk->world))
        return;
    const Lit is_short = lit_input();
    for (uint32_t side = 0; side < walk->count; side++) {
        Lit *flag = &walk->runs[side]->parser->errors[lowest_bit(PARSER_PARTIAL_HEADER)];
        *flag = lit_or(*flag, is_short);
    }
}

// Ingress drops a packet that has a parser error, unless the program reads that.
static void note_errors(const Walk *walk) {
    for (uint32_t side = 0; side < walk->count; side++) {
        const Run *run = walk->runs[side];
        const Lit has_error = lit_not(vector_is_zero((Vector){CHECKSUM_BITS, run->parser->errors, NULL}));
        const Lit drops = run->program->pipe->bundle ? rows_drop_errors(run)
                                                     : !run->program->reads_parser_error[GRESS_INGRESS];
        if (run->thread->gress == GRESS_INGRESS)
            run->behaviour->is_lost = lit_and(has_error, drops);
    }
    Run *source = walk->runs[0];
    Behaviour *behaviour = source->behaviour;
    const Lit is_short = source->parser->errors[lowest_bit(PARSER_PARTIAL_HEADER)];
    behaviour->is_cut = walk->loops.is_cut;
    behaviour->is_undefined = lit_or(lit_and(is_short, lit_not(behaviour->is_lost)), behaviour->is_cut);
    source->matters = lit_not(lit_or(behaviour->is_lost, behaviour->is_undefined));
}

void walk_parsers(World *world, Run **runs, uint32_t count) {
    Walk *walk = MAKE(Walk, world, runs, count, .is_fed = world->passes.len > 1);
    for (uint32_t side = 0; side < count; side++)
        runs[side]->parser = MAKE(ParserState, &walk->legs, &walk->loops, .walk = walk, .side = side);
    start_walkers(walk);
    while (walk->waiting.len) {
        Walker *walker = arrive(walk, take_next(walk));
        if (!walker)
            continue;
        Run *run = next_to_step(walk, walker);
        if (!run) {
            end_walker(walk, walker);
            PUSH(walk->ended, walker);
            continue;
        }
        walk_enter(run, walker);
        if (walker->steps++ == MAX_STEPS)
            logic_spend(UINT64_MAX);
        if (is_choice(own_position(run)->point) && walker->leader != run &&
            has_options(own_position(run)->point))
            walker->leader = NULL;
        if (own_position(run)->point->row_state)
            rows_step(run);
        else
            states_step(run);
    }
    const Leg *last = leg_new(&walk->legs, path_new(LIT_TRUE), walk->ended);
    for (uint32_t i = 0; walk->ended.len && i < walk->loops.storages.len; i++)
        storage_leave_parser(walk->loops.storages.at[i].storage, last);
    if (count > 1)
        match_parsed_fields(runs[0], last);
    end_some_too_early(walk);
    note_errors(walk);
    for (uint32_t side = count; side--;) {
        Run *run = runs[side];
        run->walker = NULL;
        run->guard = LIT_TRUE;
        if (run->program->pipe->bundle)
            rows_finish(run);
        else
            states_finish(run);
        match_verdicts(run);
    }
}
