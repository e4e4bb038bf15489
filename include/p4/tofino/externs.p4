// The externs of tna.p4 and t2na.p4, except registers. A Direct extern has an entry for each entry of the
// table that names it in a property.

#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
// In egress: count the bytes that leave the deparser, not those that entered the parser.
#define _PIPEFIT_ACCOUNTING , @optional bool true_egress_accounting
#else
#define _PIPEFIT_ACCOUNTING
#endif

// Functions

extern T max<T>(in T t1, in T t2);
extern T min<T>(in T t1, in T t2);

// dst = the low half of (src1 ++ src2) >> shift_amount
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
extern void funnel_shift_right<T>(out T dst, in T src1, in T src2, int shift_amount);
#else
extern void funnel_shift_right<T>(inout T dst, in T src1, in T src2, int shift_amount);
#endif

// For intrinsic fields that count only once written, such as ucast_egress_port.
extern void invalidate<T>(in T field);
extern bool is_validated<T>(in T field);

extern bit<32> sizeInBits<H>(in H h);
extern bit<32> sizeInBytes<H>(in H h);

// Parsers

// Reads the data that the control plane set for the ingress port, and moves past PORT_METADATA_SIZE bits.
extern T port_metadata_unpack<T>(packet_in pkt);

// The Internet checksum. A parser verifies one, or takes the residue without some fields; a deparser updates one.
extern Checksum {
    Checksum();
    void add<T>(in T data);
    bool verify();
    void subtract<T>(in T data);
    void subtract_all_and_deposit<T>(out T residual);
    bit<16> get();
    bit<16> update<T>(in T data, @optional in bool zeros_as_ones);
}

// Eight signed bits, for loops. The long forms rotate the field right, mask it, add to it, and fail above `max`.
extern ParserCounter {
    ParserCounter();
    void set<T>(in T value);
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
    void set<T>(in T field, in bit<8> max, in bit<8> rotate, in bit<8> mask, in bit<8> add);
    void push<T>(in T value, @optional bool update_with_top);
    void push<T>(in T field, in bit<8> max, in bit<8> rotate, in bit<8> mask, in bit<8> add,
                 @optional bool update_with_top);
    void pop();
#else
    // `mask` is the number of the highest bit that is kept.
    void set<T>(in T field, in bit<8> max, in bit<8> rotate, in bit<3> mask, in bit<8> add);
#endif
    bool is_zero();
    bool is_negative();
    void increment(in bit<8> value);
    void decrement(in bit<8> value);
}

// Packets of a low priority are dropped first when the input buffer fills.
extern ParserPriority {
    ParserPriority();
    void set(in bit<3> prio);
}

// Hashes

// `extended` repeats the result to fill an output that is wider; `msb` takes the high bits for a narrower one.
extern CRCPolynomial<T> {
    CRCPolynomial(T coeff, bool reversed, bool msb, bool extended, T init, T xor);
}

extern Hash<W> {
    Hash(HashAlgorithm_t algo);
    Hash(HashAlgorithm_t algo, CRCPolynomial<_> poly);
    W get<D>(in D data);
}

extern Random<W> {
    Random();
    W get();
}

// Counters, meters and filters. `adjust_byte_count` is taken off the packet's length.

extern Counter<W, I> {
    Counter(bit<32> size, CounterType_t type _PIPEFIT_ACCOUNTING);
    void count(in I index, @optional in bit<32> adjust_byte_count);
}

extern DirectCounter<W> {
    DirectCounter(CounterType_t type _PIPEFIT_ACCOUNTING);
    void count(@optional in bit<32> adjust_byte_count);
}

// Two rates and three colours. The result is a MeterColor_t, unless the constructor gives other values.
extern Meter<I> {
    Meter(bit<32> size, MeterType_t type _PIPEFIT_ACCOUNTING);
    Meter(bit<32> size, MeterType_t type, bit<8> red, bit<8> yellow, bit<8> green _PIPEFIT_ACCOUNTING);
    bit<8> execute(in I index, in MeterColor_t color, @optional in bit<32> adjust_byte_count);
    bit<8> execute(in I index, @optional in bit<32> adjust_byte_count);
}

extern DirectMeter {
    DirectMeter(MeterType_t type _PIPEFIT_ACCOUNTING);
    DirectMeter(MeterType_t type, bit<8> red, bit<8> yellow, bit<8> green _PIPEFIT_ACCOUNTING);
    bit<8> execute(in MeterColor_t color, @optional in bit<32> adjust_byte_count);
    bit<8> execute(@optional in bit<32> adjust_byte_count);
}

// A low-pass filter.
extern Lpf<T, I> {
    Lpf(bit<32> size);
    T execute(in T val, in I index);
}

extern DirectLpf<T> {
    DirectLpf();
    T execute(in T val);
}

// Weighted random early detection: the higher the average of `val`, the more often it gives `drop_value`.
extern Wred<T, I> {
    Wred(bit<32> size, bit<8> drop_value, bit<8> no_drop_value);
    bit<8> execute(in T val, in I index);
}

extern DirectWred<T> {
    DirectWred(bit<8> drop_value, bit<8> no_drop_value);
    bit<8> execute(in T val);
}

// Tables

// For `implementation`: entries share actions and their data.
extern ActionProfile {
    ActionProfile(bit<32> size);
}

// For `atcam` and `alpm`: ternary and longest-prefix matches in SRAM, in partitions.
extern Atcam {
    Atcam(@optional bit<32> number_partitions);
}

extern Alpm {
    Alpm(@optional bit<32> number_partitions, @optional bit<32> subtrees_per_partition,
         @optional bit<32> atcam_subset_width, @optional bit<32> shift_granularity);
}

#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
extern IdleTimeout {
    IdleTimeout();
}
#endif

// Deparsers. Each of these runs for the packets whose mirror_type, resubmit_type or digest_type has one
// value: the constructor's, or the one that an `if` around the call tests for.

// Sends a copy of the packet to a mirror session, after `hdr`.
extern Mirror {
    Mirror();
    Mirror(MirrorType_t mirror_type);
    void emit(in MirrorId_t session_id);
    void emit<T>(in MirrorId_t session_id, in T hdr);
}

// Sends the packet through ingress once more, with `hdr` in place of the port metadata.
extern Resubmit {
    Resubmit();
    Resubmit(ResubmitType_t resubmit_type);
    void emit();
    void emit<T>(in T hdr);
}

// Sends `data` to the control plane.
extern Digest<T> {
    Digest();
    Digest(DigestType_t digest_type);
    void pack(in T data);
}

#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
// Gives `hdr` to the packet generator, when `pktgen` is set.
extern Pktgen {
    Pktgen();
    void emit<T>(in T hdr);
}
#endif
