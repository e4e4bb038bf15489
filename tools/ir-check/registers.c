// What stateful ALUs are given, and what their programs ask of them.
#include "check.h"
#include "pipefit/stateful.h"

// An input that skips the hash brings every bit of its bytes.
static void check_direct_input(Checker *checker, const Extern *unit, const Expr *input) {
    const PieceList pieces =
        input->op == OP_FIELD ? layout_byte_pieces(checker->layout, input) : (PieceList){0};
    bool is_exact = input->op == OP_FIELD;
    uint32_t given[STATEFUL_ALU_BITS / 4] = {0};
    FOR_EACH (Piece, piece, pieces) {
        const uint32_t lo = piece.lo - input->lo;
        is_exact &= piece.offset % 8 == lo % 8;
        given[lo / 8 % COUNT_OF(given)] |=
            (slice_mask(&piece) | piece.zeros) >> (piece.offset / 8 * 8) & UINT8_MAX;
    }
    for (uint32_t byte = 0; byte < COUNT_OF(given); byte++)
        is_exact &= !given[byte] || given[byte] == UINT8_MAX;
    if (!is_exact)
        breach(checker, unit->pos, "stateful-input",
               "%s reaches %s by whole bytes, which hold other bits too or hold it out of place",
               expr_text(input, NULL), unit->name);
}

static void check_memory_inputs(Checker *checker, const AttachedMemory *memory) {
    const Extern *unit = memory->unit;
    const uint32_t bytes = unit->setup ? unit->setup->width / 8 : 0;
    if (memory->swaps_inputs && unit->setup && unit->setup->has_fixed_inputs)
        breach(checker, unit->pos, "stateful-input", "a search of %s finds its mask only in the first input",
               unit->name);
    FOR_EACH (const Expr *, input, unit->inputs) {
        const uint32_t first_byte = (input_index ^ memory->swaps_inputs) * bytes;
        if (memory->data_bytes & bit_run(first_byte % 32, div_up(input->width, 8)))
            check_direct_input(checker, unit, input);
        else if (memory->crossbar && 8 * (uint64_t)first_byte + input->width > STATEFUL_HASH_BITS)
            breach(checker, unit->pos, "stateful-input",
                   "%s reaches %s through the hash, but ends beyond its %d bits", expr_text(input, NULL),
                   unit->name, STATEFUL_HASH_BITS);
    }
}

// A comparator takes a constant at the register's width, and extends its sign.
static void check_comparators(Checker *checker, const Extern *memory, const StatefulProgram *program) {
    const uint32_t width = memory->setup->width;
    if (!width || width >= STATEFUL_ALU_BITS)
        return;
    const int32_t top = 1 << (width - 1);
    FOR_EACH (const StatefulComparator *, comparator, program->comparators)
        FOR_EACH (const StatefulOperand *, term, comparator->terms)
            if (term->source == STATEFUL_CONSTANT && comparator->sum != STATEFUL_WRAPPED &&
                (term->value < -top || term->value >= top))
                breach(checker, memory->pos, "stateful-constant",
                       "%s has %u bits, and is compared with a constant whose top bit is set", memory->name,
                       width);
}

// Gives a bit for each output that has the predicate.
static uint32_t check_outputs(Checker *checker, const Extern *memory, const StatefulProgram *program) {
    uint32_t predicates = 0;
    FOR_EACH (const StatefulOutput *, output, program->outputs) {
        const StatefulSource source = output->guard ? output->value->source : STATEFUL_NONE;
        const bool is_word =
            source == STATEFUL_MEMORY || source == STATEFUL_INPUT || source == STATEFUL_UPDATED;
        if (output_index >= STATEFUL_HALVES &&
            (source == STATEFUL_WINNER || (is_word && memory->setup->width < STATEFUL_WIDE_BITS)))
            breach(checker, memory->pos, "stateful-output",
                   "output %u of %s reaches only the upper word of 64 bits", output_index, memory->name);
        predicates |= (uint32_t)(source == STATEFUL_PREDICATE) << (output_index % STATEFUL_MAX_OUTPUTS);
    }
    return predicates;
}

static void check_division(Checker *checker, const Extern *memory, const StatefulProgram *program) {
    const uint64_t always = low_mask(1U << MIN(program->comparators.len, STATEFUL_MAX_COMPARATORS));
    uint32_t written = 0;
    FOR_EACH (const StatefulUpdate *, update, program->updates)
        if (update->half)
            written |= update->guard;
    if (program->division && memory->setup->is_pair && (written & always) != always)
        breach(checker, memory->pos, "stateful-division",
               "a division zeroes the second half of %s, which no update writes", memory->name);
}

static void check_programs(Checker *checker, const Extern *memory) {
    const StatefulProgramList programs = stateful_programs(checker->pipe, memory);
    uint32_t predicates = 0;
    FOR_EACH (const StatefulProgram *, program, programs) {
        if (!program)
            continue;
        check_comparators(checker, memory, program);
        check_division(checker, memory, program);
        if (program->search && program->search->reads_inputs && program->search->subtracts)
            breach(checker, memory->pos, "stateful-search",
                   "the assembler would add the step that %s subtracts", memory->name);
        predicates |= check_outputs(checker, memory, program);
    }
    if (count_ones(predicates) > 1)
        breach(checker, memory->pos, "stateful-output", "%s gives its predicate through two outputs",
               memory->name);
    if (LAST(programs) && (memory->setup->cleared_lo || memory->setup->cleared_hi))
        breach(checker, memory->pos, "stateful-clear", "the value that clears %s overwrites its last program",
               memory->name);
}

// The counter that makes a queue or a stack full steps through whole SRAMs.
static void check_capacity(Checker *checker, const Extern *memory) {
    const StatefulSetup *setup = memory->setup;
    const uint64_t bits = (uint64_t)memory->spec->size * setup->width << setup->is_pair;
    const bool can_fill =
        setup->mode == STATEFUL_QUEUE || setup->mode == STATEFUL_STACK ||
        (setup->mode == STATEFUL_LOG && (setup->overflow || !checker->chip->stateful->has_queues));
    if (can_fill && bits % SRAM_BITS)
        breach(checker, memory->pos, "stateful-capacity",
               "%s is not full at its size, which is no whole SRAM", memory->name);
}

// The driver writes a parameter to the ALUs of one register, which may have several parts.
static void check_parameter_owners(Checker *checker) {
    const Extern **owners = NEW_ARRAY(const Extern *, checker->pipe->externs.len);
    FOR_EACH (const Extern *, memory, checker->pipe->externs)
        for (uint32_t i = 0; memory->setup && i < memory->setup->parameters.len; i++) {
            const Extern *parameter = memory->setup->parameters.at[i], *owner = owners[parameter->id];
            if (owner && owner->api != memory->api)
                breach(checker, parameter->pos, "stateful-parameter", "%s and %s both hold %s", owner->name,
                       memory->name, parameter->name);
            owners[parameter->id] = memory;
        }
}

// A report of a queue may come in any packet's cycle.
static void check_ghost_calls(Checker *checker) {
    uint32_t *threads = NEW_ARRAY(uint32_t, checker->pipe->externs.len);
    FOR_EACH (const Table *, table, checker->pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            FOR_EACH (const Stmt *, call, action->body)
                if (call->kind == STMT_CALL && stateful_memory(call->unit))
                    threads[stateful_memory(call->unit)->id] |= 1U << table->gress;
    FOR_EACH (const Extern *, memory, checker->pipe->externs)
        if (count_ones(threads[memory->id]) > 1 &&
            !text_is_listed(checker->pipe->assumptions, "ghost-collision"))
            breach(checker, memory->pos, "stateful-threads", "two threads can call %s in one cycle",
                   memory->name);
}

void check_registers(Checker *checker) {
    check_ghost_calls(checker);
    check_parameter_owners(checker);
    FOR_EACH (const Extern *, unit, checker->pipe->externs)
        if (unit->setup) {
            check_programs(checker, unit);
            check_capacity(checker, unit);
        }
}

// The table's address says what the counter does, for all its actions.
static void check_counted_calls(Checker *checker, const LogicalTable *logical) {
    const AttachedAddress *address = logical->attached->meter_address;
    const Method method = address && address->kind == ADDRESS_COUNTED ? address->method : METHOD_EXECUTE;
    FOR_EACH (const Action *, action, logical->table->actions)
        FOR_EACH (const Stmt *, call, action->body)
            if (call->kind == STMT_CALL && stateful_memory(call->unit) &&
                stateful_memory(call->unit)->setup && call->method != method)
                breach(checker, call->pos, "stateful-address",
                       "%s calls `%s`, but its address is that for `%s`", logical->name,
                       Method_name(call->method), Method_name(method));
}

// By extern, one more than the stage that holds it; 0 if none does.
static uint32_t *stages_of_memories(const Pipe *pipe) {
    uint32_t *stages = NEW_ARRAY(uint32_t, pipe->externs.len);
    FOR_EACH (const LogicalTable *, logical, pipe->placement->tables)
        for (uint32_t i = 0; logical->attached && i < logical->attached->memories.len; i++)
            stages[logical->attached->memories.at[i]->unit->id] = logical->stage + 1;
    return stages;
}

// The driver finds an entry by counting those of each stage in turn.
static void check_parts(Checker *checker) {
    const uint32_t *stages = stages_of_memories(checker->pipe);
    FOR_EACH (const Extern *, part, checker->pipe->externs) {
        if (part->spec->kind != EXTERN_REGISTER || !part->api || !stages[part->id])
            continue;
        uint64_t before = 0, all = 0;
        FOR_EACH (const Extern *, other, checker->pipe->externs) {
            if (other->api != part->api || !stages[other->id])
                continue;
            if (stages[other->id] < stages[part->id])
                before += other->spec->size;
            all += other->spec->size;
        }
        if (before != part->first_entry || all < part->api->spec->size)
            breach(checker, part->pos, "stateful-parts",
                   "the parts of %s do not lie in rising stages, or one is absent", part->api->name);
    }
}

void check_register_use(Checker *checker) {
    if (!checker->pipe->placement->unplaced.len)
        check_parts(checker);
    FOR_EACH (const LogicalTable *, logical, checker->pipe->placement->tables) {
        if (!logical->attached || !logical->table)
            continue;
        check_counted_calls(checker, logical);
        FOR_EACH (const AttachedMemory *, memory, logical->attached->memories)
            check_memory_inputs(checker, memory);
    }
}
