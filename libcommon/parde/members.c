// Where the scalars of a type lie in the data that the chip and the driver exchange.
#include "pipefit/parde.h"

#include "pipefit/number.h"
#include "pipefit/text.h"

// The driver pairs a member with its field in bfrt.json by name. There, one that has none goes by its number.
static const char *numbered_name(const FlatMemberList *earlier) {
    return text_format("f%u", earlier->len + 1);
}

static void flatten(const Type *type, FlatMember outer, FlatMemberList *members) {
    if (type->kind != TYPE_HEADER && type->kind != TYPE_STRUCT) {
        if (!type->width)
            return;
        const uint32_t start = members->len ? LAST(*members).start + LAST(*members).width : 0;
        const char *name = outer.name ? outer.name : numbered_name(members);
        PUSH(*members, (FlatMember){name, type->width, start, outer.is_padding});
        return;
    }
    FOR_EACH (const TypeMember *, member, type->members) {
        const char *name = type->name ? member->name : numbered_name(members);
        if (outer.name)
            name = text_format("%s.%s", outer.name, name);
        flatten(
            member->type,
            (FlatMember){.name = name,
                         .is_padding = outer.is_padding || annotation_find(member->annotations, "padding")},
            members);
    }
}

FlatMemberList flat_members(const Type *type) {
    FlatMemberList members = {0};
    if (type)
        flatten(type, (FlatMember){0}, &members);
    return members;
}

// Each ends on a byte, as under bf-p4c, and so lines up with most of what it is copied to. Those that would
// not fit like that lie side by side.
FlatMemberList port_metadata_members(const Chip *chip, const Type *type) {
    const FlatMemberList members = flat_members(type);
    uint32_t end = 0;
    for (FlatMember *member = members.at; member < members.at + members.len; member++) {
        if (member->is_padding)
            continue;
        end += round_up(member->width, 8);
        member->start = end - member->width;
    }
    return end <= 8 * chip->parser->port_metadata_bytes ? members : flat_members(type);
}
