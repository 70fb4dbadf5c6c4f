#include "space/seams.h"

#include "math/scalar.h"
#include <stdint.h>

/* Normals whose cosine is above this differ only by round-off. */
static const double PARALLEL_COSINE = 1 - 1e-12;

static const size_t NONE = SIZE_MAX;

static bool goes_before(const PieceTouch *later, const PieceTouch *earlier, double tolerance)
{
    if (fabs(later->distance - earlier->distance) > tolerance) return later->distance < earlier->distance;
    return earlier->at_corner && !later->at_corner;
}

/* How much of a touch's curvature lies in the plane of its normal and another. */
static double share_towards(const PieceTouch *touch, const PieceTouch *other, double cosine)
{
    return greater(1 - square(vec3_dot(other->normal, touch->straight)) / (1 - cosine * cosine), 0);
}

/* The curvature of a hollow face itself in that plane, or 0 for any other. */
static double hollow_towards(const PieceTouch *touch, const PieceTouch *other, double cosine)
{
    if (touch->at_corner || touch->curvature >= 0) return 0;
    return share_towards(touch, other, cosine) * -touch->curvature / (1 - touch->curvature * touch->distance);
}

/* How far that face has risen from its tangent plane, where it passes the other's point. */
static double rise_towards(const PieceTouch *touch, const PieceTouch *other, double cosine)
{
    const double hollow = hollow_towards(touch, other, cosine);
    if (hollow == 0) return 0;
    const Vec3 chord = vec3_sub(vec3_scale(touch->normal, touch->distance), vec3_scale(other->normal, other->distance));
    return hollow * vec3_dot(chord, chord) / 2;
}

static bool hides(const PieceTouch *nearer, const PieceTouch *other, double tolerance)
{
    const double cosine = vec3_dot(nearer->normal, other->normal);
    if (cosine > PARALLEL_COSINE) return true;
    /* Walls that face each other are always two places, and so are half-spaces that the centre itself has entered. */
    if (cosine <= 0 || other->distance <= 0) return false;
    /* The second test is for a tie, in which `nearer` may be the farther by up to the tolerance. */
    return cosine * other->distance + rise_towards(nearer, other, cosine) >= nearer->distance - tolerance ||
           cosine * nearer->distance >= other->distance;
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
    for (size_t undecided = count; undecided > 0;) {
        const size_t next = nearest_waiting(touches, count, tolerance);
        PieceTouch *nearer = &touches[next];
        const bool is_contact = nearer->place == next;
        nearer->done = true;
        places += is_contact;
        undecided -= is_contact;
        for (size_t k = 0; k < count; k++) {
            PieceTouch *other = &touches[k];
            if (other->done || other->place != k || !(is_contact || other->at_corner)) continue;
            if (!hides(nearer, other, tolerance)) continue;
            other->place = nearer->place;
            undecided--;
        }
    }
    return places;
}

/* Where two circles cross, one of which may be a line. A point of either, at a distance D from the ball's centre, lies
 * start - fall D^2 from it along that touch's normal. That leaves a quadratic in D^2. */
static Crease crease_in_hollow(const PieceTouch *const pair[2], const double hollows[2], double cosine, size_t other)
{
    const double sine_squared = 1 - cosine * cosine;
    double start[2], fall[2];
    for (int k = 0; k < 2; k++) {
        const double distance = pair[k]->distance, spare = 1 - hollows[k] * distance;
        start[k] = distance * (1 - hollows[k] * distance / 2) / spare;
        fall[k] = hollows[k] / 2 / spare;
    }
    const double start_across = start[1] - cosine * start[0], fall_across = fall[1] - cosine * fall[0];
    const double quadratic = square(fall[0]) + square(fall_across) / sine_squared;
    const double linear = 1 + 2 * (start[0] * fall[0] + start_across * fall_across / sine_squared);
    const double constant = square(start[0]) + square(start_across) / sine_squared;
    const double discriminant = square(linear) - 4 * quadratic * constant;
    if (!(discriminant > 0 && linear > 0)) return (Crease){.distance = INFINITY};
    const double squared = 2 * constant / (linear + sqrt(discriminant)), distance = sqrt(squared);
    const double b = (start_across - fall_across * squared) / sine_squared;
    const double a = start[0] - fall[0] * squared - cosine * b;
    return (Crease){other, distance, {a / distance, b / distance}};
}

/* The tangent plane of a corner or a convex face turns as the ball moves, and the crease with it. */
static double turning_of(const PieceTouch *touch, const PieceTouch *other, double cosine, double lever)
{
    const double share = share_towards(touch, other, cosine);
    if (touch->at_corner) return share * lever / touch->distance;
    return share * lever * clamp(touch->curvature, 0, 1 / touch->distance);
}

/* The crease's nearest point is at a n0 + b n1 from the centre. */
static Crease crease_between(const PieceTouch *touches, size_t own, size_t other)
{
    const PieceTouch *first = &touches[own], *second = &touches[other];
    const double cosine = vec3_dot(first->normal, second->normal), sine_squared = 1 - cosine * cosine;
    if (cosine <= 0 || first->distance <= 0 || second->distance <= 0) return (Crease){.distance = INFINITY};
    const double hollows[2] = {hollow_towards(first, second, cosine), hollow_towards(second, first, cosine)};
    if (hollows[0] + hollows[1] > 0)
        return crease_in_hollow((const PieceTouch *[]){first, second}, hollows, cosine, other);
    const double a = (first->distance - cosine * second->distance) / sine_squared;
    const double b = (second->distance - cosine * first->distance) / sine_squared;
    const double distance = sqrt(a * first->distance + b * second->distance);
    const double turning[2] = {turning_of(first, second, cosine, a * b), turning_of(second, first, cosine, a * b)};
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
