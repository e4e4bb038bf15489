// A module's features, and the equality by which its types are merged.
#include "pipefit/ir.h"

bool module_has_feature(const Module *module, const char *feature) {
    return text_is_listed(module->features, feature);
}

void module_set_feature(Module *module, const char *feature, bool present) {
    TextList kept = {0};
    FOR_EACH (const char *, other, module->features)
        if (!text_equal(other, feature))
            PUSH(kept, other);
    if (present)
        PUSH(kept, feature);
    module->features = kept;
}

static bool annotations_equal(AnnotationList a, AnnotationList b) {
    if (a.len != b.len)
        return false;
    for (uint32_t i = 0; i < a.len; i++)
        if (!text_equal(a.at[i]->name, b.at[i]->name) || !text_equal(a.at[i]->source, b.at[i]->source))
            return false;
    return true;
}

static bool members_equal(const TypeMember *a, const TypeMember *b) {
    return text_equal(a->name, b->name) && a->type == b->type && bits_equal(a->value, b->value) &&
           annotations_equal(a->annotations, b->annotations);
}

bool type_equal(const Type *a, const Type *b) {
    if (a->kind != b->kind || a->width != b->width || a->is_serializable != b->is_serializable ||
        a->members.len != b->members.len || !text_equal(a->name, b->name))
        return false;
    for (uint32_t i = 0; i < a->members.len; i++)
        if (!members_equal(a->members.at[i], b->members.at[i]))
            return false;
    return annotations_equal(a->annotations, b->annotations);
}
