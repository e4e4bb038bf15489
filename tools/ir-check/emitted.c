// How much a deparser emits. The program's headers decide that and no allocation can mend it, and a packet
// may never have them all, so these are warnings.
#include "check.h"
#include "pipefit/parde.h"

enum { SHORT_DICTIONARY_BYTES = 64 };

typedef struct {
    Map under_flag; // the bits that go out under each flag
    Map from_state; // the most that the states from each one on make valid
} Lengths;

static uint32_t *tally(Map *map, const void *key) {
    uint32_t **count = (uint32_t **)map_slot(map, &key, sizeof key);
    *count = *count ? *count : NEW(uint32_t);
    return *count;
}

// A state's tally counts one more, so that zero says unseen and a loop is followed once.
static uint32_t longest_from(Lengths *lengths, const State *state) {
    uint32_t *known = tally(&lengths->from_state, state), own = 0, rest = 0;
    if (*known)
        return *known - 1;
    *known = 1;
    FOR_EACH (const Stmt *, stmt, state->body)
        if (stmt->kind == STMT_ASSIGN && stmt->target->field && stmt->value->op == OP_CONST &&
            !bits_is_zero(stmt->value->value))
            own += *tally(&lengths->under_flag, stmt->target->field);
    FOR_EACH (const Transition *, transition, state->transitions)
        if (transition->next) {
            const uint32_t after = longest_from(lengths, transition->next);
            rest = MAX(rest, after);
        }
    *known += own + rest;
    return own + rest;
}

static void check_longest_packet(const ChipDeparser *chip, const Thread *thread) {
    Lengths lengths = {0};
    FOR_EACH (const Emit *, emit, thread->deparser->emits)
        FOR_EACH (const Expr *, part, emit->parts)
            *tally(&lengths.under_flag, emit->when) += part->width;
    FOR_EACH (const Parser *, parser, thread->parsers) {
        const uint32_t bytes = longest_from(&lengths, parser->start) / 8;
        if (bytes > chip->header_bytes)
            diag_warning(parser->pos, "header-bytes",
                         "a packet can have %u bytes of headers from %s, but the deparser emits at most %u; "
                         "leave the rest unparsed",
                         bytes, parser->name, chip->header_bytes);
    }
}

// Bytes under different flags never share an entry.
static void check_fill(const ChipDeparser *chip, const Dictionary *dictionary, Pos pos) {
    uint32_t bytes = 0, room = 0;
    const ContainerBits *last = NULL;
    FOR_EACH (const DictionaryEntry *, entry, dictionary->entries) {
        if (last && (last->container != entry->when->container || last->lo != entry->when->lo))
            room = round_up(room, chip->entry_bytes);
        last = entry->when;
        bytes += dictionary_entry_bytes(entry);
        room += dictionary_entry_bytes(entry);
    }
    room = round_up(room, chip->entry_bytes);
    if (bytes > SHORT_DICTIONARY_BYTES && 100 * (uint64_t)bytes < (uint64_t)chip->least_fill * room)
        diag_warning(
            pos, "sparse-dictionary",
            "the %s headers fill %u%% of their entries of %u bytes, and the deparser needs %u%% to be "
            "sure of emitting them; join short headers that are valid together",
            Gress_name(dictionary->gress), (uint32_t)(100 * (uint64_t)bytes / room), chip->entry_bytes,
            chip->least_fill);
}

void check_emitted_bytes(Checker *checker) {
    const ChipDeparser *chip = checker->chip->deparser;
    FOR_EACH (const Dictionary *, dictionary, checker->pipe->bundle->deparsers) {
        const Thread *thread = pipe_thread(checker->pipe, dictionary->gress);
        if (!thread || !thread->deparser)
            continue;
        if (chip->header_bytes)
            check_longest_packet(chip, thread);
        check_fill(chip, dictionary, thread->pos);
    }
}
