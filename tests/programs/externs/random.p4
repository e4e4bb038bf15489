// A random number fills its own bits and no others.
#define LOCALS \
    Random<bit<12>>() dice;
#define BODY \
    hdr.p.c = (bit<16>)dice.get();
#include "frame.p4"
