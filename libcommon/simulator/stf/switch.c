// The commands that set up ports, replication and mirroring, and that let time pass.
#include "script.h"

enum { GROUP_BITS = 16, SESSION_BITS = 10, QUEUE_BITS = 11, QUEUE_LENGTH_BITS = 18, LONGEST_SLEEP = 1000000 };

uint32_t take_port(const Script *script, Line *line) {
    if (!at_number(line))
        refuse_line(line, "a port");
    const uint32_t port = (uint32_t)take_number(line, 32);
    const Chip *chip = script->device->chip;
    if (!device_has_port(script->device, port))
        refuse_word(line->words.at[line->next - 1],
                    "%s has no port %u: a pipe has %u, numbered from 128 times its own number", chip->name,
                    port, chip->ports / chip->pipes);
    return port;
}

static NumberList take_ports(const Script *script, Line *line) {
    NumberList ports = {0};
    while (!at_end(line))
        PUSH(ports, take_port(script, line));
    return ports;
}

static bool accept_setting(Line *line, const char *name, uint32_t width, uint32_t *value) {
    if (!accept_word(line, name))
        return false;
    expect_word(line, ":");
    *value = (uint32_t)take_number(line, width);
    return true;
}

static void wire(Script *script, Line *line) {
    Port *port = &script->device->ports[take_port(script, line)];
    expect_word(line, "->");
    port->wired_to = take_port(script, line);
    port->is_wired = true;
}

static void set_port_metadata(Script *script, Line *line) {
    Port *port = &script->device->ports[take_port(script, line)];
    port->metadata = take_bytes(line);
    const uint32_t most = script->device->chip->parser->port_metadata_bytes;
    if (port->metadata.len > most)
        refuse_word(line->words.at[2], "a port has only %u bytes of metadata", most);
}

static void set_port_parser(Script *script, Line *line) {
    Port *port = &script->device->ports[take_port(script, line)];
    const uint32_t number = (uint32_t)take_number(line, 32);
    if (number >= script->device->chip->parser->count)
        refuse_word(line->words.at[2], "a thread has only %u parsers", script->device->chip->parser->count);
    port->parser = number + 1;
}

static void set_cpu_port(Script *script, Line *line) {
    script->device->cpu_port = take_port(script, line);
}

static void add_multicast_node(Script *script, Line *line) {
    const uint32_t number = (uint32_t)take_number(line, GROUP_BITS);
    MulticastNode node = {0};
    accept_setting(line, "rid", GROUP_BITS, &node.rid);
    node.has_exclusion = accept_setting(line, "xid", GROUP_BITS, &node.exclusion);
    node.ports = take_ports(script, line);
    MulticastGroup *group = find_numbered(&script->device->multicast_groups, number);
    if (!group)
        group = NEW(MulticastGroup);
    PUSH(*group, node);
    put_numbered(&script->device->multicast_groups, number, group);
}

static void prune(Script *script, Line *line) {
    const uint32_t number = (uint32_t)take_number(line, GROUP_BITS);
    const NumberList ports = take_ports(script, line);
    put_numbered(&script->device->pruned_ports, number, CLONE(NumberList, &ports));
}

static void add_mirror_session(Script *script, Line *line) {
    const uint32_t number = (uint32_t)take_number(line, SESSION_BITS);
    if (!number && script->device->chip->deparser->drops_by_mirror)
        refuse_word(line->words.at[1], "session 0 stays disabled on %s, which drops packets through it",
                    script->device->chip->name);
    MirrorSession *session = MAKE(MirrorSession, .port = take_port(script, line));
    accept_setting(line, "max_length", GROUP_BITS, &session->greatest_size);
    put_numbered(&script->device->mirror_sessions, number, session);
}

static void pass_time(Script *script, Line *line) {
    const double seconds = take_real(line);
    if (seconds > LONGEST_SLEEP)
        refuse_word(line->words.at[1], "the longest sleep is %d seconds", LONGEST_SLEEP);
    script->device->now += (uint64_t)(seconds * 1e9);
}

static void report_queues(Script *script, Line *line) {
    expect_word(line, "run");
    const uint32_t pipe = accept_word(line, "pipe") ? (uint32_t)take_number(line, log2_up(PIPE_LIMIT)) : 0;
    do {
        const uint32_t queue = (uint32_t)take_number(line, QUEUE_BITS);
        expect_word(line, ":");
        if (!device_report_queue(script->device, pipe, queue, (uint32_t)take_number(line, QUEUE_LENGTH_BITS)))
            refuse_word(line->words.at[0], "pipe %u has no ghost thread", pipe);
    } while (!at_end(line));
}

static void reset(Script *script, Line *line) {
    (void)line;
    device_reset_tables(script->device);
    device_reset_externs(script->device);
    script->handles = (Map){0};
}

const Command SWITCH_COMMANDS[] = {
    {"reset", "", reset, false},
    {"wire", "PORT -> PORT", wire, false},
    {"port_metadata", "PORT BYTES", set_port_metadata, false},
    {"port_parser", "PORT NUMBER", set_port_parser, false},
    {"cpu_port", "PORT", set_cpu_port, false},
    {"multicast", "GROUP [rid:N] [xid:N] PORT...", add_multicast_node, false},
    {"prune", "EXCLUSION PORT...", prune, false},
    {"mirror", "SESSION PORT [max_length:BYTES]", add_mirror_session, false},
    {"sleep", "SECONDS", pass_time, false},
    {"ghost", "run [pipe N] QUEUE:LENGTH...", report_queues, false},
    {0},
};
