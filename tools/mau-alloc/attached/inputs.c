// Lists the routes from containers to a meter ALU. Each input comes either straight from fixed bytes of a
// crossbar group, or through the hash. Routes that spare the hash come first.
#include "pipefit/expr.h"
#include "pipefit/number.h"
#include "pipefit/stateful.h"
#include "unit.h"

enum { UPPER_HALF_OF_GROUP = 64 };

typedef struct {
    const struct Layout *layout;
    const Extern *unit;
    uint32_t first_position; // the bit of a crossbar group at which input 0 starts
    uint32_t input_bits;
} Router;

static Expr *through_hash(Expr *value) {
    if (value->op == OP_HASH)
        return value;
    Expr *hash = MAKE(Expr, .op = OP_HASH, .width = value->width);
    PUSH(hash->args, value);
    return hash;
}

static uint32_t byte_mask(uint32_t start, uint32_t width) {
    return (uint32_t)low_mask(div_up(width, BYTE_BITS)) << (start / BYTE_BITS);
}

// Inputs are masked by whole bytes, so only the hash can bring one that ends within a byte.
static bool route_input(const Router *router, InputRoute *route, CrossbarNeed *need, uint32_t number,
                        bool is_direct) {
    Expr *input = router->unit->inputs.at[number];
    const uint32_t start = (number ^ route->swaps_inputs) * router->input_bits;
    if (is_direct) {
        route->data_bytes |= byte_mask(start, input->width);
        return input->op == OP_FIELD && input->width % BYTE_BITS == 0 &&
               crossbar_need_fixed(need, input, router->first_position + start);
    }
    if (start + input->width > STATEFUL_HASH_BITS)
        return false;
    // The assembler has a filter take each byte in which the hash group has anything.
    const uint32_t taken = router->unit->setup ? round_up(input->width, BYTE_BITS) : FILTER_BITS;
    route->hash_bytes |= byte_mask(start, input->width);
    crossbar_need_hash(need, through_hash(input), start);
    crossbar_need_zeros(need, (low_mask(taken) & ~low_mask(input->width)) << start & low_mask(HASH_COLUMNS));
    return true;
}

// `direct` has a bit for each input that skips the hash.
static void try_route(const Router *router, uint32_t direct, bool swaps_inputs, InputRouteList *routes) {
    CrossbarNeed *need = crossbar_need_new(router->layout);
    InputRoute route = {.need = need, .swaps_inputs = swaps_inputs};
    for (uint32_t number = 0; number < router->unit->inputs.len; number++)
        if (!route_input(router, &route, need, number, direct >> number & 1))
            return;
    PUSH(*routes, route);
}

static InputRouteList selector_routes(const struct Layout *layout, const AttachedUnit *unit) {
    InputRouteList routes = {0};
    CrossbarNeed *need = crossbar_need_new(layout);
    crossbar_need_hash(need, stateful_member_hash(unit->selecting, unit->source), 0);
    PUSH(routes, (InputRoute){.need = need});
    return routes;
}

InputRouteList input_routes(const Chip *chip, const struct Layout *layout, const AttachedUnit *unit) {
    const Extern *source = unit->source;
    if (unit->selecting)
        return selector_routes(layout, unit);
    InputRouteList routes = {0};
    if (!source->inputs.len)
        return routes;
    const uint32_t first_position = chip->stateful->inputs_start_at_zero ? 0 : UPPER_HALF_OF_GROUP;
    const uint32_t width = source->setup ? source->setup->width : FILTER_BITS;
    const Router router = {layout, source, first_position, width};
    for (uint32_t direct = 1U << source->inputs.len; direct-- > 0;) {
        try_route(&router, direct, false, &routes);
        if (source->setup && !source->setup->has_fixed_inputs)
            try_route(&router, direct, true, &routes);
    }
    if (!routes.len)
        diag_fatal(
            EXIT_NO_FIT, source->pos,
            "the inputs of register '%s' need more than the hash's %d bits, and '%s' does not lie in "
            "its containers so that it can skip the hash; copy it to a metadata field of its own first",
            source->name, STATEFUL_HASH_BITS, expr_text(LAST(source->inputs), NULL));
    return routes;
}
