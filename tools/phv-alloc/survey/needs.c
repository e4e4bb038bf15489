// Collects what the tables, the parsers and the deparsers ask of each field.
#include "pipefit/expr.h"
#include "pipefit/parde.h"
#include "pipefit/stateful.h"
#include "survey.h"

enum { PARSER_VERSION_BITS = 32 };

static Need *use_bits(Survey *survey, const Expr *bits) {
    set_put_range(survey->used_bits, bit_number(survey, bits, 0), bits->width, true);
    return need_of(survey, bits->field);
}

static void add_clause(ClauseList *clauses, const Clause *clause) {
    if (!clauses->len || LAST(*clauses) != clause)
        PUSH(*clauses, clause);
}

static void note_access(Survey *survey, Table *table, Access access) {
    Need *need = use_bits(survey, access.bits);
    set_put_range(survey->normal_bits, bit_number(survey, access.bits, 0), access.bits->width, true);
    if (!need->touches.len || LAST(need->touches).table != table)
        PUSH(need->touches, (Touch){table, false});
    if (access.kind == ACCESS_WRITE && !LAST(need->touches).writes)
        PUSH(need->writing_tables, table);
    LAST(need->touches).writes |= access.kind == ACCESS_WRITE;
    if (access.kind == ACCESS_WRITE) {
        PUSH(need->writes, (Write){table, access.bits});
        need->takes_signal |=
            expr_contains_op(access.stmt->value, OP_HASH) || expr_contains_op(access.stmt->value, OP_RESULT);
    }
    if (access.kind == ACCESS_MATCH) {
        if (!need->matched_by.words)
            need->matched_by = set_new(survey->pipe->tables.len);
        set_add(need->matched_by, table->id);
        return;
    }
    const Clause *clause =
        survey->clauses.at[survey->first_clause[table->id] + INDEX_OF(table->actions, access.action)];
    add_clause(access.kind == ACCESS_WRITE ? &need->writers : &need->readers, clause);
    for (uint32_t i = 0; access.kind == ACCESS_WRITE && i < access.stmt->clobbers.len; i++)
        PUSH_UNIQUE(need->apart_bits, access.stmt->clobbers.at[i]->field);
}

static void note_tables(Survey *survey) {
    PUSH(survey->clauses, NEW(Clause));
    FOR_EACH (Table *, table, survey->graph->flow->order) {
        survey->first_clause[table->id] = survey->clauses.len;
        FOR_EACH (Action *, action, table->actions)
            PUSH(survey->clauses, MAKE(Clause, survey->clauses.len, table, action));
        FOR_EACH (Access, access, survey->graph->links[table->id].accesses)
            note_access(survey, table, access);
    }
    const AlignedInputList inputs = stateful_aligned_inputs(survey->pipe);
    FOR_EACH (AlignedInput, input, inputs) {
        Need *need = need_of(survey, input.bits->field);
        need->alu_input = need->must_be_aligned ? need->alu_input : input.bits;
        need->must_be_aligned |= input.is_required;
    }
}

static const Expr *loaded_bits(const Expr *value) {
    if (value && value->op == OP_OR)
        return loaded_bits(value->args.at[0]) ? value->args.at[0] : loaded_bits(value->args.at[1]);
    return value && value->op == OP_LOOKAHEAD ? value : NULL;
}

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

static void take_parse_slot(Survey *survey, Need *need, uint32_t size) {
    use_bits(survey, expr_field(need->field));
    need->is_parsed = need->takes_parse_slot = need->is_whole = need->needs_normal = true;
    need->sizes &= size;
    need->last_offset = 0;
}

static void note_state(Survey *survey, const State *state) {
    const uint32_t extent = extent_of(state);
    FOR_EACH (const Stmt *, stmt, state->body) {
        FOR_EACH (const Expr *, result, stmt->results)
            take_parse_slot(survey, need_of(survey, result->field), 16);
        if (stmt->kind != STMT_ASSIGN || !field_takes_container(stmt->target->field))
            continue;
        Need *need = use_bits(survey, stmt->target);
        const Expr *load = loaded_bits(stmt->value);
        need->is_parsed = true;
        if (need->field->is_replaced)
            need->sizes &= 16 | 32;
        if (load)
            PUSH(need->extractions,
                 (Extraction){state, stmt->target->lo, load->width, load->lo + load->width, extent});
        // A checksum unit writes 16 bits. Without cells, those would reach from a byte into the next
        // container.
        if (expr_contains_op(stmt->value, OP_CALL)) {
            need->needs_normal = need->is_verdict = true;
            need->sizes &= survey->chip->parser->cell_bits ? 8 | 16 : 16;
        }
    }
}

static void note_parser_output(Survey *survey, Need *need) {
    const ParserOutput output = parser_output(need->field);
    if (!output || !set_meets_range(survey->used_bits, need->first_bit, need->field->width))
        return;
    const uint32_t extent = TIMESTAMP_BITS + PARSER_VERSION_BITS,
                   end = output == PARSER_OUTPUT_VERSION ? extent : TIMESTAMP_BITS;
    need->is_parsed = true;
    if (output == PARSER_OUTPUT_ERROR) {
        take_parse_slot(survey, need, 16);
        need->is_alone = true;
    } else {
        PUSH(need->extractions, (Extraction){NULL, 0, need->field->width, end, extent});
    }
}

static Need *note_deparsed(Survey *survey, const Expr *bits, bool needs_normal) {
    Need *need = use_bits(survey, bits);
    need->is_deparsed = true;
    need->needs_normal |= needs_normal;
    return need;
}

static void note_emitted(const Expr *expr, void *survey) {
    if (expr->op == OP_FIELD && field_takes_container(expr->field))
        note_deparsed(survey, expr, false);
}

static void note_intrinsic(Survey *survey, Field *field) {
    Need *need = note_deparsed(survey, expr_field(field), true);
    DeparserInput input = {0};
    deparser_input(survey->chip, field, &input);
    if (field->flag)
        note_deparsed(survey, expr_field(field->flag), true)->is_pov = true;
    need->is_whole = true;
    need->is_alone |= input.is_alone;
    need->last_offset = MIN(need->last_offset, input.at_bottom ? 0 : DEPARSER_SHIFTER_REACH - 1);
}

static void note_field_set(Survey *survey, const FieldSet *set) {
    note_intrinsic(survey, set->selector);
    if (set->session) {
        Need *need = note_deparsed(survey, set->session, true);
        need->is_whole = true;
        need->last_offset = 0;
        need->sizes &= 8 | 16;
    }
    FOR_EACH (const Expr *, part, set->parts)
        if (part->op == OP_FIELD)
            note_deparsed(survey, part, true)->is_learnt |= set->unit->spec->kind == EXTERN_DIGEST;
}

static void note_deparser(Survey *survey, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        note_deparsed(survey, expr_field(emit->when), true)->is_pov = true;
        FOR_EACH (const Expr *, part, emit->parts)
            expr_visit(part, note_emitted, survey);
    }
    FOR_EACH (const FieldSet *, set, deparser->sets)
        note_field_set(survey, set);
    FOR_EACH (Field *, field, deparser->intrinsics)
        note_intrinsic(survey, field);
}

static bool is_written_in_parts(const Need *need) {
    FOR_EACH (Write, write, need->writes)
        if (write.bits->width < need->field->width)
            return need->writing_tables.len > 1;
    return false;
}

// The deparser heeds it only once an action has written it.
static bool is_only_passed_on(const Survey *survey, const Need *need) {
    FOR_EACH (Write, write, need->writes)
        if (write.bits->width < need->field->width)
            return false;
    return need->field->flag && !need_of(survey, need->field->flag)->is_parsed && !need->readers.len &&
           !need->matched_by.words;
}

Survey *survey_of(const Chip *chip, Pipe *pipe, Licence licence, HintList hints, const Window *stages) {
    DependencyGraph *graph = dependency_graph(pipe, (OrderingList){0});
    dependency_add_spans(graph, chip);
    Survey *survey = MAKE(Survey, chip, pipe, licence, graph, pipe->tables.len,
                          .first_clause = NEW_ARRAY(uint32_t, pipe->tables.len),
                          .needs = NEW_ARRAY(Need, pipe->fields.len), .writers_by_bits = NEW(Map),
                          .verdicts = NEW_ARRAY(uint8_t *, pipe->fields.len));
    FOR_EACH (Field *, field, pipe->fields) {
        survey->needs[field->id] =
            (Need){field, survey->bit_count, .last_offset = UINT32_MAX, .sizes = ALL_CONTAINER_WIDTHS};
        survey->bit_count += field->width;
    }
    survey->used_bits = set_new(survey->bit_count);
    survey->normal_bits = set_new(survey->bit_count);
    note_tables(survey);
    FOR_EACH (const Thread *, thread, pipe->threads)
        if (thread->deparser)
            note_deparser(survey, thread->deparser);
        else if (thread->input)
            take_parse_slot(survey, need_of(survey, thread->input), 32);
    FOR_EACH (const State *, state, pipe->states)
        note_state(survey, state);
    for (Need *need = survey->needs; need < survey->needs + pipe->fields.len; need++) {
        note_parser_output(survey, need);
        need->has_no_init = is_only_passed_on(survey, need);
        if (!is_written_in_parts(need))
            need->writes.len = 0;
        if (need->needs_normal)
            set_put_range(survey->normal_bits, need->first_bit, need->field->width, true);
    }
    read_annotations(survey, hints);
    survey->validity = validity_of(pipe);
    find_presence(survey);
    find_lives(survey);
    find_windows(survey, stages);
    return survey;
}
