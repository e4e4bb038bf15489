// The dependency graph, as dot, or as JSON in the schema of bf-p4c's dep.json.
#include "dot.h"
#include "dump.h"
#include "pipefit/expr.h"
#include "pipefit/stages.h"
#include "pipefit/stmt.h"

typedef struct {
    const Pipe *pipe;
    const DependencyGraph *graph;
    const Span *spans;
    DependencyList chain;
} View;

static View view_of(const Module *module, const Pipe *pipe) {
    const DependencyGraph *graph = dependency_graph(pipe, pipe_orderings(pipe));
    return (View){pipe, graph, table_spans(pipe, final_placement(module, pipe)), critical_path(graph)};
}

static const char *link_label(const Dependency *link) {
    const char *kind = dependency_kind_name(link->kind);
    if (link->field)
        return text_format("%s: %s", kind, link->field->name);
    return kind;
}

static const char *link_style(const View *view, const Dependency *link) {
    if (CONTAINS(view->chain, link))
        return "color=red, penwidth=3";
    return dependency_needs_stage(link) ? "" : "style=dashed";
}

void draw_dependencies(FILE *out, const Module *module, const Pipe *pipe) {
    const View view = view_of(module, pipe);
    dot_open(out, pipe->name);
    FOR_EACH (const Table *, table, view.graph->flow->order) {
        const char *style = table->gress == GRESS_EGRESS ? "color=darkgreen" : "";
        dot_table(out, table, view.spans[table->id], style);
        FOR_EACH (const Dependency *, link, view.graph->links[table->id].predecessors)
            dot_edge(out, dot_table_id(link->before), dot_table_id(table), link_label(link),
                     link_style(&view, link));
    }
    dot_close(out);
}

static const char *match_type(const Table *table, const LogicalTable *logical) {
    static const char *const TYPES[LookupKind_count] = {[LOOKUP_HASH_ACTION] = "hash_action",
                                                        [LOOKUP_EXACT] = "exact",
                                                        [LOOKUP_TERNARY] = "ternary",
                                                        [LOOKUP_PROXY_HASH] = "proxy_hash",
                                                        [LOOKUP_ATCAM] = "algorithmic_tcam"};
    if (logical && logical->match && TYPES[logical->match->kind])
        return TYPES[logical->match->kind];
    FOR_EACH (const Key *, key, table->keys)
        if (key->match != MATCH_EXACT && key->match != MATCH_SELECTOR)
            return "ternary";
    return table->keys.len ? "exact" : "match_with_no_key";
}

static json_t *node_json(const View *view, const Table *table) {
    const TableLinks *links = &view->graph->links[table->id];
    const LogicalTable *logical = view->spans[table->id].first;
    json_t *about;
    if (table->condition)
        about = json_pack("{ss ss ss}", "name", table->name, "table_type", "condition", "condition",
                          expr_text(table->condition, NULL));
    else
        about = json_pack("{ss ss ss}", "name", table->name, "table_type", "match", "match_type",
                          match_type(table, logical));
    // The schema's placement needs a logical table's ID, and a part of an always-run action has none.
    json_t *place = NULL;
    if (logical && !logical->is_bare)
        place = json_pack("{si si}", "logical_table_id", logical->number, "stage_number", logical->stage);
    return json_pack("{ss ss s{s[o] so* si si}}", "id", dot_table_id(table), "label", table_label(table),
                     "metadata", "tables", about, "placement", place, "min_stage", links->earliest,
                     "dep_chain", links->tail);
}

typedef struct {
    const Dependency *link;
    const Branch *branch, *found; // that which is being searched, and that which applies the later table
} BranchSearch;

static void look_in_branch(Stmt *stmt, void *context) {
    BranchSearch *search = context;
    if (stmt->table == search->link->after)
        search->found = search->branch;
}

static void look_in_apply(Stmt *stmt, void *context) {
    BranchSearch *search = context;
    for (uint32_t i = 0; stmt->table == search->link->before && i < stmt->branches.len; i++) {
        search->branch = stmt->branches.at[i];
        stmts_visit(search->branch->body, look_in_branch, search);
    }
}

static json_t *control_json(const View *view, const Dependency *link) {
    BranchSearch search = {.link = link};
    stmts_visit(pipe_thread(view->pipe, link->before->gress)->control, look_in_apply, &search);
    const Branch *branch = search.found;
    if (!branch)
        return json_pack("{ss}", "sub_type", "control_exit");
    if (link->before->condition)
        return json_pack("{ss sb}", "sub_type", "condition", "condition_value", branch->kind == BRANCH_HIT);
    if (branch->actions.len)
        return json_pack("{ss ss}", "sub_type", "action", "action_name",
                         link->before->actions.at[branch->actions.at[0]]->name);
    return json_pack("{ss}", "sub_type", branch->kind == BRANCH_HIT ? "table_hit" : "table_miss");
}

static bool is_matched(const View *view, const Table *table, const Field *field) {
    FOR_EACH (Access, access, view->graph->links[table->id].accesses)
        if (access.kind == ACCESS_MATCH && access.bits->field == field)
            return true;
    return false;
}

static json_t *data_json(const View *view, const Dependency *link) {
    static const char *const SUBTYPES[] = {[DEPEND_ANTI] = "anti",
                                           [DEPEND_OUTPUT] = "output",
                                           [DEPEND_ACTION] = "action_read",
                                           [DEPEND_MATCH] = "ixbar_read"};
    const Field *field = link->field;
    const char *anti_type = NULL;
    if (link->kind == DEPEND_ANTI)
        anti_type = is_matched(view, link->before, field) ? "table_read" : "action_read";
    json_t *bits = NULL;
    if (field)
        bits = json_pack("{ss ss si si}", "gress", Gress_name(field->gress), "field_name", field->name,
                         "start_bit", 0, "width", field->width);
    return json_pack("{ss ss* s[o*]}", "sub_type", SUBTYPES[link->kind], "anti_type", anti_type, "dep_fields",
                     bits);
}

static const char *edge_type(const Dependency *link) {
    if (link->kind == DEPEND_MATCH)
        return "match";
    return dependency_needs_stage(link) ? "action" : "control";
}

static json_t *edge_json(const View *view, const Dependency *link) {
    json_t *about = json_pack("{ss sb}", "type", edge_type(link), "is_critical", CONTAINS(view->chain, link));
    if (link->kind == DEPEND_CONTROL)
        json_object_update(about, control_json(view, link));
    else
        json_object_update(about, data_json(view, link));
    return json_pack("{ss ss ss so}", "source", dot_table_id(link->before), "target",
                     dot_table_id(link->after), "label", link_label(link), "metadata", about);
}

json_t *dependencies_json(const Module *module, const Pipe *pipe) {
    const View view = view_of(module, pipe);
    const bool is_placed = module->level >= LEVEL_PLACED && !module_has_feature(module, FEATURE_PARTIAL);
    json_t *graphs = json_array();
    FOR_EACH (const Thread *, thread, pipe->threads) {
        json_t *nodes = json_array(), *edges = json_array();
        FOR_EACH (const Table *, table, view.graph->flow->order) {
            if (table->gress != thread->gress)
                continue;
            json_array_append_new(nodes, node_json(&view, table));
            FOR_EACH (const Dependency *, link, view.graph->links[table->id].predecessors)
                json_array_append_new(edges, edge_json(&view, link));
        }
        json_array_append_new(graphs,
                              json_pack("{sb s{ss sb ss} so so}", "directed", true, "metadata", "gress",
                                        Gress_name(thread->gress), "placement_complete", is_placed,
                                        "description", text_format("at level %s", Level_name(module->level)),
                                        "nodes", nodes, "edges", edges));
    }
    return json_pack("{ss ss so}", "schema_version", "1.0.1", "label", pipe->name, "graphs", graphs);
}
