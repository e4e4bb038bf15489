// Prints the `deparser` sections.
#include "../phv.h"
#include "parde.h"
#include "pipefit/parde.h"

static const char *bits_name(const ContainerBits *bits) {
    return asm_container_bits(bits->container, bits->lo, bits->width);
}

static const char *input_text(const IntrinsicInput *input) {
    if (!input->when)
        return bits_name(input->bits);
    return text_format("{ %s: %s }", bits_name(input->bits), bits_name(input->when));
}

static const char *pov_text(const char *separator, const ContainerBits *when) {
    return when ? text_format("%spov: %s", separator, bits_name(when)) : "";
}

static const char *source_text(const DictionaryEntry *entry) {
    if (entry->container)
        return container_name(entry->container);
    if (entry->is_constant)
        return text_format("%u", entry->constant);
    return text_format("full_checksum %u", entry->checksum_unit);
}

static void emit_dictionary(const Emitter *emitter, DictionaryEntryList entries) {
    const char *empty_body = entries.len ? "" : " {}";
    emit_line(emitter, 1, "dictionary:%s", empty_body);
    uint32_t in_clot = 0; // how many bytes of an unfinished CLOT have gone out
    FOR_EACH (const DictionaryEntry *, entry, entries) {
        if (entry->clot && !entry->clot->first) {
            emit_line(emitter, 2, "clot %u:", entry->clot->tag);
            emit_line(emitter, 3, "pov: %s", bits_name(entry->when));
        }
        if (entry->clot) {
            in_clot = entry->clot->is_last ? 0 : entry->clot->first + entry->clot->count;
        } else if (in_clot) {
            emit_line(emitter, 3, "%u: %s", in_clot, source_text(entry));
            in_clot += dictionary_entry_bytes(entry);
        } else {
            emit_line(emitter, 2, "%s: %s", source_text(entry), bits_name(entry->when));
        }
    }
}

static void emit_checksum(const Emitter *emitter, const ChecksumUnit *unit) {
    const char *empty_body = unit->inputs.len ? "" : " {}";
    emit_line(emitter, 1, "partial_checksum %u:%s", unit->number, empty_body);
    FOR_EACH (const ChecksumInput *, input, unit->inputs)
        FOR_EACH_BIT (byte, input->bytes)
            emit_line(emitter, 2, "- %s: { swap: %u%s }",
                      asm_container_bits(input->container, (uint32_t)byte * 8, 8), input->swaps,
                      pov_text(", ", input->when));
    emit_line(emitter, 1, "full_checksum %u:", unit->number);
    emit_line(emitter, 2, "partial_checksum %u: { %s }", unit->number, pov_text("", unit->when));
    FOR_EACH (const ChecksumClot *, clot, unit->clots)
        emit_line(emitter, 2, "clot %u: { %s }", clot->tag, pov_text("", clot->when));
    emit_line(emitter, 2, "zeros_as_ones: %d", unit->zeros_as_ones);
}

// The driver gathers a member from the pieces that have its name, and takes the members in this order.
static void emit_digest_formats(const Emitter *emitter, ContainerSetList sets) {
    TextList names = {0};
    emit_line(emitter, 2, "context_json:");
    FOR_EACH (const ContainerSet *, set, sets) {
        const FlatMemberList members = flat_members(set->unit->spec->type);
        const char *empty_body = set->pieces.len ? "" : " []";
        emit_line(emitter, 3, "%u:%s", set->number, empty_body);
        FOR_EACH (const DigestPiece *, piece, set->pieces) {
            const char *name = text_format("$%u", piece->member);
            if (piece->member < members.len)
                name = members.at[piece->member].name;
            emit_line(emitter, 4, "- [ %s, %u, %u, %u, %u ]", asm_string(name), piece->byte, piece->width,
                      piece->bit, piece->lo);
        }
        PUSH(names, asm_string(extern_public_name(set->unit)));
    }
    emit_line(emitter, 3, "name: [ %s ]", text_join(names, ", "));
}

// The session, then the containers. Of the first ones, only the kept bits are named.
static TextList set_items(const ContainerSet *set) {
    TextList items = {0};
    if (set->session)
        PUSH(items, container_name(set->session));
    FOR_EACH (Container, container, set->containers)
        if (container_index < set->kept.len)
            PUSH(items, bits_name(set->kept.at[container_index]));
        else
            PUSH(items, container_name(container));
    return items;
}

static void emit_sets(const Emitter *emitter, const ContainerSets *sets) {
    const char *section = sets->kind == EXTERN_DIGEST ? "learning" : ExternKind_name(sets->kind);
    emit_line(emitter, 1, "%s:", section);
    emit_line(emitter, 2, "select: %s", input_text(sets->selector));
    FOR_EACH (const ContainerSet *, set, sets->sets) {
        // The packet generator's one list is number 0, though its selector must be 1.
        const uint32_t number = sets->kind == EXTERN_PKTGEN ? 0 : set->number;
        emit_line(emitter, 2, "%u: [ %s ]", number, text_join(set_items(set), ", "));
    }
    if (sets->kind == EXTERN_DIGEST)
        emit_digest_formats(emitter, sets->sets);
}

void emit_deparsers(const Emitter *emitter) {
    FOR_EACH (const Dictionary *, deparser, emitter->pipe->bundle->deparsers) {
        emit_line(emitter, 0, "deparser %s:", Gress_name(deparser->gress));
        emit_dictionary(emitter, deparser->entries);
        FOR_EACH (const ChecksumUnit *, unit, deparser->checksums)
            emit_checksum(emitter, unit);
        FOR_EACH (const IntrinsicInput *, intrinsic, deparser->intrinsics) {
            DeparserInput input;
            if (!deparser_input(emitter->chip, intrinsic->field, &input) || !input.assembler)
                diag_usage("the deparser has no input for %s", field_full_name(intrinsic->field));
            emit_line(emitter, 1, "%s: %s", input.assembler, input_text(intrinsic));
        }
        FOR_EACH (const ContainerSets *, sets, deparser->sets)
            emit_sets(emitter, sets);
    }
}
