// Looking up annotations and externs' settings.
#include "pipefit/ir.h"

const Annotation *annotation_find(AnnotationList annotations, const char *name) {
    for (uint32_t i = annotations.len; i--;)
        if (text_equal(annotations.at[i]->name, name))
            return annotations.at[i];
    return NULL;
}

uint32_t annotation_number(const Annotation *annotation, uint32_t index) {
    const char *text = index < annotation->args.len ? annotation->args.at[index] : "";
    if (text_equal(text, "true") || text_equal(text, "false"))
        return text_equal(text, "true");
    Bits number;
    if (!bits_parse(32, text, &number))
        diag_fatal(EXIT_PROGRAM, annotation->pos, "argument %u of @%s must be a whole number, 0 or more",
                   index + 1, annotation->name);
    return (uint32_t)bits_low(number);
}

uint32_t annotation_value(AnnotationList annotations, const char *name, uint32_t fallback) {
    const Annotation *annotation = annotation_find(annotations, name);
    if (!annotation)
        return fallback;
    return annotation->args.len ? annotation_number(annotation, 0) : 1;
}

// The arguments after the thread's name. Empty if it is for another pipe, or names no thread.
static TextList annotation_subjects(const Pipe *pipe, const Annotation *annotation, Gress *gress) {
    const TextList args = annotation->args;
    for (uint32_t i = 0; i < args.len && i < 2; i++)
        for (*gress = 0; *gress < (Gress)Gress_count; ++*gress)
            if (text_equal(args.at[i], Gress_name(*gress)) && (!i || text_equal(args.at[0], pipe->name)))
                return (TextList){args.at + i + 1, args.len - i - 1, args.len - i - 1};
    return (TextList){0};
}

FieldList annotated_fields(const Pipe *pipe, const Annotation *annotation, uint32_t subject) {
    Gress gress;
    const TextList names = annotation_subjects(pipe, annotation, &gress);
    FieldList fields = {0};
    if (subject >= names.len)
        return fields;
    const size_t size = strlen(names.at[subject]);
    FOR_EACH (Field *, field, pipe->fields)
        if (field->gress == gress && !strncmp(field->name, names.at[subject], size) &&
            strchr(".[", field->name[size]))
            PUSH(fields, field);
    return fields;
}

bool pipe_has_flag(const Pipe *pipe, const char *flag) {
    FOR_EACH (const Annotation *, annotation, pipe->annotations)
        FOR_EACH (const char *, arg, annotation->args)
            if (text_equal(annotation->name, "command_line") && text_equal(arg, flag))
                return true;
    return false;
}

const Setting *setting_find(const ExternSpec *spec, const char *name) {
    FOR_EACH (const Setting *, setting, spec->settings)
        if (text_equal(setting->name, name))
            return setting;
    return NULL;
}

uint64_t setting_value(const ExternSpec *spec, const char *name, uint64_t fallback) {
    const Setting *setting = setting_find(spec, name);
    return setting && setting->values.len ? bits_low(setting->values.at[0]) : fallback;
}

bool type_is_flexible(const Type *type) {
    FOR_EACH (const TypeMember *, member, type->members)
        if (member->type &&
            (annotation_find(member->annotations, "flexible") || type_is_flexible(member->type)))
            return true;
    return annotation_find(type->annotations, "flexible");
}
