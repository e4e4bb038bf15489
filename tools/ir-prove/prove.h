// Translation validation: runs each thread of two programs symbolically, and has the solver show that nothing
// that can be seen from outside differs.
#ifndef IR_PROVE_PROVE_H
#define IR_PROVE_PROVE_H

#include "pipefit/symbolic.h"

// Something that could not be shown to be the same.
typedef struct {
    const char *what;
    Pos pos;
    Lit when;           // it differs, or may
    bool is_possible;   // the solver has found that it can; otherwise it has run out of work
    uint32_t shortfall; // see Fault
    const ApiTable *table;
} Doubt;

typedef LIST_OF(Doubt) DoubtList;

typedef struct {
    World *world;
    const Behaviour *source, *translation;
    DoubtList doubts;
} Comparison;

// compare.c
// It stops after a few doubts, since the later ones mostly follow from the first.
DoubtList compare_behaviours(World *world, const Behaviour *source, const Behaviour *translation);
bool has_doubts_enough(const Comparison *comparison);
// These return false, and add to the doubts, unless they find a proof.
bool require_never(Comparison *comparison, Doubt doubt);
// `doubt.when` says where they must agree.
bool require_agreement(Comparison *comparison, Doubt doubt, Vector source, Vector translation);

// packets.c
// The same of two packets.
void require_same_bytes(Comparison *comparison, Doubt doubt, ChunkList source, ChunkList translation);

// interface.c
// Exits 2 unless one control plane serves both.
void require_same_interface(const Module *source, const Module *translation);

// Whether it holds state or entries. How a hash or a prefix match is made is the proof's own concern.
bool extern_is_visible(const ApiExtern *unit);

// bindings.c
// Exits 2 unless the module's pipes have its tables and externs as its API describes them.
void require_bindings(const Module *module);

// refute.c
// A packet test that the source passes and the translation fails in this thread, or NULL if none is found.
const char *find_test(Module *source, Module *translation, const char *pipe, Gress gress, Doubt *found);

#endif
