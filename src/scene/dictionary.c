#include "scene/dictionary.h"

#include "base/memory.h"
#include "base/random.h"
#include <string.h>

static const char *key_in(const Dictionary *dictionary, const DictionarySlot *slot)
{
    return dictionary->keys.bytes + slot->key - 1;
}

/* The slot that holds the key, or the free one where it belongs. */
static DictionarySlot *slot_for(const Dictionary *dictionary, const char *key)
{
    uint64_t hash = 0;
    for (const char *c = key; *c; c++) hash = hash * 1000003 + (unsigned char)*c;
    for (hash = random_mix(hash);; hash++) {
        DictionarySlot *slot = &dictionary->slots[hash & (dictionary->capacity - 1)];
        if (slot->key == 0 || strcmp(key_in(dictionary, slot), key) == 0) return slot;
    }
}

static bool grow(Dictionary *dictionary)
{
    Dictionary grown = *dictionary;
    grown.capacity = dictionary->capacity > 0 ? 2 * dictionary->capacity : 16;
    grown.slots = allocate(grown.capacity, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < dictionary->capacity; i++) {
        const DictionarySlot *slot = &dictionary->slots[i];
        if (slot->key != 0) *slot_for(&grown, key_in(dictionary, slot)) = *slot;
    }
    release(dictionary->slots);
    *dictionary = grown;
    return true;
}

bool dictionary_put(Dictionary *dictionary, const char *key, int64_t value)
{
    if (2 * dictionary->count >= dictionary->capacity && !grow(dictionary)) return false;
    DictionarySlot *slot = slot_for(dictionary, key);
    if (slot->key == 0) {
        const size_t offset = dictionary->keys.length;
        text_append(&dictionary->keys, key, strlen(key) + 1);
        if (dictionary->keys.failed) return false;
        slot->key = offset + 1;
        dictionary->count++;
    }
    slot->value = value;
    return true;
}

bool dictionary_get(const Dictionary *dictionary, const char *key, int64_t *value)
{
    if (dictionary->count == 0) return false;
    const DictionarySlot *slot = slot_for(dictionary, key);
    if (slot->key != 0) *value = slot->value;
    return slot->key != 0;
}

void dictionary_release(Dictionary *dictionary)
{
    release(dictionary->slots);
    text_release(&dictionary->keys);
    *dictionary = (Dictionary){0};
}
