// Builds a deparser's field dictionary from an allocation. Each emit becomes the containers, CLOTs, constants
// and checksums that go out under its POV bit. It also lists the containers of the checksum units, of the
// intrinsic inputs, and of the mirror, resubmit and digest lists.
#include "pipefit/chip.h"
#include "pipefit/expr.h"
#include "rows.h"

typedef struct {
    const Layout *layout;
    const Thread *thread;
    Dictionary *dictionary;
    ExprList updates;            // one for each of the dictionary's checksums
    LIST_OF(const Emit *) emits; // likewise
    uint32_t *shared_units;
} DictionaryBuilder;

static noreturn void refuse_allocation(Pos pos, const char *what) {
    diag_fatal(EXIT_NO_FIT, pos, "the deparser cannot take %s from the containers that were allocated", what);
}

static ContainerBits *bits_of_field(const DictionaryBuilder *builder, const Expr *bits, Pos pos) {
    const PieceList pieces = layout_pieces(builder->layout, bits);
    if (pieces.len != 1 || pieces.at[0].width != bits->width)
        refuse_allocation(pos, field_full_name(bits->field));
    return MAKE(ContainerBits, pieces.at[0].container, pieces.at[0].offset, bits->width);
}

static bool is_same_bit(const ContainerBits *a, const ContainerBits *b) {
    return a->container == b->container && a->lo == b->lo;
}

// `below` is how many bits of its 16-bit word lie below the piece.
static void add_summed_piece(ChecksumUnit *unit, Piece piece, uint32_t below, ContainerBits *when, Pos pos) {
    ChecksumInput *input = NULL;
    FOR_EACH (ChecksumInput *, other, unit->inputs)
        if (other->container == piece.container)
            input = other;
    if (!input) {
        input = MAKE(ChecksumInput, .container = piece.container, .when = when);
        PUSH(unit->inputs, input);
    }
    const uint32_t byte = piece.offset / 8, half = byte / 2, swap = byte % 2 != below / 8;
    if (piece.offset % 8 != below % 8 || (when && !is_same_bit(when, input->when)) ||
        (input->bytes >> (2 * half) & 3 && (input->swaps >> half & 1) != swap))
        refuse_allocation(pos, text_format("%s for a checksum", field_full_name(piece.field)));
    input->bytes |= 1U << byte;
    input->swaps |= swap << half;
}

static void add_summed_clot(ChecksumUnit *unit, const Field *clot, ContainerBits *when) {
    FOR_EACH (const ChecksumClot *, known, unit->clots)
        if (known->tag == clot->tag)
            return;
    PUSH(unit->clots, MAKE(ChecksumClot, clot->tag, when));
}

// `end` is the length in bits of the summed data, up to the end of this part.
static void add_summed_part(const DictionaryBuilder *builder, ChecksumUnit *unit, const Expr *part,
                            uint32_t end, Pos pos) {
    const Header *header = part->field->header;
    ContainerBits *when = unit->when;
    if (header && header->gates_sums)
        when = bits_of_field(builder, expr_field(header->valid), pos);
    if (part_is_clot(part) && when)
        add_summed_clot(unit, part->field, when);
    const PieceList pieces = layout_byte_pieces(builder->layout, part);
    FOR_EACH (Piece, piece, pieces)
        add_summed_piece(unit, piece, (piece.lo - part->lo - end) % CHECKSUM_BITS, when, pos);
}

static uint32_t next_unit_number(const DictionaryBuilder *builder, Pos pos) {
    const ChipDeparser *chip = builder->layout->chip->deparser;
    const uint32_t own = chip->own_checksum_units, used = builder->dictionary->checksums.len;
    uint32_t number = used;
    if (used >= own)
        number = own + (*builder->shared_units)++;
    if (number >= chip->checksum_units)
        diag_fatal(EXIT_NO_FIT, pos,
                   "the deparsers have run out of checksum units: each has %u, and they share %u more", own,
                   number - own);
    return number;
}

static uint32_t checksum_unit(DictionaryBuilder *builder, const Emit *emit, Expr *update) {
    const Pos pos = emit->pos;
    const bool is_conditional = builder->layout->chip->deparser->has_conditional_checksums;
    ChecksumUnitList *units = &builder->dictionary->checksums;
    FOR_EACH (const Expr *, other, builder->updates)
        if (expr_equal(other, update) &&
            (!is_conditional || builder->emits.at[other_index]->when == emit->when))
            return units->at[other_index]->number;
    const uint32_t number = next_unit_number(builder, pos);
    ChecksumUnit *unit = MAKE(ChecksumUnit, .number = number, .zeros_as_ones = update->index);
    if (is_conditional)
        unit->when = bits_of_field(builder, expr_field(emit->when), pos);
    uint32_t end = 0;
    FOR_EACH (const Expr *, part, update->args) {
        end += part->width;
        if (part->op == OP_FIELD)
            add_summed_part(builder, unit, part, end, pos);
    }
    PUSH(*units, unit);
    PUSH(builder->emits, emit);
    PUSH(builder->updates, update);
    return number;
}

// The containers that hold exactly these parts, one after another.
static ContainerList wire_containers(const DictionaryBuilder *builder, ExprList parts, Pos pos) {
    const WireList wire = layout_wire(builder->layout, parts);
    ContainerList containers = {0};
    uint32_t end = 0;
    FOR_EACH (WireContainer, item, wire) {
        if (item.start != end)
            refuse_allocation(pos, "this data");
        end += container_width(item.container);
        PUSH(containers, item.container);
    }
    FOR_EACH (const Expr *, part, parts)
        end -= part->width;
    if (end)
        refuse_allocation(pos, "this data");
    return containers;
}

// For a part that goes out of no container.
static DictionaryEntry *entry_for(DictionaryBuilder *builder, const Emit *emit, Expr *part) {
    if (part->op == OP_CALL)
        return MAKE(DictionaryEntry, .checksum_unit = checksum_unit(builder, emit, part));
    if (part->op == OP_CONST && part->width == 8)
        return MAKE(DictionaryEntry, .is_constant = true, .constant = (uint32_t)bits_low(part->value));
    if (!part_is_clot(part))
        diag_usage("what the deparser emits on line %u is not in the form of a pipe", emit->pos.line);
    const Field *clot = part->field;
    return MAKE(DictionaryEntry,
                .clot = MAKE(ClotBytes, clot->tag, (clot->width - part->lo - part->width) / 8,
                             part->width / 8, !part->lo));
}

static void add_emit(DictionaryBuilder *builder, const Emit *emit) {
    ContainerBits *when = bits_of_field(builder, expr_field(emit->when), emit->pos);
    DictionaryEntryList *entries = &builder->dictionary->entries;
    for (uint32_t first = 0, end = 0; first < emit->parts.len; first = ++end) {
        while (end < emit->parts.len && part_is_in_containers(emit->parts.at[end]))
            end++;
        const ContainerList containers =
            wire_containers(builder, (ExprList){emit->parts.at + first, end - first, 0}, emit->pos);
        FOR_EACH (Container, container, containers)
            PUSH(*entries, MAKE(DictionaryEntry, .container = container, .when = when));
        if (end < emit->parts.len) {
            PUSH(*entries, entry_for(builder, emit, emit->parts.at[end]));
            LAST(*entries)->when = when;
        }
    }
}

static uint32_t count_entries(const Chip *chip, DictionaryEntryList entries) {
    const uint32_t room = chip->deparser->entry_bytes;
    const ContainerBits *last = NULL;
    EntryCount count = {0};
    uint32_t bytes = 0;
    bool is_in_clot = false;
    FOR_EACH (const DictionaryEntry *, entry, entries) {
        const uint32_t size = dictionary_entry_bytes(entry);
        if (last && (entry->clot || !is_same_bit(last, entry->when) ||
                     (chip->deparser->entries_per_group && bytes + size > room))) {
            count.entries += div_up(bytes, room);
            bytes = 0;
        }
        last = entry->when;
        if (entry->clot)
            is_in_clot = !entry->clot->is_last;
        if (entry->clot && entry->clot->is_last)
            count_clot_entries(chip, &count, entry->clot->first + size);
        else if (!is_in_clot)
            bytes += size;
    }
    return count.entries + div_up(bytes, room);
}

static void check_entries(const DictionaryBuilder *builder) {
    const ChipDeparser *chip = builder->layout->chip->deparser;
    const uint32_t count = count_entries(builder->layout->chip, builder->dictionary->entries);
    if (count > chip->dictionary_entries)
        diag_fatal(
            EXIT_NO_FIT, builder->thread->pos,
            "the %s deparser needs %u entries of %u bytes for its headers, but the chip has %u; emit fewer",
            Gress_name(builder->thread->gress), count, chip->entry_bytes, chip->dictionary_entries);
}

static IntrinsicInput *intrinsic_input(const DictionaryBuilder *builder, Field *field, Pos pos) {
    IntrinsicInput *input =
        MAKE(IntrinsicInput, .field = field, .bits = bits_of_field(builder, expr_field(field), pos));
    if (field->flag)
        input->when = bits_of_field(builder, expr_field(field->flag), pos);
    return input;
}

static void add_set(const DictionaryBuilder *builder, const FieldSet *source) {
    const ExternKind kind = source->unit->spec->kind;
    const uint32_t count = chip_field_sets(builder->layout->chip, kind)->count;
    if (kind != EXTERN_PKTGEN && source->number >= count)
        diag_fatal(EXIT_NO_FIT, source->pos,
                   "this may be sent as %s type %u, but the chip has only types below %u",
                   ExternKind_name(kind), source->number, count);
    ContainerSetsList *kinds = &builder->dictionary->sets;
    if (!kinds->len || LAST(*kinds)->kind != kind)
        PUSH(*kinds, MAKE(ContainerSets, .kind = kind,
                          .selector = intrinsic_input(builder, source->selector, source->pos)));
    ContainerSet *set = MAKE(ContainerSet, .unit = source->unit, .number = source->number);
    if (source->session)
        set->session = bits_of_field(builder, source->session, source->pos)->container;
    if (kind == EXTERN_DIGEST)
        fill_digest(builder->layout, source, LAST(*kinds)->selector->bits, set);
    else
        set->containers = wire_containers(builder, source->parts, source->pos);
    PUSH(LAST(*kinds)->sets, set);
}

static int by_kind_and_number(const void *left, const void *right) {
    const FieldSet *a = *(FieldSet *const *)left, *b = *(FieldSet *const *)right;
    const int order = COMPARE(a->unit->spec->kind, b->unit->spec->kind);
    return order ? order : COMPARE(a->number, b->number);
}

Dictionary *bundle_deparser(const Layout *layout, const Thread *thread, uint32_t *shared_units) {
    DictionaryBuilder builder = {
        .layout = layout, .thread = thread, .dictionary = MAKE(Dictionary, .gress = thread->gress)};
    builder.shared_units = shared_units;
    FOR_EACH (const Emit *, emit, thread->deparser->emits)
        add_emit(&builder, emit);
    check_entries(&builder);
    FOR_EACH (Field *, field, thread->deparser->intrinsics)
        PUSH(builder.dictionary->intrinsics, intrinsic_input(&builder, field, thread->pos));
    FieldSetList sets = {0};
    APPEND(sets, thread->deparser->sets);
    SORT(sets, by_kind_and_number);
    FOR_EACH (const FieldSet *, set, sets)
        add_set(&builder, set);
    return builder.dictionary;
}
