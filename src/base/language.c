#include "base/language.h"

#include "base/compiler.h"
#include <string.h>

static const struct {
    const char *english, *spanish;
} catalogue[] = {
#include "spanish.inc"
};

const char *translate(Language language, const char *english)
{
    if (language == LANGUAGE_ENGLISH || english[0] == '\0') return english;
    for (size_t i = 0; i < COUNT_OF(catalogue); i++) {
        if (catalogue[i].english[0] != english[0] || strcmp(catalogue[i].english, english) != 0) continue;
        return catalogue[i].spanish[0] != '\0' ? catalogue[i].spanish : english;
    }
    return english;
}
