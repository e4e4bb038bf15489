// Builds the Analysis of a pipe. One walk over its tables, deparsers and parser states records who reads and
// writes each field, and what the hardware that does so demands of its container. The other files of this
// folder then add annotations, mutual exclusion, live ranges and estimated stages.
#include "analysis.h"
#include "pipefit/expr.h"
#include "pipefit/parde.h"
#include "pipefit/stages.h"
#include "pipefit/stateful.h"

enum { PARSER_VERSION_BITS = 32 };

static FieldInfo *use_bits(Analysis *analysis, const Expr *bits) {
    set_put_range(analysis->used_bits, bit_number(analysis, bits, 0), bits->width, true);
    return field_info(analysis, bits->field);
}

static void add_clause(ClauseList *clauses, const Clause *clause) {
    if (!clauses->len || LAST(*clauses) != clause)
        PUSH(*clauses, clause);
}

static void note_access(Analysis *analysis, Table *table, Access access) {
    FieldInfo *info = use_bits(analysis, access.bits);
    set_put_range(analysis->normal_bits, bit_number(analysis, access.bits, 0), access.bits->width, true);
    if (!info->uses.len || LAST(info->uses).table != table)
        PUSH(info->uses, (TableUse){table, false});
    if (access.kind == ACCESS_WRITE && !LAST(info->uses).writes)
        PUSH(info->writing_tables, table);
    LAST(info->uses).writes |= access.kind == ACCESS_WRITE;
    if (access.kind == ACCESS_WRITE) {
        PUSH(info->writes, (Write){table, access.bits});
        info->takes_hash_or_result |=
            expr_contains_op(access.stmt->value, OP_HASH) || expr_contains_op(access.stmt->value, OP_RESULT);
    }
    if (access.kind == ACCESS_MATCH) {
        if (!info->matched_by.words)
            info->matched_by = set_new(analysis->pipe->tables.len);
        set_add(info->matched_by, table->id);
        return;
    }
    const Clause *clause =
        analysis->clauses.at[analysis->first_clause[table->id] + INDEX_OF(table->actions, access.action)];
    add_clause(access.kind == ACCESS_WRITE ? &info->writers : &info->readers, clause);
    for (uint32_t i = 0; access.kind == ACCESS_WRITE && i < access.stmt->clobbers.len; i++)
        PUSH_UNIQUE(info->early_clobbers, access.stmt->clobbers.at[i]->field);
}

static void note_tables(Analysis *analysis) {
    PUSH(analysis->clauses, NEW(Clause));
    FOR_EACH (Table *, table, analysis->graph->flow->order) {
        analysis->first_clause[table->id] = analysis->clauses.len;
        FOR_EACH (Action *, action, table->actions)
            PUSH(analysis->clauses, MAKE(Clause, analysis->clauses.len, table, action));
        FOR_EACH (Access, access, analysis->graph->links[table->id].accesses)
            note_access(analysis, table, access);
    }
    const AlignedInputList inputs = stateful_aligned_inputs(analysis->pipe);
    FOR_EACH (AlignedInput, input, inputs) {
        FieldInfo *info = field_info(analysis, input.bits->field);
        if (!info->must_be_aligned)
            info->alu_input = input.bits;
        info->must_be_aligned |= input.is_required;
    }
}

// The packet bits that a parser's assignment takes, alone or ORed into the field; or NULL.
static const Expr *loaded_bits(const Expr *value) {
    if (!value)
        return NULL;
    if (value->op != OP_OR)
        return value->op == OP_LOOKAHEAD ? value : NULL;
    if (loaded_bits(value->args.at[0]))
        return value->args.at[0];
    return loaded_bits(value->args.at[1]);
}

// How many bits of the packet the state is sure to have.
static uint32_t extent_of(const State *state) {
    uint32_t extent = 0;
    FOR_EACH (const Stmt *, stmt, state->body) {
        const Expr *load = loaded_bits(stmt->value);
        if (stmt->kind == STMT_ADVANCE)
            extent = MAX(extent, (uint32_t)bits_low(stmt->value->value));
        else if (load)
            extent = MAX(extent, round_up(load->lo + load->width, 8));
    }
    return extent;
}

// The parser writes the field's whole container, which is `size` bits wide.
static void mark_parsed_whole(Analysis *analysis, FieldInfo *info, uint32_t size) {
    use_bits(analysis, expr_field(info->field));
    set_put_range(analysis->start_bits, info->first_bit, info->field->width, true);
    info->is_parsed = info->is_parsed_whole = info->needs_normal = true;
    info->whole_bits = info->field->width;
    info->sizes &= size;
    info->max_offset = 0;
}

static void note_state(Analysis *analysis, const State *state) {
    const uint32_t extent = extent_of(state);
    FOR_EACH (const Stmt *, stmt, state->body) {
        FOR_EACH (const Expr *, result, stmt->results)
            mark_parsed_whole(analysis, field_info(analysis, result->field), 16);
        if (stmt->kind != STMT_ASSIGN || !field_takes_container(stmt->target->field))
            continue;
        FieldInfo *info = use_bits(analysis, stmt->target);
        const Expr *load = loaded_bits(stmt->value);
        set_put_range(analysis->start_bits, bit_number(analysis, stmt->target, 0), stmt->target->width, true);
        info->is_parsed = true;
        if (info->field->is_replaced)
            info->sizes &= 16 | 32;
        if (load)
            PUSH(info->extractions,
                 (Extraction){state, stmt->target->lo, load->width, load->lo + load->width, extent});
        // A checksum unit writes 16 bits. Without parser cells, those would reach from a byte into the next
        // container.
        if (expr_contains_op(stmt->value, OP_CALL)) {
            info->needs_normal = info->is_checksum_result = true;
            info->sizes &= analysis->chip->parser->cell_bits ? 8 | 16 : 16;
        }
    }
}

// The parser supplies the timestamp and the version as if they were packet bytes, in that order.
static void note_parser_output(Analysis *analysis, FieldInfo *info) {
    const ParserOutput output = parser_output(info->field);
    if (!output || !set_meets_range(analysis->used_bits, info->first_bit, info->field->width))
        return;
    const uint32_t extent = TIMESTAMP_BITS + PARSER_VERSION_BITS;
    const uint32_t end = output == PARSER_OUTPUT_VERSION ? extent : TIMESTAMP_BITS;
    set_put_range(analysis->start_bits, info->first_bit, info->field->width, true);
    info->is_parsed = true;
    if (output == PARSER_OUTPUT_ERROR) {
        mark_parsed_whole(analysis, info, 16);
        info->is_alone = true;
    } else {
        PUSH(info->extractions, (Extraction){NULL, 0, info->field->width, end, extent});
    }
}

static FieldInfo *note_deparsed(Analysis *analysis, const Expr *bits, bool needs_normal) {
    FieldInfo *info = use_bits(analysis, bits);
    info->is_deparsed = true;
    info->needs_normal |= needs_normal;
    return info;
}

static void note_emitted(const Expr *expr, void *analysis) {
    if (expr->op == OP_FIELD && field_takes_container(expr->field))
        note_deparsed(analysis, expr, false);
}

static void note_intrinsic(Analysis *analysis, Field *field) {
    FieldInfo *info = note_deparsed(analysis, expr_field(field), true);
    DeparserInput input = {0};
    deparser_input(analysis->chip, field, &input);
    if (field->flag)
        note_deparsed(analysis, expr_field(field->flag), true)->is_pov = true;
    info->whole_bits = field->width;
    info->is_alone |= input.is_alone;
    info->max_offset = MIN(info->max_offset, DEPARSER_SHIFTER_REACH - 1);
    if (input.at_bottom)
        info->max_offset = 0;
}

static void note_field_set(Analysis *analysis, const FieldSet *set) {
    note_intrinsic(analysis, set->selector);
    if (set->session) {
        FieldInfo *info = note_deparsed(analysis, set->session, true);
        info->whole_bits = MAX(info->whole_bits, set->session->width);
        info->max_offset = 0;
        info->sizes &= 8 | 16;
    }
    FOR_EACH (const Expr *, part, set->parts)
        if (part->op == OP_FIELD)
            note_deparsed(analysis, part, true)->is_in_digest |= set->unit->spec->kind == EXTERN_DIGEST;
}

static void note_deparser(Analysis *analysis, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        note_deparsed(analysis, expr_field(emit->when), true)->is_pov = true;
        FOR_EACH (const Expr *, part, emit->parts)
            expr_visit(part, note_emitted, analysis);
    }
    FOR_EACH (const FieldSet *, set, deparser->sets)
        note_field_set(analysis, set);
    FOR_EACH (Field *, field, deparser->intrinsics)
        note_intrinsic(analysis, field);
}

static bool is_written_in_parts(const FieldInfo *info) {
    FOR_EACH (Write, write, info->writes)
        if (write.bits->width < info->field->width)
            return info->writing_tables.len > 1;
    return false;
}

// Whether only the deparser reads the field, and only once an action has written it and so set its flag. Such
// a field need not start as zero.
static bool is_only_passed_on(const Analysis *analysis, const FieldInfo *info) {
    FOR_EACH (Write, write, info->writes)
        if (write.bits->width < info->field->width)
            return false;
    return info->field->flag && !field_info(analysis, info->field->flag)->is_parsed && !info->readers.len &&
           !info->matched_by.words;
}

void clear_caches(Analysis *analysis) {
    analysis->writers_by_bits = NEW(Map);
    analysis->overlays = NEW_ARRAY(uint8_t *, analysis->pipe->fields.len);
}

Analysis *analyse_fields(const Chip *chip, Pipe *pipe, InvalidReads invalid_reads, HintList hints,
                         const StageRange *placed) {
    DependencyGraph *graph = dependency_graph(pipe, (OrderingList){0});
    estimate_with_sizes(graph, chip);
    Analysis *analysis = MAKE(Analysis, chip, pipe, invalid_reads, graph, pipe->tables.len,
                              .first_clause = NEW_ARRAY(uint32_t, pipe->tables.len),
                              .fields = NEW_ARRAY(FieldInfo, pipe->fields.len));
    FOR_EACH (Field *, field, pipe->fields) {
        analysis->fields[field->id] =
            (FieldInfo){field, analysis->bit_count, .max_offset = UINT32_MAX, .sizes = ALL_CONTAINER_WIDTHS};
        analysis->bit_count += field->width;
    }
    analysis->used_bits = set_new(analysis->bit_count);
    analysis->normal_bits = set_new(analysis->bit_count);
    analysis->start_bits = set_new(analysis->bit_count);
    note_tables(analysis);
    FOR_EACH (const Thread *, thread, pipe->threads)
        if (thread->deparser)
            note_deparser(analysis, thread->deparser);
        else if (thread->input)
            mark_parsed_whole(analysis, field_info(analysis, thread->input), 32);
    FOR_EACH (const State *, state, pipe->states)
        note_state(analysis, state);
    for (FieldInfo *info = analysis->fields; info < analysis->fields + pipe->fields.len; info++) {
        note_parser_output(analysis, info);
        info->has_no_init = is_only_passed_on(analysis, info);
        if (!is_written_in_parts(info))
            info->writes.len = 0;
        if (info->needs_normal)
            set_put_range(analysis->normal_bits, info->first_bit, info->field->width, true);
    }
    read_annotations(analysis, hints);
    analysis->validity = validity_of(pipe);
    find_header_exclusion(analysis);
    find_live_ranges(analysis);
    find_stage_ranges(analysis, placed);
    clear_caches(analysis);
    return analysis;
}
