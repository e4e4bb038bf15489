// Lowers the checked tree to the `midend` level, by partial evaluation. The program is run once, at compile
// time, over Values: blocks are instantiated, calls are inlined, loops are unrolled, and what depends on a
// packet is left behind as statements.
#ifndef P4_PARSE_LOWER_H
#define P4_PARSE_LOWER_H

#include "pipefit/stmt.h"
#include "value.h"

// Fills in the module's types, API and pipes. Exits 1 at what the architecture does not have.
void lower_program(const Ast *ast, Module *module);

// What declarations stand for, in one block or one call.
typedef struct Frame {
    struct Frame *outer;
    Map values;  // by the address of a declaration
    Map origins; // likewise
    Substitution generics;
    Instance *block; // if this is a block's own frame
} Frame;

// A parser, control, package, extern, value set or table.
struct Instance {
    const P4Type *type;
    const Decl *decl; // NULL if it has no declaration of its own
    const char *name; // as the control plane knows it
    Pos pos;
    Frame *frame;        // a block's own; for the others, the one that declares them
    ValueList arguments; // of its constructor, by parameter; NULL where one is left out
    Extern *unit;
    bool is_used;           // the extern is in the pipe's pool; the block has been applied
    bool has_own_profile;   // of a selector: its constructor takes a size, and says nothing of groups
    ExternList accessors;   // the register actions made for a register's `read` and `write`
    ExprList learning_keys; // of a LearnAction: what its digest is a hash of
    Table *table;
    StmtList key_steps; // what must run before the table, to compute its keys
};

typedef enum {
    WITHIN_PARSER = 1,
    WITHIN_CONTROL = 2, // or in one of its actions
    WITHIN_DEPARSER = 4,
    WITHIN_REGISTER_ACTION = 8,
} BlockKind;

// Where `return`, `break` or `continue` leads.
typedef struct {
    uint32_t number; // 0 until something jumps here
    StmtList *out;
    uint32_t start; // of the statements that it ends
} Label;

typedef struct {
    Label end;
    const P4Type *type;
    const Value *result;
    uint32_t jumps_before;
} Routine;

// Where the lowering stands. Whatever enters a body saves this, and restores it after.
typedef struct {
    Frame *frame;
    StmtList *out;
    BlockKind place;
    Routine *routine;
    Label *loop_end, *round_end;
    bool is_in_action;
    bool is_shared;     // in a control that is applied more than once
    bool saves_indices; // in an argument that is written, whose element is chosen before the call
} Cursor;

// The states of a sub-parser, at one of its calls.
typedef struct {
    State *entry, *exit;
} SubparserCall;

typedef struct {
    const Ast *ast;
    Module *module;
    Pipe *pipe;
    Gress gress;
    Frame *globals;     // of this thread
    Map shared_globals; // the instances that all of this pipe's threads see
    Map pipe_names, thread_names, api_names, action_names;
    Map roots[Gress_count];         // from the names of the top blocks' parameters to those of their fields
    Map types, called_actions;      // those that the module has
    LIST_OF(struct Usage *) usages; // by the ID of a field
    uint32_t usage_epoch;
    Parser *parser;
    Map state_names;
    Map direct_owners; // from each direct extern to the declaration of its table
    LIST_OF(SubparserCall) subparser_calls;
    Extern *register_action; // whose methods these are
    ExprList learning_keys;  // the dleft_hash keys of the table whose actions these are
    const char *scope;       // what the control plane puts before the names of externs declared here
    uint32_t jump_count, depth, expansion;
    Pos pos; // of the statement in hand
} Lowering;

extern Lowering lowering;
extern Cursor here;

// context.c
noreturn void refuse(Pos pos, const char *format, ...) PRINTF_LIKE(2, 3);
// These hold the program to the limits on its size and depth.
void count_expansion(void);
void descend(Pos pos);
void ascend(void);
void emit(Stmt *stmt);
// Takes the statements from `start` on out of the current list.
StmtList take_from(uint32_t start);
Frame *frame_new(Frame *outer, const Substitution *generics);
void bind(const Decl *decl, const Value *value);
// NULL if no frame in reach has it.
const Value *bound_value(const Decl *decl);
const Value *value_of_decl(const Decl *decl);
const P4Type *concrete(const P4Type *type);

// names.c
const char *unique_name(Map *taken, const char *wanted);
// The declared name, unless @name gives another.
const char *own_name(const Decl *decl);
// With the path of the current block before it, unless it starts with a dot.
const char *qualified_name(const char *name);
const char *control_plane_name(const Decl *decl);
// With the path below the top block before it: for variables and states.
const char *local_name(const char *name);
void report_name_clash(const char *name, Pos pos, Pos other);
// Refuses a name that another thing of its kind has in the pipe. `key` holds the kind and the name.
void claim_api_name(const char *key, const char *name, Pos pos);

// spelling.c
const char *key_name(const AstExpr *key);
// Records, while the caller's frame is current, what a control's parameters are given.
void note_origins(Frame *callee, const AstExpr *call);
// Empty unless the hash is given a list in braces.
ApiKeyList hash_inputs(const AstExpr *written, const Value *value);

// api.c
// Tells the control plane of the extern.
void publish_extern(Extern *unit, const char *name);
// An extern of the top level takes the pipe's name once a block's declaration names it.
void adopt_extern(const Instance *instance);
void publish_called_action(const Decl *decl);
void publish_control(const Instance *control);
void publish_port_metadata(const Parser *parser, const Decl *decl);
void finish_pipe_api(void);
void finish_api(void);

// annotations.c
AnnotationList lower_annotations(AstAnnotationList annotations);
// Those that hold for the whole of the current pipe, once its threads are lowered.
AnnotationList pipe_annotations(void);

// aliases.c
void join_aliases(Pipe *pipe);

// unknown.c
void warn_of_unknown_annotations(void);
// Once every pipe is lowered.
void warn_of_unknown_fields(void);
void warn_of_unknown_tables(void);

// storage.c
const Value *new_variable(const P4Type *type, const char *name, Pos pos);
const Value *new_intrinsic(const P4Type *type, const char *name, Pos pos);
Expr *fresh_temporary(uint32_t width);
const Value *new_temporaries(const P4Type *type);
// Drops the temporaries whose width has been set to 0.
void drop_discarded_fields(void);

// assign.c
void assign_bits(Expr *target, Expr *value);
Expr *copy_to_temporary(Expr *value);
void assign_value(const Value *target, const Value *value);
void set_validity(const Value *header, Expr *is_valid);
// In a parser, the statements have a `count` of 1: they are dropped if nothing can have validated the header.
void invalidate_headers(const Value *value);
// The value as it was before the statements from `start` on, which may have changed what it reads.
const Value *saved_before(const Value *value, uint32_t start);

// expressions.c
const Value *evaluate_ast(const AstExpr *expr);
// Each value is as it was before the later expressions had their effects.
ValueList evaluate_in_order(AstExprList exprs);
Expr *evaluate_bits(const AstExpr *expr);
// `what` is a phrase such as "a table's size".
Bits constant_bits(Expr *bits, Pos pos, const char *what);
uint32_t small_constant(const Value *value, Pos pos, const char *what);

// operators.c
const Value *evaluate_unary(const AstExpr *expr);
const Value *evaluate_binary(const AstExpr *expr);
const Value *evaluate_choice(const AstExpr *expr);
const Value *evaluate_cast(const AstExpr *expr);
const Value *evaluate_slice(const AstExpr *expr);

// stacks.c
const Value *stack_element(const Value *stack, const Value *index, Pos pos);
const Value *stack_member(const Value *stack, Builtin member, Pos pos);
void shift_stack(const Value *stack, bool is_push, uint32_t count);

// statements.c
void lower_statement(const AstStmt *statement);
void lower_into(StmtList *out, const AstStmt *statement);
void lower_declaration(const Decl *decl);

// branches.c
void lower_if_statement(const AstStmt *statement);
void lower_switch(const AstStmt *statement);
// Applies the table, and gives its `hit` or `miss` as a value.
const Value *evaluate_outcome(const AstExpr *member);

// loops.c
void lower_loop(const AstStmt *loop);

// jumps.c
Label label_new(void);
void jump_to(Label *label);
bool has_jumped(void);
// Rewrites the statements since label_new so that none jumps to the label.
void place_label(Label *label);

// calls.c
// The arguments by parameter, defaults included. NULL where one is left out, or is `_`.
ValueList evaluate_arguments(const AstExpr *call, DeclList parameters);
// An extern may put its result in `destination`, and then returns that.
const Value *evaluate_call(const AstExpr *call, const Value *destination);
void lower_call_statement(const AstExpr *call);
void inline_action(const Decl *action, ValueList arguments);
// Lowers a body that `return` leaves, and gives its result.
const Value *lower_body(const AstStmt *body, const P4Type *result_type);

// instances.c
const Value *instantiate(const AstExpr *call, const Decl *decl, const char *name);
const Value *instantiate_declared(const Decl *decl);
// The instance that an argument or a property names; one that it constructs takes `name`.
const Value *evaluate_named(const AstExpr *expr, const char *name);
void apply_block(const AstExpr *call);
// Declares the locals of the block whose frame is current.
void enter_block(Instance *block);

// parsers.c
Parser *lower_parser(Instance *block, const char *name);
void inline_parser(Instance *block);

// parser_annotations.c
// Whether the parser ends after the state, whatever its transition.
bool terminates_parsing(const State *state);
// These emit what the state's annotations add to its start and to its end.
void bound_loop(const State *state);
void force_shift(const State *state, ExprList keys);
// Hands each parser its part of the @default_portmap of the instance that groups them, which may be NULL.
void map_ports(ParserList parsers, const Decl *group);

// states.c
State *state_new(const char *name, Pos pos);
// A placeholder in a state's body for an inlined sub-parser, which fill_state replaces by transitions.
Stmt *subparser_call(State *entry, State *exit);
// Gives `state` the statements, making new states at each `if` and sub-parser. Returns the last of them.
State *fill_state(State *state, StmtList body);

// invalidations.c
void drop_needless_invalidations(const Parser *parser);

// patterns.c
// One for each field of the keys. A NULL key takes no pattern.
PatternList lower_key_sets(AstExprList sets, ValueList keys);

// tables.c
// Emits the statement, which has no branches yet.
Stmt *apply_table(const AstExpr *call);
uint32_t action_number(const Decl *table, const Decl *action);
// Also gives the values that stand for the action's parameters without a direction.
Action *action_new(const Decl *decl, ValueList arguments);

// properties.c
void lower_properties(Table *table, ApiTable *api, const Decl *decl);

// settings.c
void take_extern_annotations(Extern *unit);
// They are the selector's own, or those of a table that uses it.
void take_selector_annotations(const Instance *selector, AnnotationList annotations);
void take_partition_annotation(Table *table, ApiTable *api);

// entries.c
BitsList constant_arguments(const AstExpr *call);
EntryList lower_entries(const Decl *decl, const Table *table, ValueList keys);

// externs.c
void describe_extern(Instance *instance, DeclList parameters);
const Value *declare_value_set(const Decl *decl);
// NULL unless it is a member of HashAlgorithm_t that needs no polynomial.
HashAlgorithm *named_algorithm(const char *name);
Extern *extern_new(const char *name, Pos pos, ExternSpec *spec, AnnotationList annotations);
// Puts the instance's extern, and those that it needs, in the pipe.
Extern *use_extern(Instance *instance, Pos pos);

// A call to an extern's method, or to an extern function.
typedef struct {
    Pos pos;
    const AstExpr *syntax;
    const char *name;
    Instance *object; // NULL for a function
    ValueList arguments;
    const P4Type *result;
    const Value *destination;
    bool is_result_used;
} ExternCall;

// methods.c
const Value *call_method(const ExternCall *call);
// The argument for the parameter of this name, or NULL.
const Value *argument_named(const ExternCall *call, const char *name);
Stmt *emit_call(const ExternCall *call, Extern *unit, Method method);
// Where a statement can put the call's result: its destination, or else temporaries.
const Value *result_place(const ExternCall *call);

// functions.c
const Value *call_extern_function(const ExternCall *call);

// packets.c
const Value *call_packet_method(const ExternCall *call);
const Value *unpack_port_metadata(const ExternCall *call);

// registers.c
void lower_register_action(Instance *instance);
const Value *run_register_action(const ExternCall *call, Method method);
const Value *find_extreme(const ExternCall *call, Method method);
const Value *access_register(const ExternCall *call, Method method);

#endif
