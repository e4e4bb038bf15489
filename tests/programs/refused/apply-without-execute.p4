// Only the chip calls a register action's apply.
#include "../language/begin.p4"

control Test(inout headers_t hdr) {
    Register<bit<8>, bit<8>>(4) store;
    RegisterAction<bit<8>, bit<8>, bit<8>>(store) bump = {
        void apply(inout bit<8> value) { value = value + 1; }
    };
    apply { bump.apply(hdr.p.a); } // error: call 'execute'
}

#include "../language/end.p4"
