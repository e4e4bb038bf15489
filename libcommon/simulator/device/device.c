// Loads a module into a simulated switch: it gives each pipe of the chip its program, finds the intrinsic
// fields, and installs the constant entries. The state of each table and extern is made when it is first
// asked for.
#include "device.h"

#include "pipefit/chip.h"
#include "pipefit/parde.h"
#include "pipefit/stateful.h"
#include "pipefit/stmt.h"

static const char *const SIGNAL_SUFFIXES[SIGNAL_COUNT] = {
    [SIGNAL_PORT] = ".ucast_egress_port",
    [SIGNAL_GROUP_A] = ".mcast_grp_a",
    [SIGNAL_GROUP_B] = ".mcast_grp_b",
    [SIGNAL_BYPASS] = ".bypass_egress",
    [SIGNAL_COPY_TO_CPU] = ".copy_to_cpu",
    [SIGNAL_QUEUE] = "_for_tm.qid",
    [SIGNAL_CLASS] = ".ingress_cos",
    [SIGNAL_RID] = ".rid",
    [SIGNAL_LEVEL1_EXCLUSION] = ".level1_exclusion_id",
    [SIGNAL_LEVEL2_EXCLUSION] = ".level2_exclusion_id",
    [SIGNAL_DROP] = ".drop_ctl",
    [SIGNAL_MIRROR_TYPE] = ".mirror_type",
    [SIGNAL_MIRROR_SIDE] = ".mirror_io_select",
    [SIGNAL_RESUBMIT_TYPE] = ".resubmit_type",
    [SIGNAL_DIGEST_TYPE] = ".digest_type",
};

static void note_intrinsic(Program *program, Field *field) {
    if (parser_output(field) != PARSER_OUTPUT_NONE)
        PUSH(program->parser_outputs[field->gress], field);
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++)
        if (text_ends_with(field->name, SIGNAL_SUFFIXES[signal]))
            program->signals[field->gress][signal] = field;
    if (text_equal(field->name, "eg_intr_md.egress_port"))
        program->signals[field->gress][SIGNAL_PORT] = field;
}

static Expr *note_read(Expr *expr, void *context) {
    Program *program = context;
    if (expr->op == OP_FIELD && parser_output(expr->field) == PARSER_OUTPUT_ERROR)
        program->reads_parser_error[expr->field->gress] = true;
    return expr;
}

static void note_reads(Stmt *stmt, void *program) {
    stmt_rewrite_reads(stmt, note_read, program);
}

static void find_error_readers(Program *program) {
    FOR_EACH (const Thread *, thread, program->pipe->threads)
        stmts_visit(thread->control, note_reads, program);
    FOR_EACH (const Table *, table, program->pipe->tables) {
        expr_rewrite(table->condition, note_read, program);
        FOR_EACH (const Key *, key, table->keys)
            expr_rewrite(key->value, note_read, program);
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, note_reads, program);
    }
    FOR_EACH (const Extern *, unit, program->pipe->externs) {
        stmts_visit(unit->body, note_reads, program);
        FOR_EACH (Expr *, input, unit->inputs)
            expr_rewrite(input, note_read, program);
    }
}

static void install_entries(Device *device, const Table *table) {
    Entries *entries = device_entries(device, table);
    if (entries->entries.len)
        return;
    const EntryList constant = table_entries(device->module, table);
    FOR_EACH (const Entry *, entry, constant)
        entries_add_constant(entries, entry);
    entries_mark_start(entries);
}

static Program *load_program(Device *device, const Pipe *pipe) {
    Program *program =
        MAKE(Program, .pipe = pipe, .phv = phv_new(pipe, device->chip), .undefined = undefined_fields(pipe));
    FOR_EACH (Field *, field, pipe->fields)
        if (field->is_intrinsic)
            note_intrinsic(program, field);
    find_error_readers(program);
    FOR_EACH (Table *, table, pipe->tables) {
        install_entries(device, table);
        if (table->api)
            map_put_by_address(&program->tables, table->api, table);
    }
    program->parts = NEW_ARRAY(LogicalTableList, pipe->tables.len);
    program->images = NEW_ARRAY(struct ExactImage *, pipe->tables.len);
    for (uint32_t i = 0; device->module->level >= LEVEL_PLACED && i < pipe->placement->tables.len; i++) {
        LogicalTable *logical = pipe->placement->tables.at[i];
        if (logical->table)
            PUSH(program->parts[logical->table->id], logical);
    }
    return program;
}

// Which argument of the Switch package runs in a pipe of the chip.
static uint32_t slot_of_pipe(const Device *device, uint32_t pipe) {
    uint32_t slots = 0;
    FOR_EACH (const ApiPipe *, listed, device->module->api->pipes)
        slots += listed->slots.len;
    return chip_pipe_argument(device->chip, MAX(slots, 1), pipe);
}

static bool has_slot(const Api *api, const Pipe *pipe, uint32_t slot) {
    FOR_EACH (const ApiPipe *, listed, api->pipes)
        FOR_EACH (uint32_t, taken, listed->slots)
            if (taken == slot && text_equal(listed->name, pipe->name))
                return true;
    return false;
}

Device *device_new(Module *module, DeviceOptions options) {
    Device *device =
        MAKE(Device, .module = module, .chip = module_chip(module), .options = options, .writes = 1);
    device->cpu_port = device->chip->cpu_port;
    device_reset_tables(device);
    FOR_EACH (const Pipe *, pipe, module->pipes) {
        Program *program = load_program(device, pipe);
        map_put_by_address(&device->loaded, pipe, program);
        for (uint32_t number = 0; number < PIPE_LIMIT; number++)
            if (!device->programs[number] || has_slot(module->api, pipe, slot_of_pipe(device, number)))
                device->programs[number] = program;
    }
    return device;
}

void device_reset_tables(Device *device) {
    FOR_EACH (const ApiTable *, table, device->module->api->tables)
        entries_reset(device_api_entries(device, table));
}

void device_reset_externs(Device *device) {
    device->externs = (Map){0};
    device->now = device->passes = 0;
}

Program *device_program(const Device *device, const Pipe *pipe) {
    return map_get_by_address(&device->loaded, pipe);
}

bool device_has_port(const Device *device, uint32_t port) {
    const uint32_t pipes = MIN(device->chip->pipes, PIPE_LIMIT);
    return port >> PORT_BITS_IN_PIPE < pipes &&
           (port & low_mask(PORT_BITS_IN_PIPE)) < device->chip->ports / device->chip->pipes;
}

static void *state_of(Map *states, const void *owner, size_t size) {
    void **slot = map_slot(states, &owner, sizeof owner);
    if (!*slot)
        *slot = arena_alloc(size);
    return *slot;
}

Entries *device_api_entries(Device *device, const ApiTable *table) {
    Entries *entries = state_of(&device->tables, table, sizeof *entries);
    entries->is_ternary |= annotation_value(table->annotations, "ternary", 0) != 0;
    FOR_EACH (const ApiKey *, key, table->keys)
        entries_note_key(entries, key->match);
    return entries;
}

Entries *device_entries(Device *device, const Table *table) {
    if (table->api)
        return device_api_entries(device, table->api);
    Entries *entries = state_of(&device->tables, table, sizeof *entries);
    FOR_EACH (const Key *, key, table->keys)
        entries_note_key(entries, key->match);
    return entries;
}

ExternState *device_api_extern(Device *device, const ApiExtern *unit) {
    return state_of(&device->externs, unit, sizeof(ExternState));
}

ExternState *device_extern(Device *device, const Extern *unit) {
    if (unit->api)
        return device_api_extern(device, unit->api);
    return state_of(&device->externs, unit, sizeof(ExternState));
}

Memory *extern_memory(ExternState *state, const ExternSpec *spec, uint32_t pipe) {
    if (!state->memories[pipe])
        state->memories[pipe] = memory_new(spec);
    return state->memories[pipe];
}

Cell *selector_bit(ExternState *state, const ExternSpec *spec, uint32_t pipe, uint32_t group,
                   uint32_t place) {
    const uint32_t words =
        div_up(setting_value(spec, "max_group_size", SELECTOR_WORD_MEMBERS), SELECTOR_WORD_MEMBERS);
    const uint64_t word = (uint64_t)group * words + place / SELECTOR_WORD_MEMBERS;
    return memory_cell(extern_memory(state, spec, pipe),
                       word * SRAM_WORD_BITS + place % SELECTOR_WORD_MEMBERS);
}
