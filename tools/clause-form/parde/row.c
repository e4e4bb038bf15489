// What fits in one row, and the cutting of a state's jobs into rows.
#include "rows.h"

// Of the extractors wider than a byte, so many can write a constant.
enum { WIDE_CONSTANTS = 2 };

static const Job *find_job(JobList jobs, JobKind kind, uint32_t unit) {
    for (uint32_t i = 0; i < jobs.len; i++)
        if (jobs.at[i].kind == kind && jobs.at[i].unit == unit)
            return &jobs.at[i];
    return NULL;
}

static bool is_sum(Job job) {
    return job.kind <= JOB_VERIFY || job.kind >= JOB_CLOT_SUM;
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

static bool add_to_sum(RowChecksum *sum, Job job) {
    sum->is_residual = job.is_residual;
    sum->is_for_clot = job.is_for_clot;
    switch (job.kind) {
    case JOB_SUM_START: sum->starts = true; return true;
    case JOB_SUM_CONSTANT:
        for (sum->constant += job.value; sum->constant >> 16;)
            sum->constant = (sum->constant & UINT16_MAX) + (sum->constant >> 16);
        return true;
    case JOB_SUM_BYTE:
        if ((sum->high | sum->low) >> job.offset & 1)
            return false;
        *(job.value ? &sum->high : &sum->low) |= 1U << job.offset;
        return true;
    case JOB_CLOT_SUM:
        sum->ends = true;
        sum->tag = job.value;
        return true;
    default:
        sum->ends = true;
        sum->result = job.container;
        sum->bit = job.value;
        sum->last = job.offset;
        return true;
    }
}

// False if the unit cannot do its share of these jobs at once.
static bool make_sum(JobList jobs, uint32_t unit, RowChecksum *sum) {
    *sum = (RowChecksum){.unit = unit};
    FOR_EACH (Job, job, jobs)
        if (is_sum(job) && job.unit == unit && !add_to_sum(sum, job))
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
static bool cell_extractors_suffice(const ChipParser *chip, JobList jobs) {
    const uint32_t cell_bytes = chip->cell_bits / 8;
    uint32_t used = 0, low_halves = 0, high_halves = 0;
    FOR_EACH (Job, job, jobs) {
        used += job.kind == JOB_CONSTANT || job.kind == JOB_VERIFY;
        used += job.container && job.width ? div_up(job.skip % cell_bytes + job.width, cell_bytes) : 0;
        if (job.kind != JOB_CONSTANT)
            continue;
        const bool is_odd_byte = container_width(job.container) == 8 && container_number(job.container) % 2;
        const uint32_t word = is_odd_byte ? job.value << 8 : job.value | job.value >> 16;
        low_halves += (word & UINT8_MAX) != 0;
        high_halves += (word >> 8 & UINT8_MAX) != 0;
    }
    return used <= chip->extractors.at[log2_up(cell_bytes)] && MAX(low_halves, high_halves) <= WIDE_CONSTANTS;
}

static bool extractors_suffice(const ChipParser *chip, JobList jobs) {
    if (chip->cell_bits)
        return cell_extractors_suffice(chip, jobs);
    uint32_t used[CONTAINER_SIZES] = {0}, constants[CONTAINER_SIZES] = {0};
    FOR_EACH (Job, job, jobs) {
        if (!job.container || job.kind == JOB_RESIDUAL)
            continue;
        const uint32_t size = log2_up(container_width(job.container) / 8);
        used[size]++;
        constants[size] += job.kind == JOB_CONSTANT && size;
    }
    for (uint32_t size = 0; size < CONTAINER_SIZES; size++)
        if (used[size] > chip->extractors.at[size] || constants[size] > WIDE_CONSTANTS)
            return false;
    return true;
}

static bool jobs_fit(const Bundler *bundler, JobList jobs) {
    const ChipParser *chip = bundler->chip->parser;
    uint32_t counts[JOB_RESIDUAL + 1] = {0};
    uint64_t units = 0;
    FOR_EACH (Job, job, jobs) {
        if (job.bytes && job.offset + job.bytes > chip->window_bytes)
            return false;
        counts[job.kind]++;
        units |= is_sum(job) ? (uint64_t)1 << job.unit : 0;
    }
    // A verification borrows the last extractor, so a row has only one.
    if (counts[JOB_COUNTER] > 1 || counts[JOB_PRIORITY] > 1 || counts[JOB_VERIFY] > 1 ||
        counts[JOB_CLOT] > bundler->chip->clots->per_row)
        return false;
    FOR_EACH_BIT (unit, units)
        if (!make_sum(jobs, (uint32_t)unit, &(RowChecksum){0}))
            return false;
    return extractors_suffice(chip, jobs);
}

static bool try_job(const Bundler *bundler, JobList *jobs, Job job) {
    PUSH(*jobs, job);
    if (jobs_fit(bundler, *jobs))
        return true;
    jobs->len--;
    return false;
}

static bool reads_register(Job job, JobList loads) {
    return job.kind == JOB_COUNTER && job.counter->operation == COUNTER_LOAD &&
           find_job(loads, JOB_LOAD, job.counter->match_register);
}

static bool has_summed_clot(JobList jobs) {
    FOR_EACH (Job, job, jobs)
        if (job.kind == JOB_CLOT && job.is_for_clot)
            return true;
    return false;
}

static bool must_wait(Job job, JobList waiting, JobList all) {
    if (job.kind == JOB_CLOT_SUM)
        return find_job(waiting, JOB_SUM_BYTE, job.unit) || has_summed_clot(waiting);
    if (job.kind == JOB_VERIFY || job.kind == JOB_RESIDUAL)
        return find_job(waiting, JOB_SUM_BYTE, job.unit);
    return reads_register(job, all);
}

static int by_claim(const void *left, const void *right) {
    const Job *a = left, *b = right;
    const uint32_t first[] = {a->kind, a->offset, a->container, a->unit, a->value};
    const uint32_t second[] = {b->kind, b->offset, b->container, b->unit, b->value};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (first[i] != second[i])
            return COMPARE(first[i], second[i]);
    return 0;
}

// Takes what it can of the jobs, and leaves the rest as the next row sees them.
static Draft fill_row(const Bundler *bundler, JobList *jobs, uint32_t advance) {
    Draft row = {.shift = MIN(advance, bundler->chip->parser->window_bytes)};
    JobList waiting = {0};
    FOR_EACH (Job, job, *jobs) {
        const bool is_early = job.kind == JOB_RESIDUAL && job.offset >= row.shift;
        if (!is_early && !must_wait(job, waiting, *jobs) && try_job(bundler, &row.jobs, job))
            continue;
        PUSH(waiting, job);
        row.shift = job.bytes ? MIN(row.shift, job.offset) : row.shift;
    }
    for (uint32_t i = 0; i < waiting.len; i++)
        waiting.at[i].offset -= waiting.at[i].bytes ? row.shift : 0;
    *jobs = waiting;
    return row;
}

DraftList schedule_jobs(const Bundler *bundler, JobList jobs, uint32_t advance, const State *state) {
    DraftList rows = {0};
    SORT(jobs, by_claim);
    do {
        PUSH(rows, fill_row(bundler, &jobs, advance));
        advance -= LAST(rows).shift;
        if (jobs.len && !LAST(rows).jobs.len && !LAST(rows).shift)
            diag_fatal(EXIT_NO_FIT, state->pos,
                       "state %s reads further ahead than the parser's window of %u bytes", state->name,
                       bundler->chip->parser->window_bytes);
        if (rows.len > bundler->chip->parser->rows)
            diag_fatal(EXIT_NO_FIT, state->pos, "state %s takes more than the parser's %u rows", state->name,
                       bundler->chip->parser->rows);
    } while (jobs.len || advance);
    return rows;
}

bool loads_counter(const Draft *row) {
    const Job *job = find_job(row->jobs, JOB_COUNTER, 0);
    return job && job->counter->operation == COUNTER_LOAD;
}

static bool joins_constant(const Bundler *bundler, JobList jobs, Job job) {
    for (Job *other = jobs.at; job.kind == JOB_CONSTANT && other < jobs.at + jobs.len; other++)
        if (other->kind == JOB_CONSTANT && other->container == job.container &&
            parser_constant_fits(bundler->chip, container_width(job.container), other->value | job.value)) {
            other->value |= job.value;
            return true;
        }
    return false;
}

// A load that saves must not be lost, and its scratch byte is ready for the next row.
static bool needs_last_load(Job job, JobList earlier) {
    FOR_EACH (Job, other, earlier)
        if (job.kind == JOB_LOAD && other.kind == JOB_LOAD &&
            ((other.saves && (job.unit == other.unit || !job.bytes)) || (job.saves && !other.bytes)))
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

static bool replaces_again(const Bundler *bundler, Job job, JobList earlier) {
    FOR_EACH (Job, other, earlier)
        if (job.container && other.container == job.container && is_replaced(bundler, job.container))
            return true;
    return false;
}

static bool must_follow(Job job, JobList earlier) {
    return reads_register(job, earlier) || needs_last_load(job, earlier) ||
           (is_sum(job) &&
            (find_job(earlier, JOB_VERIFY, job.unit) || find_job(earlier, JOB_CLOT_SUM, job.unit) ||
             find_job(earlier, JOB_RESIDUAL, job.unit))) ||
           (job.kind == JOB_SUM_START &&
            (find_job(earlier, JOB_SUM_BYTE, job.unit) || find_job(earlier, JOB_SUM_CONSTANT, job.unit)));
}

bool absorb_row(const Bundler *bundler, Draft *row, const Draft *following) {
    if (row->shift + following->shift > bundler->chip->parser->window_bytes)
        return false;
    JobList jobs = {0};
    FOR_EACH (Job, job, row->jobs)
        if (job.kind != JOB_LOAD || !find_job(following->jobs, JOB_LOAD, job.unit))
            PUSH(jobs, job);
    FOR_EACH (Job, job, following->jobs) {
        if (must_follow(job, row->jobs) || replaces_again(bundler, job, row->jobs))
            return false;
        job.offset += job.bytes ? row->shift : 0;
        if (!joins_constant(bundler, jobs, job))
            PUSH(jobs, job);
    }
    if (!jobs_fit(bundler, jobs))
        return false;
    row->jobs = jobs;
    row->shift += following->shift;
    row->next = following->next;
    return true;
}

static void add_job(Row *row, Job job) {
    row->needs = MAX(row->needs, job.offset + job.bytes);
    switch (job.kind) {
    case JOB_COUNTER: row->counter = job.counter; break;
    case JOB_LOAD:
        PUSH(row->loads, MAKE(RowLoad, job.unit, job.bytes ? job.offset : job.value, job.saves, !job.bytes));
        break;
    case JOB_PRIORITY: row->priority = job.value + 1; break;
    case JOB_CONSTANT: PUSH(row->constants, MAKE(RowConstant, job.container, job.value)); break;
    case JOB_CHIP_DATA:
        PUSH(row->extracts, MAKE(RowExtract, job.container, job.value, job.width, job.skip));
        break;
    case JOB_EXTRACT:
        PUSH(row->extracts, MAKE(RowExtract, job.container, job.offset, job.width, job.skip));
        break;
    case JOB_CLOT:
        PUSH(row->clots, MAKE(RowClot, job.value, job.offset, job.width, job.is_for_clot,
                              job.is_for_clot ? job.unit : 0));
        break;
    default: break;
    }
}

Row *finish_row(const Draft *draft) {
    Row *row = MAKE(Row, .value = draft->value, .mask = draft->mask, .needs = draft->shift,
                    .shift = draft->shift, .next = draft->next ? draft->next->place - 1 : 0);
    uint64_t units = 0;
    FOR_EACH (Job, job, draft->jobs) {
        add_job(row, job);
        units |= is_sum(job) ? (uint64_t)1 << job.unit : 0;
    }
    FOR_EACH_BIT (unit, units) {
        PUSH(row->checksums, NEW(RowChecksum));
        make_sum(draft->jobs, (uint32_t)unit, LAST(row->checksums));
    }
    return row;
}
