// The graph that stands for a parser between `midend` and `pipe`, and the passes that work on it.
#ifndef IR_CONVERT_PARDE_GRAPH_H
#define IR_CONVERT_PARDE_GRAPH_H

#include "../symbolic/edit.h"
#include "../symbolic/values.h"
#include "pipefit/cube.h"
#include "pipefit/parde.h"

// Far more than the chip has rows for; it only stops a loop that would unroll for ever.
enum { MAX_NODES = 2000 };

typedef struct {
    Cube when; // each variable is one bit of a field or of the packet, or a test of the counter
    Extern *value_set;
    Expr *set_key;
    struct Node *next; // NULL to stop
    Pos pos;
} Edge;

typedef LIST_OF(Edge) EdgeList;

// A parser state that uses no header stack and consumes a fixed number of bytes. Its writes are a parallel
// copy: all its expressions, those of its edges too, read the fields as they were on entry, and the packet
// from where the cursor stood then. No bit is written twice.
//
// A residual checksum is a METHOD_GET whose `lo` is the packet bit at which the rest of the sum starts.
typedef struct Node {
    uint32_t id;
    const char *name;
    Pos pos;
    StmtList calls, writes;
    uint32_t advance; // in bytes
    EdgeList edges;
    // Writes that the parser cannot do are left to the control, which does them if `flag` is set.
    StmtList deferred_originals; // as they were in the parser, whose later nodes may read their values
    StmtList deferred;           // as the control does them
    Field *flag;
} Node;

typedef LIST_OF(Node *) NodeList;

// A field whose length varies. Its top `ends[i]` bits are present if `flags[i]` is set.
typedef struct {
    Field *data;
    NumberList ends;
    FieldList flags;
} Chunks;

typedef LIST_OF(Chunks *) ChunksList;

// Filler is payload that the egress parser extracts only to reach the chip's minimum depth. It may lie within
// a residual checksum, at an even or an odd byte of that.
typedef enum { FILLER_PLAIN, FILLER_IN_RESIDUAL, FILLER_IN_RESIDUAL_ODD, FILLER_KINDS } FillerKind;

// The fields that one of the deparser's checksums sums, and the header that it goes into.
typedef struct {
    ExprList inputs;
    const Header *home;
} ChecksumInputs;

// One thread's conversion. Fields are flagged in maps by their addresses.
typedef struct {
    const Chip *chip;
    Pipe *pipe;
    Thread *thread;
    NodeList starts; // one for each parser
    ChunksList varbits;
    Chunks fillers[FILLER_KINDS];
    Map is_read;         // after the parser
    Map is_set;          // something may make it other than zero; for an intrinsic, something writes it
    Map possible_values; // for a narrow intrinsic field: a mask of the values that it may be given
    Map is_emitted;      // as a member of its header, so that its neighbours are fixed
    Map constants;    // those in mirrored or resubmitted data, by their values and their neighbours in a byte
    Map captures;     // the fields that keep packet bits for deferred writes, by what they are for
    StmtList initial; // constants that the parser writes for the deparser
    LIST_OF(ChecksumInputs) sums;
    Field *always; // see constant_flag
    StmtList prologue, epilogue;
} Parde;

static inline void mark(Map *set, const void *member) {
    map_put_by_address(set, member, (void *)member);
}

static inline bool is_marked(const Map *set, const void *member) {
    return map_get_by_address(set, member) != NULL;
}

// An edge that every packet takes, unless an earlier one matches.
static inline bool edge_is_default(Edge edge) {
    return !edge.when.len && !edge.value_set;
}

static inline bool node_has_default(const Node *node) {
    return node->edges.len && edge_is_default(LAST(node->edges));
}

// The nodes that the start reaches, in reverse postorder, so that only back edges lead to lower IDs.
NodeList graph_order(Node *start);
// Those of all the thread's parsers. Each parser's are numbered from 0.
NodeList all_nodes(const Parde *parde);
// Of a node that has no deferred writes.
Node *node_copy(const Node *node);
bool node_writes(const Node *node, const Field *field);
Expr *lookahead(uint32_t lo, uint32_t width);
// Unlike header_size, this is not rounded up to bytes.
uint32_t header_bits(const Header *header);
uint32_t bits_below_in_header(const Field *field);
// The field of the thread that has this name in the architecture. It is made if the program has none.
Field *intrinsic_field(const Parde *parde, const char *name, uint32_t width);
Field *add_field(const Parde *parde, FieldKind kind, const char *stem, uint32_t width, Pos pos);

// Cubes, of which one matches if and only if the condition has this value. False if it takes too many.
bool cover_condition(Expr *condition, bool value, CubeList *cubes);

// Resolves stacks, loops over them, varying lengths, and selects on constants or computed values.
Node *unroll_parser(Parde *parde, const Parser *parser);
void check_counter_stack(const Parde *parde, Node *start);
void join_ghost_inputs(Parde *parde);
// Has a node whose select is too wide for the match registers decide in several steps. False if it cannot.
bool split_select(Node *node, uint32_t window, bool keeps_unmatched);
// Replaces each varbit's length by flags.
void chunk_varbits(Parde *parde);
// Makes the egress parsers take the port, and go as deep as the chip needs.
void complete_egress_parsers(Parde *parde);
// Fills in `is_read` and `is_set` from the parsers, the control, and the deparser if it is converted.
void find_field_usage(Parde *parde);
// After find_field_usage: a mask of the values that an intrinsic field of up to five bits may be given.
uint32_t possible_values_of(const Parde *parde, const Field *field);
void convert_deparser(Parde *parde);
// Builds the chip's states from the graphs, and adds to the prologue the writes that they cannot do.
void build_parser_states(Parde *parde);

// Whether the program's control sees a packet that has a parser error.
bool survives_errors(const Parde *parde);
// Keeps such packets from the control, if it must not see them and the parser might pass them on.
void drop_parser_errors(Parde *parde);

void chunks_add_end(Chunks *chunks, uint32_t end);
void chunks_make_flags(const Parde *parde, Chunks *chunks);
// Writes of the flags that say that the top `length` bits are present.
StmtList chunks_set_length(const Chunks *chunks, uint32_t length, Pos pos);

#endif
