// Refuses a thread whose deparser could not emit all the headers of some packet: because they have too many
// bytes, or because they leave too much of the field dictionary empty. pov_bound.c bounds what one packet can
// have.
#include "../parde.h"
#include "pipefit/assume.h"
#include "pipefit/number.h"
#include "pipefit/stmt.h"
#include "pov_bound.h"

// By flag: the bytes that go out under it, and those that it leaves empty in the dictionary's entries.
typedef struct {
    uint32_t *used, *empty;
} Usage;

static Usage usage_of(const ChipDeparser *chip, const Pipe *pipe, EmitList emits) {
    const Usage usage = {NEW_ARRAY(uint32_t, pipe->fields.len), NEW_ARRAY(uint32_t, pipe->fields.len)};
    uint32_t bits = 0;
    FOR_EACH (const Emit *, emit, emits) {
        FOR_EACH (const Expr *, part, emit->parts)
            bits += part->width;
        // Bytes under different flags never share an entry.
        if (emit_index + 1 < emits.len && emits.at[emit_index + 1]->when == emit->when)
            continue;
        usage.used[emit->when->id] += bits / 8;
        usage.empty[emit->when->id] += round_up(bits / 8, chip->entry_bytes) - bits / 8;
        bits = 0;
    }
    return usage;
}

// 0 if no packet's sum is above the limit.
static uint32_t excess_sum(const Pipe *pipe, const Thread *thread, const uint32_t *weights, uint32_t limit) {
    uint32_t sum = 0;
    FOR_EACH (const Field *, field, pipe->fields)
        sum += weights[field->id];
    if (sum > limit)
        sum = MIN(sum, max_pov_weight(pipe, thread, weights));
    return sum > limit ? sum : 0;
}

typedef struct {
    const Field *flag;
    bool is_written;
} WriteSearch;

static void find_write(Stmt *stmt, void *context) {
    WriteSearch *search = context;
    search->is_written |= stmt->target && stmt->target->field == search->flag;
}

static bool actions_write(const Pipe *pipe, const Field *flag) {
    WriteSearch search = {.flag = flag};
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, find_write, &search);
    return search.is_written;
}

static const Expr *value_written(const State *state, const Field *flag) {
    FOR_EACH (const Stmt *, stmt, state->body)
        if (stmt->target && stmt->target->field == flag)
            return stmt->value;
    return NULL;
}

static bool are_always_equal(const Pipe *pipe, const Field *a, const Field *b) {
    FOR_EACH (const State *, state, pipe->states) {
        const Expr *first = value_written(state, a), *second = value_written(state, b);
        if (!expr_equal(first, second))
            return false;
    }
    return !actions_write(pipe, a) && !actions_write(pipe, b);
}

// Neighbours that are only ever parsed together go out under one flag, and so share entries.
static void share_flags(const Pipe *pipe, EmitList emits) {
    for (uint32_t i = 1; i < emits.len; i++)
        if (emits.at[i]->when != emits.at[i - 1]->when &&
            are_always_equal(pipe, emits.at[i - 1]->when, emits.at[i]->when)) {
            emits.at[i]->when = emits.at[i - 1]->when;
            emits.at[i]->header = NULL;
        }
}

// Each empty byte puts the entries further ahead of the words that go out.
static void check_density(const ChipDeparser *chip, Pipe *pipe, const Thread *thread) {
    const EmitList emits = thread->deparser->emits;
    const uint32_t room = chip->reach * chip->entry_bytes, limit = room - MIN(room, chip->word_bytes);
    if (!excess_sum(pipe, thread, usage_of(chip, pipe, emits).empty, limit))
        return;
    share_flags(pipe, emits);
    const uint32_t empty = excess_sum(pipe, thread, usage_of(chip, pipe, emits).empty, limit);
    if (empty)
        assume_or_refuse(
            pipe, "sparse-dictionary", emits.at[0]->pos,
            "each header takes whole entries of %u bytes in the %s deparser, and those of one "
            "packet may leave %u bytes empty; with more than %u the chip can fail to emit them, so "
            "join short headers",
            chip->entry_bytes, Gress_name(thread->gress), empty, limit);
}

static void check_length(const ChipDeparser *chip, Pipe *pipe, const Thread *thread) {
    const EmitList emits = thread->deparser->emits;
    const uint32_t bytes = excess_sum(pipe, thread, usage_of(chip, pipe, emits).used, chip->header_bytes);
    if (bytes)
        assume_or_refuse(
            pipe, "header-bytes", emits.at[0]->pos,
            "a packet may leave %s with %u bytes of headers, and the chip drops one that has more "
            "than %u",
            Gress_name(thread->gress), bytes, chip->header_bytes);
}

void check_deparser_capacity(const Chip *chip, Pipe *pipe) {
    FOR_EACH (const Thread *, thread, pipe->threads) {
        if (thread->deparser && chip->deparser->header_bytes)
            check_length(chip->deparser, pipe, thread);
        if (thread->deparser && chip->deparser->pass_bytes)
            check_density(chip->deparser, pipe, thread);
    }
    diag_stop_on_errors();
}
