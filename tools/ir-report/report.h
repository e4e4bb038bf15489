// The reports that ir-report prints, each of one pipe.
#ifndef IR_REPORT_REPORT_H
#define IR_REPORT_REPORT_H

#include "facts/study.h"
#include "pipefit/json.h"

// One line that sorts lower for a better attempt.
void print_score(FILE *out, const Module *module, const Pipe *pipe);

void print_why(FILE *out, const Study *study);
void print_summary(FILE *out, const Study *study);
void print_tables(FILE *out, const Study *study);
void print_sizes(FILE *out, const Study *study);
void print_resources(FILE *out, const Study *study);
void print_ixbar(FILE *out, const Study *study);
void print_power(FILE *out, const Study *study);
void print_phv(FILE *out, const Study *study);
void print_packing(FILE *out, const Study *study);
void print_live_ranges(FILE *out, const Study *study);
void print_diff(FILE *out, const Study *old, const Study *new);
void print_page(FILE *out, const Study *study);

// These follow the schemas of bf-p4c's files of the same names.
json_t *metrics_json(const Study *study);
json_t *resources_json(const Study *study);
json_t *phv_json(const Study *study);
json_t *power_json(const Study *study);

#endif
