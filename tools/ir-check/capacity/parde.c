// Counts what the rows take of each parser, and the dictionaries of the deparsers.
#include "capacity.h"

#include "pipefit/chip.h"
#include "pipefit/parde.h"

enum { CHECKSUM_UNIT_NUMBERS = 16 }; // that the IR can hold

// What the rows of one parser share.
typedef struct {
    uint64_t rows;
    Distinct recipes, checksum_settings[CHECKSUM_UNIT_NUMBERS];
} ParserTotals;

static void check_row(const Subject *user, const Row *row, ParserTotals *totals) {
    totals->rows += row->value_set ? MAX(1, row->value_set->spec->size) : 1;
    FOR_EACH (const RowLoad *, load, row->loads) {
        if (load->saves)
            NEED(user, load->match_register + 1, parser, scratch_bytes);
        if (load->restores)
            NEED(user, load->offset + 1, parser, scratch_bytes);
    }
    const RowCounter *counter = row->counter;
    if (counter && counter->operation == COUNTER_LOAD) {
        const uint32_t recipe[] = {counter->match_register, counter->byte, counter->max,
                                   counter->rotate,         counter->mask, (uint8_t)counter->value};
        add_distinct(&totals->recipes, recipe, sizeof recipe);
    }
    FOR_EACH (const RowChecksum *, sum, row->checksums) {
        const uint32_t setting[] = {sum->is_residual, sum->starts,   sum->ends,  sum->high,
                                    sum->low,         sum->constant, sum->result};
        add_distinct(&totals->checksum_settings[sum->unit], setting, sizeof setting);
    }
}

// Follows each path from a state that is entered with `depth` values on the counter's stack. `seen` has, by
// state, a bit for each depth with which it has been entered.
static void check_stack_depth(const Subject *user, const RowParser *parser, uint32_t state, uint32_t depth,
                              uint32_t *seen) {
    if (depth > user->checker->chip->parser->counter_stack || seen[state] >> depth & 1)
        return;
    seen[state] |= 1U << depth;
    FOR_EACH (const Row *, row, parser->states.at[state]->rows) {
        const bool pushes = row->counter && row->counter->pushes;
        const bool pops = depth && row->counter && row->counter->operation == COUNTER_POP;
        NEED(user, depth + pushes, parser, counter_stack);
        if (row->next && row->next < parser->states.len)
            check_stack_depth(user, parser, row->next, depth + pushes - pops, seen);
    }
}

static void check_parser(Checker *checker, const RowParser *parser) {
    const Parser *source = pipe_thread(checker->pipe, parser->gress)->parsers.at[parser->parser];
    const Subject user = {checker, source->name, source->pos};
    ParserTotals totals = {0};
    FOR_EACH (const RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows)
            check_row(&user, row, &totals);
    NEED(&user, parser->parser + 1, parser, count);
    NEED(&user, totals.rows, parser, rows);
    NEED(&user, totals.recipes.count, parser, counter_recipes);
    for (uint32_t unit = 0; unit < CHECKSUM_UNIT_NUMBERS; unit++)
        NEED(&user, totals.checksum_settings[unit].count, parser, checksum_rows);
    if (totals.rows <= checker->chip->parser->rows)
        check_stack_depth(&user, parser, 0, 0, NEW_ARRAY(uint32_t, parser->states.len));
}

static bool have_same_flag(const DictionaryEntry *a, const DictionaryEntry *b) {
    return a->when->container == b->when->container && a->when->lo == b->when->lo;
}

// Bytes under one flag can share an entry of the chip's dictionary, so this is the fewest that it can take. A
// CLOT takes entries by its length, as other bytes do.
static uint32_t fewest_entries(const ChipDeparser *chip, DictionaryEntryList entries) {
    uint32_t count = 0, bytes = 0;
    FOR_EACH (const DictionaryEntry *, entry, entries) {
        bytes += dictionary_entry_bytes(entry);
        if (entry_index + 1 < entries.len && have_same_flag(entry, entries.at[entry_index + 1]))
            continue;
        count += div_up(bytes, chip->entry_bytes);
        bytes = 0;
    }
    return count;
}

static void check_field_list(const Subject *user, ExternKind kind, const ContainerSet *set) {
    uint32_t bytes = 0;
    FOR_EACH (Container, container, set->containers)
        bytes += container_width(container) / BYTE_BITS;
    // The first byte of a digest is its type.
    if (kind == EXTERN_DIGEST && bytes)
        bytes--;
    need_at_most(user, bytes, text_format("deparser.%s.bytes", ExternKind_name(kind)),
                 chip_field_sets(user->checker->chip, kind)->bytes);
}

// `taken` has a bit for each number of a checksum unit that the other deparser uses. Both may use a number
// only if it names a unit that each has to itself.
static void check_dictionary(Checker *checker, const Dictionary *dictionary, uint32_t *taken) {
    const ChipDeparser *chip = checker->chip->deparser;
    const Thread *thread = pipe_thread(checker->pipe, dictionary->gress);
    const Subject user = {checker, text_format("the %s deparser", Gress_name(dictionary->gress)),
                          thread->pos};
    NEED(&user, fewest_entries(chip, dictionary->entries), deparser, dictionary_entries);
    FOR_EACH (const ChecksumUnit *, unit, dictionary->checksums) {
        NEED(&user, unit->number + 1, deparser, checksum_units);
        if (*taken >> unit->number & 1)
            NEED(&user, unit->number + 1, deparser, own_checksum_units);
        *taken |= 1U << unit->number;
    }
    FOR_EACH (const ContainerSets *, sets, dictionary->sets)
        FOR_EACH (const ContainerSet *, set, sets->sets)
            check_field_list(&user, sets->kind, set);
}

void check_parde_capacity(Checker *checker) {
    uint32_t checksum_units = 0;
    FOR_EACH (const RowParser *, parser, checker->pipe->bundle->parsers)
        check_parser(checker, parser);
    FOR_EACH (const Dictionary *, dictionary, checker->pipe->bundle->deparsers)
        check_dictionary(checker, dictionary, &checksum_units);
}
