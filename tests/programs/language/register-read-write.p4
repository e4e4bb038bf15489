// A register's own read and write, and an array of registers.
#include "begin.p4"

control Test(inout headers_t hdr) {
    Register<bit<8>, bit<8>>(256) stores[2];
    apply {
        if (hdr.p.a == 1)
            stores[0].write(hdr.p.b, hdr.p.c);
        else
            hdr.p.d = stores[0].read(hdr.p.b);
        stores[1].write(hdr.p.b, 0xFF);
    }
}

#include "end.p4"
