// Names and short descriptions of tables, dependencies and parser transitions, for messages, reports and
// graphs.
#include "pipefit/describe.h"

#include "pipefit/expr.h"
#include "pipefit/stmt.h"

const char *table_public_name(const Table *table) {
    return table->api ? table->api->name : table->name;
}

const char *extern_public_name(const Extern *unit) {
    return unit->api ? unit->api->name : unit->name;
}

const char *place_text(Pos pos) {
    if (!pos.file)
        return "no source line";
    const char *slash = strrchr(pos.file, '/');
    const char *name = slash ? slash + 1 : pos.file;
    return text_format("%s:%u", name, pos.line);
}

// "spill of hdr.ipv4.ttl and 2 more", or NULL for a table of the program's own.
static const char *housekeeping_text(const Table *table) {
    if (!table->is_housekeeping || !table->actions.len)
        return NULL;
    const StmtList body = table->actions.at[0]->body;
    if (!body.len || !body.at[0]->target || !body.at[0]->value)
        return NULL;
    const Stmt *first = body.at[0];
    const char *more = body.len > 1 ? text_format(" and %u more", body.len - 1) : "";
    if (stmt_spills(first))
        return text_format("spill of %s%s", expr_text(first->value, NULL), more);
    const char *purpose = first->value->op == OP_CONST ? "clearing" : "return";
    return text_format("%s of %s%s", purpose, expr_text(first->target, NULL), more);
}

const char *table_text(const Table *table) {
    const char *housekeeping = housekeeping_text(table);
    const char *kind = "the statement";
    if (table->condition)
        kind = "the condition";
    else if (housekeeping)
        kind = text_format("the %s", housekeeping);
    else if (table->api || table->keys.len)
        kind = text_format("table %s", table->name);
    return text_format("%s (%s)", kind, place_text(table->pos));
}

const char *table_label(const Table *table) {
    if (table->condition)
        return text_format("if (%s)", expr_text(table->condition, NULL));
    if (table->api || table->keys.len)
        return table->name;
    const char *housekeeping = housekeeping_text(table);
    if (housekeeping)
        return housekeeping;
    FOR_EACH (const Action *, action, table->actions)
        FOR_EACH (const Stmt *, stmt, action->body) {
            if (stmt->target)
                return text_format("%s = ...", expr_text(stmt->target, NULL));
            if (stmt->unit)
                return text_format("%s.%s()", stmt->unit->name, Method_name(stmt->method));
        }
    return table->name;
}

const char *link_text(const Dependency *link) {
    static const char *const VERBS[] = {[DEPEND_ANTI] = "overwrites",
                                        [DEPEND_OUTPUT] = "also writes",
                                        [DEPEND_ACTION] = "reads",
                                        [DEPEND_MATCH] = "matches or hashes"};
    if (!link->field && dependency_needs_stage(link))
        return "holds the next part of a large register";
    if (!link->field)
        return "runs only after that";
    const char *earlier_access = link->kind == DEPEND_ANTI ? "read" : "written";
    return text_format("%s %s (%s), %s at %s", VERBS[link->kind], link->field->name,
                       place_text(link->after_pos), earlier_access, place_text(link->before_pos));
}

const char *patterns_text(PatternList patterns) {
    TextList parts = {0};
    FOR_EACH (const Pattern *, pattern, patterns) {
        const char *value = bits_text(pattern->value);
        if (pattern->is_range)
            PUSH(parts, text_format("%s .. %s", value, bits_text(pattern->high)));
        else if (bits_is_zero(pattern->mask))
            PUSH(parts, "_");
        else if (bits_is_ones(pattern->mask))
            PUSH(parts, value);
        else
            PUSH(parts, text_format("%s &&& %s", value, bits_text(pattern->mask)));
    }
    return parts.len ? text_join(parts, ", ") : "default";
}

const char *transition_case(const Transition *transition) {
    return transition->value_set ? transition->value_set->name : patterns_text(transition->patterns);
}

const char *transition_target(const Transition *transition) {
    return transition->next ? transition->next->name : ParserEnd_name(transition->end);
}

static void extend_span(Span *span, const LogicalTable *logical) {
    if (!span->first)
        span->first = logical;
    span->last = logical;
}

Span *table_spans(const Pipe *pipe, const Placement *placement) {
    Span *spans = NEW_ARRAY(Span, pipe->tables.len);
    if (!placement)
        return spans;
    FOR_EACH (const LogicalTable *, logical, placement->tables) {
        if (logical->table)
            extend_span(&spans[logical->table->id], logical);
        for (uint32_t i = 0; logical->gateway && i < logical->gateway->conditions.len; i++)
            extend_span(&spans[logical->gateway->conditions.at[i]->id], logical);
    }
    return spans;
}

const char *logical_start_text(const LogicalTable *logical) {
    if (logical && logical->is_bare)
        return "in the always-run action";
    if (logical && logical->long_branch)
        return text_format("by long branch %u", logical->long_branch - 1);
    return logical && logical->always_runs ? "always runs" : NULL;
}
