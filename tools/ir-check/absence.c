#include "absence.h"

static const Header *validated_by(const Expr *bits) {
    const Header *header = bits && bits->op == OP_FIELD ? bits->field->header : NULL;
    return header && header->valid == bits->field ? header : NULL;
}

// Those that the state or any after it extracts.
static Set headers_from(const Absence *absence, Set *known, const State *state) {
    if (known[state->id].words)
        return known[state->id];
    const Set headers = known[state->id] = set_new(absence->pipe->headers.len + 1);
    FOR_EACH (const Stmt *, stmt, state->body)
        if (validated_by(stmt->target))
            set_add(headers, validated_by(stmt->target)->id);
    return headers;
}

static void find_parsed_together(const Absence *absence) {
    Set *later = NEW_ARRAY(Set, absence->pipe->states.len);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (const State *, state, absence->pipe->states)
            FOR_EACH (const Transition *, transition, state->transitions) {
                const Set own = headers_from(absence, later, state);
                const Set next = transition->next ? headers_from(absence, later, transition->next) : own;
                has_grown |= !set_includes(own, next);
                set_unite(own, next);
            }
    }
    FOR_EACH (const State *, state, absence->pipe->states)
        FOR_EACH (const Stmt *, stmt, state->body)
            if (validated_by(stmt->target))
                set_unite(absence->parsed_with[validated_by(stmt->target)->id],
                          headers_from(absence, later, state));
}

Absence absence_of(const Pipe *pipe) {
    const uint32_t room = pipe->headers.len + 1;
    const Absence absence = {pipe, NEW_ARRAY(Set, room), set_new(room), set_new(room)};
    FOR_EACH (const Header *, header, pipe->headers)
        absence.parsed_with[header->id] = set_new(room);
    find_parsed_together(&absence);
    FOR_EACH (const Table *, table, pipe->tables)
        FOR_EACH (const Action *, action, table->actions)
            FOR_EACH (const Stmt *, stmt, action->body) {
                const Header *header = validated_by(stmt->target);
                if (header)
                    set_add(absence.changed, header->id);
                if (header &&
                    !(stmt->value && stmt->value->op == OP_CONST && bits_is_zero(stmt->value->value)))
                    set_add(absence.added, header->id);
            }
    return absence;
}

void add_absent_headers(const Absence *absence, const Expr *condition, bool holds, Set absent) {
    for (uint32_t i = 0;
         (condition->op == OP_NOT || condition->op == (holds ? OP_AND : OP_OR)) && i < condition->args.len;
         i++)
        add_absent_headers(absence, condition->args.at[i], holds != (condition->op == OP_NOT), absent);
    const Header *tested = validated_by(condition);
    if (tested && !holds && !set_has(absence->changed, tested->id))
        set_add(absent, tested->id);
    if (!tested || !holds || set_has(absence->added, tested->id))
        return;
    FOR_EACH (const Header *, other, absence->pipe->headers)
        if (!set_has(absence->parsed_with[tested->id], other->id) &&
            !set_has(absence->parsed_with[other->id], tested->id) && !set_has(absence->added, other->id))
            set_add(absent, other->id);
}
