// Register allocation for the match registers of one parser state, and the select that reads them.
//
// It needs the packet bytes that the state or a later one tests, and the registers that hold live values. A
// branch and bound search gives the cheapest loads that cover those bytes. Where the chip has scratch bytes,
// a value for a later state is spilled to one.
#include "pipefit/layout.h"
#include "states.h"

typedef struct {
    MatchLoads *match_loads;
    bool is_live_out;
} WantContext;

static void want_byte(MatchLoads *match_loads, uint32_t offset, bool is_live_out) {
    uint32_t place = 0;
    while (place < match_loads->wanted.len && match_loads->wanted.at[place].offset < offset)
        place++;
    if (place == match_loads->wanted.len || match_loads->wanted.at[place].offset != offset)
        INSERT(match_loads->wanted, place, (WantedByte){.offset = offset});
    match_loads->wanted.at[place].is_live_out |= is_live_out;
}

static void want_node(const Expr *expr, void *context) {
    const WantContext *want = context;
    if (expr->op == OP_FIELD && expr->field->kind == FIELD_MATCH) {
        want->match_loads->busy |= 1U << match_register_number(expr->field);
        want->match_loads->tested |= (uint32_t)!want->is_live_out << match_register_number(expr->field);
    }
    for (uint32_t byte = expr->lo / 8; expr->op == OP_LOOKAHEAD && byte * 8 < expr->lo + expr->width; byte++)
        want_byte(want->match_loads, byte, want->is_live_out);
}

void match_loads_want(MatchLoads *match_loads, const Expr *expr, bool is_live_out) {
    expr_visit(expr, want_node, &(WantContext){match_loads, is_live_out});
}

typedef struct {
    const MatchLoads *match_loads;
    FieldList registers;
    Pos pos;
    StmtList trial, best;
    uint32_t best_cost;
    uint32_t savable; // a mask of the registers whose scratch bytes are free
} LoadSearch;

static bool places_key(const MatchLoads *match_loads, StmtList trial) {
    if (!match_loads->key_place)
        return true;
    MatchLoads tried = {0};
    APPEND(tried.loads, match_loads->loads);
    APPEND(tried.loads, trial);
    return expr_equal(match_loads_apply(&tried, match_loads->key), match_loads->key_place);
}

// Above all, few register bytes should stay live for later nodes. Next, loads should be few, and then narrow.
enum { LIVE_BYTE_COST = 100, LOAD_COST = 10 };

// Covers the wanted bytes from `first` on.
static void choose_from(LoadSearch *search, uint32_t first, uint32_t busy, uint32_t cost) {
    const WantedByte *wanted = search->match_loads->wanted.at;
    const uint32_t count = search->match_loads->wanted.len;
    if (cost >= search->best_cost)
        return;
    if (first == count) {
        if (!places_key(search->match_loads, search->trial))
            return;
        search->best_cost = cost;
        search->best = stmts_clone(search->trial);
        return;
    }
    FOR_EACH (Field *, match, search->registers) {
        if (busy >> match_index & 1)
            continue;
        const uint32_t bytes = match->width / 8;
        uint32_t end = first;
        bool is_live_out = false;
        for (; end < count && wanted[end].offset < wanted[first].offset + bytes; end++)
            is_live_out |= wanted[end].is_live_out;
        // Spare bytes come from before the wanted ones, where the packet is sure to have some.
        const uint32_t offset = MAX(wanted[end - 1].offset + 1, bytes) - bytes;
        uint32_t added_cost = LOAD_COST + bytes;
        if (is_live_out && !(search->savable >> match_index & 1))
            added_cost += LIVE_BYTE_COST * bytes;
        PUSH(search->trial, stmt_assign(search->pos, expr_field(match), lookahead(offset * 8, match->width)));
        choose_from(search, end, busy | 1U << match_index, cost + added_cost);
        search->trial.len--;
    }
}

// A register can be saved only as it is loaded.
static void save_registers(MatchLoads *match_loads, const LoadSearch *search, FieldList scratch) {
    FOR_EACH (const Stmt *, load, search->best) {
        const uint32_t number = match_register_number(load->target->field);
        FOR_EACH (WantedByte, byte, match_loads->wanted)
            if (byte.is_live_out && 8 * byte.offset == load->value->lo && search->savable >> number & 1)
                PUSH(match_loads->loads,
                     stmt_assign(search->pos, expr_field(scratch.at[number]), load->target));
    }
}

// False if a scratch byte that this node tests finds no register.
static bool restore_registers(const LoadSearch *search, FieldList scratch, uint32_t *busy,
                              StmtList *restores) {
    FOR_EACH_BIT (byte, search->match_loads->tested >> search->registers.len) {
        const uint32_t vacant = lowest_bit(~*busy);
        if (vacant >= search->registers.len)
            return false;
        PUSH(*restores, stmt_assign(search->pos, expr_field(search->registers.at[vacant]),
                                    expr_field(scratch.at[byte])));
        *busy |= 1U << vacant;
    }
    return true;
}

bool match_loads_choose(MatchLoads *match_loads, FieldList registers, FieldList scratch, Pos pos) {
    LoadSearch search = {
        .match_loads = match_loads, .registers = registers, .pos = pos, .best_cost = UINT32_MAX};
    search.savable = ~(match_loads->busy >> registers.len) & bit_run(0, scratch.len);
    uint32_t busy = match_loads->busy & bit_run(0, registers.len);
    if (restore_registers(&search, scratch, &busy, &match_loads->loads))
        choose_from(&search, 0, busy, 0);
    APPEND(match_loads->loads, search.best);
    save_registers(match_loads, &search, scratch);
    return search.best_cost != UINT32_MAX;
}

// The narrowest register that has the bit: a wider one may have it only by chance.
static Expr *loaded_bit(const MatchLoads *match_loads, uint32_t bit) {
    Expr *found = NULL;
    FOR_EACH (const Stmt *, load, match_loads->loads) {
        const uint32_t end = load->value->lo + load->value->width;
        if (load->value->op == OP_LOOKAHEAD && bit >= load->value->lo && bit < end &&
            (!found || load->target->width < found->field->width))
            found = expr_slice(load->target, end - 1 - bit, 1);
    }
    return found;
}

// Where the loads copy these bits of a match register or of a scratch byte: up to a scratch byte, or down.
static Expr *copy_of(const MatchLoads *match_loads, Expr *bits, bool is_save) {
    FOR_EACH (const Stmt *, load, match_loads->loads)
        if (bits->op == OP_FIELD && load->value->field == bits->field &&
            (match_register_number(load->target->field) > match_register_number(bits->field)) == is_save)
            return expr_field_slice(load->target->field, bits->lo, bits->width);
    return bits;
}

static Expr *follow_save(Expr *expr, void *match_loads) {
    return copy_of(match_loads, expr, true);
}

Expr *match_loads_follow_saves(const MatchLoads *match_loads, Expr *expr) {
    return expr_rewrite(expr, follow_save, (void *)match_loads);
}

static Expr *apply_node(Expr *expr, void *match_loads) {
    if (expr->op != OP_LOOKAHEAD)
        return fold_node(copy_of(match_loads, expr, false));
    ExprList bits = {0};
    for (uint32_t i = 0; i < expr->width; i++)
        PUSH(bits, loaded_bit(match_loads, expr->lo + i));
    return expr_concat(bits);
}

Expr *match_loads_apply(const MatchLoads *match_loads, Expr *expr) {
    return expr_rewrite(expr, apply_node, (void *)match_loads);
}

static bool holds_bit(const Expr *key, const Expr *bit) {
    if (key->op == OP_FIELD && bit->op == OP_FIELD)
        return expr_overlaps(key, bit);
    return expr_equal(key, bit);
}

static uint32_t key_holding(ExprList keys, const Expr *bit) {
    uint32_t place = 0;
    while (place < keys.len && !holds_bit(keys.at[place], bit))
        place++;
    return place;
}

// A value set is matched against all the keys, so it dictates them.
static ExprList select_keys(EdgeList edges) {
    ExprList keys = {0};
    FOR_EACH (Edge, edge, edges)
        if (edge.value_set)
            return expr_parts(edge.set_key);
    FOR_EACH (Edge, edge, edges)
        FOR_EACH (Literal, literal, edge.when) {
            Expr *bit = literal.variable;
            if (key_holding(keys, bit) == keys.len)
                PUSH(keys, bit->op == OP_FIELD ? expr_field(bit->field) : bit);
        }
    return keys;
}

static PatternList cube_patterns(ExprList keys, Cube cube) {
    PatternList patterns = {0};
    for (uint32_t i = 0; cube.len && i < keys.len; i++)
        PUSH(patterns,
             MAKE(Pattern, .value = bits_of(keys.at[i]->width, 0), .mask = bits_of(keys.at[i]->width, 0)));
    FOR_EACH (Literal, literal, cube) {
        const uint32_t place = key_holding(keys, literal.variable),
                       bit = literal.variable->lo - keys.at[place]->lo;
        Pattern *pattern = patterns.at[place];
        pattern->value = bits_deposit(pattern->value, bit, bits_of(1, literal.value));
        pattern->mask = bits_deposit(pattern->mask, bit, bits_of(1, 1));
    }
    return patterns;
}

void add_select(State *state, EdgeList edges) {
    state->keys = select_keys(edges);
    FOR_EACH (Edge, edge, edges)
        PUSH(state->transitions, MAKE(Transition, .patterns = cube_patterns(state->keys, edge.when),
                                      .value_set = edge.value_set, .pos = edge.pos));
}

static uint32_t argument_or(const Stmt *call, uint32_t index, uint32_t fallback) {
    return index < call->args.len ? (uint32_t)bits_low(call->args.at[index]->value) : fallback;
}

// The chip loads a whole byte. Rotating and masking it gets at a narrower field.
Stmt *counter_load(const Stmt *call, Expr *source) {
    const uint32_t rotate = argument_or(call, 2, 0) % 8;
    uint32_t max = argument_or(call, 1, UINT8_MAX), mask = UINT8_MAX;
    if (call->args.len > 3)
        mask = counter_load_mask(call->args.at[3]->value);
    const uint32_t kept = bit_length(mask), width = source->width;
    const bool is_narrow = width < 8;
    if (source->op != OP_FIELD || source->lo % 8 + width > 8 ||
        (is_narrow && (max < low_mask(width) || rotate >= width || (rotate && rotate + kept > 8))))
        diag_fatal(EXIT_PROGRAM, call->pos,
                   "the parser counter is loaded from one whole byte of the packet, which this value is not; "
                   "give it that byte, and pick the bits with `rotate` and `mask`");
    if (is_narrow) {
        max = UINT8_MAX;
        mask &= (uint32_t)low_mask(width - rotate);
    }
    Stmt *load = MAKE(Stmt, .kind = STMT_CALL, .pos = call->pos, .unit = call->unit, .method = call->method,
                      .count = call->count);
    PUSH(load->args, expr_field_slice(source->field, source->lo / 8 * 8, 8));
    PUSH(load->args, expr_number(8, max));
    PUSH(load->args, expr_number(8, rotate + source->lo % 8));
    PUSH(load->args, expr_number(8, mask));
    PUSH(load->args, expr_number(8, argument_or(call, 4, 0)));
    return load;
}
