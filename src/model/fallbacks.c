#include "model/fallbacks.h"

#include "base/language.h"
#include <stddef.h>

static const Fallback table[FALLBACK_COUNT] = {
    [FALLBACK_CAPPED_IMPACT] = {"capped_impact", PHRASE("Impacts finished as plastic at the cap"),
                                PHRASE("some simultaneous impacts did not end within the cap on sweeps, and were "
                                       "finished as plastic; fallbacks.capped_impact says how many")},
};

const Fallback *fallback_of(FallbackKind kind)
{
    return &table[kind];
}
