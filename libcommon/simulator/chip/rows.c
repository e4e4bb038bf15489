// Runs a parser as the chip's state machine. In each state, the match registers and the counter's flags form
// a key, and the first TCAM row that matches is run: it extracts bytes to containers, loads match registers,
// steps the checksums and shifts the input. It takes the packet with its prefix, and gives containers, CLOTs
// and an error code.
#include "../device/counter.h"
#include "../program/program.h"
#include "chip.h"
#include "pipefit/parde.h"

enum { TIMESTAMP_BYTES = 6 };

typedef struct {
    Checksum checksum;
    const RowChecksum *residual; // once it has ended
    uint32_t from;               // the first byte that it has yet to add
} ChecksumState;

typedef struct {
    Pass *pass;
    const ChipParser *chip;
    const RowParser *parser;
    uint32_t cursor; // in bytes
    uint32_t match_registers[MATCH_REGISTER_LIMIT], scratch[MATCH_REGISTER_LIMIT];
    ParserCounter counter;
    bool is_loading; // a load of the counter takes one row more to arrive
    uint8_t loaded;
    ChecksumState checksums[CHECKSUM_UNIT_LIMIT];
    bool has_failed_sum;
    uint32_t *written; // by container: the bits of the cells that a row has written
} RowRun;

uint32_t match_register_bytes(const ChipParser *chip, uint32_t number) {
    if (number >= MIN(chip->match_register_bytes.len, MATCH_REGISTER_LIMIT))
        diag_usage("the IR is not valid: it names a match register that the chip lacks");
    return MIN(chip->match_register_bytes.at[number], sizeof(uint32_t));
}

static Bits register_value(const RowRun *run, uint32_t number) {
    const uint32_t bytes = match_register_bytes(run->chip, number);
    return bits_of(8 * bytes, run->match_registers[number]);
}

// A row reads bytes by their offset in the input window. Offsets beyond the window give the timestamp.
static uint8_t window_byte(const RowRun *run, uint32_t offset) {
    const Bytes input = run->pass->input;
    if (offset < run->chip->window_bytes)
        return run->cursor + offset < input.len ? input.at[run->cursor + offset] : 0;
    const uint32_t in_timestamp = offset - run->chip->timestamp_offset;
    if (in_timestamp >= TIMESTAMP_BYTES)
        return 0;
    return (uint8_t)(run->pass->device->now >> 8 * (TIMESTAMP_BYTES - 1 - in_timestamp));
}

static uint32_t window_value(const RowRun *run, uint32_t offset, uint32_t bytes) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < bytes && i < sizeof value; i++)
        value = value << 8 | window_byte(run, offset + i);
    return value;
}

bool container_is_listed(ContainerList containers, Container container) {
    FOR_EACH (Container, listed, containers)
        if (listed == container)
            return true;
    return false;
}

// ORs a value into a container. `cells` masks the bits that count as written. A second write of those is an
// error, unless the parser lists the container as replaced or rewritten.
static void write_container(RowRun *run, Container container, uint32_t value, uint32_t cells) {
    ContainerState *state = phv_container(run->pass->phv, container);
    const Container mate = parser_cell_mate(run->pass->device->chip, container);
    uint32_t *written = &run->written[MIN(container, mate)];
    if (container_is_listed(run->parser->replaced, container)) {
        state->value &= ~cells;
    } else if (*written & cells && !container_is_listed(run->parser->rewritten, container) &&
               !container_is_listed(run->parser->rewritten, mate)) {
        pass_trace(run->pass, "%s is written twice", container_name(container));
        run->pass->parser_error |= PARSER_MULTIPLE_WRITE;
        return;
    }
    *written |= cells;
    *state = (ContainerState){state->value | (value & (uint32_t)low_mask(container_width(container))), true};
}

static uint32_t extracted_bytes(const RowExtract *extract) {
    return extract->bytes ? extract->bytes : container_width(extract->container) / BYTE_BITS;
}

uint32_t extracted_cells(const ChipParser *chip, const RowExtract *extract) {
    const uint32_t shift = BYTE_BITS * (extract->skip % sizeof(uint32_t));
    const uint32_t cell = chip->cell_bits ? chip->cell_bits : WIDEST_CONTAINER_BITS;
    const uint32_t first = shift / cell * cell;
    return bit_run(first, round_up(shift + BYTE_BITS * extracted_bytes(extract), cell) - first);
}

static void extract(RowRun *run, const RowExtract *extract) {
    const uint32_t value = window_value(run, extract->offset, extracted_bytes(extract));
    write_container(run, extract->container, value << BYTE_BITS * (extract->skip % sizeof(uint32_t)),
                    extracted_cells(run->chip, extract));
}

static uint64_t state_key(const RowRun *run, const RowState *state) {
    Bits key = {0};
    FOR_EACH (uint32_t, number, state->match_registers)
        key = bits_concat(key, register_value(run, number));
    if (state->tests_zero)
        key = bits_concat(key, bits_of(1, run->counter.value == 0));
    if (state->tests_negative)
        key = bits_concat(key, bits_of(1, run->counter.value > INT8_MAX));
    return bits_low(key);
}

static bool row_matches(const RowRun *run, const Row *row, uint64_t key) {
    if (row->value_set)
        return value_set_rows_match(run->pass, run->parser, row->value_set, run->match_registers);
    return !((key ^ row->value) & row->mask);
}

static const Row *matching_row(const RowRun *run, const RowState *state) {
    const uint64_t key = state_key(run, state);
    FOR_EACH (const Row *, row, state->rows)
        if (row_matches(run, row, key))
            return row;
    return NULL;
}

static void load_counter(RowRun *run, const RowCounter *load) {
    const uint32_t byte =
        (uint32_t)bits_low(bits_slice(register_value(run, load->match_register), 8 * load->byte, 8));
    if (byte > load->max)
        run->pass->parser_error |= PARSER_COUNTER_RANGE;
    run->loaded = counter_load_value((uint8_t)byte, load->rotate, load->mask, (uint32_t)load->value);
    run->is_loading = true;
}

static void step_counter(RowRun *run, const RowCounter *step) {
    if (run->is_loading)
        run->counter.value = run->loaded;
    run->is_loading = false;
    if (!step)
        return;
    if (step->pushes)
        counter_push(&run->counter, step->updates_with_top);
    switch (step->operation) {
    case COUNTER_LOAD: load_counter(run, step); break;
    case COUNTER_POP: counter_pop(&run->counter); break;
    case COUNTER_ADD: counter_add(&run->counter, (uint8_t)step->value); break;
    default: run->counter.value = (uint8_t)step->value; break;
    }
}

static void complete_clot(Pass *pass, uint32_t tag, const Checksum *checksum) {
    for (IssuedClot *clot = pass->clots.at; clot < pass->clots.at + pass->clots.len; clot++)
        if (clot->tag == tag && clot->awaits_sum) {
            clot->awaits_sum = false;
            clot->sum = ~checksum_complement(checksum, false) & UINT16_MAX;
        }
}

static void step_checksum(RowRun *run, const RowChecksum *step) {
    ChecksumState *state = &run->checksums[step->unit % CHECKSUM_UNIT_LIMIT];
    if (step->starts)
        *state = (ChecksumState){0};
    checksum_add_word(&state->checksum, step->constant);
    FOR_EACH_BIT (offset, step->high)
        checksum_add_word(&state->checksum, (uint32_t)window_byte(run, offset) << 8);
    FOR_EACH_BIT (offset, step->low)
        checksum_add_word(&state->checksum, window_byte(run, offset));
    if (step->ends && step->is_for_clot) {
        complete_clot(run->pass, step->tag, &state->checksum);
    } else if (step->ends && step->is_residual) {
        state->residual = step;
        state->from = run->cursor + step->last + 1;
    } else if (step->ends) {
        const uint32_t flag = bit_run(step->bit % 32, 1);
        const bool fails = checksum_complement(&state->checksum, false);
        run->has_failed_sum |= fails;
        const uint32_t result = fails ? flag : 0;
        write_container(run, step->result, result, UINT32_MAX);
    }
}

static void deposit_residual(RowRun *run, ChecksumState *state) {
    for (uint32_t byte = state->from; byte < run->cursor; byte++)
        checksum_add(&state->checksum, bytes_read(run->pass->input, 8 * (uint64_t)byte, 8));
    write_container(run, state->residual->result, checksum_complement(&state->checksum, false), UINT32_MAX);
}

static void load_register(RowRun *run, const RowLoad *load) {
    const uint32_t bytes = match_register_bytes(run->chip, load->match_register);
    uint32_t *loaded = &run->match_registers[load->match_register];
    if (load->restores)
        *loaded = run->scratch[load->offset % MATCH_REGISTER_LIMIT];
    else
        *loaded = window_value(run, load->offset, bytes);
    if (load->saves)
        run->scratch[load->match_register] = *loaded;
}

static void run_row(RowRun *run, const Row *row) {
    FOR_EACH (const RowClot *, clot, row->clots)
        PUSH(run->pass->clots,
             (IssuedClot){clot->tag, run->cursor + clot->offset, clot->bytes, clot->has_sum, 0});
    FOR_EACH (const RowChecksum *, step, row->checksums)
        step_checksum(run, step);
    FOR_EACH (const RowLoad *, load, row->loads)
        load_register(run, load);
    FOR_EACH (const RowConstant *, constant, row->constants)
        write_container(run, constant->container, constant->value, UINT32_MAX);
    FOR_EACH (const RowExtract *, part, row->extracts)
        extract(run, part);
    run->cursor += row->shift;
}

// Returns the next state, or NULL at the end.
static const RowState *run_state(RowRun *run, const RowState *state) {
    Pass *pass = run->pass;
    pass_trace(pass, "state %s", state->name);
    const Row *row = matching_row(run, state);
    if (!row)
        pass->parser_error |= PARSER_NO_MATCH;
    else if (MAX(row->needs, row->shift) > pass->input.len - run->cursor)
        pass->parser_error |= PARSER_PARTIAL_HEADER;
    else
        step_counter(run, row->counter);
    if (!row || pass->parser_error)
        return NULL;
    run_row(run, row);
    if (!row->next || row->next >= run->parser->states.len || pass->parser_error)
        return NULL;
    return run->parser->states.at[row->next];
}

const RowParser *row_parser(const Bundle *bundle, Gress gress, uint32_t number) {
    FOR_EACH (const RowParser *, parser, bundle->parsers)
        if (parser->gress == gress && parser->parser == number && parser->states.len)
            return parser;
    diag_usage("the IR is not valid: the %s parser has no rows", Gress_name(gress));
}

bool run_rows(Pass *pass, const Bundle *bundle) {
    const RowParser *parser = row_parser(bundle, pass->thread->gress, pass_parser_number(pass));
    RowRun run = {pass, pass->device->chip->parser, parser,
                  .written = NEW_ARRAY(uint32_t, pass->phv->containers.len)};
    FOR_EACH (Container, container, parser->start_valid)
        phv_container(pass->phv, container)->is_valid = true;
    FOR_EACH (Container, container, parser->rewritten)
        phv_container(pass->phv, container)->is_valid = true;
    const RowState *state = parser->states.at[0];
    for (uint32_t step = 0; state && step < PARSER_STEP_LIMIT; step++)
        state = run_state(&run, state);
    if (state)
        pass->parser_error |= PARSER_TIMEOUT;
    for (uint32_t unit = 0; unit < CHECKSUM_UNIT_LIMIT; unit++)
        if (run.checksums[unit].residual)
            deposit_residual(&run, &run.checksums[unit]);
    if (parser->error && pass->parser_error)
        *phv_container(pass->phv, parser->error) = (ContainerState){pass->parser_error, true};
    pass->cursor = 8 * (uint64_t)run.cursor;
    return parser->error || run.has_failed_sum;
}
