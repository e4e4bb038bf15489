// Mutual exclusion of headers: a forward data-flow walk that finds which headers one packet can have
// together. It starts from the parser's paths, follows the control, and fills in `coexists_with` and
// `summed_with`. Headers that never coexist can be overlaid with no ordering of tables.
//
// A header counts as present from the moment that it is extracted, made valid or written, to the end, since
// its fields may well be read after it is made invalid.
#include "analysis.h"
#include "pipefit/expr.h"

typedef struct {
    Analysis *analysis;
    Set written_while_invalid; // the headers that may be present though a test finds them invalid
    uint32_t *guards;          // by header: how many of the tests around this point show that it is valid
} ExclusionWalk;

// Adds the header to those that are present, and records that it coexists with them.
static void mark_present(const ExclusionWalk *walker, Set present, const Header *header) {
    Set *coexists_with = walker->analysis->coexists_with;
    set_add(present, header->id);
    if (set_includes(coexists_with[header->id], present))
        return;
    set_unite(coexists_with[header->id], present);
    FOR_EACH_MEMBER (other, present)
        set_add(coexists_with[other], header->id);
}

static void start_thread(const ExclusionWalk *walker, const Thread *thread, Set present) {
    const Analysis *analysis = walker->analysis;
    FOR_EACH (const Header *, header, analysis->pipe->headers)
        if (header->gress == thread->gress)
            set_unite(present, analysis->validity.parsed_with[header->id]);
}

// Removes from `present` the headers that this outcome of a condition rules out.
static void refine(const ExclusionWalk *walker, Set present, const Expr *condition, bool holds) {
    const Implied implied = implied_by(condition, holds);
    FOR_EACH (const Header *, header, implied.valid)
        set_intersect(present, walker->analysis->coexists_with[header->id]);
    FOR_EACH (const Header *, header, implied.invalid)
        if (!set_has(walker->written_while_invalid, header->id) &&
            walker->analysis->invalid_reads != READS_ISOLATED)
            set_remove(present, header->id);
}

static bool sets_valid(const Stmt *stmt) {
    return stmt->kind != STMT_ASSIGN || stmt->value->op != OP_CONST || !bits_is_zero(stmt->value->value);
}

static void visit_access(const ExclusionWalk *walker, Set present, Access access) {
    const Field *field = access.bits->field;
    const Header *header = field->header;
    const bool writes = access.kind == ACCESS_WRITE;
    if (!header)
        return;
    if (writes && !walker->guards[header->id])
        set_add(walker->written_while_invalid, header->id);
    bool needs_bits = writes || walker->analysis->invalid_reads == READS_ISOLATED;
    if (field == header->valid)
        needs_bits = writes && sets_valid(access.stmt);
    if (needs_bits)
        mark_present(walker, present, header);
}

static void walk(const ExclusionWalk *walker, StmtList stmts, Set present);

static void walk_outcome(const ExclusionWalk *walker, const Stmt *apply, bool holds, Set present) {
    const Implied implied = implied_by(apply->table->condition, holds);
    FOR_EACH (const Header *, header, implied.valid)
        walker->guards[header->id]++;
    walk(walker, body_on(apply, holds), present);
    FOR_EACH (const Header *, header, implied.valid)
        walker->guards[header->id]--;
}

static void walk_gateway(const ExclusionWalk *walker, const Stmt *apply, Set present) {
    const Set otherwise = set_copy(present);
    refine(walker, present, apply->table->condition, true);
    refine(walker, otherwise, apply->table->condition, false);
    FOR_EACH (Access, access, walker->analysis->graph->links[apply->table->id].accesses)
        visit_access(walker, present, access);
    walk_outcome(walker, apply, true, present);
    walk_outcome(walker, apply, false, otherwise);
    set_unite(present, otherwise);
}

static void walk_table(const ExclusionWalk *walker, const Stmt *apply, Set present) {
    const Analysis *analysis = walker->analysis;
    const Table *table = apply->table;
    Set *after = NEW_ARRAY(Set, table->actions.len);
    const AccessList accesses = analysis->graph->links[table->id].accesses;
    uint32_t next = 0;
    for (; next < accesses.len && !accesses.at[next].action; next++)
        visit_access(walker, present, accesses.at[next]);
    FOR_EACH (const Action *, action, table->actions) {
        after[action_index] = set_copy(present);
        for (; next < accesses.len && accesses.at[next].action == action; next++)
            visit_access(walker, after[action_index], accesses.at[next]);
    }
    for (uint32_t action = 0; action < table->actions.len; action++)
        set_unite(present, after[action]);
    FOR_EACH (const Branch *, branch, apply->branches) {
        const Set inside = set_new(analysis->pipe->headers.len + 1);
        for (uint32_t action = 0; action < table->actions.len; action++)
            if (branch_can_follow(apply, branch, action))
                set_unite(inside, after[action]);
        walk(walker, branch->body, inside);
        set_unite(present, inside);
    }
}

static void walk(const ExclusionWalk *walker, StmtList stmts, Set present) {
    FOR_EACH (const Stmt *, apply, stmts) {
        if (apply->table->condition)
            walk_gateway(walker, apply, present);
        else
            walk_table(walker, apply, present);
    }
}

// The deparser reads `part` under the flag `when`. A header that this flag does not guard needs its bits
// then.
static void read_at_end(const ExclusionWalk *walker, Set present, const Expr *part, const Field *when) {
    if (part->op == OP_FIELD && part->field->header && part->field->header->valid != when)
        mark_present(walker, present, part->field->header);
    FOR_EACH (const Expr *, arg, part->args)
        if (arg->op != OP_FIELD || !arg->field->header || !arg->field->header->gates_sums)
            read_at_end(walker, present, arg, when);
}

// A checksum takes each container once, under one flag, so the headers that it covers may not be overlaid.
static void keep_summed_apart(const ExclusionWalk *walker, const Expr *part) {
    const Set summed = set_new(walker->analysis->pipe->headers.len + 1);
    FOR_EACH (const Expr *, arg, part->args)
        if (arg->op == OP_FIELD && arg->field->header)
            mark_present(walker, summed, arg->field->header);
    FOR_EACH_MEMBER (id, summed)
        set_unite(walker->analysis->summed_with[id], summed);
}

// What a checksum takes from an absent header must be zero.
static void walk_deparser(const ExclusionWalk *walker, const Deparser *deparser, Set present) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        const Set inside = set_copy(present);
        Field *valid = emit->header ? emit->header->valid : emit->when;
        refine(walker, inside, expr_field(valid), true);
        FOR_EACH (const Expr *, part, emit->parts) {
            read_at_end(walker, inside, part, valid);
            keep_summed_apart(walker, part);
        }
    }
    FOR_EACH (const FieldSet *, set, deparser->sets)
        for (uint32_t i = 0; walker->analysis->invalid_reads == READS_ISOLATED && i < set->parts.len; i++)
            read_at_end(walker, present, set->parts.at[i], NULL);
}

void find_header_exclusion(Analysis *analysis) {
    const Pipe *pipe = analysis->pipe;
    const uint32_t count = pipe->headers.len + 1;
    ExclusionWalk walker = {analysis, set_new(count), NEW_ARRAY(uint32_t, count)};
    analysis->coexists_with = NEW_ARRAY(Set, count);
    analysis->summed_with = NEW_ARRAY(Set, count);
    FOR_EACH (const Header *, header, pipe->headers) {
        analysis->coexists_with[header->id] = set_copy(analysis->validity.parsed_with[header->id]);
        analysis->summed_with[header->id] = set_new(count);
        if (field_info(analysis, header->valid)->writers.len)
            set_add(walker.written_while_invalid, header->id);
    }
    FOR_EACH (const Thread *, thread, pipe->threads) {
        const Set present = set_new(count);
        start_thread(&walker, thread, present);
        walk(&walker, thread->control, present);
        if (thread->deparser)
            walk_deparser(&walker, thread->deparser, present);
    }
}
