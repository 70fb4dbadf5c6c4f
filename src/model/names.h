/* Bodies' names, stored so that a million numbered bodies cost nothing. */
#pragma once

#include <carom/base.h>

enum { NAME_NUMBER_SIZE = 24 };

/* Consecutive ids, named by consecutive numbers or, for a run of one, by a text. */
typedef struct {
    int64_t first_id, count, first_number; /* With a text, the number is 0 unless it differs from the id plus 1. */
    char *text;
} NameRun;

/* A body that was given no name is called by its id plus 1. */
typedef struct {
    NameRun *runs;
    size_t count, capacity;
} Names;

/* Ids must be added in ascending order. Both return false when out of memory. */
bool names_add_text(Names *names, int64_t id, const char *text);
bool names_add_number(Names *names, int64_t id, int64_t number);

/* Has the latest body that was named by a text keep the number that its file gave it. */
void names_number_last(Names *names, int64_t number);

/* What a file calls the body: the number that it was read with, or else one more than the body before it. */
int64_t names_number(const Names *names, int64_t id);

/* Whether those numbers differ from the ids plus 1, and can serve in their place: they ascend from 1 or more. */
bool names_keep_numbers(const Names *names);

/* The name, which is written into `buffer` if it is a number. */
const char *names_get(const Names *names, int64_t id, char buffer[NAME_NUMBER_SIZE]);

/* The first id below `body_count` with that name, or -1. */
int64_t names_find(const Names *names, int64_t body_count, const char *name);

void names_release(Names *names);

/* Whether names that were loaded can be used safely. */
bool names_are_sound(const Names *names);
