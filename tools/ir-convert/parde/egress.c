// Completes the egress parsers with what the chip demands: the port, and a minimum depth.
//
// Each path that would end too early is led into a node that extracts the missing bytes as filler, which the
// deparser emits again. Since how many are missing depends on the path, nodes are cloned for each depth at
// which they are reached. A shortest-path analysis stops the cloning where every way on is long enough.
#include "graph.h"
#include <inttypes.h>

enum {
    PORT_END = 16,   // the port ends so many bits into the egress metadata
    FILLER_UNIT = 4, // bytes
    MAX_GRANULARITY = 16,
};

// The state of a path as it enters a node.
typedef struct {
    uint32_t node, depth;
    FillerKind kind;
} PathState;

typedef struct {
    Node *node;
    FillerKind kind;
    uint32_t skipped, bytes;
} FillerNode;

typedef struct {
    Parde *parde;
    uint32_t least;
    uint32_t granularity;    // depths that differ by less may share a node that has a value set
    uint32_t *shortest_rest; // by a node's ID: the fewest bytes from its start to the parser's end
    Map nodes;               // by Arrival
    LIST_OF(FillerNode) filler_nodes;
} DepthPass;

static uint32_t *shortest_rests(NodeList nodes, uint32_t limit) {
    uint32_t *rest = NEW_ARRAY(uint32_t, nodes.len);
    for (uint32_t i = 0; i < nodes.len; i++)
        rest[i] = limit;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = nodes.len; i--;)
            FOR_EACH (Edge, edge, nodes.at[i]->edges) {
                uint32_t length = nodes.at[i]->advance;
                if (edge.next)
                    length += rest[edge.next->id];
                changed |= length < rest[i];
                rest[i] = MIN(rest[i], length);
            }
    }
    return rest;
}

// The node that takes in the missing bytes. It gets its writes once all lengths are known.
static Node *filler_node(DepthPass *pass, PathState path, Pos pos) {
    const uint32_t prefix = egress_prefix_bytes(pass->parde->chip);
    const uint32_t skipped = prefix - MIN(prefix, path.depth);
    const uint32_t bytes = round_up(pass->least - path.depth - skipped, FILLER_UNIT);
    FOR_EACH (FillerNode, filler, pass->filler_nodes)
        if (filler.kind == path.kind && filler.skipped == skipped && filler.bytes == bytes)
            return filler.node;
    Node *node = MAKE(Node, .name = "$filler", .pos = pos, .advance = skipped + bytes);
    PUSH(node->edges, (Edge){.pos = pos});
    PUSH(pass->filler_nodes, (FillerNode){node, path.kind, skipped, bytes});
    return node;
}

// A residual sums all that is consumed after it, so the deparser has to add the filler back, in step.
static FillerKind kind_after(const Node *node, FillerKind kind) {
    bool is_odd = (kind == FILLER_IN_RESIDUAL_ODD) != node->advance % 2;
    FOR_EACH (const Stmt *, write, node->writes)
        if (expr_is_call(write->value, METHOD_GET)) {
            kind = FILLER_IN_RESIDUAL;
            is_odd = (node->advance - write->value->lo / 8) % 2;
        }
    if (kind == FILLER_PLAIN)
        return kind;
    return is_odd ? FILLER_IN_RESIDUAL_ODD : FILLER_IN_RESIDUAL;
}

static bool has_value_set(const Node *node) {
    FOR_EACH (Edge, edge, node->edges)
        if (edge.value_set)
            return true;
    return false;
}

// A path may count as shallower than it is. It then takes in more payload than it has to.
static uint32_t coarse_depth(const DepthPass *pass, uint32_t depth) {
    const uint32_t prefix = egress_prefix_bytes(pass->parde->chip);
    return depth > prefix ? depth - (depth - prefix) % pass->granularity : depth;
}

static Node *with_min_depth(DepthPass *pass, Node *node, PathState path, Pos pos) {
    const uint32_t rest = node ? pass->shortest_rest[node->id] : 0;
    if (path.depth + rest >= pass->least)
        return node;
    if (!node)
        return filler_node(pass, path, pos);
    path.node = node->id;
    if (has_value_set(node))
        path.depth = coarse_depth(pass, path.depth);
    Node *copy = map_find(&pass->nodes, &path, sizeof path);
    if (copy)
        return copy;
    *map_slot(&pass->nodes, &path, sizeof path) = copy = node_copy(node);
    const PathState next = {.depth = path.depth + node->advance, .kind = kind_after(node, path.kind)};
    FOR_EACH (Edge, edge, node->edges)
        copy->edges.at[edge_index].next = with_min_depth(pass, edge.next, next, edge.pos);
    return copy;
}

static uint32_t most_uses_of_a_set(const Parde *parde, Node *start) {
    const NodeList nodes = graph_order(start);
    uint32_t *uses = NEW_ARRAY(uint32_t, parde->pipe->externs.len), most = 0;
    FOR_EACH (const Node *, node, nodes)
        FOR_EACH (Edge, edge, node->edges)
            if (edge.value_set) {
                uses[edge.value_set->id]++;
                most = MAX(most, uses[edge.value_set->id]);
            }
    return most;
}

// Each depth of arrival takes a copy of a node, and the driver serves a value set in only so many.
static Node *parser_with_min_depth(DepthPass *pass, Node *start) {
    const uint32_t limit = pass->parde->chip->parser->value_set_states;
    const uint32_t earlier_count = pass->filler_nodes.len;
    for (pass->granularity = 1;; pass->granularity++) {
        pass->shortest_rest = shortest_rests(graph_order(start), pass->least);
        pass->nodes = (Map){0};
        pass->filler_nodes.len = earlier_count;
        Node *deep = with_min_depth(pass, start, (PathState){0}, start->pos);
        if (!limit || pass->granularity == MAX_GRANULARITY || most_uses_of_a_set(pass->parde, deep) <= limit)
            return deep;
    }
}

static void write_fillers(const DepthPass *pass) {
    Parde *parde = pass->parde;
    FOR_EACH (FillerNode, filler, pass->filler_nodes)
        chunks_add_end(&parde->fillers[filler.kind], filler.bytes * 8);
    for (Chunks *chunks = parde->fillers; chunks < parde->fillers + FILLER_KINDS; chunks++) {
        if (!chunks->ends.len)
            continue;
        chunks->data = add_field(parde, FIELD_HEADER, "$filler", LAST(chunks->ends), parde->thread->pos);
        chunks_make_flags(parde, chunks);
    }
    FOR_EACH (FillerNode, filler, pass->filler_nodes) {
        const Chunks *chunks = &parde->fillers[filler.kind];
        const uint32_t width = filler.bytes * 8;
        Node *node = filler.node;
        node->writes = chunks_set_length(chunks, width, node->pos);
        PUSH(node->writes,
             stmt_assign(node->pos, expr_field_slice(chunks->data, chunks->data->width - width, width),
                         lookahead(filler.skipped * 8, width)));
    }
}

static bool writes_field(NodeList nodes, const Field *field) {
    FOR_EACH (const Node *, node, nodes)
        if (node_writes(node, field))
            return true;
    return false;
}

// The deparser reads the port even if the program never extracts it.
static Node *with_port(const Parde *parde, Node *start) {
    Field *port = intrinsic_field(parde, "eg_intr_md.egress_port", PORT_BITS);
    if (writes_field(graph_order(start), port))
        return start;
    Node *node = MAKE(Node, .name = "$port", .pos = start->pos);
    PUSH(node->writes,
         stmt_assign(start->pos, expr_field(port), lookahead(PORT_END - port->width, port->width)));
    PUSH(node->edges, (Edge){.next = start, .pos = start->pos});
    return node;
}

// The chip bypasses a parser that consumes nothing.
static bool consumes_any(NodeList nodes) {
    FOR_EACH (const Node *, node, nodes)
        if (node->advance)
            return true;
    return false;
}

static bool has_limit(const Parde *parde, const char *lifting_flag) {
    return !pipe_has_flag(parde->pipe, "--disable-parse-depth-limit") &&
           !pipe_has_flag(parde->pipe, lifting_flag);
}

static void check_greatest_depth(const Parde *parde, NodeList nodes) {
    const ChipParser *chip = parde->chip->parser;
    uint64_t *depths = NEW_ARRAY(uint64_t, nodes.len);
    FOR_EACH (const Node *, node, nodes) {
        const uint64_t depth = depths[node->id] + node->advance;
        if (depth > chip->greatest_egress_depth) {
            const char *fact =
                text_format("the egress parser can be %" PRIu64 " bytes deep here, and past %u the chip",
                            depth, chip->greatest_egress_depth);
            if (!chip->goes_deeper_slowly)
                diag_fatal(EXIT_PROGRAM, node->pos,
                           "%s cannot parse; parse less in egress, or pass --disable-parse-max-depth-limit "
                           "if no packet goes so far",
                           fact);
            diag_warning(node->pos, "parse-depth", "%s cannot keep the line rate", fact);
            return;
        }
        FOR_EACH (Edge, edge, node->edges)
            if (edge.next && edge.next->id > node->id)
                depths[edge.next->id] = MAX(depths[edge.next->id], depth);
    }
}

void complete_egress_parsers(Parde *parde) {
    DepthPass pass = {.parde = parde, .least = parde->chip->parser->least_egress_depth};
    if (!has_limit(parde, "--disable-parse-min-depth-limit"))
        pass.least = 0;
    FOR_EACH (Node *, start, parde->starts) {
        const NodeList nodes = graph_order(start);
        if (has_limit(parde, "--disable-parse-max-depth-limit"))
            check_greatest_depth(parde, nodes);
        if (consumes_any(nodes))
            start = parser_with_min_depth(&pass, start);
        parde->starts.at[start_index] = with_port(parde, start);
    }
    write_fillers(&pass);
}
