// A prefix has no gaps.
#include "../language/begin.p4"

control Test(inout headers_t hdr) {
    table t {
        key = { hdr.p.a : lpm; }
        actions = { NoAction; }
        const entries = { 0x10 &&& 0xD0 : NoAction(); } // error: must be a run of ones from the top
    }
    apply { t.apply(); }
}

#include "../language/end.p4"
