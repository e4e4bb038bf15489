// Merges the program's constants, which are the constant entries of its tables. Pipes that run the same
// control each have a copy of its entries. As with types, lists that are alike in all but source positions
// become one.
#include "link.h"
#include "pipefit/codec.h"
#include "pipefit/map.h"

// Bytes that are equal just when two lists are alike.
static Blob contents_of(EntryList entries) {
    TableEntries *list = NEW(TableEntries);
    FOR_EACH (const Entry *, entry, entries) {
        PUSH(list->entries, CLONE(Entry, entry));
        LAST(list->entries)->pos = (Pos){0};
    }
    return codec_encode(SHAPE_ApiEntries, &(ApiEntries){{&list, 1, 1}});
}

void merge_constants(Module *program) {
    // Long lists are slow to open, and a lone pipe brings no copies.
    if (program->pipes.len == 1)
        return;
    ApiEntries *all = sealed_open(&program->entries, SHAPE_ApiEntries);
    TableEntriesList kept = {0};
    Map by_contents = {0};
    FOR_EACH (TableEntries *, list, all->tables) {
        const Blob contents = contents_of(list->entries);
        TableEntries **first = (TableEntries **)map_slot(&by_contents, contents.data, contents.size);
        if (*first) {
            PUSH((*first)->other_tables, list->table);
            APPEND((*first)->other_tables, list->other_tables);
        } else {
            *first = list;
            PUSH(kept, list);
        }
    }
    all->tables = kept;
}
