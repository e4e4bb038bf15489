// Evaluates the arguments of annotations, and holds those that the language defines to their forms.
#include "check.h"

// Any other annotation may hold words that are no P4, so its mistakes only leave it without values.
static void check_quietly(AstExpr *value) {
    const bool was_quiet = checking.is_quiet;
    checking.is_quiet = true;
    if (check_expr(value)->kind == P4_UNKNOWN)
        value->is_static = false;
    checking.is_quiet = was_quiet;
}

static void check_structured(const AstAnnotation *annotation, AstAnnotationList siblings) {
    FOR_EACH (const AstAnnotation *, other, siblings)
        if (other != annotation && other->name == annotation->name) {
            type_error(annotation->pos, "the structured annotation @%s must be the only one of its name here",
                       annotation->name->text);
            return;
        }
    Map keys = {0};
    FOR_EACH (const AstItem *, item, annotation->items) {
        if (check_expr(item->value)->kind != P4_UNKNOWN && !item->value->is_static)
            type_error(item->value->pos, "a structured annotation holds only constants");
        if (!item->name != !annotation->items.at[0]->name)
            type_error(item->value->pos, "either every value of an annotation has a name, or none has");
        if (item->name && map_get_by_address(&keys, item->name))
            type_error(item->value->pos, "the key '%s' is given twice", item->name->text);
        map_put_by_address(&keys, item->name, item->value);
    }
}

static bool takes_one_string(const Name *name) {
    return name_is(name, "name") || name_is(name, "deprecated") || name_is(name, "noWarn");
}

void check_annotations(AstAnnotationList annotations) {
    FOR_EACH (AstAnnotation *, annotation, annotations) {
        if (annotation->is_structured)
            check_structured(annotation, annotations);
        else
            FOR_EACH (AstItem *, item, annotation->items)
                check_quietly(item->value);
        if (takes_one_string(annotation->name) &&
            (annotation->items.len != 1 || !annotation->items.at[0]->value->text))
            type_error(annotation->pos, "@%s takes one string", annotation->name->text);
    }
}
