// The control plane must be able to tell tables apart.
#include "../language/begin.p4"

control Test(inout headers_t hdr) {
    @name("t") table first { actions = { NoAction; } }
    @name("t") table second { actions = { NoAction; } } // error: would know two things as 'In.Test.t'
    apply {
        first.apply();
        second.apply();
    }
}

#include "../language/end.p4"
