/* A census looks at every body of a large world for the deepest overlap, so that a sample can be taken just there. */
#pragma once

#include "audit/near_pairs.h"
#include "model/setup.h"

typedef struct {
    const Setup *setup;
    double time;
    double depth; /* The deepest so far, in diameters. */
    Vec3 place;
    NearPairs near;
    Sphere *balls; /* NULL where only the walls are looked at. */
    size_t count;
} Census;

/* These return false when out of memory. Whatever happens, end a census that was begun. */
bool census_begin(Census *census, const Setup *setup, double time, size_t body_count);
void census_add(Census *census, const Body *bodies, size_t count);
bool census_end(Census *census);
