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

static void print_critical_path(FILE *out, const PipeFacts *facts) {
    const DependencyList chain = critical_path(facts->graph);
    fprintf(out, "Pipe %s is not placed yet; its dependencies alone take %u of %u stages.\n",
            facts->pipe->name, facts->graph->length, facts->chip->stages);
    FOR_EACH (const Dependency *, link, chain) {
        if (!link_index)
            fprintf(out, "  stage %-6u %s\n", first_stage(facts, link->before), table_text(link->before));
        fprintf(out, "  stage %-6u %s %s\n", first_stage(facts, link->after), table_text(link->after),
                link_text(link));
    }
}

// The statements in which an ALU makes one of the fields from another.
static TextList tying_statements(const PipeFacts *facts, FieldList fields) {
    TextList lines = {0};
    FOR_EACH (const Table *, table, facts->graph->flow->order) {
        FOR_EACH (Access, access, facts->graph->links[table->id].accesses) {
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

static void print_conflict(FILE *out, const PipeFacts *facts) {
    const FieldList fields = facts->pipe->allocation->conflict;
    TextList lines = {0};
    FOR_EACH (const Field *, field, fields) {
        const LiveRange *range = &facts->live_ranges[field->id];
        PUSH(lines, text_format("%s (%s), %u bits, live from %s to %s", field_full_name(field),
                                place_text(field->pos), field->width, time_text(facts, range->first),
                                time_text(facts, range->last)));
    }
    fprintf(out, "The fields of pipe %s do not fit in the containers. No room was left for:\n",
            facts->pipe->name);
    print_some(out, lines);
    const TextList ties = tying_statements(facts, fields);
    if (ties.len)
        fputs("These statements tie them to one MAU group; a copy under @in_hash ties nothing:\n", out);
    print_some(out, ties);
}

static void print_pressure(FILE *out, const PipeFacts *facts) {
    uint32_t peak = 0, peak_time = 0, capacity = 0;
    for (uint32_t time = 0; time <= facts->stage_count + 1; time++) {
        uint32_t bits = 0;
        FOR_EACH (const Thread *, thread, facts->pipe->threads)
            bits += bits_live(facts, thread->gress, time);
        if (bits > peak) {
            peak = bits;
            peak_time = time;
        }
    }
    TextList pools = {0};
    FOR_EACH (const ChipContainers *, pool, facts->chip->phv->containers) {
        capacity += pool->count * pool->width;
        PUSH(pools, text_format("%u of %u %s %u-bit", occupancy_of(facts, pool).containers, pool->count,
                                ContainerKind_name(pool->kind), pool->width));
    }
    fprintf(out, "Containers taken by then: %s.\n", text_join(pools, ", "));
    fprintf(out, "Up to %u bits are live at once (%s), and the chip has %u; see the report live-ranges.\n",
            peak, time_text(facts, peak_time), capacity);
}

static void print_largest_draws(FILE *out, const PipeFacts *facts) {
    const Power power = power_of(facts->chip, facts->placement);
    uint64_t *draws = NEW_ARRAY(uint64_t, facts->pipe->tables.len);
    FOR_EACH (const LogicalTable *, logical, facts->placement->tables)
        if (logical->table && power.draws[logical->id].is_on_worst_path)
            draws[logical->table->id] += power.draws[logical->id].microwatts;
    TextList lines = {0};
    FOR_EACH (const Table *, table, facts->graph->flow->order)
        if (chip_watts(facts, draws[table->id]) >= 1)
            PUSH(lines, text_format("%.1f W: %s", chip_watts(facts, draws[table->id]), table_text(table)));
    fprintf(out, "The worst path draws %.1f W, over the budget of %u W. These tables take a watt or more:\n",
            power.milliwatts / 1000.0, watts_allowed(facts));
    print_some(out, lines);
}

void print_why(FILE *out, const PipeFacts *facts) {
    if (facts->placement) {
        fprintf(out, "%s\n", text_join(why_stages(facts->chip, facts->pipe), "\n"));
        if (facts->placement->milliwatts > 1000 * watts_allowed(facts))
            print_largest_draws(out, facts);
    } else if (facts->pipe->allocation && module_has_feature(facts->module, FEATURE_PARTIAL)) {
        print_conflict(out, facts);
        print_pressure(out, facts);
    } else {
        print_critical_path(out, facts);
    }
}
