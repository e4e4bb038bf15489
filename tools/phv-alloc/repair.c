// Live-range splitting by copy insertion. Slicing and packing ask for a repair where one field would have to
// lie in two ways at once. This file rewrites the program so that each demand falls on a field of its own.
//
// The cheapest repair sends an operand through the hash path, which can deliver any bits to any container
// within the same action. The others compute into a temporary, in a table before the statement's own or in a
// tail, which is a table that runs after one action. Those may cost a stage.
//
// Each statement or field gets at most one repair in a round, since the first may settle the others.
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

// What is to be inserted around each apply of a table.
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

// Adds the statement to the tail of the clause's action.
static void run_after(Rewriter *rewriter, const Clause *clause, Stmt *stmt) {
    StmtList *tail =
        &additions_of(rewriter, clause->table)->tails[INDEX_OF(clause->table->actions, clause->action)];
    PUSH(*tail, apply_of_one(rewriter, clause->table->gress, stmt));
    LAST(*tail)->table->continues = true;
}

// Returns a temporary that gets the bits before the table runs.
static Expr *copied_before(Rewriter *rewriter, Table *table, Expr *bits, Pos pos) {
    Expr *copy = new_copy(rewriter, table->gress, bits->width, pos);
    Additions *additions = additions_of(rewriter, table);
    PUSH(additions->before, stmt_assign(pos, copy, bits));
    return copy;
}

// Has the statement write a temporary, which the tail moves to the real target. A conditional write keeps the
// old value on one side, so its temporary starts as a copy of the target.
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

// Whether the statement would compute the same value at the end of the clause's tail.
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

// Whether the action may be given a hash. In a table with no key, its parameters would have to share the
// immediate path with that.
static bool may_start_hashing(const Clause *clause) {
    return (clause->table->keys.len || !clause->action->parameters.len) &&
           action_may_start_hashing(clause->table,
                                    (uint32_t)INDEX_OF(clause->table->actions, clause->action));
}

static bool can_hash_here(const Chip *chip, const Clause *clause, Expr *value) {
    const TableUsage load = table_usage(clause->table);
    return may_start_hashing(clause) &&
           usage_allows(chip, &load, &(Stmt){STMT_ASSIGN, .value = value}, clause->action->body);
}

// The value with the operand coming through the hash path, or NULL if that is not one step.
static Expr *with_hashed_operand(const Stmt *stmt, Expr *operand) {
    if (operand->width > IMMEDIATE_BITS)
        return NULL;
    if (hash_can_take(stmt->value) && stmt->value->width <= IMMEDIATE_BITS)
        return through_hash_path(stmt->value);
    return one_step_form(stmt->target, expr_replace(stmt->value, operand, through_hash_path(operand)));
}

// Sends all the moves into one container through the hash path, where they become one source. False if they
// cannot all go that way, or if none reads a field.
static bool hash_all_writers(const Rewriter *rewriter, const Clause *clause, StmtList writers) {
    TableUsage load = table_usage(clause->table);
    if (!may_start_hashing(clause))
        return false;
    uint32_t fields = 0;
    FOR_EACH (const Stmt *, stmt, writers) {
        Stmt *hashed = stmt_assign(stmt->pos, stmt->target, through_hash_path(stmt->value));
        if (stmt->value->args.len || stmt->value->width > IMMEDIATE_BITS || !hash_can_take(stmt->value) ||
            !usage_allows(rewriter->chip, &load, hashed, clause->action->body))
            return false;
        usage_add(&load, hashed);
        fields += stmt->value->op == OP_FIELD;
    }
    for (uint32_t i = 0; fields && i < writers.len; i++)
        writers.at[i]->value = through_hash_path(writers.at[i]->value);
    return fields;
}

// The statements' values, side by side.
static Expr *gathered_values(StmtList writers) {
    ExprList values = {0};
    FOR_EACH (const Stmt *, stmt, writers)
        PUSH(values, stmt->value);
    return expr_concat(values);
}

bool can_gather(const Chip *chip, const Clause *clause, StmtList writers) {
    FOR_EACH (const Stmt *, stmt, writers)
        if (stmt->value->op != OP_FIELD && stmt->value->op != OP_CONST)
            return false;
    Expr *values = gathered_values(writers);
    return values->width <= IMMEDIATE_BITS && hash_can_take(values) &&
           can_hash_here(chip, clause, through_hash_path(values));
}

static void gather(StmtList writers) {
    Expr *hash = through_hash_path(gathered_values(writers));
    uint32_t lo = hash->width;
    FOR_EACH (Stmt *, stmt, writers) {
        lo -= stmt->value->width;
        stmt->value = expr_slice(hash, lo, stmt->value->width);
    }
}

static void split_wide_move(const Clause *clause, Stmt *stmt) {
    const uint32_t low = IMMEDIATE_BITS, high = stmt->target->width - low;
    PUSH(clause->action->body,
         stmt_assign(stmt->pos, expr_slice(stmt->target, low, high), expr_slice(stmt->value, low, high)));
    stmt->target = expr_slice(stmt->target, 0, low);
    stmt->value = expr_slice(stmt->value, 0, low);
}

// Frees the operand from having to lie like the statement's target.
static void free_operand(Rewriter *rewriter, const Clause *clause, Stmt *stmt, Expr *operand) {
    Expr *hashed = with_hashed_operand(stmt, operand);
    const bool is_move = stmt->value->op == OP_FIELD;
    if (is_move && !hashed) {
        split_wide_move(clause, stmt);
    } else if (hashed && can_hash_here(rewriter->chip, clause, hashed)) {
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

// Has the statement only copy an extern's result, and does its operation in the tail.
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

// Computes the upper half of a hash in an earlier table. A further copy would be sliced like its target, and
// so overfill the immediate path again.
static void hash_in_halves(Rewriter *rewriter, const Clause *clause, Stmt *stmt) {
    const uint32_t low = stmt->target->width / 2, high = stmt->target->width - low;
    Stmt *upper =
        stmt_assign(stmt->pos, expr_slice(stmt->target, low, high), expr_slice(stmt->value, low, high));
    PUSH(additions_of(rewriter, clause->table)->before, upper);
    stmt->target = expr_slice(stmt->target, 0, low);
    stmt->value = expr_slice(stmt->value, 0, low);
}

// Takes a hash off an immediate path that overflows. If it is the table's only one, two containers want it in
// different positions; a temporary takes it once, and it is moved from there.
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

// Copies the temporary to the target of the parser's statement, ORing it in if an earlier copy sets those
// bits.
static void add_merging_copy(StmtList *copies, const Stmt *stmt, Expr *temporary) {
    Expr *value = temporary;
    FOR_EACH (const Stmt *, copy, *copies)
        if (expr_overlaps(copy->target, stmt->target))
            value = expr_binary(OP_OR, stmt->target, temporary);
    PUSH(*copies, stmt_assign(stmt->pos, stmt->target, value));
}

// Has the parser write temporaries in place of the field, and the first tables copy those to it.
static void reroute_parser_writes(Rewriter *rewriter, Field *field) {
    Thread *thread = pipe_thread(rewriter->pipe, field->gress);
    StmtList copies = {0};
    Map temporaries = {0};
    FOR_EACH (const State *, state, rewriter->pipe->states) {
        FOR_EACH (Stmt *, stmt, state->body) {
            if (!stmt->target || stmt->target->field != field)
                continue;
            // Loads at different offsets within a byte need different temporaries. They never set one bit
            // twice.
            const Expr *load = stmt->value->op == OP_OR ? LAST(stmt->value->args) : stmt->value;
            const uint32_t alignment = load->op == OP_LOOKAHEAD ? load->lo % 8 : ANY_ALIGNMENT;
            const uint32_t key[] = {stmt->target->lo, stmt->target->width, alignment};
            Expr **temporary = (Expr **)map_slot(&temporaries, key, sizeof key);
            if (!*temporary) {
                *temporary = new_copy(rewriter, field->gress, stmt->target->width, stmt->pos);
                (*temporary)->field->kind = FIELD_METADATA;
                add_merging_copy(&copies, stmt, *temporary);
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
        Expr *value = stmt->value;
        if (value->op == OP_MUX || expr_contains_op(value, OP_LOOKAHEAD))
            value = expr_replace(value, stmt->target, target);
        INSERT(*stmts, i, stmt_assign(stmt->pos, target, value));
    }
}

// Has the deparser read a duplicate of the field, which every write of the field writes too. The parser's
// checksum units and its own outputs can write only one place, so the first table copies those instead.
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

// Has mirrors and resubmits take the field from a copy that is made at the end of the control.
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

// Has the register take its input from a copy that is made before each table that calls it.
static void copy_input(Rewriter *rewriter, Extern *unit, Expr *bits) {
    Expr *copy = new_copy(rewriter, unit->gress, bits->width, unit->pos);
    unit->inputs.at[INDEX_OF(unit->inputs, bits)] = copy;
    FOR_EACH (const Table *, table, rewriter->pipe->tables) {
        const ExternList memories = table_memories(table);
        if (CONTAINS(memories, unit))
            PUSH(additions_of(rewriter, table)->before, stmt_assign(table->pos, copy, bits));
    }
}

// The node that the repair changes.
static const void *subject_of(const Repair *repair) {
    if (repair->stmt)
        return repair->stmt;
    if (repair->place)
        return repair->place;
    if (repair->table)
        return repair->table;
    if (repair->unit)
        return repair->unit;
    return repair->bits->field;
}

static void apply_repair(Rewriter *rewriter, const Repair *repair) {
    const void *subject = subject_of(repair);
    if (map_get_by_address(&rewriter->repaired, subject))
        return;
    map_put_by_address(&rewriter->repaired, subject, rewriter);
    switch (repair->kind) {
    case REPAIR_GATHER: gather(repair->writers); break;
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

// An exit would skip the action's tail, so the last table of the tail exits instead.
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
        APPEND(out, attach_later_clauses(rewriter->pipe, apply, additions->tails, &additions->flags));
    }
    *stmts = out;
}

void apply_repairs(const Analysis *analysis, RepairList repairs) {
    Rewriter rewriter = {analysis, analysis->chip, .pipe = analysis->pipe};
    FOR_EACH (Repair, repair, repairs)
        apply_repair(&rewriter, &repair);
    FOR_EACH (Thread *, thread, analysis->pipe->threads)
        insert_additions(&rewriter, &thread->control);
    merge_repeated_applies(analysis->pipe);
    // A tail is copied into each branch that can follow its action, and may be dead in some.
    if (rewriter.has_copied_tails)
        remove_dead_code(analysis->pipe);
}
