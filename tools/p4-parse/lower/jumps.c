// Turns `return`, `break` and `continue` into structured code. Until its label is placed, a jump is an `exit`
// whose `count` is the label. The statements after a test that may jump then move into its one arm that does
// not; if several arms go on, the jump sets a flag, and that guards them.
#include "lower.h"

typedef LIST_OF(StmtList *) ArmList;

typedef struct {
    uint32_t label;
    Expr *flag; // set by a jump that later statements must test for
} Removal;

Label label_new(void) {
    return (Label){.out = here.out, .start = here.out->len};
}

void jump_to(Label *label) {
    lowering.jump_count++;
    if (!label->number)
        label->number = lowering.jump_count;
    emit(MAKE(Stmt, .kind = STMT_EXIT, .pos = lowering.pos, .count = label->number));
}

bool has_jumped(void) {
    return here.out->len && LAST(*here.out)->kind == STMT_EXIT && LAST(*here.out)->count;
}

static bool is_jump(const Stmt *stmt, uint32_t label) {
    return stmt->kind == STMT_EXIT && stmt->count == label;
}

static bool holds_jump(StmtList stmts, uint32_t label);

static bool can_jump(const Stmt *stmt, uint32_t label) {
    FOR_EACH (const Branch *, branch, stmt->branches)
        if (holds_jump(branch->body, label))
            return true;
    return is_jump(stmt, label) || holds_jump(stmt->body, label) || holds_jump(stmt->otherwise, label);
}

static bool holds_jump(StmtList stmts, uint32_t label) {
    FOR_EACH (const Stmt *, stmt, stmts)
        if (can_jump(stmt, label))
            return true;
    return false;
}

// Every way through the statement.
static ArmList arms_of(Stmt *stmt) {
    ArmList arms = {0};
    if (stmt->kind == STMT_IF || stmt->kind == STMT_BLOCK)
        PUSH(arms, &stmt->body);
    if (stmt->kind == STMT_IF)
        PUSH(arms, &stmt->otherwise);
    if (stmt->branches.len)
        branches_complete(stmt);
    FOR_EACH (Branch *, branch, stmt->branches)
        PUSH(arms, &branch->body);
    return arms;
}

static bool always_leaves(StmtList stmts, uint32_t label) {
    FOR_EACH (Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_EXIT)
            return true;
        if (!can_jump(stmt, label))
            continue;
        const ArmList arms = arms_of(stmt);
        uint32_t leaving = 0;
        FOR_EACH (const StmtList *, arm, arms)
            leaving += always_leaves(*arm, label);
        if (leaving == arms.len)
            return true;
    }
    return false;
}

// A variable starts each packet as zero, so the flag needs no statement to clear it.
static Expr *flag_of(Removal *removal) {
    if (!removal->flag)
        removal->flag = new_variable(type_simple(P4_BOOL), "$left", lowering.pos)->bits;
    return removal->flag;
}

static StmtList without_jumps(StmtList stmts, Removal *removal, bool is_followed);

// `rest` is what follows the statement.
static void remove_from_arms(Stmt *stmt, StmtList rest, StmtList *result, Removal *removal,
                             bool is_followed) {
    const ArmList arms = arms_of(stmt);
    ArmList open = {0};
    FOR_EACH (StmtList *, arm, arms)
        if (!always_leaves(*arm, removal->label))
            PUSH(open, arm);
    const bool needs_flag = rest.len && open.len > (stmt->kind != STMT_BLOCK);
    if (open.len && !needs_flag)
        APPEND(*open.at[0], rest);
    FOR_EACH (StmtList *, arm, arms)
        *arm = without_jumps(*arm, removal, is_followed || needs_flag);
    if (needs_flag)
        PUSH(*result, stmt_if(stmt->pos, bit_not(flag_of(removal)), without_jumps(rest, removal, is_followed),
                              (StmtList){0}));
}

static StmtList without_jumps(StmtList stmts, Removal *removal, bool is_followed) {
    StmtList result = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        if (is_jump(stmt, removal->label)) {
            if (is_followed)
                PUSH(result, stmt_assign(stmt->pos, flag_of(removal), expr_number(1, 1)));
            break;
        }
        PUSH(result, stmt);
        if (!can_jump(stmt, removal->label))
            continue;
        const uint32_t rest = stmts.len - stmt_index - 1;
        descend(stmt->pos);
        remove_from_arms(stmt, (StmtList){stmts.at + stmt_index + 1, rest, rest}, &result, removal,
                         is_followed);
        ascend();
        break;
    }
    return result;
}

void place_label(Label *label) {
    if (!label->number)
        return;
    Removal removal = {.label = label->number};
    const StmtList stmts = without_jumps(take_from(label->start), &removal, false);
    // A parser's state can run twice, and a register action's variables start as nothing.
    if (removal.flag && (here.place == WITHIN_PARSER || here.place == WITHIN_REGISTER_ACTION))
        assign_bits(removal.flag, expr_number(1, 0));
    APPEND(*here.out, stmts);
}
