/* A hash table from texts to numbers. A zeroed one is empty. */
#pragma once

#include "base/text.h"
#include <stdint.h>

typedef struct {
    size_t key; /* One more than its offset in `keys`, or 0 in a free slot. */
    int64_t value;
} DictionarySlot;

typedef struct {
    DictionarySlot *slots;
    size_t count, capacity;
    Text keys;
} Dictionary;

/* Copies the key, and replaces any earlier value. Returns false when out of memory. */
bool dictionary_put(Dictionary *dictionary, const char *key, int64_t value);
bool dictionary_get(const Dictionary *dictionary, const char *key, int64_t *value);
void dictionary_release(Dictionary *dictionary);
