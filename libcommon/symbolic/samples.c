// Keeps the source's circuit in step with its translation's.
//
// The translation runs first, and leaves a sample of each value that it reads or computes. Where the source
// comes to the same field or statement, and its value is proved equal to a sample, it goes on with the
// sample. So an adder or a hash gets the same inputs on both sides and becomes the same gates, and each
// question to the solver covers one step. Names and positions only suggest what to try; nothing rests on
// them.
//
// Where the source's value is undefined, any sample is equal to it. That is how it makes the same choice.

#include "run.h"

enum { MAX_FAILURES = 3 };

typedef struct {
    const char *name;
    uint32_t lo;
    Vector value;
    Lit guard;
    Pos pos;
    Vector parsed; // of the source's field as the parser left it, if it wrote it
    bool is_write, is_at_end;
    bool is_hashed; // the input of a hash, which may have moved into another statement
    bool is_used;   // a statement that runs again, as in an action that is called twice, wants the next
} Sample;

typedef LIST_OF(Sample *) SampleList;

static bool is_followed(const Run *run) {
    return run->translation && !run->walker;
}

static bool leaves_samples(const Run *run) {
    return !run->is_source && !run->walker;
}

static void *list_at(Map *map, const void *key, size_t size) {
    void **list = map_slot(map, key, size);
    if (!*list)
        *list = NEW(SampleList);
    return *list;
}

static SampleList *samples_named(Run *run, const char *name) {
    return list_at(&run->samples_by_name, name, strlen(name));
}

static SampleList *samples_at(Run *run, Pos pos) {
    return list_at(&run->samples_by_place, (uint32_t[]){pos.line, pos.column}, 2 * sizeof(uint32_t));
}

static void leave_sample(Run *run, Sample like) {
    Sample *sample = CLONE(Sample, &like);
    SampleList *named = samples_named(run, sample->name), *placed = samples_at(run, run->pos);
    PUSH(*named, sample);
    PUSH(*placed, sample);
}

// The bits of a value that have been matched so far.
typedef struct {
    const Sample *own;
    Lit *bits;
    bool *is_matched;
    uint32_t failures;
    Lit guard;
} Matching;

// `lo` is the bit of the source's field at which the sample starts.
static void try_sample(Matching *matching, Sample *sample, uint32_t lo) {
    const Sample *own = matching->own;
    uint32_t first = MAX(lo, own->lo), end = MIN(lo + sample->value.width, own->lo + own->value.width);
    while (first < end && matching->is_matched[first - own->lo])
        first++;
    while (first < end && matching->is_matched[end - 1 - own->lo])
        end--;
    if (first >= end || matching->failures == MAX_FAILURES)
        return;
    const Vector theirs = vector_slice(sample->value, first - lo, end - first);
    if (!vector_agrees(matching->guard, vector_slice(own->value, first - own->lo, end - first), theirs)) {
        matching->failures++;
        return;
    }
    sample->is_used = true;
    for (uint32_t i = 0; i < theirs.width; i++) {
        matching->bits[first - own->lo + i] = theirs.bits[i];
        matching->is_matched[first - own->lo + i] = true;
    }
}

static bool is_same_statement(Pos a, Pos b) {
    return a.line == b.line && a.column == b.column;
}

// How likely a sample is to be the one: each of these counts for more than all below it.
enum { IS_UNUSED = 1, HAS_SAME_GUARD = 2, HAS_SAME_PLACE = 4, HAS_SAME_LITERALS = 8, LIKENESSES = 16 };

static uint32_t likeness(const Sample *own, const Sample *sample) {
    // The deparser reads last, and has no statements to place.
    const bool is_same_line = is_same_statement(own->pos, sample->pos);
    const bool is_same_place =
        own->is_at_end || sample->is_at_end ? own->is_at_end == sample->is_at_end : is_same_line;
    uint32_t likeness = sample->is_used ? 0 : IS_UNUSED;
    likeness |= own->guard == sample->guard ? HAS_SAME_GUARD : 0;
    likeness |= is_same_place ? HAS_SAME_PLACE : 0;
    if (is_same_place && own->guard == sample->guard && vector_is_same(own->value, sample->value))
        likeness |= HAS_SAME_LITERALS;
    return likeness;
}

static Vector matched(Run *run, const Sample *own) {
    const uint32_t width = own->value.width;
    Matching matching = {own, arena_copy(own->value.bits, width * sizeof(Lit)), NEW_ARRAY(bool, width),
                         .guard = lit_and(run->guard, run->matters)};
    Bits constant;
    const bool is_constant = !own->value.undefined && vector_is_const(own->value, &constant);
    const bool needs_same_place = own->is_write || (is_constant && !own->is_hashed);
    SampleList candidates[LIKENESSES] = {0};
    const SampleList named = *samples_named(run->translation, own->name);
    FOR_EACH (Sample *, sample, named) {
        const uint32_t rank = likeness(own, sample);
        if (sample->is_write == own->is_write && (rank >= HAS_SAME_PLACE || !needs_same_place))
            PUSH(candidates[rank], sample);
    }
    // The translation may hold the value under another name.
    const SampleList placed = *samples_at(run->translation, own->pos);
    FOR_EACH (Sample *, sample, placed) {
        if (own->is_hashed || sample->is_write != own->is_write || sample->value.width != width ||
            text_equal(sample->name, own->name))
            continue;
        const uint32_t rank = likeness(own, sample);
        if (vector_shares_data(own->value, sample->value))
            PUSH(candidates[rank >= HAS_SAME_LITERALS ? rank : HAS_SAME_PLACE], sample);
    }
    for (uint32_t rank = LIKENESSES; rank--;)
        FOR_EACH (Sample *, sample, candidates[rank])
            try_sample(&matching, sample, text_equal(sample->name, own->name) ? sample->lo : own->lo);
    // A field that has gone round the stages in a CLOT has left no sample, and any write to it has changed
    // nothing.
    if (own->is_at_end && !own->is_write && own->parsed.width)
        try_sample(&matching, &(Sample){.value = own->parsed}, 0);
    return (Vector){width, matching.bits, own->value.undefined};
}

static bool is_undefined_alike(Vector a, Vector b) {
    for (uint32_t i = 0; i < a.width; i++)
        if (vector_undefined_at(a, i) != vector_undefined_at(b, i))
            return false;
    return true;
}

// The last read of a field, and what it was exchanged for.
typedef struct {
    Sample own;
    Vector result;
} LastRead;

// Two reads in one statement get the same literals, or `x != x` would be left to the solver.
static Vector matched_read(Run *run, const Sample *own) {
    const LastRead *last = map_get(&run->last_reads, own->name);
    if (last && is_same_statement(last->own.pos, own->pos) && last->own.guard == own->guard &&
        last->own.lo == own->lo && vector_is_same(last->own.value, own->value) &&
        is_undefined_alike(last->own.value, own->value))
        return (Vector){own->value.width, last->result.bits, own->value.undefined};
    const Vector result = matched(run, own);
    map_put(&run->last_reads, own->name, MAKE(LastRead, *own, result));
    return result;
}

// `own` lacks what the run knows.
static Vector match_sample(Run *run, Sample own) {
    own.guard = run->guard;
    own.pos = run->pos;
    own.is_at_end = run->is_deparsing;
    if (leaves_samples(run))
        leave_sample(run, own);
    if (!is_followed(run))
        return own.value;
    return own.is_write || own.is_hashed ? matched(run, &own) : matched_read(run, &own);
}

static Vector match_value(Run *run, const Expr *bits, Vector value, bool is_write) {
    if (bits->field->kind == FIELD_STATEFUL)
        return value;
    const Vector parsed = run->fields[bits->field->id].parsed;
    return match_sample(run,
                        (Sample){bits->field->name, bits->lo, value, .parsed = parsed, .is_write = is_write});
}

// The translation may have the operands in other fields, or in other pieces, but they lie alike in the whole.
Vector match_hash_input(Run *run, const Expr *hash, VectorList operands) {
    if (!hash->unit)
        return vector_join(operands);
    const char *name = text_format("hash %s", hash->unit->name);
    if (!run->is_source)
        return match_sample(run, (Sample){name, 0, vector_join(operands), .is_hashed = true});
    uint32_t lo = 0;
    for (uint32_t i = operands.len; i--; lo += operands.at[i].width)
        operands.at[i] = match_sample(run, (Sample){name, lo, operands.at[i], .is_hashed = true});
    return vector_join(operands);
}

Vector match_read(Run *run, const Expr *bits, Vector value) {
    if (run->is_source && !run->computes)
        return value;
    return match_value(run, bits, value, false);
}

Vector match_write(Run *run, const Expr *bits, Vector value) {
    return bits->op == OP_FIELD ? match_value(run, bits, value, true) : value;
}

static bool has_place(const Run *run, const Expr *bits) {
    return !run->layout || !field_takes_container(bits->field) || layout_pieces(run->layout, bits).len;
}

static void sample_field(const Expr *expr, void *run) {
    if (expr->op == OP_FIELD && has_place(run, expr))
        match_read(run, expr, field_read(run, expr->field, expr->lo, expr->width));
    if (expr->op == OP_HASH && expr->unit)
        match_hash_input(run, expr, evaluate_each(run, expr->args));
}

void sample_reads(Run *run, const Expr *expr) {
    if (leaves_samples(run))
        expr_visit(expr, sample_field, run);
}

static LitList *guards_of(Run *run, const char *name, Pos pos) {
    if (name)
        return list_at(&run->guards, name, strlen(name));
    return list_at(&run->guards, (uint32_t[]){0, pos.line, pos.column}, 3 * sizeof(uint32_t));
}

static bool is_listed(LitList guards, Lit guard) {
    FOR_EACH (Lit, listed, guards)
        if (listed == guard)
            return true;
    return false;
}

void match_guard(Run *run, const char *name) {
    if (leaves_samples(run)) {
        LitList *guards = guards_of(run, name, run->pos);
        if (!is_listed(*guards, run->guard))
            PUSH(*guards, run->guard);
    }
    if (!is_followed(run) || run->guard == LIT_TRUE)
        return;
    const LitList guards = *guards_of(run->translation, name, run->pos);
    if (is_listed(guards, run->guard))
        return;
    for (uint32_t i = 0, failures = 0; i < guards.len && failures < MAX_FAILURES; i++) {
        if (lit_decided(run->guard, guards.at[i]) == LIT_FALSE)
            continue;
        if (logic_never(lit_and(run->matters, lit_xor(run->guard, guards.at[i])))) {
            run->guard = guards.at[i];
            return;
        }
        failures++;
    }
}

static uint64_t distance(const Sum *sum, SumTerms terms, Lit when) {
    return (uint64_t)(sum->when != when) << 32 |
           (MAX(sum->terms.len, terms.len) - MIN(sum->terms.len, terms.len));
}

// The likeliest to be equal has the same guard, or about as many terms.
static Sum take_nearest(SumChoices *sums, SumTerms terms, Lit when) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < sums->len; i++)
        if (distance(&sums->at[i], terms, when) < distance(&sums->at[best], terms, when))
            best = i;
    const Sum nearest = sums->at[best];
    REMOVE_AT(*sums, best);
    return nearest;
}

SumChoices equal_sums(Run *run, SumTerms terms, Lit when, Lit is_undefined) {
    SumChoices choices = {0};
    const Lit counts = lit_and(run->matters, lit_not(is_undefined));
    Lit unmatched = lit_and(when, counts);
    SumChoices untried = {0};
    if (run->translation)
        APPEND(untried, run->translation->sums);
    while (untried.len && unmatched != LIT_FALSE) {
        const Sum nearest = take_nearest(&untried, terms, when), *theirs = &nearest;
        const Lit both = lit_and(when, theirs->when);
        if (guards_exclude(when, theirs->when) || !terms_agree(lit_and(both, counts), terms, theirs->terms))
            continue;
        PUSH(choices, (Sum){theirs->terms, theirs->when, theirs->value});
        unmatched = lit_and(unmatched, lit_not(theirs->when));
        if (logic_never(unmatched))
            unmatched = LIT_FALSE;
    }
    // The first is the one that counts unless a later one does.
    if (unmatched != LIT_FALSE || !choices.len)
        INSERT(choices, 0, ((Sum){terms, .value = terms_sum(terms)}));
    choices.at[0].when = LIT_TRUE;
    return choices;
}

Vector match_sum(Run *run, SumTerms terms, Lit when, Lit is_undefined) {
    const SumChoices choices = equal_sums(run, terms, when, is_undefined);
    Vector value = choices.at[0].value;
    FOR_EACH (Sum, choice, choices)
        value = vector_mux(choice.when, choice.value, value);
    if (!run->is_source)
        PUSH(run->sums, (Sum){terms, when, value});
    return value;
}
