// Runs a deparser before it has a dictionary. At `midend` it is a block of statements. From `pipe` on it is
// lists of the headers, field lists and intrinsic fields that go out. Either form fills the pass's
// `deparsed`.
#include "pipefit/parde.h"
#include "program.h"

void deparser_emit(Pass *pass, const Header *header) {
    if (bits_is_zero(phv_field(pass->phv, header->valid)))
        return;
    Bits whole = {0};
    FOR_EACH (const Field *, field, header->fields) {
        const uint64_t length = field->length ? bits_low(phv_field(pass->phv, field->length)) : field->width;
        const uint32_t width = (uint32_t)MIN(length, field->width);
        whole = bits_concat(whole, phv_read(pass->phv, field, field->width - width, width));
    }
    bytes_put(&pass->deparsed.headers,
              bits_concat(whole, bits_of(junk_padding(pass->device, header->type), 0)));
}

void deparser_take_set(Pass *pass, const Extern *unit, uint32_t session, BitsList parts) {
    Bits whole = {0};
    FOR_EACH (Bits, part, parts)
        whole = bits_concat(whole, part);
    Bytes bytes = {0};
    bytes_put(&bytes, whole);
    pass_trace(pass, "%s takes %s", unit->name, bytes_text(bytes));
    Deparsed *deparsed = &pass->deparsed;
    if (unit->spec->kind == EXTERN_DIGEST) {
        PUSH(device_extern(pass->device, unit)->digests, whole);
    } else if (unit->spec->kind == EXTERN_RESUBMIT) {
        deparsed->resubmits = true;
        deparsed->resubmit_data = bytes;
    } else if (unit->spec->kind == EXTERN_MIRROR) {
        deparsed->mirrors = true;
        deparsed->mirror_data = bytes;
        deparsed->mirror_session = session;
    }
}

static SignalValue field_signal(const Pass *pass, const Field *field) {
    DeparserInput input;
    const bool starts_invalid = deparser_input(pass->device->chip, field, &input) && input.starts_invalid;
    bool is_present;
    if (field->flag)
        is_present = !bits_is_zero(phv_field(pass->phv, field->flag));
    else
        is_present = !starts_invalid || phv_is_set(pass->phv, field);
    return (SignalValue){is_present, (uint32_t)bits_low(phv_field(pass->phv, field))};
}

void deparser_call(Pass *pass, const Stmt *call) {
    static const struct {
        Signal selector;
        const char *number;
    } KINDS[ExternKind_count] = {
        [EXTERN_MIRROR] = {SIGNAL_MIRROR_TYPE, "mirror_type"},
        [EXTERN_RESUBMIT] = {SIGNAL_RESUBMIT_TYPE, "resubmit_type"},
        [EXTERN_DIGEST] = {SIGNAL_DIGEST_TYPE, "digest_type"},
    };
    const ExternSpec *spec = call->unit->spec;
    const Field *field = pass->program->signals[pass->thread->gress][KINDS[spec->kind].selector];
    if (!KINDS[spec->kind].number || !field)
        return;
    const SignalValue selector = field_signal(pass, field);
    if (!selector.is_present ||
        selector.value != setting_value(spec, KINDS[spec->kind].number, selector.value))
        return;
    BitsList parts = evaluate_all(pass, call->args);
    PUSH(parts, bits_of(junk_padding(pass->device, call->type), 0));
    const uint32_t session = call->index ? (uint32_t)evaluate_number(pass, call->index) : 0;
    deparser_take_set(pass, call->unit, session, parts);
}

void deparser_signal(Pass *pass, const Field *field, SignalValue value) {
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++)
        if (pass->program->signals[pass->thread->gress][signal] == field && value.is_present)
            pass->deparsed.signals[signal] = value;
}

// Once fields are in containers, whole containers go out, whatever else they hold.
static Bits wire_bits(Pass *pass, ExprList parts) {
    Bits whole = evaluate_joined(pass, parts);
    const WireList wire = pass->phv->layout ? layout_wire(pass->phv->layout, parts) : (WireList){0};
    FOR_EACH (WireContainer, placed, wire) {
        const uint32_t width = container_width(placed.container);
        if ((uint64_t)placed.start + width <= whole.width)
            whole = bits_deposit(whole, whole.width - placed.start - width,
                                 bits_of(width, phv_container(pass->phv, placed.container)->value));
    }
    return whole;
}

static void run_field_set(Pass *pass, const FieldSet *set) {
    const SignalValue selector = field_signal(pass, set->selector);
    if (!selector.is_present || selector.value != set->number)
        return;
    BitsList parts = {0};
    if (set->unit->spec->kind == EXTERN_DIGEST)
        PUSH(parts, evaluate_joined(pass, set->parts));
    else
        PUSH(parts, wire_bits(pass, set->parts));
    const uint32_t session = set->session ? (uint32_t)evaluate_number(pass, set->session) : 0;
    deparser_take_set(pass, set->unit, session, parts);
}

static void run_lists(Pass *pass, const Deparser *deparser) {
    FOR_EACH (const Emit *, emit, deparser->emits)
        if (!bits_is_zero(phv_field(pass->phv, emit->when)))
            bytes_put(&pass->deparsed.headers, wire_bits(pass, emit->parts));
    FOR_EACH (const FieldSet *, set, deparser->sets)
        run_field_set(pass, set);
    FOR_EACH (const Field *, field, deparser->intrinsics)
        deparser_signal(pass, field, field_signal(pass, field));
}

void run_deparser(Pass *pass) {
    if (pass->thread->deparser) {
        run_lists(pass, pass->thread->deparser);
        return;
    }
    run_stmts(pass, pass->thread->deparser_body);
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++) {
        const Field *field = pass->program->signals[pass->thread->gress][signal];
        if (field)
            deparser_signal(pass, field, field_signal(pass, field));
    }
}
