#include <tna.p4>

@chain_total_size(8192) // error: @chain_total_size is not supported
Register<bit<32>, bit<32>>(4096) first_half;
#define BODY
#include "../cases/frame.p4"
