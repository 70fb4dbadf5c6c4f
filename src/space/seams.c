#include "space/seams.h"

#include <stdint.h>

/* Normals whose cosine is above this differ only by round-off. */
static const double PARALLEL_COSINE = 1 - 1e-12;

static const size_t NONE = SIZE_MAX;

static bool goes_before(const PieceTouch *later, const PieceTouch *earlier, double tolerance)
{
    if (fabs(later->distance - earlier->distance) > tolerance) return later->distance < earlier->distance;
    return earlier->at_corner && !later->at_corner;
}

static bool hides(const PieceTouch *nearer, const PieceTouch *other, double tolerance)
{
    const double cosine = vec3_dot(nearer->normal, other->normal);
    if (cosine > PARALLEL_COSINE) return true;
    /* Walls that face each other are always two places, and so are half-spaces that the centre itself has entered. */
    if (cosine <= 0 || other->distance <= 0) return false;
    /* The second test is for a tie, in which `nearer` may be the farther by up to the tolerance. */
    return cosine * other->distance >= nearer->distance - tolerance || cosine * nearer->distance >= other->distance;
}

static size_t nearest_waiting(const PieceTouch *touches, size_t count, double tolerance)
{
    size_t nearest = NONE;
    for (size_t k = 0; k < count; k++) {
        if (touches[k].done) continue;
        if (nearest == NONE || goes_before(&touches[k], &touches[nearest], tolerance)) nearest = k;
    }
    return nearest;
}

/* A hidden piece still hides corners. Up the side of a bowl, each piece ends on the one below it. */
size_t find_places(PieceTouch *touches, size_t count, double tolerance)
{
    size_t places = 0;
    for (size_t k = 0; k < count; k++) {
        touches[k].place = k;
        touches[k].done = false;
    }
    for (size_t next; (next = nearest_waiting(touches, count, tolerance)) != NONE;) {
        PieceTouch *nearer = &touches[next];
        const bool is_contact = nearer->place == next;
        nearer->done = true;
        places += is_contact;
        for (size_t k = 0; k < count; k++) {
            PieceTouch *other = &touches[k];
            if (other->done || other->place != k || !(is_contact || other->at_corner)) continue;
            if (hides(nearer, other, tolerance)) other->place = nearer->place;
        }
    }
    return places;
}

/* The crease's nearest point is at a n0 + b n1 from the centre. A corner's tangent plane turns as the ball moves, which
 * adds the terms in `turning`. */
static Crease crease_between(const PieceTouch *touches, size_t own, size_t other)
{
    const PieceTouch *first = &touches[own], *second = &touches[other];
    const double cosine = vec3_dot(first->normal, second->normal), sine_squared = 1 - cosine * cosine;
    if (cosine <= 0 || first->distance <= 0 || second->distance <= 0) return (Crease){.distance = INFINITY};
    const double a = (first->distance - cosine * second->distance) / sine_squared;
    const double b = (second->distance - cosine * first->distance) / sine_squared;
    const double distance = sqrt(a * first->distance + b * second->distance);
    const double turning[2] = {first->at_corner ? a * b / first->distance : 0,
                               second->at_corner ? a * b / second->distance : 0};
    return (Crease){
        other,
        distance,
        {(a + cosine * turning[0] - turning[1]) / distance, (b + cosine * turning[1] - turning[0]) / distance}};
}

/* Prim's algorithm for the least spanning tree. */
void find_creases(PieceTouch *touches, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        touches[k].crease = (Crease){.distance = INFINITY};
        touches[k].done = touches[k].place != k;
    }
    for (;;) {
        size_t next = NONE;
        for (size_t k = 0; k < count; k++) {
            if (touches[k].done) continue;
            if (next == NONE || touches[k].crease.distance < touches[next].crease.distance) next = k;
        }
        if (next == NONE) return;
        touches[next].done = true;
        for (size_t k = 0; k < count; k++) {
            if (touches[k].done) continue;
            const Crease crease = crease_between(touches, k, next);
            if (crease.distance < touches[k].crease.distance) touches[k].crease = crease;
        }
    }
}
