// The syntax tree. The parser builds it and binds its names; the checker fills in types and constants.
#ifndef P4_PARSE_AST_H
#define P4_PARSE_AST_H

#include <gmp.h>

#include "../bounds.h"
#include "../source/source.h"

typedef struct AstExpr AstExpr;
typedef struct AstStmt AstStmt;
typedef struct AstType AstType;
typedef struct Decl Decl;
typedef struct P4Type P4Type;
typedef LIST_OF(AstExpr *) AstExprList;
typedef LIST_OF(AstStmt *) AstStmtList;
typedef LIST_OF(AstType *) AstTypeList;
typedef LIST_OF(Decl *) DeclList;
typedef LIST_OF(const P4Type *) P4TypeList;

// An immutable integer in the arena.
typedef mpz_srcptr Integer;
Integer integer_copy(mpz_srcptr value);
Integer integer_of(uint64_t value);
const char *integer_text(Integer number);

typedef enum {
    P4_UNKNOWN, // of something whose error has been reported; it fits everywhere
    P4_VOID,
    P4_DONT_CARE,
    P4_BOOL,
    P4_BITS, // bit<N> and int<N>
    P4_VARBIT,
    P4_INTEGER,
    P4_STRING,
    P4_ERROR,
    P4_MATCH_KIND,
    P4_ENUM,
    P4_NEW_TYPE,
    P4_STRUCT,
    P4_HEADER,
    P4_UNION,
    P4_STACK,
    P4_TUPLE,
    P4_LIST,
    P4_SET,
    P4_EXTERN,
    P4_PARSER,
    P4_CONTROL,
    P4_PACKAGE,
    P4_VARIABLE,
    P4_TABLE,
    P4_APPLY_RESULT,
    P4_ACTION_RUN,
    P4_RECORD,  // of {a = 1}, until its context names a struct
    P4_DEFAULT, // of `...`
    P4_INVALID, // of {#}
    P4_NAMED,   // only as written
} P4TypeKind;

// A type as written.
struct AstType {
    P4TypeKind kind;
    Pos pos;
    bool is_signed, has_arguments;
    Name *name;
    Decl *decl;            // NULL if the name is not declared
    AstExpr *size;         // a width, or a stack's length
    AstTypeList arguments; // for a stack, its element
};

// An argument of a call, or an element in braces.
typedef struct {
    Name *name; // NULL if it goes by position
    AstExpr *value;
    uint32_t slot; // the parameter or field that it gives
} AstItem;

typedef LIST_OF(AstItem *) AstItemList;

typedef struct {
    Name *name;
    Pos pos;
    const Token *body;
    uint32_t body_size;
    bool is_structured, is_pragma;
    bool has_items; // the body reads as a list of arguments
    AstItemList items;
} AstAnnotation;

typedef LIST_OF(AstAnnotation *) AstAnnotationList;

typedef enum {
    AST_NUMBER, // also true and false
    AST_TEXT,
    AST_NAME,
    AST_THIS,
    AST_TYPE, // before `.` or `(`
    AST_DONT_CARE,
    AST_DOTS,
    AST_INVALID,
    AST_BRACES,
    AST_MEMBER, // a.name
    AST_INDEX,  // a[b]
    AST_SLICE,  // a[b:c], or a[b+:c] if op is T_PLUS_COLON
    AST_UNARY,
    AST_BINARY, // also masks and ranges
    AST_CHOICE, // a ? b : c
    AST_CAST,   // implicit if nothing is written
    AST_CALL,   // a(items)
} AstExprKind;

// Members that the language defines.
typedef enum {
    BUILTIN_NONE,
    BUILTIN_IS_VALID,
    BUILTIN_SET_VALID,
    BUILTIN_SET_INVALID,
    BUILTIN_PUSH_FRONT,
    BUILTIN_POP_FRONT,
    BUILTIN_MIN_BITS,
    BUILTIN_MIN_BYTES,
    BUILTIN_MAX_BITS,
    BUILTIN_MAX_BYTES,
    BUILTIN_NEXT,
    BUILTIN_LAST,
    BUILTIN_LAST_INDEX,
    BUILTIN_SIZE,
    BUILTIN_HIT,
    BUILTIN_MISS,
    BUILTIN_ACTION_RUN,
    BUILTIN_APPLY,
    BUILTIN_CONSTRUCT,
} Builtin;

// What type variables stand for.
typedef struct {
    DeclList variables;
    P4TypeList types; // NULL where one is not known yet
} Substitution;

struct AstExpr {
    AstExprKind kind;
    TokenKind op;
    Pos pos;
    uint16_t depth;
    char base;      // the letter after a number's 0, if it has one
    bool has_dots;  // braces that end in `...`
    bool is_static; // known once the program is instantiated
    Builtin builtin;
    AstExpr *a, *b, *c;
    Name *name;
    Decl *decl; // what a name means, the member, or what a call calls
    AstType *written;
    AstTypeList type_arguments;
    AstItemList items;
    const P4Type *type;
    // The value, if the checker knows it. Booleans, errors and members of enums are numbers too.
    Integer number;
    const char *text;
    const Substitution *generics; // of a call
};

typedef enum {
    AST_BLOCK,
    AST_DECLARE,
    AST_ASSIGN, // target op= value, where op is T_ASSIGN for a plain one
    AST_EVALUATE,
    AST_IF,
    AST_SWITCH,
    AST_CASE, // value is the label; no body if it falls through
    AST_FOR,
    AST_FOR_IN,
    AST_RETURN,
    AST_EXIT,
    AST_BREAK,
    AST_CONTINUE,
} AstStmtKind;

struct AstStmt {
    AstStmtKind kind;
    TokenKind op;
    Pos pos;
    AstAnnotationList annotations;
    AstExpr *target, *value; // value is also a condition, or the collection of a loop
    AstStmt *body, *otherwise;
    AstStmtList parts; // a block's statements, a switch's cases, or what starts a loop
    AstStmtList updates;
    Decl *decl;
};

// A case of a select, or an entry of a table. A lone `_` stands for any number of them.
typedef struct {
    Pos pos;
    AstExprList keys;
    AstExpr *target; // the state's name, or the action's call
    AstExpr *priority;
    bool is_const;
    AstAnnotationList annotations;
} AstCase;

typedef LIST_OF(AstCase *) AstCaseList;

// `transition s;` is a select on nothing, with one case.
typedef struct {
    Pos pos;
    AstExprList keys;
    AstCaseList cases;
} AstTransition;

typedef struct {
    AstExpr *value, *match_kind;
    AstAnnotationList annotations;
} AstKey;

typedef struct {
    AstExpr *call;
    AstAnnotationList annotations;
    uint32_t index; // in the table's list
} AstActionUse;

// The other properties are the table's members.
typedef struct {
    LIST_OF(AstKey *) keys;
    LIST_OF(AstActionUse *) actions;
    AstCaseList entries;
    Map use_of; // by the address of an action
} AstTable;

typedef enum {
    DECL_CONSTANT,
    DECL_VARIABLE,
    DECL_PARAMETER,
    DECL_FIELD,
    DECL_MEMBER, // of an enum, of error, or of match_kind
    DECL_INSTANCE,
    DECL_VALUE_SET,
    DECL_ACTION,
    DECL_FUNCTION, // also methods; extern if it has no body
    DECL_CONSTRUCTOR,
    DECL_TABLE,
    DECL_PROPERTY,
    DECL_STATE,
    DECL_ERRORS,
    DECL_MATCH_KINDS,
    DECL_TYPE_VARIABLE,
    DECL_TYPEDEF,
    DECL_NEW_TYPE,
    DECL_ENUM,
    DECL_STRUCT,
    DECL_HEADER,
    DECL_UNION,
    DECL_EXTERN,
    DECL_PARSER, // only a signature if it has no body
    DECL_CONTROL,
    DECL_PACKAGE,
} DeclKind;

typedef enum { PASS_NONE, PASS_IN, PASS_OUT, PASS_INOUT } Passing;

struct Decl {
    DeclKind kind;
    Passing direction;
    Name *name;
    Pos pos;
    AstAnnotationList annotations;
    Decl *owner;    // NULL at the top level
    Decl *overload; // an earlier function of the same name
    uint32_t index; // among its owner's parameters or members
    bool is_abstract, is_const, has_body;
    bool is_checked; // false while the checker is inside it
    bool is_loop_variable;
    AstType *written; // its type, what it returns, or what it is based on
    DeclList type_parameters, parameters, constructor_parameters;
    DeclList members; // fields, methods, locals or properties
    Map member_index;
    DeclList states;
    AstExpr *value; // an initialiser, a default, a value set's size, or an instance's constructor call
    AstStmt *body;
    AstTransition *transition;
    AstTable *table;
    AstExprList applications; // of an instance of a control; one in a loop is followed by NULL
    const P4Type *type;
};

typedef struct {
    DeclList declarations;
    Decl *errors;                  // has every error as a member
    Decl *main;                    // NULL if there is none
    AstAnnotationList annotations; // all of them, wherever they stand
    Pos end;
} Ast;

// Exits 1 after syntax errors.
Ast *parse(TokenList tokens);

// The last member of that name, or NULL. For a parser, its states.
Decl *decl_member(const Decl *decl, const Name *name);
Decl *decl_member_called(const Decl *decl, const char *name);
bool decl_is_type(const Decl *decl);
bool name_is(const Name *name, const char *text);
AstAnnotation *find_annotation(AstAnnotationList annotations, const char *name);
// As P4 source.
const char *ast_text(const AstExpr *expr);

#endif
