// Lays out the @flexible members of headers. Sender and receiver agree because a layout belongs to a type.
//
// A member gets bytes of its own, since sharing a container ties the actions that write it together. Only
// small ones that the same code sets to constants or parameters share a byte.
#include "../parde.h"

#include "graph.h"
#include "pipefit/hints.h"

typedef struct {
    uint32_t width;
    bool is_flexible, is_padding;
    bool stands_alone;
    uint32_t bits_below; // in its lowest byte: as where a parser copies it from
    uint64_t writers;    // a hash of the code that writes it
} Member;

// A member, or padding.
typedef struct {
    int32_t member; // -1 for padding
    uint32_t width;
} Place;

typedef LIST_OF(Place) PlaceList;

typedef struct {
    LIST_OF(Member) members;
    bool is_flexible;
    PlaceList places;
} Outline;

typedef struct {
    Map outlines; // by type
    uint64_t blocks;
    bool in_parser;
} Planner;

static void flatten(Outline *outline, const Type *type, Member like) {
    if (type->kind != TYPE_HEADER && type->kind != TYPE_STRUCT) {
        like.width = type->width;
        outline->is_flexible |= like.is_flexible;
        if (like.width)
            PUSH(outline->members, like);
        return;
    }
    like.is_flexible |= annotation_find(type->annotations, "flexible") != NULL;
    FOR_EACH (const TypeMember *, member, type->members)
        flatten(outline, member->type,
                (Member){.is_flexible = like.is_flexible || annotation_find(member->annotations, "flexible"),
                         .is_padding = like.is_padding || annotation_find(member->annotations, "padding")});
}

static Outline *outline_for(Planner *planner, const Type *type) {
    Outline *outline = map_get_by_address(&planner->outlines, type);
    if (!outline) {
        map_put_by_address(&planner->outlines, type, outline = NEW(Outline));
        flatten(outline, type, (Member){0});
    }
    return outline;
}

static Member *member_of(Planner *planner, const Field *field) {
    if (!field || !field->is_flexible || !field->header)
        return NULL;
    const Outline *outline = outline_for(planner, field->header->type);
    const int32_t index = INDEX_OF(field->header->fields, field);
    return index >= 0 && (uint32_t)index < outline->members.len ? &outline->members.at[index] : NULL;
}

static void note_copy(Member *member, const Expr *own, const Expr *other) {
    if (!member || other->op != OP_FIELD || !other->field->header || other->field->is_flexible ||
        other->field->kind == FIELD_VALID)
        return;
    member->stands_alone = true;
    member->bits_below = (bits_below_in_header(other->field) + other->lo - own->lo) % 8;
}

static void note_statement(Stmt *stmt, void *context) {
    Planner *planner = context;
    FOR_EACH (const Expr *, result, stmt->results)
        if (member_of(planner, result->field))
            member_of(planner, result->field)->stands_alone = true;
    planner->blocks += stmt->kind != STMT_ASSIGN;
    if (stmt->kind != STMT_ASSIGN)
        return;
    Member *member = member_of(planner, stmt->target->field);
    if (planner->in_parser) {
        note_copy(member, stmt->target, stmt->value);
        note_copy(member_of(planner, stmt->value->field), stmt->value, stmt->target);
    }
    if (member && stmt->value->op != OP_CONST && stmt->value->op != OP_PARAM)
        member->stands_alone = true;
    if (member && !planner->in_parser)
        member->writers = member->writers * 31 + planner->blocks + 1;
}

static void survey_pipe(Planner *planner, const Pipe *pipe, HintList hints) {
    planner->in_parser = true;
    FOR_EACH (const State *, state, pipe->states)
        stmts_visit(state->body, note_statement, planner);
    planner->in_parser = false;
    FOR_EACH (const Thread *, thread, pipe->threads)
        stmts_visit(thread->control, note_statement, planner);
    FOR_EACH (const Table *, table, pipe->tables) {
        planner->blocks++;
        FOR_EACH (const Action *, action, table->actions)
            stmts_visit(action->body, note_statement, planner);
    }
    FOR_EACH (const Hint *, hint, hints) {
        if (hint->kind != HINT_REPACK || (hint->pipe && !text_equal(hint->pipe, pipe->name)))
            continue;
        const FieldList fields = hint_fields(hint, pipe);
        FOR_EACH (const Field *, field, fields)
            if (member_of(planner, field))
                member_of(planner, field)->stands_alone = true;
    }
}

static void add_padding(PlaceList *places, uint32_t width) {
    if (width)
        PUSH(*places, (Place){-1, width});
}

// Places member `first`, and those up to `end` that may share its byte.
static void place_group(Outline *outline, uint32_t first, uint32_t end, bool *is_placed) {
    const Member *leader = &outline->members.at[first];
    PlaceList group = {0};
    uint32_t width = leader->bits_below;
    for (uint32_t i = first; i < end; i++) {
        const Member *member = &outline->members.at[i];
        if (i != first && (is_placed[i] || leader->stands_alone || member->stands_alone ||
                           member->writers != leader->writers || width + member->width > 8))
            continue;
        PUSH(group, (Place){(int32_t)i, member->width});
        width += member->width;
        is_placed[i] = true;
    }
    add_padding(&outline->places, round_up(width, 8) - width);
    APPEND(outline->places, group);
    add_padding(&outline->places, leader->bits_below);
}

// Fixed members keep their order, and flexible ones move only within their own run.
static void place_members(Outline *outline) {
    bool *is_placed = NEW_ARRAY(bool, outline->members.len);
    uint32_t fixed_bits = 0;
    FOR_EACH (Member, member, outline->members) {
        if (!member.is_flexible) {
            PUSH(outline->places, (Place){(int32_t)member_index, member.width});
            fixed_bits += member.width;
            continue;
        }
        add_padding(&outline->places, round_up(fixed_bits, 8) - fixed_bits);
        fixed_bits = 0;
        uint32_t end = member_index;
        while (end < outline->members.len && outline->members.at[end].is_flexible)
            end++;
        if (!is_placed[member_index])
            place_group(outline, member_index, end, is_placed);
    }
    if (outline->is_flexible)
        add_padding(&outline->places, round_up(fixed_bits, 8) - fixed_bits);
}

static const Outline *placed_outline(Planner *planner, const Type *type) {
    Outline *outline = outline_for(planner, type);
    if (!outline->places.len)
        place_members(outline);
    return outline;
}

static Field *add_pad_field(Pipe *pipe, Header *header, uint32_t number, uint32_t width) {
    ADD_TO_POOL(pipe->fields, MAKE(Field, .name = text_format("%s.__pad_%u", header->name, number),
                                   .width = width, .gress = header->gress, .kind = FIELD_HEADER,
                                   .header = header, .pos = header->pos, .is_padding = true));
    return LAST(pipe->fields);
}

static void arrange_header(Planner *planner, Pipe *pipe, Header *header) {
    const Outline *outline = placed_outline(planner, header->type);
    if (!outline->is_flexible || outline->members.len != header->fields.len)
        return;
    FieldList fields = {0};
    FOR_EACH (Place, place, outline->places) {

        if (place.member >= 0)
            PUSH(fields, header->fields.at[place.member]);
        else
            PUSH(fields, add_pad_field(pipe, header, place_index, place.width));
    }
    header->fields = fields;
}

// The data of a mirror or a resubmit takes the layout of the header that will be parsed from it.
static void arrange_data(Stmt *stmt, void *planner) {
    if (!stmt->type)
        return;
    const Outline *outline = placed_outline(planner, stmt->type);
    stmt->type = NULL;
    if (outline->members.len != stmt->args.len)
        return;
    ExprList args = {0};
    FOR_EACH (Place, place, outline->places)
        if (place.member < 0 || outline->members.at[place.member].is_padding)
            PUSH(args, MAKE(Expr, .op = OP_ANY, .width = place.width));
        else
            PUSH(args, stmt->args.at[place.member]);
    stmt->args = args;
}

void layout_flexible_headers(Module *module, HintList hints) {
    Planner planner = {0};
    FOR_EACH (const Pipe *, pipe, module->pipes)
        survey_pipe(&planner, pipe, hints);
    FOR_EACH (Pipe *, pipe, module->pipes) {
        FOR_EACH (const Stack *, stack, pipe->stacks)
            if (outline_for(&planner, stack->elements.at[0]->type)->is_flexible)
                diag_fatal(EXIT_PROGRAM, stack->elements.at[0]->pos,
                           "the elements of stack %s cannot be @flexible; give them a fixed layout",
                           stack->name);
        FOR_EACH (Header *, header, pipe->headers)
            arrange_header(&planner, pipe, header);
        resolve_header_sizes(pipe);
        FOR_EACH (const Thread *, thread, pipe->threads)
            stmts_visit(thread->deparser_body, arrange_data, &planner);
    }
}
