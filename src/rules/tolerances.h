/* The tolerances of the rules. Those of speed and acceleration come from the engine, with each body. */
#pragma once

/* In radii: outlines that overlap by less count as touching. Lower, a polygon that glides along a wall or another
 * polygon never finishes; higher, a graze this shallow goes unseen. */
static const double RULES_TOUCHING = 1e-9;

/* Relative: the error of a coordinate, or of a vector's component along a direction that was itself computed. Lower,
 * bodies on parallel paths seem to converge and the run reaches its cap; higher, paths at this angle count as parallel.
 */
static const double RULES_ROUND_OFF = 1e-14;

/* The most pairs that are compared to show that none will meet: a few seconds' work. With more, a run finishes only
 * when nearly all of its bodies move as one. */
static const double RULES_MOST_PAIRS = 4e8;
