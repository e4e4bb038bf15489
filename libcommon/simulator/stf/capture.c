// Reads and writes pcap files of Ethernet frames, with libpcap.
#include "capture.h"

#include <pcap/pcap.h>

enum { SNAPSHOT_BYTES = 1 << 18, NANOSECONDS = 1000000000 };

Capture *capture_new(const char *argument) {
    const size_t digits = strspn(argument, "0123456789");
    Bits port;
    if (argument[digits] == ':' && bits_parse(32, text_copy(argument, digits), &port))
        return MAKE(Capture, .path = argument + digits + 1, .has_port = true,
                    .port = (uint32_t)bits_low(port));
    return MAKE(Capture, .path = argument);
}

// The file is made in memory, so that it appears whole or not at all.
void capture_write(const Capture *capture) {
    TextStream stream;
    pcap_t *format =
        pcap_open_dead_with_tstamp_precision(DLT_EN10MB, SNAPSHOT_BYTES, PCAP_TSTAMP_PRECISION_NANO);
    pcap_dumper_t *dumper = format ? pcap_dump_fopen(format, text_open(&stream)) : NULL;
    if (!dumper)
        diag_usage("cannot start the capture %s", capture->path);
    FOR_EACH (CapturedPacket, packet, capture->packets) {
        const struct pcap_pkthdr header = {
            .ts = {(time_t)(packet.time / NANOSECONDS), (suseconds_t)(packet.time % NANOSECONDS)},
            .caplen = packet.bytes.len,
            .len = packet.bytes.len};
        pcap_dump((u_char *)dumper, &header, packet.bytes.at);
    }
    file_write(capture->path, text_close(&stream));
    pcap_close(format);
}

CapturedList capture_read(const char *path, Pos pos) {
    char complaint[PCAP_ERRBUF_SIZE];
    pcap_t *file = pcap_open_offline_with_tstamp_precision(path, PCAP_TSTAMP_PRECISION_NANO, complaint);
    if (!file)
        diag_fatal(EXIT_USAGE, pos, "cannot read the capture: %s", complaint);
    if (pcap_datalink(file) != DLT_EN10MB)
        diag_fatal(EXIT_USAGE, pos,
                   "%s does not hold Ethernet frames; capture on one interface, not on 'any'", path);
    CapturedList packets = {0};
    struct pcap_pkthdr *header;
    const u_char *data;
    int status;
    while ((status = pcap_next_ex(file, &header, &data)) == 1) {
        if (header->caplen < header->len)
            diag_fatal(EXIT_USAGE, pos, "packet %u of %s was cut short when it was captured", packets.len + 1,
                       path);
        PUSH(packets,
             (CapturedPacket){{arena_copy(data, header->caplen), header->caplen, 0},
                              (uint64_t)header->ts.tv_sec * NANOSECONDS + (uint64_t)header->ts.tv_usec});
    }
    if (status != PCAP_ERROR_BREAK)
        diag_fatal(EXIT_USAGE, pos, "cannot read the capture %s: %s", path, pcap_geterr(file));
    pcap_close(file);
    return packets;
}
