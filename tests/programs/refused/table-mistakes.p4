// Tables that would compile to something other than what they say.
#include "../language/begin.p4"

control Test(inout headers_t hdr) {
    DirectCounter<bit<32>>(CounterType_t.PACKETS) seen;
    action tally() {
        seen.count(); // error: must name it as its 'counters'
    }
    table forgetful {
        key = {
            hdr.p.a : exact;
            hdr.p.b : selector; // error: needs an ActionSelector
        }
        actions = { tally; }
    }
    table twice {
        key = { hdr.p.a : lpm; }
        actions = { NoAction; }
        const entries = {
            0x10 &&& 0xF0 : NoAction;
            0x10 &&& 0xF8 : NoAction;
            0x11 &&& 0xF0 : NoAction; // error: already has an entry with this key
        }
    }
    apply {
        forgetful.apply();
        twice.apply();
    }
}

#include "../language/end.p4"
