// Splits each algorithmic LPM (ALPM) table in two: a small classifier in TCAM that picks a partition, and the
// table itself, which searches that partition in SRAM.
//
// It needs keys that are fields, and puts an apply of the classifier before each apply of the table. The
// driver fills both from the one table that the control plane sees.
#include "control.h"
#include "pipefit/number.h"
#include "pipefit/partitions.h"
#include "pipefit/stmt.h"

enum { ALPM_WORD_BITS = 32, MAX_SUBTREES = 10, MAX_PARTITIONS = 8192 };

#define EXCLUSION "alpm_atcam_exclude_field_msbs"

typedef struct {
    Pipe *pipe;
    Table *table;
    PartitionShape shape;
    Expr *prefix;
    uint32_t shifts;
    Expr *index, *subtree, *subset; // the last two only if partitions match a subset
} AlpmSplit;

static void check_keys(const Table *table) {
    uint32_t prefixes = 0;
    FOR_EACH (const Key *, key, table->keys) {
        prefixes += key->match == MATCH_LPM;
        if (key->match != MATCH_LPM && key->match != MATCH_EXACT && key->match != MATCH_SELECTOR)
            diag_error(key->pos, "the ALPM table '%s' cannot have a key of kind %s; use 'exact'", table->name,
                       MatchKind_name(key->match));
    }
    if (prefixes != 1)
        diag_error(table->pos, "the ALPM table '%s' needs one key of kind lpm, and has %u", table->name,
                   prefixes);
}

static void check_shape(const AlpmSplit *split) {
    const PartitionShape shape = split->shape;
    const Table *table = split->table;
    const uint32_t width = split->prefix->width;
    if (!shape.partitions || shape.partitions > MAX_PARTITIONS || !shape.subtrees ||
        shape.subtrees > MAX_SUBTREES)
        diag_error(table->pos, "the ALPM table '%s' needs 1 to %d partitions, of 1 to %d subtrees",
                   table->name, MAX_PARTITIONS, MAX_SUBTREES);
    if (!shape.subset_width || shape.subset_width > width || !shape.granularity ||
        shape.subset_width % shape.granularity)
        diag_error(
            table->pos,
            "the atcam_subset_width of table '%s' must be a multiple of its shift_granularity, and at most "
            "its prefix's %u bits",
            table->name, width);
    else if (shape.subset_width < width &&
             (width > 2 * ALPM_WORD_BITS || shape.subset_width > ALPM_WORD_BITS))
        diag_error(table->pos, "table '%s' can match a subset of at most %d bits, of a prefix of at most %d",
                   table->name, ALPM_WORD_BITS, 2 * ALPM_WORD_BITS);
    else if ((width - shape.subset_width) % shape.granularity)
        diag_error(table->pos,
                   "the shift_granularity of table '%s' must divide its prefix's %u bits, or the lowest "
                   "would never be matched",
                   table->name, width);
    else if (shape.subset_width < width && annotation_find(table->annotations, EXCLUSION))
        diag_error(table->pos, "table '%s' cannot have both an atcam_subset_width and @" EXCLUSION,
                   table->name);
}

static Key *named_key(const Table *table, const char *name) {
    FOR_EACH (Key *, key, table->keys)
        if (key->match != MATCH_SELECTOR &&
            (text_equal(key->name, name) || text_equal(key->value->field->name, name)))
            return key;
    return NULL;
}

static void exclude_top_bits(const Table *table, const Annotation *annotation) {
    Key *key = annotation->args.len ? named_key(table, annotation->args.at[0]) : NULL;
    if (!key) {
        diag_error(annotation->pos, "@" EXCLUSION " must name a key of table '%s'", table->name);
        return;
    }
    const uint32_t most = key->value->width - (key->match == MATCH_LPM);
    key->skipped_bits = key->value->width;
    if (annotation->args.len > 1)
        key->skipped_bits = annotation_number(annotation, 1);
    if (!key->skipped_bits || key->skipped_bits > most)
        diag_error(annotation->pos, "from 1 to %u bits of key '%s' can be excluded", most, key->name);
}

static Expr *add_key(const AlpmSplit *split, const char *stem, MatchKind match, uint32_t held_width,
                     uint32_t width) {
    Table *table = split->table;
    Field *field = pipe_add_field(split->pipe, table->gress, FIELD_TEMPORARY,
                                  text_format("%s$%s", table->name, stem), held_width, table->pos);
    PUSH(table->keys, MAKE(Key, .name = field->name, .match = match,
                           .value = expr_field_slice(field, 0, width), .pos = table->pos));
    return expr_field(field);
}

// The driver expects the subtree first, and the subset of a long prefix in a word of its own.
static void add_subset_keys(AlpmSplit *split) {
    const PartitionShape shape = split->shape;
    const uint32_t width = MIN(split->prefix->width, ALPM_WORD_BITS), subtree_bits = log2_up(shape.subtrees);
    const bool is_long = split->prefix->width > ALPM_WORD_BITS;
    FOR_EACH (Key *, key, split->table->keys)
        key->skipped_bits = key->match == MATCH_SELECTOR ? 0 : key->value->width;
    if (subtree_bits)
        split->subtree = add_key(split, "subtree", MATCH_EXACT, subtree_bits, subtree_bits);
    const uint32_t key_width = is_long ? width : shape.subset_width;
    split->subset = add_key(split, "subset", MATCH_LPM, width, key_width);
    LAST(split->table->keys)->skipped_bits = key_width - shape.subset_width;
}

// The low word of prefix >> count, in a form that takes one instruction and puts no constraint on the
// alignment of its result.
static Expr *shifted_prefix(Expr *prefix, uint32_t count) {
    if (!count)
        return expr_slice(prefix, 0, MIN(prefix->width, ALPM_WORD_BITS));
    if (prefix->width <= ALPM_WORD_BITS)
        return expr_binary(OP_SHR, prefix, expr_number(SHIFT_AMOUNT_BITS, count));
    Expr *high = expr_resize(expr_slice(prefix, ALPM_WORD_BITS, prefix->width - ALPM_WORD_BITS),
                             ALPM_WORD_BITS, false);
    Expr *low = expr_slice(prefix, 0, ALPM_WORD_BITS);
    if (count >= ALPM_WORD_BITS)
        return shifted_prefix(high, count % ALPM_WORD_BITS);
    Expr *funnel = MAKE(Expr, .op = OP_FUNNEL, .width = ALPM_WORD_BITS, .lo = count);
    PUSH(funnel->args, high);
    PUSH(funnel->args, low);
    return funnel;
}

static void add_parameter(Action *action, const char *name, Expr *target) {
    PUSH(action->body, stmt_assign(action->pos, target, expr_param(action->parameters.len, target->width)));
    PUSH(action->parameters, MAKE(Parameter, .name = name, .width = target->width));
}

static Action *classifier_action(const AlpmSplit *split, uint32_t number) {
    Action *action = MAKE(Action, .name = text_format("%s$set_partition_%u", split->table->name, number),
                          .pos = split->table->pos);
    add_parameter(action, "index", split->index);
    if (split->subtree)
        add_parameter(action, "subtree_id", split->subtree);
    if (split->subset) {
        const uint32_t count =
            split->prefix->width - split->shape.subset_width - number * split->shape.granularity;
        PUSH(action->body, stmt_assign(action->pos, split->subset, shifted_prefix(split->prefix, count)));
    }
    return action;
}

static Table *new_classifier(const AlpmSplit *split) {
    const Table *table = split->table;
    Table *classifier =
        pipe_add_table(split->pipe, table->gress, text_format("%s$classifier", table->name), table->pos);
    classifier->classifies = split->table;
    classifier->size = split->shape.partitions * split->shape.subtrees;
    FOR_EACH (const Key *, key, table->keys)
        if (key->match != MATCH_SELECTOR)
            PUSH(classifier->keys, CLONE(Key, key));
    FOR_EACH (Annotation *, annotation, table->annotations)
        if (text_equal(annotation->name, "requires_versioning") || text_equal(annotation->name, "stage") ||
            text_equal(annotation->name, "placement_priority") ||
            text_equal(annotation->name, "ignore_table_dependency"))
            PUSH(classifier->annotations, annotation);
    return classifier;
}

static Table *split_table(Pipe *pipe, Table *table) {
    AlpmSplit split = {pipe, table, partition_shape(table),
                       .prefix = table_key_of_kind(table, MATCH_LPM)->value};
    check_shape(&split);
    diag_stop_on_errors();
    Table *classifier = new_classifier(&split);
    split.shifts = (split.prefix->width - split.shape.subset_width) / split.shape.granularity + 1;
    if (split.shifts > 1)
        add_subset_keys(&split);
    FOR_EACH (const Annotation *, annotation, table->annotations)
        if (text_equal(annotation->name, EXCLUSION))
            exclude_top_bits(table, annotation);
    const uint32_t index_bits = MAX(1, log2_up(split.shape.partitions));
    split.index = add_key(&split, "partition", MATCH_PARTITION, index_bits, index_bits);
    for (uint32_t number = 0; number < split.shifts; number++)
        PUSH(classifier->actions, classifier_action(&split, number));
    FOR_EACH (const Parameter *, parameter, classifier->actions.at[0]->parameters)
        PUSH(classifier->default_args, bits_of(parameter->width, 0));
    return classifier;
}

void split_alpm_tables(Pipe *pipe) {
    const uint32_t count = pipe->tables.len;
    StmtList *before = NEW_ARRAY(StmtList, count);
    for (uint32_t id = 0; id < count; id++) {
        Table *table = pipe->tables.at[id];
        if (!table_is_alpm(table))
            continue;
        check_keys(table);
        diag_stop_on_errors();
        PUSH(before[id], stmt_apply(table->pos, split_table(pipe, table)));
    }
    insert_before_applies(pipe, before);
}
