// Checks a parser's rows: what they write more than once, what starts valid, and how deep they go. Writes and
// least depths are found by forward dataflow with a worklist.
#include "check.h"
#include "pipefit/parde.h"
#include "pipefit/set.h"

enum { EGRESS_PORT_BYTES = 2, BYTES_IN_WORD = 4, UNREACHED = INT32_MAX };

typedef struct {
    Checker *checker;
    const RowParser *parser;
    Pos pos;
    Set rewritten, valid; // containers
} Rows;

static Set set_of(ContainerList containers) {
    Set set = set_new(CONTAINER_LIMIT);
    FOR_EACH (Container, container, containers)
        set_add(set, container % CONTAINER_LIMIT);
    return set;
}

// `written` has a member for each cell of each container.
static void note_write(Rows *rows, Set written, const RowState *state, Container container, uint32_t skip,
                       uint32_t bytes) {
    const uint32_t cell_bits = rows->checker->chip->parser->cell_bits;
    const uint32_t cell_bytes = cell_bits ? cell_bits / BYTE_BITS : BYTES_IN_WORD;
    container %= CONTAINER_LIMIT;
    const Container mate = parser_cell_mate(rows->checker->chip, container);
    for (uint32_t byte = skip / cell_bytes * cell_bytes; byte < MIN((uint64_t)skip + bytes, BYTES_IN_WORD);
         byte += cell_bytes) {
        const uint32_t cell = MIN(container, mate) * BYTES_IN_WORD + byte / cell_bytes;
        if (set_has(written, cell) && !set_has(rows->rewritten, container) && !set_has(rows->rewritten, mate))
            breach(rows->checker, rows->pos, "multiple-write",
                   "state %s writes %s a second time, which is a parser error in that container's mode",
                   state->name, container_name(container));
        set_add(written, cell);
    }
}

static void note_row(Rows *rows, Set written, const RowState *state, const Row *row) {
    FOR_EACH (const RowConstant *, constant, row->constants)
        note_write(rows, written, state, constant->container, 0, container_width(constant->container) / 8);
    FOR_EACH (const RowExtract *, extract, row->extracts)
        note_write(rows, written, state, extract->container, extract->skip,
                   extract->bytes ? extract->bytes : container_width(extract->container) / 8);
    FOR_EACH (const RowChecksum *, checksum, row->checksums)
        if (checksum->ends && !checksum->is_for_clot)
            note_write(rows, written, state, checksum->result, 0, container_width(checksum->result) / 8);
}

static void check_writes(Rows *rows) {
    const RowStateList states = rows->parser->states;
    Set *before = NEW_ARRAY(Set, states.len), written = set_new(CONTAINER_LIMIT * BYTES_IN_WORD);
    before[0] = set_copy(written);
    NumberList worklist = {0};
    PUSH(worklist, 0);
    FOR_EACH (uint32_t, place, worklist)
        FOR_EACH (const Row *, row, states.at[place]->rows) {
            set_assign(written, before[place]);
            note_row(rows, written, states.at[place], row);
            if (!row->next || (before[row->next].words && set_includes(before[row->next], written)))
                continue;
            if (!before[row->next].words)
                before[row->next] = set_copy(written);
            set_unite(before[row->next], written);
            PUSH(worklist, row->next);
        }
}

// A constant is ORed in, so it may have ones only where the program's states write.
static void check_constants(const Rows *rows) {
    const Checker *checker = rows->checker;
    uint32_t *written = NEW_ARRAY(uint32_t, CONTAINER_LIMIT);
    FOR_EACH (const State *, state, checker->pipe->states)
        FOR_EACH (const Stmt *, stmt, state->body) {
            const PieceList pieces = pieces_if_field(checker, stmt->target);
            FOR_EACH (Piece, piece, pieces)
                written[piece.container % CONTAINER_LIMIT] |= slice_mask(&piece);
        }
    FOR_EACH (const RowState *, state, rows->parser->states)
        FOR_EACH (const Row *, row, state->rows)
            FOR_EACH (const RowConstant *, constant, row->constants)
                if (constant->value & ~written[constant->container % CONTAINER_LIMIT])
                    breach(rows->checker, rows->pos, "parsed-constant",
                           "state %s sets bits of %s that no parsed field has", state->name,
                           container_name(constant->container));
}

static void check_mode_of(const Rows *rows, const Stmt *write, Set replaced) {
    const Field *field = write->target->field;
    const PieceList pieces = layout_pieces(rows->checker->layout, write->target);
    FOR_EACH (Piece, piece, pieces)
        if (set_has(replaced, piece.container % CONTAINER_LIMIT) != field->is_replaced)
            breach(rows->checker, write->pos, "clear-on-write", "the parser's writes of %s must %s %s",
                   field_full_name(field), field->is_replaced ? "replace" : "be ORed into",
                   container_name(piece.container));
}

// A container in that mode loses all that the parser wrote to it before, and W0 has a fault in it.
static void check_replaced(const Rows *rows) {
    const Set replaced = set_of(rows->parser->replaced);
    const ChipParser *chip = rows->checker->chip->parser;
    FOR_EACH (Container, container, rows->parser->replaced)
        if (!chip->has_clear_on_write || container_width(container) < chip->cell_bits ||
            container == container_parse("W0"))
            breach(rows->checker, rows->pos, "clear-on-write", "the parser cannot replace %s",
                   container_name(container));
    FOR_EACH (const Parser *, parser, rows->checker->pipe->threads.at[rows->parser->gress]->parsers)
        FOR_EACH (const State *, state, parser->states)
            FOR_EACH (const Stmt *, stmt, state->body)
                if (stmt->target)
                    check_mode_of(rows, stmt, replaced);
}

// The fewest bytes that the parser can have consumed when it ends.
static uint64_t least_depth(const RowParser *parser) {
    uint64_t *depths = NEW_ARRAY(uint64_t, parser->states.len), least = UNREACHED;
    for (uint32_t i = 1; i < parser->states.len; i++)
        depths[i] = UNREACHED;
    NumberList worklist = {0};
    PUSH(worklist, 0);
    FOR_EACH (uint32_t, place, worklist)
        FOR_EACH (const Row *, row, parser->states.at[place]->rows) {
            const uint64_t depth = depths[place] + row->shift;
            if (!row->next) {
                least = MIN(least, depth);
            } else if (depth < depths[row->next]) {
                depths[row->next] = depth;
                PUSH(worklist, row->next);
            }
        }
    return least;
}

// How far the rows from a state on can shift, and how far they can look.
typedef struct {
    uint64_t shifted, seen;
    bool is_open, is_known;
} Extent;

static Extent extent_from(const RowParser *parser, Extent *extents, uint32_t place) {
    Extent *extent = &extents[place];
    if (extent->is_open)
        return (Extent){.shifted = UNREACHED};
    if (extent->is_known)
        return *extent;
    extent->is_open = extent->is_known = true;
    FOR_EACH (const Row *, row, parser->states.at[place]->rows) {
        const Extent rest = row->next ? extent_from(parser, extents, row->next) : (Extent){0};
        extent->shifted = MAX(extent->shifted, row->shift + rest.shifted);
        extent->seen = MAX(extent->seen, MAX(row->needs, row->shift + rest.seen));
    }
    extent->is_open = false;
    return *extent;
}

static void check_lookaheads(const Rows *rows) {
    const RowParser *parser = rows->parser;
    const Extent extent = extent_from(parser, NEW_ARRAY(Extent, parser->states.len), 0);
    if (extent.seen > MAX(extent.shifted, parser->prefix_bytes))
        breach(rows->checker, rows->pos, "parse-depth",
               "the egress parser looks %u bytes deep, and may be given only the %u that it shifts",
               (uint32_t)extent.seen, (uint32_t)extent.shifted);
}

// The chip bypasses a parser that consumes nothing.
static bool consumes_any(const RowParser *parser) {
    FOR_EACH (const RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows)
            if (row->shift)
                return true;
    return false;
}

static uint32_t prefix_size(const ChipParser *chip, const RowParser *parser) {
    static const uint8_t FIELD_BYTES[] = {3, 1, 4, 3, 1, 1, 4, 2, 1, 1, 1, 1, 2};
    if (parser->gress == GRESS_INGRESS)
        return chip->ingress_prefix_bytes;
    uint32_t size = EGRESS_PORT_BYTES;
    FOR_EACH_BIT (field, parser->prefix_fields & low_mask(COUNT_OF(FIELD_BYTES)))
        size += FIELD_BYTES[field];
    if (chip->egress_prefix_alignment <= 1)
        return size;
    return MAX(round_up(size, chip->egress_prefix_alignment), LEAST_ALIGNED_PREFIX_BYTES);
}

static void check_lengths(Rows *rows) {
    const ChipParser *chip = rows->checker->chip->parser;
    const RowParser *parser = rows->parser;
    const uint32_t prefix = prefix_size(chip, parser);
    if (parser->prefix_bytes != prefix)
        breach(rows->checker, rows->pos, "prefix-length",
               "the chip puts %u bytes before a packet in %s, but the parser counts %u", prefix,
               Gress_name(parser->gress), parser->prefix_bytes);
    const uint64_t depth = least_depth(parser);
    if (parser->gress == GRESS_EGRESS && !parser->has_any_depth && consumes_any(parser) &&
        depth < chip->least_egress_depth)
        breach(rows->checker, rows->pos, "parse-depth",
               "the egress parser can end after %u bytes, and must parse %u", (uint32_t)depth,
               chip->least_egress_depth);
}

static void check_start_of(Rows *rows, const Field *field, bool is_valid, const char *rule, const char *why) {
    const SliceList slices = layout_field(rows->checker->layout, field);
    FOR_EACH (const Slice *, slice, slices)
        if (set_has(rows->valid, slice->container % CONTAINER_LIMIT) != is_valid)
            breach(rows->checker, field->pos, rule, "%s, which holds %s, must start %s: %s",
                   container_name(slice->container), field_full_name(field), is_valid ? "valid" : "invalid",
                   why);
}

static void check_ternary_keys(Rows *rows) {
    FOR_EACH (const LogicalTable *, logical, rows->checker->pipe->placement->tables) {
        if (logical->gress != rows->parser->gress || !logical->table || !logical->match ||
            logical->match->kind != LOOKUP_TERNARY)
            continue;
        FOR_EACH (const Key *, key, logical->table->keys)
            if (key->match != MATCH_SELECTOR && key->value->field->kind == FIELD_METADATA &&
                !key->value->field->is_intrinsic)
                check_start_of(rows, key->value->field, true, "ternary-validity",
                               "a ternary match on an invalid one sees stale data");
    }
}

static bool is_set_at_start(const Rows *rows, const Field *field) {
    const Thread *thread = pipe_thread(rows->checker->pipe, rows->parser->gress);
    FOR_EACH (const Stmt *, stmt, thread->parsers.at[rows->parser->parser]->start->body)
        if (stmt->target && stmt->target->field == field)
            return true;
    return false;
}

static void check_intrinsic_start(Rows *rows, const Field *field) {
    DeparserInput input;
    if (deparser_input(rows->checker->chip, field, &input) && input.starts_invalid &&
        !is_set_at_start(rows, field))
        check_start_of(rows, field, false, "intrinsic-validity", "otherwise the chip takes it as set to 0");
}

static void check_drop_start(Rows *rows, const Field *selector) {
    if (annotation_find(rows->checker->pipe->annotations, NO_DROP_MIRROR))
        check_start_of(rows, selector, false, "intrinsic-validity",
                       "otherwise every packet has mirror type 0");
    else
        check_start_of(rows, selector, true, "drop-mirror", "otherwise a packet can be dropped outright");
}

static void check_validity(Rows *rows) {
    const Deparser *deparser = rows->checker->pipe->threads.at[rows->parser->gress]->deparser;
    check_ternary_keys(rows);
    FOR_EACH (const Field *, field, deparser->intrinsics)
        check_intrinsic_start(rows, field);
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        check_intrinsic_start(rows, set->selector);
        if (rows->checker->chip->deparser->drops_by_mirror && rows->parser->gress == GRESS_INGRESS &&
            set->unit->spec->kind == EXTERN_MIRROR && !is_set_at_start(rows, set->selector))
            check_drop_start(rows, set->selector);
    }
}

static bool is_well_formed(const RowParser *parser) {
    FOR_EACH (const RowState *, state, parser->states)
        FOR_EACH (const Row *, row, state->rows)
            if (row->next >= parser->states.len)
                return false;
    return parser->states.len && parser->gress != GRESS_GHOST;
}

void check_rows(Checker *checker) {
    FOR_EACH (const RowParser *, parser, checker->pipe->bundle->parsers) {
        if (!is_well_formed(parser)) {
            breach(checker, (Pos){0}, "parser-rows",
                   "a parser of %s lacks a state that it starts in or goes to", Gress_name(parser->gress));
            continue;
        }
        const ParserList written = checker->pipe->threads.at[parser->gress]->parsers;
        Rows rows = {checker, parser, written.at[parser->parser % written.len]->pos,
                     set_of(parser->rewritten), set_of(parser->start_valid)};
        set_unite(rows.valid, rows.rewritten);
        set_unite(rows.rewritten, set_of(parser->replaced));
        check_replaced(&rows);
        check_writes(&rows);
        check_constants(&rows);
        check_lengths(&rows);
        if (parser->gress == GRESS_EGRESS && !checker->chip->parser->egress_sees_all)
            check_lookaheads(&rows);
        check_row_clots(checker, parser, rows.pos);
        check_value_sets(checker, parser, written.at[parser->parser % written.len]);
        if (checker->chip->phv->has_valid_bits)
            check_validity(&rows);
    }
}
