/* The auditor's tolerances. A smaller one sees more, until it raises false alarms. */
#pragma once

/* ---- Paths ---- */

/* Of a position, relative to the sizes of the coordinates and of speed x time. */
#define POSITION_ROUND_OFF 1e-13

/* A leg counts as a parabola if its cubic term is below this share of its quadratic one. */
#define PARABOLA_TOLERANCE 1e-7

/* Turning polygons are looked at each time that they move this many diameters. A briefer clip of a corner is missed. */
#define POLYGON_RESOLUTION 0.1
