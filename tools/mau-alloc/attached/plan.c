// Plans how a table addresses its externs. It has one address for counters, and one for all that runs on a
// meter ALU. Each is the place of the entry that matched, a field of that entry, a hash, or the register's
// own counter.
#include "pipefit/access.h"
#include "pipefit/chip.h"
#include "pipefit/number.h"
#include "pipefit/stateful.h"
#include "unit.h"

enum {
    METER_TYPE_BITS = 3,
    // The bits of an address below the number of a word.
    COLOR_SUBWORD_BITS = 3,
};

struct AttachedPlanner {
    const Chip *chip;
    const struct Layout *layout;
    AttachedUnit *units; // by the extern's ID
};

// A table's use of one of its two addresses.
typedef struct {
    const AttachedUnit *unit;
    const Stmt *first, *by_default; // calls
    const Stmt *colored;
    const Action *without_call; // an action that can hit, and makes no call
    bool types_differ;
} Calls;

const Extern *selected_profile(const Extern *selector) {
    const Extern *profile = extern_of_kind(selector->uses, EXTERN_ACTION_PROFILE);
    return profile ? profile : selector;
}

static MemoryKind memory_kind(ExternKind kind) {
    switch (kind) {
    case EXTERN_COUNTER: return MEMORY_COUNTER;
    case EXTERN_REGISTER: return MEMORY_REGISTER;
    case EXTERN_ACTION_SELECTOR: return MEMORY_SELECTOR;
    default: return MEMORY_METER;
    }
}

// Where no bus joins the halves of a stage, a counter or a meter can have an ALU in each.
static uint32_t alu_depth(const Chip *chip, const Extern *memory) {
    const ExternKind kind = memory->spec->kind;
    if (!chip->stage->has_split_overflow || memory->spec->is_direct ||
        (kind != EXTERN_COUNTER && kind != EXTERN_METER))
        return 0;
    return stateful_alu_capacity(chip, memory) / SRAM_WORDS / stateful_entries_per_word(memory);
}

static bool has_output(const Pipe *pipe, const Extern *memory) {
    if (!memory->setup)
        return false;
    const StatefulProgramList programs = stateful_programs(pipe, memory);
    FOR_EACH (const StatefulProgram *, program, programs)
        if (program && program->outputs.len)
            return true;
    return false;
}

AttachedPlanner *attached_planner_new(Module *module, const Pipe *pipe, const struct Layout *layout) {
    AttachedPlanner *planner =
        MAKE(AttachedPlanner, module_chip(module), layout, NEW_ARRAY(AttachedUnit, pipe->externs.len));
    FOR_EACH (const Table *, table, pipe->tables) {
        const ExternList memories = table_memories(table);
        FOR_EACH (Extern *, memory, memories) {
            AttachedUnit *unit = &planner->units[memory->id];
            unit->source = stateful_memory(memory);
            unit->kind = memory_kind(memory->spec->kind);
            unit->table_count++;
            if (unit->kind == MEMORY_SELECTOR && CONTAINS(table->externs, memory))
                add_selecting_table(unit, table);
            if (memory->spec->is_direct)
                check_direct_calls(table, memory);
        }
    }
    FOR_EACH (const Extern *, memory, pipe->externs) {
        AttachedUnit *unit = &planner->units[memory->id];
        if (unit->source) {
            unit->per_word = stateful_entries_per_word(memory);
            unit->alu_depth = alu_depth(planner->chip, memory);
            unit->has_output = has_output(pipe, memory);
            unit->routes = input_routes(planner->chip, layout, unit);
        }
    }
    return planner;
}

static Calls find_calls(const Table *table, const AttachedUnit *unit) {
    Calls calls = {.unit = unit};
    FOR_EACH (const Action *, action, table->actions) {
        const Stmt *call = stateful_call_to(action, unit->source);
        const bool is_default = action_index == table->default_action;
        const bool can_hit =
            table->keys.len ? !action->is_default_only : is_default || !table->has_const_default;
        if (!call) {
            if (can_hit)
                calls.without_call = action;
            continue;
        }
        if (!calls.first)
            calls.first = call;
        if (!stateful_calls_agree(calls.first, call, false))
            diag_fatal(
                EXIT_PROGRAM, call->pos,
                "table '%s' has one address for '%s', but its actions find the index in different ways; "
                "call it after the table, with an index that the actions set",
                table->name, unit->source->name);
        calls.types_differ |= stateful_call_type(call) != stateful_call_type(calls.first);
        if (is_default)
            calls.by_default = call;
        if (call->args.len)
            calls.colored = call;
    }
    return calls;
}

static void add_field(AttachedPlan *plan, const char *name, uint32_t width, uint64_t value) {
    if (width)
        PUSH(plan->overhead,
             MAKE(OverheadField, .name = name, .width = width, .value = value & low_mask(width)));
}

static void add_hash(const AttachedPlanner *planner, AttachedPlan *plan, HashOutput output, Expr *hash,
                     uint32_t shift) {
    PUSH(plan->hashes, hash_need_new(planner->layout, plan->table->gress, output, hash, shift));
}

static uint64_t default_index(const Table *table, const Stmt *call) {
    if (!call || !call->index)
        return 0;
    const Expr *index = call->index;
    if (index->op == OP_PARAM && index->index < table->default_args.len)
        return bits_low(bits_slice(table->default_args.at[index->index], index->lo, index->width));
    return index->op == OP_CONST ? bits_low(index->value) : 0;
}

static Expr *index_of(const AttachedPlan *plan, const Calls *calls) {
    return calls->unit->source->spec->is_direct ? plan->index : calls->first->index;
}

// What differs between a table's two addresses.
typedef struct {
    const char *index_field, *enable_field;
    HashOutput hash_output;
    uint32_t subword_bits;
} AddressBus;

static const AddressBus COUNTER_BUS = {"counter_addr", "counter_pfe", HASH_TO_STATS_ADDRESS,
                                       COUNTER_SUBWORD_BITS};
static const AddressBus METER_BUS = {"meter_addr", "meter_pfe", HASH_TO_METER_ADDRESS, METER_SUBWORD_BITS};

static AttachedAddress *plan_address(const AttachedPlanner *planner, AttachedPlan *plan, const Calls *calls) {
    const AttachedUnit *unit = calls->unit;
    plan->has_direct |= unit->source->spec->is_direct;
    if (unit->source->spec->is_direct && !plan->index)
        return MAKE(AttachedAddress, .kind = ADDRESS_DIRECT);
    const AddressBus *bus = unit->kind == MEMORY_COUNTER ? &COUNTER_BUS : &METER_BUS;
    const uint32_t per_word = unit->kind == MEMORY_SELECTOR ? SRAM_WORD_BITS : unit->per_word;
    AttachedAddress *address =
        MAKE(AttachedAddress, .kind = ADDRESS_STORED,
             .has_enable = (calls->without_call && calls->first) || calls->types_differ || plan->has_gateway,
             .has_type = calls->types_differ);
    if (calls->first && stateful_is_counted(calls->first)) {
        address->kind = ADDRESS_COUNTED;
        address->method = calls->first->method;
    } else if (index_of(plan, calls)->op == OP_HASH) {
        address->kind = ADDRESS_HASHED;
        add_hash(planner, plan, bus->hash_output, index_of(plan, calls),
                 bus->subword_bits - log2_up(per_word));
    } else {
        add_field(plan, bus->index_field,
                  stateful_index_bits(unit->source) + log2_up(per_word / unit->per_word),
                  default_index(plan->table, calls->by_default));
    }
    add_field(plan, bus->enable_field, address->has_enable, calls->by_default != NULL);
    if (address->has_type) {
        const uint32_t default_type = calls->by_default ? stateful_call_type(calls->by_default) : 0;
        add_field(plan, "meter_type", METER_TYPE_BITS, default_type);
    }
    return address;
}

// An entry that names a member, and not a group, switches the selector off.
static AttachedAddress *plan_selection(const AttachedPlanner *planner, AttachedPlan *plan,
                                       const AttachedUnit *unit) {
    const SelectorShape shape = stateful_selector_shape(unit->source);
    add_field(plan, "sel_len_mod", shape.modulus_bits, 0);
    add_field(plan, "sel_len_shift", shape.shift_bits, 0);
    add_field(plan, "meter_addr", stateful_index_bits(unit->source), 0);
    add_field(plan, "meter_pfe", 1, 0);
    Expr *word_hash = stateful_word_hash(unit->selecting, unit->source);
    plan->needs_own_stage = word_hash;
    if (word_hash)
        add_hash(planner, plan, HASH_TO_SELECTOR_MODULUS, word_hash, 0);
    return MAKE(AttachedAddress, .kind = ADDRESS_STORED, .has_enable = true);
}

// A meter's colours lie in map RAMs of their own, whose address borrows the counters' bus or the idle
// timer's. The second belongs to one logical table, and the hash does not reach it.
static void plan_colors(const AttachedPlanner *planner, AttachedPlan *plan, const Calls *calls,
                        bool has_counter) {
    const Table *table = plan->table;
    const bool is_hashed = plan->parts->meter_address->kind == ADDRESS_HASHED;
    const bool has_timer = annotation_value(table->annotations, "idle_timeout", 0);
    const char *why_by_stats = NULL;
    if (is_hashed)
        why_by_stats = "its index is a field or a hash";
    else if (has_timer)
        why_by_stats = "the table has an idle timeout";
    else if (calls->unit->table_count > 1)
        why_by_stats = "several tables share it";
    const bool needs_stats = why_by_stats;
    const Pos pos = calls->first ? calls->first->pos : table->pos;
    if (needs_stats && has_counter)
        diag_fatal(EXIT_PROGRAM, pos,
                   "meter '%s' needs the counter address of table '%s' for its colours, since %s; move the "
                   "meter or the counter to another table",
                   calls->unit->source->name, table->name, why_by_stats);
    plan->parts->colors_by_stats = needs_stats;
    plan->needs_own_stage = !needs_stats && !calls->unit->source->spec->is_direct;
    if (is_hashed)
        add_hash(planner, plan, HASH_TO_STATS_ADDRESS, index_of(plan, calls), COLOR_SUBWORD_BITS);
    if (calls->colored)
        add_hash(planner, plan, HASH_TO_METER_COLOR, calls->colored->args.at[0], 0);
}

static void plan_meter_alu(const AttachedPlanner *planner, AttachedPlan *plan, const AttachedUnit *unit,
                           bool has_counter) {
    if (unit->kind == MEMORY_SELECTOR && CONTAINS(plan->table->externs, unit->source)) {
        plan->parts->meter_address = plan_selection(planner, plan, unit);
        return;
    }
    const Calls calls = find_calls(plan->table, unit);
    plan->parts->meter_address = plan_address(planner, plan, &calls);
    if (unit->source->spec->kind == EXTERN_METER)
        plan_colors(planner, plan, &calls, has_counter);
}

static void claim(const AttachedUnit **holder, const AttachedUnit *unit, const Table *table) {
    const char *users =
        unit->kind == MEMORY_COUNTER ? "counters" : "meters, filters, registers and selectors";
    if (*holder)
        diag_fatal(EXIT_PROGRAM, table->pos,
                   "table '%s' uses both '%s' and '%s', but has only one address for %s; move one of them to "
                   "another table",
                   table->name, (*holder)->source->name, unit->source->name, users);
    *holder = unit;
}

const AttachedPlan *attached_plan(AttachedPlanner *planner, const Table *table, bool has_gateway,
                                  Expr *index) {
    AttachedPlan *plan = MAKE(AttachedPlan, .table = table, .can_split = true, .has_gateway = has_gateway,
                              .index = index, .parts = NEW(struct AttachedParts));
    const AttachedUnit *counter = NULL, *other = NULL;
    const ExternList memories = table_memories(table);
    FOR_EACH (const Extern *, memory, memories) {
        const AttachedUnit *unit = &planner->units[memory->id];
        if (!unit->source)
            continue;
        claim(unit->kind == MEMORY_COUNTER ? &counter : &other, unit, table);
        PUSH(plan->parts->units, unit);
        plan->can_split &= stateful_can_copy(memory);
    }
    if (other)
        plan_meter_alu(planner, plan, other, counter != NULL);
    if (counter) {
        const Calls calls = find_calls(table, counter);
        plan->parts->counter_address = plan_address(planner, plan, &calls);
    }
    return plan;
}
