// The fields that a snapshot shows: those of a control's parameters.
#include "catalog.h"

typedef struct {
    Symbol *snapshot;
    SnapshotNumbering *numbering;
    bool shows_validity;
} FieldWalk;

static void add_field(const FieldWalk *walk, const char *name, uint32_t width) {
    void **id = map_slot(&walk->numbering->ids, name, strlen(name));
    if (!*id)
        *id = MAKE(uint32_t, ++walk->numbering->count);
    PUSH(walk->snapshot->fields, (SnapshotField){name, *(uint32_t *)*id, width});
}

// Booleans, varbits and enums without a base are not shown.
static void walk_type(const FieldWalk *walk, const Type *type, const char *name) {
    enum { MAX_SNAPSHOT_FIELDS = 1 << 21 };
    if (walk->snapshot->fields.len > MAX_SNAPSHOT_FIELDS)
        diag_usage("the IR is not valid: a control's parameters have too many fields");
    if (type->kind == TYPE_BITS || type->kind == TYPE_SIGNED || type->is_serializable)
        add_field(walk, name, type->width);
    if (type->kind == TYPE_HEADER && walk->shows_validity)
        add_field(walk, text_format("%s.$valid", name), 1);
    FOR_EACH (const TypeMember *, member, type->members) {
        const Annotation *renamed = annotation_find(member->annotations, "name");
        const char *own = renamed && renamed->args.len ? renamed->args.at[0] : member->name;
        if (member->type && *own == '[')
            walk_type(walk, member->type, text_format("%s$%.*s", name, (int)strcspn(own + 1, "]"), own + 1));
        else if (member->type)
            walk_type(walk, member->type, text_format("%s.%s", name, own + (*own == '.')));
    }
}

void list_snapshot_fields(Symbol *snapshot, SnapshotNumbering *numbering) {
    FieldWalk walk = {.snapshot = snapshot, .numbering = numbering};
    FOR_EACH (const Parameter *, parameter, snapshot->control->parameters) {
        walk.shows_validity = parameter_index == 0;
        if (parameter->type)
            walk_type(&walk, parameter->type, parameter->name);
    }
}
