/* The contact law that a scene asks for, worked out from its materials and `pairs` and not from the engines' table. */
#pragma once

#include "model/setup.h"

typedef struct {
    double restitution, friction, static_friction;
} AskedLaw;

AskedLaw asked_law(const Setup *setup, uint32_t material_a, uint32_t material_b);

/* For a setup that was stored without its `pairs`: takes each law that mixing does not give as one of them.
 * Returns false when out of memory. */
bool recover_pair_rules(Setup *setup);
