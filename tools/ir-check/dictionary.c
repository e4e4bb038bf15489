// Checks that a dictionary emits, in containers, just what its thread's deparser emits in fields. It reads
// the two side by side.
#include "pipefit/parde.h"
#include "wire.h"

typedef struct {
    Checker *checker;
    const Dictionary *dictionary;
    uint32_t next; // the entry to compare
} Reader;

static bool is_place_of(const Checker *checker, const ContainerBits *bits, const Field *field) {
    const Slice *slice = layout_find(checker->layout, field, 0);
    return slice && slice->container == bits->container && slice->offset == bits->lo;
}

// NULL if there is none, or if another flag decides it.
static const DictionaryEntry *take_entry(Reader *reader, const Emit *emit) {
    const DictionaryEntryList entries = reader->dictionary->entries;
    const DictionaryEntry *entry = reader->next < entries.len ? entries.at[reader->next++] : NULL;
    return entry && is_place_of(reader->checker, entry->when, emit->when) ? entry : NULL;
}

static bool takes_run(Reader *reader, const Emit *emit, ExprList run) {
    const WirePieceList containers = wire_containers(reader->checker, run);
    FOR_EACH (WirePiece, placed, containers) {
        const DictionaryEntry *entry = take_entry(reader, emit);
        if (!entry || entry->container != placed.piece.container)
            return false;
    }
    return true;
}

static const ChecksumInput *input_of(const ChecksumUnit *unit, Container container) {
    FOR_EACH (const ChecksumInput *, input, unit->inputs)
        if (input->container == container)
            return input;
    return NULL;
}

// The bytes of its container that a piece touches.
static uint32_t piece_bytes(const Piece *piece) {
    return bit_run(piece->offset / 8, div_up(piece->offset % 8 + piece->width, 8));
}

static bool sums_as_listed(const ChecksumUnit *unit, WirePieceList pieces) {
    FOR_EACH (WirePiece, summed, pieces) {
        const ChecksumInput *input = input_of(unit, summed.piece.container);
        const int64_t last_byte = (summed.start + container_width(summed.piece.container)) / 8 - 1;
        FOR_EACH_BIT (byte, piece_bytes(&summed.piece)) {
            const bool is_high = !((last_byte - (int64_t)byte) & 1);
            if (!input || !(input->bytes >> byte & 1) || ((byte ^ input->swaps >> (byte / 2)) & 1) != is_high)
                return false;
        }
    }
    FOR_EACH (const ChecksumInput *, input, unit->inputs) {
        uint32_t bytes = 0;
        FOR_EACH (WirePiece, summed, pieces)
            if (summed.piece.container == input->container)
                bytes |= piece_bytes(&summed.piece);
        if (bytes != input->bytes)
            return false;
    }
    return true;
}

static bool is_gated_rightly(const Checker *checker, const ContainerBits *when, const Emit *emit,
                             const Field *field) {
    const Field *flag = field->header && field->header->gates_sums ? field->header->valid : emit->when;
    if (checker->chip->deparser->has_conditional_checksums)
        return when && is_place_of(checker, when, flag);
    return !when && flag == emit->when;
}

static bool has_summed_clot(const Checker *checker, const ChecksumUnit *unit, const Emit *emit,
                            const Field *clot) {
    FOR_EACH (const ChecksumClot *, input, unit->clots)
        if (input->tag == clot->tag)
            return is_gated_rightly(checker, input->when, emit, clot);
    return false;
}

static void check_gates(Checker *checker, const ChecksumUnit *unit, const Emit *emit, const Expr *update) {
    const WirePieceList pieces = wire_pieces(checker, update->args);
    FieldList clots = {0};
    bool is_right = true;
    FOR_EACH (WirePiece, summed, pieces) {
        const ChecksumInput *input = input_of(unit, summed.piece.container);
        is_right &= !input || is_gated_rightly(checker, input->when, emit, summed.piece.field);
    }
    FOR_EACH (const Expr *, arg, update->args)
        if (part_is_clot(arg)) {
            PUSH_UNIQUE(clots, arg->field);
            is_right &= has_summed_clot(checker, unit, emit, arg->field);
        }
    if (!is_right || clots.len != unit->clots.len)
        breach(checker, emit->pos, "checksum-inputs",
               "checksum unit %u takes other CLOTs than %s, or an input under the wrong flag", unit->number,
               update->unit->name);
}

static bool takes_checksum(Reader *reader, const Emit *emit, const Expr *update) {
    const DictionaryEntry *entry = take_entry(reader, emit);
    FOR_EACH (const ChecksumUnit *, unit, reader->dictionary->checksums) {
        if (!entry || entry->container || entry->clot || entry->is_constant ||
            unit->number != entry->checksum_unit)
            continue;
        if (!sums_as_listed(unit, wire_pieces(reader->checker, update->args)))
            breach(reader->checker, emit->pos, "checksum-swap",
                   "checksum unit %u sums other bytes than %s, or takes a high one for a low one",
                   unit->number, update->unit->name);
        check_gates(reader->checker, unit, emit, update);
        return true;
    }
    return false;
}

// A CLOT's bytes, or a constant.
static bool takes_bypass(Reader *reader, const Emit *emit, const Expr *part) {
    const DictionaryEntry *entry = take_entry(reader, emit);
    if (!entry || entry->container)
        return false;
    const ClotBytes *bytes = entry->clot;
    if (!part_is_clot(part))
        return !bytes && entry->is_constant && expr_equal(part, expr_number(8, entry->constant));
    return bytes && bytes->tag == part->field->tag && bytes->count == part->width / 8 &&
           bytes->first == (part->field->width - part->lo - part->width) / 8 && bytes->is_last == !part->lo;
}

static bool takes_emit(Reader *reader, const Emit *emit) {
    ExprList run = {0};
    FOR_EACH (Expr *, part, emit->parts) {
        if (part_is_in_containers(part)) {
            PUSH(run, part);
            continue;
        }
        if (!takes_run(reader, emit, run))
            return false;
        const bool is_taken =
            part->op == OP_CALL ? takes_checksum(reader, emit, part) : takes_bypass(reader, emit, part);
        if (!is_taken)
            return false;
        run.len = 0;
    }
    return takes_run(reader, emit, run);
}

static void check_entries(Reader *reader, const Thread *thread) {
    FOR_EACH (const Emit *, emit, thread->deparser->emits)
        if (!takes_emit(reader, emit)) {
            breach(reader->checker, emit->pos, "dictionary",
                   "the dictionary does not emit what %s stands for", field_full_name(emit->when));
            return;
        }
    if (reader->next < reader->dictionary->entries.len)
        breach(reader->checker, thread->pos, "dictionary", "the %s dictionary emits more than its deparser",
               Gress_name(thread->gress));
}

static bool has_drop_set(const Dictionary *dictionary) {
    FOR_EACH (const ContainerSets *, sets, dictionary->sets)
        FOR_EACH (const ContainerSet *, set, sets->sets)
            if (sets->kind == EXTERN_MIRROR && !set->number)
                return true;
    return false;
}

static void check_input(Checker *checker, const IntrinsicInput *input) {
    if (!is_place_of(checker, input->bits, input->field))
        breach(checker, input->field->pos, "dictionary", "the deparser does not read %s where it lies",
               field_full_name(input->field));
    const Field *flag = input->field->flag;
    if (!checker->chip->phv->has_valid_bits &&
        !(flag && input->when && is_place_of(checker, input->when, flag)))
        breach(checker, input->field->pos, "intrinsic-flag", "no flag tells the deparser whether %s is set",
               field_full_name(input->field));
}

static bool sends_parts(const Checker *checker, const ContainerSet *set, const FieldSet *source) {
    const WirePieceList wanted = wire_containers(checker, source->parts);
    FOR_EACH (WirePiece, placed, wanted)
        if (placed_index >= set->containers.len || set->containers.at[placed_index] != placed.piece.container)
            return false;
    return wanted.len == set->containers.len;
}

// Whether the digest has the piece so many bits from its top, and does not mask it there.
static bool has_piece_at(const ContainerSet *set, Piece piece, uint64_t place) {
    uint64_t top = container_width(piece.container) - piece.offset - piece.width;
    FOR_EACH (Container, container, set->containers) {
        const ContainerBits *kept = container_index < set->kept.len ? set->kept.at[container_index] : NULL;
        if (container == piece.container && top == place)
            return !kept || (kept->container == container &&
                             !(slice_mask(&piece) & ~(low_mask(kept->width) << kept->lo)));
        top += container_width(container);
    }
    return false;
}

static bool is_where_told(const ContainerSet *set, uint32_t member, uint32_t lo, Piece piece) {
    FOR_EACH (const DigestPiece *, told, set->pieces)
        if (told->member == member && told->lo == lo)
            return told->width == piece.width &&
                   has_piece_at(set, piece, 8 * (uint64_t)told->byte + 7 - told->bit);
    return false;
}

static bool describes_parts(const Checker *checker, const ContainerSet *set, const FieldSet *source) {
    FOR_EACH (const Expr *, part, source->parts) {
        const PieceList pieces = pieces_if_field(checker, part);
        FOR_EACH (Piece, piece, pieces)
            if (!is_where_told(set, part_index, piece.lo - part->lo, piece))
                return false;
    }
    return true;
}

static bool holds_parts(const Checker *checker, const ContainerSet *set, const FieldSet *source) {
    if (source->unit->spec->kind == EXTERN_DIGEST)
        return describes_parts(checker, set, source);
    return sends_parts(checker, set, source);
}

static void check_set(Checker *checker, const Dictionary *dictionary, const FieldSet *source) {
    const Slice *session = NULL;
    if (source->session && source->session->field)
        session = layout_find(checker->layout, source->session->field, source->session->lo);
    bool is_right = false;
    FOR_EACH (const ContainerSets *, sets, dictionary->sets)
        FOR_EACH (const ContainerSet *, set, sets->sets)
            if (sets->kind == source->unit->spec->kind && set->number == source->number)
                is_right =
                    (!session || session->container == set->session) && holds_parts(checker, set, source);
    if (!is_right)
        breach(checker, source->pos, "field-list",
               "list %u of %s does not have its fields where the receiver looks for them", source->number,
               source->unit->name);
}

// Whether the mask of one of a digest's containers starts and ends at bits of its members.
static bool is_masked_closely(const Checker *checker, const FieldSet *source, const ContainerBits *kept) {
    uint64_t members = 0;
    for (uint32_t i = 0; i <= source->parts.len; i++) {
        const Expr *part = i < source->parts.len ? source->parts.at[i] : expr_field(source->selector);
        const PieceList pieces = pieces_if_field(checker, part);
        FOR_EACH (Piece, piece, pieces)
            if (piece.container == kept->container)
                members |= slice_mask(&piece);
    }
    return kept->width && members >> kept->lo & 1 && members >> (kept->lo + kept->width - 1) & 1;
}

static void check_digest(Checker *checker, const Dictionary *dictionary, const FieldSet *source) {
    uint32_t lists = 0;
    bool is_masked = true;
    FOR_EACH (const ContainerSets *, sets, dictionary->sets)
        FOR_EACH (const ContainerSet *, set, sets->sets) {
            if (set->unit != source->unit)
                continue;
            lists++;
            is_masked &= set->kept.len == set->containers.len;
            FOR_EACH (const ContainerBits *, kept, set->kept)
                is_masked &= is_masked_closely(checker, source, kept);
        }
    if (lists > 1)
        breach(checker, source->pos, "digest-lists",
               "%s has %u lists, and the driver delivers only the first", source->unit->name, lists);
    else if (!is_masked && checker->chip->deparser->masks_digests)
        breach(checker, source->pos, "digest-mask", "the learn filter sees bits beside the members of %s",
               source->unit->name);
}

static void check_dictionary(Checker *checker, const Dictionary *dictionary, const Thread *thread) {
    check_entries(&(Reader){checker, dictionary, 0}, thread);
    FOR_EACH (const IntrinsicInput *, input, dictionary->intrinsics)
        check_input(checker, input);
    FOR_EACH (const ContainerSets *, sets, dictionary->sets)
        check_input(checker, sets->selector);
    FOR_EACH (const FieldSet *, set, thread->deparser->sets) {
        check_set(checker, dictionary, set);
        if (set->unit->spec->kind == EXTERN_DIGEST)
            check_digest(checker, dictionary, set);
    }
    if (thread->gress == GRESS_INGRESS && checker->chip->deparser->drops_by_mirror &&
        !annotation_find(checker->pipe->annotations, NO_DROP_MIRROR) && !has_drop_set(dictionary))
        breach(checker, thread->pos, "drop-mirror",
               "ingress has no mirror type 0, and this chip must not drop a packet outright");
}

void check_dictionaries(Checker *checker) {
    FOR_EACH (const Thread *, thread, checker->pipe->threads) {
        uint32_t count = 0;
        FOR_EACH (const Dictionary *, dictionary, checker->pipe->bundle->deparsers)
            if (dictionary->gress == thread->gress && thread->deparser && !count++)
                check_dictionary(checker, dictionary, thread);
        if (thread->deparser && count != 1)
            breach(checker, thread->pos, "dictionary", "%s has %u dictionaries", Gress_name(thread->gress),
                   count);
    }
}
