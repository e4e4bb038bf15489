// Parsers, symbolically. The parsers of both programs walk through the packet side by side; see walk.c.
#ifndef SYMBOLIC_PARSER_H
#define SYMBOLIC_PARSER_H

#include "../simulator/device/counter.h"
#include "pipefit/parde.h"
#include "run.h"

enum { MAX_RESIDUALS = 8, MAX_PARSER_CHECKSUMS = 32, COUNTER_LEVELS = 8, MAX_SIDES = 2, STEP_WORK = 4 };

// A place in a parser's program.
typedef struct Point {
    const Stmt *stmt; // of a state's body; NULL at its select
    const State *state;
    const RowParser *row_parser; // these three in place of those two
    const RowState *row_state;
    const Row *row;           // that has matched; NULL before that
    const struct Point *next; // after the statement; of an `if`, where it holds
    const struct Point *otherwise;
    uint64_t rank;       // points of a higher rank are taken first
    bool is_loop_header; // it stands before such a state, and does nothing
} Point;

// How far one parser has come. It counts from the start of the walker's window.
typedef struct {
    const Point *point; // NULL once it has ended
    uint32_t cursor;    // in bits
    uint32_t needs;     // the bytes that the packet must have
    uint32_t error;
    // For each residual checksum that runs: one more than the next byte that it takes, and whether that is
    // the low half of a word.
    uint32_t residual_from[MAX_RESIDUALS];
    uint32_t odd_residuals;
    uint32_t new_residuals; // those that have been asked for in this state
    uint32_t may_need;      // with those of lookaheads that need not fail
    // For each Checksum, where in a word its next data goes.
    uint8_t summed_bits[MAX_PARSER_CHECKSUMS];
} Position;

// The packets for which both parsers stand at the same points.
typedef struct Walker {
    const Leg *leg;
    Position positions[MAX_SIDES];
    uint32_t prefix_bytes;                // of the window; these never go out, even if the parser leaves them
    VectorList window;                    // a byte has no bits until a parser looks at it
    uint32_t least_depth, greatest_depth; // of the window in the packet
    uint32_t steps;
    const Run *leader; // has just made a choice, which the other parser may have to follow
} Walker;

typedef LIST_OF(Walker *) WalkerList;

// Data that a checksum unit has taken.
typedef struct {
    const Leg *leg;
    Lit when;
    Vector data;
    uint32_t position; // of its top bit, in a run of words
} Summand;

typedef LIST_OF(Summand) Summands;

// The parser's counter, and below it its stack.
typedef struct {
    Storage values[COUNTER_LEVELS];
    Storage follows_top[COUNTER_LEVELS];
} Counter;

// A checksum or a counter of the source's form, or one of the chip's units.
typedef struct {
    Summands summands;
    uint32_t number; // of a Checksum that has taken data, from 1
    Counter counter;
} ParserUnitState;

// Like the chip's, a residual goes on to take all that the parser consumes after it is asked for.
typedef struct {
    const Expr *target; // or else
    Container container;
    const ParserUnitState *unit;
    Summands summands;
    Lit when;
} Residual;

// Packet bytes that go straight to the deparser.
typedef struct {
    Storage bytes, has_byte; // the first byte has the lowest bits
    Storage awaits_sum, is_issued;
    Summands summands;
} Clot;

// A verdict of the source's, to be matched once the translation's parser has ended too.
typedef struct {
    SumTerms terms;
    Lit when, fails;
} Verdict;

typedef struct {
    Run *run;
    Storage *storage;
} WrittenStorage;

// What both parsers have done, as far as the induction over their loops needs it.
typedef struct {
    Map visits; // by the parsers' positions
    LIST_OF(WrittenStorage) storages;
    LIST_OF(const Leg *) summing_legs; // those on which a checksum has been given data, or started
    Lit is_cut;                        // the packet is no longer followed
} Loops;

// The legs of a walk.
typedef struct {
    uint32_t count;
    Map tests; // by input, the choices that have depended on it
} Legs;

typedef struct ParserState {
    Legs *legs;
    Loops *loops;
    struct Walk *walk;
    uint32_t side;
    Map points, units, clots;
    LIST_OF(Residual *) residuals;
    LIST_OF(Verdict) verdicts;
    Lit stops;                 // the statement that runs has ended the parser
    Lit errors[CHECKSUM_BITS]; // the flags of parser_err
    Lit has_failed_sum;
    ChunkList payload; // what it leaves of the bytes that some parser of the world has consumed
    struct RowMachine *machine;
    uint32_t checksum_count;
} ParserState;

static inline bool leg_may_follow(const Leg *later, const Leg *earlier) {
    return earlier->number <= later->number && set_has(later->earlier, earlier->number);
}

// forks.c
// One walker for each condition, or NULL where no packet has that as the first that holds; and a last one for
// the packets of which none does. The run's own walker is used up.
WalkerList walk_fork(Run *run, LitList conditions);
const Leg *leg_new(Legs *legs, Path *path, WalkerList earlier);

// walk.c
void walk_parsers(World *world, Run **runs, uint32_t count);
// Whether it reads what an earlier pass of a test has emitted.
bool parser_is_fed(const Run *run);
Position *own_position(const Run *run);
// Makes the walker the one that the run reads and writes for.
void walk_enter(Run *run, Walker *walker);
// Hands the run's walker back, at this point or with NULL at the parser's end.
void walk_on(Run *run, const Point *point);
void walk_fail(Run *run, uint32_t error);
// These count from the parser's cursor. Only the first and the last need the packet to be so long.
Vector parser_peek(Run *run, uint32_t first_bit, uint32_t width);
Vector parser_window(Run *run, uint32_t first_bit, uint32_t width);
void parser_need(Run *run, uint32_t bits);
void parser_stop_if(Run *run, Lit condition);

// ranks.c
// Ranks are even.
typedef struct {
    uint64_t own;
    uint64_t as_header; // of the way into it, if that closes a loop; otherwise 0
} StateRank;

StateRank *rank_states(const NumberList *successors, uint32_t count, uint32_t start);

// parsed.c
void match_parsed_fields(Run *source, const Leg *last);

// loops.c
// Which of the walker's packets need go no further, since an earlier round of their loop stands for them.
Lit loop_covers(Loops *loops, World *world, const Walker *walker);
// Notes where the walker stands, and widens its state if it has stood there before. Its leg must start here.
void loop_visit(Loops *loops, Run **runs, uint32_t count, Walker *walker);

// states.c and rows.c: the first point of each of the thread's parsers, and one step from a point.
const Point *states_start(Run *run, const Parser *parser);
// Whether it is a statement that neither moves the cursor nor branches.
bool stays_in_place(const Stmt *stmt);
void states_step(Run *run);
void states_finish(Run *run);
const Point *rows_start(Run *run, uint32_t number);
void rows_step(Run *run);
Lit rows_drop_errors(const Run *run);
void rows_finish(Run *run);
Clot *find_clot(const Run *run, uint32_t tag);

// parser_units.c
ParserUnitState *unit_state(Run *run, const void *owner);
// False if no packet goes on after it.
bool call_parser_method(Run *run, const Stmt *call);
// Ends the parser with this error where the condition holds. False if that is for every packet.
bool go_on_unless_error(Run *run, Lit condition, uint32_t error);
Vector evaluate_parser_method(Run *run, const Expr *call);
void end_state(Run *run);
Vector counter_value(Run *run, Counter *counter);
void counter_set(Run *run, Counter *counter, Vector value);
void counter_increase(Run *run, Counter *counter, Vector amount);
void counter_push_symbolic(Run *run, Counter *counter, Lit follows_top);
void counter_pop_symbolic(Run *run, Counter *counter);
// What a load makes of a byte.
Vector counter_loaded(Vector byte, uint32_t rotation, uint32_t mask, uint32_t addend);
void add_summand(Run *run, Summands *summands, Vector data, uint32_t position);
// Takes back, for the run's walker, what the unit has taken so far.
void restart_sum(Run *run, Summands *summands);
// Appends those of `from` that count for the run's walker.
void copy_summands(Run *run, Summands *to, Summands from);
SumTerms terms_of(Summands summands, Lit when);
// When the sum is not all ones.
Lit sum_fails(Run *run, Summands summands);
Vector checksum_of_sum(Vector sum, bool zeros_as_ones);
// It starts with the byte that lies so far past the cursor.
Residual *start_residual(Run *run, Residual like, uint32_t skipped_bytes);
void feed_residual(Run *run, Residual *residual, Vector data, bool is_odd);
// Gives the running residuals the bytes up to the cursor.
void feed_residuals(Run *run);
Vector residual_value(Run *run, const Residual *residual);
void match_verdicts(Run *run);

#endif
