// Hashes reach the ALUs beside immediates, and several actions each have their own.
#include "../tables.p4"

INGRESS {
    Hash<bit<32>>(HashAlgorithm_t.CRC32) crc32;
    Hash<bit<8>>(HashAlgorithm_t.CRC8) crc8;
    Hash<bit<13>>(HashAlgorithm_t.CRC16) crc16;
    action short_hash(bit<8> v) { hdr.r.a = crc8.get({ hdr.k.mac }); hdr.r.b = v; }
    action odd_hash() { hdr.r.m = crc16.get({ hdr.k.ip, hdr.k.n, hdr.k.m }); }
    table t { key = { hdr.k.a : exact; } actions = { short_hash; odd_hash; } }
    apply { FORWARD; t.apply(); if (hdr.k.b == 0) { hdr.r.d = crc32.get({ hdr.k.d, hdr.k.c }); } }
}

TABLES_MAIN
