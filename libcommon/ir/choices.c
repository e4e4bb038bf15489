// The names of the schema's choices.
#include "pipefit/ir.h"

// clang-format off
#include "pipefit/schema/skip_members.def"
#define RECORD(T)
#define ENTITY(T)
#define SECTION(T)
#define END(T)
#define CHOICE(T) const char *T##_name(T value) { static const char *const names[] = {
#define OPTION(constant, text) text,
#define END_CHOICE(T) }; return names[value]; }
#include "pipefit/schema/all.def"
// clang-format on
