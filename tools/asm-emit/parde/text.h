// Names that the printers of parsers and deparsers share.
#ifndef ASM_EMIT_PARDE_TEXT_H
#define ASM_EMIT_PARDE_TEXT_H

#include "../phv.h"
#include "parde.h"

// A scalar in a struct or a header, named by its path.
typedef struct {
    const char *name;
    uint32_t width;
    bool is_padding;
} FlatMember;

typedef LIST_OF(FlatMember) FlatMemberList;

FlatMemberList flat_members(const Type *type);
// As the control plane knows it.
const char *extern_public_name(const Extern *unit);

#endif
