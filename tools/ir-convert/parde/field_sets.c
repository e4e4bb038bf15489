// Converts the calls of mirrors, resubmits, digests and the packet generator to field sets.
//
// The chip picks one set of each kind by the value of a selector, such as mirror_type. If the calls'
// conditions read only the selector, each call gets the values for which it is made. Otherwise an epilogue of
// the control tests the conditions and sets the selector.
#include "deparser.h"

typedef struct {
    const char *noun, *selector;
    const ChipFieldSets *limits;
    ExternKind kind;
} SetKind;

static void check_size(const SetKind *kind, const FieldSet *set) {
    const uint32_t width = exprs_width(set->parts);
    if (width % 8 && kind->kind == EXTERN_MIRROR)
        diag_fatal(EXIT_PROGRAM, set->pos,
                   "the data of a %s must be whole bytes, and this has %u bits; add %u bits of @padding",
                   kind->noun, width, 8 - width % 8);
    if (width > kind->limits->bytes * 8)
        diag_fatal(EXIT_PROGRAM, set->pos,
                   "a %s carries at most %u bytes, and this has %u; leave some fields out", kind->noun,
                   kind->limits->bytes, div_up(width, 8));
}

// Lists that put the same constant in a byte with the same field can share a container for the two.
static Expr *constant_among(Parde *parde, ExprList pieces, uint32_t index, Pos pos) {
    Expr *constant = pieces.at[index];
    const uint32_t start = exprs_width((ExprList){pieces.at, index, 0});
    const char *before = "", *after = "";
    if (start % 8)
        before = expr_text(pieces.at[index - 1], NULL);
    if ((start + constant->width) % 8 && index + 1 < pieces.len)
        after = expr_text(pieces.at[index + 1], NULL);
    if (!*before && !*after)
        return value_in_field(parde, constant, pos);
    const char *key = text_format("%s|%u:%s|%s", before, constant->width, bits_text(constant->value), after);
    Expr **known = (Expr **)map_slot(&parde->constants, key, strlen(key));
    if (!*known)
        *known = value_in_field(parde, constant, pos);
    return *known;
}

static bool is_repeat(ExprList parts, const Expr *part) {
    FOR_EACH (const Expr *, other, parts)
        if (part->op == OP_FIELD && other->op == OP_FIELD && expr_overlaps(part, other))
            return true;
    return false;
}

static ExprList wire_parts(Parde *parde, const SetCall *call) {
    const Stmt *stmt = call->call;
    ExprList pieces = {0}, parts = {0};
    FOR_EACH (Expr *, member, call->data) {
        if (member->op == OP_FIELD && member->field->is_padding)
            member = MAKE(Expr, .op = OP_ANY, .width = member->width);
        APPEND(pieces, expr_parts(member));
    }
    FOR_EACH (Expr *, piece, pieces) {
        Expr *part = piece;
        if (piece->op == OP_CONST)
            part = constant_among(parde, pieces, piece_index, stmt->pos);
        else if (piece->op != OP_ANY)
            part = value_in_field(parde, piece, stmt->pos);
        if (is_repeat(parts, part))
            part = value_in_new_field(parde, piece, stmt->pos);
        PUSH(parts, part);
    }
    // Resubmitted data has a fixed room, so nothing after it depends on its length.
    if (stmt->unit->spec->kind == EXTERN_RESUBMIT && exprs_width(parts) % 8)
        PUSH(parts, MAKE(Expr, .op = OP_ANY, .width = 8 - exprs_width(parts) % 8));
    return parts;
}

static FieldSet *make_set(Parde *parde, const SetKind *kind, const SetCall *call, Field *selector) {
    const Pos pos = call->call->pos;
    FieldSet *set = MAKE(FieldSet, .unit = call->call->unit, .selector = selector, .pos = pos);
    // The chip takes the session from the bottom of a container, so no bits of its field may lie below it.
    if (call->session && call->session->lo)
        set->session = value_in_new_field(parde, call->session, pos);
    else if (call->session)
        set->session = value_in_field(parde, call->session, pos);
    if (kind->kind != EXTERN_DIGEST)
        set->parts = wire_parts(parde, call);
    else
        FOR_EACH (Expr *, member, call->data)
            PUSH(set->parts, value_in_field(parde, member, pos));
    check_size(kind, set);
    return set;
}

static void add_set(Parde *parde, const FieldSet *set, uint32_t number) {
    FieldSet *numbered = CLONE(FieldSet, set);
    numbered->number = number;
    PUSH(parde->thread->deparser->sets, numbered);
}

// The selector's values for which the call is made, as a mask. False if that depends on more.
static bool numbers_of(const SetCall *call, Field *selector, uint32_t *numbers) {
    *numbers = 0;
    for (uint32_t number = 0; number <= low_mask(selector->width); number++) {
        Values values = {0};
        values_set(&values, expr_field(selector), expr_number(selector->width, number));
        const Expr *outcome = values_apply(&values, call->condition);
        if (outcome->op != OP_CONST)
            return false;
        *numbers |= (uint32_t)expr_is_number(outcome, 1) << number;
    }
    return true;
}

// The driver delivers only one list of a Digest, so the end of the control turns its other numbers into the
// lowest. That is never a test for 0, which a selector that is not set would pass.
static uint32_t join_digest_numbers(Parde *parde, Field *selector, uint32_t numbers, Pos pos) {
    const uint32_t given = numbers & possible_values_of(parde, selector),
                   kept = lowest_bit(given ? given : numbers);
    Expr *is_other = expr_number(1, 0);
    FOR_EACH_BIT (number, given & ~(1U << kept))
        is_other =
            fold_binary(OP_OR, is_other,
                        expr_binary(OP_EQUAL, expr_field(selector), expr_number(selector->width, number)));
    const StmtList renumber =
        stmts_of(stmt_assign(pos, expr_field(selector), expr_number(selector->width, kept)));
    if (!expr_is_number(is_other, 0))
        PUSH(parde->epilogue, stmt_if(pos, is_other, renumber, (StmtList){0}));
    return 1U << kept;
}

static bool select_directly(Parde *parde, const SetKind *kind, SetCallList calls, Field *selector) {
    uint32_t *numbers = NEW_ARRAY(uint32_t, calls.len);
    for (uint32_t i = 0; i < calls.len; i++)
        if (!numbers_of(&calls.at[i], selector, &numbers[i]))
            return false;
    const FieldSet **sets = NEW_ARRAY(const FieldSet *, calls.len);
    FOR_EACH (SetCall, call, calls)
        if (numbers[call_index])
            sets[call_index] = make_set(parde, kind, &call, selector);
    for (uint32_t i = 0; i < calls.len; i++) {
        if (sets[i] && kind->kind == EXTERN_DIGEST)
            numbers[i] = join_digest_numbers(parde, selector, numbers[i], sets[i]->pos);
        FOR_EACH_BIT (number, numbers[i])
            add_set(parde, sets[i], (uint32_t)number);
    }
    return true;
}

// The end of the control tests the conditions, and sets the selector from 1 up. With none true it is 0,
// for which there is no list.
static void select_in_control(Parde *parde, const SetKind *kind, SetCallList calls, Field *selector) {
    if (calls.len > low_mask(selector->width))
        diag_fatal(
            EXIT_PROGRAM, LAST(calls).call->pos,
            "the chip has room for %u %ss under conditions like these; test only %s, against constants",
            (uint32_t)low_mask(selector->width), kind->noun, selector->name);
    StmtList chain = {0};
    PUSH(chain, stmt_assign(calls.at[0].call->pos, expr_field(selector), expr_number(selector->width, 0)));
    FOR_EACH (SetCall, call, calls)
        add_set(parde, make_set(parde, kind, &call, selector), call_index + 1);
    for (uint32_t i = calls.len; i--;) {
        const Pos pos = calls.at[i].call->pos;
        Stmt *choose = stmt_assign(pos, expr_field(selector), expr_number(selector->width, i + 1));
        chain = stmts_of(stmt_if(pos, calls.at[i].condition, stmts_of(choose), chain));
    }
    APPEND(parde->epilogue, chain);
}

Field *selector_field(const Parde *parde, const char *name, const ChipFieldSets *limits) {
    const char *owner =
        parde->thread->gress == GRESS_INGRESS ? "ig_intr_md_for_dprsr" : "eg_intr_md_for_dprsr";
    return intrinsic_field(parde, text_format("%s.%s", owner, name), MAX(1, log2_up(limits->count)));
}

static void check_exclusive(const SetKind *kind, SetCallList calls) {
    FOR_EACH (SetCall, call, calls)
        for (uint32_t i = 0; i < call_index; i++)
            if (!exclude_each_other(calls.at[i].condition, call.condition))
                diag_fatal(
                    EXIT_PROGRAM, call.call->pos,
                    "a packet can have only one %s, and the call on line %u may be made for it too; use "
                    "`else`, or give each call its own value of %s",
                    kind->noun, calls.at[i].call->pos.line, kind->selector);
}

static void convert_kind(Parde *parde, const SetKind *kind, SetCallList all) {
    SetCallList calls = {0};
    FOR_EACH (SetCall, call, all)
        if (call.call->unit->spec->kind == kind->kind && !expr_is_number(call.condition, 0))
            PUSH(calls, call);
    if (!calls.len)
        return;
    if (!kind->limits->count || (kind->kind != EXTERN_MIRROR && parde->thread->gress != GRESS_INGRESS))
        diag_fatal(EXIT_PROGRAM, calls.at[0].call->pos, "the %s deparser of %s has no %s",
                   Gress_name(parde->thread->gress), parde->chip->name, kind->noun);
    Field *selector = selector_field(parde, kind->selector, kind->limits);
    for (SetCall *call = calls.at; call < calls.at + calls.len; call++) {
        uint64_t number = 1;
        if (kind->kind != EXTERN_PKTGEN)
            number = setting_value(call->call->unit->spec, kind->selector, UINT64_MAX);
        if (number != UINT64_MAX)
            call->condition = fold_and(call->condition, expr_binary(OP_EQUAL, expr_field(selector),
                                                                    expr_number(selector->width, number)));
    }
    check_exclusive(kind, calls);
    if (!select_directly(parde, kind, calls, selector))
        select_in_control(parde, kind, calls, selector);
}

void convert_field_sets(Parde *parde, SetCallList calls) {
    const ChipDeparser *chip = parde->chip->deparser;
    const SetKind kinds[] = {
        {"mirror", "mirror_type", chip->mirror, EXTERN_MIRROR},
        {"resubmit", "resubmit_type", chip->resubmit, EXTERN_RESUBMIT},
        {"digest", "digest_type", chip->digest, EXTERN_DIGEST},
        {"packet generator", "pktgen", chip->pktgen, EXTERN_PKTGEN},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        convert_kind(parde, &kinds[i], calls);
}
