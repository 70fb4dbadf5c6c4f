#include "model/fallbacks.h"

#include "base/language.h"
#include <stddef.h>

static const Fallback table[FALLBACK_COUNT] = {
    [FALLBACK_CAPPED_IMPACT] = {"capped_impact", PHRASE("Impacts finished as plastic at the cap"),
                                PHRASE("some simultaneous impacts did not end within the cap on sweeps, and were "
                                       "finished as plastic; fallbacks.capped_impact says how many")},

    [FALLBACK_ELASTIC_COLLAPSE] = {"elastic_collapse", PHRASE("Collapses of elastic bodies stopped"),
                                   PHRASE("elastic bodies rattled with no room between them, and were stopped, which "
                                          "took their energy; give them room, or a restitution below 1")},
    [FALLBACK_LOWERED_FRICTION] = {"lowered_friction", PHRASE("Solves with friction lowered"),
                                   PHRASE("friction locked hard bodies against a moving wall or a growing body, and "
                                          "was lowered until they slipped; use less friction")},
    [FALLBACK_PAIRWISE_IMPACT] = {"pairwise_impact", PHRASE("Simultaneous impacts taken pair by pair"),
                                  PHRASE("a simultaneous impact was too large to solve as one, and was taken pair by "
                                         "pair, so its outcome may depend on the order of the bodies")},
    [FALLBACK_HEAVY_LOAD] = {"heavy_load", PHRASE("Solves cut short under a heavy load"),
                             PHRASE("bodies in lasting contact differ so much in mass that the solver could not find "
                                    "their forces, and the heavy ones sink or jitter; keep such masses within a "
                                    "factor of 10000")},
    [FALLBACK_ONE_SIDED_CONTACT] = {"one_sided_contact", PHRASE("Contacts missed across the periodic box"),
                                    PHRASE("two bodies touched on both sides of the periodic box at once, and only "
                                           "one side was held; use a larger box")},
    [FALLBACK_STOPPED_COLLAPSE] = {"stopped_collapse", PHRASE("Inelastic collapses stopped"), NULL},
    [FALLBACK_DROPPED_BOUNCE] = {"dropped_bounce", PHRASE("Slow bounces dropped to end chatter"), NULL},
    [FALLBACK_CAPPED_SOLVE] = {"capped_solve", PHRASE("Solves ended short of their tolerance"), NULL},
    [FALLBACK_CAPPED_PASSES] = {"capped_passes", PHRASE("Steps that left overlaps for the next"), NULL},
    [FALLBACK_POSITION_CORRECTION] = {"position_correction", PHRASE("Steps with overlaps pushed out"), NULL},
};

const Fallback *fallback_of(FallbackKind kind)
{
    return &table[kind];
}
