// The names that things have in the IR and for the control plane.
#include "lower.h"

const char *unique_name(Map *taken, const char *wanted) {
    uint32_t *uses = map_get(taken, wanted);
    const char *name = wanted;
    while (uses && map_get(taken, name))
        name = text_format("%s_%u", wanted, ++*uses);
    map_put(taken, name, NEW(uint32_t));
    return name;
}

const char *own_name(const Decl *decl) {
    const AstAnnotation *given = find_annotation(decl->annotations, "name");
    if (given && !*given->items.at[0]->value->text)
        refuse(given->pos, "a name cannot be empty");
    return given ? given->items.at[0]->value->text : decl->name->text;
}

static const char *block_path(void) {
    const Frame *frame = here.frame;
    while (frame && !frame->block)
        frame = frame->outer;
    return frame ? frame->block->name : NULL;
}

const char *qualified_name(const char *name) {
    if (*name == '.')
        return name + 1;
    const char *path = block_path();
    return path ? text_format("%s.%s", path, name) : name;
}

const char *control_plane_name(const Decl *decl) {
    const char *name = own_name(decl);
    if (decl->owner)
        return qualified_name(name);
    return name + (*name == '.');
}

const char *local_name(const char *name) {
    const char *path = block_path(), *below_top = path ? strchr(path, '.') : NULL;
    if (!below_top)
        return name;
    char *joined = text_format("%s_%s", below_top + 1, name);
    for (char *dot = joined; (dot = strchr(dot, '.'));)
        *dot = '_';
    return joined;
}

void report_name_clash(const char *name, Pos pos, Pos other) {
    diag_error(pos, "the control plane would know two things as '%s'; give one of them another name", name);
    diag_note(other, "this is the other");
}

void claim_api_name(const char *key, const char *name, Pos pos) {
    const Pos *earlier = map_get(&lowering.api_names, key);
    if (earlier)
        report_name_clash(name, pos, *earlier);
    map_put(&lowering.api_names, key, CLONE(Pos, &pos));
}
