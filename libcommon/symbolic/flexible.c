// Where a header's members lie on the wire. The source leaves that open for a @flexible type, so it takes the
// translation's choice: one for each type, in every pipe, in which no two members overlap.
#include "world.h"

static WireLayout side_by_side(NumberList widths) {
    WireLayout layout = {0};
    FOR_EACH (uint32_t, width, widths) {
        PUSH(layout.starts, layout.width);
        layout.width += width;
    }
    return layout;
}

// False unless the header has a field for each of the type's members.
static bool layout_in(const Header *header, FlatMemberList members, NumberList widths, WireLayout *layout) {
    NumberList own_widths = {0};
    FOR_EACH (const Field *, field, header->fields)
        PUSH(own_widths, field->width);
    const WireLayout own = side_by_side(own_widths);
    *layout = (WireLayout){.width = own.width};
    FOR_EACH (FlatMember, member, members) {
        const char *name = text_format("%s.%s", header->name, member.name);
        uint32_t i = 0;
        while (i < header->fields.len && !text_equal(header->fields.at[i]->name, name))
            i++;
        if (i == header->fields.len || own_widths.at[i] != widths.at[member_index])
            return false;
        PUSH(layout->starts, own.starts.at[i]);
    }
    return true;
}

static WireLayout chosen_layout(const Module *translation, const Type *type, NumberList widths) {
    const FlatMemberList members = flat_members(type);
    WireLayout layout;
    for (uint32_t i = 0; translation && members.len == widths.len && i < translation->pipes.len; i++)
        FOR_EACH (const Header *, header, translation->pipes.at[i]->headers)
            if (text_equal(header->type->name, type->name) && layout_in(header, members, widths, &layout))
                return layout;
    layout = side_by_side(widths);
    layout.width = round_up(layout.width, BYTE_BITS);
    return layout;
}

WireLayout wire_layout(const Run *run, const Type *type, NumberList widths) {
    if (!type || run->device->module->level != LEVEL_MIDEND || !type_is_flexible(type))
        return side_by_side(widths);
    return chosen_layout(run->world->translation, type, widths);
}

WireLayout header_layout(const Run *run, const Header *header) {
    NumberList widths = {0};
    FOR_EACH (const Field *, field, header->fields)
        PUSH(widths, field->width);
    return wire_layout(run, header->type, widths);
}
