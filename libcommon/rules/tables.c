// The simplifier's rewrite rules, in the notation that rules.h describes.
//
// Each rule leads to a form that is no deeper, so rewriting ends. Laws that hold for any number of operands
// are in chains.c, and those that depend on the positions of bits are in bits.c. tests/unit/rules.c proves
// every rule that stands here.
#include "pipefit/rules.h"

#define RULE(from, to)                                                                                       \
    { .pattern = from, .result = to }
#define RULE_IF(from, to, condition)                                                                         \
    { .pattern = from, .result = to, .guard = condition }

// clang-format off
static const Rule IDENTITIES[] = {
    RULE("(not (not a))", "a"),
    RULE("(and a a)", "a"),
    RULE("(or a a)", "a"),
    RULE("(xor a 0)", "a"),
    RULE("(add a 0)", "a"),
    RULE("(equal p 1)", "p"),
    RULE("(equal p 0)", "(not p)"),
    RULE("(mux 1 a b)", "a"),
    RULE("(mux 0 a b)", "b"),
    RULE("(mux p a a)", "a"),
    {0},
};

static const Rule BITWISE[] = {
    RULE("(and a (or a b))", "a"),
    RULE("(or a (and a b))", "a"),
    RULE("(and a (or (not a) b))", "(and a b)"),
    RULE("(or a (and (not a) b))", "(or a b)"),
    RULE("(or (and a k) (and a j))", "(and a (or k j))"),
    RULE_IF("(and (or a k) j)", "(and a j)", "(equal (and k j) 0)"),
    RULE_IF("(or (and a k) j)", "(or a j)", "(equal (or k j) -1)"),
    RULE("(not (xor a k))", "(xor a (not k))"),
    {0},
};

static const Rule ARITHMETIC[] = {
    RULE("(neg p)", "p"),
    RULE("(add p q)", "(xor p q)"),
    RULE("(sub a b)", "(add a (neg b))"),
    RULE("(not (neg a))", "(add a -1)"),
    RULE("(not (add a k))", "(add (neg a) (not k))"),
    RULE("(mul a 0)", "0"),
    RULE("(mul a 1)", "a"),
    RULE("(mul a -1)", "(neg a)"),
    RULE("(mul (mul a k) j)", "(mul a (mul k j))"),
    RULE("(div a 1)", "a"),
    RULE("(mod a 1)", "0"),
    RULE("(shl 0 a)", "0"),
    RULE("(shr 0 a)", "0"),
    RULE("(sat-add a 0)", "a"),
    RULE("(sat-add.u a -1)", "-1"),
    RULE("(sat-sub a 0)", "a"),
    RULE("(sat-sub a a)", "0"),
    RULE("(sat-sub.u 0 a)", "0"),
    RULE("(sat-sub.u -1 a)", "(not a)"),
    RULE_IF("(sat-sub.s a k)", "(sat-add.s a (neg k))", "(not (equal k (neg k)))"),
    RULE("(min a a)", "a"),
    RULE("(max a a)", "a"),
    RULE("(min.u a 0)", "0"),
    RULE("(max.u a 0)", "a"),
    RULE("(min.u a -1)", "a"),
    RULE("(max.u a -1)", "-1"),
    {0},
};

static const Rule COMPARISON[] = {
    RULE("(equal a a)", "1"),
    RULE("(equal (not a) k)", "(equal a (not k))"),
    RULE("(equal (not a) (not b))", "(equal a b)"),
    RULE("(equal (neg a) k)", "(equal a (neg k))"),
    RULE("(equal (xor a k) j)", "(equal a (xor k j))"),
    RULE("(equal (xor a b) 0)", "(equal a b)"),
    RULE("(equal (add a k) j)", "(equal a (add j (neg k)))"),
    RULE("(equal (add a (neg b)) 0)", "(equal a b)"),
    RULE_IF("(equal (and a k) j)", "0", "(not (equal (and j k) j))"),
    RULE_IF("(equal (or a k) j)", "(equal (and a (not k)) (and j (not k)))", "(equal (and j k) k)"),
    RULE_IF("(equal (or a k) j)", "0", "(not (equal (and j k) k))"),
    RULE("(equal (or a b) 0)", "(and (equal a 0) (equal b 0))"),
    RULE("(equal (mux p k j) c)", "(mux p (equal k c) (equal j c))"),
    RULE("(less a a)", "0"),
    RULE("(less.u a 0)", "0"),
    RULE("(less.u -1 a)", "0"),
    RULE("(less.u 0 a)", "(not (equal a 0))"),
    RULE("(less.u a 1)", "(equal a 0)"),
    RULE("(less.u a -1)", "(not (equal a -1))"),
    RULE("(less.u p q)", "(and (not p) q)"),
    RULE("(less.s p q)", "(and p (not q))"),
    {0},
};

static const Rule CHOICE[] = {
    RULE("(mux (not p) a b)", "(mux p b a)"),
    RULE("(mux p (mux p a b) c)", "(mux p a c)"),
    RULE("(mux p a (mux p b c))", "(mux p a c)"),
    RULE("(mux (less a b) a b)", "(min a b)"),
    RULE("(mux (less a b) b a)", "(max a b)"),
    RULE("(mux (equal a b) a b)", "b"),
    RULE("(mux (equal a b) b a)", "a"),
    RULE("(mux p q 0)", "(and p q)"),
    RULE("(mux p q 1)", "(or (not p) q)"),
    RULE("(mux p 0 q)", "(and (not p) q)"),
    RULE("(mux p 1 q)", "(or p q)"),
    {0},
};

// The way back from the chip's forms, for a clause that is cut again.
static const Rule LOGIC[] = {
    RULE("(logic.1 a b)", "(not (or a b))"),
    RULE("(logic.4 a b)", "(and a (not b))"),
    RULE("(logic.7 a b)", "(not (and a b))"),
    RULE("(logic.9 a b)", "(not (xor a b))"),
    RULE("(logic.13 a b)", "(or a (not b))"),
    {0},
};

static const Rule HARDWARE[] = {
    RULE("(add a (neg b))", "(sub a b)"),
    RULE("(neg a)", "(sub 0 a)"),
    RULE("(and (not a) (not b))", "(logic.1 a b)"),
    RULE("(or (not a) (not b))", "(logic.7 a b)"),
    RULE("(and a (not b))", "(logic.4 a b)"),
    RULE("(or a (not b))", "(logic.13 a b)"),
    RULE("(not (or a (not b)))", "(logic.4 b a)"),
    RULE("(not (and a (not b)))", "(logic.13 b a)"),
    RULE("(not (or a b))", "(logic.1 a b)"),
    RULE("(not (and a b))", "(logic.7 a b)"),
    RULE("(not (xor a b))", "(logic.9 a b)"),
    {0},
};

const RuleTable RULE_TABLES[] = {
    {"identities", IDENTITIES, RULES_FOLDING},
    {"bitwise", BITWISE, RULES_CANONICAL},
    {"arithmetic", ARITHMETIC, RULES_CANONICAL},
    {"comparison", COMPARISON, RULES_CANONICAL},
    {"choice", CHOICE, RULES_CANONICAL},
    {"logic", LOGIC, RULES_CANONICAL},
    {"hardware", HARDWARE, RULES_HARDWARE},
    {0},
};
// clang-format on
