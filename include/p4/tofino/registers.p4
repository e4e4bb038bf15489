// Registers, the programs that run on their entries, and selectors, whose groups are registers too.
// T is an entry: one number, or a struct of two. I and H are indices, and the U are results.

extern Register<T, I> {
    Register(bit<32> size);
    Register(bit<32> size, T initial_value);
    T read(in I index);
    T write(in I index, in T value);
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
    // Starts to set every entry. Until that is done, register actions return `busy`.
    void clear(in T value, @optional in T busy);
#endif
}

extern DirectRegister<T> {
    DirectRegister();
    DirectRegister(T initial_value);
    T read();
    T write(in T value);
#ifdef _TOFINO2_NATIVE_ARCHITECTURE_
    void clear(in T value, @optional in T busy);
#endif
}

// A constant of a register action that the control plane can change.
extern RegisterParam<T> {
    RegisterParam(T initial_value);
    T read();
}

// In a register action: approximates `op` of x, times `factor` or A / B, from the four leading bits of x.
extern MathUnit<T> {
    MathUnit(MathOp_t op, int factor);
    MathUnit(MathOp_t op, int A, int B);
    MathUnit(bool invert, int<2> shift, int<6> scale,
             tuple<bit<8>, bit<8>, bit<8>, bit<8>, bit<8>, bit<8>, bit<8>, bit<8>,
                   bit<8>, bit<8>, bit<8>, bit<8>, bit<8>, bit<8>, bit<8>, bit<8>> data);
    T execute(in T x);
}

// For a table's `implementation`: an entry names a group, and a hash of the `selector` keys picks a member.
extern ActionSelector {
    ActionSelector(ActionProfile action_profile, Hash<_> hash, SelectorMode_t mode,
                   bit<32> max_group_size, bit<32> num_groups);
    ActionSelector(ActionProfile action_profile, Hash<_> hash, SelectorMode_t mode, Register<bit<1>, _> reg,
                   bit<32> max_group_size, bit<32> num_groups);
    // These two bring an action profile of their own.
    ActionSelector(bit<32> size, Hash<_> hash, SelectorMode_t mode);
    ActionSelector(bit<32> size, Hash<_> hash, SelectorMode_t mode, Register<bit<1>, _> reg);
}

// Turns one member of a selector's group on or off.
extern SelectorAction {
    SelectorAction(ActionSelector sel);
    bit<1> execute(@optional in bit<32> index);
    abstract void apply(inout bit<1> value, @optional out bit<1> rv);
}

#ifndef _TOFINO2_NATIVE_ARCHITECTURE_

// `execute` runs `apply` on one entry, and `execute_log` on the next in turn.
// In `apply`, `predicate` gives the outcome of two comparisons as one set bit of four.
extern RegisterAction<T, I, U> {
    RegisterAction(Register<_, _> reg);
    U execute(in I index);
    U execute_log();
    abstract void apply(inout T value, @optional out U rv);
    U predicate(@optional in bool cmplo, @optional in bool cmphi);
}

extern DirectRegisterAction<T, U> {
    DirectRegisterAction(DirectRegister<T> reg);
    U execute();
    abstract void apply(inout T value, @optional out U rv);
    U predicate(@optional in bool cmplo, @optional in bool cmphi);
}

#else

// A program has up to four results. The first is returned, and the rest are out arguments. They have one type
// in the externs without a number, and each its own in those with one.
#define _PIPEFIT_MORE @optional out U rv2, @optional out U rv3, @optional out U rv4
#define _PIPEFIT_MORE2 out U2 rv2
#define _PIPEFIT_MORE3 out U2 rv2, out U3 rv3
#define _PIPEFIT_MORE4 out U2 rv2, out U3 rv3, out U4 rv4

// For use in `apply`: the entry's place in bits, and the outcome of four comparisons as one set bit of sixteen.
#define _PIPEFIT_PROBES(GENERIC)                                       \
    U address GENERIC(@optional bit<1> subword);                       \
    U predicate GENERIC(@optional in bool cmp0, @optional in bool cmp1, \
                        @optional in bool cmp2, @optional in bool cmp3);

// The least or greatest of the bytes or half-words of `val` that `mask` picks, and which one it is.
#define _PIPEFIT_EXTREMES(GENERIC, V, AFTER8, AFTER16)                                      \
    bit<8> min8 GENERIC(in V val, in bit<16> mask, @optional out bit<4> index AFTER8());    \
    bit<8> max8 GENERIC(in V val, in bit<16> mask, @optional out bit<4> index AFTER8());    \
    bit<16> min16 GENERIC(in V val, in bit<8> mask, @optional out bit<3> index AFTER16());  \
    bit<16> max16 GENERIC(in V val, in bit<8> mask, @optional out bit<3> index AFTER16());
#define _PIPEFIT_NOTHING()
#define _PIPEFIT_POSTMOD8() , @optional in int<8> postmod
#define _PIPEFIT_POSTMOD9() , @optional in int<9> postmod
#define _PIPEFIT_HELPERS(GENERIC) \
    _PIPEFIT_PROBES(GENERIC) _PIPEFIT_EXTREMES(<I>, I, _PIPEFIT_NOTHING, _PIPEFIT_NOTHING)

// Without an index, the register is a log, a queue or a stack. `overflow` and `underflow` run in place of
// `apply` when it is full or empty.
#define _PIPEFIT_UNINDEXED(FIRST, MORE, RESULT)                                        \
    RESULT execute_log(MORE);                                                          \
    RESULT enqueue(MORE);                                                              \
    RESULT dequeue(MORE);                                                              \
    RESULT push(MORE);                                                                 \
    RESULT pop(MORE);                                                                  \
    abstract void apply(inout T value, FIRST, MORE);                                   \
    @optional abstract void overflow(@optional inout T value, FIRST, MORE);            \
    @optional abstract void underflow(@optional inout T value, FIRST, MORE);

extern RegisterAction<T, H, U> {
    RegisterAction(Register<_, _> reg);
    U execute(@optional in H index, _PIPEFIT_MORE);
    void sweep(@optional in U busy); // starts to run `apply` on every entry of 128 bits
    _PIPEFIT_UNINDEXED(@optional out U rv1, _PIPEFIT_MORE, U)
    _PIPEFIT_HELPERS()
}

extern DirectRegisterAction<T, U> {
    DirectRegisterAction(DirectRegister<T> reg);
    U execute(_PIPEFIT_MORE);
    abstract void apply(inout T value, @optional out U rv, _PIPEFIT_MORE);
    _PIPEFIT_HELPERS()
}

// For a table with dleft_hash keys, of which `digest` is a hash. `learn` is set if the entry may take a new one.
extern LearnAction<T, H, D, U> {
    LearnAction(Register<T, H> reg);
    U execute(in H index, _PIPEFIT_MORE);
    abstract void apply(inout T value, in D digest, in bool learn, @optional out U rv1, _PIPEFIT_MORE);
    _PIPEFIT_HELPERS()
}

// Sees a whole word of 128 bits. `postmod` is added to the element that was found, and saturates.
extern MinMaxAction<T, H, U> {
    MinMaxAction(Register<T, _> reg);
    U execute(@optional in H index, _PIPEFIT_MORE);
    abstract void apply(inout bit<128> value, @optional out U rv1, _PIPEFIT_MORE);
    _PIPEFIT_PROBES()
    _PIPEFIT_EXTREMES(, bit<128>, _PIPEFIT_POSTMOD8, _PIPEFIT_POSTMOD8)
}

#define _PIPEFIT_NUMBERED(N, ...)                                                                     \
    extern RegisterAction##N<T, H, __VA_ARGS__> {                                                     \
        RegisterAction##N(Register<_, _> reg);                                                        \
        U1 execute(in H index, _PIPEFIT_MORE##N);                                                     \
        _PIPEFIT_UNINDEXED(out U1 rv1, _PIPEFIT_MORE##N, U1)                                          \
        _PIPEFIT_HELPERS(<U>)                                                                         \
    }                                                                                                 \
    extern DirectRegisterAction##N<T, __VA_ARGS__> {                                                  \
        DirectRegisterAction##N(DirectRegister<T> reg);                                               \
        U1 execute(_PIPEFIT_MORE##N);                                                                 \
        abstract void apply(inout T value, out U1 rv1, _PIPEFIT_MORE##N);                             \
        _PIPEFIT_HELPERS(<U>)                                                                         \
    }                                                                                                 \
    extern LearnAction##N<T, H, D, __VA_ARGS__> {                                                     \
        LearnAction##N(Register<T, H> reg);                                                           \
        U1 execute(in H index, _PIPEFIT_MORE##N);                                                     \
        abstract void apply(inout T value, in D digest, in bool learn, out U1 rv1, _PIPEFIT_MORE##N); \
        _PIPEFIT_HELPERS(<U>)                                                                         \
    }                                                                                                 \
    extern MinMaxAction##N<T, H, __VA_ARGS__> {                                                       \
        MinMaxAction##N(Register<T, _> reg);                                                          \
        U1 execute(@optional in H index, _PIPEFIT_MORE##N);                                           \
        abstract void apply(inout bit<128> value, out U1 rv1, _PIPEFIT_MORE##N);                      \
        _PIPEFIT_PROBES(<U>)                                                                          \
        _PIPEFIT_EXTREMES(, bit<128>, _PIPEFIT_POSTMOD9, _PIPEFIT_POSTMOD9)                           \
    }

_PIPEFIT_NUMBERED(2, U1, U2)
_PIPEFIT_NUMBERED(3, U1, U2, U3)
_PIPEFIT_NUMBERED(4, U1, U2, U3, U4)

#endif
