// The lowering's state: limits, the list that statements go to, and frames.
#include "lower.h"

Lowering lowering;
Cursor here;

void refuse(Pos pos, const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    diag_fatal(EXIT_PROGRAM, pos, "%s", message);
}

void count_expansion(void) {
    if (++lowering.expansion > MAX_EXPANSION)
        refuse(lowering.pos,
               "once its calls and loops are expanded, the program is over the limit of %d fields, "
               "expressions and statements",
               MAX_EXPANSION);
}

void descend(Pos pos) {
    count_expansion();
    if (++lowering.depth > MAX_INLINED_NESTING)
        refuse(pos, "with the calls that lead here, this is nested deeper than the limit of %d",
               MAX_INLINED_NESTING);
}

void ascend(void) {
    lowering.depth--;
}

void emit(Stmt *stmt) {
    count_expansion();
    PUSH(*here.out, stmt);
}

StmtList take_from(uint32_t start) {
    StmtList taken = {0};
    for (uint32_t i = start; i < here.out->len; i++)
        PUSH(taken, here.out->at[i]);
    here.out->len = start;
    return taken;
}

Frame *frame_new(Frame *outer, const Substitution *generics) {
    Frame *frame = MAKE(Frame, .outer = outer);
    if (!generics)
        return frame;
    frame->generics.variables = generics->variables;
    FOR_EACH (const P4Type *, type, generics->types)
        PUSH(frame->generics.types, type ? concrete(type) : NULL);
    return frame;
}

void bind(const Decl *decl, const Value *value) {
    map_put_by_address(&here.frame->values, decl, (void *)value);
}

const Value *bound_value(const Decl *decl) {
    for (const Frame *frame = here.frame; frame; frame = frame->outer) {
        const Value *value = map_get_by_address(&frame->values, decl);
        if (value)
            return value;
    }
    return NULL;
}

// An extern with memory is one for the whole pipe. The others hold fields, so each thread has its own.
static bool is_shared(const Value *value) {
    if (value->parts.len)
        return is_shared(value->parts.at[0]);
    const Extern *unit = value->instance ? value->instance->unit : NULL;
    return unit && unit->api && unit->spec->kind != EXTERN_HASH;
}

static const Value *declare_global(const Decl *decl) {
    const Value *value = map_get_by_address(&lowering.shared_globals, decl);
    if (value)
        return value;
    const Cursor outer = here;
    here.frame = lowering.globals;
    lower_declaration(decl);
    value = bound_value(decl);
    here = outer;
    if (value && is_shared(value))
        map_put_by_address(&lowering.shared_globals, decl, (void *)value);
    return value;
}

const Value *value_of_decl(const Decl *decl) {
    const Value *value =
        decl->owner ? bound_value(decl) : map_get_by_address(&lowering.globals->values, decl);
    if (!value && !decl->owner)
        value = declare_global(decl);
    if (!value)
        refuse(lowering.pos, "'%s' has no value here", decl->name->text);
    return value;
}

const P4Type *concrete(const P4Type *type) {
    for (const Frame *frame = here.frame; frame && type->is_generic; frame = frame->outer)
        type = substitute(type, &frame->generics);
    return type;
}
