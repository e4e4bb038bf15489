// A program that does not read the error never sees such a packet.
#define AFTER_DATA \
    transition select(hdr.p.c) { 1: accept; }
#define BODY \
    hdr.p.d = 5;
#include "frame.p4"
