#include "scene/keys.h"

#include "scene/spelling.h"
#include <string.h>

/* Other words for a key, in English and Spanish, that spelling alone would not lead to. */
static const struct {
    const char *typed, *key;
} synonyms[] = {
    {"speed", "velocity"}, {"v", "velocity"},   {"x", "position"},       {"r", "radius"},
    {"semilla", "seed"},   {"m", "mass"},       {"weight", "mass"},      {"e", "restitution"},
    {"mu", "friction"},    {"g", "gravity"},    {"dt", "step"},          {"time", "until"},
    {"duration", "until"}, {"static", "fixed"}, {"omega", "spin"},       {"particles", "bodies"},
    {"n", "count"},        {"nombre", "name"},  {"cuerpos", "bodies"},   {"paredes", "walls"},
    {"caja", "box"},       {"hasta", "until"},  {"gravedad", "gravity"}, {"rozamiento", "friction"},
    {"fijo", "fixed"},     {"titulo", "title"}, {"título", "title"},     {"elasticity", "restitution"},
};

static const char *nearest_key(const Section *section, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (same_word(name, synonyms[i].typed) && section_find(section, synonyms[i].key) >= 0) return synonyms[i].key;
    Suggestion suggestion = {.typed = name};
    for (int i = 0; i < section->count; i++) suggestion_offer(&suggestion, section->keys[i].name);
    return suggestion.best;
}

static void list_holders(const Section *section, const char *name, WordList *holders)
{
    for (int i = 0; i < section->count; i++) {
        const Key *key = &section->keys[i];
        if (key->section && section_find(key->section, name) >= 0) word_list_add(holders, key->name);
    }
}

carom_status refuse_key(Fault *fault, Place place, const Section *section, const char *name)
{
    const char *typed = EXCERPT(name);
    if (strpbrk(name, ":="))
        return refuse(fault, place, "'%s' reads as one key; write 'key: value', with a colon and then a space", typed);
    if (section != &scene_section && section_find(&scene_section, name) >= 0)
        return refuse(fault, place, "the key '%s' does not belong here; move it to the top level, with no indentation",
                      typed);
    if ((same_word(name, "diameter") || same_word(name, "diámetro")) && section_find(section, "radius") >= 0)
        return refuse(fault, place, "unknown key '%s'; give half of it as 'radius'", typed);
    const Section *body_section = scene_section.keys[SCENE_BODIES].section;
    if (section == body_section->keys[BODY_FILL].section && section_find(body_section, name) >= 0)
        return refuse(fault, place, "the key '%s' does not belong inside 'fill'; put it beside that, in the same entry",
                      typed);
    WordList list = {0};
    list_holders(section, name, &list);
    const char *nearest = *list.text ? NULL : nearest_key(section, name);
    if (nearest) return refuse(fault, place, "unknown key '%s'; did you mean '%s'?", typed, nearest);
    if (!*list.text) list_holders(&scene_section, name, &list);
    if (*list.text)
        return refuse(fault, place, "the key '%s' does not belong here; put it under: %s", typed, list.text);
    for (int i = 0; i < section->count; i++) word_list_add(&list, section->keys[i].name);
    return refuse(fault, place, "unknown key '%s'; the keys here are: %s", typed, list.text);
}
