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
} LayoutItem;

typedef LIST_OF(LayoutItem) LayoutItemList;

typedef struct {
    LIST_OF(Member) members;
    bool is_flexible;
    LayoutItemList places;
} TypeLayout;

typedef struct {
    Map layouts; // by type
    uint64_t blocks;
    bool in_parser;
} Planner;

static void flatten(TypeLayout *layout, const Type *type, Member like) {
    if (type->kind != TYPE_HEADER && type->kind != TYPE_STRUCT) {
        like.width = type->width;
        layout->is_flexible |= like.is_flexible;
        if (like.width)
            PUSH(layout->members, like);
        return;
    }
    like.is_flexible |= annotation_find(type->annotations, "flexible") != NULL;
    FOR_EACH (const TypeMember *, member, type->members)
        flatten(layout, member->type,
                (Member){.is_flexible = like.is_flexible || annotation_find(member->annotations, "flexible"),
                         .is_padding = like.is_padding || annotation_find(member->annotations, "padding")});
}

static TypeLayout *layout_for(Planner *planner, const Type *type) {
    TypeLayout *layout = map_get_by_address(&planner->layouts, type);
    if (!layout) {
        map_put_by_address(&planner->layouts, type, layout = NEW(TypeLayout));
        flatten(layout, type, (Member){0});
    }
    return layout;
}

static Member *member_of(Planner *planner, const Field *field) {
    if (!field || !field->is_flexible || !field->header)
        return NULL;
    const TypeLayout *layout = layout_for(planner, field->header->type);
    const int32_t index = INDEX_OF(field->header->fields, field);
    return index >= 0 && (uint32_t)index < layout->members.len ? &layout->members.at[index] : NULL;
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

static void note_pipe(Planner *planner, const Pipe *pipe, HintList hints) {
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

static void add_padding(LayoutItemList *places, uint32_t width) {
    if (width)
        PUSH(*places, (LayoutItem){-1, width});
}

// Places member `first`, and those up to `end` that may share its byte.
static void place_group(TypeLayout *layout, uint32_t first, uint32_t end, bool *is_placed) {
    const Member *leader = &layout->members.at[first];
    LayoutItemList group = {0};
    uint32_t width = leader->bits_below;
    for (uint32_t i = first; i < end; i++) {
        const Member *member = &layout->members.at[i];
        if (i != first && (is_placed[i] || leader->stands_alone || member->stands_alone ||
                           member->writers != leader->writers || width + member->width > 8))
            continue;
        PUSH(group, (LayoutItem){(int32_t)i, member->width});
        width += member->width;
        is_placed[i] = true;
    }
    add_padding(&layout->places, round_up(width, 8) - width);
    APPEND(layout->places, group);
    add_padding(&layout->places, leader->bits_below);
}

// Fixed members keep their order, and flexible ones move only within their own run.
static void place_members(TypeLayout *layout) {
    bool *is_placed = NEW_ARRAY(bool, layout->members.len);
    uint32_t fixed_bits = 0;
    FOR_EACH (Member, member, layout->members) {
        if (!member.is_flexible) {
            PUSH(layout->places, (LayoutItem){(int32_t)member_index, member.width});
            fixed_bits += member.width;
            continue;
        }
        add_padding(&layout->places, round_up(fixed_bits, 8) - fixed_bits);
        fixed_bits = 0;
        uint32_t end = member_index;
        while (end < layout->members.len && layout->members.at[end].is_flexible)
            end++;
        if (!is_placed[member_index])
            place_group(layout, member_index, end, is_placed);
    }
    if (layout->is_flexible)
        add_padding(&layout->places, round_up(fixed_bits, 8) - fixed_bits);
}

static const TypeLayout *finished_layout(Planner *planner, const Type *type) {
    TypeLayout *layout = layout_for(planner, type);
    if (!layout->places.len)
        place_members(layout);
    return layout;
}

static Field *add_pad_field(Pipe *pipe, Header *header, uint32_t number, uint32_t width) {
    ADD_TO_POOL(pipe->fields, MAKE(Field, .name = text_format("%s.__pad_%u", header->name, number),
                                   .width = width, .gress = header->gress, .kind = FIELD_HEADER,
                                   .header = header, .pos = header->pos, .is_padding = true));
    return LAST(pipe->fields);
}

static void arrange_header(Planner *planner, Pipe *pipe, Header *header) {
    const TypeLayout *layout = finished_layout(planner, header->type);
    if (!layout->is_flexible || layout->members.len != header->fields.len)
        return;
    FieldList fields = {0};
    FOR_EACH (LayoutItem, place, layout->places) {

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
    const TypeLayout *layout = finished_layout(planner, stmt->type);
    stmt->type = NULL;
    if (layout->members.len != stmt->args.len)
        return;
    ExprList args = {0};
    FOR_EACH (LayoutItem, place, layout->places)
        if (place.member < 0 || layout->members.at[place.member].is_padding)
            PUSH(args, MAKE(Expr, .op = OP_ANY, .width = place.width));
        else
            PUSH(args, stmt->args.at[place.member]);
    stmt->args = args;
}

void layout_flexible_headers(Module *module, HintList hints) {
    Planner planner = {0};
    FOR_EACH (const Pipe *, pipe, module->pipes)
        note_pipe(&planner, pipe, hints);
    FOR_EACH (Pipe *, pipe, module->pipes) {
        FOR_EACH (const Stack *, stack, pipe->stacks)
            if (layout_for(&planner, stack->elements.at[0]->type)->is_flexible)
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
