// Gathers all that the control plane can name, and gives each an ID: its @id, or else a hash of its name,
// with linear probing.
#include "catalog.h"

#include "pipefit/number.h"

enum { ID_BITS = 24 };

uint32_t id_of_kind(uint32_t id, IdKind kind) {
    return (uint32_t)kind << ID_BITS | (uint32_t)(id & low_mask(ID_BITS));
}

uint32_t declared_size(const ApiTable *table) {
    return table->size ? table->size : DEFAULT_TABLE_SIZE;
}

static const char *symbol_key(IdKind kind, const char *name) {
    return text_format("%02x%s", kind, name);
}

// Two of one kind and name are one: an action of several tables, or an extern of several pipes.
static Symbol *add_symbol(Catalog *catalog, Symbol symbol) {
    const char *key = symbol_key(symbol.kind, symbol.name);
    void **slot = map_slot(&catalog->by_name, key, strlen(key));
    if (!*slot) {
        PUSH(catalog->symbols, CLONE(Symbol, &symbol));
        *slot = LAST(catalog->symbols);
    }
    return *slot;
}

static void add_action(Catalog *catalog, const ApiAction *action) {
    add_symbol(catalog, (Symbol){ID_ACTION, .name = action->name, .annotations = action->annotations,
                                 .is_listed = true, .action = action});
}

static IdKind id_kind_of(const ExternSpec *spec) {
    static const IdKind KINDS[ExternKind_count] = {
        [EXTERN_HASH] = ID_HASH,
        [EXTERN_COUNTER] = ID_COUNTER,
        [EXTERN_METER] = ID_METER,
        [EXTERN_LPF] = ID_LPF,
        [EXTERN_WRED] = ID_WRED,
        [EXTERN_REGISTER] = ID_REGISTER,
        [EXTERN_REGISTER_PARAM] = ID_REGISTER_PARAM,
        [EXTERN_ACTION_PROFILE] = ID_PROFILE,
        [EXTERN_ACTION_SELECTOR] = ID_SELECTOR,
        [EXTERN_VALUE_SET] = ID_VALUE_SET,
        [EXTERN_PORT_METADATA] = ID_PORT_METADATA,
        [EXTERN_DIGEST] = ID_DIGEST,
    };
    static const IdKind DIRECT_KINDS[ExternKind_count] = {
        [EXTERN_COUNTER] = ID_DIRECT_COUNTER,   [EXTERN_METER] = ID_DIRECT_METER,
        [EXTERN_LPF] = ID_DIRECT_LPF,           [EXTERN_WRED] = ID_DIRECT_WRED,
        [EXTERN_REGISTER] = ID_DIRECT_REGISTER,
    };
    if (spec->is_direct && DIRECT_KINDS[spec->kind])
        return DIRECT_KINDS[spec->kind];
    return KINDS[spec->kind];
}

// The driver would OR the two uses of such a field into the hash's matrix, where they must be XORed.
static bool repeats_input(const ApiExtern *hash) {
    TextList names = {0};
    FOR_EACH (const ApiKey *, input, hash->inputs)
        if (!input->is_constant && !text_add_unique(&names, input->name))
            return true;
    return false;
}

// A direct extern is listed later, once a table turns out to own it.
static bool is_extern_listed(IdKind kind, const ApiExtern *unit) {
    if (kind == ID_HASH || kind == ID_DIGEST)
        return unit->calls == 1 && !repeats_input(unit);
    if (kind == ID_VALUE_SET)
        return unit->calls > 0;
    return !unit->spec->is_direct;
}

static Symbol *add_extern(Catalog *catalog, const ApiExtern *unit) {
    const IdKind kind = id_kind_of(unit->spec);
    if (!kind)
        return NULL;
    const bool needs_type = kind == ID_REGISTER || kind == ID_DIRECT_REGISTER || kind == ID_REGISTER_PARAM ||
                            kind == ID_DIGEST || kind == ID_VALUE_SET || kind == ID_HASH;
    const bool is_listed = is_extern_listed(kind, unit);
    if ((needs_type && !unit->spec->type && is_listed) || (kind == ID_PORT_METADATA && !unit->inputs.len))
        diag_fatal(EXIT_PROGRAM, unit->pos, "the control plane needs to know the type of '%s'", unit->name);
    const char *name = unit->scope ? text_format("%s.%s", unit->scope, unit->name) : unit->name;
    return add_symbol(catalog, (Symbol){kind, .name = name, .annotations = unit->annotations,
                                        .is_listed = is_listed, .unit = unit});
}

static void attach(const Catalog *catalog, const ApiExtern *unit, Symbol *table) {
    Symbol *symbol = catalog->of_extern.at[unit->id];
    if (!symbol)
        return;
    symbol->is_listed |= unit->spec->is_direct && (unit->spec->type || unit->spec->kind != EXTERN_REGISTER);
    PUSH(symbol->tables, table);
    if (strcmp(table->name, symbol->tables.at[0]->name) < 0) {
        LAST(symbol->tables) = symbol->tables.at[0];
        symbol->tables.at[0] = table;
    }
    if (symbol->kind == ID_SELECTOR)
        FOR_EACH (const ApiExtern *, used, unit->uses)
            if (used->spec->kind == EXTERN_ACTION_PROFILE)
                attach(catalog, used, table);
}

static void add_table(Catalog *catalog, const ApiTable *table) {
    if (table->default_action >= table->actions.len ||
        table->default_args.len > table->actions.at[table->default_action]->parameters.len)
        diag_usage("the IR is not valid: the default action of %s does not suit its actions", table->name);
    Symbol *symbol =
        add_symbol(catalog, (Symbol){ID_TABLE, .name = text_format("%s.%s", table->pipe, table->name),
                                     .annotations = table->annotations, .is_listed = true, .table = table});
    FOR_EACH (const ApiAction *, action, table->actions)
        add_action(catalog, action);
    FOR_EACH (const ApiExtern *, unit, table->externs)
        attach(catalog, unit, symbol);
}

static void add_snapshots(Catalog *catalog) {
    SnapshotNumbering numbering = {0};
    FOR_EACH (const ApiPipe *, pipe, catalog->module->api->pipes)
        FOR_EACH (const ApiControl *, control, pipe->controls) {
            Symbol *symbol = add_symbol(
                catalog, (Symbol){ID_SNAPSHOT,
                                  .name = text_format("%s.%s.%s", pipe->name, control->name, control->name),
                                  .is_listed = true, .control = control, .pipe = pipe->name});
            if (symbol->control == control)
                list_snapshot_fields(symbol, &numbering);
        }
}

// Jenkins's one-at-a-time hash.
static uint32_t hash_of_name(const char *name) {
    uint32_t hash = 0;
    for (const char *c = name; *c; c++) {
        hash += (uint8_t)*c;
        hash += hash << 10;
        hash ^= hash >> 6;
    }
    hash += hash << 3;
    hash ^= hash >> 11;
    return hash + (hash << 15);
}

static bool heeds_given_id(IdKind kind) {
    return kind == ID_ACTION || kind == ID_TABLE || kind == ID_CONTROLLER_HEADER;
}

static void take_given_id(Symbol *symbol, Map *taken) {
    const Annotation *given = annotation_find(symbol->annotations, "id");
    if (!given || !heeds_given_id(symbol->kind))
        return;
    const uint32_t id = annotation_number(given, 0);
    symbol->id = id_of_kind(id, symbol->kind);
    void **owner = map_slot(taken, &symbol->id, sizeof symbol->id);
    if (id >> ID_BITS && id != symbol->id)
        diag_error(given->pos, "the top byte of this @id must be 0x%02X, or 0", symbol->kind);
    else if (*owner)
        diag_error(given->pos, "'%s' has this @id too", ((const Symbol *)*owner)->name);
    *owner = symbol;
}

static int compare_names(const void *a, const void *b) {
    const Symbol *left = *(Symbol *const *)a, *right = *(Symbol *const *)b;
    if (left->kind != right->kind)
        return COMPARE(left->kind, right->kind);
    return strcmp(left->name, right->name);
}

// In the order of the names, each takes its hash, or the next ID that is free.
static void number_symbols(const Catalog *catalog) {
    Map taken = {0};
    SymbolList sorted = {0};
    APPEND(sorted, catalog->symbols);
    SORT(sorted, compare_names);
    FOR_EACH (Symbol *, symbol, sorted)
        take_given_id(symbol, &taken);
    diag_stop_on_errors();
    FOR_EACH (Symbol *, symbol, sorted)
        for (uint32_t hash = hash_of_name(symbol->name); !symbol->id; hash++) {
            const uint32_t id = id_of_kind(hash, symbol->kind);
            void **owner = map_slot(&taken, &id, sizeof id);
            symbol->id = *owner ? 0 : id;
            *owner = symbol;
        }
}

Catalog *catalog_of(const Module *module) {
    const Api *api = module->api;
    Catalog *catalog = MAKE(Catalog, .module = module, .chip = module_chip(module));
    FOR_EACH (const ApiExtern *, unit, api->externs)
        PUSH(catalog->of_extern, add_extern(catalog, unit));
    FOR_EACH (const ApiTable *, table, api->tables)
        add_table(catalog, table);
    FOR_EACH (const ApiAction *, action, api->called_actions)
        add_action(catalog, action);
    FOR_EACH (const Type *, header, api->controller_headers) {
        const char *name = header->name ? header->name : "";
        add_symbol(catalog, (Symbol){ID_CONTROLLER_HEADER, .name = name, .annotations = header->annotations,
                                     .is_listed = true, .header = header});
    }
    FOR_EACH (const ApiParserGroup *, group, api->parser_groups)
        add_symbol(catalog,
                   (Symbol){ID_PARSER_CHOICES, .name = text_format("%s.%s", group->pipe, group->name),
                            .is_listed = true, .parser_group = group});
    add_snapshots(catalog);
    number_symbols(catalog);
    return catalog;
}

const Symbol *action_symbol(const Catalog *catalog, const ApiAction *action) {
    return map_get(&catalog->by_name, symbol_key(ID_ACTION, action->name));
}

const Symbol *extern_symbol(const Catalog *catalog, const ApiExtern *unit) {
    return catalog->of_extern.at[unit->id];
}

const Symbol *find_extern(const Catalog *catalog, ApiExternList externs, ExternKind kind) {
    FOR_EACH (const ApiExtern *, unit, externs)
        if (unit->spec->kind == kind)
            return extern_symbol(catalog, unit);
    return NULL;
}

const Symbol *implementation_of(const Catalog *catalog, const ApiTable *table) {
    const Symbol *selector = find_extern(catalog, table->externs, EXTERN_ACTION_SELECTOR);
    return selector ? selector : find_extern(catalog, table->externs, EXTERN_ACTION_PROFILE);
}

uint32_t owner_of_parameter(const Catalog *catalog, const ApiExtern *parameter) {
    const Symbol *reg = find_extern(catalog, parameter->uses, EXTERN_REGISTER);
    if (!reg)
        return 0;
    return reg->tables.len ? reg->tables.at[0]->id : reg->id;
}

int64_t initial_value(const ExternSpec *parameter) {
    const Setting *setting = setting_find(parameter, "initial_value");
    if (!setting || !setting->values.len || !setting->values.at[0].width)
        return 0;
    return (int64_t)bits_low(bits_resize(setting->values.at[0], 64, parameter->type->kind == TYPE_SIGNED));
}

const char *program_name(const Catalog *catalog) {
    return catalog->module->api->program ? catalog->module->api->program : "program";
}

const char *architecture_name(const Catalog *catalog) {
    const char *name = catalog->module->api->architecture;
    return name ? name : catalog->chip->architecture;
}
