// Hashes, registers and counters. Each has one call.
#include "generator.h"

enum { EXTERN_INDEX_BITS = 2 };

const char *draw_hash(Control *control, const Scope *scope) {
    static const char *const ALGORITHMS[] = {"CRC8", "CRC16", "CRC16", "CRC32", "CRC32", "IDENTITY"};
    const char *name = new_name(control, "hash"), *algorithm = DRAW_FROM(ALGORITHMS);
    const Variable target = draw_target(scope);
    const uint32_t width = MIN(target.width, 32);
    TextList inputs = {0};
    for (uint32_t i = draw_between(1, 3); i > 0; i--)
        PUSH(inputs, draw_target(scope).name);
    PUSH(control->declarations, text_format("Hash<bit<%u>>(HashAlgorithm_t.%s) %s;", width, algorithm, name));
    return text_format("%s = (bit<%u>)%s.get({ %s });", target.name, target.width, name,
                       text_join(inputs, ", "));
}

static const char *draw_update(const char *operand) {
    static const char *const OPERATORS[] = {"+", "+", "-", "^", "|", "&", "|+|", "|-|"};
    return chance(20) ? text_format("value = %s;", operand)
                      : text_format("value = value %s %s;", DRAW_FROM(OPERATORS), operand);
}

static const char *draw_register_body(const Scope *scope, uint32_t width) {
    static const char *const RELATIONS[] = {"==", "!=", "<", ">", "<=", ">="};
    const char *input = draw_expression(scope, width, 0), *constant = constant_text(draw_value(width));
    const char *update = draw_update(chance(60) ? input : constant);
    if (chance(50)) {
        const char *relation = DRAW_FROM(RELATIONS), *bound = chance(50) ? input : constant;
        const char *otherwise = chance(50) ? text_format(" else { %s }", draw_update(input)) : "";
        update = text_format("if (value %s %s) { %s }%s", relation, bound, update, otherwise);
    }
    return chance(50) ? text_format("result = value; %s", update) : text_format("%s result = value;", update);
}

const char *draw_register(Control *control, const Scope *scope) {
    const char *name = new_name(control, "reg");
    const uint32_t width = 8U << draw(3);
    const char *body = draw_register_body(scope, width);
    PUSH(control->declarations,
         text_format("Register<bit<%u>, bit<%d>>(%d) %s;\n    RegisterAction<bit<%u>, bit<%d>, bit<%u>>(%s) "
                     "%s_step = {\n"
                     "        void apply(inout bit<%u> value, out bit<%u> result) { %s }\n    };",
                     width, EXTERN_INDEX_BITS, 1 << EXTERN_INDEX_BITS, name, width, EXTERN_INDEX_BITS, width,
                     name, name, width, width, body));
    PUSH(control->checks, text_format("check_register %s.%s(0)", control->name, name));
    const Variable target = draw_target(scope);
    return text_format("%s = (bit<%u>)%s_step.execute(%s);", target.name, target.width, name,
                       draw_expression(scope, EXTERN_INDEX_BITS, 0));
}

const char *draw_counter(Control *control, const Scope *scope) {
    const char *name = new_name(control, "counter");
    PUSH(control->declarations, text_format("Counter<bit<32>, bit<%d>>(%d, CounterType_t.PACKETS) %s;",
                                            EXTERN_INDEX_BITS, 1 << EXTERN_INDEX_BITS, name));
    PUSH(control->checks, text_format("check_counter %s.%s(0)", control->name, name));
    return text_format("%s.count(%s);", name, draw_expression(scope, EXTERN_INDEX_BITS, 0));
}
