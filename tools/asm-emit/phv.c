// Prints where each field lies, and for tools that read context.json, with which others it shares bits.
#include "phv.h"

#include "match/match.h"
#include "spills.h"

static const char *slice_name(const Slice *slice) {
    const char *name = asm_word(slice->field->name);
    if (slice->width == slice->field->width)
        return name;
    return text_format("%s.%u-%u", name, slice->lo, slice->lo + slice->width - 1);
}

static const char *with_range(const char *name, uint32_t whole, uint32_t lo, uint32_t width) {
    return width == whole ? name : text_format("%s(%u..%u)", name, lo, lo + width - 1);
}

const char *asm_container_bits(Container container, uint32_t offset, uint32_t width) {
    return with_range(container_name(container), container_width(container), offset, width);
}

const char *asm_field(const Emitter *emitter, const Expr *bits) {
    const Slice *slice = layout_find(emitter->layout, bits->field, bits->lo);
    if (!slice || bits->lo + bits->width > slice->lo + slice->width)
        diag_usage("the allocation has no one container for bits %u to %u of %s", bits->lo,
                   bits->lo + bits->width - 1, field_full_name(bits->field));
    return with_range(slice_name(slice), slice->width, bits->lo - slice->lo, bits->width);
}

static void emit_record(const Emitter *emitter, const Slice *slice, SliceList neighbours) {
    TextList overlaid = {0};
    FOR_EACH (const Slice *, neighbour, neighbours)
        if (neighbour != slice && slice_mask(neighbour) & slice_mask(slice))
            PUSH(overlaid, asm_string(asm_word(neighbour->field->name)));
    emit_line(emitter, 2,
              "- { name: %s, live_start: parser, live_end: deparser, mutually_exclusive_with: [ %s ] }",
              asm_string(asm_word(slice->field->name)), text_join(overlaid, ", "));
}

static void emit_context(const Emitter *emitter, Gress gress) {
    const ContainerList containers = layout_containers(emitter->layout);
    emit_line(emitter, 1, "context_json:");
    FOR_EACH (Container, container, containers) {
        const SliceList slices = layout_container(emitter->layout, container);
        if (slices.at[0]->field->gress != gress)
            continue;
        emit_line(emitter, 2, "%s:", container_name(container));
        FOR_EACH (const Slice *, slice, slices)
            emit_record(emitter, slice, slices);
    }
}

static const char *stage_range_text(const Slice *slice, uint32_t first, uint32_t last) {
    return text_format("stage %u..%u: %s", first, last,
                       asm_container_bits(slice->container, slice->offset, slice->width));
}

// A slice's container, by ranges of stages if it is spilled. The driver's snapshots find a field only by
// this. The stage after the last stands for the deparser.
static const char *location_text(const Emitter *emitter, const Slice *slice, SpillList spills) {
    TextList ranges = {0};
    uint32_t first_at_home = 0;
    FOR_EACH (Spill, spill, spills) {
        if (spill.home != slice || spill.first <= first_at_home)
            continue;
        PUSH(ranges, stage_range_text(slice, first_at_home, spill.first - 1));
        PUSH(ranges, stage_range_text(spill.away, spill.first, spill.last));
        first_at_home = spill.last + 1;
    }
    if (!ranges.len)
        return asm_container_bits(slice->container, slice->offset, slice->width);
    return text_format("{ %s, %s }", text_join(ranges, ", "),
                       stage_range_text(slice, first_at_home, emitter->chip->stages));
}

static void emit_thread(const Emitter *emitter, const Thread *thread) {
    const Gress gress = thread->gress;
    const SpillList spills = spills_of(emitter, thread);
    bool is_open = false;
    FOR_EACH (const Slice *, slice, emitter->pipe->allocation->slices) {
        if (slice->field->gress != gress)
            continue;
        if (!is_open)
            emit_line(emitter, 0, "phv %s:", Gress_name(gress));
        is_open = true;
        emit_line(emitter, 1, "%s: %s", slice_name(slice), location_text(emitter, slice, spills));
    }
    if (!is_open)
        return;
    emit_key_aliases(emitter, gress);
    emit_context(emitter, gress);
}

void emit_phv(const Emitter *emitter) {
    FOR_EACH (const Thread *, thread, emitter->pipe->threads)
        emit_thread(emitter, thread);
}
