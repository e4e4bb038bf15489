// A deparser: its statements at `midend`, and after that its lists of what goes out.
#include "parser.h"
#include "world.h"

void emit_bytes(Run *run, Lit when, Vector bytes) {
    if (when != LIT_FALSE && bytes.width)
        PUSH(run->behaviour->packet, (Chunk){when, bytes, run->pos});
}

static Vector padding(const Run *run, uint32_t width) {
    return vector_undefine(vector_number(width, 0), run->is_source);
}

static Vector in_layout(const Run *run, WireLayout layout, VectorList members) {
    Vector whole = padding(run, round_up(layout.width, BYTE_BITS));
    FOR_EACH (Vector, member, members)
        whole = vector_deposit(whole, whole.width - layout.starts.at[member_index] - member.width, member);
    return whole;
}

void emit_header(Run *run, const Header *header) {
    const Lit outer = run->guard;
    run->guard = lit_and(outer, field_whole(run, header->valid).bits[0]);
    VectorList members = {0};
    FOR_EACH (const Field *, field, header->fields)
        PUSH(members, vector_undefine(field_whole(run, field), field->is_padding && run->is_source));
    const WireLayout layout = header_layout(run, header);
    const Vector whole = in_layout(run, layout, members);
    uint32_t sent = 0;
    FOR_EACH (const Field *, field, header->fields) {
        if (!field->length)
            continue;
        const uint32_t start = layout.starts.at[field_index];
        if (start % BYTE_BITS || field->width % BYTE_BITS)
            logic_spend(UINT64_MAX);
        emit_bytes(run, run->guard, vector_slice(whole, whole.width - start, start - sent));
        const Vector length = field_whole(run, field->length);
        for (sent = start; sent < start + field->width; sent += BYTE_BITS) {
            const Lit is_there = vector_less(vector_number(length.width, sent - start), length, false);
            emit_bytes(run, lit_and(run->guard, is_there),
                       vector_slice(whole, whole.width - sent - BYTE_BITS, BYTE_BITS));
        }
    }
    emit_bytes(run, run->guard, vector_slice(whole, 0, whole.width - sent));
    run->guard = outer;
}

// Of two copies of one kind, the later counts.
static void add_copy(Run *run, Copy *copy, Vector session, Vector data) {
    session = vector_slice(session, 0, run->chip->deparser->session_bits);
    for (Chunk *chunk = copy->data.at; chunk < copy->data.at + copy->data.len; chunk++)
        if (!guards_exclude(run->guard, chunk->when))
            chunk->when = lit_and(chunk->when, lit_not(run->guard));
    if (data.width)
        PUSH(copy->data,
             (Chunk){run->guard, vector_concat(data, padding(run, -data.width % BYTE_BITS)), run->pos});
    copy->session = vector_mux(run->guard, session, vector_slice(copy->session, 0, session.width));
    copy->when = lit_or(copy->when, run->guard);
    copy->pos = run->pos;
}

void take_field_set(Run *run, const Extern *unit, Vector session, Vector data) {
    Behaviour *behaviour = run->behaviour;
    if (run->guard == LIT_FALSE)
        return;
    switch (unit->spec->kind) {
    case EXTERN_MIRROR: add_copy(run, &behaviour->mirror, session, data); break;
    case EXTERN_RESUBMIT: add_copy(run, &behaviour->resubmit, session, data); break;
    case EXTERN_PKTGEN: add_copy(run, &behaviour->generated, session, data); break;
    default:
        note_handover(run, (Use){text_format("digest %s", memory_name(unit)), run->guard, data,
                                 .is_effect = true, .pos = run->pos});
    }
}

static Lit is_present(Run *run, const Field *field) {
    DeparserInput input;
    if (field->flag)
        return field_whole(run, field->flag).bits[0];
    return deparser_input(run->chip, field, &input) && input.starts_invalid ? field_is_set(run, field)
                                                                            : LIT_TRUE;
}

static Lit selects(Run *run, const Field *selector, uint64_t number) {
    return lit_and(is_present(run, selector), vector_equals_number(field_whole(run, selector), number));
}

static const Field *intrinsic_ending(const Run *run, const char *suffix) {
    FOR_EACH (const Field *, field, run->program->pipe->fields)
        if (field->is_intrinsic && field->gress == run->thread->gress && text_ends_with(field->name, suffix))
            return field;
    return NULL;
}

static Lit call_is_selected(Run *run, const ExternSpec *spec) {
    static const char *const SELECTORS[ExternKind_count] = {[EXTERN_MIRROR] = "mirror_type",
                                                            [EXTERN_RESUBMIT] = "resubmit_type",
                                                            [EXTERN_DIGEST] = "digest_type",
                                                            [EXTERN_PKTGEN] = "pktgen"};
    const char *name = SELECTORS[spec->kind];
    const Field *selector = intrinsic_ending(run, text_format("_dprsr.%s", name));
    if (!selector)
        return LIT_FALSE;
    if (spec->kind == EXTERN_PKTGEN || setting_find(spec, name))
        return selects(run, selector, setting_value(spec, name, 1));
    return is_present(run, selector);
}

void call_deparser(Run *run, const Stmt *call) {
    const Lit outer = run->guard;
    run->guard = lit_and(outer, call_is_selected(run, call->unit->spec));
    const VectorList members = evaluate_each(run, call->args);
    NumberList widths = {0};
    FOR_EACH (Vector, member, members)
        PUSH(widths, member.width);
    const FlatMemberList declared = flat_members(call->type);
    for (uint32_t i = 0; declared.len == members.len && i < members.len; i++)
        members.at[i] = vector_undefine(members.at[i], declared.at[i].is_padding && run->is_source);
    const Vector data = call->unit->spec->kind == EXTERN_DIGEST
                            ? vector_join(members)
                            : in_layout(run, wire_layout(run, call->type, widths), members);
    take_field_set(run, call->unit, call->index ? evaluate_symbolic(run, call->index) : (Vector){0}, data);
    run->guard = outer;
}

// A field that is not given counts as zero.
void give_signal(Run *run, const Field *field, Lit is_given, Vector value) {
    DeparserInput input;
    if (!deparser_input(run->chip, field, &input) || !input.assembler)
        return;
    note_test_of(run, vector_if(is_given, value));
    PUSH(run->behaviour->signals,
         (Result){field->name, vector_if(is_given, vector_slice(value, 0, field->width)),
                  input.can_be_unset || text_equal(field->name, EGRESS_PORT) ? is_given : LIT_FALSE,
                  field->pos});
}

// Once fields are in containers, whole containers go out, whatever else they hold.
static Vector wire_bits(Run *run, ExprList parts) {
    Vector whole = vector_join(evaluate_each(run, parts));
    const WireList wire = run->layout ? layout_wire(run->layout, parts) : (WireList){0};
    FOR_EACH (WireContainer, placed, wire) {
        const uint32_t width = container_width(placed.container);
        if ((uint64_t)placed.start + width <= whole.width)
            whole = vector_deposit(whole, whole.width - placed.start - width,
                                   container_read(run, placed.container));
    }
    return whole;
}

static void execute_lists(Run *run, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits) {
        run->pos = emit->pos;
        run->guard = LIT_TRUE;
        run->guard = field_whole(run, emit->when).bits[0];
        const Vector bits = wire_bits(run, emit->parts);
        emit_bytes(run, run->guard, vector_concat(bits, padding(run, -bits.width % BYTE_BITS)));
    }
    FOR_EACH (const FieldSet *, set, deparser->sets) {
        run->pos = set->pos;
        run->guard = LIT_TRUE;
        run->guard = selects(run, set->selector, set->number);
        const Vector data = set->unit->spec->kind == EXTERN_DIGEST
                                ? vector_join(evaluate_each(run, set->parts))
                                : wire_bits(run, set->parts);
        take_field_set(run, set->unit, set->session ? evaluate_symbolic(run, set->session) : (Vector){0},
                       data);
    }
    run->guard = LIT_TRUE;
    FOR_EACH (const Field *, field, deparser->intrinsics)
        give_signal(run, field, is_present(run, field), field_whole(run, field));
}

// Until the deparser has its lower form, nothing says that the port of egress comes from a field.
static void execute_body(Run *run) {
    execute(run, run->thread->deparser_body);
    run->guard = LIT_TRUE;
    FOR_EACH (const Field *, field, run->program->pipe->fields)
        if (field->gress == run->thread->gress && field->is_intrinsic &&
            !text_equal(field->name, EGRESS_PORT))
            give_signal(run, field, is_present(run, field), field_whole(run, field));
    if (run->thread->gress == GRESS_EGRESS)
        PUSH(run->behaviour->signals,
             (Result){EGRESS_PORT, world_port(run->world, GRESS_EGRESS), LIT_TRUE, run->thread->pos});
}

static Lit mirrors_output(Run *run) {
    const bool is_egress = run->thread->gress == GRESS_EGRESS;
    if (!run->chip->deparser->has_mirror_choice)
        return is_egress;
    const Lit chosen = behaviour_signal(run->behaviour, MIRROR_SIDE, 1).value.bits[0];
    if (run->thread->deparser)
        return chosen;
    // At `midend`, nothing has yet given the field its first value.
    const Field *choice = intrinsic_ending(run, MIRROR_SIDE);
    const bool at_first = is_egress && !annotation_find(run->program->pipe->annotations,
                                                        "disable_egress_mirror_io_select_initialization");
    return lit_mux(choice ? field_is_set(run, choice) : LIT_FALSE, chosen, at_first);
}

// The chip drops a packet whose headers are longer than its deparser can emit, and the source does not say
// so.
static void note_long_headers(Run *run) {
    enum { SIZE_SUM_BITS = 16 };
    const uint32_t limit = run->chip->deparser->header_bytes;
    const ChunkList chunks = coalesced(run->behaviour->packet);
    uint32_t most = 0;
    FOR_EACH (Chunk, chunk, chunks)
        most += chunk.bytes.width / BYTE_BITS;
    if (!limit || most <= limit)
        return;
    Vector length = vector_number(SIZE_SUM_BITS, 0);
    FOR_EACH (Chunk, chunk, chunks)
        length = vector_add(
            length, vector_if(chunk.when, vector_number(SIZE_SUM_BITS, chunk.bytes.width / BYTE_BITS)));
    note_undefined_test(run, vector_less(vector_number(SIZE_SUM_BITS, limit), length, false));
}

void execute_deparser(Run *run) {
    run->guard = LIT_TRUE;
    run->exits.len = 0;
    run->is_deparsing = true;
    run->pos = run->thread->pos;
    if (run->program->pipe->bundle)
        execute_dictionary(run);
    else if (run->thread->deparser)
        execute_lists(run, run->thread->deparser);
    else
        execute_body(run);
    run->behaviour->mirrors_output = mirrors_output(run);
    if (world_makes_tests(run->world) && !run->world->translation)
        note_long_headers(run);
    APPEND(run->behaviour->packet, run->parser->payload);
}
