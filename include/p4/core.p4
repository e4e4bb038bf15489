// The core library of P4-16, which every architecture builds on.
#ifndef _CORE_P4_
#define _CORE_P4_

error {
    NoError,
    PacketTooShort,        // an extract ran past the end of the packet
    NoMatch,               // no case of a select matched
    StackOutOfBounds,      // `next` of a full stack, or `last` of an empty one
    HeaderTooShort,        // more bits than a varbit field can hold
    ParserTimeout,
    ParserInvalidArgument
}

// The packet as a parser reads it. Sizes are in bits, except the length.
extern packet_in {
    void extract<T>(out T hdr);
    void extract<T>(out T variableSizeHeader, in bit<32> variableFieldSizeInBits);
    T lookahead<T>();
    void advance(in bit<32> sizeInBits);
    bit<32> length();
}

// The packet as a deparser writes it. Invalid headers are left out.
extern packet_out {
    void emit<T>(in T hdr);
}

// In a parser: rejects the packet unless `check` holds.
extern void verify(in bool check, in error toSignal);

// Stops the compilation unless `check` holds.
extern bool static_assert(bool check, string message);
extern bool static_assert(bool check);

@noWarn("unused")
action NoAction() {}

match_kind { exact, ternary, lpm }

#endif
