// The members of the catalog's entries: their IDs, and how they and their annotations are spelt.
#include "catalog.h"

NumberList number_members(AnnotationLists members) {
    NumberList ids = {0};
    Map taken = {0};
    FOR_EACH (AnnotationList, annotations, members) {
        const Annotation *given = annotation_find(annotations, "id");
        PUSH(ids, given ? annotation_number(given, 0) : 0);
        if (given && (!LAST(ids) || map_find(&taken, &LAST(ids), sizeof(uint32_t))))
            diag_fatal(EXIT_PROGRAM, given->pos, "an @id must be above 0, and unlike those beside it");
        if (given)
            *map_slot(&taken, &LAST(ids), sizeof(uint32_t)) = (void *)given;
    }
    uint32_t next = 1;
    for (uint32_t i = 0; i < ids.len; i++) {
        if (ids.at[i]) {
            next++;
            continue;
        }
        while (map_find(&taken, &next, sizeof next))
            next++;
        *map_slot(&taken, &next, sizeof next) = &ids;
        ids.at[i] = next;
    }
    return ids;
}

NumberList key_ids(const ApiTable *table) {
    AnnotationLists members = {0};
    FOR_EACH (const ApiKey *, key, table->keys)
        PUSH(members, key->annotations);
    return number_members(members);
}

NumberList parameter_ids(const ApiAction *action) {
    AnnotationLists members = {0};
    FOR_EACH (const Parameter *, parameter, action->parameters)
        PUSH(members, parameter->annotations);
    return number_members(members);
}

// Macros often put parentheses around a number, and bf-p4c prints the number.
static const char *arguments_text(const Annotation *annotation) {
    const char *source = annotation->source,
               *number = annotation->args.len == 1 ? annotation->args.at[0] : "";
    const size_t depth = strspn(source, "("), digits = strspn(number, "0123456789");
    const bool is_wrapped = digits && !number[digits] && text_starts_with(source + depth, number) &&
                            strspn(source + depth + digits, ")") == depth && !source[2 * depth + digits];
    return is_wrapped ? number : source;
}

const char *annotation_text(const Annotation *annotation) {
    static const char *const REPORTED_ELSEWHERE[] = {"name", "id", "brief", "description"};
    for (size_t i = 0; i < COUNT_OF(REPORTED_ELSEWHERE); i++)
        if (text_equal(annotation->name, REPORTED_ELSEWHERE[i]))
            return NULL;
    if (annotation->is_structured)
        return NULL;
    return annotation->source ? text_format("@%s(%s)", annotation->name, arguments_text(annotation))
                              : text_format("@%s", annotation->name);
}

const char *driver_spelling(const char *name) {
    char *spelt = text_copy(name, strlen(name)), *out = spelt;
    for (const char *c = name; *c; c++) {
        const size_t digits = *c == '[' ? strspn(c + 1, "0123456789") : 0;
        if (!digits || c[digits + 1] != ']') {
            *out++ = *c;
            continue;
        }
        *out++ = '$';
        out = mempcpy(out, c + 1, digits);
        c += digits + 1;
    }
    *out = '\0';
    return spelt;
}

TextList hash_input_names(const ApiExtern *hash) {
    TextList names = {0};
    uint32_t constants = 0;
    FOR_EACH (const ApiKey *, input, hash->inputs) {
        if (input->is_constant)
            PUSH(names, text_format("constant%u_%u_%s", constants++, input->width, input->name));
        else
            PUSH(names, input->name);
    }
    return names;
}
