// Addition, subtraction and multiplication, in a normal form.
//
// A solver is very slow to see that (a + b) + c equals a + (b + c). So each sum is also written as a linear
// form: a constant, and a coefficient for each bit. An operand that is itself a sum brings in its own form.
// If an earlier sum has the same form, in its low bits at least, those bits are used again. The rest of the
// adder is built from the operands, column by column.
#include "circuit.h"
#include "pipefit/map.h"
#include "pipefit/number.h"
#include "pipefit/vector.h"

enum {
    MAX_FORM_BITS = 64,
    MAX_MERGED_TERMS = 512, // an operand with more stays a term of its own
};

typedef struct {
    Lit bit; // not negated
    uint64_t coefficient;
} Term;

typedef struct {
    LIST_OF(Term) terms;
    uint64_t constant;
    uint32_t width;
    const Lit *bits; // once its adder is built
    uint32_t start;  // the lowest column that has a term
} Form;

typedef LIST_OF(const Form *) FormList;

// A place in a sum at which a node stands.
typedef struct {
    const Form *form;
    uint32_t place;
    uint32_t next; // as a node's `sum`
} SumBit;

static LIST_OF(SumBit) sum_bits;
static Map forms; // by the first bit of their lowest column

void sums_begin(void) {
    sum_bits = (__typeof__(sum_bits)){0};
    forms = (Map){0};
}

static void add_bit(Form *form, Lit bit, uint64_t coefficient) {
    if (lit_is_negated(bit)) {
        form->constant += coefficient;
        coefficient = -coefficient;
    }
    if (!lit_is_constant(bit))
        PUSH(form->terms, (Term){bit & ~1U, coefficient});
}

// A sum whose low bits are those of an operand from `lo` to its top, or their negations.
typedef struct {
    const Form *form; // NULL if there is none
    uint32_t lo;
    bool is_negated;
} Inner;

static bool is_at_top(Vector a, Inner inner) {
    if (a.width - inner.lo > inner.form->width || inner.form->terms.len > MAX_MERGED_TERMS)
        return false;
    for (uint32_t i = inner.lo; i < a.width; i++)
        if (a.bits[i] != lit_not_if(inner.form->bits[i - inner.lo], inner.is_negated))
            return false;
    return true;
}

static Inner inner_sum(Vector a) {
    uint32_t top = a.width;
    while (top && !node_of(a.bits[top - 1])->sum)
        top--;
    for (uint32_t number = top ? node_of(a.bits[top - 1])->sum : 0; number;
         number = sum_bits.at[number - 1].next) {
        const SumBit found = sum_bits.at[number - 1];
        const Inner inner = {found.form, top - 1 - found.place,
                             a.bits[top - 1] != found.form->bits[found.place]};
        if (found.place < top && is_at_top(a, inner))
            return inner;
    }
    return (Inner){.lo = a.width};
}

// A sum as its operands give it, and with the sums among those written out.
typedef struct {
    Form plain, merged;
} Sum;

static void add_multiple(Sum *sum, Vector a, uint64_t factor) {
    // Bits that the factor moves out of the result do not count.
    a.width -= MIN(lowest_bit(factor), a.width);
    const Inner inner = inner_sum(a);
    for (uint32_t i = 0; i < a.width; i++) {
        add_bit(&sum->plain, a.bits[i], factor << i);
        if (i < inner.lo)
            add_bit(&sum->merged, a.bits[i], factor << i);
    }
    if (!inner.form)
        return;
    // ~x is -x - 1.
    const uint64_t scale = inner.is_negated ? -(factor << inner.lo) : factor << inner.lo;
    sum->merged.constant += scale * (inner.form->constant + inner.is_negated);
    FOR_EACH (Term, term, inner.form->terms)
        add_bit(&sum->merged, term.bit, scale * term.coefficient);
}

static int by_bit(const void *left, const void *right) {
    return COMPARE(((const Term *)left)->bit, ((const Term *)right)->bit);
}

static void merge_terms(Form *form) {
    SORT(form->terms, by_bit);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < form->terms.len;) {
        Term term = form->terms.at[i];
        while (++i < form->terms.len && form->terms.at[i].bit == term.bit)
            term.coefficient += form->terms.at[i].coefficient;
        if (term.coefficient & low_mask(form->width))
            form->terms.at[kept++] = term;
    }
    form->terms.len = kept;
}

// Writes each coefficient with the digits -1, 0 and 1, in non-adjacent form. -x is ~x - 1.
static LitList *columns_of(const Form *form) {
    LitList *columns = NEW_ARRAY(LitList, form->width + 1);
    uint64_t constant = form->constant;
    FOR_EACH (Term, term, form->terms) {
        uint64_t rest = term.coefficient;
        for (uint32_t place = 0; rest && place < form->width; place++, rest >>= 1) {
            const bool is_negative = (rest & 3) == 3;
            if (rest & 1)
                PUSH(columns[place], lit_not_if(term.bit, is_negative));
            rest += is_negative;
            constant -= (uint64_t)is_negative << place;
        }
    }
    FOR_EACH_BIT (place, constant & low_mask(form->width))
        PUSH(columns[place], LIT_TRUE);
    return columns;
}

// Adds up the bits of one column and the carries into it. A constant goes last, so that it changes the sum's
// sign alone.
static Lit add_column(LitList column, LitList *carries) {
    const bool has_one = column.len && LAST(column) == LIT_TRUE;
    column.len -= has_one;
    APPEND(column, *carries);
    if (has_one)
        PUSH(column, LIT_TRUE);
    carries->len = 0;
    Lit sum = column.len ? column.at[0] : LIT_FALSE;
    for (uint32_t i = 1; i < column.len; i += 2) {
        const Lit third = i + 1 < column.len ? column.at[i + 1] : LIT_FALSE;
        const Lit carry = lit_majority(sum, column.at[i], third);
        if (carry != LIT_FALSE)
            PUSH(*carries, carry);
        sum = lit_xor3(sum, column.at[i], third);
    }
    return sum;
}

// The forms that may have the same low bits as this one. It also sets the form's start.
static FormList *forms_like(Form *form) {
    Lit first = LIT_FALSE;
    form->start = form->width;
    FOR_EACH (Term, term, form->terms)
        if (lowest_bit(term.coefficient) < form->start) {
            form->start = lowest_bit(term.coefficient);
            first = term.bit;
        }
    void **list = map_slot(&forms, &first, sizeof first);
    return *list ? *list : (*list = NEW(FormList));
}

// For how many bits from their starts two forms are the same.
static uint32_t common_width(const Form *a, const Form *b) {
    uint64_t differences = a->constant >> a->start ^ b->constant >> b->start;
    for (uint32_t i = 0, j = 0; i < a->terms.len || j < b->terms.len;) {
        const Lit own = i < a->terms.len ? a->terms.at[i].bit : UINT32_MAX;
        const Lit other = j < b->terms.len ? b->terms.at[j].bit : UINT32_MAX;
        const uint64_t in_a = own <= other ? a->terms.at[i++].coefficient >> a->start : 0;
        const uint64_t in_b = other <= own ? b->terms.at[j++].coefficient >> b->start : 0;
        differences |= in_a ^ in_b;
    }
    return MIN(lowest_bit(differences), MIN(a->width - a->start, b->width - b->start));
}

// A bit that an earlier sum gives is taken from that. Returns whether all are.
static bool reuse_bits(Form *form, Lit *bits) {
    FormList *alike = forms_like(form);
    for (uint32_t place = 0; place < form->start; place++)
        bits[place] = form->constant >> place & 1;
    uint32_t known = 0;
    for (uint32_t i = 0; form->terms.len && i < alike->len; i++) {
        const Form *earlier = alike->at[i];
        for (const uint32_t width = common_width(form, earlier); known < width; known++)
            bits[form->start + known] = earlier->bits[earlier->start + known];
    }
    const bool is_whole = form->start + known == form->width;
    if (!is_whole)
        PUSH(*alike, form);
    return is_whole;
}

// The lowest bit is a plain XOR, which others may compute too.
static void mark_sum_bits(const Form *form) {
    for (uint32_t place = form->start + 1; place < form->width; place++) {
        Node *node = node_of(form->bits[place]);
        if (node->kind == GATE_XOR || node->kind == GATE_MAJORITY || node->kind == GATE_AND) {
            PUSH(sum_bits, (SumBit){form, place, node->sum});
            node->sum = sum_bits.len;
        }
    }
}

static bool has_two_in_a_column(const LitList *columns, uint32_t width) {
    for (uint32_t place = 0; place < width; place++)
        if (columns[place].len > 1)
            return true;
    return false;
}

static Vector build_adder(Sum *sum) {
    Form *form = CLONE(Form, &sum->merged);
    merge_terms(&sum->plain);
    merge_terms(form);
    const LitList *columns = columns_of(&sum->plain);
    Lit *bits = NEW_ARRAY(Lit, form->width);
    LitList carries = {0};
    for (uint32_t place = 0; place < form->width; place++)
        bits[place] = add_column(columns[place], &carries);
    form->bits = bits;
    // Adding a constant's zeros, or a shift, makes no gate.
    const bool has_gates = has_two_in_a_column(columns, form->width);
    if (!reuse_bits(form, bits) && has_gates)
        mark_sum_bits(form);
    return (Vector){form->width, bits, NULL};
}

static Sum new_sum(uint32_t width) {
    return (Sum){.plain = {.width = width}, .merged = {.width = width}};
}

static Vector ripple_add(Vector a, Vector b, Lit carry) {
    Lit *bits = NEW_ARRAY(Lit, a.width);
    for (uint32_t i = 0; i < a.width; i++) {
        bits[i] = lit_xor3(a.bits[i], b.bits[i], carry);
        carry = lit_majority(a.bits[i], b.bits[i], carry);
    }
    return (Vector){a.width, bits, NULL};
}

static Vector add_or_subtract(Vector a, Vector b, bool subtracts) {
    if (a.width > MAX_FORM_BITS)
        return ripple_add(a, subtracts ? vector_not(b) : b, subtracts);
    Sum sum = new_sum(a.width);
    add_multiple(&sum, a, 1);
    add_multiple(&sum, b, subtracts ? UINT64_MAX : 1);
    return build_adder(&sum);
}

Vector vector_add(Vector a, Vector b) {
    return add_or_subtract(a, b, false);
}

Vector vector_sub(Vector a, Vector b) {
    return add_or_subtract(a, b, true);
}

static Vector partial_product(Vector a, Vector b, uint32_t place) {
    const Vector shifted = vector_concat(vector_slice(a, 0, a.width - place), vector_number(place, 0));
    return vector_and(shifted, vector_repeat(a.width, b.bits[place]));
}

Vector vector_mul(Vector a, Vector b) {
    Bits factor;
    if (a.width > MAX_FORM_BITS) {
        Vector product = vector_number(a.width, 0);
        for (uint32_t i = 0; i < a.width; i++)
            product = vector_add(product, partial_product(a, b, i));
        return product;
    }
    Sum sum = new_sum(a.width);
    if (vector_is_const(b, &factor))
        add_multiple(&sum, a, bits_low(factor));
    else if (vector_is_const(a, &factor))
        add_multiple(&sum, b, bits_low(factor));
    else
        for (uint32_t i = 0; i < a.width; i++)
            add_multiple(&sum, partial_product(a, b, i), 1);
    return build_adder(&sum);
}
