// The reports that ir-report prints, each of one pipe.
#ifndef IR_REPORT_REPORT_H
#define IR_REPORT_REPORT_H

#include "facts/pipe.h"
#include "pipefit/json.h"

// One line that sorts lower for a better attempt.
void print_score(FILE *out, const Module *module, const Pipe *pipe);

void print_why(FILE *out, const PipeFacts *facts);
void print_summary(FILE *out, const PipeFacts *facts);
void print_tables(FILE *out, const PipeFacts *facts);
void print_sizes(FILE *out, const PipeFacts *facts);
void print_resources(FILE *out, const PipeFacts *facts);
void print_ixbar(FILE *out, const PipeFacts *facts);
void print_power(FILE *out, const PipeFacts *facts);
void print_phv(FILE *out, const PipeFacts *facts);
void print_packing(FILE *out, const PipeFacts *facts);
void print_live_ranges(FILE *out, const PipeFacts *facts);
void print_diff(FILE *out, const PipeFacts *old, const PipeFacts *new);
void print_page(FILE *out, const PipeFacts *facts);

// These follow the schemas of bf-p4c's files of the same names.
json_t *metrics_json(const PipeFacts *facts);
json_t *resources_json(const PipeFacts *facts);
json_t *phv_json(const PipeFacts *facts);
json_t *power_json(const PipeFacts *facts);

#endif
