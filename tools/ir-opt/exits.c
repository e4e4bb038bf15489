// Turns exits into conditions on what follows them. Every table keeps its order with one that can exit, but
// tables under a condition depend only on that. If just one side of an `if` always exits, the rest of the
// list joins the other side. Otherwise the rest goes under the negated condition of the exit, if a gateway
// can test that afterwards.
#include "midend.h"

#include "pipefit/chip.h"
#include "pipefit/gateway.h"
#include "pipefit/rules.h"

// A larger condition would take several gateways in each stage that tests it.
enum { LARGEST_CONDITION = 12 };

static void find_exit(Stmt *stmt, void *found) {
    *(bool *)found |= stmt->kind == STMT_EXIT;
}

static bool holds_exit(StmtList stmts) {
    bool found = false;
    stmts_visit(stmts, find_exit, &found);
    return found;
}

// The condition under which the statements exit, in terms of the fields as they are at each test. NULL if
// that depends on a table.
static Expr *exit_condition(StmtList stmts) {
    Expr *condition = expr_number(1, 0);
    FOR_EACH (Stmt *, stmt, stmts) {
        if (stmt->kind == STMT_EXIT)
            return expr_number(1, 1);
        if (!holds_exit((StmtList){&stmt, 1, 1}))
            continue;
        if (stmt->kind != STMT_IF)
            return NULL;
        Expr *body = exit_condition(stmt->body);
        if (!body)
            return NULL;
        Expr *otherwise = exit_condition(stmt->otherwise);
        if (!otherwise)
            return NULL;
        Expr *own = simple_binary(OP_OR, simple_binary(OP_AND, stmt->value, body),
                                  simple_binary(OP_AND, simple_unary(OP_NOT, stmt->value), otherwise));
        condition = simple_binary(OP_OR, condition, own);
    }
    return condition;
}

// Whether each test that leads to an exit gives the same result after the statements, because nothing later
// writes its fields. The result of a test that was not reached does not matter: the exit's condition is ANDed
// with the tests above it.
static bool tests_keep_values(const Pipe *pipe, StmtList stmts, Set written_later) {
    const Set written = set_copy(written_later);
    for (uint32_t i = stmts.len; i--;) {
        const StmtList own = {&stmts.at[i], 1, 1};
        const Stmt *stmt = own.at[0];
        const bool leads_to_exit = stmt->kind == STMT_IF && holds_exit(own);
        if (leads_to_exit && !(tests_keep_values(pipe, stmt->body, written) &&
                               tests_keep_values(pipe, stmt->otherwise, written)))
            return false;
        set_unite(written, effects_of(pipe, own).writes);
        if (!leads_to_exit)
            continue;
        Effects test = effects_of(pipe, (StmtList){0});
        effects_add_reads(&test, stmt->value);
        if (sets_meet(test.reads, written))
            return false;
    }
    return true;
}

// `rest`, under the condition that `fork` did not exit. NULL if no gateway can test that after the fork.
static Stmt *guard_of_rest(const Chip *chip, const Pipe *pipe, Stmt *fork, StmtList rest) {
    const StmtList own = {&fork, 1, 1};
    Expr *exits = exit_condition(own);
    if (!exits || exits->op == OP_CONST || expr_size(exits, LARGEST_CONDITION) == LARGEST_CONDITION ||
        !gateway_can_test(chip, exits) || !tests_keep_values(pipe, own, set_new(pipe->fields.len)))
        return NULL;
    return stmt_if(fork->pos, simple_unary(OP_NOT, exits), rest, (StmtList){0});
}

// Nothing runs after these statements if they exit, so an exit at their end does nothing.
static StmtList without_exits(const Chip *chip, const Pipe *pipe, StmtList stmts) {
    StmtList kept = {0};
    FOR_EACH (Stmt *, stmt, stmts) {
        const StmtList rest = {stmts.at + stmt_index + 1, stmts.len - stmt_index - 1, 0};
        if (stmt->kind == STMT_EXIT && !effects_of(pipe, rest).is_visible)
            break;
        PUSH(kept, stmt);
        if (stmt->kind != STMT_IF || !holds_exit((StmtList){&stmt, 1, 1}))
            continue;
        const bool joins_branch = !rest.len || always_exits(stmt->body) != always_exits(stmt->otherwise);
        Stmt *guard = joins_branch ? NULL : guard_of_rest(chip, pipe, stmt, rest);
        if (!joins_branch && !guard)
            continue;
        if (joins_branch && always_exits(stmt->body))
            APPEND(stmt->otherwise, rest);
        else if (joins_branch)
            APPEND(stmt->body, rest);
        stmt->body = without_exits(chip, pipe, stmt->body);
        stmt->otherwise = without_exits(chip, pipe, stmt->otherwise);
        if (guard) {
            guard->body = without_exits(chip, pipe, guard->body);
            PUSH(kept, guard);
        }
        break;
    }
    return kept;
}

void remove_exits(Module *module, Pipe *pipe) {
    const Chip *chip = module_chip(module);
    FOR_EACH (Thread *, thread, pipe->threads)
        thread->control = without_exits(chip, pipe, thread->control);
}
