// Allocates instruction memory by first fit, and gives actions their codes.
//
// Actions with the same instructions share an address. Two addresses share each row, and so must write
// different containers. Address 0 always does nothing, because a table that its gateway inhibits runs code 0.
#include "pipefit/clause.h"
#include "program.h"

enum { MAPPED_CODES = 1 << MAPPED_CODE_BITS };

bool runs_on_hit(const ActionRequest *request, uint32_t action) {
    const Table *table = request->plan->table;
    const ActionProgram *program = &request->plan->program->actions[action];
    if (request->lookup == LOOKUP_HASH_ACTION)
        return action == table->default_action;
    return program->can_run && (!program->can_miss || (request->lookup != LOOKUP_MISS &&
                                                       !table->actions.at[action]->is_default_only));
}

// The first action that can hit and has no instructions; the number of actions if there is none.
static uint32_t no_op_action(const ActionRequest *request) {
    uint32_t action = 0;
    while (action < request->plan->table->actions.len &&
           (!runs_on_hit(request, action) || request->plan->program->actions[action].instructions.len))
        action++;
    return action;
}

static bool reserves_zero(const ActionRequest *request) {
    return (request->has_gateway && request->lookup != LOOKUP_HASH_ACTION) ||
           no_op_action(request) < request->plan->table->actions.len;
}

uint32_t code_bits(const ActionRequest *request) {
    const uint32_t no_op = no_op_action(request);
    uint32_t count = reserves_zero(request);
    for (uint32_t action = 0; action < request->plan->table->actions.len; action++)
        count += action != no_op && runs_on_hit(request, action);
    return count > MAPPED_CODES ? INSTRUCTION_ADDRESS_BITS : log2_up(count);
}

static bool same_source(const Source *a, const Source *b) {
    if (!a || !b)
        return a == b;
    return a->kind == b->kind && a->container == b->container && a->constant == b->constant &&
           a->rotation == b->rotation;
}

static bool same_operation(const Operation *a, const Operation *b) {
    const Instruction *x = a->instruction, *y = b->instruction;
    return x->target == y->target && x->opcode == y->opcode && x->mask == y->mask && x->truth == y->truth &&
           x->count == y->count && a->bus_byte == b->bus_byte && a->rotation == b->rotation &&
           same_source(x->first, y->first) && same_source(x->second, y->second);
}

static bool same_word(const ActionCode *a, const ActionCode *b) {
    if (!a || a->operations.len != b->operations.len)
        return false;
    FOR_EACH (const Operation *, operation, a->operations)
        if (!same_operation(operation, b->operations.at[operation_index]))
            return false;
    return true;
}

static bool share_a_target(const ActionCode *a, const ActionCode *b) {
    for (uint32_t i = 0, k = 0; i < a->operations.len && k < b->operations.len;) {
        const Container x = a->operations.at[i]->instruction->target,
                        y = b->operations.at[k]->instruction->target;
        if (x == y)
            return true;
        i += x < y;
        k += y < x;
    }
    return false;
}

// `usable` are the addresses to choose from. Rows that are half full go first.
static int32_t find_address(const ActionCode *const *words, const ActionCode *code, uint64_t usable) {
    int32_t in_empty_row = -1, in_shared_row = -1;
    if (!code->operations.len && usable & 1)
        return 0;
    FOR_EACH_BIT (address, usable & ~(uint64_t)1) {
        const ActionCode *partner = words[address ^ 1];
        if (same_word(words[address], code))
            return (int32_t)address;
        if (words[address])
            continue;
        const bool is_empty_row = !partner && address > 1;
        if (is_empty_row && in_empty_row < 0)
            in_empty_row = (int32_t)address;
        if (!is_empty_row && in_shared_row < 0 && (!partner || !share_a_target(partner, code)))
            in_shared_row = (int32_t)address;
    }
    return in_shared_row >= 0 ? in_shared_row : in_empty_row;
}

// The always-run action, if the chip has one, takes this address.
static uint32_t last_address(const Chip *chip) {
    return 2 * chip->stage->instruction_rows - 1;
}

static uint64_t all_addresses(const Chip *chip) {
    return low_mask(last_address(chip) + !chip->stage->has_always_run_action);
}

Shortage place_instructions(ActionStage *stage, const ActionRequest *request, ActionCodeList codes) {
    const ActionCode **words = stage->words[request->plan->table->gress == GRESS_EGRESS];
    const bool is_mapped = code_bits(request) <= MAPPED_CODE_BITS;
    const uint32_t no_op = no_op_action(request);
    const uint64_t all = all_addresses(request->plan->program->chip);
    uint64_t taken = 0; // as codes, which must differ
    uint32_t next_code = reserves_zero(request);
    FOR_EACH (ActionCode *, code, codes) {
        const uint64_t allowed = code->runs_on_hit ? all & ~taken : all;
        const int32_t address = find_address(words, code, allowed);
        if (address < 0)
            return "instruction memory";
        code->address = (uint32_t)address;
        if (address)
            words[address] = code;
        if (code->runs_on_hit && is_mapped) {
            code->code = code_index == no_op ? 0 : next_code++;
        } else if (code->runs_on_hit) {
            code->code = code->address;
            taken |= (uint64_t)1 << address;
        }
    }
    return NULL;
}

bool suits_always_run(const ActionPlan *plan) {
    const Table *table = plan->table;
    if (!plan->program->chip->stage->has_always_run_action || !is_plain_clause(table) ||
        table->gress == GRESS_GHOST)
        return false;
    FOR_EACH (const Stmt *, stmt, table->actions.at[0]->body)
        if (stmt->kind == STMT_CALL)
            return false;
    const ActionProgram *program = &plan->program->actions[0];
    for (uint32_t i = 0; i < program->instructions.len; i++)
        if (program->needs[i])
            return false;
    return program->instructions.len;
}

static int compare_targets(const void *left, const void *right) {
    return COMPARE((*(Operation *const *)left)->instruction->target,
                   (*(Operation *const *)right)->instruction->target);
}

Shortage always_run_add(ActionStage *stage, const ActionPlan *plan, ActionLayout **layout) {
    const uint32_t address = last_address(plan->program->chip);
    const ActionCode **words = stage->words[plan->table->gress == GRESS_EGRESS];
    ActionCode *own = MAKE(ActionCode, .address = address, .runs_on_miss = true), *all = NEW(ActionCode);
    FOR_EACH (Instruction *, instruction, plan->program->actions[0].instructions)
        PUSH(own->operations, MAKE(Operation, .instruction = instruction));
    if (words[address ^ 1] && share_a_target(words[address ^ 1], own))
        return "instruction memory";
    APPEND(all->operations, own->operations);
    if (words[address])
        APPEND(all->operations, words[address]->operations);
    SORT(all->operations, compare_targets);
    words[address] = all;
    *layout = NEW(ActionLayout);
    PUSH((*layout)->codes, own);
    return NULL;
}
