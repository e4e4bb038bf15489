// Instances of the architecture's externs.
#include "lower.h"
#include "pipefit/stateful.h"

enum { NO_ARGUMENT = -1, INTEGER_SETTING_BITS = 64 };

typedef struct {
    const char *name; // without Direct before it, or a count of results after it
    ExternKind kind;
    int data, index; // which type arguments these are
    bool is_in_api;
} ExternType;

static const ExternType TYPES[] = {
    {"Hash", EXTERN_HASH, 0, NO_ARGUMENT, true},
    {"Random", EXTERN_RANDOM, 0, NO_ARGUMENT, false},
    {"Counter", EXTERN_COUNTER, 0, 1, true},
    {"Meter", EXTERN_METER, NO_ARGUMENT, 0, true},
    {"Lpf", EXTERN_LPF, 0, 1, true},
    {"Wred", EXTERN_WRED, 0, 1, true},
    {"Register", EXTERN_REGISTER, 0, 1, true},
    {"RegisterAction", EXTERN_REGISTER_ACTION, 0, 1, false},
    {"LearnAction", EXTERN_REGISTER_ACTION, 0, 1, false},
    {"MinMaxAction", EXTERN_REGISTER_ACTION, 0, 1, false},
    {"SelectorAction", EXTERN_REGISTER_ACTION, NO_ARGUMENT, NO_ARGUMENT, false},
    {"RegisterParam", EXTERN_REGISTER_PARAM, 0, NO_ARGUMENT, true},
    {"MathUnit", EXTERN_MATH_UNIT, 0, NO_ARGUMENT, false},
    {"ActionProfile", EXTERN_ACTION_PROFILE, NO_ARGUMENT, NO_ARGUMENT, true},
    {"ActionSelector", EXTERN_ACTION_SELECTOR, NO_ARGUMENT, NO_ARGUMENT, true},
    {"Alpm", EXTERN_ALPM, NO_ARGUMENT, NO_ARGUMENT, false},
    {"Atcam", EXTERN_ATCAM, NO_ARGUMENT, NO_ARGUMENT, false},
    {"Checksum", EXTERN_CHECKSUM, NO_ARGUMENT, NO_ARGUMENT, false},
    {"ParserCounter", EXTERN_PARSER_COUNTER, NO_ARGUMENT, NO_ARGUMENT, false},
    {"ParserPriority", EXTERN_PARSER_PRIORITY, NO_ARGUMENT, NO_ARGUMENT, false},
    {"Mirror", EXTERN_MIRROR, NO_ARGUMENT, NO_ARGUMENT, false},
    {"Resubmit", EXTERN_RESUBMIT, NO_ARGUMENT, NO_ARGUMENT, false},
    {"Digest", EXTERN_DIGEST, 0, NO_ARGUMENT, true},
    {"Pktgen", EXTERN_PKTGEN, NO_ARGUMENT, NO_ARGUMENT, false},
};

static const ExternType *extern_type(const char *name) {
    if (text_starts_with(name, "Direct"))
        name += strlen("Direct");
    const char *stem = text_copy(name, strcspn(name, "234"));
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (text_equal(TYPES[i].name, stem))
            return &TYPES[i];
    return NULL;
}

static const P4Type *type_argument(const Instance *instance, int number) {
    if (number < 0 || (uint32_t)number >= instance->type->arguments.len)
        return type_simple(P4_VOID);
    return instance->type->arguments.at[number];
}

static void add_constants(BitsList *constants, const Value *value, Pos pos) {
    if (value->number)
        PUSH(*constants, bits_from_mpz(INTEGER_SETTING_BITS, value->number));
    else if (value->bits && value->type->kind != P4_HEADER)
        PUSH(*constants, constant_bits(value->bits, pos, "a constructor's argument"));
    else
        FOR_EACH (const Value *, part, value->parts)
            add_constants(constants, part, pos);
}

static const char *enum_member_name(const Value *value, Pos pos) {
    return value->type->decl->members.at[small_constant(value, pos, "a constructor's argument")]->name->text;
}

static void take_argument(ExternSpec *spec, const char *name, const Value *value, Pos pos) {
    if (text_equal(name, "size")) {
        spec->size = small_constant(value, pos, "the size");
        if (!spec->size)
            refuse(pos, "the size of a %s must be at least 1", spec->type_name);
    } else if (text_equal(name, "type") && value->type->kind == P4_ENUM) {
        spec->counts_packets = strstr(enum_member_name(value, pos), "PACKETS");
        spec->counts_bytes = strstr(enum_member_name(value, pos), "BYTES");
    } else if (!value->instance && !text_equal(name, "algo")) {
        PUSH(spec->settings, MAKE(Setting, .name = name));
        add_constants(&LAST(spec->settings)->values, value, pos);
    }
}

static HashAlgorithm *custom_algorithm(const Instance *polynomial) {
    enum { COEFFICIENTS, REVERSED, MSB, EXTENDED, INIT, FINAL_XOR, ARGUMENT_COUNT };
    BitsList given = {0};
    FOR_EACH (const Value *, argument, polynomial->arguments)
        add_constants(&given, argument, polynomial->pos);
    if (given.len != ARGUMENT_COUNT || !polynomial->arguments.at[0]->bits || !given.at[0].width ||
        given.at[0].width > 64)
        refuse(polynomial->pos, "a CRCPolynomial needs a type of 1 to 64 bits, as in CRCPolynomial<bit<32>>");
    return MAKE(HashAlgorithm, .kind = HASH_CRC, .name = "CUSTOM", .width = given.at[COEFFICIENTS].width,
                .polynomial = bits_low(given.at[COEFFICIENTS]), .reversed = bits_low(given.at[REVERSED]),
                .msb = bits_low(given.at[MSB]), .extended = bits_low(given.at[EXTENDED]),
                .init = bits_low(given.at[INIT]), .final_xor = bits_low(given.at[FINAL_XOR]));
}

HashAlgorithm *named_algorithm(const char *name) {
    static const HashAlgorithm NAMED[] = {
        {.kind = HASH_IDENTITY, .name = "IDENTITY"},
        {.kind = HASH_RANDOM, .name = "RANDOM"},
        {.kind = HASH_XOR, .name = "XOR8", .width = 8},
        {.kind = HASH_XOR, .name = "XOR16", .width = 16},
        {.kind = HASH_XOR, .name = "XOR32", .width = 32},
        {.kind = HASH_CRC, .name = "CRC8", .width = 8, .polynomial = 0x07},
        {.kind = HASH_CRC, .name = "CRC16", .width = 16, .polynomial = 0x8005, .reversed = true},
        {.kind = HASH_CRC,
         .name = "CRC32",
         .width = 32,
         .polynomial = 0x04C11DB7,
         .init = UINT32_MAX,
         .final_xor = UINT32_MAX,
         .reversed = true},
        {.kind = HASH_CRC, .name = "CRC64", .width = 64, .polynomial = 0x42F0E1EBA9EA3693},
    };
    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        if (text_equal(NAMED[i].name, name))
            return CLONE(HashAlgorithm, &NAMED[i]);
    return NULL;
}

static HashAlgorithm *algorithm_of(const Instance *hash) {
    const ValueList given = hash->arguments;
    if (given.len > 1 && given.at[1] && given.at[1]->instance)
        return custom_algorithm(given.at[1]->instance);
    const bool is_named = given.len && given.at[0] && given.at[0]->type->kind == P4_ENUM;
    HashAlgorithm *named = is_named ? named_algorithm(enum_member_name(given.at[0], hash->pos)) : NULL;
    if (named)
        return named;
    refuse(hash->pos, "a CUSTOM hash needs a CRCPolynomial as its second argument");
}

Extern *extern_new(const char *name, Pos pos, ExternSpec *spec, AnnotationList annotations) {
    return MAKE(Extern, .name = unique_name(&lowering.pipe_names, name), .gress = lowering.gress, .pos = pos,
                .spec = spec, .annotations = annotations);
}

// A selector that is given a size stands for two externs: a profile of that name and size, and NAME_sel.
static void split_off_profile(Instance *selector) {
    Extern *unit = selector->unit;
    Instance *profile = MAKE(Instance, .type = selector->type, .name = selector->name, .pos = selector->pos,
                             .unit = CLONE(Extern, unit));
    profile->unit->spec = MAKE(ExternSpec, .kind = EXTERN_ACTION_PROFILE, .type_name = "ActionProfile",
                               .size = unit->spec->size);
    profile->unit->uses = (ExternList){0};
    publish_extern(profile->unit, profile->name);
    selector->name = text_format("%s_sel", selector->name);
    selector->arguments.at[0] = MAKE(Value, .type = selector->type, .instance = profile);
    unit->name = unique_name(&lowering.pipe_names, selector->name);
    unit->spec->size = 0;
    selector->has_own_profile = true;
    INSERT(unit->uses, 0, profile->unit);
    const P4Type *count = type_bits(P4_INDEX_BITS, false);
    take_argument(unit->spec, "max_group_size", value_of_number(count, integer_of(SELECTOR_WORD_MEMBERS)),
                  unit->pos);
    take_argument(unit->spec, "num_groups", value_of_number(count, integer_of(SELECTOR_DEFAULT_GROUPS)),
                  unit->pos);
}

static void require_data_type(const ExternSpec *spec, Pos pos) {
    if (spec->kind == EXTERN_REGISTER && !spec->type)
        refuse(pos, "a register needs the type of its entries, as in Register<bit<32>, _>");
    const bool holds_data =
        spec->kind == EXTERN_REGISTER || spec->kind == EXTERN_LPF || spec->kind == EXTERN_WRED ||
        (spec->kind == EXTERN_REGISTER_ACTION && spec->type) || spec->kind == EXTERN_REGISTER_PARAM;
    bool is_empty = spec->kind == EXTERN_REGISTER_PARAM;
    if (spec->type)
        is_empty = !spec->type->width;
    if (holds_data && is_empty)
        refuse(pos, "the first type of this %s must have at least one bit, as bit<32> does", spec->type_name);
}

void describe_extern(Instance *instance, DeclList parameters) {
    const char *type_name = instance->type->decl->name->text;
    const ExternType *type = extern_type(type_name);
    if (!type)
        return;
    ExternSpec *spec = MAKE(ExternSpec, .kind = type->kind, .type_name = type_name,
                            .is_direct = text_starts_with(type_name, "Direct"),
                            .type = lower_type(type_argument(instance, type->data)));
    const P4Type *index = type_argument(instance, type->index);
    if (!spec->is_direct && type_is_scalar(index))
        spec->index_width = scalar_width(index);
    if (type->kind == EXTERN_HASH)
        spec->algorithm = algorithm_of(instance);
    require_data_type(spec, instance->pos);
    AnnotationList annotations = {0};
    if (instance->decl)
        annotations = lower_annotations(instance->decl->annotations);
    Extern *unit = instance->unit = extern_new(instance->name, instance->pos, spec, annotations);
    FOR_EACH (const Value *, argument, instance->arguments) {
        if (argument)
            take_argument(spec, parameters.at[argument_index]->name->text, argument, instance->pos);
        if (argument && argument->instance && argument->instance->unit)
            PUSH(unit->uses, argument->instance->unit);
    }
    if (type->kind == EXTERN_ACTION_SELECTOR && spec->size)
        split_off_profile(instance);
    if (type->kind == EXTERN_ACTION_SELECTOR)
        take_selector_annotations(instance, unit->annotations);
    take_extern_annotations(unit);
    if (type->is_in_api)
        publish_extern(unit, instance->name);
    if (!instance->decl || instance->decl->owner)
        adopt_extern(instance);
}

const Value *declare_value_set(const Decl *decl) {
    const P4Type *type = concrete(decl->type);
    ExternSpec *spec = MAKE(
        ExternSpec, .kind = EXTERN_VALUE_SET, .type_name = "value_set", .type = lower_type(type->element),
        .size = small_constant(evaluate_ast(decl->value), decl->value->pos, "a value set's size"));
    Instance *set =
        MAKE(Instance, .type = type, .decl = decl, .name = control_plane_name(decl), .pos = decl->pos);
    set->unit = extern_new(set->name, decl->pos, spec, lower_annotations(decl->annotations));
    publish_extern(set->unit, set->name);
    adopt_extern(set);
    return MAKE(Value, .type = type, .instance = set);
}

// The ghost thread may share a register with either of the others.
static void claim_for_thread(Instance *instance, Pos pos) {
    Extern *unit = instance->unit;
    if (!instance->is_used) {
        unit->gress = lowering.gress;
        if (unit->api)
            unit->api->gress = lowering.gress;
    } else if (unit->gress != lowering.gress && lowering.gress != GRESS_GHOST) {
        refuse(
            pos,
            "'%s' is used in both ingress and egress, but its memory serves only one; declare one for each, "
            "and carry the value between them in a header",
            instance->name);
    }
}

Extern *use_extern(Instance *instance, Pos pos) {
    if (!instance->unit)
        refuse(pos, "the chip has no extern '%s' that can be used here", type_text(instance->type));
    claim_for_thread(instance, pos);
    if (instance->is_used)
        return instance->unit;
    instance->is_used = true;
    FOR_EACH (const Value *, argument, instance->arguments)
        if (argument && argument->instance && argument->instance->unit)
            use_extern(argument->instance, pos);
    if (instance->unit->api && !instance->unit->api->scope)
        adopt_extern(instance);
    ADD_TO_POOL(lowering.pipe->externs, instance->unit);
    if (instance->unit->spec->kind == EXTERN_REGISTER_ACTION)
        lower_register_action(instance);
    return instance->unit;
}
