// Scopes. P4 declares before it uses, so the parser binds each name as it meets it.
#include "parser.h"

typedef struct Binding {
    Decl *decl;
    uint32_t scope;
    struct Binding *hidden;
} Binding;

void scope_open(SyntaxParser *p) {
    p->scope++;
}

void scope_close(SyntaxParser *p) {
    for (; p->bound.len && LAST(p->bound)->binding->scope == p->scope; p->bound.len--)
        LAST(p->bound)->binding = LAST(p->bound)->binding->hidden;
    p->scope--;
}

static bool can_overload(const Decl *a, const Decl *b) {
    return a->kind == b->kind && (a->kind == DECL_FUNCTION || a->kind == DECL_CONSTRUCTOR);
}

static void report_duplicate(const Decl *decl, const Decl *earlier) {
    diag_error(decl->pos, "'%s' is already declared here; give one of them another name", decl->name->text);
    diag_note(earlier->pos, "this is the earlier '%s'", earlier->name->text);
}

void declare(SyntaxParser *p, Decl *decl) {
    Binding *earlier = decl->name->binding;
    if (!earlier || earlier->scope != p->scope) {
        if (earlier && earlier->decl->kind == DECL_PARAMETER && decl->kind == DECL_VARIABLE)
            diag_warning(decl->pos, "shadow",
                         "this variable hides the parameter '%s', which does not see what is written to it",
                         decl->name->text);
        decl->name->binding = MAKE(Binding, decl, p->scope, earlier);
        PUSH(p->bound, decl->name);
        return;
    }
    if (can_overload(decl, earlier->decl))
        decl->overload = earlier->decl;
    else
        report_duplicate(decl, earlier->decl);
    earlier->decl = decl;
}

void index_member(Decl *owner, Decl *member) {
    Decl *earlier = decl_member(owner, member->name);
    if (earlier && can_overload(member, earlier))
        member->overload = earlier;
    else if (earlier)
        report_duplicate(member, earlier);
    map_put(&owner->member_index, member->name->text, member);
}

void add_member(Decl *owner, Decl *member) {
    member->owner = owner;
    member->index = owner->members.len;
    PUSH(owner->members, member);
    index_member(owner, member);
}

Decl *lookup(const Name *name) {
    return name->binding ? name->binding->decl : NULL;
}

Decl *lookup_global(const Name *name) {
    const Binding *binding = name->binding;
    while (binding && binding->scope > 0)
        binding = binding->hidden;
    return binding ? binding->decl : NULL;
}
