// The commands that send packets in, and that say what must come out.
#include <ctype.h>

#include "script.h"

enum { NIBBLE_MASK = 0xf };

static void put_nibble(Bytes *bytes, size_t count, uint32_t nibble) {
    if (count % 2)
        LAST(*bytes) |= (uint8_t)nibble;
    else
        PUSH(*bytes, (uint8_t)(nibble << NIBBLE_BITS));
}

// The value of a hexadecimal digit in lower case. A wildcard gives 0.
static uint32_t digit_value(int letter) {
    if (letter == '*')
        return 0;
    if (isdigit(letter))
        return (uint32_t)(letter - '0');
    return (uint32_t)(letter - 'a' + 10);
}

static Expectation take_data(Line *line, bool is_pattern) {
    Expectation data = {.pos = line->words.at[0].pos};
    size_t count = 0;
    while (!at_end(line) && !data.is_whole) {
        Word word = take_word(line, "bytes");
        for (const char *at = word.text; *at; at++, word.pos.column++) {
            const int letter = tolower((unsigned char)*at);
            data.is_whole = is_pattern && letter == '$' && !at[1];
            if (data.is_whole)
                break;
            const char *alternatives = is_pattern ? ", a *, or a final $" : "";
            if (!isxdigit(letter) && !(is_pattern && letter == '*'))
                refuse_word(word, "expected a hexadecimal digit%s", alternatives);
            put_nibble(&data.bytes, count, digit_value(letter));
            const uint32_t mask = letter == '*' ? 0 : NIBBLE_MASK;
            put_nibble(&data.mask, count++, mask);
        }
    }
    if (count % 2)
        refuse_word(LAST(line->words), "the bytes end in half a byte");
    return data;
}

Bytes take_bytes(Line *line) {
    return take_data(line, false).bytes;
}

// How the packet differs from what was expected, or NULL if it does not.
static const char *difference(const Expectation *expected, Bytes packet) {
    for (uint32_t i = 0; i < MIN(packet.len, expected->bytes.len); i++) {
        const uint8_t mask = expected->mask.at[i];
        if ((packet.at[i] & mask) == expected->bytes.at[i])
            continue;
        const char *under = mask == UINT8_MAX ? "" : text_format(" under the mask %02X", mask);
        return text_format("has %02X at byte %u, where %02X%s was expected", packet.at[i], i,
                           expected->bytes.at[i], under);
    }
    if (packet.len < expected->bytes.len || (expected->is_whole && packet.len > expected->bytes.len))
        return text_format("has %u bytes, where %u were expected", packet.len, expected->bytes.len);
    return NULL;
}

static void check_port(Script *script, uint32_t port) {
    PortLog *log = &script->ports[port];
    FOR_EACH (Expectation, expected, log->expected) {
        script->checks++;
        if (expected_index >= log->seen.len) {
            diag_error(expected.pos, "no packet left port %u", port);
            continue;
        }
        const Bytes packet = log->seen.at[expected_index].bytes;
        const char *fault = difference(&expected, packet);
        if (fault)
            diag_error(expected.pos, "the packet on port %u %s: %s", port, fault, bytes_text(packet));
    }
    for (uint32_t i = log->expected.len; i < log->seen.len && !log->takes_any; i++)
        diag_error(log->seen.at[i].cause, "an unexpected packet left port %u: %s", port,
                   bytes_text(log->seen.at[i].bytes));
    log->expected.len = log->seen.len = 0;
}

void script_check_outputs(Script *script) {
    for (uint32_t port = 0; port < PORT_LIMIT; port++)
        check_port(script, port);
}

void script_note_output(uint32_t port, Bytes packet, void *context) {
    Script *script = context;
    PortLog *log = &script->ports[port];
    script->received++;
    log->takes_any |= script->device->ports[port].is_wired;
    FOR_EACH (Capture *, capture, script->captures)
        if (!capture->has_port || capture->port == port) {
            PUSH(capture->packets, (CapturedPacket){packet, script->device->now});
            log->takes_any = true;
        }
    if (script->records)
        printf("expect %u %s$\n", port, bytes_text(packet));
    else
        PUSH(log->seen, (Output){packet, script->pos});
    if (script->device->options.traces && !script->records)
        printf("#   port %u: %s\n", port, bytes_text(packet));
}

static void send_in(Script *script, uint32_t port, Bytes packet) {
    script->sent++;
    if (!device_receive(script->device, port, packet))
        diag_fatal(EXIT_PROGRAM, script->pos,
                   "this packet circles without end, through wires or mirror sessions");
}

static void send_packet(Script *script, Line *line) {
    const uint32_t port = take_port(script, line);
    if (at_end(line))
        refuse_line(line, "the packet's bytes");
    send_in(script, port, take_bytes(line));
}

static void note_expectation(Script *script, uint32_t port, Expectation expected) {
    if (!script->records)
        PUSH(script->ports[port].expected, expected);
}

static void expect_packet(Script *script, Line *line) {
    const uint32_t port = take_port(script, line);
    if (at_end(line))
        script->ports[port].takes_any = true;
    else
        note_expectation(script, port, take_data(line, true));
}

// A relative path starts at the script's folder.
static CapturedList take_capture(const Script *script, Line *line) {
    const Word name = take_word(line, "a file");
    const char *slash = strrchr(script->path, '/');
    const char *folder = slash ? text_copy(script->path, (size_t)(slash - script->path)) : ".";
    const char *path = name.text[0] == '/' ? name.text : text_format("%s/%s", folder, name.text);
    return capture_read(path, name.pos);
}

static void send_capture(Script *script, Line *line) {
    const uint32_t port = take_port(script, line);
    const CapturedList packets = take_capture(script, line);
    FOR_EACH (CapturedPacket, packet, packets) {
        if (packet_index && packet.time > packets.at[packet_index - 1].time)
            script->device->now += packet.time - packets.at[packet_index - 1].time;
        send_in(script, port, packet.bytes);
    }
}

static void expect_capture(Script *script, Line *line) {
    const uint32_t port = take_port(script, line);
    const CapturedList packets = take_capture(script, line);
    FOR_EACH (CapturedPacket, packet, packets) {
        const Bytes mask = {arena_alloc(packet.bytes.len), packet.bytes.len, 0};
        memset(mask.at, UINT8_MAX, mask.len);
        note_expectation(script, port, (Expectation){packet.bytes, mask, true, script->pos});
    }
}

static void wait_for_packets(Script *script, Line *line) {
    (void)line;
    script_check_outputs(script);
}

const Command PACKET_COMMANDS[] = {
    {"packet", "PORT BYTES", send_packet, false}, {"expect", "PORT [BYTES[$]]", expect_packet, true},
    {"pcap", "PORT FILE", send_capture, false},   {"expect_pcap", "PORT FILE", expect_capture, true},
    {"wait", "", wait_for_packets, false},        {0},
};
