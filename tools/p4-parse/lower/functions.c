// The extern functions of core.p4 and of the architecture.
#include "lower.h"
#include "pipefit/number.h"

static Expr *bits_argument(const ExternCall *call, uint32_t number) {
    const Value *value = call->arguments.at[number];
    if (!value || !type_is_scalar(value->type) || !value->bits->width)
        refuse(call->pos, "'%s' works only on bits", call->name);
    return value->bits;
}

static const Value *extreme(const ExternCall *call) {
    Expr *a = bits_argument(call, 0), *b = bits_argument(call, 1);
    const Op op = text_equal(call->name, "min") ? OP_MIN : OP_MAX;
    return value_scalar(call->result, expr_binary_signed(op, a, b, type_base(call->result)->is_signed));
}

static const Value *funnel_shift(const ExternCall *call) {
    Expr *target = bits_argument(call, 0), *high = bits_argument(call, 1), *low = bits_argument(call, 2);
    const uint32_t amount = small_constant(call->arguments.at[3], call->pos, "the amount of a funnel shift");
    if (amount > target->width || target->width > BITS_MAX_WIDTH / 2)
        refuse(call->pos, "a funnel shift of %u bits can shift by at most %u", target->width, target->width);
    assign_bits(target, expr_slice(expr_concat2(high, low), amount, target->width));
    return NULL;
}

static Expr *field_argument(const ExternCall *call) {
    Expr *field = bits_argument(call, 0);
    if (field->op != OP_FIELD)
        refuse(call->pos, "'%s' takes an intrinsic field, such as ucast_egress_port", call->name);
    return field;
}

static const Value *invalidate(const ExternCall *call) {
    emit(MAKE(Stmt, .kind = STMT_INVALIDATE, .pos = call->pos, .target = field_argument(call)));
    return NULL;
}

static const Value *is_validated(const ExternCall *call) {
    return value_bool(expr_unary(OP_IS_SET, field_argument(call)));
}

static const Value *size_of(const ExternCall *call) {
    const P4Type *type = call->arguments.at[0]->type;
    uint64_t least, most;
    if (!type_size_in_bits(type, false, &least) || !type_size_in_bits(type, true, &most) || least != most)
        refuse(call->pos, "'%s' needs a type of a fixed size, not %s", call->name, type_text(type));
    const bool is_in_bits = text_equal(call->name, "sizeInBits");
    if (!type_is_flexible(lower_type(type)))
        return value_of_number(call->result, integer_of(is_in_bits ? least : div_up(least, 8)));
    const Header *header = call->arguments.at[0]->header;
    if (!header)
        refuse(call->pos, "only a header of a @flexible type has a size; name one, such as hdr.bridged");
    Expr *bits = MAKE(Expr, .op = OP_SIZE, .width = scalar_width(call->result), .field = header->valid);
    if (!is_in_bits)
        bits = expr_binary(OP_SHR, bits, expr_number(2, 3));
    return value_scalar(call->result, bits);
}

static const Value *verify(const ExternCall *call) {
    Expr *holds = bits_argument(call, 0);
    // The chip cannot tell one such error from another, so one that varies may as well be 0.
    const Integer number = value_number(call->arguments.at[1]);
    const uint32_t error = number ? (uint32_t)mpz_get_ui(number) : 0;
    if (holds->op != OP_CONST || bits_is_zero(holds->value))
        emit(MAKE(Stmt, .kind = STMT_VERIFY, .pos = call->pos, .value = holds, .count = error));
    return NULL;
}

static const Value *assert_statically(const ExternCall *call) {
    const char *message = call->arguments.len > 1 ? call->arguments.at[1]->text : NULL;
    if (!small_constant(call->arguments.at[0], call->pos, "the condition of a static_assert"))
        refuse(call->pos, "static_assert failed%s", text_prefixed(": ", message));
    return call->arguments.at[0];
}

const Value *call_extern_function(const ExternCall *call) {
    static const struct {
        const char *name;
        uint32_t arguments;
        const Value *(*lower)(const ExternCall *call);
    } FUNCTIONS[] = {
        {"min", 2, extreme},
        {"max", 2, extreme},
        {"funnel_shift_right", 4, funnel_shift},
        {"invalidate", 1, invalidate},
        {"is_validated", 1, is_validated},
        {"sizeInBits", 1, size_of},
        {"sizeInBytes", 1, size_of},
        {"verify", 2, verify},
        {"static_assert", 1, assert_statically},
        {"static_assert", 2, assert_statically},
        {"port_metadata_unpack", 1, unpack_port_metadata},
    };
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (text_equal(FUNCTIONS[i].name, call->name) && FUNCTIONS[i].arguments == call->arguments.len &&
            !CONTAINS(call->arguments, NULL))
            return FUNCTIONS[i].lower(call);
    refuse(call->pos, "the chip has no extern function '%s'", call->name);
}
