// No read may see bits that another field has spoilt. Follows each thread from its parser to its deparser.
#include "contents.h"
#include "declared.h"
#include "paths.h"
#include "pipefit/access.h"
#include "pipefit/parde.h"
#include "pipefit/validity.h"

typedef struct {
    Tracker tracker;
    Contents exited; // what the actions that exit leave
    Contents at_deparser;
    Validity validity;
} Walk;

static bool is_arithmetic(const Stmt *stmt) {
    const Op op = stmt && stmt->value ? stmt->value->op : OP_CONST;
    return op == OP_ADD || op == OP_SUB || op == OP_SAT_ADD || op == OP_SAT_SUB || op == OP_MIN ||
           op == OP_MAX;
}

static void check_read(Tracker *tracker, const Content *contents, const Expr *bits, Pos pos,
                       bool needs_zeros) {
    FOR_EACH (uint32_t, place, tracker->by_field[bits->field->id]) {
        const Slice *slice = tracker->slices.at[place];
        const uint32_t mask = slice_share(slice, bits), zeros = mask && needs_zeros ? slice->zeros : 0;
        const Content content = contents[place];
        if (!((content.dirty | content.lost) & (mask | zeros)) || slice->field->is_padding)
            continue;
        const char *name = field_full_name(slice->field), *container = container_name(slice->container);
        const char *spoiler = field_full_name(tracker->facts[place].spoiler);
        if (content.lost & mask)
            breach(tracker->checker, pos, "overlay", "%s is read from %s after a write of %s has spoilt it",
                   name, container, spoiler);
        else if (content.dirty & zeros)
            breach(tracker->checker, pos, "arithmetic-zeros",
                   "the zeros beside %s in %s are spoilt by a write of %s", name, container, spoiler);
        else if (must_start_zero(tracker->checker, slice->field))
            breach(tracker->checker, pos, "stale-zero",
                   "%s must read as zero, but a write of %s leaves bits in %s", name, spoiler, container);
    }
}

static void spoil_mates(Tracker *tracker, Contents contents, const Expr *target) {
    FOR_EACH (uint32_t, place, tracker->by_field[target->field->id]) {
        const Slice *slice = tracker->slices.at[place];
        const uint32_t mask = slice_share(slice, target);
        FOR_EACH (Mate, mate, tracker->facts[place].mates)
            if (mask && mate.by_tables)
                contents_spoil(tracker, contents, mate.slice, mask | slice->scratch, slice->field);
    }
}

// Nobody may rely on the fields of a header that is not valid.
static void forget_header(const Tracker *tracker, Contents contents, const Header *header) {
    FOR_EACH (const Field *, field, header->fields)
        FOR_EACH (uint32_t, place, tracker->by_field[field->id])
            contents[place].held = contents[place].lost = 0;
}

static bool invalidates_header(const Stmt *stmt) {
    return header_validated_by(stmt->target) && stmt->value->op == OP_CONST &&
           bits_is_zero(stmt->value->value);
}

static void run_gateway(const Walk *walk, Contents contents, const Table *gateway, uint32_t outcome) {
    FOR_EACH_MEMBER (id, walk->validity.before[gateway->id])
        if (!set_has(walk->validity.after[gateway->id][outcome], id))
            forget_header(&walk->tracker, contents, walk->tracker.checker->pipe->headers.at[id]);
}

// No packet goes the way of a test that asks for headers which exclude each other.
static bool is_impossible(const Walk *walk, const Table *gateway, uint32_t outcome) {
    const Implied implied = implied_by(gateway->condition, outcome == 0);
    FOR_EACH (const Header *, header, implied.valid)
        if (!set_has(walk->validity.after[gateway->id][outcome], header->id))
            return true;
    return false;
}

static void fill(const Tracker *tracker, Contents contents, const Expr *target) {
    FOR_EACH (uint32_t, place, tracker->by_field[target->field->id]) {
        const uint32_t mask = slice_share(tracker->slices.at[place], target);
        const Content old = contents[place];
        contents[place] = (Content){old.held | mask, old.dirty & ~mask, old.lost & ~mask};
    }
}

static void run_action(Tracker *tracker, Contents contents, const Action *action) {
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_ASSIGN)
            spoil_mates(tracker, contents, stmt->target);
    FOR_EACH (const Stmt *, stmt, action->body)
        if (stmt->kind == STMT_ASSIGN) {
            fill(tracker, contents, stmt->target);
            if (invalidates_header(stmt))
                forget_header(tracker, contents, stmt->target->field->header);
        }
}

static void check_reads(Tracker *tracker, const Content *contents, const Stmt *apply) {
    const AccessList accesses = table_accesses(apply->table);
    FOR_EACH (Access, access, accesses) {
        const bool runs =
            !access.action || sequels_of(apply, (uint32_t)INDEX_OF(apply->table->actions, access.action)).len;
        if (access.kind != ACCESS_WRITE && runs)
            check_read(tracker, contents, access.bits, access.pos,
                       access.kind == ACCESS_READ && is_arithmetic(access.stmt));
    }
}

static Contents run_block(Walk *walk, Contents contents, StmtList block);

static Contents run_apply(Walk *walk, const Content *before, const Stmt *apply) {
    Tracker *tracker = &walk->tracker;
    const Table *table = apply->table;
    check_reads(tracker, before, apply);
    Contents *entering = NEW_ARRAY(Contents, apply->branches.len + 1), after = contents_new(tracker);
    for (uint32_t outcome = 0; outcome < outcome_count(table); outcome++) {
        if (table->condition && is_impossible(walk, table, outcome))
            continue;
        memcpy(after, before, tracker->slices.len * sizeof *after);
        if (table->condition)
            run_gateway(walk, after, table, outcome);
        else
            run_action(tracker, after, table->actions.at[outcome]);
        const Sequels sequels = sequels_of(apply, outcome);
        for (uint32_t i = 0; i < sequels.len; i++)
            contents_merge(tracker,
                           outcome_exits(table, outcome) ? &walk->exited
                                                         : &entering[branch_place(apply, sequels.at[i])],
                           after);
    }
    Contents joined = entering[apply->branches.len];
    FOR_EACH (const Branch *, branch, apply->branches)
        contents_merge(tracker, &joined, run_block(walk, entering[branch_index], branch->body));
    return joined;
}

static Contents run_block(Walk *walk, Contents contents, StmtList block) {
    for (uint32_t i = 0; contents && i < block.len; i++)
        contents = run_apply(walk, contents, block.at[i]);
    return contents;
}

// An input with a flag of its own is heeded only once it is written.
static void check_deparsed(const Expr *expr, void *context) {
    Walk *walk = context;
    DeparserInput input;
    if (expr->op != OP_FIELD)
        return;
    if (expr->field->flag && deparser_input(walk->tracker.checker->chip, expr->field, &input) &&
        input.starts_invalid)
        FOR_EACH (uint32_t, place, walk->tracker.by_field[expr->field->id])
            walk->at_deparser[place].dirty = 0;
    check_read(&walk->tracker, walk->at_deparser, expr, expr->field->pos, false);
}

void check_overlays(Checker *checker) {
    Walk walk = {.tracker = tracker_new(checker), .validity = validity_of(checker->pipe)};
    FOR_EACH (const Thread *, thread, checker->pipe->threads) {
        walk.exited = NULL;
        walk.at_deparser = run_block(&walk, parser_contents(&walk.tracker, thread), thread->control);
        contents_merge(&walk.tracker, &walk.at_deparser, walk.exited);
        if (thread->deparser && walk.at_deparser)
            visit_deparsed(thread->deparser, check_deparsed, &walk);
    }
}
