// A parser as the chip has it: rows, match registers, extractors, the counter and the checksum units.
#include "../simulator/chip/chip.h"
#include "parser.h"
#include "world.h"

typedef struct RowMachine {
    Storage match_registers[MATCH_REGISTER_LIMIT], scratch[MATCH_REGISTER_LIMIT];
    Counter counter;
    Storage is_loading, loaded; // a load of the counter takes one row more to arrive
    ParserUnitState units[CHECKSUM_UNIT_LIMIT];
    Storage *written; // by container: the bits of the cells that a row has written
    LIST_OF(const RowParser *) parsers;
    LitList guards; // of each of those
} RowMachine;

static const Point *state_point(const Run *run, const RowParser *parser, uint32_t number) {
    return number < parser->states.len ? map_get_by_address(&run->parser->points, parser->states.at[number])
                                       : NULL;
}

static void make_points(Run *run, const RowParser *parser) {
    NumberList *successors = NEW_ARRAY(NumberList, parser->states.len);
    FOR_EACH (const RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows)
            if (row->next && row->next < parser->states.len)
                PUSH(successors[state_index], row->next);
    const StateRank *ranks = rank_states(successors, parser->states.len, 0);
    FOR_EACH (const RowState *, state, parser->states) {
        const Point choice = {.row_parser = parser, .row_state = state, .rank = ranks[state_index].own + 1};
        map_put_by_address(&run->parser->points, state, CLONE(Point, &choice));
        FOR_EACH (const Row *, row, state->rows)
            map_put_by_address(
                &run->parser->points, row,
                MAKE(Point, .row_parser = parser, .row_state = state, .row = row, .rank = choice.rank - 1));
    }
}

static void make_valid(Run *run, Container container) {
    if (run->chip->phv->has_valid_bits)
        storage_write(run, container_flag(run, container), 0, vector_number(1, 1));
}

const Point *rows_start(Run *run, uint32_t number) {
    const RowParser *parser = row_parser(run->program->pipe->bundle, run->thread->gress, number);
    if (!run->parser->machine)
        run->parser->machine =
            MAKE(RowMachine, .written = NEW_ARRAY(Storage, run->program->phv->containers.len));
    PUSH(run->parser->machine->parsers, parser);
    PUSH(run->parser->machine->guards, run->guard);
    make_points(run, parser);
    FOR_EACH (Container, container, parser->start_valid)
        make_valid(run, container);
    FOR_EACH (Container, container, parser->rewritten)
        make_valid(run, container);
    const uint32_t prefix = egress_prefix(run->device, run->program, &(Queued){0}).len;
    const bool lacks_fields = parser->gress == GRESS_EGRESS && prefix != egress_prefix_bytes(run->chip);
    note_fault(run, lit_and(run->guard, lacks_fields), run->thread->pos,
               "the intrinsic data before the packet");
    return state_point(run, parser, 0);
}

static Vector read_register(Run *run, Storage *storage) {
    return storage_read(run, parser_storage(storage, WIDEST_CONTAINER_BITS), 0, WIDEST_CONTAINER_BITS);
}

static void write_register(Run *run, Storage *storage, Vector value) {
    storage_write(run, parser_storage(storage, WIDEST_CONTAINER_BITS), 0,
                  vector_slice(value, 0, WIDEST_CONTAINER_BITS));
}

static Vector match_register(Run *run, uint32_t number) {
    const uint32_t bytes = match_register_bytes(run->chip->parser, number);
    return vector_slice(read_register(run, &run->parser->machine->match_registers[number]), 0,
                        BYTE_BITS * bytes);
}

// An offset past the window names the chip's timestamp or version. A byte that no row has waited for may not
// have arrived, and then is anything.
static Vector byte_at(Run *run, uint32_t offset) {
    const ChipParser *chip = run->chip->parser;
    const Position *position = own_position(run);
    const bool has_arrived = position->cursor / BYTE_BITS + offset < position->needs;
    if (offset < chip->window_bytes && !has_arrived && !run->is_source && !world_makes_tests(run->world))
        return vector_inputs(BYTE_BITS);
    if (offset < chip->window_bytes)
        return parser_window(run, BYTE_BITS * offset, BYTE_BITS);
    const Vector sources[] = {world_clock(run->world), world_version(run->world)};
    const uint32_t places[] = {offset - chip->timestamp_offset, offset - chip->version_offset};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (places[i] < sources[i].width / BYTE_BITS)
            return vector_slice(sources[i], sources[i].width - BYTE_BITS * (places[i] + 1), BYTE_BITS);
    return vector_number(BYTE_BITS, 0);
}

static Vector bytes_at(Run *run, uint32_t offset, uint32_t count) {
    VectorList bytes = {0};
    for (uint32_t i = 0; i < MIN(count, sizeof(uint32_t)); i++)
        PUSH(bytes, byte_at(run, offset + i));
    return vector_join(bytes);
}

// `cells` are the bits that count as written. A second write that is not allowed is an error of the chip's.
static void write_container(Run *run, const RowParser *parser, Container container, Vector value,
                            uint32_t cells) {
    const uint32_t width = container_width(container);
    const Container mate = parser_cell_mate(run->chip, container);
    Storage *storage = container_storage(run, container),
            *written = &run->parser->machine->written[MIN(container, mate)];
    const Vector before = read_register(run, written), mask = vector_number(WIDEST_CONTAINER_BITS, cells);
    Vector old = container_read(run, container);
    if (container_is_listed(parser->replaced, container))
        old = vector_and(old, vector_number(width, ~cells));
    else if (!container_is_listed(parser->rewritten, container) &&
             !container_is_listed(parser->rewritten, mate))
        note_fault(run, lit_and(run->guard, lit_not(vector_is_zero(vector_and(before, mask)))),
                   run->thread->pos, "the parser's second write to %s", container_name(container));
    write_register(run, written, vector_or(before, mask));
    storage_write(run, storage, 0, vector_or(old, vector_slice(value, 0, width)));
    make_valid(run, container);
}

static void extract(Run *run, const RowParser *parser, const RowExtract *extract) {
    const uint32_t bytes = extract->bytes ? extract->bytes : container_width(extract->container) / BYTE_BITS;
    const bool is_partial = BYTE_BITS * bytes != container_width(extract->container) || extract->skip;
    if (is_partial && !run->chip->parser->cell_bits)
        diag_usage("the IR is not valid: this chip's parser fills only whole containers");
    const Vector below = vector_number(BYTE_BITS * (extract->skip % sizeof(uint32_t)), 0);
    write_container(run, parser, extract->container,
                    vector_concat(bytes_at(run, extract->offset, bytes), below),
                    extracted_cells(run->chip->parser, extract));
}

static Vector state_key(Run *run, const RowState *state) {
    VectorList parts = {0};
    FOR_EACH (uint32_t, number, state->match_registers)
        PUSH(parts, match_register(run, number));
    const Vector count = state->tests_zero || state->tests_negative
                             ? counter_value(run, &run->parser->machine->counter)
                             : (Vector){0};
    if (state->tests_zero)
        PUSH(parts, vector_repeat(1, vector_is_zero(count)));
    if (state->tests_negative)
        PUSH(parts, vector_slice(count, BYTE_BITS - 1, 1));
    return vector_slice(vector_join(parts), 0, 64);
}

// The driver joins what all the set's rows say, and writes that in each of them. So each bit of an entry must
// come to one bit of the registers, and each of those from one bit of the entry.
static Vector value_set_key(Run *run, const RowParser *parser, const Extern *set) {
    const uint32_t width = set->spec->type ? set->spec->type->width : 0;
    Lit *key = NEW_ARRAY(Lit, width);
    uint32_t taken[MATCH_REGISTER_LIMIT] = {0};
    for (uint32_t bit = 0; bit < width; bit++) {
        uint32_t masks[MATCH_REGISTER_LIMIT], count = 0;
        value_set_masks(parser, set, bits_shl(bits_of(width, 1), bit), masks);
        for (uint32_t number = 0; number < MATCH_REGISTER_LIMIT; number++) {
            FOR_EACH_BIT (place, masks[number])
                key[bit] = vector_slice(match_register(run, number), (uint32_t)place, 1).bits[0];
            count += count_ones(masks[number]) + count_ones(masks[number] & taken[number]);
            taken[number] |= masks[number];
        }
        note_fault(run, lit_and(run->guard, count != 1), set->pos, "the key of value set %s", set->name);
    }
    return (Vector){width, key, NULL};
}

static void choose_row(Run *run, const Point *point) {
    const RowList rows = point->row_state->rows;
    const Vector key = state_key(run, point->row_state);
    LitList matches = {0};
    FOR_EACH (const Row *, row, rows) {
        if (row->value_set)
            PUSH(matches,
                 value_set_holds(run, row->value_set, value_set_key(run, point->row_parser, row->value_set)));
        else
            PUSH(matches,
                 vector_matches(key, &(Pattern){bits_of(64, row->value), .mask = bits_of(64, row->mask)}));
    }
    const WalkerList walkers = walk_fork(run, matches);
    FOR_EACH (Walker *, walker, walkers) {
        if (!walker)
            continue;
        walk_enter(run, walker);
        if (walker_index == rows.len)
            walk_fail(run, PARSER_NO_MATCH);
        else
            walk_on(run, map_get_by_address(&run->parser->points, rows.at[walker_index]));
    }
}

static bool load_counter(Run *run, const RowCounter *load) {
    RowMachine *machine = run->parser->machine;
    const Vector byte =
        vector_slice(match_register(run, load->match_register), BYTE_BITS * load->byte, BYTE_BITS);
    write_register(run, &machine->loaded,
                   counter_loaded(byte, load->rotate, load->mask, (uint32_t)load->value));
    write_register(run, &machine->is_loading, vector_number(1, 1));
    return go_on_unless_error(run, vector_less(vector_number(BYTE_BITS, load->max), byte, false),
                              PARSER_COUNTER_RANGE);
}

// False if no packet goes on.
static bool step_counter(Run *run, const RowCounter *step) {
    RowMachine *machine = run->parser->machine;
    Counter *counter = &machine->counter;
    const Lit is_loading = read_register(run, &machine->is_loading).bits[0];
    if (is_loading != LIT_FALSE) {
        const Vector loaded = vector_slice(read_register(run, &machine->loaded), 0, BYTE_BITS);
        counter_set(run, counter, vector_mux(is_loading, loaded, counter_value(run, counter)));
        write_register(run, &machine->is_loading, (Vector){0});
    }
    if (!step)
        return true;
    if (step->pushes)
        counter_push_symbolic(run, counter, step->updates_with_top);
    const Vector value = vector_number(BYTE_BITS, (uint8_t)step->value);
    switch (step->operation) {
    case COUNTER_LOAD: return load_counter(run, step);
    case COUNTER_POP: counter_pop_symbolic(run, counter); break;
    case COUNTER_ADD: counter_increase(run, counter, value); break;
    default: counter_set(run, counter, value); break;
    }
    return true;
}

Clot *find_clot(const Run *run, uint32_t tag) {
    return find_numbered(&run->parser->clots, tag);
}

// Of two with one tag, the first counts.
static void issue_clot(Run *run, const RowClot *issued) {
    const uint32_t room = run->chip->clots->bytes, count = MIN(issued->bytes, room);
    if (!find_clot(run, issued->tag))
        put_numbered(&run->parser->clots, issued->tag, NEW(Clot));
    Clot *clot = find_clot(run, issued->tag);
    const Lit is_second = read_register(run, &clot->is_issued).bits[0];
    note_fault(run, lit_and(run->guard, lit_or(is_second, issued->bytes > room)), run->thread->pos, "CLOT %u",
               issued->tag);
    write_register(run, &clot->is_issued, vector_number(1, 1));
    storage_write(run, storage_sized(&clot->awaits_sum, 1), 0, vector_number(1, issued->has_sum));
    const Vector data = parser_window(run, BYTE_BITS * issued->offset, BYTE_BITS * count);
    storage_write(run, storage_sized(&clot->bytes, BYTE_BITS * room), BYTE_BITS * (room - count), data);
    storage_write(run, storage_sized(&clot->has_byte, room), 0, vector_repeat(count, LIT_TRUE));
}

static void complete_clot(Run *run, uint32_t tag, Summands summands) {
    Clot *clot = find_clot(run, tag);
    if (!clot)
        return;
    const Lit guard = run->guard;
    run->guard = lit_and(guard, storage_read(run, &clot->awaits_sum, 0, 1).bits[0]);
    copy_summands(run, &clot->summands, summands);
    run->guard = guard;
    storage_write(run, &clot->awaits_sum, 0, vector_number(1, 0));
}

static void step_checksum(Run *run, const RowParser *parser, const RowChecksum *step) {
    ParserUnitState *unit = &run->parser->machine->units[step->unit % CHECKSUM_UNIT_LIMIT];
    Summands *summands = &unit->summands;
    // The residual would be lost, or would take more than the bytes that follow it.
    FOR_EACH (const Residual *, residual, run->parser->residuals)
        if (residual->unit == unit && own_position(run)->residual_from[residual_index])
            note_fault(run, run->guard, run->thread->pos, "the reuse of checksum unit %u", step->unit);
    if (step->starts)
        restart_sum(run, summands);
    add_summand(run, summands, vector_number(CHECKSUM_BITS, step->constant), 0);
    FOR_EACH_BIT (offset, step->high)
        add_summand(run, summands, byte_at(run, (uint32_t)offset), 0);
    FOR_EACH_BIT (offset, step->low)
        add_summand(run, summands, byte_at(run, (uint32_t)offset), BYTE_BITS);
    if (step->ends && step->is_for_clot) {
        complete_clot(run, step->tag, *summands);
    } else if (step->ends && step->is_residual) {
        start_residual(run, (Residual){.container = step->result, .unit = unit}, step->last + 1);
        end_state(run);
    } else if (step->ends) {
        const Lit fails = sum_fails(run, *summands);
        run->parser->has_failed_sum = lit_or(run->parser->has_failed_sum, lit_and(run->guard, fails));
        write_container(
            run, parser, step->result,
            vector_concat(vector_repeat(1, fails), vector_number(step->bit % WIDEST_CONTAINER_BITS, 0)),
            UINT32_MAX);
    }
}

static void load_register(Run *run, const RowLoad *load) {
    RowMachine *machine = run->parser->machine;
    const uint32_t bytes = match_register_bytes(run->chip->parser, load->match_register);
    const Vector value = load->restores
                             ? read_register(run, &machine->scratch[load->offset % MATCH_REGISTER_LIMIT])
                             : bytes_at(run, load->offset, bytes);
    write_register(run, &machine->match_registers[load->match_register], value);
    if (load->saves)
        write_register(run, &machine->scratch[load->match_register], value);
}

static void run_row(Run *run, const RowParser *parser, const Row *row) {
    parser_need(run, BYTE_BITS * MAX(row->needs, row->shift));
    if (!step_counter(run, row->counter))
        return;
    FOR_EACH (const RowClot *, clot, row->clots)
        issue_clot(run, clot);
    FOR_EACH (const RowChecksum *, step, row->checksums)
        step_checksum(run, parser, step);
    FOR_EACH (const RowLoad *, load, row->loads)
        load_register(run, load);
    FOR_EACH (const RowConstant *, constant, row->constants)
        write_container(run, parser, constant->container,
                        vector_number(WIDEST_CONTAINER_BITS, constant->value), UINT32_MAX);
    FOR_EACH (const RowExtract *, part, row->extracts)
        extract(run, parser, part);
    own_position(run)->cursor += BYTE_BITS * row->shift;
    walk_on(run, row->next ? state_point(run, parser, row->next) : NULL);
}

void rows_step(Run *run) {
    const Point *point = own_position(run)->point;
    if (point->row)
        run_row(run, point->row_parser, point->row);
    else
        choose_row(run, point);
}

// A packet outlives a parser error if a container takes that, or if a checksum has failed too.
Lit rows_drop_errors(const Run *run) {
    const RowMachine *machine = run->parser->machine;
    Lit drops = LIT_FALSE;
    FOR_EACH (const RowParser *, parser, machine->parsers)
        if (!parser->error)
            drops = lit_or(drops, machine->guards.at[parser_index]);
    return lit_and(drops, lit_not(run->parser->has_failed_sum));
}

void rows_finish(Run *run) {
    const RowMachine *machine = run->parser->machine;
    const Vector errors = {CHECKSUM_BITS, run->parser->errors, NULL};
    FOR_EACH (const RowParser *, parser, machine->parsers) {
        const Lit is_chosen = machine->guards.at[parser_index];
        FOR_EACH (const Residual *, residual, run->parser->residuals) {
            run->guard = lit_and(is_chosen, residual->when);
            write_container(run, parser, residual->container, residual_value(run, residual), UINT32_MAX);
        }
        run->guard = lit_and(is_chosen, lit_not(vector_is_zero(errors)));
        if (parser->error) {
            storage_write(run, container_storage(run, parser->error), 0,
                          vector_slice(errors, 0, container_width(parser->error)));
            make_valid(run, parser->error);
        }
    }
    run->guard = LIT_TRUE;
}
