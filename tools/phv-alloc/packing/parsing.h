// What the parser's way of writing whole containers asks of the slices in one.
#ifndef PHV_ALLOC_PARSING_H
#define PHV_ALLOC_PARSING_H

#include "../analysis/analysis.h"

// One of the new slices, or of the residents, that the parser could not fill or would spoil; NULL if there is
// none. The slices have their containers and offsets.
const Slice *parser_conflict(const Analysis *analysis, SliceList slices, SliceList residents);

#endif
