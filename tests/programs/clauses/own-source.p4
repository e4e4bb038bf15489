// An action that overwrites its own source, and so gives another result if it runs twice.
#define LOCALS \
    action add() { hdr.p.a = hdr.p.a + hdr.p.b; }
#define BODY \
    add();
#include "../cases/frame.p4"
