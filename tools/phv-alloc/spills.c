#include "spills.h"

#include "pipefit/expr.h"
#include "pipefit/stmt.h"

// The moves of the spills that last for the same statements.
typedef struct {
    StmtList *block;
    const Stmt *first, *last;
    StmtList out, back;
} Trip;
typedef LIST_OF(Trip) TripList;

static Trip *trip_for(TripList *trips, Place place) {
    const Trip wanted = {place.block, place.block->at[place.first], .last = place.block->at[place.end - 1]};
    for (Trip *trip = trips->at; trip < trips->at + trips->len; trip++)
        if (trip->first == wanted.first && trip->last == wanted.last)
            return trip;
    PUSH(*trips, wanted);
    return &LAST(*trips);
}

static void add_moves(const Survey *survey, Layout *layout, const Spill *spill, Trip *trip) {
    FOR_EACH (const Slice *, host, spill->hosts) {
        const Pos pos = host->field->pos;
        Field *stand_in = pipe_add_field(survey->pipe, host->field->gress, FIELD_TEMPORARY,
                                         text_format("%s" SPILL_MARK, host->field->name), host->width, pos);
        Expr *bits = expr_field_slice(host->field, host->lo, host->width);
        layout_add(layout, MAKE(Slice, stand_in, .width = host->width, .container = spill->dark,
                                .offset = host->offset));
        PUSH(trip->out, stmt_assign(pos, expr_field(stand_in), bits));
        PUSH(trip->back, stmt_assign(pos, bits, expr_field(stand_in)));
    }
}

void add_spill_moves(const Survey *survey, Layout *layout, SpillList spills) {
    TripList trips = {0};
    FOR_EACH (const Spill *, spill, spills)
        add_moves(
            survey, layout, spill,
            trip_for(&trips, place_around(survey, spill->hosts.at[0]->field->gress, spill->users, false)));
    FOR_EACH (Trip, trip, trips) {
        INSERT(*trip.block, (uint32_t)INDEX_OF(*trip.block, trip.first),
               housekeeping_for(survey, trip.first, trip.out));
        INSERT(*trip.block, (uint32_t)INDEX_OF(*trip.block, trip.last) + 1,
               housekeeping_for(survey, trip.last, trip.back));
    }
}
