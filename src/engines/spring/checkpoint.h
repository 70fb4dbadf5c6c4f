/* The engine's part of a checkpoint: its books, and then three lists of records of fixed size, each after its count.
 *
 *     grains     in order of id
 *     contacts   in the order in which their forces are added
 *     watches    each with the number of its contact
 *
 * The pieces are here so that a team can write and read the lists in parallel. */
#pragma once

#include "engines/spring/impacts.h"

/* The body is as stored, with its velocity half a step behind. */
typedef struct {
    Body body;
    Vec3 anchor, force, twist;
} SavedGrain;

enum { SAVED_GRAIN_BYTES = BODY_ARCHIVE_BYTES + 72, SAVED_WATCH_BYTES = 257 };
size_t saved_contact_bytes(const Spring *spring);

SavedGrain saved_grain(const Spring *spring, size_t grain);

void books_transfer(Archive *archive, Spring *spring);
/* For a rank whose team has one copy of the books already: zeroes the totals that the ranks add up. */
void spring_clear_share(Spring *spring);

void saved_grain_transfer(Archive *archive, const Spring *spring, SavedGrain *grain);

/* By id, and without its watch. */
void contact_transfer(Archive *archive, const Spring *spring, Contact *contact);
void watch_transfer(Archive *archive, const Spring *spring, uint64_t *contact, Watch *watch);

/* The records alone. This rank's first contact has the number `first`. */
void save_contacts(const Spring *spring, Archive *archive);
void save_watches(const Spring *spring, Archive *archive, uint64_t first);
size_t count_watches(const Spring *spring);

/* A restore in progress. It starts zeroed but for the engine, whose books are loaded. */
typedef struct {
    Spring *spring;
    struct Unanchored {
        Vec3 position, force, twist;
    } * states; /* In order of id. */
    size_t count, capacity;
    Contacts loose;
} Restoring;

/* In this order: each grain by ascending id, the sort, any number of batches of contacts, and the end.
 * They return false when out of memory. */
bool restore_grain(Restoring *restoring, const SavedGrain *grain);
bool restore_sort(Restoring *restoring);
bool restore_contacts(Restoring *restoring, Contacts *by_id);
bool restore_end(Restoring *restoring);
void restoring_release(Restoring *restoring);

void spring_save(Spring *spring, Archive *archive);
Spring *spring_restore(const Host *host, Archive *archive);
