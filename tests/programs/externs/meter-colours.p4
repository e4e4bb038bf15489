// A meter's annotations choose the codes of its colours.
// model: no, its harness sets no meter
// driver: yes
#define LOCALS @green(7) @yellow(8) @red(9) Meter<bit<8>>(4, MeterType_t.PACKETS) rate;
#define BODY hdr.p.g = rate.execute(1);
#include "../cases/frame.p4"
