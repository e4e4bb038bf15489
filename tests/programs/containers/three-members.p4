// META declares `one`, `two` and `three`, in any order.
#define LOCALS \
    action load(bit<8> a, bit<8> b, bit<16> c) { md.one = a; md.two = b; md.three = c; } \
    table first { key = { hdr.ip.id : exact; } actions = { load; } size = 16; } \
    action mark(bit<8> ttl) { hdr.ip.ttl = ttl; } \
    table second { key = { md.one : exact; md.two : exact; md.three : exact; } actions = { mark; } size = 16; }
#define BODY first.apply(); second.apply();
#include "../cases/net.p4"
