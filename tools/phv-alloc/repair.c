// Inserts the copies that settle conflicts, as a register allocator would.
#include "repair.h"
#include "pipefit/clause.h"
#include "pipefit/hash.h"
#include "pipefit/liveness.h"
#include "pipefit/map.h"
#include "pipefit/parde.h"
#include "pipefit/rules.h"
#include "pipefit/stmt.h"
#include "slicing/slicing.h"

#define COPY_STEM "$copy"

// What is to stand around each apply of a table.
typedef struct {
    StmtList before;
    StmtList *tails; // by action
    FieldList flags;
} Additions;

typedef struct {
    const Analysis *analysis;
    const Chip *chip;
    Pipe *pipe;
    Map additions; // by table
    Map repaired;  // the statements and fields that have had their repair in this round
    bool has_copied_tails;
} Rewriter;

bool is_repair_temporary(const Field *field) {
    return text_starts_with(field->name, COPY_STEM);
}

static Expr *new_copy(const Rewriter *rewriter, Gress gress, uint32_t width, Pos pos) {
    return expr_field(pipe_add_field(rewriter->pipe, gress, FIELD_TEMPORARY, COPY_STEM, width, pos));
}

static Additions *additions_of(Rewriter *rewriter, const Table *table) {
    Additions **additions = (Additions **)map_slot(&rewriter->additions, &table, sizeof table);
    if (!*additions)
        *additions = MAKE(Additions, .tails = NEW_ARRAY(StmtList, table->actions.len));
    return *additions;
}

static Stmt *apply_of_one(const Rewriter *rewriter, Gress gress, Stmt *stmt) {
    StmtList clause = {0};
    PUSH(clause, stmt);
    return apply_of_clause(rewriter->pipe, gress, clause, stmt->pos);
}

static void run_after(Rewriter *rewriter, const Clause *clause, Stmt *stmt) {
    StmtList *tail =
        &additions_of(rewriter, clause->table)->tails[INDEX_OF(clause->table->actions, clause->action)];
    PUSH(*tail, apply_of_one(rewriter, clause->table->gress, stmt));
    LAST(*tail)->table->continues = true;
}

static Expr *copied_before(Rewriter *rewriter, Table *table, Expr *bits, Pos pos) {
    Expr *copy = new_copy(rewriter, table->gress, bits->width, pos);
    Additions *additions = additions_of(rewriter, table);
    PUSH(additions->before, stmt_assign(pos, copy, bits));
    return copy;
}

static void compute_into_copy(Rewriter *rewriter, const Clause *clause, Stmt *stmt) {
    Expr *target = stmt->target;
    stmt->target = new_copy(rewriter, clause->table->gress, target->width, stmt->pos);
    if (stmt->value->op == OP_MUX) {
        Additions *additions = additions_of(rewriter, clause->table);
        PUSH(additions->before, stmt_assign(stmt->pos, stmt->target, target));
        stmt->value = expr_replace(stmt->value, target, stmt->target);
    }
    run_after(rewriter, clause, stmt_assign(stmt->pos, target, stmt->target));
}

// Whether it would compute the same after its clause, with whatever has been moved out of that.
static bool can_wait(Rewriter *rewriter, const Clause *clause, const Stmt *stmt) {
    if (expr_contains_op(stmt->value, OP_PARAM) || expr_contains_op(stmt->value, OP_RESULT))
        return false;
    FOR_EACH (const Stmt *, other, clause->action->body)
        if (other != stmt && other->target && expr_reads(stmt->value, other->target))
            return false;
    const StmtList tail =
        additions_of(rewriter, clause->table)->tails[INDEX_OF(clause->table->actions, clause->action)];
    FOR_EACH (const Stmt *, apply, tail)
        if (expr_reads(stmt->value, apply->table->actions.at[0]->body.at[0]->target))
            return false;
    return true;
}

static void move_to_tail(Rewriter *rewriter, const Clause *clause, Stmt *stmt) {
    REMOVE_AT(clause->action->body, (uint32_t)INDEX_OF(clause->action->body, stmt));
    run_after(rewriter, clause, stmt);
}

static void delay(Rewriter *rewriter, const Clause *clause, Stmt *stmt) {
    if (can_wait(rewriter, clause, stmt))
        move_to_tail(rewriter, clause, stmt);
    else
        compute_into_copy(rewriter, clause, stmt);
}

// With no key, the parameters would have to share the immediate path with the hash.
static bool may_start_hashing(const Clause *clause) {
    return (clause->table->keys.len || !clause->action->parameters.len) &&
           action_may_start_hashing(clause->table,
                                    (uint32_t)INDEX_OF(clause->table->actions, clause->action));
}

static bool can_hash_here(const Rewriter *rewriter, const Clause *clause, Expr *value) {
    const TableLoad load = table_load(clause->table);
    return may_start_hashing(clause) &&
           load_allows(rewriter->chip, &load, &(Stmt){STMT_ASSIGN, .value = value}, clause->action->body);
}

// The value with the operand coming through the hash path, or NULL if that is not one step.
static Expr *with_hashed_operand(const Stmt *stmt, Expr *operand) {
    if (operand->width > IMMEDIATE_BITS)
        return NULL;
    if (hash_can_take(stmt->value) && stmt->value->width <= IMMEDIATE_BITS)
        return through_hash_path(stmt->value);
    return one_step_form(stmt->target, expr_replace(stmt->value, operand, through_hash_path(operand)));
}

// Fields and constants that come to one container from several sides can all take the hash path together.
static bool hash_all_writers(const Rewriter *rewriter, const Clause *clause, StmtList writers) {
    TableLoad load = table_load(clause->table);
    if (!may_start_hashing(clause))
        return false;
    uint32_t fields = 0;
    FOR_EACH (const Stmt *, stmt, writers) {
        Stmt *hashed = stmt_assign(stmt->pos, stmt->target, through_hash_path(stmt->value));
        if (stmt->value->args.len || stmt->value->width > IMMEDIATE_BITS || !hash_can_take(stmt->value) ||
            !load_allows(rewriter->chip, &load, hashed, clause->action->body))
            return false;
        load_add(&load, hashed);
        fields += stmt->value->op == OP_FIELD;
    }
    for (uint32_t i = 0; fields && i < writers.len; i++)
        writers.at[i]->value = through_hash_path(writers.at[i]->value);
    return fields;
}

static void split_wide_move(const Clause *clause, Stmt *stmt) {
    const uint32_t low = IMMEDIATE_BITS, high = stmt->target->width - low;
    PUSH(clause->action->body,
         stmt_assign(stmt->pos, expr_slice(stmt->target, low, high), expr_slice(stmt->value, low, high)));
    stmt->target = expr_slice(stmt->target, 0, low);
    stmt->value = expr_slice(stmt->value, 0, low);
}

static void free_operand(Rewriter *rewriter, const Clause *clause, Stmt *stmt, Expr *operand) {
    Expr *hashed = with_hashed_operand(stmt, operand);
    const bool is_move = stmt->value->op == OP_FIELD;
    if (is_move && !hashed) {
        split_wide_move(clause, stmt);
    } else if (hashed && can_hash_here(rewriter, clause, hashed)) {
        stmt->value = hashed;
    } else if (hashed && can_wait(rewriter, clause, stmt)) {
        stmt->value = hashed;
        move_to_tail(rewriter, clause, stmt);
    } else {
        Expr *source = is_move ? through_hash_path(operand) : operand;
        stmt->value =
            expr_replace(stmt->value, operand, copied_before(rewriter, clause->table, source, stmt->pos));
    }
}

static void save_result(Rewriter *rewriter, const Clause *clause, Stmt *stmt, Expr *result) {
    Expr *copy = new_copy(rewriter, clause->table->gress, result->width, stmt->pos);
    Stmt *later = stmt_assign(stmt->pos, stmt->target, expr_replace(stmt->value, result, copy));
    const Operands operands = operands_of(stmt);
    *stmt = *stmt_assign(stmt->pos, copy, result);
    FOR_EACH (Expr *, operand, operands)
        if (!can_wait(rewriter, clause, stmt_assign(stmt->pos, later->target, operand)))
            later->value = expr_replace(later->value, operand,
                                        copied_before(rewriter, clause->table, operand, stmt->pos));
    run_after(rewriter, clause, later);
}

static void find_hash(const Expr *expr, void *found) {
    if (expr->op == OP_HASH && !*(const Expr **)found)
        *(const Expr **)found = expr;
}

// A copy is cut like the field that it goes to, so another would overfill the path as well. Half of it will
// not.
static void hash_in_halves(Rewriter *rewriter, const Clause *clause, Stmt *stmt) {
    const uint32_t low = stmt->target->width / 2, high = stmt->target->width - low;
    Stmt *upper =
        stmt_assign(stmt->pos, expr_slice(stmt->target, low, high), expr_slice(stmt->value, low, high));
    PUSH(additions_of(rewriter, clause->table)->before, upper);
    stmt->target = expr_slice(stmt->target, 0, low);
    stmt->value = expr_slice(stmt->value, 0, low);
}

// A lone hash that overfills the path is wanted in two places. In a copy it lies in one, and moves from
// there.
static void hash_elsewhere(Rewriter *rewriter, const Clause *clause, Stmt *stmt) {
    uint32_t hashing = 0;
    FOR_EACH (const Action *, action, clause->table->actions)
        FOR_EACH (const Stmt *, other, action->body)
            hashing += expr_contains_op(other->value, OP_HASH) || other->kind == STMT_CALL;
    Expr *hash = NULL;
    expr_visit(stmt->value, find_hash, &hash);
    if (hashing > 1 && can_wait(rewriter, clause, stmt))
        move_to_tail(rewriter, clause, stmt);
    else if (hash == stmt->value && hash->width > 1 && is_repair_temporary(stmt->target->field))
        hash_in_halves(rewriter, clause, stmt);
    else
        stmt->value =
            expr_replace(stmt->value, hash, copied_before(rewriter, clause->table, hash, stmt->pos));
}

static void constant_elsewhere(Rewriter *rewriter, const Clause *clause, Stmt *stmt, Expr *constant) {
    if (!constant || can_wait(rewriter, clause, stmt))
        delay(rewriter, clause, stmt);
    else
        stmt->value =
            expr_replace(stmt->value, constant, copied_before(rewriter, clause->table, constant, stmt->pos));
}

static void reroute_parser_writes(Rewriter *rewriter, Field *field) {
    Thread *thread = pipe_thread(rewriter->pipe, field->gress);
    StmtList copies = {0};
    Map temporaries = {0};
    FOR_EACH (const State *, state, rewriter->pipe->states) {
        FOR_EACH (Stmt *, stmt, state->body) {
            if (!stmt->target || stmt->target->field != field)
                continue;
            // Writes from different places in a byte need different stand-ins. They never set one bit twice.
            const Expr *load = stmt->value->op == OP_OR ? LAST(stmt->value->args) : stmt->value;
            const uint32_t key[] = {stmt->target->lo, stmt->target->width,
                                    load->op == OP_LOOKAHEAD ? load->lo % 8 : 8};
            Expr **temporary = (Expr **)map_slot(&temporaries, key, sizeof key);
            if (!*temporary) {
                *temporary = new_copy(rewriter, field->gress, stmt->target->width, stmt->pos);
                (*temporary)->field->kind = FIELD_METADATA;
                bool is_shared = false;
                FOR_EACH (const Stmt *, copy, copies)
                    is_shared |= expr_overlaps(copy->target, stmt->target);
                PUSH(copies,
                     stmt_assign(stmt->pos, stmt->target,
                                 is_shared ? expr_binary(OP_OR, stmt->target, *temporary) : *temporary));
            }
            stmt->value = expr_replace(stmt->value, stmt->target, *temporary);
            stmt->target = *temporary;
        }
    }
    FOR_EACH (Stmt *, copy, copies)
        INSERT(thread->control, copy_index, apply_of_one(rewriter, field->gress, copy));
}

static void write_duplicate_too(StmtList *stmts, const Expr *bits, Expr *duplicate) {
    for (uint32_t i = stmts->len; i--;) {
        const Stmt *stmt = stmts->at[i];
        if (stmt->kind != STMT_ASSIGN || !expr_overlaps(stmt->target, bits))
            continue;
        Expr *target = expr_field_slice(duplicate->field, stmt->target->lo, stmt->target->width);
        const bool keeps_target = stmt->value->op == OP_MUX || expr_contains_op(stmt->value, OP_LOOKAHEAD);
        INSERT(*stmts, i,
               stmt_assign(stmt->pos, target,
                           keeps_target ? expr_replace(stmt->value, stmt->target, target) : stmt->value));
    }
}

// What a unit of the parser writes, it writes only once. The first table then copies that to the twin.
static void give_deparser_duplicate(Rewriter *rewriter, Expr **place) {
    const Expr *bits = *place;
    Expr *duplicate = new_copy(rewriter, bits->field->gress, bits->field->width, bits->field->pos);
    duplicate->field->kind = FIELD_METADATA;
    const FieldInfo *info = field_info(rewriter->analysis, bits->field);
    const bool is_from_unit = parser_output(bits->field) || info->is_parsed_whole || info->is_checksum_result;
    for (uint32_t i = 0; !is_from_unit && i < rewriter->pipe->states.len; i++)
        write_duplicate_too(&rewriter->pipe->states.at[i]->body, bits, duplicate);
    FOR_EACH (const Table *, table, rewriter->pipe->tables)
        FOR_EACH (Action *, action, table->actions)
            write_duplicate_too(&action->body, bits, duplicate);
    if (is_from_unit)
        INSERT(pipe_thread(rewriter->pipe, duplicate->field->gress)->control, 0,
               apply_of_one(rewriter, duplicate->field->gress,
                            stmt_assign(bits->field->pos, duplicate, expr_field(bits->field))));
    *place = expr_slice(duplicate, bits->lo, bits->width);
}

static void send_copy(Rewriter *rewriter, Field *field) {
    Thread *thread = pipe_thread(rewriter->pipe, field->gress);
    Expr *copy = new_copy(rewriter, field->gress, field->width, field->pos);
    FOR_EACH (const FieldSet *, set, thread->deparser->sets)
        FOR_EACH (const Expr *, part, set->parts)
            if (part->field == field && set->unit->spec->kind != EXTERN_DIGEST)
                set->parts.at[part_index] = expr_slice(copy, part->lo, part->width);
    PUSH(thread->control,
         apply_of_one(rewriter, field->gress, stmt_assign(field->pos, copy, expr_field(field))));
}

static void copy_input(Rewriter *rewriter, Extern *unit, Expr *bits) {
    Expr *copy = new_copy(rewriter, unit->gress, bits->width, unit->pos);
    unit->inputs.at[INDEX_OF(unit->inputs, bits)] = copy;
    FOR_EACH (const Table *, table, rewriter->pipe->tables) {
        const ExternList memories = table_memories(table);
        if (CONTAINS(memories, unit))
            PUSH(additions_of(rewriter, table)->before, stmt_assign(table->pos, copy, bits));
    }
}

static void apply_repair(Rewriter *rewriter, const Repair *repair) {
    const void *subject = repair->stmt    ? (void *)repair->stmt
                          : repair->place ? (void *)repair->place
                          : repair->table ? (void *)repair->table
                          : repair->unit  ? (void *)repair->unit
                                          : repair->bits->field;
    if (map_get_by_address(&rewriter->repaired, subject))
        return;
    map_put_by_address(&rewriter->repaired, subject, rewriter);
    switch (repair->kind) {
    case REPAIR_DELAY:
        if (!hash_all_writers(rewriter, repair->clause, repair->writers))
            delay(rewriter, repair->clause, repair->stmt);
        break;
    case REPAIR_TARGET: compute_into_copy(rewriter, repair->clause, repair->stmt); break;
    case REPAIR_OPERAND: free_operand(rewriter, repair->clause, repair->stmt, repair->bits); break;
    case REPAIR_RESULT: save_result(rewriter, repair->clause, repair->stmt, repair->bits); break;
    case REPAIR_HASH: hash_elsewhere(rewriter, repair->clause, repair->stmt); break;
    case REPAIR_CONSTANT: constant_elsewhere(rewriter, repair->clause, repair->stmt, repair->bits); break;
    case REPAIR_CONDITION:
        repair->table->condition =
            expr_replace(repair->table->condition, repair->bits,
                         copied_before(rewriter, repair->table, repair->bits, repair->table->pos));
        break;
    case REPAIR_PARSED: reroute_parser_writes(rewriter, repair->bits->field); break;
    case REPAIR_SENT: send_copy(rewriter, repair->bits->field); break;
    case REPAIR_INPUT: copy_input(rewriter, repair->unit, repair->bits); break;

    case REPAIR_DEPARSED: give_deparser_duplicate(rewriter, repair->place); break;
    }
}

static void pass_exits_to_tails(const Table *table, const Additions *additions) {
    FOR_EACH (Action *, action, table->actions) {
        if (!action->exits || !additions->tails[action_index].len)
            continue;
        action->exits = false;
        LAST(additions->tails[action_index])->table->actions.at[0]->exits = true;
    }
}

static void insert_additions(Rewriter *rewriter, StmtList *stmts) {
    StmtList out = {0};
    FOR_EACH (Stmt *, apply, *stmts) {
        FOR_EACH (Branch *, branch, apply->branches)
            insert_additions(rewriter, &branch->body);
        Additions *additions = map_get_by_address(&rewriter->additions, apply->table);
        if (!additions) {
            PUSH(out, apply);
            continue;
        }
        FOR_EACH (const Stmt *, copy, additions->before)
            PUSH(out, apply_of_one(rewriter, apply->table->gress, CLONE(Stmt, copy)));
        pass_exits_to_tails(apply->table, additions);
        rewriter->has_copied_tails |= apply->branches.len > 1;
        APPEND(out, attach_tails(rewriter->pipe, apply, additions->tails, &additions->flags));
    }
    *stmts = out;
}

void apply_repairs(const Analysis *analysis, RepairList repairs) {
    Rewriter rewriter = {analysis, analysis->chip, .pipe = analysis->pipe};
    FOR_EACH (Repair, repair, repairs)
        apply_repair(&rewriter, &repair);
    FOR_EACH (Thread *, thread, analysis->pipe->threads)
        insert_additions(&rewriter, &thread->control);
    settle_repeated_applies(analysis->pipe);
    // Of the copies of a tail in several branches, some may serve nothing.
    if (rewriter.has_copied_tails)
        remove_dead_code(analysis->pipe);
}
