// What the control plane has put in tables.
#ifndef SIMULATOR_ENTRIES_H
#define SIMULATOR_ENTRIES_H

#include "pipefit/ir.h"
#include "pipefit/map.h"

#define DEFAULT_HANDLE UINT32_MAX

typedef enum { BIND_ACTION, BIND_MEMBER, BIND_GROUP } BindingKind;

// What an entry runs: one of the table's actions, a member of its profile, or a group of its selector.
typedef struct {
    BindingKind kind;
    uint32_t number;
    BitsList args;
    struct Member *member; // in place of `number`, if the member was made for this one entry
} Binding;

typedef struct {
    PatternList patterns;
    Binding binding;
    uint64_t priority; // the highest wins
    uint32_t prefix;   // in an LPM table; the longest wins, whatever the priority
    uint32_t handle;   // numbers the entry's direct counters, meters and registers
    uint64_t hits, last_hit;
} LiveEntry;

typedef LIST_OF(LiveEntry *) LiveEntryList;

// Zeroed, it is an exact table with no entries.
typedef struct {
    bool is_lpm, is_ternary;
    LiveEntryList entries; // by handle
    LiveEntryList ranked;  // the winner first; out of date unless it is as long as `entries`
    LiveEntryList initial_entries, initial_ranked; // as the program gives them
    Map by_key;
    uint32_t epoch;          // counts the resets that took entries away
    const Binding *fallback; // the default action, if the control plane has set one
} Entries;

void entries_note_key(Entries *entries, MatchKind match);
void entries_add_constant(Entries *entries, const Entry *entry);
// Remembers the present entries as those that entries_reset goes back to.
void entries_mark_start(Entries *entries);
void entries_reset(Entries *entries);
// An entry with the same key takes the new binding, and keeps its handle.
LiveEntry *entries_add(Entries *entries, PatternList patterns, uint64_t priority, Binding binding);
LiveEntryList entries_ranked(Entries *entries);
// Keys past the last pattern match anything.
bool patterns_match(PatternList patterns, BitsList keys);

#endif
