/* Where a ball touches walls that are made of pieces. It has one contact for each place that it touches, however the
 * walls are cut. The rule needs only each piece's nearest point, so it serves pieces of any shape. */
#pragma once

#include "space/geometry.h"

/* The hollow between two places, where their tangent planes meet. */
typedef struct {
    size_t other;    /* The second place. */
    double distance; /* From the ball's centre, or INFINITY if there is no crease. */
    double slope[2]; /* The distance's gradient is slope[0] times this normal, plus slope[1] times the other's. */
} Crease;

/* The point of one piece that is nearest to the ball's centre. */
typedef struct {
    Vec3 normal;      /* From the point to the centre. */
    double distance;  /* Negative behind a half-space. */
    bool at_corner;   /* The point is on an end, edge, rim or corner. */
    Vec3 straight;    /* The unit direction of an edge, or that in which a curved face is straight; or 0. */
    double curvature; /* Of a face, across that: how fast the normal turns as the centre moves. Negative in a hollow. */
    size_t place;     /* From find_places: the piece that stands for this one. Its own index, if it is a contact. */
    Crease crease;    /* From find_creases. */
    bool done;        /* Scratch. */
} PieceTouch;

/* A piece is no contact if its point lies on or behind the tangent plane of a nearer one, or the circle that continues
 * it if that one is hollow. That covers smooth joints, convex bends, and pieces that overlap or lie on each other. Both
 * sides of a concave bend or a wedge are contacts.
 * Distances within `tolerance` are equal; then a face goes before a corner, and else the earlier piece.
 * A contact's history passes from a hidden piece to its `place`. Returns the number of contacts. */
size_t find_places(PieceTouch *touches, size_t count, double tolerance);

/* For a ball that sinks into the walls, after find_places. Once it has sunk past the crease between two places, their
 * dents have merged, and two whole springs would count the shared part twice. So its energy is that of a spring at each
 * place, less that of a spring at each crease. This is continuous as a place comes into view or goes out of it.
 * Links the places by their nearest creases, with no loop, and gives each crease to one of its two places. */
void find_creases(PieceTouch *touches, size_t count);
