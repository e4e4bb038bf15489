// The parser's constraints on the slices that share a container.
#ifndef PHV_ALLOC_PARSING_H
#define PHV_ALLOC_PARSING_H

#include "../analysis/analysis.h"

// Returns one of `slices` that the parser could not fill, or whose extraction conflicts with another slice or
// a resident; NULL if there is none. The slices have their containers and offsets.
const Slice *parser_conflict(const Analysis *analysis, SliceList slices, SliceList residents);

#endif
