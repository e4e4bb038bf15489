// The `phv` sections, and the names that they give to fields.
#ifndef ASM_EMIT_PHV_H
#define ASM_EMIT_PHV_H

#include "emit.h"
#include "pipefit/layout.h"

void emit_phv(const Emitter *emitter);

// An OP_FIELD in one container, by its slice's name: hdr.ipv4.ttl, hdr.eth.dst.32-47,
// hdr.eth.dst.32-47(0..7). Keys need these names, since bfas matches them against the table's parameters.
const char *asm_field(const Emitter *emitter, const Expr *bits);
// Bits by their container: H3, or H3(4..11).
const char *asm_container_bits(Container container, uint32_t offset, uint32_t width);

#endif
