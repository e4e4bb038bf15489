// Why a pipe takes its stages, or does not fit.
#include "pipefit/why.h"

#include "pipefit/expr.h"
#include "pipefit/power.h"
#include "pipefit/stages.h"
#include "sheet.h"

enum { SHOWN_LINES = 12 };

static void print_some(FILE *out, TextList lines) {
    for (uint32_t i = 0; i < MIN(lines.len, SHOWN_LINES); i++)
        fprintf(out, "  %s\n", lines.at[i]);
    if (lines.len > SHOWN_LINES)
        fprintf(out, "  and %u more\n", lines.len - SHOWN_LINES);
}

static void print_chain(FILE *out, const Study *study) {
    const DependencyList chain = critical_path(study->graph);
    fprintf(out, "Pipe %s is not placed yet; its dependencies alone take %u of %u stages.\n",
            study->pipe->name, study->graph->length, study->chip->stages);
    FOR_EACH (const Dependency *, link, chain) {
        if (!link_index)
            fprintf(out, "  stage %-6u %s\n", first_stage(study, link->before), table_text(link->before));
        fprintf(out, "  stage %-6u %s %s\n", first_stage(study, link->after), table_text(link->after),
                link_text(link));
    }
}

// The statements in which an ALU makes one of the fields from another.
static TextList tying_statements(const Study *study, FieldList fields) {
    TextList lines = {0};
    FOR_EACH (const Table *, table, study->graph->flow->order) {
        FOR_EACH (Access, access, study->graph->links[table->id].accesses) {
            const Expr *target = access.kind == ACCESS_READ ? access.stmt->target : NULL;
            if (target && access.stmt->value && target->field != access.bits->field &&
                CONTAINS(fields, target->field) && CONTAINS(fields, access.bits->field))
                text_add_unique(&lines,
                                text_format("%s: %s = %s", place_text(access.pos), expr_text(target, NULL),
                                            expr_text(access.stmt->value, access.action)));
        }
    }
    return lines;
}

static void print_conflict(FILE *out, const Study *study) {
    const FieldList fields = study->pipe->allocation->conflict;
    TextList lines = {0};
    FOR_EACH (const Field *, field, fields) {
        const Life *life = &study->lives[field->id];
        PUSH(lines, text_format("%s (%s), %u bits, live from %s to %s", field_full_name(field),
                                place_text(field->pos), field->width, time_text(study, life->first),
                                time_text(study, life->last)));
    }
    fprintf(out, "The fields of pipe %s do not fit in the containers. No room was left for:\n",
            study->pipe->name);
    print_some(out, lines);
    const TextList ties = tying_statements(study, fields);
    if (ties.len)
        fputs("These statements tie them to one MAU group; a copy under @in_hash ties nothing:\n", out);
    print_some(out, ties);
}

static void print_pressure(FILE *out, const Study *study) {
    uint32_t peak = 0, peak_time = 0, capacity = 0;
    for (uint32_t time = 0; time <= study->stage_count + 1; time++) {
        uint32_t bits = 0;
        FOR_EACH (const Thread *, thread, study->pipe->threads)
            bits += bits_live(study, thread->gress, time);
        peak_time = bits > peak ? time : peak_time;
        peak = MAX(peak, bits);
    }
    TextList pools = {0};
    FOR_EACH (const ChipContainers *, pool, study->chip->phv->containers) {
        capacity += pool->count * pool->width;
        PUSH(pools, text_format("%u of %u %s %u-bit", occupancy_of(study, pool).containers, pool->count,
                                ContainerKind_name(pool->kind), pool->width));
    }
    fprintf(out, "Containers taken by then: %s.\n", text_join(pools, ", "));
    fprintf(out, "Up to %u bits are live at once (%s), and the chip has %u; see the report live-ranges.\n",
            peak, time_text(study, peak_time), capacity);
}

static void print_power_hogs(FILE *out, const Study *study) {
    const Power power = power_of(study->chip, study->placement);
    uint64_t *draws = NEW_ARRAY(uint64_t, study->pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, study->placement->tables)
        if (logical->table && power.draws[logical->id].is_on_worst_path)
            draws[logical->table->id] += power.draws[logical->id].microwatts;
    TextList lines = {0};
    FOR_EACH (const Table *, table, study->graph->flow->order)
        if (chip_watts(study, draws[table->id]) >= 1)
            PUSH(lines, text_format("%.1f W: %s", chip_watts(study, draws[table->id]), table_text(table)));
    fprintf(out, "The worst path draws %.1f W, over the budget of %u W. These tables take a watt or more:\n",
            power.milliwatts / 1000.0, watts_allowed(study));
    print_some(out, lines);
}

void print_why(FILE *out, const Study *study) {
    if (study->placement) {
        fprintf(out, "%s\n", text_join(why_stages(study->chip, study->pipe), "\n"));
        if (study->placement->milliwatts > 1000 * watts_allowed(study))
            print_power_hogs(out, study);
    } else if (study->pipe->allocation && module_has_feature(study->module, FEATURE_PARTIAL)) {
        print_conflict(out, study);
        print_pressure(out, study);
    } else {
        print_chain(out, study);
    }
}
