// Checks the values of the annotations that shape a table. One that is out of range changes no packet, and
// bf-p4c takes the default for it, so it draws only a warning.
#include "annotations.h"

#define VALUE(n) (1U << (n))
#define VALUES(from, to) (VALUE((to) + 1) - VALUE(from))

static const struct {
    const char *name;
    uint32_t values; // a bit for each
    const char *text;
} RANGES[] = {
    {"idletime_precision", VALUES(1, 3) | VALUE(6), "1, 2, 3 or 6"},
    {"idletime_interval", VALUES(0, 12), "from 0 to 12"},
    {"idletime_two_way_notification", VALUES(0, 1), "0 or 1"},
    {"ways", VALUES(1, 8), "from 1 to 8"},
    {"pack", VALUES(1, 9), "from 1 to 9"},
};

static bool has_one_of(const Annotation *annotation, uint32_t values) {
    if (annotation->args.len && annotation->args.at[0][0] == '-')
        return false;
    const uint32_t value = annotation_number(annotation, 0);
    return value < 32 && values & VALUE(value);
}

static bool is_possible(const Annotation *annotation) {
    for (size_t i = 0; i < COUNT_OF(RANGES); i++) {
        if (!text_equal(annotation->name, RANGES[i].name) || has_one_of(annotation, RANGES[i].values))
            continue;
        diag_warning(annotation->pos, "ignore-prop", "@%s is ignored: it must be %s", annotation->name,
                     RANGES[i].text);
        return false;
    }
    return true;
}

void drop_impossible_annotations(Pipe *pipe) {
    FOR_EACH (Table *, table, pipe->tables) {
        AnnotationList kept = {0};
        FOR_EACH (Annotation *, annotation, table->annotations)
            if (is_possible(annotation))
                PUSH(kept, annotation);
        table->annotations = kept;
    }
}
