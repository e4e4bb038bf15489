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
Vector terms_sum(SumTerms terms) {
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
    return logic_never(lit_and(guard, differs));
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
        if (!is_in_both && !lit_is_constant(top.bit) && node_of(top.bit)->kind != GATE_AND)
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

// What does not cancel, such as constants that one side has added up beforehand, goes to the solver. Terms
// that are taken off both sides leave the sums equal, in the case of zero too.
bool terms_agree(Lit guard, SumTerms a, SumTerms b) {
    const SumTerms sides[] = {a, b};
    Column columns[CHECKSUM_BITS] = {0};
    for (uint32_t side = 0; side < 2; side++)
        FOR_EACH (SumTerm, term, sides[side])
            tally(&columns[term.column], side, guard, term.when, term.bit);
    SumTerms rest[2] = {0};
    for (uint32_t number = 0; number < CHECKSUM_BITS; number++)
        if (!cancel_column(columns[number], number, guard, rest))
            return false;
    return logic_never(lit_and(guard, vector_differs(terms_sum(rest[0]), terms_sum(rest[1]))));
}
