// Enumerates the layout options of a table: each kind of lookup that suits it, with each format of its action
// data, and for a lookup in SRAM each way to pack its words.
#include "format.h"
#include "pipefit/expr.h"

enum { TABLE_ID_BITS = 8, SUBWORD_ADDRESS_BITS = 5 };

typedef struct {
    const TablePlan *plan;
    bool has_gateway;
    uint32_t hit_successors;
    OptionList options;
} OptionBuilder;

static OverheadField *take_field(OverheadFieldList *fields, const char *name) {
    FOR_EACH (OverheadField *, field, *fields)
        if (text_equal(field->name, name)) {
            REMOVE_AT(*fields, field_index);
            return field;
        }
    return NULL;
}

// `code` is the entry's action code, or NULL if it has none.
static NextKind next_kind(const OverheadField *code, uint32_t hit_successors) {
    if (code && code->width <= MAPPED_CODE_BITS)
        return NEXT_BY_CODE;
    return hit_successors <= MAPPED_SUCCESSORS ? NEXT_MAPPED : NEXT_STORED;
}

// What picks the next table must come first, and then the length of a selector's group. A payload starts with
// its immediates.
static void plan_overhead(const OptionBuilder *builder, Option *option) {
    const ActionRequest request = option_actions(option, 0);
    OverheadFieldList own = action_overhead(&request);
    if (builder->hit_successors > 1 && option->kind != LOOKUP_MISS && option->kind != LOOKUP_HASH_ACTION) {
        OverheadField *code = take_field(&own, "action");
        option->next = next_kind(code, builder->hit_successors);
        if (option->next == NEXT_BY_CODE) {
            PUSH(option->overhead, code);
        } else {
            const uint32_t width =
                option->next == NEXT_MAPPED ? log2_up(builder->hit_successors) : TABLE_ID_BITS;
            PUSH(option->overhead, MAKE(OverheadField, .name = "next", .width = width));
            if (code)
                PUSH(own, code);
        }
    }
    const bool is_selector_first = option->attached->overhead.len && builder->plan->actions->profile;
    if (is_selector_first)
        APPEND(option->overhead, option->attached->overhead);
    APPEND(option->overhead, own);
    if (!is_selector_first)
        APPEND(option->overhead, option->attached->overhead);
    // The assembler finds the word that holds an ATCAM's priorities by its overhead, and lets a gateway
    // drive the bus of a ternary table only if that has an indirection table.
    if ((option->kind == LOOKUP_ATCAM || (option->kind == LOOKUP_TERNARY && option_needs_payload(option))) &&
        !option->overhead.len)
        PUSH(option->overhead, MAKE(OverheadField, .name = "action", .width = 1));
}

// NULL if the overhead is too wide.
static Option *new_option(const OptionBuilder *builder, LookupKind kind, uint32_t format,
                          const AttachedPlan *attached) {
    Option *option = MAKE(Option, builder->plan, kind, format, builder->has_gateway, .attached = attached);
    APPEND(option->hashes, attached->hashes);
    plan_overhead(builder, option);
    return overhead_bits(option->overhead) <= MATCH_OVERHEAD_BITS ? option : NULL;
}

static void add_option(OptionBuilder *builder, const Option *option) {
    if (option)
        PUSH(builder->options, option);
}

// A keyless table runs its default action on the miss path, where the driver can change it. If it cannot
// change, or needs a hash, it can run as a hash action instead, on the hit path.
static void list_keyless(OptionBuilder *builder) {
    const TablePlan *plan = builder->plan;
    const ActionPlan *actions = plan->actions;
    const AttachedPlan *attached = attached_plan(plan->attached, plan->table, false, NULL);
    const bool is_fixed =
        actions->has_one_action && (!plan->table->default_args.len || plan->table->has_const_default);
    if ((is_fixed || actions->default_needs_hit) && !LAST(actions->formats).entry_bits)
        add_option(builder, new_option(builder, LOOKUP_HASH_ACTION, actions->formats.len - 1, attached));
    if (actions->default_needs_hit)
        return;
    if (builder->has_gateway)
        attached = attached_plan(plan->attached, plan->table, true, NULL);
    for (uint32_t format = actions->formats.len; format--;)
        add_option(builder, new_option(builder, LOOKUP_MISS, format, attached));
}

// The whole key as a number, with the last field lowest; NULL if some of its bits are masked or repeated.
static Expr *key_as_index(const MatchKey *key) {
    ExprList fields = {0};
    FOR_EACH (const Key *, source, key->table->keys)
        PUSH(fields, source->value);
    Expr *all = expr_concat(fields), *hash = MAKE(Expr, .op = OP_HASH, .width = all->width);
    PUSH(hash->args, all);
    return all->width == key->bits ? hash : NULL;
}

// With a place for every key, and one action, the key itself can address the action's data.
static const Option *hash_action(const OptionBuilder *builder) {
    const TablePlan *plan = builder->plan;
    const DataFormat format = plan->actions->formats.at[0];
    const uint32_t shift = format.entry_bits ? MIN(log2_up(format.entry_bits) - 2, SUBWORD_ADDRESS_BITS) : 0;
    const uint32_t most_key_bits = format.entry_bits > SRAM_WORD_BITS ? SRAM_INDEX_BITS : HASH_UNIT_BITS;
    if (!plan->actions->has_one_action || plan->actions->profile || format.immediate_bits ||
        plan->tests_hit || plan->idle_precision || plan->actions->uses_hash || plan->key.bits > most_key_bits)
        return NULL;
    Expr *index = key_as_index(&plan->key);
    if (!index)
        return NULL;
    const AttachedPlan *attached = attached_plan(plan->attached, plan->table, false, index);
    Option *option = attached->overhead.len ? NULL : new_option(builder, LOOKUP_HASH_ACTION, 0, attached);
    if (!option || (!format.entry_bits && !attached->has_direct))
        return NULL;
    if (format.entry_bits)
        PUSH(option->hashes,
             hash_need_new(plan->key.layout, plan->table->gress, HASH_TO_ACTION_ADDRESS, index, shift));
    // The driver takes all that the table hashes for the key.
    if (option->hashes.len != 1)
        return NULL;
    option->hashes.at[0] = hash_need_as_key(plan->key.layout, option->hashes.at[0]);
    return option;
}

// Returns whether the program demands a hash action, and can have it.
static bool list_hash_action(OptionBuilder *builder) {
    const TablePlan *plan = builder->plan;
    const Annotation *annotation = annotation_find(plan->table->annotations, "use_hash_action");
    const bool is_wanted = annotation ? annotation_value(plan->table->annotations, "use_hash_action", 0)
                                      : plan->key.bits < 32 && plan->entries >> plan->key.bits;
    const Option *option =
        is_wanted && !plan->key.is_ternary && !plan->key.partitions ? hash_action(builder) : NULL;
    add_option(builder, option);
    return annotation && option;
}

// A direct-mapped table needs a place for every key. So it cannot fill its SRAMs if the driver keeps one
// place for the default action, as it does for a table with direct resources or an idle timer.
static bool may_be_direct_mapped(const Option *option) {
    const TablePlan *plan = option->plan;
    return plan->key.bits < SRAM_INDEX_BITS || !(option->attached->has_direct || plan->idle_precision ||
                                                 default_takes_entry(plan->actions, option->format));
}

// The chip finds the length of a selector's group only in a word's first entry.
static uint32_t most_per_word(OverheadFieldList overhead) {
    FOR_EACH (const OverheadField *, field, overhead)
        if (text_equal(field->name, "sel_len_mod"))
            return 1;
    return UINT32_MAX;
}

static void list_exact(OptionBuilder *builder, const Option *common) {
    const ExactRequest request = {&builder->plan->key,          common->overhead,
                                  common->next != NEXT_FIXED,   builder->plan->entries,
                                  may_be_direct_mapped(common), most_per_word(common->overhead)};
    const ExactLayoutList layouts =
        common->kind == LOOKUP_ATCAM ? atcam_layouts(&request) : exact_layouts(&request);
    FOR_EACH (const ExactLayout *, layout, layouts) {
        Option *option = CLONE(Option, common);
        option->exact = layout;
        add_option(builder, option);
    }
}

static LookupKind keyed_kind(const TablePlan *plan) {
    if (plan->key.partitions)
        return LOOKUP_ATCAM;
    if (plan->key.is_ternary)
        return LOOKUP_TERNARY;
    return plan->table->proxy_hash ? LOOKUP_PROXY_HASH : LOOKUP_EXACT;
}

static void list_keyed(OptionBuilder *builder) {
    const TablePlan *plan = builder->plan;
    if (list_hash_action(builder))
        return;
    const AttachedPlan *attached = attached_plan(plan->attached, plan->table, builder->has_gateway, NULL);
    for (uint32_t format = 0; format < plan->actions->formats.len; format++) {
        const Option *option = new_option(builder, keyed_kind(plan), format, attached);
        if (option && option->kind != LOOKUP_TERNARY)
            list_exact(builder, option);
        else
            add_option(builder, option);
    }
}

static noreturn void refuse(const TablePlan *plan) {
    const Table *table = plan->table;
    const Annotation *pack = annotation_find(table->annotations, "pack");
    if (!plan->key.bytes.len && plan->actions->default_needs_hit)
        diag_fatal(EXIT_NO_FIT, table->actions.at[table->default_action]->pos,
                   "table '%s' has no key and uses a hash or a random number, so that and its action's "
                   "constants must fit in 32 bits; move some assignments to another table",
                   table->name);
    if (pack && !plan->key.is_ternary)
        diag_fatal(EXIT_PROGRAM, pack->pos,
                   "the words of table '%s' cannot hold %u entries; lower or remove @pack", table->name,
                   annotation_number(pack, 0));
    diag_fatal(EXIT_NO_FIT, table->pos,
               "an entry of table '%s' does not fit: its key may take %d bits, and its action's code and "
               "addresses %d",
               table->name, MAX_MATCH_WIDTH * SRAM_WORD_BITS - ENTRY_VERSION_BITS, MATCH_OVERHEAD_BITS);
}

OptionList table_options(const TablePlan *plan, bool has_gateway, uint32_t hit_successors) {
    OptionBuilder builder = {plan, has_gateway, hit_successors, {0}};
    if (plan->key.bytes.len)
        list_keyed(&builder);
    else
        list_keyless(&builder);
    if (!builder.options.len)
        refuse(plan);
    return builder.options;
}
