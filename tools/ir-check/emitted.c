// Checks that the deparser can emit the headers of each parser's worst packet. That is a longest path through
// the parser, weighted by the headers whose validity the control leaves alone.
#include "check.h"
#include "pipefit/assume.h"
#include "pipefit/parde.h"
#include "pipefit/stmt.h"

typedef struct {
    uint32_t weight;
    const State *next;
} Path;

typedef struct {
    uint32_t *weights; // by flag
    Path **paths;      // by state: the heaviest from there on
    bool *is_open;     // by state: it lies on the path that is being followed
} Search;

static const Field *flag_set_by(const Stmt *stmt) {
    if (stmt->kind != STMT_ASSIGN || stmt->value->op != OP_CONST || bits_is_zero(stmt->value->value))
        return NULL;
    return stmt->target->field;
}

static uint32_t heaviest_from(const Search *search, const State *state) {
    if (search->paths[state->id])
        return search->paths[state->id]->weight;
    Path *path = NEW(Path);
    search->is_open[state->id] = true;
    FOR_EACH (const Transition *, transition, state->transitions) {
        const State *next = transition->next;
        const uint32_t rest = next && !search->is_open[next->id] ? heaviest_from(search, next) : 0;
        if (rest > path->weight)
            *path = (Path){rest, next};
    }
    FOR_EACH (const Stmt *, stmt, state->body)
        if (flag_set_by(stmt))
            path->weight += search->weights[flag_set_by(stmt)->id];
    search->is_open[state->id] = false;
    search->paths[state->id] = path;
    return path->weight;
}

static void forget_target(Stmt *stmt, void *weights) {
    if (stmt->target && stmt->target->field)
        ((uint32_t *)weights)[stmt->target->field->id] = 0;
}

// A flag counts once, however often the path sets it. This overwrites `weights`.
static uint32_t worst_path(const Pipe *pipe, const Parser *parser, uint32_t *weights) {
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, forget_target, weights);
    const Search search = {weights, NEW_ARRAY(Path *, pipe->states.len), NEW_ARRAY(bool, pipe->states.len)};
    heaviest_from(&search, parser->start);
    uint32_t sum = 0;
    for (const State *state = parser->start; state; state = search.paths[state->id]->next)
        FOR_EACH (const Stmt *, stmt, state->body)
            if (flag_set_by(stmt)) {
                sum += weights[flag_set_by(stmt)->id];
                weights[flag_set_by(stmt)->id] = 0;
            }
    return sum;
}

// By flag: the bytes that go out under it, or with `counts_gaps` those that its entries leave empty.
static uint32_t *flag_weights(const Checker *checker, const Deparser *deparser, bool counts_gaps) {
    uint32_t *weights = NEW_ARRAY(uint32_t, checker->pipe->fields.len);
    const EmitList emits = deparser->emits;
    for (uint32_t first = 0, end = 0; first < emits.len; first = end) {
        uint32_t bits = 0;
        for (; end < emits.len && emits.at[end]->when == emits.at[first]->when; end++)
            FOR_EACH (const Expr *, part, emits.at[end]->parts)
                bits += part->width;
        const uint32_t bytes = bits / 8, room = round_up(bytes, checker->chip->deparser->entry_bytes);
        weights[emits.at[first]->when->id] += counts_gaps ? room - bytes : bytes;
    }
    return weights;
}

static void check_parser(Checker *checker, const Deparser *deparser, const Parser *parser) {
    const ChipDeparser *chip = checker->chip->deparser;
    const Pipe *pipe = checker->pipe;
    if (chip->header_bytes && !assumption_is_used(pipe, "header-bytes")) {
        const uint32_t bytes = worst_path(pipe, parser, flag_weights(checker, deparser, false));
        if (bytes > chip->header_bytes)
            breach(checker, parser->pos, "header-bytes",
                   "a packet can have %u bytes of headers from %s, but the deparser emits at most %u", bytes,
                   parser->name, chip->header_bytes);
    }
    if (chip->pass_bytes && !assumption_is_used(pipe, "sparse-dictionary")) {
        const uint32_t gaps = worst_path(pipe, parser, flag_weights(checker, deparser, true));
        if (gaps + chip->word_bytes > chip->reach * chip->entry_bytes)
            breach(
                checker, parser->pos, "sparse-dictionary",
                "the headers of a packet from %s can leave %u bytes of their entries empty, and so lie out "
                "of the deparser's reach",
                parser->name, gaps);
    }
}

void check_emitted_bytes(Checker *checker) {
    FOR_EACH (const Thread *, thread, checker->pipe->threads)
        for (uint32_t i = 0; thread->deparser && i < thread->parsers.len; i++)
            check_parser(checker, thread->deparser, thread->parsers.at[i]);
}
