// Register actions: those that a program declares, and those that a register's `read` and `write` stand for.
#include "lower.h"
#include "pipefit/hash.h"
#include "pipefit/stateful.h"

static void add_fields(FieldList *fields, const Value *value) {
    const ExprList data = value_data(value);
    FOR_EACH (const Expr *, bits, data)
        PUSH(*fields, bits->field);
}

// A hash of the keys, as long as the ALU can take one, above a set bit that tells it from an empty entry.
static Expr *digest_of(ExprList keys, uint32_t width, Pos pos) {
    Extern *hash = extern_new(
        "$digest", pos,
        MAKE(ExternSpec, .kind = EXTERN_HASH, .type_name = "Hash", .algorithm = named_algorithm("CRC64")),
        (AnnotationList){0});
    ADD_TO_POOL(lowering.pipe->externs, hash);
    return expr_resize(expr_concat2(hash_of(hash, keys, STATEFUL_HASH_BITS - 1), expr_number(1, 1)), width,
                       false);
}

// The register is the table's only way, so it is always the one that may learn.
static const Value *learning_input(Instance *instance, const Decl *parameter) {
    const P4Type *type = concrete(parameter->type);
    if (instance->learning_keys.len)
        return value_bool(expr_number(1, 1));
    if (!lowering.learning_keys.len)
        refuse(lowering.pos, "only an action of a table with dleft_hash keys can call a LearnAction");
    if (!type_is_scalar(type) || !scalar_width(type))
        refuse(parameter->pos, "a digest must be bits, not %s", type_text(type));
    instance->learning_keys = lowering.learning_keys;
    return value_scalar(type, digest_of(instance->learning_keys, scalar_width(type), parameter->pos));
}

// The methods of one action share its memory and its outputs, by their places among the parameters.
static void bind_parameters(Instance *instance, const Decl *method, ValueList *shared) {
    Extern *unit = instance->unit;
    FOR_EACH (const Decl *, parameter, method->parameters) {
        if (parameter->direction == PASS_IN) {
            PUSH(*shared, learning_input(instance, parameter));
        } else if (parameter_index == shared->len) {
            const P4Type *type = concrete(parameter->type);
            if (parameter->direction == PASS_OUT && (!type_is_scalar(type) || !scalar_width(type)))
                refuse(parameter->pos, "a register action can give only bits, not %s", type_text(type));
            PUSH(*shared, new_variable(type,
                                       text_format("%s.%s", local_name(instance->decl->name->text),
                                                   parameter->name->text),
                                       parameter->pos));
            FieldList *fields = parameter->direction == PASS_OUT ? &unit->outputs : &unit->memory;
            add_fields(fields, LAST(*shared));
        }
        bind(parameter, shared->at[parameter_index]);
    }
}

void lower_register_action(Instance *instance) {
    Extern *unit = instance->unit;
    if (!instance->decl || !unit->uses.len)
        refuse(instance->pos, "a register action must be declared with its register and its 'apply' method");
    const Cursor outer = here;
    const Pos pos = lowering.pos;
    here = (Cursor){
        .frame = frame_new(instance->frame, NULL), .out = &unit->body, .place = WITHIN_REGISTER_ACTION};
    bind(instance->decl, MAKE(Value, .type = instance->type, .instance = instance));
    ValueList shared = {0};
    Extern *const outer_action = lowering.register_action;
    lowering.register_action = unit;
    FOR_EACH (const Decl *, member, instance->decl->members) {
        lower_declaration(member);
        if (member->kind != DECL_FUNCTION)
            continue;
        here.out = &unit->body;
        if (name_is(member->name, "overflow"))
            here.out = &unit->overflow;
        else if (name_is(member->name, "underflow"))
            here.out = &unit->underflow;
        bind_parameters(instance, member, &shared);
        lower_body(member->body, type_simple(P4_VOID));
    }
    here = outer;
    lowering.pos = pos;
    lowering.register_action = outer_action;
}

// An output that `apply` does not declare is zero.
const Value *run_register_action(const ExternCall *call, Method method) {
    Extern *unit = call->object->unit;
    const ExprList keys = call->object->learning_keys;
    if (keys.len &&
        (!lowering.learning_keys.len || !expr_equal(expr_concat(keys), expr_concat(lowering.learning_keys))))
        refuse(call->pos,
               "'%s' has one digest, so all that call it must be tables with the same dleft_hash keys",
               unit->name);
    Stmt *stmt = emit_call(call, unit, method);
    if (method == METHOD_EXECUTE && !stmt->index && !unit->spec->is_direct &&
        unit->uses.at[0]->spec->kind == EXTERN_REGISTER)
        refuse(call->pos, "'%s' is not direct, so 'execute' needs an index", unit->uses.at[0]->name);
    if (call->is_result_used && !type_is_scalar(call->result))
        refuse(call->pos, "a register action can give only bits, not %s", type_text(call->result));
    ValueList places = {0};
    PUSH(places, call->is_result_used ? result_place(call) : NULL);
    FOR_EACH (const Decl *, parameter, call->syntax->decl->parameters)
        if (parameter->direction == PASS_OUT)
            PUSH(places, call->arguments.at[parameter_index]);
    while (places.len && !LAST(places))
        places.len--;
    FOR_EACH (const Value *, place, places) {
        if (place_index < unit->outputs.len)
            PUSH(stmt->results, place ? place->bits : fresh_temporary(unit->outputs.at[place_index]->width));
        else if (place)
            assign_value(place, value_default(place->type));
    }
    return places.len ? places.at[0] : NULL;
}

// One result of a search for a minimum or a maximum. It is saved at once, since a postmod then changes the
// word.
static Expr *search_result(const Expr *search, uint32_t kind, uint32_t width) {
    Expr *found = CLONE(Expr, search);
    found->index = kind;
    found->width = width;
    return copy_to_temporary(found);
}

const Value *find_extreme(const ExternCall *call, Method method) {
    Expr *search = MAKE(Expr, .op = OP_CALL, .unit = call->object->unit, .method = method);
    FOR_EACH (const Decl *, parameter, call->syntax->decl->parameters)
        if (parameter->direction == PASS_IN && call->arguments.at[parameter_index])
            APPEND(search->args, value_data(call->arguments.at[parameter_index]));
    const Value *index = argument_named(call, "index");
    Expr *value = search_result(search, STATEFUL_FINDS_VALUE, scalar_width(call->result));
    Expr *lane = index ? search_result(search, STATEFUL_FINDS_LANE, index->bits->width) : NULL;
    if (argument_named(call, "postmod")) {
        if (!expr_equal(search->args.at[0], expr_field(search->unit->memory.at[0])))
            refuse(call->pos, "'postmod' changes the word in memory, so the search must be of the action's "
                              "first parameter");
        assign_bits(search->args.at[0], search_result(search, STATEFUL_FINDS_WORD, SRAM_WORD_BITS));
    }
    if (index)
        assign_bits(index->bits, lane);
    return value_scalar(call->result, value);
}

static Extern *new_accessor(const ExternCall *call, const Value *written) {
    Extern *reg = call->object->unit;
    const char *type_name = reg->spec->is_direct ? "DirectRegisterAction" : "RegisterAction";
    ExternSpec *spec =
        MAKE(ExternSpec, .kind = EXTERN_REGISTER_ACTION, .is_direct = reg->spec->is_direct,
             .type = reg->spec->type, .type_name = type_name, .index_width = reg->spec->index_width);
    Extern *unit =
        extern_new(text_format("%s$%s", reg->name, call->name), call->pos, spec, (AnnotationList){0});
    PUSH(unit->uses, reg);
    ADD_TO_POOL(lowering.pipe->externs, unit);
    PUSH(call->object->accessors, unit);
    const Cursor outer = here;
    here.out = &unit->body;
    here.place = WITHIN_REGISTER_ACTION;
    const Value *memory = new_variable(call->result, text_format("%s.value", unit->name), call->pos);
    add_fields(&unit->memory, memory);
    if (written) {
        assign_value(memory, written);
    } else {
        const Value *output = new_variable(call->result, text_format("%s.rv", unit->name), call->pos);
        add_fields(&unit->outputs, output);
        assign_value(output, memory);
    }
    here = outer;
    return unit;
}

static bool does_the_same(const Extern *accessor, const Value *written) {
    if (accessor->gress != lowering.gress || !written || accessor->outputs.len)
        return accessor->gress == lowering.gress && !written && accessor->outputs.len;
    const ExprList data = value_data(written);
    FOR_EACH (const Expr *, bits, data)
        if (bits_index >= accessor->body.len || !expr_equal(accessor->body.at[bits_index]->value, bits))
            return false;
    return true;
}

// A register action cannot read the parameters of the action that calls it.
static Expr *without_parameters(Expr *bits, void *context) {
    (void)context;
    if (expr_contains_op(bits, OP_PARAM))
        return copy_to_temporary(bits);
    return bits;
}

const Value *access_register(const ExternCall *call, Method method) {
    const Value *written = NULL;
    if (method != METHOD_READ)
        written = value_map(LAST(call->arguments), without_parameters, NULL);
    Extern *unit = NULL;
    FOR_EACH (Extern *, accessor, call->object->accessors)
        if (does_the_same(accessor, written))
            unit = accessor;
    if (!unit)
        unit = new_accessor(call, written);
    Stmt *stmt = emit_call(call, unit, METHOD_EXECUTE);
    if (written || !call->is_result_used)
        return written;
    const Value *result = result_place(call);
    stmt->results = value_data(result);
    return result;
}
