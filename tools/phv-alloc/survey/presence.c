// Which headers one packet can have together. A header is present from the moment that it is extracted, made
// valid or written, to the end: its fields may well be read after it is made invalid.
#include "pipefit/expr.h"
#include "survey.h"

typedef struct {
    Survey *survey;
    Set lingering;    // the headers that may be present though a test finds them invalid
    uint32_t *guards; // by header: how many of the tests around this point show that it is valid
} Presence;

static void arrive(const Presence *presence, Set present, const Header *header) {
    Set *together = presence->survey->together;
    set_add(present, header->id);
    if (set_includes(together[header->id], present))
        return;
    set_unite(together[header->id], present);
    FOR_EACH_MEMBER (other, present)
        set_add(together[other], header->id);
}

static void start_thread(const Presence *presence, const Thread *thread, Set present) {
    const Survey *survey = presence->survey;
    FOR_EACH (const Header *, header, survey->pipe->headers)
        if (header->gress == thread->gress)
            set_unite(present, survey->validity.parsed_with[header->id]);
}

static void refine(const Presence *presence, Set present, const Expr *condition, bool holds) {
    const Implied implied = implied_by(condition, holds);
    FOR_EACH (const Header *, header, implied.valid)
        set_intersect(present, presence->survey->together[header->id]);
    FOR_EACH (const Header *, header, implied.invalid)
        if (!set_has(presence->lingering, header->id) && presence->survey->licence != TRUST_NOTHING)
            set_remove(present, header->id);
}

static bool sets_valid(const Stmt *stmt) {
    return stmt->kind != STMT_ASSIGN || stmt->value->op != OP_CONST || !bits_is_zero(stmt->value->value);
}

static void pass_access(const Presence *presence, Set present, Access access) {
    const Field *field = access.bits->field;
    const Header *header = field->header;
    const bool writes = access.kind == ACCESS_WRITE;
    if (!header)
        return;
    if (writes && !presence->guards[header->id])
        set_add(presence->lingering, header->id);
    if (header->valid == field ? writes && sets_valid(access.stmt)
                               : writes || presence->survey->licence == TRUST_NOTHING)
        arrive(presence, present, header);
}

static void walk(const Presence *presence, StmtList stmts, Set present);

static void walk_outcome(const Presence *presence, const Stmt *apply, bool holds, Set present) {
    const Implied implied = implied_by(apply->table->condition, holds);
    FOR_EACH (const Header *, header, implied.valid)
        presence->guards[header->id]++;
    walk(presence, body_on(apply, holds), present);
    FOR_EACH (const Header *, header, implied.valid)
        presence->guards[header->id]--;
}

static void walk_gateway(const Presence *presence, const Stmt *apply, Set present) {
    const Set otherwise = set_copy(present);
    refine(presence, present, apply->table->condition, true);
    refine(presence, otherwise, apply->table->condition, false);
    FOR_EACH (Access, access, presence->survey->graph->links[apply->table->id].accesses)
        pass_access(presence, present, access);
    walk_outcome(presence, apply, true, present);
    walk_outcome(presence, apply, false, otherwise);
    set_unite(present, otherwise);
}

static void walk_table(const Presence *presence, const Stmt *apply, Set present) {
    const Survey *survey = presence->survey;
    const Table *table = apply->table;
    Set *after = NEW_ARRAY(Set, table->actions.len);
    const AccessList accesses = survey->graph->links[table->id].accesses;
    uint32_t next = 0;
    for (; next < accesses.len && !accesses.at[next].action; next++)
        pass_access(presence, present, accesses.at[next]);
    FOR_EACH (const Action *, action, table->actions) {
        after[action_index] = set_copy(present);
        for (; next < accesses.len && accesses.at[next].action == action; next++)
            pass_access(presence, after[action_index], accesses.at[next]);
    }
    for (uint32_t action = 0; action < table->actions.len; action++)
        set_unite(present, after[action]);
    FOR_EACH (const Branch *, branch, apply->branches) {
        const Set inside = set_new(survey->pipe->headers.len + 1);
        for (uint32_t action = 0; action < table->actions.len; action++)
            if (branch_can_follow(apply, branch, action))
                set_unite(inside, after[action]);
        walk(presence, branch->body, inside);
        set_unite(present, inside);
    }
}

static void walk(const Presence *presence, StmtList stmts, Set present) {
    FOR_EACH (const Stmt *, apply, stmts)
        (apply->table->condition ? walk_gateway : walk_table)(presence, apply, present);
}

static void read_at_end(const Presence *presence, Set present, const Expr *part, const Field *when) {
    if (part->op == OP_FIELD && part->field->header && part->field->header->valid != when)
        arrive(presence, present, part->field->header);
    FOR_EACH (const Expr *, arg, part->args)
        if (arg->op != OP_FIELD || !arg->field->header || !arg->field->header->gates_sums)
            read_at_end(presence, present, arg, when);
}

// A checksum takes each container once, under one flag.
static void keep_summed_apart(const Presence *presence, const Expr *part) {
    const Set summed = set_new(presence->survey->pipe->headers.len + 1);
    FOR_EACH (const Expr *, arg, part->args)
        if (arg->op == OP_FIELD && arg->field->header)
            arrive(presence, summed, arg->field->header);
    FOR_EACH_MEMBER (id, summed)
        set_unite(presence->survey->summed_with[id], summed);
}

// What a checksum takes from an absent header must be zero.
static void walk_deparser(const Presence *presence, const Deparser *deparser, Set present) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        const Set inside = set_copy(present);
        Field *valid = emit->header ? emit->header->valid : emit->when;
        refine(presence, inside, expr_field(valid), true);
        FOR_EACH (const Expr *, part, emit->parts) {
            read_at_end(presence, inside, part, valid);
            keep_summed_apart(presence, part);
        }
    }
    FOR_EACH (const FieldSet *, set, deparser->sets)
        for (uint32_t i = 0; presence->survey->licence == TRUST_NOTHING && i < set->parts.len; i++)
            read_at_end(presence, present, set->parts.at[i], NULL);
}

void find_presence(Survey *survey) {
    const Pipe *pipe = survey->pipe;
    const uint32_t count = pipe->headers.len + 1;
    Presence presence = {survey, set_new(count), NEW_ARRAY(uint32_t, count)};
    survey->together = NEW_ARRAY(Set, count);
    survey->summed_with = NEW_ARRAY(Set, count);
    FOR_EACH (const Header *, header, pipe->headers) {
        survey->together[header->id] = set_copy(survey->validity.parsed_with[header->id]);
        survey->summed_with[header->id] = set_new(count);
        if (need_of(survey, header->valid)->writers.len)
            set_add(presence.lingering, header->id);
    }
    FOR_EACH (const Thread *, thread, pipe->threads) {
        const Set present = set_new(count);
        start_thread(&presence, thread, present);
        walk(&presence, thread->control, present);
        if (thread->deparser)
            walk_deparser(&presence, thread->deparser, present);
    }
}
