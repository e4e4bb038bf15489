// Annotations that stand for an argument of an extern's constructor, or for the kind of a key.
#include "lower.h"

enum { SETTING_BITS = 32, GREATEST_COLOR = 255 };

// Replaces the setting, if the extern has it already.
static void put_setting(ExternSpec *spec, const char *name, uint32_t value) {
    Setting *setting = (Setting *)setting_find(spec, name);
    if (!setting) {
        setting = MAKE(Setting, .name = name);
        PUSH(spec->settings, setting);
    }
    setting->values = (BitsList){0};
    PUSH(setting->values, bits_of(SETTING_BITS, value));
}

static void take_colors(Extern *meter) {
    static const char *const COLORS[] = {"green", "yellow", "red"};
    for (size_t i = 0; i < COUNT_OF(COLORS); i++) {
        const Annotation *color = annotation_find(meter->annotations, COLORS[i]);
        if (color && annotation_number(color, 0) > GREATEST_COLOR)
            refuse(color->pos, "a meter's colour has 8 bits, so @%s can be at most %d", color->name,
                   GREATEST_COLOR);
        if (color)
            put_setting(meter->spec, color->name, annotation_number(color, 0));
    }
}

void take_extern_annotations(Extern *unit) {
    const ExternKind kind = unit->spec->kind;
    if (kind == EXTERN_METER)
        take_colors(unit);
    if ((kind == EXTERN_METER || kind == EXTERN_COUNTER) &&
        annotation_find(unit->annotations, "true_egress_accounting"))
        put_setting(unit->spec, "true_egress_accounting", true);
}

static void take_group_count(const Instance *selector, const Annotation *annotation, const char *parameter) {
    if (!annotation)
        return;
    ExternSpec *spec = selector->unit->spec;
    const uint32_t count = annotation_number(annotation, 0);
    if (!count)
        refuse(annotation->pos, "@%s must be at least 1", annotation->name);
    if (selector->has_own_profile)
        put_setting(spec, parameter, count);
    else if (count != setting_value(spec, parameter, count))
        diag_warning(annotation->pos, "ignore-prop",
                     "@%s is ignored, since the constructor of '%s' gives its %s", annotation->name,
                     selector->name, parameter);
}

void take_selector_annotations(const Instance *selector, AnnotationList annotations) {
    take_group_count(selector, annotation_find(annotations, "selector_max_group_size"), "max_group_size");
    take_group_count(selector, annotation_find(annotations, "selector_num_max_groups"), "num_groups");
    const Annotation *scrambles = annotation_find(annotations, "selector_enable_scramble");
    if (scrambles && !CONTAINS(selector->unit->annotations, scrambles)) {
        AnnotationList own = {0}; // the control plane's list stays as it is
        APPEND(own, selector->unit->annotations);
        PUSH(own, (Annotation *)scrambles);
        selector->unit->annotations = own;
    }
}

void take_partition_annotation(Table *table, ApiTable *api) {
    const Annotation *annotation = annotation_find(table->annotations, "atcam_partition_index");
    if (!annotation)
        return;
    FOR_EACH (Key *, key, table->keys)
        if (annotation->args.len && text_equal(key->name, annotation->args.at[0]) &&
            (key->match == MATCH_EXACT || key->match == MATCH_PARTITION)) {
            key->match = api->keys.at[key_index]->match = MATCH_PARTITION;
            return;
        }
    refuse(annotation->pos, "@atcam_partition_index must name an exact key of this table");
}
