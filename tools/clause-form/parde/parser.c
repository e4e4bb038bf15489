// Packs a parser into rows. A state becomes a chain of rows that do its work, and then one row for each
// transition; it is copied for each set of checksums that can be under way in it. Each row then merges with
// as many of the unconditional rows after it as it has room for. Last, the result is checked against the
// chip's limits, and a data-flow analysis finds the containers that one packet writes twice.
#include "pipefit/expr.h"
#include "rows.h"

typedef struct {
    const State *state;
    uint64_t started;
    DraftState *first;
} Visit;

typedef struct {
    const Bundler *bundler;
    Map drafts; // by state and the checksums that are under way
    LIST_OF(Visit) visits;
} Drafter;

static DraftState *unconditional(const char *name) {
    return MAKE(DraftState, .name = name, .key = MAKE(RowState, .name = name));
}

static DraftState *draft_for(Drafter *drafter, const State *state, uint64_t started) {
    if (!state)
        return NULL;
    started &= drafter->bundler->sums.live[state->id];
    void **slot = map_slot(&drafter->drafts, (uint64_t[]){state->id, started}, 2 * sizeof started);
    if (!*slot) {
        *slot = unconditional(text_format("%s.$load", state->name));
        PUSH(drafter->visits, (Visit){state, started, *slot});
    }
    return *slot;
}

static void chain_rows(DraftState *first, DraftRowList rows, DraftState *last) {
    DraftState *state = first;
    FOR_EACH (DraftRow, row, rows) {
        row.next = last;
        if (row_index + 1 < rows.len)
            row.next = unconditional(first->name);
        PUSH(state->rows, row);
        state = row.next;
    }
}

static void draft_state(Drafter *drafter, Visit visit) {
    const Bundler *bundler = drafter->bundler;
    uint32_t advance = 0;
    const RowOpList ops = state_operations(bundler, visit.state, visit.started, &advance);
    StateList next = {0};
    DraftState *select = draft_select(bundler, visit.state, &next);
    chain_rows(visit.first, schedule_operations(bundler, ops, advance, visit.state), select);
    const uint64_t started = sums_after(&bundler->sums, visit.state, visit.started);
    FOR_EACH (const State *, target, next)
        select->rows.at[target_index].next = draft_for(drafter, target, started);
}

static bool is_unconditional(const DraftState *state) {
    return state && state->rows.len == 1 && !state->rows.at[0].mask && !state->rows.at[0].set_case;
}

static bool tests_counter(const DraftState *state) {
    return state && (state->key->tests_zero || state->key->tests_negative);
}

// Merges the row with those after it. A counter that is loaded shows its value only to the row after the
// next, so a test of it may need an empty row before it.
static void extend_row(const Bundler *bundler, DraftRow *row) {
    for (uint32_t count = 0; count < bundler->chip->parser->rows && is_unconditional(row->next); count++) {
        const DraftRow following = row->next->rows.at[0];
        if ((loads_counter(row) && tests_counter(following.next)) || !merge_rows(bundler, row, &following))
            break;
    }
    if (loads_counter(row) && tests_counter(row->next)) {
        DraftState *stall = unconditional(text_format("%s.$wait", row->next->name));
        PUSH(stall->rows, (DraftRow){.next = row->next});
        row->next = stall;
    }
}

static DraftStateList reachable_states(const Bundler *bundler, DraftState *start) {
    DraftStateList states = {0};
    PUSH(states, start);
    start->place = 1;
    FOR_EACH (DraftState *, state, states)
        for (DraftRow *row = state->rows.at; row < state->rows.at + state->rows.len; row++) {
            extend_row(bundler, row);
            if (row->next && !row->next->place) {
                PUSH(states, row->next);
                row->next->place = states.len;
            }
        }
    return states;
}

static DraftStateList draft_parser(const Bundler *bundler) {
    Drafter drafter = {.bundler = bundler};
    const State *first = bundler->parser->start;
    DraftState *start = unconditional("$entry");
    chain_rows(start, schedule_operations(bundler, chip_data_operations(bundler), 0, first),
               draft_for(&drafter, first, 0));
    FOR_EACH (Visit, visit, drafter.visits)
        draft_state(&drafter, visit);
    return reachable_states(bundler, start);
}

static RowState *finish_state(const Bundler *bundler, const DraftState *draft, Map *names) {
    RowState *state = draft->key;
    if (map_get(names, state->name))
        state->name = text_format("%s$%u", state->name, draft->place);
    map_put(names, state->name, state);
    FOR_EACH (DraftRow, row, draft->rows) {
        PUSH(state->rows, finish_row(&row));
        if (row.set_case) {
            LAST(state->rows)->value_set = row.set_case->value_set;
            LAST(state->rows)->set_key = value_set_key(bundler, row.set_case, draft->set_key);
        }
    }
    return state;
}

static void check_limit(const Bundler *bundler, uint32_t count, uint32_t limit, const char *what) {
    if (count > limit)
        diag_fatal(
            EXIT_NO_FIT, bundler->parser->pos,
            "parser %s needs %u %s, but the chip has %u; parse fewer headers, or merge cases with masks",
            bundler->parser->name, count, what, limit);
}

static uint32_t count_new(Map *seen, const char *description) {
    const bool is_new = !map_get(seen, description);
    map_put(seen, description, seen);
    return is_new;
}

static const char *sum_setting(const RowChecksum *sum) {
    return text_format("%u %u %d %d %d %u %u %u %u %u %u", sum->tag, sum->unit, sum->is_residual, sum->starts,
                       sum->ends, sum->high, sum->low, sum->constant, sum->result, sum->bit, sum->last);
}

static const char *counter_recipe(const RowCounter *load) {
    return text_format("%d %u %u %u %u %u", load->value, load->match_register, load->byte, load->max,
                       load->rotate, load->mask);
}

static void check_limits(const Bundler *bundler, const RowParser *parser) {
    const ChipParser *chip = bundler->chip->parser;
    uint32_t rows = 0, recipes = 0, *settings = NEW_ARRAY(uint32_t, chip->checksum_units);
    Map seen = {0};
    FOR_EACH (const RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows) {
            rows += row->value_set ? MAX(1, row->value_set->spec->size) : 1;
            if (row->counter && row->counter->operation == COUNTER_LOAD)
                recipes += count_new(&seen, counter_recipe(row->counter));
            FOR_EACH (const RowChecksum *, sum, row->checksums)
                settings[sum->unit] += count_new(&seen, sum_setting(sum));
        }
    check_limit(bundler, MAX(rows, parser->states.len), chip->rows, "rows");
    check_limit(bundler, recipes, chip->counter_recipes, "ways to load its counter");
    for (uint32_t unit = 0; unit < chip->checksum_units; unit++)
        check_limit(bundler, settings[unit], chip->checksum_rows, "settings of one checksum unit");
}

static ContainerList written_by(const Row *row) {
    ContainerList written = {0};
    FOR_EACH (const RowExtract *, extract, row->extracts)
        PUSH(written, extract->container);
    FOR_EACH (const RowConstant *, constant, row->constants)
        PUSH(written, constant->container);
    FOR_EACH (const RowChecksum *, sum, row->checksums)
        if (sum->result)
            PUSH(written, sum->result);
    return written;
}

// `before` has, for each state, the containers that some path to it writes.
static bool pass_writes(const Chip *chip, const RowState *state, const bool *known, bool *const *before,
                        bool *is_rewritten) {
    bool changed = false, after[CONTAINER_LIMIT];
    FOR_EACH (const Row *, row, state->rows) {
        memcpy(after, known, sizeof after);
        const ContainerList written = written_by(row);
        FOR_EACH (Container, container, written) {
            is_rewritten[container] |= after[container] || after[parser_cell_mate(chip, container)];
            after[container] = true;
        }
        for (Container container = 0; row->next && container < CONTAINER_LIMIT; container++)
            if (after[container] && !before[row->next][container])
                changed = before[row->next][container] = true;
    }
    return changed;
}

static ContainerList rewritten_containers(const Bundler *bundler, const RowParser *parser) {
    bool is_rewritten[CONTAINER_LIMIT] = {0}, **before = NEW_ARRAY(bool *, parser->states.len);
    for (uint32_t i = 0; i < parser->states.len; i++)
        before[i] = NEW_ARRAY(bool, CONTAINER_LIMIT);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const RowState *, state, parser->states)
            changed |= pass_writes(bundler->chip, state, before[state_index], before, is_rewritten);
    }
    ContainerList containers = {0};
    for (Container container = 0; container < CONTAINER_LIMIT; container++)
        if (is_rewritten[container] && !is_replaced(bundler, container))
            PUSH(containers, container);
    return containers;
}

// A match on an invalid container sees stale data, so all start valid but those whose validity means
// something.
static void note_container(const Bundler *bundler, RowParser *parser, Container container) {
    const SliceList slices = layout_container(bundler->layout, container);
    bool starts_valid = container_kind(container) == CONTAINER_NORMAL && bundler->chip->phv->has_valid_bits;
    FOR_EACH (const Slice *, slice, slices) {
        DeparserInput input;
        if (slice->field->gress != bundler->gress)
            return;
        starts_valid &= !deparser_input(bundler->chip, slice->field, &input) || !input.starts_invalid;
        if (parser_output(slice->field) == PARSER_OUTPUT_ERROR)
            parser->error = container;
    }
    if (is_replaced(bundler, container))
        PUSH(parser->replaced, container);
    if (starts_valid)
        PUSH(parser->start_valid, container);
}

RowParser *bundle_parser(Bundler *bundler) {
    enum { ALL_EGRESS_FIELDS = 0x1fff };
    const bool is_egress = bundler->gress == GRESS_EGRESS;
    RowParser *parser =
        MAKE(RowParser, .gress = bundler->gress,
             .prefix_bytes = parser_prefix_bytes(bundler->chip, bundler->gress),
             .prefix_fields = is_egress ? ALL_EGRESS_FIELDS : 0,
             .has_any_depth = pipe_has_flag(bundler->pipe, "--disable-parse-depth-limit") ||
                              pipe_has_flag(bundler->pipe, "--disable-parse-min-depth-limit") ||
                              pipe_has_flag(bundler->pipe, "--disable-parse-max-depth-limit"));
    bundler->sums = plan_checksums(bundler);
    const DraftStateList drafts = draft_parser(bundler);
    check_value_set_uses(bundler, drafts);
    Map names = {0};
    FOR_EACH (const DraftState *, draft, drafts)
        PUSH(parser->states, finish_state(bundler, draft, &names));
    if (is_egress && !bundler->chip->parser->egress_sees_all)
        cover_lookaheads(parser);
    check_limits(bundler, parser);
    parser->rewritten = rewritten_containers(bundler, parser);
    const ContainerList containers = layout_containers(bundler->layout);
    FOR_EACH (Container, container, containers)
        note_container(bundler, parser, container);
    return parser;
}
