// Ones' complement sums, and the proof that two are equal.
//
// The order in which such a sum takes its words is beyond a solver, but it does not matter: the sum depends
// only on which bits count in which column. So two sums are equal if their terms cancel. A term that is a
// multiplexer is cut into one for each arm, until both sums name the same bit, and the solver is asked only
// whether that bit counts under the same conditions.
#include "circuit.h"
#include "pipefit/hardware.h"
#include "pipefit/map.h"
#include "pipefit/number.h"
#include "pipefit/vector.h"

void terms_add(SumTerms *terms, Lit when, Vector data, uint32_t position) {
    for (uint32_t i = 0; i < data.width && when != LIT_FALSE; i++) {
        const Lit bit = data.bits[data.width - 1 - i];
        if (bit != LIT_FALSE)
            PUSH(*terms, (SumTerm){when, bit, CHECKSUM_BITS - 1 - (position + i) % CHECKSUM_BITS});
    }
}

// A carry out of the top column comes in again at the bottom.
static Vector add_up(SumTerms terms) {
    LitList columns[CHECKSUM_BITS] = {0};
    FOR_EACH (SumTerm, term, terms)
        PUSH(columns[term.column], lit_mux(term.when, term.bit, LIT_FALSE));
    for (uint32_t column = 0, idle = 0; idle < CHECKSUM_BITS; column = (column + 1) % CHECKSUM_BITS) {
        LitList *bits = &columns[column];
        idle = bits->len > 2 ? 0 : idle + 1;
        for (; bits->len > 2; bits->at += 3, bits->len -= 3, bits->cap -= 3) {
            PUSH(columns[(column + 1) % CHECKSUM_BITS], lit_majority(bits->at[0], bits->at[1], bits->at[2]));
            PUSH(*bits, lit_xor3(bits->at[0], bits->at[1], bits->at[2]));
        }
    }
    Lit rows[2][CHECKSUM_BITS + 1] = {0};
    for (uint32_t column = 0; column < CHECKSUM_BITS; column++)
        FOR_EACH (Lit, bit, columns[column])
            rows[bit_index][column] = bit;
    const Vector sum =
        vector_add((Vector){CHECKSUM_BITS + 1, rows[0], NULL}, (Vector){CHECKSUM_BITS + 1, rows[1], NULL});
    return vector_add(vector_slice(sum, 0, CHECKSUM_BITS), vector_slice(sum, CHECKSUM_BITS, CHECKSUM_BITS));
}

// A sum that has been made, and that may be an operand of a later one, as a parser's residual is.
typedef struct {
    SumTerms terms;
    Vector value;
} KnownSum;

static Map known_sums; // by each node of their values

void checksums_begin(void) {
    known_sums = (Map){0};
}

Vector terms_sum(SumTerms terms) {
    KnownSum *sum = MAKE(KnownSum, terms, add_up(terms));
    for (uint32_t i = 0; i < CHECKSUM_BITS; i++) {
        const uint32_t node = lit_node(sum->value.bits[i]);
        if (node_of(sum->value.bits[i])->kind == GATE_XOR)
            *map_slot(&known_sums, &node, sizeof node) = sum;
    }
    return sum->value;
}

// A bit, and for each of the two sums the conditions under which it counts once.
typedef struct {
    Lit bit;
    LitList counts[2];
} Tally;

// The terms of one column. They are sorted by their bits, and the newest bit is taken first.
typedef LIST_OF(Tally) Column;

static void tally(Column *column, uint32_t side, Lit guard, Lit when, Lit bit) {
    when = lit_decided(guard, when);
    bit = lit_decided(guard, bit);
    if (when == LIT_FALSE || bit == LIT_FALSE)
        return;
    uint32_t place = column->len;
    while (place && column->at[place - 1].bit > bit)
        place--;
    if (!place || column->at[place - 1].bit != bit)
        INSERT(*column, place++, (Tally){.bit = bit});
    PUSH(column->at[place - 1].counts[side], when);
}

// In unary: for each n, when more than n of the conditions hold.
static LitList count_of(LitList conditions, uint32_t length) {
    const LitList exceeds = {NEW_ARRAY(Lit, length), length, length};
    FOR_EACH (Lit, condition, conditions)
        for (uint32_t n = length; n--;)
            exceeds.at[n] = lit_or(exceeds.at[n], n ? lit_and(exceeds.at[n - 1], condition) : condition);
    return exceeds;
}

static void drop_equal_conditions(Tally *tally) {
    LitList *own = &tally->counts[0], *other = &tally->counts[1];
    for (uint32_t i = own->len; i--;) {
        uint32_t j = other->len;
        while (j && other->at[j - 1] != own->at[i])
            j--;
        if (j) {
            REMOVE_AT(*own, i);
            REMOVE_AT(*other, j - 1);
        }
    }
}

// No bit is likely to count more than twice.
static bool cancels(Lit guard, const Tally *tally) {
    enum { MOST = 2 };
    const LitList own = count_of(tally->counts[0], MOST + 1), other = count_of(tally->counts[1], MOST + 1);
    Lit differs = lit_or(own.at[MOST], other.at[MOST]);
    for (uint32_t n = 0; n < MOST; n++)
        differs = lit_or(differs, lit_xor(own.at[n], other.at[n]));
    return logic_firmly_never(lit_and(guard, differs));
}

static void split(Column *column, Lit guard, const Tally *whole, Mux mux) {
    const Lit condition = lit_decided(guard, mux.condition);
    for (uint32_t side = 0; side < 2; side++)
        FOR_EACH (Lit, when, whole->counts[side]) {
            if (mux.if_true != LIT_FALSE)
                tally(column, side, guard, lit_and(when, condition), mux.if_true);
            if (mux.if_false != LIT_FALSE)
                tally(column, side, guard, lit_and(when, lit_not(condition)), mux.if_false);
        }
}

// Whether the bit has only one value where it counts, as one has that the parser has tested.
static bool is_fixed(Lit guard, const Tally *tally) {
    const Lit counts = lit_and(guard, lit_or(lit_any(tally->counts[0]), lit_any(tally->counts[1])));
    return logic_never(lit_and(counts, tally->bit)) || logic_never(lit_and(counts, lit_not(tally->bit)));
}

// False as soon as one sum has data that the other lacks, since nothing is likely to make up for that.
static bool cancel_column(Column column, uint32_t number, Lit guard, SumTerms rest[2]) {
    Tally ones = {.bit = LIT_TRUE}; // of the terms that are left
    while (column.len) {
        Tally top = column.at[--column.len];
        Mux mux;
        const bool is_mux = lit_is_mux(top.bit, &mux), is_in_both = top.counts[0].len && top.counts[1].len;
        drop_equal_conditions(&top);
        if ((is_in_both || !is_mux) && cancels(guard, &top))
            continue;
        if (is_mux) {
            split(&column, guard, &top, mux);
            continue;
        }
        if (!is_in_both && !lit_is_constant(top.bit) && node_of(top.bit)->kind != GATE_AND &&
            !is_fixed(guard, &top))
            return false;
        for (uint32_t side = 0; side < 2; side++)
            FOR_EACH (Lit, when, top.counts[side])
                PUSH(ones.counts[side], lit_and(when, top.bit));
    }
    if (cancels(guard, &ones))
        return true;
    for (uint32_t side = 0; side < 2; side++)
        FOR_EACH (Lit, when, ones.counts[side])
            PUSH(rest[side], (SumTerm){when, LIT_TRUE, number});
    return rest[0].len + rest[1].len <= 16 * CHECKSUM_BITS;
}

// False if too much is left. Terms that are taken off both sides leave the sums equal, in the case of zero
// too.
static bool terms_cancel(Lit guard, SumTerms a, SumTerms b, SumTerms rest[2]) {
    const SumTerms sides[] = {a, b};
    Column columns[CHECKSUM_BITS] = {0};
    for (uint32_t side = 0; side < 2; side++)
        FOR_EACH (SumTerm, term, sides[side])
            tally(&columns[term.column], side, guard, term.when, term.bit);
    for (uint32_t number = 0; number < CHECKSUM_BITS; number++)
        if (!cancel_column(columns[number], number, guard, rest))
            return false;
    return true;
}

static const KnownSum *sum_that_gives(Lit bit) {
    const uint32_t node = lit_node(bit);
    return map_find(&known_sums, &node, sizeof node);
}

// Whether a sum's bit is among the leaves of a tree of multiplexers.
static bool has_sum_bit(Lit bit) {
    Node *node = node_of(bit);
    if (node->visit != circuit.visits) {
        node->visit = circuit.visits;
        if (node->kind == GATE_MUX)
            node->note = has_sum_bit(operand_of(bit, 1)) || has_sum_bit(operand_of(bit, 2));
        else
            node->note = sum_that_gives(bit) != NULL;
    }
    return node->note;
}

// Cuts a term until each bit of a sum stands by itself.
static void add_leaves(SumTerms *leaves, SumTerm term) {
    Mux mux;
    logic_spend(1);
    if (has_sum_bit(term.bit) && lit_is_mux(term.bit, &mux)) {
        add_leaves(leaves, (SumTerm){lit_and(term.when, mux.condition), mux.if_true, term.column});
        add_leaves(leaves, (SumTerm){lit_and(term.when, lit_not(mux.condition)), mux.if_false, term.column});
    } else if (term.when != LIT_FALSE && term.bit != LIT_FALSE) {
        PUSH(*leaves, term);
    }
}

// Removes the terms that are the bits of a word, from `first`'s column up, if they are all there.
static bool take_word(SumTerms *terms, SumTerm first, Vector word) {
    SumTerm *found[CHECKSUM_BITS] = {0};
    for (SumTerm *term = terms->at; term < terms->at + terms->len; term++) {
        const uint32_t place = (term->column + CHECKSUM_BITS - first.column) % CHECKSUM_BITS;
        if (term->when == first.when && term->bit == word.bits[place])
            found[place] = term;
    }
    for (uint32_t i = 0; i < CHECKSUM_BITS; i++)
        if (!found[i])
            return false;
    for (uint32_t i = 0; i < CHECKSUM_BITS; i++)
        found[i]->when = LIT_FALSE;
    return true;
}

// Puts the terms of each inner sum in its place. A complement is a negation, so its terms go to the other
// side. That keeps the two sides congruent modulo 65,535. False if there is no inner sum.
static bool flatten(const SumTerms sides[2], SumTerms flat[2]) {
    bool has_inner = false;
    circuit.visits++;
    for (uint32_t side = 0; side < 2; side++) {
        SumTerms leaves = {0};
        FOR_EACH (SumTerm, term, sides[side])
            add_leaves(&leaves, term);
        FOR_EACH (SumTerm, leaf, leaves) {
            const KnownSum *sum = leaf.when == LIT_FALSE ? NULL : sum_that_gives(leaf.bit);
            if (!sum || lit_node(sum->value.bits[0]) != lit_node(leaf.bit))
                continue;
            const bool is_negated = leaf.bit != sum->value.bits[0];
            if (!take_word(&leaves, leaf, is_negated ? vector_not(sum->value) : sum->value))
                continue;
            has_inner = true;
            FOR_EACH (SumTerm, inner, sum->terms)
                PUSH(flat[side ^ is_negated], (SumTerm){lit_and(leaf.when, inner.when), inner.bit,
                                                        (inner.column + leaf.column) % CHECKSUM_BITS});
        }
        APPEND(flat[side], leaves);
    }
    return has_inner;
}

static Lit has_a_one(SumTerms terms) {
    LitList ones = {0};
    FOR_EACH (SumTerm, term, terms)
        PUSH(ones, lit_and(term.when, term.bit));
    return lit_any(ones);
}

// With a word of ones, which is congruent to zero, a sum has one form for each residue.
static Vector residue(SumTerms terms) {
    terms_add(&terms, LIT_TRUE, vector_repeat(CHECKSUM_BITS, LIT_TRUE), 0);
    return add_up(terms);
}

// Congruent sums are equal unless just one of them is zero.
static bool nested_sums_agree(Lit guard, SumTerms a, SumTerms b) {
    SumTerms flat[2] = {0}, rest[2] = {0};
    return flatten((SumTerms[]){a, b}, flat) && terms_cancel(guard, flat[0], flat[1], rest) &&
           logic_never(lit_and(guard, vector_differs(residue(rest[0]), residue(rest[1])))) &&
           logic_never(lit_and(guard, lit_xor(has_a_one(a), has_a_one(b))));
}

// What does not cancel, such as constants that one side has added up beforehand, goes to the solver.
bool terms_agree(Lit guard, SumTerms a, SumTerms b) {
    SumTerms rest[2] = {0};
    if (terms_cancel(guard, a, b, rest) &&
        logic_never(lit_and(guard, vector_differs(add_up(rest[0]), add_up(rest[1])))))
        return true;
    return nested_sums_agree(guard, a, b);
}
