// One of the parts in which the SDK ships tna.p4. Here each of them is the whole.
#include <tna.p4>
