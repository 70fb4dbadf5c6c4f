/* The numbers that tune a run on many ranks. Moving one changes which rank adds which force, and so the last bits. */
#pragma once

/* A share of the range in which ghosts are sent. It covers the round-off of periodic images. With less, a rank could
 * lack one grain of a pair that its neighbour list holds; with far more, it only has more ghosts. */
#define GHOST_RANGE_MARGIN 1e-9

/* How many times as long a later axis must be for a domain to be cut across it instead. Near 1, the cuts of a squarish
 * domain change axis from one sort to the next, and most grains migrate; a larger one gives thin domains. */
#define AXIS_HYSTERESIS 1.3

/* The share of a domain's grains that may be on the wrong side of a cut. Less costs more reductions at every sort, and
 * more leaves the ranks unevenly loaded. */
#define CUT_IMBALANCE (1.0 / 64)

/* The least side of a rank's part of a closed box, in mean diameters. In less, it has more ghosts than grains. */
#define LEAST_DOMAIN_SIDE 2.0
