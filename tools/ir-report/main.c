// ir-report: logs and reports, from any IR that has their facts.
#include "pipefit/filter.h"
#include "report.h"

typedef struct {
    const char *name;
    Level level; // the first that has its facts
    void (*print)(FILE *out, const PipeFacts *facts);
    const char *log; // its name under --logs, or NULL
    json_t *(*json)(const PipeFacts *facts);
} Report;

static const Report REPORTS[] = {
    {"why", LEVEL_PIPE, print_why, "why.log", NULL},
    {"summary", LEVEL_PLACED, print_summary, NULL, NULL},
    {"tables", LEVEL_PIPE, print_tables, "table_summary.log", NULL},
    {"sizes", LEVEL_PIPE, print_sizes, NULL, NULL},
    {"resources", LEVEL_PLACED, print_resources, "mau.resources.log", resources_json},
    {"ixbar", LEVEL_PLACED, print_ixbar, "ixbar.log", NULL},
    {"power", LEVEL_PLACED, print_power, "mau.power.log", power_json},
    {"phv", LEVEL_ALLOCATED, print_phv, "phv_allocation_summary_0.log", phv_json},
    {"packing", LEVEL_PIPE, print_packing, "flexible_packing.log", NULL},
    {"live-ranges", LEVEL_PIPE, print_live_ranges, "live_ranges.log", NULL},
    {"metrics", LEVEL_PLACED, NULL, NULL, metrics_json},
    {"html", LEVEL_PIPE, print_page, "report.html", NULL},
};

static const char *pipe_name, *log_folder;
static bool wants_score, wants_json;

static const Option OPTIONS[] = {
    {"pipe", 0, "NAME", "report on this pipe only", .text = &pipe_name},
    {"json", 0, NULL, "print resources, power or phv as JSON", .flag = &wants_json},
    {"logs", 0, "DIR", "write into this folder every log that the level allows", .text = &log_folder},
    {"score", 0, NULL, "print one line that sorts lower for a better attempt", .flag = &wants_score},
    {0},
};

static const ToolMode MODES[] = {
    {.takes = "pipe", .gives = "text"},   {.takes = "allocated", .gives = "text"},
    {.takes = "placed", .gives = "text"}, {.takes = "bundled", .gives = "text"},
    {.takes = "linked", .gives = "text"}, {0},
};

static const Tool TOOL = {
    "ir-report",
    "REPORT [FILE] | diff OLD NEW | --logs DIR [FILE] | --score [FILE]",
    "Print a report: why, summary, tables, sizes, resources, ixbar, power, phv, packing,\n"
    "live-ranges, metrics or html.",
    0,
    3,
    OPTIONS,
    MODES};

static const Report *report_named(TextList operands) {
    TextList names = {0};
    for (const Report *report = REPORTS; report < REPORTS + COUNT_OF(REPORTS); report++) {
        if (operands.len && text_equal(report->name, operands.at[0]))
            return report;
        PUSH(names, report->name);
    }
    diag_usage("name the report to print, one of %s, diff", text_join(names, ", "));
}

static const Module *read_module(TextList operands, uint32_t index) {
    if (operands.len > index + 1)
        diag_usage("only diff takes two files");
    return filter_read(
        &TOOL, (TextList){operands.len > index ? &operands.at[index] : NULL, operands.len - index, 0});
}

static PipeList chosen_pipes(const Module *module, bool needs_one) {
    PipeList pipes = {0};
    if (!pipe_name && !needs_one)
        return module->pipes;
    PUSH(pipes, filter_pipe(module, pipe_name));
    return pipes;
}

static void print_heading(FILE *out, PipeList pipes, uint32_t index) {
    if (pipes.len > 1)
        fprintf(out, "%s== %s\n", index ? "\n" : "", pipes.at[index]->name);
}

// The filters that bring the module to the report's level.
static const char *missing_filters(const Report *report, const Module *module) {
    if (report->level == LEVEL_ALLOCATED)
        return "phv-alloc";
    return module->level == LEVEL_PIPE ? "phv-alloc | mau-alloc" : "mau-alloc";
}

static void print_report(FILE *out, const Report *report, const Module *module) {
    if (module->level < report->level)
        diag_usage("the report `%s` needs the level `%s`; run %s first", report->name,
                   Level_name(report->level), missing_filters(report, module));
    if (wants_json && !report->json)
        diag_usage("the report `%s` has no JSON form; ir-dump --json prints all of the IR", report->name);
    const bool is_json = wants_json || !report->print;
    const PipeList pipes = chosen_pipes(module, is_json || report->print == print_page);
    FOR_EACH (const Pipe *, pipe, pipes) {
        print_heading(out, pipes, pipe_index);
        if (is_json)
            fputs(json_text(report->json(pipe_facts(module, pipe))).data, out);
        else
            report->print(out, pipe_facts(module, pipe));
    }
}

// Builds of one pipe each are compared even if its name has changed.
static void print_diffs(FILE *out, TextList operands) {
    if (operands.len != 3)
        diag_usage("diff takes two files of IR, the old and the new");
    const Module *new = read_module(operands, 2), *old = read_module((TextList){operands.at, 2, 0}, 1);
    const PipeList pipes = chosen_pipes(new, false);
    FOR_EACH (const Pipe *, pipe, pipes) {
        print_heading(out, pipes, pipe_index);
        const Pipe *earlier = old->pipes.len + new->pipes.len == 2 ? old->pipes.at[0] : NULL;
        FOR_EACH (const Pipe *, other, old->pipes)
            if (text_equal(other->name, pipe->name))
                earlier = other;
        if (earlier)
            print_diff(out, pipe_facts(old, earlier), pipe_facts(new, pipe));
        else
            fputs("The pipe is new.\n", out);
    }
}

static void write_logs(const Module *module) {
    const PipeFacts *facts = pipe_facts(module, filter_pipe(module, pipe_name));
    folder_make(log_folder);
    for (const Report *report = REPORTS; report < REPORTS + COUNT_OF(REPORTS); report++) {
        if (module->level < report->level)
            continue;
        if (report->json)
            file_write(text_format("%s/%s.json", log_folder, report->name), json_text(report->json(facts)));
        if (report->log) {
            TextStream stream;
            report->print(text_open(&stream), facts);
            file_write(text_format("%s/%s", log_folder, report->log), text_close(&stream));
        }
    }
}

static void print_scores(FILE *out, const Module *module) {
    const PipeList pipes = chosen_pipes(module, false);
    FOR_EACH (const Pipe *, pipe, pipes)
        print_score(out, module, pipe);
}

int main(int argc, char **argv) {
    const TextList operands = options_parse(&TOOL, argc, argv);
    json_use_arena();
    TextStream stream;
    FILE *out = text_open(&stream);
    if (wants_score) {
        print_scores(out, read_module(operands, 0));
    } else if (log_folder) {
        write_logs(read_module(operands, 0));
    } else if (operands.len && text_equal(operands.at[0], "diff")) {
        print_diffs(out, operands);
    } else {
        const Report *report = report_named(operands);
        print_report(out, report, read_module(operands, 1));
    }
    file_write(NULL, text_close(&stream));
    return 0;
}
