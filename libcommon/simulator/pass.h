// One pass of a packet through a thread: its parser, its tables and its deparser. This is not a pass of the
// compiler.
#ifndef SIMULATOR_PASS_H
#define SIMULATOR_PASS_H

#include "device/device.h"

// The flags of parser_err.
enum {
    PARSER_NO_MATCH = 0x1,
    PARSER_PARTIAL_HEADER = 0x2,
    PARSER_COUNTER_RANGE = 0x4,
    PARSER_TIMEOUT = 0x8,
    PARSER_MULTIPLE_WRITE = 0x100,
};

// A parser that has not ended after so many steps is in a loop.
enum { PARSER_STEP_LIMIT = 1 << 14 };

typedef struct {
    bool is_present;
    uint32_t value;
} SignalValue;

// What the deparser hands on.
typedef struct {
    Bytes headers;
    SignalValue signals[SIGNAL_COUNT];
    bool resubmits, mirrors;
    Bytes resubmit_data, mirror_data;
    uint32_t mirror_session;
    bool has_failed; // the packet is lost
} Deparsed;

typedef struct {
    const Extern *unit;
    BitsList values;
} CallResults;

// A CLOT that the parser has issued: a run of the input's bytes, under a tag.
typedef struct {
    uint32_t tag, start, bytes;
    bool awaits_sum; // the deparser ignores it until its checksum is complete
    uint32_t sum;
} IssuedClot;

// An entry of a counter or a meter that counts the bytes sent. It is charged for the packet's length on
// arrival, and adjusted once the deparser has run.
typedef struct {
    Cell *cell;
    bool is_meter;
    uint32_t color; // that the meter gave
} ByteCharge;

// An action that a lookup chose.
typedef struct {
    const Table *table;
    bool is_hit;
    uint32_t action;
    BitsList args;
    uint32_t handle;
    LIST_OF(CallResults) calls; // those that its clause has made
} Activation;

typedef struct {
    Device *device;
    Program *program;
    uint32_t pipe; // of the chip
    const Thread *thread;
    Phv *phv;
    uint32_t port;
    uint32_t length; // as counters and meters see it
    // The parser's input: the chip's prefix, then the packet.
    Bytes input;
    uint32_t prefix_bytes; // these never go out, even if the parser leaves them
    uint64_t cursor;       // in bits
    bool is_parsing;
    uint32_t parser_error;
    LIST_OF(struct ParserUnit *) parser_units; // the state of its checksums and counters
    LIST_OF(struct Residual *) residuals;
    LIST_OF(IssuedClot) clots;
    LIST_OF(ByteCharge) byte_charges;
    bool has_stopped;       // by an exit, or by a parser's end
    Activation *activation; // NULL outside actions
    uint64_t address;       // of the register action that runs: its entry's first bit
    uint32_t entry_bits;
    ExternList visited; // the memories that it has called
    Deparsed deparsed;
} Pass;

// Sets `cursor` and `parser_error`. False if the error drops the packet.
bool pass_parse(Pass *pass);
void pass_control(Pass *pass);
// Fills `deparsed`.
void pass_deparse(Pass *pass);

// Adjusts each ByteCharge by the difference between the packet's length as sent and as it arrived.
void pass_adjust_byte_counts(Pass *pass, uint32_t sent_length);

// The index, among the thread's parsers, of the one that serves the packet's port.
uint32_t pass_parser_number(const Pass *pass);
// Prints a line if the user asked for a trace.
void pass_trace(const Pass *pass, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
