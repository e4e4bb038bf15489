// Packs operations into rows by list scheduling. The operations are sorted by priority, and each row takes
// all that fit its extractors, its checksum units and its window on the packet. It then shifts the packet no
// further than the first byte that a waiting operation needs. This file also says when two rows can merge.
#include "rows.h"

static const RowOp *find_op(RowOpList ops, RowOpKind kind, uint32_t unit) {
    for (uint32_t i = 0; i < ops.len; i++)
        if (ops.at[i].kind == kind && ops.at[i].unit == unit)
            return &ops.at[i];
    return NULL;
}

static bool is_sum(RowOp op) {
    switch (op.kind) {
    case ROW_OP_SUM_START:
    case ROW_OP_SUM_CONSTANT:
    case ROW_OP_SUM_BYTE:
    case ROW_OP_VERIFY:
    case ROW_OP_CLOT_SUM:
    case ROW_OP_RESIDUAL: return true;
    default: return false;
    }
}

// The unit takes the window two bytes at a time, and can swap each pair.
static bool choose_swaps(RowChecksum *sum) {
    const uint64_t high = (uint64_t)sum->high << sum->is_shifted, low = (uint64_t)sum->low << sum->is_shifted;
    sum->swaps = 0;
    for (uint32_t pair = 0; pair <= 16; pair++) {
        const bool swapped = (high >> (2 * pair + 1) | low >> (2 * pair)) & 1;
        if (swapped && (high >> (2 * pair) | low >> (2 * pair + 1)) & 1)
            return false;
        sum->swaps |= (uint32_t)swapped << pair;
    }
    return true;
}

static bool add_to_sum(RowChecksum *sum, RowOp op) {
    sum->is_residual = op.is_residual;
    sum->is_for_clot = op.is_for_clot;
    switch (op.kind) {
    case ROW_OP_SUM_START: sum->starts = true; return true;
    case ROW_OP_SUM_CONSTANT:
        for (sum->constant += op.value; sum->constant >> 16;)
            sum->constant = (sum->constant & UINT16_MAX) + (sum->constant >> 16);
        return true;
    case ROW_OP_SUM_BYTE:
        if ((sum->high | sum->low) >> op.offset & 1)
            return false;
        if (op.value)
            sum->high |= 1U << op.offset;
        else
            sum->low |= 1U << op.offset;
        return true;
    case ROW_OP_CLOT_SUM:
        sum->ends = true;
        sum->tag = op.value;
        return true;
    default:
        sum->ends = true;
        sum->result = op.container;
        sum->bit = op.value;
        sum->last = op.offset;
        return true;
    }
}

// False if the unit cannot do its share of these operations at once.
static bool make_sum(RowOpList ops, uint32_t unit, RowChecksum *sum) {
    *sum = (RowChecksum){.unit = unit};
    FOR_EACH (RowOp, op, ops)
        if (is_sum(op) && op.unit == unit && !add_to_sum(sum, op))
            return false;
    if (sum->ends && sum->is_residual) {
        // The byte after the last must start a pair.
        sum->is_shifted = sum->last % 2 == 0;
        return !((uint64_t)(sum->high | sum->low) >> (sum->last + 1)) && choose_swaps(sum);
    }
    if (choose_swaps(sum))
        return true;
    sum->is_shifted = true;
    return choose_swaps(sum);
}

// Each extractor writes one cell. A constant takes one of the row's words, or one half of it.
static bool cell_extractors_suffice(const ChipParser *chip, RowOpList ops) {
    const uint32_t cell_bytes = chip->cell_bits / 8;
    uint32_t used = 0, low_halves = 0, high_halves = 0;
    FOR_EACH (RowOp, op, ops) {
        used += op.kind == ROW_OP_CONSTANT || op.kind == ROW_OP_VERIFY;
        if (op.container && op.width)
            used += div_up(op.skip % cell_bytes + op.width, cell_bytes);
        if (op.kind != ROW_OP_CONSTANT)
            continue;
        const bool is_odd_byte = container_width(op.container) == 8 && container_number(op.container) % 2;
        const uint32_t word = is_odd_byte ? op.value << 8 : op.value | op.value >> 16;
        low_halves += (word & UINT8_MAX) != 0;
        high_halves += (word >> 8 & UINT8_MAX) != 0;
    }
    return used <= chip->extractors.at[log2_up(cell_bytes)] &&
           MAX(low_halves, high_halves) <= chip->wide_constants;
}

static bool extractors_suffice(const ChipParser *chip, RowOpList ops) {
    if (chip->cell_bits)
        return cell_extractors_suffice(chip, ops);
    uint32_t used[CONTAINER_SIZES] = {0}, constants[CONTAINER_SIZES] = {0};
    FOR_EACH (RowOp, op, ops) {
        if (!op.container || op.kind == ROW_OP_RESIDUAL)
            continue;
        const uint32_t size = log2_up(container_width(op.container) / 8);
        used[size]++;
        constants[size] += op.kind == ROW_OP_CONSTANT && size;
    }
    for (uint32_t size = 0; size < CONTAINER_SIZES; size++)
        if (used[size] > chip->extractors.at[size] || constants[size] > chip->wide_constants)
            return false;
    return true;
}

static bool ops_fit(const Bundler *bundler, RowOpList ops) {
    const ChipParser *chip = bundler->chip->parser;
    uint32_t counts[ROW_OP_RESIDUAL + 1] = {0};
    uint64_t units = 0;
    FOR_EACH (RowOp, op, ops) {
        if (op.bytes && op.offset + op.bytes > chip->window_bytes)
            return false;
        counts[op.kind]++;
        if (is_sum(op))
            units |= (uint64_t)1 << op.unit;
    }
    // A verification borrows the last extractor, so a row has only one.
    if (counts[ROW_OP_COUNTER] > 1 || counts[ROW_OP_PRIORITY] > 1 || counts[ROW_OP_VERIFY] > 1 ||
        counts[ROW_OP_CLOT] > bundler->chip->clots->per_row)
        return false;
    FOR_EACH_BIT (unit, units)
        if (!make_sum(ops, (uint32_t)unit, &(RowChecksum){0}))
            return false;
    return extractors_suffice(chip, ops);
}

static bool try_op(const Bundler *bundler, RowOpList *ops, RowOp op) {
    PUSH(*ops, op);
    if (ops_fit(bundler, *ops))
        return true;
    ops->len--;
    return false;
}

static bool reads_register(RowOp op, RowOpList loads) {
    return op.kind == ROW_OP_COUNTER && op.counter->operation == COUNTER_LOAD &&
           find_op(loads, ROW_OP_LOAD, op.counter->match_register);
}

static bool has_summed_clot(RowOpList ops) {
    FOR_EACH (RowOp, op, ops)
        if (op.kind == ROW_OP_CLOT && op.is_for_clot)
            return true;
    return false;
}

static bool must_wait(RowOp op, RowOpList waiting, RowOpList all) {
    if (op.kind == ROW_OP_CLOT_SUM)
        return find_op(waiting, ROW_OP_SUM_BYTE, op.unit) || has_summed_clot(waiting);
    if (op.kind == ROW_OP_VERIFY || op.kind == ROW_OP_RESIDUAL)
        return find_op(waiting, ROW_OP_SUM_BYTE, op.unit);
    return reads_register(op, all);
}

static int by_priority(const void *left, const void *right) {
    const RowOp *a = left, *b = right;
    const uint32_t first[] = {a->kind, a->offset, a->container, a->unit, a->value};
    const uint32_t second[] = {b->kind, b->offset, b->container, b->unit, b->value};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (first[i] != second[i])
            return COMPARE(first[i], second[i]);
    return 0;
}

// Takes what it can of the operations, and leaves the rest as the next row sees them.
static DraftRow fill_row(const Bundler *bundler, RowOpList *ops, uint32_t advance) {
    DraftRow row = {.shift = MIN(advance, bundler->chip->parser->window_bytes)};
    RowOpList waiting = {0};
    FOR_EACH (RowOp, op, *ops) {
        const bool is_early = op.kind == ROW_OP_RESIDUAL && op.offset >= row.shift;
        if (!is_early && !must_wait(op, waiting, *ops) && try_op(bundler, &row.ops, op))
            continue;
        PUSH(waiting, op);
        if (op.bytes)
            row.shift = MIN(row.shift, op.offset);
    }
    for (uint32_t i = 0; i < waiting.len; i++)
        if (waiting.at[i].bytes)
            waiting.at[i].offset -= row.shift;
    *ops = waiting;
    return row;
}

DraftRowList schedule_operations(const Bundler *bundler, RowOpList ops, uint32_t advance,
                                 const State *state) {
    DraftRowList rows = {0};
    SORT(ops, by_priority);
    do {
        PUSH(rows, fill_row(bundler, &ops, advance));
        advance -= LAST(rows).shift;
        if (ops.len && !LAST(rows).ops.len && !LAST(rows).shift)
            diag_fatal(EXIT_NO_FIT, state->pos,
                       "state %s reads further ahead than the parser's window of %u bytes", state->name,
                       bundler->chip->parser->window_bytes);
        if (rows.len > bundler->chip->parser->rows)
            diag_fatal(EXIT_NO_FIT, state->pos, "state %s takes more than the parser's %u rows", state->name,
                       bundler->chip->parser->rows);
    } while (ops.len || advance);
    return rows;
}

bool loads_counter(const DraftRow *row) {
    const RowOp *op = find_op(row->ops, ROW_OP_COUNTER, 0);
    return op && op->counter->operation == COUNTER_LOAD;
}

static bool joins_constant(const Bundler *bundler, RowOpList ops, RowOp op) {
    for (RowOp *other = ops.at; op.kind == ROW_OP_CONSTANT && other < ops.at + ops.len; other++)
        if (other->kind == ROW_OP_CONSTANT && other->container == op.container &&
            parser_constant_fits(bundler->chip, container_width(op.container), other->value | op.value)) {
            other->value |= op.value;
            return true;
        }
    return false;
}

// Whether a load must stay in a later row than these. A load that also saves to a scratch byte must not be
// replaced, and that byte can be read only from the next row on.
static bool needs_last_load(RowOp op, RowOpList earlier) {
    FOR_EACH (RowOp, other, earlier)
        if (op.kind == ROW_OP_LOAD && other.kind == ROW_OP_LOAD &&
            ((other.saves && (op.unit == other.unit || !op.bytes)) || (op.saves && !other.bytes)))
            return true;
    return false;
}

bool is_replaced(const Bundler *bundler, Container container) {
    const SliceList slices = layout_container(bundler->layout, container);
    FOR_EACH (const Slice *, slice, slices)
        if (slice->field->is_replaced && slice->field->gress == bundler->gress)
            return true;
    return false;
}

static bool replaces_again(const Bundler *bundler, RowOp op, RowOpList earlier) {
    FOR_EACH (RowOp, other, earlier)
        if (op.container && other.container == op.container && is_replaced(bundler, op.container))
            return true;
    return false;
}

// Whether the operation depends on one of an earlier row, so that the two rows cannot merge.
static bool must_follow(RowOp op, RowOpList earlier) {
    if (reads_register(op, earlier) || needs_last_load(op, earlier))
        return true;
    if (!is_sum(op))
        return false;
    const bool has_ended = find_op(earlier, ROW_OP_VERIFY, op.unit) ||
                           find_op(earlier, ROW_OP_CLOT_SUM, op.unit) ||
                           find_op(earlier, ROW_OP_RESIDUAL, op.unit);
    const bool has_added =
        find_op(earlier, ROW_OP_SUM_BYTE, op.unit) || find_op(earlier, ROW_OP_SUM_CONSTANT, op.unit);
    return has_ended || (op.kind == ROW_OP_SUM_START && has_added);
}

bool merge_rows(const Bundler *bundler, DraftRow *row, const DraftRow *following) {
    if (row->shift + following->shift > bundler->chip->parser->window_bytes)
        return false;
    RowOpList ops = {0};
    FOR_EACH (RowOp, op, row->ops)
        if (op.kind != ROW_OP_LOAD || !find_op(following->ops, ROW_OP_LOAD, op.unit))
            PUSH(ops, op);
    FOR_EACH (RowOp, op, following->ops) {
        if (must_follow(op, row->ops) || replaces_again(bundler, op, row->ops))
            return false;
        if (op.bytes)
            op.offset += row->shift;
        if (!joins_constant(bundler, ops, op))
            PUSH(ops, op);
    }
    if (!ops_fit(bundler, ops))
        return false;
    row->ops = ops;
    row->shift += following->shift;
    row->next = following->next;
    return true;
}

static void add_op(Row *row, RowOp op) {
    row->needs = MAX(row->needs, op.offset + op.bytes);
    switch (op.kind) {
    case ROW_OP_COUNTER: row->counter = op.counter; break;
    case ROW_OP_LOAD:
        PUSH(row->loads, MAKE(RowLoad, op.unit, op.bytes ? op.offset : op.value, op.saves, !op.bytes));
        break;
    case ROW_OP_PRIORITY: row->priority = op.value + 1; break;
    case ROW_OP_CONSTANT: PUSH(row->constants, MAKE(RowConstant, op.container, op.value)); break;
    case ROW_OP_CHIP_DATA:
        PUSH(row->extracts, MAKE(RowExtract, op.container, op.value, op.width, op.skip));
        break;
    case ROW_OP_EXTRACT:
        PUSH(row->extracts, MAKE(RowExtract, op.container, op.offset, op.width, op.skip));
        break;
    case ROW_OP_CLOT:
        PUSH(row->clots, MAKE(RowClot, .tag = op.value, .offset = op.offset, .bytes = op.width,
                              .has_sum = op.is_for_clot));
        if (op.is_for_clot)
            LAST(row->clots)->checksum_unit = op.unit;
        break;
    default: break;
    }
}

Row *finish_row(const DraftRow *draft) {
    Row *row =
        MAKE(Row, .value = draft->value, .mask = draft->mask, .needs = draft->shift, .shift = draft->shift);
    if (draft->next)
        row->next = draft->next->place - 1;
    uint64_t units = 0;
    FOR_EACH (RowOp, op, draft->ops) {
        add_op(row, op);
        if (is_sum(op))
            units |= (uint64_t)1 << op.unit;
    }
    FOR_EACH_BIT (unit, units) {
        PUSH(row->checksums, NEW(RowChecksum));
        make_sum(draft->ops, (uint32_t)unit, LAST(row->checksums));
    }
    return row;
}
