// Lowers a long chain of else-ifs to one ternary table, as a compiler lowers a switch to a jump table. Each
// arm must compare the same field with constants, and only assign. A test becomes the entries that match
// where it holds, an ordered one by prefix expansion, and the order of the entries is that of the arms. Arms
// that differ only in their constants share an action, whose parameters those become.
#include "lowering.h"

enum { MOST_ROWS_OF_A_TEST = 64, MOST_ROWS = 4 * TCAM_WORDS };

// A row of the table: the values of the field that have `value` under `mask`.
typedef struct {
    uint64_t value, mask;
} Term;

typedef LIST_OF(Term) TermList;

typedef struct {
    TermList rows;
    StmtList body;
    uint32_t leader; // the first arm that is alike
} Arm;

typedef struct {
    Field *field;
    LIST_OF(Arm) arms;
    uint32_t rows, leaders;
    StmtList rest; // what runs if no arm does
} Chain;

static bool is_subject(Chain *chain, const Expr *bits) {
    if (bits->op != OP_FIELD || bits->field->width > 64)
        return false;
    if (!chain->field)
        chain->field = bits->field;
    return chain->field == bits->field;
}

static void add_equality(TermList *rows, Term equal, bool holds) {
    if (holds) {
        PUSH(*rows, equal);
        return;
    }
    FOR_EACH_BIT (bit, equal.mask)
        PUSH(*rows, (Term){~equal.value & (uint64_t)1 << bit, (uint64_t)1 << bit});
}

// The values below the bound, or above it: one prefix for each bit at which they can first differ from it.
static void add_prefixes(TermList *rows, Term bound, uint64_t sign, bool is_below) {
    const uint64_t ones = bound.value ^ sign;
    FOR_EACH_BIT (bit, (is_below ? ones : ~ones) & bound.mask) {
        const uint64_t mask = bound.mask & ~low_mask(bit);
        PUSH(*rows, (Term){(bound.value ^ (uint64_t)1 << bit) & mask, mask});
    }
}

static bool add_comparison(Chain *chain, const Expr *test, bool holds, TermList *rows) {
    const bool is_constant_first = test->args.at[0]->op == OP_CONST;
    const Expr *constant = test->args.at[!is_constant_first], *bits = test->args.at[is_constant_first];
    uint64_t mask = UINT64_MAX;
    if (test->op == OP_EQUAL && bits->op == OP_AND && bits->args.at[1]->op == OP_CONST) {
        mask = bits_low(bits->args.at[1]->value);
        bits = bits->args.at[0];
    }
    if (constant->op != OP_CONST || !is_subject(chain, bits) || bits_low(constant->value) & ~mask)
        return false;
    const Term equal = {bits_low(constant->value) << bits->lo, (mask & low_mask(bits->width)) << bits->lo};
    if (test->op == OP_EQUAL) {
        add_equality(rows, equal, holds);
        return true;
    }
    const uint64_t sign = (uint64_t)test->is_signed << (bits->lo + bits->width - 1);
    add_prefixes(rows, equal, sign, holds != is_constant_first);
    if (!holds)
        PUSH(*rows, equal);
    return true;
}

static void add_intersections(TermList *rows, TermList first, TermList second) {
    FOR_EACH (Term, a, first)
        FOR_EACH (Term, b, second)
            if (!((a.value ^ b.value) & a.mask & b.mask))
                PUSH(*rows, (Term){a.value | b.value, a.mask | b.mask});
}

// Adds the rows in which the test has this outcome. False if it is no test of the chain's field.
static bool add_rows(Chain *chain, const Expr *test, bool holds, TermList *rows) {
    Expr *const *args = test->args.at;
    if (test->op == OP_NOT)
        return add_rows(chain, args[0], !holds, rows);
    if (op_is_comparison(test->op))
        return add_comparison(chain, test, holds, rows);
    if (is_subject(chain, test)) {
        PUSH(*rows, (Term){(uint64_t)holds << test->lo, (uint64_t)1 << test->lo});
        return true;
    }
    if (test->op != OP_AND && test->op != OP_OR)
        return false;
    if ((test->op == OP_OR) == holds)
        return add_rows(chain, args[0], holds, rows) && add_rows(chain, args[1], holds, rows);
    TermList first = {0}, second = {0};
    if (!add_rows(chain, args[0], holds, &first) || !add_rows(chain, args[1], holds, &second))
        return false;
    add_intersections(rows, first, second);
    return rows->len <= MOST_ROWS_OF_A_TEST;
}

// Whether the statements are assignments that one step can do together, without a hash.
static bool is_one_clause(StmtList body) {
    FOR_EACH (const Stmt *, stmt, body) {
        if (stmt->kind != STMT_ASSIGN || needs_hit_path(stmt) || !one_step_form(stmt->target, stmt->value))
            return false;
        for (uint32_t i = 0; i < stmt_index; i++)
            if (expr_reads(stmt->value, body.at[i]->target) ||
                expr_overlaps(stmt->target, body.at[i]->target))
                return false;
    }
    return true;
}

static bool differ_only_in_constants(StmtList a, StmtList b) {
    for (uint32_t i = 0; i < a.len && a.len == b.len; i++) {
        const Expr *x = a.at[i]->value, *y = b.at[i]->value;
        const bool are_constants = x->op == OP_CONST && y->op == OP_CONST;
        if (!expr_equal(a.at[i]->target, b.at[i]->target) || !(are_constants || expr_equal(x, y)))
            return false;
    }
    return a.len == b.len;
}

static bool is_shadowed(const Chain *chain, Term row) {
    FOR_EACH (Arm, arm, chain->arms)
        FOR_EACH (Term, earlier, arm.rows)
            if (!(earlier.mask & ~row.mask) && (row.value & earlier.mask) == earlier.value)
                return true;
    return false;
}

// False if the arm does not suit the table, or the table is full.
static bool add_arm(const Chip *chip, Chain *chain, Expr *condition, StmtList body) {
    TermList rows = {0};
    if (!is_one_clause(body) || !add_rows(chain, simplify(condition), true, &rows))
        return false;
    Arm arm = {.body = body};
    FOR_EACH (Term, row, rows)
        if (!is_shadowed(chain, row))
            PUSH(arm.rows, row);
    while (arm.leader < chain->arms.len && !differ_only_in_constants(chain->arms.at[arm.leader].body, body))
        arm.leader++;
    const uint32_t leaders = chain->leaders + (arm.leader == chain->arms.len);
    // The default action takes a row of instruction memory too.
    if (chain->rows + arm.rows.len > MOST_ROWS || leaders >= chip->stage->instruction_rows)
        return false;
    PUSH(chain->arms, arm);
    chain->rows += arm.rows.len;
    chain->leaders = leaders;
    return true;
}

// The `if` that the statements consist of, or that their one assignment of a mux stands for; or NULL.
static const Stmt *as_if(StmtList stmts) {
    const Stmt *only = stmts.len == 1 ? stmts.at[0] : NULL;
    if (!only || only->kind == STMT_IF)
        return only;
    if (only->kind != STMT_ASSIGN || only->value->op != OP_MUX)
        return NULL;
    Expr *const *args = only->value->args.at;
    return stmt_if(only->pos, args[0], stmts_of(stmt_assign(only->pos, only->target, args[1])),
                   stmts_of(stmt_assign(only->pos, only->target, args[2])));
}

static Chain chain_from(const Chip *chip, const Stmt *link) {
    Chain chain = {0};
    for (; link && add_arm(chip, &chain, link->value, link->body); link = as_if(chain.rest))
        chain.rest = link->otherwise;
    return chain;
}

static Action *add_action(Table *table, StmtList body) {
    PUSH(table->actions, MAKE(Action, .name = text_format("%s$arm%u", table->name, table->actions.len),
                              .body = stmts_clone(body), .pos = table->pos));
    return LAST(table->actions);
}

static bool varies(const Chain *chain, uint32_t leader, uint32_t place) {
    const Expr *first = chain->arms.at[leader].body.at[place]->value;
    FOR_EACH (Arm, arm, chain->arms)
        if (arm.leader == leader && !expr_equal(arm.body.at[place]->value, first))
            return true;
    return false;
}

static void add_shared_action(const Chain *chain, Table *table, uint32_t leader) {
    Action *action = add_action(table, chain->arms.at[leader].body);
    FOR_EACH (Stmt *, stmt, action->body) {
        if (!varies(chain, leader, stmt_index))
            continue;
        const uint32_t number = action->parameters.len, width = stmt->value->width;
        PUSH(action->parameters, MAKE(Parameter, .name = text_format("value%u", number), .width = width));
        stmt->value = expr_param(number, width);
    }
}

static void add_entries(Table *table, Arm arm, uint32_t action) {
    const Expr *key = table->keys.at[0]->value;
    BitsList args = {0};
    FOR_EACH (const Stmt *, stmt, table->actions.at[action]->body)
        if (stmt->value->op == OP_PARAM)
            PUSH(args, arm.body.at[stmt_index]->value->value);
    FOR_EACH (Term, row, arm.rows) {
        Entry *entry = MAKE(Entry, .action = action, .args = args, .pos = table->pos);
        PUSH(entry->patterns, MAKE(Pattern, .value = bits_of(key->width, row.value >> key->lo),
                                   .mask = bits_of(key->width, row.mask >> key->lo)));
        PUSH(table->entries, entry);
    }
}

// From the lowest bit that a row tests to the highest. NULL if there is none.
static Expr *tested_bits(const Chain *chain) {
    uint64_t mask = 0;
    FOR_EACH (Arm, arm, chain->arms)
        FOR_EACH (Term, row, arm.rows)
            mask |= row.mask;
    if (!mask)
        return NULL;
    return expr_field_slice(chain->field, lowest_bit(mask), bit_length(mask) - lowest_bit(mask));
}

static Stmt *apply_of_chain(const Lowering *lowering, const Chain *chain, Pos pos) {
    Table *table = pipe_add_table(lowering->pipe, lowering->thread->gress, "$cases", pos);
    PUSH(table->keys,
         MAKE(Key, .name = "tested", .match = MATCH_TERNARY, .value = tested_bits(chain), .pos = pos));
    uint32_t *actions = NEW_ARRAY(uint32_t, chain->arms.len); // by leader
    FOR_EACH (Arm, arm, chain->arms) {
        if (arm.leader == arm_index) {
            actions[arm_index] = table->actions.len;
            add_shared_action(chain, table, arm_index);
        }
        add_entries(table, arm, actions[arm.leader]);
    }
    table->size = table->entries.len;
    table->default_action = table->actions.len;
    table->has_const_default = true;
    Stmt *apply = stmt_apply(pos, table);
    if (is_one_clause(chain->rest)) {
        add_action(table, chain->rest);
    } else {
        add_action(table, (StmtList){0});
        PUSH(apply->branches, MAKE(Branch, .kind = BRANCH_MISS, .body = chain->rest));
    }
    return apply;
}

Stmt *lookup_for_chain(const Lowering *lowering, const Stmt *first) {
    const ChipStage *stage = lowering->chip->stage;
    const Chain chain = chain_from(lowering->chip, first);
    // Each arm would take a gateway and a logical table. Half a stage's are worth a TCAM.
    if (2 * chain.arms.len < stage->logical_tables || !tested_bits(&chain))
        return NULL;
    return apply_of_chain(lowering, &chain, first->pos);
}
