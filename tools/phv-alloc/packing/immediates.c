// Checks each table's immediate path, the 32 bits by which hashes, random numbers and some constants reach
// the ALUs. How much of it they take depends on their containers, so this runs after packing. It lays them
// out as mau-alloc will, and asks to move what is left over to another table.
#include "packer.h"
#include "pipefit/clause.h"
#include "pipefit/expr.h"
#include "pipefit/image.h"
#include "pipefit/instruction.h"

static bool takes_hash_or_result(const Stmt *stmt) {
    return expr_contains_op(stmt->value, OP_HASH) || expr_contains_op(stmt->value, OP_RESULT);
}

// NULL if the container's instruction takes no data.
static const SlotNeed *slot_at(const Layout *layout, const Clause *clause, Container target, uint32_t index) {
    const char *why;
    const Instruction *instruction = instruction_for(layout, clause->action->body, target, &why);
    const bool takes_data = instruction && instruction->first && instruction->first->kind == SOURCE_DATA;
    return takes_data ? slot_need(instruction, index, clause->id) : NULL;
}

static void add_hash_and_result_slots(const Layout *layout, const Clause *clause, SlotNeedList *slots) {
    StmtList takers = {0};
    FOR_EACH (Stmt *, stmt, clause->action->body)
        if (takes_hash_or_result(stmt))
            PUSH(takers, stmt);
    const ContainerList targets = clause_targets(layout, takers);
    FOR_EACH (Container, target, targets) {
        const SlotNeed *slot = slot_at(layout, clause, target, slots->len);
        if (slot && need_is_computed(slot))
            PUSH(*slots, slot);
    }
}

// A hash can be taken in another table. An extern's result cannot, but takes least room in a temporary of its
// own.
static Repair repair_for_overflow(const Layout *layout, const Clause *clause, Container container) {
    Repair repair = {REPAIR_TARGET, clause,
                     .why = "its table's hashes and random numbers overfill the immediate path"};
    FOR_EACH (Stmt *, stmt, clause->action->body)
        if (takes_hash_or_result(stmt) && writes_container(layout, stmt, container))
            repair.stmt = stmt;
    if (expr_contains_op(repair.stmt->value, OP_HASH))
        repair.kind = REPAIR_HASH;
    return repair;
}

// A keyless table that hashes has no entry for its data, so all of that shares the immediate path.
static bool has_only_immediates(const Clause *clause) {
    bool hashes = false;
    FOR_EACH (const Stmt *, stmt, clause->action->body)
        hashes |= needs_hit_path(stmt);
    return hashes && !clause->table->keys.len;
}

static bool pack_data(Image image, const SlotNeed *slot) {
    uint64_t codes[2 * IMMEDIATE_BITS];
    SlotPosition position;
    SlotFit fit;
    need_codes(slot, NULL, codes);
    const bool fits = image_first_fit(image, slot, codes, &position, &fit);
    if (fits)
        image_write(image, slot, codes, position);
    return fits;
}

static Expr *constant_operand(Expr *value) {
    if (value->op == OP_CONST)
        return value;
    FOR_EACH (Expr *, arg, value->args)
        if (arg->op == OP_CONST && arg->width == value->width && value->op != OP_HASH)
            return arg;
    return NULL;
}

static void move_constants(const Layout *layout, const Clause *clause, Container target,
                           RepairList *repairs) {
    FOR_EACH (Stmt *, stmt, clause->action->body)
        if (stmt->kind == STMT_ASSIGN && !takes_hash_or_result(stmt) &&
            !expr_contains_op(stmt->value, OP_PARAM) && writes_container(layout, stmt, target))
            PUSH(*repairs, (Repair){REPAIR_CONSTANT, clause, stmt, constant_operand(stmt->value),
                                    .why = "its table's hashes and constants overfill the immediate path"});
}

// In the order of the instructions, as mau-alloc has them.
static void check_constants(const Layout *layout, const Clause *clause, Image image, RepairList *repairs) {
    const ContainerList targets = clause_targets(layout, clause->action->body);
    FOR_EACH (Container, target, targets) {
        const SlotNeed *slot = slot_at(layout, clause, target, 0);
        if (slot && !need_is_computed(slot) && !pack_data(image, slot))
            move_constants(layout, clause, target, repairs);
    }
}

void check_immediates(const Packer *packer, RepairList *repairs) {
    const ClauseList clauses = packer->analysis->clauses;
    SlotNeedList slots = {0};
    for (uint32_t i = 1; i < clauses.len; i++) {
        add_hash_and_result_slots(packer->layout, clauses.at[i], &slots);
        if (i + 1 < clauses.len && clauses.at[i + 1]->table == clauses.at[i]->table)
            continue;
        const Clause *default_clause = clauses.at[packer->analysis->first_clause[clauses.at[i]->table->id] +
                                                  clauses.at[i]->table->default_action];
        const bool is_tight = has_only_immediates(default_clause);
        const ComputedLayout computed_layout =
            slots.len || is_tight ? lay_out_computed(slots) : (ComputedLayout){0};
        const SlotNeed *unplaced = computed_layout.unplaced;
        if (unplaced)
            PUSH(*repairs, repair_for_overflow(packer->layout, clauses.at[unplaced->action],
                                               unplaced->instruction->target));
        else if (is_tight)
            check_constants(packer->layout, default_clause, computed_layout.image, repairs);
        slots.len = 0;
    }
}
