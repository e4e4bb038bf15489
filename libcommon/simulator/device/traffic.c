// The traffic manager. It takes a packet at a port, and follows it and all its copies through ingress,
// resubmission, replication, mirroring, egress and wired ports, until each has left or is dropped. A
// first-in, first-out work list holds each copy's next hop.
#include "../guide.h"
#include "prefix.h"

enum {
    HOP_LIMIT = 1 << 14, // of all the copies of one packet
    INVENTED_HOP_LIMIT = 128,
};

typedef enum { TO_INGRESS, TO_EGRESS, TO_PORT } Destination;

typedef struct {
    Destination destination;
    Queued queued;
} Hop;

typedef struct {
    Device *device;
    LIST_OF(Hop) hops;
} Traffic;

static Pass begin_pass(Device *device, Gress gress, uint32_t port, Bytes prefix, Bytes packet) {
    const uint32_t pipe = port >> PORT_BITS_IN_PIPE;
    Program *program = device->programs[pipe];
    guide_pass(device, gress, port);
    phv_clear(program->phv);
    fill_with_junk(device, program->phv, program->undefined);
    const uint32_t prefix_bytes = prefix.len;
    APPEND(prefix, packet);
    return (Pass){.device = device,
                  .program = program,
                  .pipe = pipe,
                  .thread = program->pipe->threads.at[gress],
                  .phv = program->phv,
                  .port = port,
                  .length = packet.len,
                  .input = prefix,
                  .prefix_bytes = prefix_bytes};
}

static bool run_pass(Pass *pass) {
    if (!pass_parse(pass))
        return false;
    pass_control(pass);
    pass_deparse(pass);
    guide_deparsed(pass);
    return !pass->deparsed.has_failed;
}

static uint32_t signal_of(const Pass *pass, Signal signal) {
    return pass->deparsed.signals[signal].value;
}

static Bytes joined(Bytes front, Bytes back) {
    Bytes whole = {0};
    APPEND(whole, front);
    APPEND(whole, back);
    return whole;
}

static Bytes deparsed_packet(const Pass *pass) {
    return joined(pass->deparsed.headers,
                  bytes_from(pass->input, MAX(div_up(pass->cursor, 8), pass->prefix_bytes)));
}

static void send(Traffic *traffic, Destination destination, Queued queued, uint32_t port) {
    queued.port = port;
    if (device_has_port(traffic->device, port))
        PUSH(traffic->hops, (Hop){destination, queued});
}

// Whether a mirrored copy is of the packet as it was deparsed, and not as it arrived.
static bool mirrors_output(const Pass *pass) {
    const bool is_egress = pass->thread->gress == GRESS_EGRESS;
    if (!pass->device->chip->deparser->has_mirror_choice)
        return is_egress;
    // At `midend`, nothing has yet given mirror_io_select its first value.
    const Field *choice = pass->program->signals[pass->thread->gress][SIGNAL_MIRROR_SIDE];
    if (!pass->thread->deparser && !(choice && phv_is_set(pass->phv, choice)))
        return is_egress && !annotation_find(pass->program->pipe->annotations,
                                             "disable_egress_mirror_io_select_initialization");
    return signal_of(pass, SIGNAL_MIRROR_SIDE);
}

static void mirror(Traffic *traffic, const Pass *pass, Bytes arrived) {
    const Deparsed *deparsed = &pass->deparsed;
    if (deparsed->mirrors)
        guide_mirror(pass->device, deparsed->mirror_session);
    const MirrorSession *session = find_numbered(&traffic->device->mirror_sessions, deparsed->mirror_session);
    if (!deparsed->mirrors || !session || signal_of(pass, SIGNAL_DROP) & DROP_MIRROR)
        return;
    pass_trace(pass, "mirrored by session %u", deparsed->mirror_session);
    const Bytes packet = mirrors_output(pass) ? deparsed_packet(pass) : arrived;
    Bytes copy = joined(deparsed->mirror_data, packet);
    if (session->greatest_size)
        copy.len = MIN(copy.len, session->greatest_size + FCS_BYTES);
    send(traffic, TO_EGRESS, (Queued){.packet = copy, .arrival_length = copy.len}, session->port);
}

static bool is_pruned(const Pass *pass, const MulticastNode *node, uint32_t port) {
    const NumberList *pruned =
        find_numbered(&pass->device->pruned_ports, signal_of(pass, SIGNAL_LEVEL2_EXCLUSION));
    for (uint32_t i = 0; pruned && node->rid == signal_of(pass, SIGNAL_RID) && i < pruned->len; i++)
        if (pruned->at[i] == port)
            return true;
    return false;
}

static void replicate(Traffic *traffic, const Pass *pass, Signal signal, Destination destination,
                      Queued queued) {
    guide_multicast(pass->device, signal_of(pass, signal));
    const MulticastGroup *group = find_numbered(&traffic->device->multicast_groups, signal_of(pass, signal));
    if (!group || !pass->deparsed.signals[signal].is_present)
        return;
    FOR_EACH (MulticastNode, node, *group) {
        if (node.has_exclusion && node.exclusion == signal_of(pass, SIGNAL_LEVEL1_EXCLUSION))
            continue;
        queued.rid = node.rid;
        queued.is_first_of_rid = true;
        FOR_EACH (uint32_t, port, node.ports)
            if (!is_pruned(pass, &node, port)) {
                send(traffic, destination, queued, port);
                queued.is_first_of_rid = false;
            }
    }
}

static void forward(Traffic *traffic, const Pass *pass) {
    const Destination destination = signal_of(pass, SIGNAL_BYPASS) ? TO_PORT : TO_EGRESS;
    const Queued queued = {.packet = deparsed_packet(pass),
                           .arrival_length = pass->length,
                           .queue = signal_of(pass, SIGNAL_QUEUE),
                           .class = signal_of(pass, SIGNAL_CLASS)};
    const uint32_t drop = signal_of(pass, SIGNAL_DROP), before = traffic->hops.len;
    if (!(drop & DROP_FORWARDING)) {
        if (pass->deparsed.signals[SIGNAL_PORT].is_present)
            send(traffic, destination, queued, signal_of(pass, SIGNAL_PORT));
        replicate(traffic, pass, SIGNAL_GROUP_A, destination, queued);
        replicate(traffic, pass, SIGNAL_GROUP_B, destination, queued);
    }
    if (signal_of(pass, SIGNAL_COPY_TO_CPU) && !(drop & DROP_COPY_TO_CPU)) {
        guide_cpu_port(traffic->device);
        send(traffic, destination, queued, traffic->device->cpu_port);
    }
    const char *reason = drop & DROP_FORWARDING ? "drop_ctl is set" : "it has no port to go to";
    if (traffic->hops.len == before)
        pass_trace(pass, "dropped: %s", reason);
}

static void run_ingress(Traffic *traffic, const Queued *arrival, const Bytes *resubmitted) {
    Device *device = traffic->device;
    device->passes++;
    const Bytes data = resubmitted ? *resubmitted : device->ports[arrival->port].metadata;
    Pass pass = begin_pass(device, GRESS_INGRESS, arrival->port,
                           ingress_prefix(device, arrival->port, resubmitted, data), arrival->packet);
    const char *event = resubmitted ? "resubmitted" : "arrived";
    pass_trace(&pass, "%s on port %u", event, arrival->port);
    if (!run_pass(&pass))
        return;
    if (pass.deparsed.resubmits && !resubmitted && !(signal_of(&pass, SIGNAL_DROP) & DROP_FORWARDING)) {
        run_ingress(traffic, arrival, &pass.deparsed.resubmit_data);
        return;
    }
    forward(traffic, &pass);
    mirror(traffic, &pass, arrival->packet);
}

static void run_egress(Traffic *traffic, const Queued *queued) {
    Device *device = traffic->device;
    const Program *program = device->programs[queued->port >> PORT_BITS_IN_PIPE];
    device->now += junk_delay(device);
    Pass pass = begin_pass(device, GRESS_EGRESS, queued->port, egress_prefix(device, program, queued),
                           queued->packet);
    pass_trace(&pass, "bound for port %u", queued->port);
    run_pass(&pass);
    const Bytes packet = deparsed_packet(&pass);
    pass_adjust_byte_counts(&pass, packet.len);
    // At `midend` the packet leaves by the port that it was queued for. Later the deparser reads a field.
    const bool names_port = pass.thread->deparser != NULL;
    const uint32_t port = names_port ? signal_of(&pass, SIGNAL_PORT) : queued->port;
    if (signal_of(&pass, SIGNAL_DROP) & DROP_FORWARDING)
        pass_trace(&pass, "dropped: drop_ctl is set");
    else if (names_port && !pass.deparsed.signals[SIGNAL_PORT].is_present)
        pass_trace(&pass, "dropped: the deparser has no port");
    else
        send(traffic, TO_PORT, (Queued){.packet = packet}, port);
    mirror(traffic, &pass, queued->packet);
}

static void leave(Traffic *traffic, Queued queued) {
    Device *device = traffic->device;
    if (device->ports[queued.port].is_wired)
        send(traffic, TO_INGRESS, queued, device->ports[queued.port].wired_to);
    queued.packet.len -= MIN(queued.packet.len, FCS_BYTES);
    device->transmit(queued.port, queued.packet, device->context);
}

bool device_receive(Device *device, uint32_t port, Bytes packet) {
    Traffic traffic = {.device = device};
    Bytes framed = joined(packet, (Bytes){0});
    bytes_resize(&framed, packet.len + FCS_BYTES);
    device->now += PACKET_NANOSECONDS;
    send(&traffic, TO_INGRESS, (Queued){.packet = framed}, port);
    const uint32_t limit = device->guide ? INVENTED_HOP_LIMIT : HOP_LIMIT;
    FOR_EACH (Hop, hop, traffic.hops) {
        if (hop_index == limit)
            return false;
        switch (hop.destination) {
        case TO_INGRESS: run_ingress(&traffic, &hop.queued, NULL); break;
        case TO_EGRESS: run_egress(&traffic, &hop.queued); break;
        case TO_PORT: leave(&traffic, hop.queued); break;
        }
    }
    return true;
}

const GhostInput GHOST_INPUTS[GHOST_INPUT_COUNT] = {
    [GHOST_PING_PONG] = {".ping_pong", 31, 1},
    [GHOST_LENGTH] = {".qlength", 13, 18},
    [GHOST_QUEUE] = {".qid", 2, 11},
    [GHOST_PIPE] = {".pipe_id", 0, 2},
};

// At `midend` each input is a field of its own. From `pipe` on, they are bits of the thread's one input
// field.
static void set_ghost_input(Pass *pass, GhostInput input, uint32_t value) {
    if (pass->thread->input && input.lo + input.width <= pass->thread->input->width)
        phv_write(pass->phv, pass->thread->input, input.lo, bits_of(input.width, value));
    FOR_EACH (const Field *, field, pass->program->pipe->fields)
        if (field->gress == GRESS_GHOST && field->is_intrinsic && text_ends_with(field->name, input.suffix))
            phv_set_number(pass->phv, field, value);
}

// The chip reports each change twice, so that a program can keep two copies of a register up to date.
bool device_report_queue(Device *device, uint32_t pipe, uint32_t queue, uint32_t length) {
    if (device->programs[pipe]->pipe->threads.len <= GRESS_GHOST)
        return false;
    for (uint32_t ping_pong = 0; ping_pong < 2; ping_pong++) {
        Pass pass = begin_pass(device, GRESS_GHOST, pipe << PORT_BITS_IN_PIPE, (Bytes){0}, (Bytes){0});
        set_ghost_input(&pass, GHOST_INPUTS[GHOST_PING_PONG], ping_pong);
        set_ghost_input(&pass, GHOST_INPUTS[GHOST_LENGTH], length);
        set_ghost_input(&pass, GHOST_INPUTS[GHOST_QUEUE], queue);
        set_ghost_input(&pass, GHOST_INPUTS[GHOST_PIPE], pipe);
        pass_control(&pass);
    }
    return true;
}
