// The interpreter of packet tests (STF): a script's state as it runs on a switch, and its commands.
#ifndef SIMULATOR_SCRIPT_H
#define SIMULATOR_SCRIPT_H

#include "../device/device.h"
#include "capture.h"
#include "words.h"

typedef struct {
    Bytes bytes, mask;
    bool is_whole; // or else a prefix of the packet
    Pos pos;
} Expectation;

typedef struct {
    Bytes bytes;
    Pos cause; // the command that sent the packet in
} Output;

// What is pending at one port.
typedef struct {
    LIST_OF(Expectation) expected;
    LIST_OF(Output) seen;
    bool takes_any;
} PortLog;

typedef struct {
    Device *device;
    const char *path;
    bool records; // prints the script again, with what happened for expectations
    CaptureList captures;
    PortLog ports[PORT_LIMIT];
    Map handles; // LiveEntries, by the names that `add` gave them
    Pos pos;     // of the command that runs
    uint32_t sent, received, checks;
} Script;

// Reports each check that fails as an error.
void script_run(Script *script, LineList lines);

typedef struct {
    const char *name, *usage;
    void (*run)(Script *script, Line *line);
    bool is_check; // a recording leaves it out, or prints it anew
} Command;

// Each is ended by a zeroed one.
extern const Command PACKET_COMMANDS[], TABLE_COMMANDS[], EXTERN_COMMANDS[], SWITCH_COMMANDS[];

// The context is the script.
void script_note_output(uint32_t port, Bytes packet, void *context);
// Compares the packets that have left each port with those expected, reports each difference, and forgets
// both.
void script_check_outputs(Script *script);

uint32_t take_port(const Script *script, Line *line);
// Hexadecimal bytes, up to the line's end or a final $.
Bytes take_bytes(Line *line);

// The place of the one of `names` that the word stands for, whole or by its last parts. A final
// slice may be left out.
uint32_t find_name(Word word, TextList names, const char *what);
const ApiTable *take_table(const Script *script, Line *line);
// `kinds` has a bit for each ExternKind that will do.
const ApiExtern *take_extern(const Script *script, Line *line, uint64_t kinds, const char *what);
// In parentheses: a number, or $NAME for an entry's handle, or `default`.
uint64_t take_index(const Script *script, Line *line);
// Runs `NAME RELATION VALUE` on one of the values, or with no such test prints them all as checks of
// `subject`. `signs` has a bit for each value that is signed.
void check_values(Script *script, Line *line, const char *subject, TextList names, BitsList values,
                  uint32_t signs);

#define KIND(kind) ((uint64_t)1 << (kind))

#endif
