// What each stage's crossbars and hash carry, and for whom.
#include "sheet.h"

static const char *users_text(ReservationList unit) {
    TextList users = {0};
    FOR_EACH (Reservation, reservation, unit)
        text_add_unique(&users, text_format("%s (%s)", reservation.user, reservation.purpose));
    return text_join(users, ", ");
}

static void add_bytes(Sheet *sheet, const char *side, ReservationList reservations) {
    FOR_EACH_UNIT (unit, reservations) {
        TextList fields = {0};
        const char *source = "";
        FOR_EACH (Reservation, reservation, unit) {
            FOR_EACH (Piece, piece, reservation.pieces) {
                source = text_format("%s byte %u", container_name(piece.container), piece.offset / 8);
                text_add_unique(&fields, slice_text(&piece));
            }
        }
        ROW(*sheet, text_format("%s %u", side, unit.at[0].number), source, text_join(fields, ", "),
            users_text(unit));
    }
}

// Neighbouring columns of a group that have the same users make one row.
static void add_hash_bits(Sheet *sheet, ReservationList reservations) {
    uint32_t first = 0, next = UINT32_MAX;
    FOR_EACH_UNIT (unit, reservations) {
        const uint32_t number = unit.at[0].number;
        const char *users = users_text(unit);
        if (number == next && number % HASH_COLUMNS && text_equal(users, LAST(LAST(*sheet))))
            sheet->len--;
        else
            first = number;
        ROW(*sheet, text_format("hash %u", number / HASH_COLUMNS),
            text_format("bits %u-%u", first % HASH_COLUMNS, number % HASH_COLUMNS), "", users);
        next = number + 1;
    }
}

static void print_stage(FILE *out, const PipeFacts *facts, uint32_t stage) {
    const ReservationList *reservations = facts->usage.reservations[stage];
    TextList amounts = {0};
    static const Resource SHOWN[] = {EXACT_BYTE, TERNARY_BYTE, HASH_BIT, HASH_UNIT};
    for (size_t i = 0; i < COUNT_OF(SHOWN); i++)
        PUSH(amounts, text_format("%u/%u %s", facts->usage.by_stage[stage].of[SHOWN[i]],
                                  stage_capacity(facts->chip).of[SHOWN[i]], resource_name(SHOWN[i])));
    if (stage)
        fputc('\n', out);
    fprintf(out, "Stage %u: %s\n", stage, text_join(amounts, ", "));
    Sheet sheet = {0};
    ROW(sheet, "Place", "Carries", "Fields", "Users");
    add_bytes(&sheet, "exact", reservations[EXACT_BYTE]);
    add_bytes(&sheet, "ternary", reservations[TERNARY_BYTE]);
    add_hash_bits(&sheet, reservations[HASH_BIT]);
    FOR_EACH_UNIT (unit, reservations[HASH_UNIT])
        ROW(sheet, text_format("unit %u", unit.at[0].number), "", "", users_text(unit));
    if (sheet.len > 1)
        sheet_print(out, sheet);
}

void print_ixbar(FILE *out, const PipeFacts *facts) {
    for (uint32_t stage = 0; stage < facts->stage_count; stage++)
        print_stage(out, facts, stage);
}
