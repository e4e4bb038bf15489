// A program that reads the error gets the packet that no transition matches.
#define AFTER_DATA \
    transition select(hdr.p.c) { 1: accept; }
#define BODY \
    hdr.p.d = prsr.parser_err;
#include "frame.p4"
