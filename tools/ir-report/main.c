// ir-report: logs and reports, from any IR that has their facts.
#include "pipefit/filter.h"
#include "report.h"

static const Passage PASSAGES[] = {
    {.takes = "allocated", .gives = "text"},
    {.takes = "placed", .gives = "text"},
    {.takes = "bundled", .gives = "text"},
    {.takes = "linked", .gives = "text"},
    {0},
};

int main(int argc, char **argv) {
    bool wants_score = false;
    const Option options[] = {
        {"score", .help = "print one line that sorts lower for a better attempt", .flag = &wants_score},
        {0},
    };
    const Tool tool = {"ir-report", "REPORT [FILE]", "Report on a program.", 0, 2, options, PASSAGES};
    TextList operands = options_parse(&tool, argc, argv);
    if (!wants_score) {
        if (!operands.len || !text_equal(operands.at[0], "why"))
            diag_usage("name a report: why");
        REMOVE_AT(operands, 0);
    }
    const Module *module = filter_read(&tool, operands);
    FOR_EACH (const Pipe *, pipe, module->pipes)
        (wants_score ? print_score : print_why)(stdout, module, pipe);
    return 0;
}
