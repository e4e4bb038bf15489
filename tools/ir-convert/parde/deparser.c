// Converts a deparser by symbolic execution.
//
// It needs the deparser's statements, and gives a list of emits, each under one POV bit, with the checksums
// and the field sets. The chip's deparser computes nothing else, so any other value or condition goes into a
// new field: the parser writes it if it is constant, and otherwise an epilogue of the control does.
#include "deparser.h"

typedef struct {
    Parde *parde;
    Values values;
    Expr *is_running; // no exit has been taken
    SetCallList calls;
} Deparse;

Expr *value_in_new_field(Parde *parde, Expr *value, Pos pos) {
    if (expr_contains_op(value, OP_CALL) || expr_contains_op(value, OP_HASH))
        diag_fatal(EXIT_PROGRAM, pos,
                   "a deparser computes nothing but checksums, and can only put one straight into a header's "
                   "16-bit field; move this to the control");
    if (value->op == OP_CONST) {
        Expr *constant = expr_field(add_field(parde, FIELD_METADATA, "$constant", value->width, pos));
        PUSH(parde->initial, stmt_assign(pos, constant, value));
        return constant;
    }
    Expr *computed = expr_field(add_field(parde, FIELD_TEMPORARY, "$emitted", value->width, pos));
    PUSH(parde->epilogue, stmt_assign(pos, computed, value));
    return computed;
}

Expr *value_in_field(Parde *parde, Expr *value, Pos pos) {
    return value->op == OP_FIELD ? value : value_in_new_field(parde, value, pos);
}

Field *constant_flag(Parde *parde) {
    if (!parde->always) {
        parde->always = add_field(parde, FIELD_VALID, "$always.$valid", 1, parde->thread->pos);
        PUSH(parde->initial, stmt_assign(parde->thread->pos, expr_field(parde->always), expr_number(1, 1)));
    }
    return parde->always;
}

static Field *flag_for(Parde *parde, Expr *condition, Pos pos) {
    if (condition->op == OP_FIELD && condition->field->kind == FIELD_VALID)
        return condition->field;
    Field *flag = add_field(parde, FIELD_VALID, "$emit.$valid", 1, pos);
    const StmtList set = stmts_of(stmt_assign(pos, expr_field(flag), expr_number(1, 1)));
    if (condition->op == OP_CONST)
        APPEND(parde->initial, set);
    else
        PUSH(parde->epilogue, stmt_if(pos, condition, set, (StmtList){0}));
    return flag;
}

typedef struct {
    const Expr *fact;
    bool value;
} KnownValue;

static Expr *assume_node(Expr *expr, void *context) {
    const KnownValue *known = context;
    if (expr_equal(expr, known->fact))
        return expr_number(1, known->value);
    return fold_node(expr);
}

// The expression as it is where the condition has the value.
static Expr *assuming(Expr *expr, Expr *condition, bool value) {
    if (condition->op == OP_NOT)
        return assuming(expr, condition->args.at[0], !value);
    if (condition->op == (value ? OP_AND : OP_OR))
        return assuming(assuming(expr, condition->args.at[0], value), condition->args.at[1], value);
    if (condition->op == OP_CONST)
        return expr;
    return expr_rewrite(expr, assume_node, &(KnownValue){condition, value});
}

bool exclude_each_other(Expr *a, Expr *b) {
    CubeList cubes = {0};
    Expr *rest = assuming(b, a, true);
    return expr_is_number(rest, 0) || (cover_condition(fold_and(a, rest), true, &cubes) && !cubes.len);
}

// The emit of one header under one condition. Its POV bit is made when its first part is added.
typedef struct {
    Parde *parde;
    const Header *header;
    Pos pos;
    Expr *condition;
    Field *flag;
} Emission;

static bool implies(const Expr *condition, const Field *flag) {
    if (condition->op == OP_AND)
        return implies(condition->args.at[0], flag) || implies(condition->args.at[1], flag);
    return condition->op == OP_FIELD && condition->field == flag;
}

static Header *valid_header(const Emission *emission) {
    const Header *header = emission->header;
    return header && implies(emission->condition, header->valid) ? header->valid->header : NULL;
}

static void add_part(Emission *emission, Expr *part) {
    EmitList *emits = &emission->parde->thread->deparser->emits;
    if (!emission->flag)
        emission->flag = flag_for(emission->parde, emission->condition, emission->pos);
    if (!emits->len || LAST(*emits)->when != emission->flag || LAST(*emits)->pos.line != emission->pos.line)
        PUSH(*emits,
             MAKE(Emit, .when = emission->flag, .pos = emission->pos, .header = valid_header(emission)));
    PUSH(LAST(*emits)->parts, part);
}

static Emission narrower(const Emission *emission, Expr *condition) {
    return (Emission){emission->parde, emission->header, emission->pos,
                      fold_and(emission->condition, condition), NULL};
}

static void emit_value(Emission *emission, Expr *value, uint32_t offset) {
    value = assuming(value, emission->condition, true);
    const bool has_checksum = expr_contains_op(value, OP_CALL);
    if (has_checksum && offset % 8)
        diag_fatal(EXIT_PROGRAM, emission->pos, "a checksum in %s must start at a whole byte",
                   emission->header->name);
    if (has_checksum && value->op == OP_MUX) {
        Emission taken = narrower(emission, value->args.at[0]),
                 other = narrower(emission, fold_not(value->args.at[0]));
        emit_value(&taken, value->args.at[1], offset);
        emit_value(&other, value->args.at[2], offset);
    } else if (expr_is_call(value, METHOD_UPDATE)) {
        add_part(emission, convert_checksum(emission->parde, value, emission->header, emission->pos));
    } else {
        add_part(emission, value_in_field(emission->parde, value, emission->pos));
    }
}

static void emit_chunks(const Emission *emission, const Chunks *chunks, Expr *when) {
    uint32_t start = 0;
    FOR_EACH (uint32_t, end, chunks->ends) {
        Emission piece = {emission->parde, emission->header, emission->pos,
                          fold_and(when, expr_field(chunks->flags.at[end_index])), NULL};
        add_part(&piece, expr_field_slice(chunks->data, chunks->data->width - end, end - start));
        start = end;
    }
}

static const Chunks *chunks_of(const Parde *parde, const Field *field) {
    FOR_EACH (const Chunks *, chunks, parde->varbits)
        if (chunks->data == field)
            return chunks;
    return NULL;
}

static void check_whole_bytes(const Header *header, Pos pos) {
    const uint32_t width = header_bits(header);
    if (width % 8)
        diag_fatal(EXIT_PROGRAM, pos,
                   "header %s has %u bits, but the deparser emits whole bytes; add %u bits of @padding",
                   header->name, width, 8 - width % 8);
}

static void emit_header(Deparse *deparse, const Stmt *stmt, Expr *condition) {
    Parde *parde = deparse->parde;
    const Header *header = stmt->header;
    Expr *valid = values_get(&deparse->values, header->valid);
    check_whole_bytes(header, stmt->pos);
    if (valid->op == OP_FIELD && !is_marked(&parde->is_set, valid->field))
        return;
    condition = assuming(condition, valid, true);
    Emission emission = {parde, header, stmt->pos, fold_and(valid, condition), NULL};
    if (expr_is_number(emission.condition, 0))
        return;
    uint32_t offset = 0;
    FOR_EACH (Field *, field, header->fields) {
        const Chunks *chunks = chunks_of(parde, field);
        mark(&parde->is_emitted, field);
        if (chunks)
            emit_chunks(&emission, chunks, valid->op == OP_FIELD ? condition : emission.condition);
        else if (field->is_padding && !is_marked(&parde->is_set, field))
            add_part(&emission, MAKE(Expr, .op = OP_ANY, .width = field->width));
        else
            emit_value(&emission, values_get(&deparse->values, field), offset);
        offset += field->width;
    }
}

static void run_call(Deparse *deparse, const Stmt *stmt, Expr *condition) {
    if (stmt->method != METHOD_EMIT)
        diag_fatal(EXIT_PROGRAM, stmt->pos, "a deparser cannot call %s.%s", stmt->unit->name,
                   Method_name(stmt->method));
    SetCall call = {
        .call = stmt, .condition = condition, .session = values_apply(&deparse->values, stmt->index)};
    FOR_EACH (Expr *, arg, stmt->args)
        PUSH(call.data, assuming(values_apply(&deparse->values, arg), condition, true));
    PUSH(deparse->calls, call);
}

static void run_assignment(Deparse *deparse, const Stmt *stmt, Expr *condition) {
    if (stmt->target->op != OP_FIELD || stmt->target->field->is_intrinsic)
        diag_fatal(EXIT_PROGRAM, stmt->pos, "a deparser cannot write this; do it in the control");
    Expr *value = assuming(values_apply(&deparse->values, stmt->value), condition, true);
    values_set(&deparse->values, stmt->target,
               fold_mux(condition, value, values_apply(&deparse->values, stmt->target)));
}

static void run_block(Deparse *deparse, StmtList stmts, Expr *path) {
    FOR_EACH (const Stmt *, stmt, stmts) {
        Expr *condition = fold_and(deparse->is_running, path);
        switch (stmt->kind) {
        case STMT_EMIT: emit_header(deparse, stmt, condition); break;
        case STMT_CALL: run_call(deparse, stmt, condition); break;
        case STMT_ASSIGN: run_assignment(deparse, stmt, condition); break;
        case STMT_BLOCK: run_block(deparse, stmt->body, path); break;
        case STMT_EXIT: deparse->is_running = fold_and(deparse->is_running, fold_not(path)); break;
        case STMT_IF: {
            Expr *test = assuming(values_apply(&deparse->values, stmt->value), path, true);
            run_block(deparse, stmt->body, fold_and(path, test));
            run_block(deparse, stmt->otherwise, fold_and(path, fold_not(test)));
            break;
        }
        default:
            diag_fatal(EXIT_PROGRAM, stmt->pos, "a deparser cannot %s; do that in the control",
                       StmtKind_name(stmt->kind));
        }
    }
}

static void list_intrinsics(const Parde *parde) {
    FOR_EACH (Field *, field, parde->pipe->fields) {
        DeparserInput input;
        if (field->gress == parde->thread->gress && is_marked(&parde->is_set, field) &&
            deparser_input(parde->chip, field, &input) && input.assembler)
            PUSH(parde->thread->deparser->intrinsics, field);
    }
}

void convert_deparser(Parde *parde) {
    Thread *thread = parde->thread;
    Deparse deparse = {.parde = parde, .is_running = expr_number(1, 1)};
    thread->deparser = NEW(Deparser);
    run_block(&deparse, thread->deparser_body, deparse.is_running);
    thread->deparser_body = (StmtList){0};
    for (uint32_t kind = 0; kind < FILLER_KINDS; kind++)
        emit_chunks(&(Emission){.parde = parde, .pos = thread->pos}, &parde->fillers[kind],
                    expr_number(1, 1));
    exclude_absent_inputs(parde);
    convert_field_sets(parde, deparse.calls);
    complete_mirrors(parde);
    list_intrinsics(parde);
    add_input_flags(parde);
}
