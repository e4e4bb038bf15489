// For tests: a packet's way from one pass to the next, as the traffic manager takes it.
//
// Each pass has unknowns of its own for what its tables find and what its registers hold. Where two passes
// use one key or one index, a requirement ties their unknowns together. The simulator plays every scenario
// before it becomes a test, so what is only approximate here, such as the length of a copy, can cost a trial
// but never makes a test wrong.
#include "pipefit/stateful.h"
#include "world.h"

enum {
    LEAST_TEST_BYTES = 64,
    USUAL_TEST_BYTES = 256,
    GREATEST_TEST_BYTES = 1500,
    OUTER_PORTS = 64, // of each pipe; the driver may turn the others back into the chip
    FIRST_PORTS = 8,  // which even a small test bed has
    GROUP_NUMBER_BITS = 16,
    RID_BITS = 16,
};

static const Chip *chip_of(const World *world) {
    return world->devices[0]->chip;
}

static bool runs_in(const World *world, const Pipe *pipe, uint32_t number) {
    return number < chip_of(world)->pipes && world->devices[0]->programs[number]->pipe == pipe;
}

uint32_t first_port_of(const World *world, const Pipe *pipe) {
    uint32_t number = 0;
    while (number + 1 < PIPE_LIMIT && !runs_in(world, pipe, number))
        number++;
    return number << PORT_BITS_IN_PIPE;
}

static Lit is_below(Vector value, uint32_t limit) {
    return limit > low_mask(value.width) ? LIT_TRUE
                                         : vector_less(value, vector_number(value.width, limit), false);
}

static Vector place_in_pipe(Vector port) {
    return vector_slice(port, 0, PORT_BITS_IN_PIPE);
}

static Lit is_port_of(const World *world, const Pipe *pipe, Vector port) {
    const Vector own = vector_slice(port, PORT_BITS_IN_PIPE, PORT_BITS - PORT_BITS_IN_PIPE);
    Lit is_own = LIT_FALSE;
    for (uint32_t number = 0; number < PIPE_LIMIT; number++)
        if (runs_in(world, pipe, number))
            is_own = lit_or(is_own, vector_equals_number(own, number));
    return lit_and(is_own, is_below(place_in_pipe(port), chip_of(world)->ports / chip_of(world)->pipes));
}

static Lit is_outer_port(Vector port) {
    return is_below(place_in_pipe(port), OUTER_PORTS);
}

static Lit is_first_port(const World *world, const Pipe *pipe, Vector port) {
    return is_below(vector_sub(port, vector_number(PORT_BITS, first_port_of(world, pipe))), FIRST_PORTS);
}

static Result unicast_port(const Behaviour *ingress) {
    return behaviour_signal(ingress, ".ucast_egress_port", PORT_BITS);
}

static Lit bypasses_egress(const Behaviour *ingress) {
    return behaviour_signal(ingress, ".bypass_egress", 1).value.bits[0];
}

// A packet is resubmitted at most once.
static Lit resubmits(const TestPass *pass) {
    return pass->step.arrival == ARRIVES_RESUBMITTED ? LIT_FALSE : behaviour_resubmits(pass->behaviour);
}

// The port to which the pass sends its packet with no further pass, and when it does.
static Result outlet(const TestPass *pass) {
    const Lit forwards = lit_and(behaviour_forwards(pass->behaviour), lit_not(resubmits(pass)));
    if (arrival_gress(pass->step.arrival) == GRESS_EGRESS)
        return (Result){.value = pass->port, .is_set = forwards};
    Result port = unicast_port(pass->behaviour);
    port.is_set = lit_and(port.is_set, lit_and(forwards, bypasses_egress(pass->behaviour)));
    return port;
}

static void append_if(ChunkList *chunks, Lit when, ChunkList more) {
    FOR_EACH (Chunk, chunk, more)
        PUSH(*chunks, (Chunk){lit_and(when, chunk.when), chunk.bytes, chunk.pos});
}

static Vector ingress_prefix_of(World *world, const TestPass *pass, Vector data) {
    const Vector parts[] = {
        vector_number(1, pass->step.arrival == ARRIVES_RESUBMITTED),
        vector_slice(pass->port, 0, PORT_FIELD_BITS - 1),
        world_clock(world),
        data,
    };
    const Vector known = vector_join((VectorList){(Vector *)parts, COUNT_OF(parts), 0});
    const uint32_t width = BYTE_BITS * chip_of(world)->parser->ingress_prefix_bytes;
    return vector_concat(known, vector_number(width - known.width, 0));
}

static uint32_t metadata_bits(const World *world) {
    return BYTE_BITS * chip_of(world)->parser->port_metadata_bytes;
}

// The driver can set a port's metadata only if the program has a type for it.
static void come_in(World *world, TestPass *pass) {
    pass->metadata = vector_inputs(metadata_bits(world));
    pass->prefix = ingress_prefix_of(world, pass, pass->metadata);
    if (!pipe_thread(pass->step.pipe, GRESS_INGRESS)->parsers.at[0]->port_metadata)
        PUSH(pass->wishes, vector_is_zero(pass->metadata));
}

static void arrive_sent(World *world, TestPass *pass) {
    const Vector length = world->length = world_length(world);
    pass->happens = LIT_TRUE;
    PUSH(pass->wishes, lit_not(is_below(length, LEAST_TEST_BYTES)));
    PUSH(pass->wishes, is_below(length, GREATEST_TEST_BYTES));
    PUSH(pass->wishes, lit_not(is_below(length, USUAL_TEST_BYTES)));
    PUSH(pass->wishes, vector_equals_number(length, USUAL_TEST_BYTES));
    come_in(world, pass);
}

static void arrive_resubmitted(World *world, TestPass *pass, const TestPass *before) {
    const uint32_t width = metadata_bits(world);
    Vector data = vector_number(width, 0);
    FOR_EACH (Chunk, chunk, before->behaviour->resubmit.data) {
        const Vector padded = vector_concat(chunk.bytes, vector_number(width, 0));
        data = vector_mux(chunk.when, vector_slice(padded, chunk.bytes.width, width), data);
    }
    pass->happens = resubmits(before);
    pass->port = before->port;
    pass->prefix = ingress_prefix_of(world, pass, data);
    pass->input = before->input;
}

Lit world_recirculates(const World *world, uint32_t pass, const Pipe *pipe) {
    const Result port = outlet(world->passes.at[pass]);
    const uint32_t place = chip_of(world)->recirculation_port;
    const Lit is_wired = place ? vector_equals_number(place_in_pipe(port.value), place) : LIT_FALSE;
    return lit_and(lit_and(port.is_set, is_wired), is_port_of(world, pipe, port.value));
}

static void arrive_recirculated(World *world, TestPass *pass, const TestPass *before) {
    pass->happens = world_recirculates(world, world->passes.len - 2, pass->step.pipe);
    pass->port = outlet(before).value;
    pass->input = before->behaviour->packet;
    come_in(world, pass);
}

static Vector with_field(Vector prefix, EgressField field, Vector value) {
    return vector_deposit(prefix, prefix.width - BYTE_BITS * egress_field_end(field), value);
}

// Of a packet that has not waited.
static Vector egress_prefix_of(World *world, const TestPass *pass) {
    Device *device = world->devices[0];
    device->now = PACKET_NANOSECONDS;
    const Bytes idle = egress_prefix(device, device_program(device, pass->step.pipe), &(Queued){0});
    Vector prefix = vector_const(bits_from_bytes(BYTE_BITS * idle.len, idle.at, idle.len));
    prefix = prefix_unforeseen(world, GRESS_EGRESS, prefix);
    prefix = vector_deposit(prefix, prefix.width - PORT_FIELD_BITS, pass->port);
    return with_field(prefix, EGRESS_LENGTH, world->length);
}

static void arrive_forwarded(World *world, TestPass *pass, const TestPass *before) {
    const Behaviour *ingress = before->behaviour;
    const Result port = unicast_port(ingress);
    pass->groups[0] = behaviour_signal(ingress, ".mcast_grp_a", GROUP_NUMBER_BITS).value;
    pass->groups[1] = behaviour_signal(ingress, ".mcast_grp_b", GROUP_NUMBER_BITS).value;
    const Lit has_group = lit_not(vector_is_zero(vector_concat(pass->groups[0], pass->groups[1])));
    const Lit forwards = behaviour_forwards(ingress);
    // Of several copies, the route follows the first.
    const Lit by_port = lit_and(forwards, port.is_set);
    pass->by_group = lit_and(lit_not(by_port), lit_and(forwards, has_group));
    pass->by_cpu = lit_and(lit_not(lit_or(by_port, pass->by_group)), behaviour_copies_to_cpu(ingress));
    pass->happens = lit_and(lit_or(by_port, lit_or(pass->by_group, pass->by_cpu)),
                            lit_not(lit_or(bypasses_egress(ingress), resubmits(before))));
    pass->port = vector_mux(by_port, port.value, pass->port);
    pass->rid = vector_if(pass->by_group, vector_inputs(RID_BITS));
    pass->input = ingress->packet;
    Vector prefix = with_field(egress_prefix_of(world, pass), EGRESS_RID, pass->rid);
    prefix = with_field(prefix, EGRESS_FIRST_OF_RID, vector_repeat(1, pass->by_group));
    prefix = with_field(prefix, EGRESS_QUEUE, behaviour_signal(ingress, "_for_tm.qid", BYTE_BITS).value);
    pass->prefix =
        with_field(prefix, EGRESS_CLASS, behaviour_signal(ingress, ".ingress_cos", BYTE_BITS).value);
    PUSH(pass->wishes, lit_not(lit_and(by_port, has_group)));
    PUSH(pass->wishes, lit_or(pass->by_cpu, lit_not(behaviour_copies_to_cpu(ingress))));
    PUSH(pass->wishes, lit_or(vector_is_zero(pass->groups[0]), vector_is_zero(pass->groups[1])));
    PUSH(pass->wishes, lit_not(pass->by_cpu));
}

static void arrive_mirrored(World *world, TestPass *pass, const TestPass *before) {
    const Behaviour *sender = before->behaviour;
    pass->happens = lit_and(behaviour_mirrors(sender), lit_not(resubmits(before)));
    APPEND(pass->input, sender->mirror.data);
    append_if(&pass->input, sender->mirrors_output, sender->packet);
    append_if(&pass->input, lit_not(sender->mirrors_output), before->input);
    pass->prefix = egress_prefix_of(world, pass);
    // The simulator tells the copy from the packet by its port.
    const Result port = unicast_port(sender);
    pass->happens =
        lit_and(pass->happens, lit_not(lit_and(port.is_set, vector_equal(port.value, pass->port))));
    if (arrival_gress(before->step.arrival) == GRESS_INGRESS)
        PUSH(pass->wishes, lit_not(behaviour_forwards(sender)));
}

static void arrive_as_report(World *world, TestPass *pass) {
    const GhostInput pipe = GHOST_INPUTS[GHOST_PIPE];
    const uint32_t port = first_port_of(world, pass->step.pipe);
    world->report = world_unknown(world, "report", WIDEST_CONTAINER_BITS);
    pass->port = vector_number(PORT_BITS, port);
    pass->happens =
        vector_equals_number(vector_slice(world->report, pipe.lo, pipe.width), port >> PORT_BITS_IN_PIPE);
}

// With no route, egress follows ingress in one pipe.
static RouteStep next_step(const World *world, Gress gress) {
    static const Arrival USUAL[Gress_count] = {[GRESS_INGRESS] = ARRIVES_SENT,
                                               [GRESS_EGRESS] = ARRIVES_FORWARDED,
                                               [GRESS_GHOST] = ARRIVES_AS_REPORT};
    return route_goes_on(world) ? world->route.steps[world->passes.len]
                                : (RouteStep){USUAL[gress], world->source_pipe};
}

bool route_goes_on(const World *world) {
    return world->passes.len < world->route.length;
}

void route_begin_pass(World *world, Gress gress, const Behaviour *behaviour) {
    const TestPass *before = world->passes.len ? LAST(world->passes) : NULL;
    TestPass *pass = MAKE(TestPass, next_step(world, gress), behaviour, .port = vector_inputs(PORT_BITS));
    PUSH(world->passes, pass);
    world->source_pipe = pass->step.pipe;
    world->tables = world->registers = (Map){0};
    world->known_tables = (KnownTableList){0};
    world->known_registers = (KnownRegisterList){0};
    switch (pass->step.arrival) {
    case ARRIVES_SENT: arrive_sent(world, pass); break;
    case ARRIVES_RESUBMITTED: arrive_resubmitted(world, pass, before); break;
    case ARRIVES_RECIRCULATED: arrive_recirculated(world, pass, before); break;
    case ARRIVES_FORWARDED: arrive_forwarded(world, pass, before); break;
    case ARRIVES_MIRRORED: arrive_mirrored(world, pass, before); break;
    case ARRIVES_AS_REPORT: arrive_as_report(world, pass); break;
    }
    pass->happens = lit_and(pass->happens, is_port_of(world, pass->step.pipe, pass->port));
    if (before)
        pass->happens = lit_and(pass->happens, before->happens);
}

static void require_if(World *world, Lit condition, Lit requirement) {
    PUSH(world->requirements, lit_or(lit_not(condition), requirement));
}

static Lit outcomes_agree(const Outcome *a, const Outcome *b) {
    LitList all = {0};
    PUSH(all, lit_not(lit_xor(a->hits, b->hits)));
    FOR_EACH (Lit, runs, a->runs) {
        PUSH(all, lit_not(lit_xor(runs, b->runs.at[runs_index])));
        PUSH(all, vector_equal(vector_join(a->args[runs_index]), vector_join(b->args[runs_index])));
    }
    return lit_all(all);
}

// When both passes hand the same key to a table, or the same index to a register.
static Lit uses_agree(const TestPass *a, const TestPass *b, const ApiTable *table, const ApiExtern *memory) {
    Lit agree = LIT_FALSE;
    FOR_EACH (Use, first, a->behaviour->uses) {
        if (first.table != table || first.memory != memory)
            continue;
        FOR_EACH (Use, second, b->behaviour->uses)
            if (second.table == table && second.memory == memory)
                agree = lit_or(agree, lit_and(lit_and(first.when, second.when),
                                              vector_equal(first.value, second.value)));
    }
    return agree;
}

static void tie_tables(World *world, const TestPass *earlier, const TestPass *later) {
    FOR_EACH (const KnownTable *, first, earlier->tables)
        FOR_EACH (const KnownTable *, second, later->tables) {
            if (first->table != second->table)
                continue;
            const Lit both_miss = lit_not(lit_or(first->outcome.hits, second->outcome.hits));
            require_if(world, lit_or(both_miss, uses_agree(earlier, later, first->table->api, NULL)),
                       outcomes_agree(&first->outcome, &second->outcome));
        }
}

// A pass's results are in the order of its registers.
static void tie_registers(World *world, const TestPass *earlier, const TestPass *later) {
    FOR_EACH (const KnownRegister *, first, earlier->registers)
        FOR_EACH (const KnownRegister *, second, later->registers)
            if (first->memory == second->memory && first->memory->api)
                require_if(world, uses_agree(earlier, later, NULL, first->memory->api),
                           vector_equal(earlier->behaviour->registers.at[first_index].value, second->value));
}

static void wish_if(TestPass *pass, Lit wish) {
    PUSH(pass->wishes, lit_or(lit_not(pass->happens), wish));
}

// No copy should go where the route does not follow it, and the ports should be ordinary ones.
static void add_wishes(const World *world, TestPass *pass) {
    const Result port = outlet(pass);
    const Arrival next = route_goes_on(world) ? world->route.steps[world->passes.len].arrival : ARRIVES_SENT;
    pass->sends = behaviour_forwards(pass->behaviour);
    pass->leaves = lit_and(lit_and(pass->happens, lit_not(pass->behaviour->is_undefined)),
                           lit_and(port.is_set, is_outer_port(port.value)));
    // The table for pruning has an entry for each port.
    const Result exclusion = behaviour_signal(pass->behaviour, ".level2_exclusion_id", PORT_BITS);
    wish_if(pass, is_below(exclusion.value, chip_of(world)->ports));
    if (next != ARRIVES_RECIRCULATED)
        wish_if(pass, lit_or(lit_not(port.is_set), is_outer_port(port.value)));
    if (next != ARRIVES_RESUBMITTED)
        wish_if(pass, lit_not(resubmits(pass)));
    if (next != ARRIVES_MIRRORED)
        wish_if(pass, lit_not(behaviour_mirrors(pass->behaviour)));
    wish_if(pass, is_outer_port(pass->port));
    wish_if(pass, is_first_port(world, pass->step.pipe, pass->port));
    wish_if(pass, lit_or(lit_not(port.is_set), is_first_port(world, pass->step.pipe, port.value)));
    // A port has one choice of parser for both its threads.
    if (pass->parser_choices.len && pass != world->passes.at[0])
        wish_if(pass, lit_not(vector_equal(pass->port, world->passes.at[0]->port)));
}

// A comparison with the clock is nearly certain if the register holds the greatest value or the least.
static void wish_for_extremes(TestPass *pass) {
    FOR_EACH (const KnownRegister *, known, pass->registers) {
        const NumberList widths = stateful_member_widths(known->memory->spec);
        FOR_EACH (uint32_t, width, widths) {
            const Vector member = vector_slice(known->value, width_index * STATEFUL_WIDE_BITS, width);
            PUSH(pass->extremes, vector_is_zero(vector_not(member)));
            PUSH(pass->extremes, vector_is_zero(member));
        }
    }
}

void route_end_pass(World *world) {
    TestPass *pass = LAST(world->passes);
    const Gress gress = arrival_gress(pass->step.arrival);
    pass->tables = world->known_tables;
    pass->registers = world->known_registers;
    pass->set_lookups = world->set_lookups;
    if (gress == GRESS_GHOST) {
        pass->leaves = LIT_TRUE;
        return;
    }
    if (pass->step.arrival == ARRIVES_SENT)
        pass->input = world->arrived;
    wish_for_extremes(pass);
    pass->parser_choices = parser_choices(world, pipe_thread(pass->step.pipe, gress));
    for (uint32_t i = 0; i + 1 < world->passes.len; i++) {
        tie_tables(world, world->passes.at[i], pass);
        tie_registers(world, world->passes.at[i], pass);
    }
    add_wishes(world, pass);
}

World *world_of_route(Module *module, const Route *route) {
    World *world = world_new(module, NULL, route->steps[0].pipe->name, true);
    world->route = *route;
    for (uint32_t i = 0; i < route->length; i++)
        world_run(world, arrival_gress(route->steps[i].arrival), NEW(Behaviour), NULL);
    return world;
}

const Behaviour *world_pass(const World *world, uint32_t pass) {
    return world->passes.at[pass]->behaviour;
}

void world_keep_group(World *world, ScenarioGroup group) {
    PUSH(world->groups, group);
    FOR_EACH (const TestPass *, pass, world->passes) {
        if (pass->by_group == LIT_FALSE)
            continue;
        const Vector first = vector_mux(vector_is_zero(pass->groups[0]), pass->groups[1], pass->groups[0]);
        require_if(world, lit_and(pass->by_group, vector_equals_number(first, group.number)),
                   lit_and(vector_equals_number(pass->port, group.port),
                           vector_equals_number(pass->rid, group.rid)));
    }
}
