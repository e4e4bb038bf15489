// A table chooses by how much a word is shifted. Its low half is then compared with a header's field of 16 bits, so
// it must lie in containers of that size.
#define LOCALS \
    action load(bit<32> value) { md.t = value; } \
    table windows { key = { hdr.p.k : exact; } actions = { load; } } \
    action by_three() { md.t = md.t >> 3; } \
    action by_seven() { md.t = md.t >> 7; } \
    table scales { key = { hdr.p.g : exact; } actions = { by_three; by_seven; } }
#define BODY windows.apply(); scales.apply(); hdr.p.e = min(hdr.p.e, md.t[15:0]);
#include "../cases/frame.p4"
