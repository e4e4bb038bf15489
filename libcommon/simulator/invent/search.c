// Invents a test by changing, a little at a time, the cases that have reached something new.
#include "guide.h"

enum {
    PACKET_BYTES = 400,
    INTRINSIC_BYTES = 8,
    PORTS = 4, // it sets up so many ports, groups and sessions
    SENDS = 2, // the second packet of a case meets the state that the first one left
    JUNK_ROUNDS = 6,
    FRESH_PERCENT = 10,
    BEND_PERCENT = 30,
    SOME_TRANSITIONS_PERCENT = 25,
    HIT_PERCENT = 70,
    // Of each pipe of Tofino 1. The driver turns all these ports back into the chip, but for the CPU's.
    FIRST_INNER_PORT = 64,

    PORTS_IN_PIPE = 72,
};

typedef struct {
    uint32_t port;
    Bytes metadata, packet;
    Choice *choices;
    ApiTableList tables; // those that it meets
} Case;

typedef struct {
    Device *device;
    Map constants;
    Map reached[2]; // by any packet, and by one that then came out
    LIST_OF(Case) kept;
    TextList outputs; // of the packets that are running, as expectations
} Search;

// Whether a packet comes back from such a port depends on how the ports are set up.
static bool may_turn_back(const Device *device, uint32_t port) {
    const uint32_t place = port & low_mask(PORT_BITS_IN_PIPE);
    return device->chip->recirculation_port && port >= device->chip->recirculation_port &&
           place >= FIRST_INNER_PORT && place < PORTS_IN_PIPE;
}

static void note_output(uint32_t port, Bytes packet, void *context) {
    Search *search = context;
    search->device->guide->is_undefined |= may_turn_back(search->device, port);
    PUSH(search->outputs, text_format("expect %u %s$\n", port, bytes_text(packet)));
}

static Bytes copy_of(Bytes bytes, uint32_t start, uint32_t size) {
    return (Bytes){arena_copy(bytes.at + start, size), size, size};
}

static Choice draw_choice(const Search *search, uint64_t *random, const ApiTable *table) {
    Choice choice = {.hits = guide_draw(random, 100) < HIT_PERCENT && table->actions.len};
    for (uint32_t tries = 0; choice.hits && tries < table->actions.len; tries++) {
        choice.action = guide_draw(random, table->actions.len);
        if (!map_get_by_address(&search->reached[true], table->actions.at[choice.action]))
            break;
    }
    choice.seed = *random;
    return choice;
}

static Case fresh_case(const Search *search, Guide *guide) {
    const ApiTableList tables = search->device->module->api->tables;
    const uint32_t pipe = guide_draw(&guide->random, MIN(search->device->module->pipes.len, PIPE_LIMIT));
    Case fresh = {.port = pipe << PORT_BITS_IN_PIPE | guide_draw(&guide->random, PORTS),
                  .choices = NEW_ARRAY(Choice, tables.len)};
    bytes_put(&fresh.packet, mixed_bits(guide->random, 8 * PACKET_BYTES));
    FOR_EACH (const ApiTable *, table, tables)
        fresh.choices[table->id] = draw_choice(search, &guide->random, table);
    guide->change_percent = 100;
    return fresh;
}

// Later cases have come further, so they are drawn more often.
static Case changed_case(const Search *search, Guide *guide) {
    const uint32_t one = guide_draw(&guide->random, search->kept.len),
                   other = guide_draw(&guide->random, search->kept.len);
    Case changed = search->kept.at[MAX(one, other)];
    changed.choices = arena_copy(changed.choices, search->device->module->api->tables.len * sizeof(Choice));
    guide->change_percent = guide_draw(&guide->random, 100) < BEND_PERCENT ? SOME_TRANSITIONS_PERCENT : 0;
    for (uint32_t count = 1 + guide_draw(&guide->random, 1 + changed.tables.len / 8);
         changed.tables.len && count > 0; count--) {
        const ApiTable *table = changed.tables.at[guide_draw(&guide->random, changed.tables.len)];
        changed.choices[table->id] = draw_choice(search, &guide->random, table);
    }
    return changed;
}

// Returns what came out, or NULL if the packet circles without end.
static char *send_case(Search *search, const Case *sent, uint32_t junk, uint32_t count) {
    Device *device = search->device;
    device_reset_externs(device);
    device->options.junk = junk;
    device->ports[sent->port].metadata = sent->metadata;
    device->guide->reached = (__typeof__(device->guide->reached)){0};
    search->outputs = (TextList){0};
    for (uint32_t i = 0; i < count; i++) {
        device->now += junk_delay(device);
        if (!device_receive(device, sent->port, sent->packet))
            return NULL;
    }
    return text_join(search->outputs, "");
}

// Draws a case, and leaves its entries in the tables.
static Case draw_case(Search *search, Guide *guide) {
    Device *device = search->device;
    const bool is_fresh = !search->kept.len || guide_draw(&guide->random, 100) < FRESH_PERCENT;
    Case drawn = is_fresh ? fresh_case(search, guide) : changed_case(search, guide);
    device_reset_tables(device);
    guide->choices = drawn.choices;
    send_case(search, &drawn, 0, 1);
    guide->choices = NULL;
    drawn.tables = guide->tables;
    drawn.metadata = copy_of(guide->input, INTRINSIC_BYTES, device->chip->parser->port_metadata_bytes);
    drawn.packet = copy_of(guide->input, device->chip->parser->ingress_prefix_bytes, PACKET_BYTES);
    return drawn;
}

static bool reaches_more(const Search *search, const Guide *guide) {
    FOR_EACH (const void *, reached, guide->reached)
        if (!map_get_by_address(&search->reached[search->outputs.len > 0], reached))
            return true;
    return false;
}

// Puts a * for each digit of a packet that differs. False if ports or lengths do.
static bool blur(char *outputs, const char *others) {
    if (!others || strlen(outputs) != strlen(others))
        return false;
    for (uint32_t spaces = 0; *outputs; outputs++, others++) {
        if (*outputs != *others && (spaces < 2 || *outputs == '$' || *others == '$'))
            return false;
        spaces = *outputs == '\n' ? 0 : spaces + (*outputs == ' ');
        if (*outputs != *others)
            *outputs = '*';
    }
    return true;
}

// What comes out whatever the undefined values are, or NULL. The guide is left with the plain run.
static const char *certain_outputs(Search *search, const Case *sent) {
    char *outputs = send_case(search, sent, JUNK_ROUNDS, SENDS);
    for (uint32_t junk = JUNK_ROUNDS; outputs && junk-- > 0;)
        if (!blur(outputs, send_case(search, sent, junk, SENDS)))
            return NULL;
    return outputs;
}

// What a parser leaves of a packet that ends too soon depends on how its states are cut into rows.
static bool is_worth_keeping(Search *search, Guide *guide) {
    const Case drawn = draw_case(search, guide);
    return reaches_more(search, guide) && certain_outputs(search, &drawn) && reaches_more(search, guide) &&
           !guide->is_undefined;
}

static void keep(Search *search, Guide *guide) {
    const Case drawn = draw_case(search, guide);
    const char *outputs = certain_outputs(search, &drawn);
    PUSH(search->kept, drawn);
    FOR_EACH (const void *, reached, guide->reached) {
        map_put_by_address(&search->reached[false], reached, search);
        map_put_by_address(&search->reached[search->outputs.len > 0], reached, search);
    }
    printf("\nreset\nport_metadata %u %s\n", drawn.port, bytes_text(drawn.metadata));
    FOR_EACH (const char *, command, guide->commands)
        puts(command);
    for (uint32_t i = 0; i < SENDS; i++)
        printf("packet %u %s\n", drawn.port, bytes_text(drawn.packet));
    printf("%swait\n", outputs);
}

static void set_up_replication(Device *device) {
    for (uint32_t number = 1; number < PORTS; number++) {
        MulticastGroup *group = NEW(MulticastGroup);
        PUSH(*group, (MulticastNode){.rid = number});
        PUSH(LAST(*group).ports, number);
        put_numbered(&device->multicast_groups, number, group);
        put_numbered(&device->mirror_sessions, number, MAKE(MirrorSession, .port = number));
        printf("multicast %u rid:%u %u\nmirror %u %u\n", number, number, number, number, number);
    }
}

static void wire_recirculation(Device *device) {
    for (uint32_t pipe = 0; device->chip->recirculation_port && pipe < device->chip->pipes; pipe++) {
        const uint32_t port = pipe << PORT_BITS_IN_PIPE | device->chip->recirculation_port;
        device->ports[port].is_wired = true;
        device->ports[port].wired_to = port;
        printf("wire %u -> %u\n", port, port);
    }
}

// A trial runs in memory that is given back. One that is worth keeping is drawn again.
void invent_test(Device *device, uint32_t trials) {
    Search search = {.device = device, .constants = program_constants(device->module)};
    device->transmit = note_output;
    device->context = &search;
    set_up_replication(device);
    wire_recirculation(device);
    for (uint32_t trial = 0; trial < trials; trial++) {
        const Guide start = {.constants = &search.constants, .random = mix_bits(device->options.seed, trial)};
        Guide guide = start;
        device->guide = &guide;
        const ArenaMark mark = arena_mark();
        const bool is_kept = is_worth_keeping(&search, &guide);
        arena_release(mark);
        guide = start;
        if (is_kept)
            keep(&search, &guide);
    }
    device->guide = NULL;
    device->reached = search.reached[false];
}
