// The Tofino 2 Native Architecture: tna.p4, with a ghost thread and more of most things.
#ifndef _TOFINO2_NATIVE_ARCHITECTURE_
#define _TOFINO2_NATIVE_ARCHITECTURE_

#if __TARGET_TOFINO__ != 2
#error t2na.p4 needs --target tofino2; for Tofino 1, include tna.p4
#endif

#include <core.p4>
#include "tofino/types.p4"
#include "tofino/metadata.p4"
#include "tofino/externs.p4"
#include "tofino/registers.p4"
#include "tofino/pipeline.p4"

#endif
