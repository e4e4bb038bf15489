// One of the parts in which the SDK ships t2na.p4. Here each of them is the whole.
#include <t2na.p4>
