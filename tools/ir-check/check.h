// The chip's rules, checked without the code that the allocators use to keep them.
//
// A check is a function that main.c runs on each pipe, and that calls `breach` for each thing that is wrong.
#ifndef IR_CHECK_CHECK_H
#define IR_CHECK_CHECK_H

#include "pipefit/expr.h"
#include "pipefit/layout.h"
#include "pipefit/map.h"

typedef struct {
    const Module *module;
    const Chip *chip;
    const Pipe *pipe;
    const Layout *layout;
    bool is_virtual; // the containers are not the chip's, so no rule about their numbers holds
    Map reported;    // the messages so far
    // Each is NULL until it is asked for.
    struct Declarations *declarations;
    struct Cfg *cfgs[Gress_count];
    struct AllAccesses *all;
} Checker;

// What is being checked, as a message names it.
typedef struct {
    Checker *checker;
    const char *name;
    Pos pos;
} Subject;

// `rule` is the name under which the manual lists it.
void breach(Checker *checker, Pos pos, const char *rule, const char *format, ...) PRINTF_LIKE(4, 5);
Pos logical_pos(const LogicalTable *logical);
PieceList field_pieces(const Checker *checker, const Field *field);
// Where an OP_FIELD lies. Any other expression, and NULL, has no pieces.
PieceList pieces_if_field(const Checker *checker, const Expr *expr);
// Whether the deparser heeds the intrinsic field only once a write has set a flag.
bool has_own_flag(const Checker *checker, const Field *field);
// Visits every node of all that the deparser reads.
void visit_deparsed(const Deparser *deparser, ExprVisitor visit, void *context);

// From `allocated` on.
void check_ownership(Checker *checker);
void check_container_kinds(Checker *checker);
void check_deparser_layout(Checker *checker);
void check_deparser_inputs(Checker *checker);
void check_input_flags(Checker *checker);
void check_clot_uses(Checker *checker);
void check_overlays(Checker *checker);
void check_instructions(Checker *checker);
void check_registers(Checker *checker);
void check_stateful_capacity(Checker *checker);

// From `placed` on.
void check_control_flow(Checker *checker);
void check_table_order(Checker *checker);
void check_power(Checker *checker);
void check_gateways(Checker *checker);
void check_table_widths(Checker *checker);
void check_register_use(Checker *checker);
void check_action_paths(Checker *checker);
void check_stage_resources(Checker *checker);
void check_stage_capacity(Checker *checker);
void check_driver_needs(Checker *checker);

// From `bundled` on.
void check_bundle_widths(Checker *checker);
void check_rows(Checker *checker);
void check_row_clots(Checker *checker, const RowParser *parser, Pos pos);
void check_value_sets(Checker *checker, const RowParser *rows, const Parser *parser);
void check_dictionaries(Checker *checker);
void check_emitted_bytes(Checker *checker);
void check_parde_capacity(Checker *checker);

#endif
