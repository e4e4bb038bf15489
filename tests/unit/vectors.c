// Holds the prover's circuits to what the simulator computes with numbers.
//
// Each check builds a circuit over operands that mix inputs, constants and gates. Then it works out both the
// operands and the result in random models, and gives the operands' values to the concrete function.
#include "../../libcommon/simulator/device/bytes.h"
#include "../../libcommon/symbolic/stage.h"
#include "../../libcommon/symbolic/stateful_alu.h"
#include "pipefit/hash.h"
#include "pipefit/instruction.h"
#include "random.h"

enum { MODELS = 12 };

static const uint32_t WIDTHS[] = {1, 2, 3, 5, 8, 13, 16, 31, 32, 33, 63, 64, 65, 100};
static uint32_t failures;

static void give_up(void) {
    diag_fault("a circuit is too large");
}

static void expect(bool holds, const char *what) {
    if (!holds && failures++ < 10)
        printf("wrong: %s\n", what);
}

static Model *random_model(void) {
    return logic_model(LIT_TRUE, (LitList){0}, (uint64_t)random());
}

static uint64_t number_in(Model *model, Vector a) {
    return bits_low(model_value(model, a));
}

// Random inputs alone would never be equal, or zero, or carry far.
static Vector random_vector(uint32_t width) {
    const Vector inputs = vector_inputs(width), edge = vector_const(random_bits(width));
    switch (draw(5)) {
    case 0: return edge;
    case 1: return vector_mux(lit_input(), inputs, edge);
    case 2: return vector_deposit(edge, draw(width), vector_inputs(1 + draw(3)));
    case 3: return vector_resize(vector_inputs(1 + draw(3)), width, draw(2));
    default: return inputs;
    }
}

// An operator's node, with the widths of its operands.
static Expr *random_node(Op op, uint32_t width, NumberList *widths) {
    Expr *node = MAKE(Expr, .op = op, .width = width, .is_signed = op_heeds_sign(op) && draw(2));
    for (int32_t i = 0; i < OP_INFO[op].arity; i++)
        PUSH(*widths, width);
    switch (op) {
    case OP_CONST: node->value = random_bits(width); break;
    case OP_SLICE:
        node->lo = draw(9);
        widths->at[0] += node->lo + draw(3);
        break;
    case OP_CONCAT:
        for (node->width = 0; widths->len < 2 || draw(2); node->width += LAST(*widths))
            PUSH(*widths, 1 + draw(width));
        break;
    case OP_SIGN_EXTEND: widths->at[0] = 1 + draw(width); break;
    case OP_SHL:
    case OP_SHR: widths->at[1] = DRAW_FROM(WIDTHS); break;
    case OP_MUX: widths->at[0] = 1; break;
    case OP_LOGIC: node->index = draw(TRUTH_ALL + 1); break;
    case OP_FUNNEL: node->lo = draw(width); break;
    default: node->width = op_result_width(op, width); break;
    }
    return node;
}

static BitsList values_in(Model *model, VectorList vectors) {
    BitsList values = {0};
    FOR_EACH (Vector, vector, vectors)
        PUSH(values, model_value(model, vector));
    return values;
}

static Bits undefined_in(Model *model, Vector a) {
    return a.undefined ? model_value(model, (Vector){a.width, a.undefined, NULL}) : bits_of(a.width, 0);
}

// Whatever the undefined bits of the operands are, those of the result that count as defined are the same.
static Vector checked_apply(Expr *node, VectorList args) {
    FOR_EACH (Vector, arg, args)
        PUSH(node->args, expr_param(arg_index, arg.width));
    const Vector result = vector_apply(node, args.at);
    for (uint32_t n = 0; n < MODELS; n++) {
        Model *model = random_model();
        const BitsList values = values_in(model, args);
        expect(bits_equal(model_value(model, result), expr_apply(node, values.at)), expr_text(node, NULL));
        FOR_EACH (Vector, arg, args)
            values.at[arg_index] =
                bits_xor(values.at[arg_index], bits_and(undefined_in(model, arg), random_bits(arg.width)));
        const Bits changed = bits_xor(model_value(model, result), expr_apply(node, values.at));
        expect(bits_is_zero(bits_and(changed, bits_not(undefined_in(model, result)))),
               text_format("what is undefined in %s", expr_text(node, NULL)));
    }
    return result;
}

static Vector partly_undefined(Vector a) {
    const uint32_t lo = draw(a.width);
    return vector_deposit(a, lo, vector_undefine(vector_slice(a, lo, 1 + draw(4)), lit_input()));
}

static void check_operators(void) {
    const uint32_t width = DRAW_FROM(WIDTHS);
    for (Op op = 0; op < (Op)Op_count; op++) {
        if (!op_is_pure(op))
            continue;
        NumberList widths = {0};
        Expr *node = random_node(op, width, &widths);
        VectorList args = {0};
        FOR_EACH (uint32_t, own, widths)
            PUSH(args, draw(4) ? random_vector(own) : partly_undefined(random_vector(own)));
        checked_apply(node, args);
    }
}

// Sums have a normal form, through which one takes its bits from another.
static void check_nested_sums(void) {
    static const Op OPERATORS[] = {OP_ADD, OP_ADD, OP_SUB, OP_SUB, OP_NEG, OP_NOT, OP_MUL, OP_XOR};
    const uint32_t width = 1 + draw(draw(2) ? 8 : 66);
    VectorList known = {0};
    for (uint32_t i = 0; i < 3; i++)
        PUSH(known, random_vector(width));
    for (uint32_t step = 0; step < 10; step++) {
        const uint32_t own_width = draw(3) ? width : 1 + draw(width + 2);
        Expr *node = MAKE(Expr, .op = DRAW_FROM(OPERATORS), .width = own_width);
        VectorList args = {0};
        for (int32_t i = 0; i < OP_INFO[node->op].arity; i++) {
            Vector arg = known.at[draw(known.len)];
            if (!draw(5))
                arg = vector_concat(arg, random_vector(1 + draw(3)));
            if (i && node->op == OP_MUL && own_width > 8)
                arg = vector_const(random_bits(own_width));
            PUSH(args, vector_resize(arg, own_width, draw(2)));
        }
        PUSH(known, checked_apply(node, args));
    }
}

static void check_hash(void) {
    const uint32_t width = 1 + draw(64);
    HashAlgorithm algorithm = {.kind = (HashKind)draw(HashKind_count),
                               .width = width,
                               .polynomial = bits_low(random_bits(width)) | 1,
                               .init = bits_low(random_bits(width)),
                               .final_xor = bits_low(random_bits(width)),
                               .reversed = draw(2),
                               .msb = draw(2),
                               .extended = draw(2)};
    ExternSpec spec = {.kind = EXTERN_HASH, .type = MAKE(Type, .width = 64), .algorithm = &algorithm};
    Expr hash = {OP_HASH, .width = 1 + draw(32), .lo = draw(32),
                 .unit = MAKE(Extern, .name = "h", .spec = &spec)};
    VectorList args = {0};
    do {
        PUSH(args, random_vector(DRAW_FROM(WIDTHS)));
        PUSH(hash.args, expr_param(hash.args.len, LAST(args).width));
    } while (draw(2));
    const Vector result = vector_hash(&hash, vector_join(args));
    for (uint32_t n = 0; n < MODELS; n++) {
        Model *model = random_model();
        expect(bits_equal(model_value(model, result), hash_value(&hash, values_in(model, args).at)),
               text_format("a hash of kind %s", HashKind_name(algorithm.kind)));
    }
}

static void check_pattern(void) {
    const uint32_t width = DRAW_FROM(WIDTHS);
    const Bits mask = random_bits(width), value = random_bits(width);
    const Pattern pattern = {value, mask, .is_range = draw(2), .high = random_bits(width)};
    const Vector key = vector_deposit(vector_const(value), draw(width), random_vector(1 + draw(width)));
    const Lit matches = vector_matches(key, &pattern);
    for (uint32_t n = 0; n < MODELS; n++) {
        Model *model = random_model();
        expect(model_holds(model, matches) == pattern_matches(&pattern, model_value(model, key)),
               "a pattern");
    }
}

static uint64_t sum_in(Model *model, SumTerms terms) {
    uint64_t sum = 0;
    FOR_EACH (SumTerm, term, terms)
        sum += (uint64_t)(model_holds(model, term.when) && model_holds(model, term.bit)) << term.column;
    while (sum > UINT16_MAX)
        sum = (sum & UINT16_MAX) + (sum >> CHECKSUM_BITS);
    return sum;
}

static void check_checksum(void) {
    const Vector data = random_vector(CHECKSUM_BITS * (1 + draw(6)));
    const uint32_t cut = draw(data.width);
    SumTerms terms = {0};
    terms_add(&terms, LIT_TRUE, vector_slice(data, cut, data.width - cut), 0);
    terms_add(&terms, LIT_TRUE, vector_slice(data, 0, cut), data.width - cut);
    const Vector sum = terms_sum(terms);
    for (uint32_t n = 0; n < MODELS; n++) {
        Model *model = random_model();
        Checksum checksum = {0};
        checksum_add(&checksum, model_value(model, data));
        expect(number_in(model, vector_not(sum)) == checksum_complement(&checksum, false), "a checksum");
        expect(number_in(model, sum) == sum_in(model, terms), "the terms of a checksum");
    }
}

static void check_instruction(void) {
    const uint32_t width = BYTE_BITS << draw(3);
    Source first = {.rotation = draw(2) * draw(width)}, second = {.rotation = draw(2) * draw(width)};
    const Instruction instruction = {.target = container_of(CONTAINER_NORMAL, width, 0),
                                     .opcode = (Opcode)draw(Opcode_count),
                                     .first = &first,
                                     .second = &second,
                                     .mask = (uint32_t)bits_low(random_bits(width)),
                                     .truth = draw(TRUTH_ALL + 1),
                                     .count = draw(2 * width)};
    const Vector a = random_vector(width), b = draw(8) ? random_vector(width) : a,
                 mask = random_vector(width);
    const Vector result = alu_result(&instruction, vector_rotate_right(a, first.rotation),
                                     vector_rotate_right(b, second.rotation), mask);
    for (uint32_t n = 0; n < MODELS; n++) {
        Model *model = random_model();
        const AluInput input = {(uint32_t)number_in(model, a), (uint32_t)number_in(model, b),
                                .data_mask = (uint32_t)number_in(model, mask)};
        bool carry;
        expect(number_in(model, result) == instruction_execute(&instruction, input, &carry),
               Opcode_name(instruction.opcode));
    }
}

// Two containers side by side, of which the second takes the carry of the first. Both read the action bus.
static void check_carry(void) {
    Source data = {.kind = SOURCE_DATA};
    Source constant = {.kind = SOURCE_CONSTANT, .constant = (int32_t)bits_low(random_bits(32))};
    const Instruction pair[] = {{container_of(CONTAINER_NORMAL, 32, 0), draw(2) ? OPCODE_ADD : OPCODE_SUB,
                                 &data, .second = &constant},
                                {container_of(CONTAINER_NORMAL, 32, 1),
                                 draw(2) ? OPCODE_ADD_CARRY : OPCODE_SUB_CARRY, &constant, .second = &data}};
    AluIssue issues[] = {{&pair[0], .data = random_vector(32)}, {&pair[1], .data = random_vector(32)}};
    const VectorList results = alu_results(NULL, (AluIssueList){issues, COUNT_OF(issues), 0});
    for (uint32_t n = 0; n < MODELS; n++) {
        Model *model = random_model();
        bool carry = false;
        FOR_EACH (Vector, result, results) {
            const uint32_t slot = (uint32_t)number_in(model, issues[result_index].data);
            const AluInput input = {slot, slot, .carry = carry};
            expect(number_in(model, result) == instruction_execute(&pair[result_index], input, &carry),
                   "a carry between containers");
        }
    }
}

static StatefulMath *random_math(void) {
    StatefulMath *math = MAKE(StatefulMath, .inverts = draw(2), .shift = (int32_t)draw(3) - 1,
                              .scale = (int32_t)draw(64) - 32);
    while (math->entries.len < MATH_ENTRIES)
        PUSH(math->entries, draw(256));
    return math;
}

static void check_math(void) {
    const StatefulMath *math = random_math();
    const Vector x = random_vector(1 + draw(STATEFUL_ALU_BITS)), result = alu_math(math, x);
    for (uint32_t n = 0; n < MODELS; n++) {
        Model *model = random_model();
        expect(number_in(model, result) == stateful_math(math, (uint32_t)number_in(model, x)), "a math unit");
    }
}

// Of a source up to `last`.
static StatefulOperand *random_operand(StatefulSource last) {
    return MAKE(StatefulOperand, .source = (StatefulSource)draw(last + 1), .index = draw(STATEFUL_HALVES),
                .value = (int32_t)bits_low(random_bits(STATEFUL_ALU_BITS)), .is_negated = draw(2));
}

static StatefulComparator *random_comparator(void) {
    StatefulComparator *comparator =
        MAKE(StatefulComparator, .relation = (StatefulRelation)draw(StatefulRelation_count),
             .is_inverted = draw(2), .sum = (StatefulSum)draw(StatefulSum_count),
             .mask = draw(2) * bits_low(random_bits(STATEFUL_WIDE_BITS)));
    for (uint32_t n = draw(4); n; n--)
        PUSH(comparator->terms, random_operand(STATEFUL_PARAMETER));
    return comparator;
}

static uint32_t random_guard(void) {
    return draw(3) ? draw(UINT16_MAX) : UINT16_MAX;
}

static StatefulProgram *random_program(void) {
    static const Op OPERATORS[] = {OP_ADD, OP_SUB, OP_SAT_ADD, OP_SAT_SUB, OP_MIN, OP_MAX, OP_LOGIC};
    StatefulProgram *program =
        MAKE(StatefulProgram, .bit = (StatefulBit)draw(StatefulBit_count), .inverts_bit = draw(2));
    for (uint32_t n = draw(STATEFUL_MAX_COMPARATORS + 1); n; n--)
        PUSH(program->comparators, random_comparator());
    for (uint32_t n = draw(5); n; n--)
        PUSH(program->updates,
             MAKE(StatefulUpdate, draw(STATEFUL_HALVES), random_guard(), DRAW_FROM(OPERATORS),
                  draw(TRUTH_ALL + 1), .is_signed = draw(2), .is_reversed = draw(2),
                  .a = random_operand(STATEFUL_PARAMETER), .b = random_operand(STATEFUL_MATH_OF_INPUT)));
    for (uint32_t n = draw(STATEFUL_MAX_OUTPUTS + 1); n; n--)
        PUSH(program->outputs,
             MAKE(StatefulOutput, random_guard(), random_operand(STATEFUL_REMAINDER), random_guard()));
    if (!draw(3))
        program->division =
            MAKE(StatefulDivision, random_operand(STATEFUL_PARAMETER), random_operand(STATEFUL_PARAMETER));
    return program;
}

static void fill(Vector *vectors, size_t count, uint32_t width) {
    for (size_t i = 0; i < count; i++)
        vectors[i] = vector_slice(random_vector(width), 0, STATEFUL_WIDE_BITS);
}

static void read_numbers(Model *model, const Vector *vectors, uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = number_in(model, vectors[i]);
}

static StatefulState state_in(Model *model, const AluState *state) {
    StatefulState numbers = {.address = number_in(model, state->address)};
    read_numbers(model, state->memory, numbers.memory, STATEFUL_HALVES);
    read_numbers(model, state->inputs, numbers.inputs, STATEFUL_INPUTS);
    read_numbers(model, state->parameters, numbers.parameters, STATEFUL_MAX_PARAMETERS);
    read_numbers(model, state->outputs, numbers.outputs, STATEFUL_MAX_OUTPUTS);
    return numbers;
}

static void check_stateful_program(void) {
    static const uint32_t HALF_WIDTHS[] = {1, 8, 16, 32, 64};
    const StatefulSetup setup = {.width = DRAW_FROM(HALF_WIDTHS),
                                 .is_pair = draw(2),
                                 .math = draw(4) ? NULL : random_math(),
                                 .shows_comparators = draw(2)};
    const StatefulProgram *program = random_program();
    AluState before = {0};
    fill(before.memory, STATEFUL_HALVES, setup.width);
    fill(before.inputs, STATEFUL_INPUTS, setup.width);
    fill(before.parameters, STATEFUL_MAX_PARAMETERS, STATEFUL_WIDE_BITS);
    fill(&before.address, 1, STATEFUL_ADDRESS_BITS);
    AluState after = before;
    alu_run(&setup, program, &after);
    for (uint32_t n = 0; n < MODELS; n++) {
        Model *model = random_model();
        StatefulState wanted = state_in(model, &before);
        const StatefulState found = state_in(model, &after);
        stateful_run(&setup, program, &wanted);
        expect(!memcmp(&wanted, &found, sizeof wanted),
               text_format("a stateful ALU of %u bits", setup.width));
    }
}

static void check_search(void) {
    const StatefulSearch search = {.finds_greatest = draw(2),
                                   .width = BYTE_BITS << draw(2),
                                   .lanes = (uint32_t)bits_low(random_bits(16)),
                                   .step = (uint32_t)bits_low(random_bits(BYTE_BITS)),
                                   .has_step = draw(2),
                                   .subtracts = draw(2),
                                   .reads_inputs = draw(2)};
    const Vector word = random_vector(SRAM_WORD_BITS), inputs = random_vector(STATEFUL_WIDE_BITS);
    const AluFind found = alu_run_search(&search, word, inputs);
    for (uint32_t n = 0; n < MODELS; n++) {
        Model *model = random_model();
        const StatefulFind wanted =
            stateful_search(&search, model_value(model, word), number_in(model, inputs));
        expect(number_in(model, found.value) == wanted.value && number_in(model, found.lane) == wanted.lane &&
                   bits_equal(model_value(model, found.word), wanted.word),
               "a search");
    }
}

// Circuits over so few inputs that a truth table of 64 bits covers every model.
enum { TABLE_INPUTS = 6, TABLE_ROWS = 1 << TABLE_INPUTS };

typedef struct {
    Model *rows[TABLE_ROWS];
    LitList known;
} Sandbox;

static uint64_t truth_table(const Sandbox *sandbox, Lit a) {
    uint64_t table = 0;
    for (uint32_t row = 0; row < TABLE_ROWS; row++)
        table |= (uint64_t)model_holds(sandbox->rows[row], a) << row;
    return table;
}

// Mostly one of the latest, so that the rules for nested gates come into play.
static Lit any_literal(const Sandbox *sandbox) {
    const LitList known = sandbox->known;
    return lit_not_if(known.at[known.len - 1 - draw(draw(2) ? 4 : known.len)], !draw(3));
}

static Lit checked_gate(const Sandbox *sandbox) {
    Lit in[] = {any_literal(sandbox), any_literal(sandbox), any_literal(sandbox)};
    const LitList all = {in, COUNT_OF(in), 0};
    const uint64_t a = truth_table(sandbox, in[0]), b = truth_table(sandbox, in[1]),
                   c = truth_table(sandbox, in[2]);
    const struct {
        const char *name;
        Lit gate;
        uint64_t table;
    } gates[] = {
        {"and", lit_and(in[0], in[1]), a & b},
        {"or", lit_or(in[0], in[1]), a | b},
        {"xor", lit_xor(in[0], in[1]), a ^ b},
        {"mux", lit_mux(in[0], in[1], in[2]), (a & b) | (~a & c)},
        {"mux", lit_mux(in[2], in[1], in[0]), (c & b) | (~c & a)},
        {"xor3", lit_xor3(in[0], in[1], in[2]), a ^ b ^ c},
        {"majority", lit_majority(in[0], in[1], in[2]), (a & b) | (a & c) | (b & c)},
        {"all", lit_all(all), a & b & c},
        {"any", lit_any(all), a | b | c},
        {"parity", lit_parity(all), a ^ b ^ c},
    };
    for (size_t i = 0; i < COUNT_OF(gates); i++)
        expect(truth_table(sandbox, gates[i].gate) == gates[i].table, gates[i].name);
    return DRAW_FROM(gates).gate;
}

static Sandbox *new_sandbox(void) {
    Sandbox *sandbox = NEW(Sandbox);
    const Vector inputs = vector_inputs(TABLE_INPUTS);
    for (uint32_t row = 0; row < TABLE_ROWS; row++)
        sandbox->rows[row] = logic_model(vector_equals_number(inputs, row), (LitList){0}, 0);
    PUSH(sandbox->known, LIT_FALSE);
    APPEND(sandbox->known, ((LitList){(Lit *)inputs.bits, inputs.width, 0}));
    for (uint32_t n = 0; n < 40; n++)
        PUSH(sandbox->known, checked_gate(sandbox));
    return sandbox;
}

static void check_questions(const Sandbox *sandbox) {
    const Lit guard = lit_and(any_literal(sandbox), any_literal(sandbox)), a = any_literal(sandbox);
    const uint64_t where = truth_table(sandbox, guard), own = truth_table(sandbox, a);
    expect(!(where & (own ^ truth_table(sandbox, lit_under(guard, a)))), "lit_under");
    expect(!(where & (own ^ truth_table(sandbox, lit_decided(guard, a)))), "lit_decided");
    bool (*const questions[])(Lit) = {logic_never, logic_never_again, logic_plainly_never};
    expect(!DRAW_FROM(questions)(lit_and(guard, a)) || !(where & own), "a brief question");
    expect((logic_ask(lit_and(guard, a)) == ANSWER_NEVER) == !(where & own), "logic_ask");
}

// A few writes, each under a guard, as the proof meets them.
static Vector written_vector(const Sandbox *sandbox, VectorList values) {
    Vector value = values.at[0];
    for (uint32_t n = draw(4); n; n--)
        value = vector_mux(any_literal(sandbox), values.at[draw(values.len)], value);
    return value;
}

static VectorList some_values(const Sandbox *sandbox) {
    VectorList values = {0};
    while (values.len < 3) {
        const Lit bits[] = {any_literal(sandbox), any_literal(sandbox), any_literal(sandbox)};
        const Vector value = {COUNT_OF(bits), arena_copy(bits, sizeof bits), NULL};
        PUSH(values, draw(4) ? value : vector_undefine(value, any_literal(sandbox)));
    }
    return values;
}

// How often an equality that is not plain has been claimed. A test of claims needs some.
static uint32_t vector_claims, sum_claims;

static void check_agreement(const Sandbox *sandbox) {
    const VectorList values = some_values(sandbox);
    const Vector a = written_vector(sandbox, values), b = written_vector(sandbox, values);
    const Lit guard = draw(2) ? LIT_TRUE : any_literal(sandbox);
    uint64_t differs = 0;
    for (uint32_t i = 0; i < a.width; i++)
        differs |= (truth_table(sandbox, a.bits[i]) ^ truth_table(sandbox, b.bits[i])) &
                   ~truth_table(sandbox, vector_undefined_at(a, i));
    expect(truth_table(sandbox, vector_differs(a, b)) == differs, "vector_differs");
    if (!vector_agrees(guard, a, b))
        return;
    vector_claims += !vector_is_same(a, b);
    expect(!(truth_table(sandbox, guard) & differs), "vector_agrees");
    if (guard == LIT_TRUE)
        vector_note_agreement(a, b);
}

// The second sum has most of the terms of the first, some of them cut in two.
static void check_sum_agreement(const Sandbox *sandbox) {
    const VectorList values = some_values(sandbox);
    SumTerms a = {0}, b = {0};
    for (uint32_t n = 1 + draw(5); n; n--) {
        const Vector data = written_vector(sandbox, values);
        const Lit when = any_literal(sandbox), cut = draw(2) ? LIT_TRUE : any_literal(sandbox);
        const uint32_t position = CHECKSUM_BITS - draw(3);
        terms_add(&a, when, data, position);
        terms_add(&b, lit_and(when, cut), draw(8) ? data : values.at[0], position + !draw(16));
        terms_add(&b, lit_and(when, lit_not_if(cut, draw(8))), data, position);
    }
    const Lit guard = draw(2) ? LIT_TRUE : any_literal(sandbox);
    if (!terms_agree(guard, a, b))
        return;
    sum_claims++;
    for (uint32_t row = 0; row < TABLE_ROWS; row++) {
        Model *model = sandbox->rows[row];
        expect(!model_holds(model, guard) || sum_in(model, a) == sum_in(model, b), "terms_agree");
    }
}

static void check_logic(void) {
    const Sandbox *sandbox = new_sandbox();
    for (uint32_t n = 0; n < 20; n++) {
        check_questions(sandbox);
        check_agreement(sandbox);
        check_sum_agreement(sandbox);
    }
}

// An argument makes it run so many times as long.
int main(int argc, char **argv) {
    static const struct {
        void (*run)(void);
        uint32_t rounds;
    } CHECKS[] = {
        {check_operators, 60}, {check_nested_sums, 200},      {check_hash, 200},  {check_pattern, 200},
        {check_checksum, 100}, {check_instruction, 500},      {check_carry, 100}, {check_math, 50},
        {check_search, 100},   {check_stateful_program, 400}, {check_logic, 60},
    };
    const unsigned long factor = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    for (size_t i = 0; i < COUNT_OF(CHECKS); i++)
        for (unsigned long round = 0; round < factor * CHECKS[i].rounds; round++) {
            const ArenaMark mark = arena_mark();
            logic_begin(UINT64_MAX, give_up);
            CHECKS[i].run();
            arena_release(mark);
        }
    expect(vector_claims && sum_claims, "no equality was ever claimed");
    return failures != 0;
}
